"""Plays one situation under both rulesets, up to the first action that comes out differently."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any

from attrs import Factory, define, evolve, frozen

from ruledsl.analysis.diff.sides import LUCK, Foreign, Side, Situation
from ruledsl.model import checks as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.proving.harness import Game, datum
from ruledsl.proving.runs import Plain
from ruledsl.resolver.plain import plain

# Makes up an answer of the type, for a game under way.
Inventor = Callable[[Side, Game, ty.Type], ex.Datum]
IN_PLAY = "in play"


@frozen
class Outcome:
    """`status` is `done`, `refused` or `failed`, and `steps` would bring it about in an example."""

    status: str
    result: Plain
    steps: tuple[ck.Step, ...]
    failure: str = ""

    def rules(self) -> set[str]:
        """The names of all that took part."""
        refusing = {reason["rule"] for reason in self.result.get("reasons", ())}
        return refusing.union(*map(names_in, self.result["steps"]))


def names_in(step: Plain) -> list[str]:
    return [*(step[key] for key in ("rule", "by", "value", "event") if key in step), *step.get("rules", ())]


@frozen
class Symptom:
    """One way in which two outcomes differ. Its sort is `status`, `attribute`, `clock`, `winners` or `chooser`."""

    sort: str
    name: str = ""
    rules: frozenset[str] = frozenset()


@frozen
class Trial:
    """`situation` ends with the action that differs, if one does, and has every answer that was asked for.
    `outcomes` has the old and the new of each action, and `apart` the pieces and attributes that they leave unlike."""

    situation: Situation
    outcomes: tuple[tuple[Outcome, Outcome], ...]
    symptoms: tuple[Symptom, ...]
    apart: tuple[tuple[str, str], ...]
    games: tuple[Game, Game]


def attempt(both: tuple[Side, Side], situation: Situation, invent: Inventor | None = None) -> Trial | None:
    """None if it is no situation of both rulesets, or if it asks for a fact and there is nobody to `invent` it."""
    try:
        tables = _Table.set_up(both[0], situation, invent), _Table.set_up(both[1], situation, invent)
        return _play(tables, situation)
    except (Foreign, both[0].harness.module.InputError, both[1].harness.module.InputError):
        return None


def _play(tables: tuple[_Table, _Table], situation: Situation) -> Trial:
    old, new = tables
    games, steps, outcomes = (old.game, new.game), list[ck.Step](), []
    for step in situation:
        if not isinstance(step, ck.Do):
            steps.append(step)
            continue
        # The first to choose may take an option that the other lacks, so neither is always first.
        choices, is_new_first = list(step.answers), _luck(step.dice, 0) % 2
        taken = {id(each): each.take(step, steps, choices) for each in (tables[::-1] if is_new_first else tables)}
        before, after = taken[id(old)], taken[id(new)]
        symptoms, apart = _differences(tables, before, after)
        if symptoms and _is_only_the_order_of_dice(tables, step, steps, choices, before, after):
            symptoms, apart = (), ()
        steps.append(evolve(step, answers=tuple(choices)))
        outcomes.append((before, after))
        if symptoms or before.status == "failed":
            return Trial(tuple(steps), tuple(outcomes), symptoms, apart, games)
    return Trial(tuple(steps), tuple(outcomes), (), (), games)


def _is_only_the_order_of_dice(
    tables: tuple[_Table, _Table],
    step: ck.Do,
    steps: list[ck.Step],
    choices: list[ex.Constant],
    before: Outcome,
    after: Outcome,
) -> bool:
    """Whether the difference goes when each rule gets the dice that it had under the old rules."""
    old, new = tables
    if (before.status, after.status) != ("done", "done") or all(map(str.__eq__, old.rollers, new.rollers)):
        return False
    new.game.undo()
    lent = {rule: [at for at, each in enumerate(old.rollers) if each == rule] for rule in old.rollers}
    again = new.take(step, steps, choices, lent)
    if not _differences(tables, before, again)[0]:
        return True
    if again.status == "done":
        new.game.undo()
    new.take(step, steps, choices)
    return False


def _luck(given: Sequence[int | str], index: int) -> int:
    return int(given[index]) if index < len(given) else Random(index + sum(map(int, given))).randrange(LUCK)


@define
class _Table:
    """A game of one side. `rollers` has the rule that rolled each die of the last action."""

    side: Side
    game: Game
    invent: Inventor | None
    rollers: list[str] = Factory(list)

    @classmethod
    def set_up(cls, side: Side, situation: Situation, invent: Inventor | None) -> _Table:
        steps, ruleset = side.setup(situation), side.ruleset
        pieces: dict[str, Plain] = {
            step.piece: {"kind": step.kind, **{each.name: value.value for each, value in step.settings}}
            for step in steps
            if isinstance(step, ck.Place)
        }
        clock = {step.part: step.value for step in steps if isinstance(step, ck.SetClock)}
        game = side.game_class.from_dict({"pieces": pieces, "clock": clock})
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
            faces.append(options[_luck(step.dice, at) * len(options) // LUCK])
            return faces[-1]

        def answer(question: Any) -> object:
            if question.kind == "fact":
                told.append(supposed := self._fact(question, earlier))
                return plain(side.ruleset, supposed.answer.type, supposed.answer.value)
            options = [str(datum(each)) for each in question.options]
            if not any(at not in chosen and each.value in options for at, each in enumerate(choices)):
                # The same luck takes the same place among the options, so one that is only renamed is taken by both.
                pick = options[_luck(step.dice, len(chosen)) // 2 % len(options)]
                choices.append(ex.Constant(ty.Piece(()) if pick in self.game.pieces else ty.Enumeration("", ()), pick))
            chosen.append(next(at for at, each in enumerate(choices) if at not in chosen and each.value in options))
            return choices[chosen[-1]].value

        self.game.roller, self.rollers = roll, []
        pairs = zip(side.ruleset.events[deed.action].parameters, deed.arguments, strict=True)
        request = {"action": deed.action, "args": {each.name: value.value for each, value in pairs}, "answers": answer}
        try:
            result, failure = self.game.resolve(request), ""
        except side.harness.module.RuleError as error:
            result, failure = {"status": "failed", "steps": (), "effects": ()}, str(error)
        done = evolve(deed, dice=tuple(faces), answers=tuple(choices[at] for at in chosen))
        return Outcome(result["status"], result, (*told, done), failure)

    def _fact(self, question: Any, earlier: list[ck.Step]) -> ck.Suppose:
        """The answer in this side's terms."""
        side, fact = self.side, self.side.ruleset.facts[question.name]
        own = tuple(ex.Constant(each.type, datum(question.arguments[each.name])) for each in fact.parameters)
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


