"""Decides which entries the book prints, and numbers them.

In a variant, every entry of a base keeps its number. The number of one that is removed stays unused, and a new one
takes the next that its chapter has never had.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from math import inf

from attrs import frozen

from ruledsl.model import boards
from ruledsl.model import ruleset as rs
from ruledsl.model.armies import ArmyList
from ruledsl.model.cases import Cancel
from ruledsl.model.clock import SEQUENCE
from ruledsl.model.examples import Example, Property
from ruledsl.model.expressions import Constant
from ruledsl.model.scenarios import Scenario
from ruledsl.model.text import Remark
from ruledsl.syntax.terms import name_key
from ruledsl.syntax.vocabulary import cost_of

# An event with no body and at most this many reacting rules gets no entry: the text cites those rules directly.
_MAX_CITED = 3

Citable = rs.Value | rs.Fact | rs.Table | rs.Event | rs.Track | rs.Rule | Property


@frozen
class NumberedChapter:
    """A printed chapter, with the number of each entry. One that is only a preface has no number."""

    number: str
    title: str
    entries: tuple[tuple[str, rs.Entry], ...]


@frozen
class Numbering:
    """`entries` has the numbered entries by number, and `numbers` everything that can be cited by name."""

    divisions: tuple[NumberedChapter, ...]
    entries: Mapping[str, rs.Entry]
    numbers: Mapping[str, str]


def _allocate(given: dict[Hashable, int], key: Hashable) -> int:
    """A stable number for a chapter, or for an entry of one chapter."""
    return given.setdefault(key, len(given) + 1)


def number(ruleset: rs.Ruleset) -> Numbering:
    # Numbering the bases first, in order, allocates each number once. Of two combined bases, the first keeps its own.
    chapters, by_chapter = dict[Hashable, int](), dict[int, dict[Hashable, int]]()
    for base in _ancestors(ruleset, {}).values():
        list(_divisions(base, chapters, by_chapter))
    divisions = tuple(_divisions(ruleset, chapters, by_chapter))
    entries = {given: entry for division in divisions for given, entry in division.entries if given}
    numbers: dict[str, str] = {}
    for given, entry in entries.items():
        if isinstance(entry, Citable):
            numbers[entry.name] = given
            if isinstance(entry, rs.Event) and entry.is_way:
                numbers[cost_of(entry.name)] = given
        elif isinstance(entry, rs.Roster):
            numbers |= {name: numbers.get(name, given) for name in entry.tables}
        elif isinstance(entry, rs.Clock):
            numbers[rs.END_TURN] = numbers[rs.END_PHASE] = given
            numbers.update({SEQUENCE: given} if entry.turn else {})
        elif isinstance(entry, Scenario):
            numbers[entry.title] = given
        elif isinstance(entry, ArmyList):
            numbers[list_key(entry.title)] = given
    return Numbering(divisions, entries, numbers)


def list_key(title: str) -> str:
    """The key of an army list among the numbers. Its title may also be that of a rule or a scenario."""
    return f"army list {title}"


def _ancestors(ruleset: rs.Ruleset, found: dict[int, rs.Ruleset]) -> dict[int, rs.Ruleset]:
    for base in ruleset.bases:
        if id(base) not in found:
            _ancestors(base, found)[id(base)] = base
    return found


def _divisions(
    ruleset: rs.Ruleset, chapters: dict[Hashable, int], by_chapter: dict[int, dict[Hashable, int]]
) -> Iterator[NumberedChapter]:
    titles: Counter[str] = Counter()
    for chapter in (each for each in ruleset.chapters if each.printed):
        title = chapter.title or ("General" if any(each.title for each in ruleset.chapters) else "Rules")
        if chapter.title is None and all(isinstance(entry, Remark) for entry in chapter.entries):
            yield NumberedChapter("", title, tuple(("", entry) for entry in chapter.entries))
            continue
        titles[key := name_key(chapter.title or "")] += 1
        chapter_number = _allocate(chapters, (key, titles[key]))
        given = by_chapter.setdefault(chapter_number, {})
        seen: Counter[Hashable] = Counter()
        counted: list[tuple[int | None, rs.Entry]] = []
        for entry in (each for each in chapter.entries if is_printed(each, ruleset)):
            seen[identity := _identity(entry)] += 1
            is_numbered = not isinstance(entry, Remark | Example)
            counted.append((_allocate(given, (identity, seen[identity])) if is_numbered else None, entry))
        entries = ((f"{chapter_number}.{count}" if count else "", entry) for count, entry in _in_order(counted))
        yield NumberedChapter(str(chapter_number), title, tuple(entries))


def _identity(entry: rs.Entry) -> object:
    """A key that an entry shares with the one that replaces it in a variant."""
    match entry:
        case rs.Kind():
            return rs.Kind, name_key(entry.name)
        case Scenario() | ArmyList():
            return type(entry), name_key(entry.title)
        case rs.Track():
            return rs.Track, name_key(entry.kind), name_key(entry.event)
        case rs.Glossary(subject=subject):
            return rs.Glossary, name_key(subject if isinstance(subject, str) else subject.name)
        case rs.Roster():
            return rs.Roster, name_key(entry.parent)
        case boards.Terrain():
            return boards.Terrain, entry.name
        case boards.Map():
            return boards.Map, name_key(entry.title)
    return name_key(entry.name) if isinstance(entry, Citable) else type(entry)


def _in_order(counted: Sequence[tuple[int | None, rs.Entry]]) -> list[tuple[int | None, rs.Entry]]:
    """Sorts by number. An unnumbered entry stays before everything that followed it."""
    ranks: list[float] = []
    lowest = inf
    for count, _ in reversed(counted):
        lowest = min(lowest, count or inf)
        ranks.append(count or lowest - 0.5)
    return [pair for _, pair in sorted(zip(reversed(ranks), counted, strict=True), key=lambda each: each[0])]


def printed_order(number: str) -> list[int]:
    return [int(part) for part in number.split(".")]


def inherited_defaults(kind: rs.Kind, ruleset: rs.Ruleset) -> dict[str, Constant | None]:
    return {each.name: each.default for each in ruleset.kinds[kind.parent].attributes} if kind.parent else {}


def way_costing(entry: object, ruleset: rs.Ruleset) -> rs.Event | None:
    """The way of which `entry` is the cost. That is printed as part of the way's entry."""
    if not isinstance(entry, rs.Value):
        return None
    return next((way for way in ruleset.ways if entry.name == cost_of(way.name)), None)


