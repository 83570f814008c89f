"""Pieces that rules create and remove, and the end of the game."""

from __future__ import annotations

from collections.abc import Callable

from ruledsl.resolver.runtime.engine import Answers, Dice
from ruledsl.resolver.runtime.errors import RuleError, _integer, _record, _sequence, _wrong
from ruledsl.resolver.runtime.exchange import _Exchange
from ruledsl.resolver.runtime.pieces import _P, Piece, _joining_order
from ruledsl.resolver.runtime.results import Result, _plain, _Told


class _Creation(_Exchange):
    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self._created: dict[str, int] = {}

    def _new_id(self, kind: str) -> str:
        number = self._created.get(kind, 0) + 1
        while f"{kind} {number}" in self._pieces:
            number += 1
        self._put(self._created, kind, number)
        return f"{kind} {number}"

    def _create(self, piece: Piece, rule: str) -> None:
        self._toil(rule)
        self._log.append(("create", piece, rule))
        self._enter(piece)

    def _tell_create(self, piece: Piece, rule: str) -> _Told:
        sentence = self._WORDS["create"].format(piece.id)
        return {"piece": piece.id, "kind": piece.kind, "rule": rule}, f"{sentence} ({self._cite(rule)})"

    def _save_created(self) -> object:
        return dict(sorted(self._created.items()))

    def _load_created(self, data: object) -> None:
        counts = _record(data, "created", self._KINDS)
        self._created = {kind: _integer(count, f"created[{kind!r}]", 0) for kind, count in counts.items()}


class _Removal(_Exchange):
    def _act(self, name: str, body: Callable[..., None], dice: Dice, answers: Answers, *arguments: object) -> Result:
        """A required reference may outlive its piece within an action, whose later steps can still mend it."""

        def whole(*given: object) -> None:
            body(*given)
            for _, piece, rule in (entry for entry in self._log if entry[0] == "remove"):
                for holder, slot in self._references(piece):
                    need = f"which {holder.id!r} needs as its {holder._fields[slot].name}"
                    raise RuleError("gap", (rule,), f"{self._cite(rule)} removes {piece.id!r}, {need}")

        return super()._act(name, whole, dice, answers, *arguments)

    def _references(self, piece: Piece) -> list[tuple[Piece, str]]:
        holders = ((slot, self._holders.get((slot, piece), ())) for slot in self._INDEXED)
        return [(holder, slot) for slot, found in holders for holder in sorted(found, key=_joining_order)]

    def _remove(self, piece: Piece, rule: str) -> None:
        if piece._game is self:
            for holder, slot in self._references(piece):
                if not holder._fields[slot].needed:
                    self._set(holder, slot, None, rule)
            self._log.append(("remove", piece, rule))
            self._leave(piece)

    def _unless_removed(self, piece: _P | None) -> _P | None:
        return None if piece is None or (piece._game is None and piece._order) else piece

    def _tell_remove(self, piece: Piece, rule: str) -> _Told:
        sentence = self._WORDS["remove"].format(piece.id)
        return {"piece": piece.id, "kind": piece.kind, "rule": rule}, f"{sentence} ({self._cite(rule)})"


class _Victory(_Exchange):
    @property
    def over(self) -> bool:
        """Whether the game has been won or drawn."""
        return "winners" in self._state

    @property
    def winners(self) -> tuple[str, ...]:
        """The ids of the pieces, or the names of the sides, that have won."""
        return tuple(self._state.get("winners", ()))

    def _act(self, name: str, body: Callable[..., None], dice: Dice, answers: Answers, *arguments: object) -> Result:
        if self.over and not self._busy:
            return Result(self, [("event", name, *arguments)], "refused", (("game over", "", ()),))
        return super()._act(name, body, dice, answers, *arguments)

    def _win(self, winner: object, rule: str) -> None:
        names = self.winners if winner is None else dict.fromkeys((*self.winners, _plain(winner)))
        self._put(self._state, "winners", tuple(names))
        self._log.append(("win", rule, _plain(winner)))

    def _has_won(self, player: object) -> bool:
        return _plain(player) in self.winners

    def _tell_win(self, rule: str, winner: str | None) -> _Told:
        sentence = (
            self._WORDS["win"].format(self._term(winner) if winner in self._SIDES else winner)
            if winner
            else self._WORDS["tie"]
        )
        return {"rule": rule, "winner": winner}, f"{sentence} ({self._cite(rule)})"

    def _save_winners(self) -> object:
        return list(self.winners) if self.over else None

    def _load_winners(self, data: object) -> None:
        if data is not None:
            if not all(isinstance(name, str) for name in _sequence(data, "winners")):
                raise _wrong("winners", "a list of ids and sides, or none while the game goes on", data)
            self._state["winners"] = tuple(_sequence(data, "winners"))
