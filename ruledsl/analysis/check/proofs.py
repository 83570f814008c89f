"""Rules hazards out, in a loose world.

Each event is reasoned about once, from any state and with any arguments. Whatever raises it then takes it as a
summary: its footprint is forgotten, and only the hazards that are left of it are risked. So nested events cost their
sum, not their product. Only if a hazard is then left are events followed, as far as a budget goes, since it may be
the caller that rules it out: first those that have hazards left, and then the others too.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cache, partial

import z3
from attrs import frozen

from ruledsl.analysis.check.inquiry import Inquiry
from ruledsl.analysis.check.invariants import truth
from ruledsl.analysis.check.run import Hazard, Invariant, Place, Run, looping
from ruledsl.analysis.check.solving import solve
from ruledsl.analysis.check.statements import Taker, anything
from ruledsl.analysis.check.world import TRUE, Term, Unsupported, Value, every, some, unpack
from ruledsl.model.ruleset import Event


@frozen
class Reach:
    """For how many steps of building formulas events are followed: those with hazards left, and the others."""

    risky: int
    safe: int


NONE, RISKY, ALL = Reach(0, 0), Reach(7_500, 0), Reach(7_500, 2_500)


@frozen
class Taken:
    """An action or event that has been run. `held` says of each invariant whether it holds at the `start`, and
    `allowed` whether nothing refuses the action. `passed_over` are the events that were not followed."""

    run: Run
    start: Term
    arguments: Sequence[Value]
    held: dict[Invariant, Term]
    allowed: Term
    passed_over: Sequence[str]

    def is_impossible(self, test: Term, assuming: Collection[Invariant]) -> bool:
        return solve(self.run.world, [*(self.held[each] for each in assuming), *self.run.facts, test]).is_impossible

    def rules_out(self, hazards: Collection[Hazard], assuming: Collection[Invariant]) -> bool:
        ways = [way for hazard in hazards for way in self.run.hazards.get(hazard, ())]
        return not ways or self.is_impossible(some(*ways), assuming)

    def left_of(self, hazards: Sequence[Hazard], assuming: Collection[Invariant]) -> list[Hazard]:
        """Sound rules need one question for all the hazards."""
        if self.rules_out(hazards, assuming):
            return []
        return [each for each in hazards if len(hazards) == 1 or not self.rules_out([each], assuming)]


class Prover:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.events = inquiry, inquiry.ruleset.events
        # By name, and whether it is raised under `simultaneously`. None if it cannot be reasoned about alone.
        self._left: dict[tuple[str, bool], list[Hazard] | None] = {}
        self._footprint = cache(
            lambda name: inquiry.footprints.of((self.events[name].body, self.events[name].reactions))
        )
        self._taken: dict[tuple[str, Reach, bool], Taken] = {}

    def taken(self, action: Event, reach: Reach, *, is_exact: bool = False) -> Taken:
        key = (action.name, reach, is_exact)
        if key not in self._taken:
            self._taken[key] = self._take(action, reach, is_exact)
        return self._taken[key]

    def release(self, action: Event) -> None:
        """Frees the formulas of an action that is done with."""
        self._taken = {key: taken for key, taken in self._taken.items() if key[0] != action.name}

    def left(
        self, action: Event, assuming: Collection[Invariant], among: Collection[Hazard] | None = None
    ) -> tuple[list[Hazard], Taken]:
        """The action's hazards that are not ruled out, and the closest run that was needed."""
        return self._narrowed(partial(self.taken, action), assuming, among)

    def _narrowed(
        self, run: Callable[[Reach], Taken], assuming: Collection[Invariant], among: Collection[Hazard] | None
    ) -> tuple[list[Hazard], Taken]:
        taken = run(NONE)
        wanted = (each for each in taken.run.hazards if among is None or each in among)
        left = taken.left_of(list(wanted), assuming)
        with suppress(Unsupported):
            for reach in (RISKY, ALL):
                if left and taken.passed_over:
                    closer = run(reach)
                    if closer.passed_over != taken.passed_over:
                        left, taken = closer.left_of(left, assuming), closer
        return left, taken

    def _raises(self, name: str) -> set[str]:
        return self._footprint(name).raises

    def _summarise(self, names: Collection[str], is_held: bool) -> None:
        """An event leads to more events than any that it raises, so this order puts those first."""
        for name in sorted(names, key=lambda name: (len(self._raises(name) | {name}), name)):
            if (name, is_held) not in self._left:
                self._left[name, is_held] = []  # for the loop that leads back to it
                self.inquiry.progress(f"the event {name}")
                try:
                    left, _ = self._narrowed(partial(self._raised, self.events[name], is_held), (), None)
                    self._left[name, is_held] = left
                except Unsupported:
                    self._left[name, is_held] = None

    def _raised(self, event: Event, is_held: bool, reach: Reach) -> Taken:
        run = self.inquiry.run(is_exact=False, is_midway=True)
        if is_held:  # any changes may be held back already
            run.frozen = {}
            run.forget_everything(Place(event.name))
        held = {each: truth(run, each) for each in run.invariants if each.is_touched_by(self._footprint(event.name))}
        arguments = [unpack(each.type, run.world.fresh(each.type)) for each in event.parameters]
        taker = Taker(run, partial(self._summary, run, reach))
        taker.happen(Place(event.name), event, arguments)
        _risk_breaking(run, held, TRUE)
        return Taken(run, run.tick, arguments, held, TRUE, taker.passed_over)

    def _take(self, action: Event, reach: Reach, is_exact: bool) -> Taken:
        run = self.inquiry.run(is_exact=is_exact)
        start, held = run.tick, {each: truth(run, each) for each in run.invariants}
        arguments = [anything(run, each.type) for each in action.parameters]
        taker = Taker(run, partial(self._summary, run, reach))
        allowed = taker.take(action, arguments)
        _risk_breaking(run, {each: held[each] for each in self.inquiry.at_stake(action)}, allowed)
        return Taken(run, start, arguments, held, allowed, taker.passed_over)

    def _summary(self, run: Run, reach: Reach, name: str) -> list[Hazard] | None:
        """The hazards that are left of an event, or None if it is to be followed."""
        is_held = run.frozen is not None
        self._summarise(self._raises(name) | {name}, is_held)
        loop = sorted(other for other in self._raises(name) if name in self._raises(other))
        # Of the events in a loop, some are summarised before others. Whatever enters the loop risks those of them all.
        known = [self._left[each, is_held] for each in loop or [name]]
        if None in known:
            return None
        left = [*map(looping, loop), *(hazard for own in known for hazard in own or ())]
        if loop:
            left += [each.hazard for each in run.invariants]
        return None if run.world.steps < (reach.risky if left else reach.safe) else left


def _risk_breaking(run: Run, held: dict[Invariant, Term], path: Term) -> None:
    for invariant, before in held.items():
        run.risk(invariant.hazard, Place(invariant.name, path), every(before, z3.Not(truth(run, invariant))))
