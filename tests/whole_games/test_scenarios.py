"""Scenarios: what a game starts with, what arrives, what holds only there, and how it ends."""

import json
from functools import cache

import jsonschema
import pytest

import ruledsl
from tests.support import compiled, resolver

RULES = """
ruleset "Straits"
sides: red, blue, green
hexes: A1 to C3, even columns lower
kind fleet:
  side: side
kind ship:
  fleet: fleet
  location: hex
  hull: 0..3 = 3
kind reef:
  location: hex
sequence:
  for each side: sailing
fact clear (ship: ship): yes or no
value speed = 1 hex
value players = count(every side)
action sail (ship: ship, goal: hex):
  ship's location = goal
rule slow:
  forbid sail if distance(ship, goal) > speed
rule fog:
  forbid sail unless clear(ship)
rule wear:
  when turn starts -> (every ship)'s hull -= 1

scenario "Dawn":
  sides: red, green
  lasts 2 turns
  red has fleet, ship called flagship at A1, 2 ships at A2 with hull = 2
  green has:
    fleet
  place reef at B2
  on turn 2 green gains ship at C3
  replace fact clear = ship's hull > 1
  rule gale:
    speed += 1 hex
  rule harbour:
    when game ends if some ship whose location is C1 -> red wins

scenario "Dusk":
  red has fleet, ship at A1
"""


@cache
def straits():
    return resolver(RULES)


def test_a_game_starts_with_its_forces_and_with_what_the_first_turn_brings():
    game = straits().Game.from_scenario(seed=1)
    assert (game.scenario, game.turn, game.side) == ("Dawn", 1, "red")
    ships = {id: (each.fleet.side, each.location, each.hull) for id, each in game.pieces.items() if each.kind == "ship"}
    assert ships == {"flagship": ("red", "A1", 2), "ship 1": ("red", "A2", 1), "ship 2": ("red", "A2", 1)}
    assert game.piece("reef 1").location == "B2"


def test_its_own_rules_and_formulas_hold_only_there():
    dawn, dusk = (straits().Game.from_scenario(title, 1) for title in ("dawn", "Dusk"))
    assert (dawn.speed(), dusk.speed(), straits().Game(1).speed()) == (2, 1, 1)
    assert dawn.sail(dawn.piece("flagship"), "C1").status == "done"
    assert [each.rule for each in dawn.sail(dawn.piece("ship 1"), "A3").reasons] == ["fog"]
    assert dusk.sail(dusk.piece("ship 1"), "A2").question.name == "clear"


def test_a_side_that_takes_no_part_has_no_go_and_later_forces_arrive_before_rules_react():
    game = straits().Game.from_scenario(seed=1)
    assert game.players() == 2
    game.remove(game.piece("ship 2"))
    game.end_phase()
    assert game.side == "green"
    game.end_phase()
    arrived = game.piece("ship 3")
    assert (arrived.fleet.side, arrived.location, arrived.hull) == ("green", "C3", 2)


@pytest.mark.parametrize(("goal", "winners"), [("C1", ("red",)), ("B1", ())])
def test_it_ends_after_its_last_turn_and_the_clock_stops(goal, winners):
    game = straits().Game.from_scenario(seed=1)
    game.sail(game.piece("flagship"), goal)
    game.end_turn()
    assert not game.over
    game.end_turn()
    assert (game.over, game.winners, game.turn, game.waiting) == (True, winners, 2, ())
    assert [each.rule for each in game.end_phase().reasons] == ["game over"]
    log = json.loads(json.dumps(game.log()))
    jsonschema.validate(log, {**game.schema(), "anyOf": [{"$ref": "#/$defs/log"}]})
    assert straits().Game.replay(log).to_dict() == game.to_dict()


def test_an_unknown_title_is_refused_with_those_that_there_are():
    with pytest.raises(straits().InputError, match=r"\['Dawn', 'Dusk'\]"):
        straits().Game.from_scenario("Noon")


def test_a_variant_adds_to_a_scenario_removes_one_and_replaces_the_sequence():
    variant = """variant "Longer" of "base.rules"
replace sequence:
  for each side from green: sailing
remove scenario "Dusk"
extend scenario "Dawn":
  lasts 3 turns
  green has ship at C2
"""
    module = ruledsl.compile_text(variant, files={"base.rules": RULES}).load()
    game = module.Game.from_scenario(seed=1)
    assert (game.side, game.piece("ship 3").location) == ("green", "C2")
    assert [game.end_turn() and game.over for _ in range(3)] == [False, False, True]
    with pytest.raises(module.InputError):
        module.Game.from_scenario("Dusk")


def test_an_authors_own_names_win_a_clash():
    module = resolver('ruleset "Names"\nvalue scenario = 7\naction from scenario\nscenario "Only"')
    game = module.Game.from_scenario_(seed=1)
    assert (game.scenario(), game.scenario_, game.from_scenario().status) == (7, "Only", "done")


FEWER = """
ruleset "Fewer"
sides: red, green, blue
kind log:
  score: whole number = 0
  red last: yes or no
  seen: optional phase
sequence:
  for each side from leader: orders, sailing
  for green: weather
value leader = green
action signal (log: log):
  log's score += 1 for this orders
  log's score += 10 for 3 orders
rule noted:
  when side's turn ends -> (every log)'s red last = active side is red
  when turn ends -> (every log)'s seen = current phase
rule crowded:
  when turn starts if count(every log) > 1 -> red wins
rule too late:
  when orders starts if count(every log) > 1 -> blue wins
scenario "Two":
  sides: red, blue
  place log called book
  on turn 3 place log
"""


def test_a_side_that_takes_no_part_uses_up_no_period_and_is_never_active():
    game = resolver(FEWER).Game.from_scenario(seed=1)
    book, seen = game.piece("book"), []
    game.end_phase()
    game.signal(book)
    for _ in range(7):
        seen.append((game.side, game.phase, book.score))
        game = type(game).from_dict(game.copy().to_dict())
        game.end_phase()
        book = game.piece("book")
    assert seen == [
        *(("blue", "sailing", 11), ("red", "orders", 11), ("red", "sailing", 10)),
        *(("blue", "orders", 10), ("blue", "sailing", 10), ("red", "orders", 10), ("red", "sailing", 0)),
    ]
    assert (book.red_last, book.seen) == (True, "sailing")
    assert (game.turn, game.winners) == (3, ("red",))  # the arrival is seen at once, and then no moment follows


@pytest.mark.parametrize(("title", "codes"), [("Dawn", ["broken-property"]), ("Dusk", [])])
def test_a_scenarios_property_is_held_only_against_that_scenario(title, codes):
    text = f"""
        ruleset "Claims"
        kind ship:
          holed: yes or no
        action ram (ship: ship):
          ship holed
        scenario "Dawn":
          place ship called tern
          always sound:
            no ship is holed
        scenario "Dusk":
          place ship called tern
        example "Rammed":
          given scenario "{title}"
          do ram(tern)
    """
    assert [each.diagnostic.code for each in compiled(text).test(games=0).findings] == codes
