"""The odds of examples, before and now. Each chance is worked out by hand from one die."""

import json
from pathlib import Path

import pytest

from tests.diff.games import diff, edited

RAID = """\
ruleset "Raid"
kind ship:
  hull: 0..2 = 2
  cargo: 0..20 = 20
action hit (ship: ship):
  roll blow = d6
  if blow >= 4 -> ship's hull -= 1
example "Hit":
  given gull: ship
  do hit(gull) rolling 1
"""
SPILL = edited(RAID, ("d6\n  if blow >= 4 -> ship's hull -= 1", "d10\n  ship's cargo -= blow"))
SIGHTED = """\
ruleset "Sighted"
kind ship:
  hull: 0..2 = 2
fact seen (ship: ship): yes or no
action hit (ship: ship):
  roll blow = d6
  if blow >= 6 or (blow >= 4 and seen(ship)) -> ship's hull -= 1
example "Clear":
  given gull: ship
  given seen = yes
  do hit(gull) rolling 1
example "Fog":
  given gull: ship
  given seen = no
  do hit(gull) rolling 1
"""
FORMULA = 'variant "Formula" of "base.rules"\nreplace fact seen = ship\'s hull > 0\n'


def rows(odds):
    assert not odds["fault"]
    return {each["outcome"]: (each["before"], each["now"]) for each in odds["differences"]}


def only_rows(old, new):
    (odds,) = diff(old, new, tries=1)["odds"]
    return rows(odds)


def sinks(condition):
    return f"rule sinking:\n  when hit if {condition} -> remove ship\n"


def test_a_piece_that_is_removed_has_no_attributes():
    assert only_rows(RAID, RAID + sinks("ship's hull < 2")) == {
        "gull's hull is 1": ("1/2", "0"),
        "gull's hull is 2": ("1/2", "1/2"),
        "gull is not in play": ("0", "1/2"),
    }


def test_a_mean_is_of_the_cases_in_which_the_piece_stays():
    assert only_rows(SPILL, SPILL + sinks("ship's cargo < 16")) == {
        "gull's cargo, on average if in play": ("29/2", "35/2"),
        "gull is not in play": ("0", "3/5"),
    }
    assert only_rows(SPILL, SPILL + sinks("ship's cargo < 20")) == {"gull is not in play": ("0", "1")}


def test_a_piece_that_left_before_the_action_is_not_in_play():
    storm = "action ground (ship: ship):\n  ship's cargo = 0\naction storm:\n  roll wind = d6\n"
    storm += "  for each ship where wind >= 5 -> ship's hull -= 1\n"
    old = edited(RAID, ("do hit(gull) rolling 1", "do ground(gull)\n  do storm rolling 1")) + storm
    assert only_rows(old, edited(old, ("ship's cargo = 0", "remove ship"))) == {
        "gull's hull is 1": ("1/3", "0"),
        "gull's hull is 2": ("2/3", "0"),
        "gull is not in play": ("0", "1"),
    }


@pytest.mark.parametrize("order", [1, -1])
def test_a_base_keeps_its_answers_to_a_fact_that_a_variant_works_out(command, order):
    later = 'example "{0} again" from "{0}":\n  do hit(gull) rolling 2\n'
    Path("base.rules").write_text(SIGHTED, encoding="utf-8")
    Path("formula.rules").write_text(FORMULA + later.format("Clear") + later.format("Fog"), encoding="utf-8")
    _, said = command("diff", *["base.rules", "formula.rules"][::order], "--json", "--tries", "1")
    fog = {"gull's hull is 1": ("1/6", "1/2")[::order], "gull's hull is 2": ("5/6", "1/2")[::order]}
    found = [(each["example"], rows(each)) for each in json.loads(said)["odds"]]
    assert sorted(found) == [("Clear", {}), ("Clear again", {}), ("Fog", fog), ("Fog again", fog)]


def test_a_metric_length_is_in_millimetres_only_for_a_reader(command):
    old = edited(RAID, ("cargo: 0..20 = 20", 'draught: length = 1"'), ("hull -= 1", "draught = 25 mm"))
    Path("old.rules").write_text(old, encoding="utf-8")
    Path("new.rules").write_text(edited(old, (">= 4", ">= 5")), encoding="utf-8")
    for call in (("diff", "old.rules", "new.rules", "--tries", "1"), ("odds", "old.rules", "--example", "Hit")):
        assert "gull's draught is 25 mm" in command(*call)[1]
        assert "gull's draught is 125/127 in" in command(*call, "--json")[1]
