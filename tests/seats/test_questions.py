"""A question holds the game, and what has been seen is spent."""

import pickle
import sys

import pytest
from jsonschema import Draft202012Validator

from tests.seats.support import answer, faces, listed, offered, rules, take, wire

PEEK = """
ruleset "Ford"
sides: red, blue
kind unit:
  side: side
  strength: 0..6 = 2
  supported: yes or no
fact light holds (unit: unit): yes or no
fact paces (unit: unit): whole number

action support (unit: unit):
  unit supported
action attack (unit: unit, target: unit):
  roll score = d6
  if score >= 5 or (score >= 3 and unit is supported) -> target's strength -= 1
  otherwise:
    unit's side chooses:
      fall back -> nothing
      take the loss -> unit's strength -= 1
      try again:
        roll second = 3d6
        target's side chooses:
          stand -> target's strength = lowest(second)
          run -> nothing
action parley (unit: unit, target: unit):
  target's side chooses:
    agree -> target's strength += 1
    divide -> target's strength = (6 / (unit's strength - 2)) rounded down
action signal (unit: unit):
  unit's strength = paces(unit)
action flare (unit: unit):
  unit supported
rule daylight:
  forbid signal, flare unless light holds(unit)
"""
UNITS = {"r": {"kind": "unit", "side": "red"}, "b": {"kind": "unit", "side": "blue"}}


def new(seed=0):
    return rules(PEEK).Game.from_dict({"pieces": UNITS}, seed=seed)


def at_a_three():
    """Red has attacked, and rolled what the umpire's own call shows to be a 3."""
    seed = next(n for n in range(99) if new(n).attack("r", "b").to_dict()["rolls"][0]["faces"] == [3])
    game = new(seed)
    return game, take(game.seat("red"), "attack", "r", "b")


def test_a_die_that_has_been_seen_is_spent():
    game, reply = at_a_three()
    red = game.seat("red")
    assert (reply["status"], faces(reply), game.waiting) == ("done", [3], ("red",))
    assert [each.answer for each in red.options()] == ["fall back", "take the loss", "try again"]
    assert red.choose({"action": "support", "args": {"unit": "r"}})["status"] == "refused"
    assert red.undo()["status"] == "refused"
    assert faces(answer(red, "take the loss")) == [3]
    assert (game.piece("r").strength, game.to_dict()["dice"]["rolled"]) == (1, 1)
    assert red.undo()["status"] == "done"
    assert (game.piece("r").strength, len(red.options())) == (2, 3)
    assert red.undo()["status"] == "refused"


def test_only_the_player_who_is_asked_has_the_options():
    game, _ = at_a_three()
    red, blue = game.seat("red"), game.seat("blue")
    answer(red, "try again")
    assert (game.waiting, red.options()) == (("blue",), [])
    assert (blue.view()["question"]["options"], red.view()["question"]["options"]) == (["stand", "run"], None)
    assert red.choose(blue.options()[0])["status"] == "refused"
    assert [entry["question"]["options"] for entry in red.news()] == [None]


def test_a_resumed_action_replaces_its_entry_in_the_news():
    game, _ = at_a_three()
    blue = game.seat("blue")
    (held,) = blue.news()
    answer(game.seat("red"), "fall back")
    assert [entry["status"] for entry in (held, *blue.news())] == ["needs", "done"]
    assert blue.news(held["number"]) == blue.news() and blue.news(blue.news()[0]["number"]) == []


def test_the_umpire_cannot_change_a_held_game_but_can_undo_it():
    game, _ = at_a_three()
    for change in (lambda: game.support("r"), lambda: game.edit("r", strength=1), game.end_phase):
        with pytest.raises(rules(PEEK).InputError, match="held until 'red' answers"):
            change()
    game.undo()
    assert game.to_dict() == new(game.to_dict()["dice"]["seed"]).to_dict() and "question" not in game.view("red")


