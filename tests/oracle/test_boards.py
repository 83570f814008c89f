"""On generated boards and tables, all that a host can do or ask agrees with the interpreter."""

import re

import pytest

from tests.oracle.comparison import ON_GROUND, Difference, Tally, compare
from tests.oracle.effort import SEED, grounds, scaled
from tests.oracle.exploring import explore
from tests.support import ROOT, compiled

COUNT = 12

FAULTS = {
    "a changed attribute leaves results stale": (r"if slot not in reads\}", "if slot not in reads or True}"),
    "a new piece leaves results stale": (r"self\._forget\(_PIECES\)\n( +super\(\)\._enter)", r"pass\n\1"),
    "ties go to the last space": (r"in sorted\(steps\):", "in sorted(steps, reverse=True):"),
    "a route goes on after a stop": (r"spaces -= dead_ends", "pass"),
    "a budget leaves out its own amount": (r"\(cost := min\(queue\)\) > limit", "(cost := min(queue)) >= limit"),
    "a halt is passed over": (r"return not rule and all\(", "return all("),
    "terrain is reset to its default": (
        r"self\._printed\(site\)\[slot\], rule",
        "vars(self._terrain_of(site.id).blank)[slot], rule",
    ),
    "an index overlooks bases": (r" \+ self\._widest\)", " - 2)"),
}


def test_generated_grounds_agree():
    tally = Tally()
    for number, made in enumerate(grounds(scaled(COUNT))):
        try:
            explore(made.ruleset, made.resolver, number, tally, games=1)
        except Exception as error:
            error.add_note(f"The ruleset:\n{made.source.text}")
            raise
    print(dict(tally.outcomes))
    assert {"done", "refused", "choice", "route", "read", "edit", "add", "remove", "copy", "undo"} <= {*+tally.outcomes}
    assert not ON_GROUND - tally.seen


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/boards/data/*.rules")), ids=lambda path: path.stem)
def test_samples_agree(path):
    made, tally = compiled(path.read_text(encoding="utf-8"), path), Tally()
    compare(made.ruleset, made.resolver, SEED, tally, scaled(2), length=8, patience=5)
    assert tally.outcomes["done"]


@pytest.mark.parametrize("fault", FAULTS)
def test_the_fault_is_caught(fault):
    planted = [(made, *re.subn(*FAULTS[fault], made.resolver)) for made in grounds(COUNT)]
    assert any(count for _, _, count in planted), "the resolver is now spelled otherwise: plant this fault anew"
    for number, (made, resolver, count) in enumerate(planted):
        try:
            if count:
                explore(made.ruleset, resolver, number, Tally(), games=1)
        except Difference:
            return  # `test_generated_grounds_agree` plays the same game without the fault
    pytest.fail("no game showed the fault")
