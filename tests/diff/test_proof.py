"""What is proved to play the same, and what must never be."""

import pytest

from ruledsl.analysis.diff.proof import behaviour_digest
from ruledsl.variants.renames import pair
from tests.diff.games import GAME, after, edited, verdicts
from tests.support import compiled

REACTIONS = """\
ruleset "R"
turn: day phase, night phase
kind port
kind ship:
  hull: 0..9 = 4
  sails: 0..9 = 4
  shots: 0..2 = 2, reset each turn
  home: optional port
fact near (ship: ship): yes or no
fact seen (ship: ship): yes or no
action storm (ship: ship, other: ship):
  during day phase
  costs 1 from ship's shots
  wave(ship, other)
event wave (ship: ship, other: ship)
rule leak:
  when wave -> ship's hull -= 1
rule tear:
  when wave if near(ship) -> ship's sails -= 1
rule pump:
  when wave after leak -> ship's hull = 2 * ship's hull
rule calm:
  forbid storm if seen(ship)
rule gale:
  forbid storm if ship's sails is 0
rule luck overrides calm:
  allow storm if ship's hull is 1
action launch:
  create ship
action raze (port: port):
  remove port
rule duty:
  must storm if ship's hull is 9
"""
LEAK = "rule leak:\n  when wave -> ship's hull -= 1\n"
CALM = "rule calm:\n  forbid storm if seen(ship)\n"
CLOCK = {"end turn", "end phase"}


def unproved(source, *edits):
    old, new = compiled(source).ruleset, compiled(edited(source, *edits)).ruleset
    pairing = pair(old, new)
    before, now = pairing.forms(deep=True)
    return {
        each.name
        for each in old.actions
        if behaviour_digest(before, each) != behaviour_digest(now, new.events[pairing.new_name(each.name)])
    }


def test_renaming_everything_changes_nothing():
    names = {"gun range": "reach", "armour ": "guard ", "armour(": "guard(", "damage": "harm", "impact": "blow"}
    names |= {"long shot": "too far", "fog": "mist", "clear line": "open water", "ram": "collide", "target": "prey"}
    found = after(*names.items())
    assert found["verdict"] == "proved" and not verdicts(found)
    assert found["actions"]["collide"]["old_name"] == "ram"


@pytest.mark.parametrize(
    "edits",
    [
        [(LEAK, ""), ("rule calm:", LEAK + "rule calm:")],
        [(CALM, ""), ("action launch", CALM + "action launch")],
        [("near", "close"), ("seen", "spied"), ("wave", "surge")],
        [("  hull: 0..9 = 4\n  sails: 0..9 = 4\n", "  sails: 0..9 = 4\n  hull: 0..9 = 4\n")],
        [("rule gale:", "rule gale:\n  > Only words.")],
    ],
)
def test_order_names_and_words_do_not_count(edits):
    assert unproved(REACTIONS, *edits) == set()


@pytest.mark.parametrize(
    ("edits", "touched"),
    [
        ([("wave(ship, other)", "wave(other, ship)")], {"storm"}),
        ([("if near(ship)", "if seen(ship)")], {"storm"}),
        ([("wave after leak", "wave")], {"storm"}),
        (
            [("wave after leak", "wave"), ("when wave -> ship's hull -=", "when wave after pump -> ship's hull -=")],
            {"storm"},
        ),
        ([("overrides calm", "overrides gale")], {"storm", *CLOCK}),
        ([("during day", "during night")], {"storm", *CLOCK}),
        ([("costs 1", "costs 2")], {"storm", *CLOCK}),
        ([("hull is 9", "hull is 8")], CLOCK),
        ([("reset each turn", "reset each phase")], CLOCK),
        ([("day phase, night phase", "night phase, day phase")], CLOCK),
        ([("sails: 0..9 = 4", "sails: 0..9 = 5")], {"storm", "launch", *CLOCK}),
        ([("  home: optional port\n", "")], {"launch", "raze"}),
    ],
)
def test_what_can_change_play_is_not_proved(edits, touched):
    assert unproved(REACTIONS, *edits) == touched


def test_two_values_that_swap_their_meanings_are_not_a_renaming():
    game = GAME + 'value sight = 9"\n'
    assert unproved(game, ("> gun range", "> sight")) == {"fire"}
    assert unproved(game, ('sight = 9"', 'sight = 8"')) == set()


def test_the_order_of_a_choice_and_a_roll_counts():
    choice = "rule pick:\n  when launch:\n    red chooses:\n      stay -> nothing\n      go -> nothing\n"
    roll = "rule toss:\n  when launch:\n    roll luck = d6\n"
    game = f'ruleset "R"\nsides: red, blue\naction launch\n{choice}{roll}'
    assert unproved(game, (choice + roll, roll + choice)) == {"launch"}


def test_the_same_rule_in_other_words_is_only_searched():
    found = after(("if distance(firer, aim) > gun range", "unless distance(firer, aim) <= gun range"))
    assert verdicts(found) == {"fire": "searched"}
    assert f"{found['actions']['fire']['situations']} situations. This is not a proof." in found["summary"]


def test_a_value_that_no_action_uses_is_owned_up_to():
    found = after(("score = 1", "score = 2"), source=GAME + "value final score = 1\n")
    assert (found["verdict"], found["unused"], verdicts(found)) == ("searched", ["final score"], {})


def test_a_new_piece_does_not_depend_on_the_defaults_of_other_kinds():
    game = REACTIONS + "kind raft is a ship:\n  hull = 1\n"
    assert unproved(game, ("  hull = 1\n", "  hull = 2\n")) == {"storm", *CLOCK}
