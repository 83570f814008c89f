"""What each side sees, case by case. tests/oracle/test_secrets.py looks for leaks in general."""

import json

import pytest

from ruledsl.python.loading import load
from tests.support import resolver, rulebook

SEED = 0x5EED5EED5EED5EED


@pytest.fixture
def rules():
    return load(rulebook("hex_entry").resolver)


@pytest.fixture
def game(rules):
    game = rules.Game(SEED)
    for id, side, location, concealment in (
        ("scouts", "Allies", "I5", "known"),
        ("pickets", "Axis", "J4", "concealed"),
        ("snipers", "Axis", "I4", "hidden"),
        ("grenadiers", "Axis", "I6", "known"),
    ):
        game.add(rules.Squad(id, side=side, location=location, concealment=concealment, allowance=4, morale=7))
    game.add(rules.DummyStack("dummy", side="Axis", location="J5"))
    return game


def alias(game, location):
    (found,) = (id for id, piece in game.view("Allies")["pieces"].items() if piece["location"] == location)
    return found


def move(game, place):
    return game.move(game.piece("scouts"), place, answers=lambda question: 1)


def test_a_side_sees_its_own_and_of_the_enemy_only_what_is_known(game):
    saved, view = game.to_dict(), game.view("Allies")
    assert view["pieces"] == {
        "scouts": saved["pieces"]["scouts"],
        "grenadiers": saved["pieces"]["grenadiers"],
        alias(game, "J4"): {"kind": "counter", "side": "Axis", "location": "J4"},
        alias(game, "J5"): {"kind": "counter", "side": "Axis", "location": "J5"},
    }
    assert not [word for word in ("pickets", "snipers", "dummy", "seed", str(SEED)) if word in json.dumps(view)]
    assert game.view("Axis")["pieces"] == saved["pieces"]


def test_an_alias_stands_for_its_piece_and_outlasts_a_save(game, rules):
    name = alias(game, "J4")
    assert game.piece(name) is game.piece("pickets")
    assert alias(rules.Game.from_dict(game.to_dict()), "J4") == name != alias(game.copy(seed=1), "J4")
    with pytest.raises(rules.InputError, match="no piece has the id"):
        game.piece(name.replace("counter", "squad"))
    with pytest.raises(rules.InputError, match=r"not 'counter #\w+'$"):
        game.resolve({"action": "move", "args": {"unit": alias(game, "J5"), "destination": "J4"}})


def test_entering_a_dummy_shows_only_that_a_counter_has_gone(game):
    name, view = alias(game, "J5"), move(game, "J5").view("Allies")
    assert [(each["piece"], each["attribute"], each["to"], each["rule"]) for each in view["effects"]] == [
        (name, "in sight", False, ""),
        ("scouts", "location", "J5", ""),
        ("scouts", "MF spent", "1 MF", ""),
    ]
    assert f"{name} is no longer in sight." in view["explanation"]
    assert "dummy" not in json.dumps(view).lower()


def test_a_repulse_reveals_the_hidden_unit(game):
    view = move(game, "I4").view("Allies")
    assert [(each["piece"], each["attribute"]) for each in view["effects"]] == [
        ("scouts", "MF spent"),
        ("snipers", "in sight"),
    ]
    assert game.view("Allies")["pieces"]["snipers"]["kind"] == "squad"


def test_a_refusal_names_only_what_is_in_sight(game, rules):
    (reason,) = move(game, "I6").view("Allies")["reasons"]
    assert (reason["rule"], reason["about"]) == ("no entry", ["grenadiers"])
    overrun = game.overrun(game.piece("scouts"), "I4")
    assert [each.about for each in overrun.reasons if each.rule == "no entry"] == [(game.piece("snipers"),)]
    assert (overrun.view("Allies")["status"], overrun.view("Allies")["reasons"]) == ("refused", [])


