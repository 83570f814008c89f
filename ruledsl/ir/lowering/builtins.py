"""Lowers the built-in functions of `model/builtins.py`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from ruledsl.ir import nodes as ir
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.runtime import geometry, numbers
from ruledsl.runtime.grids import _Grid
from ruledsl.runtime.store import _Store

_GRID = ir.domain(ty.Space())


def apply(node: ex.Apply, arguments: Sequence[ir.Expression]) -> ir.Expression:
    """The `arguments` are those of `node`, and are all present."""
    first = ty.present(node.arguments[0].type) if arguments else None
    match node.function:
        case "count" | "total" | "highest" | "lowest" if isinstance(first, ty.Pool) and not arguments[1:]:
            return ir.ReadDice(arguments[0], first.die, node.function)
        case "count":
            return ir.call(len, *arguments)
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
            return ir.method(_GRID, _Grid.distance, *arguments)
        case "distance":
            return ir.call(geometry._distance, *arguments)
        case "neighbours":
            return ir.method(_GRID, _Grid.neighbours, *arguments)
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
        case "before":
            raise AssertionError("its argument is evaluated in another position, so `expressions.py` lowers it")
    assert_never(node.function)
