"""Keeps one function for a line that covers several actions, such as `forbid any action by soldier if ...`.

    pinned forbids move(mover, goal):      return mover.pinned
    pinned forbids fire(firer, target):    return firer.pinned        →      pinned forbids(mover)

Each case loses the parameters that it does not read. Those that then differ only in the names of their locals and
the kinds of their pieces are merged.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import attrs

from ruledsl.ir import nodes as ir
from ruledsl.ir.traversal import reads, rewrite
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Kinds

CASES = ("ban", "stop", "duty", "when", "adjustment")  # the roles of the functions that say whether a case holds


def share_cases(functions: Sequence[ir.Function], kinds: Kinds) -> list[ir.Function]:
    cases = {each.key: each for each in functions if isinstance(each.key, ir.Key) and each.key.role in CASES}
    kept: dict[ir.Callee, ir.Function] = {}
    first: dict[object, ir.Callee] = {}

    @cache
    def replacement(key: ir.Key) -> tuple[ir.Callee, list[int]]:
        """The function to call in place of a case, and the places of the arguments that it takes."""
        case = rewrite(cases[key], redirect)
        read, name = reads(case.body), case.name.removesuffix(f" {key.subject}")
        own = attrs.evolve(case, parameters=tuple(each for each in case.parameters if each in read))
        shared = first.setdefault((name, _structure((own.parameters, own.body), {})), key)
        kept[shared] = own if shared == key else _widened(attrs.evolve(kept[shared], name=name), own, kinds)
        return shared, list(map(case.parameters.index, own.parameters))

    def redirect(node: ir.Node) -> ir.Node:
        if isinstance(node, ir.Call) and isinstance(node.function, ir.Key) and node.function in cases:
            key, places = replacement(node.function)
            return ir.call(key, *(node.arguments[place] for place in places))
        return node

    others = {each.key: rewrite(each, redirect) for each in functions if each.key not in cases}
    return [found for each in functions if (found := others.get(each.key) or kept.get(each.key))]


def _widened(function: ir.Function, other: ir.Function, kinds: Kinds) -> ir.Function:
    """`function`, taking the pieces that `other` takes as well as its own."""
    wider: dict[ir.Node, ir.Local] = {each: each for each in function.parameters}
    for own, theirs in zip(function.parameters, other.parameters, strict=True):
        if isinstance(own.type, ty.Piece) and isinstance(theirs.type, ty.Piece) and own.type != theirs.type:
            both = kinds.topmost(own.type.kinds + theirs.type.kinds)
            wider[own] = ir.Local(both[0] if len(both) == 1 else "piece", ty.Piece(both))
    function = rewrite(function, lambda node: wider.get(node, node) if isinstance(node, ir.Local) else node)
    return attrs.evolve(function, parameters=tuple(wider.values()))


def _structure(node: object, numbers: dict[ir.Local, int]) -> object:
    """`node` with each local replaced by its number and type."""
    if isinstance(node, ir.Local):
        return numbers.setdefault(node, len(numbers)), "piece" if isinstance(node.type, ty.Piece) else node.type
    if isinstance(node, ir.Node):
        return type(node), _structure(attrs.astuple(node, recurse=False), numbers)
    return tuple(_structure(each, numbers) for each in node) if type(node) is tuple else node
