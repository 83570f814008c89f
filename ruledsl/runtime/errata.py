"""Lets a correction to a profile reach the games that were saved before it.

A save has the rows that its pieces use. On loading, an attribute that still had its row's value takes today's. So
does each member of a set, and a price keeps what options have added to it.
"""

from __future__ import annotations

from collections import Counter as _Counter
from collections.abc import Mapping
from contextlib import suppress as _suppress
from typing import Any, ClassVar, Self

from ruledsl.runtime.domains import _Several
from ruledsl.runtime.errors import InputError
from ruledsl.runtime.inputs import _Plain, _record
from ruledsl.runtime.pieces import Piece
from ruledsl.runtime.plain_interface import _PlainInterface


def _row_of(kind: type[Piece]) -> dict[str, Any]:
    """Its defaults, by slot."""
    defaults = kind.__init__.__kwdefaults__ or {}
    return {slot: kind._fields[slot].domain.take(value, slot) for slot, value in defaults.items()}


def _saved_rows(game: Mapping[str, Any]) -> dict[str, _Plain]:
    rows = _record(game.get("profiles") or {}, "profiles")
    return {kind: _record(row, f"profiles[{kind!r}]") for kind, row in rows.items()}


class _Errata(_PlainInterface):
    _PROFILES: ClassVar[tuple[str, ...]]  # the kinds that are rows of profiles, or lie below one
    _PRICED: ClassVar[tuple[str, ...]] = ()  # the attributes to which options add their prices

    def _save_profiles(self) -> _Plain:
        used = (self._KINDS[name] for name in self._PROFILES if self._by_kind.get(name))
        rows = ((kind, _row_of(kind)) for kind in used)
        return {
            "profiles": {
                kind.kind: {kind._fields[slot].name: kind._fields[slot].domain.plain(e) for slot, e in row.items()}
                for kind, row in rows
            }
        }

    def _restore(self, data: Mapping[str, Any]) -> None:
        if not (rows := _saved_rows(data)):
            super()._restore(data)
            return
        timers = data["timers"] if isinstance(data.get("timers"), list | tuple) else ()
        timed = [(each.get("piece"), each.get("attribute")) for each in timers if isinstance(each, Mapping)]
        super()._restore({**data, "pieces": self._corrected(data.get("pieces", {}), rows, timed)})
        self._correct_timers(rows)

    def _correct_timers(self, rows: Mapping[str, _Plain]) -> None:
        """Under temporary changes alone, the attribute still has its row's value."""
        game: Any = self
        for (piece, slot), (start, batches) in list(getattr(self, "_timers", {}).items()):
            field, row = piece._fields[slot], rows.get(piece.kind, {}) if piece._key == "piece" else {}
            is_untouched = all(change.until for batch in batches for change in batch)
            if is_untouched and field.name in row and row[field.name] == field.domain.plain(start):
                game._set_timer(piece, slot, _row_of(type(piece)).get(slot, start), batches, "", 0)
        self._trail, self._log = [], []  # loading is no step of the game

    @classmethod
    def _corrected(cls, pieces: object, rows: Mapping[str, _Plain], timed: list[Any]) -> _Plain:
        """The pieces without what they have from their rows, which the defaults then fill in."""
        corrected = _record(pieces, "pieces")
        for id, record in corrected.items():
            name = record.get("kind") if isinstance(record, Mapping) else None
            if isinstance(name, str) and name in rows and name in cls._KINDS:
                kept = {"kind", *(field.name for field in cls._KINDS[name]._fields.values() if field.needed)}
                own = {key: old for key, old in rows[name].items() if key not in kept and (id, key) not in timed}
                corrected[id] = {
                    key: cls._rebased(cls._KINDS[name], key, value, own[key]) if key in own else value
                    for key, value in record.items()
                    if key not in own or own[key] != value
                }
        return corrected

    @classmethod
    def _rebased(cls, kind: type[Piece], name: str, value: object, old: object) -> object:
        """A value that differs from its `old` row's. What is malformed is left for the loader to refuse."""
        field = next((each for each in kind._fields.values() if each.name == name), None)
        if not field or not (isinstance(field.domain, _Several) or name in cls._PRICED):
            return value
        new = _row_of(kind)[field.slot]
        if isinstance(field.domain, _Several) and isinstance(old, list) and isinstance(value, list):
            held, had = _Counter(map(str, value)), _Counter(map(str, old))
            changed = (held - had) | (had - held)
            return [each for each in value if str(each) in changed] + [each for each in new if each not in changed]
        if field.domain.is_number:
            with _suppress(InputError):
                now, before = (field.domain.take(each, name) for each in (value, old))
                return field.domain.plain(field.domain.fit(now - before + new))
        return value

    @classmethod
    def _replayed(cls, log: Mapping[str, Any]) -> tuple[Self, _Plain | None]:
        """The pieces that a host added are corrected too, as those at the log's end are."""
        given = _record(log, "the log")
        games = (game for part in ("start", "end") if isinstance(game := given.get(part), Mapping))
        rows = {kind: row for game in games for kind, row in _saved_rows(game).items()}
        if rows and isinstance(given.get("requests"), list | tuple):
            given["requests"] = [
                {**each, "pieces": cls._corrected(each["pieces"], rows, [])}
                if isinstance(each, Mapping) and each.get("call") == "add" and isinstance(each.get("pieces"), Mapping)
                else each
                for each in given["requests"]
            ]
        return super()._replayed(given)
