"""Asks z3, within a budget that counts its steps and not seconds, so that every machine gets the same answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import z3

from ruledsl.analysis.check.world import Term, World
from ruledsl.classes import frozen

BUDGET = 2_000_000


@frozen
class Answer:
    """With neither a `model` nor `is_impossible`, the question is undecided."""

    is_impossible: bool = False
    model: Any = None


def solve(world: World, tests: Sequence[Term], *, wants_model: bool = False) -> Answer:
    context = z3.Context()  # a fresh one, since z3's search depends on what its context has seen before
    solver = z3.SimpleSolver(ctx=context)
    solver.set(rlimit=BUDGET)
    solver.add(z3.And(world.with_axioms(*tests)).translate(context))
    outcome = solver.check()
    if outcome == z3.sat:
        return Answer(model=solver.model().translate(z3.main_ctx()) if wants_model else True)
    return Answer(is_impossible=outcome == z3.unsat)
