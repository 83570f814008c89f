"""Lowers the loops over an action's possible arguments, for its list of moves and for duties.

Candidates are filtered by each ban as soon as its arguments are known, and a ban narrows the next loop where it can:

    forbid sail if ship is holed                              for ship in self._actors(Ship, actor):
    forbid sail unless distance(ship, goal) <= 2 hexes            if not ship.holed:
                                                                      for goal in _GRID.around(ship.location, 2): ...

If no rule against the action can ask or fail, the loops put them all, and the list is exact. Otherwise they only save
work, and each candidate that is left is then put to all the rules that can refuse the action.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial, reduce

from attrs import evolve, frozen

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.effects import Effects
from ruledsl.ir.lowering import queries
from ruledsl.ir.lowering.actions import Refusals, bans, can_be_refused, in_its_phase, is_spent, refusal, too_dear
from ruledsl.ir.lowering.cases import Cases
from ruledsl.ir.lowering.dependence import free_names
from ruledsl.ir.lowering.expressions import condition, known_to_hold, value
from ruledsl.ir.lowering.scope import Scope, variables_of
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.cases import Case, Forbid, Must
from ruledsl.model.ruleset import END_PHASE, END_TURN, Event, Limit, Parameter
from ruledsl.model.walk import find
from ruledsl.runtime.apparent import _Veiled
from ruledsl.runtime.queries import _Queries
from ruledsl.runtime.questions import _Questions
from ruledsl.runtime.store import _Store


def can_be_listed(action: Event) -> bool:
    return all(ty.is_finite(ty.present(each.type)) or each.default for each in action.parameters)


def is_listed_exactly(effects: Effects, action: Event) -> bool:
    against = action.limits, [too_dear(each) for each in action.costs], action.bans
    return action.name not in (END_PHASE, END_TURN) and not effects.may_stop(against)


def candidates_function(outer: Scope, action: Event) -> ir.Function:
    """It yields the arguments that are worth trying, for one piece or with None for all."""
    name, actor, scope = action.name, ir.Local("actor", ir.Of("optional", "piece")), outer.citing(action.name)
    tried = [each for each in action.parameters if ty.is_finite(ty.present(each.type))]
    for fixed in (each for each in action.parameters if each not in tried and each.default):
        assert fixed.default
        scope = scope.alias(fixed.variable, value(scope, fixed.default))

    def is_early(test: ex.Expression | None) -> bool:
        return scope.effects.is_pure(test, may_explain=True)

    def candidate(inner: Scope) -> ir.Body:
        variables = variables_of(action.parameters)
        move = ir.Exit("yield", ir.Record(tuple(each.name for each in variables), inner.arguments(variables)))
        late = _late_refusals(inner, action, is_early) if is_listed_exactly(scope.effects, action) else ()
        return logic.when(logic.joined("and", *map(logic.negate, late)), move)

    limits = [(index, limit) for index, limit in enumerate(action.limits) if is_early(limit.holder)]
    loops = Loops(action, tried, [test for test in necessary(action) if is_early(test)], limits, candidate)
    has_actor = bool(action.parameters) and isinstance(ty.present(action.parameters[0].type), ty.Piece)
    is_wanted = logic.joined("and", ir.TRUE if has_actor else ir.Compare(actor, "is", ir.NONE), in_its_phase(action))
    body = logic.when(is_wanted, *loops.lowered(scope, actor if has_actor else None))
    result = ir.Of("iterator", "arguments")
    return ir.Function(ir.Key("candidates", name), f"candidates for {name}", name, (actor,), result, body)


def _late_refusals(
    scope: Scope, action: Event, is_early: Callable[[ex.Expression | None], bool]
) -> Iterator[ir.Expression]:
    """The tests against the action that the loops have not made."""
    yield from (is_spent(scope, index, each) for index, each in enumerate(action.limits) if not is_early(each.holder))
    for index, case in enumerate(action.bans):
        if isinstance(case.outcome, Forbid) and not (_is_plain(case) and case.condition and is_early(case.condition)):
            yield bans(scope, action).holds_at_all(scope, index)
    yield from (value(scope, test) for test in map(too_dear, action.costs) if not is_early(test))


def duty_functions(outer: Scope, action: Event) -> Iterator[ir.Function]:
    """For each `must`: whether it holds for some arguments and the action can be taken, and a loop over those."""
    name, variables = action.name, variables_of(action.parameters)
    cases = Cases(outer, "duty", name, variables, action.duties)
    yield from cases.functions()
    for index, case in enumerate(action.duties):
        if isinstance(case.outcome, Must):
            scope, parameters = outer.enter(case.rule, variables)
            is_allowed = [ir.Not(ir.call(ir.Key("refusals", name), *parameters))] if can_be_refused(action) else []
            test = ir.call(_Questions._all, *map(ir.Lambda, (cases.holds(scope, index), *is_allowed)))
            body = (ir.Exit("return", test),)
            yield ir.Function(
                ir.Key("owed", name, index), f"{case.rule} is owed", case.rule, parameters, ty.YES_NO, body
            )


def duties(outer: Scope, action: Event, found: Refusals) -> ir.Body:
    """Defers a refusal for every way of taking `action` that may be demanded. It is about the piece that owes it, or
    in a sequence of play, where several sides may act at once, the side."""
    variables, sides = variables_of(action.parameters), outer.ruleset.enumerations.get("side")

    def owed(index: int, scope: Scope) -> ir.Body:
        arguments = scope.arguments(variables)
        is_side = bool(variables and outer.ruleset.clock.turn) and variables[0].type == sides
        actor = arguments[:1] if is_side or (variables and isinstance(variables[0].type, ty.Piece)) else ()
        test = ir.call(partial, ir.Reference(ir.Key("owed", action.name, index)), *arguments)
        return found.defer(test, refusal(scope.rule, *actor))

    body: list[ir.Statement] = []
    for index, case in enumerate(action.duties):
        if isinstance(case.outcome, Must):
            tests = list(filter(outer.effects.is_pure, [*ex.parts("and", case.condition), *necessary(action)]))
            loops = Loops(action, action.parameters, tests, (), partial(owed, index))
            body += logic.when(in_its_phase(action), *loops.lowered(outer.citing(case.rule)))
    return tuple(body)


def _is_plain(case: Case) -> bool:
    return case.outcome == Forbid() and not case.beaten_by


def necessary(action: Event) -> list[ex.Expression]:
    """What holds whenever the action is allowed, by its costs and by the bans that have no exception."""
    if action.name in (END_PHASE, END_TURN):  # a turn's bans count only in its last phase
        return []
    plain = [case.condition for case in action.bans if _is_plain(case)]
    refusals = (part for test in (*plain, *map(too_dear, action.costs)) for part in ex.parts("or", test))
    return [part for test in refusals for part in ex.parts("and", ex.negation(test))]


def tests_against(scope: Scope, action: Event) -> Iterator[tuple[object, Callable[[], ir.Expression]]]:
    """Each ban, limit and cost: the part of the model that it evaluates, and how to lower the test that it refuses."""
    cases = bans(scope, action)
    for index, case in enumerate(action.bans):
        if isinstance(case.outcome, Forbid):
            yield cases.family(index), partial(cases.holds_at_all, scope, index)
    yield from ((limit, partial(is_spent, scope, index, limit)) for index, limit in enumerate(action.limits))
    yield from ((cost, partial(value, scope, cost)) for cost in map(too_dear, action.costs))


def without(scope: Scope, later: Sequence[Parameter]) -> Scope:
    """For tests that do not use these arguments, but whose functions take them."""
    return reduce(lambda known, each: known.alias(each.variable, ir.NONE), later, scope)


@frozen
class Loops:
    """Over the `parameters`, with each test and each limit, by its place, as far out as it can stand. Those that are
    `veiled` also take the pieces whose disguise may hide that they fit."""

    action: Event
    parameters: Sequence[Parameter]
    tests: Sequence[ex.Expression]
    limits: Sequence[tuple[int, Limit]]
    innermost: Callable[[Scope], ir.Body]
    veiled: Collection[str] = ()

    def lowered(self, scope: Scope, actor: ir.Local | None = None) -> ir.Body:
        unbound = {each.name for each in self.parameters[1:]}
        ready = (test for test in self.tests if not free_names(test) & unbound)
        test = ex.joined("and", *sorted(ready, key=lambda each: bool(find(each, ex.Consult) or find(each, ex.Query))))
        if not self.parameters:
            return logic.when(self._passes(scope, test, unbound), *self.innermost(scope))
        variable, among = self.parameters[0].variable, self.parameters[0].among
        is_one_kind = isinstance(variable.type, ty.Piece) and not variable.type.kinds[1:]
        if variable.name in self.veiled and not actor:
            source = _domain(scope, variable.type, None, _Veiled._perhaps)
        elif among or (not actor and (variable.type == ty.Space() or is_one_kind)):
            source, test = queries.candidates(value, scope, ex.Query(ty.Several(variable.type), variable, among, test))
        else:
            source = _domain(scope, variable.type, actor)
        inner, each = scope.bind(variable)
        rest = evolve(
            self,
            parameters=self.parameters[1:],
            tests=[test for test in self.tests if free_names(test) & unbound],
            limits=[limit for limit in self.limits if free_names(limit) & unbound],
        )
        loop = ir.For(each, source, logic.when(self._passes(inner, test, unbound), *rest.lowered(inner)))
        if among and scope.effects.may_fail(among):
            # A gap in the search for routes is no fault if another rule refuses.
            later, against = {variable.name, *unbound}, tests_against(without(scope, self.parameters), self.action)
            refusing = (known_to_hold(lower()) for part, lower in against if later.isdisjoint(free_names(part)))
            return logic.when(ir.Not(logic.joined("or", *refusing)), loop)
        return (loop,)

    def _passes(self, scope: Scope, test: ex.Expression | None, unbound: set[str]) -> ir.Expression:
        spent = (is_spent(scope, *limit) for limit in self.limits if not free_names(limit) & unbound)
        return logic.joined("and", condition(scope, test), *map(logic.negate, spent))


def _domain(scope: Scope, type: ty.Type, actor: ir.Local | None, every: ir.Callee = _Store._every) -> ir.Expression:
    match type:
        case ty.Maybe():
            is_wanted = ir.Compare(actor, "is", ir.NONE) if actor else ir.TRUE
            absent = logic.conditional(is_wanted, ir.Const((None,)), ir.Const(()))
            return ir.Concatenation((absent, _domain(scope, type.inner, actor, every)))
        case ty.Piece():
            topmost = scope.ruleset.kinds.topmost(type.kinds)
            kinds = (ir.Symbol("class", kind) for kind in type.kinds if kind in topmost)
            lists: list[ir.Expression] = [
                ir.call(_Queries._actors, kind, actor) if actor else ir.call(every, kind) for kind in kinds
            ]
            return reduce(lambda left, right: ir.Arithmetic(left, "+", right), lists)
        case ty.Number(facings=()):
            return ir.call(range, *([ir.Const(type.low)] if type.low else []), ir.Const((type.high or 0) + 1))
        case ty.Number():
            return ir.Const(type.facings)
        case ty.YesNo():
            return ir.Const((True, False))
        case ty.Enumeration(name="side") if any(each.sides for each in scope.ruleset.scenarios):
            side = ex.Variable(type, "side")
            test = ex.Apply(ty.YES_NO, "takes part", (side,))
            return value(scope, ex.Query(ty.Several(type), side, None, test))
    return queries.all_of(scope, type)
