"""Who may decide, for which pieces, and what passes by itself."""

import pytest

from tests.seats.support import answer, listed, rules, take, wire

NOUGHTS = """
ruleset "Three in a row"
sides: crosses, noughts
kind cell:
  across: 1..3
  down: 1..3
  mark: one of blank, cross, nought = blank
action mark (cell: cell):
  once per side's turn
  if active side is crosses -> cell's mark = cross
  otherwise -> cell's mark = nought
  if (count(every cell called other whose mark is cell's mark and whose across is cell's across) is 3
    or count(every cell called other whose mark is cell's mark and whose down is cell's down) is 3
    or count(every cell called other whose mark is cell's mark and whose across is other's down) is 3
    or count(every cell called other whose mark is cell's mark and whose across is 4 - other's down) is 3):
    active side wins
  otherwise:
    if no cell called other whose mark is blank -> nobody wins
rule free cells:
  forbid mark unless cell's mark is blank
rule no passing:
  must mark
"""


def noughts():
    cells = {f"{x}{y}": {"kind": "cell", "across": x, "down": y} for x in (1, 2, 3) for y in (1, 2, 3)}
    return rules(NOUGHTS).Game.from_dict({"pieces": cells}, history=False)


def games_from(game, known):
    position = tuple(each.mark for each in game.pieces.values())
    if position not in known:
        known[position] = int(game.over)
        for option in game.seat(game.waiting[0]).options() if game.waiting else ():
            after = game.copy(history=False)
            assert after.seat(game.side).choose(option)["status"] == "done"
            known[position] += games_from(after, known)
    return known[position]


def test_tic_tac_toe_has_its_known_number_of_games_and_positions():
    assert (games_from(noughts(), known := {}), len(known)) == (255_168, 5_478)


CAMP = """
ruleset "Camp"
sides: red, blue
turn: supply, orders, rest
kind army:
  side: side
kind unit:
  army: army
  fed: yes or no
kind wagon:
  owner: optional side
kind signpost

action order (unit: unit):
  during orders
  once per turn for unit
action drive (wagon: wagon):
  during orders
  once per game
action consult (signpost: signpost):
  during orders
  once per game
action parade (host: side):
  during orders
  once per game
rule rations:
  when rest ends:
    for each unit that is not fed where unit's army's side is active side:
      unit chooses:
        eat -> unit fed
        fast -> nothing
"""
ARMIES = {f"{side} army": {"kind": "army", "side": side} for side in ("red", "blue")}


def camp(fed=True, **others):
    units = {side[0]: {"kind": "unit", "army": f"{side} army", "fed": fed} for side in ("red", "blue")}
    return rules(CAMP).Game.from_dict({"pieces": ARMIES | units | others, "clock": {"phase": "orders"}})


def test_a_seat_acts_for_its_own_pieces_and_for_those_that_have_no_owner():
    wagons = {str(owner): {"kind": "wagon", "owner": owner} for owner in ("red", "blue", None)}
    game = camp(**wagons, post={"kind": "signpost"})
    found = [(each.action, *each.args.values()) for each in game.seat("red").options()]
    assert found == [("order", "r"), ("drive", "red"), ("consult", "post"), ("parade", "red"), ("end phase",)]
    assert game.waiting == ("red",) and game.seat("blue").options() == []
    with pytest.raises(rules(CAMP).InputError, match="one of"):
        game.seat("green")


def test_phases_with_nothing_to_decide_pass_and_are_undone_with_the_decision():
    game = camp()
    red = game.seat("red")
    take(red, "parade", "red")
    saved = game.to_dict()
    take(red, "order", "r")
    assert (game.side, game.phase) == ("blue", "orders")
    assert [each["action"] for each in game.log()["requests"]] == ["parade", "order", *["end phase"] * 3]
    assert red.undo()["status"] == "done" and game.to_dict() == saved


def test_the_umpires_own_calls_pass_nothing():
    game = camp()
    game.end_phase()
    assert game.phase == "rest" and listed(game.seat("red"), "end phase") == [()]


def test_the_end_of_a_phase_can_ask():
    game = camp(fed=False)
    take(game.seat("red"), "end phase")
    assert (game.phase, game.to_dict()["held"]["request"]["action"]) == ("rest", "end phase")
    answer(game.seat("red"), "eat")
    assert (game.side, game.phase, game.piece("r").fed) == ("blue", "orders", True)


def test_a_game_with_nothing_left_to_decide_goes_round_only_once():
    game = rules(CAMP).Game.from_dict({"clock": {"phase": "orders"}})
    take(game.seat("red"), "parade", "red")
    assert (game.turn, game.side, game.phase) == (2, "red", "orders")
    assert [each.action for each in game.seat("red").options()] == ["end phase"]


def test_a_position_with_no_option_and_no_result_has_no_options():
    game = rules('ruleset "Lock"\nsides: red, blue\nrule stuck:\n  forbid end phase\n').Game()
    assert (game.over, game.waiting, game.seat("red").options()) == (False, ("red",), [])


COUNCIL = """
ruleset "Council"
kind lord:
  plan: 0..2 = 0
  summoned: yes or no
action plot (lord: lord, plan: 1..2):
  lord's plan = plan
action summon (lord: lord, guest: lord):
  guest summoned
action attend (lord: lord):
  lord not summoned
rule summons:
  must attend if lord is summoned
rule plans:
  hide plan of lord from lord called rival that is not lord
"""


