"""The whole compiler in one place. It reads no file and prints nothing.

text → syntax → checker → model ─┬→ prose → book → Markdown, HTML, PDF
                                 └→ ir → python → resolver → testing, odds, analysis

Imports are a quarter of a build's time, so what a plain build does not need is imported by the method that does.
"""

from __future__ import annotations

import keyword
import unicodedata
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import PurePath
from typing import TYPE_CHECKING

from attrs import evolve, frozen

from ruledsl.attachments import Fetcher
from ruledsl.book.compose import compose
from ruledsl.book.document import Document
from ruledsl.book.kit.sizes import SPARES, Sizes
from ruledsl.book.layout import Paper
from ruledsl.book.markdown import write
from ruledsl.checker.assemble import assemble
from ruledsl.checker.links import Loader
from ruledsl.checker.ruleset import check
from ruledsl.diagnostics import Diagnostic, Report, Source, Span
from ruledsl.ir.program import Program, lower
from ruledsl.model.examples import Example
from ruledsl.model.ruleset import Ruleset
from ruledsl.odds.results import Answer
from ruledsl.prose import stamps
from ruledsl.prose.passages import Writer, writer
from ruledsl.prose.phrasebook import Citation, Phrasebook, citation, phrasebook
from ruledsl.prose.plan import numbering
from ruledsl.prose.voice import ENGLISH, Voice
from ruledsl.python import module, stdlib
from ruledsl.python.loading import load
from ruledsl.testing.armies import banned_lists
from ruledsl.testing.examples import run_example
from ruledsl.testing.harness import Harness, harness
from ruledsl.testing.runs import Run

if TYPE_CHECKING:
    from ruledsl.book.kit.components import Kit
    from ruledsl.book.pdf.typeset import Pdf
    from ruledsl.odds.counting import Counter
    from ruledsl.testing.findings import Finding
    from ruledsl.testing.suite import Verdict

GAMES = 40  # around each action, unless a test asks for another number


