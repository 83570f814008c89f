"""The state of a game, and actions as transactions.

Every change is written to the action's log before it is made. Reading the log backwards undoes the action, and
reading it forwards explains it. So an action costs what it touches, and the game is never copied.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, TypeVar, cast

from ruledsl.resolver.runtime.errors import _T, InputError, RuleError, _integer, _sequence, _wrong
from ruledsl.resolver.runtime.narrator import _Narrator
from ruledsl.resolver.runtime.pieces import _P, Piece, _joining_order
from ruledsl.resolver.runtime.results import Question, Result, _Entry, _Needs, _Refused

Dice = Sequence[int | str] | None
Answers = Sequence[object] | Callable[[Question], object] | None
_K = TypeVar("_K")
_MAX_WORK = 100_000


class _Engine(_Narrator):
    _KINDS: ClassVar[dict[str, type[Piece]]]
    _INDEXED: ClassVar[tuple[str, ...]] = ()

    def __init__(self, seed: int = 0) -> None:
        self._seed = _integer(seed, "seed")
        self._state: dict[str, Any] = {"tick": 0, "rolled": 0}  # the phases ended and the dice rolled so far
        self._pieces: dict[str, Piece] = {}
        self._by_kind: dict[str, dict[Piece, None]] = {}
        self._holders: dict[tuple[str, object], dict[Piece, None]] = {}
        self._joined = 0
        self._history: list[list[_Entry]] = []
        # The rest belongs to the action under way.
        self._busy = False
        self._log: list[_Entry] = []
        self._dice: list[Any] | None = None
        self._answers: list[Any] | Callable[[Question], object] | None = None
        self._scratch: dict[Any, Any] = {}

    @property
    def pieces(self) -> Mapping[str, Piece]:
        """The pieces that are in play now, by id, in the order in which they joined."""
        return {piece.id: piece for piece in sorted(self._pieces.values(), key=_joining_order)}

    def __getstate__(self) -> object:
        """The pieces' attributes are pickled side by side, since a long chain of references would nest too deeply."""
        return vars(self), [(piece, dict(vars(piece))) for piece in self._pieces.values()]

    def __setstate__(self, state: Any) -> None:
        vars(self).update(state[0])
        for piece, attributes in state[1]:
            vars(piece).update(attributes)

    def piece(self, id: str) -> Piece:
        if not isinstance(id, str) or id not in self._pieces:
            raise InputError(f"no piece has the id {id!r}")
        return self._pieces[id]

    @property
    def turn(self) -> int:
        return self._moment(self._state["tick"])[0]

    def add(self, piece: _P) -> _P:
        """Puts a new piece in play, and returns it."""
        self._be_idle()
        if not isinstance(piece, Piece) or self._KINDS.get(piece.kind) not in type(piece).__mro__:
            raise _wrong("add", f"a piece of one of the kinds {list(self._KINDS)}", piece)
        if piece._order or piece.id in self._pieces:
            raise InputError(
                f"{piece.id!r} has already joined a game" if piece._order else f"the id {piece.id!r} is taken"
            )
        for slot, field in piece._fields.items():
            field.shape.take(vars(piece)[slot], f"{field.name!r} of {piece.id!r}", self)
        self._enter(piece)
        self._history.append([("create", piece, "")])
        return piece

    def undo(self) -> None:
        """Takes back the last action that was done, or the last `add`."""
        self._be_idle()
        if not self._history:
            raise InputError("there is nothing to undo")
        self._rewind(self._history.pop())

    def _be_idle(self) -> None:
        if self._busy:
            raise InputError("the game cannot be changed or saved while one of its actions waits for an answer")

    def _act(self, name: str, body: Callable[..., None], dice: Dice, answers: Answers, *arguments: object) -> Result:
        if self._busy:
            self._be_idle()
        # Both lists are reversed, so that taking the next is a `pop`.
        self._dice = None if dice is None else _sequence(dice, "dice")[::-1]
        self._answers = answers if answers is None or callable(answers) else _sequence(answers, "answers")[::-1]
        self._log = log = [("event", name, *arguments)]
        self._scratch = {}
        self._busy = True
        try:
            body(*arguments)
            if self._dice or (self._answers and isinstance(self._answers, list)):
                where, left = ("dice", self._dice) if self._dice else ("answers", cast(list[Any], self._answers))
                raise InputError(f"{where} has {len(left)} more than the action needs")
        except _Refused as refusal:
            self._rewind(log)
            reasoning = [log[0], *(entry for entry in log if entry[0] in ("answer", "override", "value"))]
            return Result(self, reasoning, "refused", refusal.grounds)
        except _Needs as need:
            self._rewind(log)
            return Result(self, log, "needs", question=need.question)
        except BaseException:
            self._rewind(log)
            raise
        finally:
            self._busy, self._answers = False, None
        self._history.append(log)
        return Result(self, log)

    def _peek(self, work_out: Callable[[_P], _T], piece: _P) -> _T:
        """Works out a value for the host, without adding to any action's log."""
        log, self._log = self._log, []
        try:
            return work_out(piece)
        finally:
            self._log = log

    def _rewind(self, log: list[_Entry]) -> None:
        for entry in reversed(log):
            if entry[0] == "change":
                self._store(entry[1], entry[2], entry[3])
            elif entry[0] == "state":
                _assign(entry[1], entry[2], entry[3])
            elif entry[0] == "create":
                self._leave(entry[1])
                entry[1].__dict__["_order"] = 0
            elif entry[0] == "remove":
                self._enter(entry[1])

    def _set(self, piece: Piece, slot: str, value: object, rule: str, why: int | str = 0) -> None:
        """`why` is the tick at which a temporary change ends, or the cause of one that the clock makes."""
        old = piece.__dict__[slot]
        if value != old and piece._game is self:
            self._log.append(("change", piece, slot, old, value, rule, why))
            self._store(piece, slot, value)

    def _change(self, piece: Piece, slot: str, operation: str, operand: object, rule: str, why: int | str = 0) -> None:
        """The way to change an attribute that can also be changed for a time, or simultaneously."""
        shape = piece._fields[slot].shape
        self._set(piece, slot, shape.fit(shape.apply(vars(piece)[slot], operation, operand)), rule, why)

    def _put(self, table: dict[_K, _T], key: _K, value: _T | None) -> None:
        """Changes something that is no piece's attribute, undoably."""
        self._log.append(("state", table, key, table.get(key), value))
        _assign(table, key, value)

    def _store(self, piece: Piece, slot: str, value: object) -> None:
        if slot in self._INDEXED:
            self._index(piece, slot, piece.__dict__[slot], value)
        piece.__dict__[slot] = value

    def _index(self, piece: Piece, slot: str, old: object, new: object) -> None:
        if old is not None:
            del self._holders[slot, old][piece]
            if not self._holders[slot, old]:
                del self._holders[slot, old]
        if new is not None:
            self._holders.setdefault((slot, new), {})[piece] = None

    def _enter(self, piece: Piece) -> None:
        self._joined += 1
        vars(piece).update(_game=self, _order=piece._order or self._joined)
        self._pieces[piece.id] = piece
        for kind in piece._lineage:
            self._by_kind.setdefault(kind, {})[piece] = None
        for slot in self._INDEXED:
            self._index(piece, slot, None, vars(piece).get(slot))

    def _leave(self, piece: Piece) -> None:
        vars(piece)["_game"] = None
        del self._pieces[piece.id]
        for kind in piece._lineage:
            del self._by_kind[kind][piece]
        for slot in self._INDEXED:
            self._index(piece, slot, vars(piece).get(slot), None)

    def _every(self, kind: type[_P]) -> list[_P]:
        return cast("list[_P]", sorted(self._by_kind.get(kind.kind, ()), key=_joining_order))

    def _holding(self, kind: type[_P], slot: str, value: object) -> list[_P]:
        """The pieces of a kind whose attribute is `value`, found without a scan."""
        holders = self._holders.get((slot, value), ())
        return sorted([piece for piece in holders if isinstance(piece, kind)], key=_joining_order)

    def _tick(self) -> None:
        self._put(self._state, "tick", self._state["tick"] + 1)
        self._log.append(("clock", self._state["tick"]))

    def _until(self, count: int, ticks: int) -> int:
        """The tick that follows `count` periods of so many `ticks`, of which the current one is the first."""
        now: int = self._state["tick"]
        return (now // ticks + count) * ticks

    def _toil(self, rule: str) -> None:
        self._scratch["work"] = self._scratch.get("work", 0) + 1
        if self._scratch["work"] > _MAX_WORK:
            raise RuleError("cascade", (rule,), f"{rule!r} is still going after {_MAX_WORK:,} steps")

    def _overridden(self, rule: str, winner: str) -> bool:
        """Notes why `rule` does not hold."""
        self._log.append(("override", rule, winner))
        return False


def _assign(table: dict[_K, _T], key: _K, value: _T | None) -> None:
    if value is None:
        table.pop(key, None)
    else:
        table[key] = value
