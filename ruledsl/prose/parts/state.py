"""What is known and what has been said while one passage is drafted."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from attrs import Factory, define, evolve, frozen

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.prose.draft import Line, prefixed
from ruledsl.prose.parts import modifiers, requirements
from ruledsl.prose.parts.carrying import Carrying
from ruledsl.prose.plan.nodes import Part, Passage
from ruledsl.prose.scope import Scope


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
    exceptions that are worded within the sentences of the rule that they override, and `steps` all that
    the part has said is done."""

    segments: list[Segment] = Factory(list)
    stated: dict[str, None] = Factory(dict)
    followers: set[str] = Factory(set)
    steps: st.Body = ()


@define(slots=False)
class Drafting:
    """`scope` has the ruleset with its folded names spelled out. `drafted` is the part in hand, and `done` has the
    identities of the values and lines that have been worded ahead of their turn."""

    scope: Scope
    carrying: Carrying
    passage: Passage
    drafted: Drafted = Factory(Drafted)
    done: set[int] = Factory(set)
    is_resuming: bool = False  # after the conditions

    @cached_property
    def subject(self) -> rs.Event | rs.Value | None:
        """What the lettered parts can take for granted."""
        head, ruleset = self.passage.head, self.scope.ruleset
        if not isinstance(head, rs.Event | rs.Value) or not self.carrying.can_carry(head.name):
            return None
        return ruleset.events[head.name] if isinstance(head, rs.Event) else ruleset.values[head.name]

    @cached_property
    def context(self) -> Scope:
        assert self.subject
        return self.within(self.subject)

    def within(self, subject: rs.Event | rs.Value) -> Scope:
        scope = self.scope
        if isinstance(subject, rs.Event) and subject.is_action:
            cases = (
                e for e in subject.bans if self.carrying.states(subject.name, e, self.passage.parts[0], self.passage)
            )
            scope = evolve(scope, narrowed=requirements.kinds_required(scope, subject, list(cases)))
        scope = scope.within(subject)
        return scope.during([subject]) if isinstance(subject, rs.Event) else scope

    def add(self, lines: Sequence[Line], *, continues: bool = False) -> None:
        if lines and self.is_resuming:
            lines, self.is_resuming = (
                [prefixed(("then ",), lines[0]), *lines[1:]] if _can_follow_then(lines[0]) else lines,
                False,
            )
        self.drafted.segments += [Segment(lines, continues)] if lines else []

    def state(self, *names: str) -> None:
        self.drafted.stated |= dict.fromkeys(names)

    def reactions_in(self, part: Part, event: rs.Event) -> bool:
        names = {each.name for each in part.members if isinstance(each, rs.Rule)}
        return any(case.rule in names for case in event.reactions)

    def modifier(self, scope: Scope, value: rs.Value, case: cs.Case) -> list[Line]:
        return modifiers.modifier(scope, value, case, self.silencers(value.name, case))

    def silencers(self, subject: str, case: cs.Case) -> tuple[ex.Expression, ...]:
        found = self.carrying.silencers(self.scope.ruleset, subject, case)
        for each in found:
            self.state(each.rule, *self.carrying.spelled_in(self.carrying.ruleset.rules[each.rule]))
        return tuple(dict.fromkeys(each.condition for each in found if each.condition))


def _can_follow_then(line: Line) -> bool:
    first = line.opening[0]
    is_state = any(isinstance(each, str) and re.search(r"\b(now|no longer)\b", each) for each in line.opening)
    return not is_state and not (isinstance(first, str) and first.startswith(("if", "for ", "when", "check")))
