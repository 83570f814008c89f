"""Visits every node under a node."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

import attrs

T = TypeVar("T")

_NOT_CHILDREN = ("type", "span", "spans", "notes", "attribute", "purse", "counter", "die")


_is_node: Callable[[type], bool] = cache(attrs.has)


@cache
def _children(node_class: type) -> tuple[str, ...]:
    fields = attrs.fields(node_class) if attrs.has(node_class) else ()
    return tuple(field.name for field in reversed(fields) if field.name not in _NOT_CHILDREN)


@cache
def _opener(node_class: type) -> Callable[[Any], Iterable[object]] | None:
    """What gives a node's children, last first. `attrgetter` gives a tuple only for several names."""
    names = _children(node_class)
    return (attrgetter(*names) if names[1:] else lambda node: (getattr(node, names[0]),)) if names else None


def walk(root: object) -> Iterator[object]:
    """`root` and all that it holds, in written order. It does not follow names to their declarations."""
    pending: list[Any] = [root]
    while pending:
        if (node := pending.pop()) is None or (node_class := node.__class__) is str:
            continue
        if node_class is tuple or node_class is list:
            pending += node[::-1]
        else:
            yield node
            if opener := _opener(node_class):
                pending += opener(node)


def rewritten(root: Any, change: Callable[[Any], Any]) -> Any:
    """`root` with `change` applied to each node and each tuple of nodes, from the leaves up."""
    node_class: type = type(root)
    if isinstance(root, tuple):
        return change(tuple(rewritten(each, change) for each in root))
    if not attrs.has(node_class):
        return root
    return change(
        attrs.evolve(root, **{name: rewritten(getattr(root, name), change) for name in _children(node_class)})
    )


def children(node: object) -> Iterator[object]:
    """The nodes that `node` holds itself, in any order."""
    node_class: type = type(node)
    pending = list(opener(node)) if (opener := _opener(node_class)) else []
    while pending:
        if isinstance(child := pending.pop(), tuple | list):
            pending += child
        elif _is_node(child.__class__):
            yield child


def find(root: object, node_class: type[T]) -> list[T]:
    return [node for node in walk(root) if isinstance(node, node_class)]
