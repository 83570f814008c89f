"""Routes, points, numbers and sets are built by further decisions."""

from fractions import Fraction

from tests.seats.support import listed, offered, option, rules, take, wire

LANES = """
ruleset "Lanes"
sides: red, blue
squares: A1 to C2, 4 neighbours
kind unit:
  side: side
  location: square
  gold: whole number = 37
way march (unit: unit, here: square, next: square):
  costs 1
  unit's location = next
action move (unit: unit, route: route by march within 2):
  follow route
action bid (unit: unit, amount: whole number):
  costs amount from unit's gold
action guess (unit: unit, first: whole number, second: whole number, third: whole number)
rule bids:
  forbid bid if amount < 1
rule occupied:
  forbid march if some unit called other whose location is next
rule riddle:
  forbid guess unless first * 3 is 2331
"""


def lanes():
    places = {"penned": "A1", "east": "B1", "south": "A2"}
    pieces = {id: {"kind": "unit", "side": "red", "location": at} for id, at in places.items()}
    game = rules(LANES).Game.from_dict({"pieces": pieces})
    return game, game.seat("red")


def test_a_route_is_offered_by_its_ends_and_only_to_a_piece_that_has_one():
    game, red = lanes()
    assert listed(red, "move") == [("east",), ("south",)]
    take(red, "move", "south")
    assert listed(red, "move") == [("south", "B2"), ("south", "C2")] and len(red.options()) == 2
    assert offered(game.copy().seat("red")) == offered(red)
    assert red.choose(red.options()[0], value=["A1"])["status"] == "refused"
    assert red.choose(red.options()[0], value="Z9")["status"] == "error"
    take(red, "move", "south", "C2")
    assert game.piece("south").location == "C2"
    assert red.undo()["status"] == "done" and len(red.options()) == 2
    assert red.undo()["status"] == "done" and listed(red, "move") == [("east",), ("south",)]


def test_numbers_reach_to_the_most_that_is_allowed_and_any_other_may_be_given():
    game, red = lanes()
    take(red, "bid", "east")
    amounts = [amount for _, amount in listed(red, "bid")]
    assert (min(amounts), max(amounts)) == (1, 37) and 23 not in amounts
    assert red.resolve({"call": "choose", "option": offered(red)[0], "value": 38})["status"] == "refused"
    assert red.resolve({"call": "choose", "option": offered(red)[0] | {"value": 23}})["status"] == "done"
    assert game.piece("east").gold == 14


def test_a_dead_end_has_a_way_out_and_is_not_offered_again():
    _, red = lanes()
    steps = []
    take(red, "guess", "east")
    while red.options()[0].action == "guess" and len(steps) < 500:
        steps.append(red.options()[0].step)
        red.choose(red.options()[0])
    assert steps[-1] == "back" and "action" not in steps
    assert listed(red, "guess") == [("penned",), ("south",)]


FIELD = """
ruleset "Field"
sides: red, blue
lengths: inches, rounded to 0.1"
table: 48" by 36"
kind model:
  side: side
  position: point
  base: base = 1"
kind reserve:
  side: side
map "Field":
  zone camp: rectangle((1", 1"), (2", 1.5"))
action move (model: model, goal: point):
  once per turn for model
  model's position = goal
action deploy (reserve: reserve, spot: point):
  remove reserve
rule pace:
  forbid move unless distance(model, goal) <= 6"
rule camps:
  forbid deploy unless spot is inside camp
"""


def field():
    pieces = {
        "r": {"kind": "model", "side": "red", "position": [10, 10]},
        "b": {"kind": "model", "side": "blue", "position": [16, 18]},
        "late": {"kind": "reserve", "side": "red"},
    }
    game = rules(FIELD).Game.from_dict({"pieces": pieces})
    return game, game.seat("red")


def points(seat, action):
    return [tuple(Fraction(each.removesuffix(" in")) for each in point) for _, point in listed(seat, action)]


def test_points_go_as_far_as_is_allowed_and_half_of_it():
    game, red = field()
    take(red, "move", "r")
    found = points(red, "move")
    assert {(Fraction("13.6"), Fraction("14.8")), (16, 10), (13, 10), (10, 4), (10, 7)} <= set(found)
    assert all((x - 10) ** 2 + (y - 10) ** 2 <= 36 for x, y in found) and len(set(found)) == len(found)
    assert red.options()[0].text.endswith("(→ b)")
    for each, point in zip(offered(red), found, strict=True):
        trial = game.copy()
        assert trial.seat("red").choose(wire(each))["status"] == "done" and trial.piece("r").position == point
    assert red.choose(red.options()[0], value=["31/3 in", 10])["status"] == "done"
    assert game.piece("r").position == (Fraction(31, 3), 10) and listed(red, "move") == []


def test_a_small_zone_is_found():
    _, red = field()
    take(red, "deploy", "late")
    found = points(red, "deploy")
    assert len(found) > 5 and all(1 <= x <= 2 and 1 <= y <= 1.5 for x, y in found)


def test_points_are_offered_however_far_or_near_the_pieces_are():
    for position in ([10**300, -(10**300)], [10 + Fraction(1, 10**290), 10]):
        game, red = field()
        game.edit("b", position=position)
        take(red, "move", "r")
        assert (16, 10) in points(red, "move")


