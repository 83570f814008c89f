"""Forces and sequences that are refused, because they would be wrong in play or take a build without end."""

import pytest

from tests.forces.support import diagnostics, only_error
from tests.support import resolver

BASE = """
ruleset "Fleets"
sides: red, blue
enumeration gun: swivel, carronade
abstract kind body:
  side: side
  above: optional body
  guns: several guns
"""


def nested(depth, letters):
    """Each unit type has one of each of those on the next level."""
    types = (
        f"unit type {letter}{level} is a body:\n" + "".join(f"  1 {each}{level + 1}\n" for each in letters)
        for level in range(depth)
        for letter in letters
    )
    last = "".join(f"kind {letter}{depth} is a body\n" for letter in letters)
    return BASE + "".join(types) + last + 'scenario "Dawn":\n  red has x0\n'


def test_unit_types_that_double_at_each_level_are_counted_only_up_to_the_limit():
    assert len(resolver(nested(3, "xy")).Game.from_scenario("Dawn").pieces) == 1 + 2 + 4 + 8
    assert only_error(nested(30, "xy")).message == "There cannot be so many of these."


def test_members_are_nested_at_most_30_deep():
    assert not diagnostics(nested(30, "x"))
    assert only_error(nested(31, "x")).message == "`x0` has members within members more than 30 deep."


def test_an_option_cannot_give_more_than_a_piece_can_hold():
    rules = BASE + (
        "unit type fort is a body:\n  guns = (900 swivels)\n  option refit: may take {} swivels\n"
        'scenario "Dawn":\n  red has fort with refit\n'
    )
    assert len(resolver(rules.format(100)).Game.from_scenario("Dawn").piece("fort 1").guns) == 1000
    assert only_error(rules.format(101)).message == "With the option `refit`, `guns` would hold 1,001 alike."


def test_a_force_cannot_belong_to_a_piece_of_another_side():
    rules = BASE + (
        'kind fleet is a body\nkind ship:\n  fleet: fleet\nscenario "Dawn":\n'
        "  red has fleet called van\n  {} has ship with fleet = van\n"
    )
    assert not diagnostics(rules.format("red"))
    assert (
        only_error(rules.format("blue")).message == "This is a force of `blue`, but `van` would make it one of `red`."
    )


@pytest.mark.parametrize(("inner", "codes"), [(6, []), (7, ["too-large"])])
def test_ways_of_playing_stages_are_nested_at_most_12_deep(inner, codes):
    outer, within = (", ".join(["for each side"] * count) for count in (6, inner))
    assert [each.code for each in diagnostics(f"{BASE}sequence:\n  {outer}:\n    {within}: sailing\n")] == codes
