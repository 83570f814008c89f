"""An index of pieces by where they stand on a table, so that finding those near a point does not look at the rest."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, ClassVar, Self

from ruledsl.runtime.geometry import Point
from ruledsl.runtime.numbers import Number
from ruledsl.runtime.pieces import _P, Piece
from ruledsl.runtime.plain_interface import _PlainInterface


class _Nearby(_PlainInterface):
    """A point is indexed by the square that it lies in."""

    _POINTS: ClassVar[tuple[str, ...]]
    _BASES: ClassVar[tuple[str, ...]] = ()
    _SQUARE: ClassVar[int]  # the length of its side
    _widest: Number = 0  # no base that has been in play reaches further from its point

    def _index(self, piece: Piece, slot: str, old: Any, new: Any) -> None:
        if slot in self._BASES:
            self._widest = max(self._widest, Fraction(sum(new or ()), 2))
        elif slot not in self._POINTS:
            super()._index(piece, slot, old, new)
        elif (left := old and self._square_of(old)) != (entered := new and self._square_of(new)):
            super()._index(piece, slot, left, entered)

    def _square_of(self, point: Point) -> tuple[int, int]:
        return point[0] // self._SQUARE, point[1] // self._SQUARE

    def _copy_from(self, original: Self, clones: Mapping[Any, Any]) -> None:
        super()._copy_from(original, clones)
        self._widest = original._widest

    def _near_points(self, kind: type[_P], slot: str, points: Sequence[Point], reach: Number) -> list[_P]:
        """The pieces whose attribute may be within `reach` of what lies between these points."""
        across, up = (
            range((min(own) - reach) // self._SQUARE, (max(own) + reach) // self._SQUARE + 1)
            for own in zip(*points, strict=True)
        )
        if (across.stop - across.start) * (up.stop - up.start) > len(self._by_kind.get(kind.kind, ())):
            return self._every(kind)
        return self._holding_any(kind, slot, [(x, y) for x in across for y in up])

    def _near_shape(self, kind: type[_P], slot: str, shape: tuple[Sequence[Point], Number], reach: Number) -> list[_P]:
        """Likewise for the bases that stand at that attribute."""
        return self._near_points(kind, slot, shape[0], max(reach, 0) + shape[1] + self._widest)
