"""The Marches. The results that its examples expect are worked out by hand from its rules."""

import json
from collections import Counter

import pytest

from tests.games.whole import new_game, random_play, replays, rules_shown_by
from tests.support import rulebook

HOUSES = {"red": "Stag", "blue": "Heron", "green": "Boar"}

# Each mechanic has its rules, and then the examples that show them. Names are divided by semicolons.
MECHANICS = {
    "borders with limits": ("border limits; one border; pinned", "At the ford; No marching past"),
    "blocks": ("raise; rest; home ground; castles", "The muster; Raising and resting"),
    "cards": ("deal; play; the plans revealed; tithes", "The deal; The council; A tithe"),
    "battles": (
        "stand or go; withdraw; discard; walls; beacons; onslaughts",
        "Ridden down; Walls and beacons against a charge; Three rounds, and nowhere to go",
    ),
    "victory": ("rent day; the crown", "The last rents"),
}


@pytest.mark.parametrize("mechanic", MECHANICS)
def test_examples_show_each_mechanic(mechanic):
    names, titles = (each.split("; ") for each in MECHANICS[mechanic])
    assert set(names) <= rules_shown_by("marches", titles)


def test_the_examples_alone_fire_every_rule():
    verdict = rulebook("marches").test(games=0)
    assert (verdict.findings, verdict.never_fired) == ((), ())


def take(game, player, action, **args):
    seat = game.seat(player)
    option = next(each for each in seat.options() if each.action == action and args.items() <= each.args.items())
    assert seat.choose(option)["status"] == "done"


def mustered(scenario="Two Houses", seed=1):
    game = new_game("marches", scenario, seed)
    while game.phase == "muster":
        seat = game.seat(game.waiting[0])
        seat.choose(seat.options()[0])
    return game


def cards(game, pile):
    return [piece for piece in game.pieces.values() if getattr(piece, "pile", None) == pile]


def known_to(game, player):
    seat = game.seat(player)
    return json.dumps([seat.view(), seat.news(), [option.to_dict() for option in seat.options()]])


def test_a_rival_cannot_tell_knights_from_levies_at_the_muster():
    told = []
    for block in ("knight 1", "levy 1"):
        game = new_game("marches", "Two Houses", seed=1)
        take(game, "red", "raise", block=block, place="Harrow")
        told.append(known_to(game, "blue"))
    assert told[0] == told[1]


def test_a_rival_cannot_tell_which_card_was_played_until_all_have_played():
    game, told = mustered(), set()
    assert game.waiting == ("red", "blue")
    for option in game.seat("red").options():
        trial = game.copy()
        trial.seat("red").choose(option.to_dict())
        told.add(known_to(trial, "blue"))
        take(trial, "red", "end phase")
        take(trial, "blue", "play")
        assert trial.seat("blue").view()["pieces"][option.args["card"]]["pile"] == "played"
    assert len(told) == 1


def test_the_discards_are_shuffled_when_the_deck_runs_out():
    game, decks = mustered("Three Houses"), []
    for _ in range(4):
        decks.append((len(cards(game, "in the deck")), len(cards(game, "discarded"))))
        for side, house in HOUSES.items():
            take(game, side, "play", house=house)
        game.end_turn()
    # Of 18 cards, 12 are in hand. Three are drawn each turn, and in turn 4 all nine discards are needed.
    assert decks == [(6, 0), (3, 3), (0, 6), (6, 0)]


def engaged(game):
    blocks = [piece for piece in game.pieces.values() if getattr(piece, "location", None)]
    return {one for one in blocks for other in blocks if one.location == other.location and one.house != other.house}


def may_see(game, side, piece, fighters):
    """Whether the rules let a side know what a block or a card is."""
    if hasattr(piece, "pile"):
        is_face_up = piece.pile == "discarded" or (piece.pile == "played" and game.phase != "council")
        return is_face_up or (piece.holder is not None and piece.holder.side == side)
    if piece.house.side == side:
        return True
    is_spying = any(card.id.startswith("spy") and card.holder.side == side for card in cards(game, "played"))
    return piece in fighters if game.phase == "battle phase" else is_spying and game.side == side


@pytest.mark.parametrize(("scenario", "sides"), [("Two Houses", ("red", "blue")), ("Three Houses", tuple(HOUSES))])
def test_a_whole_game_through_the_seats_keeps_its_secrets_and_replays(scenario, sides):
    game, taken, fighters = new_game("marches", scenario, seed=1), Counter(), set()
    assert game.waiting == sides
    for option in random_play(game, seed=1):
        taken[option.action] += 1
        fighters = fighters | engaged(game) if game.phase == "battle phase" else set()
        for side in sides:
            seen = {name for name, piece in game.seat(side).view()["pieces"].items() if "#" not in name}
            secrets = [piece for piece in game.pieces.values() if piece.id not in HOUSES.values()]
            assert seen - set(HOUSES.values()) == {e.id for e in secrets if may_see(game, side, e, fighters)}
    assert (game.turn, taken["play"]) == (8, 8 * len(sides))
    assert taken["attack"]
    assert not rulebook("marches").ruleset.facts
    assert replays(game)
