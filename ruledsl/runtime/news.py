"""What each player has been told of the decisions that were made at seats."""

from __future__ import annotations

from collections.abc import Mapping
from copy import deepcopy as _deepcopy
from itertools import takewhile as _takewhile

from ruledsl.runtime.inputs import _Plain
from ruledsl.runtime.menus import _Menus
from ruledsl.runtime.results import Result


class _News:
    """One player's. Each entry has the next number, so that a reader can ask for what is new although an earlier
    entry has been replaced or withdrawn. A result that everyone may know is turned into plain data only when read."""

    def __init__(self) -> None:
        self.count = 0
        self._entries: list[tuple[int, Result | _Plain]] = []
        self._ends_held = False

    def add(self, told: Result | _Plain, *, is_held: bool = False) -> None:
        self.drop_held()
        self.count += 1
        self._entries.append((self.count, told))
        self._ends_held = is_held

    def drop_held(self) -> None:
        if self._ends_held:
            self._entries.pop()
        self._ends_held = False

    def withdraw(self, since: int, last: int) -> None:
        self.drop_held()
        self._entries = [each for each in self._entries if not since < each[0] <= last]
        self.add({"status": "undone"})

    def since(self, number: int) -> list[_Plain]:
        latest = [*_takewhile(lambda entry: entry[0] > number, reversed(self._entries))][::-1]
        return [{"number": at, **(_deepcopy(e) if isinstance(e, Mapping) else e.to_dict())} for at, e in latest]


class _Telling(_Menus):
    _news: Mapping[str, _News] = {}

    def _told(self, result: Result, player: str) -> Result | _Plain | None:
        return result.to_dict() | {"question": self._question_for(player)} if self._hold else result

    def _tell(self, result: Result) -> None:
        if not self._no_history and result._log[0][0] == "event":
            self._news = {**{each: _News() for each in self._players()}, **self._news}
            for player in self._players():
                (news := self._news[player]).drop_held()
                if told := self._told(result, player):
                    news.add(told, is_held=bool(self._hold))
