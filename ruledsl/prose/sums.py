"""Renders arithmetic without brackets. It reads from left to right, and a comma closes all that stands before it:

    (a + b) * 2 - c        a plus b, all multiplied by 2, minus c
    a - (b + c)            a minus the sum of b and c

A part that would still need brackets becomes a subtotal, with a sentence of its own. Within a phrase for a number,
arithmetic is always closed, so that two rules never differ by only a comma:

    count(dice >= a) + b   the number of dice that show at least a, plus b
    count(dice >= a + b)   the number of dice that show at least the sum of a and b
"""

from __future__ import annotations

from fractions import Fraction

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import fold, number_of
from ruledsl.prose import amounts, attributes
from ruledsl.prose.draft import Draft, Line, Noun, PronounBarrier, Term, say
from ruledsl.prose.scope import Scope, unwrapped

_OPERATORS = {"+": "plus", "-": "minus", "*": "multiplied by", "/": "divided by"}
_PARTS = {2: "half", 3: "a third of", 4: "a quarter of"}


def is_compound(node: ex.Expression) -> bool:
    return isinstance(unwrapped(node), ex.Arithmetic | ex.Round) or is_capped(unwrapped(node))


def is_capped(node: ex.Expression) -> bool:
    """`highest(x, 0)` is worded as a minimum for `x`."""
    is_pair = isinstance(node, ex.Apply) and node.function in ("highest", "lowest") and len(node.arguments) == 2
    return is_pair and isinstance(node, ex.Apply) and sum(isinstance(each, ex.Constant) for each in node.arguments) == 1


def encloses(node: ex.Expression) -> bool:
    """Whether `node` is a number whose words can end with another number's."""
    is_phrase = isinstance(node, ex.CountDice | ex.Apply | ex.Consult) and not is_capped(node)
    return is_phrase and isinstance(ty.present(node.type), ty.Number)


def enclosed(scope: Scope, node: ex.Expression) -> Noun:
    inner = unwrapped(node)
    if (
        isinstance(inner, ex.Arithmetic)
        and inner.operator == "-"
        and not any(map(is_compound, (inner.left, inner.right)))
    ):
        left, right = scope.noun(inner.left), scope.noun(inner.right)
        if not right.heavy:
            return Noun(say("the result of taking {} from {}", right, left), heavy=True)
    return operand(scope, node)


def capped(scope: Scope, node: ex.Apply) -> Noun:
    subject, end = sorted(node.arguments, key=lambda each: isinstance(each, ex.Constant))
    word = "minimum" if node.function == "highest" else "maximum"
    return Noun(say("{}, to a {} of {}", scope.noun(subject), word, scope.noun(end)), heavy=True)


def extreme_of_list(scope: Scope, subject: Noun, node: ex.Expression) -> Line | None:
    """That `subject` is the highest or the lowest of several sums, which are then listed and need no names."""
    node = unwrapped(node)
    if not (isinstance(node, ex.Apply) and node.function in ("highest", "lowest")) or is_capped(node):
        return None
    if len(node.arguments) < 2 or not any(map(is_compound, node.arguments)):
        return None
    word = node.function if node.arguments[2:] else {"highest": "higher", "lowest": "lower"}[node.function]
    items = tuple((Line(scope.noun(each).words),) for each in node.arguments)
    return Line(say("{} {} the {} of these", subject, "are" if subject.plural else "is", word), items)


def change(scope: Scope, node: ex.Expression) -> Noun:
    """How much something is changed by. In "reduced by this, to a minimum of 1", the limit would seem to be on the
    result."""
    return operand(scope, node) if is_capped(unwrapped(node)) else scope.noun(node)


def arithmetic(scope: Scope, node: ex.Arithmetic) -> Noun:
    if scaled := _scaled(scope, node):
        return scaled
    if fraction := _fraction(scope, node):
        return fraction
    if node.operator == "-" and node.left == ex.Constant(node.left.type, 0):
        return Noun(say("minus {}", operand(scope, node.right)), heavy=True)
    left, first = unwrapped(node.left), scope.noun(node.left)
    is_sum = isinstance(left, ex.Arithmetic) and left.operator in "+-"
    if is_sum and node.operator in "*/":
        link = ", all "
    elif is_sum and isinstance(left, ex.Arithmetic):
        link = ", " if operand(scope, left.right).heavy else " "
    else:
        link = ", " if first.heavy else " "
    second = operand(scope, node.right)
    return Noun(say("{}{}{} {}", first, link, _OPERATORS[node.operator], second), heavy=True)


