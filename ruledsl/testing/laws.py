"""The promises of every resolver that take long to check, so that a game is held to them only at some of its moves."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress

from ruledsl.model import types as ty
from ruledsl.testing.harness import Game, Harness
from ruledsl.testing.runs import Plain
from ruledsl.testing.steps import StepCounter, TooManySteps

_CHECKED_MOVES = 6  # of those that `legal` lists
_VIEWERS = 3  # of the pieces
_LISTING_STEPS = 20_000  # a longer list of moves is not checked


def broken_laws(harness: Harness, game: Game, before: Plain, request: Plain, result: Plain) -> Iterator[str]:
    """`request` has just been made in `game`, which was as `before`."""
    module = harness.module
    earlier = module._TestGame.from_dict(before)
    # A gap that only a list or a view meets is no fault of this action.
    with suppress(module.RuleError, TooManySteps):
        yield from _of_legal_moves(harness, earlier, request, result)
    if result["status"] != "done":
        return
    after, copy = game.to_dict(), earlier.copy()
    if copy.resolve(request) != result or copy.to_dict() != after:
        yield "A copy of a game went on differently."
    if earlier.to_dict() != before or earlier.resolve(request) != result:
        yield "An action in a copy changed the game that it was made from."
    copy.undo()
    if copy.resolve(request) != result:
        yield "An action went differently once it had been undone."
    try:
        replayed = module.Game.replay(json.loads(json.dumps(copy.log())))
    except module.InputError:
        yield "A log did not replay."
        return
    for viewer in (*harness.ruleset.clock.sides, *after["order"][:_VIEWERS]):
        with suppress(module.RuleError, module.InputError):  # only some of these are players
            if game.view(viewer) != replayed.view(viewer):
                yield "A player had another view of the same position."


def _of_legal_moves(harness: Harness, game: Game, request: Plain, result: Plain) -> Iterator[str]:
    action = harness.ruleset.events[request["action"]]
    given = game.plain_arguments(request)
    has_actor = action.parameters and isinstance(action.parameters[0].type, ty.Piece)
    actor = {"piece": given[action.parameters[0].name]} if has_actor else {}
    game.on_steps = StepCounter(_LISTING_STEPS).spend
    try:
        moves = game.resolve({"call": "legal", "action": action.name, **actor})["value"]
    finally:
        game.on_steps = None
    for move in moves[:: len(moves) // _CHECKED_MOVES + 1]:
        if move["certain"] and game.resolve({"call": "check", **move["request"]})["status"] != "allowed":
            yield "`legal` listed a move that `check` does not allow."
    own = [move for move in moves if move["request"]["args"] == given]
    if result["status"] == "refused" and any(move["certain"] for move in own):
        yield "`legal` listed a move that is refused."
    has_steps = any(isinstance(each, list) for each in given.values())  # only the cheapest routes are listed
    is_listable = not has_steps and all(ty.is_finite(ty.present(each.type)) for each in action.parameters)
    if result["status"] == "done" and is_listable and not own:
        yield "`legal` left out a move that is allowed."
