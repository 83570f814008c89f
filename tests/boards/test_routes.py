"""Routes as a host meets them. Every expected route and cost is worked out by hand from the maps drawn here."""

import pickle
from fractions import Fraction

import pytest

from tests.boards.hosts import TWINS, built, sample, through_json, validator

#     A  B  C  D
#  1  .  w  .  .     w woods, at 3 MP
#  2  .  .  L  .     L lake
#  3  .  . |.  .     | river
FIELD = """
ruleset "Field"
measure MP
squares: A1 to D3, 4 neighbours
  ground: one of clear, woods, lake = clear
  mud: yes or no
  mined: yes or no
  pit: yes or no
  trodden: 0..9 = 0
borders:
  features: any of river, road, wall
map "Field":
  woods: B1
  lake: C2
  river along B3/C3
kind unit:
  location: square
  allowance: MP = 5 MP

way march (unit: unit, here: square, next: square):
  costs 1 MP
  unit's location = next
  next's trodden += 1
action move (unit: unit, route: route by march within unit's allowance):
  follow route
action leap (unit: unit, route: route by march within unit's allowance):
  unit's location = route's end
action tour (unit: unit, route: route by march):
  follow route
  unit's allowance = 0 MP

rule trees:
  cost of march += 2 MP if next is woods
rule rivers:
  cost of march += 1 MP if border(here, next) is river
rule roads overrides trees, rivers:
  cost of march = (1 / 3) MP if border(here, next) is road
rule lakes:
  forbid march if next is lake
rule walls:
  forbid march if border(here, next) is wall
rule bogging:
  stop march if next is mud
rule stacking:
  forbid move if some unit called other whose location is route's end and that is not unit
rule mines:
  when march if next is mined:
    roll die = d6
    if die >= 4 -> stop march
rule pits:
  when march after mines if next is pit -> remove unit
"""


def field(start="A1", allowance=5, **marked):
    """Each further keyword is a state of squares or a feature of borders, with the labels that have it."""
    rules, places = built(FIELD), {}
    for mark, labels in marked.items():
        for label in labels.split():
            places.setdefault(label, {}).update({"features": [mark]} if "/" in label else {mark: True})
    game = rules.Game.from_dict({"places": places}, seed=1)
    return game, game.add(rules.Unit("u", location=start, allowance=allowance))


def steps(result, sort):
    return [step for step in result.to_dict()["steps"] if step["step"] == sort]


def refusals(result):
    assert result.status == "refused" and not result.effects
    return sorted((reason.rule, *reason.about) for reason in result.reasons)


def listed(game, unit, action="move"):
    return [move.arguments["route"] for move in game.legal(unit, action=action)]


# Cheapest and given routes


@pytest.mark.parametrize(
    ("start", "end", "marked", "spaces", "cost"),
    [
        ("A1", "B2", {}, "A2 B2", "2 MP"),  # round the woods
        ("A1", "C1", {}, "B1 C1", "4 MP"),
        ("A1", "B3", {}, "A2 A3 B3", "3 MP"),  # ties with A2 B2 B3, and A3 is first in the board's order
        ("B3", "A1", {}, "A3 A2 A1", "3 MP"),
        ("A2", "B1", {}, "A1 B1", "4 MP"),
        ("B2", "D1", {}, "B1 C1 D1", "5 MP"),
        ("B2", "D2", {}, "B3 C3 D3 D2", "5 MP"),  # 6 MP by the woods
        ("B2", "A2", {"road": "B2/B1 B1/A1 A1/A2"}, "A2", "1 MP"),  # three thirds tie, and fewer steps win
        ("A2", "B2", {"road": "B2/B1 B1/A1 A1/A2"}, "B2", "1 MP"),  # though A1 is first in the board's order
        ("A1", "B2", {"road": "A1/B1 B1/B2"}, "B1 B2", "2/3 MP"),
        ("A1", "B2", {"mud": "A2"}, "B1 B2", "4 MP"),  # a dearer route that need not stop
        ("A1", "B2", {"wall": "A2/B2"}, "B1 B2", "4 MP"),  # ties with A2 A3 B3 B2
        ("A1", "A2", {"mud": "A1 A2"}, "A2", "1 MP"),  # a stop neither holds a unit nor keeps it out
    ],
)
def test_an_end_alone_means_the_cheapest_route(start, end, marked, spaces, cost):
    game, unit = field(start, **marked)
    (offered,) = (route for route in listed(game, unit) if route.end == end)
    (taken,) = steps(game.move(unit, end), "route")
    assert (taken["start"], taken["spaces"], taken["cost"], unit.location) == (start, spaces.split(), cost, end)
    assert (offered.start, offered.spaces, offered.cost) == (start, spaces.split(), Fraction(cost.split()[0]))
    assert game.log()["requests"][-1] == {"action": "move", "args": {"unit": "u", "route": spaces.split()}}