def test_nobody_sees_a_roll_that_could_decide_the_fate_of_a_hidden_unit(game, rules):
    game.add(rules.SingleManCounter("leader", side="Axis", location="H5", allowance=4, morale=8))
    result = game.overrun(game.piece("scouts"), "H5", dice=[6, 5], answers=lambda question: 1)
    assert result.to_dict()["rolls"] and [result.view(side)["rolls"] for side in ("Allies", "Axis")] == [[], []]
    game.add(rules.Squad("gunners", side="Axis", location="J4", concealment="hidden", allowance=4, morale=7))
    selection = move(game, "J4")  # a die for each unknown unit would tell how many there are
    assert len(selection.to_dict()["rolls"]) == 2 and selection.view("Allies")["rolls"] == []


def test_a_hidden_unit_moves_unseen(game):
    game.end_phase(), game.end_phase()
    request = {"action": "move", "args": {"unit": "snipers", "destination": "I3"}, "answers": [1]}
    views = game.resolve(request | {"views": ["Allies", "Axis"]})["views"]
    assert views["Allies"] == {"status": "done", "effects": [], "rolls": [], "steps": [], "explanation": ""}
    assert views["Axis"]["explanation"].startswith("snipers moves into I3.")


def test_a_view_is_refused_for_a_stale_result_or_for_no_player(game, rules):
    result = move(game, "H5")
    game.check(game.end_phase), move(game, "A1")
    assert result.view("Axis")["effects"]
    for viewer in ("scouts", "Neutrals", None):
        with pytest.raises(rules.InputError, match="viewer takes one of"):
            game.view(viewer)
    game.undo()
    with pytest.raises(rules.InputError, match="has changed since"):
        result.view("Axis")


SPIES = """
ruleset "Spies"
kind agency:
  funds: 0..9 = 5
kind spy:
  agency: agency
  nerve: 0..9 = 3
  fame: 0..9 = 0
  tail: optional spy
  asleep: yes or no
action pose (spy: spy):
  roll applause = d6
  spy's fame += applause
action drink (spy: spy):
  spy's nerve += 2 for 2 turns
action sack (agency: agency):
  agency chooses spy whose agency is agency -> remove spy
action fold (agency: agency):
  remove agency
rule discretion:
  hide funds of agency from agency called rival that is not agency
  hide nerve of spy from agency that is not spy's agency
rule sleepers:
  hide spy from agency that is not spy's agency if spy is asleep and 1 / spy's nerve > 0
"""


@pytest.fixture
def spies():
    pieces = {id: {"kind": "agency"} for id in ("east", "west", "north")}
    pieces |= {"ada": {"kind": "spy", "agency": "east", "tail": "bo"}}
    pieces |= {"bo": {"kind": "spy", "agency": "east", "asleep": True}}
    return resolver(SPIES).Game.from_dict({"pieces": pieces}, history=False)


def test_pieces_can_be_viewers_and_attributes_secrets(spies):
    assert spies.view("west")["pieces"] == {
        "east": {"kind": "agency"},
        "west": {"kind": "agency", "funds": 5},
        "north": {"kind": "agency"},
        "ada": {"kind": "spy", "agency": "east", "fame": 0, "tail": None, "asleep": False},
    }


def test_an_action_is_told_whole_only_to_those_from_whom_it_has_no_secret(spies):
    posed = spies.pose("ada")
    assert posed.view("west") == posed.to_dict() and posed.to_dict()["rolls"]
    drunk = spies.drink("ada")
    assert drunk.view("east") == drunk.to_dict()
    assert drunk.view("west")["steps"] == []
    spies.end_turn()
    sober = spies.end_turn()
    assert [len(sober.view(viewer)["effects"]) for viewer in ("east", "west")] == [1, 0]


def test_only_the_chooser_sees_a_choice(spies):
    waiting = spies.sack("east")
    assert waiting.view("east")["question"]["options"] == ["ada", "bo"]
    assert "question" not in waiting.view("west") and "bo" not in json.dumps(waiting.view("west"))


