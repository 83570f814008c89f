"""The condition under which an action is refused."""

from __future__ import annotations

from functools import partial
from itertools import zip_longest

import z3

from ruledsl.analysis.check import routes
from ruledsl.analysis.check.grounds import reached
from ruledsl.analysis.check.run import Frame, Hazard, Run
from ruledsl.analysis.check.terms import Term, every, number, some
from ruledsl.analysis.check.values import ban_holds, tested_apart
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.cases import Forbid
from ruledsl.model.ruleset import Cost, Event


def refused(run: Run, frame: Frame, action: Event) -> Term:
    """Limits are left out: a game starts with none used, and one that is used only refuses more."""
    phases = run.world.ruleset.clock.phases
    reasons = (
        [z3.Not(some(*(run.tick % len(phases) == phases.index(each) for each in action.during)))]
        if action.during
        else []
    )
    places = [index for index, case in enumerate(action.bans) if isinstance(case.outcome, Forbid)]
    tests = [partial(ban_holds, run, frame, action.bans, index) for index in places]
    tests += [partial(_unaffordable, run, frame, cost) for cost in action.costs]
    sure, before_routes, hazards = list(reasons), list(reasons), list[tuple[Hazard, list[Term]]]()
    among = [(each.among, frame.variables[each.name]) for each in action.parameters if each.among]
    plans = [tested_apart(run, partial(routes.planned, run, frame, *each)) for each in among]
    for index, test in zip_longest(places, tests):
        holds, own = tested_apart(run, test)
        reasons.append(holds)
        sure.append(every(holds, *(z3.Not(condition) for conditions in own.values() for condition in conditions)))
        hazards += own.items()
        if plans and index is not None and not own and _precedes_routes(run, action, index):
            before_routes.append(holds)
    for is_planned, own in plans:
        for hazard, conditions in own.items():
            run.add_hazard(hazard, frame.given(z3.Not(some(*before_routes))), some(*conditions))
        for each in (reasons, sure, before_routes):
            each.append(z3.Not(is_planned))
    for hazard, conditions in hazards:  # a ban or a cost that fails to evaluate is ignored if another refuses
        run.add_hazard(hazard, frame.given(z3.Not(some(*sure))), some(*conditions))
    return some(*reasons)


def _precedes_routes(run: Run, action: Event, index: int) -> bool:
    """Whether a ban that has no hazard spares the search for a route. It must neither ask nor be about a route."""
    family = [action.bans[index]]
    for case in family:
        family += [rival for at in case.beaten_by if (rival := action.bans[at]) not in family]
    return not any(
        isinstance(node, ex.Require | ex.Routes)
        or (isinstance(node, ex.Consult) and node.source == "fact")
        or (isinstance(node, ex.Variable) and isinstance(node.type, ty.Route))
        for node in reached(run.world.ruleset, family)
    )


def _unaffordable(run: Run, frame: Frame, cost: Cost) -> Term:
    assert isinstance(cost.purse.type, ty.Number)
    if cost.remaining:
        left = run.test(frame, cost.remaining)
    else:
        left = run.read(cost.purse, run.test(frame, cost.payer))[0] - number(cost.purse.type.low or 0)
    return left < run.test(frame, cost.amount)
