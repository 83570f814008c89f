"""Runs Typst on the templates, with its own fonts, so that the same document gives the same bytes on any machine."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from functools import cache
from importlib import resources
from pathlib import Path
from tempfile import TemporaryDirectory

import typst
from attrs import frozen

from ruledsl.book import document as doc
from ruledsl.book.layout import Paper, Unprintable, figures
from ruledsl.book.pdf.data import Data, document_data

# Width and height in millimetres.
PAGES = {"a4": (210.0, 297.0), "letter": (215.9, 279.4), "a5": (148.0, 210.0)}
_FOLDED = {"a4": (148.5, 210.0), "letter": (139.7, 215.9), "a5": (148.5, 210.0)}
_KNOWN_GLYPHS = re.compile("[ -~\xa0-\u017f\u0400-\u045f–—‘’“”„…′″−→]")


@frozen
class Pdf:
    """`missing` has the characters that no font can print."""

    data: bytes
    missing: str


def write(document: doc.Document, paper: Paper = "a4", *, booklet: bool = False) -> Pdf:
    """A `booklet` has its pages in pairs, in the order for folding. Raises `Unprintable` for a faulty picture."""
    pictures, data = _contents(document)
    data["page"] = (_FOLDED if booklet else PAGES)[paper]
    svg_text = "".join(figure.data.decode() for figure in pictures.values() if figure.format == "svg")
    # The machine's fonts are a last resort, for a script that Typst's own do not have.
    missing = _missing(json.dumps(data, ensure_ascii=False) + svg_text, with_system=False)
    fonts = _fonts(with_system=bool(missing))
    template = "book.typ" if document.sort == "book" else "sheet.typ"
    try:
        pdf = _compile(template, data, {name: figure.data for name, figure in pictures.items()}, fonts)
    except typst.TypstError:
        for name, figure in pictures.items():
            _check_picture(name, figure)
        raise
    if booklet:
        # The author's text cannot match this pattern, since it never contains a line break.
        pages = int(re.findall(rb"\n<<\s*/Type\s*/Pages\s*/Count (\d+)", pdf)[0])
        # A right-to-left book is bound on the right.
        sides = [side[::-1] if data["direction"] == "rtl" else side for side in imposition(pages)]
        booklet_data = {key: data[key] for key in ("title", "page", "language")} | {"sides": sides}
        pdf = _compile("booklet.typ", booklet_data, {"pages.pdf": pdf}, fonts)
    return Pdf(pdf, _missing(missing, with_system=True))


def write_kit(sheets: doc.Document, kit: Data, drawings: Mapping[str, str], paper: Paper) -> Pdf:
    """`kit` has all but the `sheets`, and names its `drawings`, which are SVG."""
    pictures, data = _contents(sheets)
    data |= {"page": PAGES[paper], "kit": kit}
    files = {name: each.data for name, each in pictures.items()} | {name: e.encode() for name, e in drawings.items()}
    missing = _missing(json.dumps(data, ensure_ascii=False) + b"".join(files.values()).decode(), with_system=False)
    return Pdf(_compile("kit.typ", data, files, _fonts(with_system=bool(missing))), _missing(missing, with_system=True))


def _contents(document: doc.Document) -> tuple[dict[str, doc.Figure], Data]:
    """Its pictures by the names of their files, and the data that names them."""
    pictures = {f"{index}.{figure.format}": figure for index, figure in enumerate(figures(document).values())}
    return pictures, document_data(document, {figure: name for name, figure in pictures.items()})


def imposition(pages: int) -> list[tuple[int | None, int | None]]:
    """The left and right page of each side of each sheet, outermost first. None is a blank that pads the end."""
    total = -(-pages // 4) * 4
    sides = ((total - side, side + 1) if side % 2 == 0 else (side + 1, total - side) for side in range(total // 2))
    return [(left if left <= pages else None, right if right <= pages else None) for left, right in sides]


def _compile(template: str, data: object, files: Mapping[str, bytes], fonts: typst.Fonts) -> bytes:
    sources = {each.name: each.read_bytes() for each in resources.files(__package__).iterdir() if ".typ" in each.name}
    main = {"main.typ": f'#include "{template}"'.encode(), "data.json": json.dumps(data).encode()}
    return _run(sources | main | dict(files), fonts)


def _run(project: Mapping[str, bytes], fonts: typst.Fonts) -> bytes:
    """Typst reads pictures only from files. It cannot access any outside the temporary folder."""
    with TemporaryDirectory() as folder:
        for name, data in project.items():
            Path(folder, name).write_bytes(data)
        return typst.compile(Path(folder, "main.typ"), root=Path(folder), font_paths=fonts, format="pdf")


def _check_picture(name: str, figure: doc.Figure) -> None:
    try:
        _run({"main.typ": f'#image("{name}")'.encode(), name: figure.data}, _fonts(with_system=False))
    except typst.TypstError as error:
        raise Unprintable(figure, error.message) from None


@cache
def _fonts(*, with_system: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=with_system)


def _missing(text: str, *, with_system: bool) -> str:
    """The characters with no glyph. Typst normally prints a box for them, but names each in PDF/A mode."""
    unknown = sorted(each for each in set(_KNOWN_GLYPHS.sub("", text)) if each.isprintable())
    if not unknown:
        return ""
    try:
        fonts, inputs = _fonts(with_system=with_system), {"text": " ".join(unknown)}
        typst.compile(b"#sys.inputs.text", font_paths=fonts, sys_inputs=inputs, pdf_standards="a-2b", timestamp=0)
    except typst.TypstError as error:
        return "".join(each for each in unknown if each in "".join(re.findall('the text `"(.*)"`', error.diagnostic)))
    return ""
