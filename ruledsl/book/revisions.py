"""Compares two rulesets entry by entry: by the printed text, and by the declaration behind it.

Rule numbers do not count, nor do the pointers that the book adds to other rules, nor the order of a plain list. A
name that has changed counts once, at its own entry, and not wherever it is used. Pictures are not compared.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from typing import Literal, assert_never

from attrs import evolve, field, frozen

from ruledsl.book.changes.redline import phrases
from ruledsl.book.compose import remarks
from ruledsl.book.details import Details
from ruledsl.book.document import Aside, Figure
from ruledsl.book.edits import Edits, worded
from ruledsl.model import ruleset as rs
from ruledsl.model.cases import React
from ruledsl.model.examples import Example, Property
from ruledsl.model.text import Notes, Picture, Remark
from ruledsl.model.walk import find
from ruledsl.prose import words
from ruledsl.prose.draft import Line, say
from ruledsl.prose.editing import edit
from ruledsl.prose.numbering import Division, is_printed
from ruledsl.prose.passages import Writer, writer
from ruledsl.prose.text import Block, Chart, Emphasis, Items, Link, Paragraph, Phrase, Strong, plain
from ruledsl.variants.renames import Pairing

_Key = tuple[str, str, int]  # the sort of an entry, its name, and how many before it have both
_CITED = rs.Value | rs.Fact | rs.Table | rs.Event | rs.Track | rs.Rule | Property
_LEAST_ALIKE = 0.6  # for two of the author's paragraphs to be versions of one
_NUMBERS = re.compile(r" ?\((?:\0(?:, | and |; )?)+\)|\0")


Text = tuple[Block | Aside, ...]


@frozen
class Printed:
    """An entry of the book. A paragraph of the author's that stands alone has its chapter's title and no number, and
    a declaration that the book leaves out has no chapter. `detail` spells out an edit that the `body` does not show."""

    number: str
    title: str
    body: Text
    entry: rs.Entry | None = field(default=None, eq=False, repr=False)
    chapter: Division | None = field(default=None, eq=False, repr=False)
    detail: Text = ()


@frozen
class Revision:
    """An entry that is renamed is `reworded` if its text has changed too. One that is `changed` has been edited, but
    reads as it did. One that is `kept` may have a new number.

    An edit `is_unsaid` if the words may not show all of it, and `is_behind_says` if a `says` line is the cause.
    """

    change: Literal["added", "removed", "renamed", "reworded", "changed", "kept"]
    old: Printed | None
    new: Printed | None
    is_unsaid: bool = False
    is_behind_says: bool = False


def compared(pairing: Pairing) -> Iterator[Revision]:
    """Every entry, whole, in the order of the new book; those that it no longer has; and edits that it leaves out."""
    authors = writer(pairing.old), writer(pairing.new)
    reviser = _Reviser(Edits(pairing), Details(authors[0]), Details(authors[1]))
    old, new = map(_entries, authors)
    earlier = {_new_key(pairing, key): key for key in old}
    left = [key for now, key in earlier.items() if now not in new]
    for key, after in new.items():
        was = earlier.get(key) or _likest(key, after, {each: old[each] for each in left}, pairing.renamed)
        if was in left:
            left.remove(was)
        if was:
            yield reviser.revision(old[was], after, is_renamed=key[0] == "cited" and was != key)
        else:
            yield Revision("added", None, after)
    for before, now in pairing.renamed.items():
        if ("cited", before, 0) not in old and ("cited", now, 0) not in new:
            first, second = (Printed("", words.capitalised(name), ()) for name in (before, now))
            yield Revision("renamed", first, second)
    yield from (Revision("removed", old[key], None) for key in left)
    yield from reviser.unprinted()


def revisions(pairing: Pairing) -> tuple[Revision, ...]:
    """Only the entries that differ, and little more of each than what does."""

    def brief(each: Revision) -> Revision:
        if each.change != "reworded" or not (each.old and each.new):
            return each
        old, new = _trimmed(each.old, each.new, pairing.renamed)
        return evolve(each, old=old, new=new)

    return tuple(brief(each) for each in compared(pairing) if each.change != "kept")


@frozen
class _Reviser:
    edits: Edits
    old: Details
    new: Details

    def revision(self, old: Printed, new: Printed, *, is_renamed: bool) -> Revision:
        edits, before, after = self.edits, old.entry, new.entry
        assert before and after
        is_edited = edits.is_edited(before, after)
        is_reworded = self._differ(old.body, new.body, in_figures=is_edited)
        is_outgrown = isinstance(before, rs.Rule) and isinstance(after, rs.Rule) and edits.outgrows_says(before, after)
        is_silent = is_edited and not is_reworded
        is_retyped = not (isinstance(after, rs.Event) and after.is_action) and edits.is_retyped(before, after)
        order = self._order(after)
        if not (is_outgrown or is_silent or is_retyped or order):
            return Revision("reworded" if is_reworded else "renamed" if is_renamed else "kept", old, new)
        was: Text = ()
        now: Text = ()
        if is_outgrown or is_silent:
            was, now = self.old.without_says(old.number), self.new.without_says(new.number)
        if not self._differ(was, now, in_figures=True):
            was = now = ()
        is_behind_says = is_outgrown or bool(now)
        ours, theirs = self.old.particulars(before), self.new.particulars(after)
        was += tuple(each for each in ours if each not in theirs)
        now += (*(each for each in theirs if each not in ours), *order)
        versions = evolve(old, detail=was), evolve(new, detail=now)
        return Revision("reworded" if is_reworded else "changed", *versions, True, is_behind_says)

    def _differ(self, old: Text, new: Text, *, in_figures: bool) -> bool:
        """A fixed value is printed as its figure. That counts where the entry has been edited, and may name another."""
        renamed = self.edits.pairing.renamed
        return _gist(old, renamed) != _gist(new, renamed) or (in_figures and _figures(old) != _figures(new))

    def _order(self, entry: rs.Entry) -> Text:
        """A rule that has come to follow another only by its place in the book."""
        pairing, scope = self.edits.pairing, self.new.author.scope
        if not isinstance(entry, rs.Rule | rs.Track):
            return ()
        old_names = {now: name for name, now in pairing.renamed.items()}

        def waits(ruleset: rs.Ruleset, name: str) -> bool:
            return any(each.after for each in find(ruleset.rules.get(name), React))

        moved = [
            name
            for name in self.edits.overtakers.get(entry.name, ())
            if not (waits(pairing.new, entry.name) or waits(pairing.old, old_names.get(name, name)))
        ]
        return edit([Line(say("apply this after {}", scope.rules(moved)))], scope.numbers) if moved else ()

    def unprinted(self) -> Iterator[Revision]:
        """An event or an enumeration that comes or goes is told by the entries that use it."""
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
                    told = evolve(kind, body=details.author.text("", kind.entry)[1])
                    yield Revision("added", None, told) if key in new else Revision("removed", told, None)


def printed(author: Writer, number: str, entry: rs.Entry) -> Printed:
    """What the entry itself lays down, in the author's voice."""
    if isinstance(entry, Remark):
        return Printed("", "", _remarks(author, [entry]), entry)
    passage = author.passage(number, entry)
    pointers = [Paragraph(tuple((Emphasis(each),) for each in passage.stated))] if passage.stated else []
    return Printed(number, passage.title, (*passage.body, *pointers, *_remarks(author, passage.remarks)), entry)


