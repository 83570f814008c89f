"""The context for wording an expression: what its names refer to, and what the reader already knows."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import cached_property

from attrs import evolve, field, frozen

from ruledsl.english import listed, plural
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Entry, Event, Parameter, Ruleset, Value
from ruledsl.model.text import Notes, Text
from ruledsl.model.walk import find, walk
from ruledsl.prose import periods, words
from ruledsl.prose.clauses import Condition
from ruledsl.prose.draft import Cite, Draft, Entity, Form, Noun, Referent, say, series
from ruledsl.prose.printed import way_costing
from ruledsl.prose.text import Block, Emphasis, Phrase, rule_link
from ruledsl.prose.voice import ENGLISH, Voice

# Parameter names that are not nouns, with the adjective that replaces each: `to` gives "destination hex".
_PREPOSITION_ADJECTIVES = {"to": "destination", "into": "destination", "from": "starting"} | dict.fromkeys(
    ("at", "where", "by", "with", "on"), "chosen"
)


@frozen
class Gathered:
    """A part of a passage about `head`, by all the declarations whose meaning it gives. `role` tells it from another
    part that starts with the same one. `notes` have the author's wording, if there is one."""

    entries: tuple[Entry, ...]
    head: Entry | None
    role: str
    notes: Notes


class PassageTranslator(Voice):
    """A voice that also translates whole passages, for which it needs their scope. The defaults keep the English."""

    def authored(self, scope: Scope, text: Text, english: Phrase) -> Phrase:
        """The translation of a paragraph that the author wrote."""
        return english

    def generated(self, scope: Scope, subject: object, part: str, english: tuple[Block, ...]) -> tuple[Block, ...]:
        """The translation of text about `subject`: an entry, an attribute, an example's run, or a pair of an entry and
        the node in it that is described. `part` distinguishes the texts about one subject, and must never change."""
        return english

    def phrase(self, scope: Scope, subject: object, part: str, english: Phrase) -> Phrase:
        """`generated`, for one line."""
        return english

    def gathered(self, scope: Scope, subject: Gathered, english: tuple[Block, ...]) -> tuple[Block, ...] | None:
        """The translation of a part of a passage. None if there is none, and its declarations' own texts must do."""
        return english


@frozen
class Shared:
    """The state that all passages share.

    `countable` has the enumerations whose members take an article, and `glossary` those with an entry. Wording nouns
    and conditions is mutually recursive, so it goes through the `noun` and `test` callbacks.
    """

    ruleset: Ruleset
    numbers: Mapping[str, str]
    countable: frozenset[str]
    glossary: frozenset[str]
    noun: Callable[[Scope, ex.Expression], Noun]
    test: Callable[[Scope, ex.Expression, bool], Condition]
    voice: Voice = ENGLISH
    columns: Mapping[str, ex.Attribute] = field(factory=dict)  # of profiles, by the names of their tables
    titled: frozenset[str] = frozenset()  # what has its name printed as a heading
    unprinted: frozenset[str] = frozenset()  # the bookkeeping
    reworded: Set[str] = frozenset()  # the rules whose `says` still holds
    unlinked: frozenset[str] = frozenset()  # the values and facts that have no sentence for a reference to lead to
    told_in_place: frozenset[str] = frozenset()  # the facts whose answers are listed where they are asked

    @cached_property
    def changed(self) -> frozenset[str]:
        """The attributes that rules change or spend."""
        declared = [*self.ruleset.events.values(), *self.ruleset.tracks.values()]
        spent = (cost.purse.name for action in self.ruleset.actions for cost in action.costs)
        return frozenset((*(each.attribute.name for each in find(declared, st.Change)), *spent))

    @cached_property
    def offered(self) -> frozenset[str]:
        """The actions that can be taken as reactions."""
        return frozenset(each.action for each in find([*self.ruleset.events.values()], st.Offer))


