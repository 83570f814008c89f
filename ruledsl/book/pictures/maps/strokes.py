"""Styles of line, for what runs along edges or across them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from ruledsl.book.pictures.canvas import PAPER, XY, Canvas, numbers
from ruledsl.book.pictures.maps import colours
from ruledsl.book.pictures.maps import geometry as geo
from ruledsl.book.pictures.maps.geometry import Line
from ruledsl.model import styles

# In the order in which they are given to features that the legend leaves open.
PLAIN_STROKES = {
    "along": ("thick", "dashed", "toothed", "dotted", "wavy"),
    "across": ("double track", "dashed track", "track", "rails"),
    "span": ("span",),
}


# A border between areas is a thin line already.
PLAIN_BORDERS = ("double track", "dashed", "dotted", "rails", "thick", "wavy", "toothed")


def course(symbol: str | None) -> str | None:
    """The key of `PLAIN_STROKES` for a style of line."""
    if symbol in styles.ACROSS_EDGES:
        return "span" if symbol == "span" else "across"
    return "along" if symbol in styles.ALONG_EDGES else None


def draw(canvas: Canvas, lines: Sequence[Line], symbol: str, colour: str, unit: float) -> None:
    """`unit` is about the width of the line."""
    ink = colours.dark(colour, 0.5)

    def stroke(parts: Sequence[Line], weight: float, paint: str = ink, *dashes: float, cap: str = "round") -> None:
        pattern = {"stroke_dasharray": numbers(*(each * unit for each in dashes))} if dashes else {}
        canvas.path(
            parts, stroke=paint, stroke_width=weight * unit, stroke_linecap=cap, stroke_linejoin="round", **pattern
        )

    def ticks(spacing: float, start: float, end: float) -> list[Line]:
        places = (each for line in lines for each in geo.stations(line, _parts(line, spacing * unit)))
        return [[geo.shifted(at, geo.right_of(ahead), each * unit) for each in (start, end)] for at, ahead in places]

    if symbol == "wavy":
        stroke([list(_wave(line, unit)) for line in lines], 1.05)
    elif symbol == "dashed":
        stroke(lines, 1.1, ink, 2.2, 1.2, cap="butt")
    elif symbol == "dotted":
        stroke(lines, 1.25, ink, 0.02, 1.9)
    elif symbol == "toothed":
        stroke(lines, 0.6)
        stroke(ticks(1.7, 0, 1.3), 0.6, cap="butt")
    elif symbol == "double track":
        stroke(lines, 1.3)
        stroke(lines, 0.75, colours.pale(colour, 0.93))
    elif symbol == "dashed track":
        stroke(lines, 0.5, ink, 1.5, 1.1)
    elif symbol == "rails":
        stroke(lines, 0.45)
        stroke(ticks(1.9, -0.75, 0.75), 0.3)
    elif symbol == "span":
        stroke(lines, 1.9, PAPER, cap="butt")
        stroke([_parapet(line[::way], unit) for line in lines for way in (1, -1)], 0.45)
    else:
        stroke(lines, 0.7 if symbol == "track" else 1.45)


def _parts(line: Line, spacing: float) -> int:
    return max(round(geo.length(line) / spacing), 1)


def _wave(line: Line, unit: float) -> Iterator[XY]:
    """A whole number of waves, so that it ends where the line does."""
    yield line[0]
    for index, (at, ahead) in enumerate(geo.stations(line, 6 * _parts(line, 3.6 * unit))):
        yield geo.shifted(at, geo.right_of(ahead), 0.45 * unit * math.sin((index + 0.5) * math.pi / 3))
    yield line[-1]


def _parapet(line: Line, unit: float) -> Line:
    ahead = geo.heading(line[0], line[-1])
    aside = geo.right_of(ahead)
    start, end = (geo.shifted(each, aside, unit) for each in (line[0], line[-1]))
    wings = [geo.shifted(at, geo.shifted(aside, ahead, way), 0.6 * unit) for at, way in ((start, -1), (end, 1))]
    return wings[0], start, end, wings[1]
