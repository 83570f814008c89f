"""The files that one ruleset gives in one language, and what they are called.

NAME[.reference|.marked|.changes][.LANGUAGE][.booklet].FORMAT        NAME[_LANGUAGE].py
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import Factory

from ruledsl.classes import define, frozen
from ruledsl.diagnostics import Diagnostic, Span
from ruledsl.english import quoted
from ruledsl.model.ruleset import Ruleset
from ruledsl.pipeline import Compiled

if TYPE_CHECKING:
    from ruledsl.book.document import Document
    from ruledsl.book.layout import Paper

FORMATS = ("py", "md", "html", "pdf")
DOCUMENTS = ("book", "reference", "marked", "changes")
COMPARISONS = ("marked", "changes")
PAPERS = ("a4", "letter", "a5")

_MOST_SHOWN = 12


@frozen
class Order:
    """What is wanted of each ruleset. `languages` is None for all that it has, and `en` is that of its source."""

    formats: tuple[str, ...] = ("py", "md")
    documents: tuple[str, ...] = ("book",)
    languages: tuple[str, ...] | None = ("en",)
    paper: Paper = "a4"
    booklet: bool = False


@define
class Press:
    """Makes files in memory. `old` is what the ruleset is compared with, if there is anything."""

    order: Order
    folder: Path
    old: Ruleset | None
    files: dict[Path, bytes] = Factory(dict)
    diagnostics: list[Diagnostic] = Factory(list)

    def print(self, made: Compiled, language: str) -> None:
        name, formats = self.folder.name, self.order.formats
        if "py" in formats:
            module = name if language == "en" else f"{name}_{language}"
            self.files[self.folder / f"{module}.py"] = made.resolver.encode()
        for sort, document in self._documents(made) if formats != ("py",) else ():
            stem = ".".join([name, *[sort] * (sort != "book"), *[language] * (language != "en")])
            if "md" in formats:
                self._markdown(document, stem)
            if document.sort == "book" and {"html", "pdf"} & set(formats):
                document = made.with_lookups(document)
            if "html" in formats:
                from ruledsl.book.html.page import write

                self.files[self.folder / f"{stem}.html"] = write(document).encode()
            if "pdf" in formats:
                self._pdf(made, document, stem)

    def _documents(self, made: Compiled) -> Iterator[tuple[str, Document]]:
        for sort in self.order.documents:
            if sort == "book":
                yield sort, made.book
            elif sort == "reference":
                yield sort, made.reference
            elif self.old:
                yield sort, made.marked(self.old) if sort == "marked" else made.changes(self.old)

    def _markdown(self, document: Document, stem: str) -> None:
        from ruledsl.book.layout import figures
        from ruledsl.book.markdown import write

        beside = f"figures/{stem}"
        self.files[self.folder / f"{stem}.md"] = write(document, beside).encode()
        self.files |= {self.folder / beside / name: figure.data for name, figure in figures(document).items()}

    def _pdf(self, made: Compiled, document: Document, stem: str) -> None:
        from ruledsl.book.layout import Unprintable
        from ruledsl.book.pdf.typeset import write

        booklet = self.order.booklet and document.sort == "book"
        try:
            printed = write(document, self.order.paper, booklet=booklet)
        except Unprintable as error:
            if not (span := error.figure.place):
                raise
            message, hint = f"This picture cannot be drawn: {error}.", "Export it again as PNG, JPEG or plain SVG."
            self.diagnostics.append(Diagnostic("bad-picture", message, span, hint))
            return
        self.files[self.folder / f"{stem}{'.booklet' * booklet}.pdf"] = printed.data
        if printed.missing:
            message = f"No font has {quoted(printed.missing[:_MOST_SHOWN], 'or')}, so the PDF prints boxes."
            hint = "Install a font for this script, and build again."
            self.diagnostics.append(Diagnostic("no-font", message, _place(made, printed.missing), hint, (), "warning"))


def _place(made: Compiled, letters: str) -> Span:
    """The first of `letters` in the files that declare anything, or else the first line."""
    for source in dict.fromkeys((made.source, *(span.source for span in made.ruleset.places.values()))):
        if found := [at for letter in letters if (at := source.text.find(letter)) >= 0]:
            return Span(source, min(found), min(found) + 1)
    return made.first_line
