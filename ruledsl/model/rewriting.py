"""Copies a whole ruleset with some of its parts replaced, down to the types and notes that `walk` skips."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import attrs

from ruledsl.diagnostics import Span
from ruledsl.model.ruleset import Origin, Ruleset

T = TypeVar("T")


def replacing(ruleset: Ruleset, wanted: type[T], change: Callable[[T], T]) -> Ruleset:
    """`ruleset` with `change` applied to each instance of `wanted`. Its bases stay as they are."""

    def copy(node: Any) -> Any:
        if isinstance(node, wanted):
            return change(node)
        if isinstance(node, tuple):
            return tuple(map(copy, node))
        if isinstance(node, Mapping):
            return dict(map(copy, node.items()))
        node_class: type = type(node)
        if not attrs.has(node_class) or (isinstance(node, Span | Origin | Ruleset) and node is not ruleset):
            return node
        fields = (each for each in attrs.fields(node_class) if each.init)
        return node_class(**{each.alias: copy(getattr(node, each.name)) for each in fields})

    result: Ruleset = copy(ruleset)
    return result
