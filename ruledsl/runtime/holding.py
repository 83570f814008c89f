"""Held questions: an action that a seat has taken stops at its question, and the game stays at that moment.

Its step of the trail is left open. To go on, the step is taken back and the action is run again with one more answer.
The dice are a counter, so they fall as before. A save has the position before the action, and how to get back here.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy as _deepcopy
from typing import Any, NamedTuple, Self

from ruledsl.runtime.errors import InputError, RuleError
from ruledsl.runtime.inputs import _one_of, _parts, _Plain, _record, _sequence
from ruledsl.runtime.players import _Players
from ruledsl.runtime.results import Question, Result, _Needs


class _Attempt(NamedTuple):
    """A player's action, as plain data. `dice` are those that had been seen when the game was given another seed."""

    player: str
    action: str
    args: _Plain
    answers: tuple[object, ...] = ()
    dice: tuple[Any, ...] = ()

    def plain(self) -> _Plain:
        request = {"action": self.action, "args": self.args}
        data = {"player": self.player, "request": request, "answers": list(self.answers)}
        return _deepcopy(data | ({"dice": list(self.dice)} if self.dice else {}))


class _Hold(NamedTuple):
    """`asked` is the player who must answer, and `faces` has the dice that the action has rolled so far. If the
    question offers a reaction, `reaction` has its arguments."""

    attempt: _Attempt
    question: Question
    asked: str
    faces: tuple[Any, ...]
    reaction: tuple[object, ...] | None


def _faces_of(result: Result) -> tuple[Any, ...]:
    return tuple(face for entry in result._log if entry[0] == "roll" for face in entry[3])


class _Holding(_Players):
    _hold: _Hold | None = None
    _reaction: tuple[object, ...] | None = None
    _may_hold = False  # while an action is taken for a seat

    def _due(self) -> tuple[str, ...]:
        return (self._hold.asked,) if self._hold else super()._due()

    def _require_idle(self) -> None:
        if self._hold and self._busy:
            raise InputError(f"the game is held until {self._hold.asked!r} answers a question")
        super()._require_idle()

    def _roll_back(self, stop: BaseException) -> Result:
        if not (self._may_hold and isinstance(stop, _Needs)):
            return super()._roll_back(stop)
        self._scratch, self._dice, self._answers, self._steps = {}, None, None, 0
        self._reaction = stop.reaction
        return self._unfinished(stop)

    def _act(
        self,
        player: str,
        action: str,
        arguments: Sequence[object],
        answers: tuple[object, ...] = (),
        dice: tuple[Any, ...] = (),
    ) -> Result:
        """Takes an action, and holds the game if it comes to a question."""
        self._may_hold, self._adds_dice = True, bool(dice)
        try:
            result = self._method(action)(*arguments, dice=dice or None, answers=answers or None)
        finally:
            self._may_hold = self._adds_dice = False
        if question := result.question:
            try:
                asked = self._asked(question.chooser, player)
            except RuleError:
                self._rewind()
                raise
            attempt = _Attempt(player, action, self._request_for(action, result._log[0][2:])["args"], answers, dice)
            self._hold = _Hold(attempt, question, asked, _faces_of(result), self._reaction)
            self._busy = True
        return result

    def _asked(self, chooser: object, acting: str) -> str:
        owners = self._players_of(chooser) or [acting]
        return acting if acting in owners else owners[0]

    def _run_attempt(self, attempt: _Attempt) -> Result:
        player, action, args, answers, dice = attempt
        return self._act(player, action, self._arguments(action, args), answers, dice)

    def _release(self) -> None:
        """Takes back the action that is held."""
        self._hold, self._busy = None, False
        self._rewind()

    def undo(self) -> None:
        """Takes back the last action that was done or is held, or the last `add`, `edit` or `remove`."""
        if self._hold:
            self._release()
        else:
            super().undo()

    @contextmanager
    def _before_hold(self) -> Iterator[None]:
        """Temporarily puts the game where it was before the action that is held."""
        hold, step = self._hold, self._last_step()
        del self._trail[-len(step) :]
        self._hold, self._busy = None, False
        try:
            with self._rewound(step):
                yield
        finally:
            self._trail += step
            self._hold, self._busy = hold, True

    # Saving, copying and replaying

    def _read_attempt(self, data: object, where: str) -> _Attempt:
        given = _parts(data, where, ("call", "player", "request", "answers", "dice"), ("player", "request"))
        request = _parts(given["request"], f"{where}.request", ("action", "args"), ("action",))
        return _Attempt(
            _one_of(given["player"], f"{where}.player", self._players()),
            _one_of(request["action"], f"{where}.request.action", self._ACTIONS),
            _record(request.get("args", {}), f"{where}.request.args"),
            tuple(_sequence(given.get("answers", ()), f"{where}.answers")),
            tuple(_sequence(given.get("dice", ()), f"{where}.dice")),
        )

    def _hold_again(self, attempt: _Attempt) -> Result:
        try:
            result = self._run_attempt(attempt)
        except (InputError, RuleError) as error:
            raise InputError(f"the action that is held fails: {error}") from None
        if not self._hold:
            raise InputError(f"the action that is held comes to no question, but is {result.status}")
        return result

    def to_dict(self) -> dict[str, Any]:
        """The game as plain data, from which `from_dict` goes on exactly as this one would."""
        if not (hold := self._hold):
            return super().to_dict()
        with self._before_hold():
            return super().to_dict() | {"held": hold.attempt.plain()}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], seed: int | None = None, *, history: bool = True) -> Self:
        """A game from plain data. A `seed` starts the dice afresh, in place of the saved ones."""
        rest = _record(data, "the game")
        if (held := rest.pop("held", None)) is None:
            return super().from_dict(rest, seed, history=history)
        game = super().from_dict(rest, None, history=history)
        game._hold_again(game._read_attempt(held, "held"))
        return game if seed is None else game.copy(seed, history=history)

    def copy(self, seed: int | None = None, *, history: bool = True) -> Self:
        """An independent game in the same position, whose history starts here. A `seed` starts its dice afresh."""
        if not (hold := self._hold):
            return super().copy(seed, history=history)
        with self._before_hold():
            clone = super().copy(seed, history=history)
        clone._hold_again(hold.attempt if seed is None else hold.attempt._replace(dice=hold.faces))
        return clone

    def log(self) -> dict[str, Any]:
        """The game's history as plain data, which `replay` turns into the same game."""
        if not (hold := self._hold):
            return super().log()
        with self._before_hold():
            log = super().log()
        log["requests"].append({"call": "hold", **hold.attempt.plain()})
        log["end"]["held"] = hold.attempt.plain()
        return log

    def _replay_request(self, request: object) -> Result | None:
        call = _record(request, "the request").get("call")
        if call == "finish":
            return self._finish(_parts(request, "the request", ("call", "player"), ("player",))["player"])
        if call != "hold":
            return super()._replay_request(request)
        self._hold_again(self._read_attempt(request, "the request"))
        return None

    def _replace_with(self, other: Self) -> None:
        if self._hold:
            self._release()
        super()._replace_with(other)

    def __getstate__(self) -> tuple[dict[str, Any], object]:
        busy = self._busy
        self._busy = busy and not self._hold
        try:
            own, attributes = super().__getstate__()
        finally:
            self._busy = busy
        return own | {"_busy": busy}, attributes
