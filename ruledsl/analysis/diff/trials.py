"""Plays one situation under both rulesets, up to the first action that comes out differently.

A situation without an action is a position, of which only the players' views can differ.
"""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve, frozen

from ruledsl.analysis.diff import views
from ruledsl.analysis.diff.runner import IN_PLAY, AnswerGenerator, Outcome, Runner, quantile_at
from ruledsl.analysis.diff.sides import Side, Situation, Unrepresentable
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.testing.harness import Game


@frozen
class Symptom:
    """How two outcomes differ: in `status`, an `attribute`, the `clock`, `winners`, a `chooser`, `route` or `view`."""

    category: str
    name: str = ""
    rules: frozenset[str] = frozenset()


@frozen
class Trial:
    """`situation` ends with the action that differs, if any, and includes every answer that was asked for. `outcomes`
    has the old and new outcome of each action, and `differing` the attributes that end up unequal, each after its
    piece, space or edge. If play is the same, `view_diffs` has what a player is shown differently."""

    situation: Situation
    outcomes: tuple[tuple[Outcome, Outcome], ...]
    symptoms: tuple[Symptom, ...]
    differing: tuple[tuple[str, str], ...]
    games: tuple[Game, Game]
    view_diffs: tuple[views.ViewDiff, ...] = ()


def run_trial(both: tuple[Side, Side], situation: Situation, generate: AnswerGenerator | None = None) -> Trial | None:
    """None if a ruleset cannot represent the situation, or if it asks for a fact and `generate` is not given."""
    try:
        runners = Runner.set_up(both[0], situation, generate), Runner.set_up(both[1], situation, generate)
        return play(runners, situation)
    except (Unrepresentable, both[0].harness.module.InputError, both[1].harness.module.InputError):
        return None


def play(runners: tuple[Runner, Runner], situation: Situation, *, with_views: bool = True) -> Trial:
    old, new = runners
    games, steps, outcomes = (old.game, new.game), list[ck.Step](), list[tuple[Outcome, Outcome]]()
    givens: list[ck.Step] = []
    for step in situation:
        if not isinstance(step, ck.Do):
            steps.append(step)
            givens += [step] * bool(outcomes)
            continue
        for runner in runners:
            runner.apply_givens(tuple(givens))
        givens = []
        old.viewers = new.viewers = views.viewers(runners) if with_views else []
        # Whichever ruleset runs first may choose an option that the other lacks, so the order varies.
        choices, is_new_first = list(step.answers), quantile_at(step.dice, 0) % 2
        taken = {id(each): each.take(step, steps, choices) for each in (runners[::-1] if is_new_first else runners)}
        before, after = taken[id(old)], taken[id(new)]
        if before.bad_arg and after.bad_arg:
            raise Unrepresentable
        symptoms, differing = _differences(runners, before, after)
        view_diffs: tuple[views.ViewDiff, ...] = ()
        if symptoms and _is_only_the_order_of_dice(runners, step, steps, choices, before, after):
            symptoms, differing = (), ()
        elif not (symptoms or before.failure or after.failure):
            view_diffs = views.of_results(runners, (before, after), old.viewers)
        steps.append(evolve(step, answers=tuple(choices)))
        outcomes.append((before, after))
        if symptoms or view_diffs or before.failure or after.failure:
            return Trial(
                tuple(steps), tuple(outcomes), symptoms or _view_symptoms(view_diffs), differing, games, view_diffs
            )
    view_diffs = () if outcomes else views.of_position(runners)
    return Trial(tuple(steps), tuple(outcomes), _view_symptoms(view_diffs), (), games, view_diffs)


def _view_symptoms(view_diffs: tuple[views.ViewDiff, ...]) -> tuple[Symptom, ...]:
    return tuple(dict.fromkeys(Symptom("view", each.subject.aspect) for each in view_diffs))


def _is_only_the_order_of_dice(
    runners: tuple[Runner, Runner],
    step: ck.Do,
    steps: list[ck.Step],
    choices: list[ex.Constant],
    before: Outcome,
    after: Outcome,
) -> bool:
    """Whether the difference disappears when each rule gets the dice that it had under the old rules."""
    old, new = runners
    if (before.status, after.status) != ("done", "done") or all(map(str.__eq__, old.rollers, new.rollers)):
        return False
    new.game.undo()
    reserved = {rule: [at for at, each in enumerate(old.rollers) if each == rule] for rule in old.rollers}
    again = new.take(step, steps, choices, reserved)
    if not _differences(runners, before, again)[0]:
        return True
    if again.status == "done":
        new.game.undo()
    new.take(step, steps, choices)
    return False


def _differences(
    runners: tuple[Runner, Runner], before: Outcome, after: Outcome
) -> tuple[tuple[Symptom, ...], tuple[tuple[str, str], ...]]:
    """Compares only what either outcome changed, since the two games may have started from different defaults."""
    old, new = runners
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
    differing = [key for key in touched if _differs(old, new, *key)]
    found = [Symptom("attribute", name, frozenset(touched[piece, name])) for piece, name in differing]
    clocks = [each.side.ruleset.clock for each in runners]
    shared = {"turn": True, "side": all(e.sides for e in clocks), "phase": all(e.phases for e in clocks)}
    if any(getattr(old.game, part) != getattr(new.game, part) for part in shared if shared[part]):
        found.append(Symptom("clock"))
    if _ending(old.game) != _ending(new.game):
        found.append(Symptom("winners"))
    choosers = [sorted(_choosers(outcome)) for outcome in (before, after)]
    if len(choosers[0]) == len(choosers[1]) and choosers[0] != choosers[1]:
        found.append(Symptom("chooser"))
    if not found:
        found += _route_symptoms(before, after)
    return tuple(dict.fromkeys(found)), tuple(differing)


def _route_symptoms(before: Outcome, after: Outcome) -> list[Symptom]:
    """A route's cost counts, since `legal` gives it. It does not matter whether a route is told at all."""
    for key in ("spaces", "cost"):
        if any(one[key] != other[key] for one, other in zip(before.routes(), after.routes(), strict=False)):
            return [Symptom("route", key)]
    return []


def _ending(game: Game) -> object:
    return getattr(game, "over", False), set(getattr(game, "winners", ()))


def _changes(side: Side, outcome: Outcome) -> Iterator[tuple[str, str, str]]:
    for step in outcome.result["steps"]:
        if step["step"] in ("change", "create", "remove"):
            yield step.get("piece") or step["place"], step.get("attribute", IN_PLAY), step["rule"]
        if step["step"] == "create":
            theirs = side.other.kinds.by_name.get(step["kind"])
            for each in side.ruleset.kinds[step["kind"]].attributes:
                if theirs and theirs.attribute(each.name):
                    yield step["piece"], each.name, step["rule"]


def _differs(old: Runner, new: Runner, piece: str, name: str) -> bool:
    if name == IN_PLAY:
        return (piece in old.game.pieces) != (piece in new.game.pieces)
    holders = [each.game.pieces.get(piece) for each in (old, new)]
    if not all(holders) and not any(each.side.site(piece) for each in (old, new)):
        # A piece of a kind that only one ruleset has counts. A removal is reported under `IN_PLAY`.
        return any(
            holder and holder.kind not in each.side.other.kinds.by_name
            for holder, each in zip(holders, (old, new), strict=True)
        )
    return old.value(piece, name) != new.value(piece, name)


def _choosers(outcome: Outcome) -> Iterator[str]:
    asked = (step["question"] for step in outcome.result["steps"] if step["step"] == "answer")
    return (str(question["for"]) for question in asked if question["kind"] == "choice")