def test_a_given_route_is_taken_as_it_is():
    game, unit = field()
    (taken,) = steps(game.move(unit, ("b1", "B2", "A2")), "route")
    assert (taken["spaces"], taken["costs"]) == (["B1", "B2", "A2"], ["3 MP", "1 MP", "1 MP"])
    assert taken["rules"] == ["trees"]
    assert game.move(unit, ["A3", "A2", "A3", "A2"]).status == "done"
    assert [game.space(label).trodden for label in ("A1", "A2", "A3")] == [0, 3, 2]


@pytest.mark.parametrize(
    ("route", "marked", "expected"),
    [
        (["A2", "B2", "C2", "D2"], {}, [("lakes", "B2", "C2")]),
        (["A2", "B2", "C2"], {"wall": "B2/C2"}, [("lakes", "B2", "C2"), ("walls", "B2", "C2")]),
        (["A2", "B2", "C2"], {"wall": "A2/B2"}, [("walls", "A2", "B2")]),  # only the first step that fails
        (["A2", "A3"], {"mud": "A2"}, [("bogging", "A2", "A3")]),
        (["A2", "B3"], {}, [("move", "A2", "B3")]),  # a jump
        (["A1"], {}, [("move", "A1")]),
        (["B2"], {}, [("move", "A1", "B2")]),  # a list of one is a step, and not an end
        (["B1", "C1", "D1", "D2", "D3"], {}, [("move", "D1", "D2")]),  # the sixth point
        ("C2", {}, [("lakes", "B2", "C2")]),
        ("D3", {}, [("lakes", "B2", "C2")]),  # 5 MP across the lake, and 6 MP round it
        ("D3", {"river": "B2/C2"}, [("move", "C3", "D3")]),  # 6 MP either way
        ("A3", {"wall": "A1/A2 A1/B1"}, [("walls", "A1", "A2")]),
        ("A3", {"mud": "A2"}, [("bogging", "A2", "A3")]),  # 6 MP the other way round
        ("A1", {}, [("move", "A1")]),
    ],
)
def test_a_refusal_names_the_step_and_the_rule(route, marked, expected):
    game, unit = field(**marked)
    before, result = game.to_dict(), game.move(unit, route)
    assert refusals(result) == refusals(game.check(game.move, unit, route)) == expected
    assert all(label in reason.text for reason in result.reasons for label in reason.about)
    assert game.to_dict() == before
    validator(built(FIELD), "result").validate(result.to_dict())


def test_the_action_s_own_bans_see_only_a_route_that_can_be_taken():
    game, unit = field(wall="A2/B2")
    game.add(built(FIELD).Unit("other", location="B2"))
    assert refusals(game.move(unit, "B2")) == [("stacking",)]
    assert refusals(game.move(unit, ["A2", "B2"])) == [("walls", "A2", "B2")]
    assert "B2" not in [route.end for route in listed(game, unit)]
    assert game.move(unit, ["B1", "B2", "A2"]).status == "refused"
    assert game.move(unit, ["B1", "B2", "B3"]).status == "done"


