"""Answers an `odds` block. The rules that are counted are the generated resolver's own methods.

situations   the position that it starts from, and the stated answers
lazy_dice    rules whose dice are read lazily; `blocks` and `program` let them pause
exploring    where one action leads, with `dice` for the chances and `positions` to merge equal states
rounds       repetition, solved by `chains`
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property, partial
from types import ModuleType

from attrs import evolve, field, frozen, validators

from ruledsl import limits
from ruledsl.checker.recheck import with_value
from ruledsl.diagnostics import Diagnostic, Problem, Report
from ruledsl.english import quoted
from ruledsl.ir.program import Probe, lower
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model.ruleset import Ruleset
from ruledsl.odds import rounds, sampling
from ruledsl.odds.budget import LIMIT, Budget, TooLarge
from ruledsl.odds.exploring import Explorer
from ruledsl.odds.lazy_dice import with_compared_dice
from ruledsl.odds.positions import relevance
from ruledsl.odds.program import Pausable, pausable
from ruledsl.odds.results import DEPTH, Answer, Distribution, ordered
from ruledsl.odds.runner import Runner, Stop
from ruledsl.odds.situations import Situation, problem_from, situation
from ruledsl.prose.phrasebook import Phrasebook
from ruledsl.python.loading import load
from ruledsl.python.module import source
from ruledsl.testing.harness import Harness, harness
from ruledsl.testing.referee import Referee
from ruledsl.testing.runs import Plain
from ruledsl.testing.steps import StepCounter, TooManySteps

Progress = Callable[[str], None] | None
_POSITIVE = validators.and_(validators.instance_of(int), validators.ge(1))


@frozen
class Method:
    """With `samples`, games are sampled, not counted. `limit` is the steps that each row of a table may take,
    and `total` counts those of all the rows, with the rules' own loops."""

    samples: int | None = field(default=None, validator=validators.optional(_POSITIVE))
    seed: int = field(default=0, validator=validators.instance_of(int))
    limit: int = field(default=LIMIT, validator=_POSITIVE)
    depth: int = field(default=DEPTH, validator=_POSITIVE)
    total: StepCounter | None = None


