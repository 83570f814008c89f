"""Games that start from a scenario.

Such a game is made with its pieces in place, but has not started. Its first `end phase` raises `game starts` and enters
the first phase, so what happens then is an action like any other: it can roll, ask, and be replayed.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, Self

from ruledsl.runtime.armies import _require_allowed_army, _with_army
from ruledsl.runtime.clock import _Walk
from ruledsl.runtime.domains import _YesNo
from ruledsl.runtime.inputs import _one_of, _Plain, _record
from ruledsl.runtime.lifecycle import _Creation, _Victory
from ruledsl.runtime.seats import _Seats
from ruledsl.runtime.sequence import _Sequence


class _Scenario(NamedTuple):
    """`pieces` are as in a saved game, and `created` counts those of each kind that have a number for a name.
    `armies` has each side that brings an army list, with the title of the one that is among the pieces."""

    pieces: Mapping[str, Any]
    created: Mapping[str, int]
    map: str = ""
    sides: tuple[str, ...] = ()
    length: int = 0
    armies: tuple[tuple[str, str], ...] = ()


class _Scenarios(_Sequence, _Victory, _Creation, _Seats):
    _SCENARIOS: ClassVar[dict[str, _Scenario]]
    _ARMY_LISTS: ClassVar[dict[str, dict[str, _Plain]]] = {}  # the pieces of each, for each side

    @classmethod
    def _set_up(cls, title: str | None = None, armies: object = None) -> _Plain:
        """The saved game of a scenario that is about to start."""
        title = next(iter(cls._SCENARIOS)) if title is None else _one_of(title, "the title", cls._SCENARIOS)
        own = cls._SCENARIOS[title]
        pieces, brought = own.pieces, dict(own.armies)
        for side, wanted in _record({} if armies is None else armies, "armies", brought).items():
            other = _one_of(wanted, f"the army list of {side!r}", cls._ARMY_LISTS)
            pieces = _with_army(pieces, *(cls._ARMY_LISTS[each][side] for each in (brought[side], other)))
        saved = {"scenario": title, "started": False, "pieces": pieces, "created": own.created}
        return saved | ({"map": own.map} if own.map else {})

    @classmethod
    def _from_scenario(cls, title: str | None, seed: int | None, history: bool, armies: object = None) -> Self:
        game = cls.from_dict(saved := cls._set_up(title, armies), seed, history=history)
        for side, _ in cls._SCENARIOS[saved["scenario"]].armies:
            _require_allowed_army(game, side)
        game._start()
        return game

    def _scenario(self) -> str | None:
        return self._state.get("scenario")

    def _has_started(self) -> bool:
        return "waits to start" not in self._state

    def _playing(self) -> tuple[str, ...]:
        return ((title := self._scenario()) and self._SCENARIOS[title].sides) or self._SIDES

    def _is_still(self, turn: int) -> bool:
        return super()._is_still(turn) and not (self.over and self._scenario())

    def _set_off(self) -> _Walk | None:
        if self._has_started():
            return super()._set_off()
        self._put(self._state, "waits to start", None)
        self._log[:] = ("call", {}), ("clock", 0)  # no phase ends
        return self._walk_on(_Walk((), "_start_game", 0))

    def _start_game(self, depth: int, ended: tuple[str, ...]) -> _Walk:
        self._put(self._state, "depth", -1)
        return _Walk(("game starts",), "_enter_stage", 0)

    def _walk_on(self, walk: _Walk) -> _Walk | None:
        """The clock stops where the game is decided."""
        return super()._walk_on(_Walk((), "", 0) if self.over and self._scenario() else walk)

    def _follow_stage(self, depth: int, ended: tuple[str, ...]) -> _Walk:
        if (
            not depth
            and "turn" in ended
            and (title := self._scenario())
            and 0 < self._SCENARIOS[title].length <= self.turn
        ):
            return _Walk(("game ends",), "_end_in_draw", depth)
        return super()._follow_stage(depth, ended)

    def _end_in_draw(self, depth: int, ended: tuple[str, ...]) -> _Walk:
        self._win(None, self._state["scenario"])
        return _Walk((), "", depth)

    def _copy_from(self, original: Self, clones: Mapping[Any, Any]) -> None:
        super()._copy_from(original, clones)
        self._SCHEDULE = original._SCHEDULE

    def _restore(self, data: Mapping[str, Any]) -> None:
        """What a moment means depends on how many sides take part."""
        if "scenario" in data:
            self._state["scenario"] = _one_of(data["scenario"], "scenario", self._SCENARIOS)
        self._SCHEDULE = type(self)._SCHEDULE.for_sides(len(self._playing()))
        super()._restore(data)

    def _save_scenario(self) -> _Plain:
        return {"scenario": self._scenario()} | ({} if self._has_started() else {"started": False})

    def _load_scenario(self, game: _Plain) -> None:
        if not _YesNo().take(game.get("started", True), "started"):
            self._state["waits to start"], self._state["tick"] = True, 0