def _likest(key: _Key, entry: Printed, others: Mapping[_Key, Printed], renamed: Mapping[str, str]) -> _Key | None:
    """An entry under another name is known by its text. A paragraph, which has no name, need only be much the same."""
    gist = _gist(entry.body, renamed)

    def likeness(other: _Key) -> float:
        theirs = _gist(others[other].body, renamed)
        if key[0] == "remark":
            return SequenceMatcher(None, theirs.split(), gist.split()).ratio()
        return float(key[0] == "cited" and theirs == gist != "")

    best = max((other for other in others if other[0] == key[0]), key=likeness, default=None)
    return best if best and likeness(best) >= _LEAST_ALIKE else None


def _entries(author: Writer) -> dict[_Key, Printed]:
    entries: dict[_Key, Printed] = {}
    seen: Counter[tuple[str, str]] = Counter()
    for division in author.numbering.divisions:
        for number, entry in division.entries:
            if isinstance(entry, Example | Picture):
                continue
            found = evolve(printed(author, number, entry), chapter=division)
            if isinstance(entry, Remark):
                key, found = (
                    ("remark", _gist(found.body, {})),
                    evolve(found, title=f"A paragraph in “{division.title}”"),
                )
            elif isinstance(entry, _CITED):
                key = "cited", entry.name
            else:
                key = type(entry).__name__, entry.name if isinstance(entry, rs.Kind) else found.title
            entries[*key, seen[key]] = found
            seen[key] += 1
    return entries


