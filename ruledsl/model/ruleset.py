"""The checked ruleset, and the declarations in it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from attrs import field, frozen

from ruledsl.attachments import Attachments
from ruledsl.diagnostics import Diagnostic, Span
from ruledsl.english import possessive
from ruledsl.model import types as ty
from ruledsl.model.armies import ArmyList, UnitType
from ruledsl.model.boards import Areas, Board, Grid, Legend, Map, Tabletop, Terrain, compass
from ruledsl.model.cases import Case, Clause
from ruledsl.model.clock import Clock as Clock
from ruledsl.model.examples import Example, Odds, Property
from ruledsl.model.expressions import Attribute, Constant, Expression, Routes, Variable
from ruledsl.model.former_names import FormerName
from ruledsl.model.passages import Passage
from ruledsl.model.profiles import Cell
from ruledsl.model.scenarios import Scenario
from ruledsl.model.statements import Body, Change
from ruledsl.model.text import Imprint, Notes, Remark
from ruledsl.model.types import Die, Enumeration, Type
from ruledsl.syntax import declarations
from ruledsl.syntax.vocabulary import Vocabulary, cost_of

END_TURN = "end turn"
END_PHASE = "end phase"
GAME_OVER = "game over"
PILE_ORDER = "pile order"  # the attribute of an ordered kind. The lowest is on top.


@frozen
class Kind:
    """`attributes` includes the inherited ones."""

    name: str
    parent: str | None
    abstract: bool
    attributes: tuple[Attribute, ...]
    notes: Notes = field(factory=Notes)
    unit_type: UnitType | None = field(default=None, kw_only=True)  # what a force of this kind is made of

    def attribute(self, name: str) -> Attribute | None:
        return next((attribute for attribute in self.attributes if attribute.name == name), None)


@frozen
class Kinds:
    """The tree of kinds, parents before their children."""

    by_name: Mapping[str, Kind]

    def __iter__(self) -> Iterator[Kind]:
        return iter(self.by_name.values())

    def __getitem__(self, name: str) -> Kind:
        return self.by_name[name]

    def lineage(self, name: str) -> tuple[str, ...]:
        """The kind and those above it, nearest first."""
        parent = self.by_name[name].parent
        return (name, *self.lineage(parent)) if parent else (name,)

    def is_a(self, name: str, kinds: tuple[str, ...]) -> bool:
        return name in kinds or any(map(kinds.__contains__, self.lineage(name)))

    def under(self, kinds: tuple[str, ...]) -> list[Kind]:
        """`kinds` and every kind below them."""
        found: dict[str | None, Kind] = {}
        for kind in self:
            if kind.name in kinds or kind.parent in found:
                found[kind.name] = kind
        return list(found.values())

    def concrete(self, kinds: tuple[str, ...]) -> list[Kind]:
        return [kind for kind in self.under(kinds) if not kind.abstract]

    def topmost(self, names: Iterable[str]) -> tuple[str, ...]:
        """`names` without those that lie below another of them, in declared order."""
        wanted = set(names)
        return tuple([name for name in self.by_name if name in wanted and wanted.isdisjoint(self.lineage(name)[1:])])

    def common_type(self, types: Sequence[Type]) -> Type | None:
        """The type that holds a value of any of `types`, if there is one."""
        first, *others = present = [ty.present(each) for each in types]
        numbers = [each for each in present if isinstance(each, ty.Number)]
        if all(each == first for each in others):
            type = first
        elif len(numbers) == len(present) and len({each.unit for each in numbers}) == 1:
            type = ty.Number(numbers[0].unit, all(n.whole for n in numbers), percent=any(n.percent for n in numbers))
        elif all(ty.kinds_in(each) and isinstance(each, first.__class__) for each in present):
            piece = ty.Piece(self.topmost(kind for each in present for kind in ty.kinds_in(each)))
            type = ty.Several(piece) if isinstance(first, ty.Several) else piece
        else:
            return None
        return ty.unless_absent(type, *types)

    def overlap(self, first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
        return self.topmost(kind.name for kind in self.under(first) if self.is_a(kind.name, second))


@frozen
class Roster:
    """A table of profiles: kinds under one parent that differ in their defaults. One `of_values` has members of a
    `Profile` in their place. `tables` are those of the ruleset that have no entry, since this prints their cells."""

    parent: str
    columns: tuple[str, ...]
    kinds: tuple[str, ...]
    notes: Notes
    cells: tuple[tuple[Cell, ...], ...] = ()
    of_values: bool = False
    tables: tuple[str, ...] = ()


@frozen
class Glossary:
    """A declaration that only introduces a word: an enumeration, a die, or a measure by its name."""

    subject: Enumeration | Die | str
    notes: Notes
    has_fractions: bool = field(default=False, kw_only=True)


@frozen
class Profile(Glossary):
    """An enumeration whose members are the rows of rosters. Rules read each column as a table: see `column_name`."""

    subject: Enumeration
    columns: tuple[Attribute, ...]


@frozen
class Lengths:
    """The unit that lengths are held in, and the step that distances are rounded to."""

    unit: str = "in"
    step: Constant | None = None
    notes: Notes = field(factory=Notes)


@frozen
class Parameter:
    """An action's route keeps to the way, start and budget of `among`, which may use the arguments before it."""

    variable: Variable
    default: Constant | None = None
    among: Routes | None = None

    @property
    def name(self) -> str:
        return self.variable.name

    @property
    def type(self) -> Type:
        return self.variable.type


