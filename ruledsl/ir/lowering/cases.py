"""Lowers precedence. A function for each case says whether it holds: its condition is true, and no rival's holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from attrs import Factory, evolve, frozen

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.lowering.expressions import condition, value
from ruledsl.ir.lowering.scope import Scope
from ruledsl.model import expressions as ex
from ruledsl.model.cases import Allow, Cancel, Case, Forbid, Must, Stop
from ruledsl.model.types import YES_NO
from ruledsl.runtime.engine import _Engine
from ruledsl.runtime.questions import _Questions

_VERBS = {Forbid: "forbids", Allow: "allows", Stop: "stops", Must: "demands", Cancel: "cancels on"}


def condition_of(cases: Sequence[Case], index: int) -> ex.Expression | None:
    """A ranging ban that beats another does so only for the things in its own range."""
    case = cases[index]
    over = case.outcome.over if isinstance(case.outcome, Forbid) else None
    if not over or not any(index in other.beaten_by for other in cases):
        return case.condition
    if over.rank:
        return ex.joined("and", ex.Contains(YES_NO, over, over.variable), case.condition)
    in_source = ex.Contains(YES_NO, evolve(over, condition=None), over.variable) if over.source else None
    return ex.joined("and", in_source, over.condition, case.condition)


@frozen
class Cases:
    """The cases about one subject. `role` tells an action's bans, duties and reactions apart."""

    scope: Scope
    role: str
    subject: str
    parameters: tuple[ex.Variable, ...]
    cases: Sequence[Case]
    _stops: dict[tuple[int, bool], bool] = Factory(dict)

    @cached_property
    def _rivals(self) -> frozenset[int]:
        return frozenset(index for case in self.cases for index in case.beaten_by)

    def may_stop(self, index: int, *, by_failing: bool = True) -> bool:
        """Whether it or a rival may ask, or fail."""
        if (index, by_failing) not in self._stops:
            test = self.scope.effects.may_stop if by_failing else self.scope.effects.may_ask
            rivals = (self.may_stop(rival, by_failing=by_failing) for rival in self.cases[index].beaten_by)
            self._stops[index, by_failing] = test(condition_of(self.cases, index)) or any(rivals)
        return self._stops[index, by_failing]

    def kind_test(self, index: int) -> ex.Narrow | None:
        """The test of an argument's kind, if that alone decides a reaction. It needs no function of its own."""
        if self.role == "when" and not self.cases[index].beaten_by and index not in self._rivals:
            match self.cases[index].condition:
                case ex.Present(subject=ex.Narrow(subject=ex.Variable()) as test):
                    return test
        return None

    def is_inline(self, index: int) -> bool:
        return bool(self.kind_test(index)) or not (condition_of(self.cases, index) or self.cases[index].beaten_by)

    def holds(self, scope: Scope, index: int) -> ir.Expression:
        if self.is_inline(index):
            return condition(scope, self.cases[index].condition)
        return ir.call(ir.Key(self.role, self.subject, index), *scope.arguments(self._variables(index)))

    def holds_at_all(self, scope: Scope, index: int) -> ir.Expression:
        """As `holds`, and for a ban with a range whether it does so for anything in that."""
        outcome = self.cases[index].outcome
        if not isinstance(outcome, Forbid) or not outcome.over:
            return self.holds(scope, index)
        inner, each = scope.bind(outcome.over.variable)
        among = value(scope.citing(self.cases[index].rule), outcome.over)
        return ir.Exists(each, among, self.holds(inner, index), may_ask=self.may_stop(index))

    def family(self, index: int) -> list[Case]:
        """A case, and all that have a say in whether it holds."""
        places = [index]
        for place in places:
            places += [rival for rival in self.cases[place].beaten_by if rival not in places]
        return [self.cases[place] for place in places]

    def _variables(self, index: int) -> tuple[ex.Variable, ...]:
        """An exception to an exception may use a ban's variable, so the one between them must pass it on."""
        return (*self.parameters, *[case.each for case in self.family(index) if case.each][:1])

    def functions(self) -> Iterator[ir.Function]:
        for index, case in enumerate(self.cases):
            if (index in self._rivals or not isinstance(case.outcome, Allow | Cancel)) and not self.is_inline(index):
                scope, parameters = self.scope.enter(case.rule, self._variables(index))
                name = f"{case.rule} {_VERBS.get(type(case.outcome), 'applies to')} {self.subject}"
                key, body = ir.Key(self.role, self.subject, index), self._body(scope, index)
                yield ir.Function(key, name, case.rule, parameters, YES_NO, body, quotes_rule=True)

    def _body(self, scope: Scope, index: int) -> ir.Body:
        test = condition(scope, condition_of(self.cases, index))
        rivals = [(ir.Const(self.cases[each].rule), self.holds(scope, each)) for each in self.cases[index].beaten_by]
        if not rivals:
            return (ir.Exit("return", test),)
        if self.may_stop(index, by_failing=False):
            pairs = (ir.tuple_of(rule, ir.Lambda(holds)) for rule, holds in rivals)
            return (ir.Exit("return", ir.call(_Questions._holds, scope.cited, ir.Lambda(test), *pairs)),)
        body = [] if test == ir.TRUE else [*logic.when(logic.negate(test), ir.Exit("return", ir.FALSE))]
        for rule, holds in rivals:
            body += logic.when(holds, ir.Exit("return", ir.call(_Engine._overridden, scope.cited, rule)))
            if holds == ir.TRUE:
                return tuple(body)
        return (*body, ir.Exit("return", ir.TRUE))
