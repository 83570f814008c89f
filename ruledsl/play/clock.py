"""The sequence of play at the umpire's table: where the game is, and what passes by itself."""

from __future__ import annotations

from ruledsl.english import listed
from ruledsl.model.ruleset import END_PHASE
from ruledsl.play import display
from ruledsl.play.dialogue import Dialogue

_MAX_PASSES = 100


def prompt(dialogue: Dialogue) -> str:
    """Under a sequence, the phase comes after the named stages that hold it."""
    game, clock = dialogue.game, dialogue.ruleset.clock
    state = game.to_dict()
    if "scenario" in state and (game.over or not state.get("started", True)):
        return "game over" if game.over else "not started"
    if not clock.turn:
        return display.clock_text(state["clock"])
    stages = [name for place in game._places() for name in place.stage.periods if name in clock.names]
    side = {"side": state["clock"].get("side", "all sides")} if clock.sides else {}
    return display.clock_text({"turn": state["clock"]["turn"], **side, "phase": ": ".join(stages)})


def pass_empty_phases(dialogue: Dialogue) -> None:
    """In a scenario, ends each phase in which no player has another option, until the turn after the next."""
    game, last_turn = dialogue.game, dialogue.game.turn + 1
    for _ in range(_MAX_PASSES if dialogue.ruleset.scenarios and game._scenario() else 0):
        try:
            is_empty = (waiting := game._waiting()) and all(game._menu(each).is_only(END_PHASE) for each in waiting)
        except dialogue.module.RuleError:  # the action that was typed is done, and must not be blamed
            return
        if not is_empty or game.turn > last_turn or dialogue.resolve({"action": END_PHASE})["status"] != "done":
            return


def may_end_turn(dialogue: Dialogue) -> bool:
    """Asks first if that would skip a side."""
    game = dialogue.game
    if dialogue.ruleset.clock.turn:
        skipped = "" if game._is_last_phase() else "the rest of the turn"
    else:
        sides, side = game._playing(), game._side()
        later = sides[sides.index(side) + 1 :] if side in sides else ()
        skipped = f"the turn of {listed(later)}" if later else ""
    return not skipped or dialogue.confirm(f"That skips {skipped}; `{END_PHASE}` would not. Skip it?")
