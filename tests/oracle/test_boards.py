"""On generated boards and tables, all that a host can do or ask agrees with the interpreter."""

import re
from functools import cache

import pytest

from tests.oracle.comparison import ON_GROUND, Difference, Tally, compare
from tests.oracle.effort import SEED, built, ground_numbers, scaled
from tests.oracle.exploring import explore
from tests.oracle.strategies import ground_draft, search_draft
from tests.support import ROOT, compiled

FAULTS = {
    "a changed attribute leaves results stale": (r"if slot not in reads\}", "if slot not in reads or True}"),
    "a new piece leaves results stale": (r"self\._forget\(_PIECES\)\n( +super\(\)\._enter)", r"pass\n\1"),
    "ties go to the last space": (r"\(order\[other\], other", "(-order[other], other"),
    "a route goes on after a stop": (r"if here in dead_ends and", "if here in closed and"),
    "a budget leaves out its own amount": (r"if step > left:", "if step >= left:"),
    "a halt is passed over": (r'self\._halt\(".*\)', "pass"),
    "terrain is reset to its default": (
        r"self\._printed\(site\)\[slot\], rule",
        "vars(self._terrain_of(site.id).blank)[slot], rule",
    ),
    "an index overlooks bases": (r" \+ self\._widest\)", " - 2)"),
}
# The drafts to try first, for faults that few games show.
LIKELY = {"a halt is passed over": [20], "an index overlooks bases": [17]}


@cache
def played(number):
    made, tally = built(ground_draft(number).source()), Tally()
    try:
        explore(made.ruleset, made.resolver, number, tally, games=1)
    except Exception as error:
        error.add_note(f"The ruleset:\n{made.source.text}")
        raise
    return tally


def test_generated_grounds_agree():
    tally = Tally()
    for count, number in enumerate(ground_numbers(scaled(6) + 24), 1):
        tally.outcomes += played(number).outcomes
        tally.seen |= played(number).seen
        if count >= scaled(6) and tally.seen >= ON_GROUND:
            break
    print(dict(tally.outcomes))
    assert {"done", "refused", "choice", "route", "read", "edit", "add", "remove", "copy", "undo"} <= {*+tally.outcomes}
    assert ON_GROUND - tally.seen == set()


@pytest.mark.parametrize("number", ground_numbers(scaled(2)))
def test_nested_searches_and_optional_ends_agree(number):
    made, tally = built(search_draft(number).source()), Tally()
    explore(made.ruleset, made.resolver, number, tally, games=1, length=5)
    assert tally.outcomes["read"]


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/boards/data/*.rules")), ids=lambda path: path.stem)
def test_samples_agree(path):
    made, tally = compiled(path.read_text(encoding="utf-8"), path), Tally()
    compare(made.ruleset, made.resolver, SEED, tally, scaled(2), length=8, patience=5)
    assert tally.outcomes["done"]


@pytest.mark.parametrize("fault", FAULTS)
def test_the_fault_is_caught(fault):
    planted = 0
    for number in (*LIKELY.get(fault, ()), *range(60)):
        made = built(ground_draft(number).source())
        resolver, count = re.subn(*FAULTS[fault], made.resolver)
        planted += count
        try:
            if count:
                explore(made.ruleset, resolver, number, Tally(), games=1)
        except Difference:
            played(number)  # The same game must pass without the fault, or it was not the fault that was caught.
            return
    pytest.fail("no game showed the fault" if planted else "the resolver is now spelled otherwise: plant this anew")
