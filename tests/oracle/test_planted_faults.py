"""The comparison can fail: each of these faults, planted in generated resolvers, is caught."""

import re

import pytest

from tests.oracle.comparison import Difference, Tally, compare
from tests.oracle.effort import batch

FAULTS = {
    "an exception never wins": (r"return self\._overridden\(.*\)", "return True"),
    "a limit allows one use more": (r"(len\(self\._used\(.*\)\)) >= ", r"\1 > "),
    "a temporary change lasts too long": (r"if change\.until <= now\]", "if change.until < now]"),
    "the wrong dice are picked": (r"highest=True", "highest=False"),
    "a repeat has a round too many": (r"in range\(times\)", "in range(times + 1)"),
    "a track stops a hit early": (r"(while count and target\.hits < \d)", r"\1 - 1"),
    "the highest is the lowest": (r"_extremes\(max,", "_extremes(min,"),
}


@pytest.fixture(scope="module")
def rulesets():
    return batch(20)


@pytest.mark.parametrize("fault", FAULTS)
def test_the_fault_is_caught(rulesets, fault):
    planted = [(made, *re.subn(*FAULTS[fault], made.resolver)) for made in rulesets]
    assert any(count for _, _, count in planted), "the resolver is now spelled otherwise: plant this fault anew"
    for made, resolver, count in sorted(planted, key=lambda found: -found[2]):
        try:
            compare(made.ruleset, resolver, fault, Tally(), games=4 if count else 0)
        except Difference:
            # The same games must pass without the fault, or it was not the fault that was caught.
            compare(made.ruleset, made.resolver, fault, Tally(), games=4)
            return
    pytest.fail("no game showed the fault")
