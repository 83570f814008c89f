"""Assembles the book from the passages, the author's remarks and the worked examples."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING

from ruledsl.book import conventions, examples, odds
from ruledsl.book.document import Article, Aside, Document, Figure, Front, Part, Section, WorkedExample
from ruledsl.book.labels import labels
from ruledsl.book.pictures import figures
from ruledsl.diagnostics import Diagnostic
from ruledsl.model.armies import ArmyList
from ruledsl.model.boards import Map
from ruledsl.model.examples import Example, Odds
from ruledsl.model.ruleset import Entry, Ruleset, Track
from ruledsl.model.scenarios import Scenario
from ruledsl.model.text import Picture, Remark
from ruledsl.odds.results import Answer
from ruledsl.prose import passages, wording
from ruledsl.prose.numbering import NumberedChapter
from ruledsl.prose.passages import Writer
from ruledsl.prose.text import Paragraph, plain, with_closing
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
    rings, atlas = figures.rings_by_rule(writer), _atlas(writer)
    for division in writer.numbering.divisions:
        parts = tuple(_parts(writer, division, runs, answers or {}, earlier, rings, atlas))
        if division.number:
            sections.append(Section(division.number, division.number, writer.heading(division), parts))
        else:
            preface += parts
    if convention_parts := conventions.conventions(writer.scope):
        sections.append(Section("conventions", "", voice.label("conventions", "Conventions"), convention_parts))
    title, book_labels = voice.name(ruleset.title, "heading"), labels(voice)
    return Document(title, preface, tuple(sections), _front(writer), "book", voice.code, book_labels)


def _atlas(writer: Writer) -> Atlas | None:
    if not (writer.scope.ruleset.board or writer.scope.ruleset.tabletop):
        return None
    from ruledsl.book.pictures.maps.atlas import Atlas  # slow to import: all the drawing of maps

    return Atlas(writer.scope)


def _parts(
    writer: Writer,
    division: NumberedChapter,
    runs: Mapping[str, Run],
    answers: _Answers,
    earlier: list[Run],
    rings: Mapping[str, list[Figure]],
    atlas: Atlas | None,
) -> Iterator[Part]:
    """`earlier` accumulates the examples printed so far, which a later one may continue."""
    for number, entry in division.entries:
        if isinstance(entry, Remark):
            yield from remarks(writer, [entry])
        elif not isinstance(entry, Example):
            track = figures.track(writer, number, entry) if isinstance(entry, Track) else None
            drawn = atlas.figures(number, entry) if atlas and isinstance(entry, Map) else rings.get(number, ())
            drawn = atlas.set_up(number, entry) if atlas and isinstance(entry, Scenario) else drawn
            yield article(writer, number, entry, drawn, track)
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
    cover = _figure(writer, imprint.cover) if imprint.cover else None
    subtitle, edition, *credits = (
        line and voice.name(line, "heading") for line in (imprint.subtitle, imprint.edition, *imprint.credits)
    )
    return Front(subtitle, edition, tuple((line,) for line in credits), voice.notices(), cover)


def remarks(writer: Writer, written: Iterable[Remark]) -> list[Paragraph | Aside | Figure]:
    def part(remark: Remark) -> Paragraph | Aside | Figure | None:
        if isinstance(remark, Picture):
            return _figure(writer, remark)
        text = wording.prose(writer.scope, remark.text)
        if remark.role == "prose":
            return Paragraph((text,))
        voice = writer.scope.voice
        return Aside(voice.label("ruling", "Ruling") if remark.role == "ruling" else voice.label("note", "Note"), text)

    return [each for each in map(part, written) if each]


def _figure(writer: Writer, picture: Picture) -> Figure | None:
    if not (image := picture.image):
        return None
    name, caption = PureWindowsPath(picture.path).stem, wording.prose(writer.scope, picture.text)
    return Figure(name, image.format, image.data, plain(caption), caption, picture.width or image.width, picture.span)


def article(
    writer: Writer, number: str, entry: Entry, drawn: Sequence[Figure] = (), track: Figure | None = None
) -> Article:
    """A `track` figure replaces the track's table, since it has the same information."""
    passage = writer.passage(number, entry)
    extras = remarks(writer, passage.remarks)
    prose = [each for each in extras if isinstance(each, Paragraph)]
    opening, prose = (prose, []) if isinstance(entry, Scenario | ArmyList) else ([], prose)  # it sets the scene
    # The author's first paragraph continues the rule's last one, and the cross-references end it.
    body = with_closing(passage.body, prose.pop(0).sentences if prose else (), passage.references)
    pictures = [each for each in extras if isinstance(each, Figure)]
    asides = [each for each in extras if isinstance(each, Aside)]
    charts = (track,) if track else passage.charts
    return Article(number, passage.title, (*opening, *body, *prose, *charts, *drawn, *pictures, *asides))
