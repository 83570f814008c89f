"""Checks a whole ruleset for contradictions."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from ruledsl.analysis.check.hazards import Hazards
from ruledsl.analysis.check.hunting import hunt
from ruledsl.analysis.check.idleness import Idleness
from ruledsl.analysis.check.inquiry import Inquiry
from ruledsl.analysis.check.invariants import truth
from ruledsl.analysis.check.solving import solve
from ruledsl.analysis.check.world import TooLarge
from ruledsl.diagnostics import Span
from ruledsl.model.ruleset import Ruleset
from ruledsl.prose.phrasebook import Phrasebook
from ruledsl.testing.findings import Finding, no_position


def contradictions(
    ruleset: Ruleset, phrases: Phrasebook, whole: Span, progress: Callable[[str], None]
) -> tuple[Finding, ...]:
    """The findings, which are errors, and then what is undecided, as warnings."""
    inquiry = Inquiry(ruleset, phrases, whole, progress)
    if _has_no_position(inquiry):
        return (no_position(whole),)
    hazards, idleness, actions = Hazards(inquiry), Idleness(inquiry), inquiry.actions
    for number, name in enumerate([*actions, *ruleset.rules], 1):
        progress(f"{name} ({number} of {len(actions) + len(ruleset.rules)})")
        if name in actions:
            hazards.check(actions[name])
        else:
            idleness.check(name)
    hunt(inquiry)
    return (*inquiry.findings, *map(inquiry.warning, inquiry.open_questions()))


def _has_no_position(inquiry: Inquiry) -> bool:
    """From properties that contradict each other, anything could be proved."""
    run = inquiry.run(is_exact=False)
    with suppress(TooLarge):
        return solve(run.world, [truth(run, each) for each in inquiry.invariants]).is_impossible
    return False
