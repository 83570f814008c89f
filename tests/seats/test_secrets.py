"""A seat tells nothing of what is hidden, and a move that only a secret forbids is offered."""

import json

from ruledsl.ir.disclosure import Disclosure
from ruledsl.ir.doubt import Doubts
from ruledsl.ir.effects import Effects
from tests.seats.support import answer, listed, offered, option, rules, take, wire
from tests.support import compiled

FOG = """
ruleset "Mist"
sides: red, blue
hexes: A1 to E3, even columns lower
kind block:
  side: side
  location: hex
  strength: 1..4 = 2
  concealed: yes or no
  ready: yes or no

action march (block: block, goal: hex):
  once per turn for block
  block's location = goal
action attack (block: block, target: block):
  target's side chooses:
    die -> remove target
    weaken -> target's strength -= 1
action prepare (block: block):
  block ready
action shell (block: block, aim: hex):
  once per turn for block

rule one hex:
  forbid march unless distance(block, goal) is 1 hex
rule enemy hex:
  forbid march if some block called foe whose location is goal and whose side is not block's side
rule range:
  forbid attack unless target's side is not block's side and target is within 2 hexes of block
rule no suicide:
  forbid attack if target's strength > block's strength
rule something to hit:
  forbid shell unless distance(block, aim) is 1 hex and some block called foe whose location is aim
rule comrades:
  forbid prepare unless some block called friend whose side is block's side and whose strength is 3
rule fog:
  hide block from side that is not block's side if block is concealed
  hide all but side, location of block from side that is not block's side
"""


def fog(lurker="B1", strength=2, own=2):
    pieces = {
        "scouts": {"kind": "block", "side": "red", "location": "A1", "strength": own},
        "guards": {"kind": "block", "side": "blue", "location": "C1", "strength": strength},
        "lurker": {"kind": "block", "side": "blue", "location": lurker, "concealed": True},
    }
    return rules(FOG).Game.from_dict({"pieces": pieces}, seed=1)


def test_options_name_no_hidden_piece_and_leave_no_gap_where_one_is():
    red = fog().seat("red")
    assert offered(red) == offered(fog("E3", strength=4).seat("red"))
    assert listed(red, "march") == listed(red, "shell") == [("scouts", "A2"), ("scouts", "B1")]
    assert len(listed(red, "attack")) == 1
    assert not any(name in json.dumps([offered(red), red.view()]) for name in ("lurker", "guards"))


def test_a_hidden_id_gets_the_same_reply_as_a_made_up_one():
    red = fog().seat("red")
    replies = [
        red.resolve({"call": "choose", "option": {"action": "attack", "args": {"block": "scouts", "target": id}}})
        for id in ("nobody", "lurker", "guards")
    ]
    assert replies == [{"status": "refused", "text": "This is not allowed."}] * 3


def test_the_attacker_cannot_answer_for_the_defender_or_skip_their_turn():
    game = fog()
    red, blue = game.seat("red"), game.seat("blue")
    (attack,) = (each for each in offered(red) if each["action"] == "attack")
    for request in (
        {"call": "choose", "option": attack, "answers": ["die"]},
        {"call": "choose", "option": attack | {"dice": [6]}},
        {"call": "choose", "option": {"action": "end turn"}},
        {"action": "end turn"},
    ):
        assert red.resolve(request)["status"] in ("error", "refused") and game.to_dict() == fog().to_dict()
    red.choose(attack)
    assert red.choose({"answer": "die"})["status"] == "refused" and red.view()["question"] == {"player": "blue"}
    answer(blue, "weaken")
    assert blue.undo()["status"] == "refused"
    take(red, "end phase")
    assert (game.turn, game.waiting) == (1, ("blue",))


def test_a_move_that_a_secret_refuses_is_a_revelation():
    game = fog(own=3)
    red = game.seat("red")
    take(red, "prepare", "scouts")
    saved, reply = game.to_dict(), take(red, "march", "scouts", "B1")
    assert reply["status"] == "refused" and game.to_dict() == saved
    assert "lurker" not in json.dumps(reply) and reply["news"][0]["reasons"] == []
    assert red.undo()["status"] == "refused"
    assert game.log()["requests"][-1]["request"] == {"action": "march", "args": {"block": "scouts", "goal": "B1"}}
    replayed = rules(FOG).Game.replay(wire(game.log()))
    assert replayed.log() == game.log()
    assert listed(red, "march") == listed(replayed.seat("red"), "march") == [("scouts", "A2")]


