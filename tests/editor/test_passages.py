"""The editor and the formatter, on the lines that arrange the book. `‸` is the cursor."""

import re
from random import Random

import pytest

from ruledsl.editor.checking import Checker
from ruledsl.editor.completion import completions
from ruledsl.editor.hover import hover
from ruledsl.editor.navigation import definition
from ruledsl.editor.renaming import renamed
from tests.editor.disturbing import spaced
from tests.editor.test_editors import RULES
from tests.editor.test_games import opened, tidy
from tests.test_docs import fences

(BOARDING,) = fences("editing.md", "rules")


def pointing(mark):
    assert mark.replace("‸", "") in BOARDING
    return opened(BOARDING.replace(mark.replace("‸", ""), mark, 1))


def test_the_layout_comes_back_from_any_spacing():
    messy = spaced(BOARDING, Random(0))
    assert messy != BOARDING and tidy(messy) == BOARDING


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ('passage "Hooks": grapple', "passage"),
        ('replace passage "Hooks": grapple', "replace passage"),
        ('remove passage "Hooks"', "remove passage"),
        ("  part: rope", "part"),
        *((f'  {word} "x"', word) for word in ("number", "pronoun", "bookkeeping", "tied")),
    ],
)
def test_the_opening_word_is_coloured(line, word):
    found = (re.match(RULES[name]["match"], line) for name in ("map", "note", "opening", "attribute"))
    assert [each[0].strip() for each in found if each] == [word]


@pytest.mark.parametrize(
    ("typed", "wanted", "unwanted"),
    [
        ("‸", "passage", "part"),
        ('passage "New": ‸', "grapple, rope, rope length, sailor", "hooks, rail"),
        ('passage "New": rope, one sh‸', "one ship at a time", "grapple"),
        ('passage "New": rope\n  ‸', "part, number, says", "forbid"),
        ('passage "New": rope\n  part: ‸', "grapple, counting tries", "hooks"),
        ('passage "New": rope\n  part: grapple, ‸', "counting tries", "hooks"),
        ('passage "New": rope\n  says "Up to {rope l‸', "rope length", "grapple"),
        ('remove passage "‸"', "Grappling hooks", "Grappling"),
        ('replace passage "‸"', "Grappling hooks", "Grappling"),
        ("kind mate:\n  ‸", "pronoun, bookkeeping", "part"),
    ],
)
def test_what_is_offered(typed, wanted, unwanted):
    within, offset, _ = opened(BOARDING + typed)
    found = {each.text for each in completions(within, offset)}
    assert set(wanted.split(", ")) - found == set()
    assert set(unwanted.split(", ")) & found == set()


@pytest.mark.parametrize(
    ("mark", "before", "text"),
    [
        (": grap‸ple, rope", "action ", "grapple"),
        (": grapple, ro‸pe", "rule ", "rope"),
        ("part: one sh‸ip", "rule ", "one ship at a time"),
        ("{rope len‸gth}", "value ", "rope length"),
    ],
)
def test_definitions(mark, before, text):
    within, offset, workspace = pointing(mark)
    span = definition(within, offset, workspace.load)
    assert (span.start, span.text) == (BOARDING.index(before + text) + len(before), text)


@pytest.mark.parametrize(
    ("mark", "words"),
    [("part: one sh‸ip", "1.2a"), (": grap‸ple, rope", "1.2 Grappling hooks"), ("pass‸age", "1.2 Grappling hooks")],
)
def test_the_books_entry(mark, words):
    within, offset, workspace = pointing(mark)
    excerpt, _ = hover(within, offset, Checker(), workspace)
    assert not excerpt.note and words in excerpt.markdown.replace("\\", "")


@pytest.mark.parametrize(
    ("mark", "old", "name"),
    [
        (": grap‸ple, rope", "grapple", "board"),
        ("rule one sh‸ip", "one ship at a time", "no return"),
        ("part: one sh‸ip", "one ship at a time", "no return"),
        ("value rope len‸gth", "rope length", "cable"),
        ('"Grappling ho‸oks"', "Grappling hooks", "Irons"),
    ],
)
def test_renaming(mark, old, name):
    within, offset, workspace = pointing(mark)
    text = BOARDING
    for span, new in sorted(renamed(within, offset, name, workspace).items(), key=lambda edit: -edit[0].start):
        text = text[: span.start] + new + text[span.end :]
    assert text == BOARDING.replace(old, name)
