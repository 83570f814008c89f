"""A comparison that is broken over two lines means what it means on one."""

import pytest

from tests.support import resolver

ANSWERS = {"<": [True, False, False], "<=": [True, True, False], ">": [False, False, True], ">=": [False, True, True]}


@pytest.mark.parametrize(
    ("sign", "layout"),
    [
        *((sign, "crew {}\n  3") for sign in ANSWERS),
        *((sign, "crew\n  {} 3") for sign in ("<", "<=", ">=")),
    ],
)
def test_a_comparison_goes_on_over_a_break(sign, layout):
    game = resolver(f'ruleset "Guns"\nvalue manned (crew: 0..6) = {layout.format(sign)}\n').Game()
    assert [game.manned(crew) for crew in (2, 3, 4)] == ANSWERS[sign]
