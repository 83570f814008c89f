"""A ban that reads no secret can still tell one, since costs decide which step of a route is refused."""

import pytest

from tests.boards.hosts import built

SHOALS = """
ruleset "Shoals"
sides: red, blue
squares: A1 to B2, 4 neighbours
  mined: yes or no
  reef: yes or no
borders:
  boom: yes or no
map "Shoals":
  reef: A2
  boom along B1/B2
kind ship:
  side: side
  location: square
way sail (ship: ship, here: square, next: square):
  costs 1
  ship's location = next
action move (ship: ship, route: route by sail within 2):
  follow route
rule sweeping:
  cost of sail += 2 if next is mined
rule reefs:
  forbid sail if next is reef
rule booms:
  forbid sail if border(here, next) is boom
rule minefields:
  hide mined of square from side that is red
"""


@pytest.mark.parametrize(("route", "rules"), [(["B1", "B2"], ["booms", "move"]), ("B2", ["booms", "reefs"])])
def test_a_refused_route_looks_the_same_wherever_the_mines_are(route, rules):
    """Mines on B1 spend the budget before the boom is reached, and make the way over the reef the cheaper."""
    module, refusing, views = built(SHOALS), [], []
    for mined in ("A2", "B1"):
        game = module.Game(seed=1)
        gull = game.add(module.Ship("gull", side="red", location="A1"))
        game.edit(game.space(mined), mined=True)
        result = game.move(gull, route)
        refusing += [each.rule for each in result.reasons]
        views.append(result.view("red"))
    assert refusing == rules and views[0] == views[1]