@frozen
class Scope:
    """`present` has the optional expressions known to be present. `focus` is the variable that a selection describes,
    which its conditions should have as their subject. `rolls` counts the passage's rolls, `results` has the
    names that its steps give, and `narrowed` has the arguments restricted to one kind.

    Steps are `simultaneous` if none sees another's changes. Arithmetic `is_enclosed` if it is inside a phrase for a
    number, such as a count, which more arithmetic could follow. `actor` is the argument whose friends and enemies are
    meant, and from which a distance is measured if it `is_from_actor`.
    A definition that `is_about_arguments` is of the very `arguments` that the passage has named."""

    shared: Shared
    names: Mapping[str, Noun] = field(factory=dict)
    present: tuple[ex.Expression, ...] = ()
    focus: ex.Variable | None = None
    rolls: int = 0
    results: frozenset[str] = frozenset()
    narrowed: Mapping[str, ty.Type] = field(factory=dict)
    simultaneous: bool = False
    is_enclosed: bool = False
    actor: str = ""
    arguments: tuple[str, ...] = ()
    is_from_actor: bool = False
    is_about_arguments: bool = False

    @property
    def ruleset(self) -> Ruleset:
        return self.shared.ruleset

    @property
    def numbers(self) -> Mapping[str, str]:
        return self.shared.numbers

    @property
    def voice(self) -> Voice:
        return self.shared.voice

    @property
    def translator(self) -> PassageTranslator:
        return self.voice if isinstance(self.voice, PassageTranslator) else PassageTranslator()

    @property
    def space(self) -> str:
        """`hex`, `square` or `area`"""
        return self.ruleset.board.space.noun if self.ruleset.board else ty.HEXES

    @property
    def previous(self) -> Noun:
        """The space that a step of a way leaves."""
        return Noun((f"the previous {self.space}",))

    @property
    def has_third_piece(self) -> bool:
        """Whether so many pieces have names that one cannot be left unsaid as "the other"."""
        named = {noun.referent.thing for noun in self.names.values() if noun.referent}
        return sum(each.is_piece for each in named) > 2

    def with_steps(self, root: object) -> Scope:
        """With what `root` rolls and names, which decides whether "the roll" and "the total" are unambiguous."""
        named = find(root, st.Let)
        results = frozenset(each.variable.name for each in named)
        return evolve(self, rolls=sum(each.rolled for each in named), results=results)

    def noun(self, expression: ex.Expression) -> Noun:
        return self.shared.noun(self, expression)

    def test(self, expression: ex.Expression, holds: bool = True) -> Condition:
        return self.shared.test(self, expression, holds)

    def bind(self, name: str, meaning: Noun | Entity) -> Scope:
        return evolve(self, names={**self.names, name: meaning if isinstance(meaning, Noun) else mention(meaning)})

    def assuming(self, test: ex.Expression | None) -> Scope:
        found = [part.subject for part in ex.parts("and", test) if isinstance(part, ex.Present)]
        return evolve(self, present=(*self.present, *found)) if found else self

    def with_parameters(self, parameters: tuple[Parameter, ...]) -> Scope:
        """Only the first piece is introduced by its kind: "a unit" fires at "a target". So is a sole hex."""
        names, types = dict(self.names), [each.type for each in parameters]
        for index, parameter in enumerate(parameters):
            thing = self.argument(parameter, parameters)
            is_lone_hex = parameter.type == ty.Space() and types.count(parameter.type) == 1
            kind = self.space if is_lone_hex else None if index and parameter.name not in self.narrowed else thing.kind
            names[parameter.name] = mention(evolve(thing, kind=kind))
        actor = next((each.name for each in parameters[:1] if isinstance(each.type, ty.Piece)), "")
        return evolve(self, names=names, actor=actor, arguments=tuple(each.name for each in parameters))

    def is_actor(self, node: ex.Expression) -> bool:
        return isinstance(variable := unwrapped(node), ex.Variable) and variable.name == self.actor

    def within(self, declared: Event | Value) -> Scope:
        """With its parameters. The two spaces of a way, or of its cost, are called the same in every way."""
        scope = self.with_parameters(declared.parameters)
        if not (declared.is_way if isinstance(declared, Event) else way_costing(declared, self.ruleset)):
            return scope
        here, next = (each.name for each in declared.parameters[-2:])
        entered = Entity("(entered)", f"next {self.space}", self.space, is_entered=True, is_site=True)
        return scope.bind(here, self.previous).bind(next, entered)

    def during(self, events: Sequence[Event]) -> Scope:
        """Knowing that there is an active side, if there is one whenever any of these happens."""
        clock = self.ruleset.clock
        if not (clock.turn and events and all(periods.has_active_side(clock, e, self.shared.offered) for e in events)):
            return self
        active = ex.Apply(ty.Maybe(self.ruleset.enumerations["side"]), "active side")
        return evolve(self, present=(*self.present, active))

    def argument(self, parameter: Parameter, among: Sequence[Parameter]) -> Entity:
        thing, first = self.thing(parameter.variable), among[0]
        if thing.is_piece and parameter.name != first.name and thing.role == self.kind_noun(first.type):
            # The first parameter may be called that too.
            return evolve(thing, role=f"other {thing.role}")
        if isinstance(ty.present(parameter.type), ty.Number) and thing.plural:
            return evolve(thing, role=f"number of {thing.role}", plural=False)
        return thing

    def thing(self, variable: ex.Variable, *, local: bool = False) -> Entity:
        type, role = self.narrowed.get(variable.name) or ty.present(variable.type), variable.noun or variable.name
        role = re.sub(r"^(the|an?) ", "", role)
        kind = self.kind_noun(type) if local or isinstance(type, ty.Piece) else None
        if len(role) == 1 and not local and isinstance(type, ty.Piece | ty.Point | ty.Space | ty.Number):
            label = f"{self.kind_noun(type)} {role.upper()}"
            return Entity(variable.name, label, is_piece=isinstance(type, ty.Piece), proper=True)
        if isinstance(type, ty.Point | ty.Site):
            place = self.kind_noun(type)
            role = "chosen" if role == "place" else _PREPOSITION_ADJECTIVES.get(role, role)
            is_place = role.endswith((place, "position", "location", "spot"))
            role = role if is_place else f"{role} {place}"
        elif role in _PREPOSITION_ADJECTIVES:
            role = f"{_PREPOSITION_ADJECTIVES[role]} {self.kind_noun(type)}"
        elif kind and not kind.endswith(role) and (role in words.MODIFIERS or words.is_adjective(role)):
            role = f"{role} {kind}"
        kinds = self.kind_noun(type, many=True) if kind else ""
        if local and kind and role not in (kind, f"other {kind}") and role.endswith(kind):
            kind, kinds = role, role.removesuffix(kind) + kinds
        is_piece = isinstance(type, ty.Piece)
        many = isinstance(type, ty.Several) or (not is_piece and not local and words.is_plural(role))
        return Entity(
            variable.name,
            role,
            kind,
            kinds,
            is_piece,
            many,
            local,
            pronoun=self.pronoun(type),
            is_site=isinstance(type, ty.Site),
        )

    def pronoun(self, type: ty.Type) -> str:
        """That of the nearest kind that declares one, if all of the type's kinds agree."""
        kinds = self.ruleset.kinds
        lineages = (kinds.lineage(name) for name in (type.kinds if isinstance(type, ty.Piece) else ()))
        found = {next(filter(None, (kinds[each].notes.pronoun for each in lineage)), "it") for lineage in lineages}
        return found.pop() if len(found) == 1 else "it"

    def kind_noun(self, type: ty.Type, *, many: bool = False) -> str:
        match ty.present(type):
            case ty.Piece(kinds):
                names = list(kinds)
            case ty.Enumeration(name):
                names = [name]
            case ty.Space():
                names = [self.space]
            case ty.Edge():
                names = ["hexside" if self.space == ty.HEXES else "border"]
            case ty.Route(way):
                names = [words.route_name(way)]
            case other:
                names = [{ty.Point: "point", ty.Shape: "shape", ty.Base: "base"}.get(other.__class__, "number")]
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
        return (f"{name} (", rule_link(number, name), ")") if number else (name,)

    def rules(self, names: Sequence[str]) -> Draft:
        """`the *long shot* rule (3.4)`. The name is emphasised, since it may be any kind of phrase."""
        marked = series([Emphasis((name,)) for name in names])
        return say("the {} {}{}", marked, "rules" if names[1:] else "rule", Cite(tuple(names), always=True))


def mention(thing: Entity, form: Form = "the") -> Noun:
    return Noun((Referent(thing, form),), thing.plural)


def introduced(noun: Noun) -> Noun:
    """`noun` as it is first mentioned."""
    return mention(noun.referent.thing, "a") if noun.referent else noun


def unwrapped(expression: ex.Expression) -> ex.Expression:
    """`expression` without the wrappers that the checker inserts, which are never worded."""
    while isinstance(expression, ex.Narrow | ex.Require | ex.Fit) or (
        isinstance(expression, ex.Round) and not expression.stated
    ):
        expression = expression.subject
    return expression


def variables(roots: Sequence[object]) -> set[str]:
    return {node.name for node in walk(list(roots)) if isinstance(node, ex.Variable)}
