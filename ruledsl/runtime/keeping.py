"""Results that are kept until something that they were worked out from changes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import chain as _chain
from typing import Any, Self

from ruledsl.runtime.errors import _T
from ruledsl.runtime.pieces import Piece
from ruledsl.runtime.plain_interface import _PlainInterface
from ruledsl.runtime.results import _Entry

_PIECES = "<pieces>"  # among what a result reads, if it depends on which are in play, or holds one
_MAX_KEPT = 4096  # results that read the same


def _union(groups: Iterable[Iterable[str]]) -> set[str]:
    return {*_chain.from_iterable(groups)}


def _without(spaces: Iterable[str], others: Iterable[str]) -> set[str]:
    left = set(spaces)
    left.difference_update(others)
    return left


class _Keeping(_PlainInterface):
    """Every change to an attribute, and every piece that enters or leaves play, passes through here."""

    def __init__(self, seed: int | None = None, *, history: bool = True) -> None:
        super().__init__(seed, history=history)
        self._kept: dict[tuple[str, ...], dict[object, Any]] = {}

    def _recall(self, reads: tuple[str, ...], key: object, work_out: Callable[[], _T]) -> _T:
        """`reads` has the attributes that the result depends on, and `key` all else that it does."""
        found: _T | None = kept.get(key) if (kept := self._kept.get(reads)) else None
        if found is not None:
            return found
        found, _ = self._quietly(work_out)
        if kept and len(kept) >= _MAX_KEPT:
            del self._kept[reads]
        self._kept.setdefault(reads, {})[key] = found
        return found

    def _quietly(self, work_out: Callable[[], _T]) -> tuple[_T, list[_Entry]]:
        """The result, and what it would have added to the explanation."""
        log, self._log = self._log, []
        try:
            return work_out(), self._log
        finally:
            self._log = log

    def _forget(self, slot: str) -> None:
        if self._kept:
            self._kept = {reads: kept for reads, kept in self._kept.items() if slot not in reads}

    def _set(self, piece: Piece, slot: str, value: object, rule: str, why: int | str = 0) -> None:
        if piece.__dict__[slot] != value:
            self._forget(slot)
            super()._set(piece, slot, value, rule, why)

    def _advance(self, piece: Piece, slot: str, rule: str) -> int:
        self._forget(slot)
        return super()._advance(piece, slot, rule)

    def _store(self, piece: Piece, slot: str, value: object) -> None:
        self._forget(slot)
        super()._store(piece, slot, value)

    def _enter(self, piece: Piece) -> None:
        self._forget(_PIECES)
        super()._enter(piece)

    def _leave(self, piece: Piece) -> None:
        self._forget(_PIECES)
        super()._leave(piece)

    def _copy_from(self, original: Self, clones: Mapping[Any, Any]) -> None:
        """What depends on the terrain alone holds for both games, until one of them changes that."""
        super()._copy_from(original, clones)
        self._kept = {reads: kept for reads, kept in original._kept.items() if _PIECES not in reads}

    def _replace_with(self, other: Self) -> None:
        super()._replace_with(other)
        self._kept = {}

    def __getstate__(self) -> tuple[dict[str, Any], object]:
        own, attributes = super().__getstate__()
        return own | {"_kept": {}}, attributes