def test_an_explanation_has_the_route_and_not_the_search():
    game, unit = field("B2")
    action, route, arrival = game.leap(unit, "D2").explain().splitlines()
    assert "D2" in action and "D2" in arrival
    assert route.startswith("The route from B2 enters B3 (1 MP), C3 (2 MP), D3 (1 MP), D2 (1 MP): 5 MP in all.")
    assert "Rivers" in route and "Trees" not in route and "Lakes" not in route


def test_steps_that_only_move_a_piece_add_no_lines():
    rules = sample("valley")
    game = rules.Game()
    result = game.move(game.add(rules.Regiment("guards", side="red", location="0103")), "0804")
    assert len(result.effects) == 7 and len(result.explain().splitlines()) == 2


# Listing


def test_each_space_is_listed_once_and_every_other_is_refused():
    game, unit = field(mud="A3")
    costs = [("A2", 1), ("A3", 2), ("B1", 3), ("B2", 2), ("B3", 3), ("C1", 4), ("C3", 5), ("D1", 5)]
    assert [(route.end, route.cost) for route in listed(game, unit)] == costs
    allowed = [label for label in game.map()["spaces"] if game.check(game.move, unit, label).status == "allowed"]
    assert allowed == [end for end, _ in costs]
    plain = game.resolve({"call": "legal", "piece": "u", "action": "move"})["value"]
    for (end, _), move in zip(costs, through_json(plain), strict=True):
        validator(built(FIELD), "request").validate(move["request"])
        assert game.resolve(move["request"])["status"] == "done" and unit.location == end
        game.undo()


def test_a_unit_with_nothing_to_spend_has_no_move():
    game, unit = field(allowance=0, road="A1/A2")
    assert listed(game, unit) == [] and len(listed(game, unit, "tour")) == 10


def test_a_listed_route_still_tells_of_the_position_that_it_was_listed_in():
    game, unit = field()
    routes = {route.end: route for route in listed(game, unit)}
    game.edit(game.space("A2"), ground="lake"), game.edit(unit, location="D3"), listed(game, unit)
    assert (routes["B3"].start, routes["B3"].spaces, routes["B3"].cost) == ("A1", ["A2", "A3", "B3"], 3)
    assert pickle.loads(pickle.dumps(routes["B2"])).spaces == ["A2", "B2"]


def test_a_listed_move_is_weighed_again_when_it_is_taken():
    game, unit = field()
    (move,) = (move for move in game.legal(unit, action="move") if move.arguments["route"].end == "A3")
    assert game.perform(move).status == "done"
    game.undo()
    game.edit(game.space("A3"), ground="lake")
    assert refusals(game.perform(move)) == refusals(game.move(unit, move.arguments["route"])) == [("lakes", "A2", "A3")]


@pytest.mark.parametrize("route", [[], None, 3, "E1", ["A2", "E1"], ["A2", None], [["A2"]], {"end": "A2"}, "A1/A2"])
def test_what_is_no_route(route):
    game, unit = field()
    with pytest.raises(built(FIELD).InputError, match=r"'route' takes .*a square"):
        game.move(unit, route)


# Following


def trodden(game):
    return [label for label, own in game.to_dict()["places"].items() if own.get("trodden")]


def test_nothing_happens_along_a_route_that_is_not_followed():
    game, unit = field(mined="A2", pit="A3")
    assert game.leap(unit, "B3").status == "done" and (unit.location, trodden(game)) == ("B3", [])


