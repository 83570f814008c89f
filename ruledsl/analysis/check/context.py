"""The state that the checks of one ruleset share, and their findings."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property

from attrs import Factory, define, evolve, frozen

from ruledsl.analysis.check.atlas import Atlas
from ruledsl.analysis.check.clock import Stages, any_time
from ruledsl.analysis.check.expressions import evaluate
from ruledsl.analysis.check.grounds import states_read, why_open
from ruledsl.analysis.check.invariants import invariants_of
from ruledsl.analysis.check.roots import EVALUATE_PREFIX, harness_with, roots
from ruledsl.analysis.check.run import Invariant, Run
from ruledsl.analysis.check.world import World
from ruledsl.diagnostics import Diagnostic, Label, Span
from ruledsl.english import quoted
from ruledsl.model import statements as st
from ruledsl.model.footprint import Footprint, Footprints
from ruledsl.model.ruleset import Event, Ruleset
from ruledsl.model.walk import find
from ruledsl.prose.phrasebook import Phrasebook
from ruledsl.testing.findings import Finding, finding_of
from ruledsl.testing.harness import Harness
from ruledsl.testing.moves import Fault, Tally
from ruledsl.variants.equivalence import moments, moves_clock

_MAX_LISTED = 5  # the most actions that a hint lists


@frozen
class Question:
    """What the solver has not decided. Games that use its `actions` may. `why` is a hint on why it is open."""

    text: str
    rules: tuple[str, ...]
    why: str | None
    actions: set[str]
    is_answered: Callable[[Tally], bool]


@define
class Context:
    """`tally` records all that has happened in play, in the solver's counter-examples and in generated games."""

    ruleset: Ruleset
    phrases: Phrasebook
    whole: Span
    progress: Callable[[str], None]
    findings: list[Finding] = Factory(list)
    tally: Tally = Factory(Tally)
    _questions: dict[str, Question] = Factory(dict)
    _reported: set[tuple[str, object]] = Factory(set)

    @cached_property
    def actions(self) -> dict[str, Event]:
        return roots(self.ruleset)

    @cached_property
    def harness(self) -> Harness:
        return harness_with(self.ruleset, self.phrases, self.actions)

    @cached_property
    def atlas(self) -> Atlas:
        return Atlas(self.ruleset)

    @cached_property
    def stages(self) -> Stages:
        return Stages(self.ruleset)

    @cached_property
    def footprints(self) -> Footprints:
        return Footprints.within(self.ruleset)

    @cached_property
    def invariants(self) -> list[Invariant]:
        return invariants_of(self.ruleset, self.footprints)

    @cached_property
    def raised(self) -> set[str]:
        """The events that some action or moment leads to."""
        return self.footprints.of([*self.ruleset.actions, *moments(self.ruleset)]).raises

    @cached_property
    def _temporary(self) -> frozenset[str]:
        changes = find([*self.ruleset.events.values(), *self.ruleset.tracks.values()], st.Change)
        return frozenset(change.attribute.name for change in changes if change.duration)

    @cached_property
    def _removes(self) -> bool:
        writes = self.footprints.of([*self.ruleset.events.values(), *self.ruleset.tracks.values()]).writes
        return any(manner == "remove" for _, manner in writes)

    def moves_clock(self, action: Event) -> bool:
        return action.is_moment or moves_clock(self.ruleset, action)

    def footprint(self, action: Event) -> Footprint:
        """The action's footprint, including its costs."""
        found = self.footprints.of(action)
        found.writes |= {(cost.purse.name, None) for cost in action.costs}
        return found

    def is_timed(self, invariant: Invariant) -> bool:
        """Whether it reads the clock, or what that can reset or bring to an end."""
        changing = self._temporary | {each.name for each in self.ruleset.attributes if each.reset}
        return bool(invariant.reads & changing or states_read(self.ruleset, invariant.conditions) - {"pieces"})

    def affected(self, action: Event) -> list[Invariant]:
        """The invariants that taking the action could break. Any may read the clock, or what the clock resets."""
        footprint, is_clock = self.footprint(action), self.moves_clock(action)
        return [each for each in self.invariants if is_clock or each.is_touched_by(footprint)]

    def run(self, *, is_exact: bool, is_midway: bool = False, keeps_to_map: bool = False) -> Run:
        """One that `is_midway` starts in the middle of an action, when pieces that are named may have left play."""
        world = World(self.ruleset, self.atlas, is_exact, is_midway and self._removes, keeps_to_map)
        time = any_time(world, self.stages, is_midway=is_midway)
        return Run(world, evaluate, self.footprints, self._temporary, self.invariants, time, world.has_removed)

    def error(self, code: str, message: str, rules: tuple[str, ...], hint: str, example: str | None = None) -> None:
        self.findings.append(Finding(self.diagnostic(code, message, rules, hint), example))

    def report(self, fault: Fault) -> None:
        """Reports a fault that was met in play, once."""
        key = fault.breach.code, fault.breach.key
        self.tally.faults.setdefault(key, fault)
        if key not in self._reported:
            self._reported.add(key)
            found = finding_of(self.harness, fault, self.whole)
            example = (found.example or "").replace(f"\n  do {EVALUATE_PREFIX}", f"\n  # now {EVALUATE_PREFIX}")
            self.findings.append(evolve(found, example=example))

    def diagnostic(self, code: str, message: str, rules: tuple[str, ...], hint: str) -> Diagnostic:
        """It points at the first of `rules`, and shows the others."""
        first, *others = [self.ruleset.places[rule] for rule in rules if rule in self.ruleset.places] or [self.whole]
        return Diagnostic(code, message, first, hint, tuple(Label(span, "and this") for span in others))

    def leave_open(
        self,
        text: str,
        rules: tuple[str, ...],
        actions: Iterable[str],
        is_answered: Callable[[Tally], bool] = lambda _: False,
        why: str | None = None,
    ) -> None:
        self._questions.setdefault(text, Question(text, rules, why, set(), is_answered)).actions.update(actions)

    def warning(self, question: Question) -> Finding:
        actions = [name for name in self.ruleset.events if name in question.actions]
        around = f" around {quoted(actions)}" if 0 < len(actions) <= _MAX_LISTED else ""
        entries = [self.actions[name] for name in self.actions if name in question.actions]
        entries += moments(self.ruleset) if any(map(self.moves_clock, entries)) else ()
        hint = question.why or (
            f"{why_open(self.ruleset, question.rules, entries)}Neither reasoning nor a short search{around} settled it."
            " `ruledsl test` plays more games."
        )
        found = self.diagnostic("undecided", f"It is not known whether {question.text}.", question.rules, hint)
        return Finding(evolve(found, severity="warning"))

    def open_questions(self) -> list[Question]:
        self._questions = {text: each for text, each in self._questions.items() if not each.is_answered(self.tally)}
        return list(self._questions.values())
