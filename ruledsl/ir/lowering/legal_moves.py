"""Lowers the loops over an action's possible arguments, for its list of moves and for duties.

Candidates are filtered by each ban as soon as its arguments are known, and a ban narrows the next loop where it can:

    forbid sail if ship is holed                              for ship in self._actors(Ship, actor):
    forbid sail unless distance(ship, goal) <= 2 hexes            if not ship.holed:
                                                                      for goal in _GRID.around(ship.location, 2): ...

This only saves work. Each candidate that is left is still put to all the rules that can refuse the action.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.lowering import queries
from ruledsl.ir.lowering.actions import Refusals, can_be_refused, in_its_phase, refusal, too_dear
from ruledsl.ir.lowering.cases import Cases
from ruledsl.ir.lowering.expressions import condition, value
from ruledsl.ir.lowering.scope import Scope, variables_of
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.cases import Forbid, Must
from ruledsl.model.ruleset import END_PHASE, END_TURN, Event
from ruledsl.model.walk import find
from ruledsl.runtime.queries import _Queries
from ruledsl.runtime.questions import _Questions
from ruledsl.runtime.store import _Store


def can_be_listed(action: Event) -> bool:
    return all(ty.is_finite(ty.present(each.type)) or each.default for each in action.parameters)


def candidates_function(outer: Scope, action: Event) -> ir.Function:
    """It yields the arguments that are worth trying, for one piece or with None for all."""
    name, actor, scope = action.name, ir.Local("actor", ir.Of("optional", "piece")), outer.citing(action.name)
    tried = [each.variable for each in action.parameters if ty.is_finite(ty.present(each.type))]
    fixed = {each.name: each.default for each in action.parameters if each.variable not in tried}

    def candidate(inner: Scope) -> ir.Body:
        given = (value(inner, fixed.get(each.name) or each.variable) for each in action.parameters)
        return (ir.Exit("yield", ir.tuple_of(*given)),)

    pure = (test for test in _necessary(action) if scope.effects.is_pure(test, may_explain=True))
    tests = [test for test in pure if not _names(test) & fixed.keys()]
    has_actor = bool(action.parameters) and isinstance(ty.present(action.parameters[0].type), ty.Piece)
    is_wanted = logic.joined("and", ir.TRUE if has_actor else ir.Compare(actor, "is", ir.NONE), in_its_phase(action))
    body = logic.when(is_wanted, *_loops(scope, tried, tests, candidate, actor if has_actor else None))
    result = ir.Of("iterator", "arguments")
    return ir.Function(ir.Key("candidates", name), f"candidates for {name}", name, (actor,), result, body)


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
    """Defers a refusal for every way of taking `action` that may be demanded."""
    variables = variables_of(action.parameters)

    def owed(index: int, scope: Scope) -> ir.Body:
        arguments = scope.arguments(variables)
        actor = arguments[:1] if variables and isinstance(variables[0].type, ty.Piece) else ()
        test = ir.call(partial, ir.Reference(ir.Key("owed", action.name, index)), *arguments)
        return found.defer(test, refusal(scope.rule, *actor))

    body: list[ir.Statement] = []
    for index, case in enumerate(action.duties):
        if isinstance(case.outcome, Must):
            tests = list(filter(outer.effects.is_pure, [*ex.parts("and", case.condition), *_necessary(action)]))
            body += logic.when(
                in_its_phase(action), *_loops(outer.citing(case.rule), variables, tests, partial(owed, index))
            )
    return tuple(body)


def _necessary(action: Event) -> list[ex.Expression]:
    """What holds whenever the action is allowed, by its costs and by the bans that have no exception."""
    if action.name in (END_PHASE, END_TURN):  # a turn's bans count only in its last phase
        return []
    bans = [case.condition for case in action.bans if case.outcome == Forbid() and not case.beaten_by]
    refusals = (part for test in (*bans, *map(too_dear, action.costs)) for part in ex.parts("or", test))
    return [part for test in refusals for part in ex.parts("and", ex.negation(test))]


def _names(test: ex.Expression) -> set[str]:
    return {each.name for each in find(test, ex.Variable)}


def _loops(
    scope: Scope,
    variables: Sequence[ex.Variable],
    tests: Sequence[ex.Expression],
    innermost: Callable[[Scope], ir.Body],
    actor: ir.Local | None = None,
) -> ir.Body:
    if not variables:
        return innermost(scope)
    variable, unbound = variables[0], {each.name for each in variables[1:]}
    ready = (test for test in tests if not _names(test) & unbound)
    test = ex.joined("and", *sorted(ready, key=lambda each: bool(find(each, ex.Consult) or find(each, ex.Query))))
    if not actor and (
        variable.type == ty.Space() or (isinstance(variable.type, ty.Piece) and not variable.type.kinds[1:])
    ):
        source, test = queries.candidates(value, scope, ex.Query(ty.Several(variable.type), variable, None, test))
    else:
        source = _domain(scope, variable.type, actor)
    inner, each = scope.bind(variable)
    body = _loops(inner, variables[1:], [test for test in tests if _names(test) & unbound], innermost)
    return (ir.For(each, source, logic.when(condition(inner, test), *body)),)


def _domain(scope: Scope, type: ty.Type, actor: ir.Local | None) -> ir.Expression:
    match type:
        case ty.Maybe():
            is_wanted = ir.Compare(actor, "is", ir.NONE) if actor else ir.TRUE
            absent = logic.conditional(is_wanted, ir.Const((None,)), ir.Const(()))
            return ir.Concatenation((absent, _domain(scope, type.inner, actor)))
        case ty.Piece():
            topmost = scope.ruleset.kinds.topmost(type.kinds)
            kinds = (ir.Symbol("class", kind) for kind in type.kinds if kind in topmost)
            lists: list[ir.Expression] = [
                ir.call(_Queries._actors, kind, actor) if actor else ir.call(_Store._every, kind) for kind in kinds
            ]
            return reduce(lambda left, right: ir.Arithmetic(left, "+", right), lists)
        case ty.Number():
            return ir.call(range, *([ir.Const(type.low)] if type.low else []), ir.Const((type.high or 0) + 1))
        case ty.YesNo():
            return ir.Const((True, False))
    return queries.all_of(type)
