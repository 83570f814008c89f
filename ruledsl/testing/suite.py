"""Tests a ruleset: its examples, and then generated games."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from attrs import evolve, frozen

from ruledsl.diagnostics import Diagnostic, Span
from ruledsl.model.armies import ARMY_LIST
from ruledsl.model.ruleset import Roster, Ruleset
from ruledsl.testing.blame import Blame
from ruledsl.testing.examples import run_example
from ruledsl.testing.findings import Finding, finding_of, no_position
from ruledsl.testing.games import play_games
from ruledsl.testing.harness import Harness
from ruledsl.testing.locks import search_locks
from ruledsl.testing.moves import Tally
from ruledsl.testing.scenarios import Outcomes, play_scenario


@frozen
class Verdict:
    """`findings` are faults. `warnings` are not, and come in the same form."""

    examples: int
    games: int
    done: int
    refused: int
    findings: tuple[Finding, ...]
    never_fired: tuple[str, ...]
    scenarios: tuple[Outcomes, ...] = ()
    warnings: tuple[Finding, ...] = ()


def run_tests(
    harness: Harness, whole: Span, games: int, seed: int, progress: Callable[[str], None] = lambda _: None
) -> Verdict:
    """`whole` is where to report a fault that belongs to no single rule. `games` is the number for each action."""
    ruleset, tally, blame = harness.ruleset, Tally(), Blame(harness.ruleset)
    runs = []
    for number, example in enumerate(ruleset.examples, 1):
        progress(f"example {number} of {len(ruleset.examples)}")
        runs.append(run_example(harness, example, tally.fired))
    failures: dict[Span, Diagnostic] = {}  # by span, so that a failure in shared opening steps is reported once
    for run in runs:
        if run.failure and run.failure.span not in failures:
            failures[run.failure.span] = blame.in_example(run.example, run.failure)
    findings = [Finding(failure) for failure in (*ruleset.outdated, *failures.values())]
    for number, action in enumerate(ruleset.actions if games else (), 1):
        report = partial(progress, f"{action.name} ({number} of {len(ruleset.actions)})")
        play_games(harness, action, tally, games, seed, report)
    scenarios = [play_scenario(harness, each, tally, games, seed, progress) for each in ruleset.scenarios if games]
    if not ruleset.scenarios:
        search_locks(harness, tally, games, seed)
    warnings = []
    for fault in tally.faults.values():
        if fault.breach.code == "locked-clock" and ("no-option", fault.breach.key) in tally.faults:
            continue  # it is the same ban, in a position that has some useless move left
        progress("shrinking a fault")
        found = finding_of(harness, fault, whole)
        if fault.breach.code == "asked-fact":
            warnings.append(evolve(found, diagnostic=evolve(found.diagnostic, severity="warning")))
        else:
            findings.append(evolve(found, diagnostic=blame.in_game(fault, found.diagnostic, games, seed)))
    if tally.games and tally.without_position == tally.games:
        findings.append(no_position(whole))
    played = tally.games - tally.without_position
    counts = len(runs), played, tally.done, tally.refused
    return Verdict(*counts, _deduplicated(findings), _never_fired(ruleset, tally), tuple(scenarios), tuple(warnings))


def _never_fired(ruleset: Ruleset, tally: Tally) -> tuple[str, ...]:
    declared = (name for name in ruleset.events if name in ruleset.places)
    # Secrets have no subject, and a ban on army lists has been weighed by the time that the rules compile.
    rules = (name for name, rule in ruleset.rules.items() if any({*e.subjects} - {ARMY_LIST} for e in rule.clauses))
    columns = {name for each in ruleset.entries if isinstance(each, Roster) for name in each.tables}
    tables = (name for name in ruleset.tables if name not in columns)  # a column may be there only to be printed
    return tuple(name for name in (*rules, *ruleset.tracks, *declared, *tables) if name not in tally.fired)


def _deduplicated(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """Keeps one finding for each check that a variant breaks: the last, since a shrunk game shows it best."""
    kept = {
        each.diagnostic.hint if each.diagnostic.code == "broken-by-variant" else index: each
        for index, each in enumerate(findings)
    }
    return tuple(kept.values())
