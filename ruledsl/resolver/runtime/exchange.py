"""The plain-data interface: requests, and saved games."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from ruledsl.resolver.runtime.engine import _Engine
from ruledsl.resolver.runtime.errors import InputError, _integer, _record, _sequence, _wrong
from ruledsl.resolver.runtime.pieces import Piece
from ruledsl.resolver.runtime.results import Result
from ruledsl.resolver.runtime.shapes import _Members

_FORMAT = 1


class _Exchange(_Engine):
    _SAVED: ClassVar[tuple[str, ...]] = ()  # the further parts of a saved game that the ruleset needs

    def resolve(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """Takes the action that a plain-data request names, and gives its result as plain data."""
        request = _record(request, "the request", ("action", "args", "dice", "answers"), ("action",))
        name = request["action"]
        action = self._SIGNATURES.get(name) if isinstance(name, str) else None
        if not action or not action.method:
            raise _wrong("action", f"one of {[name for name, each in self._SIGNATURES.items() if each.method]}", name)
        fields = {field.name: field for field in action.fields}
        needed = [field.name for field in action.fields if field.needed]
        given = _record(request.get("args", {}), f"args of {name!r}", fields, needed)
        arguments = {fields[key].slot: value for key, value in given.items()}
        result: Result = getattr(self, action.method)(
            **arguments, dice=request.get("dice"), answers=request.get("answers")
        )
        return result.to_dict()

    def to_dict(self) -> dict[str, Any]:
        """The game as plain data, from which `from_dict` goes on exactly as this one would."""
        self._be_idle()
        pieces = {
            piece.id: {"kind": piece.kind}
            | {field.name: field.shape.plain(vars(piece)[slot]) for slot, field in piece._fields.items()}
            for piece in self.pieces.values()
        }
        clock, _ = self._when(self._state["tick"])
        data = {"format": _FORMAT, "pieces": pieces, "order": list(pieces), "clock": clock}
        data["dice"] = {"seed": self._seed, "rolled": self._state["rolled"]}
        return data | {part: getattr(self, f"_save_{part}")() for part in self._SAVED}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], seed: int | None = None) -> Self:
        """A game from plain data. A `seed` starts the dice afresh, in place of the saved ones."""
        data = _record(data, "the game", ("format", "pieces", "order", "clock", "dice", *cls._SAVED))
        if _integer(data.get("format", _FORMAT), "format") != _FORMAT:
            raise _wrong("format", f"{_FORMAT}, the only one that this resolver reads", data["format"])
        dice = _record(data.get("dice", {}), "dice", ("seed", "rolled"))
        saved = _integer(dice.get("seed", 0), "dice.seed"), _integer(dice.get("rolled", 0), "dice.rolled", 0)
        game = cls(saved[0] if seed is None else seed)
        game._state.update(
            rolled=saved[1] if seed is None else 0, tick=game._read_moment(data.get("clock", {}), "clock")
        )
        pieces, order = _record(data.get("pieces", {}), "pieces"), _sequence(data.get("order", ()), "order")
        if not all(isinstance(id, str) for id in order):
            raise _wrong("order", "a list of ids", order)
        game._load_pieces({id: pieces[id] for id in (*order, *pieces) if id in pieces})
        for part in cls._SAVED:
            if part in data:
                getattr(game, f"_load_{part}")(data[part])
        return game

    def _read_moment(self, data: object, where: str) -> int:
        cycles = {part: names for part, names in (("side", self._SIDES), ("phase", self._PHASES)) if names}
        moment = _record(data, where, ("turn", *cycles))
        tick = _integer(moment.get("turn", 1), f"{where}.turn", 1) - 1
        for part, names in cycles.items():
            tick = tick * len(names) + names.index(_Members(*names).take(moment.get(part, names[0]), f"{where}.{part}"))
        return tick

    def _load_pieces(self, records: Mapping[str, Any]) -> None:
        """Every piece is made before any is filled in, since they may refer to each other in a circle."""
        kinds = _Members(*self._KINDS)
        for id, record in records.items():
            name = _record(record, f"the piece {id!r}", needed=("kind",))["kind"]
            kind = self._KINDS[kinds.take(name, f"'kind' of {id!r}")]
            piece = self._pieces[id] = kind.__new__(kind)
            Piece.__init__(piece, id)
            vars(piece)["_game"] = self
        for id in records:
            piece = self._pieces[id]
            fields = piece._fields.values()
            needed = [field.name for field in fields if field.needed]
            record = _record(records[id], f"the piece {id!r}", ["kind", *(field.name for field in fields)], needed)
            defaults = type(piece).__init__.__kwdefaults__ or {}
            for field in fields:
                value = record[field.name] if field.name in record else defaults[field.slot]
                vars(piece)[field.slot] = field.shape.take(value, f"{field.name!r} of {id!r}", self)
            self._enter(piece)

    def _saved_piece(self, id: object, where: str) -> Piece:
        if not isinstance(id, str) or id not in self._pieces:
            raise InputError(f"{where} takes the id of a piece, but none has the id {id!r}")
        return self._pieces[id]
