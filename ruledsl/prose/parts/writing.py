"""Finishes each passage: edits its drafts, translates them, and adds the references that lead out of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from attrs import evolve, frozen

from ruledsl.model import cases as cs
from ruledsl.model import ruleset as rs
from ruledsl.model.text import Notes, Remark
from ruledsl.prose import references, stamps, words
from ruledsl.prose.draft import Line
from ruledsl.prose.editing import edit
from ruledsl.prose.parts.carrying import Carrying
from ruledsl.prose.parts.drafting import Drafter
from ruledsl.prose.parts.spelling_out import spelled_ruleset
from ruledsl.prose.parts.state import Drafted, Segment
from ruledsl.prose.passages import Writer, is_assembled
from ruledsl.prose.plan.folding import base_reactions
from ruledsl.prose.plan.nodes import Member, Overview, Part, Passage, Procedure
from ruledsl.prose.printed import own_attributes, passage_number
from ruledsl.prose.scope import Gathered, Scope
from ruledsl.prose.text import Block, Items, Paragraph, Phrase, plain, rule_link
from ruledsl.prose.voice import ENGLISH


@frozen
class PartText:
    """`remarks` are the author's paragraphs, notes, pictures and rulings. A part that `is_authored` has a `says`."""

    part: Part
    title: str
    body: tuple[Block, ...]
    references: tuple[Phrase, ...]
    remarks: tuple[Remark, ...]
    stated: tuple[str, ...]
    is_authored: bool
    is_fallback: bool = False  # it has its declarations' translations, for want of its own


