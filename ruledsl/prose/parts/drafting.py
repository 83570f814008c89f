"""Drafts the parts of one passage.

Any assignment of declarations to parts can be worded. A declaration is fused into the sentences round it where that
is exact, and otherwise it has the sentences that it would have alone.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import define, evolve

from ruledsl.model import boards
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model.walk import find
from ruledsl.prose import actions, events, nouns, rules, steps, values, wording
from ruledsl.prose.clauses import inline
from ruledsl.prose.draft import Line, length, say
from ruledsl.prose.parts import consequences, kinds, modifiers, openings, requirements
from ruledsl.prose.parts.related import related_rule
from ruledsl.prose.parts.state import Drafted, Drafting, Segment
from ruledsl.prose.plan.folding import base_reactions, has_prose, is_silencer
from ruledsl.prose.plan.implied import unmade_changes, untold_steps
from ruledsl.prose.plan.nodes import Member, Overview, Part, Procedure
from ruledsl.prose.plan.uses import own_nodes
from ruledsl.prose.printed import passage_number
from ruledsl.prose.scope import Scope
from ruledsl.syntax.vocabulary import cost_of

_MAX_TEST_WORDS = 16


@define(slots=False)
class Drafter(Drafting):
    def draft(self, part: Part) -> Drafted:
        self.drafted = drafted = Drafted()
        self.is_resuming = part is not self.passage.parts[0] and isinstance(part.members[0], Procedure)
        covered = [each for each in part.members if self.carrying.is_worded(each, part)]
        if part.notes.says:
            self.is_resuming = False
            self.add([Line(wording.as_written(self.scope, part.notes.says))])
            self.state(*(getattr(each, "name", "") for each in covered))
        for member in sorted(part.members, key=lambda each: each is not part.members[0] and _is_definition(each)):
            if all(member is not each for each in covered):
                self._member(member, part)
        if not (drafted.segments or any(map(has_prose, part.members))):
            drafted.segments += (Segment(entry=each) for each in part.entries)
            for each in () if part.entries else (e for e in part.members if isinstance(e, rs.Event)):
                self.add([consequences.heading(events.generic_clause(self.within(each), each))])
        return drafted

    def _member(self, member: Member, part: Part) -> None:
        ruleset, spelling = self.scope.ruleset, self.carrying.spelling
        if isinstance(member, rs.Event | rs.Value) and (member.name in spelling.meanings or id(member) in self.done):
            return
        self.state(*self.carrying.spelled_in(member))
        is_head = member is self.passage.head
        match member:
            case Overview():
                self.add(kinds.overview(self.scope, spelling.unprinted))
            case rs.Kind() if self.carrying.has_overview or not member.parent:
                own = [e for e in part.members if isinstance(e, rs.Value) and e.owner == member.name and not e.cases]
                own = [e for e in own if e.name not in spelling.meanings]
                self.done.update(map(id, own))
                self.state(*(name for each in own for name in self.carrying.spelled_in(each)))
                self.add(kinds.kind(self.scope, member, spelling.unprinted, [ruleset.values[e.name] for e in own]))
            case boards.Terrain() if member.attributes:
                self.add(kinds.terrain(self.scope, member, spelling.unprinted))
            case rs.Profile() if lines := kinds.columns(self.scope, member):
                self.add(lines)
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
                related_rule(self, ruleset.rules[member.name], part)
            case _:
                self.drafted.segments.append(Segment(entry=member))

    def _procedure(self, action: rs.Event) -> None:
        if action is self.subject:
            body = untold_steps(action, self.scope.ruleset) or action.body * self.is_resuming
            self.add(steps.procedure(self.context.with_steps(body), body), continues=True)
            self.drafted.steps += body
            self._replacement(self.carrying.ruleset.events[action.name])
        elif action.body:
            self.add(actions.consequence(self.scope, action))
        self.state(action.name)

    def _replacement(self, action: rs.Event) -> None:
        """If all that the action does is to raise an event that is spelled out, says when another rule applies."""
        spelling = self.carrying.spelling
        match action.body:
            case (st.Raise() as step,) if step.event in spelling.meanings:
                event = self.carrying.ruleset.events[step.event]
                exceptions = (event.reactions[at] for each in base_reactions(event) for at in each.beaten_by)
                active = [each for each in exceptions if not is_silencer(each)]
                if len(active) == 1 and (test := active[0].condition):
                    self._instead(active[0], spelling.applied(test, event.parameters, step.arguments))

    def _instead(self, exception: cs.Case, test: ex.Expression) -> None:
        """Only for an exception in another passage, with none of its own, whose `test` is soon told."""
        scope, number = self.context, self.passage.number
        is_apart = passage_number(scope.numbers.get(exception.rule, number)) != number
        if exception.beaten_by or exception.each or not (is_apart and self.carrying.folding.is_plain(exception.rule)):
            return
        if (draft := inline(scope.test(test))) and length(draft) <= _MAX_TEST_WORDS:
            self.state(exception.rule)
            self.add([Line(say("but if {}, apply {} instead", draft, scope.rules([exception.rule])))], continues=True)
            self.drafted.steps += (st.If(test, ()),)

    def _carried(self, subject: str, part: Part, cases: Sequence[cs.Case]) -> Iterator[cs.Case]:
        """The plain conditions or modifiers of `subject` that have no letter of their own in its passage."""
        for case in modifiers.in_order(cases):
            if self.carrying.states(subject, case, part, self.passage):
                self.state(case.rule, *self.carrying.spelled_in(self.carrying.ruleset.rules[case.rule]))
                yield case

    def _action(self, action: rs.Event, part: Part, *, is_head: bool) -> None:
        cases = list(self._carried(action.name, part, action.bans))
        scope = self.within(action)
        needs = [need for case in cases for need in requirements.needs(case) if not requirements.is_met(scope, need)]
        lines = openings.opening(scope, action, needs)
        lines += [Line(("as things stand, this is never allowed",))] * any(not requirements.needs(e) for e in cases)
        for each in unmade_changes(action, self.scope.ruleset):
            kept = scope.noun(ex.Read(each.type, action.parameters[0].variable, each))
            lines.append(Line(say("this does not itself change {}", kept)))
        self.add([*lines, *actions.openness(action)], continues=is_head)

    def _event(self, event: rs.Event, part: Part, *, is_head: bool) -> None:
        scope = self.within(event)
        if event.is_way:
            cost = self.scope.ruleset.values[cost_of(event.name)]
            self.add(actions.way(scope, event, self._modifiers(scope, cost, part)), continues=is_head)
            for case in self._carried(event.name, part, event.bans):
                self.add(rules.lines(self.scope, self.scope.ruleset.rules[case.rule], [cs.Clause((event.name,), case)]))
        elif event.body or event.result or event.is_open or not event.reactions:
            self.add(actions.entry(self.scope, event), continues=is_head)
            self.drafted.steps += event.body if is_head else ()
        elif is_head and not self.reactions_in(part, event):
            self.add([consequences.heading(events.generic_clause(scope, event))], continues=True)
            self.add(actions.details(scope, event), continues=True)
        else:
            self.add(actions.details(scope, event))

    def _value(self, value: rs.Value, part: Part, *, is_head: bool) -> None:
        is_brief = not is_head and self._is_only_for_subject(value)
        scope = evolve(self.context, is_about_arguments=True) if is_brief else self.within(value)
        lines, is_whole = self._modifiers(scope, value, part), self.carrying.can_carry(value.name)
        self.add(values.value(scope, value, lines if is_whole else None), continues=is_head or is_brief)

    def _modifiers(self, scope: Scope, value: rs.Value, part: Part) -> list[Line]:
        cases = self._carried(value.name, part, value.cases)
        return modifiers.merged([self.modifier(scope, value, each) for each in cases])

    def _is_only_for_subject(self, value: rs.Value) -> bool:
        """Whether it is only ever of the passage's own arguments, and has a name that needs none."""
        subject, folding = self.subject, self.carrying.folding
        if not (subject and nouns.brief_name(value) and folding.is_private(value.name)):
            return False
        own, users = [each.variable for each in subject.parameters], folding.users[value.name]
        uses = (e for user in users for e in find(own_nodes(user, folding.ruleset), ex.Consult) if e.name == value.name)
        is_local = all(passage_number(self.carrying.plan.number_of(each)) == self.passage.number for each in users)
        is_alike = own == [each.variable for each in value.parameters] and all([*e.arguments] == own for e in uses)
        return is_local and is_alike and all(each.continues for each in self.drafted.segments)


def _is_definition(member: Member) -> bool:
    return isinstance(member, rs.Value | rs.Fact | rs.Table)
