"""The cookbook's recipes give the known odds, when every way that the dice can fall is put through the resolver."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb

from tests.games.recipes import recipe


def spread(rules, pieces, request, reading, faces=range(1, 7)):
    """The chance of each `reading` of the final pieces. `faces` are equally likely, and stand for all others."""
    game = rules.Game.from_dict({"pieces": pieces})
    chances = Counter()
    pending = [()]
    while pending:
        dice = pending.pop()
        result = game.resolve({**request, "dice": list(dice)})
        if result["status"] == "needs":
            pending += [dice + more for more in product(faces, repeat=result["question"]["dice"])]
        else:
            assert result["status"] == "done"
            chances[reading(game.to_dict()["pieces"])] += Fraction(1, len(faces) ** len(dice))
            game.undo()
    assert sum(chances.values()) == 1
    return chances


def mean(chances):
    return sum(value * chance for value, chance in chances.items())


def pair(kind, **first):
    return {"a": {"kind": kind, **first}, "b": {"kind": kind}}


def test_three_dice_against_two():
    invade = {"action": "invade", "args": {"attacker": "a", "defender": "b"}}
    chances = spread(
        recipe("Paired dice"), pair("region"), invade, lambda p: (5 - p["a"]["troops"], 5 - p["b"]["troops"])
    )
    assert {losses: chance * 7776 for losses, chance in chances.items()} == {(0, 2): 2890, (1, 1): 2611, (2, 0): 2275}


def exchange(rounds):
    request = {"action": "exchange fire", "args": {"attacker": "a", "defender": "b", "round limit": rounds}}
    return spread(
        recipe("Simultaneous fire"), pair("unit"), request, lambda p: (p["a"]["strength"], p["b"]["strength"])
    )


def test_simultaneous_fire():
    assert {left: chance * 36 for left, chance in exchange(1).items()} == {(0, 0): 16, (0, 1): 8, (1, 0): 8, (1, 1): 4}


def test_simultaneous_fire_until_one_falls():
    chances = exchange(3)
    undecided = chances.pop((1, 1))
    assert undecided == Fraction(4, 36) ** 3
    assert {left: chance / (1 - undecided) for left, chance in chances.items()} == {
        (0, 0): Fraction(1, 2),
        (0, 1): Fraction(1, 4),
        (1, 0): Fraction(1, 4),
    }


def test_rerolls_and_critical_hits():
    """Attacks are independent, so the mean of 36 is 36 times that of one."""
    shoot = {"action": "shoot", "args": {"firer": "a", "target": "b"}}
    one = spread(recipe("Rerolls and critical hits"), pair("unit", attacks=1), shoot, lambda p: p["b"]["damage"])
    assert 36 * mean(one) == 16


def test_hit_wound_save():
    fight = {"action": "fight", "args": {"attacker": "a", "target": "b"}}
    one = spread(recipe("Hit, wound, save"), pair("unit", attacks=1), fight, lambda p: p["b"]["damage"])
    assert 21 * mean(one) == Fraction(7, 2)


def test_ten_shots_at_a_reserve_of_five():
    """A 3 stands for every miss and a 4 for every hit."""
    bombard = {"action": "bombard", "args": {"target": "a"}}
    chances = spread(recipe("Damage tracks"), pair("tower"), bombard, lambda p: p["a"]["state"], faces=(3, 4))
    assert chances["fallen"] == Fraction(193, 512)
    assert chances["breached"] == Fraction(comb(10, 3) + comb(10, 4) + comb(10, 5), 1024)


def test_the_best_three_of_four():
    train = {"action": "train", "args": {"hero": "a"}}
    chances = spread(recipe("Keeping and exploding"), pair("hero"), train, lambda p: p["a"]["might"])
    assert mean(chances) == Fraction(15869, 1296)


def test_every_chit_in_the_cup_is_as_likely():
    chits = {name: {"kind": "chit"} for name in "abc"} | {"d": {"kind": "chit", "place": "on the table"}}

    def drawn(pieces):
        return "".join(name for name in "abc" if pieces[name]["place"] == "on the table")

    chances = spread(recipe("Cards and chits"), chits, {"action": "pull"}, drawn, faces=(1, 2, 3))
    assert chances == dict.fromkeys("abc", Fraction(1, 3))
