"""Turns a model from z3 into the steps of an example, and plays them on the resolver."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

import z3
from attrs import Factory, define

from ruledsl.analysis.check.clock import Time
from ruledsl.analysis.check.expressions import answer
from ruledsl.analysis.check.run import Run
from ruledsl.analysis.check.solving import solve
from ruledsl.analysis.check.terms import (
    HOLDS,
    LINE,
    PIECE,
    RECTANGLE,
    TRUE,
    Course,
    Many,
    One,
    Outline,
    Term,
    Terms,
    Value,
    pack,
)
from ruledsl.analysis.check.world import World
from ruledsl.limits import DICE
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.boards import as_printed
from ruledsl.model.constants import wrapped
from ruledsl.model.ruleset import Event, Kind, Parameter
from ruledsl.model.scenarios import Scenario
from ruledsl.python.plain_data import plain
from ruledsl.runtime import shapes
from ruledsl.testing.dice import Loading, load_dice
from ruledsl.testing.examples import Player
from ruledsl.testing.harness import Game, Harness, arguments_of, choice_of, datum
from ruledsl.testing.moves import Fault, Tally
from ruledsl.testing.referee import Referee
from ruledsl.testing.starts import Start, start_of


def axiom_anchors(world: World, start: Time, arguments: Sequence[Value]) -> list[Term]:
    """Tautologies that bring in the axioms which a model needs if its pieces are to be set up."""
    piece = z3.Const("x0", PIECE)
    references = (each for kind in world.ruleset.kinds for each in kind.attributes if isinstance(each.type, ty.Piece))
    terms = [term for each in dict.fromkeys(references) for term in world.attribute(each)(piece)]
    terms += [term for value in arguments if isinstance(value, One) for term in value.parts]
    terms += [value.identity for value in arguments if isinstance(value, Many) and value.identity is not None]
    terms += [e.times((z3.IntVal(0),)) for e in arguments if isinstance(e, Many) and e.times]
    return [term == term for term in (*terms, *start.terms, world.scenario)]


def certainty(world: World) -> list[Term]:
    """What a model of an exact world must meet to be sure to be possible."""
    return [] if world.guesses_nothing is None else [world.guesses_nothing]


def models(world: World, tests: Sequence[Term]) -> Iterator[Any]:
    """One outside any scenario, whose own pieces can be in the way; one on the first map as it is printed; one on any
    printed map; one with edits; and last one with guesses."""
    no_scenario = [world.scenario == 0] if world.ruleset.scenarios else []
    first_map = [world.map == 0] if world.atlas.maps[1:] else []
    printed = [z3.Not(is_made) for _, is_made, _ in world.edits]
    printed += [known for each in world.reads if (known := world.printed(*each)[1]) is not TRUE]
    wishes = [each for each in (no_scenario, first_map, printed, certainty(world)) if each]
    for given_up in range(len(wishes) + 1):
        kept = (wish for each in wishes[given_up:] for wish in each)
        if (model := solve(world, [*tests, *kept], wants_model=True).model) is not None:
            yield model


def set_up(
    harness: Harness, run: Run, start: Time, model: Any, parameters: Sequence[Parameter], arguments: Sequence[Value]
) -> tuple[list[ck.Step], tuple[ex.Constant, ...], _Counterexample]:
    """The model's position and arguments. `start` is the time at which it stands."""
    counterexample = _Counterexample(run, model)
    scenario = counterexample.scenario
    steps = counterexample.position(start, start_of(harness.on(scenario.map), scenario.title) if scenario else None)
    pairs = zip(parameters, arguments, strict=True)
    given = (ex.Constant(each.type, counterexample.read(each.type, pack(each.type, value))) for each, value in pairs)
    return steps, tuple(given), counterexample


def example(
    harness: Harness, run: Run, start: Time, model: Any, action: Event, arguments: Sequence[Value]
) -> tuple[list[ck.Step], str | None]:
    """The steps that set up the model's position and take the action, if it can be set up; and their map."""
    steps, given, counterexample = set_up(harness, run, start, model, action.parameters, arguments)
    harness = harness.on(counterexample.title)
    dry_run = Referee(harness, harness.new_game())
    if Player(dry_run).play(steps):
        return [], None
    named = {
        each.name: plain(harness.ruleset, each.type, value.value)
        for each, value in zip(action.parameters, given, strict=True)
    }
    load_dice(dry_run.game, counterexample.dice())
    with suppress(harness.module.RuleError, harness.module.InputError):
        answers = partial(counterexample.answer, harness, dry_run.game)
        dry_run.game.resolve({"action": action.name, "args": named, "answers": answers})
    done = ck.Do(action.name, given, 1, dry_run.game.last_faces(), tuple(counterexample.choices))
    return [*steps, *counterexample.facts, done], counterexample.title


