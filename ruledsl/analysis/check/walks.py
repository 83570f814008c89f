"""Follows the clock from one phase to the next, as the resolver walks its schedule.

A *flow* is a way in which the walk may have come to some point of the schedule. Flows part where rules decide, and join
again; they exclude each other, so the writes of one never disturb another. A flow stops when it enters a phase.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import reduce

import z3
from attrs import Factory, define, evolve, frozen

from ruledsl.analysis.check import changes
from ruledsl.analysis.check.clock import NO_PHASE, ZERO, Time
from ruledsl.analysis.check.invariants import invariants_hold, is_kept
from ruledsl.analysis.check.run import Frame, Run, one
from ruledsl.analysis.check.terms import FALSE, TRUE, One, Term, every, negated, some
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.clock import GAME_ENDS, GAME_STARTS, SEQUENCE
from ruledsl.model.ruleset import Event
from ruledsl.runtime.schedule import _Stage


@frozen(eq=False)
class _Flow:
    """`ended` says of each period whether it has ended since the tick last moved."""

    path: Term
    time: Time
    ended: Mapping[str, Term] = Factory(dict)


def _split(flow: _Flow | None, test: Callable[[Time], Term]) -> tuple[_Flow | None, _Flow | None]:
    """Where the test holds, and where it does not."""
    if not flow or (found := test(flow.time)) is FALSE:
        return None, flow
    if found is TRUE:
        return flow, None
    return evolve(flow, path=every(flow.path, found)), evolve(flow, path=every(flow.path, negated(found)))


def _having_left(flow: _Flow) -> _Flow:
    """Once its phase has ended."""
    time = flow.time
    return evolve(flow, time=evolve(time, left=time.phase)) if time.stages.ruleset.clock.turn else flow


def _joined(*given: _Flow | None) -> _Flow | None:
    flows = [each for each in given if each]
    if not flows[1:]:
        return next(iter(flows), None)
    time = reduce(lambda rest, each: rest.unless(each.path, each.time), flows[1:], flows[0].time)
    periods = dict.fromkeys(period for each in flows for period in each.ended)
    ended = {name: some(*(every(e.path, e.ended[name]) for e in flows if name in e.ended)) for name in periods}
    return _Flow(some(*(each.path for each in flows)), time, ended)


@define
class Walk:
    """`happen` runs the rules of a moment. Each of the public methods moves the clock, and gives the condition under
    which the run's state is then the one that play has come to."""

    run: Run
    happen: Callable[[Frame, Event], object]
    _stopped: list[_Flow | None] = Factory(list)

    def start_game(self) -> Term:
        whole = self.run.time.stages.whole
        flow = _Flow(self.run.world.scenario > 0, Time(self.run.time.stages, self.run.world, ZERO))
        self._play_parts(whole, self._moment(flow, GAME_STARTS, whole))
        return self._finish()

    def end_phase(self, frame: Frame, test: Term = TRUE) -> Term:
        """The clock stays where it is unless `test` holds."""
        stages = self.run.time.stages
        flow, idle = _split(_Flow(frame.path, self.run.time), lambda _: test)
        self._stopped.append(idle)
        for phase in stages.ruleset.clock.phases:
            flow = flow and self._moment(flow, f"{phase} ends", None, flow.time.is_during((phase,)))
        if flow := self._moment(flow, "phase ends", None):
            self._resume(stages.whole, flow)
        return self._finish()

    def _finish(self) -> Term:
        if not (flow := _joined(*self._stopped)):
            return FALSE
        self.run.time = evolve(flow.time, at=None, ending=None, left=NO_PHASE)
        return flow.path

    def _moment(self, flow: _Flow | None, name: str, stage: _Stage | None, test: Term = TRUE) -> _Flow | None:
        """A scenario's clock stops where it is decided."""
        run, was_over = self.run, self.run.is_over
        if not flow or not (event := run.world.ruleset.events.get(name)) or not event.is_moment:
            return flow
        run.time = evolve(flow.time, at=stage)
        self.happen(Frame(name, every(flow.path, test)), event)
        may_stop = run.world.ruleset.scenarios and run.is_over is not was_over
        won, flow = _split(
            evolve(flow, time=run.time), lambda _: every(run.is_over, run.world.scenario > 0) if may_stop else FALSE
        )
        self._stopped.append(won)
        return flow

    def _decide(self, flow: _Flow, decision: str, stage: _Stage) -> tuple[Frame, ex.Expression]:
        self.run.time = evolve(flow.time, at=stage)
        return Frame(SEQUENCE, flow.path), flow.time.stages.decisions[decision]

    def _resume(self, stage: _Stage, start: _Flow) -> _Flow | None:
        """Where the walk started within the stage, and has now left it."""
        if not stage.parts:
            flow, _ = _split(start, lambda time: time.is_in(stage))
            leaf = z3.IntVal(start.time.stages.leaves_in(stage)[0])
            return flow and _having_left(
                _Flow(flow.path, evolve(flow.time, leaf=leaf), dict.fromkeys(stage.periods, TRUE))
            )
        out, again = self._play_parts(stage, None, start)
        return self._leave(stage, _joined(out, self._play_goes(stage, again)))

    def _play(self, stage: _Stage, flow: _Flow | None) -> _Flow | None:
        """Where the walk enters the stage, and leaves it again without stopping."""
        if not flow:
            return None
        self.run.world.count_steps()
        flow, skipped = self._unless_skipped(stage, flow)
        left = flow.time.left if flow else NO_PHASE
        flow = flow and evolve(flow, time=evolve(flow.time, left=NO_PHASE))
        for period in reversed(stage.periods):
            flow = self._moment(flow, f"{period} starts", stage)
        if flow and stage.parts:
            flow = evolve(flow, time=evolve(flow.time, left=left))
        cut_short, flow = _split(flow, lambda time: time.is_ending(stage))
        if not stage.parts:
            self._stopped.append(flow)
            flow = None
        return self._leave(stage, _joined(skipped, cut_short, self._play_goes(stage, flow)))

    def _unless_skipped(self, stage: _Stage, flow: _Flow) -> tuple[_Flow | None, _Flow | None]:
        """Settles who goes first. A stage for one side is skipped if there is none, or if that takes no part."""
        side = One((z3.IntVal(stage.first),))
        if stage.lead:
            side = one(self.run.evaluate(*self._decide(flow, stage.lead, stage)))
            leads = {**flow.time.leads, stage: z3.If(side.present, side.term, 0)}
            flow = evolve(flow, time=evolve(flow.time, leads=leads))
        return _split(
            flow, lambda _: every(side.present, self.run.world.takes_part(side.term)) if stage.alone else TRUE
        )

    def _leave(self, stage: _Stage, flow: _Flow | None) -> _Flow | None:
        for period in stage.periods:
            flow = self._moment(flow and evolve(flow, ended={**flow.ended, period: TRUE}), f"{period} ends", stage)
        return flow if stage.parts else flow and _having_left(flow)

    def _play_goes(self, stage: _Stage, flow: _Flow | None) -> _Flow | None:
        """From the start of a go to the end of the stage. An exact world leaves out a walk through many goes."""
        out, again = self._play_go(stage, flow)
        if not again or (self.run.world.is_exact and stage.goes > 2):
            return out
        if self.run.world.is_exact or (stage.goes == 2 and not again.time.stages.is_endless(stage)):
            return _joined(out, self._play_go(stage, again)[0])
        return _joined(out, self._play_any_go(stage, again))

    def _play_any_go(self, stage: _Stage, flow: _Flow) -> _Flow | None:
        """From any state that earlier goes could leave. That covers the next go too, so no flow need lead there."""
        run, stages = self.run, flow.time.stages
        periods = {period for path in stage.parts[0].paths() for each in path for period in each.periods}
        events = (run.world.ruleset.events.get(f"{each} {edge}") for each in periods for edge in ("starts", "ends"))
        footprint = run.footprints.of([each for each in events if each])
        reset = {each.name for each in run.world.attributes if each.reset in periods}
        run.time = evolve(flow.time, at=None, left=NO_PHASE)
        before = invariants_hold(run, run.invariants)
        run.havoc_writes(Frame(SEQUENCE, flow.path), footprint)
        run.havoc(Frame(SEQUENCE, flow.path), reset | run.temporary)
        (go,) = run.world.fresh(ty.Number(low=0))
        run.time = evolve(flow.time, at=None, left=NO_PHASE, goes={**flow.time.goes, stage: go})
        (left,) = run.world.fresh(ty.Number(low=-1, high=len(stages.ruleset.clock.phases) - 1))
        start = invariants_hold(run, run.invariants)
        path = every(
            flow.path, go >= flow.time.go(stage), TRUE if stages.is_endless(stage) else go < run.world.side_count
        )
        out, again = self._play_go(
            stage, _Flow(path, evolve(run.time, left=left if stages.ruleset.clock.turn else NO_PHASE))
        )
        if again:
            run.time = evolve(again.time, at=None, left=NO_PHASE)
        for each, end in invariants_hold(run, run.invariants).items():
            if not start[each].eq(before[each]) and is_kept(
                run, start[each], z3.Implies(again.path if again else FALSE, end)
            ):
                run.facts.append(z3.Implies(every(path, before[each]), start[each]))
        return out

    def _play_go(self, stage: _Stage, flow: _Flow | None) -> tuple[_Flow | None, _Flow | None]:
        """Where the stage is then over, and where another go starts."""
        over, flow = self._unless_over(stage, flow)
        out, again = self._play_parts(stage, flow)
        return _joined(over, out), again

    def _unless_over(self, stage: _Stage, flow: _Flow | None) -> tuple[_Flow | None, _Flow | None]:
        """Where the stage is over before this go, and where it is not. Who has passed is not followed."""
        world = self.run.world
        if not (flow and stage.until):
            return None, flow
        if stage.until == "all pass":
            is_over = every(flow.time.go(stage) >= len(world.ruleset.clock.sides), *world.fresh(ty.YES_NO))
        else:
            is_over = self.run.test(*self._decide(flow, stage.until, stage.parts[0]))
        return _split(flow, lambda _: is_over)

    def _play_parts(
        self, stage: _Stage, flow: _Flow | None, start: _Flow | None = None
    ) -> tuple[_Flow | None, _Flow | None]:
        """One go, which is joined on the way by the walk from `start`."""
        outs = []
        for part in stage.parts:
            out, flow = self._follow(stage, part, _joined(self._play(part, flow), start and self._resume(part, start)))
            outs.append(out)
        return _joined(*outs), flow

    def _follow(self, stage: _Stage, part: _Stage, flow: _Flow | None) -> tuple[_Flow | None, _Flow | None]:
        """After a part has been left: where its stage ends too, and where the clock has moved to what comes next."""
        run, is_last = self.run, part is stage.parts[-1]
        if flow and part.lead:  # it shows only if the game ends before the clock moves
            flow = evolve(flow, time=evolve(flow.time, leads={**flow.time.leads, part: ZERO}))
        if "turn" in part.periods:
            flow = self._unless_last(part, flow)
        out, flow = _split(flow, lambda time: some(time.is_ending(stage), time.is_last_go(stage) if is_last else FALSE))
        if not flow:
            return out, None
        time = flow.time.moved_to(stage.parts[0] if is_last else stage.parts[stage.parts.index(part) + 1])
        if is_last:
            go = time.go(stage)
            time = evolve(time, goes={**time.goes, stage: z3.simplify(go + 1) if z3.is_int_value(go) else go + 1})
        changes.tick(run, Frame(SEQUENCE, flow.path), flow.ended)
        return out, _Flow(flow.path, time)

    def _unless_last(self, turn: _Stage, given: _Flow | None) -> _Flow | None:
        """A scenario ends after its last turn."""
        world = self.run.world
        limited = [each for each in world.ruleset.scenarios if each.length]
        last, flow = _split(
            given, lambda time: some(*(every(world.is_in(e.title), time.turn >= e.length) for e in limited))
        )
        self._stopped.append(self._moment(last, GAME_ENDS, turn))
        return flow
