"""When a generated position is: in which scenario, and at what moment of the sequence of play."""

from __future__ import annotations

from typing import Any

from attrs import evolve, frozen

from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model.ruleset import END_PHASE
from ruledsl.testing.example_source import named_pieces
from ruledsl.testing.harness import Game, Harness, Unanswered, settings_of
from ruledsl.testing.journal import beginning_of
from ruledsl.testing.strategies import Drawer


@frozen
class Start:
    """A scenario's `game` as `step` leaves it. `pieces` has the id, kind and settings of each."""

    step: ck.Begin
    game: Game
    pieces: list[tuple[str, str, dict[ex.Attribute, ex.Datum]]]
    nameless: frozenset[str]


def start_of(harness: Harness, title: str) -> Start | None:
    """None if the rules fail there, or if it asks for a number or a point."""
    if title not in harness.starts:
        try:
            harness.starts[title] = _start(harness, title)
        except (harness.module.RuleError, Unanswered):
            harness.starts[title] = None
    start: Start | None = harness.starts[title]
    return start


def printed_game(harness: Harness, map: str | None) -> Game:
    """A game with only the map's own pieces, which is there to be copied."""
    if map not in harness.printed:
        harness.printed[map] = harness.on(map).new_game()
    return harness.printed[map]


def _start(harness: Harness, title: str) -> Start:
    def first_option(question: Any) -> object:
        if not question.options:
            raise Unanswered(question.text)
        return question.options[0]

    ruleset, game = harness.ruleset, harness.new_game()
    game.set_up(title)
    step = evolve(beginning_of(harness, game, title, game.run_steps(END_PHASE, first_option)._log), dice=())
    pieces = [(id, piece.kind, settings_of(ruleset, piece)) for id, piece in game.pieces.items()]
    named = named_pieces(ruleset, game.to_dict().get("map"), ruleset.scenario(title))
    return Start(step, game, pieces, frozenset(game.pieces).difference(named))


def draw_clock(drawer: Drawer) -> dict[str, int | str]:
    """A moment that the sequence has, in a phase of the action in focus. Its parts are to be set in this order."""
    clock, focus, scenario = drawer.ruleset.clock, drawer.focus, drawer.ruleset.scenario(drawer.scenario)
    moment: dict[str, int | str] = {}
    paths = list(clock.schedule.whole.paths())
    if clock.phases:
        moment["phase"] = drawer.one_of(focus.action.during or clock.phases)
        paths = [path for path in paths if moment["phase"] in path[-1].periods]
    path = drawer.one_of(paths)
    acting = next((stage for stage in reversed(path) if stage.who), None)
    if acting and acting.who == "side":
        is_fixed = acting.goes == 1 and not acting.lead
        moment["side"] = clock.sides[acting.first] if is_fixed else drawer.one_of(drawer.sides)
    if "turn" not in path[1].periods:  # the set-up
        return moment
    if scenario and scenario.length and drawer.one_in(2):
        moment["turn"] = drawer.one_of((scenario.length, 1 + drawer.below(min(scenario.length, 100))))
    elif focus.numbers.get(None) and drawer.one_in(4):
        turn = max(1, int(drawer.one_of(focus.numbers[None])))
        moment["turn"] = min(turn, scenario.length) if scenario and scenario.length else turn
    return moment
