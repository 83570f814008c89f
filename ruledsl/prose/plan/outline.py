"""Puts the members of the book in order, each after the one that it belongs under."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from attrs import frozen

from ruledsl.model import passages
from ruledsl.model import ruleset as rs
from ruledsl.model.cases import Forbid
from ruledsl.model.examples import Example
from ruledsl.model.text import Mention, Notes, Remark
from ruledsl.prose import stamps
from ruledsl.prose.plan import uses
from ruledsl.prose.plan.folding import Folding
from ruledsl.prose.plan.gathering import Gatherer, Stage, Tie
from ruledsl.prose.plan.nodes import Member, Overview, Procedure
from ruledsl.prose.printed import is_printed, reacting_rules


@frozen
class Outline:
    """`members` are in the author's order. By a member's identity, `chapters` has the index of its chapter, `authored`
    the author's passage that names it, and `wordings` the author's words for its part."""

    members: Sequence[Member]
    in_order: Sequence[tuple[Member, Tie | None]]
    chapters: Mapping[int, int]
    authored: Mapping[int, passages.Passage]
    wordings: Mapping[int, Notes]
    gatherer: Gatherer


def outline(ruleset: rs.Ruleset) -> Outline:
    members, chapters, ranks = _members(ruleset)
    declared_in, fixed = dict(chapters), dict[int, Tie | None]()
    authored: dict[int, passages.Passage] = {}
    wordings: dict[int, Notes] = {}
    reworded = {name for name, rule in ruleset.rules.items() if stamps.holds(ruleset, [rule], rule.notes)}
    for passage in ruleset.passages:
        for member, tie, notes in _arranged(ruleset, passage, members):
            fixed[id(member)], authored[id(member)], chapters[id(member)] = tie, passage, passage.chapter
            ranks[id(member)] = passage.chapter, passage.position - 1 + len(fixed) / (len(members) + 1)
            if notes:
                wordings[id(member)] = notes
                reworded.add(getattr(member, "name", ""))
    examples = [e for chapter in ruleset.chapters if chapter.printed for e in chapter.entries if isinstance(e, Example)]
    named = {name for each in ruleset.entries for name in uses.mentions(each)} | set(uses.users(examples, ruleset))
    named |= {each.name for notes in wordings.values() for each in notes.says or () if isinstance(each, Mention)}
    folding = Folding(ruleset, uses.users(members, ruleset), reworded, named)
    gatherer = Gatherer(members, chapters, folding, fixed, declared_in)
    if emptied := {*chapters.values()} - {chapters[id(each)] for each in members if not gatherer.tie(each)}:
        gatherer = Gatherer(members, chapters, folding, fixed, declared_in, frozenset(emptied))
    return Outline(members, list(_in_order(gatherer, ranks)), chapters, authored, wordings, gatherer)


def _members(ruleset: rs.Ruleset) -> tuple[list[Member], dict[int, int], dict[int, tuple[int, float]]]:
    """With the index of the chapter of each, and its rank. The book opens with the pieces, and then the turn."""
    ranked: list[tuple[Member, int, float]] = []
    unprinted = stamps.unprinted(ruleset)
    homes = {getattr(e, "name", ""): at for at, each in enumerate(ruleset.chapters) for e in each.entries}
    for index, chapter in enumerate(ruleset.chapters):
        for position, entry in enumerate(chapter.entries if chapter.printed else ()):
            if isinstance(entry, Remark | Example) or getattr(entry, "name", None) in unprinted:
                continue
            if is_printed(entry, ruleset):
                ranked.append((entry, index, -1 if isinstance(entry, rs.Clock) else position))
            elif isinstance(entry, rs.Event) and not entry.advances and (rules := reacting_rules(entry)):
                # It has no sentence, but its rules gather under it, in a chapter that has one of them.
                own = [homes.get(name, index) for name in rules]
                ranked.append((entry, index if index in own else own[0], position))
            if isinstance(entry, rs.Event) and entry.is_action and (entry.body or entry.reactions):
                ranked.append((Procedure(entry), index, position))
    kinds = [each for each in ranked if isinstance(each[0], rs.Kind) and not each[0].unit_type]
    rostered = {name for entry in ruleset.entries if isinstance(entry, rs.Roster) for name in entry.kinds}
    if kinds and sum(each.name not in rostered for each in ruleset.kinds) > 1:
        ranked.insert(0, (Overview(), kinds[0][1], -2))
    elif kinds:
        ranked[ranked.index(kinds[0])] = (*kinds[0][:2], -2)
    chapters = {id(member): index for member, index, _ in ranked}
    return [each[0] for each in ranked], chapters, {id(member): (index, rank) for member, index, rank in ranked}


def _arranged(
    ruleset: rs.Ruleset, passage: passages.Passage, members: Sequence[Member]
) -> Iterator[tuple[Member, Tie | None, Notes | None]]:
    """The members that it names, with the author's words for them if those still hold."""
    head, stage = None, Stage.CONDITION  # the first parts come before an action's procedure, while they are bans
    for part in passage.parts:
        named = stamps.declarations(ruleset, part.names)
        notes = part.notes if stamps.holds(ruleset, named, part.notes) else None
        own: list[Member] = [each for each in named if any(each is member for member in members)]
        if notes:  # the author's words for an action say what it does, too
            own += [e for e in members if isinstance(e, Procedure) and any(e.action is each for each in own)]
        clauses = [line for each in own if isinstance(each, rs.Rule) for line in each.clauses]
        if head and not (clauses and all(isinstance(line.case.outcome, Forbid) for line in clauses)):
            stage = Stage.CONSEQUENCE
        for member in own:
            tie = Tie(own[0], True) if member is not own[0] else Tie(head, False, stage) if head else None
            yield member, tie, notes
        head = head or next(iter(own), None)


