"""Uses of values, facts, tables and the built-in functions."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from ruledsl.checker import coverage, dice, piles, predicates
from ruledsl.checker.conversion import apply, check_count, convert, fitted, required
from ruledsl.checker.quantities import as_number, common_unit, number_type
from ruledsl.checker.scope import Scope
from ruledsl.diagnostics import Problem, Span
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.builtins import BUILT_INS
from ruledsl.model.ruleset import Fact, Parameter, Value
from ruledsl.syntax import terms
from ruledsl.syntax.spelling import DECIMAL_COMMA


def check_commas(items: Sequence[terms.Node]) -> None:
    """Where a list may be of any length, nothing else would show that `1,5` was meant as one number."""
    for first, second in pairwise(items):
        span = first.span.to(second.span)
        if second.span.start == first.span.end + 1 and (comma := DECIMAL_COMMA.search(span.text)):
            hint = f"Write `{comma[0].replace(',', '.')}` for one number, or `{comma[0].replace(',', ', ')}` for two."
            raise Problem("two-readings", f"`{comma[0]}` could be one number or two.", span, hint)


def paired(
    name: str, parameters: Sequence[Parameter], arguments: Sequence[terms.Expression], span: Span
) -> list[tuple[Parameter, terms.Expression | None]]:
    """Each parameter with its argument, or with None where its default serves."""
    least = sum(parameter.default is None for parameter in parameters)
    check_count(name, [parameter.name for parameter in parameters], least, len(arguments), span)
    return list(zip(parameters, [*arguments, *[None] * len(parameters)], strict=False))


def consult(scope: Scope, name: terms.Name, arguments: Sequence[terms.Expression], span: Span) -> ex.Expression | None:
    """The use of a declared value, fact or table, or None if `name` is none of them."""
    symbols = scope.symbols
    found = symbols.cited.get(name, "value", "fact", "table")
    if not found or found in symbols.owners:
        return None
    if symbols.cited.get(name, "table"):
        result = _look_up(scope, found, arguments, span)
    else:
        is_fact = bool(symbols.cited.get(name, "fact"))
        declared: Fact | Value = (
            symbols.resolve(found, span, symbols.facts) if is_fact else symbols.resolve(found, span, symbols.values)
        )
        given, needed = [], []
        for parameter, node in paired(found, declared.parameters, arguments, span):
            if node is None:
                assert parameter.default
                argument: ex.Expression = parameter.default
            else:
                converted = convert(scope, scope.check(node, parameter.type), parameter.type, node.span)
                argument = fitted(converted, parameter.type, node.span)
            given.append(argument)
            needed += [] if isinstance(parameter.type, ty.Maybe) else [argument.type]
        result = ex.Consult(
            ty.unless_absent(declared.type, *needed), "fact" if is_fact else "value", found, tuple(given)
        )
    return dice.permitted(scope, result, span)


def _look_up(scope: Scope, name: str, arguments: Sequence[terms.Expression], span: Span) -> ex.Expression:
    table = scope.symbols.resolve(name, span, scope.symbols.tables)
    paired(name, table.parameters, arguments, span)
    keys, shifts = [], []
    for axis, node in zip(table.axes, arguments, strict=True):
        shift = None
        if isinstance(node, terms.Shifted):
            shift = required(scope, node.shift, ty.WHOLE)
            node = node.key
        key = given = scope.check(node, axis.key.type)
        if not (isinstance(ty.present(key.type), ty.Distance) and axis.key.type == ty.A_LENGTH):
            key = convert(scope, key, axis.key.type, node.span)
        coverage.check_key(scope, name, axis, given if isinstance(key, ex.Narrow) else key, node.span)
        keys.append(key)
        shifts.append(shift)
    type = ty.unless_absent(table.type, *(key.type for key in keys))
    return ex.Consult(type, "table", name, tuple(keys), tuple(shifts))


def built_in(scope: Scope, name: ex.Function, node: terms.Call) -> ex.Expression:
    row, arguments = BUILT_INS[name], node.arguments
    if name in ("highest", "lowest") and len(arguments) > 1:
        check_commas(arguments)
        numbers = tuple(as_number(scope, scope.check(each), each.span) for each in arguments)
        units = [common_unit(numbers[0], other, node.span) for other in numbers[1:]]
        type = ty.Number(next(filter(None, units), None), all(number_type(each).whole for each in numbers))
        lifted = ty.unless_absent(type, *(each.type for each in numbers))
        return ex.Apply(lifted, name, numbers)
    if name == "top" and len(arguments) == 1:
        pile = piles.top(scope, ex.Constant(ty.WHOLE, 1), scope.check(arguments[0]), arguments[0].span)
        return ex.Apply(ty.Maybe(ty.single(pile.type)), "first", (pile,))
    check_count(name, row.parameters, len(row.parameters), len(arguments), node.span)
    first = arguments[0]
    match name:
        case "top":
            return piles.top(scope, required(scope, first, ty.WHOLE), scope.check(arguments[1]), arguments[1].span)
        case "first":
            if not isinstance((items := scope.check(first)).type, ty.Several):
                message = f"`first` needs several things, but this is {ty.describe(items.type)}."
                raise Problem("wrong-type", message, first.span, "Give it a set, as in `first(every ship)`.")
            return ex.Apply(ty.Maybe(ty.single(items.type)), "first", (items,))
        case "opponent":
            if len(scope.symbols.clock.sides) != 2:
                hint = "Select the others, as in `side called other that is not active side`."
                raise Problem("no-clock", "Only one of two sides has an opponent.", node.span, hint)
            sides = scope.symbols.enumerations["side"]
            side = convert(scope, scope.check(first, sides), sides, first.span)
            return ex.Apply(side.type, "opponent", (side,))
        case "distance":
            return predicates.distance(scope, scope.check(first, ty.Space()), arguments[1], first.span)
        case "before":
            if not scope.may_look_back:
                hint_text = "Use it in an `always`, under a line such as `after move:`."
                raise Problem("misplaced", "There is no `before` here.", node.span, hint_text)
            earlier = scope.check(first)
            return ex.Apply(earlier.type, "before", (earlier,))
        case "count" if isinstance(first, terms.Test) and isinstance(
            (pool := scope.check(first.subject)).type, ty.Pool
        ):
            return dice.count(scope, pool, first.predicate)
        case "count" | "total" | "highest" | "lowest":
            return _aggregate(name, scope.check(first), first.span)
    return apply(scope, name, scope.check(first, row.signatures[0].parameters[0]), first.span, arguments[1:])


def _aggregate(name: ex.Function, collection: ex.Expression, span: Span) -> ex.Expression:
    match name, collection.type:
        case "count", ty.Several() | ty.Pool():
            return ex.Apply(ty.WHOLE, "count", (collection,))
        case "total" | "highest" | "lowest", ty.Several(ty.Number() as item) | ty.Pool(
            ty.Die(face=ty.Number() as item)
        ):
            return ex.Apply(item.unbounded, name, (collection,))
    sample = "every ship that is sound" if name == "count" else "ships' hull"
    message = f"`{name}` needs several things, but this is {ty.describe(collection.type)}."
    raise Problem("wrong-type", message, span, f"Give it dice, or a set as in `{name}({sample})`.")
