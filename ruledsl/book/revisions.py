"""Compares two rulesets entry by entry: by the printed text, and by the declaration behind it.

Rule numbers are ignored, as are generated cross-references and the order of an unordered list. A rename is reported
once, at its own entry, and not wherever the name is used. Pictures are not compared.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from typing import Literal, assert_never

from attrs import evolve, field, frozen

from ruledsl.book.articles import remarks
from ruledsl.book.changes.redline import phrases
from ruledsl.book.details import Details
from ruledsl.book.document import Aside, Figure
from ruledsl.book.edits import Edits, listed_enumerations
from ruledsl.model import ruleset as rs
from ruledsl.model.cases import React
from ruledsl.model.examples import Example
from ruledsl.model.text import Notes, Picture, Remark
from ruledsl.model.walk import find
from ruledsl.prose import passages, words
from ruledsl.prose.draft import Line, say
from ruledsl.prose.editing import edit
from ruledsl.prose.passages import Writer
from ruledsl.prose.plan.nodes import NumberedChapter
from ruledsl.prose.printed import Citable, is_printed
from ruledsl.prose.text import Block, Chart, Emphasis, Items, Link, Paragraph, Phrase, Strong, plain
from ruledsl.variants.renames import Pairing

_Key = tuple[str, str, int]  # an entry's category, its name, and how many earlier entries have both
_MIN_SIMILARITY = 0.6  # for two of the author's paragraphs to count as versions of one
_NUMBERS = re.compile(r" ?\((?:\0(?:, | and |; )?)+\)|\0")


Text = tuple[Block | Aside, ...]


@frozen
class Printed:
    """An entry as the book prints it. A standalone paragraph has its chapter's title and no number, and a declaration
    that the book omits has no chapter. `detail` describes an edit that the `body` does not show."""

    number: str
    title: str
    body: Text
    entry: rs.Entry | None = field(default=None, eq=False, repr=False)
    chapter: NumberedChapter | None = field(default=None, eq=False, repr=False)
    detail: Text = ()


@frozen
class Revision:
    """An entry that is renamed is `reworded` if its text has changed too. One that is `changed` has been edited, but
    reads as it did. One that is `kept` may have a new number.

    `is_unsaid` means that the text may not show the whole edit, and `is_behind_says` that a `says` is the cause.
    """

    change: Literal["added", "removed", "renamed", "reworded", "changed", "kept"]
    old: Printed | None
    new: Printed | None
    is_unsaid: bool = False
    is_behind_says: bool = False


def compare_entries(pairing: Pairing) -> Iterator[Revision]:
    """A revision for every entry of the new book, in order; then for removed entries and unprinted declarations."""
    writers = passages.writer(pairing.old), passages.writer(pairing.new)
    comparer = _Comparer(Edits(pairing), Details(writers[0]), Details(writers[1]))
    old, new = map(_entries, writers)
    earlier = {_new_key(pairing, key): key for key in old}
    unmatched = [key for now, key in earlier.items() if now not in new]
    for key, after in new.items():
        old_key = earlier.get(key) or _best_match(key, after, {each: old[each] for each in unmatched}, pairing.renamed)
        if old_key in unmatched:
            unmatched.remove(old_key)
        if old_key:
            yield comparer.revision(old[old_key], after, is_renamed=key[0] == "cited" and old_key != key)
        else:
            yield Revision("added", None, after)
    for before, now in pairing.renamed.items():
        if ("cited", before, 0) not in old and ("cited", now, 0) not in new:
            first, second = (Printed("", words.capitalised(name), ()) for name in (before, now))
            yield Revision("renamed", first, second)
    yield from (Revision("removed", old[key], None) for key in unmatched)
    yield from comparer.unprinted()


def revisions(pairing: Pairing) -> tuple[Revision, ...]:
    """Only the entries that differ, each trimmed to the part that differs."""

    def brief(each: Revision) -> Revision:
        if each.change != "reworded" or not (each.old and each.new):
            return each
        old, new = _trimmed(each.old, each.new, pairing.renamed)
        return evolve(each, old=old, new=new)

    return tuple(brief(each) for each in compare_entries(pairing) if each.change != "kept")


@frozen
class _Comparer:
    edits: Edits
    old: Details
    new: Details

    def revision(self, old: Printed, new: Printed, *, is_renamed: bool) -> Revision:
        edits, before, after = self.edits, old.entry, new.entry
        assert before and after
        is_edited = edits.is_edited(before, after)
        is_reworded = self._differ(old.body, new.body, compare_values=is_edited)
        is_stale = isinstance(before, rs.Rule) and isinstance(after, rs.Rule) and edits.has_stale_says(before, after)
        is_hidden = is_edited and not is_reworded
        is_retyped = not (isinstance(after, rs.Event) and after.is_action) and edits.is_retyped(before, after)
        order = self._order_note(after)
        is_abridged = is_edited and (self.old.is_abridged(before) or self.new.is_abridged(after))
        if not (is_stale or is_hidden or is_retyped or is_abridged or order):
            return Revision("reworded" if is_reworded else "renamed" if is_renamed else "kept", old, new)
        old_detail: Text = ()
        new_detail: Text = ()
        if is_stale or is_hidden:
            old_detail, new_detail = self.old.without_says(before), self.new.without_says(after)
        if not self._differ(old_detail, new_detail, compare_values=True):
            old_detail = new_detail = ()
        is_behind_says = is_stale or bool(new_detail)
        old_declared, new_declared = self.old.declarations(before), self.new.declarations(after)
        shared = set(old_declared) & set(new_declared)
        old_detail += tuple(each for each in old_declared if each not in shared)
        new_detail += (*(each for each in new_declared if each not in shared), *order)
        versions = evolve(old, detail=old_detail), evolve(new, detail=new_detail)
        return Revision("reworded" if is_reworded else "changed", *versions, True, is_behind_says)

    def _differ(self, old: Text, new: Text, *, compare_values: bool) -> bool:
        """The number printed for a constant is compared only in an edited entry, which may use another constant."""
        renamed = self.edits.pairing.renamed
        is_reworded = _normalised(old, renamed) != _normalised(new, renamed)
        return is_reworded or (compare_values and _quoted_values(old) != _quoted_values(new))

    def _order_note(self, entry: rs.Entry) -> Text:
        """A note for a rule that runs after another only because it has been moved in the book."""
        pairing, scope = self.edits.pairing, self.new.writer.scope
        if not isinstance(entry, rs.Rule | rs.Track):
            return ()
        old_names = {now: name for name, now in pairing.renamed.items()}

        def has_after(ruleset: rs.Ruleset, name: str) -> bool:
            return any(each.after for each in find(ruleset.rules.get(name), React))

        moved = [
            name
            for name in self.edits.reordered.get(entry.name, ())
            if not (has_after(pairing.new, entry.name) or has_after(pairing.old, old_names.get(name, name)))
        ]
        return edit([Line(say("apply this after {}", scope.rules(moved)))], scope.numbers) if moved else ()

    def unprinted(self) -> Iterator[Revision]:
        """An added or removed event or enumeration is not reported: the entries that use it show the change."""
        pairing = self.edits.pairing
        old = {_new_key(pairing, key): each for key, each in _unprinted(pairing.old).items()}
        new = _unprinted(pairing.new)
        kinds = {pairing.new_name(each.name) for each in pairing.old.kinds}, set(pairing.new.kinds.by_name)
        for key in new | old:
            if key in old and key in new:
                if (found := self.revision(old[key], new[key], is_renamed=False)).is_unsaid:
                    yield found
            elif key[0] == "Kind" and (key[1] in kinds[0]) != (key[1] in kinds[1]):
                details, kind = (self.new, new[key]) if key in new else (self.old, old[key])
                if isinstance(kind.entry, rs.Kind) and not kind.entry.parent:  # or else its parent's entry names it
                    described = evolve(kind, body=details.writer.text("", kind.entry)[1])
                    yield Revision("added", None, described) if key in new else Revision("removed", described, None)


def printed_entry(writer: Writer, number: str, entry: rs.Entry) -> Printed:
    """The entry's own text, without generated cross-references, in the writer's language."""
    if isinstance(entry, Remark):
        return Printed("", "", _remarks(writer, [entry]), entry)
    quoted = writer.standalone(number, entry)
    emphasised = tuple((Emphasis(each),) for each in quoted.references)
    references = [Paragraph(emphasised)] if emphasised else []
    return Printed(number, quoted.title, (*quoted.body, *references, *_remarks(writer, quoted.remarks)), entry)


def _best_match(key: _Key, entry: Printed, others: Mapping[_Key, Printed], renamed: Mapping[str, str]) -> _Key | None:
    """Matches a renamed entry by identical text. A paragraph, which has no name, need only be similar."""
    text = _normalised(entry.body, renamed)

    def similarity(other: _Key) -> float:
        other_text = _normalised(others[other].body, renamed)
        if key[0] == "remark":
            return SequenceMatcher(None, other_text.split(), text.split()).ratio()
        return float(key[0] == "cited" and other_text == text != "")

    best = max((other for other in others if other[0] == key[0]), key=similarity, default=None)
    return best if best and similarity(best) >= _MIN_SIMILARITY else None


def _entries(writer: Writer) -> dict[_Key, Printed]:
    entries: dict[_Key, Printed] = {}
    seen: Counter[tuple[str, str]] = Counter()
    for division in writer.plan.divisions:
        for number, entry in division.entries:
            if isinstance(entry, Example | Picture):
                continue
            found = evolve(printed_entry(writer, number, entry), chapter=division)
            if isinstance(entry, Remark):
                key = "remark", _normalised(found.body, {})
                found = evolve(found, title=f"A paragraph in “{division.title}”")
            elif isinstance(entry, Citable):
                key = "cited", entry.name
            else:
                key = type(entry).__name__, entry.name if isinstance(entry, rs.Kind) else found.title
            entries[*key, seen[key]] = found
            seen[key] += 1
    return entries


def _unprinted(ruleset: rs.Ruleset) -> dict[_Key, Printed]:
    """The declarations that affect play, but neither have an entry nor are part of one."""
    listed = listed_enumerations(ruleset) | {each.name for each in ruleset.attributes}
    found: list[tuple[str, str, rs.Entry]] = [
        ("cited" if isinstance(each, rs.Event) else "Kind", each.name, each)
        for each in ruleset.entries
        if isinstance(each, rs.Event | rs.Kind) and not is_printed(each, ruleset)
    ]
    found += [
        ("Glossary", name, rs.Glossary(each, Notes()))
        for name, each in ruleset.enumerations.items()
        if name not in listed
    ]
    return {(category, name, 0): Printed("", words.capitalised(name), (), entry) for category, name, entry in found}


def _new_key(pairing: Pairing, key: _Key) -> _Key:
    category, name, count = key
    return category, pairing.new_name(name) if category in ("cited", "Kind") else name, count


def _remarks(writer: Writer, written: Iterable[Remark]) -> Text:
    return tuple(each for each in remarks(writer, written) if not isinstance(each, Figure))


def _normalised(text: Text, renamed: Mapping[str, str]) -> str:
    """A string that is equal for two texts that differ only in rule numbers, renames and list order."""

    def phrase(nodes: Phrase) -> str:
        result = _NUMBERS.sub("", _without_numbers(nodes))
        if names:
            result = names.sub(lambda found: spelling[found[0].lower()], result)
        # These come in printed order, with or without their titles. An author's sentence has no emphasis around it.
        is_reference = result.startswith("This overrides") and isinstance(nodes[0], Emphasis)
        if is_reference and (beaten := list(_linked(nodes))):
            return f"This overrides {sorted(renamed.get(name, name).lower() for name in beaten)}"
        return words.capitalised(result)

    def block(node: Block | Aside) -> str:
        match node:
            case Paragraph():
                return " ".join(map(phrase, node.sentences))
            case Aside():
                return f"{node.label}: {phrase(node.text)}"
            case Items():
                items = [" ".join(map(block, item)) for item in node.items]
                return f"[{' | '.join(items if node.ordered else sorted(items))}]"
            case Chart():
                return "\n".join(" | ".join(map(phrase, row)) for row in (node.head, *node.rows))
        assert_never(node)

    # A new name maps to itself, so that an old name within it is not replaced again.
    spelling = {name.lower(): now.lower() for before, now in renamed.items() for name in (now, before)}
    either = "|".join(map(re.escape, sorted(spelling, key=len, reverse=True)))
    names = re.compile(rf"(?<!\w)(?:{either})(?!\w)", re.IGNORECASE | re.ASCII) if spelling else None
    return "\n".join(map(block, text))


def _quoted_values(text: Text) -> list[Phrase]:
    links = (node for phrase in phrases(text) for node in phrase if isinstance(node, Link))
    return [each.content for each in links if each.content != (each.target,)]


def _linked(nodes: Phrase) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, Link):
            yield node.name
        elif isinstance(node, Emphasis):
            yield from _linked(node.content)


def _without_numbers(nodes: Phrase) -> str:
    return "".join(
        "\0"
        if isinstance(node, Link)
        else _without_numbers(node.content)
        if isinstance(node, Emphasis | Strong)
        else plain([node])
        for node in nodes
    )


def _trimmed(old: Printed, new: Printed, renamed: Mapping[str, str]) -> tuple[Printed, Printed]:
    """Both versions without the blocks that they share, except first blocks and lead-ins to lists and tables."""

    def parts(node: Block | Aside) -> list[Block | Aside]:
        if isinstance(node, Chart):
            return [evolve(node, rows=(row,)) for row in node.rows]
        if isinstance(node, Items) and not node.ordered:
            return [evolve(node, items=(item,)) for item in node.items]
        return [node]

    def without(own: Printed, other: Printed) -> Printed:
        shared = {_normalised((part,), renamed) for node in other.body for part in parts(node)}
        kept: list[Block | Aside] = []
        for at, node in enumerate(own.body):
            changed = [part for part in parts(node) if _normalised((part,), renamed) not in shared]
            is_lead = at == 0 or any(isinstance(each, Items | Chart) for each in own.body[at + 1 : at + 2])
            if changed and isinstance(node, Chart):
                kept.append(evolve(node, rows=tuple(each.rows[0] for each in changed if isinstance(each, Chart))))
            elif changed and isinstance(node, Items) and not node.ordered:
                kept.append(evolve(node, items=tuple(each.items[0] for each in changed if isinstance(each, Items))))
            elif changed or is_lead:
                kept.append(node)
            elif isinstance(node, Items | Chart):
                kept.append(Paragraph((("…",),)))
        return evolve(own, body=tuple(kept))

    before, after = without(old, new), without(new, old)
    return (old, new) if _normalised(before.body, renamed) == _normalised(after.body, renamed) else (before, after)
