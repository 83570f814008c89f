"""Numbers the passages and letters their parts.

In a variant, every declaration of a base keeps its number. The number of one that is removed stays unused, and a new
one takes the next that its chapter or passage has never had.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import count

from attrs import Factory, define

from ruledsl.diagnostics import Diagnostic
from ruledsl.model import boards, passages
from ruledsl.model import ruleset as rs
from ruledsl.model.armies import ArmyList
from ruledsl.model.clock import SEQUENCE
from ruledsl.model.examples import Example
from ruledsl.model.scenarios import Scenario
from ruledsl.model.text import Notes, Remark
from ruledsl.prose.plan.nodes import Member, NumberedChapter, Overview, Part, Passage, Plan, Procedure
from ruledsl.prose.plan.outline import Outline, outline
from ruledsl.prose.printed import Citable, is_printed, list_key, part_number
from ruledsl.syntax.terms import name_key
from ruledsl.syntax.vocabulary import cost_of

_Place = tuple[int, int, int]  # a chapter, a passage, and a letter or 0


def plan(ruleset: rs.Ruleset, draft: Outline | None = None) -> Plan:
    # Numbering the bases first, in order, allocates each number once. Of two combined bases, the first keeps its own.
    ledger = _Ledger()
    for base in _ancestors(ruleset, {}).values():
        ledger.allocate(base, outline(base))
    draft = draft or outline(ruleset)
    chapters, places = ledger.allocate(ruleset, draft)
    divisions = tuple(_divisions(ruleset, draft, chapters, places))
    homes = {key: part_number(*place) for key, place in places.items()}
    return Plan(divisions, dict(_numbers(ruleset, divisions)), homes)


def warnings(ruleset: rs.Ruleset) -> Iterator[Diagnostic]:
    """A variant cannot fix a number that its base has given to something else."""
    fixed = [each for each in ruleset.passages if each.number] if ruleset.bases else []
    given = {each.title: each.number for each in plan(ruleset).passages} if fixed else {}
    for each in (each for each in fixed if not given.get(each.title, "").endswith(f".{each.number}")):
        message = f"The base has given this number to another passage, so “{each.title}” is {given.get(each.title)}."
        yield Diagnostic("bad-number", message, each.span, "Choose one that the base does not use.", severity="warning")


def _ancestors(ruleset: rs.Ruleset, found: dict[int, rs.Ruleset]) -> dict[int, rs.Ruleset]:
    for base in ruleset.bases:
        if id(base) not in found:
            _ancestors(base, found)[id(base)] = base
    return found


@define
class _Ledger:
    """Every number that a ruleset or any of its bases has given out."""

    chapters: dict[Hashable, int] = Factory(dict)
    places: dict[Hashable, _Place] = Factory(dict)
    taken: set[_Place] = Factory(set)
    heads: set[Hashable] = Factory(set)
    named: set[Hashable] = Factory(set)  # by an author's passage
    arranged: list[passages.Passage] = Factory(list)

    def allocate(self, ruleset: rs.Ruleset, draft: Outline) -> tuple[dict[int, int], dict[int, _Place]]:
        """The number of each chapter by its index, and the place of each member by its identity."""
        chapters = dict(self._chapters(ruleset))
        self.taken |= {(chapters[each.chapter], each.number, 0) for each in ruleset.passages if each.number}
        fresh = [each for each in ruleset.passages if not any(_is_left_of(each, old) for old in self.arranged)]
        self.arranged += fresh
        seen: Counter[Hashable] = Counter()
        keys: dict[int, Hashable] = {}
        for member in draft.members:
            seen[identity := _identity(member)] += 1
            keys[id(member)] = identity, seen[identity]
        found: dict[int, _Place] = {}
        earlier, rearranged = dict(self.places), set[int]()
        for member, tie in draft.in_order:
            key, authored = keys[id(member)], draft.authored.get(id(member))
            old = earlier.get(key) if key in earlier and earlier[key][0] in chapters.values() else None
            parent = found[id(tie.parent)] if tie else None
            # A variant's own arrangement moves what it names, what it has stopped naming, and what belongs to those.
            is_moved = (
                authored in fresh or (key in self.named and not authored) or bool(tie and id(tie.parent) in rearranged)
            )
            if old and not is_moved:
                place = old
            elif parent and tie:
                is_lettered = old and old[:2] == parent[:2] and old[2] and old not in found.values()
                place = (
                    parent
                    if tie.is_fused
                    else old
                    if old and is_lettered
                    else self._next((*parent[:2], each) for each in count(1))
                )
            else:
                chapter, wanted = chapters[draft.chapters[id(member)]], authored.number if authored else None
                kept = old if old and key in self.heads and old[0] == chapter else None
                is_free = wanted and ((chapter, wanted, 0) not in earlier.values() or (chapter, wanted, 0) == kept)
                place = (
                    (chapter, wanted, 0)
                    if wanted and is_free
                    else kept or self._next((chapter, each, 0) for each in count(1))
                )
            rearranged |= {id(member)} if is_moved and old and place != old else set()
            (self.heads.discard if tie else self.heads.add)(key)
            (self.named.add if authored else self.named.discard)(key)
            found[id(member)] = self.places[key] = place
        return chapters, found

    def _next(self, candidates: Iterator[_Place]) -> _Place:
        self.taken.add(place := next(each for each in candidates if each not in self.taken))
        return place

    def _chapters(self, ruleset: rs.Ruleset) -> Iterator[tuple[int, int]]:
        titles: Counter[str] = Counter()
        for index, chapter in enumerate(ruleset.chapters):
            if chapter.is_numbered or any(each.chapter == index for each in ruleset.passages):
                titles[key := name_key(chapter.title or "")] += 1
                yield index, self.chapters.setdefault((key, titles[key]), len(self.chapters) + 1)


def _is_left_of(passage: passages.Passage, old: passages.Passage) -> bool:
    """Whether it is `old`, but for any names that a variant has taken away."""
    names = {name for part in passage.parts for name in part.names}
    kept = (tuple(name for name in part.names if name in names) for part in old.parts)
    is_alike = [*filter(None, kept)] == [part.names for part in passage.parts]
    return is_alike and (passage.title, passage.number) == (old.title, old.number)


def _identity(member: Member) -> object:
    """A key that a member shares with the one that replaces it in a variant."""
    match member:
        case Procedure():
            return Procedure, name_key(member.action.name)
        case rs.Kind():
            return rs.Kind, name_key(member.name)
        case Scenario() | ArmyList() | boards.Map():
            return type(member), name_key(member.title)
        case rs.Track():
            return rs.Track, name_key(member.kind), name_key(member.event)
        case rs.Glossary(subject=subject):
            return rs.Glossary, name_key(subject if isinstance(subject, str) else subject.name)
        case rs.Roster():
            return rs.Roster, name_key(member.parent)
        case boards.Terrain():
            return boards.Terrain, member.name
    return name_key(member.name) if isinstance(member, Citable) else type(member)


def _divisions(
    ruleset: rs.Ruleset, draft: Outline, chapters: dict[int, int], places: dict[int, _Place]
) -> Iterator[NumberedChapter]:
    grouped: dict[tuple[int, int], dict[int, list[Member]]] = {}
    for member, _ in draft.in_order:
        chapter, passage, letter = places[id(member)]
        grouped.setdefault((chapter, passage), {0: []}).setdefault(letter, []).append(member)
    has_titles = any(each.title for each in ruleset.chapters)
    for index, source in enumerate(ruleset.chapters):
        if source.printed:
            number = chapters.get(index, 0)
            own = {key[1]: _passage(ruleset, draft, key, grouped[key]) for key in sorted(grouped) if key[0] == number}
            contents = _interleaved(source.entries, own, {key: at[1] for key, at in places.items() if at[0] == number})
            yield NumberedChapter(str(number or ""), source.title or ("General" if has_titles else "Rules"), contents)


def _passage(ruleset: rs.Ruleset, draft: Outline, key: tuple[int, int], letters: dict[int, list[Member]]) -> Passage:
    def part(letter: int, members: list[Member]) -> Part:
        entries = (e for e in members if not isinstance(e, Procedure | Overview) and is_printed(e, ruleset))
        notes = next((draft.wordings[id(each)] for each in members if id(each) in draft.wordings), Notes())
        worded = tuple(each for each in members if draft.wordings.get(id(each)) is notes)
        return Part(part_number(*key, letter), tuple(members), tuple(entries), notes, worded)

    authored = next((draft.authored[id(each)] for each in letters[0] if id(each) in draft.authored), None)
    # A variant may have taken away the rule that was all of a procedure.
    own = {
        at: e
        for at, e in letters.items()
        if not (at and all(isinstance(m, Procedure) and not m.action.body for m in e))
    }
    return Passage(tuple(part(*each) for each in sorted(own.items())), authored.title if authored else "")


def _interleaved(
    entries: Sequence[rs.Entry], numbered: dict[int, Passage], homes: dict[int, int]
) -> tuple[Passage | Remark | Example, ...]:
    """A paragraph or an example follows all the passages that have something from before it."""
    ranked: list[tuple[float, Passage | Remark | Example]] = [*numbered.items()]
    reached = 0
    for entry in entries:
        reached = max(reached, homes.get(id(entry), 0))
        ranked += [(reached + 0.5, entry)] if isinstance(entry, Remark | Example) else []
    return tuple(item for _, item in sorted(ranked, key=lambda pair: pair[0]))


def _numbers(ruleset: rs.Ruleset, divisions: Sequence[NumberedChapter]) -> Iterator[tuple[str, str]]:
    pairs = [(number, entry) for division in divisions for number, entry in division.entries if number]
    for number, entry in reversed(pairs):  # of several rosters with one column, the first is cited
        yield from ((name, number) for name in entry.tables) if isinstance(entry, rs.Roster) else ()
    for number, entry in pairs:
        if isinstance(entry, Citable):
            yield entry.name, number
            if isinstance(entry, rs.Event) and entry.is_way:
                yield cost_of(entry.name), number
        elif isinstance(entry, rs.Clock):
            yield from ((name, number) for name in (rs.END_TURN, rs.END_PHASE, *[SEQUENCE] * bool(entry.turn)))
        elif isinstance(entry, Scenario):
            yield entry.title, number
        elif isinstance(entry, ArmyList):
            yield list_key(entry.title), number