def is_printed(entry: rs.Entry, ruleset: rs.Ruleset) -> bool:
    if way_costing(entry, ruleset):
        return False
    if isinstance(entry, boards.Legend) or (isinstance(entry, boards.Terrain) and not entry.attributes):
        return bool(entry.notes.remarks or entry.notes.cites)
    if isinstance(entry, rs.Event) and not (entry.is_action or entry.is_way):
        return (
            bool(entry.body or entry.result or entry.notes.remarks or entry.notes.cites)
            or len(reacting_rules(entry)) > _MAX_CITED
        )
    if isinstance(entry, rs.Glossary) and isinstance(entry.subject, str):
        return bool(entry.notes.remarks or entry.notes.cites or entry.has_fractions)
    if isinstance(entry, rs.Kind) and not (entry.notes.remarks or entry.notes.cites or entry.unit_type):
        # A kind that adds nothing needs no entry: its parent's entry, or the rules, already name it.
        inherited = inherited_defaults(entry, ruleset)
        own = {each.name: each.default for each in entry.attributes if not each.is_counter or each.name in inherited}
        return own != inherited or any(kind.parent == entry.name for kind in ruleset.kinds)
    return True


def reacting_rules(event: rs.Event) -> list[str]:
    """The rules that react to `event`, without those that are only exceptions to them."""
    exceptions = {index for case in event.reactions for index in case.beaten_by}
    cases = (case for index, case in enumerate(event.reactions) if index not in exceptions)
    return list(dict.fromkeys(case.rule for case in cases if not isinstance(case.outcome, Cancel)))