@pytest.mark.parametrize(("dice", "reached"), [([4], ["A2"]), ([3, 6], ["A2", "A3"]), ([1, 1], ["A2", "A3", "B3"])])
def test_a_stop_on_the_way_ends_the_route_but_not_the_action(dice, reached):
    game, unit = field(mined="A2 A3")
    result = game.tour(unit, "B3", dice=dice)
    assert (unit.location, trodden(game), unit.allowance) == (reached[-1], reached, 0)
    halts = [(step["way"], step["at"], step["rule"]) for step in steps(result, "halt")]
    assert halts == [("march", reached[-1], "mines")] * (len(reached) < 3)
    validator(built(FIELD), "result").validate(result.to_dict())
    validator(built(FIELD), "log").validate(game.log())
    assert TWINS["log"](game).to_dict() == game.to_dict()
    game.undo()
    assert (unit.location, trodden(game)) == ("A1", [])


def test_a_route_that_waits_for_dice_has_not_begun_and_a_halt_does_not_outlast_it():
    game, unit = field(mined="A2 A3")
    assert game.move(unit, "B3", dice=[1]).status == "needs" and (unit.location, trodden(game)) == ("A1", [])
    game.move(unit, "B3", dice=[6])
    game.move(unit, ["B2", "B3"])
    assert unit.location == "B3"


def test_a_route_ends_when_its_mover_leaves_play():
    game, unit = field(pit="A3")
    assert game.move(unit, "B3").status == "done" and (list(game.pieces), trodden(game)) == ([], ["A2", "A3"])
    game.undo()
    assert game.piece("u").location == "A1"


def test_a_route_is_weighed_before_its_first_step():
    """So one route can cross a border twice, though it takes only one crossing."""
    rules = sample("realm")
    game = rules.Game.from_dict({"places": {"Aldmark/Corve": {"limit": 1}}})
    host = game.add(rules.Host("h", side="north", location="Aldmark"))
    assert game.advance(host, ["Corve", "Aldmark"]).status == "done"
    assert (game.edge("Aldmark", "Corve").crossings, host.origin) == (2, "Corve")
    assert refusals(game.advance(host, ["Corve"])) == [("full borders", "Aldmark", "Corve")]
    assert steps(game.advance(host, "Corve"), "route")[0]["spaces"] == ["Brenn", "Corve"]
    game.end_phase()
    assert game.advance(host, ["Aldmark"]).status == "done"


# Reachability is never stale

#     A  B  C  D  E
#  1  u  .  .  .  D     u the unit, D its depot
#  2  ~  ~  ~  ~  ~     ~ lake
#  3  ~  ~  f  ~  ~     f the foe
CORRIDOR = """
ruleset "Corridor"
sides: red, blue
turn: day phase, night phase
squares: A1 to E3, 4 neighbours
  lake: yes or no
  depot: yes or no
  holder: optional side
  ford: yes or no
  snow: 0..3 = 0, reset each phase
borders:
  wall: yes or no
map "Open":
  lake: rows 2..3
  depot, holder = red: E1
map "Cut":
  lake: rows 2..3, C1
  depot, holder = red: E1
kind army:
  starving: yes or no
kind unit:
  side: side
  army: optional army
  location: square
  status: fit < routed
  reach: squares = 4 squares
  amphibious: yes or no
  supplied = some route by supply from this within reach to a square that is depot and whose holder is side
kind fire:
  location: square

way supply (unit: unit, here: square, next: square)
action go (unit: unit, route: route by supply within unit's reach)
rule depots:
  forbid go unless route's end is depot and route's end's holder is unit's side
rule lakes:
  forbid supply if next is lake
rule swimmers overrides lakes:
  allow supply if unit is amphibious and next's row is 1
rule walls:
  forbid supply if border(here, next) is wall
rule zones:
  stop supply if some unit called enemy within 1 square of next and whose side is not unit's side and that is fit
rule friends overrides zones:
  cancel if some unit called friend whose location is next and whose side is unit's side
rule fires:
  cost of supply += 1 square if some fire whose location is here
rule drifts:
  cost of supply += (next's snow) squares
rule fords:
  forbid supply if next is ford and (current phase is night phase or turn number is 2)
rule hunger:
  forbid supply if unit's army is starving

action shift (unit: unit, place: square):
  unit's location = place
action kindle (place: square):
  create fire with location = place
action disband (unit: unit):
  remove unit
action flood (place: square):
  place lake for this phase
action tire (unit: unit):
  unit's reach -= 1 square for this phase
action probe (unit: unit, place: square):
  let before it = unit is supplied
  place lake
  if before it and unit is not supplied -> unit routed
  roll luck = d6
"""


