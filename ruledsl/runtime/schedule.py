"""The schedule: a tree of stages, whose leaves are the phases.

Each phase of each go of each turn has a number, its *tick*, and ticks only grow. A stage that is played for as long as
the rules like keeps ticks for the most goes that it may have, and the clock jumps those that are not played. So the
tick at which any stage ends is known beforehand, and a duration or a limit is just that number.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

_MAX_MEMOS = 4096


class _Stage:
    """Its `periods` start and end with it, the shortest first. One with several `goes`, or that names who acts, has one
    part. That is a side for each go, beginning with the `first`, or that one `alone`, or `all` at once. `lead` and
    `until` name the methods that give another first side, and that say before each go whether the stage is over."""

    def __init__(
        self, periods: tuple[str, ...], *parts: _Stage, goes: int = 1, who: str = "", first: int = 0, lead: str = "",
        until: str = "", alone: bool = False,
    ) -> None:  # fmt: skip
        self.periods, self.parts, self.goes = periods, parts, goes
        self.who, self.first, self.lead, self.until, self.alone = who, first, lead, until, alone
        self.go_ticks: int = sum(part.ticks for part in parts) or 1
        self.ticks: int = self.go_ticks * goes

    def for_sides(self, count: int) -> _Stage:
        """The same, with so many goes where each side has one."""
        goes = count if self.who == "side" and not (self.alone or self.until) else self.goes
        own = {name: getattr(self, name) for name in ("who", "first", "lead", "until", "alone")}
        return _Stage(self.periods, *(part.for_sides(count) for part in self.parts), goes=goes, **own)

    def paths(self) -> Iterator[tuple[_Stage, ...]]:
        """To each phase, in order."""
        yield from ((self, *path) for part in self.parts for path in part.paths()) if self.parts else [(self,)]

    def end_of(self, period: str, tick: int) -> int | None:
        """Where the first `period` that is not over by `tick` ends. Both are counted from the start of this stage."""
        if tick >= self.ticks or period in self.periods:
            return self.ticks if tick < self.ticks else None
        for go in range(max(tick, 0) // self.go_ticks, self.goes)[:2]:
            start = go * self.go_ticks
            for part in self.parts:
                if (end := part.end_of(period, tick - start)) is not None:
                    return start + end
                start += part.ticks
        return None


class _Place(NamedTuple):
    """A stage that is under way: which of its goes, and how many ticks are left after the current one."""

    stage: _Stage
    go: int
    left: int


class _Position(NamedTuple):
    """`places` leads from the top of the schedule to the phase. `acting` is the depth of the one that says who acts."""

    places: tuple[_Place, ...]
    phase: str | None
    acting: int | None


class _Schedule:
    """The stages of the set-up, which count as a part of turn 1, and last the one that is a turn."""

    def __init__(self, *stages: _Stage) -> None:
        self.whole = _Stage((), *stages)
        self.turn_ticks = stages[-1].ticks
        self.set_up_ticks = self.whole.ticks - self.turn_ticks
        self._positions: dict[int, _Position] = {}
        self._ends: dict[tuple[str, int], int] = {}
        self._smaller: dict[int, _Schedule] = {}

    def for_sides(self, count: int) -> _Schedule:
        if count not in self._smaller:
            self._smaller[count] = _Schedule(*self.whole.for_sides(count).parts)
        return self._smaller[count]

    def turns_before(self, tick: int) -> int:
        return (tick - self.set_up_ticks) // self.turn_ticks if tick > self.set_up_ticks else 0

    def at(self, tick: int) -> _Position:
        tick -= self.turns_before(tick) * self.turn_ticks
        if found := self._positions.get(tick):
            return found
        places, parts, rest = list[_Place](), self.whole.parts, tick
        while parts:
            for stage in parts:
                if rest < stage.ticks:
                    break
                rest -= stage.ticks
            places.append(_Place(stage, rest // stage.go_ticks, stage.ticks - rest - 1))
            parts, rest = stage.parts, rest % stage.go_ticks
        acting = [depth for depth, place in enumerate(places) if place.stage.who][-1:]
        is_one_side = acting and places[acting[0]].stage.who == "side"
        found = _Position(
            tuple(places), stage.periods[0] if stage.periods[1:] else None, acting[0] if is_one_side else None
        )
        if len(self._positions) < _MAX_MEMOS:
            self._positions[tick] = found
        return found

    def tick_of(self, turn: int, path: Sequence[_Stage], goes: Sequence[int]) -> int:
        """`goes` has a number for each stage of the `path`."""
        tick, above = (turn - 1) * self.turn_ticks, self.whole
        for stage, go in zip(path, goes, strict=True):
            tick += sum(each.ticks for each in above.parts[: above.parts.index(stage)]) + go * stage.go_ticks
            above = stage
        return tick

    def after(self, tick: int, count: int, period: str) -> int:
        """The tick that follows `count` periods, of which the first is the current one or else the next."""
        tick, seen = self._end_of(period, tick), dict[int, tuple[int, int]]()
        while (count := count - 1) > 0:
            if (
                place := tick - self.turns_before(tick) * self.turn_ticks
            ) in seen:  # whole turns can be counted at once
                ticks, periods = tick - seen[place][0], seen[place][1] - count
                tick, count = tick + (count - 1) // periods * ticks, (count - 1) % periods + 1
                seen = {}
            seen[place] = tick, count
            tick = self._end_of(period, tick)
        return tick

    def _end_of(self, period: str, tick: int) -> int:
        """A period that will not come again ends with the current phase."""
        base = self.turns_before(tick) * self.turn_ticks
        if not (end := self._ends.get(key := (period, tick - base))):
            later = self.whole.parts[-1].end_of(period, 0)
            end = self.whole.end_of(period, tick - base) or (self.whole.ticks + later if later else tick - base + 1)
            if len(self._ends) < _MAX_MEMOS:
                self._ends[key] = end
        return base + end
