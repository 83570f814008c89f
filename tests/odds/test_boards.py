"""Odds on maps and tables, against sums done by hand and against brute force."""

from fractions import Fraction
from functools import partial

import pytest

import ruledsl
from ruledsl.odds.counting import Method
from ruledsl.python.loading import load
from tests.odds.support import brute_force, chances
from tests.support import compiled

MARSH = """ruleset "Marsh"
sides: red, blue
hexes: 0101 to 0503, even columns lower
  mined: yes or no
  flooded: yes or no
  mud: 0..3 = 0
hexsides:
  fence: yes or no
map "Open":
  mined: 0503
map "Lane":
  covers 0101 to 0501
  mined: 0201, 0301
kind cart:
  side: side = red
  location: hex
  jolts: 0..9 = 0
way drive (cart: cart, here: hex, next: hex):
  costs 1 + next's mud
  cart's location = next
  cart's jolts += 1
action move (cart: cart, route: route by drive within 4):
  follow route
action rain (place: hex):
  roll sky = d3
  if sky is 1 -> place flooded for this turn
  if sky is 2 -> place's mud += 1
action build (span: hexside):
  roll work = d2
  if work is 2 -> span fence
action bolt (cart: cart):
  roll fright = d2
  cart's side chooses route by drive(cart) within fright where route's cost is fright:
    follow route
rule floods:
  forbid drive if next is flooded or hexside(here, next) is fence
rule mines:
  when drive if next is mined:
    roll blast = d3
    if blast is 1 -> next not mined, stop drive
"""
LANE = f'{MARSH}odds "Lane":\n  given map "Lane"\n  given wain: cart with location = 0101\n'


def test_each_mine_on_a_route_may_halt_it():
    found = chances(f"{LANE}  do move(wain, 0401)\n  show wain's location")
    assert found == {"0201": Fraction(1, 3), "0301": Fraction(2, 9), "0401": Fraction(4, 9)}


def test_an_end_is_reached_afresh_from_wherever_the_mover_is():
    found = chances(f"{LANE}  do move(wain, 0401)\n  repeat until wain is in 0401\n  show wain's jolts, 0201 is mined")
    assert found == {(3, True): Fraction(2, 3), (3, False): Fraction(1, 3)}


def test_with_nothing_shown_terrain_is_among_the_changes():
    text = f"{LANE}  given 0201's mined = no\n  given 0401's mined = yes\n  do move(wain, (0201, 0301, 0401))"
    (found,) = compiled(text).counter.answer(compiled(text).ruleset.odds[0], Method()).distributions
    terrain = {tuple(str(each) for each in key if each.owner != "wain"): odds for key, odds in found.chances.items()}
    assert terrain == {
        (): Fraction(4, 9),
        ("0301's mined is no",): Fraction(1, 3),
        ("0401's mined is no",): Fraction(2, 9),
    }


def test_a_choice_among_routes_takes_the_first_end_that_is_open():
    found = chances(
        f"{LANE}  given wain's location = 0301\n  do bolt(wain) answering 0101, 0401\n  show wain's location"
    )
    assert found == {"0401": Fraction(1, 2), "0201": Fraction(1, 6), "0101": Fraction(1, 3)}


ROUND = [
    ("rain(0202)", "rain", {"place": "0202"}),
    ("build(hexside(0201, 0302))", "build", {"span": "0201/0302"}),
    ("rain(0302)", "rain", {"place": "0302"}),
    ("move(wain, 0402)", "move", {"cart": "wain", "route": "0402"}),
    ("end turn", "end turn", {}),
    ("rain(0302)", "rain", {"place": "0302"}),
    ("move(wain, 0102)", "move", {"cart": "wain", "route": "0102"}),
]


def test_routes_over_changing_terrain_agree_with_brute_force_and_with_samples():
    made = compiled(
        f'{MARSH}odds "Storm":\n  given wain: cart with location = 0102\n  given 0302\'s mined = yes\n'
        + "".join(f"  do {written}\n" for written, _, _ in ROUND)
        + "  show wain's location, wain's jolts, 0302's mud, 0302 is mined, 0302 is flooded\n"
    )
    state = {"pieces": {"wain": {"kind": "cart", "location": "0102"}}, "places": {"0302": {"mined": True}}}
    game = load(made.resolver).Game.from_dict(state)

    def look(game):
        wain, site = game.piece("wain"), game.space("0302")
        return wain.location, wain.jolts, site.mud, site.mined, site.flooded

    takes = [partial(game._take, action, arguments, answers=None) for _, action, arguments in ROUND]
    expected, left = brute_force(made.ruleset, game, takes, look)
    (exact,), (sampled,) = (made.counter.answer(made.ruleset.odds[0], e).distributions for e in (Method(), Method(500)))
    assert not left and len(expected) > 15 and exact.chances == expected
    assert all(abs(sampled.chances.get(key, 0) - expected[key]) < 0.06 for key in {*expected, *sampled.chances})


def test_two_movers_with_the_same_route_are_not_merged():
    text = f"""{MARSH}action stampede (place: hex):
  draw cart whose location is place:
    red chooses route by drive(cart) within 2 where route's end is 0301:
      roll pause = d2
      if pause is 1 -> place's mud += 1
      follow route
odds "Twins":
  given map "Lane"
  given one: cart with location = 0501
  given other: cart with location = 0501
  do stampede(0501)
  show one's location
"""
    assert chances(text) == {"0501": Fraction(1, 2), "0301": Fraction(1, 2)}


def test_a_saved_game_brings_its_map_and_terrain():
    pieces = {"wain": {"kind": "cart", "location": "0101"}}
    saved = {"map": "Lane", "pieces": pieces, "places": {"0201": {"mined": False}}}
    (found,) = ruledsl.compile_text(MARSH).odds("move(wain, 0401)", game=saved, show="wain's location")
    assert found.chances == {"0301": Fraction(1, 3), "0401": Fraction(2, 3)}


@pytest.mark.parametrize(("times", "expected"), [(1, Fraction(1, 6)), (2, Fraction(26, 36))])
def test_a_moved_point_is_found_where_it_now_is(times, expected):
    """The base starts 8" from the rock, and must come within 2": one die needs a 6, and two a total of 6."""
    text = f"""ruleset "Rock"
lengths: inches, rounded to 0.1"
table: 24" by 24"
kind scenery:
  outline: shape
kind model:
  position: point
  base: base = 2"
map "Rock":
  place rock: scenery with outline = circle((12", 3"), 1")
action dash (model: model, goal: scenery):
  roll pace = d6
  model's position = towards(model, goal, pace * 1")
odds "Dash":
  given scout: model with position = (2", 3")
  do dash(scout, rock)
  repeat {times} times
  show some model within 2" of rock
"""
    assert chances(text)[True] == expected