def test_a_player_sees_his_own_removal(spies):
    view = spies.resolve({"action": "fold", "args": {"agency": "north"}, "views": ["north"]})["views"]["north"]
    assert [(each["piece"], each["to"]) for each in view["effects"]] == [("north", False)]


def test_a_request_whose_view_fails_changes_nothing(spies):
    before = spies.to_dict()
    with pytest.raises(resolver(SPIES).RuleError, match="divides by zero"):
        spies.resolve({"call": "edit", "piece": "bo", "attributes": {"nerve": 0}, "views": ["west"]})
    assert spies.to_dict() == before


FOG = """
ruleset "Fog"
sides: red, blue
kind boat:
  side: side
  depth: 0..9 = 0
  flag: 0..9 = 0
  quarry: optional boat
  flagged by: optional side
kind mine:
  side: side
  power: 0..9 = 0
event sink (diver: boat, fathoms: 0..9):
  diver's depth = fathoms
rule secrets:
  hide depth, quarry, flagged by of boat from side that is not boat's side
  hide power of mine from side that is not mine's side
"""
BOATS = {
    "u": {"kind": "boat", "side": "red", "depth": 2, "quarry": "t"},
    "t": {"kind": "boat", "side": "red"},
    "v": {"kind": "boat", "side": "blue"},
    "w": {"kind": "boat", "side": "blue"},
}


def views(rules, request, pieces=BOATS, viewers=("red", "blue")):
    return resolver(rules).Game.from_dict({"pieces": pieces}).resolve({**request, "views": list(viewers)})["views"]


def either(key, *values):
    return [{"args": {"boat": "u", key: each}} for each in values]


DICE = [{"args": {"boat": "u"}, "dice": [face]} for face in (1, 6)]


@pytest.mark.parametrize(
    ("action", "requests"),
    [
        (", n: 0..9):\n  boat's depth = n", either("n", 2, 7)),
        (", n: 0..9):\n  let more = n + 1\n  sink(boat, more)", either("n", 2, 7)),
        (", n: 0..9):\n  if n > 4 -> boat's depth = 1", either("n", 2, 7)),
        (", n: 0..9):\n  create mine with side = red, power = n", either("n", 2, 7)),
        (", n: 0..9):\n  for each boat called other whose side is red -> sink(other, n)", either("n", 2, 7)),
        (", n: 0..9):\n  if n > 4 -> (every mine)'s power = 1", either("n", 2, 7)),
        (", n: 0..9):\n  boat's flag += 1\n  if n > 4 -> boat's quarry's depth = 1", either("n", 2, 7)),
        (", n: 1..9):\n  boat's flag += 1\n  boat's depth = 1 for n turns", either("n", 2, 7)),
        (", n: 0..9):\n  boat's flag += 1\n  repeat n times -> (every mine)'s power += 1", either("n", 2, 7)),
        (", n: 0..9):\n  boat's flag = n\n  boat's depth = boat's flag\n  boat's flag = 1", either("n", 2, 7)),
        (", n: 0..9):\n  boat's flag += 1\n  costs n from boat's depth", either("n", 0, 1)),
        ("):\n  boat's flag += 1\n  roll n = d6\n  if n > 3 -> (every mine)'s power = 1", DICE),
        ("):\n  roll n = d6\n  boat's flag = n\n  boat's depth = boat's flag\n  boat's flag = 1", DICE),
        (
            "):\n  boat's flag += 1\n  boat chooses:\n    real:\n      roll n = 2d6\n      boat's depth = 1\n"
            "    dummy:\n      roll m = d6",
            [{"args": {"boat": "u"}, "answers": [each]} for each in ("real", "dummy")],
        ),
        ("):\n  boat's depth += 1", [{"args": {"boat": each}} for each in "ut"]),
        (", other: boat):\n  boat's quarry = other", either("other", "v", "w")),
        ("):\n  roll n = d6\n  boat's depth = n", DICE),
        ("):\n  draw side -> boat's flagged by = side", [{"args": {"boat": "u"}, "dice": [face]} for face in (1, 2)]),
        ("):\n  roll n = d6\n  if n > 3 -> sink(boat, 1)", DICE),
        ("):\n  roll n = d6\n  create mine with side = red, power = n", DICE),
        (
            "):\n  boat chooses:\n    real -> create mine with side = red, power = 3\n"
            "    dummy -> create mine with side = red",
            [{"args": {"boat": "u"}, "answers": [each]} for each in ("real", "dummy")],
        ),
    ],
)
def test_what_is_put_in_a_hidden_place_is_not_told(action, requests):
    first, second = (views(f"{FOG}action go (boat: boat{action}", {"action": "go", **each}) for each in requests)
    assert first["blue"] == second["blue"] and first["blue"]["status"] == "done"