@frozen
class Counter:
    """Answers the `odds` blocks of one ruleset. It compiles the rules for that once, when first asked."""

    harness: Harness
    phrases: Phrasebook

    @cached_property
    def _methods(self) -> dict[ck.Asked, str]:
        asked = dict.fromkeys(each for odds in self.harness.ruleset.odds for each in _asked(odds))
        return {each: f"_asked__{number}" for number, each in enumerate(asked)}

    @property
    def _probes(self) -> dict[str, Probe]:
        return {name: Probe("odds", each.pieces, each.expression) for each, name in self._methods.items()}

    @cached_property
    def program(self) -> Pausable:
        program = lower(with_compared_dice(self.harness.ruleset), self.phrases, explains=False)
        return pausable(program, program.probes(self._probes))

    @cached_property
    def _ordinary(self) -> ModuleType:
        program = lower(self.harness.ruleset, self.phrases, explains=False)
        return load(source(program, program.probes(self._probes)))

    def answer(self, odds: ck.Odds, method: Method, saved: Plain | None = None, progress: Progress = None) -> Answer:
        """Raises `Problem` if there is none."""
        found: list[Distribution] = []
        for point in odds.sweep.points if odds.sweep else [None]:
            counter, own, edit = self, odds, None
            if odds.sweep and point:
                if progress:
                    progress(f"{odds.sweep.span.text} = {point.text}")
                match odds.sweep.subject:
                    case ex.Consult(name=name):
                        ruleset = _varied(self.harness.ruleset, odds, name, point)
                        counter, (own,) = Counter(harness(ruleset, self.phrases), self.phrases), ruleset.odds
                    case ex.Read(subject=ex.Variable(name=piece), attribute=attribute):
                        edit = ck.Edit(piece, attribute, point.figure)
            found += counter.count(own, situation(counter.harness, own, saved, edit), method, point, progress)
        return Answer(odds, tuple(found), method.depth, method.seed)

    def attempt(self, odds: ck.Odds, *, is_printed: bool) -> Answer | Diagnostic:
        """The answer to a block that an author has written, or what is wrong with it."""
        if is_printed and not odds.shown:
            return Diagnostic("no-odds", "Printed odds must say what they are of.", odds.span, "Add a `show` line.")
        try:
            return self.answer(odds, Method(total=StepCounter(limits.ODDS_STEPS)))
        except TooManySteps:
            message = f'"{odds.title}" is still being counted after {limits.ODDS_STEPS:,} steps.'
            return Diagnostic("too-large", message, odds.span, "Give it fewer pieces, rounds or rows.")
        except Problem as problem:
            fault = problem.diagnostic
            return ck.broken_by_variant(fault, odds.title, is_example=True) if odds.inherited else fault

    def count(
        self, odds: ck.Odds, start: Situation, method: Method, point: ck.Point | None = None, progress: Progress = None
    ) -> list[Distribution]:
        module = self._ordinary if method.samples else self.program.module
        asked = (each.expression for each in _asked(odds))
        relevant = relevance(self.harness.ruleset, asked, everything=not odds.shown)
        runner = Runner(module, self._methods, start, relevant, method.seed)
        runner.game.on_steps = method.total and method.total.spend
        try:
            if method.samples:
                endings = sampling.endings(odds, runner, method.samples, progress)
            else:
                budget = Budget(method.limit, progress)
                endings = list(
                    rounds.endings(odds, runner, Explorer(self.program, runner, method.depth, budget), budget)
                )
                if method.total:
                    method.total.spend(budget.spent)
            points: list[ck.Point | int | None] = [*odds.times] if odds.times[1:] else [point]
            return [
                found
                for at, ending in zip(points, endings, strict=True)
                for found in _distributions(odds, runner, ending, at, method.samples)
            ]
        except module.RuleError as error:
            raise problem_from(Referee(self.harness, None).rule_error(error), runner.span) from None
        except module.InputError as error:
            message = f"The resolver cannot take this: {error}."
            raise Problem("no-odds", message, runner.span, "Check the answers.") from None
        except TooLarge:
            message = f"These odds take more than {method.limit:,} steps to count exactly."
            hint = "`ruledsl odds` gives an estimate with `--sample 10000`, or goes on with a higher `--limit`."
            raise Problem("too-large", message, odds.span, hint) from None


def _asked(odds: ck.Odds) -> list[ck.Asked]:
    return [*(each for group in odds.shown for each in group), *([odds.until] if odds.until else [])]


def _varied(ruleset: Ruleset, odds: ck.Odds, name: str, point: ck.Point) -> Ruleset:
    """The ruleset with the value `name` set to `point`, and with no examples or odds but these."""
    report = Report()
    changed = with_value(ruleset, name, point.written, report)
    own = next((each for each in changed.odds if each.title == odds.title), None) if changed else None
    if changed and own:
        return evolve(changed, examples=(), odds=(own,))
    faults = [each.message for each in report.diagnostics if each.severity == "error"]
    message = " ".join([f"With `{name}` at {point.text} the rules have an error.", *faults[:1]])
    raise Problem("no-odds", message, point.written.span, "Leave this figure out.")


def _distributions(
    odds: ck.Odds, runner: Runner, ending: rounds.Ending, point: ck.Point | int | None, samples: int | None
) -> Iterator[Distribution]:
    ends = ending.ends
    first = next(iter(ends.weights), None)
    if point is None and ends.is_certain() and isinstance(first, Stop) and first.position == 0:
        raise Problem("no-odds", f"The action is refused by {quoted(first.rules)}.", runner.span, first.text)
    remainder = 1 - Fraction(sum(ends.weights.values()), ends.whole) - ending.endless
    stops = ends.mapped(lambda end: end.rules if isinstance(end, Stop) else ()).chances()
    stops.pop((), None)
    reasons = {end.rules: end.text for end in ends.weights if isinstance(end, Stop)}
    positions = ends.mapped(lambda end: end.position if isinstance(end, Stop) else end)
    for group in odds.shown or [()]:
        chances = positions.mapped(partial(runner.outcome, group)).chances()
        yield Distribution(
            group, point, ordered(group, chances), remainder, ending.endless, stops, ending.rounds, samples, reasons
        )
