"""The cookbook's recipes give the odds that are known for their mechanics, at full size."""

from fractions import Fraction
from functools import cache
from math import comb

import ruledsl
from tests.games.recipes import RECIPES


@cache
def rules(title):
    return ruledsl.compile_text(RECIPES[title]["source"])


def odds(title, action, kind, **question):
    (found,) = rules(title).odds(action, given=[f"x: {kind}", f"y: {kind}", *question.pop("given", ())], **question)
    return found


def test_three_dice_against_two():
    found = odds("Paired dice", "invade(x, y)", "region", show="5 - x's troops, 5 - y's troops")
    assert {losses: chance * 7776 for losses, chance in found.chances.items()} == {
        (0, 2): 2890,
        (1, 1): 2611,
        (2, 0): 2275,
    }


def test_simultaneous_fire():
    found = odds("Simultaneous fire", "exchange fire(x, y)", "unit", show="x's strength, y's strength")
    assert {left: chance * 36 for left, chance in found.chances.items()} == {
        (0, 0): 16,
        (0, 1): 8,
        (1, 0): 8,
        (1, 1): 4,
    }


def test_simultaneous_fire_until_one_falls():
    until, show = "x's strength is 0 or y's strength is 0", "x's strength, y's strength"
    found = odds("Simultaneous fire", "exchange fire(x, y)", "unit", until=until, show=show)
    assert found.chances == {(0, 0): Fraction(1, 2), (0, 1): Fraction(1, 4), (1, 0): Fraction(1, 4)}
    assert found.rounds == Fraction(36, 32)


def test_six_defenders_roll_six_dice_whatever_they_lose():
    given = ["x's strength = 6", "y's strength = 6"]
    found = odds("Simultaneous fire", "exchange fire(x, y)", "unit", given=given, show="y's strength, x's strength")
    assert found.chances[4, 0] == comb(6, 2) * Fraction(2, 3) ** 2 * Fraction(1, 3) ** 4 * Fraction(2, 3) ** 6


def test_rerolls_and_critical_hits():
    assert odds("Rerolls and critical hits", "shoot(x, y)", "unit", show="y's damage").mean == 16


def test_hit_wound_save():
    assert odds("Hit, wound, save", "fight(x, y)", "unit", show="y's damage").mean == Fraction(7, 2)


def test_ten_shots_at_a_reserve_of_five():
    found = odds("Damage tracks", "bombard(x)", "tower", show="x's state")
    assert found.chances["fallen"] == Fraction(193, 512)
    assert found.chances["breached"] == Fraction(comb(10, 3) + comb(10, 4) + comb(10, 5), 1024)


def test_the_best_three_of_four():
    assert odds("Keeping and exploding", "train(x)", "hero", show="x's might").mean == Fraction(15869, 1296)


def test_keeping_and_then_exploding_is_not_exploding_and_then_keeping():
    """Kept last, four dice make 16 if there are four 4s before the eighth die that is not one."""
    first, last = (
        odds("Keeping and exploding", f"{each}(x)", "hero", show="x's might") for each in ("surge", "meditate")
    )
    short = sum(comb(7 + fours, fours) * Fraction(1, 4) ** fours * Fraction(3, 4) ** 8 for fours in range(4))
    assert max(last.chances) == 16 and last.chances[16] + last.remainder == 1 - short
    # The mean number of kept dice that show each face or more. Each 4 brings dice that average 10/3.
    kept = [
        sum(comb(8, n) * (5 - face) ** n * (face - 1) ** (8 - n) * min(n, 4) for n in range(9)) for face in range(1, 5)
    ]
    unbounded = (sum(kept) + kept[-1] * Fraction(10, 3)) / 4**8
    assert 0 < first.remainder < 1e-5 and 0 < unbounded - first.mean < 1e-3


def test_a_modifier_is_added_to_a_die_and_does_not_change_its_sides():
    source = """ruleset "Modified"
kind unit:
  damage: 0.. = 0
value blow = d6
rule sharp:
  blow += 1
action strike (target: unit):
  roll score = blow
  target's damage += score
"""
    (found,) = ruledsl.compile_text(source).odds("strike(x)", given="x: unit", show="x's damage")
    assert found.chances == dict.fromkeys(range(2, 8), Fraction(1, 6))


def test_every_chit_in_the_cup_is_as_likely():
    given = ["z: chit", "w: chit with place = on the table"]
    found = odds("Cards and chits", "pull", "chit", given=given, times=2, show="every chit that is in the cup")
    assert found.chances == dict.fromkeys([("x",), ("y",), ("z",)], Fraction(1, 3))