def _fraction(scope: Scope, node: ex.Arithmetic) -> Noun | None:
    """`1 knot / 3` is how a third of a measure is written."""
    unit, divisor = amounts.unit_of(node.left.type), number_of(node.right)
    is_literal = isinstance(node.left, ex.Constant) and isinstance(node.right, ex.Constant)
    is_part = node.operator == "/" and number_of(node.left) == 1 and isinstance(divisor, int) and divisor > 1
    if is_literal and is_part and unit not in (None, ty.LENGTH) and not amounts.unit_of(node.right.type):
        return Noun((amounts.quantity(scope, f"1/{divisor}", unit),))
    return None


def _scaled(scope: Scope, node: ex.Arithmetic) -> Noun | None:
    """`twice the cost`, `half its strength`, `50% of it`, `as many orders as ...`"""
    pairs = [(node.right, node.left), (node.left, node.right)][: {"*": 2, "/": 1}.get(node.operator, 0)]
    for named, other in pairs:
        factor = fold(named, scope.ruleset.values)
        number = number_of(factor)
        if not factor or not number or is_compound(other):
            continue
        unit, subject = amounts.unit_of(factor.type), scope.noun(other)
        share = Fraction(number) if node.operator == "*" else 1 / Fraction(number)
        draft: Draft
        counted = attributes.feature_of(scope, other)
        if unit and node.operator == "*" and counted and attributes.is_tally(counted[1]) and subject.plural:
            draft = say("{} for each of {}", scope.noun(named), subject)
        elif unit and number == 1:
            template = "as many {} as {}" if node.operator == "*" else "the number of {} in {}"
            draft = say(template, amounts.unit_name(scope, unit), subject)
        elif unit or (number_of(other) is not None and not (factor.written and factor.written[1])):
            continue
        elif node.operator == "*" and factor.written and factor.written[1] == "%":
            draft = say("{} of {}", scope.noun(named), subject)
        elif share.numerator == 1 and share.denominator in _PARTS:
            draft = say("{} {}", _PARTS[share.denominator], subject)
        elif node.operator == "*":
            draft = say("twice {}", subject) if number == 2 else say("{} times {}", scope.noun(named), subject)
        else:
            continue
        return Noun(draft, heavy=True)
    return None


def operand(scope: Scope, node: ex.Expression) -> Noun:
    """`node` as one closed thing, whatever stands before it."""
    scope = evolve(scope, is_enclosed=False) if is_compound(node) else scope
    inner, result = unwrapped(node), scope.noun(node)
    if not is_compound(inner) or (isinstance(inner, ex.Arithmetic) and _scaled(scope, inner)):
        return result
    if isinstance(inner, ex.Arithmetic) and not (is_compound(inner.left) or is_compound(inner.right)):
        left, right = scope.noun(inner.left), scope.noun(inner.right)
        if inner.operator in "+*" and not left.heavy:
            word = "sum" if inner.operator == "+" else "product"
            return Noun(say("the {} of {} and {}", word, left, right), heavy=True)
    if isinstance(inner, ex.Apply):
        first, end = (scope.noun(each) for each in sorted(inner.arguments, key=lambda e: isinstance(e, ex.Constant)))
        if not first.heavy:
            word = "higher" if inner.function == "highest" else "lower"
            return Noun(say("the {} of {} and {}", word, first, end), heavy=True)
    definition = Line(say("the {}{} is {}", Term("subtotal", inner), PronounBarrier(), result))
    return Noun(say("the {}", Term("subtotal", inner, (definition,))))


def rounding(scope: Scope, direction: str, step: ex.Expression) -> Draft:
    is_whole = number_of(step) == 1 and not (isinstance(step, ex.Constant) and step.written)
    if direction == "nearest":
        return say("rounded to the nearest {}", "whole number" if is_whole else scope.noun(step))
    return (
        say("rounded {}", direction) if is_whole else say("rounded {} to a multiple of {}", direction, scope.noun(step))
    )


def rounded(scope: Scope, node: ex.Round) -> Noun:
    subject = unwrapped(node.subject)
    link = ", all " if isinstance(subject, ex.Arithmetic) and subject.operator in "+-" else ", "
    return Noun(say("{}{}{}", scope.noun(subject), link, rounding(scope, node.direction, node.step)), heavy=True)


def bound(scope: Scope, operator: str, node: ex.Expression) -> Noun:
    """The right side of a comparison: `4 or more`, `at least the cost`."""
    other = scope.noun(node)
    if (
        fold(node, scope.ruleset.values)
        and not is_compound(node)
        and not amounts.unit_of(node.type)
        and operator in ("<=", ">=")
    ):
        return Noun(say("{} or more" if operator == ">=" else "{} or less", other))
    lead = {
        "is": "",
        "is not": "anything but ",
        "<": "less than ",
        "<=": "at most ",
        ">": "more than ",
        ">=": "at least ",
    }
    return Noun(say("{}{}", lead[operator], other), heavy=other.heavy)
