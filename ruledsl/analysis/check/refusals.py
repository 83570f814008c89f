"""The condition under which an action is refused."""

from __future__ import annotations

from functools import partial

import z3

from ruledsl.analysis.check.run import Frame, Hazard, Run
from ruledsl.analysis.check.values import CaseEvaluator
from ruledsl.analysis.check.world import One, Term, every, number, some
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
    tests = [
        partial(_banned, run, frame, action, index)
        for index, case in enumerate(action.bans)
        if isinstance(case.outcome, Forbid)
    ]
    tests += [partial(_unaffordable, run, frame, cost) for cost in action.costs]
    sure, earlier, hazards = list(reasons), run.hazards, list[tuple[Hazard, list[Term]]]()
    for test in tests:
        run.hazards = {}
        reasons.append(test())
        sure.append(
            every(reasons[-1], *(z3.Not(condition) for conditions in run.hazards.values() for condition in conditions))
        )
        hazards += run.hazards.items()
    run.hazards = earlier
    for hazard, conditions in hazards:  # a ban or a cost that fails to evaluate is ignored if another refuses
        run.add_hazard(hazard, frame.given(z3.Not(some(*sure))), some(*conditions))
    return some(*reasons)


def _banned(run: Run, frame: Frame, action: Event, index: int) -> Term:
    each = action.bans[index].each
    item, inner = run.variable(frame, each.type) if each else ((), frame)
    holds = CaseEvaluator(run, inner.bind(each, One(item)) if each else inner, action.bans).holds(index)
    return z3.Exists(list(item), holds) if item else holds


def _unaffordable(run: Run, frame: Frame, cost: Cost) -> Term:
    assert isinstance(cost.purse.type, ty.Number)
    if cost.remaining:
        left = run.test(frame, cost.remaining)
    else:
        left = run.read(cost.purse, run.test(frame, cost.payer))[0] - number(cost.purse.type.low or 0)
    return left < run.test(frame, cost.amount)
