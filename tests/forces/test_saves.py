"""Errata and former names reach saved games and logs."""

import json

import pytest
from jsonschema import validate

from ruledsl import CompileError, compile_text
from tests.forces.support import only_error
from tests.support import compiled, resolver

OLD = """
ruleset "Line"
turn: fire phase, rally phase
enumeration order: hold, charge
abstract kind unit:
  strength: 0..9
  move: 0..9 = 4
  orders: any of order
profiles of unit:
  |            | strength |
  | musketeers | 6        |
  | pikemen    | 5        |
action shoot (unit: unit):
  once per turn for unit
  unit's strength -= 1
action urge (unit: unit, order: order):
  unit's strength += 2 for this turn
  unit's orders += order for this turn
action recruit:
  create musketeers
"""
RENAMED = (
    OLD.replace("musketeers", "riflemen").replace("strength", "men").replace("shoot", "fire").replace("charge", "storm")
).replace("rally phase", "end step") + (
    """
former name "musketeers" of riflemen
former name "strength" of men
former name "shoot" of fire
former name "charge" of storm
former name "rally phase" of end step
"""
)


def stored(data):
    return json.loads(json.dumps(data))


@pytest.fixture(scope="module")
def played():
    module = resolver(OLD)
    game = module.Game(seed=1)
    _, hurt, urged, both = (game.add(module.Musketeers(id)) for id in ("musketeers", "hurt", "urged", "charge"))
    game.shoot(hurt)
    game.urge(urged, "charge")
    game.urge(both, "hold")
    game.shoot(both)
    game.recruit()
    game.edit(game.piece("musketeers 1"), strength=6, orders=["charge"])
    game.end_phase()
    return game


def test_a_save_has_the_rows_in_use_and_its_pieces_whole(played):
    saved = stored(played.to_dict())
    assert saved["profiles"] == {"musketeers": {"strength": 6, "move": 4, "orders": []}}
    assert saved["pieces"]["hurt"] == {"kind": "musketeers", "strength": 5, "move": 4, "orders": []}
    validate(saved, played.schema())
    assert stored(type(played).from_dict(saved).to_dict()) == saved


def test_an_erratum_reaches_what_still_had_the_value_of_its_row(played):
    module = resolver(OLD.replace("| 6 ", "| 3 ").replace("= 4", "= 7"))
    game = module.Game.from_dict(stored(played.to_dict()))
    assert [each.strength for each in game.pieces.values()] == [3, 5, 3 + 2, 7, 3]
    assert {each.move for each in game.pieces.values()} == {7} and not game.log()["requests"]
    game.end_turn()
    assert [each.strength for each in game.pieces.values()] == [3, 5, 3, 5, 3]


def test_a_save_without_rows_loads_as_it_was(played):
    saved = {key: part for key, part in played.to_dict().items() if key != "profiles"}
    assert resolver(OLD.replace("| 6 ", "| 3 ")).Game.from_dict(saved).piece("musketeers").strength == 6


def test_an_erratum_may_narrow_a_range_or_bring_in_dice(played):
    narrower = resolver(OLD.replace("move: 0..9 = 4", "move: 0..2 = 2"))
    assert narrower.Game.from_dict(played.to_dict()).piece("hurt").move == 2
    rolled = resolver(OLD + "profiles of unit:\n  | | strength | move |\n  | scouts | 1 | d6 |\n")
    assert not hasattr(rolled.Game.from_dict(played.to_dict()).piece("hurt"), "move")


def test_a_log_replays_with_an_erratum_that_changes_no_outcome(played):
    game = resolver(OLD.replace("= 4", "= 7")).Game.replay(stored(played.log()))
    assert {each.move for each in game.pieces.values()} == {7}


@pytest.mark.parametrize("rows", [5, {"musketeers": 5}])
def test_damaged_rows_are_refused(played, rows):
    with pytest.raises(resolver(OLD).InputError, match="profiles"):
        resolver(OLD).Game.from_dict(played.to_dict() | {"profiles": rows})


