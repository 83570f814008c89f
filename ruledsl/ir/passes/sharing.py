"""Keeps one function for a line that covers several actions, such as `forbid any action by soldier if ...`.

    pinned forbids move(mover, goal):      return mover.pinned
    pinned forbids fire(firer, target):    return firer.pinned        →      pinned forbids(mover)

Each case loses the parameters that it does not read. Those that then differ only in their locals' names are merged.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import attrs

from ruledsl.ir import nodes as ir
from ruledsl.ir.traversal import reads, rewrite

CASES = ("ban", "duty", "when", "adjustment")  # the roles of the functions that say whether a case holds


def share_cases(functions: Sequence[ir.Function]) -> list[ir.Function]:
    cases = {each.key: each for each in functions if isinstance(each.key, ir.Key) and each.key.role in CASES}
    kept: dict[ir.Callee, ir.Function] = {}
    first: dict[object, ir.Callee] = {}

    @cache
    def replacement(key: ir.Key) -> tuple[ir.Callee, list[int]]:
        """The function to call in place of a case, and the places of the arguments that it takes."""
        case = rewrite(cases[key], redirect)
        used = tuple(each for each in reads(case.body) if each in case.parameters)
        name = case.name.removesuffix(f" {key.subject}")
        shared = first.setdefault((name, _structure((used, case.body), {})), key)
        kept[shared] = attrs.evolve(case, parameters=used) if shared == key else attrs.evolve(kept[shared], name=name)
        return shared, list(map(case.parameters.index, used))

    def redirect(node: ir.Node) -> ir.Node:
        if isinstance(node, ir.Call) and isinstance(node.function, ir.Key) and node.function in cases:
            key, places = replacement(node.function)
            return ir.call(key, *(node.arguments[place] for place in places))
        return node

    others = {each.key: rewrite(each, redirect) for each in functions if each.key not in cases}
    return [found for each in functions if (found := others.get(each.key) or kept.get(each.key))]


def _structure(node: object, numbers: dict[ir.Local, int]) -> object:
    """`node` with each local replaced by its number and type."""
    if isinstance(node, ir.Local):
        return numbers.setdefault(node, len(numbers)), node.type
    if isinstance(node, ir.Node):
        return type(node), _structure(attrs.astuple(node, recurse=False), numbers)
    return tuple(_structure(each, numbers) for each in node) if type(node) is tuple else node
