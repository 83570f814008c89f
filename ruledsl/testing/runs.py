"""What happened when an example was run."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from attrs import field, frozen

from ruledsl.diagnostics import Diagnostic
from ruledsl.model.examples import Example, Step
from ruledsl.model.expressions import Datum, Expression

Plain = Mapping[str, Any]
# The value of an expression, by the expression and the ids or labels that its further variables stood for.
Readings = Mapping[tuple[Expression, tuple[str, ...]], Datum]


@frozen
class Played:
    """A step that ran. A `do` has the plain-data result of each time that it was taken. For a book, a refusal or an
    expectation has the `readings` that say why."""

    step: Step
    results: tuple[Plain, ...] = ()
    readings: Readings = field(factory=dict, eq=False)


@frozen
class Run:
    """`played` stops at the `failure`, if there is one: it includes a `do` that went wrong, and never an
    expectation that did not hold."""

    example: Example
    played: tuple[Played, ...]
    failure: Diagnostic | None

    @property
    def timeout(self) -> Diagnostic | None:
        """The failure, if it is that it took too many steps. Such a run cannot be printed in the book."""
        return self.failure if self.failure and self.failure.code == "too-large" else None