def play(
    harness: Harness, run: Run, start: Time, model: Any, action: Event, arguments: Sequence[Value], tally: Tally
) -> Fault | None:
    """The fault that the model's position meets, if it meets any. What takes part is added to `tally.fired`."""
    steps, map = example(harness, run, start, model, action, arguments)
    breach = Player(Referee(harness.on(map), harness.on(map).new_game(), tally.fired)).play(steps)
    if not breach or breach.code in ("failed-example", "illegal-position"):
        return None
    return Fault(breach, tuple(steps), map)


@define
class _Counterexample:
    run: Run
    model: Any
    pieces: dict[str, Term] = Factory(dict)
    facts: list[ck.Suppose] = Factory(list)
    choices: list[ex.Constant] = Factory(list)

    def value(self, term: Term) -> Any:
        found = self.model.eval(term, model_completion=True)
        if z3.is_bool(found):
            return z3.is_true(found)
        if z3.is_algebraic_value(found):
            found = found.approx(6)
        return ty.exact(Fraction(found.as_string())) if z3.is_int_value(found) or z3.is_rational_value(found) else found

    @property
    def map(self) -> int:
        world = self.run.world
        return int(self.value(world.map)) % len(world.atlas.maps)

    @property
    def scenario(self) -> Scenario | None:
        world = self.run.world
        return (None, *world.ruleset.scenarios)[int(self.value(world.scenario))]

    @property
    def title(self) -> str | None:
        map = self.run.world.atlas.maps[self.map]
        return map.title if map else None

    def read(self, type: ty.Type, terms: Terms) -> ex.Datum:
        values = [self.value(term) for term in terms]
        atlas = self.run.world.atlas
        match type:
            case ty.Maybe():
                return self.read(type.inner, terms[:-1]) if values[-1] else None
            case ty.Piece():
                return next((id for id, piece in self.pieces.items() if piece.eq(values[0])), "")
            case ty.Enumeration():
                return type.members[int(values[0]) % len(type.members)]
            case ty.Several(ty.Enumeration(members=members)):
                return tuple(member for member, times in zip(members, values, strict=True) for _ in range(times))
            case ty.Several(ty.Piece()):
                return tuple(id for id, piece in self.pieces.items() if self.value(HOLDS(terms[0], piece)))
            case ty.Space() | ty.Edge():
                return atlas.label(self.map, tuple(values)) or next(iter(atlas.sites(self.map, type)), "")
            case ty.Route():
                return self.read(ty.Space(), Course._make(terms).end)
            case ty.Base():
                return tuple(values) if min(values) > 0 else (max(values[0], 0),)
            case ty.Shape():
                shape = Outline._make(values)
                ends, build = (
                    ((shape.x, shape.y), (shape.end_x, shape.end_y)),
                    {LINE: shapes._line, RECTANGLE: shapes._rectangle},
                )
                return build[shape.form](*ends) if shape.form in build else shapes._circle(ends[0], shape.radius)
            case ty.Number() if type.facings:
                return wrapped(values[0], type)
            case ty.Number():
                least: ty.Exact = values[0] if type.low is None else max(values[0], type.low)
                return least if type.high is None else min(least, type.high)
        first: ex.Datum = values[0]
        return tuple(values) if values[1:] else first

    def position(self, start: Time, begun: Start | None) -> list[ck.Step]:
        """An example cannot take a scenario's pieces away, so they stand for the model's as far as they go."""
        world, ruleset = self.run.world, self.run.world.ruleset
        kinds: dict[str, Kind] = {}
        spare = {id: kind for id, kind, _ in begun.pieces if id not in begun.nameless} if begun else {}
        standing = set(spare)
        for piece in self.model.get_universe(PIECE) or ():
            if world.concrete and self.value(world.in_play(piece)):
                kind = world.concrete[self.value(world.kind(piece)) % len(world.concrete)]
                id = next((id for id, own in spare.items() if own == kind), f"{kind} #{len(kinds) + 1}")
                spare.pop(id, None)
                self.pieces[id], kinds[id] = piece, ruleset.kinds[kind]
        mentioned = {declaration.name() for declaration in self.model.decls()}
        steps: list[ck.Step] = [begun.step] if begun else []
        edits: list[ck.Edit] = []
        for id, kind in kinds.items():
            terms = {each: world.attribute(each)(self.pieces[id]) for each in kind.attributes}
            settings = tuple(
                (each, ex.Constant(each.type, self.read(each.type, held)))
                for each, held in terms.items()
                if not (each.default or id in standing) or any(term.decl().name() in mentioned for term in held)
            )
            if id in standing:
                edits += [ck.Edit(id, *setting) for setting in settings]
            else:
                steps.append(ck.Place(id, kind.name, settings))
        return [*steps, *edits, *self._terrain(), *self._clock(start)]

    def _clock(self, start: Time) -> Iterator[ck.SetClock]:
        """What a new game has already is left out, unless a sequence or a scenario may have made it otherwise."""
        ruleset = self.run.world.ruleset
        clock, is_plain = ruleset.clock, not (ruleset.clock.turn or self.scenario)
        sides = clock.sides if self.value(start.side.present) else ()
        for part, names, term in (("phase", clock.phases, start.phase), ("side", sides, start.side.term)):
            if names and ((index := self.value(term) % len(names)) or not is_plain):
                yield ck.SetClock(part, names[index])
        if (turn := self.value(start.turn)) > 1:
            yield ck.SetClock("turn", turn)

    def _terrain(self) -> list[ck.EditTerrain]:
        """The model's edits. Where an intricate map is not encoded, what the rules read may differ from it too."""
        world, found = self.run.world, {}
        edited = [(attribute, site) for attribute, is_made, site in world.edits if self.value(is_made)]
        for attribute, site in (*edited, *world.reads):
            cell, type = tuple(map(self.value, site)), world.site_of(attribute)
            if type and all(isinstance(each, int) for each in cell) and (label := world.atlas.label(self.map, cell)):
                value = self.read(attribute.type, world.attribute(attribute)(*map(z3.IntVal, cell)))
                if value != as_printed(world.atlas.maps[self.map], attribute, label):
                    found[label, attribute] = ck.EditTerrain(
                        ex.Constant(type, label), attribute, ex.Constant(attribute.type, value)
                    )
        return list(found.values())

    def dice(self) -> Loading:
        """The dice that were modelled. Rerolls and later rounds get fair ones."""
        faces: dict[str, list[ex.Datum]] = {}
        for path, die, count, terms in self.run.rolls:
            if self.value(path) and terms:
                shown = [self.read(die.face, (term,)) for term in terms]
                faces.setdefault(die.name, []).extend(shown if terms[1:] else shown * min(self.value(count), DICE))
        waiting = {name: iter(own) for name, own in faces.items()}

        def loading(name: str, possible: Sequence[Any], fair: list[Any]) -> list[Any]:
            wanted = (next(waiting.get(name, iter(())), face) for face in fair)
            return [face if face in possible else possible[0] for face in wanted]

        return loading

    def answer(self, harness: Harness, game: Game, question: Any) -> object:
        ruleset = self.run.world.ruleset
        if question.kind == "choice":
            wanted = [self.read(type, terms) for path, type, terms in self.run.choices if self.value(path)]
            options = [datum(option) for option in question.options]
            choice = next((option for option in wanted[len(self.choices) :] + wanted if option in options), options[0])
            self.choices.append(choice_of(harness, game, question.options[options.index(choice)]))
            return choice
        fact = ruleset.facts[question.name]
        given = arguments_of(fact, question)
        result = ex.Constant(
            fact.type, self.read(fact.type, answer(self.run, fact, [self._term(each) for each in given]))
        )
        self.facts.append(ck.Suppose(fact.name, given or None, result))
        return plain(ruleset, result.type, result.value)

    def _term(self, constant: ex.Constant) -> Value:
        if isinstance(constant.type, ty.Several) and isinstance(constant.type.item, ty.Piece):
            return One((z3.Int("any set"),))
        if isinstance(ty.present(constant.type), ty.Piece) and isinstance(constant.value, str):
            return One((self.pieces.get(constant.value, z3.Const("new", PIECE)),))
        return self.run.world.constant(constant.type, constant.value)
