"""Layout helpers shared by the Markdown, HTML and PDF writers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal

from ruledsl.book import document as doc
from ruledsl.prose.printed import printed_order
from ruledsl.prose.text import Inline, Link, Numeral, Phrase, plain

Paper = Literal["a4", "letter", "a5"]

# Trailing punctuation belongs to the sentence, not to the URL.
_URL = re.compile(r"\b(https?://[^\s<>\"«»“”]{0,1000}[\w/=#])")


class Unprintable(Exception):
    """Raised for a picture that is found to be invalid only when it is typeset."""

    def __init__(self, figure: doc.Figure, reason: str) -> None:
        super().__init__(reason)
        self.figure = figure


def anchor(target: str) -> str:
    """The URL fragment for a rule, a chapter or another section."""
    if re.fullmatch(r"\d+\.\d+[a-z]*", target):
        return f"rule-{target.replace('.', '-')}"
    return f"chapter-{target}" if target.isdecimal() else re.sub(r"[^\w-]", "-", target)


def is_url(target: str) -> bool:
    """Whether a link target is outside the book."""
    return target.startswith(("https://", "http://"))


def linkify(phrase: Phrase) -> Iterator[Inline]:
    """Turns each URL into a link. Its text stays as typed, so that it is usable on paper too."""
    for is_text, group in groupby(phrase, lambda node: isinstance(node, str | Numeral)):
        nodes = tuple(group)
        if is_text and "://" in (text := plain(nodes)):
            yield from (Link(each, (each,)) if at % 2 else each for at, each in enumerate(_URL.split(text)))
        else:
            yield from nodes


def printable(text: str) -> str:
    """Each run of white space or control characters becomes one space."""
    return re.sub(r"[\0- \x7f-\x9f\u2028\u2029]+", " ", text)


def is_numeric(cells: Sequence[Phrase]) -> bool:
    """Whether a column holds only numbers or short codes, which are centred."""
    texts = [plain(cell) for cell in cells]
    codes = [text for text in texts if len(text) <= 3 or (len(text) <= 9 and re.search(r"\d", text))]
    return 2 * len(codes) > len(texts) and all(len(text) <= 12 for text in texts)


def stopped(title: str) -> str:
    """A run-in title, with closing punctuation."""
    return title if title.endswith((".", "?", "!", "…", ":")) else f"{title}."


def citations(lookup: doc.IndexEntry) -> list[tuple[str, bool]]:
    """The rule numbers of an index entry in order, each with whether that rule defines the term."""
    return [(each, each in lookup.defined) for each in sorted({*lookup.defined, *lookup.used}, key=printed_order)]


def alt_text(figure: doc.Figure, document: doc.Document) -> str:
    """Without a caption, a cover is described by the book's title and any other figure by its name."""
    return figure.alt or (document.title if figure == document.front.cover else re.sub(r"[_-]+", " ", figure.name))


def figures(document: doc.Document) -> dict[str, doc.Figure]:
    """The figures by file name. The names are distinct even where case is ignored."""
    named: dict[str, doc.Figure] = {}
    for figure in dict.fromkeys(part for part in document.parts() if isinstance(part, doc.Figure)):
        stem = re.sub(r"\W+", "-", figure.name.lower()).strip("-")[:60] or "figure"
        names = (f"{stem}{f'-{count}' if count > 1 else ''}.{figure.format}" for count in range(1, len(named) + 2))
        named[next(name for name in names if name not in named)] = figure
    return named
