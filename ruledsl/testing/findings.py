"""Turns a fault into a diagnostic, with an example that reproduces it."""

from __future__ import annotations

from attrs import frozen

from ruledsl.diagnostics import Diagnostic, Label, Span
from ruledsl.model import examples as ck
from ruledsl.testing.example_source import example_source, with_piece_names
from ruledsl.testing.harness import Harness
from ruledsl.testing.moves import Fault
from ruledsl.testing.pruning import prune
from ruledsl.testing.shrinking import shrink

_SHORT = 12  # moves. A longer game of a scenario takes too long to shrink value by value.


@frozen
class Finding:
    """A fault found in a generated game comes with the source of an `example` that reproduces it."""

    diagnostic: Diagnostic
    example: str | None = None


def finding_of(harness: Harness, fault: Fault, whole: Span) -> Finding:
    """Shrinks the fault. `whole` is where to report one that belongs to no single rule."""
    fault = prune(harness, fault) if _is_long(fault) else fault
    fault = fault if _is_long(fault) else shrink(harness, fault)
    breach, places = fault.breach, harness.ruleset.places
    rules = (rule for rule in breach.rules if places.get(rule, breach.span) != breach.span)
    others = tuple(Label(places[rule], "and this") for rule in rules)
    message = with_piece_names(breach.message, fault.steps)
    diagnostic = Diagnostic(breach.code, message, breach.span or whole, breach.hint, others)
    steps = (*fault.steps, ck.Do(breach.refused, (), 1, (), ())) if breach.refused else fault.steps
    return Finding(diagnostic, example_source(harness.ruleset, breach.title, steps, fault.map))


def _is_long(fault: Fault) -> bool:
    return sum(isinstance(step, ck.Do) for step in fault.steps) > _SHORT and isinstance(fault.steps[0], ck.Begin)


def no_position(whole: Span) -> Finding:
    hint = "Check that they can all be true together, with a few pieces of each kind."
    return Finding(Diagnostic("no-position", "No position was found that meets every `always`.", whole, hint))
