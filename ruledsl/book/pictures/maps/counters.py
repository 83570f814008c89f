"""Draws the things that carry a side's colour, and the tags that hold a value."""

from __future__ import annotations

from ruledsl.book.pictures.canvas import INK, PAPER, XY, Canvas, numbers, width_of
from ruledsl.book.pictures.maps import colours, symbols
from ruledsl.book.pictures.maps import geometry as geo
from ruledsl.book.pictures.maps.geometry import Box, Line
from ruledsl.book.pictures.maps.looks import Livery


def ink(livery: Livery | None) -> str:
    """For a side's lines, such as the moves of its pieces."""
    return colours.dark(livery.colour) if livery else INK


def square(at: XY, size: float) -> Line:
    return Box(*at, *at).grown(size / 2).outline


def body(canvas: Canvas, outline: Line, livery: Livery | None, name: str = "") -> None:
    """A counter or a base. One of no side is white, with a thin rim."""
    box, is_solid = geo.bounds(outline), bool(livery and livery.solid)
    (x, y), size = box.middle, min(geo.thickness(outline), 14)
    fill = PAPER if not livery else livery.colour if is_solid else colours.pale(livery.colour, 0.82)
    weight = size * (0.1 if livery and not is_solid else 0.05)
    canvas.path([outline], stroke=PAPER, stroke_width=weight + size * 0.1)  # parts it from a pattern under it
    canvas.path([outline], fill=fill, stroke=ink(livery), stroke_width=weight, stroke_linejoin="round")
    mark, bars = PAPER if is_solid else INK, livery.bars if livery else 0
    if bars:
        share = 0.62 * size / bars
        starts = (x - 0.31 * size + share * each for each in range(bars))
        level = y + 0.3 * size * bool(name)
        dashes = ([(left + 0.15 * share, level), (left + 0.85 * share, level)] for left in starts)
        canvas.path(dashes, stroke=mark, stroke_width=size * 0.17)
    if name:
        symbols.lettering(canvas, (x, y - size * (0.15 if bars else 0.05)), name, size * (0.64 if bars else 0.78), mark)


def ghost(canvas: Canvas, outline: Line, livery: Livery | None) -> None:
    """Where a piece ends."""
    canvas.path([outline], fill=PAPER, fill_opacity=0.6, stroke=ink(livery), stroke_width=0.7, stroke_dasharray="1.6 1")


def pointer(canvas: Canvas, at: XY, reach: float, facing: float, *, solid: bool = True) -> None:
    """A dart that stands `reach` from the middle of a piece, in the direction that it faces. It is narrow and notched,
    so that only one corner can be taken for its tip."""
    ahead, size = geo.compass(facing), min(max(reach * 1.1, 5.5), 7.5)
    foot = geo.shifted(at, ahead, reach - size * 0.3)
    right, left = (geo.shifted(foot, geo.right_of(ahead), size * way) for way in (0.33, -0.33))
    dart = geo.closed([geo.shifted(foot, ahead, size), right, geo.shifted(foot, ahead, size * 0.25), left])
    fill, rim = (INK, PAPER) if solid else (PAPER, INK)
    canvas.path([dart], fill=fill, stroke=rim, stroke_width=0.5, stroke_linejoin="round")


def flag(canvas: Canvas, at: XY, size: float, livery: Livery, lane: int) -> None:
    """Says that a space is a side's. Each attribute that does so has its own outline, by its `lane`."""
    shield = [
        geo.shifted(at, each, size) for each in ((-0.44, -0.48), (0.44, -0.48), (0.44, 0.2), (0, 0.52), (-0.44, 0.2))
    ]
    outline = geo.regular(at, size * 0.6, lane + 3 + (lane > 1)) if lane else geo.closed(shield)
    body(canvas, outline, livery, livery.letters)


def tag_width(text: str, size: float) -> float:
    return max(size, width_of(text, size * 0.85) + size * 0.3)


def tag(canvas: Canvas, at: XY, size: float, text: str, lane: int) -> None:
    """Each attribute has its own frame, by its `lane`: light or dark, square or round, and then with a broken rim."""
    width, is_dark, breaks = tag_width(text, size), lane % 2, lane // 4
    rim = {"stroke_dasharray": numbers(size * 0.12 * breaks, size * 0.12)} if breaks else {}
    with canvas.within(
        fill=INK if is_dark else PAPER, stroke=INK, stroke_width=size * (0.16 if breaks else 0.06), **rim
    ):
        corner = size * (0.5 if lane % 4 in (1, 2) else 0.08)
        canvas.add("rect", x=at[0] - width / 2, y=at[1] - size / 2, width=width, height=size, rx=corner)
    canvas.centred(at, text, size * 0.85, PAPER if is_dark else INK)
