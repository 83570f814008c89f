"""Syntax nodes for whole lines. A node's `body` holds the lines indented under it."""

from __future__ import annotations

from typing import Generic, TypeVar

from attrs import field, frozen

from ruledsl.syntax.terms import Bound, Expression, Heading, Name, Node, Selection, Text, Type

T = TypeVar("T")


@frozen
class Note(Node):
    """The author's words: `>` prose, or a `ruling`, `note`, `cite`, `says` or `plural` line."""

    role: str
    text: Text


@frozen
class Block(Node, Generic[T]):
    body: tuple[T, ...] = field(default=(), kw_only=True)


# Statements


@frozen
class Duration(Node):
    """`count` is None for `this turn` and `per turn`."""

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


@frozen
class Cost(Node):
    amount: Expression
    purse: Expression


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
class Must(Node):
    action: Name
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


Clause = Forbid | Allow | Must | Cancel | When | Adjust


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
class Do(Node):
    call: Expression
    times: int
    dice: tuple[Expression, ...]
    answers: tuple[Expression, ...]


@frozen
class Expect(Node):
    condition: Expression


@frozen
class ExpectRefusal(Node):
    rules: tuple[Name, ...]


@frozen
class ExpectQuestion(Node):
    subject: Expression


Step = GivenPiece | GivenValue | GivenMoment | Do | Expect | ExpectRefusal | ExpectQuestion


# Declarations


@frozen
class Annotated(Block[T]):
    notes: tuple[Note, ...] = field(default=(), kw_only=True)


@frozen
class Header(Node):
    """`ruleset "Title"`, or `variant "Title" of "base.rules"`."""

    title: Text
    base: Text | None = None


@frozen
class PartOf(Node):
    path: Text


@frozen
class Include(Node):
    path: Text


@frozen
class Chapter(Node):
    printed: bool
    title: Text


@frozen
class Phases(Annotated[None]):
    names: tuple[Name, ...]


@frozen
class Sides(Annotated[None]):
    names: tuple[Name, ...]


@frozen
class Lengths(Annotated[None]):
    unit: Name
    step: Expression | None


@frozen
class Grid(Annotated[None]):
    first: Node
    last: Node
    lower: str


@frozen
class Measure(Annotated[None]):
    name: Name


@frozen
class Enumeration(Annotated[None]):
    name: Name
    members: tuple[Name, ...]
    ordered: bool


@frozen
class Die(Annotated[None]):
    name: Name
    faces: tuple[Name | Bound, ...]


@frozen
class Attribute(Annotated[None]):
    """With no type it is derived, or else gives an inherited attribute a new default."""

    name: Name
    type: Type | None
    value: Expression | None = None
    reset: str | None = None


@frozen
class Kind(Annotated[Attribute]):
    abstract: bool
    name: Name
    parent: Name | None


@frozen
class Cell(Node):
    items: tuple[Expression, ...]


@frozen
class Headings(Node):
    labels: tuple[Heading, ...]


@frozen
class Row(Node):
    """A table's first row has no heading of its own, and its cells are `columns`."""

    heading: Headings | None
    cells: tuple[Cell, ...] = ()
    columns: tuple[Headings, ...] = ()


@frozen
class Profiles(Annotated[Row]):
    parent: Name


@frozen
class Parameter(Node):
    name: Name
    type: Type
    default: Expression | None


@frozen
class Value(Annotated[None]):
    name: Name
    parameters: tuple[Parameter, ...]
    type: Type | None
    default: Expression | None


@frozen
class Fact(Annotated[None]):
    name: Name
    parameters: tuple[Parameter, ...]
    type: Type


@frozen
class Key(Node):
    name: Name
    rounding: str | None


@frozen
class Table(Annotated[Row]):
    name: Name
    keys: tuple[Key, ...]
    type: Type | None


@frozen
class Event(Annotated[Statement | During | Limit | Cost]):
    """An action is an event that players raise."""

    name: Name
    parameters: tuple[Parameter, ...]
    is_action: bool


@frozen
class Rule(Annotated[Clause]):
    name: Name
    overrides: tuple[Name, ...]


@frozen
class Always(Annotated[Claim]):
    name: Name


@frozen
class Example(Annotated[Step]):
    title: Text
    base: Text | None


@frozen
class TrackStep(Node):
    action: Name
    count: int
    body: tuple[Statement, ...]


@frozen
class Track(Annotated[None]):
    kind: Name
    reserve: int
    counter: Name
    steps: tuple[TrackStep, ...]


Definition = (
    Phases
    | Sides
    | Lengths
    | Grid
    | Measure
    | Enumeration
    | Die
    | Kind
    | Profiles
    | Value
    | Fact
    | Table
    | Event
    | Rule
    | Always
    | Example
    | Track
)


@frozen
class Replace(Node):
    definition: Definition


@frozen
class Withdraw(Node):
    """`remove rough seas`, or `remove example "Too far"`."""

    target: Name | Text


Entry = Chapter | Note | Definition
Declaration = Header | PartOf | Include | Replace | Withdraw | Entry
