"""The condition under which an action is refused."""

from __future__ import annotations

from functools import partial
from itertools import zip_longest

import z3

from ruledsl.analysis.check import routes
from ruledsl.analysis.check.grounds import reached
from ruledsl.analysis.check.run import Frame, Hazard, Run
from ruledsl.analysis.check.terms import FALSE, Term, every, number, some
from ruledsl.analysis.check.values import ban_holds, tested_apart
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.cases import Forbid
from ruledsl.model.clock import SEQUENCE
from ruledsl.model.ruleset import END_PHASE, END_TURN, Cost, Event


def refused(run: Run, frame: Frame, action: Event, *, is_reaction: bool = False) -> Term:
    """Limits are left out: a game starts with none used, and one that is used only refuses more."""
    reasons = [z3.Not(run.time.is_during(action.during))] if action.during and not is_reaction else []
    lifted = SEQUENCE if is_reaction and run.world.ruleset.clock.turn else None
    places = [at for at, case in enumerate(action.bans) if isinstance(case.outcome, Forbid) and case.rule != lifted]
    tests = [partial(ban_holds, run, frame, action.bans, index) for index in places]
    tests += [partial(_unaffordable, run, frame, cost) for cost in action.costs]
    tests += [partial(_counted_for, run, frame, limit.holder) for limit in action.limits if limit.holder]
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


def _counted_for(run: Run, frame: Frame, holder: ex.Expression) -> Term:
    """No limit refuses, but to find what it is counted for may fail."""
    run.evaluate(frame, holder)
    return FALSE


def clock_refused(run: Run, frame: Frame) -> Term:
    """Whether a ban keeps the phase from ending. One on `end turn` is about the last phase."""
    events, is_last = run.world.ruleset.events, run.time.is_last_phase()
    found = [refused(run, frame, events[END_PHASE])] if END_PHASE in events else []
    if events[END_TURN].bans:
        found.append(every(is_last, refused(run, frame.given(is_last), events[END_TURN])))
    return some(*found)


def _unaffordable(run: Run, frame: Frame, cost: Cost) -> Term:
    assert isinstance(cost.purse.type, ty.Number)
    if cost.remaining:
        left = run.test(frame, cost.remaining)
    else:
        left = run.read(cost.purse, run.test(frame, cost.payer))[0] - number(cost.purse.type.low or 0)
    return left < run.test(frame, cost.amount)