SIEGE = """
ruleset "Siege"
sides: red, blue
kind unit:
  side: side
  strength: 0..9
  tired: yes or no
  elite: yes or no
  masked: yes or no
action storm (attackers: several units, target: unit):
  once per turn for each of attackers
  target's strength -= 1
action parade (marchers: several units)
rule foes:
  forbid storm if target's side is active side
rule rest:
  forbid storm for each unit in attackers if unit is tired
rule zeal overrides rest:
  allow storm if unit is elite
rule odds:
  forbid storm unless total(attackers' strength) is target's strength + 1
rule smart:
  forbid parade if some unit in marchers that is tired
"""


def siege(source=SIEGE, **changes):
    own = {
        "one": {"strength": 1},
        "two": {"strength": 2},
        "big": {"strength": 9},
        "worn": {"strength": 1, "tired": True},
    }
    own["guard"] = {"strength": 3, "tired": True, "elite": True}
    foes = {"gate": {"strength": 3}, "tower": {"strength": 6}}
    sides = (("red", own), ("blue", foes))
    pieces = {
        id: {"kind": "unit", "side": side, **e, **changes.get(id, {})} for side, all in sides for id, e in all.items()
    }
    game = rules(source).Game.from_dict({"pieces": pieces})
    return game, game.seat("red")


def test_a_set_grows_only_by_members_with_which_it_can_be_completed():
    game, red = siege()
    assert listed(red, "storm") == [("gate",)]  # no set has a strength of 7
    take(red, "storm", "gate")
    assert listed(red, "storm") == [(["one"], "gate"), (["guard"], "gate")]
    red.choose(red.options()[1])
    assert [(each.step, each.args["attackers"]) for each in red.options()] == [("action", ["one", "guard"])]
    assert red.choose(wire(offered(red)[0]))["status"] == "done" and game.piece("gate").strength == 2
    assert listed(red, "storm") == []  # `one` and `guard` are spent, and no other set has a strength of 3


def test_a_set_has_only_the_players_own_pieces_and_is_never_empty():
    _, red = siege()
    take(red, "parade")
    assert listed(red, "parade") == [(["one"],), (["two"],), (["big"],)]
    assert red.choose({"action": "parade", "args": {"marchers": ["one", "gate"]}})["status"] == "refused"
    assert red.choose(red.options()[0], value=["gate"])["status"] == "error"


def test_a_set_that_could_grow_is_offered_as_it_stands_and_a_lone_member_is_no_decision():
    _, red = siege()
    take(red, "parade")
    take(red, "parade", ["two"])
    found = [(each.step, *each.args.values()) for each in red.options()]
    assert found == [("action", ["two"]), ("member", ["one", "two"]), ("member", ["two", "big"])]
    _, red = siege(one={"tired": True}, big={"tired": True})
    assert option(red, "parade", ["two"]).step == "action"


def test_the_news_of_a_set_names_no_hidden_member():
    for line in ("unit", "all but side of unit"):
        source = f"{SIEGE}rule masks:\n  hide {line} from side that is not unit's side if unit is masked\n"
        game, red = siege(source, guard={"masked": True})
        take(red, "storm", "gate")
        replies = [red.choose(red.options()[0]) for _ in range(2)]
        assert "guard" in str(replies[-1]) and game.piece("gate").strength == 2
        assert "gate" in str(news := game.seat("blue").news()) and "guard" not in str(news)


def test_a_whole_request_is_taken_at_once_if_it_is_legal():
    game, red = lanes()
    for args in ({"unit": "south", "route": "A1"}, {"unit": "", "route": "C2"}, {"unit": "south"}):
        assert red.choose({"step": "action", "action": "move", "args": args})["status"] == "refused"
    move = {"action": "move", "args": {"unit": "south", "route": "C2"}}
    assert game.seat("blue").choose(move)["status"] == "refused"
    assert red.choose(move)["status"] == "done" and game.piece("south").location == "C2"
    guess = {"unit": "east", "first": 777, "second": 5, "third": 8}
    assert red.choose({"action": "guess", "args": guess})["status"] == "done"
    game, red = siege()
    for marchers in ([], ["one", "one"], "one", ["one", "worn"], ["one", "gate"]):
        assert red.choose({"action": "parade", "args": {"marchers": marchers}})["status"] == "refused"
    assert red.choose({"action": "parade", "args": {"marchers": ["big", "one"]}})["status"] == "done"


def test_fractions_are_offered_up_to_the_bound_of_a_ban():
    source = """
        ruleset "Hold"
        sides: red, blue
        measure ton, with fractions
        kind ship:
          room: tons = 7.5 tons
        action load (ship: ship, amount: tons)
        action trim (ship: ship, amount: tons)
        rule bounds:
          forbid load if amount > ship's room - 0.25 tons
          forbid trim if amount > 0.5 tons or amount is 0
    """
    for action, most in (("load", "7.25 tons"), ("trim", "0.5 tons")):
        red = rules(source).Game.from_dict({"pieces": {"s": {"kind": "ship"}}}).seat("red")
        take(red, action, "s")
        assert listed(red, action)[-1] == ("s", most)
