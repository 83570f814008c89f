"""What each player is shown of a position or of a result, in terms that can be compared between two rulesets.

Only whether a thing is shown counts here. What it is, is a matter of play.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ruledsl.analysis.diff.boards import IN_PLAY, Board, Outcome
from ruledsl.testing.runs import Plain
from ruledsl.variants.equivalence import CLOCK_ACTIONS

Aspect = Literal["view", "piece", "attribute", "change", "action", "dice", "reasons", "rules"]
ALL, SOME, NONE = "all", "some", "none"


class Subject(NamedTuple):
    """Something that a player may be shown. Of a disguised `piece`, that is `SOME` and the kind that it shows as."""

    viewer: str
    aspect: Aspect
    piece: str = ""
    attribute: str = ""


class Sight(NamedTuple):
    """How much of the subject is shown under each ruleset."""

    subject: Subject
    shown: tuple[str, str]


def viewers(boards: tuple[Board, Board]) -> list[str]:
    """The players of either ruleset's secrets that both games have."""
    players = dict.fromkeys(each for board in boards for each in board.players())
    return [each for each in players if all(each in (*b.game.pieces, *b.side.ruleset.clock.sides) for b in boards)]


def of_position(boards: tuple[Board, Board]) -> tuple[Sight, ...]:
    return _unlike(*(dict(pair for viewer in viewers(boards) for pair in _position(b, viewer)) for b in boards))


def of_results(boards: tuple[Board, Board], outcomes: tuple[Outcome, Outcome], players: list[str]) -> tuple[Sight, ...]:
    shown = (
        dict(pair for viewer in players for pair in _result(board, outcome, viewer))
        for board, outcome in zip(boards, outcomes, strict=True)
    )
    return _unlike(*shown)


def _unlike(old: dict[Subject, str], new: dict[Subject, str]) -> tuple[Sight, ...]:
    return tuple(Sight(each, (was, new[each])) for each, was in old.items() if new.get(each, was) != was)


def _position(board: Board, viewer: str) -> Iterator[tuple[Subject, str]]:
    """Nothing is hidden from one who is no player of this ruleset's secrets."""
    game = board.game
    try:
        view = game.view(viewer) if viewer in board.players() else game.to_dict()
    except board.side.harness.module.RuleError:
        yield Subject(viewer, "view"), NONE
        return
    yield Subject(viewer, "view"), ALL
    known = {game.piece(name).id: (name, record) for name, record in view["pieces"].items()}
    for id, piece in game.pieces.items():
        name, record = known.get(id, ("", {}))
        yield Subject(viewer, "piece", id), ALL if name == id else f"{SOME} {record['kind']}" if name else NONE
        for each in board.side.ruleset.kinds[piece.kind].attributes if name else ():
            yield Subject(viewer, "attribute", id, each.name), ALL if each.name in record else NONE


def _result(board: Board, outcome: Outcome, viewer: str) -> Iterator[tuple[Subject, str]]:
    whole = outcome.result
    view = whole.get("views", {}).get(viewer, whole)
    shown = {(_own_id(board, each["piece"]), _changed(each)) for each in view["effects"]}
    for piece, name in _net_changes(whole):
        is_shown = (piece, name) in shown or (piece not in board.game.pieces and (None, name) in shown)
        yield Subject(viewer, "change", piece, name), ALL if is_shown else NONE
    if whole["steps"][0]["event"] not in CLOCK_ACTIONS:  # everyone sees the clock move
        yield Subject(viewer, "action"), ALL if any(step["step"] == "event" for step in view["steps"]) else NONE
    parts: tuple[tuple[Aspect, str], ...] = (("dice", "rolls"), ("reasons", "reasons"))
    for aspect, key in (pair for pair in parts if whole.get(pair[1])):
        yield Subject(viewer, aspect), ALL if len(view[key]) == len(whole[key]) else SOME if view[key] else NONE
    if whole["status"] == "done" and whole["effects"]:
        yield Subject(viewer, "rules"), ALL if view["steps"] == whole["steps"] else NONE


def _changed(effect: Plain) -> str:
    return IN_PLAY if effect["attribute"] == "in sight" else str(effect["attribute"])


def _own_id(board: Board, name: str) -> str | None:
    """None for a piece that has left play, whose alias can no longer be looked up."""
    try:
        return str(board.game.piece(name).id)
    except board.side.harness.module.InputError:
        return None


def _net_changes(result: Plain) -> list[tuple[str, str]]:
    """Of a piece that comes or goes, only that."""
    ends: dict[tuple[str, str], tuple[object, object]] = {}
    for each in result["effects"] if result["status"] == "done" else ():
        key = each["piece"], each["attribute"]
        ends[key] = ends.get(key, (each["from"],))[0], each["to"]
    changed = (key for key, (first, last) in ends.items() if first != last)
    return [(piece, name) for piece, name in changed if name == IN_PLAY or (piece, IN_PLAY) not in ends]