@pytest.mark.parametrize(
    ("action", "requests"),
    [
        (", n: 0..9):\n  if n > 4 -> boat's tow = none", either("n", 2, 7)),
        (", n: 0..9):\n  boat's flag += 1\n  if n > 4 -> boat's tow = none", either("n", 2, 7)),
        (", n: 0..9):\n  if n > 4 -> create tug with side = red, tow = boat's tow", either("n", 5, 7)),
        ("):\n  boat's flag += 1\n  roll n = d6\n  if n > 3 -> boat's tow = none", DICE),
    ],
)
def test_a_reference_to_a_hidden_piece_is_a_secret(action, requests):
    rules = FOG.replace("  flag:", "  tow: optional mine\n  flag:") + "kind tug is a boat\n"
    rules += f"rule minefields:\n  hide mine from side that is not mine's side\naction go (boat: boat{action}"
    pieces = {"m": {"kind": "mine", "side": "red"}, "u": {"kind": "boat", "side": "red", "tow": "m"}}
    first, second = (views(rules, {"action": "go", **each}, pieces) for each in requests)
    assert first["blue"] == second["blue"] and first["red"] != second["red"]


def test_a_reference_to_a_piece_in_sight_is_told():
    rules = FOG + "kind buoy:\n  over: optional mine\nrule deep:\n  hide mine from side if mine's power > 0\n"
    rules += "action go (boat: boat, mine: mine):\n  create buoy with over = mine"
    request = {"action": "go", "args": {"boat": "u", "mine": "m"}}
    (step, *_) = views(rules, request, BOATS | {"m": {"kind": "mine", "side": "blue"}})["blue"]["steps"]
    assert step["args"] == request["args"]


def test_an_argument_that_ends_up_in_plain_sight_is_told():
    rules = f"{FOG}action go (boat: boat, n: 0..9):\n  boat's flag = n\n  boat's depth += 1"
    (step, *_) = views(rules, {"action": "go", "args": {"boat": "u", "n": 7}})["blue"]["steps"]
    assert step["args"] == {"boat": "u", "n": 7}


def test_the_choice_between_two_secret_actions_is_a_secret():
    rules = FOG + "".join(
        f"action {name} (boat: boat):\n  boat's flag += 1\n  boat's depth = {n}\n"
        for name, n in (("dive", 9), ("rise", 0))
    )
    dive, rise = (views(rules, {"action": name, "args": {"boat": "u"}}) for name in ("dive", "rise"))
    assert dive["blue"] == rise["blue"] and dive["red"] != rise["red"]


def test_a_roll_that_steers_no_secret_is_seen_with_its_action():
    steps = "  boat's flag += 1\n  roll shot = d6\n  target's flag -= shot\n  boat's depth += 1"
    request = {"action": "go", "args": {"boat": "u", "target": "v"}, "dice": [4]}
    rules = FOG.replace("  flag:", "  smoke: yes or no\n  flag:") + "action go (boat: boat, target: boat):\n"
    found = views(rules + steps.replace("flag += 1", "smoke = yes"), request)
    assert [[roll["faces"] for roll in found[side]["rolls"]] for side in found] == [[[4]], [[4]]]
    assert views(rules + steps, request)["blue"]["rolls"] == []  # a flag does not show who has acted


