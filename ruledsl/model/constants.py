"""Folds constant expressions."""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping
from fractions import Fraction

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model.builtins import BUILT_INS
from ruledsl.model.ruleset import Value
from ruledsl.model.types import Exact, Number, Piece, Type, exact, present
from ruledsl.runtime.bearings import _nearest_facing

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": Fraction}


def number_of(expression: ex.Expression | None) -> Exact | None:
    """The number that `expression` is, if it is a plain one."""
    if isinstance(expression, ex.Constant) and isinstance(expression.value, int | Fraction):
        return None if isinstance(expression.value, bool) else expression.value
    return None


def fold(expression: ex.Expression, values: Mapping[str, Value], *, pieces: bool = False) -> ex.Constant | None:
    """`expression` as a constant, if it is one. With `pieces`, a variable stands for the piece of that id."""
    return expression if isinstance(expression, ex.Constant) else _fold(expression, values, pieces, {})


def wrapped(angle: Exact, direction: Number) -> Exact:
    return _nearest_facing(angle, direction.facings) if direction.facings else angle % 360


def _within(constant: ex.Constant, type: Type) -> ex.Constant:
    """`constant`, clamped to a range, or wrapped if it is a direction."""
    number, ends = number_of(constant), present(type)
    if number is None or not isinstance(ends, Number):
        return constant
    kept = wrapped(number, ends) if ends.wraps else number if ends.low is None else max(number, ends.low)
    kept = kept if ends.high is None else min(kept, ends.high)
    return constant if kept == number else ex.Constant(constant.type, kept)


def _fold(
    expression: ex.Expression, values: Mapping[str, Value], pieces: bool, known: dict[str, ex.Constant | None]
) -> ex.Constant | None:
    def inner(part: ex.Expression) -> ex.Constant | None:
        return _fold(part, values, pieces, known)

    match expression:
        case ex.Constant():
            return expression
        case ex.Variable(type=Piece()) if pieces:
            return ex.Constant(expression.type, expression.name)
        case ex.Consult(source="value", arguments=()):
            if (name := expression.name) not in known:
                value = values.get(name)
                folded = inner(value.default) if value and value.default and not value.cases else None
                known[name] = folded and _within(folded, expression.type)
            return known[name]
        case ex.Fit() if folded := inner(expression.subject):
            return evolve(_within(folded, expression.type), type=expression.type)
        case ex.Apply() if compute := BUILT_INS[expression.function].fold:
            items = [inner(argument) for argument in expression.arguments]
            if all(items):
                return ex.Constant(expression.type, compute(*(item.value for item in items if item)))
        case ex.Arithmetic():
            left, right = number_of(inner(expression.left)), number_of(inner(expression.right))
            if left is None or right is None or (expression.operator == "/" and right == 0):
                return None
            return ex.Constant(expression.type, exact(_OPERATORS[expression.operator](left, right)))
        case ex.Round():
            number, step = number_of(inner(expression.subject)), number_of(expression.step)
            if number is None or step is None:
                return None
            steps = Fraction(number, step)
            whole = {"up": math.ceil(steps), "down": math.floor(steps), "nearest": math.floor(steps + Fraction(1, 2))}
            return ex.Constant(expression.type, exact(whole[expression.direction] * step))
    return None