def council():
    game = rules(COUNCIL).Game.from_dict({"pieces": {id: {"kind": "lord"} for id in ("north", "south")}})
    return game, game.seat("north"), game.seat("south")


def test_where_all_act_at_once_each_ends_the_turn_for_themselves():
    game, north, south = council()
    take(north, "end turn")
    assert (game.turn, game.waiting, north.options()) == (1, ("south",), [])
    module = rules(COUNCIL)
    for other in (module.Game.from_dict(wire(game.to_dict())), module.Game.replay(wire(game.log())), game.copy()):
        assert other.waiting == ("south",)
    take(south, "end turn")
    assert (game.turn, game.waiting) == (2, ("north", "south")) and "finished" not in game.to_dict()


def test_a_duty_holds_up_only_the_player_who_owes_it_even_once_they_have_finished():
    game, north, south = council()
    take(north, "end turn")
    take(south, "summon", "south", "north")
    take(south, "end turn")
    assert (game.turn, game.waiting, listed(north, "end turn")) == (1, ("north",), [])
    take(north, "attend", "north")
    assert game.turn == 2


def test_a_secret_order_is_no_news_to_the_others():
    _, north, south = council()
    assert len(take(north, "plot", "north", 2)["news"]) == 1
    assert north.undo()["status"] == "done" and south.news() == []


def test_a_rulesets_own_names_win():
    module = rules('ruleset "Ferry"\nsides: red, blue\nkind seat\naction seat (place: seat)\nvalue waiting = 3\n')
    game = module.Game()
    assert (game.waiting(), game.waiting_) == (3, ("red",))
    assert isinstance(game.seat_("red"), module.Seat_) and issubclass(module.Seat, module.Piece)


RAID = """
ruleset "Raid"
sides: red, blue, green
kind camp:
  side: side
  plan: 0..2 = 0
  alert: yes or no
  loot: 0..9 = 0
sequence:
  each turn:
    all sides at once: orders
    for each side: raids
action plot (host: side, plan: 1..2):
  during orders
  once per orders for host
  (every camp whose side is host)'s plan = plan
action raid (camp: camp, victim: camp):
  during raids
  camp's loot += camp's plan
  victim's side may react with ambush(victim, camp)
  end raids
action ambush (camp: camp, raider: camp):
  during raids
  raider's loot -= 1
rule duties:
  must plot
  forbid raid, ambush unless camp is alert
  forbid raid if victim is camp
rule sealed:
  hide plan of camp from side that is not camp's side
scenario "Dusk":
  sides: red, blue
  lasts 1 turn
  red has camp called east with alert = yes
  blue has camp called west
  rule watch:
    when game starts:
      blue chooses:
        wake -> (every camp whose side is blue) alert
        sleep -> nothing
"""


def test_a_scenario_can_start_with_a_question():
    game = rules(RAID).Game.from_scenario()
    assert game.waiting == ("blue",)
    texts = [each.text.partition(" (")[0] for each in game.seat("blue").options()]
    assert texts == ["What does blue choose? wake.", "What does blue choose? sleep."]
    game = rules(RAID).Game.from_dict(wire(game.to_dict()))
    answer(game.seat("blue"), "sleep")
    assert (game.phase, game.waiting, game.piece("west").alert) == ("orders", ("red", "blue"), False)


def test_secret_orders_a_reaction_and_the_end_of_a_scenario():
    game = rules(RAID).Game.from_scenario()
    red, blue = game.seat("red"), game.seat("blue")
    answer(blue, "wake")
    before = [each.to_dict() for each in blue.options()]
    take(red, "plot", "red", 2)
    assert [each.to_dict() for each in blue.options()] == before and listed(red, "end phase") == [()]
    take(blue, "plot", "blue", 1)
    assert (game.phase, game.waiting) == ("raids", ("red",))
    take(red, "raid", "east", "west")
    assert "east" in blue.options()[0].text
    answer(blue, "ambush")
    assert (game.piece("east").loot, game.waiting) == (1, ("blue",))
    take(blue, "end phase")
    assert (game.over, game.waiting, blue.options()) == (True, (), [])


def test_a_player_who_can_do_nothing_until_another_has_acted_is_not_waiting():
    source = COUNCIL.replace("must attend if lord is summoned", "forbid end turn if some lord that is summoned")
    source += "rule busy:\n  forbid plot, summon\n  forbid attend unless lord is summoned\n"
    pieces = {"north": {"kind": "lord"}, "south": {"kind": "lord", "summoned": True}}
    assert rules(source).Game.from_dict({"pieces": pieces}).waiting == ("south",)


def test_a_game_with_no_sides_has_one_player():
    source = 'ruleset "Patience"\nkind peg\naction lift (peg: peg):\n  remove peg\n'
    source += 'scenario "One":\n  lasts 1 turn\n  place peg\n'
    game = rules(source).Game.from_scenario()
    assert game.waiting == ("player",) and list(game.seat("player").view()["pieces"]) == ["peg 1"]
    take(game.seat("player"), "lift", "peg 1")
    assert game.over