@frozen
class Value:
    """A derived attribute is a value of one piece, and has that piece's kind as its `owner`; or likewise of a space or
    an edge. A value that `answers` is a variant's formula for what its base has as a fact."""

    name: str
    parameters: tuple[Parameter, ...]
    type: Type
    default: Expression | None
    cases: tuple[Case, ...]
    owner: str | None = None
    notes: Notes = field(factory=Notes)
    answers: bool = field(default=False, eq=False)

    @property
    def own_name(self) -> str:
        """What its piece calls it. Where several kinds derive a `price`, the `name` is such as `unit's price`."""
        return self.name.removeprefix(f"{possessive(self.owner)} ") if self.owner else self.name


@frozen
class Fact:
    """In a scenario that has one of the `formulas`, by its title, that answers and nobody is asked."""

    name: str
    parameters: tuple[Parameter, ...]
    type: Type
    notes: Notes = field(factory=Notes)
    formulas: tuple[tuple[str, Expression], ...] = ()


@frozen
class Band:
    """`above` leaves the low end to the band before."""

    low: Constant | None
    high: Constant | None
    above: bool = False


@frozen
class Heading:
    """`test` is on the axis's key. The `otherwise` heading has neither test nor labels. A kind's label is its name."""

    labels: tuple[Band | Constant | str, ...]
    test: Expression | None


@frozen
class Axis:
    key: Variable
    rounding: str | None
    headings: tuple[Heading, ...]


@frozen
class Table:
    """`axes` is the rows, then the columns if there are any."""

    name: str
    axes: tuple[Axis, ...]
    type: Type
    cells: tuple[tuple[Expression, ...], ...]
    notes: Notes = field(factory=Notes)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(Parameter(axis.key) for axis in self.axes)


@frozen
class Limit:
    """At most `times` in any `span` periods, or with no period in the game; for each `holder` if there is one.
    That may be a set, each of which is counted by itself."""

    times: int
    span: int
    period: str | None
    holder: Expression | None


@frozen
class Cost:
    """Paying takes `amount` from `purse`. With `remaining`, the purse is instead a tally of what has been spent:
    the amount may not exceed `remaining`, a derived attribute of the payer, and paying adds it to the tally."""

    amount: Expression
    payer: Expression
    purse: Attribute
    remaining: Expression | None = None


@frozen
class Event:
    """Its body runs, and then its reactions, which stand in running order. Players may raise an action.

    `clashes` are the pairs of reactions that may not hold together, since their order would matter.
    The event of a track `advances` it by its second argument, and is not raised for less than one.

    A way is the event of one step, from its last argument but one to its last. Its `bans` and `stops` say which steps
    a route may take, and the value that `cost_of` names says what each costs. None of these asks or rolls.

    An event's `result` starts at its default, and is what the body has made of it. `during` has only phases.
    """

    name: str
    parameters: tuple[Parameter, ...] = ()
    is_action: bool = False
    body: Body = ()
    reactions: tuple[Case, ...] = ()
    clashes: tuple[tuple[int, int], ...] = ()
    during: tuple[str, ...] = ()
    limits: tuple[Limit, ...] = ()
    costs: tuple[Cost, ...] = ()
    bans: tuple[Case, ...] = ()
    duties: tuple[Case, ...] = ()
    advances: bool = False
    notes: Notes = field(factory=Notes)
    is_way: bool = False
    stops: tuple[Case, ...] = ()
    result: Parameter | None = None
    is_open: bool = False  # whoever sees its pieces is told of it and of its own dice
    is_moment: bool = field(default=False, eq=False)  # the clock raises it
    weighs_armies: bool = field(default=False, eq=False)  # nothing raises it: only its bans count

    def step_rules(self, values: Mapping[str, Value]) -> tuple[object, ...]:
        """Of a way: all that says which steps a route may take, and what they cost."""
        return self.bans, self.stops, values.get(cost_of(self.name))


@frozen
class Track:
    """`steps` pairs a count with what happens at it. Their bodies call the piece `subject`."""

    name: str
    kind: str
    counter: Attribute
    event: str
    subject: Variable
    steps: tuple[tuple[int, Body], ...]
    notes: Notes = field(factory=Notes)

    @property
    def last(self) -> int:
        return self.steps[-1][0]

    @property
    def marks(self) -> list[tuple[int, Attribute, Constant]]:
        """Each step's permanent changes to the piece itself: a status that it has then at least reached."""
        return [
            (count, step.attribute, step.value)
            for count, body in self.steps
            for step in body
            if isinstance(step, Change) and isinstance(step.value, Constant)
            if step.subject == self.subject and step.operation == "worsen" and not step.duration
            if isinstance(step.attribute.type, Enumeration)
        ]


