"""Checks a whole ruleset for contradictions."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from ruledsl.analysis.check.context import Context
from ruledsl.analysis.check.dead_rules import DeadRules
from ruledsl.analysis.check.hazards import Hazards
from ruledsl.analysis.check.invariants import invariant_holds
from ruledsl.analysis.check.locks import Locks
from ruledsl.analysis.check.search import search_by_play
from ruledsl.analysis.check.solving import solve
from ruledsl.analysis.check.starts import check_starts
from ruledsl.analysis.check.terms import TooLarge
from ruledsl.diagnostics import Span
from ruledsl.model.ruleset import Ruleset
from ruledsl.prose.phrasebook import Phrasebook
from ruledsl.testing.findings import Finding, no_position


def contradictions(
    ruleset: Ruleset, phrases: Phrasebook, whole: Span, progress: Callable[[str], None]
) -> tuple[Finding, ...]:
    """The findings, which are errors, and then what is undecided, as warnings."""
    context = Context(ruleset, phrases, whole, progress)
    if _has_no_position(context):
        return (no_position(whole),)
    hazards, dead_rules, actions = Hazards(context), DeadRules(context), context.actions
    for number, name in enumerate([*actions, *ruleset.rules], 1):
        progress(f"{name} ({number} of {len(actions) + len(ruleset.rules)})")
        if name in actions:
            hazards.check(actions[name])
        else:
            dead_rules.check(name)
    check_starts(context, hazards)
    Locks(context, hazards.prover, hazards.kept).check()
    search_by_play(context)
    return (*context.findings, *map(context.warning, context.open_questions()))


def _has_no_position(context: Context) -> bool:
    """Whether the properties contradict each other, in which case anything could be proved from them."""
    run = context.run(is_exact=False)
    with suppress(TooLarge):
        return solve(run.world, [invariant_holds(run, each) for each in context.invariants]).is_impossible
    return False
