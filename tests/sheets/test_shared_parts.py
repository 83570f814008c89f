"""A rule that shares its number, or is stated in several places, is flagged wherever the book states it."""

import re

import pytest

from ruledsl.book.document import Article, Marked
from ruledsl.book.markdown import write
from tests.diff.games import edited
from tests.sheets.games import lines
from tests.support import compiled

FERRY = """\
ruleset "Ferry"
chapter "Boats"
kind boat:
  crew: 0..9 = 3
  moored: yes or no
  holed: yes or no
kind dock:
  shut: yes or no
chapter "Rowing"
action row (boat: boat):
  boat's crew -= 1
action turn about (boat: boat):
  says "{boat} turns"
action bail (boat: boat):
  says "{boat} bails"
  boat's crew -= 2
rule mooring:
  forbid row, turn about if boat is moored
rule hands:
  forbid row if boat's crew < 2
rule exhaustion:
  > Nobody can bail alone.
  forbid bail if boat's crew < 3
"""
MOORING = "rule mooring:\n  forbid row, turn about if boat is moored\n"


def flags(document):
    marked = (each for each in document.parts() if isinstance(each, Marked) and isinstance(each.body[0], Article))
    return [(each.mark, each.body[0].number or each.body[0].title) for each in marked]


def compare(*edits):
    old, new = compiled(FERRY).ruleset, compiled(edited(FERRY, *edits))
    return new.marked(old), new.changes(old)


def underlined(document):
    return re.findall(r"\[\+(.*?)\+\]", " ".join(lines(part for each in document.sections for part in each.parts)))


def test_a_changed_rule_flags_the_part_that_it_shares_and_is_alone_on_the_sheet():
    book, sheet = compare(("crew < 2", "crew < 5"))
    assert flags(book) == flags(sheet) == [("changed", "2.1")] and underlined(book) == ["5"]
    assert [each.title for each in sheet.parts() if isinstance(each, Article)] == ["Hands"]


@pytest.mark.parametrize(
    "edit",
    [("is moored", "is holed"), (MOORING, f"{MOORING}rule leaks:\n  forbid row, turn about if boat is holed\n")],
    ids=["changed", "added"],
)
def test_a_ban_on_two_actions_flags_both(edit):
    book, sheet = compare(edit)
    assert flags(book) == [("changed", "2.1"), ("changed", "2.2")] and len(flags(sheet)) == 1


def test_a_removed_ban_flags_both_actions_and_leaves_its_name():
    book, sheet = compare((MOORING, ""))
    assert sorted(flags(book)) == [("changed", "2.1"), ("changed", "2.2"), ("removed", "2.1 Mooring")]
    assert flags(sheet) == [("removed", "2.1 Mooring")]


def test_steps_that_gain_a_consequence_are_changed_and_not_new():
    book, _ = compare((MOORING, f"{MOORING}rule strain:\n  when row -> boat holed\n"))
    assert flags(book) == [("changed", "2.1")]


def test_steps_that_only_move_to_another_letter_are_not_marked():
    book, _ = compare(("crew < 3\n", "crew < 3\nrule calm:\n  > Not in port.\n  forbid bail if boat is moored\n"))
    assert flags(book) == [("added", "2.3b")] and underlined(book) == []


def test_a_new_kind_in_the_overview_does_not_make_all_the_pieces_new():
    book, _ = compare(('chapter "Rowing"', 'kind buoy\n  > It floats.\nchapter "Rowing"'))
    assert flags(book) == [("changed", "1.1")]


def test_a_number_that_a_sheet_has_twice_has_one_anchor():
    _, sheet = compare(("crew < 2", "crew < 5"), ("is moored", "is holed"))
    assert flags(sheet) == [("changed", "2.1")] * 2 and write(sheet).count('<a id="rule-2-1">') == 1
