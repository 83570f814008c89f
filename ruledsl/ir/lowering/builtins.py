"""Lowers the built-in functions of `model/builtins.py`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from ruledsl.ir import nodes as ir
from ruledsl.ir.lowering import queries
from ruledsl.ir.lowering.scope import Scope
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.runtime import bearings, geometry, graphs, measuring, moving, numbers, pieces, shapes, sight
from ruledsl.runtime.clock import _Clock
from ruledsl.runtime.grids import _Grid
from ruledsl.runtime.routes import _Route
from ruledsl.runtime.scenarios import _Scenarios
from ruledsl.runtime.store import _Store


def apply(scope: Scope, node: ex.Apply, arguments: Sequence[ir.Expression]) -> ir.Expression:
    """The `arguments` are those of `node`, and are all present."""
    first = ty.present(node.arguments[0].type) if arguments else None
    graph, step = scope.graph, ir.Const(number_of(scope.ruleset.lengths.step) or 0)
    match node.function:
        case "count" | "total" | "highest" | "lowest" if isinstance(first, ty.Pool) and not arguments[1:]:
            return ir.ReadDice(arguments[0], first.die, node.function)
        case "count":
            return queries.count(arguments[0])
        case "total":
            return ir.call(sum, *arguments)
        case "highest" | "lowest":
            is_highest, type = node.function == "highest", ty.present(node.type)
            if isinstance(type, ty.Number) and not type.whole:  # a type checker cannot compare `int | Fraction`
                items = ir.tuple_of(*arguments) if arguments[1:] else arguments[0]
                return ir.call(numbers._highest if is_highest else numbers._lowest, items)
            return ir.call(
                max if is_highest else min, *arguments, **({} if arguments[1:] else {"default": ir.Const(0)})
            )
        case "distance" if first == ty.Space():
            return ir.method(graph, _Grid.distance, *arguments)
        case "distance":
            return ir.call(geometry._distance, *arguments)
        case "neighbours":
            return ir.Concatenation((ir.method(graph, _Grid.neighbours, *arguments),))
        case "edge" | "neighbour" | "row" | "column":
            return ir.method(graph, getattr(_Grid, node.function), *arguments)
        case "spaces of edge":
            return ir.call(graphs._either_side, *arguments)
        case "bearing" if first == ty.Space():
            return ir.call(bearings._bearing_on, graph, *arguments)
        case "bearing":
            return ir.call(bearings._bearing, *arguments)
        case (
            "spaces between"
            | "spaces alongside"
            | "spaces at corners"
            | "spaces left of"
            | "spaces right of"
            | "edges crossed"
            | "edges along"
        ):
            return ir.call(sight._on_line, graph, ir.Const(node.function.partition(" ")[2]), *arguments)
        case "start of route" | "end of route" | "cost of route" | "spaces of route":
            return ir.Member(arguments[0], node.function.partition(" ")[0])
        case "edges of route":
            return ir.method(arguments[0], _Route._edges, graph)
        case "circle" | "rectangle" | "polygon" | "line" | "dot" | "footprint":
            return ir.call(getattr(shapes, f"_{node.function}"), *arguments)
        case "gap":
            return ir.call(measuring._gap, *arguments)
        case "inside":
            return ir.call(measuring._is_inside, *arguments)
        case "in contact with":
            return ir.call(measuring._in_contact, *arguments, step)
        case "overlaps" | "crosses":
            return ir.call(measuring._overlaps, *arguments)
        case "length inside":
            return ir.call(measuring._length_inside, *arguments)
        case "towards":
            return ir.call(moving._towards, *arguments, step=step)
        case "away from":
            return ir.call(moving._away_from, *arguments, step=step)
        case "onwards":
            return ir.call(moving._onwards, *arguments, step=step)
        case "angle between":
            return ir.call(numbers._angle_between, *arguments)
        case "in play":
            return ir.Compare(ir.Member(arguments[0], "_game"), "is", ir.GAME)
        case "victorious":
            return ir.call(_Store._has_won, *arguments)
        case "point" | "set":
            return ir.tuple_of(*arguments)
        case "turn number":
            return ir.Member(ir.GAME, "turn")
        case "current phase":
            return ir.Member(ir.GAME, "phase")
        case "active side":
            return ir.Member(ir.GAME, "side")
        case "opponent":
            one, other = scope.ruleset.clock.sides
            return ir.Conditional(ir.Compare(arguments[0], "==", ir.Const(one)), ir.Const(other), ir.Const(one))
        case "takes part":
            return ir.Compare(arguments[0], "in", ir.call(_Clock._playing))
        case "in scenario":
            return ir.Compare(ir.call(_Scenarios._scenario), "==", arguments[0])
        case "first" | "top":
            return ir.call(pieces._first if node.function == "first" else pieces._top, *arguments)
        case "above all":
            return ir.Arithmetic(ir.call(min, *arguments, default=ir.Const(0)), "-", ir.Const(1))
        case "below all":
            return ir.Arithmetic(ir.call(max, *arguments, default=ir.Const(0)), "+", ir.Const(1))
        case "before":
            raise AssertionError("its argument is evaluated in another position, so `expressions.py` lowers it")
    assert_never(node.function)
