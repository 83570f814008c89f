"""Lowers what rules say about the steps of a way: once to weigh a given step, and once for a search.

For a search, each ban and stop is put where it costs least:

    forbid sailing if next is reef                       terrain alone: in rows that outlast the position
    stop sailing if some enemy is within 1 hex of next   a set of spaces, made once for the position
    cost of sailing += 1 if some enemy is at here        in the rows, but those near an enemy are made afresh
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import Factory, define

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.lowering.actions import bans, refusals_function
from ruledsl.ir.lowering.cases import Cases, condition_of
from ruledsl.ir.lowering.dependence import Dependence
from ruledsl.ir.lowering.expressions import value
from ruledsl.ir.lowering.inversion import Inverter, union
from ruledsl.ir.lowering.scope import Scope, variables_of
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.cases import Case, Forbid, Stop
from ruledsl.model.ruleset import Event
from ruledsl.runtime.questions import _Questions
from ruledsl.runtime.searching import _Rows, _Steps
from ruledsl.syntax.vocabulary import cost_of

_RIVALS = 8  # with more in all, a case is not spelled out as one test


def way_functions(outer: Scope, way: Event) -> Iterator[ir.Function]:
    name, variables = way.name, variables_of(way.parameters)
    banned, stops = bans(outer, way), Cases(outer, "stop", name, variables, way.stops)
    scope, movers = outer.enter(name, variables[:-2])
    plan = _Plan(scope, variables[-2].name, variables[-1].name)
    closed, banning = plan.split(banned)
    stopping_spaces, stopping = plan.split(stops)
    cost = outer.ruleset.values[cost_of(name)]
    plan.weigh(None, cost.default)
    for case in cost.cases:
        plan.weigh(case.condition, case.outcome)

    sets = {"closed": closed, "stops": stopping_spaces, **({} if plan.is_everywhere else plan.unusual)}
    keywords = {key: union(parts) for key, parts in sets.items() if parts}
    rows = [] if plan.is_everywhere else [plan.lasting.kept(f"rows of {name}", ir.Reference(_Rows))]
    whole = Dependence(value).add(scope, *way.step_rules(outer.ruleset.values))
    body = (
        ir.Exit("return", whole.kept(name, ir.Lambda(ir.call(_Steps, scope.graph, *rows, **keywords)), is_own=True)),
    )
    yield ir.Function(ir.Key("steps", name), f"steps of {name}", name, movers, "steps", body, quotes_rule=True)
    yield _step_function(outer, way, (banned, banning), (stops, stopping))
    if way.bans:
        yield refusals_function(outer, way)
        yield from banned.functions()
    if way.stops:
        yield _stops_function(outer, way, stops)
        yield from stops.functions()


@define
class _Plan:
    """`lasting` is what the rows depend on. `unusual` has the spaces `leaving` or `entering` which a step may depend on
    more, unless that may be so `is_everywhere`."""

    scope: Scope
    here: str
    next: str
    lasting: Dependence = Factory(lambda: Dependence(value))
    unusual: dict[str, list[ir.Expression]] = Factory(dict)
    is_everywhere: bool = False

    def split(self, cases: Cases) -> tuple[list[ir.Expression], list[int]]:
        """The sets of spaces into which some of the cases hold, and the places of the others."""
        sets, others = [], []
        for index, case in enumerate(cases.cases):
            if not isinstance(case.outcome, Forbid | Stop):
                continue
            family = cases.family(index)
            is_fleeting = Dependence(value).add(self.scope, *family).is_fleeting
            test = _holds(cases.cases, index) if is_fleeting and len(family) <= _RIVALS else None
            if test and (found := Inverter(value).spaces(self.scope, test, self.next)) and found.is_exact:
                sets.append(found.code)
                continue
            others.append(index)
            if isinstance(case.outcome, Forbid) and (over := case.outcome.over):
                self.weigh(_some(over, case.condition), tuple(family))
            else:
                for each in family:
                    self.weigh(each.condition, None)
        return sets, others

    def weigh(self, condition: ex.Expression | None, effect: object) -> None:
        """Takes in one part of a step, which counts only where `condition` holds."""
        if not Dependence(value).add(self.scope, condition, effect).is_fleeting:
            self.lasting.add(self.scope, condition, effect)
            return
        is_sure = not self.scope.effects.may_fail(condition)  # a gap could be met at any step
        for end, space in (("leaving", self.here), ("entering", self.next)):
            if condition and is_sure and (found := Inverter(value).spaces(self.scope, condition, space)):
                self.unusual.setdefault(end, []).append(found.code)
                return
        self.is_everywhere = True


def _some(over: ex.Query, test: ex.Expression | None) -> ex.Expression:
    return ex.Quantified(ty.YES_NO, "some", over, test)


def _holds(cases: Sequence[Case], index: int, *, is_rival: bool = False) -> ex.Expression:
    case = cases[index]
    rivals = (ex.negation(_holds(cases, each, is_rival=True)) for each in case.beaten_by)
    test = ex.joined("and", condition_of(cases, index) if is_rival else case.condition, *rivals)
    if isinstance(case.outcome, Forbid) and case.outcome.over and not is_rival:
        return _some(case.outcome.over, test)
    return test or ex.Constant(ty.YES_NO, True)


def _step_function(
    outer: Scope, way: Event, banning: tuple[Cases, list[int]], stopping: tuple[Cases, list[int]]
) -> ir.Function:
    scope, parameters = outer.enter(way.name, variables_of(way.parameters))
    cost = ir.call(ir.Key("value", cost_of(way.name)), *parameters)
    body = (
        *(logic.when(_any_holds(scope, *banning), ir.Exit("return", ir.NONE)) if banning[1] else ()),
        ir.Exit("return", ir.tuple_of(cost, _any_holds(scope, *stopping))),
    )
    return ir.Function(ir.Key("step", way.name), f"step of {way.name}", way.name, parameters, "step", body)


def _any_holds(scope: Scope, cases: Cases, places: list[int]) -> ir.Expression:
    """Those that may fail come last, since a gap in one does not count if another holds."""
    sure = [cases.holds_at_all(scope, at) for at in places if not cases.may_stop(at)]
    unsure = [cases.holds_at_all(scope, at) for at in places if cases.may_stop(at)]
    return logic.joined("or", *sure, *([ir.call(_Questions._any, *map(ir.Lambda, unsure))] if unsure[1:] else unsure))


def _stops_function(outer: Scope, way: Event, stops: Cases) -> ir.Function:
    scope, parameters = outer.enter(way.name, variables_of(way.parameters))
    rules = ir.Local("rules", ir.Of("list", "rule"))
    body: list[ir.Statement] = [ir.Assign(rules, ir.Concatenation(), declares=True)]
    for index, case in enumerate(way.stops):
        if isinstance(case.outcome, Stop):
            body += logic.when(stops.holds(scope, index), ir.append(rules, ir.Const(case.rule)))
    body.append(ir.Exit("return", rules))
    return ir.Function(ir.Key("stops", way.name), f"stops of {way.name}", way.name, parameters, rules.type, tuple(body))