@frozen
class Rule:
    """Each condition in the rule of a `scenario` starts with the test that this is being played."""

    name: str
    overrides: tuple[str, ...]
    clauses: tuple[Clause, ...]
    notes: Notes = field(factory=Notes)
    scenario: str | None = None


Entry = (
    Remark
    | Kind
    | Roster
    | Glossary
    | Clock
    | Lengths
    | Grid
    | Areas
    | Tabletop
    | Terrain
    | Map
    | Legend
    | Scenario
    | ArmyList
    | Value
    | Fact
    | Table
    | Event
    | Track
    | Rule
    | Property
    | Example
)


@frozen
class Chapter:
    """What comes before the first chapter is a chapter with no title."""

    title: str | None
    printed: bool
    entries: tuple[Entry, ...]

    @property
    def is_numbered(self) -> bool:
        """A preface is not."""
        is_preface = self.title is None and self.entries and all(isinstance(each, Remark) for each in self.entries)
        return self.printed and not is_preface


@frozen(eq=False)
class Origin:
    """What a ruleset was checked from. `inherited` has the identities of the entries that come from a base."""

    entries: tuple[declarations.Entry, ...]
    inherited: set[int]
    vocabulary: Vocabulary
    attachments: Attachments


@frozen
class Ruleset:
    """`events` also has the clock's actions, and those of its moments that rules react to, such as `turn ends`.
    `places` has the declaration of everything that can be cited.

    A variant has the `bases` that it names. Their examples and properties that do not type-check under its rules
    are left out, and `outdated` says why.
    """

    title: str
    chapters: tuple[Chapter, ...]
    kinds: Kinds
    enumerations: Mapping[str, Enumeration]
    plurals: Mapping[str, str]
    clock: Clock
    lengths: Lengths
    board: Board | None
    values: Mapping[str, Value]
    facts: Mapping[str, Fact]
    tables: Mapping[str, Table]
    events: Mapping[str, Event]
    tracks: Mapping[str, Track]
    rules: Mapping[str, Rule]
    properties: tuple[Property, ...]
    examples: tuple[Example, ...]
    places: Mapping[str, Span] = field(eq=False, repr=False)
    bases: tuple[Ruleset, ...] = field(default=(), eq=False, repr=False)
    outdated: tuple[Diagnostic, ...] = field(default=(), eq=False, repr=False)
    imprint: Imprint = field(factory=Imprint)
    path: str = field(default="", eq=False)  # of the file that opens it
    odds: tuple[Odds, ...] = ()
    origin: Origin | None = field(default=None, eq=False, repr=False)
    tabletop: Tabletop | None = None
    terrain: Mapping[str, Terrain] = field(factory=dict)  # by the noun for a space or an edge
    maps: tuple[Map, ...] = ()
    legend: Legend = field(factory=Legend)
    scenarios: tuple[Scenario, ...] = ()
    army_lists: tuple[ArmyList, ...] = ()
    former_names: tuple[FormerName, ...] = ()
    passages: tuple[Passage, ...] = ()

    @property
    def actions(self) -> list[Event]:
        return [event for event in self.events.values() if event.is_action]

    @property
    def ways(self) -> list[Event]:
        return [event for event in self.events.values() if event.is_way]

    @property
    def playable_maps(self) -> tuple[Map, ...]:
        """A ruleset that declares no map is played on one with no title, which is its whole board."""
        return self.maps or (Map("", self.board.labels if self.board else ()),)

    def landmarks(self, map: Map | None) -> dict[str, Constant]:
        return compass(self.board, self.tabletop, map) | dict(map.landmarks if map else ())

    @property
    def attributes(self) -> list[Attribute]:
        """The stored attributes of each kind, the inherited ones again, and then those of the terrain."""
        owners: list[Kind | Terrain] = [*self.kinds, *self.terrain.values()]
        return [attribute for owner in owners for attribute in owner.attributes]

    def map(self, title: str | None) -> Map | None:
        """With no title, the one that a game is played on unless it is given another."""
        return next((each for each in self.maps if title in (None, each.title)), None)

    @property
    def has_fixed_turns(self) -> bool:
        """Whether the clock goes through the same phases in every turn, unless a rule ends a stage early."""
        return self.clock.is_fixed and not any(each.sides for each in self.scenarios)

    def scenario(self, title: str | None) -> Scenario | None:
        return next((each for each in self.scenarios if each.title == title), None)

    @property
    def entries(self) -> list[Entry]:
        return [entry for chapter in self.chapters for entry in chapter.entries]

    @property
    def with_parameters(self) -> list[Event | Value | Fact | Table]:
        """Every declaration that takes arguments."""
        return [*self.events.values(), *self.values.values(), *self.facts.values(), *self.tables.values()]

    def consulted(self, name: str) -> Value | Fact | Table:
        return self.values.get(name) or self.facts.get(name) or self.tables[name]
