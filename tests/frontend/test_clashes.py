"""Two reactions clash when their order could matter."""

import pytest

from tests.frontend.cases import checked

RULES = """\
ruleset "Clashes"
kind ship:
  hull: 0..6
  score: whole number
  guns: 1..4
  luck: -3..3
  flagged: yes or no
event storm (ship: ship)
event refit (ship: ship, level: 0..6):
  ship's hull = level
rule first:
  when storm:
    {}
rule second:
  when storm:
    {}
"""


@pytest.mark.parametrize(
    ("first", "second", "clash"),
    [
        ("ship's hull -= 1", "ship's hull -= ship's guns * 2", False),
        ("ship's hull += -1", "roll shots = 3d6\n    let hits = count(shots > 3)\n    ship's hull -= hits", False),
        ("ship's hull -= 1", "roll damage = 2d6\n    ship's hull -= damage", False),
        ("ship's score += ship's luck", "ship's score -= 1", False),
        ("ship's hull -= 1", "ship's hull += 1", True),
        ("ship's hull += 1", "ship's hull += ship's luck", True),
        ("ship's hull -= 1", "roll damage = d6 - 2\n    ship's hull -= damage", True),
        ("refit(ship, 1)", "refit(ship, 2)", True),
        ("ship wins", "if ship is victorious -> ship flagged", True),
        ("ship wins", "ship flagged", False),
    ],
)
def test_reactions_clash_when_their_order_could_matter(first, second, clash):
    assert bool(checked(RULES.format(first, second)).events["storm"].clashes) == clash
