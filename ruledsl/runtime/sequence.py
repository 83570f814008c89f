"""What rules decide about the sequence of play: who goes first, how long a stage goes on, and that it ends early."""

from __future__ import annotations

from typing import Any

from ruledsl.runtime.clock import _Walk
from ruledsl.runtime.errors import RuleError, _invalid
from ruledsl.runtime.inputs import _one_of, _parts, _Plain, _sequence
from ruledsl.runtime.plain_interface import _PlainInterface
from ruledsl.runtime.schedule import _Place, _Stage

_SEQUENCE = "sequence of play"


class _Sequence(_PlainInterface):
    """The state has the first side of each stage under way that has a lead, by its depth; the tick of the last action;
    and during a walk, the depth that it is at, that of the outermost stage that a rule has ended, the phase that it
    has left, and whether a stage is starting."""

    _HAS_SEQUENCE = False

    def _places(self) -> tuple[_Place, ...]:
        return self._SCHEDULE.at(self._state["tick"]).places

    def _side_at(self, stage: _Stage, go: int, depth: int) -> str:
        return self._side_from(self._state.get(f"lead {depth}", 0) if stage.lead else stage.first, stage, go)

    def _side(self) -> str | None:
        """During a walk, only the stages round the one that starts or ends have a say."""
        if "depth" not in self._state or not self._HAS_SEQUENCE:
            return super()._side()
        for at, (stage, go, _) in reversed(list(enumerate(self._places()[: max(self._state["depth"], 0)]))):
            if stage.who:
                return self._side_at(stage, go, at) if stage.who == "side" else None
        return None

    def _phase(self) -> str | None:
        """The tick may be that of a phase which is skipped."""
        return (None if "starting" in self._state else self._state.get("left")) or super()._phase()

    def _note_action(self) -> None:
        self._put(self._state, "acted", self._state["tick"])

    def _all_pass(self, place: _Place) -> bool:
        sides = len(self._playing())
        return bool(
            place.go >= sides and self._state.get("acted", -1) < self._state["tick"] - sides * place.stage.go_ticks
        )

    def _end_stage(self, period: str) -> None:
        started = self._places()[: self._state["depth"] + 1] if "depth" in self._state else self._places()
        for depth, place in enumerate(started[: self._state.get("ending")]):
            if period in place.stage.periods:
                self._put(self._state, "ending", depth)

    def _cut_short(self) -> _Walk | None:
        """The walk out of what an action has ended, if anything."""
        if self.over:
            self._forget_state("ending")
        return self._set_off() if "ending" in self._state else None

    def _walk_on(self, walk: _Walk) -> _Walk | None:
        """However many stages it has skipped, a walk is told as one move of the clock."""
        if further := super()._walk_on(walk):
            return further
        for key in ("depth", "left", "ending", "starting"):
            self._forget_state(key)
        moves: list[int] = []
        for at in reversed(range(len(self._log))):
            if self._log[at][0] == "clock":
                if self._log[at][2:]:  # that of an earlier walk
                    break
                moves.append(at)
        for at in moves[:-1]:
            del self._log[at]
        if moves:
            self._log[moves[-1]] = "clock", self._state["tick"], self._side()
        return None

    def _forget_state(self, key: str) -> None:
        if key in self._state:
            self._put(self._state, key, None)

    def _leave_stage(self, depth: int, ended: tuple[str, ...]) -> _Walk:
        if self._HAS_SEQUENCE and depth + 1 == len(self._places()):
            self._put(self._state, "left", super()._phase())
        self._put(self._state, "depth", depth)
        return super()._leave_stage(depth, ended)

    def _follow_stage(self, depth: int, ended: tuple[str, ...]) -> _Walk:
        self._count_repetition(_SEQUENCE)
        self._forget_state(f"lead {depth}")
        if self._state.get("ending", depth) < depth:
            return _Walk((), "_leave_stage", depth - 1, ended)
        self._forget_state("ending")
        return super()._follow_stage(depth, ended)

    def _enter_stage(self, depth: int, ended: tuple[str, ...]) -> _Walk:
        self._put(self._state, "depth", depth)
        places = self._places()
        if depth and self._is_over(places[depth - 1]):
            return _Walk((), "_leave_stage", depth - 1)
        if (stage := places[depth].stage).lead or stage.alone:
            side = getattr(self, stage.lead)() if stage.lead else self._SIDES[stage.first]
            if stage.alone and side not in self._playing():
                return _Walk((), "_leave_stage", depth)
            if stage.lead and side:
                self._put(self._state, f"lead {depth}", self._SIDES.index(side))
        if stage.periods and "left" in self._state:
            self._put(self._state, "starting", True)
        return super()._enter_stage(depth, ended)

    def _is_over(self, place: _Place) -> bool:
        stage, go, _ = place
        if not stage.until:
            return False
        if self._all_pass(place) if stage.until == "all pass" else getattr(self, stage.until)():
            return True
        if 0 < go == stage.goes - 1:
            raise RuleError("cascade", (_SEQUENCE,), f"a stage of the {_SEQUENCE} is still going after {go:,} goes")
        return False

    def _descend(self, depth: int, ended: tuple[str, ...]) -> _Walk:
        self._forget_state("starting")
        if self._state.get("ending", depth + 1) <= depth:
            return _Walk((), "_leave_stage", depth)
        return super()._descend(depth, ended)

    def _led(self) -> list[int]:
        return [depth for depth, place in enumerate(self._places()) if place.stage.lead]

    def _set_side(self, side: str) -> None:
        """Where rules decide who goes first, the tick alone does not say whose go it is."""
        places, _, acting = self._SCHEDULE.at(self._state["tick"])
        if acting is not None and places[acting].stage.lead and self._side() != side:
            sides = self._playing()
            first = sides[(sides.index(_one_of(side, "clock.side", sides)) - places[acting].go) % len(sides)]
            self._state[f"lead {acting}"] = self._SIDES.index(first)

    def _save_sequence(self) -> _Plain:
        saved: _Plain = {"first": [self._SIDES[self._state.get(f"lead {depth}", 0)] for depth in self._led()]}
        if "acted" in self._state:
            saved["last action"] = self._time_at(self._state["acted"])[0]
        return {"sequence": saved}

    def _load_sequence(self, game: _Plain) -> None:
        saved = _parts(game["sequence"], "sequence", ("first", "last action"))
        if "last action" in saved:
            self._state["acted"] = self._read_clock(saved["last action"], "sequence['last action']")
        first: list[Any] = _sequence(saved.get("first", ()), "sequence.first")
        if first and len(first) != len(self._led()):
            raise _invalid("sequence.first", f"{len(self._led())} sides at this moment", first)
        for depth, side in zip(self._led(), first, strict=False):
            self._state[f"lead {depth}"] = self._SIDES.index(_one_of(side, "sequence.first", self._SIDES))
