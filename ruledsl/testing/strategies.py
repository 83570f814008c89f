"""Draws random values of every type in the language, biased towards the boundary values in a focus's rules."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, TypeVar, assert_never

from attrs import Factory, define
from hypothesis import strategies

from ruledsl.model import types as ty
from ruledsl.model.expressions import Datum
from ruledsl.model.ruleset import Ruleset
from ruledsl.runtime.geometry import Point
from ruledsl.runtime.graphs import _either_side
from ruledsl.runtime.shapes import _circle, _line, _polygon, _rectangle, _Shape
from ruledsl.testing.focus import Focus
from ruledsl.testing.ground import Ground, points_of

T = TypeVar("T")

_EPSILON = Fraction(1, 100)
_DIAMETERS: tuple[ty.Exact, ...] = (1, 1, 2, Fraction(1, 2), 0)
_HEADINGS: tuple[tuple[ty.Exact, ty.Exact], ...] = (
    (1, 0),
    (0, 1),
    (-1, 0),
    (Fraction(3, 5), Fraction(4, 5)),
    (Fraction(-4, 5), Fraction(-3, 5)),
)


class NoSuchPiece(Exception):
    """The position has no piece of a kind that is needed, or no edge where one is."""


@cache
def _below(count: int) -> strategies.SearchStrategy[int]:
    return strategies.sampled_from(range(count))


def hypothesis_source(draw: Callable[[strategies.SearchStrategy[int]], int]) -> Callable[[int], int]:
    return lambda count: draw(_below(count))


@define
class Drawer:
    """Draws values for one game. All randomness comes from `below`, which returns a number less than its argument.

    `pieces` has each piece's kind by id, and `points` and `spaces` are those in use. `map` and `scenario` are titles.
    """

    below: Callable[[int], int]
    ruleset: Ruleset
    focus: Focus
    pieces: dict[str, str] = Factory(dict)
    map: str | None = None
    scenario: str | None = None
    points: list[Point] = Factory(list)
    spaces: list[str] = Factory(list)

    @property
    def ground(self) -> Ground:
        return self.focus.ground(self.ruleset, self.map)

    def choose_map(self) -> None:
        self.map = self.one_of([each.title for each in self.ruleset.maps] or [None])

    def choose_setting(self) -> None:
        """A map, or now and then a scenario in which the rules in focus differ."""
        if self.focus.scenarios and self.one_in(3):
            scenario = self.ruleset.scenario(self.one_of(self.focus.scenarios))
            assert scenario
            self.scenario, self.map = scenario.title, scenario.map
        else:
            self.choose_map()

    @property
    def sides(self) -> tuple[str, ...]:
        """Those that take part."""
        scenario = self.ruleset.scenario(self.scenario)
        return (scenario and scenario.sides) or self.ruleset.clock.sides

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
                return self.remember(type, self._space())
            case ty.Edge():
                return self.remember(type, self.site(type))
            case ty.Route():
                return self.remember(type, self.walk(self._anchor()) if self.one_in(2) else self._space())
            case ty.Shape():
                return self.remember(type, self._shape())
            case ty.Base():
                return (self._size(), self._size()) if self.one_in(3) else (self.one_of(_DIAMETERS),)
            case ty.Several(ty.Piece() as item):
                first = self.value(item)
                return tuple(id for id in self.ids(item) if id == first or self.one_in(3))
            case ty.Several(repeats=True):
                return tuple(each for each in self.candidates(type.item) for _ in range(self.one_of((0, 0, 1, 2, 3))))
            case ty.Several():
                return tuple(each for each in self.candidates(type.item) if self.one_in(3))
            case ty.Enumeration():
                members = self.candidates(type)
                return self.one_of([*members, *(each for each in members if each in self.focus.members)])
            case ty.Number() if type.facings or not self.one_in(5):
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
                return self.sides if type.members == self.ruleset.clock.sides else type.members
            case ty.YesNo():
                return (False, True)
            case ty.Number():
                return self._boundaries(type)
            case ty.Maybe():
                return [None, *self.candidates(type.inner)]
            case ty.Point():
                return list(dict.fromkeys(self.points))
            case ty.Space() | ty.Route():
                return list(dict.fromkeys(near for label in self.spaces for near in self.ground.around(label, 1)))
            case ty.Edge():
                return list(dict.fromkeys(edge for label in self.spaces for edge in self.ground.edges_of(label)))
            case ty.Shape():
                return [_circle(point, 1) for point in dict.fromkeys(self.points)]
            case ty.Base():
                return [(1,), (0,), (2, 1)]
            case ty.Several(ty.Piece() as item):
                return [(id,) for id in self.ids(item)]
            case ty.Several() | ty.Distance() | ty.Pool() | ty.Absent():
                return [()]
        assert_never(type)

    def remember(self, type: ty.Type, value: Datum) -> Datum:
        """Notes the points or spaces of a value, so that later ones can be drawn near them."""
        own: Any = value
        match own and ty.present(type):
            case ty.Point():
                self.points.append(own)
            case ty.Shape():
                self.points += list(points_of(own))[:2]
            case ty.Space() | ty.Edge() | ty.Route():
                self.spaces += _either_side(own) if isinstance(own, str) else own
        return value

    def _boundaries(self, type: ty.Number) -> list[ty.Exact]:
        if type not in self.focus.boundaries:
            self.focus.boundaries[type] = self._find_boundaries(type)
        return self.focus.boundaries[type]

    def _find_boundaries(self, type: ty.Number) -> list[ty.Exact]:
        """Each number in the rules and each end of the range, with its neighbours on both sides."""
        if type.facings:
            return list(type.facings)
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

    def _point(self) -> Point:
        """A point whose distance from an earlier one is a length from the rules, slightly more, or half of it.
        On a table it may be measured from an outline, and between the edges of bases."""
        ground, earlier = self.ground, self.points[::-1]
        is_apart = ground.outlines and (not earlier or self.one_in(4))
        anchor = self.one_of(self.one_of(ground.outlines) if is_apart else earlier or [(0, 0)])
        radius: ty.Exact = self.one_of([0, *(self.focus.numbers.get(ty.LENGTH) or (1,))])
        radius = self.one_of((radius, radius, radius + _EPSILON, Fraction(radius, 2)))
        radius += self.one_of(ground.clearances) if ground.clearances and self.one_in(2) else 0
        x, y = (radius * share for share in self.one_of(_HEADINGS))
        if ground.size and not self.one_in(10):  # it is mostly kept on the table
            x, y = (e if 0 <= at + e <= end else -e for e, at, end in zip((x, y), anchor, ground.size, strict=True))
        return ty.exact(anchor[0] + x), ty.exact(anchor[1] + y)

    def _size(self) -> ty.Exact:
        return self.one_of([1, 2, *(each for each in self.focus.numbers.get(ty.LENGTH, ()) if each > 0)])

    def _shape(self) -> _Shape:
        (x, y), width, depth = self._point(), self._size(), self._size()
        notched = (x, y), (x + 2 * width, y), (x + 2 * width, y + 2 * depth), (x + width, y + depth), (x, y + 2 * depth)
        circle, box = _circle((x, y), width), _rectangle((x - width, y - depth), (x + width, y + depth))
        return self.one_of((circle, box, circle, box, _polygon(*notched), _line((x, y - depth), (x + width, y))))

    def _anchor(self) -> str:
        """A space that is in use, or one with something on the map that the rules look at."""
        ground, earlier = self.ground, self.spaces[::-1]
        if ground.features and self.one_in(6) == bool(earlier):
            return self.one_of(self.one_of(ground.features))
        return self.one_of(earlier or ground.starts)

    def _space(self) -> str:
        assert self.ruleset.board
        anchor, reaches = self._anchor(), self.focus.numbers.get(self.ruleset.board.space.noun, ())
        radius = self.one_of([1, 0, 1, *(int(each) + more for each in reaches for more in (0, 1))])
        return self.one_of(self.ground.around(anchor, max(radius, 0)))

    def site(self, type: ty.Site) -> str:
        """A space that is in use or beside one, or an edge of such a space."""
        if isinstance(type, ty.Space):
            return self.one_of(self.ground.around(self._anchor(), self.below(2)))
        if not (edges := self.ground.edges_of(self._space() if self.one_in(4) else self._anchor())):
            raise NoSuchPiece
        return self.one_of([*edges, *filter(self.ground.is_marked, edges * 2)])

    def walk(self, start: str) -> Datum:
        """A route of a few steps, which may turn back."""
        spaces = [start]
        for _ in range(self.one_of((2, 3, 2, 4, 6))):
            spaces.append(self.one_of(self.ground.graph.neighbours(spaces[-1]) or spaces))
        return route_through(spaces[1:])


def route_through(spaces: Sequence[str]) -> Datum:
    """An example cannot tell a list of one space from an end."""
    return tuple(spaces) if spaces[1:] else spaces[0]
