"""Finds dead rules: those that never apply or always lose, and overrides that never apply with their target.

These are judged for any arguments and any attributes of the right types, since a rule may be evaluated in the middle
of an action, when the `always` properties need not hold.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial

from attrs import frozen

from ruledsl.analysis.check import counterexamples, routes
from ruledsl.analysis.check.context import Context
from ruledsl.analysis.check.run import Frame, one
from ruledsl.analysis.check.solving import solve
from ruledsl.analysis.check.statements import with_ranges
from ruledsl.analysis.check.terms import TRUE, Term, Unsupported, every, pack, some, unpack
from ruledsl.analysis.check.values import CaseEvaluator
from ruledsl.analysis.check.world import World
from ruledsl.english import quoted
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model.cases import Case, Hide, React
from ruledsl.model.ruleset import Parameter, Ruleset
from ruledsl.model.walk import find
from ruledsl.syntax.vocabulary import cost_of
from ruledsl.testing.example_source import example_source
from ruledsl.testing.focus import rules_reached

_Question = Callable[[CaseEvaluator], Term]


@frozen(eq=False)
class Subject:
    """One that `is_step` is about a way. One that `is_weighed` is used without any event being raised."""

    name: str
    parameters: tuple[Parameter, ...]
    cases: Sequence[Case]
    by_rule: dict[str, list[int]]
    is_step: bool
    is_weighed: bool


def subjects_by_rule(ruleset: Ruleset) -> dict[str, list[Subject]]:
    found: dict[str, list[Subject]] = {}
    groups = [
        (each, cases)
        for each in ruleset.events.values()
        for cases in (each.bans, each.stops, each.duties, each.reactions)
    ]
    # A rule that consults a cost can give it any two spaces.
    steps = {name for way in ruleset.ways for name in (way.name, cost_of(way.name))}
    steps -= (
        {use.name for use in find([*ruleset.with_parameters, *ruleset.tracks.values(), ruleset.clock], ex.Consult)}
        if steps
        else set()
    )
    for name, parameters, cases in (
        *((event.name, event.parameters, cases) for event, cases in groups),
        *((value.name, value.parameters, value.cases) for value in ruleset.values.values()),
    ):
        subject = Subject(
            name,
            parameters,
            cases,
            {},
            name in steps,
            name in steps and not any(isinstance(each.outcome, React) for each in cases),
        )
        for index, case in enumerate(cases):
            subject.by_rule.setdefault(case.rule, []).append(index)
        for rule in subject.by_rule:
            found.setdefault(rule, []).append(subject)
    return found


def _any_case(ask: Callable[[CaseEvaluator, int], Term], cases: list[int], evaluator: CaseEvaluator) -> Term:
    return some(*(ask(evaluator, index) for index in cases))


def _has_witness(world: World, test: Term) -> bool:
    return test is TRUE or bool(solve(world, [test, *counterexamples.certainty(world)]).model)


def _is_possible(subject: Subject, evaluator: CaseEvaluator) -> Term:
    """What the arguments must meet, beyond their types."""
    spaces = (one(evaluator.frame.variables[each.name]).parts for each in subject.parameters[-2:])
    return routes.is_step(evaluator.run, *spaces) if subject.is_step else TRUE


class DeadRules:
    def __init__(self, context: Context) -> None:
        self.context, self.subjects = context, subjects_by_rule(context.ruleset)
        self._evaluator = cache(self._new_evaluator)

    def _new_evaluator(self, subject: Subject, is_exact: bool, keeps_to_map: bool) -> CaseEvaluator:
        run = self.context.run(is_exact=is_exact, is_midway=not is_exact, keeps_to_map=keeps_to_map)
        arguments = [unpack(each.type, run.world.fresh(each.type)) for each in subject.parameters]
        frame = Frame("").enter(subject.name, subject.parameters, arguments)
        return CaseEvaluator(run, with_ranges(run, frame, subject.cases), subject.cases)

    def _can(self, questions: Sequence[tuple[Subject, _Question]]) -> bool | None:
        """Whether any of the questions can come out true. None if that is undecided."""
        try:
            for is_exact in (True, False):
                evaluators = ((each, self._evaluator(each, is_exact, False), ask) for each, ask in questions)
                tests = ((own.run.world, every(ask(own), _is_possible(each, own))) for each, own, ask in evaluators)
                if is_exact and any(_has_witness(world, test) for world, test in tests):
                    return True
                if not is_exact and all(solve(world, [test]).is_impossible for world, test in tests):
                    return False
        except Unsupported:
            pass
        return None

    def _is_dead(self, subject: Subject) -> bool:
        ruleset = self.context.ruleset
        event = None if subject.is_weighed else ruleset.events.get(subject.name)
        return bool(
            event
            and not (event.is_action or event.weighs_armies)
            and subject.name in ruleset.places
            and subject.name not in self.context.raised
        )

    def check(self, rule: str) -> None:
        declared = self.context.ruleset.rules.get(rule)
        if declared and any(isinstance(line.case.outcome, Hide) for line in declared.clauses):
            return  # a secret does its work outside play
        subjects = self.subjects.get(rule, [])
        if subjects and all(map(self._is_dead, subjects)):
            message = (
                f"`{rule}` never applies, since nothing leads to {quoted((each.name for each in subjects), 'or')}."
            )
            self.context.error("dead-rule", message, (rule,), "Raise the event in an action, or remove the rule.")
            return

        def asking(ask: Callable[[CaseEvaluator, int], Term]) -> list[tuple[Subject, _Question]]:
            return [(subject, partial(_any_case, ask, subject.by_rule[rule])) for subject in subjects]

        wins = self._can(asking(CaseEvaluator.holds))
        if wins is None:
            self.context.leave_open(
                f"`{rule}` can ever apply", (rule,), self._reaching(rule), lambda met: rule in met.fired
            )
        if wins is False and self._can(asking(CaseEvaluator.met)) is False:
            hint = "Its conditions contradict each other, or the types of what they test."
            self.context.error("dead-rule", f"`{rule}` can never apply.", (rule,), hint)
        elif wins is False:
            rivals = dict.fromkeys(
                each.cases[at].rule
                for each in subjects
                for index in each.by_rule[rule]
                for at in each.cases[index].beaten_by
            )
            message = f"`{rule}` always loses: whenever it applies, {quoted(rivals, 'or')} overrides it."
            hint = "Narrow the exception, or remove the rule."
            self.context.error("losing-rule", message, (rule, *rivals), hint, self._example(rule, "applies, and loses"))
        else:
            for loser in self.context.ruleset.rules[rule].overrides:
                self._check_override(rule, loser, subjects)

    def _reaching(self, rule: str) -> list[str]:
        return [name for name, rules in self._reached.items() if rule in rules]

    @cached_property
    def _reached(self) -> dict[str, set[str]]:
        return {name: rules_reached(self.context.ruleset, action) for name, action in self.context.actions.items()}

    def _check_override(self, rule: str, loser: str, subjects: list[Subject]) -> None:
        """An override is also live if it applies with a rule that its target overrides, which it then beats too."""

        def overlap(subject: Subject) -> _Question:
            own = subject.by_rule[rule]
            under = set(subject.by_rule[loser])
            under |= {
                at
                for at, case in enumerate(subject.cases)
                if under & set(case.beaten_by) and set(own) & set(case.beaten_by)
            }
            return lambda evaluator: every(some(*map(evaluator.met, own)), some(*map(evaluator.met, sorted(under))))

        meets = self._can([(subject, overlap(subject)) for subject in subjects if loser in subject.by_rule])
        if meets is None:
            self.context.leave_open(
                f"`{rule}` and `{loser}` can ever apply together",
                (rule, loser),
                self._reaching(rule),
                lambda met: (rule, loser) in met.overrides,
            )
        elif not meets:
            message = f"`{rule}` overrides `{loser}`, but the two never apply together."
            example = self._example(rule, f"applies, and {loser} does not")
            self.context.error(
                "unmet-override", message, (rule, loser), "Check both conditions, or drop the override.", example
            )

    def _example(self, rule: str, what: str) -> str | None:
        """A position in which the rule applies. Nothing fails there, so there is nothing to confirm by playing."""
        for subject in self.subjects[rule]:
            evaluator = self._evaluator(subject, True, bool(self.context.ruleset.terrain))
            run, arguments = evaluator.run, [evaluator.frame.variables[each.name] for each in subject.parameters]
            in_play = (
                run.world.fits(each.type, pack(each.type, value), in_play=True)
                for each, value in zip(subject.parameters, arguments, strict=True)
            )
            applies = every(
                _any_case(CaseEvaluator.met, subject.by_rule[rule], evaluator), _is_possible(subject, evaluator)
            )
            tests = [applies, *in_play, *counterexamples.axiom_anchors(run.world, run.time, arguments)]
            for model in counterexamples.models(run.world, [*tests, *counterexamples.certainty(run.world)]):
                steps, given, found = counterexamples.set_up(
                    self.context.harness, run, run.time, model, subject.parameters, arguments
                )
                source = example_source(
                    self.context.ruleset, f"Here {rule} {what}", [*steps, ck.Do(subject.name, given)], found.title
                )
                return "\n  # now ".join(source.rsplit("\n  do ", 1))
        return None
