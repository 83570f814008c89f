"""Numbers with their units: literals, arithmetic and rounding."""

from __future__ import annotations

from fractions import Fraction

from attrs import evolve

from ruledsl import limits
from ruledsl.checker.scope import Scope
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Problem, Span
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import fold, number_of
from ruledsl.syntax import terms
from ruledsl.syntax.units import BUILT_IN_UNITS, DEGREES, LENGTH_UNITS, MILLIMETRES_IN

_TOO_LONG = 10**limits.WORKED_OUT_DIGITS


def unit_named(symbols: Symbols, name: terms.Name) -> str | ty.Die:
    """`in`, `cm`, `mm`, `%`, `degree`, `hex`, a measure's name, or a die."""
    if name.key in LENGTH_UNITS:
        return LENGTH_UNITS[name.key]
    if name.key in DEGREES:
        return ty.ANGLE
    if name.key in ("hex", "hexes", "%"):
        return "%" if name.key == "%" else ty.HEXES
    if name.key not in symbols.units:
        known = [*BUILT_IN_UNITS, *symbols.units]
        advice = f"Lengths are in inches, `cm` or `mm`. For a unit of your own, declare `measure {name.text}`."
        symbols.unknown(name, "unit", known, advice)
    return symbols.units[name.key]


def amount(symbols: Symbols, digits: str, unit: str | None) -> ex.Constant:
    number: ty.Exact = Fraction(digits) if "." in digits else int(digits)
    if unit in MILLIMETRES_IN:
        if unit != symbols.lengths.unit:
            number *= MILLIMETRES_IN[unit] / MILLIMETRES_IN[symbols.lengths.unit]
        type = ty.A_LENGTH
    elif unit == "%":
        number, type = Fraction(number, 100), ty.Number(whole=False, percent=True)
    else:
        type = ty.Number(unit, whole="." not in digits and unit not in (ty.ANGLE, *symbols.fractional))
    return ex.Constant(type, ty.exact(number), (digits, unit))


def bound(symbols: Symbols, node: terms.Bound, unit: terms.Name | None = None) -> ex.Constant:
    """The end of a range or band. `unit` is the other end's, since `0..6 cm` gives it only once."""
    match node:
        case terms.Ratio():
            if node.second.number == 0:
                raise Problem("division-by-zero", "A ratio cannot end in 0.", node.span, "Use a band such as `5:1..`.")
            ratio = ty.exact(node.first.number / node.second.number)
            return ex.Constant(ty.FRACTION, ratio, (f"{node.first.digits}:{node.second.digits}", None))
        case terms.Negative(operand=terms.Quantity() as operand):
            return bound(symbols, evolve(operand, digits=f"-{operand.digits}"), unit)
    assert isinstance(node, terms.Quantity)
    name = node.unit or unit
    found = unit_named(symbols, name) if name else None
    if isinstance(found, ty.Die):
        raise Problem("wrong-type", "A range cannot be made of dice.", node.span, "Use plain numbers.")
    return amount(symbols, node.digits, found)


def band(symbols: Symbols, node: terms.Band) -> tuple[ex.Constant | None, ex.Constant | None]:
    last = node.high.operand if isinstance(node.high, terms.Negative) else node.high
    low = bound(symbols, node.low, last.unit if isinstance(last, terms.Quantity) else None) if node.low else None
    high = bound(symbols, node.high) if node.high else None
    if low and high:
        common_unit(low, high, node.span)
        if (number_of(low) or 0) > (number_of(high) or 0):
            raise Problem("empty-range", "This range ends below its start.", node.span, "Put the lower number first.")
    return low, high


def number_type(expression: ex.Expression) -> ty.Number:
    type = ty.present(expression.type)
    if isinstance(type, ty.Distance):
        return ty.A_LENGTH
    assert isinstance(type, ty.Number)
    return type


def as_number(scope: Scope, expression: ex.Expression, span: Span, *, exact: bool = False) -> ex.Expression:
    """Dice give their total. A distance is rounded to the ruleset's step, unless it may stay `exact`."""
    match ty.present(expression.type):
        case ty.Number():
            return expression
        case ty.Pool(ty.Die(face=ty.Number())):
            return ex.Apply(ty.unless_absent(ty.WHOLE, expression.type), "total", (expression,))
        case ty.Distance() if exact:
            return expression
        case ty.Distance():
            step = scope.symbols.lengths.step
            if not step:
                hint = 'Add a line such as `lengths: inches, rounded to 0.1"`, or write `rounded up to 1"` here.'
                raise Problem("unrounded", "A measured distance must be rounded before it is used.", span, hint)
            return ex.Round(ty.unless_absent(ty.A_LENGTH, expression.type), expression, "nearest", step, stated=False)
    hint = (
        "To count them, write `count(...)`." if isinstance(expression.type, ty.Several | ty.Pool) else "Use a number."
    )
    raise Problem("wrong-type", f"This is {ty.describe(expression.type)}, but a number is needed.", span, hint)


