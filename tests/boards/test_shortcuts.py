"""Kept results, sets in place of tests, and backward searches give what the plain reading of the rules gives."""

from heapq import heappop, heappush
from random import Random

import pytest

from tests.boards.hosts import built

BOARD = """\
ruleset "Shortcuts"
measure MP
hexes: 0101 to 0404, even columns lower
  ground: one of clear, woods, lake = clear
  toll: 0..1000000 MP = 1 MP
kind unit:
  location: optional hex
  threat: optional unit
  speed: 0..6 = 0
way walk (here: hex, next: hex)
"""
MOVE = """\
way march (unit: unit, here: hex, next: hex):
  costs COST
action move (unit: unit, route: route by march within 1 MP):
  unit's location = route's end
"""


def game_of(rules, places=None, **units):
    pieces = {id: {"kind": "unit", **attributes} for id, attributes in units.items()}
    game = built(BOARD + rules).Game.from_dict({"pieces": pieces, "places": places or {}})
    return game, *game.pieces.values()


def ends(game, unit):
    return [move.arguments["route"].end for move in game.legal(unit, action="move")]


def test_a_search_within_a_search_has_its_own_goal():
    rules = """\
value relay (a: hex) = some route by walk from a to a hex called x that is woods
  where some route called second by walk from x within 1 hex to a hex called y that is lake where y is not x
value meet (a: hex) = some route by walk from a to 0101
  where some route called second by walk from a to 0404 where distance(route's end, second's end) <= 1 hex
"""
    (game,) = game_of(rules, {"0202": {"ground": "woods"}, "0203": {"ground": "lake"}})
    assert (game.relay("0101"), game.meet("0102")) == (True, False)


def test_what_is_absent_is_not_far_off():
    rules = """\
action fire (firer: unit, place: hex, target: unit)
rule range:
  forbid fire if distance(place, target's location) > 1 hex
rule keep away:
  forbid march unless distance(unit's threat, next) > 1 hex
value not far (place: hex) = count(every unit where not (distance(place, unit's location) > 1 hex))
"""
    game, here, nowhere = game_of(MOVE.replace("COST", "1 MP") + rules, here={"location": "0101"}, nowhere={})
    shots = [move.arguments for move in game.legal(here, action="fire")]
    assert [each["target"] for each in shots if each["place"] == "0404"] == [nowhere]
    assert game.not_far("0101") == 2
    assert ends(game, here) == []
    game.edit(nowhere, location="0103")
    game.edit(here, threat=nowhere)
    assert ends(game, here) == ["0201"]


def test_a_gap_in_a_step_comes_and_goes_with_its_cause():
    rule = "rule busy:\n  cost of march += 1 MP if 6 / unit's speed > 1 and some unit called b whose location is next\n"
    rules = MOVE.replace("COST", "1 MP") + rule
    game, unit = game_of(rules, unit={"location": "0101"})
    for _ in range(2):
        with pytest.raises(built(BOARD + rules).RuleError, match="divides by zero"):
            ends(game, unit)
        game.edit(unit, speed=2)
        assert ends(game, unit) == ["0102", "0201"]
        game.edit(unit, speed=0)


def test_one_value_with_other_constants_keeps_other_results():
    rules = """\
value held (place: hex, low: whole number, high: whole number, top: whole number, unit: unit) = place is unit's location
  and (some route by walk from unit within 0 hexes to a hex called x
  where x's row >= low and x's row <= high and x's column <= top)
way probe (unit: unit, here: hex, next: hex)
way scout (unit: unit, here: hex, next: hex)
rule first row:
  forbid probe if held(next, 1, 1, 4, unit)
rule any row:
  forbid scout if held(next, 1, 4, 4, unit)
value probed (unit: unit) = count(every route by probe(unit) from 0101)
value scouted (unit: unit) = count(every route by scout(unit) from 0101)
"""
    game, unit = game_of(rules, unit={"location": "0202"})
    assert (game.probed(unit), game.scouted(unit)) == (15, 14)


@pytest.mark.parametrize("ban", ["stuck(unit)", "stuck(unit) or 6 / unit's speed > 9"])
def test_no_route_is_looked_for_where_the_action_is_refused_anyway(ban):
    rules = f"""\
value stuck (unit: unit) = no
rule out:
  stuck = yes if unit's speed is 0
rule idle:
  forbid move if {ban}
"""
    game, unit = game_of(MOVE.replace("COST", "1 MP / unit's speed") + rules, unit={"location": "0101"})
    assert (game.check(game.move, unit, "0102").status, ends(game, unit)) == ("refused", [])
    game.edit(unit, speed=1)
    assert ends(game, unit) == ["0102", "0201"]


@pytest.mark.parametrize("cost", ["next's toll", "300000 MP", "0 MP"])
def test_a_backward_search_keeps_to_its_budget(cost):
    rules = f"""\
way haul (here: hex, next: hex):
  costs {cost}
value fed (a: hex, budget: MP) = some route by haul from a within budget to 0101
"""
    random = Random(1)
    tolls = {f"0{x}0{y}": random.randrange(10**6) for x in range(1, 5) for y in range(1, 5)}
    (game,) = game_of(rules, {label: {"toll": toll} for label, toll in tolls.items()})
    least, queue, spaces = {}, [(0, "0101")], game.map()["spaces"]
    while queue:
        spent, label = heappop(queue)
        if least.setdefault(label, spent) == spent:
            step = tolls[label] if cost == "next's toll" else int(cost.split()[0])
            for other in set(spaces[label]["neighbours"]) - set(least):
                heappush(queue, (spent + step, other))
    assert len(least) == 16
    for label, spent in least.items():
        assert game.fed(label, spent) and (not spent or not game.fed(label, spent - 1))
