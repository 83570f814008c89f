"""One action, taken symbolically: the state as it changes, and the faults that are met on the way."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import z3
from attrs import Factory, evolve

from ruledsl.analysis.check.world import (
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
from ruledsl.classes import define, frozen
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.footprint import Footprints

# Whether a piece is in play is kept as if it were an attribute.
IN_PLAY = ex.Attribute("in play", "", ty.YES_NO)

# Given a piece and its old value: whether it is changed, and to what.
Write = Callable[[Term, Terms], tuple[Term, Terms]]


@frozen
class Hazard:
    """A way for the rules to fail. `kind` is that of the resolver's `RuleError`, which will name `rules`."""

    kind: str
    rules: tuple[str, ...]
    what: str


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
    order, each with its path. `frozen` is what `simultaneously` reads."""

    world: World
    evaluator: Callable[[Run, Place, ex.Expression], Value]
    footprints: Footprints
    lasting: frozenset[str]
    tick: Term
    created: list[Term] = Factory(list)
    hazards: dict[Hazard, list[Term]] = Factory(dict)
    rolls: list[tuple[Term, ty.Die, Term, Terms]] = Factory(list)
    choices: list[tuple[Term, ty.Type, Terms]] = Factory(list)
    writes: dict[object, tuple[Write, ...]] = Factory(dict)
    frozen: dict[object, tuple[Write, ...]] | None = None
    _opaque: dict[object, tuple[Any, Terms]] = Factory(dict)

    def evaluate(self, place: Place, node: ex.Expression) -> Value:
        return self.evaluator(self, place, node)

    def test(self, place: Place, node: ex.Expression | None) -> Term:
        """The term of a test or a number that is sure to be there. No test at all is true."""
        return TRUE if node is None else one(self.evaluate(place, node)).term

    def risk(self, hazard: Hazard, place: Place, test: Term) -> None:
        self.hazards.setdefault(hazard, []).append(every(place.path, test))

    def read(self, attribute: ex.Attribute, piece: Term) -> Terms:
        value: Terms = (self.world.in_play(piece),) if attribute is IN_PLAY else self.world.attribute(attribute)(piece)
        for write in (self.writes if self.frozen is None else self.frozen).get(attribute_key(attribute), ()):
            test, new = write(piece, value)
            value = either(test, new, value)
        return value

    def write(self, attribute: ex.Attribute, write: Write) -> None:
        key = attribute_key(attribute)
        self.writes[key] = (*self.writes.get(key, ()), write)

    def forget(self, place: Place, names: Iterable[str]) -> None:
        """In a loose world, these attributes may now be anything. An exact one goes on with what it has."""
        wanted = set(names)
        attributes = (each for kind in self.world.ruleset.kinds for each in kind.attributes if each.name in wanted)
        for attribute in () if self.world.is_exact else {attribute_key(each): each for each in attributes}.values():
            self._overwrite(place, attribute, self.world.attribute(attribute, object()))

    def forget_changes(self, place: Place, steps: object) -> None:
        """Forgets whatever `steps` can change."""
        if self.world.is_exact:
            return
        names = {name for name, _ in self.footprints.of(steps).writes}
        declared = {each.name for kind in self.world.ruleset.kinds for each in kind.attributes}
        if names - declared:  # pieces are created or removed, and the new ones can have any attributes
            self._overwrite(place, IN_PLAY, self.world.function(object(), ty.YES_NO, [PIECE]))
            names = declared
        self.forget(place, names)

    def _overwrite(self, place: Place, attribute: ex.Attribute, function: Callable[..., Terms]) -> None:
        self.write(attribute, lambda piece, _: (place.path, function(piece)))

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


def one(value: Value) -> One:
    assert isinstance(value, One)
    return value