def _in_order(gatherer: Gatherer, ranks: Mapping[int, tuple[int, float]]) -> Iterator[tuple[Member, Tie | None]]:
    children: dict[int, list[tuple[Member, Tie | None]]] = {}
    for member in gatherer.members:
        tie = gatherer.tie(member)
        children.setdefault(id(tie.parent) if tie else 0, []).append((member, tie))

    def order(pair: tuple[Member, Tie | None]) -> tuple[object, ...]:
        member, tie = pair
        event = getattr(tie.parent, "action", tie.parent) if tie else None
        running = [case.rule for case in event.reactions] if isinstance(event, rs.Event) else []
        name = member.name if isinstance(member, rs.Rule) and id(member) not in gatherer.fixed else ""
        is_reaction = name in running and tie is not None and tie.stage == Stage.CONSEQUENCE
        return tie.stage if tie else 0, running.index(name) if is_reaction else -1, ranks[id(member)]

    def under(
        member: Member, tie: Tie | None, later: list[tuple[Member, Tie | None]]
    ) -> Iterator[tuple[Member, Tie | None]]:
        """A definition with a letter is left for `later`, so that it does not break the order of play."""
        yield member, tie
        for child, own in sorted(children.get(id(member), ()), key=order):
            is_deferred = own and own.stage == Stage.DEFINITION and not own.is_fused and not isinstance(member, rs.Kind)
            later += [(child, own)] if is_deferred else []
            yield from () if is_deferred else under(child, own, later)

    for head, _ in sorted(children.get(0, ()), key=lambda pair: _rank(gatherer, ranks, pair[0])):
        if id(head) in children or not isinstance(head, rs.Event) or is_printed(head, gatherer.ruleset):
            later: list[tuple[Member, Tie | None]] = [(head, None)]
            while later:
                yield from under(*later.pop(0), later)


def _rank(gatherer: Gatherer, ranks: Mapping[int, tuple[int, float]], head: Member) -> tuple[int, float, float]:
    """A definition follows the first action of its chapter that uses it."""
    chapter, own = ranks[id(head)]
    is_definition = isinstance(head, rs.Value | rs.Fact | rs.Table) and id(head) not in gatherer.fixed
    users = (gatherer.head(each) for each in gatherer.folding.users.get(getattr(head, "name", ""), ()))
    hosts = [ranks[id(each)] for each in users if is_definition and isinstance(each, rs.Event) and each.is_action]
    return chapter, max(own, min((rank for at, rank in hosts if at == chapter), default=own) + 0.25), own
