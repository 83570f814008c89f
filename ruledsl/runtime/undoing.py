"""A player's undo.

Where several act at once, others may have decided in secret since. To refuse the undo would tell of that. So their
decisions are taken back too, and made again.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress as _suppress
from typing import NamedTuple

from ruledsl.runtime.errors import InputError, RuleError
from ruledsl.runtime.holding import _Hold
from ruledsl.runtime.menus import _Moment
from ruledsl.runtime.news import _Telling
from ruledsl.runtime.results import _Entry, _plain


class _Before(NamedTuple):
    """How things stood before a decision. `start` is the length of the trail without any action that was held, and
    `counts` has that of each player's news."""

    marks: tuple[_Mark, ...]
    moment: _Moment
    hold: _Hold | None
    counts: Mapping[str, int]
    start: int


class _Mark(NamedTuple):
    """One decision. It led from a trail of the length `start`, with any question that was held, to one of the length
    `end` with the entry `last`. `told` has, for each player who heard of it, their count of news before and after."""

    player: str
    is_final: bool
    hold: _Hold | None
    moment: _Moment
    told: Mapping[str, tuple[int, int]]
    start: int
    end: int
    last: _Entry


def _outcome_of(entries: Sequence[_Entry]) -> list[object]:
    """What a part of the trail has done to the pieces and the dice."""
    kept = (e for e in entries if e[0] in ("change", "create", "remove") or (e[0] == "state" and e[2] == "rolled"))
    return [(entry[0], *map(_plain, entry[1:] if entry[0] != "state" else entry[2:])) for entry in kept]


class _Undoing(_Telling):
    _marks: tuple[_Mark, ...] = ()  # one after the other, as far back as anyone could still undo

    def _unbroken_marks(self) -> tuple[_Mark, ...]:
        """There are none once the umpire has done something."""
        marks = self._marks
        return marks if marks and marks[-1].end == len(self._trail) and marks[-1].last is self._trail[-1] else ()

    def _before_decision(self) -> _Before:
        counts = {name: each.count for name, each in self._news.items()}
        start = len(self._trail) - (len(self._last_step()) if self._hold else 0)
        return _Before(self._unbroken_marks(), self._now(), self._hold, counts, start)

    def _add_mark(self, player: str, before: _Before, *, is_final: bool) -> None:
        earlier, hold = before.marks, before.hold
        if self._no_history or not self._trail:
            return
        counts = ((name, before.counts.get(name, 0), each.count) for name, each in self._news.items())
        told = {name: (old, new) for name, old, new in counts if new > old}
        moment = _Moment([], 0, before.moment.drafts, before.moment.barred)
        mark = _Mark(player, is_final, hold, moment, told, before.start, len(self._trail), self._trail[-1])
        stopped = {*told, player} if is_final else told.keys() - {player}
        first = next((at for at, each in enumerate(earlier) if each.player not in stopped), len(earlier))
        self._marks = (*earlier[first:], mark)

    def _take_back(self, player: str) -> bool:
        """Undoes the player's last decision, if it has shown them nothing and they know of none since."""
        moment, marks = self._now(), self._unbroken_marks()
        if draft := moment.drafts.get(player, ()) if not self._hold else ():
            self._renew({**moment.drafts, player: draft[:-1]}, moment.barred)
            return True
        at = max((at for at, each in enumerate(marks) if each.player == player or player in each.told), default=None)
        if (
            at is None
            or (mark := marks[at]).player != player
            or mark.is_final
            or (marks[at + 1 :] and any(e.hold for e in marks[at:]))
        ):
            return False
        if (later := self._remade(mark.start, marks[at + 1 :])) is None:
            self._marks = marks
            self._renew(moment.drafts, moment.barred)
            return False
        for name, (old, new) in mark.told.items():
            self._news[name].withdraw(old, new)
        earlier = marks[:at]
        if mark.hold:  # the action is run again, so the decision before this one now ends with another entry
            self._tell(self._run_attempt(mark.hold.attempt))
            earlier = (*earlier[:-1], *(each._replace(last=self._trail[-1]) for each in earlier[-1:]))
        self._marks = (*earlier, *later)
        untold = {name: own for name, own in moment.barred.items() if name != player and name not in mark.told}
        self._renew({**moment.drafts, player: mark.moment.drafts.get(player, ())}, {**mark.moment.barred, **untold})
        return True

    def _remade(self, start: int, later: Sequence[_Mark]) -> list[_Mark] | None:
        """Takes the trail back to `start`, and makes the `later` decisions again. If one of those now comes out
        otherwise, it gives None and leaves the game as it was."""
        old, steps = self._trail[start:], [self._trail[each.start : each.end] for each in later]
        requests, remade = [self._requests(each) for each in steps], list[_Mark]()
        self._back_to(start)
        with _suppress(InputError, RuleError):
            for mark, step, own in zip(later, steps, requests, strict=True):
                first = len(self._trail)
                results = [self._replay_request(each) for each in own]
                if any(e and e.status != "done" for e in results) or _outcome_of(self._trail[first:]) != _outcome_of(
                    step
                ):
                    break
                remade.append(mark._replace(start=first, end=len(self._trail), last=(self._trail or [()])[-1]))
        if len(remade) == len(later):
            return remade
        self._back_to(start)
        for entry in old:
            self._apply(entry, True)
        self._trail += old
        return None

    def _back_to(self, length: int) -> None:
        while len(self._trail) > length:
            self.undo()
