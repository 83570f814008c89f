"""If two rulesets play differently, their books differ in words. For a longer run:

RULEDSL_ORACLE_SCALE=20 RULEDSL_ORACLE_SEED=7 pytest tests/prose/test_exactness.py -s
"""

from random import Random

import pytest

from ruledsl.prose import stamps
from ruledsl.prose.parts import consequences, openings
from ruledsl.prose.parts.drafting import Drafter
from ruledsl.prose.parts.state import Drafted
from ruledsl.prose.plan import numbering
from tests.diff import mutants
from tests.oracle.effort import SEED, ground_numbers, scaled
from tests.prose import edits
from tests.prose.exactness import Hunt, built, generated, reworded, shipped, small
from tests.prose.wordlist import book, words

SHIPPED = ("skirmish", "hex_entry", "napoleonic", "warband", "marches", "river_line")
ALL = ("structure", "variant", "lines", "mutants")

# `diff` marks these as differing, and the book says the same of both.
UNSAID = {
    "abstract kind": "The kind has no pieces, and no rule names it.",
    "Secrets change nothing in play": "Only the number of reasons for a refusal differs.",
    "event hit": "Declaring the event changes only what a host may call.",
    "count(model's weapons)": "The book says `the number of its weapons`, whether or not two of a sort count as one.",
}


def faults(hunt, made, checks=ALL, count=4):
    for check in checks:
        found = getattr(hunt, check)(made, *[count] * (check in ("lines", "mutants")))
        yield from (f"{each}\n\nin\n\n{made.source.text}" for each in found)


def small_games(hunt, count):
    """As written, arranged by an author, reworded, and both."""
    for at in range(count):
        made = small(hunt.random)
        made = built(edits.arranged(made, hunt.random)) if at % 2 else made
        yield reworded(made, hunt.random) if at % 4 > 1 else made


@pytest.fixture
def hunt():
    yield (found := Hunt(Random(SEED)))
    print(dict(found.counts))


def test_small_games(hunt):
    assert [each for made in small_games(hunt, scaled(16)) for each in faults(hunt, made)] == []
    assert all(hunt.counts[each] for each in ("mutants", "lines", "variants"))


def test_the_oracles_rulesets(hunt):
    for at, written in enumerate(filter(None, map(generated, ground_numbers(scaled(4))))):
        made = built(edits.arranged(written, hunt.random))
        assert list(faults(hunt, reworded(made, hunt.random) if at % 3 == 0 else made, count=2)) == []
    assert all(hunt.counts[each] for each in ("mutants", "lines", "variants"))


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_rulebook(hunt, name):
    made = shipped(name)
    assert [*hunt.structure(made), *hunt.mutants(made, scaled(1))] == []
    assert hunt.counts["mutants"]


def test_each_construct():
    """A `says` with no stamp would hide the change, so those are taken out."""

    def text(source):
        return words(book(mutants.built(source.replace('  says "As agreed."\n', ""))[0]))

    differing = [each for each in (*mutants.WRITTEN, *mutants.ON_BOARDS, *mutants.OF_GAMES) if each.sign in "!*"]
    tried = Random(SEED).sample(differing, min(scaled(40), len(differing)))
    assert [each for each in tried if text(each.old) == text(each.new) and each.construct not in UNSAID] == []


def _without_conditions(opening=openings.opening):
    return lambda scope, action, needs: opening(scope, action, [])


# Each with the check that must see it, and what that says.
PLANTED = {
    "an action's conditions are lost": (openings, "opening", _without_conditions(), "mutants", "Play differs"),
    "an exception is lost": (consequences, "with_unless", lambda scope, lines, tests: lines, "lines", "Nothing states"),
    "a stamp misses every change": (stamps, "stamp", lambda *given: "abcdef", "mutants", "Play differs"),
    "a part is lost": (Drafter, "draft", lambda *given: Drafted(), "structure", "is empty"),
    "a variant is numbered afresh": (numbering, "_ancestors", lambda *given: {}, "variant", "in a variant"),
}


@pytest.mark.parametrize("fault", PLANTED)
def test_a_planted_fault_is_found(fault, monkeypatch):
    *change, check, message = PLANTED[fault]
    monkeypatch.setattr(*change)
    hunt = Hunt(Random(0))
    assert any(message in each for made in small_games(hunt, 100) for each in faults(hunt, made, [check]))
