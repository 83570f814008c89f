"""Checks actions and events: their signatures first, since every rule needs those, and their bodies later."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve

from ruledsl import limits
from ruledsl.checker import changes, periods, routes, sequence, statements, typenames, ways, wording
from ruledsl.checker.cases import CaseChecker
from ruledsl.checker.conversion import constant, require_present, required, within_range
from ruledsl.checker.expressions import outermost
from ruledsl.checker.kinds import natural_default
from ruledsl.checker.periods import check_period
from ruledsl.checker.scope import Scope
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import AlreadyReported, Problem
from ruledsl.english import quoted
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.cases import Case, Must
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import END_PHASE, END_TURN, Cost, Event, Limit, Parameter
from ruledsl.model.types import is_finite
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import lines, terms


def declare_event(symbols: Symbols, node: dc.Event) -> None:
    name = node.name.text
    if periods.is_moment(symbols, node.name):
        hint = f"React to it with `when {name}`, or give this another name."
        raise Problem("duplicate-name", f"`{name}` is already a moment of the clock.", node.name.span, hint)
    event = symbols.events.get(name)
    if event and node.parameters:
        hint = f"Leave out the brackets: its arguments are `{'`, `'.join(each.name for each in event.parameters)}`."
        raise Problem("arguments", f"A track declares the arguments of `{name}`.", node.parameters[0].span, hint)
    event = event or Event(name, typenames.signature(symbols, node.parameters, is_input=node.is_action))
    notes = wording.notes(symbols, node.notes, slots=[parameter.name for parameter in event.parameters])
    symbols.events[name] = evolve(event, is_action=node.is_action, notes=notes, result=_result(symbols, node, event))


def _result(symbols: Symbols, node: dc.Event, event: Event) -> Parameter | None:
    """Its default is resolved later."""
    for place, line in enumerate(node.body):
        if isinstance(line, lines.Gives) and (place or node.is_action or event.advances):
            hint = "Write it once, as the first line under an `event` of your own."
            raise Problem("misplaced", "This line cannot give a result here.", line.span, hint)
    if not node.body or not isinstance(line := node.body[0], lines.Gives):
        return None
    type = typenames.resolve(symbols, line.type, is_input=False)
    if not isinstance(type, ty.Number | ty.YesNo | ty.Enumeration):
        hint = "A result is a number, a yes or no, or a member of an enumeration."
        raise Problem(
            "wrong-type",
            f"An event cannot give {'what is optional' if isinstance(type, ty.Maybe) else ty.describe(type)}.",
            line.type.span,
            hint,
        )
    return Parameter(outermost(symbols).with_parameters(event.parameters).fresh(line.name, type))


def _start_of(scope: Scope, result: Parameter, line: lines.Gives) -> ex.Constant:
    if line.default:
        return constant(scope, line.default, result.type)
    if isinstance(result.type, ty.Number):
        return ex.Constant(
            result.type, result.type.low if (result.type.low or 0) > 0 else min(result.type.high or 0, 0)
        )
    if found := natural_default(result.type):
        return found
    raise Problem("no-default", f"`{result.name}` has no value to start from.", line.span, "Add `=` and a member.")


def resolve_defaults(symbols: Symbols, node: dc.Event) -> None:
    """They may name values, so they wait until the rules that adjust those are indexed."""
    if any(each.default for each in node.parameters):
        name = node.name.text
        try:
            parameters = typenames.with_defaults(symbols, symbols.events[name].parameters, node.parameters)
        except AlreadyReported:
            del symbols.events[name]  # or each use that leaves out the argument would be an error
            raise
        symbols.events[name] = evolve(symbols.events[name], parameters=parameters)


def complete_event(case_checker: CaseChecker, event: Event, node: dc.Event | None, tracks: Sequence[Case]) -> None:
    symbols = case_checker.symbols
    scope = ways.scope_of(symbols, event)
    if node and event.is_action and not event.advances:
        event = evolve(event, parameters=tuple(_with_routes(symbols, event.parameters, node.parameters)))
    steps: list[lines.Statement] = []
    for line in node.body if node else ():
        with symbols.report.recover():
            if isinstance(line, lines.StepCost):
                continue
            if isinstance(line, lines.InTheOpen):
                event = evolve(event, is_open=True)
                continue
            if isinstance(line, lines.Gives):
                assert event.result
                event = evolve(event, result=evolve(event.result, default=_start_of(scope, event.result, line)))
                continue
            if not isinstance(line, lines.During | lines.Limit | lines.Cost):
                steps.append(line)
            elif not event.is_action:
                hint = "Put it under the action that leads to this event."
                raise Problem("misplaced", "Only an action has a phase, a limit or a cost.", line.span, hint)
            elif isinstance(line, lines.During):
                event = evolve(event, during=tuple(dict.fromkeys((*event.during, *_phases(symbols, line)))))
            elif isinstance(line, lines.Limit):
                event = evolve(event, limits=(*event.limits, _limit(scope, line)))
            else:
                event = evolve(event, costs=(*event.costs, _cost(scope, line, event.costs)))
    result = event.result.variable if event.result else None
    own_go = sequence.own_go(symbols, event, node.span) if node else []
    event = evolve(
        event,
        body=statements.body(evolve(scope.bind(result.name, result), result=result) if result else scope, steps),
        bans=event.bans if event.is_way else case_checker.cases(("ban", event.name), scope, given=own_go),
        duties=case_checker.cases(("duty", event.name), scope),
    )
    symbols.events[event.name] = evolve(event, reactions=case_checker.cases(("when", event.name), scope, given=tracks))
    _check_duties(event)
    if event.name == END_TURN and event.bans and (symbols.has_absent_sides or not symbols.clock.is_fixed):
        message = "In this sequence of play, it is not known beforehand which phase is the last of a turn."
        raise Problem("no-clock", message, event.bans[0].span, "Forbid `end phase`, under a test of `current phase`.")


def _with_routes(symbols: Symbols, own: Sequence[Parameter], nodes: Sequence[dc.Parameter]) -> Iterator[Parameter]:
    """A route's start and budget can use the arguments before it."""
    for place, (parameter, node) in enumerate(zip(own, nodes, strict=True)):
        if isinstance(node.type, terms.Course):
            scope = outermost(symbols).with_parameters(own[:place])
            parameter = evolve(parameter, among=routes.routes(scope, node.type, own[0].variable if place else None))
            if symbols.footprints.of(parameter).asks:
                hint = "Leave it open here, and `forbid` the action by the route's `cost`."
                raise Problem("misplaced", "Which routes can be taken cannot depend on a fact.", node.type.span, hint)
        yield parameter


