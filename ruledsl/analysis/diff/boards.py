"""A game under one of the two rulesets, which takes its dice and answers from a situation."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from random import Random
from typing import Any

from attrs import Factory, define, evolve, frozen

from ruledsl.analysis.diff.sides import LUCK, OMITTED, Foreign, Side, Situation
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.python.plain_data import plain
from ruledsl.testing.harness import Game, arguments_of, datum
from ruledsl.testing.runs import Plain

IN_PLAY = "in play"

# Makes up an answer of the type, for a game under way.
Inventor = Callable[[Side, Game, ty.Type], ex.Datum]


@frozen
class Outcome:
    """`status` is `done`, `refused` or `failed`, and `steps` would bring it about in an example. An action that is
    refused with a `failure` does not take what it was given for the argument of that name. `omitted` names the
    arguments that were left to their defaults."""

    status: str
    result: Plain
    steps: tuple[ck.Step, ...]
    failure: str = ""
    omitted: tuple[str, ...] = ()

    @property
    def misfit(self) -> str:
        return self.failure if self.status == "refused" else ""

    def rules(self) -> set[str]:
        """The names of all that took part."""
        refusing = {reason["rule"] for reason in self.result.get("reasons", ())}
        return refusing.union(*map(names_in, self.result["steps"]))


def names_in(step: Plain) -> list[str]:
    return [*(step[key] for key in ("rule", "by", "value", "event") if key in step), *step.get("rules", ())]


def luck_at(given: Sequence[int | str], index: int) -> int:
    luck = given[index] if index < len(given) else None
    return luck if isinstance(luck, int) else Random(f"{index} {given}").randrange(LUCK)


def face_at(given: Sequence[int | str], index: int, faces: Sequence[int | str]) -> int | str:
    listed = given[index] if index < len(given) else None
    if isinstance(listed, str) and (same := [face for face in faces if str(face) == listed]):
        return same[0]
    return faces[luck_at(given, index) * len(faces) // LUCK]


@define
class Board:
    """A game of one side. `rollers` has the rule that rolled each die of the last action, and `givens` the changes that
    were made before it. A result has the views of the `viewers`."""

    side: Side
    game: Game
    invent: Inventor | None
    rollers: list[str] = Factory(list)
    givens: list[ck.Step] = Factory(list)
    viewers: list[str] = Factory(list)

    @classmethod
    def set_up(cls, side: Side, situation: Situation, invent: Inventor | None) -> Board:
        steps, ruleset = side.setup(situation), side.ruleset
        game = side.game_class.from_dict({"pieces": _records(steps), "clock": _clock(steps)}, seed=0)
        try:
            if (ruleset.properties or ruleset.tracks) and side.harness.broken(game):
                raise Foreign
        except side.harness.module.RuleError:
            raise Foreign from None
        return cls(side, game, invent)

    def take(
        self, step: ck.Do, earlier: list[ck.Step], choices: list[ex.Constant], lent: Mapping[str, list[int]] = {}
    ) -> Outcome:
        """Adds the facts that it makes up to `earlier`, and the choices to `choices`. `lent` has the places in the
        luck that are kept for each rule."""
        side, deed = self.side, self.side.deed(step)
        faces: list[int | str] = []
        chosen: list[int] = []
        told: list[ck.Step] = []
        kept = {rule: iter(places) for rule, places in lent.items()}
        spare = sum(map(len, lent.values()))

        def roll(options: Sequence[int | str], rule: str) -> int | str:
            at = next(kept.get(side.name(rule), iter(())), spare + len(faces))
            self.rollers.append(side.name(rule))
            faces.append(face_at(step.dice, at, options))
            return faces[-1]

        def answer(question: Any) -> object:
            if question.kind == "fact":
                told.append(supposed := self._fact(question, earlier))
                return plain(side.ruleset, supposed.answer.type, supposed.answer.value)
            options = [str(datum(each)) for each in question.options]
            if not any(at not in chosen and each.value in options for at, each in enumerate(choices)):
                # The same luck takes the same place among the options, so one that is only renamed is taken by both.
                pick = options[luck_at(step.dice, len(chosen)) // 2 % len(options)]
                choices.append(ex.Constant(ty.Piece(()) if pick in self.game.pieces else ty.Enumeration("", ()), pick))
            chosen.append(next(at for at, each in enumerate(choices) if at not in chosen and each.value in options))
            return choices[chosen[-1]].value

        self.game.roller, self.rollers = roll, []
        pairs = zip(side.ruleset.events[deed.action].parameters, deed.arguments, strict=True)
        request = {"action": deed.action, "args": {each.name: value.value for each, value in pairs}, "answers": answer}
        omitted = tuple(each.name for each, given in side.arguments(step) if given == OMITTED)
        module, viewers = side.harness.module, [each for each in self.viewers if each in self.players()]
        try:
            result, failure = self.game.resolve(request | ({"views": viewers} if viewers else {})), ""
        except module.RuleError as error:
            if viewers:  # it may be only a view that fails
                return evolve(self, viewers=[]).take(step, earlier, choices, lent)
            result, failure = {"status": "failed", "steps": (), "effects": ()}, str(error)
        except module.InputError:
            if not (misfit := self._misfit(deed)):
                raise
            result, failure = {"status": "refused", "steps": (), "effects": (), "reasons": ()}, misfit
        done = evolve(deed, dice=tuple(faces), answers=tuple(choices[at] for at in chosen))
        return Outcome(result["status"], result, (*self.givens, *told, done), failure, omitted)

    def _misfit(self, deed: ck.Do) -> str:
        """The name of an argument that the action does not take. One that is no piece here is no such thing."""
        for each, given in zip(self.side.ruleset.events[deed.action].parameters, deed.arguments, strict=True):
            type, value = ty.present(each.type), given.value
            if value is None:
                fits = type is not each.type
            elif isinstance(type, ty.Piece):
                piece = self.game.pieces.get(value)
                fits = not piece or self.side.ruleset.kinds.is_a(piece.kind, type.kinds)
            elif isinstance(type, ty.Number) and isinstance(value, int | Fraction):
                is_within = (type.low is None or value >= type.low) and (type.high is None or value <= type.high)
                fits = is_within and not (type.whole and value.denominator > 1)
            else:
                fits = not isinstance(type, ty.Enumeration) or value in type.members
            if not fits:
                return each.name
        return ""

    def players(self) -> list[str]:
        """Those from whom this ruleset may hide something."""
        type = self.side.players
        if isinstance(type, ty.Piece):
            return [id for id, each in self.game.pieces.items() if self.side.ruleset.kinds.is_a(each.kind, type.kinds)]
        return list(self.side.ruleset.clock.sides) if type else []

    def give(self, steps: Situation) -> None:
        """Makes the changes that an example makes between two actions."""
        own = self.side.setup(steps)
        self.givens = [*own]
        if pieces := _records(own):
            self.game.place(pieces)
        for part, value in _clock(own).items():
            self.game.set_clock(part, value)
        for step in (each for each in steps if isinstance(each, ck.Edit) and each.piece in self.game.pieces):
            if attribute := self.side.ruleset.kinds[self.game.pieces[step.piece].kind].attribute(step.attribute.name):
                self.givens.append(edit := ck.Edit(step.piece, attribute, self.side.own(attribute.type, step.value)))
                self.game.suppose(step.piece, attribute.name, edit.value.value)

    def _fact(self, question: Any, earlier: list[ck.Step]) -> ck.Suppose:
        """The answer in this side's terms."""
        side, fact = self.side, self.side.ruleset.facts[question.name]
        own = arguments_of(fact, question)
        name, given = side.name(fact.name), tuple(side.shared(each.type, each.value) for each in own)
        for step in reversed(earlier):
            if isinstance(step, ck.Suppose) and step.fact == name and _covers(step, given):
                return ck.Suppose(fact.name, (step.arguments and own) or None, side.own(fact.type, step.answer))
        if not self.invent:
            raise Foreign
        value = self.invent(side, self.game, fact.type)
        earlier.append(ck.Suppose(name, given or None, side.shared(fact.type, value)))
        return ck.Suppose(fact.name, own or None, ex.Constant(fact.type, value))

    def value(self, id: str, name: str) -> object:
        """An attribute as a situation would hold it, or `NotImplemented` if there is no such thing here."""
        piece = self.game.pieces.get(id)
        if not piece or not (attribute := self.side.ruleset.kinds[piece.kind].attribute(name)):
            return NotImplemented
        value = self.side.shared(attribute.type, current(piece, name)).value
        return frozenset(value) if isinstance(attribute.type, ty.Several) and isinstance(value, tuple) else value


def _records(steps: Sequence[ck.Step]) -> dict[str, Plain]:
    return {
        step.piece: {"kind": step.kind, **{each.name: value.value for each, value in step.settings}}
        for step in steps
        if isinstance(step, ck.Place)
    }


def _clock(steps: Sequence[ck.Step]) -> dict[str, int | str]:
    return {step.part: step.value for step in steps if isinstance(step, ck.SetClock)}


def current(piece: Any, name: str) -> ex.Datum:
    return next(datum(getattr(piece, slot)) for slot, field in piece._fields.items() if field.name == name)


def _covers(step: ck.Suppose, given: Sequence[ex.Constant]) -> bool:
    """A fact that has gained, lost or shuffled its arguments keeps its answer for those that are left."""
    if step.arguments is None:
        return True
    if [each.type.__class__ for each in step.arguments] == [each.type.__class__ for each in given]:
        return all(one.value == other.value for one, other in zip(step.arguments, given, strict=True))
    ours, theirs = ({each.value for each in some} for some in (step.arguments, given))
    return ours <= theirs or theirs <= ours
