"""Carries the invariants (`always` properties, and tracks matching their counters) across a havoc.

A loop is run for one iteration, and what it changes is havocked before and after. That would lose every invariant that
reads any of it. So the solver is asked whether one iteration preserves the invariant; if so, the whole loop does too.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

import z3

from ruledsl.analysis.check.run import Frame, Hazard, Invariant, Run
from ruledsl.analysis.check.solving import solve
from ruledsl.analysis.check.terms import Term, TooLarge, Unsupported, either, every
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.footprint import Footprint, Footprints
from ruledsl.model.ruleset import Ruleset
from ruledsl.model.walk import find
from ruledsl.testing.harness import standing_claims


def invariants_of(ruleset: Ruleset, footprints: Footprints) -> list[Invariant]:
    conditions: dict[str, list[ex.Expression]] = {}
    for name, claim in standing_claims(ruleset):
        conditions.setdefault(name, []).append(claim.condition)
    return [
        Invariant(name, tuple(own), frozenset(footprints.of(own).reads), name in ruleset.tracks)
        for name, own in conditions.items()
    ]


def invariant_holds(run: Run, invariant: Invariant) -> Term:
    """Whether it holds now, counting any changes that `simultaneously` holds back. Hazards in evaluating it
    are dropped, since they are not the action's."""
    hazards, frozen, run.hazards, run.frozen = run.hazards, run.frozen, {}, None
    try:
        return every(*(run.test(Frame(invariant.name), condition) for condition in invariant.conditions))
    except TooLarge:
        raise
    except Unsupported:
        return run.world.fresh(ty.YES_NO)[0]
    finally:
        run.hazards, run.frozen = hazards, frozen


def invariants_hold(run: Run, invariants: Iterable[Invariant]) -> dict[Invariant, Term]:
    return {each: invariant_holds(run, each) for each in invariants}


def _affected(run: Run, footprint: Footprint) -> list[Invariant]:
    """An exact world havocs nothing, and so has nothing to carry."""
    return [] if run.world.is_exact else [each for each in run.invariants if each.is_touched_by(footprint)]


def _havoc_steps(run: Run, frame: Frame, steps: object, footprint: Footprint) -> None:
    run.havoc_writes(frame, footprint)
    if (result := frame.result) and not run.world.is_exact and find(steps, st.Tally):
        (result.term,) = either(frame.path, run.world.fresh(result.variable.type), (result.term,))


@contextmanager
def any_iteration(run: Run, frame: Frame, steps: object) -> Iterator[None]:
    """What is run inside models any one iteration of `steps`, from any state that earlier ones could leave."""
    footprint = run.footprints.of(steps)
    affected = _affected(run, footprint)
    before = invariants_hold(run, affected)
    _havoc_steps(run, frame, steps, footprint)
    start = invariants_hold(run, affected)
    yield
    end = invariants_hold(run, affected)
    _havoc_steps(run, frame, steps, footprint)
    for each in affected:
        if (run.frozen is None and run.delegates(steps, each)) or is_kept(run, start[each], end[each]):
            run.facts.append(z3.Implies(before[each], every(start[each], invariant_holds(run, each))))


def is_kept(run: Run, start: Term, end: Term) -> bool:
    """Whether an invariant that holds at the `start` of an iteration is proved to hold at its `end`."""
    return solve(run.world, [*run.facts, start, z3.Not(end)]).is_impossible


def apply_summary(run: Run, frame: Frame, footprint: Footprint, left: Collection[Hazard]) -> None:
    """Models an event that is not inlined. `left` are those of its hazards that are not ruled out."""
    before = invariants_hold(run, [each for each in _affected(run, footprint) if each.hazard not in left])
    run.havoc_writes(frame, footprint)
    run.facts += [z3.Implies(held, invariant_holds(run, each)) for each, held in before.items()]
