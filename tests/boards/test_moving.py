"""Moves on a table: of rectangular bases, and in a direction."""

import math
from fractions import Fraction
from random import Random

import pytest

from tests.boards.hosts import built

FIELD = """\
ruleset "Field"
lengths: inches, rounded to 0.1"
table: 48" by 36"
kind model:
  position: point
  facing: direction = 0°
  base: base = (4", 2")
  flag: optional shape
action charge (model: model, enemy: model):
  model's position = towards(model, enemy, gap(model, enemy))
action recoil (model: model, enemy: model):
  model's position = away from(model, enemy, 2")
action march (model: model, spot: point):
  model's position = towards(model, spot, 5")
action advance (model: model, reach: length):
  model's position = onwards(model, model's facing, reach)
value touching (a: model, b: model) = a is in contact with b
value as near (a: model, b: model, c: model) = gap(a, c) is gap(b, c)
value piled (a: model, b: model) = a overlaps b
"""


def field(*models):
    rules = built(FIELD)
    game = rules.Game()
    return game, *(game.add(rules.Model(f"model {n}", **each)) for n, each in enumerate(models))


def test_a_charge_by_the_gap_ends_in_contact_whatever_the_bases():
    random = Random(1)

    def model(west):
        position = Fraction(random.randrange(80), 10) + west, Fraction(random.randrange(200), 10)
        return {"position": position, "facing": random.randrange(360), "base": random.choice((1, (4, 2), (1, 3)))}

    for _ in range(40):
        game, mover, enemy = field(model(0), model(13))
        game.charge(mover, enemy)
        assert game.touching(mover, enemy) and not game.piled(mover, enemy)


@pytest.mark.parametrize(
    "enemy",
    [
        {"position": ("11.5", "8.5"), "base": 1},
        {"position": ("11.5", "8.4"), "base": 1},
        {"position": (13, 8)},
        {"position": (13, "7.9")},
    ],
)
def test_a_block_is_pushed_straight_back_from_its_side(enemy):
    game, block, other = field({"position": (10, 10)}, enemy | {"position": [Fraction(e) for e in enemy["position"]]})
    game.recoil(block, other)
    assert block.position == (10, 12)


def test_towards_a_point_a_block_goes_by_its_centre():
    game, block = field({"position": (10, 10)})
    game.march(block, (16, 18))
    assert block.position == (13, 14)
    game.march(block, (16, 18))
    assert block.position == (16, 18)


@pytest.mark.parametrize("facing", [0, 30, 90, 135, 180, 201, 270, 359])
def test_onwards_is_within_a_step_and_never_too_far(facing):
    game, model = field({"position": (2, 2), "facing": facing})
    game.advance(model, 6)
    east, north = (each - 2 for each in model.position)
    exact = 6 * math.sin(math.radians(facing)), 6 * math.cos(math.radians(facing))
    assert east**2 + north**2 <= 36 and max(abs(east - exact[0]), abs(north - exact[1])) < 0.1
    assert facing % 90 or east**2 + north**2 == 36


def test_only_a_circle_has_a_radius():
    with pytest.raises(built(FIELD).InputError, match="a shape"):
        field({"position": (2, 2), "flag": (((0, 0), (4, 0)), 1)})


@pytest.mark.parametrize("turn", [Fraction(45, 2), 10, 60])
def test_mirrored_bases_are_exactly_as_near(turn):
    game, left, right, centre = field(
        {"position": (4, 9), "facing": turn}, {"position": (16, 9), "facing": 360 - turn}, {"position": (10, 10)}
    )
    assert game.as_near(left, right, centre)
