"""Typed statements. One whose subject is absent does nothing."""

from __future__ import annotations

from attrs import frozen

from ruledsl.model.expressions import Attribute, Expression, Query, Variable

PASS = "pass"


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
    """`result` names what the event gives, for the steps that follow."""

    event: str
    arguments: tuple[Expression, ...]
    result: Variable | None = None


@frozen
class Tally:
    """Changes the result of the event in whose body it stands, at once. The operations are `set`, `add` and `subtract`,
    and stop at the ends of its range."""

    variable: Variable
    operation: str
    value: Expression


@frozen
class Offer:
    """Unless a rule refuses the action, `chooser` chooses between its name and `pass`. If it is taken, it pays as ever,
    and happens here. Neither its phases nor the sequence of play count against it."""

    chooser: Expression
    action: str
    arguments: tuple[Expression, ...]


@frozen
class End:
    """Ends the `period` that is under way, if one is, once the action is done. No rule can refuse that."""

    period: str


@frozen
class Shuffle:
    """It does just what its `steps` do: draws the pieces of `pile` one by one, and puts each at the bottom."""

    pile: Expression
    steps: Body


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
    | Tally
    | Offer
    | End
    | Shuffle
)
Body = tuple[Statement, ...]


def named_by(statement: Statement) -> Variable | None:
    """The variable that it names for the statements after it."""
    if isinstance(statement, Let | Create):
        return statement.variable
    return statement.result if isinstance(statement, Raise) else None
