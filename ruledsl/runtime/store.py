"""The state of a game, and the one way to change it.

A change is recorded before it is made. The game's *trail* has what it takes to undo and to replay each action, and
is read backwards. The *log* of one action has what it takes to explain it, and lives only as long as its result. So an
action costs what it touches, and the game is never copied.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, TypeVar

from ruledsl.runtime.account import _Account
from ruledsl.runtime.errors import _T, InputError
from ruledsl.runtime.pieces import _P, Piece, _joining_order
from ruledsl.runtime.results import _Entry, _plain

_K = TypeVar("_K")
_STEP_STARTS = ("event", "call")  # each step of the trail starts with an action, or with a call of the host's


class _Store(_Account):
    _KINDS: ClassVar[dict[str, type[Piece]]]
    # The attributes that hold a piece or a space, and the points that rules search.
    _INDEXED: ClassVar[tuple[str, ...]] = ()

    def __init__(self) -> None:
        self._state: dict[str, Any] = {"tick": 0, "rolled": 0}  # the phases ended and the dice rolled so far
        self._pieces: dict[str, Piece] = {}
        self._by_kind: dict[str, dict[Any, None]] = {}
        self._holders: dict[tuple[str, object], dict[Any, None]] = {}
        # The holders, and without a slot the kinds, whose pieces may not be in the order in which they joined.
        self._unsorted: set[tuple[str, object]] = set()
        self._joined = 0
        self._trail: list[_Entry] = []
        self._log: list[_Entry] = []

    @property
    def pieces(self) -> dict[str, Piece]:
        """The pieces that are in play now, by id, in the order in which they joined."""
        return {piece.id: piece for piece in sorted(self._pieces.values(), key=_joining_order)}

    def piece(self, id: str) -> Piece:
        if found := isinstance(id, str) and self._find(id):
            return found
        raise InputError(f"no piece has the id {id!r}")

    @property
    def over(self) -> bool:
        """Whether the game has been won or drawn."""
        return "winners" in self._state

    @property
    def winners(self) -> tuple[str, ...]:
        """The ids of the pieces, or the names of the sides, that have won."""
        return tuple(self._state.get("winners", ()))

    def _find(self, id: str) -> Piece | None:
        return self._pieces.get(id)

    def _sites(self) -> list[Piece]:
        """The spaces and edges whose terrain has been changed at some time, in the board's order."""
        return []

    def _printed(self, site: Piece) -> Mapping[str, Any]:
        """The attributes that the map gives it."""
        raise NotImplementedError

    def _every(self, kind: type[_P]) -> list[_P]:
        if self._unsorted and (key := ("", kind.kind)) in self._unsorted:
            self._unsorted.remove(key)
            self._by_kind[kind.kind] = dict.fromkeys(sorted(self._by_kind[kind.kind], key=_joining_order))
        return [*self._by_kind.get(kind.kind, ())]

    def _holding(self, kind: type[_P], slot: str, value: object) -> list[_P]:
        """The pieces whose attribute is `value`, found without a scan. Only this `kind` may have that attribute."""
        key = slot, value
        if self._unsorted and key in self._unsorted:
            self._unsorted.remove(key)
            self._holders[key] = dict.fromkeys(sorted(self._holders[key], key=_joining_order))
        return [*self._holders.get(key, ())]

    def _near(self, kind: type[_P], slot: str, graph: Any, centre: str, reach: int) -> list[_P]:
        """The pieces whose attribute may be a space within `reach` of `centre`."""
        if reach * reach > len(self._by_kind.get(kind.kind, ())):
            return self._every(kind)
        return self._holding_any(kind, slot, graph.around(centre, reach))

    def _holding_any(self, kind: type[_P], slot: str, values: Iterable[object]) -> list[_P]:
        holders = self._holders
        found = [each for value in values for each in holders.get((slot, value), ()) if isinstance(each, kind)]
        return sorted(found, key=_joining_order)

    def _references(self, piece: Piece) -> list[tuple[Piece, str]]:
        return [(holder, slot) for slot in self._INDEXED for holder in self._holding(Piece, slot, piece)]

    def _set(self, piece: Piece, slot: str, value: object, rule: str, why: int | str = 0) -> None:
        """Changes an attribute that has no index. `why` is the tick at which a temporary change ends, or the cause of
        one that the clock makes."""
        values = piece.__dict__
        if (old := values[slot]) != value and values["_game"] is self:
            self._log.append(entry := ("change", piece, slot, old, value, rule, why))
            self._trail.append(entry)
            values[slot] = value

    def _advance(self, piece: Piece, slot: str, rule: str) -> int:
        """Adds one to the counter of a piece in play, and gives the count."""
        values = piece.__dict__
        old: int = values[slot]
        values[slot] = new = old + 1
        self._log.append(entry := ("change", piece, slot, old, new, rule, 0))
        self._trail.append(entry)
        return new

    def _move(self, piece: Piece, slot: str, value: object, rule: str, why: int | str = 0) -> None:
        """Changes any attribute."""
        old = piece.__dict__[slot]
        self._set(piece, slot, value, rule, why)
        if slot in self._INDEXED and piece._game is self:
            self._index(piece, slot, old, value)

    def _change(
        self, piece: Piece, slot: str, operation: str, operand: Any, rule: str, why: int | str = 0, joins: bool = False
    ) -> None:
        """The way to change an attribute that can also be changed for a time, or simultaneously. One that `joins`
        is applied together with the temporary change just before it."""
        domain = piece._fields[slot].domain
        self._move(piece, slot, domain.fit(domain.apply(vars(piece)[slot], operation, operand)), rule, why)

    def _put(self, table: dict[_K, _T], key: _K, value: _T | None) -> None:
        """Changes state other than a piece's attribute, so that it can be undone."""
        self._trail.append(("state", table, key, table.get(key), value))
        _assign(table, key, value)

    def _add_piece(self, piece: Piece, rule: str) -> None:
        self._log.append(("create", piece, rule))
        self._trail.append(self._log[-1])
        self._enter(piece)

    def _remove_piece(self, piece: Piece, rule: str) -> None:
        for holder, slot in self._references(piece):
            if not holder._fields[slot].needed:
                self._move(holder, slot, None, rule)
        self._log.append(("remove", piece, rule))
        self._trail.append(self._log[-1])
        self._leave(piece)

    def _has_won(self, player: object) -> bool:
        return _plain(player) in self.winners

    def _rewind(self) -> None:
        """Takes back the last step of the trail."""
        while (entry := self._trail.pop())[0] not in _STEP_STARTS:
            self._apply(entry, False)

    def _last_step(self) -> list[_Entry]:
        start = len(self._trail) - 1
        while start > 0 and self._trail[start][0] not in _STEP_STARTS:
            start -= 1
        return self._trail[start:]

    @contextmanager
    def _rewound(self, latest: Sequence[_Entry]) -> Iterator[None]:
        """Temporarily undoes the `latest` entries of the trail."""
        for entry in reversed(latest):
            self._apply(entry, False)
        try:
            yield
        finally:
            for entry in latest:
                self._apply(entry, True)

    def _apply(self, entry: _Entry, forwards: bool) -> None:
        tag = entry[0]
        if tag == "change":
            self._store(entry[1], entry[2], entry[4 if forwards else 3])
        elif tag == "state":
            _assign(entry[1], entry[2], entry[4 if forwards else 3])
        elif tag == ("create" if forwards else "remove"):
            self._enter(entry[1])
        elif tag in ("create", "remove"):
            self._leave(entry[1])
            if not forwards:
                entry[1].__dict__["_order"] = 0

    def _store(self, piece: Piece, slot: str, value: object) -> None:
        if slot in self._INDEXED:
            self._index(piece, slot, piece.__dict__[slot], value)
        piece.__dict__[slot] = value

    def _index(self, piece: Piece, slot: str, old: object, new: object) -> None:
        if old is not None:
            del self._holders[slot, old][piece]
            if not self._holders[slot, old]:
                del self._holders[slot, old]
                self._unsorted.discard((slot, old))
        if new is not None:
            holders = self._holders.setdefault((slot, new), {})
            if holders and next(reversed(holders))._order > piece._order:
                self._unsorted.add((slot, new))
            holders[piece] = None

    def _enter(self, piece: Piece) -> None:
        self._joined += 1
        vars(piece).update(_game=self, _order=piece._order or self._joined)
        self._pieces[piece.id] = piece
        for kind in piece._lineage:
            self._by_kind.setdefault(kind, {})[piece] = None
            if piece._order < self._joined:
                self._unsorted.add(("", kind))
        for slot in self._INDEXED:
            self._index(piece, slot, None, vars(piece).get(slot))

    def _leave(self, piece: Piece) -> None:
        vars(piece)["_game"] = None
        del self._pieces[piece.id]
        for kind in piece._lineage:
            del self._by_kind[kind][piece]
        for slot in self._INDEXED:
            self._index(piece, slot, vars(piece).get(slot), None)


def _assign(table: dict[_K, _T], key: _K, value: _T | None) -> None:
    if value is None:
        table.pop(key, None)
    else:
        table[key] = value
