"""SVG, in points, with text that is wrapped before anyone knows which font will set it."""

from __future__ import annotations

import html
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

from attrs import Factory, define, frozen

Spot = tuple[float, float]

INK, ACCENT, GREY, TINT, SHADE, PAPER = "#1d1b18", "#7a2318", "#b9b2a4", "#f4f0e6", "#e3cfc6", "#ffffff"
SIZE = 8.5
LEADING = 10.0
MARGIN = 2.0

_FONTS = "Libertinus Serif, Times New Roman, Liberation Serif, Times, serif"
# The width of a digit in Times, in ems. A browser scales whichever font it takes to that, so a wide one still fits.
_DIGIT = 0.5
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# In ems, and no less than these letters take in any of the fonts above.
_WIDTHS = {" \xa0.,:;'!|ijlt″": 0.32, "()fr-Iг": 0.42, "mwжмфшщыю%&": 0.85, "MWЖМФШЩЫЮЉЊÆŒæœљњ@—→…": 1.15}


def extent(text: str, size: float = SIZE) -> float:
    """At least the width of `text`."""

    return size * math.fsum(map(_ems, text))


@cache
def _ems(letter: str) -> float:
    if listed := next((width for letters, width in _WIDTHS.items() if letter in letters), None):
        return listed
    if unicodedata.combining(letter):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.15
    return 0.78 if letter.isupper() else 0.52 if letter.isascii() else 0.57


def wrapped(text: str, width: float) -> list[str]:
    """A word is broken only if it is longer than a line."""
    lines: list[str] = []
    for word in (part for each in re.findall(r"[\S\xa0]+", text) for part in _broken(each, width)):
        if lines and extent(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _broken(word: str, width: float) -> Iterator[str]:
    part = ""
    for letter in word:
        if part and extent(part + letter) > width:
            yield part
            part = ""
        part += letter
    yield part


def _figure(value: float | str) -> str:
    """Rounded twice, since a half would otherwise go by the last bit, in which machines differ."""
    return value if isinstance(value, str) else f"{round(round(value, 6), 2) + 0:g}"


@frozen
class Drawing:
    svg: str
    width: float


@define
class Canvas:
    """Nothing is drawn past `width`. The drawing ends where its text does, or at the right of what else it `holds`."""

    width: float
    holds: float = 0
    elements: list[str] = Factory(list)

    def add(self, tag: str, content: str = "", **attributes: float | str) -> None:
        written = "".join(f' {name.replace("_", "-")}="{_figure(value)}"' for name, value in attributes.items())
        text = html.escape(_NOT_IN_XML.sub("", content), quote=False)
        self.elements.append(f"<{tag}{written}>{text}</{tag}>" if text else f"<{tag}{written}/>")

    def line(self, spots: Iterable[Spot], colour: str = INK, weight: float = 0.6, dashes: str = "none") -> None:
        self.add(
            "polyline", points=_points(spots), fill="none", stroke=colour, stroke_width=weight, stroke_dasharray=dashes
        )

    def polygon(self, spots: Iterable[Spot], fill: str, stroke: str = "none", weight: float = 0.6) -> None:
        self.add("polygon", points=_points(spots), fill=fill, stroke=stroke, stroke_width=weight)

    def dot(self, at: Spot, radius: float, fill: str = INK) -> None:
        self.add("circle", cx=at[0], cy=at[1], r=radius, fill=fill)

    def box(self, at: Spot, side: float, fill: str, stroke: str = INK, weight: float = 0.6) -> None:
        self.add("rect", x=at[0], y=at[1], width=side, height=side, rx=1, fill=fill, stroke=stroke, stroke_width=weight)
        self.holds = max(self.holds, at[0] + side)

    def centred(self, at: Spot, text: str, size: float = SIZE, colour: str = INK) -> None:
        self.add("text", text, x=at[0], y=at[1] + size * 0.32, font_size=size, fill=colour, text_anchor="middle")

    def paragraph(self, at: Spot, text: str, **style: str) -> float:
        """Sets `text` from `at`, its top left corner, to the right edge. Gives its height."""
        stretch = 1.1 if "font_weight" in style else 1
        lines = wrapped(text, (self.width - MARGIN - at[0]) / stretch)
        for index, line in enumerate(lines):
            self.add("text", line, x=at[0], y=at[1] + SIZE * 0.9 + index * LEADING, **style)
            self.holds = max(self.holds, at[0] + extent(line) * stretch)
        return len(lines) * LEADING

    def finished(self, height: float, *, cropped: bool = True) -> Drawing:
        width = min(self.width, self.holds + MARGIN) if cropped else self.width
        across, down = _figure(width), _figure(height)
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{across}pt" height="{down}pt"'
            f' viewBox="0 0 {across} {down}" font-family="{_FONTS}" font-size="{SIZE}" fill="{INK}"'
            f' style="font-size-adjust: ch-width {_DIGIT}">'
        )
        paper = f'<rect width="{across}" height="{down}" fill="{PAPER}"/>'
        return Drawing("\n".join([opening, paper, *self.elements, "</svg>\n"]), width)


def _points(spots: Iterable[Spot]) -> str:
    return " ".join(f"{_figure(x)},{_figure(y)}" for x, y in spots)
