"""Reads PDFs as a reader sees them, and makes books that are hard to set."""

import io
import re
import struct
import zlib
from functools import cache, cached_property

import pdfplumber
import pypdf

from ruledsl.book.pdf.typeset import write
from tests.support import compiled, rulebook

MILLIMETRE = 72 / 25.4
AWKWARD = (
    r"""<script>alert(1)</script> a|b #panic("x") $x^2$ @label {{ 7*7 }} {% if %} `tick` 'one' "two" back\slash """
    r"""</style> &amp; <!-- // /* ~ _under_ = + -- [a](b) ] #include "/etc/hostname" <label>"""
)


def quoted(text):
    return '"' + text.replace('"', '""') + '"'


def squeezed(text):
    """Without what line breaking adds or takes."""
    return re.sub(r"[\s\xad]", "", text)


def png(across=4, down=3, pixels=None):
    def chunk(name, body):
        return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))

    header = struct.pack(">IIBBBBB", across, down, 8, 0, 0, 0, 0)
    pixels = pixels or zlib.compress((b"\0" + b"\x80" * across) * down)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def svg(body='<circle r="5"/>', attributes=""):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 10" {attributes}>{body}</svg>'.encode()


class Pdf:
    def __init__(self, data):
        self.data = data
        self.reader = pypdf.PdfReader(io.BytesIO(data))

    @cached_property
    def pages(self):
        return pdfplumber.open(io.BytesIO(self.data)).pages

    @cached_property
    def texts(self):
        """Of each page, in the order of reading."""
        return ["".join(letter["text"] for letter in page.chars) for page in self.pages]

    def pages_with(self, text):
        return [number for number, page in enumerate(self.texts, 1) if squeezed(text) in squeezed(page)]

    def body(self, number):
        """The letters of a page, without its head and foot."""
        page = self.pages[number - 1]
        return [each for each in page.chars if 18.5 * MILLIMETRE < each["bottom"] < page.height - 17 * MILLIMETRE]

    @cached_property
    def prose(self):
        return squeezed("".join(each["text"] for n in range(1, len(self.pages) + 1) for each in self.body(n)))


def with_lookups(made):
    return made.with_lookups(made.book)


@cache
def shipped(name, paper="a4"):
    return Pdf(write(with_lookups(rulebook(name)), paper).data)


@cache
def awkward_book():
    """Every sort of author's text is awkward, and some of it is too long, wide or tall for any page."""
    text, long = quoted(AWKWARD), "W" * 90
    rows = "\n".join(f"  | {row} | {7000 + row} | {8000 + row} |" for row in range(1, 121))
    wide = "\n".join(
        f"  | {row or ''} | " + " | ".join(str(row * 100_000 + column) for column in range(1, 25)) + " |"
        for row in range(3)
    )
    source = f"""
ruleset {quoted("Title " + AWKWARD)}
  subtitle {quoted("Subtitle " + AWKWARD)}
  edition {quoted("Edition " + AWKWARD)}
  credits {quoted("Credits " + AWKWARD)}
> Prose {AWKWARD}
> See https://example.org/a_b?c=1&d=2.
chapter {quoted("Chapter " + AWKWARD)}
enumeration flag: {long}, {long}x
kind ship:
  crew: 0..9 = 3
  colours: flag
  ruling {quoted("Ruling " + AWKWARD)}
  cite {text}
action sail (ship: ship):
  ship's crew -= 1
  says {quoted("{ship} sails " + AWKWARD)}
  note "{long} and {"https://example.org/" + "path/" * 30}end"
rule {long}y:
  forbid sail if ship's crew is 0
example {quoted("Story " + AWKWARD)}:
  given pearl: ship with colours = {long}
  do sail(pearl)
chapter "{long}"
table toll by distance, load:
  | | 1111 | 1112 |
{rows}
table tide by week, day:
{wide}
"""
    return with_lookups(compiled(source))
