"""Computes what each player is shown of a position or a result, in a form that two rulesets can compare.

Only visibility is compared here. Differences in the values themselves are differences in play.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ruledsl.analysis.diff.runner import IN_PLAY, Outcome, Runner
from ruledsl.book.outcomes import AttributeKey, changed_key
from ruledsl.testing.runs import Plain
from ruledsl.variants.equivalence import CLOCK_ACTIONS

Aspect = Literal["view", "piece", "attribute", "change", "action", "events", "dice", "reasons", "rules"]
ALL, SOME, NONE = "all", "some", "none"


class Subject(NamedTuple):
    """Something that a player may be shown. A disguised `piece` is shown as `SOME`, followed by its apparent kind."""

    viewer: str
    aspect: Aspect
    piece: str = ""
    attribute: str = ""


class ViewDiff(NamedTuple):
    """How much of the subject is shown under each ruleset."""

    subject: Subject
    shown: tuple[str, str]


def viewers(runners: tuple[Runner, Runner]) -> list[str]:
    """The players that exist in both games, and from whom either ruleset may hide something."""
    players = dict.fromkeys(each for runner in runners for each in runner.players())
    return [each for each in players if all(each in (*b.game.pieces, *b.side.ruleset.clock.sides) for b in runners)]


def of_position(runners: tuple[Runner, Runner]) -> tuple[ViewDiff, ...]:
    changed = [each.game.to_dict().get("places", {}) for each in runners if each.side.ruleset.terrain]
    terrain = list(dict.fromkeys((label, name) for places in changed for label, own in places.items() for name in own))
    players = viewers(runners)
    return _differences(*(dict(pair for one in players for pair in _of_position(r, one, terrain)) for r in runners))


def of_results(runners: Sequence[Runner], outcomes: Sequence[Outcome], players: list[str]) -> tuple[ViewDiff, ...]:
    shown = (
        dict(pair for viewer in players for pair in _of_result(runner, outcome, viewer))
        for runner, outcome in zip(runners, outcomes, strict=True)
    )
    return _differences(*shown)


def _differences(old: dict[Subject, str], new: dict[Subject, str]) -> tuple[ViewDiff, ...]:
    return tuple(ViewDiff(each, (was, new[each])) for each, was in old.items() if new.get(each, was) != was)


def _of_position(runner: Runner, viewer: str, terrain: Sequence[AttributeKey]) -> Iterator[tuple[Subject, str]]:
    """Nothing is hidden from a viewer who is not one of this ruleset's players. `terrain` has what is not as printed
    in either game. A hidden attribute shows as it is printed, so only those can be seen wrongly."""
    game = runner.game
    try:
        view = game.view(viewer) if viewer in runner.players() else game.to_dict()
    except runner.side.harness.module.RuleError:
        yield Subject(viewer, "view"), NONE
        return
    yield Subject(viewer, "view"), ALL
    seen, true = (each.get("places", {}) for each in (view, game.to_dict() if terrain else view))
    for label, name in (key for key in terrain if runner.side.attribute(*key, None)):
        is_shown = (name in seen.get(label, ())) == (name in true.get(label, ()))
        yield Subject(viewer, "attribute", label, name), ALL if is_shown else NONE
    known = {game.piece(name).id: (name, record) for name, record in view["pieces"].items()}
    for id, piece in game.pieces.items():
        name, record = known.get(id, ("", {}))
        yield Subject(viewer, "piece", id), ALL if name == id else f"{SOME} {record['kind']}" if name else NONE
        for each in runner.side.ruleset.kinds[piece.kind].attributes if name else ():
            yield Subject(viewer, "attribute", id, each.name), ALL if each.name in record else NONE


def _of_result(runner: Runner, outcome: Outcome, viewer: str) -> Iterator[tuple[Subject, str]]:
    whole = outcome.result
    view = whole.get("views", {}).get(viewer, whole)
    shown = {(each.get("place") or _own_id(runner, each["piece"]), _changed(each)) for each in view["effects"]}
    for piece, name in _net_changes(whole):
        is_shown = (piece, name) in shown or (
            not (piece in runner.game.pieces or runner.side.site(piece)) and (None, name) in shown
        )
        yield Subject(viewer, "change", piece, name), ALL if is_shown else NONE
    events, told = ([step["event"] for step in each["steps"] if step["step"] == "event"] for each in (whole, view))
    if outcome.action.action not in CLOCK_ACTIONS:  # everyone sees the clock move
        yield Subject(viewer, "action"), ALL if told[:1] == events[:1] else NONE
    if events[1:] and whole["status"] == "done":
        yield (
            Subject(viewer, "events"),
            ALL if told == events else SOME if set(told) - {outcome.action.action} else NONE,
        )
    parts: tuple[tuple[Aspect, str], ...] = (("dice", "rolls"), ("reasons", "reasons"))
    for aspect, key in (pair for pair in parts if whole.get(pair[1])):
        yield Subject(viewer, aspect), ALL if len(view[key]) == len(whole[key]) else SOME if view[key] else NONE
    if whole["status"] == "done" and whole["effects"]:
        yield Subject(viewer, "rules"), ALL if view["steps"] == whole["steps"] else NONE


def _changed(effect: Plain) -> str:
    return IN_PLAY if effect["attribute"] == "in sight" else str(effect["attribute"])


def _own_id(runner: Runner, name: str) -> str | None:
    """None for a piece that has left play, whose alias can no longer be looked up."""
    try:
        return str(runner.game.piece(name).id)
    except runner.side.harness.module.InputError:
        return None


def _net_changes(result: Plain) -> list[tuple[str, str]]:
    """The attributes that end up changed. For a piece that enters or leaves play, only `IN_PLAY`."""
    ends: dict[tuple[str, str], tuple[object, object]] = {}
    for each in result["effects"] if result["status"] == "done" else ():
        key = changed_key(each)
        ends[key] = ends.get(key, (each["from"],))[0], each["to"]
    changed = (key for key, (first, last) in ends.items() if first != last)
    return [(piece, name) for piece, name in changed if name == IN_PLAY or (piece, IN_PLAY) not in ends]
