"""Checks values, derived attributes and facts."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from ruledsl.checker import typenames, wording
from ruledsl.checker.cases import CaseChecker
from ruledsl.checker.conversion import convert, fitted, require_present, required
from ruledsl.checker.expressions import outermost
from ruledsl.checker.quantities import as_number, number_type
from ruledsl.checker.scope import Scope
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Problem, Span
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.cases import STAGES, Adjust, Case
from ruledsl.model.ruleset import Fact, Parameter, Value
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import terms


def check_fact(symbols: Symbols, node: dc.Fact) -> None:
    parameters = typenames.parameters(symbols, node.parameters, is_input=False)
    type = typenames.resolve(symbols, node.type, is_input=True)
    notes = wording.notes(symbols, node.notes, slots=[parameter.name for parameter in parameters])
    scope, formulas = outermost(symbols).with_parameters(parameters), []
    for title, line in symbols.formulas.get(node.name.key, {}).items():
        with symbols.report.recover():
            formulas.append((title, required(scope, line.expression, type)))
    symbols.facts[node.name.text] = Fact(node.name.text, parameters, type, notes, tuple(formulas))


def check_value(case_checker: CaseChecker, node: dc.Value) -> None:
    symbols = case_checker.symbols
    parameters = typenames.parameters(symbols, node.parameters, is_input=False)
    declared = typenames.resolve(symbols, node.type, is_input=node.answers) if node.type else None
    value = staged(
        case_checker, node, outermost(symbols).with_parameters(parameters), parameters, declared, node.default
    )
    notes = wording.notes(
        symbols, node.notes, slots=[parameter.name for parameter in parameters], may_be_unprinted=True
    )
    if node.answers and node.default and symbols.footprints.of(value).rolls:
        hint = "Replace the action or event that uses it, and `roll` there."
        raise Problem("stray-dice", "The formula for a fact cannot roll dice.", node.default.span, hint)
    symbols.values[value.name] = evolve(value, notes=notes, answers=node.answers)


def check_derived(case_checker: CaseChecker, name: str, owner: str, node: dc.Attribute) -> None:
    symbols = case_checker.symbols
    this = ex.Variable(symbols.sites.get(owner) or ty.Piece((owner,)), "this", owner)
    cited = evolve(node, name=evolve(node.name, text=name))
    value = staged(case_checker, cited, outermost(symbols).about(this), (Parameter(this),), None, node.value)
    notes = wording.notes(symbols, node.notes, slots=("it", node.name.text), may_be_unprinted=True)
    symbols.values[value.name] = evolve(value, owner=owner, notes=notes)


def staged(
    case_checker: CaseChecker,
    node: dc.Value | dc.Attribute,
    scope: Scope,
    parameters: tuple[Parameter, ...],
    declared: ty.Type | None,
    written: terms.Expression | None,
) -> Value:
    """The value that has `written` as its own formula, with the rules that adjust it."""
    name, scope = node.name.text, evolve(scope, may_roll=True)
    default = scope.check(written, declared) if written else None
    if declared:
        type = declared
    elif default and written:
        type = widest(scope, [(default, written.span)], node)
        if (
            isinstance(ty.present(default.type), ty.Distance)
            and ("value", name) not in case_checker.rule_index.by_subject
        ):
            type = default.type
    else:
        raise Problem(
            "no-type", f"`{name}` has neither a type nor a value.", node.span, "Add `= 0`, or a type after a colon."
        )
    number = ty.present(type)
    working = ty.Number(number.unit, whole=False) if isinstance(number, ty.Number) else number
    working = ty.Maybe(working) if isinstance(type, ty.Maybe) else working
    if default and written:
        default = convert(scope, default, working, written.span)
        default = default if isinstance(type, ty.Maybe) else require_present(scope, default, written.span)
        fitted(default, type, written.span)
    cases = case_checker.cases(("value", name), scope, working)
    if isinstance(number, ty.Number):
        whole = _is_whole(default, cases)
        if declared and number.whole and not whole:
            hint = f"Add a rule with the line `{name} rounded up`, or `rounded down`, or `rounded to nearest`."
            raise Problem("unrounded", f"`{name}` may not come out as a whole number.", node.name.span, hint)
        if not declared:
            type = ty.unless_absent(evolve(number, whole=whole), type)
    return Value(name, parameters, type, default, cases)


def _is_whole(default: ex.Expression | None, cases: Sequence[Case]) -> bool:
    def whole(expression: ex.Expression) -> bool:
        return (isinstance(expression, ex.Constant) and expression.value is None) or number_type(expression).whole

    adjustments = [(case, case.outcome) for case in cases if isinstance(case.outcome, Adjust)]
    roundings = [(case, each.operand) for case, each in adjustments if STAGES[each.operator] == "round"]
    if any(not whole(step) for _, step in roundings):
        return False
    rounders = {index for index, case in enumerate(cases) if any(case is each for each, _ in roundings)}
    if any(case.condition is None and rounders.issuperset(case.beaten_by) for case, _ in roundings):
        return True
    return all(whole(each.operand) for _, each in adjustments) and (default is None or whole(default))


def widest(scope: Scope, found: Sequence[tuple[ex.Expression, Span]], node: terms.Node) -> ty.Type:
    """The one type that all of `found` have."""
    if not found or isinstance(found[0][0].type, ty.Absent):
        raise Problem("no-type", "The type of this cannot be told from its value.", node.span, "Give it after a colon.")
    first = found[0][0].type
    if not isinstance(ty.present(first), ty.Number | ty.Distance | ty.Pool):
        return first
    numbers = [(as_number(scope, each, span, exact=True), span) for each, span in found]
    unit = next(filter(None, (number_type(each).unit for each, _ in numbers)), None)
    types = [number_type(each) for each, _ in numbers]
    type = ty.Number(unit, all(each.whole for each in types), percent=any(each.percent for each in types))
    for each, span in numbers:
        if not isinstance(ty.present(each.type), ty.Distance):
            convert(scope, each, type, span)
    return ty.unless_absent(type, *(each.type for each, _ in numbers))