def test_former_names_load_and_ids_stay(played):
    module = resolver(RENAMED)
    saved, replayed = module.Game.from_dict(stored(played.to_dict())), module.Game.replay(stored(played.log()))
    for game in (saved, replayed, module.Game.replay(replayed.log())):
        assert [(id, each.kind, each.men, each.orders) for id, each in game.pieces.items()] == [
            ("musketeers", "riflemen", 6, ()),
            ("hurt", "riflemen", 5, ()),
            ("urged", "riflemen", 8, ("storm",)),
            ("charge", "riflemen", 7, ("hold",)),
            ("musketeers 1", "riflemen", 6, ("storm",)),
        ]
        assert game.phase == "end step" and game.fire(game.piece("charge")).status == "refused"
        game.recruit()
        assert list(game.pieces)[-1] == "riflemen 2"


def test_former_titles_load():
    rules = """
    ruleset "Titles"
    hexes: A1 to B2, even columns lower
    map "{map}"
    scenario "{scenario}"
    """
    saved = resolver(rules.format(map="Ford", scenario="Dawn")).Game.from_scenario().to_dict()
    renamed = rules.format(map="River", scenario="Dusk") + 'former name "Ford" of "River"\n    '
    game = resolver(renamed + 'former name "Dawn" of "Dusk"\n').Game.from_dict(saved)
    assert (game.scenario, game.map()["title"]) == ("Dusk", "River")


@pytest.mark.parametrize("damage", [5, {"pieces": 5}, {"pieces": {"a": 5}}, {"timers": [5]}, {"limits": [{"for": {}}]}])
def test_damaged_saves_are_still_refused_plainly(damage):
    module = resolver(RENAMED)
    with pytest.raises(module.InputError):
        module.Game.from_dict(damage)
    with pytest.raises(module.InputError):
        module.Game.replay({"start": {}, "requests": [damage]})


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ('former name "pikemen" of musketeers', "duplicate-name"),
        ('former name "move" of strength', "duplicate-name"),
        ('former name "old" of pikemen\nformer name "Old" of musketeers', "duplicate-name"),
        ('former name "old" of lancers', "unknown-name"),
        ('former name "Old" of "New"', "unknown-name"),
    ],
)
def test_a_former_name_is_of_something_and_no_longer_in_use(line, code):
    assert only_error(f"{OLD}{line}\n").code == code


FITTED = """
ruleset "Fitted"
sides: red, blue
measure pt
enumeration weapon: bow, crossbow, knife, axe
abstract kind unit:
  side: side
abstract kind model:
  unit: unit
  weapons: several weapons
  cost: pts
profiles of model:
  |        | weapons  | cost   |
  | archer | bow, axe | 10 pts |
unit type bowmen is a unit:
  2 archers
  option crossbows: any archer may swap bow for crossbow for 3 pts
scenario "Well":
  red has bowmen with 1 crossbows
"""


def test_an_erratum_reaches_a_model_that_has_taken_an_option():
    saved = stored(resolver(FITTED).Game.from_scenario(seed=1).to_dict())
    module = resolver(FITTED.replace("bow, axe | 10 pts", "bow, 2 knives | 12 pts"))
    game = module.Game.from_dict(saved)
    for each in (game, module.Game.from_dict(game.to_dict())):
        assert [(list(piece.weapons), piece.cost) for piece in map(each.piece, ("archer 1", "archer 2"))] == [
            (["crossbow", "knife", "knife"], 15),
            (["bow", "knife", "knife"], 12),
        ]
    saved["pieces"]["archer 1"]["cost"] = "dear"
    with pytest.raises(module.InputError, match="cost"):
        module.Game.from_dict(saved)


def test_a_worded_rule_can_give_many_of_a_member():
    rule = (
        'action arm (model: model)\nrule gift:\n  says "It gains {1} axes."\n  when arm -> model\'s weapons += 2 axes\n'
    )
    assert "It gains 2 axes." in compiled(FITTED + rule).markdown


def test_a_variant_is_told_how_to_change_a_numbered_trait():
    base = FITTED.replace("  cost: pts", "  cost: pts\n  traits: any of brave, tough (1..3)")
    with pytest.raises(CompileError, match="replace `archer's traits` as a whole"):
        compile_text('variant "V" of "b.rules"\nreplace attribute archer\'s tough = 2\n', files={"b.rules": base})
