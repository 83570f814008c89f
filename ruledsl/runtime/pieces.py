"""Pieces, and selections of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import attrgetter as _attrgetter
from typing import Any, ClassVar, TypeVar, cast

from ruledsl.runtime.domains import _Domain, _Field, _PieceSource
from ruledsl.runtime.errors import _T, InputError, _invalid
from ruledsl.runtime.inputs import _Plain


class _Named:
    """Something that plain data and explanations call by its id."""

    __slots__ = ()
    id: str


class Piece(_Named):
    """Anything on the table. Its attributes change only through its game."""

    kind: ClassVar[str] = ""
    _key: ClassVar[str] = "piece"  # under which plain data gives its id
    _lineage: ClassVar[tuple[str, ...]] = ()
    _fields: ClassVar[dict[str, _Field]] = {}
    _game: _PieceSource | None
    _order: int  # its place among the pieces that have joined its game, or 0 until it joins one

    def __init__(self, id: str, /, **values: object) -> None:
        if not isinstance(id, str) or not id:
            raise _invalid("a piece's id", "a string that is not empty", id)
        vars(self).update(id=id, _game=None, _order=0)
        for slot, value in values.items():
            field = self._fields[slot]
            vars(self)[slot] = field.domain.take(value, f"{field.name!r} of {id!r}")

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{name!r} cannot be set directly: a piece changes only through its game")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    def __getstate__(self) -> object:
        return {"_game": self._game} if self._game else vars(self)  # its game keeps the rest

    def __repr__(self) -> str:
        return f"<{self.kind} {self.id!r}>"


_P = TypeVar("_P", bound=Piece)
_Each = TypeVar("_Each")
_joining_order = _attrgetter("_order")


def _attributes(inherited: dict[str, _Field], *own: _Field) -> dict[str, _Field]:
    return inherited | {field.slot: field for field in own}


def _plain_piece(piece: Piece, values: Mapping[str, object] | None = None) -> _Plain:
    """A piece as plain data: all of it, or some `values`."""
    values = vars(piece) if values is None else values
    fields = (field for slot, field in piece._fields.items() if slot in values)
    return {"kind": piece.kind} | {field.name: field.domain.plain(values[field.slot]) for field in fields}


class _Pieces(_Domain[_P]):
    def __init__(self, *kinds: str) -> None:
        self.kinds = frozenset(kinds)
        self.takes = f"a piece of the kind {' or '.join(map(repr, kinds))}" if kinds else "a piece"

    def take(self, value: object, where: str, game: _PieceSource | None = None) -> _P:
        if game and isinstance(value, str):
            if not (found := game._find(value)):
                raise InputError(f"{where} takes {self.takes}, but no piece has the id {value!r}")
            if found.id != value and self.kinds and self.kinds.isdisjoint(found._lineage):
                raise _invalid(where, self.takes, value)  # an alias, whose piece is not to be named
            value = found
        if not isinstance(value, Piece) or (self.kinds and self.kinds.isdisjoint(value._lineage)):
            raise _invalid(where, self.takes, value)
        if game and value._game is not game:
            raise _invalid(where, "a piece that is in play in this game", value)
        return cast(_P, value)

    def plain(self, value: _P) -> object:
        return value and value.id  # in a view, even a required piece may be hidden


def _only(kind: type[_P], pieces: Iterable[Piece]) -> list[_P]:
    return [piece for piece in pieces if isinstance(piece, kind)]


def _select(items: Iterable[_T], test: Callable[[_T], bool]) -> list[_T]:
    return [item for item in items if test(item)]


def _gather(items: Iterable[_Each], number: Callable[[_Each], _T | None]) -> list[_T]:
    return [found for found in map(number, items) if found is not None]


def _extremes(best: Callable[[list[Any]], Any], items: Sequence[_T], rank: Callable[[_T], object]) -> list[_T]:
    """All the items whose rank is the `max`, or the `min`."""
    ranks = [rank(item) for item in items]
    wanted = best(ranks) if ranks else None
    return [item for item, own in zip(items, ranks, strict=True) if own == wanted]


def _has(items: Iterable[_T], test: Callable[[_T], bool]) -> bool:
    return any(map(test, items))


def _first(items: Sequence[_T]) -> _T | None:
    return items[0] if items else None


def _top(count: int, pile: Sequence[_T], depths: Sequence[int]) -> list[_T]:
    return [pile[at] for at in sorted(range(len(pile)), key=depths.__getitem__)[: max(count, 0)]]


def _require_set(pieces: Sequence[Piece], where: str) -> None:
    if not 0 < len(pieces) == len(set(pieces)):
        raise _invalid(repr(where), "one piece or more, each once", [piece.id for piece in pieces])
