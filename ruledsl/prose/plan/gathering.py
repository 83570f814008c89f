"""Gathers declarations into passages, by giving each the declaration that it belongs under.

A condition or a modifier goes with its action or value, wherever it is declared. A consequence or an exception does so
only within a chapter, since an author who gives it another chapter means it to be read there. A definition goes with
the one passage that uses it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum

from attrs import Factory, define, frozen

from ruledsl.model import boards
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.walk import walk
from ruledsl.prose.attributes import is_allegiance, is_place
from ruledsl.prose.plan.folding import Folding, base_reactions, cases_like, has_prose, is_silencer
from ruledsl.prose.plan.implied import untold_steps
from ruledsl.prose.plan.nodes import Member, Overview, Procedure
from ruledsl.prose.printed import adds_attributes, own_attributes, way_costing

_MAX_LEAD_TESTS = 6  # with more, those of an action's conditions that are not simple get letters
_MAX_SIMPLE_TESTS = 2
_MAX_SHORT_NODES = 14  # in a definition that follows its use in the same paragraph
_MAX_MODIFIERS = 2  # with more, a value has a passage of its own
_MAX_SHORT_STEPS = 2


class Stage(IntEnum):
    """The order of play."""

    CONDITION, PROCEDURE, CONSEQUENCE, EXCEPTION, DEFINITION = range(5)


@frozen
class Tie:
    """A member that `is_fused` shares its parent's number. Otherwise it has a letter in its parent's passage."""

    parent: Member
    is_fused: bool = False
    stage: Stage = Stage.DEFINITION


@define
class Gatherer:
    """`chapters` has the index of each member's chapter, by its identity, and `fixed` the author's own ties.
    No member of a `closed` chapter leaves it."""

    members: Sequence[Member]
    chapters: Mapping[int, int]
    folding: Folding
    fixed: Mapping[int, Tie | None]
    moved_from: Mapping[int, int]
    closed: frozenset[int] = frozenset()
    _ties: dict[int, Tie | None] = Factory(dict)

    @property
    def ruleset(self) -> rs.Ruleset:
        return self.folding.ruleset

    def tie(self, member: Member) -> Tie | None:
        """None for the head of a passage."""
        if id(member) not in self._ties:
            self._ties[id(member)] = None  # events may raise each other
            found = self.fixed[id(member)] if id(member) in self.fixed else self._tie(member)
            self._ties[id(member)] = found if found and self.head(found.parent) is not member else None
        return self._ties[id(member)]

    def head(self, member: Member) -> Member:
        while tie := self.tie(member):
            member = tie.parent
        return member

    def _is_beside(self, member: Member, other: Member) -> bool:
        """Whether the passage of `other` is in the chapter where `member` is declared, or has been moved from there."""
        if id(other) not in self.chapters:
            return False
        head = self.head(other)
        return self.chapters[id(member)] in (self.chapters[id(head)], self.moved_from.get(id(head)))

    def _may_join(self, member: Member, other: Member) -> bool:
        return id(other) in self.chapters and (
            self.chapters[id(member)] not in self.closed or self._is_beside(member, other)
        )

    def _tie(self, member: Member) -> Tie | None:
        match member:
            case Procedure():
                return Tie(member.action, not self._has_lettered_conditions(member.action), Stage.PROCEDURE)
            case rs.Rule():
                return self._rule(member)
            case rs.Event() if not (member.is_action or member.is_way):
                return self._event(member)
            case rs.Value() | rs.Fact() | rs.Table():
                return self._definition(member)
            case rs.Kind() if member.unit_type:
                return None
            case rs.Kind() | rs.Roster() | rs.Glossary():
                return self._with_pieces(member)
            case boards.Terrain() | boards.Legend():
                board = self.ruleset.board or self.ruleset.tabletop
                return Tie(board) if board and self._is_beside(member, board) else None
        return None

    def _with_pieces(self, member: rs.Kind | rs.Roster | rs.Glossary) -> Tie | None:
        own = [each for each in self.members if self.chapters[id(each)] == self.chapters[id(member)]]
        if isinstance(member, rs.Roster) and member.of_values:
            return next((Tie(e) for e in own if isinstance(e, rs.Profile) and e.subject.name == member.parent), None)
        heads = (e for e in own if isinstance(e, Overview) or (isinstance(e, rs.Kind) and not e.unit_type))
        first = next(heads, member)
        if first is member or isinstance(member, rs.Profile):
            return None
        is_measure = isinstance(member, rs.Glossary) and isinstance(member.subject, str)
        if isinstance(member, rs.Kind) and isinstance(first, Overview) and self._adds_little(member):
            return Tie(first, True)
        return Tie(first, is_measure, Stage.PROCEDURE if isinstance(member, rs.Kind | rs.Roster) else Stage.DEFINITION)

    def _adds_little(self, kind: rs.Kind) -> bool:
        derives = any(each.owner == kind.name for each in self.ruleset.values.values())
        own = own_attributes(kind)
        is_evident = (
            bool(own) and all(not e.default and (is_place(e) or is_allegiance(e)) for e in own) and not has_prose(kind)
        )
        return not derives and (is_evident or not adds_attributes(kind, self.ruleset))

    def _event(self, event: rs.Event) -> Tie | None:
        users = [each for each in self.folding.users.get(event.name, ()) if id(each) in self.chapters]
        if not users or event.advances:
            return None
        if self.folding.steps_of(event) and self._may_join(event, users[0]):
            return Tie(users[0], True, Stage.CONSEQUENCE)
        is_own = all(self.head(each) is self.head(users[0]) for each in users) and self._is_beside(event, users[0])
        is_wordless = not (event.body or event.result or has_prose(event)) and len(base_reactions(event)) > 1
        return Tie(users[0], is_wordless, Stage.CONSEQUENCE) if is_own else None

    def _definition(self, member: rs.Value | rs.Fact | rs.Table) -> Tie | None:
        users = [each for each in self.folding.users.get(member.name, ()) if id(each) in self.chapters]
        is_value = isinstance(member, rs.Value)
        if isinstance(member, rs.Value) and len(member.cases) > _MAX_MODIFIERS:
            return None
        is_silent = isinstance(member, rs.Fact) or (isinstance(member, rs.Value) and self.folding.is_constant(member))
        is_spelled_out = isinstance(member, rs.Value) and self.folding.can_spell_out(member)
        if users and not has_prose(member) and (is_silent or is_spelled_out):
            first = next((each for each in users if self._is_beside(member, each)), users[0])
            if self._may_join(member, first):
                return Tie(first, True)
        is_short = not has_prose(member) and (isinstance(member, rs.Fact) or (is_value and _is_short(member)))
        if isinstance(member, rs.Value) and member.owner:
            owner = self.ruleset.kinds.by_name.get(member.owner) or self.ruleset.terrain.get(member.owner)
            if owner and self._is_beside(member, owner):
                return Tie(owner, is_short and isinstance(owner, rs.Kind))
            return self._with_pieces(owner) if isinstance(owner, rs.Kind) and id(owner) in self.chapters else None
        if not users or not all(self.head(each) is self.head(users[0]) for each in users):
            return None
        if not self._is_beside(member, users[0]):
            return None
        return Tie(users[0], is_short and (isinstance(users[0], Procedure) or not has_prose(users[0])))

    def _rule(self, rule: rs.Rule) -> Tie | None:
        ruleset, folding = self.ruleset, self.folding
        if rule.scenario and (scenario := ruleset.scenario(rule.scenario)):
            return Tie(scenario)
        is_quiet = folding.is_plain(rule.name) and not has_prose(rule)
        beaten = [each for name in rule.overrides if (each := ruleset.rules.get(name) or ruleset.tracks.get(name))]
        beaten.sort(key=lambda each: not self._is_beside(rule, each))
        if beaten and is_quiet and all(self._is_attached(each) for each in rule.clauses):
            if self._may_join(rule, beaten[0]):
                return Tie(beaten[0], True, Stage.CONSEQUENCE)
        elif beaten and self._is_beside(rule, beaten[0]):
            return Tie(beaten[0], is_quiet and self._is_brief_exception(rule, beaten[0]), Stage.CONSEQUENCE)
        subjects = [(line, each) for line in rule.clauses if not line.actor for each in self._subjects(line)]
        is_movable = is_quiet and not beaten and all(self.is_carried(line) for line in rule.clauses)
        for line, subject in sorted(subjects, key=lambda pair: not self._is_beside(rule, pair[1])):
            if self._is_beside(rule, subject) or (is_movable and self._may_join(rule, subject)):
                return self._under(rule, line, subject, is_quiet=is_quiet and not beaten)
        return None

    def _subjects(self, line: cs.Clause) -> Iterator[rs.Event | rs.Value]:
        for name in line.subjects:
            subject = self.ruleset.events.get(name) or self.ruleset.values[name]
            yield way_costing(subject, self.ruleset) or subject

    def _under(self, rule: rs.Rule, line: cs.Clause, subject: rs.Event | rs.Value, *, is_quiet: bool) -> Tie:
        if isinstance(line.case.outcome, cs.Adjust):
            is_plain = self.folding.is_plain(rule.name) and not rule.overrides and self.is_carried(line)
            is_fused = is_plain and isinstance(subject, rs.Value) and len(subject.cases) <= _MAX_MODIFIERS
            return Tie(subject, is_fused, Stage.CONSEQUENCE)
        if isinstance(subject, rs.Value) or isinstance(line.case.outcome, cs.Must | cs.Allow):
            return Tie(subject, False, Stage.EXCEPTION)
        if not isinstance(line.case.outcome, cs.React):
            is_fused = (
                is_quiet and self.is_carried(line) and (_is_simple(rule, subject) or not self._is_crowded(subject))
            )
            return Tie(subject, is_fused, Stage.CONDITION)
        is_only = len(base_reactions(subject)) == 1 and len(line.subjects) == 1 and not rule.overrides
        if subject.is_action:
            procedure = next(e for e in self.members if isinstance(e, Procedure) and e.action is subject)
            # An exception to the rule must not seem to cover the action's own steps too.
            is_apart = bool(subject.body) and any(each.beaten_by for each in subject.reactions)
            is_fused = is_only and not is_apart and rule.name not in self.folding.reworded
            return Tie(procedure, is_fused, Stage.CONSEQUENCE)
        return Tie(
            subject, is_only and not subject.body and subject.name not in self.folding.reworded, Stage.CONSEQUENCE
        )

    def is_carried(self, line: cs.Clause) -> bool:
        """Whether it is a plain condition or modifier, which each of its subjects can state."""
        if line.actor or not isinstance(line.case.outcome, cs.Forbid | cs.Adjust):
            return False
        if isinstance(line.case.outcome, cs.Adjust) and self.ruleset.rules[line.case.rule].overrides:
            return False
        for name in line.subjects:
            cases = cases_like(self.ruleset, name, line.case)
            exceptions = (cases[at] for each in cases if each.span == line.case.span for at in each.beaten_by)
            if not all(isinstance(line.case.outcome, cs.Adjust) and self.folding.is_attached(e) for e in exceptions):
                return False
        return all(id(each) in self.chapters for each in self._subjects(line))

    def _is_attached(self, line: cs.Clause) -> bool:
        lists = [cases_like(self.ruleset, name, line.case) for name in line.subjects]
        own = [each for cases in lists for each in cases if each.span == line.case.span]
        is_about_bans = any(
            isinstance(each.outcome, cs.Forbid | cs.Stop | cs.Must) for cases in lists for each in cases
        )
        return is_silencer(line.case) and not is_about_bans and all(map(self.folding.is_attached, own))

    def _is_brief_exception(self, rule: rs.Rule, beaten: rs.Rule | rs.Track) -> bool:
        if not (isinstance(beaten, rs.Rule) and self.folding.is_plain(beaten.name)) or has_prose(beaten):
            return False
        if self.folding.is_proviso(rule):
            return True
        outcomes = [line.case.outcome for line in rule.clauses]
        is_brief = all(isinstance(each, cs.React) and len(each.body) <= _MAX_SHORT_STEPS for each in outcomes)
        return is_brief and [e.subjects for e in rule.clauses] == [e.subjects for e in beaten.clauses]

    def _is_crowded(self, event: rs.Event) -> bool:
        own = (e for e in event.bans if e.rule in self.ruleset.rules and not _is_general(self.ruleset.rules[e.rule]))
        tests = (node for case in own if not case.beaten_by for node in walk(case.condition))
        return sum(_is_test(each) for each in tests) > _MAX_LEAD_TESTS

    def _has_lettered_conditions(self, action: rs.Event) -> bool:
        """If it has nothing of its own to do, there is nothing for them to come before."""
        names = dict.fromkeys(case.rule for case in action.bans if isinstance(case.outcome, cs.Forbid))
        rules = (self.ruleset.rules[name] for name in names if name in self.ruleset.rules)
        ties = (self.tie(each) for each in rules if not any(isinstance(e.case.outcome, cs.React) for e in each.clauses))
        reactions = [self.ruleset.rules.get(each.rule) for each in base_reactions(action)]
        is_active = untold_steps(action, self.ruleset) or (
            len(reactions) == 1 and reactions[0] and self._is_procedure(reactions[0], action)
        )
        return bool(is_active) and any(tie and tie.parent is action and not tie.is_fused for tie in ties)

    def _is_procedure(self, rule: rs.Rule, action: rs.Event) -> bool:
        """Whether the action's only consequence will be worded as its steps."""
        first = rule.clauses[0]
        is_own = first.subjects == (action.name,) and isinstance(first.case.outcome, cs.React) and not rule.overrides
        is_free = id(rule) in self.chapters and id(rule) not in self.fixed and self.folding.is_plain(rule.name)
        return is_own and is_free and self._is_beside(rule, action)


def _is_general(rule: rs.Rule) -> bool:
    return any(line.actor for line in rule.clauses)


def _is_simple(rule: rs.Rule, subject: rs.Event) -> bool:
    own = [line.case for line in rule.clauses if subject.name in line.subjects]
    return sum(map(_is_test, walk(own))) <= _MAX_SIMPLE_TESTS


def _is_test(node: object) -> bool:
    return isinstance(node, ex.Typed) and node.type == ty.YES_NO and not isinstance(node, ex.Not | ex.Logic)


def _is_short(value: Member) -> bool:
    assert isinstance(value, rs.Value)
    return not value.cases and sum(1 for _ in walk(value.default)) <= _MAX_SHORT_NODES
