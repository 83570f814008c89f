"""Rules hazards out, in a loose world.

Each event is analysed once, from any state and with any arguments. Whatever raises it then uses its summary: its
footprint is havocked, and only the hazards that were not ruled out are added. So nested events cost their sum, not
their product. Only if a hazard is then left are events inlined, within a budget, since it may be the caller that rules
it out: first those that have hazards left, and then the others too.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cache, partial

import z3
from attrs import frozen

from ruledsl.analysis.check.clock import Time
from ruledsl.analysis.check.context import Context
from ruledsl.analysis.check.invariants import invariant_holds, invariants_hold
from ruledsl.analysis.check.run import Frame, Hazard, Invariant, Run, looping
from ruledsl.analysis.check.solving import solve
from ruledsl.analysis.check.statements import Executor, fresh_input
from ruledsl.analysis.check.terms import TRUE, Term, Unsupported, Value, every, some, unpack
from ruledsl.model.ruleset import Event


@frozen
class InlineBudget:
    """For how many steps of building formulas events are inlined: those with hazards left, and the others."""

    risky: int
    safe: int


NONE, RISKY, ALL = InlineBudget(0, 0), InlineBudget(7_500, 0), InlineBudget(7_500, 2_500)


@frozen
class Execution:
    """An action or event that has been run. `held` says of each invariant whether it holds at the `start`, and
    `allowed` whether nothing refuses the action. `summarised` are the events that were not inlined."""

    run: Run
    start: Time
    arguments: Sequence[Value]
    held: dict[Invariant, Term]
    allowed: Term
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
        run = self.context.run(is_exact=False, is_midway=True)
        if is_deferred:  # any changes may be held back already
            run.frozen = {}
            run.havoc_all(Frame(event.name))
        held = invariants_hold(run, (e for e in run.invariants if e.is_touched_by(self._footprint(event.name))))
        arguments = [unpack(each.type, run.world.fresh(each.type)) for each in event.parameters]
        executor = Executor(run, partial(self._summary, run, budget))
        executor.run_event(Frame(event.name), event, arguments)
        _add_invariant_hazards(run, held, TRUE)
        return Execution(run, run.time, arguments, held, TRUE, executor.summarised)

    def execute(self, action: Event, budget: InlineBudget, *, is_exact: bool) -> Execution:
        """One that is not shared."""
        run = self.context.run(is_exact=is_exact, keeps_to_map=is_exact)
        start, held = run.time, invariants_hold(run, run.invariants)
        arguments = [fresh_input(run, each.type) for each in action.parameters]
        executor = Executor(run, partial(self._summary, run, budget))
        allowed = executor.run_action(action, arguments)
        _add_invariant_hazards(run, {each: held[each] for each in self.context.affected(action)}, allowed)
        return Execution(run, start, arguments, held, allowed, executor.summarised)

    def _summary(self, run: Run, budget: InlineBudget, name: str) -> list[Hazard] | None:
        """The hazards that are left of an event, or None if it is to be inlined."""
        is_deferred = run.frozen is not None
        self._summarise(self._raises(name) | {name}, is_deferred)
        loop = sorted(other for other in self._raises(name) if name in self._raises(other))
        # Of the events in a loop, some are summarised before others. Whatever enters it gets the hazards of all.
        known = [self._left[each, is_deferred] for each in loop or [name]]
        if None in known:
            return None
        left = [*map(looping, loop), *(hazard for own in known for hazard in own or ())]
        if loop:
            left += [each.hazard for each in run.invariants]
        return None if run.world.steps < (budget.risky if left else budget.safe) else left


def _add_invariant_hazards(run: Run, held: dict[Invariant, Term], path: Term) -> None:
    for invariant, before in held.items():
        run.add_hazard(
            invariant.hazard, Frame(invariant.name, path), every(before, z3.Not(invariant_holds(run, invariant)))
        )
