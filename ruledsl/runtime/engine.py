"""Actions as transactions: each is done completely, or changes nothing.

An action starts a new log and a step of the trail. It ends in `_commit`, or if anything is raised in `_roll_back`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from os import urandom as _urandom
from typing import Any, Self, TypeVar

from ruledsl.runtime.clock import _Clock
from ruledsl.runtime.errors import InputError, RuleError, _invalid
from ruledsl.runtime.inputs import _integer, _sequence, _whole
from ruledsl.runtime.pieces import Piece
from ruledsl.runtime.results import _EVALUATIONS, Question, Result, _Entry, _Needs, _Refused

Dice = Sequence[int | str] | None
Answers = Sequence[object] | Callable[[Question], object] | None
_Items = TypeVar("_Items", bound=Collection[Any])
_MAX_REPETITIONS = 100_000
_MAX_STEPS = 100_000_000
_STEPS_PER_ENTRY = 10  # what an entry of the log counts as, since it takes memory


class _Engine(_Clock):
    _adds_dice = False  # whether the seed gives any dice that the action needs beyond those that it is given
    _unsure: Mapping[str, Collection[str]] = {}  # in an apparent game: by action or way, the rules that do not count

    def __init__(self, seed: int | None = None, *, history: bool = True) -> None:
        super().__init__()
        if not isinstance(history, bool):
            raise _invalid("history", "true or false", history)
        self._seed = int.from_bytes(_urandom(8)) if seed is None else _integer(seed, "seed")
        self._no_history = not history
        # The rest belongs to the action under way.
        self._busy = False  # while the host's callback is running
        self._steps = 0
        self._dice: list[Any] | None = None
        self._answers: list[Any] | Callable[[Question], object] | None = None
        self._scratch: dict[Any, Any] = {}  # empty if there is nothing to reset afterwards

    @classmethod
    def _blank(cls, seed: int | None, history: bool) -> Self:
        """A game with nothing in it, to be filled in from another or from a save."""
        return cls(seed, history=history)

    def _records(self) -> list[Piece]:
        """All that has attributes of this game's own."""
        return [*self._pieces.values(), *self._sites()]

    def undo(self) -> None:
        """Takes back the last action that was done, or the last `add`, `edit` or `remove`."""
        if self._busy or self._no_history or not self._trail:
            self._require_idle()
            raise InputError("this game keeps no history" if self._no_history else "there is nothing to undo")
        self._rewind()

    def copy(self, seed: int | None = None, *, history: bool = True) -> Self:
        """An independent game in the same position, whose history starts here. A `seed` starts its dice afresh."""
        self._require_idle()
        clone = self._blank(self._seed if seed is None else seed, history)
        clone._state.update(self._state, rolled=self._state["rolled"] if seed is None else 0)
        clone._copy_from(self, {piece: object.__new__(type(piece)) for piece in self._records()})
        return clone

    def _copy_from(self, original: Self, clones: Mapping[Any, Any]) -> None:
        """Copies the state into this new game. `clones` maps each of the original's pieces to a blank one."""
        for piece, clone in clones.items():
            clone.__dict__.update(piece.__dict__, _game=self)
        self._pieces.update((id, clones[piece]) for id, piece in original._pieces.items())
        self._joined = original._joined
        self._unsorted.update((slot, clones.get(value, value)) for slot, value in original._unsorted)
        for kind, pieces in original._by_kind.items():
            self._by_kind[kind] = dict.fromkeys(map(clones.__getitem__, pieces))
        for (slot, value), pieces in original._holders.items():
            holders = self._holders[slot, clones.get(value, value)] = dict.fromkeys(map(clones.__getitem__, pieces))
            for holder in holders if isinstance(value, Piece) else ():
                holder.__dict__[slot] = clones[value]

    def __copy__(self) -> Self:
        return self.copy(history=not self._no_history)

    def __getstate__(self) -> tuple[dict[str, Any], object]:
        """The pieces' attributes are pickled side by side, since a long chain of references would nest too deeply."""
        self._require_idle()
        own: dict[str, Any] = vars(self) | {"_log": []}
        return own, [(piece, dict(vars(piece))) for piece in self._records()]

    def __setstate__(self, state: Any) -> None:
        vars(self).update(state[0])
        for piece, attributes in state[1]:
            vars(piece).update(attributes)

    def _require_idle(self) -> None:
        if self._busy:
            raise InputError("the game can only be read while one of its actions waits for an answer")

    def _prepare(self, dice: Dice, answers: Answers) -> None:
        self._require_idle()
        self._set_inputs(dice, answers)

    def _set_inputs(self, dice: Dice, answers: Answers) -> None:
        """Both lists are reversed, so that taking the next is a `pop`."""
        self._dice, self._answers = (
            None if dice is None else [_whole(face) for face in reversed(_sequence(dice, "dice"))],
            answers if answers is None or callable(answers) else _sequence(answers, "answers")[::-1],
        )
        self._scratch = {"supplied": True}

    def _commit(self) -> Result:
        if self._scratch:
            self._require_all_used()
            self._record_inputs()
            self._scratch, self._dice, self._answers = {}, None, None
        if self._no_history:
            self._trail.clear()
        self._steps = 0
        result = Result()
        result._game = self
        result._log = self._log
        return result

    def _require_all_used(self) -> None:
        for where, left in (("dice", self._dice), ("answers", self._answers)):
            if left and isinstance(left, list):
                raise InputError(f"{where} has {len(left)} more than the action needs")

    def _record_inputs(self) -> None:
        """Records what a replay cannot recompute: the real dice, and the answers."""
        if self._dice is not None or self._answers is not None:
            rolls = (entry[3] for entry in self._log if entry[0] == "roll" and self._dice is not None)
            answers = [(entry[1].kind, entry[1].name, entry[2]) for entry in self._log if entry[0] == "answer"]
            self._trail.append(("supplies", [face for faces in rolls for face in faces], answers))

    def _roll_back(self, stop: BaseException) -> Result:
        self._rewind()
        self._scratch, self._dice, self._answers, self._steps = {}, None, None, 0
        return self._unfinished(stop)

    def _unfinished(self, stop: BaseException) -> Result:
        if isinstance(stop, _Refused):
            return self._result(self._evaluation_log(), status="refused", _refusals=stop.refusals)
        if isinstance(stop, _Needs):
            return self._result(self._log, status="needs", question=stop.question)
        raise stop

    def _result(self, log: list[_Entry], **parts: object) -> Result:
        result = Result()
        vars(result).update(_game=self, _log=log, **parts)
        return result

    def _evaluation_log(self) -> list[_Entry]:
        return [self._log[0], *(entry for entry in self._log[1:] if entry[0] in ("answer", *_EVALUATIONS))]

    def _counted(self, items: _Items, rule: str, weight: int = 1) -> _Items:
        """Counts the steps of a loop over `items` before it starts. Each round is `weight` steps."""
        self._steps += len(items) * weight
        if self._steps + len(self._log) * _STEPS_PER_ENTRY > _MAX_STEPS:
            raise RuleError("cascade", (rule,), f"{rule!r} is still going after {_MAX_STEPS:,} steps")
        return items

    def _count_steps(self, count: int, rule: str) -> None:
        self._counted(range(count), rule)

    def _count_repetition(self, rule: str) -> None:
        """Counts one round of something that might never end by itself."""
        self._count_steps(1, rule)
        self._scratch["repetitions"] = self._scratch.get("repetitions", 0) + 1
        if self._scratch["repetitions"] > _MAX_REPETITIONS:
            raise RuleError("cascade", (rule,), f"{rule!r} is still going after {_MAX_REPETITIONS:,} steps")

    def _overridden(self, rule: str, winner: str) -> bool:
        """Logs why `rule` does not hold."""
        self._log.append(("override", rule, winner))
        return False
