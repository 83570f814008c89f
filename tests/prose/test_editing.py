"""The author has the last word on the book, and cannot lose the truth by it."""

from pathlib import Path

import pytest

from ruledsl.diagnostics import Source
from ruledsl.disk.files import read
from ruledsl.pipeline import compile_source
from tests.prose.reading import visible
from tests.prose.test_plan import MINES, numbers, passages
from tests.support import resolver

WORDED = MINES.replace(
    "value reach",
    """passage "Minelaying": lay mine, long drop
  says "Drop {1} mine within {reach}; it catches ships within {2}."
value reach""",
)
TALLIED = MINES.replace(
    "  anchored: yes or no\n", '  anchored: yes or no\n  drops: 0.. = 0\n    bookkeeping "Statistics."\n'
).replace("  costs 1 from ship's mines\n", "  costs 1 from ship's mines\n  ship's drops += 1\n")


def checked(text, path="game.rules"):
    """The book's text, and the code of each diagnostic."""
    made, diagnostics = compile_source(Source(str(path), text), read)
    return made and " ".join(visible(made.markdown)), [each.code for each in diagnostics]


@pytest.fixture
def tied(command):
    """Runs `ruledsl tie` on some rules, and gives them back."""

    def tie(text):
        Path("game.rules").write_text(text, encoding="utf-8")
        assert command("tie", "game.rules")[0] == 0
        return Path("game.rules").read_text(encoding="utf-8")

    return tie


def test_a_passage_is_split_off_and_moved():
    found = numbers(MINES + 'passage "Anchors": at anchor\npassage "Holes": holing\n')
    assert (found["wrecks"], found["at anchor"], found["holing"], found["direct hit"]) == ("3.1", "3.2", "3.3", "3.3")


def test_parts_are_in_the_authors_order():
    found = numbers(MINES + 'passage "Odds and ends": wrecks\n  part: holing\n  part: sail\n')
    assert (found["wrecks"], found["holing"], found["sail"]) == ("3.1", "3.1a", "3.1b")


def test_a_fixed_number_holds_and_others_go_round_it():
    found = numbers(MINES + 'passage "Anchors": at anchor\n  number "3.1"\n')
    assert (found["at anchor"], found["wrecks"]) == ("3.1", "3.2")


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        ('passage "A": anchors', "unknown-name"),
        ('passage "A": wrecks\npassage "B": wrecks', "duplicate-name"),
        ('passage "A": wrecks\n  number "2.7"', "bad-number"),
        ('passage "A": wrecks\n  number "3.7"\npassage "B": sail\n  number "3.7"', "bad-number"),
        ('passage "A": wrecks\n  tied "abc123"', "misplaced"),
        ('passage "A": wrecks\n  pronoun "he"', "misplaced"),
    ],
)
def test_a_slip_is_an_error(lines, code):
    assert checked(f"{MINES}{lines}\n") == (None, [code])


def test_a_kind_has_its_pronoun():
    text = passages(MINES.replace("kind ship:\n", 'kind ship:\n  pronoun "she"\n'))["2.1"]
    assert "Neither applies if she is armoured" in text and " it " not in text


def test_a_wording_replaces_only_what_it_names(tied):
    book, codes = checked(tied(WORDED))
    assert codes == [] and "Drop 1 mine within 2″; it catches ships within 1″." in book
    assert "may lay a mine" not in book and "may not lay a mine" in book  # while anchored


