"""Compares the printed text of two rulesets, entry by entry.

Rule numbers do not count, nor do the pointers that the book adds to other rules, nor the order of a plain list. A
name that has changed counts once, at its own entry, and not wherever it is used. Pictures are not compared.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from typing import Literal, assert_never

from attrs import evolve, field

from ruledsl.book.compose import remarks
from ruledsl.book.document import Aside, Figure
from ruledsl.classes import frozen
from ruledsl.model import ruleset as rs
from ruledsl.model.checks import Example, Property
from ruledsl.model.pairing import Pairing
from ruledsl.model.text import Picture, Remark
from ruledsl.prose import words
from ruledsl.prose.numbering import Division
from ruledsl.prose.passages import Writer, writer
from ruledsl.prose.text import Block, Chart, Emphasis, Items, Link, Paragraph, Phrase, Strong, plain

_Key = tuple[str, str]  # the sort of an entry, and its name
_CITED = rs.Value | rs.Fact | rs.Table | rs.Event | rs.Track | rs.Rule | Property
_LEAST_ALIKE = 0.6  # for two of the author's paragraphs to be versions of one
_NUMBERS = re.compile(r" ?\((?:\0(?:, | and |; )?)+\)|\0")


Text = tuple[Block | Aside, ...]


@frozen
class Printed:
    """An entry of the book. A paragraph of the author's that stands alone has its chapter's title and no number."""

    number: str
    title: str
    body: Text
    entry: rs.Entry | None = field(default=None, eq=False, repr=False)
    chapter: Division | None = field(default=None, eq=False, repr=False)


@frozen
class Revision:
    """An entry that is renamed is `reworded` if its text has changed too. One that is `kept` may have a new number."""

    change: Literal["added", "removed", "renamed", "reworded", "kept"]
    old: Printed | None
    new: Printed | None


def compared(pairing: Pairing) -> Iterator[Revision]:
    """Every entry, whole, in the order of the new book, and then those that it no longer has."""
    old, new = dict(_entries(pairing.old)), dict(_entries(pairing.new))
    earlier = {
        (sort, pairing.new_name(name) if sort in ("cited", "Kind") else name): (sort, name) for sort, name in old
    }
    left = [key for now, key in earlier.items() if now not in new]
    for key, after in new.items():
        was = earlier.get(key) or _likest(key, after, {each: old[each] for each in left}, pairing.renamed)
        if was in left:
            left.remove(was)
        if not was:
            yield Revision("added", None, after)
        elif _gist(old[was].body, pairing.renamed) != _gist(after.body, pairing.renamed):
            yield Revision("reworded", old[was], after)
        else:
            yield Revision("renamed" if key[0] == "cited" and was != key else "kept", old[was], after)
    for before, now in pairing.renamed.items():
        if ("cited", before) not in old and ("cited", now) not in new:
            yield Revision("renamed", *(Printed("", words.capitalised(name), ()) for name in (before, now)))
    yield from (Revision("removed", old[key], None) for key in left)


def revisions(pairing: Pairing) -> tuple[Revision, ...]:
    """Only the entries that differ, and little more of each than what does."""
    return tuple(
        Revision("reworded", *_trimmed(each.old, each.new, pairing.renamed))
        if each.change == "reworded" and each.old and each.new
        else each
        for each in compared(pairing)
        if each.change != "kept"
    )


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


def _entries(ruleset: rs.Ruleset) -> Iterator[tuple[_Key, Printed]]:
    author = writer(ruleset)
    for division in author.numbering.divisions:
        for number, entry in division.entries:
            if isinstance(entry, Example | Picture):
                continue
            found = evolve(printed(author, number, entry), chapter=division)
            if isinstance(entry, Remark):
                yield ("remark", _gist(found.body, {})), evolve(found, title=f"A paragraph in “{division.title}”")
            elif isinstance(entry, _CITED):
                yield ("cited", entry.name), found
            else:
                yield (type(entry).__name__, entry.name if isinstance(entry, rs.Kind) else found.title), found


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
