"""Syntax nodes for the lines that stand under a declaration. A node's `body` holds the lines indented under it."""

from __future__ import annotations

from typing import Generic, TypeVar

from attrs import field, frozen

from ruledsl.syntax.terms import Expression, Name, Node, Selection, Text, Type

T = TypeVar("T")


@frozen
class Block(Node, Generic[T]):
    body: tuple[T, ...] = field(default=(), kw_only=True)


# Statements


@frozen
class Duration(Node):
    """`count` is None for `this turn` and `per turn`. The `period` may be a stage of the sequence, in any spelling."""

    count: Expression | None
    period: str


@frozen
class Assign(Node):
    target: Expression
    operator: str
    value: Expression
    duration: Duration | None
    restore: bool = False


@frozen
class Become(Node):
    """`ship sunk`. A track's step may leave the subject out."""

    subject: Expression | None
    negated: bool
    state: Name
    duration: Duration | None
    restore: bool = False


@frozen
class Invoke(Node):
    call: Expression


@frozen
class Setting(Node):
    name: Name
    value: Expression


@frozen
class Create(Node):
    kind: Name
    called: Name | None
    settings: tuple[Setting, ...]


@frozen
class Remove(Node):
    subject: Expression


@frozen
class Win(Node):
    winner: Expression | None = None


@frozen
class Follow(Node):
    route: Expression


@frozen
class Halt(Node):
    """`stop sailing`, as a step."""

    way: Name


@frozen
class Offer(Node):
    """`ship may react with broadside(ship, raider)`."""

    chooser: Expression
    call: Expression


@frozen
class Shuffle(Node):
    pile: Expression


@frozen
class Put(Node):
    """`end` is `on top` or `at the bottom`."""

    subject: Expression
    end: str


@frozen
class Nothing(Node):
    pass


@frozen
class Let(Node):
    name: Name
    value: Expression
    rolled: bool


@frozen
class Branch(Block["Statement"]):
    condition: Expression


@frozen
class Otherwise(Block["Statement"]):
    condition: Expression | None


@frozen
class ForEach(Block["Statement"]):
    selection: Selection


@frozen
class Repeat(Block["Statement"]):
    times: Expression
    until: Expression | None


@frozen
class Simultaneously(Block["Statement"]):
    pass


@frozen
class Option(Block["Statement"]):
    name: Name
    condition: Expression | None


@frozen
class Choose(Block[Option]):
    chooser: Expression


@frozen
class Pick(Block["Statement"]):
    """`x chooses card`, or with no chooser `draw card`."""

    chooser: Expression | None
    selection: Selection


Statement = (
    Assign
    | Become
    | Invoke
    | Create
    | Remove
    | Win
    | Follow
    | Halt
    | Offer
    | Shuffle
    | Put
    | Nothing
    | Let
    | Branch
    | Otherwise
    | ForEach
    | Repeat
    | Simultaneously
    | Choose
    | Pick
)


# What an action requires


@frozen
class During(Node):
    phases: tuple[Name, ...]


@frozen
class Limit(Node):
    """`window` is None for `per game`."""

    times: int
    window: Duration | None
    holder: Expression | None
    of_each: bool = False


@frozen
class Gives(Node):
    """The result of an event, which its steps change."""

    name: Name
    type: Type
    default: Expression | None


@frozen
class InTheOpen(Node):
    """Players are told of the event, whatever secrets it may use."""


@frozen
class Cost(Node):
    amount: Expression
    purse: Expression


@frozen
class StepCost(Node):
    """What one step of a way costs."""

    amount: Expression


# The clauses of a rule


@frozen
class AnyAction(Node):
    kind: Name


Actions = tuple[Name, ...] | AnyAction


@frozen
class Moment(Node):
    """`turn ends` has a period for its `stage`, and `battle phase starts` a name."""

    stage: Name | str
    edge: str


@frozen
class Forbid(Node):
    actions: Actions
    selection: Selection | None
    condition: Expression | None


@frozen
class Allow(Node):
    actions: Actions
    condition: Expression | None


@frozen
class Stop(Node):
    ways: tuple[Name, ...]
    condition: Expression | None


@frozen
class Must(Node):
    action: Name
    condition: Expression | None


@frozen
class Hide(Node):
    all_but: bool
    attributes: tuple[Name, ...]
    kind: Name
    viewers: Selection
    condition: Expression | None


@frozen
class Cancel(Node):
    condition: Expression | None


@frozen
class When(Block[Statement]):
    triggers: tuple[Name | Moment, ...]
    after: tuple[Name, ...]
    condition: Expression | None


@frozen
class Adjust(Node):
    """`bonus += 1`. Rounding has its direction as the operator and its step as the operand."""

    value: Name
    operator: str
    operand: Expression | None
    condition: Expression | None


Clause = Forbid | Allow | Stop | Must | Hide | Cancel | When | Adjust


# Properties and examples


@frozen
class EachClaim(Block["Claim"]):
    selection: Selection


@frozen
class IfClaim(Block["Claim"]):
    condition: Expression


@frozen
class AfterClaim(Block["Claim"]):
    actions: Actions


Claim = Expression | EachClaim | IfClaim | AfterClaim


@frozen
class GivenPiece(Node):
    name: Name
    kind: Name
    settings: tuple[Setting, ...]


@frozen
class GivenValue(Node):
    target: Expression
    value: Expression


@frozen
class GivenMoment(Node):
    """A turn's number, or the name of a phase or side."""

    moment: int | Name


@frozen
class GivenMap(Node):
    title: Text


@frozen
class GivenScenario(Node):
    title: Text
    dice: tuple[Expression, ...]
    answers: tuple[Expression, ...]


@frozen
class Do(Node):
    """In odds, one that `follows` is written with `then do`, and comes after the action of an example."""

    call: Expression
    times: int
    dice: tuple[Expression, ...]
    answers: tuple[Expression, ...]
    follows: bool = False


@frozen
class Expect(Node):
    condition: Expression


@frozen
class ExpectRefusal(Node):
    rules: tuple[Name, ...]


@frozen
class ExpectQuestion(Node):
    subject: Expression


@frozen
class Range(Node):
    """One number, or each from `first` to `last`."""

    first: Expression
    last: Expression | None


@frozen
class Rounds(Node):
    times: tuple[Range, ...]
    until: Expression | None


@frozen
class Show(Node):
    items: tuple[Expression, ...]


@frozen
class Vary(Node):
    subject: Expression
    points: tuple[Range, ...]


OddsStep = Rounds | Show | Vary
Given = GivenPiece | GivenValue | GivenMoment | GivenMap | GivenScenario
Step = Given | Do | Expect | ExpectRefusal | ExpectQuestion | OddsStep
