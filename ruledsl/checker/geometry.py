"""The built-ins of a board or a table: lines across a grid, bearings, shapes and how they lie."""

from __future__ import annotations

from typing import cast

from attrs import evolve

from ruledsl import limits
from ruledsl.checker import places
from ruledsl.checker.boards import lacking, on_board
from ruledsl.checker.conversion import apply, check_count, constant, within_range
from ruledsl.checker.outlines import base_of
from ruledsl.checker.scope import Scope
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Problem, Span
from ruledsl.english import plural
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.boards import Areas
from ruledsl.model.builtins import BUILT_INS, MOVES, spelling
from ruledsl.runtime.geometry import Point
from ruledsl.runtime.shapes import _is_simple
from ruledsl.syntax import terms

_RELATIONS: dict[str, ex.Function] = {
    function: function for function, row in BUILT_INS.items() if row.form == "relation"
}


def calls(symbols: Symbols) -> dict[str, ex.Function]:
    """By what an author writes, whether or not this ruleset has what they need."""
    return {spelling(symbols.board, name): name for name, row in BUILT_INS.items() if row.needs and row.form == "call"}


def call(scope: Scope, node: terms.Call) -> ex.Expression | None:
    symbols = scope.symbols
    if not (function := calls(symbols).get(node.name.key)):
        return None
    row, (first, *rest) = BUILT_INS[function], node.arguments
    if row.needs in ("board", "grid") and not symbols.board:
        raise lacking("hex", node.name)
    if row.needs == "table" and not symbols.tabletop:
        raise lacking("table", node.name)
    if function == "polygon":
        return _polygon(scope, node)
    check_count(node.name.text, row.parameters, len(row.parameters), len(node.arguments), node.span)
    wanted = on_board(symbols, row.signatures[0 if symbols.board else -1].parameters[0])
    result = apply(scope, function, subject := scope.check(first, wanted), first.span, rest)
    if row.needs != "board" and isinstance(symbols.board, Areas) and ty.present(result.arguments[0].type) == ty.Space():
        message = f"No straight line runs between {plural(symbols.board.space.noun)}."
        raise Problem("no-grid", message, node.span, "Use `distance`, `neighbours` or a route.")
    if function in MOVES and not symbols.lengths.step:
        hint = 'Add a line such as `lengths: inches, rounded to 0.1"`.'
        raise Problem("unrounded", "A point that is moved must be rounded.", node.span, hint)
    if function in ("towards", "away from") and (base := base_of(scope, subject, first.span)):
        return evolve(result, arguments=(*result.arguments, base))
    if function == "circle":
        within_range(
            result.arguments[1], evolve(ty.A_LENGTH, low=0), rest[0].span, "Give the radius as a length above 0."
        )
    if function == "length inside":
        _require_line(result.arguments[0], first.span)
    return places.edge(scope, result, node.span) if function == "edge" else result


def relation(scope: Scope, subject: ex.Expression, node: terms.Meets, span: Span) -> ex.Expression:
    result = apply(scope, _RELATIONS[node.relation], subject, span, [node.other])
    if node.relation == "crosses":
        _require_line(result.arguments[0], span)
    return result


def _require_line(shape: ex.Expression, span: Span) -> None:
    if isinstance(shape, ex.ByKind) or (isinstance(shape, ex.Apply) and shape.function != "line"):
        hint = "Write `line(from, to)`. To ask whether two things share any ground, use `overlaps`."
        raise Problem("wrong-type", "This is not a line.", span, hint)


def _polygon(scope: Scope, node: terms.Call) -> ex.Expression:
    if len(node.arguments) > limits.CORNERS:
        raise Problem("too-large", "This has too many corners.", node.span, f"A polygon can have {limits.CORNERS}.")
    corners = tuple(constant(scope, each, ty.Point()) for each in node.arguments)
    if not _is_simple([cast(Point, each.value) for each in corners]):
        hint = "Give three or more corners, in order round its edge, so that no two sides cross."
        raise Problem("bad-shape", "These are not the corners of a polygon.", node.span, hint)
    return ex.Apply(ty.Shape(), "polygon", corners)
