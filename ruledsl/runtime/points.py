"""Points worth offering as an action's argument. They come from where things stand, and know nothing of the game.

Floats only guide the search: each point is a short decimal, which the rules then test exactly.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain as _chain
from itertools import product as _product
from typing import Any

from ruledsl.runtime.geometry import Point, _Points
from ruledsl.runtime.numbers import Number, _is_too_long, _simplify
from ruledsl.runtime.options import _innermost, _Sampling
from ruledsl.runtime.pieces import Piece
from ruledsl.runtime.shapes import _Bases, _Shapes

_GRAIN = 100  # parts of the unit of length. Points that are rounded to these stay short, however often a piece moves.
_NEAREST = 4  # of the enemies, and of the pieces that are no player's, towards which a piece may move
_APART = 0.5  # units of length. Nearer ends of two lines are as good as the same.
_ENOUGH = 6  # points of a grid, below which a finer one is tried
_COMPASS = [(across, up) for across, up in _product((0, 1, -1), repeat=2) if across or up]
_Box = tuple[Point, Point]


def _first_of(piece: Piece, sort: type) -> Any:
    """Its first attribute of this sort that is present and seen."""
    held = (vars(piece).get(e.slot) for e in piece._fields.values() if isinstance(_innermost(e.domain), sort))
    return next(filter(None, held), None)


def _rounded(across: Number, up: Number) -> Point:
    return _simplify(Fraction(round(across * _GRAIN), _GRAIN)), _simplify(Fraction(round(up * _GRAIN), _GRAIN))


def _middle_of(piece: Piece) -> Any:
    if (point := _first_of(piece, _Points)) or not (shape := _first_of(piece, _Shapes)):
        return point
    return _rounded(*(Fraction(sum(each), len(each)) for each in zip(*shape[0], strict=True)))


def _span(start: Point, end: Point) -> float:
    return math.hypot(end[0] - start[0], end[1] - start[1])


def _moved(start: Point, aim: Point, grains: float) -> Point:
    """Rounded towards the start, so that it is no further than that."""
    whole = _span(start, aim)
    across, up = (Fraction(int(round((aim[n] - start[n]) / whole * grains, 6)), _GRAIN) for n in (0, 1))
    return _simplify(start[0] + across), _simplify(start[1] + up)


def _grid(box: _Box, parts: int) -> Iterator[Point]:
    """The middles of the cells."""
    for places in _product(range(parts), repeat=2):
        ends = zip(*box, places, strict=True)
        yield _rounded(*(low + (high - low) * Fraction(2 * n + 1, 2 * parts) for low, high, n in ends))


def _box_round(points: Sequence[Point], margin: Number) -> _Box:
    across, up = zip(*points, strict=True)
    return (min(across) - margin, min(up) - margin), (max(across) + margin, max(up) + margin)


class _Prospect:
    """One search for points. Each is put to the rules only once."""

    def __init__(self, sampling: _Sampling) -> None:
        self.sampling, self.game = sampling, sampling.game
        self.known: dict[Any, bool] = {}
        self.placed = {piece: point for piece in self.game.pieces.values() if (point := _middle_of(piece))}
        self.actor: Any = next(iter(sampling.values.values()), None)
        self.start: Any = _first_of(self.actor, _Points) if isinstance(self.actor, Piece) else None
        size = getattr(self.game, "_TABLE", None)
        self.table: _Box = ((0, 0), size) if size else _box_round([*self.placed.values(), (0, 0)], 12)
        self.ends: list[Point] = []  # of the lines so far
        self.reach = 0  # in grains, along the last line. Most lines have the same.

    def accepts(self, point: Any) -> bool:
        if point not in self.known:
            self.known[point] = not any(map(_is_too_long, point or ())) and self.sampling.accepts(point)
        return self.known[point]

    def is_own(self, piece: Piece) -> bool:
        return bool(owner := self.game._known_controller(piece)) and owner in self.game._acting_as

    def useful(self) -> Iterator[Point]:
        yield from self.moves() if self.start else ()
        yield from filter(self.accepts, (point for piece, point in self.placed.items() if not self.is_own(piece)))
        if not self.start:
            yield from self.grids((12, 36))

    def last_resorts(self) -> Iterator[Point]:
        yield from filter(self.accepts, self.placed.values())
        yield from self.grids(())

    def short_steps(self) -> Iterator[Point]:
        aims = ((self.start[0] + across, self.start[1] + up) for across, up in _COMPASS if self.start)
        return filter(self.accepts, (_moved(self.start, aim, _GRAIN / 2) for aim in aims))

    def moves(self) -> Iterator[Point]:
        start, game = self.start, self.game
        spans = {piece: span for piece, point in self.placed.items() if (span := _span(start, point))}
        others = [each for each in sorted(spans, key=spans.__getitem__) if not self.is_own(each)]
        named = [each for each in self.sampling.values.values() if isinstance(each, Piece) and each in spans]
        enemies = [each for each in others if game._known_controller(each)]
        neutrals = [each for each in others if each not in enemies]
        for other in dict.fromkeys((*named, *enemies[:_NEAREST], *neutrals[:_NEAREST])):
            aim, bases = self.placed[other], [_first_of(each, _Bases) for each in (self.actor, other)]
            contact = sum(float(base[0]) for base in bases) / 2 * _GRAIN if all(bases) else 0
            points = self.along(aim, spans[other] * _GRAIN - contact)
            if other in named or (contact and other in enemies[:1]):
                sides = [(aim[0] + across, aim[1] + up) for across, up in _COMPASS if not (across and up)]
                beside = (_moved(aim, side, contact + gap) for side in (start, *sides) for gap in (0, 2, _GRAIN / 2))
                points = _chain(points, filter(self.accepts, beside))
            for point in points:
                self.sampling.aims.setdefault(point, other)
                yield point
        for ways in _COMPASS:
            room = min((self.table[way > 0][n] - start[n]) * way for n, way in enumerate(ways) if way)
            yield from self.along((start[0] + ways[0], start[1] + ways[1]), float(room) * math.hypot(*ways) * _GRAIN)

    def along(self, aim: Point, limit: float) -> Iterator[Point]:
        """As far towards `aim` as is allowed, up to `limit` grains, and half of that."""

        def goes(grains: float) -> bool:
            return self.accepts(_moved(self.start, aim, grains))

        low = high = max(int(limit), 0)
        if 0 < self.reach < high and not goes(self.reach + 3) and goes(self.reach):
            low = high = self.reach
        while low and not goes(low):
            low, high = low // 2 if low > _GRAIN // 4 else 0, low
        while low and high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if goes(middle) else (low, middle)
        self.reach = max(self.reach, low) if low < int(limit) else self.reach
        for point in (_moved(self.start, aim, grains) for grains in (low, low / 2) if low):
            if all(_span(point, each) >= _APART for each in self.ends) and self.accepts(point):
                self.ends.append(point)
                yield point

    def grids(self, finer: Sequence[int]) -> Iterator[Point]:
        zones = getattr(getattr(self.game, "_map", None), "zones", {})
        coarse = (_grid(box, 4) for box in (self.table, *(_box_round(*each) for each in zones.values())))
        found = 0
        for grid in (_chain.from_iterable(coarse), *(_grid(self.table, parts) for parts in finer)):
            for point in filter(self.accepts, grid if found < _ENOUGH else ()):
                found += 1
                yield point


def _points(sampling: _Sampling) -> Iterator[Any]:
    prospect, field, offered = _Prospect(sampling), sampling.field, set[Any]()
    given = [*([] if field.needed else [field.default]), *([None] if hasattr(field.domain, "inner") else [])]
    yield from filter(prospect.accepts, dict.fromkeys(given))
    sources = [prospect.useful, prospect.short_steps, prospect.last_resorts]
    for source in (sources[1], sources[0], sources[2]) if sampling.wants_one else sources:
        for point in source() if not offered else ():
            if point not in offered and point not in given:
                offered.add(point)
                yield point
