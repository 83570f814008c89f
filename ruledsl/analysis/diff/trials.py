"""Plays one situation under both rulesets, up to the first action that comes out differently.

A situation without an action is a position, of which only the players' views can differ.
"""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve, frozen

from ruledsl.analysis.diff import views
from ruledsl.analysis.diff.boards import IN_PLAY, Board, Inventor, Outcome, luck_at
from ruledsl.analysis.diff.sides import Foreign, Side, Situation
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.testing.harness import Game


@frozen
class Symptom:
    """How two outcomes differ. The sort is `status`, `attribute`, `clock`, `winners`, `chooser` or `view`."""

    sort: str
    name: str = ""
    rules: frozenset[str] = frozenset()


@frozen
class Trial:
    """`situation` ends with the action that differs, if one does, and has every answer that was asked for.
    `outcomes` has the old and the new of each action, and `apart` the pieces and attributes that they leave unlike.
    If they leave none, `sights` has what a player is shown otherwise."""

    situation: Situation
    outcomes: tuple[tuple[Outcome, Outcome], ...]
    symptoms: tuple[Symptom, ...]
    apart: tuple[tuple[str, str], ...]
    games: tuple[Game, Game]
    sights: tuple[views.Sight, ...] = ()


def attempt(both: tuple[Side, Side], situation: Situation, invent: Inventor | None = None) -> Trial | None:
    """None if it is no situation of both rulesets, or if it asks for a fact and there is nobody to `invent` it."""
    try:
        boards = Board.set_up(both[0], situation, invent), Board.set_up(both[1], situation, invent)
        return _play(boards, situation)
    except (Foreign, both[0].harness.module.InputError, both[1].harness.module.InputError):
        return None


def _play(boards: tuple[Board, Board], situation: Situation) -> Trial:
    old, new = boards
    games, steps, outcomes = (old.game, new.game), list[ck.Step](), list[tuple[Outcome, Outcome]]()
    givens: list[ck.Step] = []
    for step in situation:
        if not isinstance(step, ck.Do):
            steps.append(step)
            givens += [step] * bool(outcomes or isinstance(step, ck.Edit))
            continue
        for board in boards:
            board.give(tuple(givens))
        givens = []
        old.viewers = new.viewers = views.viewers(boards)
        # The first to choose may take an option that the other lacks, so neither is always first.
        choices, is_new_first = list(step.answers), luck_at(step.dice, 0) % 2
        taken = {id(each): each.take(step, steps, choices) for each in (boards[::-1] if is_new_first else boards)}
        before, after = taken[id(old)], taken[id(new)]
        if before.misfit and after.misfit:
            raise Foreign
        symptoms, apart = _differences(boards, before, after)
        sights: tuple[views.Sight, ...] = ()
        if symptoms and _is_only_the_order_of_dice(boards, step, steps, choices, before, after):
            symptoms, apart = (), ()
        elif not (symptoms or before.failure or after.failure):
            sights = views.of_results(boards, (before, after), old.viewers)
        steps.append(evolve(step, answers=tuple(choices)))
        outcomes.append((before, after))
        if symptoms or sights or before.failure or after.failure:
            return Trial(tuple(steps), tuple(outcomes), symptoms or _seen(sights), apart, games, sights)
    sights = () if outcomes else views.of_position(boards)
    return Trial(tuple(steps), tuple(outcomes), _seen(sights), (), games, sights)


def _seen(sights: tuple[views.Sight, ...]) -> tuple[Symptom, ...]:
    return tuple(dict.fromkeys(Symptom("view", each.subject.aspect) for each in sights))


def _is_only_the_order_of_dice(
    boards: tuple[Board, Board],
    step: ck.Do,
    steps: list[ck.Step],
    choices: list[ex.Constant],
    before: Outcome,
    after: Outcome,
) -> bool:
    """Whether the difference goes when each rule gets the dice that it had under the old rules."""
    old, new = boards
    if (before.status, after.status) != ("done", "done") or all(map(str.__eq__, old.rollers, new.rollers)):
        return False
    new.game.undo()
    lent = {rule: [at for at, each in enumerate(old.rollers) if each == rule] for rule in old.rollers}
    again = new.take(step, steps, choices, lent)
    if not _differences(boards, before, again)[0]:
        return True
    if again.status == "done":
        new.game.undo()
    new.take(step, steps, choices)
    return False


def _differences(
    boards: tuple[Board, Board], before: Outcome, after: Outcome
) -> tuple[tuple[Symptom, ...], tuple[tuple[str, str], ...]]:
    """Only what one of them has changed is compared, since the two may have begun with other defaults."""
    old, new = boards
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
    clocks = [(each.game.turn, each.game.side, each.game.phase) for each in boards]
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


def _are_apart(old: Board, new: Board, piece: str, name: str) -> bool:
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
