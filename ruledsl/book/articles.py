"""Sets each passage as an article, with its lettered parts, its pictures and the author's remarks.

Rulings are kept for the back of the book, and leave a mark where they belong.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING

from attrs import Factory, define, evolve

from ruledsl.book.document import RULING_MARK, Article, Aside, Figure, Part, Ruling, walk_parts
from ruledsl.book.pictures import figures
from ruledsl.model.armies import ArmyList
from ruledsl.model.boards import Map
from ruledsl.model.ruleset import Track
from ruledsl.model.scenarios import Scenario
from ruledsl.model.text import Picture, Remark
from ruledsl.prose import wording
from ruledsl.prose.parts.writing import PartText, PassageWriter
from ruledsl.prose.passages import Writer
from ruledsl.prose.plan.nodes import NumberedChapter, Passage
from ruledsl.prose.printed import passage_number
from ruledsl.prose.text import Paragraph, Phrase, plain, with_closing

if TYPE_CHECKING:
    from ruledsl.book.pictures.maps.atlas import Atlas


@define(slots=False)
class Articles:
    writer: Writer
    atlas: Atlas | None = None
    _rulings: dict[str, list[Phrase]] = Factory(dict)

    @cached_property
    def _passages(self) -> PassageWriter:
        return PassageWriter(self.writer)

    @cached_property
    def _rings(self) -> dict[str, list[Figure]]:
        return figures.rings_by_passage(self.writer)

    def passage(self, passage: Passage) -> Article:
        lead, *parts = map(self._part, self._passages.parts(passage))
        return evolve(lead, body=(*lead.body, *parts, *self._rings.get(passage.number, ())))

    def alone(self, number: str) -> Article:
        """The passage or the part that has this number, to be quoted. It has its rulings with it."""
        passage = self.writer.plan.passage_of(number)
        self._rulings.clear()
        found = next(
            each for each in walk_parts([self.passage(passage)]) if isinstance(each, Article) and each.number == number
        )
        label = self.writer.scope.voice.label("ruling", "Ruling")
        own = (text for at, texts in self._rulings.items() if number in (at, passage_number(at)) for text in texts)
        return evolve(found, body=(*found.body, *(Aside(label, each) for each in own)), letter="", ruling="")

    def _part(self, text: PartText) -> Article:
        number, entries = text.part.number, text.part.entries
        extras = remarks(self.writer, self._without_rulings(number, text.remarks))
        prose = [each for each in extras if isinstance(each, Paragraph)]
        sets_scene = any(isinstance(each, Scenario | ArmyList) for each in entries[:1])
        opening, prose = (prose, []) if sets_scene else ([], prose)
        # The author's words continue the rule's last paragraph, and the cross-references end it.
        is_apart = len({each.role for each in text.remarks[:2]}) == 1 and len(entries) == 1
        closing, prose = (prose[:1], prose[1:]) if is_apart else (prose, [])
        body = with_closing(text.body, [sentence for each in closing for sentence in each.sentences], text.references)
        pictures = [each for each in extras if isinstance(each, Figure)]
        asides = [each for each in extras if isinstance(each, Aside)]
        parts = (*opening, *body, *prose, *self._drawings(text), *pictures, *asides)
        letter = number.removeprefix(passage_number(number))
        ruling = Ruling.anchor_of(number) if number in self._rulings else ""
        return Article(number, text.title, parts, letter, ruling, text.stated, text.part.role)

    def _drawings(self, text: PartText) -> Iterator[Part]:
        """A track's figure replaces its table, since it has the same information."""
        number = text.part.number
        for entry in text.part.entries:
            if isinstance(entry, Track):
                drawn = figures.track(self.writer, number, entry)
                yield from [drawn] if drawn else self.writer.standalone(number, entry).charts
            elif self.atlas and isinstance(entry, Map):
                yield from self.atlas.figures(number, entry)
            elif self.atlas and isinstance(entry, Scenario):
                yield from self.atlas.set_up(number, entry)

    def loose(self, division: NumberedChapter, remark: Remark) -> list[Paragraph | Aside | Figure]:
        """A ruling that stands alone is on its chapter."""
        return remarks(self.writer, self._without_rulings(division.number, [remark]) if division.number else [remark])

    def _without_rulings(self, number: str, written: Iterable[Remark]) -> Iterator[Remark]:
        for remark in written:
            if remark.role == "ruling":
                self._rulings.setdefault(number, []).append(wording.prose(self.writer.scope, remark.text))
            else:
                yield remark

    def rulings(self) -> tuple[Part, ...]:
        """Call this last."""
        key = self.writer.scope.voice.stock("rulings key", "These settle the rules marked {mark}.", mark=RULING_MARK)
        found = tuple(Ruling(number, tuple(texts)) for number, texts in self._rulings.items())
        return (Paragraph((key,)), *found) if found else ()


def remarks(writer: Writer, written: Iterable[Remark]) -> list[Paragraph | Aside | Figure]:
    def part(remark: Remark) -> Paragraph | Aside | Figure | None:
        if isinstance(remark, Picture):
            return figure(writer, remark)
        text = wording.prose(writer.scope, remark.text)
        if remark.role == "prose":
            return Paragraph((text,))
        voice = writer.scope.voice
        return Aside(voice.label("ruling", "Ruling") if remark.role == "ruling" else voice.label("note", "Note"), text)

    return [each for each in map(part, written) if each]


def figure(writer: Writer, picture: Picture) -> Figure | None:
    if not (image := picture.image):
        return None
    name, caption = PureWindowsPath(picture.path).stem, wording.prose(writer.scope, picture.text)
    return Figure(name, image.format, image.data, plain(caption), caption, picture.width or image.width, picture.span)
