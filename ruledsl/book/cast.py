"""Names the pieces of an example, and converts the resolver's plain data to model constants."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from attrs import evolve, frozen

from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import Parameter, Ruleset
from ruledsl.prose import amounts, events, places, words
from ruledsl.prose.draft import Entity, Noun, say
from ruledsl.prose.scope import Scope
from ruledsl.testing.runs import Plain, Run


@frozen
class Cast:
    """The pieces of one example. By piece id, `scope` has the noun for each and `kinds` has its kind."""

    scope: Scope
    kinds: dict[str, str]

    def attribute(self, piece: str, name: str) -> ex.Attribute | None:
        return self.scope.ruleset.kinds[self.kinds[piece]].attribute(name) if piece in self.kinds else None

    def changed(self, step: Plain) -> ex.Attribute | None:
        """The attribute of a piece, a space or an edge that a change or an effect is about."""
        if "piece" in step:
            return self.attribute(step["piece"], step["attribute"])
        return self.scope.ruleset.terrain[self._type_of(step["place"]).noun].attribute(step["attribute"])

    def owner(self, step: Plain) -> Noun:
        return self.named(step["piece"]) if "piece" in step else self.site(step["place"])

    def steps_of(self, name: str) -> object:
        """What the rule, event or track that a step of a result cites has to say."""
        ruleset = self.scope.ruleset
        return (
            ruleset.events[name].body if name in ruleset.events else ruleset.rules.get(name) or ruleset.tracks.get(name)
        )

    def site(self, label: str) -> Noun:
        return self.noun(self._type_of(label), label)

    def _type_of(self, label: str) -> ty.Site:
        board = self.scope.ruleset.board
        assert board
        return board.edge if "/" in label else board.space

    def noun(self, type: ty.Type, datum: Any) -> Noun:
        return self.scope.noun(constant(type, datum))

    def number(self, type: ty.Type, datum: Any) -> ty.Exact:
        return number_of(constant(type, datum)) or 0

    def argument(self, parameter: Parameter, value: ex.Constant) -> Noun:
        """A group of one piece is that piece, and a group of none is "no ships"."""
        if not (events.is_group(parameter) and isinstance(value.value, tuple)) or value.value[1:]:
            return self.scope.noun(value)
        kinds = self.scope.kind_noun(ty.single(parameter.type), many=True)
        return self.named(value.value[0]) if value.value else Noun((f"no {kinds}",), plural=True)

    def named(self, word: object) -> Noun:
        """The noun for a piece id, an option, a side or a hex."""
        name = str(word)
        if name in self.scope.ruleset.clock.sides and (name.istitle() or amounts.is_plural_side(self.scope, name)):
            return Noun((f"the {name}",), plural=True) if words.is_plural(name) else Noun((f"the {name} side",))
        return self.scope.names.get(name) or Noun((name,))


def cast(scope: Scope, run: Run) -> Cast:
    map = scope.ruleset.map(run.example.map)
    placed = (*(map.pieces if map else ()), *forces(scope.ruleset, run.example))
    kinds = {each.piece: each.kind for each in placed} | dict(_pieces(run))
    for piece, kind in kinds.items():
        scope = scope.bind(piece, _thing(piece, kind, scope.pronoun(ty.Piece((kind,)))))
    return Cast(scope, kinds)


def with_place_names(cast: Cast, example: ck.Example) -> Cast:
    """Calls a space by the name that the example's map gives it, and a point of a table as its pictures do."""
    ruleset, usual = cast.scope.ruleset, cast.scope.shared.noun
    map_ = ruleset.map(example.map)
    names = {each.value: name for name, each in (map_.landmarks if map_ else ()) if isinstance(each.value, str)}

    def name(label: object) -> str:
        return str(places.landmark(names[label]).words[0]) if isinstance(label, str) and label in names else str(label)

    def noun(scope: Scope, node: ex.Expression) -> Noun:
        if isinstance(node, ex.Constant) and (value := node.value):
            type = ty.present(node.type)
            if isinstance(type, ty.Site | ty.Route):
                named = (
                    tuple(map(name, value)) if isinstance(value, tuple) else "/".join(map(name, str(value).split("/")))
                )
                return usual(scope, evolve(node, value=named))
            if isinstance(type, ty.Point) and isinstance(value, tuple) and (ruleset.tabletop or value[1]):
                return Noun(say("({}, {})", *(usual(scope, ex.Constant(ty.A_LENGTH, each)) for each in value)))
        return usual(scope, node)

    return evolve(cast, scope=evolve(cast.scope, shared=evolve(cast.scope.shared, noun=noun)))


def forces(ruleset: Ruleset, example: ck.Example) -> tuple[ck.Place, ...]:
    """The pieces of the scenario that it starts from."""
    begun = (ruleset.scenario(step.scenario) for step in example.steps[:1] if isinstance(step, ck.Begin))
    return tuple(piece for scenario in begun if scenario for piece in scenario.pieces)


def _pieces(run: Run) -> Iterator[tuple[str, str]]:
    yield from ((step.piece, step.kind) for step in run.example.steps if isinstance(step, ck.Place))
    steps = (step for played in run.played for result in played.results for step in result.get("steps", ()))
    yield from ((step["piece"], step["kind"]) for step in steps if step["step"] == "create")


def _thing(piece: str, kind: str, pronoun: str) -> Entity:
    """`scouts` are "the scouts", `red` is "the red army", `Ivan` is "Ivan", and `b` is "B"."""
    if piece.lower() in words.MODIFIERS or words.is_adjective(piece) or words.is_nationality(piece):
        return Entity(piece, f"{piece} {kind}", is_piece=True, pronoun=pronoun)
    if re.fullmatch(r"\w\d*", piece):
        return Entity(piece, piece.upper(), is_piece=True, proper=True, pronoun=pronoun)
    is_plural = words.is_plural(piece) and not (piece.istitle() and pronoun != "it")  # Sims is one man
    is_proper = piece.split()[-1].isdecimal() or (piece.istitle() and piece.isalpha() and not is_plural)
    return Entity(piece, piece, is_piece=True, plural=is_plural, proper=is_proper, pronoun=pronoun)


def constant(type: ty.Type, datum: Any) -> ex.Constant:
    return ex.Constant(type, _value(ty.present(type), datum))


def _value(type: ty.Type, datum: Any) -> ex.Datum:
    if datum is None:
        return None
    if isinstance(type, ty.Number | ty.Distance):
        return ty.exact(Fraction(str(datum).split()[0]))
    if isinstance(type, ty.Shape):
        corners = tuple(_value(ty.Point(), each) for each in datum.get("corners") or [datum["centre"]])
        return corners, _value(ty.A_LENGTH, datum.get("radius", 0))
    if isinstance(type, ty.Base | ty.Route):
        items = datum if isinstance(datum, list | tuple) else [datum]
        return tuple(_value(ty.A_LENGTH if type == ty.Base() else ty.Space(), each) for each in items)
    if isinstance(datum, list | tuple):
        return tuple(_value(type.item if isinstance(type, ty.Several) else ty.A_LENGTH, each) for each in datum)
    assert isinstance(datum, int | str)
    return datum
