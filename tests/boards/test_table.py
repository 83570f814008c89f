"""The table as a host meets it: the pieces that its map places, shapes as data, and the index of points."""

import random
from fractions import Fraction

import pytest

from tests.boards.hosts import TWINS, built, sample, through_json, validator

YARD = """
ruleset "Yard"
lengths: inches, rounded to 0.1"
table: 48" by 36"
kind model:
  position: point
  base: base = 1"
  hits: 0.. = 0
kind giant is a model:
  base = 20"
kind marker:
  spot: optional point

value centred near (aim: point, reach: length) = every model where distance(model, aim) <= reach
value near (aim: point, reach: length) = every model within reach of aim
value beside (one: model, reach: length) = every model called other within reach of one
value marked (aim: point, reach: length) = every marker where distance(marker's spot, aim) <= reach

action move (model: model, goal: point):
  model's position = goal
action feint (model: model, goal: point):
  model's position = goal for this turn
action swell (model: model):
  model's base = 12" for this turn
action summon (goal: point):
  create model with position = goal
action swap (one: model, other: model):
  simultaneously:
    one's position = other's position
    other's position = one's position
action shell (model: model, aim: point):
  model's position = aim
  for each model called victim within 2" of aim:
    victim's hits += 1
  roll luck = d6
"""


def ids(pieces):
    return [piece.id for piece in pieces]


def is_within(one, other, reach):
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2 <= reach**2


def somewhere(chance):
    """On half inches, so that many points lie on the lines of the index and many gaps are exactly the reach."""
    return Fraction(chance.randint(-8, 60), 2), Fraction(chance.randint(-8, 60), 2)


def compare_with_brute_force(game, chance):
    saved = game.to_dict()
    records = {id: saved["pieces"][id] for id in saved["order"]}

    def inches(text):
        return Fraction(text.split()[0])

    models = {id: ([*map(inches, e["position"])], inches(e["base"]) / 2) for id, e in records.items() if "base" in e}
    spots = {id: [*map(inches, each["spot"])] for id, each in records.items() if each.get("spot")}
    found = 0
    for reach in (0, Fraction(5, 2), 5):
        one = chance.choice(sorted(models))
        (centre, radius), aim = models[one], chance.choice([somewhere(chance), models[one][0]])
        near = [id for id, (at, size) in models.items() if is_within(at, aim, reach + size)]
        assert ids(game.near(aim, reach)) == near
        assert ids(game.centred_near(aim, reach)) == [id for id, (at, _) in models.items() if is_within(at, aim, reach)]
        assert ids(game.marked(aim, reach)) == [id for id, at in spots.items() if is_within(at, aim, reach)]
        beside = [id for id, (at, size) in models.items() if is_within(at, centre, reach + size + radius)]
        assert ids(game.beside(one, reach)) == beside
        found += len(near)
    return found


def crowd(chance):
    """With few pieces, a resolver would look at them all and leave its index aside."""
    rules = built(YARD)
    game = rules.Game(seed=1)
    for number in range(60):
        game.add(rules.Model(f"m{number}", position=somewhere(chance)))
        game.add(rules.Marker(f"k{number}", spot=somewhere(chance) if number % 4 else None))
    return game


def test_the_index_of_points_keeps_up_with_every_change():
    chance = random.Random(1)
    game = crowd(chance)

    def model():
        return chance.choice([id for id, piece in game.pieces.items() if piece.kind == "model"])

    changes = [
        lambda: game.move(model(), somewhere(chance)),
        lambda: game.edit(model(), position=somewhere(chance)),
        lambda: game.edit("k1", spot=None if game.piece("k1").spot else somewhere(chance)),
        lambda: game.feint(model(), somewhere(chance)),
        lambda: game.swap(model(), model()),
        lambda: game.summon(somewhere(chance)),
        lambda: game.remove(model()),
        lambda: game.end_turn(),
    ]
    found = 0
    for change in changes * 2:
        for step in (change, game.undo, change):
            step()
            found += compare_with_brute_force(game, chance)
    assert found > 200


@pytest.mark.parametrize("twin", TWINS.values(), ids=TWINS)
def test_a_twin_has_an_index_of_its_own(twin):
    chance = random.Random(2)
    game = crowd(chance)
    game.move("m0", (100, 100)), game.feint("m0", (200, 200))
    other = twin(game)
    game.move("m1", (200, 200)), other.move("m2", (200, 200))
    assert (ids(game.near((200, 200), 1)), ids(other.near((200, 200), 1))) == (["m0", "m1"], ["m0", "m2"])
    other.end_turn()
    assert (game.near((100, 100), 1), other.near((100, 100), 1)) == ([], [other.piece("m0")])
    assert compare_with_brute_force(game, chance) and compare_with_brute_force(other, chance)