def act(action, **args):
    return {"action": action, "args": args}


def edit(piece, **attributes):
    return {"call": "edit", "piece": piece, "attributes": attributes}


def alter(place, **attributes):
    return {"call": "edit", "place": place, "attributes": attributes}


def add(id, kind, **attributes):
    return {"call": "add", "pieces": {id: {"kind": kind, **attributes}}}


ZONE, FRIEND = edit("foe", location="C2"), add("friend", "unit", side="red", location="C1")
END_PHASE, END_TURN = act("end phase"), act("end turn")
# What leads up to a change, the change, and whether the unit is in supply after it. Before it, the opposite holds.
CHANGES = {
    "an enemy moves": ([], act("shift", unit="foe", place="C2"), False),
    "an enemy moves off": ([ZONE], act("shift", unit="foe", place="C3"), True),
    "an enemy is edited": ([], ZONE, False),
    "an enemy is routed": ([ZONE], edit("foe", status="routed"), True),
    "an enemy changes sides": ([ZONE], edit("foe", side="red"), True),
    "an enemy is added": ([], add("new", "unit", side="blue", location="B2"), False),
    "an enemy is removed": ([ZONE], {"call": "remove", "piece": "foe"}, True),
    "a rule removes an enemy": ([ZONE], act("disband", unit="foe"), True),
    "a friend is added": ([ZONE], FRIEND, True),
    "a friend moves off": ([ZONE, FRIEND], act("shift", unit="friend", place="B1"), False),
    "a rule creates a piece": ([], act("kindle", place="B1"), False),
    "a created piece is removed": ([act("kindle", place="B1")], {"call": "remove", "piece": "fire 1"}, True),
    "a space is edited": ([], alter("C1", lake=True), False),
    "an edge is edited": ([], alter("C1/D1", wall=True), False),
    "a cost rises": ([], alter("C1", snow=1), False),
    "a rule changes terrain": ([], act("flood", place="C1"), False),
    "a change of terrain expires": ([act("flood", place="C1")], END_PHASE, True),
    "terrain is reset": ([alter("C1", snow=1)], END_PHASE, True),
    "the goal is lost": ([], alter("E1", holder="blue"), False),
    "another goal appears": ([ZONE], alter("C1", depot=True, holder="red"), True),
    "the phase changes": ([alter("C1", ford=True)], END_PHASE, False),
    "the turn changes": ([alter("C1", ford=True)], END_TURN, False),
    "the mover moves": ([ZONE], act("shift", unit="u", place="D1"), True),
    "the mover's budget falls": ([], edit("u", reach=3), False),
    "the mover's budget comes back": ([act("tire", unit="u")], END_PHASE, True),
    "the mover changes sides": ([], edit("u", side="blue"), False),
    "the mover gains an exception": ([alter("C1", lake=True)], edit("u", amphibious=True), True),
    "the mover's army changes": ([], edit("host", starving=True), False),
    "the mover's army is removed": ([edit("host", starving=True)], {"call": "remove", "piece": "host"}, True),
}


def corridor(*requests, **saved):
    pieces = {
        "host": {"kind": "army"},
        "u": {"kind": "unit", "side": "red", "location": "A1", "army": "host"},
        "foe": {"kind": "unit", "side": "blue", "location": "C3"},
    }
    game = built(CORRIDOR).Game.from_dict({"pieces": pieces, **saved}, seed=1)
    for request in requests:
        supplied(game)
        assert game.resolve(request)["status"] == "done"
    return game