def _unprinted(ruleset: rs.Ruleset) -> dict[_Key, Printed]:
    """The declarations that bear on play, and that neither have an entry nor are part of one."""
    entries = [entry for chapter in ruleset.chapters for entry in chapter.entries]
    listed = worded(ruleset) | {each.name for kind in ruleset.kinds for each in kind.attributes}
    found: list[tuple[str, str, rs.Entry]] = [
        ("cited" if isinstance(each, rs.Event) else "Kind", each.name, each)
        for each in entries
        if isinstance(each, rs.Event | rs.Kind) and not is_printed(each, ruleset)
    ]
    found += [
        ("Glossary", name, rs.Glossary(each, Notes()))
        for name, each in ruleset.enumerations.items()
        if name not in listed
    ]
    return {(sort, name, 0): Printed("", words.capitalised(name), (), entry) for sort, name, entry in found}


def _new_key(pairing: Pairing, key: _Key) -> _Key:
    sort, name, count = key
    return sort, pairing.new_name(name) if sort in ("cited", "Kind") else name, count


def _remarks(author: Writer, written: Iterable[Remark]) -> Text:
    return tuple(each for each in remarks(author, written) if not isinstance(each, Figure))


def _gist(text: Text, renamed: Mapping[str, str]) -> str:
    """Equal for two texts that say the same."""

    def phrase(nodes: Phrase) -> str:
        said = _NUMBERS.sub("", _without_numbers(nodes))
        if names:
            said = names.sub(lambda found: spelling[found[0].lower()], said)
        if said.startswith("Exception to"):  # these come in printed order
            return " ".join(sorted(re.findall(r"\w+", said)))
        return words.capitalised(said)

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

    # A new name stands for itself, or an old one within it would be replaced again.
    spelling = {name.lower(): now.lower() for before, now in renamed.items() for name in (now, before)}
    either = "|".join(map(re.escape, sorted(spelling, key=len, reverse=True)))
    names = re.compile(rf"(?<!\w)(?:{either})(?!\w)", re.IGNORECASE | re.ASCII) if spelling else None
    return "\n".join(map(block, text))


def _figures(text: Text) -> list[Phrase]:
    links = (node for phrase in phrases(text) for node in phrase if isinstance(node, Link))
    return [each.content for each in links if each.content != (each.target,)]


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
    """Both without what they share, apart from their first blocks and whatever leads into a list or table."""

    def parts(node: Block | Aside) -> list[Block | Aside]:
        if isinstance(node, Chart):
            return [evolve(node, rows=(row,)) for row in node.rows]
        if isinstance(node, Items) and not node.ordered:
            return [evolve(node, items=(item,)) for item in node.items]
        return [node]

    def without(own: Printed, other: Printed) -> Printed:
        shared = {_gist((part,), renamed) for node in other.body for part in parts(node)}
        kept: list[Block | Aside] = []
        for at, node in enumerate(own.body):
            fresh = [part for part in parts(node) if _gist((part,), renamed) not in shared]
            is_lead = at == 0 or any(isinstance(each, Items | Chart) for each in own.body[at + 1 : at + 2])
            if fresh and isinstance(node, Chart):
                kept.append(evolve(node, rows=tuple(each.rows[0] for each in fresh if isinstance(each, Chart))))
            elif fresh and isinstance(node, Items) and not node.ordered:
                kept.append(evolve(node, items=tuple(each.items[0] for each in fresh if isinstance(each, Items))))
            elif fresh or is_lead:
                kept.append(node)
            elif isinstance(node, Items | Chart):
                kept.append(Paragraph((("…",),)))
        return evolve(own, body=tuple(kept))

    before, after = without(old, new), without(new, old)
    return (old, new) if _gist(before.body, renamed) == _gist(after.body, renamed) else (before, after)
