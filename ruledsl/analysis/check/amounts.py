"""Rounding, distances, totals and dice as terms."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

import z3

from ruledsl.analysis.check.run import Frame, Hazard, Run, one
from ruledsl.analysis.check.terms import (
    FALSE,
    DicePool,
    Many,
    One,
    Term,
    Terms,
    Value,
    every,
    number,
    same,
    some,
    sorts,
)
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty

_MAX_ITEMS = 4  # the most items in a set that an exact world counts
_MAX_DICE = 12  # the most dice that are modelled one by one

COMPARISONS = {
    "is": lambda a, b: a == b,
    "is not": lambda a, b: a != b,
    "<": lambda a, b: a < b,
    "<=": lambda a, b: a <= b,
    ">": lambda a, b: a > b,
    ">=": lambda a, b: a >= b,
}


def real(term: Term) -> Term:
    return z3.ToReal(term) if term.is_int() else term


def larger(first: Term, second: Term) -> Term:
    return z3.If(first >= second, first, second)


def smaller(first: Term, second: Term) -> Term:
    return z3.If(first <= second, first, second)


def rounded(term: Term, direction: str, step: Term) -> Term:
    steps = real(term) / real(step)
    whole = -z3.ToInt(-steps) if direction == "up" else z3.ToInt(steps if direction == "down" else steps + z3.Q(1, 2))
    return whole * step


def fitted(type: ty.Type, term: Term) -> Term:
    if not isinstance(type, ty.Number):
        return term
    if type.facings:
        first, step = type.facings[0], z3.IntVal(360 // len(type.facings))
        return first + rounded(term - first, "nearest", step) % 360
    if type.wraps:
        return term - rounded(term, "down", z3.IntVal(360))
    term = term if type.low is None else larger(term, number(type.low))
    return term if type.high is None else smaller(term, number(type.high))


def distance(run: Run, start: Terms, end: Terms) -> Term:
    """Between two points."""
    across = z3.Abs(start[0] - end[0])
    if run.world.is_exact:
        return across
    # Some length that depends on the two gaps alone, and lies between the larger and their sum.
    up = z3.Abs(start[1] - end[1])
    (guess,) = run.world.function("distance", ty.FRACTION, sorts(ty.Point()))(across, up)
    return larger(larger(across, up), smaller(guess, across + up))


def _over_members(function: str, members: int, of: Many) -> Term:
    """An aggregate of members, which are few enough to go through."""
    items = [(z3.IntVal(index),) for index in range(members)]
    amount = of.amount or (lambda terms: terms[0])
    if function in ("count", "total"):
        return sum((of.times_of(e) if function == "count" else of.times_of(e) * amount(e) for e in items), z3.IntVal(0))
    result, has_any = z3.IntVal(0), FALSE
    for each in items:
        best = z3.If(has_any, (larger if function == "highest" else smaller)(result, amount(each)), amount(each))
        result, has_any = z3.If(of.has(each), best, result), some(has_any, of.has(each))
    return result


def aggregate(run: Run, frame: Frame, node: ex.Apply, of: Value) -> Term:
    """`count`, `total`, `highest` or `lowest` of a collection."""
    if isinstance(of, DicePool):
        if node.function in ("count", "total"):
            return of.size if node.function == "count" else of.total
        if of.faces:
            return reduce(larger if node.function == "highest" else smaller, of.faces)
        return run.unknown(frame, node.type, (of.total,), node.function)[0]
    assert isinstance(of, Many)
    if isinstance(of.type, ty.Enumeration) and (of.times or of.amount):
        return _over_members(node.function, len(of.type.members), of)
    item, inner = run.variable(frame, of.type)
    amount = of.amount or (lambda terms: terms[0])
    like = (of.has(item), *(() if node.function == "count" else (amount(item),)))
    if not run.world.is_exact:
        held = node.arguments[0].type.item if isinstance(node.arguments[0].type, ty.Several) else None
        never_negative = node.function == "count" or (
            isinstance(held, ty.Number) and (held.low or 0) >= 0 and held.low is not None
        )
        (guess,) = run.unknown(frame, node.type, like, node.function)
        least = larger(guess, int(node.function == "count")) if never_negative else guess
        return z3.If(z3.Exists(list(item), of.has(item)), least, 0)
    (size,) = run.unknown(frame, ty.Number(low=0, high=_MAX_ITEMS), like[:1], "size")
    found = [run.unknown(frame, of.type, like[:1], ("member", at)) for at in range(_MAX_ITEMS)]
    listed = some(*(every(size > at, same(item, each)) for at, each in enumerate(found)))
    apart = (z3.Implies(size > at, z3.Not(same(each, other))) for at, each in enumerate(found) for other in found[:at])
    run.world.assume((size,), inner.bound, every(of.has(item) == listed, *apart))
    if node.function == "count":
        return size
    combine = {"total": lambda a, b: a + b, "highest": larger, "lowest": smaller}[node.function]
    result = amount(found[0])
    for at, each in enumerate(found[1:], 1):
        result = z3.If(size > at, combine(result, amount(each)), result)
    return z3.If(size > 0, result, 0)


def _face(run: Run, frame: Frame, die: ty.Die) -> Term:
    (face,) = run.unknown(frame, die.face)
    numbers = [each for each in die.faces if isinstance(each, int)]
    if numbers and len(set(numbers)) <= max(numbers) - min(numbers):
        run.world.assume((face,), frame.bound, some(*(face == each for each in set(numbers))))
    return face


def roll(run: Run, frame: Frame, die: ty.Die, count: Term | None) -> Value:
    fixed = 1 if count is None else z3.simplify(count).as_long() if z3.is_int_value(z3.simplify(count)) else None
    if fixed is not None and fixed <= _MAX_DICE:
        faces = tuple(_face(run, frame, die) for _ in range(fixed))
        run.rolls.append((frame.path, die, z3.IntVal(len(faces)), faces))
        return One(faces) if count is None else DicePool(z3.IntVal(len(faces)), sum(faces, z3.IntVal(0)), faces)
    size = larger(count, z3.IntVal(0))
    if not run.world.is_exact:
        return dice_pool(run, frame, die, size)
    face = _face(run, frame, die)  # all the dice show the same
    run.rolls.append((frame.path, die, size, (face,)))
    return DicePool(size, size * face, None)


def dice_pool(run: Run, frame: Frame, die: ty.Die, size: Term) -> DicePool:
    """`size` dice, of which only the least and greatest total are known."""
    (guess,) = run.unknown(frame, ty.WHOLE)
    if isinstance(die.face, ty.Number) and die.face.low is not None and die.face.high is not None:
        guess = larger(size * number(die.face.low), smaller(guess, size * number(die.face.high)))
    return DicePool(size, guess, None)


def handle(run: Run, frame: Frame, node: ex.Handle, pool: DicePool, operand: Term | None) -> DicePool:
    assert isinstance(node.type, ty.Pool)
    size, die = pool.size, node.type.die
    if node.handling == "modify":
        return DicePool(size, pool.total + size * operand, pool.faces and tuple(each + operand for each in pool.faces))
    if node.most:
        run.test(frame, node.most)
    elif node.handling in ("reroll", "explode") and not node.once:
        shown: Sequence[ex.Datum] = die.faces
        faces = (one(run.world.constant(die.face, face)).term for face in dict.fromkeys(shown))
        always_again = every(size > 0, *(COMPARISONS[node.selector](face, operand) for face in faces))
        run.add_hazard(Hazard("cascade", (frame.rule,), f"{node.handling} dice without end"), frame, always_again)
    if node.handling == "keep" and node.selector in ("highest", "lowest"):
        size = smaller(size, larger(operand, z3.IntVal(0)))
    elif node.handling in ("keep", "explode"):
        (more,) = run.unknown(frame, ty.Number(low=0))
        size = smaller(size, more) if node.handling == "keep" else size + more
    return dice_pool(run, frame, die, size)


def count_dice(run: Run, frame: Frame, operator: str, pool: DicePool, other: Value) -> Term:
    against = (
        other.faces if isinstance(other, DicePool) else other.parts * _MAX_DICE if isinstance(other, One) else None
    )
    if pool.faces is None or against is None:
        return smaller(run.unknown(frame, ty.Number(low=0))[0], pool.size)
    tests = (COMPARISONS[operator](face, each) for face, each in zip(pool.faces, against, strict=False))
    return sum((z3.If(test, 1, 0) for test in tests), z3.IntVal(0))
