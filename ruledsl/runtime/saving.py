"""Saved games."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Self

from ruledsl.runtime.clock import _MOMENT
from ruledsl.runtime.errors import InputError, _invalid
from ruledsl.runtime.inputs import _integer, _one_of, _parts, _Plain, _portable, _record, _sequence
from ruledsl.runtime.pieces import Piece, _plain_piece
from ruledsl.runtime.queries import _Queries

_FORMATS = (1, 2)  # of the saved games and logs that a resolver reads. It writes the last.
# Of a saved game, for the rulesets that need them.
_PARTS = ("map", "cleared", "places", "timers", "limits", "created", "winners", "scenario", "sequence")


class _Saving(_Queries):
    _RULESET: ClassVar[dict[str, str]]  # its title and fingerprint
    _SAVED: ClassVar[tuple[str, ...]] = ()
    # What tracks imply for each kind, as (counter, count, slot, statuses): from that count on, one of those statuses.
    _MARKS: ClassVar[dict[str, tuple[tuple[str, int, str, tuple[str, ...]], ...]]] = {}

    def to_dict(self) -> dict[str, Any]:
        """The game as plain data, from which `from_dict` goes on exactly as this one would."""
        self._require_idle()
        pieces = {id: _plain_piece(piece) for id, piece in self.pieces.items()}
        data = {"format": _FORMATS[-1], "ruleset": dict(self._RULESET), "pieces": pieces, "order": list(pieces)}
        data["clock"] = self._time_at(self._state["tick"])[0]
        data["dice"] = {"seed": _portable(self._seed), "rolled": _portable(self._state["rolled"])}
        for part in self._SAVED:
            data |= getattr(self, f"_save_{part}")()
        return data

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], seed: int | None = None, *, history: bool = True) -> Self:
        """A game from plain data. A `seed` starts the dice afresh, in place of the saved ones."""
        keys = ("ruleset", "pieces", "order", "clock", "dice", *_PARTS, "limit names", "started", "profiles")
        data = cls._check_format(data, "the game", keys)
        ruleset = cls._RULESET | _parts(data.get("ruleset", {}), "ruleset", cls._RULESET)
        if ruleset["title"] != cls._RULESET["title"]:
            takes = f"{cls._RULESET['title']!r} (leave 'ruleset' out to load a game of other rules)"
            raise _invalid("ruleset.title", takes, ruleset["title"])
        if not isinstance(ruleset["fingerprint"], str):
            raise _invalid("ruleset.fingerprint", "a string", ruleset["fingerprint"])
        dice = _parts(data.get("dice", {}), "dice", ("seed", "rolled"))
        own = _integer(dice["seed"], "dice.seed") if "seed" in dice else None
        saved = own, _integer(dice.get("rolled", 0), "dice.rolled", 0)
        game = cls._blank(saved[0] if seed is None else seed, history)
        game._state["rolled"] = saved[1] if seed is None else 0
        try:
            game._restore(data)
            if not cls._is_of_these_rules(data):
                game._check_tracks()
        except InputError as error:
            if cls._is_of_these_rules(data):
                raise
            raise InputError(f"{error}; the rules have changed since this game was saved") from None
        return game

    @classmethod
    def _is_of_these_rules(cls, game: object) -> bool:
        """A game that does not name its rules is assumed to be of these."""
        ruleset = _record(game, "the game").get("ruleset") or {}
        return cls._RULESET | _parts(ruleset, "ruleset", cls._RULESET) == cls._RULESET

    def _check_tracks(self) -> None:
        """If a track has changed, a piece may be past a step that it has never taken, and never would."""
        for piece in self.pieces.values():
            for counter, count, slot, statuses in self._MARKS.get(piece.kind, ()):
                if vars(piece)[counter] >= count and vars(piece).get(slot) not in statuses:
                    required = repr(statuses[0]) if statuses else "out of play"
                    state = f"{piece._fields[counter].name!r} of {piece.id!r} is {vars(piece)[counter]}"
                    raise InputError(f"{state}, but from {count} on it must be {required}")

    @staticmethod
    def _check_format(data: object, where: str, keys: Iterable[str], needed: tuple[str, ...] = ()) -> _Plain:
        """The format is read first, since a later one may have other keys."""
        format = _record(data, where).get("format")
        if format is not None and _integer(format, "format") not in _FORMATS:
            raise _invalid("format", f"one of {list(_FORMATS)}, which are all that this resolver reads", format)
        return _parts(data, where, ("format", *keys, "$schema"), needed)

    def _restore(self, data: Mapping[str, Any]) -> None:
        self._state["tick"] = self._read_clock(clock := data.get("clock", {}), "clock")
        for piece in self._read_pieces(data):
            self._enter(piece)
        for part in _PARTS:
            if part in data and part in self._SAVED:
                getattr(self, f"_load_{part}")(data)
            elif part in data and (part == "winners" or data[part] not in ([], {})):
                raise InputError(f"the game has {part!r}, for which these rules have no place")
        if side := _parts(clock, "clock", _MOMENT).get("side"):
            self._set_side(_one_of(side, "clock.side", self._SIDES))

    def _read_pieces(self, data: Mapping[str, Any]) -> list[Piece]:
        """New `pieces`, in their `order`. All are made before any is filled in, since they may refer to each other."""
        records, ordered = _record(data.get("pieces", {}), "pieces"), {}
        for id in _sequence(data.get("order", ()), "order"):
            if not isinstance(id, str) or id not in records or id in ordered:
                raise _invalid("order", "the id of each piece at most once", id)
            ordered[id] = records[id]
        made: list[Piece] = []
        try:
            for id, record in (ordered | records).items():
                if id in self._pieces:
                    raise InputError(f"the id {id!r} is taken")
                name = _record(record, f"the piece {id!r}", needed=("kind",))["kind"]
                piece = object.__new__(self._KINDS[_one_of(name, f"'kind' of {id!r}", self._KINDS)])
                Piece.__init__(piece, id)
                made.append(self._pieces.setdefault(id, piece))
                vars(piece)["_game"] = self
            for piece in made:
                self._read_attributes(piece, records[piece.id])
        finally:
            for piece in made:
                vars(self._pieces.pop(piece.id))["_game"] = None
        return made

    def _read_attributes(self, piece: Piece, data: object) -> None:
        fields = {field.name: field for field in piece._fields.values()}
        record = _record(data, f"the piece {piece.id!r}", {"kind": None, **fields})
        defaults = type(piece).__init__.__kwdefaults__ or {}
        for name, field in fields.items():
            if name not in record and field.needed:
                raise InputError(f"the piece {piece.id!r} needs {name!r}")
            value = record[name] if name in record else defaults[field.slot]
            vars(piece)[field.slot] = field.domain.take(value, f"{name!r} of {piece.id!r}", self)
