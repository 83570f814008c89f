"""Finds conflicts, gaps, divisions by zero, loops, broken properties, and actions that can never be done.

Each action is run in a loose world, which rules most hazards out. For any that is left, an exact world is asked for a
counter-example, and only one that fails on the real resolver is reported. The rest are left open.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ruledsl.analysis.check import counterexamples
from ruledsl.analysis.check.context import Context
from ruledsl.analysis.check.proofs import ALL, NONE, Execution, Prover
from ruledsl.analysis.check.roots import EVALUATE_PREFIX
from ruledsl.analysis.check.run import Hazard, Invariant
from ruledsl.analysis.check.terms import Term, Unsupported, every, some
from ruledsl.english import quoted
from ruledsl.model.cases import Forbid
from ruledsl.model.examples import Do
from ruledsl.model.ruleset import END_PHASE, END_TURN, Event
from ruledsl.testing.moves import Fault, Tally


class Hazards:
    """`kept` are the invariants that every action is proved to keep. No other is assumed in any proof."""

    def __init__(self, context: Context) -> None:
        self.context, self.prover = context, Prover(context)
        self.shown: set[Hazard] = set()
        self.kept = self._prove_kept()

    def _prove_kept(self) -> list[Invariant]:
        """Invariants may support each other. So all are assumed at first, and one that some action is not proved to
        keep is dropped, until the rest are inductive."""
        kept = self.context.invariants
        while True:
            before = len(kept)
            for action in self.context.actions.values():
                if affected := [each.hazard for each in self.context.affected(action) if each in kept]:
                    self.context.progress(f"the properties, after {action.name}")
                    with suppress(Unsupported):
                        affected, _ = self.prover.left(action, kept, affected)
                    kept = [each for each in kept if each.hazard not in affected]
            if len(kept) == before:
                return kept

    def check(self, action: Event) -> None:
        try:
            settled = {*self.shown, *(each.hazard for each in self.kept)}
            hazards = self.prover.execution(action, NONE).run.hazards
            left, execution = self.prover.left(action, self.kept, hazards.keys() - settled)
        except Unsupported as what:
            name = action.name.removeprefix(EVALUATE_PREFIX)
            self.context.leave_open(f"`{name}` always has one result, since it uses {what}", (name,), [action.name])
            for invariant in self.context.affected(action):
                self._leave_open(invariant.hazard, action)
        else:
            for hazard in left:
                self._confirm(hazard, action, execution)
            self._check_possible(action, execution)
        self.prover.release(action)

    def _confirm(self, hazard: Hazard, action: Event, loose: Execution) -> None:
        if premises := self._premises(hazard, loose):
            hint = f"It is ruled out only by {quoted(premises)}, which the actions are not proved to keep."
            self._leave_open(hazard, action, hint)
            return
        with suppress(Unsupported):
            exact = self.prover.execution(action, ALL, is_exact=True)
            faults = self._play(action, exact, some(*exact.run.hazards.get(hazard, ())))
            if any(fault and hazard.is_shown_by(fault.breach) for fault in faults):
                self.shown.add(hazard)
        self._leave_open(hazard, action)

    def _premises(self, hazard: Hazard, loose: Execution) -> list[str]:
        """Invariants that are not proved, but would rule the hazard out."""
        needed = [each for each in self.context.invariants if each not in self.kept and each.hazard != hazard]
        if not needed or not loose.rules_out([hazard], [*self.kept, *needed]):
            return []
        for each in list(needed):
            rest = [other for other in needed if other is not each]
            needed = rest if rest and loose.rules_out([hazard], [*self.kept, *rest]) else needed
        return [each.name for each in needed]

    def _leave_open(self, hazard: Hazard, action: Event, hint: str | None = None) -> None:
        text = f"{quoted(hazard.rules)} can {hazard.what}"
        actions = [] if hint else self._leading_to(hazard, action)
        self.context.leave_open(text, hazard.rules, actions, partial(has_met, hazard), hint)

    def _leading_to(self, hazard: Hazard, action: Event) -> list[str]:
        """The clock breaks a property by ending a temporary change, which some other action must have made."""
        context = self.context
        if not context.moves_clock(action):
            return [action.name]
        earlier = (each for each in context.actions.values() if hazard in (i.hazard for i in context.affected(each)))
        return [action.name, *(each.name for each in earlier)]

    def _play(self, action: Event, exact: Execution, test: Term) -> Iterator[Fault | None]:
        """Plays legal counter-examples that pass `test`, the most natural first, and reports their faults."""
        context, world = self.context, exact.run.world
        tests = [*exact.held.values(), *counterexamples.axiom_anchors(world, exact.start, exact.arguments), test]
        for model in counterexamples.models(world, tests):
            fault = counterexamples.play(
                context.harness, exact.run, exact.start, model, action, exact.arguments, context.tally
            )
            if fault:
                context.report(fault)
            yield fault

    def _check_possible(self, action: Event, loose: Execution) -> None:
        """Does the action once, which also finds any fault that stops it every time, such as a runtime limit."""
        context, name = self.context, action.name
        if name in (END_PHASE, END_TURN) or name not in context.ruleset.events or name in context.raised:
            return
        anchors = counterexamples.axiom_anchors(loose.run.world, loose.start, loose.arguments)
        if loose.is_impossible(every(loose.allowed, *anchors), self.kept):
            bans = dict.fromkeys(case.rule for case in action.bans if isinstance(case.outcome, Forbid))
            hint = "Whatever the position and the arguments, it is refused. Narrow a ban, lower a cost, or remove it."
            context.error("dead-action", f"`{name}` can never be done.", (name, *bans), hint)
            return
        with suppress(Unsupported):
            exact = self.prover.execution(action, NONE, is_exact=True)
            for fault in self._play(action, exact, exact.allowed):
                if fault or name in context.tally.fired:
                    return
        context.leave_open(f"`{name}` can ever be done", (name,), [name], partial(_has_begun, name))


def has_met(hazard: Hazard, tally: Tally) -> bool:
    return any(hazard.is_shown_by(fault.breach) for fault in tally.faults.values())


def _has_begun(action: str, tally: Tally) -> bool:
    """It has been done, or has met a fault, which is reported instead."""
    last_steps = [fault.steps[-1] for fault in tally.faults.values()]
    return action in tally.fired or any(isinstance(step, Do) and step.action == action for step in last_steps)
