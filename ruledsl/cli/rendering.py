"""Renders and names the output files of one ruleset in one language.

NAME[.reference|.marked|.changes|.kit][.LANGUAGE][.booklet].FORMAT        NAME[_LANGUAGE].py
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import Factory, astuple, define, frozen

from ruledsl.book.document import Document
from ruledsl.book.kit.sizes import KitError, Sizes
from ruledsl.book.layout import Paper, Unprintable, figures
from ruledsl.book.markdown import write
from ruledsl.cli.options import CliError
from ruledsl.diagnostics import Diagnostic, Span
from ruledsl.disk import stamps
from ruledsl.english import quoted
from ruledsl.model.ruleset import Ruleset
from ruledsl.pipeline import Compiled

if TYPE_CHECKING:
    from ruledsl.book.pdf.typeset import Pdf

FORMATS = ("py", "md", "html", "pdf")
DOCUMENTS = ("book", "reference", "marked", "changes", "kit")
COMPARISONS = ("marked", "changes")
PAPERS = ("a4", "letter", "a5")

_MAX_SHOWN = 12
_ENDING = re.compile(rf"(?:\.({'|'.join(DOCUMENTS)}))?(?:[._]([\w@]+))??(\.booklet)?\.({'|'.join(FORMATS)})")


@frozen
class BuildOptions:
    """What to build for each ruleset. `languages` is None for all that it has, and `en` is that of its source.

    `formats` are those of the documents other than the kit, which is always a PDF.
    """

    formats: tuple[str, ...] = ("py", "md")
    documents: tuple[str, ...] = ("book",)
    languages: tuple[str, ...] | None = ("en",)
    paper: Paper = "a4"
    booklet: bool = False
    sizes: Sizes = Factory(Sizes)


@frozen
class OutputFile:
    """One file. The `document` of a resolver is the book."""

    format: str
    document: str = "book"
    language: str = "en"
    booklet: bool = False

    def path(self, folder: Path) -> Path:
        language = [self.language] * (self.language != "en")
        if self.format == "py":
            return folder / f"{'_'.join([folder.name, *language]).replace('@', '_')}.py"
        document, booklet = [self.document] * (self.document != "book"), ["booklet"] * self.booklet
        return folder / ".".join([folder.name, *document, *language, *booklet, self.format])

    @staticmethod
    def named(path: Path) -> OutputFile | None:
        """None if no build writes a file of that name."""
        if not (found := _ENDING.fullmatch(path.name.removeprefix(path.parent.name))):
            return None
        codes = ["en"]
        if found[2]:
            from ruledsl.cli.translations import canonical  # slow to import: Babel

            codes = [each for each in (found[2], "@".join(found[2].rsplit("_", 1))) if canonical(each) == each]
        candidates = (OutputFile(found[4], found[1] or "book", code, bool(found[3])) for code in codes)
        return next((each for each in candidates if each.path(path.parent) == path), None)

    @property
    def options(self) -> str:
        """The options of `build` that produce this file."""
        document = f" --document {self.document}" * (self.document != "book")
        language = f" --lang {self.language}" * (self.language != "en")
        return f"--format {self.format}{document}{language}{' --booklet' * self.booklet}"


@define
class Renderer:
    """Makes files in memory. `old` is what the ruleset is compared with: its base, or for errata an earlier version."""

    order: BuildOptions
    folder: Path
    old: Ruleset | None
    is_errata: bool = False
    files: dict[Path, bytes] = Factory(dict)
    diagnostics: list[Diagnostic] = Factory(list)

    def render(self, compiled: Compiled, language: str) -> None:
        formats = self.order.formats
        if "py" in formats:
            self._add(compiled, OutputFile("py", language=language), compiled.resolver.encode())
        if "kit" in self.order.documents:
            self._kit(compiled, OutputFile("pdf", "kit", language))
        for name, document in self.documents(compiled) if formats != ("py",) else ():
            if "md" in formats:
                self._markdown(compiled, document, OutputFile("md", name, language))
            if {"html", "pdf"}.isdisjoint(formats):
                continue
            document = compiled.with_lookups(document)
            if "html" in formats:
                from ruledsl.book.html.page import write  # slow to import: Babel

                self._add(compiled, OutputFile("html", name, language), write(document).encode(), contents(document))
            if "pdf" in formats:
                self._pdf(
                    compiled,
                    document,
                    OutputFile("pdf", name, language, self.order.booklet and document.sort == "book"),
                )

    def documents(self, compiled: Compiled) -> Iterator[tuple[str, Document]]:
        for name in self.order.documents:
            if name == "book":
                yield name, compiled.book
            elif name == "reference":
                yield name, compiled.reference
            elif self.old and name in COMPARISONS:
                yield name, compiled.marked(self.old) if name == "marked" else compiled.changes(self.old)

    def _add(
        self, compiled: Compiled, wanted: OutputFile, data: bytes, contents: str = "", pictures: Iterable[bytes] = ()
    ) -> None:
        if is_errata := self.is_errata and wanted.document in COMPARISONS:
            contents = errata_contents(compiled)
        stamped = stamps.stamped(data, wanted.format, contents=contents, is_errata=is_errata, pictures=pictures)
        self.files[wanted.path(self.folder)] = stamped

    def _markdown(self, compiled: Compiled, document: Document, wanted: OutputFile) -> None:

        beside = f"figures/{wanted.path(self.folder).stem}"
        pictures = {self.folder / beside / name: figure.data for name, figure in figures(document).items()}
        self._add(compiled, wanted, write(document, beside).encode(), pictures=pictures.values())
        self.files |= pictures

    def _pdf(self, compiled: Compiled, document: Document, wanted: OutputFile) -> None:
        from ruledsl.book.pdf.typeset import write  # slow to import: Typst

        try:
            printed = write(document, self.order.paper, booklet=wanted.booklet)
        except Unprintable as error:
            if not (span := error.figure.place):
                raise
            message, hint = f"This picture cannot be drawn: {error}.", "Export it again as PNG, JPEG or plain SVG."
            self.diagnostics.append(Diagnostic("bad-picture", message, span, hint))
            return
        self._printed(compiled, wanted, printed, contents(document))

    def _kit(self, compiled: Compiled, wanted: OutputFile) -> None:
        sizes = self.order.sizes
        try:
            printed = compiled.printed_kit(compiled.kit(sizes.spares), sizes, self.order.paper)
        except KitError as error:
            raise CliError(f"The kit of `{compiled.source.path}` cannot be printed. {error}") from None
        self._printed(compiled, wanted, printed, kit_contents(compiled))

    def _printed(self, compiled: Compiled, wanted: OutputFile, printed: Pdf, contents: str) -> None:
        self._add(compiled, wanted, printed.data, contents)
        if printed.missing:
            message = f"No font has {quoted(printed.missing[:_MAX_SHOWN], 'or')}, so the PDF prints boxes."
            hint = "Install a font for this script, and build again."
            self.diagnostics.append(
                Diagnostic("no-font", message, _place(compiled, printed.missing), hint, (), "warning")
            )


def contents(document: Document) -> str:
    """A checksum of all that it prints, which takes far less time to work out than a PDF."""

    pictures = [(stamps.checksum(each.data), each.width) for each in figures(document).values()]
    return stamps.checksum(repr((write(document), pictures, astuple(document.labels))).encode())


def kit_contents(compiled: Compiled) -> str:
    """A later build does not know the sizes and spares that were asked for, so this is the same for any."""
    kit = compiled.kit()
    maps = [stamps.checksum(each.figure.data) for each in kit.boards]
    return stamps.checksum(repr((contents(kit.sheets), maps, astuple(kit, recurse=False)[1:])).encode())


def errata_contents(compiled: Compiled) -> str:
    """A later build does not have the earlier version, so errata go by what the rules say and do."""
    return stamps.checksum((contents(compiled.book) + compiled.resolver).encode())


def _place(compiled: Compiled, letters: str) -> Span:
    """The first of `letters` in the files that declare anything, or else the first line."""
    for source in dict.fromkeys((compiled.source, *(span.source for span in compiled.ruleset.places.values()))):
        if found := [at for letter in letters if (at := source.text.find(letter)) >= 0]:
            return Span(source, min(found), min(found) + 1)
    return compiled.first_line
