"""A choice offers all that its player cannot rule out, so its options tell no secret."""

from copy import deepcopy

import pytest

from ruledsl.ir.disclosure import Disclosure
from ruledsl.ir.effects import Effects
from ruledsl.ir.lowering.choices import doubted_choices
from tests.seats.support import answer, offered, rules, take, wire
from tests.seats.test_secrets import MARSH
from tests.support import compiled, rulebook

BOARDING = """
ruleset "Boarding"
sides: red, blue
squares: A1 to B2, 4 neighbours
abstract kind vessel:
  side: side
  location: square
  crew: 1..4 = 2
  deep: yes or no
  marked: yes or no
  plan: 0..9 = 0
kind ship is a vessel
kind decoy is a vessel
action close (ship: ship, target: vessel):
  STEP
action aim (ship: ship, target: vessel):
  target marked
rule weak targets:
  forbid aim if target's crew > 2 or ship is deep
rule fog:
  hide all but side, location, marked of vessel from side that is not vessel's side
  hide vessel from side that is not vessel's side if vessel is deep
"""
NAMED = """ship chooses:
    board if target's crew < 3 -> target marked
    sheer off -> ship marked"""


def closing(step, own=None, **others):
    """Red's `lion` closes with blue's `fox`, at B1."""
    pieces = {
        "lion": {"kind": "ship", "side": "red", "location": "A1", **(own or {})},
        "fox": {"kind": "ship", "side": "blue", "location": "B1"},
        "owl": {"kind": "ship", "side": "blue", "location": "B2"},
    }
    pieces = {id: each | others.get(id, {}) for id, each in pieces.items()}
    game = rules(BOARDING.replace("STEP", step)).Game.from_dict({"pieces": pieces}, seed=1)
    take(game.seat("red"), "close", "lion", alias_at(game, "B1"))
    return game


def alias_at(game, place):
    return next(id for id, each in game.view("red")["pieces"].items() if each["location"] == place)


def told(game, player="red"):
    seat = game.seat(player)
    return game.waiting, offered(seat), seat.view(), seat.news()


def answers(game, player="red"):
    return [each.answer for each in game.seat(player).options() if each.step == "answer"]


def test_a_named_option_that_a_secret_closes_is_offered_and_refused():
    weak, strong = closing(NAMED), closing(NAMED, fox={"crew": 4})
    assert told(weak) == told(strong) and answers(strong) == ["board", "sheer off"]
    assert answer(weak.seat("red"), "board")["status"] == "done" and weak.piece("fox").marked
    red, saved = strong.seat("red"), strong.to_dict()
    assert answer(red, "board")["status"] == "refused" and strong.to_dict() == saved
    assert answers(strong) == ["sheer off"] and red.undo()["status"] == "refused"
    answer(red, "sheer off")
    assert strong.piece("lion").marked and not strong.piece("fox").marked
    assert [each.get("call") for each in strong.log()["requests"]] == ["try", None]
    assert type(strong).replay(wire(strong.log())).to_dict() == strong.to_dict()


def test_the_umpire_is_not_asked_where_only_one_is_open():
    game = closing(NAMED, fox={"crew": 4})
    game.undo()
    assert game.close("lion", "fox").status == "done" and game.piece("lion").marked


def test_a_question_with_only_one_open_lasts_through_saving():
    game = closing(f"{NAMED}\n  {NAMED}", fox={"crew": 4})
    answer(game.seat("red"), "sheer off")
    Game = type(game)
    for other in (Game.from_dict(wire(game.to_dict())), Game.replay(wire(game.log())), game.copy(9), deepcopy(game)):
        assert [answer(other.seat("red"), each)["status"] for each in ("board", "sheer off")] == ["refused", "done"]
        assert other.waiting == ("red",) and "held" not in other.to_dict()
        assert Game.replay(wire(other.log())).to_dict() == other.to_dict()


def test_what_the_chooser_can_see_still_closes_an_option():
    step = NAMED.replace("crew < 3", "crew < 3 and ship's crew > 1")
    game = closing(step, own={"crew": 1})
    assert answers(game) == [] and game.piece("lion").marked
    assert answers(closing(step)) == ["board", "sheer off"]


@pytest.mark.parametrize(
    ("selection", "secret"),
    [
        ("vessel whose side is blue and whose crew < 3", {"crew": 4}),
        ("vessel whose side is blue with highest crew", {"crew": 4}),
        ("ship called prize whose side is blue", {"kind": "decoy"}),
    ],
)
def test_a_choice_of_pieces_has_all_that_might_fit(selection, secret):
    step = f"ship chooses {selection} -> {'prize' if 'prize' in selection else 'vessel'} marked"
    plain, odd = closing(step), closing(step, owl=secret)
    assert told(plain) == told(odd)
    assert sorted(answers(odd)) == sorted(alias_at(odd, each) for each in ("B1", "B2"))
    replies = {each: answer(odd.copy().seat("red"), alias_at(odd, each))["status"] for each in ("B1", "B2")}
    assert replies == ({"B1": "refused", "B2": "done"} if "highest" in step else {"B1": "done", "B2": "refused"})


