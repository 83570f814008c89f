"""Walks the sequence of play from one phase to the next, and raises the moments on the way."""

from collections import Counter

from attrs import evolve

from ruledsl.model.clock import GAME_ENDS, GAME_STARTS, SIDED
from ruledsl.model.expressions import Constant
from tests.oracle.interpreter import scenarios
from tests.oracle.interpreter.state import UNSTATED, Broken, State, Told, reset
from tests.oracle.interpreter.statements import Runner
from tests.oracle.interpreter.time import Frame, Time, first_phase

MOST_GOES = 40  # in one action: the language allows far more than can be followed here


class Timekeeper(Runner):
    """`closed` has the periods that have ended, but whose changes have yet to expire. `missed` has those that have
    been passed over, which count as ended but reset nothing."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.closed, self.missed, self.goes = [], [], 0

    @property
    def time(self):
        return self.state.time

    @property
    def has_stopped(self):
        return bool(self.state.scenario and self.state.over)

    def begin(self):
        clock = self.ruleset.clock
        self.state.time = Time((Frame(parts=clock.set_up),), phase=first_phase(clock.set_up or clock.stages))
        if not clock.turn:
            self.state.time = evolve(self.time, side=next(iter(self.playing), None))
        self.announce(GAME_STARTS)
        self.has_phase = False
        self.walk()

    def end_phase(self):
        self.state.time = self.time.with_top(is_cut_short=True)
        self.walk()

    def period(self, named):
        """One of the set-up that cannot come again stands for the phase."""
        in_turn = Frame(("turn",), self.ruleset.clock.stages)
        ahead = (each for frame in (*self.time.stack, in_turn) for each in (*frame.periods, *frame.periods_left("x")))
        return named if named in (None, *ahead, *self.closed, *self.missed) else "phase"

    def is_last_phase(self):
        """Whether nothing at all can follow it in this turn."""

        def is_spent(frame):
            goes = {"each side": len(frame.sides), "alternate": None, "repeat": None}.get(frame.stage.manner, 1)
            return frame.goes == goes if frame.stage.manner else not frame.parts

        return "turn" in self.time.stack[1].periods and all(map(is_spent, self.time.stack))

    def walk(self):
        while not self.has_stopped:
            top = self.time.top
            if any(each.is_cut_short for each in self.time.stack):
                self._leave()
            elif top.is_phase:
                return
            elif top.stage.manner and self._has_go(top):
                self._go(top)
            elif top.parts:
                self._expire()
                self.state.time = self.time.with_top(parts=top.parts[1:])
                self._enter(top.part(top.parts[0], self._order(top.parts[0])))
            elif len(self.time.stack) > 1:
                self._leave()
            else:
                self._next_turn()

    def _order(self, stage):
        if stage.manner not in SIDED:
            return ()
        sides, first = self.ruleset.clock.sides, stage.side and self.value(stage.side, {})
        if stage.manner == "one side":
            return (first,) if first in self.playing else ()
        at = sides.index(first) if first else 0
        return tuple(each for each in sides[at:] + sides[:at] if each in self.playing)

    def _has_go(self, frame):
        manner, condition = frame.stage.manner, frame.stage.condition
        self.seen.add(manner)
        if manner in ("each side", "one side"):
            return frame.goes < len(frame.sides)
        if manner in ("at once", "if"):
            return not frame.goes and self.passes(condition, {})
        self._expire()
        if condition:
            self.state.time = evolve(self.time, side=frame.go().side)
            return not self.value(condition, {})
        if has_passed := frame.idle >= len(frame.sides):
            self.seen.add("all pass")
        return not has_passed

    def _go(self, frame):
        self.goes += frame.stage.manner in ("alternate", "repeat")
        if self.goes > MOST_GOES:
            raise Broken(UNSTATED)
        self.state.time = self.time.with_top(goes=frame.goes + 1)
        self._enter(frame.go())

    def _next_turn(self):
        if "turn" in self.closed:
            scenario = self.ruleset.scenario(self.state.scenario)
            if scenario and scenario.length == self.time.turn:
                self.seen.add(GAME_ENDS)
                self.announce(GAME_ENDS)
                self.state.over = True
                return
            self.goes += 1
            if self.goes > MOST_GOES:
                raise Broken(UNSTATED)
            self.state.time = evolve(self.time, turn=self.time.turn + 1)
        self._enter(Frame(("turn",), self.ruleset.clock.stages))

    def _enter(self, frame):
        time = evolve(self.time, stack=(*self.time.stack, frame))
        side = frame.side if self.ruleset.clock.turn else frame.side or next(iter(self.playing), None)
        phase = frame.stage.name if frame.is_phase else first_phase(frame.parts or frame.stage.parts)
        self.state.time = evolve(time, side=side, phase=phase)
        self._expire()
        if "turn" in frame.periods:
            scenarios.arrive(self, self.time.turn)
        has_phase, self.has_phase = self.has_phase or frame.is_phase, True
        for period in reversed(frame.periods):
            self.announce(f"{period} starts")
        self.has_phase = has_phase
        if not frame.is_phase:
            self.state.time = evolve(self.time, phase=time.phase)

    def _leave(self):
        for period in self.time.top.periods:
            self.announce(f"{period} ends")
        if self.has_stopped:
            return
        *stack, frame = self.time.stack
        self.closed += frame.periods
        self.missed += frame.periods_left(self.playing)
        self.state.time = evolve(self.time, stack=tuple(stack))
        top = self.time.top
        self.state.time = self.time.with_top(idle=0 if frame.has_action else top.idle + 1)
        if self.ruleset.clock.turn:
            self.state.time = evolve(self.time, side=top.side)

    def _expire(self):
        closed, missed, self.closed, self.missed = self.closed, self.missed, [], []
        self.state.time = evolve(self.time, ended=Counter(self.time.ended) + Counter(closed + missed))
        for piece in (*self.state.pieces, *self.state.places) if closed else ():
            for attribute in self.kind(piece).attributes:
                if attribute.reset in closed:
                    reset(self.ruleset, self.state, piece, attribute)

    def announce(self, moment):
        if not self.has_stopped and (event := self.ruleset.events.get(moment)):
            self.happen(scenarios.without_arrivals(self.ruleset, event), ())


class Unheard(Timekeeper):
    """Sets the clock as a host does. No rule reacts, and no condition is tested."""

    def announce(self, moment):
        pass

    def _expire(self):
        self.closed = []

    def _order(self, stage):
        if isinstance(stage.side, Constant | None):
            return super()._order(stage)
        return self.playing[:1] if stage.manner == "one side" else self.playing

    def _has_go(self, frame):
        return not frame.goes or (frame.stage.manner == "each side" and frame.goes < len(frame.sides))


def times(ruleset):
    """The times at which a game with no scenario can be set, from its first phase on."""
    keeper = Unheard(ruleset, State(), Told(), set())
    keeper.begin()
    while True:
        yield keeper.time
        keeper.goes = 0
        keeper.end_phase()
