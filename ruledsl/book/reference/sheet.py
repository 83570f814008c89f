"""Builds the quick reference sheet: tables and pictures first, and then every rule in the book's own sentences.

It omits what is not needed during play: the pieces' attributes, rulings, notes, examples and properties.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from attrs import evolve, frozen

from ruledsl.book.document import Article, Document, Front, Part, Section
from ruledsl.book.labels import labels
from ruledsl.book.pictures import figures
from ruledsl.book.reference import charts
from ruledsl.book.reference.outline import Topic, outline
from ruledsl.model import boards
from ruledsl.model import cases as cs
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.walk import find
from ruledsl.prose import scenarios, wording
from ruledsl.prose.passages import Writer
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Emphasis, Paragraph, Passage, Phrase, with_closing

_WIDTH = 190  # of a picture, in points
_COPIES = 4  # of each track, one for each piece


def reference(writer: Writer) -> Document:
    scope, voice = writer.scope, writer.scope.voice
    plan = outline(scope.ruleset, scope.numbers, writer.exceptions)
    entries = writer.numbering.entries
    sheet = _Sheet(writer, entries, {number: writer.passage(number, entry) for number, entry in entries.items()})
    clock = sheet.entries_of(rs.Clock)
    turn: tuple[Part, ...] = (*clock, *charts.sequence(scope), *sheet.topics(plan.turn), *charts.resets(writer))
    modifiers: tuple[Part, ...] = (*_stage_order(scope), *sheet.topics(plan.modifiers))
    sections: dict[str, tuple[str, tuple[Part, ...]]] = {
        "turn": (voice.label("sheet turn", "The turn"), turn),
        "actions": (voice.label("sheet actions", "Actions"), (*charts.actions(scope), *sheet.topics(plan.general))),
        "numbers": (voice.label("sheet numbers", "Distances and numbers"), (*charts.numbers(writer), *sheet.rings())),
        "modifiers": (voice.label("sheet modifiers", "Modifiers"), modifiers),
        "tables": (voice.label("sheet tables", "Tables"), tuple(sheet.tables())),
        "tracks": (voice.label("sheet tracks", "Tracks"), tuple(sheet.tracks())),
        "taking": (voice.label("sheet taking", "Taking an action"), sheet.topics(plan.actions)),
        "routes": (voice.label("sheet routes", "Routes"), sheet.topics(plan.ways)),
        "following": (voice.label("sheet following", "What follows"), sheet.topics(plan.events)),
        "others": (voice.label("sheet others", "Other rules"), sheet.topics(plan.others)),
        "scenarios": (voice.label("sheet scenarios", "Scenarios"), tuple(sheet.scenarios(plan.scenarios))),
        "terms": (voice.label("sheet terms", "Terms"), tuple(sheet.terms())),
    }
    subtitle = voice.label("sheet title", "Quick reference")
    edition = scope.ruleset.imprint.edition
    notice = voice.stock(
        "sheet notice", "The numbers are those of the rulebook, which also has the rulings and conventions."
    )
    return Document(
        voice.name(scope.ruleset.title, "heading"),
        (),
        tuple(Section(anchor, "", title, parts) for anchor, (title, parts) in sections.items() if parts),
        Front(subtitle, edition and voice.name(edition, "heading"), notices=(notice, *voice.notices())),
        "reference",
        voice.code,
        labels(voice),
    )


def _stage_order(scope: Scope) -> Iterator[Paragraph]:
    """The order of modifiers, if it can matter."""
    for value in scope.ruleset.values.values():
        if len({cs.STAGES[each.operator] for each in find(value.cases, cs.Adjust)} - {"base"}) > 1:
            order = scope.voice.stock(
                "sheet stages", "First add and subtract, then multiply, then apply minimum and maximum. Round last."
            )
            yield Paragraph(((Emphasis(order),),))
            return


@frozen
class _Sheet:
    writer: Writer
    entries: Mapping[str, rs.Entry]
    passages: dict[str, Passage]

    def topics(self, topics: Sequence[Topic]) -> tuple[Article, ...]:
        return tuple(map(self._topic, topics))

    def entries_of(self, entry_class: type[rs.Entry]) -> list[Article]:
        return [self._article(number) for number, entry in self.entries.items() if isinstance(entry, entry_class)]

    def rings(self) -> Iterator[Part]:
        """A single range is not drawn, since its row in the table says as much."""
        for each in figures.ring_groups(self.writer):
            if each.blasts or each.ranges[1:]:
                yield evolve(figures.rings_figure(self.writer.scope, each, _WIDTH), caption=())
        yield from self.entries_of(rs.Lengths)

    def tables(self) -> Iterator[Article]:
        """A table needs no sentence on how to read it, unless a key may fall between its headings."""
        for number, entry in self.entries.items():
            if isinstance(entry, rs.Table | rs.Roster):
                article = self._article(number)
                is_plain = isinstance(entry, rs.Roster) or not any(axis.rounding for axis in entry.axes)
                yield evolve(article, body=article.body[is_plain:])

    def tracks(self) -> Iterator[Article]:
        for number, entry in self.entries.items():
            if isinstance(entry, rs.Track):
                exceptions = tuple(self.writer.exceptions.get(entry.name, ()))
                article = self._article(number, self._cross_references(Topic(entry.name, exceptions=exceptions)))
                figure = figures.track(self.writer, number, entry, _WIDTH, _COPIES)
                yield evolve(article, body=(*article.body, *([evolve(figure, caption=())] if figure else [])))

    def scenarios(self, topics: Sequence[Topic]) -> Iterator[Article]:
        """Without their set-up."""
        scope = self.writer.scope
        for topic in topics:
            number, scenario = scope.numbers[topic.name], scope.ruleset.scenario(topic.name)
            assert scenario
            if body := (*scenarios.passage(scope, scenario, in_play=True), *self.topics(topic.children)):
                yield Article(number, self.passages[number].title, body)

    def terms(self) -> Iterator[Article]:
        """The definitions that the rules use. For a kind or an enumeration, only the author's prose is given."""
        for number, entry in self.entries.items():
            prose = self._prose(number)
            match entry:
                case rs.Value() if not entry.cases and (prose or not charts.is_fixed(self.writer.scope, entry)):
                    yield self._article(number)
                case rs.Fact() if prose or entry.type != ty.YES_NO:
                    yield self._article(number)
                case rs.Glossary(subject=ty.Die()):
                    yield self._article(number)
                case rs.Kind() | rs.Glossary() | boards.Grid() | boards.Areas() | boards.Terrain() if prose:
                    yield Article(number, self.passages[number].title, (Paragraph(prose),))

    def _topic(self, topic: Topic) -> Article:
        article = self._article(self.writer.scope.numbers[topic.name], self._cross_references(topic))
        return evolve(article, body=(*article.body, *self.topics(topic.children)))

    def _cross_references(self, topic: Topic) -> list[Phrase]:
        voice, numbers = self.writer.scope.voice, self.writer.scope.numbers

        def listed(names: Sequence[str]) -> Phrase:
            return voice.listed([charts.link(numbers[name]) for name in names if name in numbers])

        found = []
        if rules := listed(topic.restrictions):
            found.append(voice.stock("sheet restrictions", "Restricted by {rules}.", rules=rules))
        if rules := listed(topic.consequences):
            found.append(voice.stock("sheet sequels", "Also apply {rules}.", rules=rules))
        if rules := listed(topic.exceptions):
            found.append(voice.stock("sheet exceptions", "But see {rules}.", rules=rules))
        return found

    def _prose(self, number: str) -> tuple[Phrase, ...]:
        remarks = self.passages[number].remarks
        return tuple(wording.prose(self.writer.scope, each.text) for each in remarks if each.role == "prose")

    def _article(self, number: str, references: Sequence[Phrase] = ()) -> Article:
        passage = self.passages[number]
        return Article(number, passage.title, tuple(with_closing(passage.body, self._prose(number), references)))
