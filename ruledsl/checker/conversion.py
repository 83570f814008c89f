"""Makes an expression fit the type that its place needs, or says why it does not."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from attrs import evolve

from ruledsl.checker.boards import on_board
from ruledsl.checker.outlines import location, shape_of
from ruledsl.checker.quantities import as_number, number_type, unit_clash
from ruledsl.checker.scope import Scope
from ruledsl.checker.settling import settled
from ruledsl.diagnostics import Problem, Span
from ruledsl.english import counted, listed, quoted, with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.builtins import BUILT_INS, MOVES
from ruledsl.model.constants import fold, number_of, wrapped
from ruledsl.syntax import terms


def convert(scope: Scope, expression: ex.Expression, wanted: ty.Type, span: Span) -> ex.Expression:
    """`expression` as a `wanted`. The result may still be absent, and a piece of the wrong kind counts as absent."""
    actual, target = ty.present(expression.type), ty.present(wanted)
    match target, actual:
        case _, ty.Absent() if isinstance(wanted, ty.Maybe):
            return ex.Constant(wanted, None)
        case ty.Several(), ty.Absent():
            return ex.Constant(target, ())
        case ty.Number(), ty.Number() | ty.Distance() | ty.Pool():
            return _number(as_number(scope, expression, span), target, span)
        case ty.Piece(), ty.Piece() if scope.symbols.kinds.overlap(actual.kinds, target.kinds):
            return narrow(scope, expression, target.kinds)
        case ty.Point() | ty.Space(), ty.Piece() if (place := location(scope, expression)).type != expression.type:
            return convert(scope, place, wanted, span)
        case ty.Shape(), ty.Piece() if shape := shape_of(scope, expression, span):
            return shape
        case ty.Shape(), ty.Point():
            return ex.Apply(ty.unless_absent(target, expression.type), "dot", (expression,))
        case ty.Base(), ty.Number(unit=ty.LENGTH):
            return base(scope, [expression], span)
        case ty.Several(ty.Enumeration() as item), ty.Enumeration() if item == actual:
            listing = ex.Apply(target, "set", (expression,))
            return fold(listing, {}) or listing
        case ty.Several(item, repeats=True), ty.Several(held) if item == held:
            return evolve(expression, type=target) if isinstance(expression, ex.Constant) else expression
        case ty.Several(ty.Piece(kinds)), ty.Piece(own) if actual == expression.type:
            if all(scope.symbols.kinds.is_a(kind, kinds) for kind in own):
                return ex.Apply(target, "set", (expression,))
        case ty.Several(ty.Piece(kinds)), ty.Several(ty.Piece(own)):
            if all(scope.symbols.kinds.is_a(kind, kinds) for kind in own):
                return expression
        case _ if actual == target:
            return expression
    found = f"a member of `{actual.name}`" if isinstance(actual, ty.Enumeration) else ty.describe(actual)
    message = f"This is {found}, but {ty.describe(target)} is needed."
    raise Problem("wrong-type", message, span, _advice(target, actual))


def check_count(name: str, wanted: Sequence[str], least: int, given: int, span: Span) -> None:
    if not least <= given <= len(wanted):
        message = f"`{name}` takes {counted(len(wanted), 'argument')}, but has {given} here."
        raise Problem(
            "arguments", message, span, f"Write `{name}({', '.join(wanted)})`." if wanted else f"Write `{name}`."
        )


def base(scope: Scope, sizes: Sequence[ex.Expression], span: Span) -> ex.Constant:
    """A round base of one size, or a rectangular one of two. The book prints them as they are written."""
    fixed = [found for each in sizes if (found := fold(each, scope.symbols.values))]
    numbers = tuple(number_of(each) or 0 for each in fixed)
    if len(numbers) != len(sizes) or numbers[2:] or min(numbers) < 0 or (numbers[1:] and not min(numbers)):
        hint = "Write the diameter of a round one, `25 mm`, or a width and a depth, `(40 mm, 20 mm)`."
        raise Problem("not-constant", "This is not the size of a base.", span, hint)
    digits, units = zip(*(each.written or ("", None) for each in fixed), strict=True)
    return ex.Constant(
        ty.Base(), numbers, (" × ".join(digits), units[0]) if all(digits) and len({*units}) == 1 else None
    )


def apply(
    scope: Scope, function: ex.Function, first: ex.Expression, span: Span, rest: Sequence[terms.Expression]
) -> ex.Apply:
    """A call of a built-in, typed by its signatures. `first` is the first argument, already checked, at `span`."""
    *overloads, signature = BUILT_INS[function].signatures
    for overload in reversed(overloads):
        with suppress(Problem):
            convert(scope, first, overload.parameters[0], span)
            signature = overload
    result, own, *others = (on_board(scope.symbols, each) for each in (signature.result, *signature.parameters))
    arguments = [convert(scope, first, own, span)]
    for node, type in zip(rest, others, strict=True):
        given = scope.check(node, type)
        is_exact = function in MOVES and (type, ty.present(given.type)) == (ty.A_LENGTH, ty.Distance())
        arguments.append(given if is_exact else convert(scope, given, type, node.span))
    return ex.Apply(ty.unless_absent(result, *(each.type for each in arguments)), function, tuple(arguments))


def _advice(target: ty.Type, actual: ty.Type) -> str:
    match target:
        case _ if isinstance(actual, ty.Absent):
            return "Only something that is declared `optional` can be `none`."
        case ty.YesNo() if isinstance(actual, ty.Enumeration):
            return "Say what is tested each time: `x is a or x is b`, or `x is one of (a, b)`."
        case ty.YesNo() if isinstance(actual, ty.Several):
            return "Say what holds of them, as in `every ship is sound`, or ask for `some ship`."
        case ty.YesNo():
            return "Make it a test, with `is` or a comparison such as `> 0`."
        case ty.Enumeration() if isinstance(actual, ty.Site):
            return f"Name its attribute, as in `next's {target.name}`."
        case ty.Enumeration(members=members) | ty.Several(ty.Enumeration(members=members)):
            return f"Use {quoted(members, 'or')}."
        case ty.Point() | ty.Space() if isinstance(actual, ty.Piece):
            return "A piece stands for a place only if it has just one. Name the attribute, as in `ship's location`."
        case ty.Point():
            return 'Write a point as two lengths: `(2", 3")`.'
        case ty.Shape():
            return 'Name a piece with a place, a zone or a point, or write a shape such as `circle((2", 3"), 1")`.'
        case ty.Space() if isinstance(actual, ty.Route):
            return "Say which of its spaces, as in `route's end`."
        case ty.Space() if actual == ty.Several(target):
            return "To test for one of them, write `is in`."
        case ty.Space() if isinstance(actual, ty.Enumeration):
            return "A state of the terrain is no place. Write `ship's location is reef`, or `to a hex that is reef`."
        case ty.Space() if actual == ty.WHOLE:
            return "Give the label of one that is on the board."
        case ty.Base():
            return "Write the diameter of a round one, `25 mm`, or a width and a depth, `(40 mm, 20 mm)`."
        case ty.Route():
            return "Name a route of this way. In an example, give its end, or its spaces in brackets."
    return f"Put {ty.describe(target)} here."


def meant_by_a_dash(type: ty.Type) -> str:
    """What to write in its place, where the type has no `none`."""
    match type:
        case ty.YesNo():
            return "`no` or `yes`"
        case ty.Enumeration():
            return quoted(type.members[:12], "or")
        case ty.Number() if (type.low or 0) <= 0 <= (type.high or 0):
            return "`0` or another number"
    return ty.describe(type)


def _number(expression: ex.Expression, target: ty.Number, span: Span) -> ex.Expression:
    actual, number = number_type(expression), number_of(expression)
    if actual.unit != target.unit and not (actual.unit is None and number == 0):
        raise unit_clash(target, actual, span)
    if target.whole and not actual.whole:
        hint = "Say how it is rounded: `rounded up`, `rounded down` or `rounded to nearest`."
        raise Problem("unrounded", "This may not be a whole number, but a whole one is needed.", span, hint)
    if isinstance(expression, ex.Constant) and actual.unit != target.unit:
        return ex.Constant(target.unbounded, 0)
    return expression


def narrow(scope: Scope, piece: ex.Expression, kinds: tuple[str, ...]) -> ex.Expression:
    own = ty.kinds_in(piece.type)  # a space or an edge has none, and is never narrowed
    if all(scope.symbols.kinds.is_a(kind, kinds) for kind in own):
        return piece
    return ex.Narrow(ty.Maybe(ty.Piece(scope.symbols.kinds.overlap(own, kinds))), piece)


def within_range(expression: ex.Expression, wanted: ty.Type, span: Span, hint: str = "") -> None:
    target, number = ty.present(wanted), number_of(expression)
    if number is None or not isinstance(target, ty.Number):
        return
    if target.facings and number % 360 not in target.facings:
        hint = f"Use {listed((f'{each}°' for each in target.facings), 'or')}."
        raise Problem("out-of-range", f"`{span.text}` is not one of the directions that it can face.", span, hint)
    for end, word in ((target.low, "least"), (target.high, "most")):
        if end is not None and (number < end if word == "least" else number > end):
            message = f"`{span.text}` is out of range: the {word} that fits is {float(end):g}."
            raise Problem("out-of-range", message, span, hint or "Change the number, or widen the declared range.")


def fitted(expression: ex.Expression, wanted: ty.Type, span: Span) -> ex.Expression:
    """`expression`, clamped to the wanted range if it could leave it."""
    target = ty.present(wanted)
    if not isinstance(target, ty.Number) or target in (target.unbounded, ty.present(expression.type)):
        return expression
    within_range(expression, wanted, span)
    if isinstance(expression, ex.Constant):
        number = number_of(expression)
        if number is None or not target.wraps or 0 <= number < 360:
            return expression
        return ex.Constant(target, wrapped(number, target))
    return ex.Fit(ty.unless_absent(target, expression.type), expression)


def required(scope: Scope, node: terms.Expression, wanted: ty.Type) -> ex.Expression:
    """`node` as a `wanted` that is certain to be present, for a statement to store or to pass on."""
    checked = scope.check(node, wanted)
    converted = convert(scope, checked, wanted, node.span)
    if isinstance(converted, ex.Narrow) and converted != checked:
        target = ty.as_piece(converted.type)
        if not scope.is_certainly(checked, target.kinds):
            needed = with_article(listed(target.kinds, "or"))
            tests = " or ".join(f"{node.span.text} is {with_article(kind)}" for kind in target.kinds)
            message = f"This is {ty.describe(checked.type)}, which may not be {needed}."
            raise Problem("maybe-absent", message, node.span, f"Put it under `if {tests}`.")
    return converted if isinstance(wanted, ty.Maybe) else require_present(scope, converted, node.span)


def require_present(scope: Scope, expression: ex.Expression, span: Span) -> ex.Expression:
    if not isinstance(expression.type, ty.Maybe):
        return expression
    if not scope.is_present(expression):
        hint = f"Put it under `if {span.text} is not none`."
        raise Problem("maybe-absent", "This may be absent, but it is needed here.", span, hint)
    return ex.Require(expression.type.inner, expression)


def condition(scope: Scope, node: terms.Expression) -> ex.Expression:
    without_dice = evolve(scope, may_roll=False) if scope.may_roll else scope
    return convert(scope, without_dice.check(node, ty.YES_NO), ty.YES_NO, node.span)


def guard(scope: Scope, node: terms.Expression | None) -> ex.Expression | None:
    return None if node is None else condition(scope, node)


def constant(scope: Scope, node: terms.Expression, wanted: ty.Type, *, pieces: bool = False) -> ex.Constant:
    checked = required(scope, node, wanted)
    folded = fold(checked, settled(checked, scope.symbols.values), pieces=pieces)
    if not folded:
        hint = "Write the value itself, or name a `value` that is the same in every position."
        raise Problem("not-constant", "This must be fixed before the game starts.", node.span, hint)
    result = fitted(folded, wanted, node.span)
    assert isinstance(result, ex.Constant)
    return result
