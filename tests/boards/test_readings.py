"""What the checker takes a label or a piece to mean, seen through a resolver."""

import pytest

from tests.support import resolver

LABELS = """\
ruleset "Labels"
hexes: {corners}, even columns lower
kind ship:
  location: hex
value moored (ship: ship) = {label} is ship's location
value adrift (place: hex) = {label} is not place
value exact (score: 0..2000) = 1010 is score
"""


@pytest.mark.parametrize(("corners", "label", "other"), [("0101 to 1010", "0402", "0403"), ("A1 to F8", "D6", "D7")])
def test_a_label_is_a_space_when_it_is_compared_with_one(corners, label, other):
    module = resolver(LABELS.format(corners=corners, label=label))
    game = module.Game()
    ships = [game.add(module.Ship(f"at {place}", location=place)) for place in (label, other)]
    assert [game.moored(ship) for ship in ships] == [True, False]
    assert [game.adrift(place) for place in (label, other)] == [False, True]
    assert [game.exact(score) for score in (1010, 1011)] == [True, False]


OUTLINES = """\
ruleset "Outlines"
table: 48" by 36"
kind ship:
  position: point = (10", 10")
  base: base = 2"
  aim: optional shape
kind buoy:
  position: point = (10", 10")
  aim: optional shape
kind slick:
  source: optional point
  spread: optional shape
value off (it: ship or buoy or slick) = gap(it, (20", 10")) rounded down to 1"
"""


def test_an_optional_shape_gives_way_to_what_a_piece_always_has():
    module = resolver(OUTLINES)
    game, circle = module.Game(), {"centre": (15, 10), "radius": 1}
    pieces = [
        module.Ship("idle"),
        module.Ship("aiming", aim=circle),
        module.Buoy("buoy", aim=circle),
        module.Slick("slick", source=(10, 10), spread=circle),
    ]
    assert [game.off(game.add(each)) for each in pieces] == [9, 9, 10, 4]
