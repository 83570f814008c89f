"""Faults that real rules engines have shipped, each with its right value."""

from fractions import Fraction
from itertools import permutations

import pytest

from tests.games.recipes import recipe
from tests.support import resolver


def reading(expression, *more):
    """What a resolver makes of `expression`, as a derived attribute that the lines in `more` may adjust."""
    rules = resolver("\n".join(['ruleset "Sums"', "kind gauge:", f"  reading = {expression}", *more]))
    game = rules.Game()
    return game.reading(game.add(rules.Gauge("gauge")))


def test_losses_wait_for_the_return_fire():
    rules = recipe("Simultaneous fire")
    game = rules.Game()
    attacker, defender = game.add(rules.Unit("a", strength=2)), game.add(rules.Unit("b", strength=6))
    result = game.exchange_fire(attacker, defender, dice=[1, 1, 6, 6, 6, 6, 6, 4])
    assert [len(roll["faces"]) for roll in result.to_dict()["rolls"]] == [2, 6]
    assert (attacker.strength, defender.strength) == (1, 4)


def test_rounding_happens_once_at_the_end():
    bonuses = ["rule first:\n  reading *= 1.1", "rule second:\n  reading *= 1.1"]
    for order in permutations([*bonuses, "rule whole:\n  reading rounded to nearest"]):
        assert reading("616", *order) == 745


def test_percentages_are_exact():
    assert reading("7% * 50 rounded up to 0.5") == Fraction(7, 2)


def test_a_third_is_exact():
    assert reading("1 / 3 * 300") == 100


def test_a_modifier_adds_to_the_roll_and_not_to_the_die():
    rules = resolver("""\
ruleset "Damage"
kind dummy:
  damage: 0.. = 0
value blow = d6
rule sharp:
  blow += 1
action strike (target: dummy):
  roll score = blow
  target's damage = score
""")
    game = rules.Game()
    target = game.add(rules.Dummy("dummy"))
    for face in range(1, 7):
        game.strike(target, dice=[face])
        assert target.damage == face + 1
    with pytest.raises(rules.InputError):
        game.strike(target, dice=[7])


def test_a_cap_holds_wherever_it_stands():
    lines = ["rule first:\n  reading += 2", "rule second:\n  reading += 2", "rule cap:\n  reading at most 3"]
    assert {reading("0", *order) for order in permutations(lines)} == {3}


def test_every_value_finds_its_column():
    rules = resolver("""\
ruleset "Columns"
kind gauge:
  level: 1..11
  reading = column(level)
table column by level
  | 1..2  | 1 |
  | 3..5  | 2 |
  | 6..8  | 3 |
  | 9..11 | 4 |
""")
    game = rules.Game()
    found = [game.reading(game.add(rules.Gauge(str(level), level=level))) for level in range(1, 12)]
    assert found == [1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4]


def test_a_shift_stops_at_the_edge_of_the_table():
    """1:1 shifted two columns left is 1:2, where a 6 is a standoff. Wrapping round would make it a breakthrough."""
    rules = recipe("Odds and column shifts")
    game = rules.Game()
    attacker, defender = game.add(rules.Unit("a", strength=4)), game.add(rules.Unit("b", strength=4, entrenched=True))
    assert game.assault(attacker, defender, dice=[6]).status == "done"
    assert not attacker.retreating and not defender.retreating


def test_a_bonus_gained_in_the_enemys_turn_ends_with_it():
    rules = recipe("Alternating turns")
    game = rules.Game()
    unit = game.add(rules.Unit("pikes", side="blue"))
    game.brace(unit)
    assert (game.side, unit.defence) == ("red", 4)
    game.end_phase()
    assert (game.side, unit.defence) == ("blue", 3)


def test_dice_are_handled_in_the_order_written():
    """Kept first, only four of the five 4s explode, and their new dice count. Kept last, only four dice count."""
    rules = recipe("Keeping and exploding")
    game = rules.Game()
    hero = game.add(rules.Hero("hero"))
    first = [4, 4, 4, 4, 4, 1, 1, 1]
    assert game.surge(hero, dice=[*first, 1, 1, 1, 1]).status == "done" and hero.might == 20
    assert game.meditate(hero, dice=[*first, 1, 1, 1, 1, 1]).status == "done" and hero.might == 16