def _phases(symbols: Symbols, node: lines.During) -> list[str]:
    check_period(symbols, "phase", node)
    known = {terms.name_key(each): each for each in symbols.clock.names}
    advice = f"Use {quoted(known.values(), 'or')}."
    stages = (known.get(name.key) or symbols.unknown(name, "phase", known.values(), advice) for name in node.phases)
    return [phase for stage in stages for phase in symbols.clock.phases_in(stage)]


def _limit(scope: Scope, node: lines.Limit) -> Limit:
    span, period = 1, None
    if node.window:
        if node.window.count:
            count = required(scope, node.window.count, ty.WHOLE)
            within_range(count, ty.Number(low=1), node.window.count.span)
            span = int(number_of(count) or 1)
        period = periods.period(scope.symbols, node.window.period, node.window, is_counted=span > 1)
    if node.times < 1:
        raise Problem("out-of-range", "A limit is at least once.", node.span, "To rule it out, use `forbid`.")
    holder = require_present(scope, scope.check(node.holder), node.holder.span) if node.holder else None
    if node.holder and holder:
        if isinstance(holder.type, ty.Several) != node.of_each:
            hint = f"Write `for {'' if node.of_each else 'each of '}{node.holder.span.text}`."
            raise Problem("wrong-type", f"This is {ty.describe(holder.type)}.", node.holder.span, hint)
        if not isinstance(ty.single(holder.type), ty.Piece | ty.Enumeration | ty.Site):
            message = f"A limit cannot be kept for {ty.describe(holder.type)}."
            raise Problem("wrong-type", message, node.holder.span, "Name a piece, a side or a hex.")
    return Limit(node.times, span, period, holder)


def _cost(scope: Scope, node: lines.Cost, earlier: Sequence[Cost]) -> Cost:
    payer, purse, remaining = _tally(scope, node.purse) or (*changes.place(scope, node.purse), None)
    payer = require_present(scope, payer, node.purse.span)
    if not isinstance(purse.type, ty.Number) or not isinstance(payer.type, ty.Piece) or purse.is_counter:
        hint = "Pay from one piece's stored number, such as `ship's fleet's supplies`."
        raise Problem("wrong-type", "Nothing can be paid from this.", node.purse.span, hint)
    if any(cost.purse == purse for cost in earlier):
        raise Problem(
            "duplicate-name",
            f"This pays from `{purse.name}` again.",
            node.span,
            "Add the two costs into one. If another piece pays, use `forbid` and `-=` for that one.",
        )
    return Cost(required(scope, node.amount, purse.type), payer, purse, remaining)


def _tally(scope: Scope, node: terms.Expression) -> tuple[ex.Expression, ex.Attribute, ex.Expression] | None:
    """Paying from `fuel left = capacity - fuel used` adds to `fuel used`. None if `node` is no derived attribute."""
    remaining = scope.check(node)
    value = scope.symbols.values.get(remaining.name) if isinstance(remaining, ex.Consult) else None
    if not isinstance(remaining, ex.Consult) or not value or not value.owner:
        return None
    match value.default:
        case ex.Arithmetic(operator="-", right=ex.Read(subject=ex.Variable(), attribute=tally)) if not value.cases:
            return remaining.arguments[0], tally, remaining
    hint = f"Define it as `{value.name} = allowance - amount spent`, and let rules adjust the allowance."
    raise Problem("not-stored", f"Nothing keeps count of what is paid from `{value.name}`.", node.span, hint)


def _check_duties(event: Event) -> None:
    """A duty lapses when the action is no longer possible, so every way of taking it must be tried."""
    duty = next((case for case in event.duties if isinstance(case.outcome, Must)), None)
    endless = next((each for each in event.parameters if not is_finite(each.type)), None)
    if duty and (endless or event.name in (END_TURN, END_PHASE)):
        hint = "Forbid `end phase` or `end turn` under a condition of your own."
        hint += f" Or give it a range of at most {limits.CHOICES:,} whole numbers." if endless else ""
        reason = f"its `{endless.name}` has endless choices" if endless else "it moves the clock"
        raise Problem("endless-duty", f"`{event.name}` cannot be made a duty: {reason}.", duty.span, hint)