def supplied(game, unit="u"):
    """By a condition, which searches back from the goals, and by a listing and an action, which search forwards."""
    answer = game.supplied(unit)
    assert bool(game.legal(unit, action="go")) == answer
    assert any(game.check(game.go, unit, end).status == "allowed" for end in ("C1", "E1")) == answer
    return answer


@pytest.mark.parametrize(("leading_up", "change", "after"), CHANGES.values(), ids=CHANGES)
def test_reachability_follows_every_change(leading_up, change, after):
    game = corridor(*leading_up)
    assert supplied(game) is not after
    saved, idle, busy = game.to_dict(), game.copy(), game.copy()
    for _ in range(2):
        game.resolve(change)
        assert supplied(game) is after and supplied(idle) is not after
        assert all(supplied(twin(game)) is after for twin in TWINS.values())
        game.undo()
        assert supplied(game) is not after
    busy.resolve(change)
    assert supplied(busy) is after and supplied(game) is not after and supplied(game.copy()) is not after
    busy.resolve({"call": "load", "game": saved})
    assert supplied(busy) is not after


def test_reachability_follows_a_change_within_an_action_and_its_rolling_back():
    game = corridor()
    assert game.probe("u", "C1", dice=[]).status == "needs" and supplied(game)
    assert game.probe("u", "C1").status == "done" and game.piece("u").status == "routed"


def test_games_on_different_maps_share_nothing():
    game, cut = corridor(), corridor(map="Cut")
    assert supplied(game) and not supplied(cut)
    game.resolve({"call": "load", "game": cut.to_dict()})
    assert not supplied(game)


def test_movers_that_were_alike_are_told_apart_once_one_changes():
    game = corridor(alter("C1", lake=True), add("twin", "unit", side="red", location="A1", army="host"))
    assert not supplied(game) and not supplied(game, "twin")
    game.edit("u", amphibious=True)
    game.edit("twin", location="B1")
    assert not supplied(game, "twin") and supplied(game)


def test_a_unit_on_its_depot_needs_no_step():
    game = corridor()
    game.edit("u", location="E1", reach=0), game.edit("host", starving=True)
    assert game.supplied("u")


# The usual conventions of zones of control, supply and retreat, on hexes

#  0101      0301      0501
#       0201      0401
#  0102      0302      0502
#       0202      0402
#  0103      0303      0503
#       0203      0403
FRONT = """
ruleset "Front"
sides: red, blue
hexes: 0101 to 0503, even columns lower
  lake: yes or no
  woods: yes or no
  depot: yes or no
hexsides:
  features: any of river, road
kind unit:
  side: side
  location: hex
  strength: 0..4 = 4
value contested (place: hex, unit: unit) =
  some unit called enemy within 1 hex of place and whose side is not unit's side
way march (unit: unit, here: hex, next: hex):
  unit's location = next
rule obstacles:
  forbid march if next is lake or some unit called enemy whose location is next and whose side is not unit's side
action move (unit: unit, route: route by march within 2 hexes):
  follow route
"""


def front(lines, places=(), **locations):
    """A unit whose id starts with `red` is red, and any other is blue."""
    pieces = {
        id: {"kind": "unit", "side": "red" if id.startswith("red") else "blue", "location": location}
        for id, location in locations.items()
    }
    return built(FRONT + lines).Game.from_dict({"pieces": pieces, "places": dict(places)}, seed=1)


