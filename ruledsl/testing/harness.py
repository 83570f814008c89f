"""A ruleset's resolver, loaded together with the conditions of its examples and properties."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from types import ModuleType
from typing import Any

from attrs import evolve, field, frozen

from ruledsl.ir.lowering.scope import variables_of
from ruledsl.ir.program import Probe, Program, lower
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Fact, Ruleset, Track
from ruledsl.prose.phrasebook import Phrasebook
from ruledsl.python.loading import load
from ruledsl.python.module import source
from ruledsl.python.plain_data import plain
from ruledsl.testing.evidence import Wanted, wanted

Game = Any  # an instance of a generated class
Answerer = Callable[[Any], object]


class Unanswered(Exception):
    """A condition asks a fact that nobody has answered."""


def no_answers(question: Any) -> object:
    raise Unanswered(question.text)


@frozen
class Check:
    """A claim of the property `owner`, or that the track `owner` agrees with its counter. `method` evaluates it."""

    owner: str
    claim: ck.Claim
    method: str
    is_track: bool = False


@frozen
class Harness:
    ruleset: Ruleset
    module: ModuleType
    checks: tuple[Check, ...]
    expectations: Mapping[ck.Expect, str]
    examples_only: bool = False  # it only plays a book's examples, and skips the resolver's own invariants
    evidence: Wanted = field(factory=dict, eq=False)  # for those examples
    map: str | None = None  # the title of the one that its games are on, if not the first
    starts: dict[str, Any] = field(factory=dict, eq=False)  # a cache of how each scenario starts
    printed: dict[str | None, Game] = field(factory=dict, eq=False)  # a cache of a new game on each map

    def on(self, map: str | None) -> Harness:
        return evolve(self, map=map)

    def new_game(self) -> Game:
        """A game with only the map's own pieces, and the same dice every time."""
        return self.module._TestGame(seed=0, **({"map": self.map} if self.map else {}))

    def broken(self, game: Game) -> list[Check]:
        """The invariants that `game` violates."""
        invariants = (check for check in self.checks if check.claim.after is None)
        return [check for check in invariants if not game.probe(check.method, no_answers, recall=False)]


def harness(
    ruleset: Ruleset, phrases: Phrasebook, program: Program | None = None, only: Sequence[ck.Example] | None = None
) -> Harness:
    """`program` saves lowering these rules again. With `only`, it serves just to run those examples."""
    probes: dict[str, Probe] = {}

    def probe(rule: str, parameters: tuple[ex.Variable, ...], condition: ex.Expression) -> str:
        name = f"_probe__{len(probes)}"
        probes[name] = Probe(rule, parameters, condition)
        return name

    examples = ruleset.examples if only is None else only
    taken = {step.action for example in examples for step in example.steps if isinstance(step, ck.Do)}
    checks = [
        Check(name, claim, probe(name, (), claim.condition), name in ruleset.tracks)
        for name, claim in standing_claims(ruleset)
    ]
    for declared in ruleset.properties:
        for claim in declared.claims:
            if claim.after and (only is None or claim.after in taken):
                given = variables_of(ruleset.events[claim.after].parameters)
                checks.append(Check(declared.name, claim, probe(declared.name, given, claim.condition)))
    expects = dict.fromkeys(step for example in examples for step in example.steps if isinstance(step, ck.Expect))
    expectations = {step: probe("expect", step.pieces, step.condition) for step in expects}
    asked = dict.fromkeys(each for example in only or () for each in wanted(ruleset, example))
    evidence = {each: probe("example", *each) for each in asked}
    program = program or lower(ruleset, phrases)
    module = load(source(program, program.probes(probes)))
    return Harness(ruleset, module, tuple(checks), expectations, examples_only=only is not None, evidence=evidence)


def standing_claims(ruleset: Ruleset) -> list[tuple[str, ck.Claim]]:
    """The invariants of a legal position, each with the name of its property or track."""
    claims = [(each.name, claim) for each in ruleset.properties for claim in each.claims if not claim.after]
    for track in ruleset.tracks.values():
        if invariant := _track_invariant(ruleset, track):
            claims.append((track.name, ck.Claim(invariant, ruleset.places[track.name])))
    return claims


def datum(value: Any) -> ex.Datum:
    """A value from the resolver, as the model would hold it."""
    return tuple(map(datum, value)) if isinstance(value, tuple | list) else getattr(value, "id", value)


def values_of(holder: Any) -> dict[str, ex.Datum]:
    """The attributes of a piece or a place of the resolver, by name."""
    return {own.name: datum(getattr(holder, slot)) for slot, own in holder._fields.items()}


def settings_of(ruleset: Ruleset, piece: Any) -> dict[ex.Attribute, ex.Datum]:
    values = values_of(piece)
    return {each: values[each.name] for each in ruleset.kinds[piece.kind].attributes}


def choice_of(harness: Harness, game: Game, option: object) -> ex.Constant:
    """An option of a choice, with as much of its type as is needed to write it."""
    answer, board = str(datum(option)), harness.ruleset.board
    if isinstance(option, harness.module.Piece):
        return ex.Constant(ty.Piece(()), answer)
    is_edge = board and "/" in answer and answer in game._graph.edges
    return ex.Constant(board.edge if board and is_edge else ty.Enumeration("answer", ()), answer)


def arguments_of(fact: Fact, question: Any) -> tuple[ex.Constant, ...]:
    """The arguments of the resolver's question, as constants."""
    return tuple(ex.Constant(each.type, datum(question.arguments[each.name])) for each in fact.parameters)


def is_about(ruleset: Ruleset, given: ck.Suppose, question: Mapping[str, Any]) -> bool:
    """Whether it is given for the arguments of a plain-data question. An end stands for any route that leads there."""

    def fits(constant: ex.Constant, asked: object) -> bool:
        own = plain(ruleset, constant.type, constant.value)
        is_route = isinstance(ty.present(constant.type), ty.Route)
        return own == asked or (is_route and isinstance(asked, list) and own == asked[-1])

    return all(map(fits, given.arguments or (), question["args"].values()))


def kinds_in(game: Game) -> dict[str, str]:
    """The kind of each piece in play, by id."""
    return {id: piece.kind for id, piece in game.pieces.items()}


def _track_invariant(ruleset: Ruleset, track: Track) -> ex.Expression | None:
    piece = track.subject

    def compare(attribute: ex.Attribute, operator: str, value: ex.Constant) -> ex.Expression:
        return ex.Compare(ty.YES_NO, ex.Read(attribute.type, piece, attribute), operator, value)

    tests = (
        ex.joined("or", compare(track.counter, "<", ex.Constant(ty.WHOLE, count)), compare(attribute, ">=", status))
        for count, attribute, status in track.marks
    )
    test = ex.joined("and", *tests)
    others = tuple(
        kind.name for kind in ruleset.kinds.under((track.kind,)) if kind.attribute(track.counter.name) != track.counter
    )
    own = ex.negation(ex.is_kind(piece, others)) if others else None
    return ex.Quantified(ty.YES_NO, "every", ex.Query(ty.Several(piece.type), piece, None, own), test) if test else None
