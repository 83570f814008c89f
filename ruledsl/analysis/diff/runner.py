"""Runs a game under one of the two rulesets, taking its dice and answers from a situation."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from random import Random
from typing import Any, cast

from attrs import Factory, define, evolve, frozen

from ruledsl.analysis.diff.sides import OMITTED, QUANTILES, Side, Situation, Unrepresentable, ids_in, unordered
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import PILE_ORDER, Ruleset
from ruledsl.python.plain_data import plain
from ruledsl.testing.harness import Game, arguments_of, datum, kinds_in
from ruledsl.testing.runs import Plain

IN_PLAY = "in play"

# Generates an answer of the given type, for a game in progress.
AnswerGenerator = Callable[[Side, Game, ty.Type], ex.Datum]


@frozen
class Outcome:
    """`status` is `done`, `refused` or `failed`, and `steps` reproduce it in an example. If it is refused and has a
    `failure`, that names an argument whose value the action does not accept. `omitted` names the arguments that were
    left to their defaults."""

    status: str
    result: Plain
    steps: tuple[ck.Step, ...]
    failure: str = ""
    omitted: tuple[str, ...] = ()

    @property
    def action(self) -> ck.Do:
        step = self.steps[-1]
        assert isinstance(step, ck.Do)
        return step

    @property
    def bad_arg(self) -> str:
        return self.failure if self.status == "refused" else ""

    def routes(self) -> list[Plain]:
        """The steps that tell each route that was given or followed."""
        return [step for step in self.result["steps"] if step["step"] == "route"]

    def rules(self) -> set[str]:
        """The names of the rules, values and events that took part."""
        refusing = {reason["rule"] for reason in self.result.get("reasons", ())}
        return refusing.union(*map(names_in, self.result["steps"]))


def names_in(step: Plain) -> list[str]:
    return [*(step[key] for key in ("rule", "by", "value", "event", "way") if key in step), *step.get("rules", ())]


def quantile_at(given: Sequence[int | str], index: int) -> int:
    quantile = given[index] if index < len(given) else None
    return quantile if isinstance(quantile, int) else Random(f"{index} {given}").randrange(QUANTILES)


def face_at(given: Sequence[int | str], index: int, faces: Sequence[int | str]) -> int | str:
    listed = given[index] if index < len(given) else None
    if isinstance(listed, str) and (same := [face for face in faces if str(face) == listed]):
        return same[0]
    return faces[quantile_at(given, index) * len(faces) // QUANTILES]


@define
class Runner:
    """One side's game. `rollers` has the rule that rolled each die of the last action, and `givens` the edits made
    before that action. Each result includes the views of the `viewers`."""

    side: Side
    game: Game
    generate: AnswerGenerator | None
    rollers: list[str] = Factory(list)
    givens: list[ck.Step] = Factory(list)
    viewers: list[str] = Factory(list)

    @classmethod
    def set_up(cls, side: Side, situation: Situation, generate: AnswerGenerator | None) -> Runner:
        steps, ruleset = side.setup(situation), side.ruleset
        pieces, clock = _piece_records(ruleset, steps), _clock_settings(steps)
        if is_begun := bool(steps) and isinstance(steps[0], ck.Begin):
            (game := side.begun(steps[0])[0].copy()).place(pieces)
        else:
            position = {"pieces": pieces, "clock": {} if ruleset.clock.turn else clock}
            game = side.game_class.from_dict(position | ({"map": side.map.title} if side.map.title else {}), seed=0)
        if is_begun or ruleset.clock.turn:
            _set_clock(game, clock)
        _edit(ruleset, game, steps)
        try:
            if (ruleset.properties or ruleset.tracks) and side.harness.broken(game):
                raise Unrepresentable
        except side.harness.module.RuleError:
            raise Unrepresentable from None
        return cls(side, game, generate)

    def take(
        self, step: ck.Do, earlier: list[ck.Step], choices: list[ex.Constant], reserved: Mapping[str, list[int]] = {}
    ) -> Outcome:
        """Takes the action. Generated answers to facts are appended to `earlier`, and choices to `choices`. `reserved`
        gives, for each rule, the indexes of the quantiles that its dice must use."""
        side, own = self.side, self.side.own_action(step)
        faces: list[int | str] = []
        chosen: list[int] = []
        facts: list[ck.Step] = []
        indexes = {rule: iter(places) for rule, places in reserved.items()}
        first_free = sum(map(len, reserved.values()))

        def roll(options: Sequence[int | str], rule: str) -> int | str:
            at = next(indexes.get(side.name(rule), iter(())), first_free + len(faces))
            self.rollers.append(side.name(rule))
            faces.append(face_at(step.dice, at, options))
            return faces[-1]

        def answer(question: Any) -> object:
            if question.kind == "fact":
                facts.append(supposed := self._answer_fact(question, earlier))
                return plain(side.ruleset, supposed.answer.type, supposed.answer.value)
            options = [str(datum(each)) for each in question.options]
            if not any(at not in chosen and each.value in options for at, each in enumerate(choices)):
                # The same quantile picks the same index, so both rulesets take an option that is only renamed.
                pick = options[quantile_at(step.dice, len(chosen)) // 2 % len(options)]
                type = ty.Piece(()) if pick in self.game.pieces else side.site(pick) or ty.Enumeration("", ())
                choices.append(ex.Constant(type, pick))
            chosen.append(next(at for at, each in enumerate(choices) if at not in chosen and each.value in options))
            return choices[chosen[-1]].value

        self.game.roller, self.rollers = roll, []
        pairs = zip(side.ruleset.events[own.action].parameters, own.arguments, strict=True)
        request = {
            "action": own.action,
            "args": {each.name: _given(side.ruleset, value) for each, value in pairs},
            "answers": answer,
        }
        omitted = tuple(each.name for each, given in side.arguments(step) if given == OMITTED)
        module, viewers = side.harness.module, [each for each in self.viewers if each in self.players()]
        try:
            result, failure = self.game.resolve(request | ({"views": viewers} if viewers else {})), ""
        except module.RuleError as error:
            if viewers:  # the error may come from a view alone
                return evolve(self, viewers=[]).take(step, earlier, choices, reserved)
            result, failure = {"status": "failed", "steps": (), "effects": ()}, str(error)
        except module.InputError:
            if not (bad_arg := self._find_bad_arg(own)):
                raise
            result, failure = {"status": "refused", "steps": (), "effects": (), "reasons": ()}, bad_arg
        played = evolve(own, dice=tuple(faces), answers=tuple(choices[at] for at in chosen))
        return Outcome(result["status"], result, (*self.givens, *facts, played), failure, omitted)

    def _find_bad_arg(self, action: ck.Do) -> str:
        """The name of an argument whose value the action does not accept, or "". Unknown pieces are not checked."""
        for each, given in zip(self.side.ruleset.events[action.action].parameters, action.arguments, strict=True):
            type, value = ty.present(each.type), given.value
            if value is None:
                fits = type is not each.type
            elif kinds := ty.kinds_in(type):
                pieces = filter(None, map(self.game.pieces.get, ids_in(given)))
                fits = all(self.side.ruleset.kinds.is_a(piece.kind, kinds) for piece in pieces)
            elif isinstance(type, ty.Number) and isinstance(value, int | Fraction):
                is_within = (type.low is None or value >= type.low) and (type.high is None or value <= type.high)
                fits = is_within and not (type.whole and value.denominator > 1)
                fits = fits and (not type.facings or value % 360 in type.facings)
            elif isinstance(type, ty.Site | ty.Route):
                fits = all(self.side.site(str(each)) for each in (value if isinstance(value, tuple) else (value,)))
            else:
                fits = not isinstance(type, ty.Enumeration) or value in type.members
            if not fits:
                return each.name
        return ""

    def players(self) -> list[str]:
        """The players from whom this ruleset may hide something."""
        type = self.side.players
        if isinstance(type, ty.Piece):
            return [id for id, each in self.game.pieces.items() if self.side.ruleset.kinds.is_a(each.kind, type.kinds)]
        return list(self.side.ruleset.clock.sides) if type else []

    def apply_givens(self, steps: Situation) -> None:
        """Applies the `given` lines that an example has between two actions."""
        own = [each for each in self.side.setup(steps) if isinstance(each, ck.Place | ck.SetClock)]
        if pieces := _piece_records(self.side.ruleset, own):
            self.game.place(pieces)
        _set_clock(self.game, _clock_settings(own))
        self.givens = [*own, *self.side.edits(steps, kinds_in(self.game))]
        _edit(self.side.ruleset, self.game, self.givens)

    def _answer_fact(self, question: Any, earlier: list[ck.Step]) -> ck.Suppose:
        """The answer to a fact, in this side's names and units."""
        side, fact = self.side, self.side.ruleset.facts[question.name]
        own = arguments_of(fact, question)
        name, given = side.name(fact.name), tuple(side.shared(each.type, each.value) for each in own)
        for step in reversed(earlier):
            if isinstance(step, ck.Suppose) and step.fact == name and _covers(step, given):
                return ck.Suppose(fact.name, (step.arguments and own) or None, side.own(fact.type, step.answer))
        if not self.generate:
            raise Unrepresentable
        value = self.generate(side, self.game, fact.type)
        earlier.append(ck.Suppose(name, given or None, side.shared(fact.type, value)))
        return ck.Suppose(fact.name, own or None, ex.Constant(fact.type, value))

    def value(self, id: str, name: str) -> object:
        """An attribute's value in a situation's units, or `NotImplemented` if its holder or it is missing."""
        if not (found := stored(self.side, self.game, id, name)):
            return NotImplemented
        if name == PILE_ORDER:  # only its place among the others counts
            orders = {
                each: own[1].value
                for each in self.game.pieces
                if (own := stored(self.side, self.game, each, name)) and own[0] == found[0]
            }
            return sorted(orders, key=lambda each: cast(int, orders[each])).index(id)
        return unordered(found[0].type, self.side.shared(found[0].type, found[1].value).value)


