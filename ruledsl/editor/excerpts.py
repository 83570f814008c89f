"""The contents of a hover, as Markdown or as plain text."""

from __future__ import annotations

from collections.abc import Iterator
from typing import assert_never

from attrs import frozen

from ruledsl.book import document as doc
from ruledsl.book import markdown
from ruledsl.book.labels import labels
from ruledsl.book.layout import stopped
from ruledsl.prose.text import Chart, Items, Paragraph, plain


@frozen
class Excerpt:
    """An entry of the book and a note on it, or else a note and the lines of the source."""

    entry: doc.Part | None
    note: str
    source: tuple[str, ...] = ()

    @property
    def markdown(self) -> str:
        return self._joined(markdown.excerpt(self.entry) if self.entry else "", self.note and f"*{self.note}*")

    @property
    def plain(self) -> str:
        return self._joined("\n".join(_lines(self.entry)) if self.entry else "", self.note)

    def _joined(self, entry: str, note: str) -> str:
        return "\n\n".join(filter(None, (entry, note, "".join(f"    {line}\n" for line in self.source))))


def _lines(part: doc.Part) -> Iterator[str]:
    match part:
        case Paragraph():
            yield " ".join(map(plain, part.sentences))
        case Items():
            for number, item in enumerate(part.items, 1):
                marker = f"{number}. " if part.ordered else "- "
                for index, line in enumerate(line for block in item for line in _lines(block)):
                    yield (" " * len(marker) if index else marker) + line
        case Chart():
            yield from (" | ".join(map(plain, row)) for row in (part.head, *part.rows) if row)
        case doc.Aside():
            yield f"{stopped(part.label)} {plain(part.text)}"
        case doc.Article():
            yield f"{part.label} {part.title}".strip()
            yield from (line for each in part.body for line in _lines(each))
        case doc.WorkedExample():
            yield (part.label or labels().example).replace("{title}", part.title)
            yield from (line for each in part.body for line in _lines(each))
        case doc.Figure() | doc.Ruling() | doc.Marked() | doc.Glossary() | doc.Index():
            pass  # a picture cannot be shown, and no entry has the others
        case _:
            assert_never(part)