def _differences(
    tables: tuple[_Table, _Table], before: Outcome, after: Outcome
) -> tuple[tuple[Symptom, ...], tuple[tuple[str, str], ...]]:
    """Only what one of them has changed is compared, since the two may have begun with other defaults."""
    old, new = tables
    both = ((old.side, before), (new.side, after))
    if before.status != after.status:
        rules = {side.name(each["rule"]) for side, one in both for each in one.result.get("reasons", ())}
        return (Symptom("status", f"{before.status} {after.status}", frozenset(rules)),), ()
    if before.status != "done":
        return (), ()
    touched: dict[tuple[str, str], set[str]] = {}
    for side, outcome in both:
        for piece, name, rule in _changes(side, outcome):
            touched.setdefault((piece, name), set()).add(side.name(rule))
    apart = [key for key in touched if _are_apart(old, new, *key)]
    found = [Symptom("attribute", name, frozenset(touched[piece, name])) for piece, name in apart]
    clocks = [(each.game.turn, each.game.side, each.game.phase) for each in tables]
    if any(one != other for one, other in zip(*clocks, strict=True) if one and other):
        found.append(Symptom("clock"))
    if _ending(old.game) != _ending(new.game):
        found.append(Symptom("winners"))
    choosers = [sorted(_choosers(outcome)) for outcome in (before, after)]
    if len(choosers[0]) == len(choosers[1]) and choosers[0] != choosers[1]:
        found.append(Symptom("chooser"))
    return tuple(dict.fromkeys(found)), tuple(apart)


def _ending(game: Game) -> object:
    return getattr(game, "over", False), set(getattr(game, "winners", ()))


def _changes(side: Side, outcome: Outcome) -> Iterator[tuple[str, str, str]]:
    for step in outcome.result["steps"]:
        if step["step"] in ("change", "create", "remove"):
            yield step["piece"], step.get("attribute", IN_PLAY), step["rule"]
        if step["step"] == "create":
            theirs = side.other.kinds.by_name.get(step["kind"])
            for each in side.ruleset.kinds[step["kind"]].attributes:
                if theirs and theirs.attribute(each.name):
                    yield step["piece"], each.name, step["rule"]


def _are_apart(old: _Table, new: _Table, piece: str, name: str) -> bool:
    if name == IN_PLAY:
        return (piece in old.game.pieces) != (piece in new.game.pieces)
    holders = [each.game.pieces.get(piece) for each in (old, new)]
    if not all(holders):
        # A piece that only one ruleset has still counts. One that only one has removed is apart already.
        return any(
            holder and holder.kind not in each.side.other.kinds.by_name
            for holder, each in zip(holders, (old, new), strict=True)
        )
    return old.value(piece, name) != new.value(piece, name)


def _choosers(outcome: Outcome) -> Iterator[str]:
    asked = (step["question"] for step in outcome.result["steps"] if step["step"] == "answer")
    return (str(question["for"]) for question in asked if question["kind"] == "choice")
