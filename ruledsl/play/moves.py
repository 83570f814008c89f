"""Lists legal moves. Those that differ only in a route, a place or a facing share a line."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from ruledsl.model import types as ty
from ruledsl.model.ruleset import Parameter, Ruleset
from ruledsl.play import display
from ruledsl.python.plain_data import plain, shown
from ruledsl.syntax.vocabulary import cost_of
from ruledsl.testing.harness import datum

_MAX_LINES = 60


def listed(ruleset: Ruleset, moves: Sequence[Any]) -> list[str]:
    """`moves` are the resolver's."""
    groups: dict[tuple[str, str, Parameter | None], list[Any]] = {}
    varied = {action.name: _varied(action.parameters) for action in ruleset.actions}
    for move in moves:
        parameters, free = ruleset.events[move.action].parameters, varied[move.action]
        words = [e.name.upper() if e is free else _text(ruleset, e.type, move.arguments[e.name]) for e in parameters]
        note = "" if move.certain else "   (depends on the table)"
        groups.setdefault((display.call(move.action, words), note, free), []).append(free and move.arguments[free.name])
    lines = [
        call + (f": {_choices(ruleset, free.type, values)}" if free else "") + note
        for (call, note, free), values in groups.items()
    ]
    return [*lines[:_MAX_LINES], *([f"…and {len(lines) - _MAX_LINES} more."] if lines[_MAX_LINES:] else [])]


def _varied(parameters: Sequence[Parameter]) -> Parameter | None:
    """The route, or else the last place or facing."""
    routes = [each for each in parameters if isinstance(each.type, ty.Route)]
    types = ((each, ty.present(each.type)) for each in parameters)
    others = [
        each for each, type in types if isinstance(type, ty.Site) or (isinstance(type, ty.Number) and type.facings)
    ]
    return next(reversed(routes or others), None)


def _text(ruleset: Ruleset, type: ty.Type, value: object) -> str:
    return shown(plain(ruleset, type, datum(value)))


def _choices(ruleset: Ruleset, type: ty.Type, values: Sequence[Any]) -> str:
    """Routes go by their ends, the cheapest first."""
    if not isinstance(type, ty.Route):
        return display.some([_text(ruleset, type, each) for each in values])
    unit, routes = ruleset.values[cost_of(type.way)].type, sorted(values, key=lambda route: route.cost)
    alike = groupby(routes, lambda route: _text(ruleset, unit, route.cost))
    return "; ".join(f"for {cost} to {display.some([each.end for each in own])}" for cost, own in alike)