@pytest.mark.parametrize("twin", [lambda game: game, *TWINS.values()], ids=["same", *TWINS])
@pytest.mark.parametrize(
    ("enlarge", "radius"),
    [
        (lambda game: game.swell("m0"), 6),
        (lambda game: game.edit("m0", base=(30, 2)), 15),
        (lambda game: (game.remove("m0"), game.add(built(YARD).Giant("m0", position=(100, 100)))), 10),
    ],
    ids=["by a rule", "by an edit", "by a new piece"],
)
def test_a_wide_base_is_found_far_from_its_point(twin, enlarge, radius):
    game = crowd(random.Random(3))
    game.move("m0", (100, 100))
    assert game.near((101 + radius, 100), 1) == []
    enlarge(game)
    game = twin(game)
    assert (ids(game.near((101 + radius, 100), 1)), game.near((101.01 + radius, 100), 1)) == (["m0"], [])


def test_the_index_is_right_within_an_action_and_after_it_is_rolled_back():
    game = crowd(random.Random(4))
    game.move("m0", (100, 100)), game.move("m1", (200, 202.5))
    waiting = game.shell("m0", (200, 200), dice=[])
    assert [effect.piece.id for effect in waiting.effects if effect.attribute == "hits"] == ["m0", "m1"]
    assert (ids(game.near((100, 100), 1)), ids(game.near((200, 200), 2))) == (["m0"], ["m1"])


# The pieces of a map


@pytest.fixture
def rules():
    return sample("well")


def test_a_map_s_pieces_are_in_play_from_the_start(rules):
    game = rules.Game()
    assert list(game.pieces) == ["copse", "ruin"] and game.piece("copse").outline == (((12, 20),), Fraction(5, 2))
    assert game.to_dict()["pieces"]["copse"]["outline"] == {"centre": ["12 in", "20 in"], "radius": "2.5 in"}
    assert len(game.map()["zones"]["red ground"]["corners"]) == 4
    with pytest.raises(rules.InputError):
        game.undo()


@pytest.mark.parametrize("twin", TWINS.values(), ids=TWINS)
def test_a_map_s_pieces_stay_as_a_game_left_them(rules, twin):
    game = rules.Game()
    game.remove("copse"), game.edit("ruin", traits=("rough",))
    other = twin(game)
    assert list(other.pieces) == ["ruin"] and other.piece("ruin").traits == ("rough",)
    assert other.to_dict()["cleared"] == ["copse"]
    game.undo(), game.undo()
    assert list(twin(game).pieces) == list(rules.Game().pieces) == ["copse", "ruin"]


def test_a_position_that_a_host_writes_gains_the_map_s_pieces(rules):
    firer, target = ({"kind": "model", "side": "red", "position": [across, 20]} for across in (5, 20))
    saved = {"pieces": {"firer": firer, "target": target}}
    assert rules.Game.from_dict(saved).in_cover("firer", "target")
    assert not rules.Game.from_dict(saved | {"cleared": ["copse"]}).in_cover("firer", "target")


# Shapes and bases as data


@pytest.mark.parametrize(
    "outline",
    [
        {"centre": ["1 in", "2 in"], "radius": "0.5 in"},
        {"corners": [["1 in", "2 in"]]},
        {"corners": [["1 in", "2 in"], ["3 in", "4 in"]]},
        {"corners": [["0 in", "0 in"], ["3 in", "0 in"], ["0 in", "1/3 in"]]},
    ],
    ids=["circle", "point", "line", "triangle"],
)
def test_a_shape_is_saved_as_it_was_given(rules, outline):
    game = rules.Game(seed=1)
    game.add(rules.Chariot("c", side="red", position=(1, 1), base=("1 in", "5.08 cm")))
    result = game.resolve({"call": "edit", "piece": "ruin", "attributes": {"outline": outline}})
    game.edit("copse", outline=game.piece("ruin").outline)
    saved = through_json(game.to_dict())
    assert saved["pieces"]["ruin"]["outline"] == saved["pieces"]["copse"]["outline"] == outline
    assert saved["pieces"]["c"]["base"] == ["1 in", "2 in"] and rules.Game.from_dict(saved).to_dict() == saved
    for part, data in {"game": saved, "result": result, "log": game.log()}.items():
        validator(rules, part).validate(data)


@pytest.mark.parametrize(
    ("piece", "attribute", "value"),
    [
        ("ruin", "outline", "circle"),
        ("ruin", "outline", {"centre": [0, 0]}),
        ("ruin", "outline", {"centre": [0, 0], "radius": -1}),
        ("ruin", "outline", {"centre": [0, 0], "radius": 1, "corners": [[0, 0]]}),
        ("ruin", "outline", {"corners": []}),
        ("ruin", "outline", {"corners": [[0, 0], [1]]}),
        ("ruin", "outline", {"corners": [[0, 0], [2, 2], [2, 0], [0, 2]]}),  # its sides cross
        ("m", "base", -1),
        ("m", "base", [1, 2, 3]),
        ("m", "base", [1, -2]),
        ("m", "base", "3 hexes"),
        ("m", "base", None),
        ("m", "position", [float("nan"), 0]),
    ],
)
def test_a_bad_shape_is_named_and_changes_nothing(rules, piece, attribute, value):
    game = rules.Game(seed=1)
    game.add(rules.Model("m", side="red", position=(1, 1)))
    before = game.log()
    with pytest.raises(rules.InputError, match=attribute):
        game.resolve({"call": "edit", "piece": piece, "attributes": {attribute: value}})
    assert game.log() == before
