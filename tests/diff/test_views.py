"""A change in what a player is shown is a difference, with a situation."""

import pytest

from tests.diff.games import after, diff, only, passes, verdicts

RAID = """\
ruleset "Raid"
sides: red, blue
kind boat:
  side: side
  mines: 0..4 = 4
  speed: 0..9 = 2
action lay (boat: boat):
  boat's mines -= 1
"""
SECRET = RAID + "rule stores:\n  hide mines of boat from side that is not boat's side\n"


def seen(found):
    (difference,) = found["views"]["differences"]
    return difference


def test_a_secret_that_is_kept_from_the_wrong_side():
    found = after(("is not boat's", "is boat's"), source=SECRET, tries=60)
    told = seen(found)
    assert (found["verdict"], found["summary"]) == ("differs", "What players see has changed.")
    assert told["situation"] == "Red has a boat." and passes(SECRET, told["now"]["example"])
    assert "Blue does not see the boat's mines" in told["before"]["text"]
    assert "Blue sees the boat's mines" in told["now"]["text"]
    result = only(found, "lay")
    assert result["in"] == "view" and "Blue sees the change in the boat's mines" in result["now"]["text"]


@pytest.mark.parametrize(
    ("line", "now"),
    [
        ("hide boat from side that is blue", "Blue does not see the boat."),
        ("hide all but side, mines, speed of boat from side that is blue", "Blue sees the boat only as a boat."),
        ("hide speed of boat from side that is blue if boat's speed is 7", "Blue does not see the boat's speed."),
    ],
)
def test_a_first_secret(line, now):
    assert seen(diff(RAID, f"{RAID}rule fog:\n  {line}\n", tries=100))["now"]["text"] == now


def test_a_secret_that_is_kept_from_pieces():
    game = RAID + "kind spy:\n  cunning: 0..3 = 0\nrule fog:\n  hide mines of boat from spy whose cunning < 2\n"
    told = seen(after(("< 2", "< 3"), source=game, tries=100))
    assert "cunning = 2" in told["now"]["example"] and told["now"]["text"] == "The spy does not see the boat's mines."


def test_a_roll_that_moves_into_an_event_is_no_longer_shown():
    roll = "  roll drift = d6\n  boat's speed = drift\n  boat's mines -= 1\n"
    old = f"{SECRET}action sow (boat: boat):\n{roll}"
    found = diff(old, f"{SECRET}action sow (boat: boat):\n  scatter(boat)\nevent scatter (boat: boat):\n{roll}", 60)
    told = only(found, "sow")
    assert found["views"]["verdict"] == "proved"
    assert "sees the dice" in told["before"]["text"] and "does not see the dice" in told["now"]["text"]


def test_the_same_secret_under_another_name_is_proved():
    assert after(("stores", "cargo"), source=SECRET)["verdict"] == "proved"
    assert after(("mines", "nets"), source=SECRET)["verdict"] == "proved"


def test_the_same_secret_in_other_words_is_only_searched():
    found = after(("is not boat's side", "is not boat's side if boat's speed >= 0"), source=SECRET, tries=40)
    assert found["verdict"] == found["views"]["verdict"] == "searched" and found["views"]["situations"] > 10
    assert set(verdicts(found).values()) == {"searched"}
