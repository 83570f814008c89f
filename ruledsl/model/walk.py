"""Visits every node under a node."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import TypeVar

import attrs

T = TypeVar("T")

_NOT_CHILDREN = ("type", "span", "spans", "notes", "attribute", "purse", "counter", "die")


@cache
def _children(node_class: type) -> tuple[str, ...]:
    fields = attrs.fields(node_class) if attrs.has(node_class) else ()
    return tuple(field.name for field in reversed(fields) if field.name not in _NOT_CHILDREN)


def walk(root: object) -> Iterator[object]:
    """`root` and all that it holds, in written order. It does not follow names to their declarations."""
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, tuple | list):
            pending += reversed(node)
        elif node is not None and not isinstance(node, str):
            yield node
            node_class: type = type(node)
            pending += [getattr(node, name) for name in _children(node_class)]


def find(root: object, node_class: type[T]) -> list[T]:
    return [node for node in walk(root) if isinstance(node, node_class)]
