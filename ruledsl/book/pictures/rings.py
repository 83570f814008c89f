"""Distances as rings, to scale, each with a line to its label."""

from __future__ import annotations

import math
from collections.abc import Sequence

from attrs import frozen

from ruledsl.book.pictures import hexes
from ruledsl.book.pictures.canvas import ACCENT, GREY, INK, LEADING, MARGIN, PAPER, SHADE, TINT, Canvas, Drawing, Spot

MOST_HEXES = 7  # a longer reach is drawn as a circle

_SHARE = 0.36  # of the width, for the rings
_GUTTER = 12.0
_RISING, _FAN, _FALLING = math.radians(-55), math.radians(70), math.radians(35)


@frozen
class Ring:
    radius: float
    length: str
    label: str


def circles(ranges: Sequence[Ring], blasts: Sequence[Ring], width: float, *, cropped: bool) -> Drawing:
    """Ranges are outlined and blasts are shaded. With both, the blasts land at the longest range."""
    canvas = Canvas(width)
    reach, spread = (max((each.radius for each in some), default=0) for some in (ranges, blasts))
    landing = reach * math.cos(_FALLING), reach * math.sin(_FALLING)
    left, right = min(-reach, landing[0] - spread), max(reach, landing[0] + spread)
    top, bottom = min(-reach, landing[1] - spread), max(reach, landing[1] + spread)
    scale = width * _SHARE / (right - left)
    home = MARGIN - left * scale, MARGIN - top * scale
    away = home[0] + landing[0] * scale, home[1] + landing[1] * scale
    anchors = []
    for some, at, fills, colour in ((ranges, home, (TINT, PAPER), INK), (blasts, away, (SHADE, "#c99a8d"), ACCENT)):
        for index, ring in enumerate(sorted(some, key=lambda each: -each.radius)):
            # The lines leave the rings in a fan, so that they do not run together.
            fan = _RISING + _FAN * index / max(len(some) - 1, 2)
            radius, angle = ring.radius * scale, fan - _RISING if ranges and some is blasts else fan
            canvas.add("circle", cx=at[0], cy=at[1], r=radius, fill=fills[index % 2], stroke=colour, stroke_width=0.8)
            anchors.append(((at[0] + radius * math.cos(angle), at[1] + radius * math.sin(angle)), ring))
    if ranges and blasts:
        canvas.line([home, away], dashes="2 1.5")
    if ranges:
        canvas.dot(home, 1.8)
    if blasts:
        canvas.polygon(_star(away, 3.2), INK)
    return canvas.finished(max((bottom - top) * scale + 2 * MARGIN, _labels(canvas, anchors)), cropped=cropped)


def hexagons(rings: Sequence[Ring], width: float, *, cropped: bool) -> Drawing:
    """The hexes at each of the distances are shaded."""
    canvas, reach = Canvas(width), int(max(each.radius for each in rings))
    radii = sorted({int(each.radius) for each in rings}, reverse=True)
    side = width * _SHARE / (3 * reach + 2)
    half = hexes.HALF_HEIGHT * side * (2 * reach + 1)
    origin = MARGIN + width * _SHARE / 2, MARGIN + half
    cells = ((x, y) for x in range(-reach, reach + 1) for y in range(-2 * reach, 2 * reach + 1) if (x + y) % 2 == 0)
    for cell in (each for each in cells if hexes.steps(each) <= reach):
        steps, at = hexes.steps(cell), hexes.centre(cell, side, origin)
        fill = (SHADE, "#c99a8d")[radii.index(steps) % 2] if steps in radii else PAPER
        canvas.polygon(hexes.corners(at, side), fill, GREY, 0.5)
    canvas.dot(origin, min(1.8, side / 2))
    anchors = [(hexes.centre((int(each.radius), -int(each.radius)), side, origin), each) for each in rings]
    return canvas.finished(max(2 * (half + MARGIN), _labels(canvas, anchors)), cropped=cropped)


def _labels(canvas: Canvas, anchors: list[tuple[Spot, Ring]]) -> float:
    """Each is level with its ring, or as little lower as those above it allow. Gives the foot of the last."""
    edge, top = MARGIN + canvas.width * _SHARE, MARGIN
    for at, ring in sorted(anchors, key=lambda each: (each[0][1], -each[0][0])):
        top = max(top, at[1] - LEADING / 2)
        level, left = top + LEADING / 2, edge + _GUTTER
        canvas.line([at, (edge + 1, at[1]), (left - 5, level), (left - 2, level)], INK, 0.4)
        canvas.dot(at, 1)
        top += canvas.paragraph((left, top), ring.length, font_weight="bold")
        top += canvas.paragraph((left, top), ring.label) + 2
    return top


def _star(at: Spot, radius: float) -> list[Spot]:
    rays = ((radius * (0.4 if k % 2 else 1), k * math.pi / 8) for k in range(16))
    return [(at[0] + length * math.cos(angle), at[1] + length * math.sin(angle)) for length, angle in rays]
