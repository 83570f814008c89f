"""River Line. The results that its examples expect are worked out by hand from its rules."""

import pytest

from tests.games.whole import new_game, random_play, replays, rules_shown_by
from tests.support import rulebook

# Each mechanic has its rules, and then the examples that show them. Names are divided by semicolons.
MECHANICS = {
    "terrain and rivers": ("terrain cost; wading; wheels and tracks", "Through the water"),
    "roads": ("roads", "Over the bridge"),
    "bridges": ("blow bridge; lay bridge; work for sappers; a quiet bank", "The last bridge; A new bridge"),
    "zones of control": ("zones of control", "Over the bridge; Along the front; No control across the river"),
    "stacking": ("stacking", "Two to a hex"),
    "several attackers": ("assault; within reach; fit to attack; loss", "Who may assault; An exchange"),
    "odds and shifts": (
        "combat result; good ground; river assault; softened up; tank country",
        "The fall of Corvel; Shifts that cancel",
    ),
    "retreat and advance": ("fall back; no way out", "The fall of Corvel; Surrounded"),
    "artillery": ("bombard; blind guns; recovery", "Guns on the heights; The limits of guns; Shaken for a turn"),
    "supply": ("supply check; cut lines; shortages", "The last bridge"),
    "victory": ("a foothold; the valley", "Nobody stirs at the bridges; Nobody stirs in the bridgehead"),
}


@pytest.mark.parametrize("mechanic", MECHANICS)
def test_examples_show_each_mechanic(mechanic):
    names, titles = (each.split("; ") for each in MECHANICS[mechanic])
    assert set(names) <= rules_shown_by("river_line", titles)


def test_the_examples_alone_fire_every_rule():
    verdict = rulebook("river_line").test(games=0)
    assert (verdict.findings, verdict.never_fired) == ((), ())


def test_units_have_the_cells_of_the_csv_file():
    game = new_game("river_line", "Counterstroke", seed=1)
    tanks, guns = game.piece("tank battalion 1"), game.piece("heavy battery 1")
    assert (tanks.attack, tanks.defence, tanks.allowance, tanks.traits) == (7, 4, 6, ("motorised", "armoured"))
    assert (tanks.range, guns.range) == (0, 5)


@pytest.mark.parametrize(
    ("scenario", "counters"),
    [("The Bridges", [16, 21, 21, 22, 22, 22, 22]), ("Counterstroke", [25, 30, 37, 40, 40])],
)
def test_reinforcements_arrive_on_their_turns(scenario, counters):
    game, counted = new_game("river_line", scenario, seed=1), []
    while not game.over:
        counted.append(len(game.pieces))
        game.end_turn()
    assert counted == counters


def test_a_town_does_not_score_once_the_bridges_behind_it_are_down():
    game = new_game("river_line", "Counterstroke", seed=1)
    for banks, score in [(("0702", "0802"), 6), (("0809", "0909"), 6), (("0705", "0805"), 3)]:
        game.edit(game.edge(*banks), features=("river", "road"))
        assert game.score("red") == score


@pytest.mark.parametrize(("scenario", "turns"), [("The Bridges", 7), ("Counterstroke", 5)])
def test_a_whole_game_through_the_seats_ends_and_replays(scenario, turns):
    game = new_game("river_line", scenario, seed=1)
    taken = {option.action for option in random_play(game, seed=1)}
    assert {"move", "bombard", "assault"} <= taken
    assert (game.turn, len(game.winners)) == (turns, 1)
    assert not rulebook("river_line").ruleset.facts
    assert replays(game)
