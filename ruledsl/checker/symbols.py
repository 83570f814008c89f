"""The symbol table: what the checker knows about the declared names."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NoReturn, TypeVar

from attrs import Factory, define, field

from ruledsl import limits
from ruledsl.attachments import Attachments
from ruledsl.checker import extent
from ruledsl.checker.pictures import PictureLoader
from ruledsl.diagnostics import AlreadyReported, Label, Problem, Report, Span, suggestion
from ruledsl.english import plural, with_article
from ruledsl.model.armies import ArmyList
from ruledsl.model.boards import Board, Map, Tabletop
from ruledsl.model.cases import Case
from ruledsl.model.control import Control
from ruledsl.model.expressions import Attribute
from ruledsl.model.footprint import Footprints
from ruledsl.model.ruleset import Clock, Event, Fact, Kind, Kinds, Lengths, Table, Track, Value
from ruledsl.model.scenarios import Scenario
from ruledsl.model.statements import Simultaneously
from ruledsl.model.types import Die, Enumeration, Site
from ruledsl.syntax import declarations
from ruledsl.syntax.games import Formula
from ruledsl.syntax.terms import Name, name_key

T = TypeVar("T")


@define
class Declared:
    """`category` is the word that declares it: `rule`, `value`, `kind` and so on."""

    name: str
    category: str
    span: Span | None


@define
class Namespace:
    """Names that must all differ, by key."""

    entries: dict[str, Declared] = Factory(dict)

    def declare(self, name: Name, category: str) -> None:
        self.check_free(name)
        self.entries[name.key] = Declared(name.text, category, name.span)

    def check_free(self, name: Name) -> None:
        if first := self.entries.get(name.key):
            place = (Label(first.span, "first declared here"),) if first.span else ()
            message = f"`{name.text}` is already the name of {with_article(first.category)}."
            hint = "Give one of them another name. In a variant, write `replace` before it to change the first."
            raise Problem("duplicate-name", message, name.span, hint, *place)

    def built_in(self, category: str, *names: str) -> None:
        self.entries.update({name: Declared(name, category, None) for name in names})

    def get(self, name: Name, *categories: str) -> str | None:
        found = self.entries.get(name.key)
        return found.name if found and found.category in categories else None

    def names(self, *categories: str) -> list[str]:
        return [entry.name for entry in self.entries.values() if entry.category in categories]


@define
class Symbols:
    """`cited` holds everything that has a number in the book; `types` holds kinds, enumerations, units and dice.

    A value or table is checked when it is first used, by its entry in `pending`, so that its type is known.
    `owners` has the kind of each derived attribute, and `derived` those attributes by the key of their own name.
    While it is checked, the terrain of spaces or of edges is a kind, whose name `sites` has. `labels` has the board's
    spaces by key. `maps` is None until they are all checked, and `unverified` has the labels that rules used till then.
    `columns` has those of each `profile`, by key: a stored one's attribute, or a derived one's name.
    `inline` has the enumerations that are declared within an attribute's type, by span.
    `broken` has the keys of names whose declaration failed.
    `depth` counts the expressions that are being checked, one within another.
    """

    report: Report
    attachments: Attachments
    pictures: PictureLoader = Factory(PictureLoader)
    cited: Namespace = Factory(Namespace)
    types: Namespace = Factory(Namespace)
    broken: set[str] = Factory(set)
    clock: Clock = Factory(Clock)
    lengths: Lengths = Factory(Lengths)
    board: Board | None = None
    tabletop: Tabletop | None = None
    labels: dict[str, str] = Factory(dict)
    sites: dict[str, Site] = Factory(dict)
    maps: list[Map] | None = None
    unverified: list[tuple[str, Span]] = Factory(list)
    plurals: dict[str, str] = Factory(dict)
    units: dict[str, str | Die] = Factory(dict)
    enumerations: dict[str, Enumeration] = Factory(dict)
    inline: dict[Span, Enumeration] = Factory(dict)
    columns: dict[str, dict[str, Attribute | str]] = Factory(dict)
    unit_types: dict[str, declarations.UnitType] = Factory(dict)
    army_lists: dict[str, tuple[declarations.ArmyList, ArmyList | None]] = Factory(dict)  # by key; None if it is faulty
    options: dict[str, str] = Factory(dict)
    kinds_by_name: dict[str, Kind] = Factory(dict)
    owners: dict[str, str] = Factory(dict)
    derived: dict[str, list[str]] = Factory(dict)
    values: dict[str, Value] = Factory(dict)
    tables: dict[str, Table] = Factory(dict)
    facts: dict[str, Fact] = Factory(dict)
    events: dict[str, Event] = Factory(dict)
    tracks: dict[str, Track] = Factory(dict)
    scenarios: dict[str, Scenario] = Factory(dict)
    has_absent_sides: bool = False  # whether a scenario is for only some of them
    formulas: dict[str, dict[str, Formula]] = Factory(dict)  # by a fact's key and a scenario's title
    arrivals: list[Case] = Factory(list)  # the reactions that bring in the scenarios' later forces
    simultaneous: list[tuple[Simultaneously, Span]] = Factory(list)  # to check once all events are known
    fractional: set[str] = Factory(set)  # the measures that need not be whole
    pending: dict[str, Callable[[], None]] = Factory(dict)
    depth: int = 0
    resolving: list[str] = Factory(list)
    _extents: extent.Extents = Factory(lambda self: extent.Extents(self._declared), takes_self=True)
    kinds: Kinds = field(init=False, default=Factory(lambda self: Kinds(self.kinds_by_name), takes_self=True))
    footprints: Footprints = field(
        init=False,
        default=Factory(
            lambda self: Footprints(self.values, self.tables, self.events, self.tracks, self.facts), takes_self=True
        ),
    )

    @property
    def control(self) -> Control:
        """Of pieces by the sides. In a game with none, no piece has an owner."""
        return Control(self.kinds, self.values, self.enumerations.get("side") or Enumeration("side", ()))

    @contextmanager
    def declaring(self, *names: str) -> Iterator[None]:
        """If the block fails, these names are broken, and their uses are not reported."""
        try:
            yield
        except (Problem, AlreadyReported):
            self.broken.update(map(name_key, names))
            raise

    def resolve(self, name: str, use: Span, among: Mapping[str, T]) -> T:
        """The checked declaration of `name`."""
        if name in self.resolving:
            loop = " → ".join([*self.resolving[self.resolving.index(name) :], name])
            hint = "Work one of them out from attributes, or from another value."
            raise Problem("circular-value", f"`{name}` is defined by way of itself: {loop}.", use, hint)
        if name in self.pending and len(self.resolving) >= limits.CHAIN:
            raise extent.problem(self.resolving[0], extent.LONG, use)
        if name in self.pending:
            self._run(name)
        if name not in among:
            raise AlreadyReported
        return among[name]

    def resolve_all(self) -> None:
        # One that may be worked out from the stored attribute of its name goes first: see `attributes.attribute`.
        stored = {name_key(each.name) for kind in self.kinds for each in kind.attributes}
        first = [name for key, names in self.derived.items() if key in stored for name in names]
        for name in (*first, *self.pending):
            if name in self.pending:
                self._run(name)

    def _run(self, name: str) -> None:
        self.resolving.append(name)
        with self.report.recover():
            self.pending.pop(name)()
            self.measure(name + extent.OF_WAY * (name in self.events))  # a way's own steps are checked later
        self.resolving.pop()

    def measure(self, name: str) -> None:
        """A value or table that exceeds the limits is dropped, so that no pass recurses into it."""
        declared = self.cited.entries.get(name_key(name.removesuffix(extent.OF_WAY)))
        cases = self.events[name].reactions if name in self.events else ()
        try:
            if span := (declared and declared.span) or (cases[0].span if cases else None):
                self._extents.check(name, span)
        except Problem:
            self.values.pop(name, None)
            self.tables.pop(name, None)
            raise

    def _declared(self, name: str) -> object:
        if name.endswith(extent.OF_WAY) and (way := self.events.get(name.removesuffix(extent.OF_WAY))):
            return way.step_rules(self.values)
        consulted = self.values.get(name) or self.tables.get(name) or self.facts.get(name)
        return consulted or self.events.get(name) or self.tracks.get(name)

    def kind(self, name: Name) -> Kind:
        found = self.types.get(name, "kind")
        if found not in self.kinds_by_name:
            self.unknown(name, "kind", self.types.names("kind"), f"Declare it with `kind {name.text}`.")
        return self.kinds_by_name[found]

    def in_either_number(self, names: Iterable[str], written: Name) -> str | None:
        """The one of `names` that is written, in the singular or the plural."""
        by_key = {name_key(name): name for name in names}
        forms = (
            (form, name) for name in by_key.values() for form in (f"{name}s", self.plurals.get(name, plural(name)))
        )
        return by_key.get(written.key) or next((name for form, name in forms if name_key(form) == written.key), None)

    def singular(self, name: Name) -> Name:
        """The name of the kind or enumeration whose plural `name` is, or else `name` itself."""
        return Name(name.span, self.in_either_number((e.name for e in self.types.entries.values()), name) or name.text)

    def members(self, name: Name) -> list[tuple[Enumeration, str]]:
        return [
            (enumeration, member)
            for enumeration in self.enumerations.values()
            if (member := member_of(enumeration, name))
        ]

    def unknown(self, name: Name, sought: str, candidates: Iterable[str], advice: str) -> NoReturn:
        """Fails because `name` is no `sought`, and says what it is instead if it is anything."""
        if name.key in self.broken or self.report.is_full:
            raise AlreadyReported
        other = self.cited.entries.get(name.key)
        if not other or (other.category == "track" and sought != "track"):  # the author thinks of the track's kind
            other = self.types.entries.get(name.key, other)
        if name.key in self.derived and sought == "value":  # it only lacks its piece
            other = None
        if other and other.category == sought and self.report.failed:
            raise AlreadyReported
        # An enumeration's name is an attribute's too.
        if other and other.category != sought and not (sought == "value" and other.category == "enumeration"):
            message = f"`{name.text}` is {with_article(other.category)}, not {with_article(sought)}."
            raise Problem("wrong-sort", message, name.span, suggestion(name.text, candidates, advice))
        advice = suggestion(name.text, candidates, advice)
        message = (
            f"Nothing is called `{name.text}` here." if sought == "value" else f"No {sought} is called `{name.text}`."
        )
        raise Problem("unknown-name", message, name.span, advice)


def member_of(enumeration: Enumeration, name: Name) -> str | None:
    return next((member for member in enumeration.members if name_key(member) == name.key), None)
