"""Actions, arguments, kinds and attributes that only one of the rulesets has."""

from tests.diff.games import GAME, after, diff, edited, only, passes, verdicts
from tests.support import BUNKER


def test_an_action_comes_and_goes():
    more = GAME + "action scuttle (ship: ship):\n  remove ship\n"
    assert verdicts(diff(GAME, more)) == {"scuttle": "added"}
    assert verdicts(diff(more, GAME)) == {"scuttle": "removed"}


def test_an_attribute_comes_and_goes():
    more = edited(GAME, ("  position:", "  crew: 0..9\n  position:"))
    more += "rule short handed:\n  forbid ignite if target's crew is 7\n"
    for old, new, note, status in (
        (GAME, more, "A ship has a new attribute, “crew”.", "refused"),
        (more, GAME, "A ship no longer has the attribute “crew”.", "done"),
    ):
        found = diff(old, new)
        told = only(found, "ignite")
        assert found["pieces"] == [note]
        assert "7" in told["situation"] and told["now"]["status"] == status
        assert passes(old, told["before"]["example"]) and passes(new, told["now"]["example"])


def test_a_new_kind_is_present_only_under_the_new_rules():
    found = diff(GAME, GAME + "kind storm\nrule rain:\n  forbid ignite if some storm\n")
    told = only(found, "ignite")
    assert found["pieces"] == ["A storm is a new kind of piece."]
    assert "storm" in told["now"]["example"] and "storm" not in told["before"]["example"]
    assert "storm" in told["situation"]


def test_a_new_kind_is_compared_with_the_one_above_it():
    found = diff(
        GAME, GAME + "kind ironclad is a ship:\n  hull = 6\nrule iron:\n  forbid ignite if target is an ironclad\n"
    )
    told = only(found, "ignite")
    assert verdicts(found) == {"ignite": "differs"}
    assert ": ship with hull = 6" in told["before"]["example"] and told["now"]["status"] == "refused"


def test_a_new_argument():
    found = after(("ignite (target: ship):", "ignite (target: ship, heat: 0..2 = 0):\n  target's hull -= heat"))
    assert "do ignite(ship, 1)" in only(found, "ignite")["now"]["example"]


def test_arguments_in_another_order_are_matched_by_name():
    assert verdicts(after(("(firer: ship, aim: point)", "(aim: point, firer: ship)"))) == {"fire": "searched"}


def test_defaults_ranges_and_members():
    found = after(("0..6 = 4", "0..8 = 5"), ("veteran, armoured", "veteran, armoured, swift"))
    assert found["pieces"] == [
        "A ship's flags can now include swift.",
        "A ship's hull is a whole number from 0 up to 8 (before, a whole number from 0 up to 6).",
        "A ship's hull starts as 5 (before, 4).",
    ]
    assert verdicts(found) == {"ram": "differs"}


def test_a_new_phase():
    game = edited(GAME, ("kind ship:", "turn: dawn phase, dusk phase\nkind ship:"))
    found = after(("dawn phase, dusk", "dawn phase, noon phase, dusk"), source=game)
    told = only(found, "end phase")
    assert "dusk phase" in told["before"]["text"] and "noon phase" in told["now"]["text"]


def test_actions_whose_pieces_have_nothing_in_common_are_not_called_the_same():
    assert verdicts(after(("ship", "boat"), ("+= 1", "+= 2"))) == dict.fromkeys(
        ("fire", "ram", "ignite"), "incomparable"
    )


def test_new_words_for_kinds_attributes_and_members():
    found = after(("ship", "boat"), ("hull", "timber"), ("veteran", "seasoned"))
    renamed = [(each["old"]["title"], each["new"]["title"]) for each in found["rules"] if each["change"] == "renamed"]
    assert found["verdict"] == "proved"
    assert renamed == [("Ship", "Boat"), ("Hull", "Timber"), ("Veteran", "Seasoned")]


def test_a_new_word_does_not_hide_a_change():
    assert after(("hull", "timber"), ("0..6 = 4", "0..6 = 5"))["verdict"] == "differs"
    assert after(("hull", "timber"), ("-= amount", "+= amount"))["verdict"] == "differs"


def test_two_unrelated_games():
    assert verdicts(diff(BUNKER, GAME)) == {"fire": "added", "ram": "added", "ignite": "added", "hit": "removed"}
