"""One action, taken symbolically: the state as it changes, and the faults that are met on the way."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

import z3
from attrs import Factory, define, evolve, frozen

from ruledsl.analysis.check.world import (
    FALSE,
    PIECE,
    TRUE,
    One,
    Term,
    Terms,
    Value,
    World,
    attribute_key,
    either,
    every,
    sorts,
)
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.footprint import Footprint, Footprints
from ruledsl.testing.referee import Breach

# Whether a piece is in play is kept as if it were an attribute.
IN_PLAY = ex.Attribute("in play", "", ty.YES_NO)

# Given a piece and its old value: whether it is changed, and to what.
Write = Callable[[Term, Terms], tuple[Term, Terms]]


@frozen
class Hazard:
    """A way for the rules to fail. `kind` is that of the resolver's `RuleError`, which will name `rules`; or it is
    `property`, with the name of what is broken."""

    kind: str
    rules: tuple[str, ...]
    what: str

    def is_shown_by(self, breach: Breach) -> bool:
        if self.kind == "property":
            return breach.code == "broken-property" and breach.key in self.rules
        return breach.code == f"rule-{self.kind}" and set(self.rules) <= set(breach.rules)


def looping(event: str) -> Hazard:
    return Hazard("cascade", (event,), "lead back to itself without end")


@frozen(eq=False)
class Invariant:
    """What an `always` says of every position, or that a track is in step with its counter."""

    name: str
    conditions: tuple[ex.Expression, ...]
    reads: frozenset[str]
    is_track: bool

    @property
    def hazard(self) -> Hazard:
        what = "fall out of step with its counter" if self.is_track else "be broken by an action"
        return Hazard("property", (self.name,), what)

    def is_touched_by(self, footprint: Footprint) -> bool:
        return any(name in self.reads for name, _ in footprint.writes)


@frozen
class Place:
    """Where in the rules the run is. `path` is the condition for getting there; `bound` are quantifiers' variables."""

    rule: str
    path: Term = TRUE
    variables: Mapping[str, Value] = Factory(dict)
    bound: Terms = ()

    def given(self, *tests: Term) -> Place:
        return evolve(self, path=every(self.path, *tests))

    def bind(self, variable: ex.Variable, value: Value) -> Place:
        return evolve(self, variables={**self.variables, variable.name: value})

    def enter(self, rule: str, variables: Iterable[ex.Variable], values: Iterable[Value]) -> Place:
        return evolve(
            self, rule=rule, variables={each.name: value for each, value in zip(variables, values, strict=True)}
        )


