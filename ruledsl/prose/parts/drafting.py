"""Drafts the parts of one passage.

Any assignment of declarations to parts can be worded. A declaration is fused into the sentences round it where that
is exact, and otherwise it has the sentences that it would have alone.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from attrs import Factory, define, evolve, frozen

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model.walk import find
from ruledsl.prose import actions, events, nouns, rules, steps, values, wording
from ruledsl.prose.draft import Line, prefixed, say, series
from ruledsl.prose.parts import consequences, kinds, modifiers, openings, requirements
from ruledsl.prose.parts.carrying import Carrying
from ruledsl.prose.parts.consequences import Consequence
from ruledsl.prose.plan.folding import has_prose
from ruledsl.prose.plan.implied import unmade_changes, untold_steps
from ruledsl.prose.plan.nodes import Member, Overview, Part, Passage, Procedure
from ruledsl.prose.plan.uses import own_nodes
from ruledsl.prose.printed import passage_number
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Emphasis
from ruledsl.syntax.vocabulary import cost_of


@frozen
class Segment:
    """Sentences that name their things alike. Those that `continue` the lead use its names. With no `lines`, it is the
    text of `entry` alone."""

    lines: Sequence[Line] = ()
    continues: bool = False
    entry: rs.Entry | None = None


@define
class Drafted:
    """`stated` has every declaration whose meaning the part gives, by name, whatever its number. `followers` are the
    exceptions that are worded within the sentences of the rule that they override."""

    segments: list[Segment] = Factory(list)
    stated: dict[str, None] = Factory(dict)
    followers: set[str] = Factory(set)


@define(slots=False)
class Drafter:
    """`scope` has the ruleset with its folded names spelled out."""

    scope: Scope
    carrying: Carrying
    passage: Passage
    _drafted: Drafted = Factory(Drafted)
    _done: set[int] = Factory(set)
    _is_resuming: bool = False  # after the conditions

    @cached_property
    def _subject(self) -> rs.Event | rs.Value | None:
        """What the lettered parts can take for granted."""
        head, ruleset = self.passage.head, self.scope.ruleset
        if not isinstance(head, rs.Event | rs.Value) or not self.carrying.can_carry(head.name):
            return None
        return ruleset.events[head.name] if isinstance(head, rs.Event) else ruleset.values[head.name]

    @cached_property
    def _context(self) -> Scope:
        assert self._subject
        return self._within(self._subject)

    def _within(self, subject: rs.Event | rs.Value) -> Scope:
        scope = self.scope
        if isinstance(subject, rs.Event) and subject.is_action:
            cases = (
                e for e in subject.bans if self.carrying.states(subject.name, e, self.passage.parts[0], self.passage)
            )
            scope = evolve(scope, narrowed=requirements.kinds_required(scope, subject, list(cases)))
        scope = scope.within(subject)
        return scope.during([subject]) if isinstance(subject, rs.Event) else scope

    def draft(self, part: Part) -> Drafted:
        self._drafted = drafted = Drafted()
        self._is_resuming = part is not self.passage.parts[0] and isinstance(part.members[0], Procedure)
        covered = [each for each in part.members if self.carrying.is_worded(each, part)]
        if part.notes.says:
            self._is_resuming = False
            self._add([Line(wording.as_written(self.scope, part.notes.says))])
            self._state(*(getattr(each, "name", "") for each in covered))
        for member in sorted(part.members, key=lambda each: each is not part.members[0] and _is_definition(each)):
            if all(member is not each for each in covered):
                self._member(member, part)
        if not (drafted.segments or any(map(has_prose, part.members))):
            drafted.segments += (Segment(entry=each) for each in part.entries)
            for each in () if part.entries else (e for e in part.members if isinstance(e, rs.Event)):
                self._add([consequences.heading(events.generic_clause(self._within(each), each))])
        return drafted

    def _add(self, lines: Sequence[Line], *, continues: bool = False) -> None:
        if lines and self._is_resuming:
            lines, self._is_resuming = (
                [prefixed(("then ",), lines[0]), *lines[1:]] if _can_follow_then(lines[0]) else lines,
                False,
            )
        self._drafted.segments += [Segment(lines, continues)] if lines else []

    def _state(self, *names: str) -> None:
        self._drafted.stated |= dict.fromkeys(names)

    def _member(self, member: Member, part: Part) -> None:
        ruleset, spelling = self.scope.ruleset, self.carrying.spelling
        if isinstance(member, rs.Event | rs.Value) and (member.name in spelling.meanings or id(member) in self._done):
            return
        self._state(*self.carrying.spelled_in(member))
        is_head = member is self.passage.head
        match member:
            case Overview():
                self._add(kinds.overview(self.scope, spelling.unprinted))
            case rs.Kind() if self.carrying.has_overview or not member.parent:
                own = [e for e in part.members if isinstance(e, rs.Value) and e.owner == member.name and not e.cases]
                own = [e for e in own if e.name not in spelling.meanings]
                self._done.update(map(id, own))
                self._state(*(name for each in own for name in self.carrying.spelled_in(each)))
                self._add(kinds.kind(self.scope, member, spelling.unprinted, [ruleset.values[e.name] for e in own]))
            case Procedure():
                self._procedure(ruleset.events[member.action.name])
            case rs.Event(is_action=True):
                self._action(ruleset.events[member.name], part, is_head=is_head)
            case rs.Event():
                self._event(ruleset.events[member.name], part, is_head=is_head)
            case rs.Value() if self.carrying.is_silent(member, part):
                pass
            case rs.Value():
                self._value(ruleset.values[member.name], part, is_head=is_head)
            case rs.Fact() if self.carrying.is_silent(member, part):
                pass
            case rs.Rule():
                self._related_rule(ruleset.rules[member.name], part)
            case _:
                self._drafted.segments.append(Segment(entry=member))

    def _procedure(self, action: rs.Event) -> None:
        if action is self._subject:
            body = untold_steps(action, self.scope.ruleset) or action.body * self._is_resuming
            self._add(steps.procedure(steps.with_roll_count(self._context, body), body), continues=True)
        elif action.body:
            self._add(actions.consequence(self.scope, action))
        self._state(action.name)

    def _carried(self, subject: str, part: Part, cases: Sequence[cs.Case]) -> Iterator[cs.Case]:
        """The plain conditions or modifiers of `subject` that have no letter of their own in its passage."""
        for case in modifiers.in_order(cases):
            if self.carrying.states(subject, case, part, self.passage):
                self._state(case.rule, *self.carrying.spelled_in(self.carrying.ruleset.rules[case.rule]))
                yield case

    def _action(self, action: rs.Event, part: Part, *, is_head: bool) -> None:
        cases = list(self._carried(action.name, part, action.bans))
        scope = self._within(action)
        needs = [need for case in cases for need in requirements.needs(case) if not requirements.is_met(scope, need)]
        lines = openings.opening(scope, action, needs)
        lines += [Line(("as things stand, this is never allowed",))] * any(not requirements.needs(e) for e in cases)
        for each in unmade_changes(action, self.scope.ruleset):
            kept = scope.noun(ex.Read(each.type, action.parameters[0].variable, each))
            lines.append(Line(say("this does not itself change {}", kept)))
        self._add([*lines, *actions.openness(action)], continues=is_head)

    def _event(self, event: rs.Event, part: Part, *, is_head: bool) -> None:
        scope = self._within(event)
        if event.is_way:
            cost = self.scope.ruleset.values[cost_of(event.name)]
            own = [line for e in self._carried(cost.name, part, cost.cases) for line in self._modifier(scope, cost, e)]
            self._add(actions.way(scope, event, own), continues=is_head)
            for case in self._carried(event.name, part, event.bans):
                self._add(
                    rules.lines(self.scope, self.scope.ruleset.rules[case.rule], [cs.Clause((event.name,), case)])
                )
        elif event.body or event.result or event.is_open or not event.reactions:
            self._add(actions.entry(self.scope, event), continues=is_head)
        elif is_head and not self._reactions_in(part, event):
            self._add([consequences.heading(events.generic_clause(scope, event))], continues=True)
            self._add(actions.details(scope, event), continues=True)
        else:
            self._add(actions.details(scope, event))

    def _reactions_in(self, part: Part, event: rs.Event) -> bool:
        names = {each.name for each in part.members if isinstance(each, rs.Rule)}
        return any(case.rule in names for case in event.reactions)

    def _value(self, value: rs.Value, part: Part, *, is_head: bool) -> None:
        is_brief = not is_head and self._is_only_for_subject(value)
        scope = evolve(self._context, is_about_arguments=True) if is_brief else self._within(value)
        lines = [line for e in self._carried(value.name, part, value.cases) for line in self._modifier(scope, value, e)]
        is_whole = self.carrying.can_carry(value.name)
        self._add(values.value(scope, value, lines if is_whole else None), continues=is_head or is_brief)

    def _is_only_for_subject(self, value: rs.Value) -> bool:
        """Whether it is only ever of the passage's own arguments, and has a name that needs none."""
        subject, folding = self._subject, self.carrying.folding
        if not (subject and nouns.brief_name(value) and folding.is_private(value.name)):
            return False
        own, users = [each.variable for each in subject.parameters], folding.users[value.name]
        uses = (e for user in users for e in find(own_nodes(user, folding.ruleset), ex.Consult) if e.name == value.name)
        is_local = all(passage_number(self.carrying.plan.number_of(each)) == self.passage.number for each in users)
        is_alike = own == [each.variable for each in value.parameters] and all([*e.arguments] == own for e in uses)
        return is_local and is_alike and all(each.continues for each in self._drafted.segments)

    def _modifier(self, scope: Scope, value: rs.Value, case: cs.Case) -> list[Line]:
        return modifiers.modifier(scope, value, case, self._silencers(value.name, case))

    def _silencers(self, subject: str, case: cs.Case) -> tuple[ex.Expression, ...]:
        found = self.carrying.silencers(self.scope.ruleset, subject, case)
        for each in found:
            self._state(each.rule, *self.carrying.spelled_in(self.carrying.ruleset.rules[each.rule]))
        return tuple(dict.fromkeys(each.condition for each in found if each.condition))

    def _related_rule(self, rule: rs.Rule, part: Part) -> None:
        """A number cannot tell the rules of one part apart, so an exception to one of them goes by its name."""
        segments, start = self._drafted.segments, len(self._drafted.segments)
        self._rule(rule, part)
        own = [each for each in part.members if isinstance(each, rs.Rule)]
        names = {each.name for each in own}
        unclear = {each.name: self.carrying.unstated(each, self.passage) for each in own}
        unclear = {name: each for name, each in unclear.items() if name not in self._drafted.followers}
        is_titled = getattr(self.passage.namesake(part), "name", "") == rule.name
        if segments[start:] and not is_titled and any(rule.name in each for each in unclear.values()):
            segments.insert(start, Segment([Line((Emphasis((rule.name,)),))], segments[start].continues))
        if beaten := [name for name in unclear.get(rule.name, ()) if name in names]:
            marked = series([Emphasis((name,)) for name in beaten])
            self._add([Line(say("this is an exception to {}", marked))], continues=_ends_in_lead(segments))

    def _rule(self, rule: rs.Rule, part: Part) -> None:
        if rule.name in self.carrying.folded_rules:
            return
        if not self.carrying.folding.is_plain(rule.name):
            self._add(
                rules.rule(
                    self.scope, rule, is_introduced=self.passage.head is self.scope.ruleset.scenario(rule.scenario)
                )
            )
            return
        alone: list[cs.Clause] = []
        for line in (each for each in rule.clauses if id(each) not in self._done):
            left = tuple(name for name in line.subjects if not self._in_context(rule, line, name, part))
            if left or not line.subjects:
                alone.append(evolve(line, subjects=left))
        is_here = any(self.scope.numbers.get(name) == part.number for line in rule.clauses for name in line.subjects)
        is_modifier = any(isinstance(line.case.outcome, cs.Adjust) for line in rule.clauses)
        if not (alone or rule.name in self._drafted.stated or (is_here and is_modifier)):
            alone = list(rule.clauses)  # its number leads here, though other passages state it
        self._state(rule.name)
        reactions = [each for each in alone if isinstance(each.case.outcome, cs.React) and each.case.outcome.body]
        is_plain = not any(
            self.carrying.silencers(self.scope.ruleset, s, e.case) for e in reactions for s in e.subjects
        )
        if is_plain and len(reactions) > 2:
            reactions = []  # they may make a table
        self._add(rules.lines(self.scope, rule, [each for each in alone if each not in reactions]))
        for line in reactions:
            self._consequence(line, part, is_implied=False)

    def _in_context(self, rule: rs.Rule, line: cs.Clause, name: str, part: Part) -> bool:
        """Words the line for one of its subjects, if the passage is about that. True if nothing is left to say."""
        subject, case = self._subject, self.carrying.case_for(self.scope.ruleset, name, line.case)
        is_own = subject is not None and name in (subject.name, cost_of(subject.name))
        if self.carrying.is_attached(name, line):
            return True
        if self.carrying.is_carried(name, line):
            if not is_own or part is self.passage.parts[0]:
                return True
            if isinstance(case.outcome, cs.Adjust):
                self._add(self._modifier(self._context, self.scope.ruleset.values[name], case), continues=True)
            elif isinstance(subject, rs.Event) and subject.is_action and (needs := requirements.needs(case)):
                self._add(requirements.sentences(requirements.for_bans(self._context), needs), continues=True)
            else:
                return False
            self._state(rule.name)
            return True
        if is_own and isinstance(case.outcome, cs.Adjust) and self.carrying.can_carry(name) and part is not self.passage.parts[0]:
            self._add(self._modifier(self._context, self.scope.ruleset.values[name], case), continues=True)
            self._state(rule.name)
            return True
        if is_own and case.outcome == cs.Forbid() and not case.condition and line.subjects == (name,):
            self._add([Line(("this is forbidden, except where a rule allows it",))], continues=True)
            self._state(rule.name)
            return True
        if is_own and isinstance(case.outcome, cs.Must) and line.subjects == (name,):
            self._add(requirements.duty(self._context, case), continues=True)
            self._state(rule.name)
            return True
        is_reaction = isinstance(case.outcome, cs.React) and bool(case.outcome.body) and line.subjects == (name,)
        if not (is_own and is_reaction and isinstance(subject, rs.Event) and not subject.is_way):
            return False
        if not (subject.is_action or subject.body) and self._reactions_in(self.passage.parts[0], subject):
            return False  # the lead has a condition of its own
        self._consequence(evolve(line, case=case), part, is_implied=True)
        self._state(rule.name)
        return True

    def _consequence(self, line: cs.Clause, part: Part, *, is_implied: bool) -> None:
        def consequence(each: cs.Clause) -> Consequence:
            own = [self._silencers(name, each.case) for name in each.subjects]
            return Consequence(each, own[0])

        if len({self._silencers(name, line.case) for name in line.subjects}) > 1:
            for name in line.subjects:
                self._consequence(evolve(line, subjects=(name,)), part, is_implied=False)
            return
        replacers = []
        # An exception replaces every line of the rule, so it can follow only a rule's one line.
        own = self.scope.ruleset.rules[line.case.rule].clauses
        is_only = sum(not {*each.subjects}.isdisjoint(line.subjects) for each in own) == 1
        for other in (self.scope.ruleset.rules[e.name] for e in part.members if isinstance(e, rs.Rule) and is_only):
            is_left = other.name in self._drafted.followers or other.name not in self._drafted.stated
            for each in other.clauses if is_left and self.carrying.folding.is_plain(other.name) else ():
                is_active = isinstance(each.case.outcome, cs.React) and bool(each.case.outcome.body)
                if is_active and other.overrides == (line.case.rule,) and consequences.can_follow(line, each):
                    replacers += [consequence(each)] if id(each) not in self._done else []
                    self._done.add(id(each))
                    self._state(other.name)
                    self._drafted.followers.add(other.name)
        scope = self._context if is_implied else self.scope
        self._add(consequences.family(scope, consequence(line), replacers, is_implied=is_implied), continues=is_implied)


def _can_follow_then(line: Line) -> bool:
    first = line.opening[0]
    is_state = any(isinstance(each, str) and re.search(r"\b(now|no longer)\b", each) for each in line.opening)
    return not is_state and not (isinstance(first, str) and first.startswith(("if", "for ", "when", "check")))


def _ends_in_lead(segments: Sequence[Segment]) -> bool:
    return all(each.continues for each in segments[-1:])


def _is_definition(member: Member) -> bool:
    return isinstance(member, rs.Value | rs.Fact | rs.Table)
