"""The printed text that has changed, and only that."""

from tests.diff.games import GAME, after, diff

FOG = "rule fog:\n  forbid ram unless clear line(attacker, target)\n"


def changes(found):
    return [(each["change"], *(one and one["title"] for one in (each["old"], each["new"]))) for each in found["rules"]]


def test_new_numbers_and_new_pointers_are_no_change():
    first = 'chapter "Weather"\nvalue wind = 3\nrule gale:\n  forbid ram if wind > 5\nchapter "Ships"'
    found = after(('chapter "Ships"', first), tries=1)
    assert changes(found) == [("added", None, "Gale"), ("added", None, "Wind")]


def test_moving_a_rule_is_no_change():
    found = after((FOG, ""), ("action ignite", FOG + "action ignite"))
    assert changes(found) == [] and found["verdict"] == "proved"


def test_a_removed_rule_is_quoted_with_its_old_number():
    (change,) = after(("rule long shot:\n  forbid fire if distance(firer, aim) > gun range\n", ""), tries=1)["rules"]
    assert (change["change"], change["old"]["number"], change["new"]) == ("removed", "2.1", None)
    assert "more than 4″" in change["old"]["text"]


def test_a_name_counts_once_and_not_wherever_it_is_used():
    found = after(("gun range", "long gun range"), ("fog", "mist"))
    assert changes(found) == [("renamed", "Gun range", "Long gun range"), ("renamed", "Fog", "Mist")]


def test_a_table_shows_only_the_rows_that_differ():
    (change,) = after(("| 5.. | 3   | 2   |", "| 5.. | 3   | 1   |"), tries=1)["rules"]
    assert change["change"] == "reworded"
    assert [each["text"].count("Score:") for each in (change["old"], change["new"])] == [1, 1]
    assert change["old"]["text"].endswith("2.") and change["new"]["text"].endswith("1.")


def test_the_authors_words_count_in_print_but_not_in_play():
    old = GAME + "> Fire spreads fast on a wooden deck.\n"
    new = (
        GAME.replace("rule fog:", 'rule fog:\n  ruling "Smoke counts as fog."')
        + "> Fire spreads slowly on a wooden deck.\n"
    )
    found = diff(old, new)
    assert [each["change"] for each in found["rules"]] == ["reworded", "reworded"] and found["verdict"] == "proved"
    assert "Ruling: Smoke counts as fog." in found["rules"][0]["new"]["text"]


def test_another_target_for_an_exception_is_a_rewording():
    game = GAME + "rule wreck:\n  forbid ram if attacker's hull is 0\n"
    found = after(("overrides fog", "overrides wreck"), source=game, tries=1)
    assert ("reworded", "Old hands", "Old hands") in changes(found)
