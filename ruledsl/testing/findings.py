"""A fault as it is reported."""

from __future__ import annotations

from attrs import frozen

from ruledsl.diagnostics import Diagnostic, Label, Span
from ruledsl.testing.harness import Harness
from ruledsl.testing.moves import Fault
from ruledsl.testing.pasting import example_source, renamed
from ruledsl.testing.shrinking import shrink


@frozen
class Finding:
    """A fault that a generated game met comes with an `example` that meets it again."""

    diagnostic: Diagnostic
    example: str | None = None


def finding_of(harness: Harness, fault: Fault, whole: Span) -> Finding:
    """The fault, shrunk. `whole` is where to report one that belongs to no one rule."""
    fault = shrink(harness, fault)
    breach, places = fault.breach, harness.ruleset.places
    others = tuple(
        Label(places[rule], "and this") for rule in breach.rules if places.get(rule, breach.span) != breach.span
    )
    diagnostic = Diagnostic(
        breach.code, renamed(breach.message, fault.steps), breach.span or whole, breach.hint, others
    )
    return Finding(diagnostic, example_source(harness.ruleset, breach.title, fault.steps))


def no_position(whole: Span) -> Finding:
    hint = "Check that they can all be true together, with a few pieces of each kind."
    return Finding(Diagnostic("no-position", "No position was found that meets every `always`.", whole, hint))