def common_unit(left: ex.Expression, right: ex.Expression, span: Span) -> str | None:
    """The unit of two numbers that are added or compared. A bare 0 goes with any unit."""
    first, second = number_type(left), number_type(right)
    if first.unit == second.unit or (second.unit is None and number_of(right) == 0):
        return first.unit
    if first.unit is None and number_of(left) == 0:
        return second.unit
    raise unit_clash(first, second, span)


def unit_clash(first: ty.Number, second: ty.Number, span: Span) -> Problem:
    unit = first.unit or second.unit
    sample = {ty.LENGTH: '4"', ty.ANGLE: "45°", ty.HEXES: "1 hex"}.get(unit or "", f"1 {unit}")
    hint = f"Write the number with its unit, as in `{sample}`."
    if first.unit and second.unit:
        hint = "They measure different things, and neither converts to the other."
    return Problem("unit-clash", f"This mixes {ty.describe(first)} with {ty.describe(second)}.", span, hint)


def arithmetic(scope: Scope, node: terms.Arithmetic) -> ex.Expression:
    left, right = (as_number(scope, scope.check(side), side.span) for side in (node.left, node.right))
    first, second = number_type(left), number_type(right)
    whole = first.whole and second.whole and node.operator != "/"
    if node.operator in "+-":
        unit = common_unit(left, right, node.span)
    elif second.unit is None or (node.operator == "*" and first.unit is None):
        unit = first.unit or second.unit
    elif node.operator == "/" and first.unit == second.unit:
        unit = None
    else:
        verb = "multiplied" if node.operator == "*" else "divided"
        message = f"{ty.describe(first).capitalize()} cannot be {verb} by {ty.describe(second)}."
        raise Problem("unit-clash", message, node.span, "Use a plain number on one side.")
    if node.operator == "/" and number_of(right) == 0:
        raise Problem("division-by-zero", "This divides by 0.", node.span, "Divide by another number.")
    type = ty.unless_absent(ty.Number(unit, whole), left.type, right.type)
    result = ex.Arithmetic(type, left, node.operator, right)
    number = number_of(fold(result, scope.symbols.values)) or 0
    if max(abs(number.numerator), number.denominator) >= _TOO_LONG:
        message = f"This comes to a number of more than {limits.WORKED_OUT_DIGITS} digits."
        raise Problem("too-large", message, node.span, "Use smaller numbers, or round a part of it.")
    return result


def negative(scope: Scope, node: terms.Negative) -> ex.Expression:
    operand = as_number(scope, scope.check(node.operand), node.operand.span)
    if isinstance(operand, ex.Constant) and operand.written and (number := number_of(operand)) and number > 0:
        return ex.Constant(operand.type, -number, (f"-{operand.written[0]}", operand.written[1]))
    return ex.Arithmetic(ty.without_bounds(operand.type), ex.Constant(ty.WHOLE, 0), "-", operand)


def rounding_step(scope: Scope, node: terms.Expression | None, type: ty.Number, span: Span) -> ex.Constant:
    if node is None:
        if type.unit == ty.LENGTH:
            raise Problem("unrounded", "A length needs a step to be rounded to.", span, 'Write `rounded up to 1"`.')
        return ex.Constant(ty.Number(type.unit), 1)
    step = fold(as_number(scope, scope.check(node), node.span), scope.symbols.values)
    if not step or (number_of(step) or 0) <= 0:
        raise Problem("not-constant", "The step must be a fixed number above 0.", node.span, "Write the number itself.")
    if number_type(step).unit != type.unit:
        raise unit_clash(type, number_type(step), node.span)
    return step


def rounded(scope: Scope, node: terms.Rounded) -> ex.Expression:
    operand = as_number(scope, scope.check(node.operand), node.operand.span, exact=True)
    step = rounding_step(scope, node.rounding.step, number_type(operand), node.rounding.span)
    type = ty.unless_absent(number_type(step).unbounded, operand.type)
    return ex.Round(type, operand, node.rounding.direction, step)
