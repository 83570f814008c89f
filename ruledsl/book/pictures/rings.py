"""Draws distances as rings to scale, each with a leader line to its label.

The lines point away from the centre, so no two run together.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from attrs import frozen

from ruledsl.book.pictures import hexes
from ruledsl.book.pictures.canvas import ACCENT, GREY, INK, LEADING, MARGIN, PAPER, SHADE, TINT, XY, Canvas, Drawing
from ruledsl.book.pictures.maps.geometry import heading, shifted

MAX_HEXES = 7  # a longer distance is drawn as a circle

_RINGS_WIDTH = 0.36  # as a fraction of the figure's
_GUTTER = 16.0
_IMPACT_ANGLE = math.radians(35)


@frozen
class Ring:
    radius: float
    length: str
    label: str


def circles(ranges: Sequence[Ring], blasts: Sequence[Ring], width: float) -> Drawing:
    """Ranges are outlined and blasts are shaded. With both, the blasts land at the longest range."""
    canvas = Canvas(width)
    max_range, max_blast = (max((each.radius for each in rings), default=0) for rings in (ranges, blasts))
    landing = max_range * math.cos(_IMPACT_ANGLE), max_range * math.sin(_IMPACT_ANGLE)
    left, right = min(-max_range, landing[0] - max_blast), max(max_range, landing[0] + max_blast)
    top, bottom = min(-max_range, landing[1] - max_blast), max(max_range, landing[1] + max_blast)
    scale = width * _RINGS_WIDTH / (right - left)
    ranges, blasts, height = _largest_first(ranges), _largest_first(blasts), (bottom - top) * scale
    ends, drop = _labels(canvas, [*ranges, *blasts], height)
    start = MARGIN - left * scale, MARGIN + drop - top * scale
    impact = start[0] + landing[0] * scale, start[1] + landing[1] * scale
    anchors: list[XY] = []
    for rings, at, fills, colour in ((ranges, start, (TINT, PAPER), INK), (blasts, impact, (SHADE, "#c99a8d"), ACCENT)):
        for index, ring in enumerate(rings):
            radius = ring.radius * scale
            canvas.add("circle", cx=at[0], cy=at[1], r=radius, fill=fills[index % 2], stroke=colour, stroke_width=0.8)
            anchors.append(shifted(at, heading(at, _elbow(ends[len(anchors)])), radius))
    if ranges and blasts:
        canvas.line([start, impact], dashes="2 1.5")
    if ranges:
        canvas.dot(start, 1.8)
    if blasts:
        canvas.polygon(_star(impact, 3.2), INK)
    for anchor, end in zip(anchors, ends, strict=True):
        _lead(canvas, anchor, end)
    return canvas.finished(height + 2 * (MARGIN + drop))


def hexagons(rings: Sequence[Ring], width: float, *, pointed: bool = False, filled: bool = False) -> Drawing:
    """The hexes at each of the distances are shaded, and if it is `filled` so are those within them."""
    canvas, size = Canvas(width), int(max(each.radius for each in rings))
    radii = sorted({int(each.radius) for each in rings}, reverse=True)
    side = width * _RINGS_WIDTH / (hexes.HALF_HEIGHT * (4 * size + 2) if pointed else 3 * size + 2)
    half = side * (1.5 * size + 1) if pointed else hexes.HALF_HEIGHT * side * (2 * size + 1)
    rings = _largest_first(rings)
    ends, drop = _labels(canvas, rings, 2 * half)
    origin = MARGIN + width * _RINGS_WIDTH / 2, MARGIN + drop + half

    def turned(at: XY) -> XY:
        """Pointed hexes are flat ones, a quarter turn on."""
        return (origin[0] - (at[1] - origin[1]), origin[1] + (at[0] - origin[0])) if pointed else at

    cells = [(x, y) for x in range(-size, size + 1) for y in range(-2 * size, 2 * size + 1) if (x + y) % 2 == 0]
    for cell in (each for each in cells if hexes.distance_from_origin(each) <= size):
        steps, at = hexes.distance_from_origin(cell), hexes.centre(cell, side, origin)
        steps = min(each for each in radii if each >= steps) if filled else steps
        fill = (SHADE, "#c99a8d")[radii.index(steps) % 2] if steps in radii else PAPER
        canvas.polygon(map(turned, hexes.corners(at, side)), fill, GREY, 0.5)
    canvas.dot(origin, min(1.8, side / 2))
    for ring, end in zip(rings, ends, strict=True):
        own = (turned(hexes.centre(e, side, origin)) for e in cells if hexes.distance_from_origin(e) == ring.radius)
        wanted = shifted(origin, heading(origin, _elbow(end)), ring.radius * side * 1.6)
        _lead(canvas, min((round(math.dist(each, wanted), 6), each) for each in own)[1], end)
    return canvas.finished(2 * (half + MARGIN + drop))


def _labels(canvas: Canvas, rings: Sequence[Ring], height: float) -> tuple[list[XY], float]:
    """Sets them in a column, level with a drawing of this height. Returns the end of the leader line of each, and how
    far down the drawing must go to be level with a column that is taller."""
    left, trial = MARGIN + canvas.width * _RINGS_WIDTH + _GUTTER, Canvas(canvas.width)

    def label(on: Canvas, ring: Ring, top: float) -> float:
        used = on.paragraph((left, top), ring.length, font_weight="bold")
        return used + on.paragraph((left, top + used), ring.label) + 2

    spare = height - math.fsum(label(trial, each, 0) for each in rings)
    ends, top = [], MARGIN + max(spare / 2, 0)
    for ring in rings:
        ends.append((left - 2, top + LEADING / 2))
        top += label(canvas, ring, top)
    return ends, max(-spare / 2, 0)


def _lead(canvas: Canvas, at: XY, end: XY) -> None:
    canvas.line([at, _elbow(end), end], INK, 0.4)
    canvas.dot(at, 1)


def _elbow(end: XY) -> XY:
    return end[0] - 3, end[1]


def _largest_first(rings: Sequence[Ring]) -> list[Ring]:
    return sorted(rings, key=lambda each: -each.radius)


def _star(at: XY, radius: float) -> list[XY]:
    rays = ((radius * (0.4 if k % 2 else 1), k * math.pi / 8) for k in range(16))
    return [(at[0] + length * math.cos(angle), at[1] + length * math.sin(angle)) for length, angle in rays]
