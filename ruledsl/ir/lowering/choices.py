"""Lowers the choices that a secret may narrow. Each has a function, for the apparent game of the player who chooses,
that yields the options which that player cannot rule out."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from attrs import frozen

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.disclosure import Disclosure
from ruledsl.ir.doubt import Doubt, Doubts
from ruledsl.ir.knowledge import Knowledge
from ruledsl.ir.lowering.dependence import free_names
from ruledsl.ir.lowering.expressions import among, condition, known_to_hold, value
from ruledsl.ir.lowering.scope import Scope
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.cases import Forbid
from ruledsl.model.ruleset import END_TURN
from ruledsl.model.walk import find
from ruledsl.runtime.apparent import _Veiled
from ruledsl.runtime.guessing import _Guessing
from ruledsl.runtime.hoping import _Hoping
from ruledsl.runtime.questions import _Questions

Step = st.Choose | st.Pick | st.Offer


@frozen
class Choice:
    doubts: Doubts
    step: Step

    @cached_property
    def known(self) -> Knowledge:
        step, known = self.step, self.doubts.known_to(self.step.chooser)
        if isinstance(step, st.Offer):
            return known.within((e.name for e in self.doubts.ruleset.events[step.action].parameters), step.arguments)
        return self.doubts.inside(step.query, known).seeing(step.query.variable) if isinstance(step, st.Pick) else known

    @property
    def routes(self) -> ex.Routes | None:
        source = self.step.query.source if isinstance(self.step, st.Pick) else None
        return source if isinstance(source, ex.Routes) else None

    def is_in_doubt(self) -> bool:
        step, doubts, known = self.step, self.doubts, self.known
        if isinstance(step, st.Offer):
            action = doubts.ruleset.events[step.action]
            bans = (index for index, case in enumerate(action.bans) if isinstance(case.outcome, Forbid))
            purses = (ex.Read(cost.purse.type, cost.payer, cost.purse) for cost in action.costs)
            needs = (*purses, *(cost.amount for cost in action.costs))
            return any(doubts.of_case(action.bans, e, known) for e in bans) or any(doubts.of(e, known) for e in needs)
        if any(doubts.may_vanish(each, known) for each in _given(step)):
            return True
        if isinstance(step, st.Choose):
            return any(doubts.of(each.condition, known) for each in step.options)
        each = step.query.variable
        parts = (*_tests_for(step.query), step.query.rank, self.routes)
        return any(doubts.of(part, known) for part in parts) or doubts.may_be_mistaken(each.type, each, known)

    def yielding(self, scope: Scope) -> ir.Body:
        step = self.step
        assert not isinstance(step, st.Offer)
        if isinstance(step, st.Choose):
            tests = ((ex.parts("and", each.condition), ir.Const(each.name)) for each in step.options)
            return tuple(statement for each in tests for statement in self.unless_ruled_out(scope, *each))
        (inner, each), every = scope.bind(step.query.variable), self._range(scope, step.query)
        body = self.unless_ruled_out(inner, _tests_for(step.query), each)
        is_untested = body == (ir.Exit("yield", each),)
        return (ir.Exit("return", ir.call(iter, every)) if is_untested else ir.For(each, every, body),)

    def unless_ruled_out(self, scope: Scope, tests: Sequence[ex.Expression], option: ir.Expression) -> ir.Body:
        sure = (test for test in tests if Doubt.LESS not in self.doubts.of(test, self.known))
        fails = (known_to_hold(condition(scope, ex.negation(e))) for e in sure)
        return logic.when(logic.negate(logic.joined("or", *fails)), ir.Exit("yield", option))

    def _range(self, scope: Scope, query: ex.Query) -> ir.Expression:
        """All that might pass the tests."""
        if kinds := ty.kinds_in(query.type):
            return ir.call(_Veiled._perhaps, *(ir.Symbol("class", kind) for kind in kinds))
        if self.routes:
            return among(scope, self.routes, _Hoping._hoped_routes).otherwise(ir.Const(()))
        is_wider = ty.is_finite(query.variable.type) and self.doubts.of(query.source, self.known)
        return value(scope, ex.Query(query.type, query.variable, None if is_wider else query.source, None))


def _tests_for(query: ex.Query) -> list[ex.Expression]:
    """What holds of each of its results. Those that can be judged by themselves are given apart from the whole."""
    sets, source = list[ex.Expression]([query] if query.rank else []), query.source
    while isinstance(source, ex.Apply) and source.function == "top":
        sets, source = [*sets, source], source.arguments[1]
    within = () if isinstance(source, ex.Routes) else (*sets, *([source] if source else []))
    return [*ex.parts("and", query.condition), *(ex.Contains(ty.YES_NO, each, query.variable) for each in within)]


def _given(step: st.Choose | st.Pick) -> list[ex.Variable]:
    tests = step.query if isinstance(step, st.Pick) else tuple(each.condition for each in step.options)
    free = free_names(tests)
    return list({each.name: each for each in find(tests, ex.Variable) if each.name in free}.values())


def doubted_choices(disclosure: Disclosure) -> tuple[Step, ...]:
    doubts, steps = Doubts(disclosure), disclosure.effects.statements if disclosure.lines else ()
    own = (each for each in steps if isinstance(each, Step) and each.chooser)
    return tuple(dict.fromkeys(each for each in own if Choice(doubts, each).is_in_doubt()))


def key_of(scope: Scope, step: Step) -> ir.Key:
    return ir.Key("choice", number=scope.doubted.index(step))


def choice(scope: Scope, step: st.Choose | st.Pick, options: ir.Expression) -> ir.Call:
    """Asks the step's chooser for one of the `options`."""
    assert step.chooser
    asked = value(scope, step.chooser), options, scope.cited
    if step not in scope.doubted:
        return ir.call(_Questions._choose, *asked)
    return ir.call(
        _Guessing._choose_in_doubt, *asked, ir.Reference(key_of(scope, step)), *scope.arguments(_given(step))
    )


def reaction_tests(scope: Scope, step: st.Offer, given: Sequence[ir.Local]) -> tuple[ir.Expression, ...]:
    """Whether the reaction is allowed with these arguments, and is chosen."""
    chooser, names = value(scope, step.chooser), ir.Const((step.action, st.PASS))
    is_allowed = ir.Not(ir.call(ir.Key("refusals of reaction", step.action), *given))
    if step not in scope.doubted:
        chosen = ir.call(_Questions._choose_reaction, chooser, names, scope.cited, *given)
        return is_allowed, ir.Compare(chosen, "==", ir.Const(step.action))
    options, listing = ir.Conditional(is_allowed, names, ir.Const((st.PASS,))), ir.Reference(key_of(scope, step))
    chosen = ir.call(_Guessing._react_in_doubt, chooser, options, scope.cited, listing, *given)
    return (ir.Compare(chosen, "==", ir.Const(step.action)),)


def choice_function(seen: Scope, own: Choice) -> ir.Function:
    assert not isinstance(own.step, st.Offer)
    scope, parameters = seen.enter(END_TURN, _given(own.step))
    key, result = key_of(seen, own.step), ir.Of("iterator", "any")
    return ir.Function(key, "apparent choice", END_TURN, parameters, result, own.yielding(scope))
