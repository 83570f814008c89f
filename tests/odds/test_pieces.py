"""Odds of actions that draw, create or remove pieces, or roll a die with symbols."""

from fractions import Fraction
from functools import cache

import pytest

import ruledsl
from tests.odds import support

FLEET = """ruleset "Fleet"
die fate die: skull, skull, shield, blank
kind ship:
  hull: 0..9 = 3
  escort: optional ship
kind wreck
action tempt (ship: ship):
  roll omen = fate die
  if omen is skull -> ship's hull -= 1
action storm:
  draw ship -> ship's hull -= 1
action shell:
  repeat 3 times:
    roll shot = d2
    if shot is 2 -> create wreck
action ambush (ship: ship):
  roll shot = d3
  if shot is 3 -> remove ship's escort's escort
action scuttle (ship: ship):
  roll luck = d4
  if luck is 4 -> remove ship
action barrage (ship: ship):
  roll shots = (ship's hull * 4000) d6
  ship's hull -= count(shots is 6)
action dither (ship: ship):
  roll shots = (ship's hull) d6, reroll >= (ship's hull - 2)
  ship's hull -= count(shots is 6)
"""


@cache
def rules():
    return ruledsl.compile_text(FLEET)


def odds(*do, show, given=()):
    (found,) = rules().odds(*do, given=["x: ship", "y: ship", "z: ship", *given], show=show)
    return found.chances


def test_one_die_with_symbols():
    assert odds("tempt(x)", show="x's hull") == {2: Fraction(1, 2), 3: Fraction(1, 2)}


def test_each_piece_is_as_likely_to_be_drawn():
    assert odds("storm", "storm", show="x's hull") == {3: Fraction(4, 9), 2: Fraction(4, 9), 1: Fraction(1, 9)}


def test_pieces_are_created():
    assert odds("shell", show="count(every wreck)") == {n: Fraction(ways, 8) for n, ways in enumerate((1, 3, 3, 1))}


def test_a_piece_is_removed_only_if_it_is_there():
    given = ["x's escort = y", "y's escort = z"]
    assert odds("ambush(x)", "ambush(x)", given=given, show="count(every ship)") == {
        3: Fraction(4, 9),
        2: Fraction(5, 9),
    }


def test_play_stops_at_an_action_by_a_removed_piece():
    assert odds("scuttle(x)", "scuttle(x)", show="count(every ship)") == {3: Fraction(9, 16), 2: Fraction(7, 16)}


@pytest.mark.parametrize("action", ["barrage", "dither"])
def test_too_many_dice_are_a_fault_as_in_play(action):
    with pytest.raises(ruledsl.CompileError, match=f"'{action}' rolls more than 10,000 dice"):
        odds(f"{action}(x)", show="x's hull")


def test_a_piece_that_is_removed_shows_the_attributes_with_which_it_left():
    rules = """
    ruleset "Wreck"
    kind ship:
      hull: 0..9 = 9
    action hit (ship: ship):
      roll blow = d4
      ship's hull -= blow
      if blow >= 3 -> remove ship
    odds "Hit":
      given gull: ship
      do hit(gull)
      show gull's hull
    """
    assert support.chances(rules) == dict.fromkeys((5, 6, 7, 8), Fraction(1, 4))