def test_a_choice_of_spaces_does_not_point_at_a_hidden_piece():
    step = "ship chooses square where some vessel whose location is square -> ship's location = square"
    first, second = (closing(step, owl={"deep": True, "location": each}) for each in ("A2", "B2"))
    assert told(first) == told(second) and sorted(answers(first)) == ["A1", "A2", "B1", "B2"]
    assert [answer(each.seat("red"), "A2")["status"] for each in (first, second)] == ["done", "refused"]


@pytest.mark.parametrize("test", ["vessel's crew < 3", "vessel is a ship"])
def test_an_option_can_depend_on_a_piece_that_is_hidden_whole(test):
    step = f"""for each vessel whose location is B2:
    ship chooses:
      flee if {test} -> ship marked
      stand -> ship's plan = 1
      yield -> ship's plan = 2"""
    plain, odd = closing(step, owl={"deep": True}), closing(step, owl={"deep": True, "crew": 4, "kind": "decoy"})
    assert told(plain) == told(odd) and answers(odd) == ["flee", "stand", "yield"]


def test_a_reaction_that_only_a_secret_forbids_is_offered():
    step = "ship may react with aim(ship, target)"
    weak, strong = closing(step), closing(step, fox={"crew": 4})
    assert told(weak) == told(strong) and answers(strong) == ["aim", "pass"]
    assert [answer(each.seat("red"), "aim")["status"] for each in (weak, strong)] == ["done", "refused"]
    assert answer(strong.seat("red"), "pass")["status"] == "done" and not strong.piece("fox").marked
    assert answers(closing(step, own={"deep": True})) == []


def test_a_needless_question_does_not_give_away_a_hidden_piece_or_a_secret_action():
    step = "target chooses:\n    board if ship's crew < 3 -> target marked\n    sheer off -> target not marked"
    assert answers(closing(f"in the open\n  {step}", own={"crew": 4}), "blue") == ["board", "sheer off"]
    assert closing(f"in the open\n  {step}", own={"crew": 4, "deep": True}).waiting == ("red",)
    assert closing(f"ship's plan = 1\n  {step}", own={"crew": 4}).waiting == ("red",)


def test_a_choice_that_reads_only_its_players_own_secrets_is_in_no_doubt():
    def doubted(step):
        return len(doubted_choices(Disclosure(Effects(compiled(BOARDING.replace("STEP", step)).ruleset))))

    assert doubted("ship chooses vessel whose side is ship's side with highest crew -> vessel marked") == 0
    assert doubted("target chooses vessel whose side is active side with highest crew -> vessel marked") == 1


TOP = """
ruleset "Top"
sides: red, blue
ordered kind card:
  holder: optional side
  seen by: any of side
value deck = every card whose holder is none
action foresee (side: side):
  for each card in top(2, deck) -> card's seen by += side
  side chooses card in top(2, deck) -> card's holder = side
rule face down:
  hide card from side that is not card's holder unless card's seen by is side
"""


def test_a_choice_from_the_top_of_a_deck_has_the_cards_that_were_shown():
    pieces = {id: {"kind": "card"} for id in "abc"} | {"own": {"kind": "card", "holder": "red"}}
    game = rules(TOP).Game.from_dict({"pieces": pieces})
    take(game.seat("red"), "foresee", "red")
    assert answers(game) == ["a", "b"]


def test_a_choice_of_routes_has_none_that_only_a_way_round_a_secret_makes_long_enough():
    source = MARSH.replace("within 2 where route's cost is 2", "within 4 where route's cost is 4")
    for places in ({}, {"B1": {"mined": True}}):  # by which C1 is four steps away, as C3 always is
        pieces = {"u": {"kind": "unit", "side": "red", "location": "A1"}}
        game = rules(source.replace("A1 to C3", "A1 to D3")).Game.from_dict({"pieces": pieces, "places": places})
        take(game.seat("red"), "fall back", "u")
        assert sorted(answers(game)) == ["C3", "D2"]


def test_a_let_shows_the_chooser_what_it_holds():
    step = "let weak = every vessel whose crew < 3\n  ship chooses vessel in weak -> vessel marked"
    game = closing(step, owl={"crew": 4})
    assert answers(game) == ["lion", alias_at(game, "B1")]


def test_a_house_of_the_marches_knows_which_of_its_blocks_is_strongest():
    doubted = doubted_choices(rulebook("marches").program.disclosure)
    assert "block" not in [each.query.variable.name for each in doubted]
