"""Typed statements. One whose subject is absent does nothing."""

from __future__ import annotations

from attrs import frozen

from ruledsl.model.expressions import Attribute, Expression, Query, Variable


@frozen
class Duration:
    """So many periods, of which the current one is the first."""

    count: Expression
    period: str


@frozen
class Change:
    """`subject` is a piece, a space or an edge, or several. `operation` is `set`, `add`, `subtract`, or `worsen` for
    a status that only moves right. Adding to a set of members, or subtracting from it, takes a set."""

    subject: Expression
    attribute: Attribute
    operation: str
    value: Expression
    duration: Duration | None = None


@frozen
class Raise:
    event: str
    arguments: tuple[Expression, ...]


@frozen
class Let:
    variable: Variable
    value: Expression
    rolled: bool


@frozen
class If:
    condition: Expression
    then: Body
    otherwise: Body = ()


@frozen
class ForEach:
    """The query is evaluated first. A piece that leaves play before its iteration is skipped."""

    query: Query
    body: Body


@frozen
class Repeat:
    """`until` is tested before each round."""

    times: Expression
    until: Expression | None
    body: Body


@frozen
class Simultaneously:
    body: Body


@frozen
class Option:
    name: str
    condition: Expression | None
    body: Body


@frozen
class Choose:
    """With one option open there is no question, and with none nothing happens."""

    chooser: Expression
    options: tuple[Option, ...]


@frozen
class Pick:
    """One result of `query`, chosen by `chooser` or else at random. `otherwise` runs if there is none."""

    chooser: Expression | None
    query: Query
    body: Body
    otherwise: Body = ()


@frozen
class Create:
    kind: str
    variable: Variable | None
    settings: tuple[tuple[Attribute, Expression], ...]


@frozen
class Remove:
    subject: Expression


@frozen
class Win:
    """Ends the game once the action is done. A draw has no winner."""

    winner: Expression | None


@frozen
class Follow:
    """Raises the event of `way` for each step of the route in turn. It ends early after a step in which a `Halt` ran,
    and before one for which a piece among the way's arguments has left play."""

    way: str
    route: Expression


@frozen
class Halt:
    """Makes this step the last of the route that is being followed. It stands only in the way's body or reactions."""

    way: str


Statement = (
    Change
    | Raise
    | Let
    | If
    | ForEach
    | Repeat
    | Simultaneously
    | Choose
    | Pick
    | Create
    | Remove
    | Win
    | Follow
    | Halt
)
Body = tuple[Statement, ...]
