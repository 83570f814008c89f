"""Finds what `{1}` and `{2}` stand for in the author's own words."""

from __future__ import annotations

from attrs import evolve

from ruledsl.checker.expressions import outermost
from ruledsl.checker.symbols import Symbols
from ruledsl.model.expressions import Expression
from ruledsl.model.walk import walk
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import terms


def figures_of(symbols: Symbols, node: dc.Rule | dc.Event | dc.Value) -> list[Expression]:
    """The numbers and rolls that are written in a rule, an event or a value, in order."""
    scope = evolve(outermost(symbols), may_roll=True)
    parts = list(walk(node.default if isinstance(node, dc.Value) else node.body))
    rolls = [part for part in parts if isinstance(part, terms.Dice) and isinstance(part.count, terms.Quantity | None)]
    numbers = [part for part in parts if isinstance(part, terms.Quantity) and all(part is not r.count for r in rolls)]
    members = [member for each in symbols.enumerations.values() for member in each.members]
    counts = (evolve(e, unit=None) if e.unit and symbols.in_either_number(members, e.unit) else e for e in numbers)
    written: list[terms.Dice | terms.Quantity] = [*rolls, *counts]
    return [scope.check(part) for part in sorted(written, key=lambda part: part.span.start)]
