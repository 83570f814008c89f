"""Decides which declarations can be stated where they are used, and so need no sentence of their own.

event landing (unit):  unit's carrier = none
action bail out (unit):  landing(unit)              →   A unit may bail out. It is no longer aboard a vehicle.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set

from attrs import frozen

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.constants import fold
from ruledsl.model.examples import Property
from ruledsl.model.scenarios import Scenario
from ruledsl.model.walk import find, walk
from ruledsl.prose.plan.nodes import Member
from ruledsl.prose.scope import unwrapped

_MAX_TESTS = 3  # in a value that is spelled out in another's sentence
_MAX_STEPS = 4  # in an event that is spelled out where it is raised
_WORDED_ALONE = (rs.Clock, rs.Table, rs.Track, Scenario, Property)
_COMPLEX = (ex.Query, ex.Collect, ex.Logic, ex.Arithmetic, ex.Round)


def has_prose(member: Member) -> bool:
    notes = getattr(member, "notes", None)
    return notes is not None and any(each.role == "prose" for each in notes.remarks)


def has_range(value: rs.Value) -> bool:
    return isinstance(type := ty.present(value.type), ty.Number) and type != type.unbounded


def is_silencer(case: cs.Case) -> bool:
    """Whether all that it does is to keep other rules from applying."""
    return isinstance(case.outcome, cs.Cancel) or (isinstance(case.outcome, cs.React) and not case.outcome.body)


def cases_like(ruleset: rs.Ruleset, subject: str, case: cs.Case) -> Sequence[cs.Case]:
    """The cases of an event or a value among which `case`, or its copy for this subject, stands."""
    event = ruleset.events.get(subject)
    lists = (event.bans, event.stops, event.duties, event.reactions) if event else (ruleset.values[subject].cases,)
    return next((cases for cases in lists if any(each.span == case.span for each in cases)), ())


def base_reactions(event: rs.Event) -> list[cs.Case]:
    """Those that are no exception to another."""
    exceptions = {at for case in event.reactions for at in case.beaten_by}
    return [case for at, case in enumerate(event.reactions) if at not in exceptions]


@frozen
class Folding:
    """`reworded` has the declarations that the author has worded, and `named` those that any of the author's words or a
    printed example name."""

    ruleset: rs.Ruleset
    users: Mapping[str, Sequence[Member]]
    reworded: Set[str]
    named: Set[str]

    def is_constant(self, value: rs.Value) -> bool:
        return bool(
            value.default and not (value.parameters or value.cases) and fold(value.default, self.ruleset.values)
        )

    def is_plain(self, name: str) -> bool:
        """Whether it is a rule that the generator words, for every scenario."""
        rule = self.ruleset.rules.get(name)
        return rule is not None and not rule.scenario and name not in self.reworded

    def can_spell_out(self, value: rs.Value) -> bool:
        """Whether its formula can stand in place of its name."""
        users, is_clamped = self.users.get(value.name, ()), has_range(value) and not value.owner
        if not value.default or value.cases or is_clamped or has_prose(value) or not self.is_private(value.name):
            return False
        if any(each is not users[0] for each in users) or find(value.default, ex.Roll):
            return False
        if value.type != ty.YES_NO:
            return len(users) == 1 and not any(isinstance(each, _COMPLEX) for each in walk(value.default))
        if value.notes.says and not value.parameters:  # a state of the whole game, such as night, keeps its name
            return False
        tests = ex.parts("and", value.default)
        if len(users) == 1 and _is_required(value.name, users[0]):
            return True
        return len(tests) <= _MAX_TESTS and not any(isinstance(each, _COMPLEX) for each in walk(tests))

    def is_private(self, name: str) -> bool:
        """Whether only the generator's sentences use it."""
        users = self.users.get(name, ())
        names = {getattr(getattr(each, "action", each), "name", None) for each in users}
        is_open = name in self.named or name in self.reworded or not names.isdisjoint(self.reworded)
        return bool(users) and not is_open and not any(isinstance(each, _WORDED_ALONE) for each in users)

    def steps_of(self, event: rs.Event) -> st.Body | None:
        """All that raising it comes to, if that can be said in place of the event.

        An exception that does something else is left to its own part, and only for an event that passes control on."""
        if event.is_action or event.is_way or event.is_open or event.result or event.advances or has_prose(event):
            return None
        if not self.is_private(event.name):
            return None
        body = self._reaction_as_steps(event) if event.reactions else event.body
        if not body or any(each.event == event.name for each in find(body, st.Raise)):
            return None
        steps = [each for each in walk(body) if isinstance(each, st.Statement)]
        last, arguments = steps[-1], [each.variable for each in event.parameters]
        is_brief = isinstance(last, st.Raise) or (isinstance(last, st.Change) and unwrapped(last.subject) in arguments)
        is_one_step = is_brief and sum(not isinstance(each, st.If) for each in steps) == 1
        return body if is_one_step or (len(self.users[event.name]) == 1 and len(steps) <= _MAX_STEPS) else None

    def _reaction_as_steps(self, event: rs.Event) -> st.Body | None:
        base = next(iter(bases := base_reactions(event)), None)
        if (
            event.body
            or bases[1:]
            or not base
            or not isinstance(base.outcome, cs.React)
            or not self.is_plain(base.rule)
        ):
            return None
        rule = self.ruleset.rules[base.rule]
        if has_prose(rule) or [each.subjects for each in rule.clauses] != [(event.name,)]:
            return None
        body, exceptions = base.outcome.body, [event.reactions[at] for at in base.beaten_by]
        silencers = [each for each in exceptions if self.is_attached(each)]
        passes_on = not base.condition and len(body) == 1 and isinstance(body[0], st.Raise)
        if len(silencers) < len(exceptions) and not (passes_on and self._is_all_they_do(event)):
            return None
        test = ex.joined("and", base.condition, *(ex.negation(each.condition) for each in silencers if each.condition))
        return (st.If(test, body),) if test else body

    def _is_all_they_do(self, event: rs.Event) -> bool:
        """Whether raising it is the only step of each user, so that an exception to it is one to the whole of that."""
        users = (getattr(each, "action", each) for each in self.users[event.name])
        return bool(event.notes.says) and all(
            isinstance(each, rs.Event) and [*map(type, each.body)] == [st.Raise] for each in users
        )

    def is_proviso(self, rule: rs.Rule) -> bool:
        """Whether it only lifts one rule's one ban on one action, and so can be that ban's "unless"."""
        match rule.clauses, [self.ruleset.rules.get(name) for name in rule.overrides]:
            case [cs.Clause(subjects=(name,)) as line], [rs.Rule(clauses=[ban])] if ban.subjects == (name,):
                action = self.ruleset.events.get(name)
                cases = action.bans if action and action.is_action else ()
                own = [at for at, each in enumerate(cases) if each.rule == rule.name and each.outcome == cs.Allow()]
                if not own or cases[own[0]].beaten_by or cases[own[0]].each:
                    return False
                lifted = sum(own[0] in each.beaten_by for each in cases)  # it also beats what its ban's rule overrides
                return lifted == 1 and bool(line.case.condition and ban.case.condition) and self.is_plain(rule.name)
        return False

    def is_attached(self, exception: cs.Case) -> bool:
        """Whether an exception is worded as an "unless" of each rule that it overrides."""
        is_simple = is_silencer(exception) and bool(exception.condition) and not (exception.beaten_by or exception.each)
        return is_simple and self.is_plain(exception.rule)


def _is_required(name: str, user: Member) -> bool:
    """Whether `user` is a rule that forbids an action unless this value holds, whatever else is so."""
    for clause in user.clauses if isinstance(user, rs.Rule) else ():
        if isinstance(test := clause.case.condition, ex.Not) and clause.case.outcome == cs.Forbid():
            needs = ex.parts("and", test.operand)
            if len(clause.subjects) == 1 and any(isinstance(each, ex.Consult) and each.name == name for each in needs):
                return True
    return False