@frozen
class Compiled:
    """A checked ruleset. Each thing that is made from it is made when first asked for."""

    source: Source
    ruleset: Ruleset
    voice: Voice = ENGLISH
    original: Compiled | None = None  # the same in English, which is what tests and examples run

    def speaking(self, voice: Voice) -> Compiled:
        voice.inherit([Compiled(self.source, each).everything_in for each in self.ruleset.bases])
        return Compiled(self.source, self.ruleset, voice, self.original or self)

    def everything_in(self, voice: Voice) -> tuple[object, ...]:
        return self.speaking(voice).everything()

    def everything(self) -> tuple[object, ...]:
        """All that has words in it, which is how the messages of a translation are found."""
        return self.with_lookups(self.book), self.reference, self.phrases, self.kit()

    @cached_property
    def _writer(self) -> Writer:
        return writer(self.ruleset, self.voice)

    @cached_property
    def phrases(self) -> Phrasebook:
        return phrasebook(self.ruleset, self._writer)

    @cached_property
    def citations(self) -> Mapping[str, Citation]:
        """The resolver's, and those of the properties, which it never cites."""
        return {**self.phrases.citations, **{e.name: citation(self._writer, e) for e in self.ruleset.properties}}

    @cached_property
    def program(self) -> Program:
        return lower(self.ruleset, self.phrases)

    @cached_property
    def resolver(self) -> str:
        return module.source(self.program)

    @cached_property
    def harness(self) -> Harness:
        return self.original.harness if self.original else harness(self.ruleset, self.phrases, self.program)

    @cached_property
    def runs(self) -> Mapping[str, Run]:
        """The runs of the examples that the book prints."""
        if self.original:
            return self.original.runs
        entries = (entry for chapter in self.ruleset.chapters if chapter.printed for entry in chapter.entries)
        if not (printed := [entry for entry in entries if isinstance(entry, Example)]):
            return {}
        brief = harness(self.ruleset, self.phrases, self.program, only=printed)
        return {example.title: run_example(brief, example) for example in printed}

    @cached_property
    def counter(self) -> Counter:
        from ruledsl.odds.counting import Counter

        return Counter(self.harness, self.phrases)

    @cached_property
    def answers(self) -> Mapping[str, Answer | Diagnostic]:
        """The odds that the book prints, or what is wrong with them."""
        if self.original:
            return self.original.answers
        printed = (each for each in self.ruleset.odds if each.title in self.runs)
        return {
            each.title: self.runs[each.title].timeout or self.counter.attempt(each, is_printed=True) for each in printed
        }

    @property
    def faults_in_odds(self) -> list[Diagnostic]:
        """A variant's book goes without those odds of its base that it breaks."""
        faults = (each for each in self.answers.values() if isinstance(each, Diagnostic))
        return [evolve(each, severity="warning") if each.code == "broken-by-variant" else each for each in faults]

    @cached_property
    def faults_in_armies(self) -> tuple[Diagnostic, ...]:
        if self.original or not self.ruleset.army_lists:
            return self.original.faults_in_armies if self.original else ()
        return tuple(banned_lists(self.ruleset, load(self.resolver)))

    @cached_property
    def book(self) -> Document:
        return compose(self.ruleset, self.runs, self._writer, self.answers)

    @cached_property
    def reference(self) -> Document:
        from ruledsl.book.reference.sheet import reference

        return reference(self._writer)

    def kit(self, spares: int = SPARES) -> Kit:
        from ruledsl.book.kit.contents import kit

        return kit(self._writer, spares)

    def printed_kit(self, kit: Kit, sizes: Sizes, paper: Paper) -> Pdf:
        from ruledsl.book.kit.printing import write

        return write(kit, self._writer.scope, sizes, paper)

    def changes(self, old: Ruleset) -> Document:
        """A sheet of only what differs from `old`."""
        from ruledsl.book.changes.sheet import sheet

        return sheet(old, self._writer)

    def marked(self, old: Ruleset) -> Document:
        """The book, with what differs from `old` marked."""
        from ruledsl.book.changes.marks import Edition, marked

        editions = Edition(old, Compiled(self.source, old).book), Edition(self.ruleset, (self.original or self).book)
        return marked(*editions, self.book, self.voice)

    def with_lookups(self, document: Document) -> Document:
        """As HTML and PDF print it: a book has its glossary and index there."""
        from ruledsl.book.lookups import with_lookups

        return with_lookups(document, self._writer) if document.sort == "book" else document

    @cached_property
    def markdown(self) -> str:
        return write(self.book, f"figures/{module_name(self.source.path)}")

    @property
    def first_line(self) -> Span:
        return self.source.first_line

    def contradictions(self, progress: Callable[[str], None] = lambda _: None) -> tuple[Finding, ...]:
        from ruledsl.analysis.check.findings import contradictions
        from ruledsl.testing.findings import Finding

        found = contradictions(self.ruleset, self.phrases, self.first_line, progress)
        return (*map(Finding, self.faults_in_armies), *found)

    def test(self, games: int = GAMES, seed: int = 0, progress: Callable[[str], None] = lambda _: None) -> Verdict:
        from ruledsl.testing.findings import Finding
        from ruledsl.testing.suite import run_tests

        verdict = run_tests(self.harness, self.first_line, games, seed, progress)
        odds = (self.answers.get(e.title) or self.counter.attempt(e, is_printed=False) for e in self.ruleset.odds)
        faults = (*self.faults_in_armies, *(each for each in odds if isinstance(each, Diagnostic)))
        return evolve(verdict, findings=(*verdict.findings, *map(Finding, faults)))


def compile_source(
    source: Source, load: Loader, fetch: Fetcher | None = None, with_pictures: bool = True
) -> tuple[Compiled | None, tuple[Diagnostic, ...]]:
    """None if there is any error. `load` reads the rules files that `source` names, and `fetch` its attachments."""
    report = Report()
    assembly = assemble(source, load, report, fetch)
    ruleset = check(assembly, report, fetch, with_pictures) if assembly else None
    for each in (*stamps.warnings(ruleset), *numbering.warnings(ruleset)) if ruleset else ():
        report.add(each)
    return Compiled(source, ruleset) if ruleset else None, report.diagnostics


def module_name(path: str) -> str:
    """The file's stem, changed as little as will let Python import it."""
    stem = unicodedata.normalize("NFKC", PurePath(path).stem)
    name = "".join(letter if f"a{letter}".isidentifier() else "_" for letter in stem)
    if not name.isidentifier():
        name = f"rules_{name}"
    return f"{name}_rules" if keyword.iskeyword(name) or name in stdlib.MODULES else name
