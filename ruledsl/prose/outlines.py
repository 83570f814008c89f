"""Describes a fixed shape or base by its measurements, in any language."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ruledsl.model.types import Exact
from ruledsl.prose.text import Numeral, Phrase
from ruledsl.prose.voice import Voice

_Measure = Callable[[Exact], Numeral]


def shape(voice: Voice, measure: _Measure, value: Any) -> Phrase:
    corners, radius = value
    points = [voice.stock("pair", "({across}, {up})", across=measure(x), up=measure(y)) for x, y in corners]
    if radius:
        return voice.stock(
            "circle", "the circle of radius {radius} about {centre}", radius=measure(radius), centre=points[0]
        )
    if len(points) == 1:
        return voice.stock("dot", "the point {point}", point=points[0])
    if len(points) == 2:
        return voice.stock("line", "the line from {start} to {end}", start=points[0], end=points[1])
    if len(points) == 4 and all(len(set(axis)) == 2 for axis in zip(*corners, strict=True)):
        return voice.stock("rectangle", "the rectangle from {corner} to {other}", corner=points[0], other=points[2])
    return voice.stock("polygon", "the polygon with the corners {corners}", corners=voice.listed(points))


def base(voice: Voice, measure: _Measure, value: Any) -> Phrase:
    width, *depth = map(measure, value)
    if depth:
        return voice.stock("oblong base", "{width} wide by {depth} deep", width=width, depth=depth[0])
    return voice.stock("round base", "{diameter} round", diameter=width)