def test_a_hold_lasts_through_saving(monkeypatch):
    module, (game, _) = rules(PEEK), at_a_three()
    answer(game.seat("red"), "try again")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    loaded = new()
    loaded.resolve({"call": "load", "game": wire(game.to_dict())})
    copies = [loaded, game.copy(), module.Game.replay(wire(game.log())), pickle.loads(pickle.dumps(game))]
    replies = [answer(each.seat("blue"), "stand") for each in (game, *copies)]
    assert all(each.to_dict() == game.to_dict() for each in copies)
    assert all(faces(each) == faces(replies[0]) for each in replies)
    assert game.piece("b").strength == min(faces(replies[0])[1:])


def test_another_seed_keeps_the_dice_that_have_been_seen_and_changes_the_rest():
    module, (game, _) = rules(PEEK), at_a_three()
    later = set()
    for seed in range(8):
        trial = game.copy(seed) if seed % 2 else module.Game.from_dict(game.to_dict(), seed)
        seen = faces(answer(trial.seat("red"), "try again"))
        assert faces(answer(trial.copy(seed + 50).seat("blue"), "run")) == seen and seen[0] == 3
        answer(trial.seat("blue"), "stand")
        assert module.Game.replay(wire(trial.log())).to_dict() == trial.to_dict()
        later.add(tuple(seen[1:]))
    assert len(later) > 4


def test_a_save_that_comes_to_no_question_is_refused():
    held = {"player": "red", "request": {"action": "support", "args": {"unit": "r"}}}
    with pytest.raises(rules(PEEK).InputError, match="comes to no question"):
        rules(PEEK).Game.from_dict({"pieces": UNITS, "held": held})


def test_undo_stops_at_another_players_decision():
    game = new()
    red, blue = game.seat("red"), game.seat("blue")
    take(red, "support", "r")
    take(red, "parley", "r", "b")
    assert [each["status"] for each in (blue.undo(), red.undo())] == ["refused", "done"]
    assert [entry["status"] for entry in blue.news()] == ["done", "undone"]
    take(red, "parley", "r", "b")
    answer(blue, "agree")
    assert red.undo()["status"] == "refused" and game.piece("b").strength == 3


def test_a_fault_in_the_rules_leaves_the_game_held_and_is_not_offered_again():
    game = new()
    blue = game.seat("blue")
    take(game.seat("red"), "parley", "r", "b")
    saved, other = game.to_dict(), game.copy()
    reply = blue.resolve({"call": "choose", "option": offered(blue)[1]})
    assert reply == {"status": "error", "text": "The rules give no result for this."}
    assert game.to_dict() == saved and [each.answer for each in blue.options()] == ["agree"]
    with pytest.raises(rules(PEEK).RuleError, match="divides by zero"):
        answer(other.seat("blue"), "divide")


def test_a_fact_goes_to_the_player_who_acts_and_may_be_any_value():
    game = new()
    red = game.seat("red")
    take(red, "signal", "r")
    answer(red, True)
    assert red.choose(red.options()[0], value="many")["status"] == "error"
    assert red.choose(red.options()[0], value=5)["status"] == "done" and game.piece("r").strength == 5


def test_moves_that_answers_have_refused_are_not_offered_again():
    game = new()
    red = game.seat("red")
    for action in ("signal", "flare"):
        take(red, action, "r")
        assert answer(red, False)["status"] == "refused"
    assert game.to_dict() == new().to_dict()
    for each in (game, rules(PEEK).Game.replay(wire(game.log()))):
        assert listed(each.seat("red"), "signal") == listed(each.seat("red"), "flare") == []


def test_the_schema_covers_holds_and_what_seats_take():
    schema, (game, _) = rules(PEEK).Game.schema(), at_a_three()

    def fits(name, data):
        return Draft202012Validator({"$defs": schema["$defs"], "$ref": f"#/$defs/{name}"}).is_valid(wire(data))

    for each in (game, game.copy(5)):
        assert fits("game", each.to_dict()) and fits("log", each.log()) and fits("view", each.view("red"))
    assert all(fits("seat", {"call": "choose", "option": each}) for each in offered(game.seat("red")))
    assert fits("seat", {"call": "news", "since": 2}) and not fits("seat", {"call": "save"})
    assert not fits("game", game.to_dict() | {"held": {"player": "red"}})