def test_undo_stops_where_a_secret_may_have_had_a_say():
    red = fog(own=3).seat("red")
    take(red, "prepare", "scouts")
    assert red.undo()["status"] == "done"
    take(red, "march", "scouts", "A2")  # which shows that nothing lurks there
    assert red.undo()["status"] == "refused"


def test_a_ban_about_ones_own_pieces_takes_options_away():
    assert [listed(fog(own=own).seat("red"), "prepare") for own in (2, 3)] == [[], [("scouts",)]]


def test_the_bans_that_can_read_a_secret_are_known():
    ruleset = compiled(FOG).ruleset
    doubts = Doubts(Disclosure(Effects(ruleset)))
    found = {case.rule for action in ruleset.actions for case in doubts.secret_bans(action)}
    assert found == {"enemy hex", "no suicide", "something to hit"}


CARDS = """
ruleset "Hands"
kind player:
  passes: 0..9 = 0
kind card:
  holder: optional player
  pile: one of deck, hand, table = deck
abstract kind contact:
  depth: 0..3 = 0
kind decoy is a contact
kind submarine is a contact

action play (card: card):
  card's pile = table
action fold (player: player):
  player's passes += 1
action steal (player: player):
  player chooses card whose pile is hand and whose holder is not player:
    card's holder = player
action hunt (player: player, quarry: submarine):
  remove quarry

rule from the hand:
  forbid play unless card's pile is hand
rule play on:
  forbid fold if some card whose holder is player and whose pile is hand
rule nothing to lose:
  forbid hunt unless some card whose holder is player and whose pile is hand
rule hands:
  hide card from player if card's pile is deck
  hide card from player that is not card's holder if card's pile is hand
  hide all but depth of contact from player
"""


def cards(seed=1, **held):
    pieces = {"ann": {"kind": "player"}, "bo": {"kind": "player"}, "top": {"kind": "card"}}
    pieces |= {id: {"kind": "card", "holder": holder, "pile": "hand"} for id, holder in held.items()}
    return rules(CARDS).Game.from_dict({"pieces": pieces | {"d": {"kind": "decoy"}, "s": {"kind": "submarine"}}}, seed)


def test_pieces_can_be_the_players_and_know_their_own_hands():
    game = cards(ace="ann")
    ann, bo = game.seat("ann"), game.seat("bo")
    assert game.waiting == ("ann", "bo")
    assert (listed(ann, "play"), listed(ann, "fold")) == ([("ace",)], [])
    assert (listed(bo, "play"), listed(bo, "fold"), listed(bo, "hunt")) == ([], [("bo",)], [])


def test_a_disguised_piece_is_offered_wherever_it_might_fit():
    game = cards(ace="ann")
    ann = game.seat("ann")
    quarries = listed(ann, "hunt")
    assert [alias.split(" #")[0] for _, alias in quarries] == ["contact", "contact"]
    assert sorted(take(ann, "hunt", *each)["status"] for each in quarries) == ["done", "refused"]
    assert "s" not in game.pieces and "d" in game.pieces
    assert rules(CARDS).Game.replay(wire(game.log())).to_dict() == game.to_dict()


def test_hidden_pieces_are_chosen_blind():
    taken = []
    for seed in range(12):
        game = cards(seed, ace="bo", king="bo")
        ann = game.seat("ann")
        reply = ann.choose(option(ann, "steal", "ann"))
        assert [each.answer for each in ann.options()] == ["hidden piece 1", "hidden piece 2"]
        assert not any(f'"{id}"' in json.dumps([reply, ann.view(), offered(ann)]) for id in ("ace", "king"))
        assert ann.choose({"answer": "ace"})["status"] == "refused"
        ann.choose(ann.options()[0])
        assert ann.undo()["status"] == "refused"
        taken += listed(ann, "play")
    assert len(taken) == 12 and set(taken) == {("ace",), ("king",)}


MARSH = """
ruleset "Marsh"
sides: red, blue
squares: A1 to C3, 4 neighbours
  mined: yes or no
  wet: yes or no
  firm: yes or no
kind unit:
  side: side
  location: square
way march (unit: unit, here: square, next: square):
  costs 1
  unit's location = next
action move (unit: unit, route: route by march within 3):
  follow route
action fall back (unit: unit):
  roll delay = d6
  unit's side chooses route by march(unit) within 2 where route's cost is 2:
    unit's location = route's end
rule mines:
  forbid march if next is mined
rule bogs:
  forbid march if next is wet and next is not firm
rule secret ground:
  hide mined, firm of square from side that is red
"""


