"""The whole compiler in one place. It reads no file and prints nothing.

text → syntax → model → prose → resolver ─┬→ proving → analysis
                                          └→ book → Markdown
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from attrs import frozen

from ruledsl.diagnostics import Diagnostic, Report, Source, Span
from ruledsl.model.assemble import Loader, assemble
from ruledsl.model.check.pictures import Fetcher
from ruledsl.model.check.ruleset import check
from ruledsl.model.ruleset import Ruleset

if TYPE_CHECKING:
    from ruledsl.prose.phrasebook import Phrasebook
    from ruledsl.proving.harness import Harness
    from ruledsl.proving.runs import Run
    from ruledsl.proving.verdict import Finding, Verdict

GAMES = 40  # around each action, unless a test asks for another number


@frozen(slots=False)
class Compiled:
    """A checked ruleset. Each thing that is made from it is made when first asked for, and imports what it needs."""

    source: Source
    ruleset: Ruleset

    @cached_property
    def phrases(self) -> Phrasebook:
        from ruledsl.prose.phrasebook import phrasebook

        return phrasebook(self.ruleset)

    @cached_property
    def resolver(self) -> str:
        from ruledsl.resolver.module import generate

        return generate(self.ruleset, self.phrases)

    @cached_property
    def harness(self) -> Harness:
        from ruledsl.proving.harness import harness

        return harness(self.ruleset, self.phrases)

    @cached_property
    def runs(self) -> Mapping[str, Run]:
        """The runs of the examples that the book prints."""
        from ruledsl.model.checks import Example
        from ruledsl.proving.examples import run_example

        printed = (entry for chapter in self.ruleset.chapters if chapter.printed for entry in chapter.entries)
        return {entry.title: run_example(self.harness, entry) for entry in printed if isinstance(entry, Example)}

    @cached_property
    def markdown(self) -> str:
        from ruledsl.book.compose import compose
        from ruledsl.book.markdown import write

        return write(compose(self.ruleset, self.runs))

    @property
    def _first_line(self) -> Span:
        return Span(self.source, 0, len(self.source.text.partition("\n")[0]))

    def contradictions(self, progress: Callable[[str], None] | None = None) -> tuple[Finding, ...]:
        from ruledsl.analysis.check.findings import contradictions

        return contradictions(self.ruleset, lambda: self.phrases, self._first_line, progress)

    def test(self, games: int = GAMES, seed: int = 0, progress: Callable[[str], None] | None = None) -> Verdict:
        from ruledsl.proving.verdict import prove

        return prove(self.harness, self._first_line, games, seed, progress)


def compile_source(
    source: Source, load: Loader, fetch: Fetcher | None = None
) -> tuple[Compiled | None, tuple[Diagnostic, ...]]:
    """None if there is any error. `load` reads the files that `source` names, and `fetch` its pictures."""
    report = Report()
    assembly = assemble(source, load, report)
    ruleset = check(assembly, report, fetch) if assembly else None
    return Compiled(source, ruleset) if ruleset else None, report.diagnostics
