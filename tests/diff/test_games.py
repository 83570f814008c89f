"""No change to a sequence, a scenario or the forces is proved the same. RULEDSL_ORACLE_SCALE plays more."""

import re
from random import Random

import pytest

from ruledsl.analysis.diff import report
from ruledsl.analysis.diff.compare import compare, compare_statically
from ruledsl.python.loading import load
from ruledsl.testing.examples import run_example
from ruledsl.variants.renames import pair
from tests.diff.mutants import OF_GAMES, PRELUDE, built
from tests.diff.test_mutants import both, is_renamed, mutants_of
from tests.oracle.effort import SEED, scaled
from tests.support import ROOT

DIFFERING = [each for each in OF_GAMES if each.sign == "!"]


def compared(mutant, tries=300):
    return report.as_data(compare(*(each.ruleset for each in both(mutant)), tries))


def mutant_of(construct):
    return next(each for each in OF_GAMES if each.construct.startswith(construct))


@pytest.mark.parametrize("page", ["games.md", "forces.md"])
def test_each_row_of_the_pages_tables_has_a_mutant(page):
    """A spreadsheet is only another way to write a table, and a call from Python is no part of a ruleset."""
    sections = (ROOT / "docs" / page).read_text(encoding="utf-8").split("\n## ")
    text = "".join(each for each in sections if not each.startswith("Rows from a spreadsheet"))
    assert set(re.findall(r"^\| `(?!Game\.)([^`]+)`", text, re.MULTILINE)) - {e.construct for e in OF_GAMES} == set()


@pytest.mark.parametrize("mutant", OF_GAMES, ids=lambda each: each.construct)
def test_a_construct(mutant):
    found = compare_statically(pair(*(each.ruleset for each in both(mutant))))
    assert (found.verdict == "proved") == (mutant.sign != "!")
    assert bool(found.revisions) == (mutant.sign != "=")


@pytest.mark.parametrize(
    "mutant",
    [*map(mutant_of, ("lasts", "when game starts", "rule ...")), *Random(SEED).sample(DIFFERING, scaled(2))],
    ids=lambda each: each.construct,
)
def test_the_difference_is_found_and_its_examples_pass(mutant):
    found = compared(mutant)
    assert found["verdict"] == "differs"
    for difference in (*found.get("starts", ()), *(each for own in found["actions"] for each in own["differences"])):
        for text, told in ((mutant.old, difference["before"]), (mutant.new, difference["now"])):
            made, errors = built(f"{text}\n{told['example']}\n")
            assert made, errors
            assert bool(run_example(made.harness, made.ruleset.examples[-1]).failure) == (told["status"] == "failed")


@pytest.mark.parametrize(
    ("construct", "key", "sentences"),
    [
        ("for red", "pieces", ["A turn has march for blue, then battle (before, march for red, then battle)."]),
        ("lasts", "scenarios", ["“Dawn” lasts 3 turns (before, 2 turns)."]),
        ('map "', "scenarios", ["“Dawn” is played on “Hill” (before, “Fen”)."]),
        ("red has", "scenarios", ["In “Dawn”, red now has 2 squads at B1 (before, 1)."]),
        ("weapon's range", "pieces", ["The sling's range is 10″ (before, 12″)."]),
        ("forbid army list", "scenarios", ["In “Dawn”, red may no longer bring “Many”."]),
    ],
)
def test_the_change_is_told_in_words(construct, key, sentences):
    assert compared(mutant_of(construct), tries=1)[key] == sentences


def test_a_pile_differs_only_if_its_order_does():
    source = f"{PRELUDE}ordered kind card\naction stack (card: card):\n  put card on top\n"
    old, new = (built(each)[0].ruleset for each in (source, f"{source}  put card on top\n"))
    assert compare(old, new, 60).verdict == "searched"


def _game(made, seed):
    """Each position of a game through the seats. The choices go by their place in the list."""
    module, random, seen = load(made.resolver), Random(seed), []
    try:
        game = module.Game.from_scenario(seed=seed)
        while game.waiting and len(seen) < 12:
            options = (seat := game.seat(game.waiting[0])).options()
            seen.append((game.to_dict()["pieces"], game.turn, game.phase, list(game.waiting), len(options)))
            seat.choose(random.choice(options))
    except (module.RuleError, module.InputError) as error:
        return [*seen, type(error).__name__]
    return [*seen, game.over, sorted(game.winners)]


def test_random_mutants():
    """Whatever is claimed to be the same is played under both resolvers."""
    random, played = Random(SEED), 0
    texts = [each.new for each in DIFFERING if each.new.startswith("ruleset") and "scenario" in each.new]
    while played < scaled(1):
        for old, new in mutants_of(random.choice(texts), 1, random):
            found = compare_statically(pair(old.ruleset, new.ruleset))
            if found.verdict == "proved" and not is_renamed(old, new, found):
                edit = set(old.source.text.splitlines()) ^ set(new.source.text.splitlines())
                assert _game(old, played) == _game(new, played), edit
                played += 1
