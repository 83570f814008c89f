"""The sentences that only a whole passage has: the pieces, an action's opening and conditions, and modifiers."""

import pytest

from tests.prose.reading import printed

HARBOUR = """
ruleset "Harbour"
chapter "Pieces"
sides: red, blue
measure order
abstract kind vessel:
  side: side
  position: point
  anchored: yes or no
kind ship is a vessel:
  crew: 0..9
  orders left: orders = 2 orders, reset each turn
kind raft is a vessel
chapter "Rules"
"""
RAM = 'action ram (ship: ship, target: vessel):\n  says "{ship} rams {target}"\n'


def kind(*lines):
    return printed("kind ship:\n" + "".join(f"  {line}\n" for line in lines), 'ruleset "A"\n')["1.1"]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["guns: 0..9"], "A ship has up to 9 guns."),
        (["speed: 1..6"], "A ship has a speed from 1 to 6."),
        (["shots: 0..2 = 2, reset each turn"], "A ship has 2 shots each turn."),
        (["status: afloat < holed < sunk"], "A ship's status goes from afloat to holed to sunk."),
        (["ablaze: yes or no", "anchored: yes or no"], "A ship may be ablaze or anchored."),
        (["guns: 0..9", "ablaze: yes or no"], "A ship has up to 9 guns. It may be ablaze."),
        (['pronoun "she"', "guns: 0..9", "ablaze: yes or no"], "A ship has up to 9 guns. She may be ablaze."),
    ],
)
def test_what_a_kind_has(lines, words):
    assert kind(*lines) == f"Ship. {words}"


@pytest.mark.parametrize(
    ("rules", "ending"),
    [("", " (normally 4)."), ("action fire (ship: ship):\n  ship's guns -= 1", ". It starts with 4 guns.")],
)
def test_a_number_is_only_a_start_if_something_changes_it(rules, ending):
    book = printed(f"kind ship:\n  guns: 0..9 = 4\n{rules}", 'ruleset "A"\n')
    assert book["1.1"] == f"Ship. A ship has up to 9 guns{ending}"


def test_the_overview_names_each_group_after_its_kinds():
    world = HARBOUR.replace('chapter "Rules"', "kind buoy:\n  lit: yes or no")
    assert printed("", world)["1.1"] == "The pieces. Ships and rafts are vessels. There are also buoys."


@pytest.mark.parametrize(
    ("ban", "words"),
    [
        ("if ship is anchored", "A ship that is not anchored may ram a target."),
        ("unless ship is anchored", "An anchored ship may ram a target."),
        ('unless target is within 4" of ship', "A ship may ram a target within 4″."),
        ("if turn number > 3", "A ship may ram a target. The turn number must be 3 or less."),
        (
            "if ship's crew < 2 and target is anchored",
            "A ship may ram a target. If the ship has less than 2 crew, the target must not be anchored.",
        ),
        (
            'for each raft within 1" of ship',
            "A ship may ram a target. There must be no raft within 1″ of the ship.",
        ),
        ("", "A ship may ram a target. As things stand, this is never allowed."),
    ],
)
def test_a_ban_becomes_what_the_action_requires(ban, words):
    assert printed(f"{RAM}rule test:\n  forbid ram {ban}", HARBOUR)["2.1"] == f"Ram. {words}"


def test_a_ban_on_other_kinds_names_the_piece_that_acts():
    rules = (
        'action drift (vessel: vessel):\n  says "{vessel} drifts"\nrule test:\n  forbid drift unless vessel is a raft'
    )
    assert printed(rules, HARBOUR)["2.1"] == "Drift. A raft may drift."


def test_an_evident_cost_is_in_the_opening():
    book = printed(f"{RAM}  costs 1 order from ship's orders left", HARBOUR)
    assert book["2.1"] == "Ram. A ship may spend 1 order to ram a target."


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["speed += 1 if turn number > 3"], "Add 1 if the turn number is more than 3."),
        (["speed -= 2 unless ship is anchored"], "Subtract 2 unless the ship is anchored."),
        (["speed *= 2 if ship is anchored"], "Double it if the ship is anchored."),
        (["speed = 0 if ship is anchored"], "Use 0 instead if the ship is anchored."),
        (["speed at most 5", "speed += ship's crew"], "Add the ship's crew. Limit it to 5."),
        (
            ["speed *= 3", "speed = 1 if ship is anchored"],
            "Start from 1 instead if the ship is anchored. Triple it.",
        ),
    ],
)
def test_modifiers_are_instructions_in_the_order_that_they_apply(lines, words):
    rules = "value speed (ship: ship) = 4\nrule test:\n" + "".join(f"  {line}\n" for line in lines)
    assert printed(rules, HARBOUR)["2.1"] == f"Speed. A ship's speed is normally 4. {words}"


MOVE = 'action move (ship: ship, spot: point):\n  says "{ship} moves to {spot}"\n'


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("ship's position = spot", ""),
        ("ship's position = spot, ship anchored", " It is now anchored."),
        ("ship anchored", " This does not itself change its position. It is now anchored."),
    ],
)
def test_a_step_that_the_wording_tells_is_left_out_and_its_lack_is_told(steps, words):
    assert printed(f"{MOVE}  {steps}", HARBOUR)["2.1"] == f"Move. A ship may move to a spot.{words}"


@pytest.mark.parametrize(
    "steps",
    [
        "ship's position = spot\n  if some raft within 1\" of ship -> ship anchored",
        "ship's position = spot for 2 turns",
    ],
)
def test_the_step_stays_where_its_place_or_its_duration_matters(steps):
    assert "is placed at the spot" in printed(f"{MOVE}  {steps}", HARBOUR)["2.1"]


def test_a_wording_that_is_only_its_subject_implies_nothing():
    assert "anchored" in printed('action wait (ship: ship):\n  says "{ship}"\n  ship anchored', HARBOUR)["2.1"]


@pytest.mark.parametrize("formula", ["first(every ship that is anchored)'s side", "first(every ship)'s side"])
def test_a_sequence_keeps_its_outline_and_the_meaning_of_a_value_that_only_it_uses(formula):
    rules = f"value leader = {formula}\nsequence:\n  sides alternate from leader until all pass: sailing"
    (text,) = (
        each
        for each in printed(rules, HARBOUR.replace('chapter "Rules"', "")).values()
        if each.startswith("Sequence of play.")
    )
    assert "The sides take alternate goes" in text and "the side of the first" in text
