"""The clock: where a game is in its schedule, and the walk from one phase to the next.

A walk leaves the stages that end, from the inside out, moves the tick, and enters those that start. It pauses at each
*moment* that the rules have a use for, such as `turn ends`, since what they do then may decide where it goes next.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from ruledsl.runtime.errors import InputError, _invalid
from ruledsl.runtime.inputs import _integer, _one_of, _parts, _sequence
from ruledsl.runtime.results import _Report
from ruledsl.runtime.schedule import _Schedule, _Stage
from ruledsl.runtime.store import _Store

_MOMENT = ("turn", "side", "phase", "occurrence", "goes")


class _Walk(NamedTuple):
    """After its `moments`, it goes on with the method `then`, for the stage at `depth`. The periods that have `ended`
    are reset once the tick has moved."""

    moments: tuple[str, ...]
    then: str
    depth: int
    ended: tuple[str, ...] = ()


class _Clock(_Store):
    _SCHEDULE: _Schedule  # a game that only some sides take part in has its own
    _MOMENTS: ClassVar[tuple[str, ...]] = ()

    @property
    def turn(self) -> int:
        return self._SCHEDULE.turns_before(self._state["tick"]) + 1

    def _phase(self) -> str | None:
        return self._SCHEDULE.at(self._state["tick"]).phase

    def _side(self) -> str | None:
        places, _, acting = self._SCHEDULE.at(self._state["tick"])
        return None if acting is None else self._side_at(places[acting].stage, places[acting].go, acting)

    def _side_at(self, stage: _Stage, go: int, depth: int) -> str:
        return self._side_from(stage.first, stage, go)

    def _side_from(self, first: int, stage: _Stage, go: int) -> str:
        """Whose `go` it is, counting from the side with the index `first`, or from the next that takes part."""
        sides = self._playing()
        if stage.alone:
            return self._SIDES[first]
        if first and sides is not self._SIDES:
            first = sum(each in sides for each in self._SIDES[:first])
        return sides[(first + go) % len(sides)]

    def _set_side(self, side: str) -> None:
        """Here the tick says whose go it is."""

    def _playing(self) -> tuple[str, ...]:
        """The sides that take part in this game."""
        return self._SIDES

    def _until(self, count: int, period: str) -> int:
        """The tick that follows `count` periods, of which the current one is the first."""
        return self._SCHEDULE.after(self._state["tick"], count, period)

    def _is_last_phase(self) -> bool:
        return self._until(1, "turn") == self._until(1, "phase")

    def _is_still(self, turn: int) -> bool:
        return self.turn == turn

    # The walk

    def _set_off(self) -> _Walk | None:
        return self._walk_on(_Walk((), "_leave_stage", len(self._SCHEDULE.at(self._state["tick"]).places) - 1))

    def _walk_on(self, walk: _Walk) -> _Walk | None:
        """Past the walk's first moment to the next one, or with None to the start of a phase."""
        moments, then, depth, ended = walk
        moments = moments[1:]
        while not moments and then:
            moments, then, depth, ended = getattr(self, then)(depth, ended)
            moments = tuple(filter(self._MOMENTS.__contains__, moments))
        return _Walk(moments, then, depth, ended) if moments else None

    def _leave_stage(self, depth: int, ended: tuple[str, ...]) -> _Walk:
        periods = self._SCHEDULE.at(self._state["tick"]).places[depth].stage.periods
        return _Walk(tuple(f"{each} ends" for each in periods), "_follow_stage", depth, ended + periods)

    def _follow_stage(self, depth: int, ended: tuple[str, ...]) -> _Walk:
        places = self._SCHEDULE.at(self._state["tick"]).places
        if depth and places[depth].left == places[depth - 1].left:
            return _Walk((), "_leave_stage", depth - 1, ended)
        self._tick(self._state["tick"] + places[depth].left + 1)
        return _Walk(tuple(f"{each} resets" for each in ended), "_enter_stage", depth)

    def _enter_stage(self, depth: int, ended: tuple[str, ...]) -> _Walk:
        periods = self._SCHEDULE.at(self._state["tick"]).places[depth].stage.periods
        return _Walk(tuple(f"{each} starts" for each in reversed(periods)), "_descend", depth)

    def _descend(self, depth: int, ended: tuple[str, ...]) -> _Walk:
        is_phase = depth + 1 == len(self._SCHEDULE.at(self._state["tick"]).places)
        return _Walk((), "" if is_phase else "_enter_stage", depth + 1)

    def _tick(self, now: int) -> None:
        self._put(self._state, "tick", now)
        self._log.append(("clock", now))

    # As plain data

    def _time_at(self, tick: int, side: str | None = None) -> _Report:
        """If rules decide who goes first, the side is known only now, or if it is given."""
        places, phase, acting = self._SCHEDULE.at(tick)
        if acting is not None and not side and (tick == self._state["tick"] or not places[acting].stage.lead):
            side = self._side_at(places[acting].stage, places[acting].go, acting)
        named = {key: value for key, value in (("side", side), ("phase", phase)) if value}
        data: dict[str, Any] = {"turn": self._SCHEDULE.turns_before(tick) + 1, **named}
        if self._tick_at(data, "") != tick:
            path = tuple(place.stage for place in places)
            data["occurrence"] = self._paths(phase).index(path) + 1
            data["goes"] = [place.go + 1 for place in places if place.stage.goes > 1]
        return data, ", ".join([self._WORDS["turn"].format(data["turn"]), *map(self._term, named.values())])

    def _describe_clock(self, tick: int, side: str | None = None) -> _Report:
        data, moment = self._time_at(tick, side)
        return data, self._WORDS["clock"].format(moment)

    def _paths(self, phase: str | None) -> list[tuple[_Stage, ...]]:
        return [path[1:] for path in self._SCHEDULE.whole.paths() if phase in (None, path[-1].periods[0])]

    def _read_clock(self, data: object, where: str) -> int:
        moment = _parts(data, where, _MOMENT)
        for part, names in (("side", self._SIDES), ("phase", self._PHASES)):
            if part in moment and not names:
                raise InputError(f"{where} has a {part!r}, but these rules have none")
            if part in moment:
                moment[part] = _one_of(moment[part], f"{where}.{part}", names)
        moment["turn"] = _integer(moment.get("turn", 1), f"{where}.turn", 1)
        if (tick := self._tick_at(moment, where)) is None:
            raise _invalid(where, "a moment that the sequence of play has", data)
        return tick

    def _tick_at(self, moment: dict[str, Any], where: str) -> int | None:
        """The first that fits."""
        paths = self._paths(moment.get("phase"))
        if "occurrence" in moment:
            paths = paths[_integer(moment["occurrence"], f"{where}.occurrence", 1) - 1 :][:1]
        given = [_integer(go, f"{where}.goes", 1) - 1 for go in _sequence(moment.get("goes", ()), f"{where}.goes")]
        for path in paths:
            goes = self._goes(path, given, moment.get("side"))
            if goes and (moment["turn"] == 1 or "turn" in path[0].periods):
                return self._SCHEDULE.tick_of(moment["turn"], path, goes)
        return None

    def _goes(self, path: Sequence[_Stage], given: Sequence[int], side: str | None) -> list[int] | None:
        """The go of each stage, by those that are `given` or else by the side. None if they do not fit the path."""
        repeated = [stage for stage in path if stage.goes > 1]
        if given and len(given) != len(repeated):
            return None
        goes = dict(zip(repeated, given, strict=False))
        acting = next((stage for stage in reversed(path) if stage.who), None)
        if side and (not acting or acting.who != "side"):
            return None
        if side and acting and not acting.lead:
            tried = [goes[acting]] if acting in goes else range(len(self._SIDES))
            if (go := next((go for go in tried if self._side_from(acting.first, acting, go) == side), None)) is None:
                return None
            goes[acting] = go
        return [goes.get(stage, 0) for stage in path] if all(go < each.goes for each, go in goes.items()) else None
