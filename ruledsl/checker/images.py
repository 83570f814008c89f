"""Validates an author's picture: it must be undamaged, and have no scripts or external references."""

from __future__ import annotations

import re
import struct
import zlib
from typing import NoReturn
from xml.parsers import expat

from ruledsl import limits
from ruledsl.model.text import Image

_DOTS_PER_INCH = 150  # of a PNG or JPEG, when the author gives no width
_MILLIMETRES = {"mm": 1.0, "cm": 10.0, "in": 25.4, "pt": 25.4 / 72, "pc": 25.4 / 6, "px": 25.4 / 96, "": 25.4 / 96}

_SVG = "http://www.w3.org/2000/svg"
_ACTIVE = {"script", "foreignobject", "handler", "listener", "set", "animate", "iframe", "embed", "object"}
_INSIDE = re.compile(r"\s*(#|data:(image/(png|jpe?g|gif)|font/\w+|application/(x-)?font-\w+)[;,])", re.IGNORECASE)
_STYLE_REFERENCE = re.compile(r"url\(\s*['\"]?|@import|image-set\(|\\", re.IGNORECASE)


class InvalidImage(Exception):
    """The message continues a sentence that opens with the file's name."""


def image(data: bytes) -> Image:
    """The format is taken from the contents, whatever the file is called."""
    try:
        if data.startswith(b"\x89PNG\r\n\x1a\n"):
            return Image("png", data, _printed_width(*_png(data)))
        if data.startswith(b"\xff\xd8\xff"):
            return Image("jpg", data, _printed_width(*_jpeg(data)))
    except (struct.error, IndexError):
        raise InvalidImage("is cut short or damaged") from None
    if b"<svg" in data or b":svg" in data:
        # XML takes all line ends alike, and a checkout's must not change the book's bytes.
        return Image("svg", re.sub(rb"\r\n?", b"\n", data), _svg(data))
    raise InvalidImage("is not a PNG, JPEG or SVG picture")


def _printed_width(across: int, down: int) -> int:
    if not 0 < across * down <= limits.PIXELS:
        raise InvalidImage(
            f"has {across} by {down} pixels, and the limit is {limits.PIXELS // 1_000_000} million in all"
        )
    return max(1, round(across * 25.4 / _DOTS_PER_INCH))


def _png(data: bytes) -> tuple[int, int]:
    at, names = 8, list[bytes]()
    while names[-1:] != [b"IEND"]:
        (length,) = struct.unpack_from(">I", data, at)
        chunk, at = data[at + 4 : at + 8 + length], at + 12 + length
        if struct.unpack_from(">I", data, at - 4) != (zlib.crc32(chunk),):
            raise InvalidImage("is damaged")
        names.append(chunk[:4])
    if names[0] != b"IHDR" or b"IDAT" not in names:
        raise InvalidImage("is damaged")
    across, down = struct.unpack_from(">II", data, 16)
    return across, down


def _jpeg(data: bytes) -> tuple[int, int]:
    at = 2
    while (marker := data[at + 1]) not in (0xC0, 0xC1, 0xC2):
        if data[at] != 0xFF:
            raise InvalidImage("is damaged")
        at += 1 if marker == 0xFF else 2 + struct.unpack_from(">H", data, at + 2)[0]
    if b"\xff\xd9" not in data[at:]:
        raise InvalidImage("is cut short")
    down, across = struct.unpack_from(">HH", data, at + 5)
    return across, down


def _svg(data: bytes) -> int | None:
    """The width that the drawing gives itself."""
    opened: list[str] = []
    roots: list[dict[str, str]] = []
    styles: list[str] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        if not opened and name != f"{_SVG} svg":
            raise InvalidImage(f'does not open with `<svg xmlns="{_SVG}">`')
        roots.extend([] if opened else [attributes])
        opened.append(_local(name))
        if opened[-1] in _ACTIVE or name.startswith("http://www.w3.org/1999/xhtml "):
            _refuse(f"a `<{name.rpartition(' ')[2]}>` element")
        for key, value in attributes.items():
            _check_attribute(key, value)

    def entity(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        # Drawing programs abbreviate their namespaces so.
        if is_parameter or value is None or len(value) > 200 or re.search("[<&]", value):
            _refuse(f"the entity `{name}`")

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda name: opened.pop()
    parser.CharacterDataHandler = lambda text: styles.append(text) if "style" in opened else None
    parser.ProcessingInstructionHandler = lambda name, _: _refuse("a style sheet") if "stylesheet" in name else None
    parser.EntityDeclHandler = entity
    try:
        parser.Parse(data.decode("utf-8-sig"), True)
    except (expat.ExpatError, UnicodeDecodeError) as error:
        raise InvalidImage(f"is not well-formed SVG in UTF-8 ({error})") from None
    _check_style("".join(styles))
    found = re.fullmatch(r"\s*(\d{1,9}(?:\.\d*)?)\s*([a-z]*)\s*", roots[0].get("width", ""))
    return max(1, round(float(found[1]) * _MILLIMETRES[found[2]])) if found and found[2] in _MILLIMETRES else None


def _check_attribute(key: str, value: str) -> None:
    name = _local(key)
    if name.startswith("on") and " " not in key:
        _refuse(f"a script in `{name}`")
    if name in ("href", "src", "base") and not _INSIDE.match(value):
        _refuse(f"a link to `{value[:60]}`")
    # An editor's own attributes have a namespace, and nothing that draws the picture reads them.
    if " " not in key and name not in ("id", "aria-label") and not name.startswith("data-"):
        _check_style(value)


def _check_style(text: str) -> None:
    for found in _STYLE_REFERENCE.finditer(text):
        if not (found[0].lower().startswith("url") and _INSIDE.match(text, found.end())):
            _refuse(f"the style `{text[found.start() : found.start() + 40].strip()}`")


def _local(name: str) -> str:
    return name.rpartition(" ")[2].lower()


def _refuse(what: str) -> NoReturn:
    raise InvalidImage(f"is more than a drawing: it has {what}")
