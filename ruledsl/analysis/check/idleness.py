"""Rules that do nothing: those that never apply or always lose, and overrides that never meet their target.

These are judged for any arguments and any attributes of the right types, since a rule may be weighed in the middle of
an action, when the `always` properties need not hold.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial

from attrs import frozen

from ruledsl.analysis.check import situations
from ruledsl.analysis.check.inquiry import Inquiry
from ruledsl.analysis.check.run import Place
from ruledsl.analysis.check.solving import solve
from ruledsl.analysis.check.statements import with_ranges
from ruledsl.analysis.check.values import Weighing
from ruledsl.analysis.check.world import TRUE, Term, Unsupported, World, every, pack, some, unpack
from ruledsl.english import quoted
from ruledsl.model import examples as ck
from ruledsl.model.cases import Case, Hide
from ruledsl.model.ruleset import Parameter, Ruleset
from ruledsl.testing.focus import rules_reached
from ruledsl.testing.pasting import example_source

_Question = Callable[[Weighing], Term]


@frozen(eq=False)
class Subject:
    name: str
    parameters: tuple[Parameter, ...]
    cases: Sequence[Case]
    by_rule: dict[str, list[int]]


def subjects_by_rule(ruleset: Ruleset) -> dict[str, list[Subject]]:
    found: dict[str, list[Subject]] = {}
    contests = [(each, cases) for each in ruleset.events.values() for cases in (each.bans, each.duties, each.reactions)]
    for name, parameters, cases in (
        *((event.name, event.parameters, cases) for event, cases in contests),
        *((value.name, value.parameters, value.cases) for value in ruleset.values.values()),
    ):
        subject = Subject(name, parameters, cases, {})
        for index, case in enumerate(cases):
            subject.by_rule.setdefault(case.rule, []).append(index)
        for rule in subject.by_rule:
            found.setdefault(rule, []).append(subject)
    return found


def _any_case(ask: Callable[[Weighing, int], Term], cases: list[int], weighing: Weighing) -> Term:
    return some(*(ask(weighing, index) for index in cases))


def _has_witness(world: World, test: Term) -> bool:
    return test is TRUE or (not world.has_uninterpreted and bool(solve(world, [test]).model))


class Idleness:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.subjects = inquiry, subjects_by_rule(inquiry.ruleset)
        self._weighing = cache(self._weigh)

    def _weigh(self, subject: Subject, is_exact: bool) -> Weighing:
        run = self.inquiry.run(is_exact=is_exact, is_midway=not is_exact)
        variables = [each.variable for each in subject.parameters]
        place = Place("").enter(
            subject.name, variables, (unpack(each.type, run.world.fresh(each.type)) for each in variables)
        )
        return Weighing(run, with_ranges(run, place, subject.cases), subject.cases)

    def _can(self, questions: Sequence[tuple[Subject, _Question]]) -> bool | None:
        """Whether any of the questions can come out true. None if that is undecided."""
        try:
            for is_exact in (True, False):
                weighings = ((self._weighing(subject, is_exact), question) for subject, question in questions)
                tests = ((weighing.run.world, question(weighing)) for weighing, question in weighings)
                if is_exact and any(_has_witness(world, test) for world, test in tests):
                    return True
                if not is_exact and all(solve(world, [test]).is_impossible for world, test in tests):
                    return False
        except Unsupported:
            pass
        return None

    def _is_dead(self, subject: Subject) -> bool:
        ruleset = self.inquiry.ruleset
        event = ruleset.events.get(subject.name)
        return bool(
            event and not event.is_action and subject.name in ruleset.places and subject.name not in self.inquiry.raised
        )

    def check(self, rule: str) -> None:
        declared = self.inquiry.ruleset.rules.get(rule)
        if declared and any(isinstance(line.case.outcome, Hide) for line in declared.clauses):
            return  # a secret does its work outside play
        subjects = self.subjects.get(rule, [])
        if subjects and all(map(self._is_dead, subjects)):
            message = (
                f"`{rule}` never applies, since nothing leads to {quoted((each.name for each in subjects), 'or')}."
            )
            self.inquiry.error("dead-rule", message, (rule,), "Raise the event in an action, or remove the rule.")
            return

        def asking(ask: Callable[[Weighing, int], Term]) -> list[tuple[Subject, _Question]]:
            return [(subject, partial(_any_case, ask, subject.by_rule[rule])) for subject in subjects]

        wins = self._can(asking(Weighing.holds))
        if wins is None:
            self.inquiry.leave_open(
                f"`{rule}` can ever apply", (rule,), self._reaching(rule), lambda met: rule in met.fired
            )
        if wins is False and self._can(asking(Weighing.met)) is False:
            hint = "Its conditions contradict each other, or the types of what they test."
            self.inquiry.error("dead-rule", f"`{rule}` can never apply.", (rule,), hint)
        elif wins is False:
            rivals = dict.fromkeys(
                each.cases[at].rule
                for each in subjects
                for index in each.by_rule[rule]
                for at in each.cases[index].beaten_by
            )
            message = f"`{rule}` always loses: whenever it applies, {quoted(rivals, 'or')} overrides it."
            hint = "Narrow the exception, or remove the rule."
            self.inquiry.error("losing-rule", message, (rule, *rivals), hint, self._example(rule, "applies, and loses"))
        else:
            for loser in self.inquiry.ruleset.rules[rule].overrides:
                self._check_meeting(rule, loser, subjects)

    def _reaching(self, rule: str) -> list[str]:
        return [name for name, rules in self._reached.items() if rule in rules]

    @cached_property
    def _reached(self) -> dict[str, set[str]]:
        return {name: rules_reached(self.inquiry.ruleset, action) for name, action in self.inquiry.actions.items()}

    def _check_meeting(self, rule: str, loser: str, subjects: list[Subject]) -> None:
        """An override also counts as meeting its target if it meets a rule under that one, which it then beats too."""

        def meeting(subject: Subject) -> _Question:
            own = subject.by_rule[rule]
            under = set(subject.by_rule[loser])
            under |= {
                at
                for at, case in enumerate(subject.cases)
                if under & set(case.beaten_by) and set(own) & set(case.beaten_by)
            }
            return lambda weighing: every(some(*map(weighing.met, own)), some(*map(weighing.met, sorted(under))))

        meets = self._can([(subject, meeting(subject)) for subject in subjects if loser in subject.by_rule])
        if meets is None:
            self.inquiry.leave_open(
                f"`{rule}` and `{loser}` can ever apply together",
                (rule, loser),
                self._reaching(rule),
                lambda met: (rule, loser) in met.overrides,
            )
        elif not meets:
            message = f"`{rule}` overrides `{loser}`, but the two never apply together."
            example = self._example(rule, f"applies, and {loser} does not")
            self.inquiry.error(
                "unmet-override", message, (rule, loser), "Check both conditions, or drop the override.", example
            )

    def _example(self, rule: str, what: str) -> str | None:
        """A position in which the rule applies. Nothing fails there, so there is nothing to confirm by playing."""
        for subject in self.subjects[rule]:
            weighing = self._weighing(subject, True)
            run, arguments = weighing.run, [weighing.place.variables[each.name] for each in subject.parameters]
            in_play = (
                run.world.fits(each.type, pack(each.type, value), in_play=True)
                for each, value in zip(subject.parameters, arguments, strict=True)
            )
            applies = _any_case(Weighing.met, subject.by_rule[rule], weighing)
            tests = [applies, *in_play, *situations.mentions(run.world, run.tick, arguments)]
            model = None if run.world.has_uninterpreted else solve(run.world, tests, wants_model=True).model
            if model is not None:
                steps, given, _ = situations.set_up(run, run.tick, model, subject.parameters, arguments)
                source = example_source(
                    self.inquiry.ruleset, f"Here {rule} {what}", [*steps, ck.Do(subject.name, given)]
                )
                return "\n  # now ".join(source.rsplit("\n  do ", 1))
        return None
