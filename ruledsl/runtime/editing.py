"""The changes that a host makes directly. Each is checked first, and is a step of the trail like an action."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ruledsl.runtime.errors import InputError, _invalid
from ruledsl.runtime.inputs import _record
from ruledsl.runtime.pieces import _P, Piece, _plain_piece
from ruledsl.runtime.results import Result
from ruledsl.runtime.saving import _Saving


class _Editing(_Saving):
    def add(self, piece: _P) -> _P:
        """Puts a new piece in play, and returns it."""
        if not isinstance(piece, Piece) or self._KINDS.get(piece.kind) not in type(piece).__mro__:
            raise _invalid("add", f"a piece of one of the kinds {list(self._KINDS)}", piece)
        if piece._order or piece.id in self._pieces:
            raise InputError(
                f"{piece.id!r} has already joined a game" if piece._order else f"the id {piece.id!r} is taken"
            )
        for slot, field in piece._fields.items():
            if isinstance(value := vars(piece)[slot], Piece | str):  # a space must be on this game's map
                field.domain.take(value, f"{field.name!r} of {piece.id!r}", self)
        self._add([piece])
        return piece

    def edit(self, piece: Piece, /, **attributes: object) -> Result:
        """Sets attributes of a piece, a space or an edge, and ends any temporary changes to them. No rule reacts."""
        piece = self._own_piece(piece, "edit")
        given = _record(attributes, f"an edit of {piece.id!r}", piece._fields)
        return self._edit(piece, {piece._fields[slot].name: value for slot, value in given.items()})

    def remove(self, piece: Piece) -> Result:
        """Takes a piece out of play. Optional references to it become None. No rule reacts."""
        if (piece := self._own_piece(piece, "piece"))._key != "piece":
            raise _invalid("remove", "a piece", piece)
        for holder, slot in self._references(piece):
            if holder._fields[slot].needed and holder is not piece:
                need = f"{holder.id!r} needs it as its {holder._fields[slot].name}"
                raise InputError(f"{piece.id!r} cannot be removed: {need}")
        return self._transact({"call": "remove", "piece": piece.id}, self._remove_piece, [(piece, "")])

    def _add(self, pieces: list[Piece]) -> Result:
        request = {"call": "add", "pieces": {piece.id: _plain_piece(piece) for piece in pieces}}
        if len(pieces) > 1:
            request["order"] = [piece.id for piece in pieces]
        return self._transact(request, self._add_piece, [(piece, "") for piece in pieces])

    def _edit(self, piece: Piece, attributes: object) -> Result:
        fields = {field.name: field for field in piece._fields.values()}
        given = _record(attributes, f"an edit of {piece.id!r}", fields)
        # In the kind's own order, since a store may reorder the keys of a log.
        values = {
            name: field.domain.take(given[name], f"{name!r} of {piece.id!r}", self)
            for name, field in fields.items()
            if name in given
        }
        written = {name: fields[name].domain.plain(value) for name, value in values.items()}
        changes = [(piece, fields[name].slot, value) for name, value in values.items()]
        return self._transact({"call": "edit", piece._key: piece.id, "attributes": written}, self._overwrite, changes)

    def _overwrite(self, piece: Piece, slot: str, value: object) -> None:
        self._move(piece, slot, value, "")

    def _transact(
        self, request: Mapping[str, Any], step: Callable[..., None], each: Iterable[tuple[Any, ...]]
    ) -> Result:
        self._require_idle()
        self._log = [("call", request)]
        self._trail.append(self._log[0])
        try:
            for arguments in each:
                step(*arguments)
            return self._commit()
        except BaseException as stop:
            return self._roll_back(stop)
