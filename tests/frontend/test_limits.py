"""Rules at each limit build, and those just past it are refused with its figure. The page states the same figures."""

import json
import re
import subprocess
import sys

import pytest

from ruledsl import limits
from ruledsl.runtime import control, dice, engine
from tests.frontend.sizes import MONSTERS, SHAPES
from tests.support import ROOT, compiled

NAMED = [(name, limit) for limit, shapes in SHAPES.items() for name in shapes]


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    command = [sys.executable, "-m", "tests.frontend.sizes", tmp_path_factory.mktemp("sizes")]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert run.returncode == 0, run.stdout[-300:] + run.stderr
    return dict(map(json.loads, run.stdout.splitlines()))


def states(text, figure):
    spellings = [f"{figure:,}", str(figure), f"{figure / 10**6:g} MB", f"{figure / 10**6:g} million"]
    return any(re.search(rf"(?<![\d,]){each}(?!,?\d)", text) for each in spellings)


@pytest.mark.parametrize(("name", "limit"), NAMED)
def test_a_limit_holds_exactly(outcomes, name, limit):
    assert outcomes[f"{name} at"] == []
    (refusal,) = outcomes[f"{name} past"]
    assert states(refusal, getattr(limits, limit))


@pytest.mark.parametrize("name", MONSTERS)
def test_a_monster_is_refused(outcomes, name):
    assert any(each.startswith("too-large") for each in outcomes[name])
    assert len(outcomes[name]) <= limits.ERRORS + 1


def test_odds_that_take_too_long_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "ODDS_STEPS", 100_000)
    rules = MONSTERS["loops in loops"].replace("for each ship called s1:", "roll die = d6\n if die > 1:")
    made = compiled(rules.replace('example "', 'odds "') + "  show s1 is sunk")
    assert made.counter.attempt(made.ruleset.odds[0], is_printed=True).code == "too-large"


def test_the_page_states_every_limit():
    figures = [value for name, value in vars(limits).items() if name.isupper()]
    figures += [dice._MAX_DICE, control._MAX_DEPTH, engine._MAX_REPETITIONS, engine._MAX_STEPS]
    page = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    stated = " ".join(re.findall(r"^\|[^|]*\|([^|]*)\|", page, re.MULTILINE))
    assert [figure for figure in figures if not states(stated, figure)] == []
