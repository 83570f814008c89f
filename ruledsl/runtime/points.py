"""Points worth offering as an action's argument. They come from where things stand, and know nothing of the game."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product as _product
from typing import Any

from ruledsl.runtime.domains import _Field
from ruledsl.runtime.geometry import Point, _Points
from ruledsl.runtime.numbers import Number, _is_too_long, _simplify
from ruledsl.runtime.options import _Accepts, _innermost, _Values
from ruledsl.runtime.pieces import Piece
from ruledsl.runtime.players import _Players

_GRAIN = 100  # parts of the unit of length. Points that are rounded to these stay short, however often a piece moves.
_NEAREST = 6  # of the other pieces, towards which a piece may move
_ENOUGH = 6  # points of a grid, below which a finer one is tried
_COMPASS = [(across, up) for across, up in _product((0, 1, -1), repeat=2) if across or up]
_Box = tuple[Point, Point]


def _point_of(piece: object) -> Any:
    fields = piece._fields.values() if isinstance(piece, Piece) else ()
    held = (vars(piece).get(field.slot) for field in fields if isinstance(_innermost(field.domain), _Points))
    return next(filter(None, held), None)


def _radius_of(piece: Piece) -> float:
    """Half the width of its base, if it has one."""
    held = (vars(piece).get(slot) for slot, field in piece._fields.items() if field.domain.takes.startswith("a base"))
    return next((float(base[0]) / 2 for base in held if base), 0)


def _span(start: Point, end: Point) -> float:
    """It only guides the search: the rules test each point exactly."""
    return math.hypot(end[0] - start[0], end[1] - start[1])


def _moved(start: Point, aim: Point, length: float) -> Point:
    """Rounded towards the start, so that it is no further than `length`."""
    whole = _span(start, aim)
    across, up = (Fraction(int(round((aim[n] - start[n]) / whole * length * _GRAIN, 6)), _GRAIN) for n in (0, 1))
    return _simplify(start[0] + across), _simplify(start[1] + up)


def _as_far_as(start: Point, aim: Point, limit: float, accepts: _Accepts) -> Iterator[Point]:
    """As far towards `aim` as is allowed, up to `limit`, and half of that."""
    high = round(limit * _GRAIN)
    low = high
    while low and not accepts(_moved(start, aim, low / _GRAIN)):
        low, high = low // 2 if low > _GRAIN // 4 else 0, low
    while high - low > 1 and low:
        middle = (low + high) // 2
        low, high = (middle, high) if accepts(_moved(start, aim, middle / _GRAIN)) else (low, middle)
    if low:
        yield _moved(start, aim, low / _GRAIN)
        yield from filter(accepts, [_moved(start, aim, low / _GRAIN / 2)])


def _beside(start: Point, other: Point, reach: float) -> Iterator[Point]:
    """Where two bases meet, and a little short of that: on the way from `start`, and on each side."""
    for aim in (start, *((other[0] + across, other[1] + up) for across, up in _COMPASS if not (across and up))):
        yield from (_moved(other, aim, reach + gap) for gap in (0, 2 / _GRAIN, 0.5))


def _grid(box: _Box, parts: int) -> Iterator[Point]:
    """The middles of the cells."""
    for places in _product(range(parts), repeat=2):
        middles = (
            low + (high - low) * Fraction(2 * n + 1, 2 * parts) for low, high, n in zip(*box, places, strict=True)
        )
        across, up = (_simplify(Fraction(round(each * _GRAIN), _GRAIN)) for each in middles)
        yield across, up


def _box_round(points: Sequence[Point], margin: Number) -> _Box:
    across, up = zip(*points, strict=True)
    return (min(across) - margin, min(up) - margin), (max(across) + margin, max(up) + margin)


def _accepted_points(game: _Players, values: _Values, accepts: _Accepts) -> Iterator[Point]:
    placed = {piece: point for piece in game.pieces.values() if (point := _point_of(piece))}
    size = getattr(game, "_TABLE", None)
    table = ((0, 0), size) if size else _box_round([*placed.values(), (0, 0)], 12)
    actor = next(iter(values.values()), None)
    named = [each for each in values.values() if isinstance(each, Piece) and each in placed and each is not actor]
    if start := _point_of(actor):
        assert isinstance(actor, Piece)
        spans = {each: span for each, point in placed.items() if (span := _span(start, point))}
        nearest = sorted(spans, key=spans.__getitem__)
        for other in dict.fromkeys(each for each in (*named, *nearest[:_NEAREST]) if each in spans):
            aim, reach = placed[other], _radius_of(actor) + _radius_of(other)
            yield from _as_far_as(start, aim, max(spans[other] - reach, 0), accepts)
            if other in named or other is nearest[0]:
                yield from filter(accepts, _beside(start, aim, reach))
        for across, up in _COMPASS:
            aim = start[0] + across, start[1] + up
            room = min(table[way > 0][n] * way - start[n] * way for n, way in enumerate((across, up)) if way)
            yield from _as_far_as(start, aim, max(float(room), 0) * math.hypot(across, up), accepts)
    yield from filter(accepts, placed.values())
    zones = getattr(getattr(game, "_map", None), "zones", {})
    found = 0
    for boxes, parts in (
        ([table], 4),
        ([_box_round(*each) for each in zones.values()], 4),
        ([table], 12),
        ([table], 36),
    ):
        for point in (point for box in boxes for point in _grid(box, parts) if accepts(point)):
            found += 1
            yield point
        if found >= _ENOUGH and parts > 4:
            return


def _points(game: _Players, field: _Field, values: _Values, accepts: _Accepts) -> Iterator[Any]:
    """Each point is put to the rules only once, and offered only once."""
    known: dict[Any, bool] = {}

    def is_accepted(point: Any) -> bool:
        if point not in known:
            known[point] = not any(map(_is_too_long, point or ())) and accepts(point)
        return known[point]

    given = [] if field.needed else [field.default]
    yield from filter(is_accepted, dict.fromkeys([*given, *([None] if hasattr(field.domain, "inner") else [])]))
    offered = set(known)
    for point in _accepted_points(game, values, is_accepted):
        if point not in offered:
            offered.add(point)
            yield point
