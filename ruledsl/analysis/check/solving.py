"""Calls z3, within a budget that counts its steps and not seconds, so that every machine gets the same answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import z3
from attrs import frozen

from ruledsl.analysis.check.terms import Term
from ruledsl.analysis.check.world import World

BUDGET = 2_000_000  # for each query
# Once the queries about one world have used up so many budgets, each further one gets only a small share.
_BUDGETS, _SHARES = 3, 20


@frozen
class Answer:
    """With neither a `model` nor `is_impossible`, the query is undecided."""

    is_impossible: bool = False
    model: Any = None


def solve(world: World, tests: Sequence[Term], *, wants_model: bool = False) -> Answer:
    budget = BUDGET if world.effort < _BUDGETS * BUDGET else 1 + BUDGET // _SHARES
    context = z3.Context()  # a fresh one, since z3's search depends on what its context has seen before
    solver = z3.SimpleSolver(ctx=context)
    solver.set(rlimit=budget, ctrl_c=False)  # or z3 would take Ctrl-C as its own, and only abandon this query
    solver.add(z3.And(world.with_axioms(*tests)).translate(context))
    outcome = solver.check()
    world.effort += solver.statistics().get_key_value("rlimit count")
    if outcome == z3.sat:
        return Answer(model=solver.model().translate(z3.main_ctx()) if wants_model else True)
    return Answer(is_impossible=outcome == z3.unsat)
