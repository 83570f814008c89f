"""Two variants of one base, in one ruleset."""

import pytest

from tests.variants.fleet import attempt, built, holds

CELL = "replace cells of luck:\n  | {} | {} |"
RULE = "replace rule calm:\n  speed -= {}"
SHIP = "given prize: ship"

# What each of two variants says, what settles it, and what then holds.
CLASHES = [
    ("replace value speed = 6", "replace value speed = 8", "replace value speed = 6", "speed is 5"),
    ("remove calm", RULE.format(2), RULE.format(3), "speed is 1"),
    (RULE.format(2), "remove calm", "remove calm", "speed is 4"),
    ("value tide = 1", "value tide = 2", "replace value tide = 3", "tide is 3"),
    (CELL.format(1, 11), CELL.format(1, 12) + "\n  | 2 | 22 |", CELL.format(1, 13), "luck(1) + luck(2) is 35"),
    (
        CELL.format(1, 11),
        "replace table luck by x:\n  | 7 | 1 |",
        "replace table luck by x:\n  | 1 | 2 |",
        "luck(1) is 2",
    ),
    (CELL.format(1, 11), "remove luck", "replace table luck by x:\n  | 1 | 2 |", "luck(1) is 2"),
    ("extend table luck:\n  | 3 | 1 |", "extend table luck:\n  | 3 | 2 |", CELL.format(3, 5), "luck(3) is 5"),
    (*(f"replace attribute ship's hull = {n}" for n in (5, 6, 7)), "prize's hull is 7"),
    (
        "extend enumeration state: sound < holed",
        "extend enumeration state: sound < burning",
        "extend enumeration state: sound < holed < burning",
        "prize's state < holed and holed < burning",
    ),
    ("extend turn: noon, dawn", "extend turn: dusk, dawn", "extend turn: dusk, noon, dawn", "current phase is dusk"),
]


@pytest.mark.parametrize(("one", "two", "verdict", "result"), CLASHES)
def test_a_clash_shows_both_until_it_is_settled(one, two, verdict, result):
    made, (error,) = attempt(one=one, two=two, both=("one", "two", ""))
    assert (made, error.code) == (None, "variant-clash")
    assert (error.related[0].span.source.path, error.span.source.path) == ("one.rules", "two.rules")
    for order in (("one", "two"), ("two", "one")):
        assert holds(result, given=SHIP, one=one, two=two, both=(*order, verdict))


def test_a_settlement_holds_for_what_is_built_on_it():
    one, two, verdict, result = CLASHES[0]
    assert holds(result, one=one, two=two, both=("one", "two", verdict), more=("both", ""))


def test_a_settlement_that_cannot_be_made_is_an_error():
    one, two = (f"extend enumeration state: sound < {member}" for member in ("holed", "burning"))
    _, (error,) = attempt(one=one, two=two, both=("one", "two", "extend enumeration state: lost < gone"))
    assert error.code == "bad-extension"


def test_changes_to_different_parts_of_one_declaration_add_up():
    one = CELL.format(1, 11) + "\nextend enumeration shot: bar\nextend kind ship:\n  guns: 0..9 = 1"
    two = CELL.format(2, 22) + "\nextend enumeration shot: shell\nreplace attribute ship's hull = 5"
    tests = ("luck(1) + luck(2) is 33", "harm(bar, 1) is harm(shell, 1)", "prize's guns + prize's hull is 6")
    assert holds(*tests, given=SHIP, one=one, two=two, both=("one", "two", ""))


@pytest.mark.parametrize("same", ["remove calm", "replace value speed = 5", "rule wind:\n  speed += 1"])
def test_two_that_say_the_same_agree(same):
    assert holds("speed is 4", one=same, two=same, both=("one", "two", ""))


def test_a_shared_variant_is_applied_once():
    made = built(low="value tide = 1", one=("low", "replace value tide = 2"), two=("low", ""), both=("one", "two", ""))
    assert made.ruleset.values["tide"].default.value == 2