@pytest.mark.parametrize(
    ("line", "start", "ends"),
    [
        ("stop march if contested(next, unit)", "0102", "0101 0103 0201 0202 0203"),
        ("stop march if contested(next, unit)", "0201", "0101 0102 0103 0202 0301"),
        ("cost of march += 1 hex if contested(next, unit)", "0101", "0102 0103 0201"),
        ("forbid march if contested(here, unit)", "0201", ""),
        ("forbid march if contested(here, unit) and contested(next, unit)", "0201", "0101 0102 0103 0202"),
        (
            "stop march if some unit called enemy within 1 hex of next and whose side is not unit's side\n"
            "    where hexside(enemy's location, next) is not river",
            "0102",
            "0101 0103 0201 0202 0203 0301",
        ),
    ],
    ids=["stop on entry", "stop again", "cost more", "no leaving", "no zone to zone", "not across rivers"],
)
def test_zones_of_control(line, start, ends):
    """The zone of 0302 is 0201, 0202, 0301, 0303, 0401 and 0402."""
    game = front(f"rule zones:\n  {line}\n", {"0201/0302": {"features": ["river"]}}, red=start, blue="0302")
    assert [route.end for route in listed(game, "red")] == ends.split()


SUPPLY = """
way overland (unit: unit, here: hex, next: hex)
way haulage (unit: unit, here: hex, next: hex)
rule cut lines:
  forbid overland, haulage if contested(next, unit)
rule off the road:
  forbid haulage unless hexside(here, next) is road
value at any length (unit: unit) = some route by overland from unit to a hex that is depot
value near (unit: unit) = some route by overland from unit within 3 hexes to a hex that is depot
value railhead (place: hex, unit: unit) = some route by haulage(unit) from place to a hex that is depot
value by stages (unit: unit) = some route by overland from unit within 1 hex to a hex where railhead(hex, unit)
"""


@pytest.mark.parametrize(
    ("locations", "expected"),
    [
        ({"red": "0103"}, (True, False, False)),  # 4 hexes from the depot, and 2 from the road
        ({"red": "0102"}, (True, False, True)),
        ({"red": "0202"}, (True, True, True)),
        ({"red": "0403"}, (True, True, False)),
        ({"red": "0102", "blue": "0303"}, (True, False, True)),  # the zone leaves 0301 and 0401 open
        ({"red": "0102", "blue": "0302"}, (False, False, False)),  # the zone spans the map
        ({"red": "0503", "blue": "0301"}, (True, True, False)),
        ({"red": "0501", "blue": "0502"}, (True, True, True)),  # on the depot
    ],
)
def test_supply(locations, expected):
    road = {edge: {"features": ["road"]} for edge in ("0201/0301", "0301/0401", "0401/0501")}
    game = front(SUPPLY, road | {"0501": {"depot": True}}, **locations)
    assert (game.at_any_length("red"), game.near("red"), game.by_stages("red")) == expected


RETREAT = """
way retreat (unit: unit, threat: hex, here: hex, next: hex):
  unit's location = next
rule further off:
  forbid retreat unless distance(next, threat) > distance(here, threat) and next is not lake
rule harried:
  when retreat if contested(next, unit) -> unit's strength -= 1
value exposure (place: hex) = 1
rule shelter:
  exposure = 0 if place is woods
action attack (attacker: unit, defender: unit):
  let vacated = defender's location
  defender's side chooses route by retreat(defender, attacker) within 2 hexes with lowest exposure(route's end)
    where route's cost is 2 hexes -> follow route
  otherwise -> remove defender
  attacker's location = vacated
"""


def test_the_defender_chooses_among_retreats_of_two_hexes():
    game = front(RETREAT, red="0102", blue="0202")
    question = game.attack("red", "blue").question
    assert (question.kind, question.chooser) == ("choice", "blue")
    assert [route.spaces for route in question.options] == [["0302", "0401"], ["0302", "0402"], ["0303", "0403"]]
    plain = game.resolve(act("attack", attacker="red", defender="blue"))
    validator(built(FRONT + RETREAT), "result").validate(plain)
    for answer in (question.options[1], through_json(plain)["question"]["options"][1], "0402", ["0302", "0402"]):
        assert game.attack("red", "blue", answers=[answer]).status == "done"
        assert [piece.location for piece in game.pieces.values()] == ["0202", "0402"]
        assert TWINS["log"](game).to_dict() == game.to_dict()
        game.undo()
    with pytest.raises(built(FRONT + RETREAT).InputError, match="0302"):
        game.attack("red", "blue", answers=["0302"])


