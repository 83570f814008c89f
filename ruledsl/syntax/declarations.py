"""Syntax nodes for declarations, with the attributes, rows and notes that belong to them."""

from __future__ import annotations

from typing import Literal, TypeVar

from attrs import field, frozen

from ruledsl.english import singular
from ruledsl.syntax import armies, games, maps
from ruledsl.syntax.lines import (
    Block,
    Claim,
    Clause,
    Cost,
    During,
    GivenMap,
    Gives,
    InTheOpen,
    Limit,
    Statement,
    Step,
    StepCost,
)
from ruledsl.syntax.terms import Bound, Expression, Heading, Name, Node, Quantity, Text, Type
from ruledsl.syntax.vocabulary import cost_of

T = TypeVar("T")


@frozen
class Note(Node):
    """The author's words: `>` prose, or a line such as `ruling "text"`."""

    role: str
    text: Text


@frozen
class Picture(Note):
    """`picture "map.png" "Caption" 80 mm`. Its `text` is the caption."""

    path: Text
    millimetres: int | None


@frozen
class Annotated(Block[T]):
    notes: tuple[Note, ...] = field(default=(), kw_only=True)


@frozen
class Header(Annotated[None]):
    """`ruleset "Title"`, or `variant "Title" of "one.rules", "other.rules"`."""

    title: Text
    bases: tuple[Text, ...] = ()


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
class Sequence(Annotated[games.Stage]):
    pass


@frozen
class Lengths(Annotated[None]):
    unit: Name
    step: Expression | None


@frozen
class Measure(Annotated[None]):
    name: Name
    has_fractions: bool = False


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
    """With no type it is derived, or else gives an inherited attribute a new default. The checker makes one for the
    number of each trait, which names the set that it is a `trait_of`."""

    name: Name
    type: Type | None
    value: Expression | None = None
    reset: str | None = None
    trait_of: str | None = None


@frozen
class Kind(Annotated[Attribute]):
    """`profile gun:` is written and varied as a kind is, but its rows are members of an enumeration."""

    is_profile: bool = field(default=False, kw_only=True)
    abstract: bool
    name: Name
    parent: Name | None
    ordered: bool = False


@frozen
class UnitType(Kind):
    members: tuple[armies.Member, ...] = ()
    options: tuple[armies.Upgrade, ...] = ()


@frozen
class ArmyList(Annotated[games.Force]):
    title: Text


@frozen
class PassagePart(Annotated[None]):
    names: tuple[Name, ...]


@frozen
class Passage(Annotated[PassagePart]):
    title: Text
    names: tuple[Name, ...]


@frozen
class FormerName(Node):
    name: Name
    today: Name | Text


@frozen
class Terrain(Annotated[Attribute]):
    """Its body has the attributes of every space, or of every edge. `word` opens its line: `hexes`, `borders`."""

    word: str

    @property
    def noun(self) -> Name:
        return Name(self.span, singular(self.word))


@frozen
class Grid(Terrain):
    """Of hexes, the `even` or the `odd` lines are `shifted`: the columns, or if they are `pointed` the rows."""

    first: maps.Space
    last: maps.Space
    shifted: str = ""
    pointed: bool = False
    neighbours: int = 6


@frozen
class Areas(Terrain):
    names: tuple[Name, ...]


@frozen
class Tabletop(Annotated[None]):
    width: Quantity
    depth: Quantity


@frozen
class Map(Annotated[maps.Line]):
    title: Text
    file: maps.File | None


@frozen
class Legend(Annotated[maps.Style]):
    pass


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
    """The rows of a `file` are put in its body when the ruleset is assembled."""

    parent: Name
    file: maps.File | None = field(default=None, eq=False)


@frozen
class Parameter(Node):
    name: Name
    type: Type
    default: Expression | None


@frozen
class Value(Annotated[None]):
    """One that `answers` is a variant's formula for a fact of its base."""

    name: Name
    parameters: tuple[Parameter, ...]
    type: Type | None
    default: Expression | None
    answers: bool = False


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
class Event(Annotated[Statement | During | Limit | Cost | StepCost | Gives | InTheOpen]):
    """An action is an event that players raise."""

    name: Name
    parameters: tuple[Parameter, ...]
    is_action: bool


@frozen
class Way(Event):
    """One step between neighbours, which is an event when a route is followed."""

    @property
    def cost(self) -> Name:
        """The name of the value that it declares."""
        return Name(self.name.span, cost_of(self.name.text))


@frozen
class Rule(Annotated[Clause]):
    name: Name
    overrides: tuple[Name, ...]


@frozen
class Always(Annotated[Claim]):
    name: Name


@frozen
class Scenario(
    Annotated[Rule | Always | GivenMap | games.Players | games.Lasts | games.Deployment | games.Formula | games.Brings]
):
    title: Text


@frozen
class Example(Annotated[Step]):
    """Odds are an example whose dice are left open. `pieces` are those of a saved game, with their kinds."""

    title: Text
    base: Text | None
    form: Literal["example", "table", "chart"] = "example"
    pieces: tuple[tuple[Name, str], ...] = ()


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
    | Sequence
    | Scenario
    | Lengths
    | Terrain
    | Tabletop
    | Map
    | Legend
    | Measure
    | Enumeration
    | Die
    | Kind
    | Profiles
    | ArmyList
    | FormerName
    | Passage
    | Value
    | Fact
    | Table
    | Event
    | Rule
    | Always
    | Example
    | Track
)
Extension = Phases | Sides | Enumeration | Kind | Table | Terrain | Map | Legend | Scenario


@frozen
class Replace(Node):
    definition: Definition


@frozen
class ReplaceAttribute(Node):
    """`replace attribute ship's hull = 5` gives a new default, or a derived attribute a new formula."""

    kind: Name
    definition: Attribute


@frozen
class ReplaceCells(Node):
    """The table has only its name, and the rows and columns that change."""

    definition: Table


@frozen
class Extend(Node):
    """The definition has only its name, and what is added."""

    definition: Extension


@frozen
class RemoveDeclaration(Node):
    """`remove rough seas`, or by its title an example, a map or a scenario."""

    target: Name | Text
    titled: type[Example | Map | Scenario | ArmyList | Passage] = Example


Entry = Chapter | Note | Definition
Change = Replace | ReplaceAttribute | ReplaceCells | Extend | RemoveDeclaration
Declaration = Header | PartOf | Include | Change | Entry