def marsh(action="move", **places):
    pieces = {"u": {"kind": "unit", "side": "red", "location": "A1"}}
    game = rules(MARSH).Game.from_dict({"pieces": pieces, "places": places}, seed=1)
    take(game.seat("red"), action, "u")
    return game, game.seat("red")


def test_a_route_is_the_one_that_the_player_sees_and_does_not_go_round_a_secret():
    game, red = marsh(B1={"mined": True})
    assert offered(red) == offered(marsh()[1])
    assert take(red, "move", "u", "C1")["status"] == "refused" and game.piece("u").location == "A1"
    assert red.choose(red.options()[0], value=["A2", "B2", "C2"])["status"] == "done"


def test_a_route_that_only_a_secret_could_open_is_offered():
    bog = {"wet": True}
    for firm, status in ((True, "done"), (False, "refused")):
        _, red = marsh(B1=bog | {"firm": firm}, B2=bog, B3=bog)
        assert take(red, "move", "u", "C1")["status"] == status


def test_a_choice_of_routes_leaves_no_gap_where_a_secret_is():
    game, red = marsh("fall back", C1={"mined": True})
    _, unmined = marsh("fall back")
    assert sorted(each.answer for each in red.options()) == ["A3", "B2", "C1"]
    assert (offered(red), red.view(), red.news()) == (offered(unmined), unmined.view(), unmined.news())
    saved = game.to_dict()
    assert answer(red, "C1")["status"] == "refused" and game.to_dict() == saved
    assert sorted(each.answer for each in red.options()) == ["A3", "B2"]
    answer(red, "B2")
    assert [each.get("answers") for each in game.log()["requests"]] == [["C1"], ["B2"]]
    assert rules(MARSH).Game.replay(wire(game.log())).log() == game.log() and game.piece("u").location == "B2"


def test_a_ban_that_asks_only_for_pieces_in_plain_sight_takes_options_away():
    source = FOG.replace("whose location is aim", "whose location is aim and that is not concealed")
    source = source.replace("all but side, location", "all but side, location, concealed")
    for place, aims in (("C1", []), ("A2", [("scouts", "A2")])):
        game = rules(source).Game.from_dict({"pieces": fog().to_dict()["pieces"]})
        game.edit("guards", location=place)
        assert listed(game.seat("red"), "shell") == aims


def test_a_line_that_holds_in_another_phase_puts_nothing_in_doubt():
    source = FOG.replace("hexes:", "turn: muster, battle\nhexes:").replace(
        "block is concealed", "current phase is muster"
    )
    source = source.replace("aim: hex):\n", "aim: hex):\n  during battle\n")
    game = rules(source).Game.from_dict({"pieces": fog("A2").to_dict()["pieces"], "clock": {"phase": "battle"}})
    assert listed(game.seat("red"), "shell") == [("scouts", "A2")]


def test_whether_a_piece_in_sight_is_in_a_set_does_not_depend_on_hidden_ones():
    source = FOG.replace("target is within 2 hexes of block", "target is in neighbours of(block)")
    source += "value neighbours of (block: block) = every block called other within 1 hex of block\n"
    source = source.replace("neighbours of", "company")
    assert listed(rules(source).Game.from_dict({"pieces": fog().to_dict()["pieces"]}).seat("red"), "attack") == []


SPIES = """
ruleset "Spies"
sides: red, blue
kind agent:
  side: side
  plan: 0..9 = 0
kind post
action brief (host: side, agents: several agents):
  once per turn for each of agents
  agents' plan += 1
action bribe (agent: agent, post: post):
  once per turn for post
  agent's plan += 1
rule loyalty:
  forbid brief for each agent in agents unless agent's side is host
rule plans:
  hide plan of agent from side that is not agent's side
"""


def test_a_player_knows_their_own_uses_of_a_limit_and_not_those_made_in_secret():
    pieces = {side[0]: {"kind": "agent", "side": side} for side in ("red", "blue")} | {"gate": {"kind": "post"}}
    game = rules(SPIES).Game.from_dict({"pieces": pieces})
    red, blue = game.seat("red"), game.seat("blue")
    take(red, "brief", "red", ["r"])
    assert listed(red, "brief") == []
    take(red, "bribe", "r", "gate")
    take(red, "end phase")
    assert take(blue, "bribe", "b", "gate")["status"] == "refused"
