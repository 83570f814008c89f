"""Tests a ruleset: its examples, and then generated games."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from attrs import evolve

from ruledsl.classes import frozen
from ruledsl.diagnostics import Diagnostic, Label, Span
from ruledsl.proving.blame import Blame
from ruledsl.proving.deadline import run_example
from ruledsl.proving.games import play_around
from ruledsl.proving.harness import Harness
from ruledsl.proving.moves import Fault, Tally
from ruledsl.proving.pasting import example_source, renamed
from ruledsl.proving.shrinking import shrink


@frozen
class Finding:
    """A fault that a generated game met comes with an `example` that meets it again."""

    diagnostic: Diagnostic
    example: str | None = None


@frozen
class Verdict:
    examples: int
    games: int
    done: int
    refused: int
    findings: tuple[Finding, ...]
    never_fired: tuple[str, ...]


def prove(
    harness: Harness, whole: Span, games: int, seed: int, progress: Callable[[str], None] | None = None
) -> Verdict:
    """`whole` is where to report a fault that belongs to no one rule. `games` is the number around each action."""
    ruleset, tally, blame = harness.ruleset, Tally(), Blame(harness.ruleset)
    runs = [run_example(harness, example, tally.fired) for example in ruleset.examples]
    failures: dict[Span, Diagnostic] = {}  # once for a shared start
    for run in runs:
        if run.failure and run.failure.span not in failures:
            failures[run.failure.span] = blame.in_example(run.example, run.failure)
    findings = [Finding(failure) for failure in (*ruleset.outdated, *failures.values())]
    for action in ruleset.actions if games else ():
        if progress:
            progress(action.name)
        play_around(harness, action, tally, games, seed)
    for fault in tally.faults.values():
        found = _finding(harness, shrink(harness, fault), whole)
        findings.append(evolve(found, diagnostic=blame.in_game(fault, found.diagnostic, games, seed)))
    if tally.games and tally.without_position == tally.games:
        hint = "Check that they can all be true together, with a few pieces of each kind."
        findings.append(
            Finding(Diagnostic("no-position", "No position was found that meets every `always`.", whole, hint))
        )
    declared = (name for name in ruleset.events if name in ruleset.places)
    rules = (name for name, rule in ruleset.rules.items() if any(line.subjects for line in rule.clauses))  # not secrets
    silent = (name for name in (*rules, *ruleset.tracks, *declared, *ruleset.tables) if name not in tally.fired)
    played = tally.games - tally.without_position
    return Verdict(len(runs), played, tally.done, tally.refused, _once_each(findings), tuple(silent))


def _once_each(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """A check that a variant breaks is restated once, however it came to light. A shrunk game shows it best."""
    kept = {
        each.diagnostic.hint if each.diagnostic.code == "broken-by-variant" else index: each
        for index, each in enumerate(findings)
    }
    return tuple(kept.values())


def _finding(harness: Harness, fault: Fault, whole: Span) -> Finding:
    breach = fault.breach
    places = harness.ruleset.places
    others = tuple(
        Label(places[rule], "and this") for rule in breach.rules if places.get(rule, breach.span) != breach.span
    )
    diagnostic = Diagnostic(
        breach.code, renamed(breach.message, fault.steps), breach.span or whole, breach.hint, others
    )
    return Finding(diagnostic, example_source(harness.ruleset, breach.title, fault.steps))
