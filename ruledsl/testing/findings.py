"""Turns a fault into a diagnostic, with an example that reproduces it."""

from __future__ import annotations

from attrs import frozen

from ruledsl.diagnostics import Diagnostic, Label, Span
from ruledsl.testing.example_source import example_source, with_piece_names
from ruledsl.testing.harness import Harness
from ruledsl.testing.moves import Fault
from ruledsl.testing.shrinking import shrink


@frozen
class Finding:
    """A fault found in a generated game comes with the source of an `example` that reproduces it."""

    diagnostic: Diagnostic
    example: str | None = None


def finding_of(harness: Harness, fault: Fault, whole: Span) -> Finding:
    """Shrinks the fault. `whole` is where to report one that belongs to no single rule."""
    fault = shrink(harness, fault)
    breach, places = fault.breach, harness.ruleset.places
    rules = (rule for rule in breach.rules if places.get(rule, breach.span) != breach.span)
    others = tuple(Label(places[rule], "and this") for rule in rules)
    message = with_piece_names(breach.message, fault.steps)
    diagnostic = Diagnostic(breach.code, message, breach.span or whole, breach.hint, others)
    return Finding(diagnostic, example_source(harness.ruleset, breach.title, fault.steps, fault.map))


def no_position(whole: Span) -> Finding:
    hint = "Check that they can all be true together, with a few pieces of each kind."
    return Finding(Diagnostic("no-position", "No position was found that meets every `always`.", whole, hint))
