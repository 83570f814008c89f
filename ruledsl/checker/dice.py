"""Dice: rolling them, handling them in the order written, and counting them."""

from __future__ import annotations

from attrs import evolve

from ruledsl import limits
from ruledsl.checker.conversion import required
from ruledsl.checker.scope import Scope
from ruledsl.diagnostics import Problem, Span
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.syntax import terms


def permit(scope: Scope, span: Span) -> None:
    if not scope.may_roll:
        hint = f"Roll first and name the result: `roll score = {span.text}`. Then use `score`."
        raise Problem("stray-dice", "Dice cannot be rolled here.", span, hint)


def permitted(scope: Scope, use: ex.Expression, span: Span) -> ex.Expression:
    """The use of a value or table, unless it rolls dice where none may be rolled."""
    if not scope.may_roll and scope.symbols.footprints.of(use).rolls:
        permit(scope, span)
    return use


def numbered(sides: int, span: Span) -> ty.Die:
    if not 2 <= sides <= limits.SIDES:
        raise Problem("bad-dice", f"No die has {sides} sides.", span, f"A die has from 2 to {limits.SIDES}.")
    return ty.Die(f"d{sides}", tuple(range(1, sides + 1)), ty.Number(low=1, high=sides))


def roll(scope: Scope, die: ty.Die, count: terms.Expression | None, span: Span) -> ex.Expression:
    permit(scope, span)
    if count is None:
        return ex.Roll(die.face, die, None)
    number = required(scope, count, ty.WHOLE)
    if (number_of(number) or 0) > limits.DICE:
        raise Problem("bad-dice", "These are too many dice.", span, f"One action can roll {limits.DICE:,}.")
    return ex.Roll(ty.Pool(die), die, number)


def handle(scope: Scope, node: terms.Handled) -> ex.Expression:
    pool = scope.check(node.pool)
    if isinstance(pool, ex.Roll) and pool.count is None:
        pool = ex.Roll(ty.Pool(pool.die), pool.die, ex.Constant(ty.WHOLE, 1))
    if not isinstance(pool.type, ty.Pool):
        hint = "Handle the dice in one `roll`, and add to them afterwards with `let`. For one die, roll `1d6`."
        raise Problem(
            "bad-dice", f"Only dice can be handled, and this is {ty.describe(pool.type)}.", node.pool.span, hint
        )
    face = pool.type.die.face
    if node.selector != "is" and isinstance(face, ty.Enumeration):
        raise Problem("bad-dice", "Symbols have no order.", node.span, "Name the face, as in `reroll blank once`.")
    if node.handling == "modify":
        assert node.operand
        amount = required(evolve(scope, may_roll=False), node.operand, ty.WHOLE)
        if node.selector == "-":
            amount = ex.Arithmetic(ty.WHOLE, ex.Constant(ty.WHOLE, 0), "-", amount)
        return ex.Handle(ty.Pool(evolve(pool.type.die, face=ty.WHOLE)), pool, "modify", "+", amount, False)
    if node.handling in ("reroll", "explode") and face == ty.WHOLE:
        hint = "Roll again first, and modify the dice last."
        raise Problem("bad-dice", "These dice have been modified, and no longer show their faces.", node.span, hint)
    if node.most and node.handling != "reroll":
        raise Problem("bad-dice", "Only rerolling can be kept to so many dice.", node.span, "Leave out the count.")
    by_rank = node.selector in ("highest", "lowest")
    if node.handling == "keep" and node.once:
        raise Problem("bad-dice", "`once` goes with `reroll` and `explode`.", node.span, "Leave it out.")
    if by_rank and node.handling in ("reroll", "explode") and not node.once:
        raise Problem(
            "bad-dice", f"There is always a {node.selector} die, so this never ends.", node.span, "Add `once`."
        )
    wanted = ty.WHOLE if by_rank else ty.without_bounds(face)
    operand = required(evolve(scope, may_roll=False), node.operand, wanted) if node.operand else None
    most = required(evolve(scope, may_roll=False), node.most, ty.WHOLE) if node.most else None
    return ex.Handle(pool.type, pool, node.handling, node.selector, operand, node.once, most)


def count(scope: Scope, pool: ex.Expression, node: terms.Predicate) -> ex.Expression:
    """`count(shots >= 4)`, `count(attack is skull)` or `count(attack > defence)`."""
    assert isinstance(pool.type, ty.Pool)
    face = ty.without_bounds(pool.type.die.face)
    if not isinstance(node, terms.Comparison) or (node.operator != "is" and isinstance(face, ty.Enumeration)):
        raise Problem("bad-dice", "Dice cannot be counted this way.", node.span, "Compare them: `>= 4`, or `is skull`.")
    other = scope.check(node.other, face)
    if not (isinstance(other.type, ty.Pool) and ty.without_bounds(other.type.die.face) == face):
        other = required(scope, node.other, ty.FRACTION if isinstance(face, ty.Number) else face)
    return ex.CountDice(ty.WHOLE, pool, "is not" if node.negated else node.operator, other)