def test_a_player_is_told_of_a_secret_order_to_his_own_piece_and_why_it_is_refused():
    rules = FOG + "kind pilot:\n  boat: boat\n  watched by: optional side\n"
    rules += "action go (pilot: pilot, n: 0..9):\n  pilot's boat's depth = n\nrule hull:\n  forbid go if n > 5\n"
    pieces = BOATS | {"p": {"kind": "pilot", "boat": "u", "watched by": "blue"}}
    done, refused = (views(rules, {"action": "go", "args": {"pilot": "p", "n": n}}, pieces) for n in (1, 7))
    assert (done["red"]["steps"][0]["args"], done["blue"]["steps"]) == ({"pilot": "p", "n": 1}, [])
    assert [[reason["rule"] for reason in refused[side]["reasons"]] for side in ("red", "blue")] == [["hull"], []]


def test_a_new_piece_s_id_does_not_count_the_hidden_ones():
    rules = resolver(
        FOG
        + "action lay (side: side):\n  create mine with side = side\naction arm (mine: mine):\n  mine's power += 1\n"
        "rule minefields:\n  hide mine from side that is not mine's side\n  forbid arm if mine's power > 0\n"
    )
    game = rules.Game(1)
    game.lay("red"), game.lay("red")
    laid = game.lay("blue").view("blue")
    (name,) = game.view("blue")["pieces"]
    armed, again = (game.arm(name).view("blue") for _ in range(2))
    assert game.piece(name).id == "mine 3" and "mine 3" not in json.dumps([laid, armed, again, game.view("blue")])
    assert (armed["steps"][0]["args"], again["reasons"][0]["rule"]) == ({"mine": name}, "minefields")


def test_a_game_with_no_seed_has_its_own_dice_and_aliases(game, rules):
    position = {"pieces": game.to_dict()["pieces"]}
    games = [rules.Game.from_dict(each) for each in (position, position, position | {"dice": {"rolled": 1}})]
    assert len({alias(each, "J4") for each in (*games, rules.Game.from_dict(position, 0))}) == 4
    assert len({rules.Game().to_dict()["dice"]["seed"] for _ in range(3)}) == 3
    assert (
        rules.Game(0).to_dict()["dice"]["seed"]
        == 0
        == rules.Game.from_dict({"dice": {"seed": 0}}).to_dict()["dice"]["seed"]
    )


def test_a_piece_s_choice_goes_to_its_side_alone():
    rules = f"{FOG}action go (boat: boat):\n  boat chooses:\n    stay -> nothing\n    dive -> (every boat)'s depth += 1"
    found = views(rules, {"action": "go", "args": {"boat": "u"}})
    assert found["red"]["question"]["options"] == ["stay", "dive"]
    assert not {"question", "view"} & found["blue"].keys()


def test_a_player_chooses_among_the_cards_just_drawn():
    rules = """
ruleset "Cards"
kind player
kind card:
  holder: optional player
  rank: 1..9
action exchange (player: player):
  draw card whose holder is none -> card's holder = player
  player chooses card whose holder is player -> remove card
rule hands:
  hide card from player that is not card's holder
"""
    pieces = {"ann": {"kind": "player"}, "bob": {"kind": "player"}, "five": {"kind": "card", "rank": 5}}
    pieces["two"] = {"kind": "card", "rank": 2, "holder": "ann"}
    found = views(rules, {"action": "exchange", "args": {"player": "ann"}}, pieces, ("ann", "bob"))
    assert (
        found["ann"]["question"]["options"] == ["five", "two"] and found["ann"]["view"]["pieces"]["five"]["rank"] == 5
    )
    assert "five" not in json.dumps(found["bob"])


def test_loading_a_position_without_dice_keeps_the_seed_that_the_aliases_rest_on(game):
    name, position = alias(game, "J4"), {"pieces": game.to_dict()["pieces"]}
    game.resolve({"call": "load", "game": position})
    assert alias(game, "J4") == name
    game.resolve({"call": "load", "game": position | {"dice": {"seed": 1}}})
    assert alias(game, "J4") != name