@frozen(slots=False)
class PassageWriter:
    writer: Writer

    @cached_property
    def _carrying(self) -> Carrying:
        return Carrying(self.writer.plan, self.writer.outline.gatherer)

    @cached_property
    def _scope(self) -> Scope:
        carrying, shared = self._carrying, self.writer.scope.shared
        ruleset = spelled_ruleset(carrying.spelling)
        return Scope(evolve(shared, ruleset=ruleset, unlinked=carrying.unlinked, told_in_place=carrying.told_in_place))

    def parts(self, passage: Passage) -> list[PartText]:
        drafter = Drafter(self._scope, self._carrying, passage)
        drafts = [drafter.draft(part) for part in passage.parts]
        continued = self._continued(passage, drafts)
        texts = [self._text(passage, *each) for each in zip(passage.parts, drafts, continued, strict=True)]
        texts = list(self._with_steps_once(texts))
        stated = {name for each in texts for name in each.stated}
        followers = {name for each in drafts for name in each.followers}
        return [evolve(each, references=tuple(self._references(passage, each, stated, followers))) for each in texts]

    def _with_steps_once(self, texts: Sequence[PartText]) -> Iterator[PartText]:
        """An action's own translation has its steps. So its opening and its procedure fall back together."""
        actions = {id(e.action) for each in texts for e in each.part.members if isinstance(e, Procedure)}
        halves = [each for each in texts if any(id(_declaration(e)) in actions for e in each.part.members)]
        for text in texts:
            if text in halves and any(each.is_fallback for each in halves):
                body = _run_on(self.writer.text(text.part.number, each)[1] for each in text.part.entries)
                see = words.capitalised(plain(self.writer.scope.voice.stock("sheet cost within", "see the rule")))
                pointer = Paragraph(((f"{see} ", rule_link(halves[0].part.number), "."),))
                text = evolve(text, body=body or (pointer,), stated=())
            yield text

    def _continued(self, passage: Passage, drafts: Sequence[Drafted]) -> list[tuple[Block, ...]]:
        """The segments that share the lead's names are edited as one list, and then taken apart."""
        lead, *others = ([line for e in each.segments if e.continues for line in e.lines] for each in drafts)
        listing = [Line((), tuple(map(tuple, others)))] if others else []
        blocks = edit([*lead, *listing], self._scope.numbers, passage.number, is_whole=True)
        if not others:
            return [blocks]
        items = blocks[-1]
        assert isinstance(items, Items)
        return [blocks[:-1], *items.items]

    def _text(self, passage: Passage, part: Part, drafted: Drafted, continued: tuple[Block, ...]) -> PartText:
        writer, is_english = self.writer, self.writer.scope.voice is ENGLISH
        segments = [each for each in drafted.segments if not each.continues]
        stated, is_fallback = tuple(filter(None, drafted.stated)), False
        if not continued and all(each.entry for each in segments):
            body = _run_on(writer.text(part.number, each.entry)[1] for each in segments if each.entry)
        else:
            body = _run_on([continued, *(self._english(passage, each) for each in segments)])
            is_whole = not any(each.entry and is_assembled(each.entry) for each in segments)
            if not is_english and is_whole and (translated := self._translated(passage, part, stated, body)):
                body = translated
            elif not is_english:
                body = _run_on(writer.text(part.number, each)[1] for each in part.entries)
                stated, is_fallback = (), True
        is_authored = bool(part.notes.says) or any(
            isinstance(each, rs.Rule) and each.name in self._carrying.folding.reworded for each in part.members
        )
        remarks = tuple(remark for notes in _notes(passage, part) for remark in notes.remarks)
        return PartText(part, self._title(passage, part), body, (), remarks, stated, is_authored, is_fallback)

    def _english(self, passage: Passage, segment: Segment) -> tuple[Block, ...]:
        if segment.entry and is_assembled(segment.entry):
            return self.writer.text(self.writer.plan.number_of(segment.entry), segment.entry)[1]
        lines = self.writer.lines(segment.entry) if segment.entry else segment.lines
        return edit(lines, self._scope.numbers, passage.number, is_whole=True)

    def _translated(
        self, passage: Passage, part: Part, stated: Sequence[str], english: tuple[Block, ...]
    ) -> tuple[Block, ...] | None:
        """None if the part has no translation of its own, or reads just as its one declaration does."""
        writer, ruleset = self.writer, self._carrying.ruleset
        sole = (each for each in part.entries if not (part.entries[1:] or is_assembled(each)))
        if any(edit(writer.lines(each), writer.scope.numbers, part.number) == english for each in sole):
            return None
        own = [_declaration(each) for each in part.members]
        entries = [each for member in own for each in ([member] if member else ruleset.kinds)]
        entries += stamps.declarations(ruleset, stated)
        head = _declaration(passage.head) if passage.head else None
        subject = Gathered(tuple({id(each): each for each in entries}.values()), head, part.role, part.notes)
        return writer.scope.translator.gathered(writer.scope, subject, english)

    def _title(self, passage: Passage, part: Part) -> str:
        voice = self.writer.scope.voice
        if namesake := passage.namesake(part):
            return words.capitalised(self.writer.title(namesake))
        if part is not passage.parts[0]:
            return ""
        return voice.name(passage.title, "heading") if passage.title else voice.label("the pieces", "The pieces")

    def _references(self, passage: Passage, text: PartText, stated: set[str], followers: set[str]) -> Iterator[Phrase]:
        """Only to what this passage does not state. A ban on every action is not repeated under each."""
        writer, ruleset = self.writer, self._carrying.ruleset

        def is_needed(name: str) -> bool:
            is_here = passage_number(writer.scope.numbers.get(name, passage.number)) == passage.number
            return not is_here and name not in stated

        def is_general(case: cs.Case) -> bool:
            return (line := self._carrying.line_of(case)) is not None and line.actor is not None

        subjects: list[rs.Entry] = [
            *stamps.declarations(ruleset, (e for e in text.stated if e in self._carrying.folded_rules))
        ]
        for member in text.part.members:
            if isinstance(member, Procedure):
                restricting = {case.rule for case in member.action.bans}
                own = tuple(
                    evolve(each, beaten_by=()) for each in base_reactions(member.action) if each.rule not in restricting
                )
                subjects.append(evolve(member.action, bans=(), duties=(), reactions=own))
            elif isinstance(member, rs.Event) and member.is_action:
                subjects.append(evolve(member, bans=tuple(e for e in member.bans if not is_general(e)), reactions=()))
            elif not isinstance(member, Overview):
                subjects.append(member)
        rules = (each for each in subjects if isinstance(each, rs.Rule))
        exceptions = [each for each in rules if not (text.stated and self._carrying.is_all_attached(each))]
        unstated = (self._carrying.unstated(each, passage) for each in exceptions if each.name not in followers)
        near = {name for each in unstated for name in each if writer.scope.numbers.get(name) != text.part.number}
        yield from references.overriding(
            writer.scope, exceptions, writer.overridden, lambda e: e in near or is_needed(e)
        )
        yield from references.incoming(writer.scope, subjects, writer.exceptions, is_needed)
        yield from references.sources(writer.scope, _notes(passage, text.part))


def _declaration(member: Member) -> rs.Entry | None:
    return member.action if isinstance(member, Procedure) else None if isinstance(member, Overview) else member


def _notes(passage: Passage, part: Part) -> Iterator[Notes]:
    """What the author says of an action follows its procedure."""
    later = {id(e.action) for other in passage.parts for e in other.members if isinstance(e, Procedure)}
    yield part.notes
    for member in part.members:
        if (entry := _declaration(member)) and not (entry is member and id(entry) in later):
            assert not isinstance(entry, Remark)
            yield from (entry.notes, *(each.notes for each in own_attributes(entry)))


def _run_on(texts: Iterable[Sequence[Block]]) -> tuple[Block, ...]:
    """Each text goes on in the paragraph that the one before has ended with."""
    blocks: list[Block] = []
    for first, *rest in filter(None, texts):
        if blocks and isinstance(last := blocks[-1], Paragraph) and isinstance(first, Paragraph):
            first = Paragraph((*last.sentences, *first.sentences))
            blocks.pop()
        blocks += (first, *rest)
    return tuple(blocks)
