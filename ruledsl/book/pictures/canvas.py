"""An SVG canvas, measured in points. Text is wrapped by estimated widths, since the final font is unknown."""

from __future__ import annotations

import html
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache

from attrs import Factory, define, frozen

XY = tuple[float, float]

INK, ACCENT, GREY, TINT, SHADE, PAPER = "#1d1b18", "#7a2318", "#b9b2a4", "#f4f0e6", "#e3cfc6", "#ffffff"
FONT_SIZE = 8.5
LEADING = 10.0
MARGIN = 2.0

_FONTS = "Libertinus Serif, Times New Roman, Liberation Serif, Times, serif"
# The width of a digit in Times, in ems. A browser scales any font to this, so a wider font still fits.
_DIGIT = 0.5
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Upper bounds, in ems, on the widths of these letters in the fonts above.
_WIDTHS = {" \xa0.,:;'!|ijlt″": 0.32, "()fr-Iг": 0.42, "mwжмфшщыю%&": 0.85, "MWЖМФШЩЫЮЉЊÆŒæœљњ@—→…": 1.15}


def width_of(text: str, size: float = FONT_SIZE) -> float:
    """An upper bound on the width of `text`."""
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
    for word in (part for each in re.findall(r"[\S\xa0]+", text) for part in _split_word(each, width)):
        if lines and width_of(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _split_word(word: str, width: float) -> Iterator[str]:
    part = ""
    for letter in word:
        if part and width_of(part + letter) > width:
            yield part
            part = ""
        part += letter
    yield part


def _format_number(value: float | str) -> str:
    """Rounds twice, since a tie would otherwise depend on the last bit, which differs between machines."""
    return value if isinstance(value, str) else f"{round(round(value, 6), 2) + 0:g}"


@frozen
class Drawing:
    svg: str
    width: float


@define
class Canvas:
    """Nothing is drawn past `width`. `right_edge` is how far the content reaches, and where it is cropped."""

    width: float
    right_edge: float = 0
    elements: list[str] = Factory(list)
    names: dict[object, str] = Factory(dict)  # the id of each thing that has been defined

    def add(self, tag: str, content: str = "", **attributes: float | str) -> None:
        pairs, text = _pairs(attributes), html.escape(_NOT_IN_XML.sub("", content), quote=False)
        self.elements.append(f"<{tag}{pairs}>{text}</{tag}>" if text else f"<{tag}{pairs}/>")

    @contextmanager
    def within(self, tag: str = "g", **attributes: float | str) -> Iterator[None]:
        self.elements.append(f"<{tag}{_pairs(attributes)}>")
        yield
        self.elements.append(f"</{tag}>")

    def define(self, key: object, draw: Callable[[], None], tag: str = "g", **attributes: float | str) -> str:
        """A reference to what `draw` draws. It is called only the first time that `key` is given."""
        if key not in self.names:
            self.names[key] = f"d{len(self.names)}"
            with self.within("defs"), self.within(tag, id=self.names[key], **attributes):
                draw()
        return f"#{self.names[key]}"

    def path(self, lines: Iterable[Sequence[XY]], **style: float | str) -> None:
        """All of `lines` as one element. One that ends where it starts is closed."""
        if data := "".join(f"M{_points(each[:-1])}Z" if each[0] == each[-1] else f"M{_points(each)}" for each in lines):
            self.add("path", "", **{"d": data, "fill": "none", **style})

    def plate(self, at: XY, text: str, size: float, fill: str = PAPER, **style: str) -> None:
        """Centred text on a backing, which keeps it legible over lines and patterns."""
        width, height = width_of(text, size) * (1.02 if "font_weight" in style else 0.95) + size * 0.3, size * 1.05
        corner = {"x": at[0] - width / 2, "y": at[1] - height / 2}
        self.add("rect", "", **corner, width=width, height=height, rx=size * 0.3, fill=fill, fill_opacity=0.94)
        self.add("text", text, x=at[0], y=at[1] + size * 0.32, font_size=size, text_anchor="middle", **style)

    def line(self, points: Iterable[XY], colour: str = INK, weight: float = 0.6, dashes: str = "none") -> None:
        self.add(
            "polyline", points=_points(points), fill="none", stroke=colour, stroke_width=weight, stroke_dasharray=dashes
        )

    def polygon(self, points: Iterable[XY], fill: str, stroke: str = "none", weight: float = 0.6) -> None:
        self.add("polygon", points=_points(points), fill=fill, stroke=stroke, stroke_width=weight)

    def dot(self, at: XY, radius: float, fill: str = INK) -> None:
        self.add("circle", cx=at[0], cy=at[1], r=radius, fill=fill)

    def box(self, at: XY, side: float, fill: str, stroke: str = INK, weight: float = 0.6) -> None:
        self.add("rect", x=at[0], y=at[1], width=side, height=side, rx=1, fill=fill, stroke=stroke, stroke_width=weight)
        self.right_edge = max(self.right_edge, at[0] + side)

    def centred(self, at: XY, text: str, size: float = FONT_SIZE, colour: str = INK) -> None:
        self.add("text", text, x=at[0], y=at[1] + size * 0.32, font_size=size, fill=colour, text_anchor="middle")

    def paragraph(self, at: XY, text: str, **style: str) -> float:
        """Sets `text` from `at`, its top left corner, to the canvas's full width. Returns its height."""
        stretch = 1.1 if "font_weight" in style else 1
        lines = wrapped(text, (self.width - MARGIN - at[0]) / stretch)
        for index, line in enumerate(lines):
            self.add("text", line, x=at[0], y=at[1] + FONT_SIZE * 0.9 + index * LEADING, **style)
            self.right_edge = max(self.right_edge, at[0] + width_of(line) * stretch)
        return len(lines) * LEADING

    def finished(self, height: float, *, cropped: bool = True) -> Drawing:
        width = min(self.width, self.right_edge + MARGIN) if cropped else self.width
        width_text, height_text = _format_number(width), _format_number(height)
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width_text}pt" height="{height_text}pt"'
            f' viewBox="0 0 {width_text} {height_text}" font-family="{_FONTS}" font-size="{FONT_SIZE}" fill="{INK}"'
            f' style="font-size-adjust: ch-width {_DIGIT}">'
        )
        paper = f'<rect width="{width_text}" height="{height_text}" fill="{PAPER}"/>'
        return Drawing("\n".join([opening, paper, *self.elements, "</svg>\n"]), width)


def _pairs(attributes: Mapping[str, float | str]) -> str:
    return "".join(f' {name.replace("_", "-")}="{_format_number(value)}"' for name, value in attributes.items())


def numbers(*values: float) -> str:
    """For an attribute that takes a list."""
    return " ".join(map(_format_number, values))


def _points(points: Iterable[XY]) -> str:
    return " ".join(f"{_format_number(x)},{_format_number(y)}" for x, y in points)
