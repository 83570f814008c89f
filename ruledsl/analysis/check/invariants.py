"""The standing `always` properties, and the tracks' being in step, through changes that are not followed.

A loop is run for one round, and what it changes is forgotten before and after. That would lose every property that
reads any of it. So the round is asked whether it keeps the property; if it does, all the rounds together do too.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager

import z3

from ruledsl.analysis.check.run import Hazard, Invariant, Place, Run
from ruledsl.analysis.check.solving import solve
from ruledsl.analysis.check.world import Term, TooLarge, Unsupported, every
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.footprint import Footprint, Footprints
from ruledsl.model.ruleset import Ruleset
from ruledsl.testing.harness import standing_claims


def invariants_of(ruleset: Ruleset, footprints: Footprints) -> list[Invariant]:
    conditions: dict[str, list[ex.Expression]] = {}
    for name, claim in standing_claims(ruleset):
        conditions.setdefault(name, []).append(claim.condition)
    return [
        Invariant(name, tuple(own), frozenset(footprints.of(own).reads), name in ruleset.tracks)
        for name, own in conditions.items()
    ]


def truth(run: Run, invariant: Invariant) -> Term:
    """Whether it holds now, counting any changes that `simultaneously` holds back. The ways in which it can itself
    fail to be worked out are not the action's."""
    hazards, frozen, run.hazards, run.frozen = run.hazards, run.frozen, {}, None
    try:
        return every(*(run.test(Place(invariant.name), condition) for condition in invariant.conditions))
    except TooLarge:
        raise
    except Unsupported:
        return run.world.fresh(ty.YES_NO)[0]
    finally:
        run.hazards, run.frozen = hazards, frozen


def _truths(run: Run, invariants: Collection[Invariant]) -> dict[Invariant, Term]:
    return {each: truth(run, each) for each in invariants}


def _at_stake(run: Run, footprint: Footprint) -> list[Invariant]:
    """An exact world forgets nothing, and so has nothing to carry."""
    return [] if run.world.is_exact else [each for each in run.invariants if each.is_touched_by(footprint)]


@contextmanager
def any_round(run: Run, place: Place, steps: object) -> Iterator[None]:
    """What is run inside stands for any one round of `steps`, from any state that earlier rounds could leave."""
    footprint = run.footprints.of(steps)
    at_stake = _at_stake(run, footprint)
    before = _truths(run, at_stake)
    run.forget_changes(place, footprint)
    start = _truths(run, at_stake)
    yield
    end = _truths(run, at_stake)
    run.forget_changes(place, footprint)
    for each in at_stake:
        if solve(run.world, [*run.facts, start[each], z3.Not(end[each])]).is_impossible:
            run.facts.append(z3.Implies(before[each], every(start[each], truth(run, each))))


def pass_over(run: Run, place: Place, footprint: Footprint, left: Collection[Hazard]) -> None:
    """Stands for an event that is not followed, of whose hazards only those `left` are not ruled out."""
    before = _truths(run, [each for each in _at_stake(run, footprint) if each.hazard not in left])
    run.forget_changes(place, footprint)
    run.facts += [z3.Implies(held, truth(run, each)) for each, held in before.items()]
