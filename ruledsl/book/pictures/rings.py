"""Draws distances as rings to scale, each with a leader line to its label."""

from __future__ import annotations

import math
from collections.abc import Sequence

from attrs import frozen

from ruledsl.book.pictures import hexes
from ruledsl.book.pictures.canvas import ACCENT, GREY, INK, LEADING, MARGIN, PAPER, SHADE, TINT, XY, Canvas, Drawing

MAX_HEXES = 7  # a longer distance is drawn as a circle

_RINGS_WIDTH = 0.36  # as a fraction of the figure's
_GUTTER = 12.0
_FAN_START, _FAN_SPREAD, _IMPACT_ANGLE = math.radians(-55), math.radians(70), math.radians(35)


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
    start = MARGIN - left * scale, MARGIN - top * scale
    impact = start[0] + landing[0] * scale, start[1] + landing[1] * scale
    anchors = []
    for rings, at, fills, colour in ((ranges, start, (TINT, PAPER), INK), (blasts, impact, (SHADE, "#c99a8d"), ACCENT)):
        for index, ring in enumerate(sorted(rings, key=lambda each: -each.radius)):
            # The leader lines fan out, so that they do not overlap.
            fan = _FAN_START + _FAN_SPREAD * index / max(len(rings) - 1, 2)
            radius, angle = ring.radius * scale, fan - _FAN_START if ranges and rings is blasts else fan
            canvas.add("circle", cx=at[0], cy=at[1], r=radius, fill=fills[index % 2], stroke=colour, stroke_width=0.8)
            anchors.append(((at[0] + radius * math.cos(angle), at[1] + radius * math.sin(angle)), ring))
    if ranges and blasts:
        canvas.line([start, impact], dashes="2 1.5")
    if ranges:
        canvas.dot(start, 1.8)
    if blasts:
        canvas.polygon(_star(impact, 3.2), INK)
    return canvas.finished(max((bottom - top) * scale + 2 * MARGIN, _labels(canvas, anchors)))


def hexagons(rings: Sequence[Ring], width: float, *, pointed: bool = False, filled: bool = False) -> Drawing:
    """The hexes at each of the distances are shaded, and if it is `filled` so are those within them."""
    canvas, size = Canvas(width), int(max(each.radius for each in rings))
    radii = sorted({int(each.radius) for each in rings}, reverse=True)
    side = width * _RINGS_WIDTH / (hexes.HALF_HEIGHT * (4 * size + 2) if pointed else 3 * size + 2)
    half = side * (1.5 * size + 1) if pointed else hexes.HALF_HEIGHT * side * (2 * size + 1)
    origin = MARGIN + width * _RINGS_WIDTH / 2, MARGIN + half

    def turned(at: XY) -> XY:
        """Pointed hexes are flat ones, a quarter turn on."""
        return (origin[0] - (at[1] - origin[1]), origin[1] + (at[0] - origin[0])) if pointed else at

    cells = ((x, y) for x in range(-size, size + 1) for y in range(-2 * size, 2 * size + 1) if (x + y) % 2 == 0)
    for cell in (each for each in cells if hexes.distance_from_origin(each) <= size):
        steps, at = hexes.distance_from_origin(cell), hexes.centre(cell, side, origin)
        steps = min(each for each in radii if each >= steps) if filled else steps
        fill = (SHADE, "#c99a8d")[radii.index(steps) % 2] if steps in radii else PAPER
        canvas.polygon(map(turned, hexes.corners(at, side)), fill, GREY, 0.5)
    canvas.dot(origin, min(1.8, side / 2))
    across = -1 if pointed else 1
    anchors = [(turned(hexes.centre((across * int(e.radius), -int(e.radius)), side, origin)), e) for e in rings]
    return canvas.finished(max(2 * (half + MARGIN), _labels(canvas, anchors)))


def _labels(canvas: Canvas, anchors: list[tuple[XY, Ring]]) -> float:
    """Puts each label level with its ring, or just below the label above. Returns the bottom of the last."""
    edge, top = MARGIN + canvas.width * _RINGS_WIDTH, MARGIN
    for at, ring in sorted(anchors, key=lambda each: (each[0][1], -each[0][0])):
        top = max(top, at[1] - LEADING / 2)
        level, left = top + LEADING / 2, edge + _GUTTER
        canvas.line([at, (edge + 1, at[1]), (left - 5, level), (left - 2, level)], INK, 0.4)
        canvas.dot(at, 1)
        top += canvas.paragraph((left, top), ring.length, font_weight="bold")
        top += canvas.paragraph((left, top), ring.label) + 2
    return top


def _star(at: XY, radius: float) -> list[XY]:
    rays = ((radius * (0.4 if k % 2 else 1), k * math.pi / 8) for k in range(16))
    return [(at[0] + length * math.cos(angle), at[1] + length * math.sin(angle)) for length, angle in rays]
