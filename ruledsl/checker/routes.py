"""Checks which routes are meant: `route by sailing(ship) from harbour within 6 knots`."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from ruledsl.checker.conversion import check_count, convert, fitted
from ruledsl.checker.scope import Scope
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Problem, Span
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.syntax import terms
from ruledsl.syntax.vocabulary import cost_of


def way_named(symbols: Symbols, name: terms.Name) -> str:
    advice = f"Declare it: `way {name.text} (...)`."
    return symbols.cited.get(name, "way") or symbols.unknown(name, "way", symbols.cited.names("way"), advice)


def routes(scope: Scope, node: terms.Course, actor: ex.Variable | None = None) -> ex.Routes:
    """A way's one argument and the start stand in for each other, and for both the `actor` of an action does."""
    symbols, scope = scope.symbols, evolve(scope, may_roll=False)
    way = symbols.resolve(name := way_named(symbols, node.way), node.way.span, symbols.events)
    unit = symbols.resolve(cost_of(name), node.way.span, symbols.values).type
    *leading, here, _ = way.parameters
    start = (scope.check(node.start, here.type), node.start.span) if node.start else None
    given: Sequence[tuple[ex.Expression, Span]] = []
    if node.arguments or len(leading) > 1:
        written = node.arguments or ()
        check_count(name, [each.name for each in leading], len(leading), len(written), node.span)
        given = [(scope.check(each, own.type), each.span) for each, own in zip(written, leading, strict=True)]
    elif leading:
        is_piece = start and isinstance(ty.present(start[0].type), ty.Piece) and ty.kinds_in(leading[0].type)
        given = [start] if start and is_piece else [(actor, node.span)] if actor else []
        check_count(name, [leading[0].name], 1, len(given), node.span)
    start = start or next(iter(given), None) or ((actor, node.span) if actor else None)
    if not start:
        raise Problem("arguments", "This does not say where the route starts.", node.span, "Add `from` and a place.")
    pairs = zip(given, leading, strict=True)
    arguments = tuple(fitted(convert(scope, each, own.type, span), own.type, span) for (each, span), own in pairs)
    assert isinstance(unit, ty.Number)
    wanted = ty.Number(unit.unit, whole=False)
    budget = _budget(scope, node.budget, wanted, name) if node.budget else None
    return ex.Routes(ty.Several(ty.Route(name)), name, arguments, convert(scope, start[0], here.type, start[1]), budget)


def _budget(scope: Scope, node: terms.Expression, cost: ty.Number, way: str) -> ex.Expression:
    budget = scope.check(node, cost)
    if isinstance(own := ty.present(budget.type), ty.Number) and own.unit and own.unit != cost.unit:
        message = f"This is {ty.describe(own.unbounded)}, but a step of `{way}` costs {ty.describe(cost)}."
        hint = f"Measure both alike. What a step costs is said by a `costs` line under `way {way}`."
        raise Problem("unit-clash", message, node.span, hint)
    return convert(scope, budget, cost, node.span)
