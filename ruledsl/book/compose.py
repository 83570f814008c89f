"""Assembles the book from the passages, the author's remarks and the worked examples."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from ruledsl.book import conventions, examples, odds
from ruledsl.book.articles import Articles, figure, remarks
from ruledsl.book.document import Aside, Document, Front, Part, Section, WorkedExample
from ruledsl.book.labels import labels
from ruledsl.diagnostics import Diagnostic
from ruledsl.model.examples import Odds
from ruledsl.model.ruleset import Ruleset
from ruledsl.model.text import Remark
from ruledsl.odds.results import Answer
from ruledsl.prose import passages
from ruledsl.prose.passages import Writer
from ruledsl.prose.plan.nodes import NumberedChapter, Passage
from ruledsl.testing.runs import Run

if TYPE_CHECKING:
    from ruledsl.book.pictures.maps.atlas import Atlas

_Answers = Mapping[str, Answer | Diagnostic]


def compose(
    ruleset: Ruleset, runs: Mapping[str, Run], writer: Writer | None = None, answers: _Answers | None = None
) -> Document:
    """`runs` and `answers` are keyed by title. An example is omitted if it has no run, or is inherited and fails."""
    writer = writer or passages.writer(ruleset)
    voice = writer.scope.voice
    preface: tuple[Part, ...] = ()
    sections = []
    earlier: list[Run] = []
    articles = Articles(writer, _atlas(writer))
    for division in writer.plan.divisions:
        parts = tuple(_parts(articles, division, runs, answers or {}, earlier))
        if division.number:
            sections.append(Section(division.number, division.number, writer.heading(division), parts))
        else:
            preface += parts
    if convention_parts := conventions.conventions(writer.scope):
        sections.append(Section("conventions", "", voice.label("conventions", "Conventions"), convention_parts))
    if rulings := articles.rulings():
        sections.append(Section("rulings", "", voice.label("rulings", "Rulings"), rulings))
    title, book_labels = voice.name(ruleset.title, "heading"), labels(voice)
    return Document(title, preface, tuple(sections), _front(writer), "book", voice.code, book_labels)


def _atlas(writer: Writer) -> Atlas | None:
    if not (writer.scope.ruleset.board or writer.scope.ruleset.tabletop):
        return None
    from ruledsl.book.pictures.maps.atlas import Atlas  # slow to import: all the drawing of maps

    return Atlas(writer.scope)


def _parts(
    articles: Articles, division: NumberedChapter, runs: Mapping[str, Run], answers: _Answers, earlier: list[Run]
) -> Iterator[Part]:
    """`earlier` accumulates the examples printed so far, which a later one may continue."""
    writer, atlas = articles.writer, articles.atlas
    for entry in division.contents:
        if isinstance(entry, Passage):
            yield articles.passage(entry)
        elif isinstance(entry, Remark):
            yield from articles.loose(division, entry)
        elif (run := runs.get(entry.title)) and not (run.failure and entry.inherited):
            extras = remarks(writer, entry.notes.remarks)
            before = [each for each in extras if not isinstance(each, Aside)]
            after = [each for each in extras if isinstance(each, Aside)]
            title = writer.scope.voice.name(entry.title, "heading")
            if isinstance(entry, Odds):
                if isinstance(answer := answers.get(entry.title), Answer):
                    found = odds.describe(writer.scope, run, answer, list(answers).index(entry.title) + 1, earlier)
                    label = writer.scope.voice.pattern("odds", "Odds: {title}")
                    yield WorkedExample(title, (*before, *found, *after), label)
                continue
            path_figures = [each for each in [atlas and atlas.example(run, earlier)] if each]
            yield WorkedExample(title, (*before, *examples.tell(writer.scope, run, earlier), *path_figures, *after))
            earlier.append(run)


def _front(writer: Writer) -> Front:
    """Call this last: a translation's notices depend on which messages have been requested."""
    imprint, voice = writer.scope.ruleset.imprint, writer.scope.voice
    cover = figure(writer, imprint.cover) if imprint.cover else None
    subtitle, edition, *credits = (
        line and voice.name(line, "heading") for line in (imprint.subtitle, imprint.edition, *imprint.credits)
    )
    return Front(subtitle, edition, tuple((line,) for line in credits), voice.notices(), cover)
