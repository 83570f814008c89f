"""What one player is told of a result, in a ruleset that hides things.

It is either the whole result, or is made only from the sights before and after the action. Which it is depends on the
rules, and on nothing that the viewer cannot see.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextlib import suppress as _suppress
from copy import deepcopy as _deepcopy
from itertools import pairwise as _pairwise
from typing import Any, ClassVar

from ruledsl.runtime.control import _Control
from ruledsl.runtime.dice import _Rolls
from ruledsl.runtime.errors import _T, InputError, RuleError
from ruledsl.runtime.inputs import _Plain
from ruledsl.runtime.pieces import Piece
from ruledsl.runtime.results import Result, _Entry, _Needs, _plain, _Refusal, _Report
from ruledsl.runtime.secrets import _masked, _pieces_in, _Secrets, _Sight, _Sights

# Marks in a log, which no description shows.
_DRAW_STARTS = "call", "draw"
_OPEN_ENDS = "call", "open event ends"


class _Reporting(_Secrets, _Rolls, _Control):
    # What cannot reach a secret unless an argument has one, with the secret attributes that it uses: the whole of an
    # action, as (action, ""); its own rolls, as (action, "<dice>"); or a refusal against it, as (action, rule).
    # Under "<request>" are the secret attributes that the action can change, and under "<arguments>" and "<rolled>"
    # those that its later arguments and its dice steer. A change to one of its "<signs>" shows who has taken it.
    # A seat's news has "<own dice>" in place of "<dice>", and "<all dice>" for those of its events too.
    _DISCLOSABLE: ClassVar[dict[tuple[str, str], tuple[str, ...]]]
    _OPEN: ClassVar[tuple[str, ...]] = ()  # the events that happen in the open
    _latest: Sequence[_Entry] = ()  # the step that was last done, until it is undone

    def _commit(self) -> Result:
        step = self._last_step()
        result = super()._commit()
        result._trail_step = self._latest = step
        return result

    def _result(self, log: list[_Entry], **parts: object) -> Result:
        return super()._result(log, _trail_step=self._latest, **parts)

    def undo(self) -> None:
        """Takes back the last action that was done, or the last `add`, `edit` or `remove`."""
        super().undo()
        self._latest = []

    def _replace_with(self, other: Any) -> None:
        super()._replace_with(other)
        self._latest = []

    def _draw(self, among: Sequence[_T], rule: str) -> _T:
        if rule in self._OPEN:
            self._log.append(_DRAW_STARTS)
        return super()._draw(among, rule)

    @contextmanager
    def _nested(self, event: str) -> Iterator[None]:
        with super()._nested(event):
            yield
        if event in self._OPEN:
            self._log.append((*_OPEN_ENDS, event))

    def _view_of(self, result: Result, viewer: object, *, is_news: bool = False) -> _Plain:
        """News also tells of an action whose pieces have come into sight, or are known to have left play, by it."""
        viewer, step, is_done = self._viewer_of(result, viewer), result._log[0], result.status == "done"
        after = self._sights(viewer)
        with self._rewound(self._latest if is_done else ()):
            before = self._sights(viewer) if is_done else after
            is_own = self._is_taken_by(viewer, step, before)
        if self._is_told_whole(step, before, after):
            return result.to_dict()
        gone = self._known_to_have_left(viewer, before, step) if is_news else []
        changes = _differences(before, after, gone)
        if is_news and is_done:
            shown = {each: after[each] for each in _pieces_in(step[2:]) if each in after}
            before, after = shown | before, after | {each: before[each] for each in gone}
        is_told = self._is_told(step, before, after, is_known=is_own or (is_done and step[1] in self._OPEN))
        log = [self._as_seen(step, before)] if is_told else []
        if is_done:
            dice = self._dice_told(step, before, after, is_news=is_news) if is_told else ""
            log += [*self._seen_steps(result._log, dice, after | before), *changes, *self._ending(result, after)]
        if result._pause and result._pause[0] == viewer:
            return self._view_of_choice(result, log, before)
        refusals = tuple(self._refusals_told(result, before, is_told=is_told))
        return self._result(log, status=result.status, _refusals=refusals).to_dict()

    def _viewer_of(self, result: Result, viewer: object) -> object:
        """A piece that stands for a player may see the result by which it has left play."""
        self._require_idle()
        if result._domain:
            raise InputError("a value that has been read has no views")
        if result._trail_step is not self._latest:
            raise InputError("the game has changed since this result, so its views can no longer be worked out")
        has_left = isinstance(viewer, Piece) and any(entry[:2] == ("remove", viewer) for entry in result._log)
        return viewer if has_left else self._viewer(viewer)

    def _is_taken_by(self, viewer: object, step: _Entry, sights: _Sights) -> bool:
        return len(step) > 2 and self._players_behind(step[2], sights) == {viewer}

    def _is_told_whole(self, step: _Entry, before: _Sights, after: _Sights) -> bool:
        tag, action, *arguments = step
        is_named = tag == "event" and all(_masked(each, before) is each for each in _pieces_in(arguments))
        return is_named and all(self._is_disclosable(action, "", arguments, sights) for sights in (before, after))

    def _is_told(self, step: _Entry, before: _Sights, after: _Sights, *, is_known: bool) -> bool:
        """Whether the viewer learns of the action. One that `is_known` needs only its pieces to be in sight."""
        tag, action, *arguments = step
        is_seen = tag == "event" and all(each in before for each in _pieces_in(arguments))
        return is_seen and (is_known or self._is_public(action, arguments, before, after))

    def _dice_told(self, step: _Entry, before: _Sights, after: _Sights, *, is_news: bool) -> str:
        """Of an action that is told: `all` of them, its `own`, those that it rolls in the `open`, or none."""
        _, action, *arguments = step
        is_plain = is_news and self._is_open(action, "<request>", arguments, before, after)
        if is_plain and self._is_disclosable(action, "<all dice>", arguments, before):
            return "all"
        is_harmless = self._is_open(action, "<rolled>", arguments, before, after)
        if is_harmless and self._is_disclosable(action, "<own dice>" if is_news else "<dice>", arguments, before):
            return "own"
        return "open" if action in self._OPEN else ""

    def _seen_steps(self, log: Sequence[_Entry], dice: str, sights: _Sights) -> Iterator[_Entry]:
        """The `dice` of the action, and the events in the open with theirs. A draw is not made in the open: its die
        would tell how many there were to draw from, and which it was."""
        action = log[0][1] if dice else ""
        is_seen = {action: [bool(dice)]}  # for each time that an event is under way, the innermost last
        for previous, entry in _pairwise(log):
            if entry[0] == "event" and entry[1] in self._OPEN:
                is_seen.setdefault(entry[1], []).append(all(each in sights for each in _pieces_in(entry[2:])))
                if is_seen[entry[1]][-1]:
                    yield self._as_seen(entry, sights)
            elif entry[:2] == _OPEN_ENDS:
                del is_seen.get(entry[2], [])[-1:]
            elif entry[0] in ("roll", "keep"):
                is_harmless = previous != _DRAW_STARTS or (dice == "own" and entry[1] == action)
                if dice == "all" or (is_harmless and any(is_seen.get(entry[1], ())[-1:])):
                    yield entry

    def _ending(self, result: Result, after: _Sights) -> Iterator[_Entry]:
        """The clock's moves, and the winners who are in sight."""
        yield from (entry for entry in result._log if entry[0] == "clock")
        names = (entry[2] and self._known_as(entry[2], after) for entry in result._log if entry[0] == "win")
        yield from (("win", "", name or None) for name in names if name or not self.winners)

    def _refusals_told(self, result: Result, sights: _Sights, *, is_told: bool) -> Iterator[_Refusal]:
        _, action, *arguments = result._log[0]
        for rule, text, about in result._refusals:
            if rule == "game over" or (is_told and self._is_disclosable(action, rule, [*arguments, *about], sights)):
                yield rule, text, tuple(_masked(each, sights) for each in about)

    def _view_of_choice(self, result: Result, log: list[_Entry], before: _Sights) -> _Plain:
        """For the player who is to make it, with what they see at that moment."""
        assert result.question and result._pause
        _, sights, view = result._pause
        given = result.question.options or ()
        pieces = [sight.mask for piece, sight in sights.items() if piece in given]
        options = (*pieces, *(each for each in given if not isinstance(each, Piece)))
        chooser = _masked(result.question.chooser, sights) or result.question.chooser
        text = self._WORDS["choice"].format(self._term(chooser))
        question = result.question._replace(options=options, chooser=chooser, text=text)
        told = self._result([*log, *_differences(before, sights)], status=result.status, question=question)
        return told.to_dict() | {"view": _deepcopy(view)}

    def _as_seen(self, event: _Entry, sights: _Sights) -> _Entry:
        pairs = zip(self._SIGNATURES[event[1]].fields, event[2:], strict=True)
        return *event[:2], *(field.domain.told(_masked(each, sights)) for field, each in pairs)

    def _roll_back(self, stop: BaseException) -> Result:
        """A choice is made in the position that the action has come to, which is about to be taken back."""
        pause = None
        if isinstance(stop, _Needs) and stop.question.kind == "choice":
            with _suppress(RuleError):
                if viewer := self._owner(stop.question.chooser):
                    pause = viewer, self._sights(viewer), self.view(viewer)
        result = super()._roll_back(stop)
        result._pause = pause
        return result

    def _known_to_have_left(self, viewer: object, before: _Sights, step: _Entry) -> list[Piece]:
        """The pieces that are out of play, and could not have gone out of the viewer's sight in any other way."""
        return []

    def _is_public(self, action: str, arguments: Sequence[Any], before: _Sights, after: _Sights) -> bool:
        """An action that can change a secret is itself one, unless the viewer can see anyway who has taken it."""
        if action in ("end phase", "end turn") or self._is_open(action, "<request>", arguments, before, after):
            return True
        signs = self._DISCLOSABLE.get((action, "<signs>"), ())
        if not signs or arguments[0] not in before or arguments[0] not in after:
            return False
        old, new = before[arguments[0]].values, after[arguments[0]].values
        is_evident = any(old[slot] != new[slot] for slot in signs if slot in old and slot in new)
        return is_evident and self._is_open(action, "<arguments>", arguments, before, after)

    def _is_open(self, action: str, part: str, arguments: Sequence[object], *moments: _Sights) -> bool:
        """Whether the viewer sees all that this part of the action can steer."""
        uses_no_secret = self._DISCLOSABLE.get((action, part)) == ()
        return uses_no_secret or all(self._is_disclosable(action, part, arguments, sights) for sights in moments)

    def _describe_sight(self, piece: Piece, is_seen: bool, has_left: bool = False) -> _Report:
        """The viewer may not be able to tell whether a piece has left play or only hidden itself."""
        sentence = self._WORDS["seen" if is_seen else "remove" if has_left else "unseen"].format(piece.id)
        return {"piece": piece.id, "kind": piece.kind, "seen": is_seen}, sentence

    def _is_disclosable(self, action: str, rule: str, arguments: Sequence[object], sights: _Sights) -> bool:
        uses = self._DISCLOSABLE.get((action, rule))
        return uses is not None and all(
            piece in sights
            and not sights[piece].is_disguised
            and all(slot in sights[piece].values for slot in uses if slot in piece._fields)
            for piece in _pieces_in(arguments)
        )


def _differences(
    before: Mapping[Piece, _Sight], after: Mapping[Piece, _Sight], gone: Sequence[Piece] = ()
) -> list[_Entry]:
    left = [before[each].mask for each in gone]
    old, new = ({(each.mask._key, each.mask.id): each for each in sights.values()} for sights in (before, after))
    log: list[_Entry] = [
        ("sight", sight.mask, False, sight.mask in left) for name, sight in old.items() if name not in new
    ]
    for name, (mask, values, _) in new.items():
        was = old[name].values if name in old else {}
        changed = (slot for slot in values if slot in was and _plain(was[slot]) != _plain(values[slot]))
        log += [("change", mask, slot, was[slot], values[slot], "", 0) for slot in changed]
        log += [] if name in old else [("sight", mask, True)]
    return log
