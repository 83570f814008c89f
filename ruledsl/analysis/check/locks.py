"""Finds bans that lock the clock: a phase that can never end, and an action that leaves nothing to do.

The solver proposes a position, and only one that is locked on the real resolver is reported.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

import z3
from attrs import evolve

from ruledsl.analysis.check import counterexamples
from ruledsl.analysis.check.clock import Path, acting_in, phase_of
from ruledsl.analysis.check.context import Context
from ruledsl.analysis.check.invariants import invariants_hold
from ruledsl.analysis.check.proofs import ALL, Prover
from ruledsl.analysis.check.refusals import clock_refused, refused
from ruledsl.analysis.check.run import Frame, Invariant, Run
from ruledsl.analysis.check.solving import solve
from ruledsl.analysis.check.terms import TRUE, Term, Unsupported, every, unpack
from ruledsl.model import examples as ck
from ruledsl.model import statements as st
from ruledsl.model.ruleset import Event
from ruledsl.testing import locks
from ruledsl.testing.examples import Player
from ruledsl.testing.referee import Referee
from ruledsl.testing.traps import clock_action
from ruledsl.variants.equivalence import CLOCK_ACTIONS, reach

_TRIALS = 200  # of actions, to show that none leads out of a position


class Locks:
    """`kept` are the invariants that a proof may assume."""

    def __init__(self, context: Context, prover: Prover, kept: Sequence[Invariant]) -> None:
        self.context, self.prover, self.kept, self.ruleset = context, prover, kept, context.ruleset
        self.ending = self.ruleset.events[clock_action(self.ruleset)]
        self.actions = [each for each in self.ruleset.actions if each.name not in CLOCK_ACTIONS]

    def check(self) -> None:
        """Games of a scenario reach few of the legal positions, and `ruledsl test` plays those."""
        if any(each.bans for each in self.ruleset.actions if each.name in CLOCK_ACTIONS):
            self.context.progress("the clock")
            with suppress(Unsupported, self.context.harness.module.RuleError):
                if not self._find_endless_phase() and not self.ruleset.scenarios:
                    self._find_dead_end()

    def _has_other_end(self, path: Path) -> bool:
        """Whether an action can end the phase. One that all sides share may also be meant to last to the game's end."""
        periods = {period for stage in path for period in stage.periods}
        actions = [each for each in self.actions if not each.during or phase_of(path) in each.during]
        steps = list(reach(self.ruleset, actions))
        if any(isinstance(each, st.End) and each.period in periods for each in steps):
            return True
        is_whole_game = len(self.context.stages.leaves) == 1 or any(isinstance(each, st.Win) for each in steps)
        return is_whole_game and not acting_in(path)

    def _goes(self) -> Iterator[tuple[int, int | None, int | None]]:
        """Each phase that only `end phase` can end, with each side that may act in it: in any game, and then in each
        scenario."""
        leaves = [(leaf, path) for leaf, path in enumerate(self.context.stages.leaves) if not self._has_other_end(path)]
        for scenario in (None, *range(1, len(self.ruleset.scenarios) + 1)):
            for leaf, path in leaves:
                sides = range(len(self.ruleset.clock.sides)) if acting_in(path) else (None,)
                yield from ((leaf, side, scenario) for side in sides)

    def _find_endless_phase(self) -> bool:
        def is_at(run: Run, leaf: int, side: int | None, scenario: int | None) -> Term:
            own = (
                TRUE if wanted is None else term == wanted
                for term, wanted in ((run.time.side.term, side), (run.world.scenario, scenario))
            )
            return every(run.time.among([leaf]), *own)

        loose, exact = self.context.run(is_exact=False), self.context.run(is_exact=True, keeps_to_map=True)
        can_end = [z3.Not(clock_refused(loose, Frame(self.ending.name))), *invariants_hold(loose, self.kept).values()]
        legal = [*invariants_hold(exact, exact.invariants).values()]
        legal += counterexamples.axiom_anchors(exact.world, exact.time, ())
        for leaf, side, scenario in self._goes():
            if not solve(loose.world, [*can_end, is_at(loose, leaf, side, scenario)]).is_impossible:
                continue
            for model in counterexamples.models(exact.world, [*legal, is_at(exact, leaf, side, scenario)]):
                steps, _, found = counterexamples.set_up(self.context.harness, exact, exact.time, model, (), ())
                if self._report(steps, found.title):
                    return True
        return False

    def _find_dead_end(self) -> None:
        loose = self.context.run(is_exact=False)
        if solve(loose.world, [self._is_stuck(loose), *invariants_hold(loose, self.kept).values()]).is_impossible:
            return
        for action in (*self.actions, self.ending):
            with suppress(Unsupported):
                taken = self.prover.execute(action, ALL, is_exact=True)
                run, world = taken.run, taken.run.world
                tests = [*taken.held.values(), taken.done, self._is_stuck(run), z3.Not(run.is_over)]
                tests += counterexamples.axiom_anchors(world, taken.start, taken.arguments)
                for model in counterexamples.models(world, tests):
                    steps, title = counterexamples.example(
                        self.context.harness, run, taken.start, model, action, taken.arguments
                    )
                    if steps and self._report(steps, title):
                        return

    def _is_stuck(self, run: Run) -> Term:
        return every(clock_refused(run, Frame(self.ending.name)), *(_is_never_allowed(run, e) for e in self.actions))

    def _report(self, steps: Sequence[ck.Step], map: str | None) -> bool:
        """Whether the resolver is locked after these steps."""
        harness = self.context.harness.on(map)
        game = harness.new_game()
        if Player(Referee(harness, game)).play(steps) or harness.broken(game):
            return False
        fault = locks.Locks(harness).fault_at(game, steps, map, _TRIALS)
        if fault:
            self.context.report(fault)
        return bool(fault)


def _is_never_allowed(run: Run, action: Event) -> Term:
    """Whether a route can be planned is left out."""
    frame, fits = Frame(action.name), []
    for each in action.parameters:
        terms, frame = run.variable(frame, each.type)
        frame = frame.bind(each.variable, unpack(each.type, terms))
        fits.append(run.exists(each.type, terms))
    bare = evolve(action, parameters=tuple(evolve(each, among=None) for each in action.parameters))
    is_refused = refused(run, frame.given(*fits), bare)
    return z3.ForAll(list(frame.bound), z3.Implies(every(*fits), is_refused)) if frame.bound else is_refused
