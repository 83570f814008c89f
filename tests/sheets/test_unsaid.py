"""Edits that the printed words do not show are listed all the same, and a `says` that hides one gets a warning."""

import json

import pytest
from click.testing import CliRunner

from ruledsl.book.changes.wording import stale_says
from ruledsl.cli.main import ruledsl
from tests.diff.games import edited
from tests.sheets.games import lines
from tests.sheets.test_changes import Shouting, flags, text
from tests.support import compiled

CAMP = """\
ruleset "Camp"
kind scout:
  stamina: 0..6 = 4
  lost: yes or no
value pace (scout: scout) = scout's stamina
  says "the pace"
event tire (scout: scout, amount: 0..2)
action hike (scout: scout, guide: scout):
  tire(scout, pace(scout))
rule weariness:
  when tire -> scout's stamina -= amount
rule rest:
  says "A lost scout with less than {1} stamina stays put."
  forbid hike if scout is lost and scout's stamina < 2
"""
NOTICE = "This rule has been edited in a way that its words may not show."
INVERTED = ("hike if", "hike unless")


def compare(*edits):
    old, new = compiled(CAMP).ruleset, compiled(edited(CAMP, *edits))
    return new.changes(old), [each.message for each in stale_says(old, new.ruleset)]


@pytest.mark.parametrize("more", [(), (("< 2", "< 3"),), (("rule rest:", 'rule rest:\n  note "Poor thing."'),)])
def test_a_rule_that_is_inverted_under_its_says_whatever_else_shows(more):
    sheet, warnings = compare(INVERTED, *more)
    assert flags(sheet) == [("changed", "1.2a Rest")]
    assert text(sheet)[-2] == NOTICE and "[+unless" in text(sheet)[-1]
    assert warnings == ["`rest` has changed, but its `says` has not, and may now be false."]


@pytest.mark.parametrize("edits", [[("< 2", "< 3")], [INVERTED, ("A lost scout", "Only a lost scout")]])
def test_a_says_that_follows_the_edit_is_left_alone(edits):
    sheet, warnings = compare(*edits)
    assert flags(sheet) == [("changed", "1.2a Rest")] and NOTICE not in text(sheet) and not warnings


@pytest.mark.parametrize("edit", [("0..6 = 4", "0..8 = 5"), ("guide", "leader"), ("hike", "walk"), ("pace", "gait")])
def test_an_edit_elsewhere_does_not_touch_a_rule(edit):
    sheet, warnings = compare(edit)
    assert ("changed", "1.2a Rest") not in flags(sheet) and NOTICE not in text(sheet) and not warnings


def test_a_fact_in_place_of_a_value_does_not_touch_what_uses_it():
    sheet, _ = compare(("value pace (scout: scout) = scout's stamina", "fact pace (scout: scout): 0..6"))
    assert flags(sheet) == [("changed", "1.2b Pace")]


def test_the_says_of_a_value_that_hides_its_argument():
    sheet, warnings = compare(("pace(scout))", "pace(guide))"))
    assert flags(sheet) == [("changed", "1.2 Hike")] and "guide" in text(sheet)[-1]
    assert warnings == ["`hike` has changed, but a `says` keeps that out of the book, whose words may now be false."]


def test_an_event_that_has_no_entry():
    sheet, warnings = compare(("0..2", "0..3"))
    assert [each.title for each in sheet.sections] == ["Rules", "Other changes"] and not warnings
    assert "(at most [-2-] [+3+]) as the amount" in text(sheet)[1]
    assert text(sheet)[2:] == ["Tire", "Amount: from 0 to [-2-] [+3+]."]


def test_the_marked_book_and_a_translation_spell_out_only_the_new_rule():
    old, new = compiled(CAMP).ruleset, compiled(edited(CAMP, INVERTED))
    for document in (new.marked(old), new.speaking(Shouting()).changes(old)):
        found = lines([part for each in document.sections for part in each.parts])
        assert flags(document) == [("changed", "1.2a Rest")]
        assert "[+unless" in found[found.index(NOTICE) + 1] and "[-" not in "".join(found)


@pytest.mark.parametrize(
    "command", ["build new.rules --since old.rules --document changes", "build house.rules", "diff old.rules new.rules"]
)
def test_the_commands_warn(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    new = edited(CAMP, INVERTED)
    house = f'variant "House" of "old.rules"\nreplace {new[new.index("rule rest") :]}'
    for name, source in {"old": CAMP, "new": new, "house": house}.items():
        (tmp_path / f"{name}.rules").write_text(source, encoding="utf-8")
    done = CliRunner().invoke(ruledsl, [*command.split(), "--json", *["--tries=1"] * command.startswith("diff")])
    (warning,) = json.loads(done.stdout)["rulesets"][-1]["diagnostics"]
    assert (done.exit_code, warning["code"], warning["severity"]) == (0, "stale-says", "warning")
