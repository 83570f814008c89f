"""Each edit is found, in the smallest situation that shows it."""

import re

import pytest

from ruledsl.analysis.diff import report
from ruledsl.analysis.diff.compare import compare
from tests.diff.games import GAME, after, deeds, diff, edited, only, passes, verdicts
from tests.support import BUNKER, compiled


def test_a_track_that_falls_sooner():
    found = after(("5 hits; hit 6", "2 hits; hit 3"), source=BUNKER, tries=1500)
    told = only(found, "hit")
    assert verdicts(found) == {"hit": "differs"}
    assert "has 2 hits" in told["situation"] and "inside the bunker" in told["situation"]
    assert "still intact" in told["before"]["text"] and "still fit" in told["before"]["text"]
    assert "becomes light cover" in told["now"]["text"] and "is killed" in told["now"]["text"]


def test_a_track_that_falls_later():
    told = only(after(("5 hits; hit 6", "6 hits; hit 7"), source=BUNKER), "hit")
    assert "has 5 hits" in told["situation"] and "still intact" in told["now"]["text"]


@pytest.mark.parametrize(
    ("reach", "plainest", "now"),
    [("15 cm", '5"', "done"), ('4.01"', '4.01"', "done"), ('3.5"', '4"', "refused")],
)
def test_a_range_is_tried_between_its_two_lengths(reach, plainest, now):
    found = after(('range = 4"', f"range = {reach}"))
    told = only(found, "fire")
    assert verdicts(found) == {"fire": "differs"}
    assert told["now"]["status"] == now != told["before"]["status"]
    assert sorted(re.findall(r'([\d.]+")', told["now"]["example"])) == ['0"', '0"', '0"', plainest]


def test_the_end_of_a_range():
    told = only(after(("> gun range", ">= gun range")), "fire")
    assert (told["before"]["status"], told["now"]["status"]) == ("done", "refused")
    assert '4"' in told["now"]["example"]


def test_a_threshold_that_is_no_number_of_the_rules():
    game = 'ruleset "R"\nkind ship\naction sail (ship: ship, run: length)\n'
    game += 'rule wind:\n  forbid sail if run * 7 > 100" + 3"\n'
    told = only(after(('+ 3"', '+ 4"'), source=game), "sail")
    assert deeds(told) == ['do sail(ship, 14.8")']  # the plainest between 103 / 7 and 104 / 7


def test_one_cell_of_a_table():
    edit = ("| 4   | 1   | 1   |", "| 4   | 1   | 2   |")
    told = only(after(edit), "ram")
    assert deeds(told) == ["do ram(first ship, second ship) rolling 4"]
    assert "from 4 to 3" in told["before"]["text"] and "from 4 to 2" in told["now"]["text"]
    old, new = GAME, edited(GAME, edit)
    examples = told["before"]["example"], told["now"]["example"]
    assert [[passes(rules, each) for each in examples] for rules in (old, new)] == [[True, False], [False, True]]


@pytest.mark.parametrize(
    ("limit", "script", "now"),
    [
        ("twice per turn for firer", "fire fire", "done"),
        ("once every 2 turns for firer", "fire end fire", "refused"),
        ("once per game for firer", "fire end fire", "refused"),
        ("once per turn", "fire fire", "refused"),
    ],
)
def test_a_limit_shows_when_the_action_is_taken_again(limit, script, now):
    told = only(after(("once per turn for firer", limit)), "fire")
    assert [re.split(r"[ (]", line)[1] for line in deeds(told)] == script.split()
    assert told["now"]["status"] == now


def test_a_duration_shows_when_the_shorter_ends():
    found = after(("for 2 turns", "for 3 turns"))
    told = only(found, "ignite")
    assert verdicts(found) == {"ignite": "differs"}
    assert deeds(told) == ["do ignite(ship)", "do end turn", "do end turn"]
    assert "still on fire" in told["now"]["text"]


def test_a_change_to_the_clock_is_not_blamed_on_an_action():
    found = after(("on fire: yes or no", "on fire: yes or no = no, reset each turn"), ('range = 4"', 'range = 2" * 2'))
    assert verdicts(found) == {"fire": "searched", "end turn": "differs"}


def test_two_changes_to_one_action_are_both_shown():
    found = after(("armour += 1", "armour += 2"), ("if attacker is veteran", "if attacker is on fire"))
    statuses = {(each["before"]["status"], each["now"]["status"]) for each in found["actions"]["ram"]["differences"]}
    assert statuses == {("done", "done"), ("done", "refused"), ("refused", "done")}


def test_another_die_with_the_same_test():
    game = 'ruleset "R"\nkind ship:\n  sunk: yes or no\naction risk (ship: ship):\n'
    game += "  roll luck = d6\n  if luck > 3 -> ship sunk\n"
    told = only(after(("d6", "d8"), source=game), "risk")
    assert "shows 3" in told["before"]["text"] and "shows 4" in told["now"]["text"]


def test_a_rule_that_now_fails():
    clash = "rule thick:\n  armour = 1 if target is on fire\nrule thin:\n  armour = 2 if target is on fire\n"
    told = only(diff(GAME, GAME + clash), "ram")
    assert told["now"]["status"] == "failed" and "conflict" in told["now"]["text"]


CHOICE = """\
ruleset "R"
kind ship:
  hull: 0..6 = 4
action board (attacker: ship, target: ship):
  target chooses:
    fight -> attacker's hull -= 1
    flee -> target's hull -= 1
"""


def test_a_new_option_and_a_new_chooser_are_differences_but_an_option_with_a_new_name_is_not():
    told = only(after(("    flee", "    strike -> remove target\n    flee"), source=CHOICE), "board")
    assert "strike" in told["now"]["text"] and "removed from play" in told["now"]["text"]
    told = only(after(("target chooses", "attacker chooses"), source=CHOICE), "board")
    assert "second ship chooses" in told["before"]["text"] and "first ship chooses" in told["now"]["text"]
    assert verdicts(after(("fight", "stand"), source=CHOICE)) == {"board": "searched"}


def test_a_die_that_is_rolled_for_nothing_does_not_spoil_the_others():
    found = diff(GAME, edited(GAME, ("  roll score", "  omen\n  roll score")) + "event omen:\n  roll sign = d6\n")
    assert verdicts(found) == {"ram": "searched"}


def test_another_unit_of_length_plays_the_same():
    found = after(('chapter "Ships"', 'chapter "Ships"\nlengths: cm'))
    assert verdicts(found) == {"fire": "searched"} and found["verdict"] == "searched"
    assert found["actions"]["fire"]["situations"] > 100


def test_the_same_call_gives_the_same_report():
    edit = ("armour += 1", "armour += 2")
    assert after(edit) == after(edit)


@pytest.mark.parametrize(("bans", "told", "more"), [(2, 2, False), (7, 5, True)])
def test_each_cause_is_told_alone_and_further_ones_are_owned_up_to(bans, told, more):
    flags = "".join(f"  flag {letter}: yes or no\n" for letter in "bcdefgh"[:bans])
    old = f'ruleset "R"\nkind boat:\n{flags}action sail (boat: boat)\n'
    new = old + "".join(f"rule ban {x}:\n  forbid sail if boat is flag {x}\n" for x in "bcdefgh"[:bans])
    found = compare(compiled(old).ruleset, compiled(new).ruleset, 300)
    (sail,) = (each for each in found.actions if each.action == "sail")
    assert (len(sail.witnesses), sail.has_more) == (told, more)
    assert [each.now.example.count("= yes") for each in sail.witnesses] == [1] * told
    assert ("more differences than are shown: sail" in report.as_text(found)) == more
