"""Draws random values of every type in the language, biased towards the boundary values in a focus's rules."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import TypeVar, assert_never

from attrs import Factory, define
from hypothesis import strategies

from ruledsl.model import types as ty
from ruledsl.model.expressions import Datum
from ruledsl.model.ruleset import Ruleset
from ruledsl.testing.focus import Focus

T = TypeVar("T")

_EPSILON = Fraction(1, 100)
_HEADINGS: tuple[tuple[ty.Exact, ty.Exact], ...] = (
    (1, 0),
    (0, 1),
    (-1, 0),
    (Fraction(3, 5), Fraction(4, 5)),
    (Fraction(-4, 5), Fraction(-3, 5)),
)


class NoSuchPiece(Exception):
    """The position has no piece of a kind that is needed."""


@cache
def _below(count: int) -> strategies.SearchStrategy[int]:
    return strategies.sampled_from(range(count))


def hypothesis_source(draw: Callable[[strategies.SearchStrategy[int]], int]) -> Callable[[int], int]:
    return lambda count: draw(_below(count))


@define
class Drawer:
    """Draws values for one game. All randomness comes from `below`, which returns a number less than its argument.

    `pieces` has each piece's kind by id, and `places` the points and hexes that are in use.
    """

    below: Callable[[int], int]
    ruleset: Ruleset
    focus: Focus
    pieces: dict[str, str] = Factory(dict)
    places: dict[ty.Type, list[Datum]] = Factory(lambda: {ty.Point(): [], ty.Space(): []})

    def one_of(self, options: Sequence[T]) -> T:
        return options[self.below(len(options)) if len(options) > 1 else 0]

    def one_in(self, odds: int) -> bool:
        return self.below(odds) == odds - 1

    def ids(self, type: ty.Piece) -> list[str]:
        return [id for id, kind in self.pieces.items() if self.ruleset.kinds.is_a(kind, type.kinds)]

    def value(self, type: ty.Type) -> Datum:
        match type:
            case ty.Maybe():
                is_empty = isinstance(type.inner, ty.Piece) and not self.ids(type.inner)
                return None if is_empty or not self.one_in(2) else self.value(type.inner)
            case ty.Point():
                return self.remember(type, self._point())
            case ty.Space():
                return self.remember(type, self._hex())
            case ty.Several():
                return tuple(each for each in self.candidates(type.item) if self.one_in(3))
            case ty.Enumeration():
                named = [member for member in type.members if member in self.focus.members]
                return self.one_of([*type.members, *named])
            case ty.Number() if not self.one_in(5):
                return self.one_of(self._boundaries(type))
            case ty.Number():
                return self._any_number(type)
            case ty.YesNo() | ty.Piece():
                if not (options := self.candidates(type)):
                    raise NoSuchPiece
                return self.one_of(options)
            case ty.Distance() | ty.Pool() | ty.Absent():
                raise AssertionError(f"{type} cannot be declared")
        assert_never(type)

    def candidates(self, type: ty.Type) -> Sequence[Datum]:
        """The likeliest values of a type, for trying one after another."""
        match type:
            case ty.Piece():
                return self.ids(type)
            case ty.Enumeration():
                return type.members
            case ty.YesNo():
                return (False, True)
            case ty.Number():
                return self._boundaries(type)
            case ty.Maybe():
                return [None, *self.candidates(type.inner)]
            case ty.Point():
                return list(dict.fromkeys(self.places[type]))
            case ty.Space():
                return list(dict.fromkeys(near for label in self.places[type] for near in self._around(str(label), 1)))
            case ty.Several() | ty.Distance() | ty.Pool() | ty.Absent():
                return [()]
        assert_never(type)

    def remember(self, type: ty.Type, value: Datum) -> Datum:
        """Notes a point or hex, so that later ones can be drawn near it."""
        if value is not None and ty.present(type) in self.places:
            self.places[ty.present(type)].append(value)
        return value

    def _boundaries(self, type: ty.Number) -> list[ty.Exact]:
        if type not in self.focus.boundaries:
            self.focus.boundaries[type] = self._find_boundaries(type)
        return self.focus.boundaries[type]

    def _find_boundaries(self, type: ty.Number) -> list[ty.Exact]:
        """Each number in the rules and each end of the range, with its neighbours on both sides."""
        ends = (end for end in (type.low, type.high) if end is not None)
        anchors = {0, 1, *self.focus.numbers.get(type.unit, ()), *ends}
        if type.unit == ty.ANGLE:
            anchors = {base + side * anchor for base in (0, 90, 180) for anchor in anchors for side in (1, -1)}
        elif type.high is None:
            anchors |= {2 * max(anchors), 10, 20}
        step = 1 if type.whole else _EPSILON
        near = {anchor + offset for anchor in anchors for offset in (-step, 0, step)}
        fitting = {
            ty.exact(number % 360 if type.wraps else number)
            for number in near
            if (type.low is None or number >= type.low) and (type.high is None or number <= type.high)
            if not type.whole or number.denominator == 1
        }
        return sorted([*fitting, *(fitting & anchors)], key=lambda number: (abs(number), number))

    def _any_number(self, type: ty.Number) -> ty.Exact:
        boundaries = self._boundaries(type)
        low, high = min(boundaries), max(boundaries)
        if type.whole:
            return int(low) + int(high - low) * self.below(101) // 100
        return ty.exact(low + (high - low) * Fraction(self.below(101), 100))

    def _point(self) -> Datum:
        """A point whose distance from an earlier one is a length from the rules, slightly more, or half of it."""
        anchor = self.one_of(self.places[ty.Point()][::-1] or [(0, 0)])
        assert isinstance(anchor, tuple)
        radius: ty.Exact = self.one_of([0, *(self.focus.numbers.get(ty.LENGTH) or (1,))])
        radius = self.one_of((radius, radius, radius + _EPSILON, Fraction(radius, 2)))
        steps = zip(anchor, self.one_of(_HEADINGS), strict=True)
        return tuple(ty.exact(start + radius * share) for start, share in steps if isinstance(start, int | Fraction))

    def _hex(self) -> Datum:
        grid = self.ruleset.board
        assert grid
        middle = grid.columns[len(grid.columns) // 2] + grid.rows[len(grid.rows) // 2]
        anchor = self.one_of(self.places[ty.Space()][::-1] or [middle, middle, grid.labels[0]])
        radii = (int(each) + more for each in self.focus.numbers.get(ty.HEXES, ()) for more in (0, 1))
        radius = self.one_of([1, 0, 1, *radii])
        return self.one_of(self._around(str(anchor), max(radius, 0)))

    def _around(self, label: str, radius: int) -> list[str]:
        """The hexes that are at most `reach` columns and rows from `label`."""
        grid = self.ruleset.board
        assert grid
        column, row = divmod(grid.labels.index(label), len(grid.rows))
        columns = grid.columns[max(column - radius, 0) : column + radius + 1]
        rows = grid.rows[max(row - radius, 0) : row + radius + 1]
        return [each + number for each in columns for number in rows]
