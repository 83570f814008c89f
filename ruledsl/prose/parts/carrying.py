"""Says where each line of a rule is worded, when that is not under the rule's own number.

A plain condition or modifier is *carried* by each action or value that it is about. An exception that only keeps other
rules from applying is *attached* to each of them.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile

from attrs import frozen

from ruledsl.model import cases as cs
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.prose.parts.spelling_out import Spelling, spelling
from ruledsl.prose.plan.folding import Folding, base_reactions, cases_like, has_prose, has_range
from ruledsl.prose.plan.gathering import Gatherer
from ruledsl.prose.plan.nodes import Member, Overview, Part, Passage, Plan
from ruledsl.prose.plan.uses import own_nodes
from ruledsl.prose.printed import passage_number, way_costing
from ruledsl.syntax.vocabulary import cost_of


@frozen(slots=False)
class Carrying:
    plan: Plan
    gatherer: Gatherer

    @cached_property
    def spelling(self) -> Spelling:
        return spelling(self.plan, self.folding)

    @property
    def folding(self) -> Folding:
        return self.gatherer.folding

    @property
    def ruleset(self) -> rs.Ruleset:
        return self.folding.ruleset

    @cached_property
    def has_overview(self) -> bool:
        return any(isinstance(each, Overview) for each in self.gatherer.members)

    @cached_property
    def folded_rules(self) -> frozenset[str]:
        """Those whose only line is spelled out wherever its event is raised."""
        events = (self.ruleset.events[name] for name in self.spelling.meanings if name in self.ruleset.events)
        return frozenset(case.rule for event in events for case in base_reactions(event))

    def spelled_in(self, member: Member) -> Iterator[str]:
        """The declarations that its sentences spell out."""
        for name in self.spelling.within(own_nodes(member, self.ruleset)):
            yield name
            for case in base_reactions(self.ruleset.events[name]) if name in self.ruleset.events else ():
                yield from (case.rule, *(each.rule for each in self.silencers(self.ruleset, name, case)))

    def can_carry(self, name: str) -> bool:
        """Whether the generator words this event or value, in a way that more can be added to."""
        subject = self.ruleset.events.get(name) or self.ruleset.values[name]
        if isinstance(subject, rs.Value) and not (way := way_costing(subject, self.ruleset)):
            if not (subject.default and isinstance(ty.present(subject.type), ty.Number)):
                return False
        elif isinstance(subject, rs.Value) and way:
            subject = way
        return bool(self.plan.number_of(subject)) and subject.name not in self.folding.reworded

    def is_carried(self, subject: str, line: cs.Clause) -> bool:
        if not (self.folding.is_plain(line.case.rule) and self.gatherer.is_carried(line) and self.can_carry(subject)):
            return False
        # A ban may be said twice, but a modifier would then seem to count twice.
        return not isinstance(line.case.outcome, cs.Adjust) or self.is_with_a_subject(
            self.ruleset.rules[line.case.rule]
        )

    def is_with_a_subject(self, rule: rs.Rule) -> bool:
        """Whether it shares its number with something that it is about, or has a letter under that."""
        home = self.plan.number_of(rule)
        numbers = {self.plan.numbers.get(name) for line in rule.clauses for name in line.subjects}
        heads = (each.head for each in self.plan.passages if each.number == passage_number(home))
        names = {
            own for head in heads if isinstance(head, rs.Event | rs.Value) for own in (head.name, cost_of(head.name))
        }
        return home in numbers or any(name in names for line in rule.clauses for name in line.subjects)

    def line_of(self, case: cs.Case) -> cs.Clause | None:
        rule = self.ruleset.rules.get(case.rule)
        return next((each for each in rule.clauses if each.case.span == case.span), None) if rule else None

    def states(self, subject: str, case: cs.Case, part: Part, passage: Passage) -> bool:
        """Whether the `part` that has `subject` also words this case of it."""
        if not ((line := self.line_of(case)) and self.is_carried(subject, line)):
            return False
        home = self.plan.numbers.get(case.rule)
        return part is not passage.parts[0] or all(each.number != home for each in passage.parts[1:])

    def case_for(self, ruleset: rs.Ruleset, subject: str, case: cs.Case) -> cs.Case:
        """A line about several actions has a copy for each, in the names of that action's arguments."""
        return next((each for each in cases_like(ruleset, subject, case) if each.span == case.span), case)

    def silencers(self, ruleset: rs.Ruleset, subject: str, case: cs.Case) -> list[cs.Case]:
        """The exceptions that are attached to a reaction or a modifier."""
        cases = cases_like(ruleset, subject, case)
        exceptions = (cases[at] for at in self.case_for(ruleset, subject, case).beaten_by)
        return [each for each in exceptions if (line := self.line_of(each)) and self.is_attached(subject, line)]

    def is_attached(self, subject: str, line: cs.Clause) -> bool:
        cases = cases_like(self.ruleset, subject, line.case)
        own = {at for at, each in enumerate(cases) if each.span == line.case.span}
        beaten = [each for each in cases if not own.isdisjoint(each.beaten_by)]
        if not beaten or line.actor or not all(self.folding.is_attached(cases[at]) for at in own):
            return False
        return all(self._takes_exceptions(subject, each) for each in beaten)

    def _takes_exceptions(self, subject: str, case: cs.Case) -> bool:
        if not ((line := self.line_of(case)) and self.folding.is_plain(case.rule) and case.rule in self.plan.numbers):
            return False
        if isinstance(case.outcome, cs.React):
            return bool(case.outcome.body)
        return isinstance(case.outcome, cs.Adjust) and self.is_carried(subject, line)

    def unstated(self, rule: rs.Rule, passage: Passage) -> list[str]:
        """The rules of `passage` that `rule` overrides, where neither its words nor its place show that.

        A ban or a duty holds whatever it overrides, and a `cancel` names the rules. "Instead" and "may still" are plain
        straight after the one rule that they are about."""
        lines = [e for e in rule.clauses if not isinstance(e.case.outcome, cs.Forbid | cs.Must | cs.Stop | cs.Cancel)]
        if all(self.is_attached(name, line) for line in lines for name in line.subjects):
            return []
        printed = [each for part in passage.parts for each in part.members if isinstance(each, rs.Rule | rs.Track)]
        before = [*takewhile(lambda each: each.name != rule.name, printed)]
        before = [each for each in before if not (isinstance(each, rs.Rule) and self.is_all_attached(each))]
        is_next = bool(before) and rule.overrides == (before[-1].name,)
        is_alone = is_next and sum(self.plan.number_of(e) == self.plan.number_of(before[-1]) for e in before) == 1
        if is_alone and not any(isinstance(each.case.outcome, cs.Adjust) for each in lines):
            return []
        return [each.name for each in printed if each.name in rule.overrides]

    def is_all_attached(self, rule: rs.Rule) -> bool:
        return all(self.is_attached(name, line) for line in rule.clauses for name in line.subjects)

    def is_worded(self, member: Member, part: Part) -> bool:
        """Whether the part's `says` stands for it: it is named there, or is a formula that the stamp has in full."""
        if any(member is each for each in part.worded):
            return True
        if not (part.notes.says and isinstance(member, rs.Value)) or member.cases or has_range(member):
            return False
        users = self.folding.users.get(member.name, ())
        is_own = bool(users) and member.name not in self.folding.named and not member.owner
        return is_own and all(self.is_worded(each, part) for each in users)

    def is_silent(self, member: rs.Value | rs.Fact, part: Part) -> bool:
        """Whether its uses say all that there is to say: a number, or something that the players judge."""
        users = self.folding.users.get(member.name, ())
        if has_prose(member) or not any(self.plan.number_of(each) == part.number for each in users):
            return False
        if isinstance(member, rs.Fact):
            return not member.formulas and (is_unbounded(member) or member.name in self.told_in_place)
        return self.folding.is_constant(member)

    @cached_property
    def told_in_place(self) -> frozenset[str]:
        """The facts whose only use lists the answers."""
        facts = (
            each for each in self.ruleset.facts.values() if not (each.formulas or has_prose(each) or is_unbounded(each))
        )
        return frozenset(
            each.name
            for each in facts
            if len(users := self.folding.users.get(each.name, ())) == 1 and self.folding.is_private(each.name)
            if self.plan.number_of(users[0]) == self.plan.number_of(each)
        )

    @cached_property
    def unlinked(self) -> frozenset[str]:
        """What has no sentence that a reference could lead to."""
        declared: list[rs.Value | rs.Fact] = [*self.ruleset.values.values(), *self.ruleset.facts.values()]
        homes = ((each, self.plan.parts.get(self.plan.number_of(each))) for each in declared)
        return frozenset(each.name for each, part in homes if part and self.is_silent(each, part))


def is_unbounded(fact: rs.Fact) -> bool:
    type = fact.type
    return type == ty.YES_NO or (
        isinstance(type, ty.Number) and type.high is None and type.low == 0 and not type.facings
    )
