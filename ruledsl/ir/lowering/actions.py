"""Lowers what an action adds to an event: the rules that can refuse it, and what it pays."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.lowering import queries, workings
from ruledsl.ir.lowering.cases import Cases
from ruledsl.ir.lowering.dependence import free_names
from ruledsl.ir.lowering.events import happening
from ruledsl.ir.lowering.expressions import among, condition, lower, value
from ruledsl.ir.lowering.scope import Scope, variables_of
from ruledsl.ir.lowering.statements import change, is_among
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.cases import Forbid
from ruledsl.model.clock import SEQUENCE
from ruledsl.model.footprint import ENDING
from ruledsl.model.ruleset import Cost, Event, Limit
from ruledsl.model.walk import find
from ruledsl.runtime.clock import _Clock
from ruledsl.runtime.limits import _Limits
from ruledsl.runtime.pieces import _require_set
from ruledsl.runtime.questions import _Questions
from ruledsl.runtime.results import _Refused
from ruledsl.runtime.routes import _Ways
from ruledsl.runtime.sequence import _Sequence

REFUSALS = ir.Of("list", "refusal")


WALK = ir.Key("walk")  # the function that does what happens on the clock's way to the next phase


def can_be_refused(action: Event) -> bool:
    is_given_more = any(each.among or ty.is_set_of_pieces(each.type) for each in action.parameters)
    return bool(action.during or action.limits or action.costs or action.bans or is_given_more)


def refusal(rule: str, *about: ir.Expression, text: str = "") -> ir.Tuple:
    return ir.tuple_of(ir.Const(rule), ir.Const(text), ir.tuple_of(*about))


def refuse_if_any(key: ir.Key, *arguments: ir.Expression) -> ir.Body:
    found = ir.Local("refusals", REFUSALS)
    return logic.when(ir.Bind(found, ir.call(key, *arguments)), ir.Exit("raise", ir.call(_Refused, found)))


def in_its_phase(action: Event) -> ir.Expression:
    return is_among(ir.Member(ir.GAME, "phase"), action.during) if action.during else ir.TRUE


def too_dear(cost: Cost) -> ex.Expression:
    if cost.remaining:
        return ex.Compare(ty.YES_NO, cost.remaining, "<", cost.amount)
    type = cost.purse.type
    assert isinstance(type, ty.Number)
    purse: ex.Expression = ex.Read(type, cost.payer, cost.purse)
    if type.low:
        purse = ex.Arithmetic(type, purse, "-", ex.Constant(type, type.low))
    return ex.Compare(ty.YES_NO, purse, "<", cost.amount)


def action_functions(outer: Scope, action: Event) -> Iterator[ir.Function]:
    name, variables = action.name, variables_of(action.parameters)
    scope, parameters = outer.enter(name, variables)
    check = refuse_if_any(ir.Key("refusals", name), *parameters) if can_be_refused(action) else ()
    body = (*check, *_paying(scope, action), *happening(scope, action))
    if scope.ruleset.clock.counts_passes:
        body += (ir.do(_Sequence._note_action),)
    if scope.does(st.End) and any(part == ENDING for part, _ in scope.effects.footprints.of(action).writes):
        body += (ir.do(WALK, ir.call(_Sequence._cut_short)),)
    yield ir.Function(ir.Key("action", name), name, name, parameters, None, body, quotes_rule=True)
    if can_be_refused(action):
        yield refusals_function(outer, action)
        yield from bans(outer, action).functions()
    if any(isinstance(each, st.Offer) and each.action == name for each in outer.effects.statements):
        yield refusals_function(outer, action, is_reaction=True)
        body = (ir.Log("event", (scope.cited, *parameters)), *_paying(scope, action), *happening(scope, action))
        yield ir.Function(ir.Key("reaction with", name), f"react with {name}", name, parameters, None, body)


def refusals_function(outer: Scope, action: Event, *, is_reaction: bool = False) -> ir.Function:
    name, found = action.name, Refusals(is_reaction=is_reaction)
    scope, parameters = outer.enter(name, variables_of(action.parameters))
    key = ir.Key("refusals of reaction" if is_reaction else "refusals", name)
    body = found.returned(found.of(scope, action))
    return ir.Function(key, f"refusals of {name}{' as reaction' * is_reaction}", name, parameters, REFUSALS, body)


def bans(scope: Scope, action: Event) -> Cases:
    return Cases(scope, "ban", action.name, variables_of(action.parameters), action.bans)


def is_spent(scope: Scope, index: int, limit: Limit) -> ir.Expression:
    def for_one(holder: ir.Expression) -> ir.Expression:
        uses = ir.call(_Limits._used, scope.cited, ir.Const(index), holder)
        return ir.Compare(ir.call(len, uses), ">=", ir.Const(limit.times))

    if limit.holder and isinstance(limit.holder.type, ty.Several):
        each = ir.Local("each", limit.holder.type.item)
        return ir.Exists(each, value(scope, limit.holder), for_one(each))
    return for_one(value(scope, limit.holder) if limit.holder else ir.NONE)


def _use(scope: Scope, index: int, limit: Limit) -> ir.Statement:
    until = ir.call(_Clock._until, ir.Const(limit.span), ir.Const(limit.period)) if limit.period else ir.Const(0)
    holder = value(scope, limit.holder) if limit.holder else ir.NONE
    if limit.holder and isinstance(limit.holder.type, ty.Several):
        each = ir.Local("each", limit.holder.type.item)
        return ir.For(each, holder, (ir.do(_Limits._use, scope.cited, ir.Const(index), each, until),))
    return ir.do(_Limits._use, scope.cited, ir.Const(index), holder, until)


def _paying(scope: Scope, action: Event) -> ir.Body:
    """Every amount and holder is evaluated before anything is paid."""
    body: list[ir.Statement] = []
    payments: list[ir.Statement] = []
    for index, cost in enumerate(action.costs):
        amount = cost.amount
        if not isinstance(amount, ex.Constant):
            amount = ex.Variable(amount.type, f"cost {index + 1} to pay", "cost")
            scope, local = scope.bind(amount)
            body.append(ir.Assign(local, workings.of_amount(lower, scope, cost.amount, cost.purse)))
        payments += change(scope, st.Change(cost.payer, cost.purse, "add" if cost.remaining else "subtract", amount))
    return (*body, *(_use(scope, *each) for each in enumerate(action.limits)), *payments)


class Refusals:
    """Gathers the rules that refuse an action. A test that may ask, or fail, is deferred: it counts only if no other
    rule refuses. A reaction is taken in any phase, and in any side's go."""

    def __init__(self, *, is_reaction: bool = False) -> None:
        self.is_reaction = is_reaction
        self.found, self.deferred = ir.Local("refusals", REFUSALS), ir.Local("deferred", ir.Of("list", "deferred"))
        self.defers = False

    def returned(self, body: ir.Body, resolve: ir.Callee = _Questions._resolve_deferred) -> ir.Body:
        lists = (self.found, self.deferred) if self.defers else (self.found,)
        result = ir.call(resolve, *lists) if self.defers else self.found
        declarations = (ir.Assign(each, ir.Concatenation(), declares=True) for each in lists)
        return (*declarations, *body, ir.Exit("return", result))

    def of(self, scope: Scope, action: Event) -> ir.Body:
        """What is said of a route is weighed only once the route itself has been."""
        routes = {each.name: each.among for each in action.parameters if each.among}
        tests = [
            (bool(routes) and not free_names(part).isdisjoint(routes), body)
            for part, body in self._tests(scope, action)
        ]
        later = tuple(statement for needs_route, body in tests if needs_route for statement in body)
        for name, routes_among in reversed(routes.items()):
            later = self._planned(scope, scope.variables[name], routes_among, later)
        return (*(statement for needs_route, body in tests if not needs_route for statement in body), *later)

    def _tests(self, scope: Scope, action: Event) -> Iterator[tuple[object, ir.Body]]:
        """Each with the part of the model that it evaluates."""

        def own(part: str, index: int) -> ir.Tuple:
            return refusal(action.name, text=scope.phrases.requirements[action.name, part, index])

        for each in action.parameters:
            if ty.is_set_of_pieces(each.type) and not self.is_reaction:
                yield None, (ir.do(_require_set, scope.variables[each.name], ir.Const(each.name)),)
        if action.during and not self.is_reaction:
            yield None, self._add(logic.negate(in_its_phase(action)), own("during", 0))
        for index, limit in enumerate(action.limits):
            may_stop = scope.effects.may_stop(limit.holder)
            yield limit, self._add(is_spent(scope, index, limit), own("limit", index), may_stop=may_stop)
        cases = bans(scope, action)
        for index, case in enumerate(action.bans):
            if self.is_reaction and case.rule == SEQUENCE and scope.ruleset.clock.turn:
                continue
            if isinstance(case.outcome, Forbid) and case.outcome.over:
                yield cases.family(index), self._ranging(scope.citing(case.rule), cases, index, case.outcome.over)
            elif isinstance(case.outcome, Forbid):
                test = cases.holds(scope, index)
                yield cases.family(index), self._add(test, refusal(case.rule), may_stop=cases.may_stop(index))
        for index, cost in enumerate(map(too_dear, action.costs)):
            parts = find(cost, ex.Typed)
            is_plain = all(isinstance(part, ex.Constant | ex.Variable | ex.Read | ex.Compare) for part in parts)
            yield cost, self._add(value(scope, cost), own("cost", index), may_stop=not is_plain)

    def _planned(self, scope: Scope, route: ir.Expression, routes: ex.Routes, then: ir.Body) -> ir.Body:
        plan = among(scope, routes, _Ways._plan, scope.cited, route)
        stray = ir.Local("of route", REFUSALS)
        refusals = plan.otherwise(ir.call(_Ways._no_route, scope.cited, route))
        if scope.effects.may_stop(routes):
            self.defers = True
            refusals = ir.call(_Ways._unless_refused, ir.Lambda(refusals), self.found, self.deferred)
        add = ir.Assign(self.found, ir.Arithmetic(self.found, "+", stray))
        return logic.first_of([(ir.Bind(stray, refusals), (add,))], then)

    def defer(self, test: ir.Expression, reason: ir.Tuple) -> ir.Body:
        self.defers = True
        return (ir.append(self.deferred, ir.tuple_of(test, reason)),)

    def _add(self, test: ir.Expression, reason: ir.Tuple, *, may_stop: bool = False) -> ir.Body:
        return self.defer(ir.Lambda(test), reason) if may_stop else logic.when(test, ir.append(self.found, reason))

    def _ranging(self, scope: Scope, cases: Cases, index: int, over: ex.Query) -> ir.Body:
        effects, (inner, each) = scope.effects, scope.bind(over.variable)
        source, test = value(scope, over), cases.holds(inner, index)
        start = over if over.rank else over.source
        if effects.may_ask(start):  # the range itself is not known without asking
            return self.defer(ir.Lambda(ir.Exists(each, source, test, may_ask=True)), refusal(scope.rule))
        if is_unsure := not over.rank and effects.may_stop(over.condition):
            source, rest = queries.candidates(value, scope, over)
            test = ir.call(_Questions._all, ir.Lambda(condition(inner, rest)), ir.Lambda(test))
        if effects.may_fail(start):
            source = ir.call(_Questions._ban_range, ir.Lambda(source), self.deferred, refusal(scope.rule))
            self.defers = True
        if is_unsure or cases.may_stop(index):
            body = self.defer(ir.call(partial, ir.Lambda(test, each), each), refusal(scope.rule, each))
        else:
            body = self._add(test, refusal(scope.rule, each))
        return (ir.For(each, source, body),)
