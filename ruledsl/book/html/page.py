"""Bundles the content, style and script in one file, with a policy that blocks all fetches and other scripts."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterable, Iterator
from importlib import resources

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from ruledsl.book import document as doc
from ruledsl.book import languages
from ruledsl.book.html.parts import Writer
from ruledsl.book.layout import anchor, printable


def write(document: doc.Document) -> str:
    style = _asset("style.css") + (_asset("sheet.css") if document.sort != "book" else "")
    script = _asset("search.js")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    environment.filters |= {"anchor": anchor, "printable": printable, "rules": _rules}
    return environment.from_string(_asset("page.html")).render(
        document=document,
        language=languages.tag(document.language),
        direction=languages.direction(document.language),
        out=Writer(document, document.targets(), set()),
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; img-src data:; style-src '{_digest(style)}'; script-src '{_digest(script)}'",
    )


def _rules(parts: Iterable[doc.Part]) -> Iterator[doc.Article]:
    for part in parts:
        if isinstance(part, doc.Marked):
            yield from _rules(part.body)
        elif isinstance(part, doc.Article) and part.number:
            yield part


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
