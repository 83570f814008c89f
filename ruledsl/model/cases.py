"""What rules say about one action, event or value, and which of them wins.

A case *holds* when its condition is true and none of the cases in its `beaten_by` holds.
"""

from __future__ import annotations

from attrs import field, frozen

from ruledsl.diagnostics import Span
from ruledsl.model.expressions import Expression, Query, Variable
from ruledsl.model.statements import Body

STAGES = {
    "=": "base",
    "+=": "add",
    "-=": "add",
    "*=": "multiply",
    "at least": "floor",
    "at most": "ceiling",
    "up": "round",
    "down": "round",
    "nearest": "round",
}


@frozen
class Forbid:
    """With `over`, the ban is evaluated once for each result of that query."""

    over: Query | None = None


@frozen
class Allow:
    pass


@frozen
class Stop:
    """No step may follow this one in a route."""


@frozen
class Must:
    pass


@frozen
class Hide:
    """Keeps `piece` from each of `viewers`: all of it, or some `attributes`, or `all_but` those. It takes no part in
    play, so nothing beats it."""

    piece: Variable
    viewers: Query
    attributes: tuple[str, ...] = ()
    all_but: bool = False


@frozen
class Cancel:
    pass


@frozen
class Adjust:
    """`operator` is a key of `STAGES`. The operand of a rounding is its step."""

    operator: str
    operand: Expression


@frozen
class React:
    body: Body
    after: tuple[str, ...] = ()


@frozen
class Advance:
    """Moves the track that has the name of the case's rule."""


Outcome = Forbid | Allow | Stop | Must | Hide | Cancel | Adjust | React | Advance


@frozen
class Case:
    """`beaten_by` indexes the same tuple of cases, strongest first. `each` is the variable of a ban with a
    `for each`, for the ban itself and for each exception that uses it."""

    rule: str
    condition: Expression | None
    outcome: Outcome
    span: Span = field(eq=False, repr=False)
    each: Variable | None = None
    beaten_by: tuple[int, ...] = ()


@frozen
class Clause:
    """One line of a rule, as the book prints it. `subjects` are the actions, events or value that it is about;
    `actor` stands in for them in `any action by`."""

    subjects: tuple[str, ...]
    case: Case
    actor: Variable | None = None
