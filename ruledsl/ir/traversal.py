"""Visits and rebuilds nodes of the intermediate form, whatever their class."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, get_args

import attrs

from ruledsl.ir import nodes as ir

T = TypeVar("T")


def _fields(node_class: type) -> tuple[str, ...]:
    """Those that may hold code. The locals that a node binds are left out."""
    leaves = (ir.Const, ir.Local, ir.Symbol, ir.Lookup, ir.Fixed, ir.Reference)
    fields = () if node_class in leaves else attrs.fields(node_class)
    return tuple(each.name for each in fields if each.name not in ("variable", "parameters"))


_FIELDS = {each: _fields(each) for each in (*get_args(ir.Expression), *get_args(ir.Statement), ir.Function)}


def walk(root: object) -> Iterator[ir.Node]:
    """Every node in `root`, which is a node or a tuple of them, in written order."""
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, ir.Node):
            yield node
            pending += [getattr(node, name) for name in reversed(_FIELDS[type(node)])]
        elif type(node) is tuple:
            pending += node[::-1]


def map_children(node: T, change: Callable[[Any], object]) -> T:
    """`node` with `change` applied to each node that it holds itself."""
    changes = {}
    for name in _FIELDS[type(node)]:
        old = getattr(node, name)
        if (new := change(old) if isinstance(old, ir.Node) else _map_tuple(old, change)) is not old:
            changes[name] = new
    return attrs.evolve(node, **changes) if changes else node  # type: ignore[misc]


def _map_tuple(items: Any, change: Callable[[Any], object]) -> object:
    if type(items) is not tuple:
        return items
    changed = [change(each) if isinstance(each, ir.Node) else _map_tuple(each, change) for each in items]
    return items if all(map(operator.is_, changed, items)) else tuple(changed)


def rewrite(root: T, change: Callable[[Any], Any]) -> T:
    """`root` with `change` applied to every node in it, from the leaves up."""

    def visit(node: T) -> T:
        result: T = change(map_children(node, visit))
        return result

    return visit(root)


def reads(root: object) -> list[ir.Local]:
    """The locals that `root` reads, in the order of their first use."""
    return list(dict.fromkeys(node for node in walk(root) if isinstance(node, ir.Local)))


def bound(root: object) -> set[ir.Local]:
    """The locals that `root` binds."""
    return {variable for node in walk(root) if (variable := getattr(node, "variable", None))}


def callees(root: object) -> list[object]:
    """The function of each call and each reference."""
    return [node.function for node in walk(root) if isinstance(node, ir.Call | ir.Reference)]


def needs_closure(loop: ir.Select | ir.Exists) -> bool:
    """Whether the loop's test runs as a function of its own. Python allows no `:=` in a comprehension's source."""
    is_asking = isinstance(loop, ir.Exists) and loop.may_ask
    return is_asking or any(isinstance(node, ir.Bind) for node in walk(loop.source))
