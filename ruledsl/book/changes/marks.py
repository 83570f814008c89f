"""Marks up the whole book: changed entries are flagged in the margin, and their new words are underlined."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from attrs import evolve, frozen

from ruledsl.book.changes.editions import comparison, subtitle
from ruledsl.book.changes.redline import is_marked, phrases, redlined, transfer_marks
from ruledsl.book.changes.sheet import edit_notice, removed_entry, unprinted_section
from ruledsl.book.document import Article, Aside, Document, Marked, Part, Ruling, Section, WorkedExample, walk_parts
from ruledsl.book.revisions import Revision, compare_entries
from ruledsl.model.ruleset import Rule, Ruleset
from ruledsl.prose.printed import passage_number, printed_order
from ruledsl.prose.text import Items, Paragraph, plain
from ruledsl.prose.voice import ENGLISH, Voice
from ruledsl.variants.renames import pair


@frozen
class Edition:
    """A ruleset with its book in English."""

    ruleset: Ruleset
    book: Document


def marked(old: Edition, new: Edition, book: Document, voice: Voice) -> Document:
    """`book` is that of `new`, in the language of `voice`."""
    marker = _Marker(tuple(compare_entries(pair(old.ruleset, new.ruleset))), old.book, voice)
    english = {section.anchor: section for section in new.book.sections}
    sections = [
        evolve(each, parts=marker.section(english[each.anchor], each)) if each.anchor in english else each
        for each in book.sections
    ]
    at = sum(bool(each.number) for each in sections)
    sections[at:at] = unprinted_section(voice, marker.revisions, strike=False)
    if stubs := marker.removed_chapters({each.title for each in new.book.sections}):
        sections.insert(at, Section("removed", "", voice.label("changes removed", "Removed rules"), stubs))
    key = voice.stock("marks key", "Changed rules are flagged in the margin, and their new words are underlined.")
    front = book.front
    if old.ruleset.title == new.ruleset.title:
        front = evolve(front, notices=(key, comparison(old.ruleset, new.ruleset, voice), *front.notices))
    else:
        front = evolve(front, subtitle=subtitle(old.ruleset, new.ruleset, voice), notices=(key, *front.notices))
    preface = tuple(marker.parts(new.book.preface, book.preface))
    return evolve(book, preface=preface, sections=tuple(sections), front=front)


@frozen
class _Marker:
    revisions: tuple[Revision, ...]
    earlier: Document
    voice: Voice

    @cached_property
    def _by_number(self) -> dict[str, list[Revision]]:
        found: dict[str, list[Revision]] = {}
        for each in self.revisions:
            found.setdefault(each.new.number if each.new else "", []).append(each)
        return found

    @cached_property
    def _differing(self) -> list[Revision]:
        return [each for each in self.revisions if each.change != "kept"]

    @cached_property
    def _articles(self) -> dict[str, Article]:
        return {each.number: each for each in self.earlier.parts() if isinstance(each, Article)}

    @cached_property
    def _examples(self) -> dict[str, WorkedExample]:
        return {each.title: each for each in self.earlier.parts() if isinstance(each, WorkedExample)}

    def section(self, english: Section, local: Section) -> tuple[Part, ...]:
        """A removed rule leaves its title where it would have been."""
        if not english.number:
            before = [part for each in self.earlier.sections if each.anchor == english.anchor for part in each.parts]
            if any(isinstance(part, Ruling) for part in english.parts):
                return tuple(self._ruling(before, *pair) for pair in zip(english.parts, local.parts, strict=True))
            is_list = all(isinstance(part, Items) for part in english.parts)
            return self._underlined(before, english.parts, local.parts) if is_list else local.parts
        parts = list(self.parts(english.parts, local.parts))
        for number, stub in self._stubs(english.title):
            later = (at for at, part in enumerate(parts) if _number(part)[1:] >= printed_order(number)[1:])
            parts.insert(next(later, len(parts)), stub)
        return tuple(parts)

    def removed_chapters(self, kept: set[str]) -> tuple[Part, ...]:
        """Stubs for the rules of the chapters that are not among `kept`."""
        titles = dict.fromkeys(each.title for each in self.earlier.sections if each.title not in kept)
        return tuple(stub for title in titles for _, stub in self._stubs(title))

    def parts(self, english: Sequence[Part], local: Sequence[Part]) -> Iterator[Part]:
        for part, counterpart in zip(english, local, strict=True):
            if isinstance(part, Article) and isinstance(counterpart, Article):
                yield self._article(part, counterpart)
            elif isinstance(part, WorkedExample) and isinstance(counterpart, WorkedExample):
                yield self._example(part, counterpart)
            elif isinstance(part, Paragraph | Aside):
                yield self._remark(part, counterpart)
            else:
                yield counterpart

    def _stubs(self, chapter: str) -> Iterator[tuple[str, Marked]]:
        for old in (each.old for each in self._differing if each.change == "removed"):
            if old and old.chapter and old.chapter.title == chapter:
                yield from ((old.number, stub) for stub in removed_entry(self.voice, old, quoted=False))

    def _article(self, english: Article, local: Article) -> Part:
        """A part that only quotes a changed number, or refers to a new rule, is underlined but not flagged."""
        revisions = self._by_number.get(english.number, [])
        if not (before := self._earlier(english)):
            return Marked("added", (local,)) if revisions else local
        earlier, own, translated = ([e for e in each.body if not _is_part(e)] for each in (before, english, local))
        notices = (part for each in revisions for part in edit_notice(self.voice, each, strike=False))
        lettered = self.parts(*([each for each in article.body if _is_part(each)] for article in (english, local)))
        text = (*self._underlined(earlier, own, translated), *notices)
        is_changed = any(each.change != "kept" for each in revisions) or english.number in self._losses
        is_restated = self._edited_rules & {*english.stated} or self._removed_rules & {*before.stated}
        article = evolve(local, body=(*text, *lettered))
        return Marked("changed", (article,)) if is_changed or is_restated else article

    def _earlier(self, article: Article) -> Article | None:
        """A procedure or an overview is known by its role, since its letter and what it includes may have changed."""
        revisions = self._by_number.get(article.number, [])
        head = self._by_number.get(passage_number(article.number), [])
        passage = passage_number(next((each.old.number for each in head if each.old), article.number))
        alike = [each for each in self._articles.values() if article.role and each.role == article.role]
        alike = [each for each in alike if each.role == "overview" or passage_number(each.number) == passage]
        if alike:
            return max(alike, key=lambda each: len({*each.stated} & {*article.stated}))
        numbers = (each.old.number for each in revisions if each.old)
        return self._articles.get(next(numbers, "" if revisions else passage + article.letter))

    @cached_property
    def _edited_rules(self) -> set[str]:
        """A ban or a modifier is stated with each of its subjects, though it has only one number."""
        entries = (each.new.entry for each in self._differing if each.new and each.change != "renamed")
        return {each.name for each in entries if isinstance(each, Rule)}

    @cached_property
    def _removed_rules(self) -> set[str]:
        entries = (each.old.entry for each in self._differing if each.old and not each.new)
        return {each.name for each in entries if isinstance(each, Rule)}

    @cached_property
    def _losses(self) -> set[str]:
        """The parts that have lost a declaration, and kept their number."""
        lost = {each.old.number for each in self._differing if each.old and not each.new}
        return {each.new.number for each in self.revisions if each.new and each.old and each.old.number in lost}

    def _ruling(self, before: Sequence[Part], english: Part, local: Part) -> Part:
        known = {plain(text) for each in before if isinstance(each, Ruling) for text in each.texts}
        own = {*map(plain, english.texts)} if isinstance(english, Ruling) else set()
        return local if own <= known else Marked("changed" if own & known else "added", (local,))

    def _example(self, english: WorkedExample, local: WorkedExample) -> Part:
        if not (before := self._examples.get(english.title)):
            return Marked("added", (local,))
        if not any(map(is_marked, phrases(redlined(before.body, english.body, strike=True)))):
            return local
        return Marked("changed", (evolve(local, body=self._underlined(before.body, english.body, local.body)),))

    def _remark(self, english: Part, local: Part) -> Part:
        for each in self._differing:
            if each.new and each.new.chapter and not each.new.number and each.new.body == (english,):
                if each.old:
                    return Marked("changed", self._underlined(each.old.body, (english,), (local,)))
                return Marked("added", (local,))
        return local

    def _underlined(self, before: Sequence[Part], english: Sequence[Part], local: Sequence[Part]) -> tuple[Part, ...]:
        marks = redlined(before, english, strike=False)
        return marks if self.voice is ENGLISH else transfer_marks(marks, local)


def _is_part(part: Part) -> bool:
    return isinstance(part, Article)


def _number(part: Part) -> list[int]:
    numbers = (each.number for each in walk_parts([part]) if isinstance(each, Article) and each.number)
    return printed_order(next(numbers, "0.0"))