def test_an_untied_wording_is_pointed_out(command):
    assert checked(WORDED)[1] == ["untied-wording"]
    Path("game.rules").write_text(MINES.replace("rule wrecks:", 'rule wrecks:\n  says "Wrecks go."'), encoding="utf-8")
    assert "untied-wording" in command("check", "game.rules")[1] and command("tie", "game.rules", "--check")[0] == 1


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('reach = 2"', 'reach = 5"', "within 5″;"),
        ('within 1" of spot', 'within 4" of spot', "ships within 4″."),
        ("Drop {1}", "Lay {1}", "Lay 1 mine"),
        ("rule long drop:", "rule long drop:  # a comment", "Drop 1 mine"),
    ],
)
def test_a_wording_holds_when_only_what_it_shows_changes(tied, old, new, words):
    book, codes = checked(tied(WORDED).replace(old, new))
    assert codes == [] and words in book


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("unless spot is within", "if spot is within"),
        ("  costs 1 from", "  once per turn for ship\n  costs 1 from"),
        ("-> blast(other, spot)", "-> blast(ship, spot)"),
        ("lay mine (ship: ship, spot: point)", "lay mine (ship: ship, spot: point, deep: yes or no)"),
    ],
)
def test_a_changed_rule_is_noticed_and_the_book_stays_true(tied, old, new):
    book, codes = checked(tied(WORDED).replace(old, new))
    assert codes == ["outdated-wording"] and "Drop 1 mine" not in book and "may lay a mine" in book


def test_a_change_to_a_value_behind_a_wording_is_noticed(tied):
    rules = tied(MINES.replace("rule long drop:", 'rule long drop:\n  says "Mines are laid close by."'))
    assert "close by" in checked(rules)[0]
    changed = rules.replace('reach = 2"', 'reach = 20"')
    assert checked(changed)[1] == ["outdated-wording"] and "close by" not in checked(changed)[0]
    rules = resolver(changed)
    game = rules.Game(seed=0)
    (reason,) = game.lay_mine(game.add(rules.Ship("hero", position=(0, 0))), (99, 0)).reasons
    assert "20″" in reason.text


def test_a_variant_that_changes_the_rule_gets_the_generated_words(tied):
    tied(WORDED)
    variant = 'variant "Far" of "game.rules"\nremove long drop\n'
    book, codes = checked(variant, Path("far.rules").resolve())
    assert codes == ["outdated-wording"] and "Drop 1 mine" not in book


def test_tie_adds_one_line_and_keeps_how_the_file_is_saved(command):
    Path("game.rules").write_bytes(old := b"\xef\xbb\xbf" + WORDED.replace("\n", "\r\n").encode())
    command("tie", "game.rules")
    new = Path("game.rules").read_bytes()
    (added,) = set(new.split(b"\r\n")) - set(old.split(b"\r\n"))
    assert added.startswith(b'  tied "') and new.replace(added + b"\r\n", b"") == old
    assert command("tie", "game.rules", "--check")[0] == 0


def test_a_stamp_is_a_file_format():
    """This one is in the docs, as users' are in their files."""
    assert checked('action shoot (gap: length)\npassage "S": shoot\n  says "Anyone may."\n  tied "5b2ee3"\n')[1] == []


def test_bookkeeping_is_left_out():
    book, codes = checked(TALLIED)
    assert codes == [] and "drop" not in book


def test_bookkeeping_that_a_printed_rule_needs_is_printed():
    book, codes = checked(TALLIED + "rule tired:\n  forbid sail if ship's drops > 2\n")
    assert codes == ["needed-bookkeeping"] and book.count("drop") >= 3


def test_a_rule_that_does_more_than_keep_the_books_is_printed():
    book, codes = checked(MINES.replace("rule wrecks:", 'rule wrecks:\n  bookkeeping "Tidying."'))
    assert codes == ["needed-bookkeeping"] and "removed from play" in book


def test_a_wording_stands_for_the_bookkeeping_behind_it(tied):
    rules = tied(TALLIED + 'rule tired:\n  says "After {1} mines, stay."\n  forbid sail if ship\'s drops >= 2\n')
    assert checked(rules)[1] == [] and "drop" not in checked(rules)[0]
    book, codes = checked(rules.replace("drops += 1", "drops += 2"))
    assert "outdated-wording" in codes and "gains 2 drops" in book
