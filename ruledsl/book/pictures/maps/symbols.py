"""The small drawings of which patterns and badges are made."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from ruledsl.book.pictures.canvas import PAPER, XY, Canvas, numbers, width_of
from ruledsl.book.pictures.maps import colours


class _Glyph(NamedTuple):
    """Path data that reaches about 10 each way from the origin. `solid` is filled, and `lines` is not."""

    lines: str = ""
    solid: str = ""


def _disc(radius: int, x: int = 0, y: int = 0) -> str:
    arc = f"a{radius} {radius} 0 1 0"
    return f"M{x - radius} {y}{arc} {2 * radius} 0{arc} {-2 * radius} 0Z"


_GLYPHS = {
    "trees": _Glyph("M0 3V10", "M-4 4A4.4 4.4 0 0 1-5.5-4A5.6 5.6 0 0 1 5.5-4A4.4 4.4 0 0 1 4 4Z"),
    "buildings": _Glyph(solid="M-7 7V-1L0-8L7-1V7H2V2H-2V7Z"),
    "peaks": _Glyph("M-10 7L-1-8L10 7", "M-1-8L10 7H3L1 0Z"),
    "waves": _Glyph("M-10-2q2.5-5 5 0t5 0t5 0t5 0M-10 5q2.5-5 5 0t5 0t5 0t5 0"),
    "reeds": _Glyph("M-10 6H10M0 6V-8M-3 6L-7-4M3 6L7-4"),
    "dots": _Glyph(solid=_disc(2, -5, 4) + _disc(2, 5, 4) + _disc(2, 0, -5)),
    "stripes": _Glyph("M-8 8L8-8M-9 0L0-9M0 9L9 0"),
    "crosses": _Glyph("M-6-6L6 6M-6 6L6-6"),
    "star": _Glyph(solid="M0-10L2.4-3.2L9.5-3.1L3.8 1.2L5.9 8.1L0 4L-5.9 8.1L-3.8 1.2L-9.5-3.1L-2.4-3.2Z"),
    "flag": _Glyph("M-6 10V-10", "M-6-10L9-5L-6 0Z"),
    "rings": _Glyph(_disc(6)),
    "blocks": _Glyph(solid="M-5-5H5V5H-5Z"),
    "grid": _Glyph("M-9-4H9M-9 4H9M-4-9V9M4-9V9"),
    "dashes": _Glyph("M-9-3H3M-3 4H9"),
    "diamonds": _Glyph("M0-8L6 0L0 8L-6 0Z"),
    "wedges": _Glyph(solid="M0-7L7 5H-7Z"),
    "pluses": _Glyph("M-7 0H7M0-7V7"),
}
# These are ruled without a break, in a tile that is 20 wide.
_HATCHES = {
    "stripes": "M-5 5L5-5M-5 15L15-5M-5 25L25-5M5 25L25 5M15 25L25 15",
    "grid": "M0 5H20M0 15H20M5 0V20M15 0V20",
}
_EMBLEMS = ("star", "flag")  # one stands for the whole space

PATTERNS = frozenset(_GLYPHS).difference(_EMBLEMS)
# What is chosen automatically depicts nothing, so it cannot mislead.
PLAIN_PATTERNS = ("rings", "grid", "stripes", "dashes", "dots", "crosses", "wedges", "diamonds", "blocks", "pluses")
PLAIN_SIGNS = ("star", "crosses", "wedges", "blocks", "rings", "pluses", "diamonds", "dots")

# These leave room for a label at the top of a space.
_SCATTER = (-0.28, -0.12), (0, -0.07), (0.28, -0.12), (-0.17, 0.2), (0.17, 0.2)
_LEAST_SCATTERED = 20.0  # a narrower space has one glyph


def glyph(canvas: Canvas, symbol: str, at: XY, radius: float, colour: str) -> None:
    if found := _GLYPHS.get(symbol):
        weight = max(1.7, 4 / radius)
        place = f"translate({numbers(*at)}) scale({radius / 10:.3f})"
        with canvas.within(transform=place, stroke=colour, stroke_width=weight, stroke_linecap="round"):
            if found.lines:
                canvas.add("path", d=found.lines, fill="none", stroke_linejoin="round")
            if found.solid:
                canvas.add("path", d=found.solid, fill=colour, stroke="none")


def lettering(canvas: Canvas, at: XY, text: str, room: float, colour: str) -> None:
    """In bold, and as large as fits a square of side `room`."""
    size = room / max(1, width_of(text, 1.08))
    place = {"x": at[0], "y": at[1] + size * 0.32}
    canvas.add("text", text, **place, font_size=size, fill=colour, text_anchor="middle", font_weight="bold")


def ink(colour: str) -> str:
    """For a pattern on the pale form of this colour."""
    return colours.dark(colour, 0.38)


def is_ruled(symbol: str) -> bool:
    return symbol in _HATCHES


def motif(canvas: Canvas, symbol: str, colour: str, width: float) -> str:
    """A reference to the pattern for one space of this width, about the origin."""

    def draw() -> None:
        if symbol in _EMBLEMS or width < _LEAST_SCATTERED:
            glyph(canvas, symbol, (0, 0), width * (0.24 if width >= _LEAST_SCATTERED else 0.33), ink(colour))
            return
        for x, y in _SCATTER:
            glyph(canvas, symbol, (x * width, y * width), width * 0.115, ink(colour))

    return canvas.define(("motif", symbol, colour, width), draw)


def tiling(canvas: Canvas, symbol: str, colour: str, width: float, lane: int = 0) -> str:
    """A paint that repeats the symbol in tiles of this width. Odd and even lanes fall in each other's gaps."""

    def draw() -> None:
        if is_ruled(symbol):
            canvas.add("path", d=_HATCHES[symbol], stroke=ink(colour), stroke_width=min(1.6, 8 / width), opacity=0.8)
            return
        for at in ((5, 15), (15, 5)) if lane % 2 else ((5, 5), (15, 15)):
            glyph(canvas, symbol, at, 3.8, ink(colour))

    tile = partial(canvas.define, ("tiling", symbol, colour, width, lane % 2), draw, "pattern")
    return f"url({tile(width=width, height=width, viewBox='0 0 20 20', patternUnits='userSpaceOnUse')})"


def badge(canvas: Canvas, at: XY, size: float, colour: str, sign: tuple[str, str]) -> None:
    """`sign` is a symbol and any letters, which take its place."""
    symbol, letters = sign
    fill = colour if symbol == "plain" and not letters else PAPER
    canvas.add("circle", cx=at[0], cy=at[1], r=size / 2, fill=fill, stroke=ink(colour), stroke_width=size * 0.06)
    if letters:
        lettering(canvas, at, letters, size * 0.78, ink(colour))
    else:
        glyph(canvas, symbol, at, size * 0.38, ink(colour))