def test_a_retreat_prefers_woods_and_costs_a_loss_for_each_zone():
    game = front(RETREAT, {"0401": {"woods": True}}, red="0102", blue="0202", red2="0301")
    assert game.attack("red", "blue").status == "done"
    assert (game.piece("blue").location, game.piece("blue").strength) == ("0401", 2)


def test_a_unit_with_no_full_retreat_is_eliminated():
    game = front(RETREAT, {label: {"lake": True} for label in ("0401", "0402", "0403")}, red="0102", blue="0202")
    game.attack("red", "blue")
    assert {id: piece.location for id, piece in game.pieces.items()} == {"red": "0202"}


# A gap in the rules of a way


GAPS = """\
ruleset "Gaps"
turn: rest phase, move phase
hexes: A1 to C3, even columns lower
  height: 0..2 = 0
map "The peak":
  height = 2: A2
kind unit:
  location: hex
table climb by height
  | 0 | 1 |
  | 1 | 2 |
way march (unit: unit, here: hex, next: hex):
  costs climb(next's height)
action move (unit: unit, route: route by march within 1):
  during move phase
  unit's location = route's end
"""


def before_the_peak(rules, *others):
    module = built(GAPS + rules)
    game = module.Game()
    units = [game.add(module.Unit(f"at {place}", location=place)) for place in ("A1", *others)]
    return module, game, units[0]


@pytest.mark.parametrize(
    "bans",
    [
        ["some unit called other whose location is next"],
        ["next's height is 2"],
        ["climb(next's height) > 1", "climb(here's height) < next's height"],
    ],
)
def test_a_gap_does_not_count_on_a_step_that_is_banned(bans):
    rules = "".join(f"rule ban {number}:\n  forbid march if {ban}\n" for number, ban in zip("ab", bans, strict=False))
    _, game, unit = before_the_peak(rules, "A2")
    game.end_phase()
    assert [move.arguments["route"].end for move in game.legal(unit)] == ["B1"]
    assert game.move(unit, "A2").status == "refused"
    assert game.move(unit, "B1").status == "done"


def test_a_gap_counts_on_a_step_that_is_open_unless_another_rule_refuses():
    module, game, unit = before_the_peak("")
    assert [reason.rule for reason in game.move(unit, ["A2"]).reasons] == ["move"]
    game.end_phase()
    with pytest.raises(module.RuleError, match="Climb gives no result for height 2"):
        game.move(unit, ["A2"])


def test_a_way_that_may_have_a_gap_still_gives_every_reason():
    _, game, unit = before_the_peak("")
    assert [reason.about for reason in game.move(unit, ["C3"]).reasons] == [(), ("A1", "C3")]


def test_a_step_always_has_a_bearing_and_a_route_is_chosen_by_its_names():
    rules = built("""\
ruleset "Turning"
sides: red, blue
hexes: A1 to C3, even columns lower
map "The lane":
  A3 named "Elm"
kind unit:
  location: hex = A1
  facing: side facing = 0°
way march (unit: unit, here: hex, next: hex):
  unit's location = next
  unit's facing = bearing(here, next)
action flee (unit: unit):
  red chooses route by march from unit within 2 hexes -> follow route
""")
    for answer in ("Elm", "a3", ["A2", "elm"]):
        game = rules.Game()
        unit = game.add(rules.Unit("unit"))
        game.flee(unit, answers=[answer])
        assert (unit.location, unit.facing) == ("A3", 180)
    with pytest.raises(rules.InputError, match="takes one of"):
        game.flee(unit, answers=[["B2", "A2"]])
