"""No action that plays differently on a board or a table is proved the same. RULEDSL_ORACLE_SCALE plays more."""

import re
from random import Random

import pytest

from ruledsl.analysis.diff import report
from ruledsl.analysis.diff.compare import compare, compare_statically
from ruledsl.testing.examples import run_example
from ruledsl.variants.renames import pair
from tests.diff.judge import differ
from tests.diff.mutants import ON_BOARDS, built
from tests.diff.test_mutants import both, is_renamed, mutants_of
from tests.oracle.effort import SEED, scaled
from tests.support import ROOT

DIFFERING = [each for each in ON_BOARDS if each.sign == "!"]


def some(count):
    return Random(SEED).sample(DIFFERING, min(scaled(count), len(DIFFERING)))


def actions(found, verdict):
    return [each.action for each in found.actions if each.verdict == verdict]


def test_each_row_of_the_pages_tables_has_a_mutant():
    """A file or a legend only gives another way to write or draw a map."""
    sections = (ROOT / "docs/boards.md").read_text(encoding="utf-8").split("\n## ")
    text = "".join(each for each in sections if not each.startswith(("Maps from files", "Drawing maps")))
    assert set(re.findall(r"^\| `([^`]+)`", text, re.MULTILINE)) - {each.construct for each in ON_BOARDS} == set()


@pytest.mark.parametrize("mutant", ON_BOARDS, ids=lambda each: each.construct)
def test_a_construct(mutant):
    old, new = both(mutant)
    found = compare_statically(pair(old.ruleset, new.ruleset))
    assert bool(actions(found, "searched")) == (mutant.sign == "!")
    assert (found.verdict == "proved") == (mutant.sign in "~=")
    assert mutant.sign != "*" or found.maps


@pytest.mark.parametrize("mutant", some(4), ids=lambda each: each.construct)
def test_the_judge_and_the_search_see_what_is_written_to_differ(mutant):
    old, new = both(mutant)
    found = compare(old.ruleset, new.ruleset, 200)
    assert differ(old, new, Random(SEED), 200, actions(found, "differs"))
    assert not differ(old, new, Random(SEED), 6, actions(found, "proved"))
    for difference in (each for action in report.as_data(found)["actions"] for each in action["differences"]):
        for text, told in ((mutant.old, difference["before"]), (mutant.new, difference["now"])):
            made, errors = built(f"{text}\n{told['example']}\n")
            assert made, errors
            assert bool(run_example(made.harness, made.ruleset.examples[-1]).failure) == (told["status"] == "failed")


def test_random_mutants():
    random, played = Random(SEED), 0
    for text in random.choices([each.new for each in DIFFERING if each.new.startswith("ruleset")], k=scaled(6)):
        for old, new in mutants_of(text, 1, random):
            found = compare_statically(pair(old.ruleset, new.ruleset))
            if not is_renamed(old, new, found):
                edit = set(old.source.text.splitlines()) ^ set(new.source.text.splitlines())
                assert not differ(
                    old, new, random, 6, None if found.verdict == "proved" else actions(found, "proved")
                ), edit
                played += len(actions(found, "proved"))
    assert played