@define
class Run:
    """`lasting` are the attributes that can be changed for a time. `rolls` and `choices` are in running
    order, each with its path. `frozen` is what `simultaneously` reads. `facts` are what is known of the invariants
    in states that have been forgotten."""

    world: World
    evaluator: Callable[[Run, Place, ex.Expression], Value]
    footprints: Footprints
    lasting: frozenset[str]
    invariants: Sequence[Invariant]
    tick: Term
    has_removed: bool
    facts: list[Term] = Factory(list)
    created: list[Term] = Factory(list)
    hazards: dict[Hazard, list[Term]] = Factory(dict)
    rolls: list[tuple[Term, ty.Die, Term, Terms]] = Factory(list)
    choices: list[tuple[Term, ty.Type, Terms]] = Factory(list)
    writes: dict[object, tuple[Write, ...]] = Factory(dict)
    frozen: dict[object, tuple[Write, ...]] | None = None
    _read: dict[tuple[Write, int], tuple[Term, Terms]] = Factory(dict)
    _opaque: dict[object, tuple[Any, Terms]] = Factory(dict)

    def evaluate(self, place: Place, node: ex.Expression) -> Value:
        return self.evaluator(self, place, node)

    def test(self, place: Place, node: ex.Expression | None) -> Term:
        """The term of a test or a number that is sure to be there. No test at all is true."""
        return TRUE if node is None else one(self.evaluate(place, node)).term

    def risk(self, hazard: Hazard, place: Place, test: Term) -> None:
        self.hazards.setdefault(hazard, []).append(every(place.path, test))

    def read(self, attribute: ex.Attribute, piece: Term) -> Terms:
        return self._through(self._seen(attribute), attribute, piece)

    def _seen(self, attribute: ex.Attribute) -> tuple[Write, ...]:
        return (self.writes if self.frozen is None else self.frozen).get(attribute_key(attribute), ())

    def _through(self, writes: tuple[Write, ...], attribute: ex.Attribute, piece: Term) -> Terms:
        """The value after each write is remembered, with the piece's term so that its id stays its own."""
        value: Terms = (self.world.in_play(piece),) if attribute is IN_PLAY else self.world.attribute(attribute)(piece)
        identity = piece.get_id()
        for write in writes:
            if (write, identity) not in self._read:
                self.world.spend(2)
                test, new = write(piece, value)
                self._read[write, identity] = piece, either(test, new, value)
            _, value = self._read[write, identity]
        return value

    def in_play_now(self) -> Callable[[Term], Term]:
        """Whether a piece is in play at this point, whenever that is asked."""
        writes = self._seen(IN_PLAY)
        return lambda piece: self._through(writes, IN_PLAY, piece)[0]

    def is_still_there(self) -> Callable[[Term], Term]:
        """The same for a piece that the rules have come by, which is in play unless something has been removed."""
        return self.in_play_now() if self.has_removed else lambda _: TRUE

    def write(self, attribute: ex.Attribute, write: Write) -> None:
        self.world.spend()
        key = attribute_key(attribute)
        self.writes[key] = (*self.writes.get(key, ()), write)

    def forget(self, place: Place, names: Collection[str], of: Callable[[Term], Term] = lambda _: TRUE) -> None:
        """In a loose world, these attributes `of` some pieces may now be anything. An exact one goes on as it is."""
        attributes = (each for each in self.world.attributes if each.name in names)
        for attribute in () if self.world.is_exact else {attribute_key(each): each for each in attributes}.values():
            self._overwrite(place, attribute, of)

    def _overwrite(self, place: Place, attribute: ex.Attribute, of: Callable[[Term], Term]) -> None:
        epoch = object()
        self.write(
            attribute, lambda piece, _: (every(place.path, of(piece)), self.world.attribute(attribute, epoch)(piece))
        )

    def forget_changes(self, place: Place, footprint: Footprint) -> None:
        """Forgets whatever the steps with this footprint can change."""
        declared = {each.name for each in self.world.attributes}
        manners = {manner for name, manner in footprint.writes if name not in declared}  # of changing what is in play
        self._forget(
            place, {name for name, _ in footprint.writes}, creates=None in manners, removes="remove" in manners
        )

    def forget_everything(self, place: Place) -> None:
        self._forget(place, {each.name for each in self.world.attributes}, creates=True, removes=True)

    def _forget(self, place: Place, names: set[str], *, creates: bool, removes: bool) -> None:
        world = self.world
        if world.is_exact:
            return
        if creates:  # the new pieces can have any attributes
            was_in_play, arrives = self.in_play_now(), world.function(object(), ty.YES_NO, [PIECE])
            others = {each.name for each in world.attributes} - names
            self.forget(place, others, lambda piece: z3.Not(was_in_play(piece)))
            self.write(IN_PLAY, lambda piece, _: (every(place.path, *arrives(piece)), (TRUE,)))
        if removes:
            self.has_removed, leaves = True, world.function(object(), ty.YES_NO, [PIECE])
            self.write(IN_PLAY, lambda piece, _: (every(place.path, *leaves(piece)), (FALSE,)))
            names = names | {each.name for each in world.attributes if is_optional_piece(each.type)}
        self.forget(place, names)

    def unknown(self, place: Place, type: ty.Type, like: Terms = (), key: object = None) -> Terms:
        """Some value of `type`, which may differ for each value of the bound variables. Two that have the same `key`
        and are `like` the same terms are one."""
        identity = (key or object(), *(term.get_id() for term in (*like, *place.bound)))
        if identity not in self._opaque:
            function = self.world.function(object(), type, [variable.sort() for variable in place.bound])
            self._opaque[identity] = (like, function(*place.bound))  # the terms are kept, so that their ids are too
        return self._opaque[identity][1]

    def variable(self, place: Place, type: ty.Type) -> tuple[Terms, Place]:
        """A new bound variable. It is named by its depth, so that equal selections give equal terms."""
        terms = tuple(z3.Const(f"b{len(place.bound) + at}", sort) for at, sort in enumerate(sorts(type)))
        return terms, evolve(place, bound=(*place.bound, *terms))

    def exists(self, type: ty.Type, terms: Terms) -> Term:
        """Whether `terms` are a thing of `type` that a selection can find."""
        is_in_play = self.read(IN_PLAY, terms[0])[0] if isinstance(type, ty.Piece) else TRUE
        return every(self.world.fits(type, terms), is_in_play)


def is_optional_piece(type: ty.Type) -> bool:
    return isinstance(type, ty.Maybe) and isinstance(type.inner, ty.Piece)


def one(value: Value) -> One:
    assert isinstance(value, One)
    return value
