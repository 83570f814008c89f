"""A default that names a value has what rules make of that value."""

import pytest

from tests.frontend.cases import front_end
from tests.support import resolver

USES = """\
ruleset "Defaults"
value v = 1
value twice = v * 2
kind ship:
  hull: 0..40 = twice
action patch (ship: ship, x: 0..20 = v):
  ship's hull = x
"""


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("rule r:\n  v += 1", 2),
        ("rule r:\n  v *= 3\n  v -= 1\n  v = 5", 12),
        ("rule r:\n  v at most 3\n  v at least 7", 3),
        ("rule r:\n  v += 1.5\n  v rounded up to 2", 4),
        ("value w = 1\nrule r:\n  v += w\n  w += 4", 6),
        ("rule r:\n  v = 5\nrule s overrides r:\n  v = 7", 7),
        ("rule r:\n  v = 5\nrule s overrides r:\n  v = 7\nrule t overrides s:\n  cancel", 5),
    ],
)
def test_rules_that_always_hold_adjust_a_default(rules, expected):
    module = resolver(f"{USES}{rules}\n")
    game = module.Game()
    ship = game.add(module.Ship("ship"))
    assert (game.v(), ship.hull) == (expected, 2 * expected)
    game.patch(ship)
    assert ship.hull == expected


@pytest.mark.parametrize(
    "rules",
    ["rule r:\n  v += 1 if turn number > 1", "rule r:\n  v += turn number", "rule r:\n  v = 2\nrule s:\n  v = 3"],
)
def test_a_default_that_rules_leave_open_is_one_error(rules):
    uses = "action patch (x: 0..9 = v)\naction mend\nrule ban:\n  forbid patch, mend\n"
    _, found = front_end(f'ruleset "T"\nvalue v = 1\n{uses}{rules}\nexample "E":\n  do patch\n')
    assert [(each.code, each.span.text) for each in found] == [("not-constant", "v")]
