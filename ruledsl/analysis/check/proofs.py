"""Rules hazards out, in a loose world.

Each event is analysed once, from any state and with any arguments. Whatever raises it then uses its summary: its
footprint is havocked, and only the hazards that were not ruled out are added. So nested events cost their sum, not
their product. Only if a hazard is then left are events inlined, within a budget, since it may be the caller that rules
it out: first those that have hazards left, and then the others too.

Steps that change what an invariant reads only through events that keep it need no proof of their own.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cache, partial

import z3
from attrs import evolve, frozen

from ruledsl.analysis.check.clock import Time
from ruledsl.analysis.check.context import Context
from ruledsl.analysis.check.invariants import invariant_holds, invariants_hold
from ruledsl.analysis.check.run import Frame, Hazard, Invariant, Run, looping
from ruledsl.analysis.check.solving import solve
from ruledsl.analysis.check.statements import Executor, fresh_input
from ruledsl.analysis.check.terms import TRUE, Term, Unsupported, Value, every, some, unpack
from ruledsl.model import statements as st
from ruledsl.model.cases import Advance
from ruledsl.model.ruleset import Event
from ruledsl.model.walk import walk
from ruledsl.variants.equivalence import moments


@frozen
class InlineBudget:
    """For how many steps of building formulas events are inlined: those with hazards left, and the others."""

    risky: int
    safe: int


NONE, RISKY, ALL = InlineBudget(0, 0), InlineBudget(7_500, 0), InlineBudget(7_500, 2_500)


@frozen
class Execution:
    """An action or event that has been run. `held` says of each invariant whether it holds at the `start`, and
    `allowed` whether nothing refuses the action. It is `done` if the run has the state that it leaves.
    `summarised` are the events that were not inlined."""

    run: Run
    start: Time
    arguments: Sequence[Value]
    held: dict[Invariant, Term]
    allowed: Term
    done: Term
    summarised: Sequence[str]

    def is_impossible(self, test: Term, assuming: Collection[Invariant]) -> bool:
        return solve(self.run.world, [*(self.held[each] for each in assuming), *self.run.facts, test]).is_impossible

    def rules_out(self, hazards: Collection[Hazard], assuming: Collection[Invariant]) -> bool:
        conditions = [condition for hazard in hazards for condition in self.run.hazards.get(hazard, ())]
        return not conditions or self.is_impossible(some(*conditions), assuming)

    def left_of(self, hazards: Sequence[Hazard], assuming: Collection[Invariant]) -> list[Hazard]:
        """Sound rules need one query for all the hazards."""
        if self.rules_out(hazards, assuming):
            return []
        return [each for each in hazards if len(hazards) == 1 or not self.rules_out([each], assuming)]


class Prover:
    def __init__(self, context: Context) -> None:
        self.context, self.events = context, context.ruleset.events
        # By name, and whether it is raised under `simultaneously`. None if it cannot be analysed alone.
        self._left: dict[tuple[str, bool], list[Hazard] | None] = {}
        self._footprint = cache(
            lambda name: context.footprints.of((self.events[name].body, self.events[name].reactions))
        )
        self._executions: dict[tuple[str, InlineBudget, bool], Execution] = {}

    def execution(self, action: Event, budget: InlineBudget, *, is_exact: bool = False) -> Execution:
        key = (action.name, budget, is_exact)
        if key not in self._executions:
            self._executions[key] = self.execute(action, budget, is_exact=is_exact)
        return self._executions[key]

    def release(self, action: Event) -> None:
        """Frees the formulas of an action that is done with."""
        self._executions = {key: execution for key, execution in self._executions.items() if key[0] != action.name}

    def left(
        self, action: Event, assuming: Collection[Invariant], among: Collection[Hazard] | None = None
    ) -> tuple[list[Hazard], Execution]:
        """The action's hazards that are not ruled out, and the most precise run that was needed."""
        return self._narrowed(partial(self.execution, action), assuming, among)

    def _narrowed(
        self,
        run: Callable[[InlineBudget], Execution],
        assuming: Collection[Invariant],
        among: Collection[Hazard] | None,
    ) -> tuple[list[Hazard], Execution]:
        execution = run(NONE)
        wanted = (each for each in execution.run.hazards if among is None or each in among)
        left = execution.left_of(list(wanted), assuming)
        with suppress(Unsupported):
            for budget in (RISKY, ALL):
                if left and execution.summarised:
                    closer = run(budget)
                    if closer.summarised != execution.summarised:
                        left, execution = closer.left_of(left, assuming), closer
        return left, execution

    def _raises(self, name: str) -> set[str]:
        return self._footprint(name).raises

    def _summarise(self, names: Collection[str], is_deferred: bool) -> None:
        """An event leads to more events than any that it raises, so this order puts those first."""
        for name in sorted(names, key=lambda name: (len(self._raises(name) | {name}), name)):
            if (name, is_deferred) not in self._left:
                self._left[name, is_deferred] = []  # for the loop that leads back to it
                self.context.progress(f"the event {name}")
                try:
                    left, _ = self._narrowed(partial(self._raised, self.events[name], is_deferred), (), None)
                    self._left[name, is_deferred] = left
                except Unsupported:
                    self._left[name, is_deferred] = None

    def _raised(self, event: Event, is_deferred: bool, budget: InlineBudget) -> Execution:
        run = evolve(self.context.run(is_exact=False, is_midway=True), delegates=self._delegates)
        if is_deferred:  # any changes may be held back already
            run.frozen = {}
            run.havoc_all(Frame(event.name))
        touched = (each for each in run.invariants if each.is_touched_by(self._footprint(event.name)))
        steps = event.body, event.reactions
        held = invariants_hold(run, [each for each in touched if is_deferred or not self._delegates(steps, each)])
        arguments = [unpack(each.type, run.world.fresh(each.type)) for each in event.parameters]
        executor = Executor(run, partial(self._summary, run, budget))
        executor.run_event(Frame(event.name), event, arguments)
        _add_invariant_hazards(run, held, TRUE)
        return Execution(run, run.time, arguments, held, TRUE, TRUE, executor.summarised)

    def execute(self, action: Event, budget: InlineBudget, *, is_exact: bool) -> Execution:
        """One that is not shared."""
        run = evolve(self.context.run(is_exact=is_exact, keeps_to_map=is_exact), delegates=self._delegates)
        start, held = run.time, invariants_hold(run, run.invariants)
        arguments = [fresh_input(run, each.type) for each in action.parameters]
        executor = Executor(run, partial(self._summary, run, budget))
        allowed, done = executor.run_action(action, arguments)
        at_risk = [each for each in self.context.affected(action) if not self._is_spared(action, each)]
        _add_invariant_hazards(run, {each: held[each] for each in at_risk}, done)
        return Execution(run, start, arguments, held, allowed, done, executor.summarised)

    def _is_spared(self, action: Event, invariant: Invariant) -> bool:
        """Whether the action, its costs and the clock all leave the invariant to events that keep it."""
        context, steps = self.context, [(action.body, action.reactions)]
        if context.moves_clock(action):
            if context.is_timed(invariant):
                return False
            steps += [(each.body, each.reactions) for each in moments(context.ruleset)]
        return all(each.purse.name not in invariant.reads for each in action.costs) and self._delegates(
            steps, invariant
        )

    def _delegates(self, steps: object, invariant: Invariant) -> bool:
        own = self.context.footprints._direct(steps)
        if invariant.is_touched_by(own) or any(isinstance(e, st.Simultaneously | Advance) for e in walk(steps)):
            return False
        touching = sorted(name for name in own.raises if invariant.is_touched_by(self._footprint(name)))
        return all((left := self._left_of(e, False)) is not None and invariant.hazard not in left for e in touching)

    def _summary(self, run: Run, budget: InlineBudget, name: str) -> list[Hazard] | None:
        """The hazards that are left of an event, or None if it is to be inlined."""
        left = self._left_of(name, run.frozen is not None)
        return None if run.world.steps < (budget.risky if left else budget.safe) else left

    def _left_of(self, name: str, is_deferred: bool) -> list[Hazard] | None:
        """None if the event cannot be analysed alone."""
        self._summarise(self._raises(name) | {name}, is_deferred)
        loop = sorted(other for other in self._raises(name) if name in self._raises(other))
        # Of the events in a loop, some are summarised before others. Whatever enters it gets the hazards of all.
        known = [self._left[each, is_deferred] for each in loop or [name]]
        if None in known:
            return None
        left = [*map(looping, loop), *(hazard for own in known for hazard in own or ())]
        if loop:
            left += [each.hazard for each in self.context.invariants]
        return left


def _add_invariant_hazards(run: Run, held: dict[Invariant, Term], path: Term) -> None:
    for invariant, before in held.items():
        if not (after := invariant_holds(run, invariant)).eq(before):
            run.add_hazard(invariant.hazard, Frame(invariant.name, path), every(before, z3.Not(after)))