def stored(side: Side, game: Game, id: str, name: str) -> tuple[ex.Attribute, ex.Constant] | None:
    """An attribute of a piece, a space or an edge with its value, if the game has it."""
    piece = game.pieces.get(id)
    if not (attribute := side.attribute(id, name, piece and piece.kind)):
        return None
    holder = piece or (game.edge(*id.split("/")) if "/" in id else game.space(id))
    value = next(datum(getattr(holder, slot)) for slot, field in holder._fields.items() if field.name == name)
    return attribute, ex.Constant(attribute.type, value)


def _given(ruleset: Ruleset, constant: ex.Constant) -> object:
    """A resolver takes most values as the model holds them, which is quicker than plain data."""
    is_outline = isinstance(ty.present(constant.type), ty.Shape | ty.Base)
    return plain(ruleset, constant.type, constant.value) if is_outline else constant.value


def _edit(ruleset: Ruleset, game: Game, steps: Sequence[ck.Step]) -> None:
    for step in steps:
        if isinstance(step, ck.Edit):
            game.suppose(step.piece, step.attribute.name, _given(ruleset, step.value))
        elif isinstance(step, ck.EditTerrain):
            game.suppose(step.site.value, step.attribute.name, _given(ruleset, step.value), "place")


def _piece_records(ruleset: Ruleset, steps: Sequence[ck.Step]) -> dict[str, Plain]:
    return {
        step.piece: {"kind": step.kind, **{each.name: _given(ruleset, value) for each, value in step.settings}}
        for step in steps
        if isinstance(step, ck.Place)
    }


def _clock_settings(steps: Sequence[ck.Step]) -> dict[str, int | str]:
    return {step.part: step.value for step in steps if isinstance(step, ck.SetClock)}


def _set_clock(game: Game, parts: Mapping[str, int | str]) -> None:
    """A sequence that has no such moment would move to another."""
    for part, value in parts.items():
        game.set_clock(part, value)
    if any(getattr(game, part) != value for part, value in parts.items()):
        raise Unrepresentable


def _covers(step: ck.Suppose, given: Sequence[ex.Constant]) -> bool:
    """Whether `step` answers for these arguments, ignoring any that the fact has gained, lost or reordered."""
    if step.arguments is None:
        return True
    if [each.type.__class__ for each in step.arguments] == [each.type.__class__ for each in given]:
        return all(one.value == other.value for one, other in zip(step.arguments, given, strict=True))
    ours, theirs = ({each.value for each in some} for some in (step.arguments, given))
    return ours <= theirs or theirs <= ours
