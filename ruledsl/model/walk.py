"""Visits every node under a node."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar

import attrs

T = TypeVar("T")

_NOT_CHILDREN = ("type", "span", "spans", "notes", "attribute", "purse", "counter", "die", "spaces", "sites")


@cache
def _children(node_class: type) -> tuple[str, ...]:
    fields = attrs.fields(node_class) if attrs.has(node_class) else ()
    return tuple(field.name for field in reversed(fields) if field.name not in _NOT_CHILDREN)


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
            for name in _children(node_class):
                pending.append(getattr(node, name))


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
    pending = [*node] if isinstance(node, tuple) else [getattr(node, name) for name in _children(node_class)]
    while pending:
        if isinstance(child := pending.pop(), tuple | list):
            pending += child
        elif attrs.has(child.__class__):
            yield child


def find(root: object, node_class: type[T]) -> list[T]:
    return [node for node in walk(root) if isinstance(node, node_class)]
