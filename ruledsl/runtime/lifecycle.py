"""Pieces that rules create and remove, and the end of the game."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self

from ruledsl.runtime.errors import RuleError, _invalid
from ruledsl.runtime.inputs import _integer, _Plain, _record, _sequence
from ruledsl.runtime.pieces import _P, Piece
from ruledsl.runtime.plain_interface import _PlainInterface
from ruledsl.runtime.results import Result, _plain, _Report


class _Creation(_PlainInterface):
    def __init__(self, seed: int | None = None, *, history: bool = True) -> None:
        super().__init__(seed, history=history)
        self._created: dict[str, int] = {}

    def _copy_from(self, original: Self, clones: Mapping[Any, Any]) -> None:
        super()._copy_from(original, clones)
        self._created.update(original._created)

    def _new_id(self, kind: str) -> str:
        number = self._created.get(kind, 0) + 1
        while f"{kind} {number}" in self._pieces:
            number += 1
        self._put(self._created, kind, number)
        return f"{kind} {number}"

    def _create(self, piece: Piece, rule: str) -> None:
        self._count_repetition(rule)
        self._add_piece(piece, rule)

    def _save_created(self) -> _Plain:
        return {"created": dict(sorted(self._created.items()))}

    def _load_created(self, game: _Plain) -> None:
        counts = _record(game["created"], "created", self._KINDS)
        self._created = {kind: _integer(count, f"created[{kind!r}]", 0) for kind, count in counts.items()}


class _Removal(_PlainInterface):
    def _commit(self) -> Result:
        """A required reference may outlive its piece within an action, whose later steps can still reassign it."""
        for _, piece, rule in (entry for entry in self._log if entry[0] == "remove"):
            for holder, slot in self._references(piece):
                need = f"which {holder.id!r} needs as its {holder._fields[slot].name}"
                raise RuleError("gap", (rule,), f"{self._cite(rule)} removes {piece.id!r}, {need}")
        return super()._commit()

    def _remove(self, piece: Piece, rule: str) -> None:
        if piece._game is self:
            self._remove_piece(piece, rule)

    def _unless_removed(self, piece: _P | None) -> _P | None:
        return None if piece is None or (piece._game is None and piece._order) else piece


class _Victory(_PlainInterface):
    def _win(self, winner: object, rule: str) -> None:
        names = self.winners if winner is None else dict.fromkeys((*self.winners, _plain(winner)))
        self._put(self._state, "winners", tuple(names))
        self._log.append(("win", rule, _plain(winner)))

    def _describe_win(self, rule: str, winner: str | None) -> _Report:
        name = self._term(winner) if winner in self._SIDES else winner
        sentence = self._WORDS["win"].format(name) if winner else self._WORDS["tie"]
        return {"rule": rule, "winner": winner}, self._cited(rule, sentence)

    def _save_winners(self) -> _Plain:
        return {"winners": list(self.winners) if self.over else None}

    def _load_winners(self, game: _Plain) -> None:
        names = _sequence(game["winners"], "winners")
        if not all(isinstance(name, str) for name in names):
            raise _invalid("winners", "a list of ids and sides, or none while the game goes on", game["winners"])
        self._state["winners"] = tuple(names)
