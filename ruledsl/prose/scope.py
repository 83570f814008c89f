"""What the names in an expression stand for, and what the reader has already been told."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from attrs import evolve, field, frozen

from ruledsl.english import listed, plural
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Parameter, Ruleset
from ruledsl.prose import words
from ruledsl.prose.clauses import Condition
from ruledsl.prose.draft import Draft, Form, Noun, Referent, See, Thing, say, series
from ruledsl.prose.text import Emphasis, Link, Phrase
from ruledsl.prose.voice import ENGLISH, Voice

# Names that are no nouns, with what stands for each before one.
_RELATIONS = {"to": "destination", "into": "destination", "from": "starting"} | dict.fromkeys(
    ("at", "where", "by", "with", "on"), "chosen"
)


@frozen
class Book:
    """What is the same in every passage.

    `countable` has the enumerations whose members take an article, and `glossary` those with an entry. Nouns and
    conditions hold each other, so each reaches the other through here. The last two fields save working out again
    what each list of parameters is called, and which of an event's its wording names.
    """

    ruleset: Ruleset
    numbers: Mapping[str, str]
    countable: frozenset[str]
    glossary: frozenset[str]
    noun: Callable[[Scope, ex.Expression], Noun]
    test: Callable[[Scope, ex.Expression, bool], Condition]
    voice: Voice = ENGLISH
    arguments: dict[tuple[Parameter, ...], Mapping[str, Noun]] = field(factory=dict)
    told: dict[str, list[str]] = field(factory=dict)


@frozen
class Scope:
    """`present` has what is known to be there. `focus` is the variable that a selection is describing, which its
    conditions should start with if they can. `rolls` is how many rolls the passage has, and `narrowed` has the
    arguments that it wants of only one kind. Steps are `simultaneous` if none sees what another changes.
    Arithmetic `is_enclosed` if it is part of a phrase for a number, such as a count, which more could follow."""

    book: Book
    names: Mapping[str, Noun] = field(factory=dict)
    present: tuple[ex.Expression, ...] = ()
    focus: ex.Variable | None = None
    rolls: int = 0
    narrowed: Mapping[str, ty.Type] = field(factory=dict)
    simultaneous: bool = False
    is_enclosed: bool = False

    @property
    def ruleset(self) -> Ruleset:
        return self.book.ruleset

    @property
    def numbers(self) -> Mapping[str, str]:
        return self.book.numbers

    @property
    def voice(self) -> Voice:
        return self.book.voice

    def noun(self, expression: ex.Expression) -> Noun:
        return self.book.noun(self, expression)

    def test(self, expression: ex.Expression, holds: bool = True) -> Condition:
        return self.book.test(self, expression, holds)

    def bind(self, name: str, meaning: Noun | Thing) -> Scope:
        return evolve(self, names={**self.names, name: meaning if isinstance(meaning, Noun) else mention(meaning)})

    def assuming(self, test: ex.Expression | None) -> Scope:
        found = [part.subject for part in ex.parts("and", test) if isinstance(part, ex.Present)]
        return evolve(self, present=(*self.present, *found)) if found else self

    def with_parameters(self, parameters: tuple[Parameter, ...]) -> Scope:
        known = {} if self.narrowed else self.book.arguments
        if (names := known.get(parameters)) is None:
            names = known[parameters] = dict(self._arguments(parameters))
        return evolve(self, names={**self.names, **names})

    def _arguments(self, parameters: tuple[Parameter, ...]) -> Iterator[tuple[str, Noun]]:
        """Of the pieces, only the first may go by its kind: "a unit" fires at "a target". So may a lone hex."""
        types = [each.type for each in parameters]
        for index, parameter in enumerate(parameters):
            thing = self.argument(parameter, parameters)
            is_lone_hex = parameter.type == ty.Hex() and types.count(parameter.type) == 1
            yield parameter.name, mention(evolve(thing, kind="hex" if is_lone_hex else None if index else thing.kind))

    def argument(self, parameter: Parameter, among: Sequence[Parameter]) -> Thing:
        thing, first = self.thing(parameter.variable), among[0]
        if thing.is_piece and parameter.name != first.name and thing.role == self.kind_noun(first.type):
            # The first may go by that name too.
            return evolve(thing, role=f"other {thing.role}")
        if isinstance(ty.present(parameter.type), ty.Number) and thing.plural:
            return evolve(thing, role=f"number of {thing.role}", plural=False)
        return thing

    def thing(self, variable: ex.Variable, *, local: bool = False) -> Thing:
        type, role = self.narrowed.get(variable.name) or ty.present(variable.type), variable.noun or variable.name
        role = re.sub(r"^(the|an?) ", "", role)
        kind = self.kind_noun(type) if local or isinstance(type, ty.Piece) else None
        if len(role) == 1 and not local and isinstance(type, ty.Piece | ty.Point | ty.Hex | ty.Number):
            label = f"{self.kind_noun(type)} {role.upper()}"
            return Thing(variable.name, label, is_piece=isinstance(type, ty.Piece), proper=True)
        if isinstance(type, ty.Point | ty.Hex):
            place = "point" if isinstance(type, ty.Point) else "hex"
            role = "chosen" if role == "place" else _RELATIONS.get(role, role)
            is_place = role.endswith((place, "position", "location", "spot"))
            role = role if is_place else f"{role} {place}"
        elif role in _RELATIONS:
            role = f"{_RELATIONS[role]} {self.kind_noun(type)}"
        elif kind and not kind.endswith(role) and (role in words.MODIFIERS or words.is_adjective(role)):
            role = f"{role} {kind}"
        kinds = self.kind_noun(type, many=True) if kind else ""
        if local and kind and role != kind and role.endswith(kind):
            kind, kinds = role, role.removesuffix(kind) + kinds
        is_piece = isinstance(type, ty.Piece)
        many = isinstance(type, ty.Several) or (not is_piece and not local and words.is_plural(role))
        return Thing(variable.name, role, kind, kinds, is_piece, many, local)

    def kind_noun(self, type: ty.Type, *, many: bool = False) -> str:
        match ty.present(type):
            case ty.Piece(kinds):
                names = list(kinds)
            case ty.Enumeration(name):
                names = [name]
            case other:
                names = [{ty.Hex: "hex", ty.Point: "point"}.get(other.__class__, "number")]
        return listed((self.plural(name) if many else name for name in names), "or")

    def common(self, types: Iterable[ty.Type]) -> ty.Piece:
        """The nearest kind above all of these pieces, or else all of their kinds."""
        tree = self.ruleset.kinds
        kinds = [kind for type in types if isinstance(piece := ty.present(type), ty.Piece) for kind in piece.kinds]
        above = (each for each in tree.lineage(kinds[0]) if all(tree.is_a(kind, (each,)) for kind in kinds))
        return ty.Piece((nearest,) if (nearest := next(above, None)) else tree.topmost(kinds))

    def plural(self, noun: str) -> str:
        return self.ruleset.plurals.get(noun) or plural(noun)

    def cite(self, name: str) -> Phrase:
        """`long shot (3.4)`"""
        number = self.numbers.get(name)
        return (f"{name} (", Link(number, (number,)), ")") if number else (name,)

    def rules(self, names: Sequence[str]) -> Draft:
        """`the *long shot* rule (3.4)`. The name is marked, since it may be any sort of phrase."""
        marked = series([Emphasis((name,)) for name in names])
        return say("the {} {}{}", marked, "rules" if names[1:] else "rule", See(tuple(names), always=True))


def mention(thing: Thing, form: Form = "the") -> Noun:
    return Noun((Referent(thing, form),), thing.plural)


def introduced(noun: Noun) -> Noun:
    """`noun` as it is first mentioned."""
    return mention(noun.referent.thing, "a") if noun.referent else noun


def bare(expression: ex.Expression) -> ex.Expression:
    """`expression` without the checker's own wrappers, which a reader takes for granted."""
    while isinstance(expression, ex.Narrow | ex.Require | ex.Fit) or (
        isinstance(expression, ex.Round) and not expression.stated
    ):
        expression = expression.subject
    return expression
