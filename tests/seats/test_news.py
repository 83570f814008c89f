"""What a player hears in a game with secrets, and what they must not be able to work out."""

import json

from tests.seats.support import faces, listed, rules, take, wire

CONVOY = """
ruleset "Convoy"
sides: red, blue
kind ship:
  side: side
  hull: 0..1 = 1
  submerged: yes or no
  course: 0..3 = 0
  afloat: yes or no = yes
kind card:
  effect: one of gale, fog
  holder: optional side
kind beacon:
  lit: yes or no
sequence:
  each turn:
    all sides at once: plotting
    for each side: combat
action steer (ship: ship, course: 1..3):
  during plotting
  ship's course = course
action follow light (ship: ship, beacon: beacon):
  during plotting
  if beacon is lit -> ship's course = 1
action light (beacon: beacon):
  during plotting
  beacon lit
action hail (ship: ship, other: ship):
  during plotting
action take card (side: side):
  during combat
  draw card whose holder is none -> card's holder = side
action torpedo (firer: ship, target: ship):
  during combat
  firer not submerged
  strike(target)
event strike (target: ship):
  roll shot = d6
  if shot >= 1 -> remove target
rule far:
  forbid hail if other's course is 0
rule fog of war:
  hide ship from side that is not ship's side if ship is submerged
  hide course of ship from side that is not ship's side
  hide effect of card from side that is not card's holder
scenario "Night":
  red has ship
  blue has ship with submerged = yes
  blue has ship
  place beacon called light
  place 2 cards with effect = gale
  place 2 cards with effect = fog
  on turn 3 blue gains ship
"""


def convoy(seed=1):
    game = rules(CONVOY).Game.from_scenario(seed=seed)
    return game, game.seat("red"), game.seat("blue")


def in_combat(seed=1):
    game, red, blue = convoy(seed)
    take(red, "end phase")
    take(blue, "end phase")
    return game, red, blue


def test_an_id_that_the_book_ties_to_a_hidden_attribute_is_not_shown():
    places = set()
    for seed in range(8):
        game, red, blue = in_combat(seed)
        take(red, "take card", "red")
        (drawn,) = (id for id, piece in game.pieces.items() if getattr(piece, "holder", None))
        assert drawn in red.view()["pieces"] and drawn not in json.dumps([blue.view(), blue.news()])
        cards = [id for id, piece in blue.view()["pieces"].items() if piece["kind"] == "card"]
        assert cards == sorted(cards) and all("#" in id for id in cards)
        places.add([game.piece(id).id for id in cards].index("card 1"))
    assert len(places) > 1


def test_the_pieces_that_a_scenario_starts_with_keep_their_numbers():
    assert {ship for ship, _ in listed(convoy()[2], "steer")} == {"ship 2", "ship 3"}


def test_the_victim_of_an_attacker_that_shows_itself_hears_of_the_attack_and_its_dice():
    _, red, blue = in_combat()
    take(red, "end phase")
    rolled = faces(take(blue, "torpedo", "ship 2", "ship 1"))
    told = red.news()[-1]
    assert len(rolled) == 1 and faces({"news": [told]}) == rolled
    assert told["steps"][0]["args"] == {"firer": "ship 2", "target": "ship 1"}
    assert "ship 1 leaves play." in told["explanation"]


def test_a_ship_that_might_have_dived_is_not_told_to_have_sunk():
    source = CONVOY.replace("-> remove target", "-> remove target\n  otherwise -> target submerged")
    game = rules(source).Game.from_scenario()
    for player in ("red", "blue", "red"):
        take(game.seat(player), "end phase")
    reply = take(game.seat("blue"), "torpedo", "ship 2", "ship 1")
    assert faces(reply) == [] and "ship 1 is no longer in sight." in reply["news"][0]["explanation"]
    assert "ship 1 leaves play." in game.seat("red").news()[-1]["explanation"]


def test_undo_does_not_tell_whether_another_has_decided_in_secret():
    heard = []
    for is_busy in (False, True):
        game, red, blue = convoy()
        take(red, "steer", "ship 1", 2)
        if is_busy:
            take(blue, "steer", "ship 2", 3)
            take(blue, "end phase")
        heard.append((red.undo(), red.view(), red.news()))
    assert heard[0] == heard[1] and heard[0][0] == {"status": "done"}
    assert (game.piece("ship 1").course, game.piece("ship 2").course, game.waiting) == (0, 3, ("red",))
    assert rules(CONVOY).Game.replay(wire(game.log())).to_dict() == game.to_dict()
    assert [blue.undo()["status"] for _ in range(3)] == ["done", "done", "refused"]
    assert game.to_dict() == convoy()[0].to_dict()


def test_undo_is_refused_if_a_later_decision_would_come_out_otherwise():
    game, red, blue = convoy()
    take(red, "light", "light")
    take(blue, "follow light", "ship 2", "light")
    saved = game.log()
    assert red.undo()["status"] == "refused" and game.log() == saved
    assert blue.undo()["status"] == "done"


def test_a_move_that_has_been_tried_stays_off_the_list_when_another_decides_in_secret():
    _, red, blue = convoy()
    assert take(red, "hail", "ship 1", "ship 3")["status"] == "refused"
    take(blue, "steer", "ship 2", 3)
    assert listed(red, "hail") == []
