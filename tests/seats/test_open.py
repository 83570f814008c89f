"""What `in the open` tells players, and what it still keeps from them."""

import json

from tests.seats.support import faces, rules, take
from tests.support import compiled

BATTLE = """
ruleset "Battle"
sides: red, blue
kind ship:
  side: side
  guns: 1..3 = 2
  hull: 0..9 = 9
  submerged: yes or no
action engage (firer: ship, target: ship):
  roll luck = d8
  for each ship whose side is firer's side -> salvo(ship, target, firer's guns)
event salvo (ship: ship, target: ship, weight: 1..3):
  in the open
  roll shots = (weight) d6
  target's hull -= count(shots >= 4)
rule fog of war:
  hide guns, hull of ship from side that is not ship's side
  hide ship from side that is not ship's side if ship is submerged
scenario "Night":
  red has ship called lion with guns = 3
  red has ship called shark with submerged = yes
  blue has ship called whale
"""
CLOSED = BATTLE.replace("  in the open\n", "")


def heard(source, player):
    game = rules(source).Game.from_scenario(seed=5)
    target = next(id for id, each in game.view("red")["pieces"].items() if each["side"] == "blue")
    take(game.seat("red"), "engage", "lion", target)
    return game.seat(player).news()[-1]


def salvoes(entry):
    return [step["args"] for step in entry["steps"] if step.get("event") == "salvo"]


def test_an_open_event_is_told_with_its_own_dice():
    told = heard(BATTLE, "red")
    assert [(each["ship"], each["weight"]) for each in salvoes(told)] == [("lion", 3), ("shark", 3)]
    assert [len(each["faces"]) for each in told["rolls"] if each["rule"] == "salvo"] == [3, 3]
    assert salvoes(heard(CLOSED, "red")) == []


def test_it_is_not_told_to_one_who_cannot_see_its_pieces():
    told = heard(BATTLE, "blue")
    assert [each["weight"] for each in salvoes(told)] == [3] and "shark" not in json.dumps(told)
    assert faces({"news": [told]}) == heard(BATTLE, "red")["rolls"][-2]["faces"]


def test_an_open_action_shows_its_own_dice_and_not_those_of_its_events():
    told = heard(CLOSED.replace("  roll luck", "  in the open\n  roll luck"), "blue")
    assert told["steps"][0]["event"] == "engage" and [each["die"] for each in told["rolls"]] == ["d8"]
    assert heard(CLOSED, "blue")["rolls"] == []


def test_the_book_says_so():
    assert "This is announced, and its dice are rolled in the open." in compiled(BATTLE).markdown
    assert "in the open" not in compiled(CLOSED).markdown


def test_a_state_can_still_be_called_so():
    source = 'ruleset "T"\nkind ship:\n  in the open: yes or no\naction sail (ship: ship):\n  ship in the open\n'
    game = (module := rules(source)).Game()
    game.sail(ship := game.add(module.Ship("a")))
    assert ship.in_the_open


DECK = """
ruleset "Deck"
sides: red, blue
ordered kind card
kind tally:
  luck: 0..9 = 0
action cut (side: side, tally: tally):
  in the open
  shuffle every card
  roll luck = d8
  draw card -> remove card
  tally's luck = luck
rule face down:
  hide card from side
"""


def test_a_shuffle_or_a_draw_in_the_open_tells_nothing_of_the_cards():
    for count in (1, 2, 5):
        pieces = {f"c{n}": {"kind": "card"} for n in range(count)} | {"t": {"kind": "tally"}}
        game = rules(DECK).Game.from_dict({"pieces": pieces}, seed=1)
        take(game.seat("red"), "cut", "red", "t")
        for player in ("red", "blue"):
            rolls = game.seat(player).news()[0]["rolls"]
            assert [(each["die"], each["faces"]) for each in rolls] == [("d8", [game.piece("t").luck])]


CHAIN = """
ruleset "Chain"
sides: red, blue
kind mine:
  next: optional mine
  buried: yes or no
  crater: 0..9 = 0
action fire (side: side):
  for each mine where no mine called other whose next is mine -> explode(mine)
event explode (mine: mine):
  in the open
  for each mine called other that is mine's next -> explode(other)
  roll blast = d6
  mine's crater = blast
rule buried mines:
  hide mine from side if mine is buried
"""


def test_an_open_event_within_itself_keeps_its_dice_apart():
    for buried, seen in (("outer", "inner"), ("inner", "outer")):
        pieces = {"outer": {"kind": "mine", "next": "inner"}, "inner": {"kind": "mine"}}
        pieces[buried]["buried"] = True
        game = rules(CHAIN).Game.from_dict({"pieces": pieces}, seed=2)
        reply = take(game.seat("red"), "fire", "red")
        assert faces(reply) == [game.piece(seen).crater] != [game.piece(buried).crater]


def test_results_that_are_of_no_action_have_views():
    module = rules(BATTLE)
    saved = module.Game.from_scenario(seed=5).to_dict()
    game = module.Game.from_dict(saved | {"started": False})
    assert game.end_phase().view("blue")["status"] == "done"
    assert game.resolve({"call": "remove", "piece": "shark", "views": ["blue"]})["views"]["blue"]["steps"] == []
