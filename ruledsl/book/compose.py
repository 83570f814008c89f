"""Puts the passages, the author's remarks and the worked examples in order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PureWindowsPath

from ruledsl.book import conventions, examples
from ruledsl.book.document import Article, Aside, Document, Figure, Front, Part, Section, WorkedExample
from ruledsl.book.labels import labels
from ruledsl.book.pictures import figures
from ruledsl.diagnostics import Diagnostic
from ruledsl.model.examples import Example, Odds
from ruledsl.model.ruleset import Entry, Ruleset, Track
from ruledsl.model.text import Picture, Remark
from ruledsl.odds.results import Answer
from ruledsl.prose import wording
from ruledsl.prose.numbering import Division
from ruledsl.prose.passages import Writer, writer
from ruledsl.prose.text import Emphasis, Paragraph, plain, run_in
from ruledsl.testing.runs import Run

_Answers = Mapping[str, Answer | Diagnostic]


def compose(
    ruleset: Ruleset, runs: Mapping[str, Run], author: Writer | None = None, answers: _Answers | None = None
) -> Document:
    """`runs` and `answers` are by title. An example is left out if it has none, or is a base's and fails here."""
    author = author or writer(ruleset)
    voice = author.scope.voice
    preface: tuple[Part, ...] = ()
    sections = []
    told: list[Run] = []
    rings = figures.of_rules(author)
    for division in author.numbering.divisions:
        parts = tuple(_parts(author, division, runs, answers or {}, told, rings))
        if division.number:
            sections.append(Section(division.number, division.number, author.heading(division), parts))
        else:
            preface += parts
    if general := conventions.conventions(author.scope):
        sections.append(Section("conventions", "", voice.label("conventions", "Conventions"), general))
    title, words = voice.name(ruleset.title, "heading"), labels(voice)
    return Document(title, preface, tuple(sections), _front(author), "book", voice.code, words)


def _parts(
    author: Writer,
    division: Division,
    runs: Mapping[str, Run],
    answers: _Answers,
    told: list[Run],
    rings: Mapping[str, list[Figure]],
) -> Iterator[Part]:
    """`told` gathers the examples so far, which a later one may continue."""
    for number, entry in division.entries:
        if isinstance(entry, Remark):
            yield from remarks(author, [entry])
        elif not isinstance(entry, Example):
            track = figures.track(author, number, entry) if isinstance(entry, Track) else None
            yield article(author, number, entry, rings.get(number, ()), track)
        elif (run := runs.get(entry.title)) and not (run.failure and entry.inherited):
            added = remarks(author, entry.notes.remarks)
            before = [each for each in added if not isinstance(each, Aside)]
            after = [each for each in added if isinstance(each, Aside)]
            title = author.scope.voice.name(entry.title, "heading")
            if isinstance(entry, Odds):
                if isinstance(answer := answers.get(entry.title), Answer):
                    from ruledsl.book import odds

                    found = odds.tell(author.scope, run, answer, list(answers).index(entry.title) + 1, told)
                    yield WorkedExample(
                        title, (*before, *found, *after), author.scope.voice.pattern("odds", "Odds: {title}")
                    )
                continue
            path = [each for each in [figures.path(author.scope, run, told)] if each]
            yield WorkedExample(title, (*before, *examples.tell(author.scope, run, told), *path, *after))
            told.append(run)


def _front(author: Writer) -> Front:
    """Made last, since a translation's notices depend on all that it has been asked for."""
    imprint, voice = author.scope.ruleset.imprint, author.scope.voice
    cover = _figure(author, imprint.cover) if imprint.cover else None
    subtitle, edition, *credits = (
        line and voice.name(line, "heading") for line in (imprint.subtitle, imprint.edition, *imprint.credits)
    )
    return Front(subtitle, edition, tuple((line,) for line in credits), voice.notices(), cover)


def remarks(author: Writer, written: Iterable[Remark]) -> list[Paragraph | Aside | Figure]:
    def part(remark: Remark) -> Paragraph | Aside | Figure | None:
        if isinstance(remark, Picture):
            return _figure(author, remark)
        text = wording.prose(author.scope, remark.text)
        if remark.role == "prose":
            return Paragraph((text,))
        voice = author.scope.voice
        return Aside(voice.label("ruling", "Ruling") if remark.role == "ruling" else voice.label("note", "Note"), text)

    return [each for each in map(part, written) if each]


def _figure(author: Writer, picture: Picture) -> Figure | None:
    if not (image := picture.image):
        return None
    name, caption = PureWindowsPath(picture.path).stem, wording.prose(author.scope, picture.text)
    return Figure(name, image.format, image.data, plain(caption), caption, picture.width or image.width, picture.span)


def article(
    author: Writer, number: str, entry: Entry, rings: Sequence[Figure] = (), track: Figure | None = None
) -> Article:
    """A drawn `track` says all that its table does, and takes its place."""
    passage = author.passage(number, entry)
    added = remarks(author, passage.remarks)
    body: list[Part] = [*passage.body]
    prose = [each for each in added if isinstance(each, Paragraph)]
    # The author's first paragraph goes on from the rule's last, and the pointers close that.
    pointers = run_in([Paragraph(passage.pointers)])
    closing = [*(prose.pop(0).sentences if prose else ()), *([(Emphasis(pointers),)] if pointers else ())]
    if body and isinstance(last := body[-1], Paragraph):
        body[-1] = Paragraph((*last.sentences, *closing))
    elif closing:
        body.append(Paragraph(tuple(closing)))
    pictures = [each for each in added if isinstance(each, Figure)]
    asides = [each for each in added if isinstance(each, Aside)]
    charts = (track,) if track else passage.charts
    return Article(number, passage.title, (*body, *prose, *charts, *rings, *pictures, *asides))
