"""The generated resolver does what the interpreter does, on generated rulesets and on the shipped ones."""

from typing import get_args

import pytest

from ruledsl.diagnostics import Source
from ruledsl.disk.files import read
from ruledsl.model import cases, expressions, statements
from ruledsl.pipeline import compile_source
from tests.oracle.comparison import IN_GAMES, ON_GROUND, Difference, Tally, compare
from tests.oracle.effort import SEED, built, for_drafts, scaled
from tests.oracle.playing import play_through
from tests.oracle.reduce import reduced
from tests.support import ROOT, compiled

GAMES = 2
RULEBOOKS = [path for path in sorted(ROOT.glob("rulebooks/*/*.rules")) if not read(str(path)).text.count('part of "')]


def smaller(source, game_seed, topic):
    def fails(text):
        made, _ = compile_source(Source("game.rules", text), read)
        try:
            if made:
                compare(made.ruleset, made.resolver, game_seed, Tally(), 2 * GAMES)
        except Difference as difference:
            return difference.topic == topic
        return False

    return reduced(source, fails)


@pytest.fixture(scope="module")
def tally():
    return Tally()


def play_generated(tally, count, offset=0):
    @for_drafts(count, offset)
    def play(draft, game_seed):
        made = built(draft.source())
        try:
            compare(made.ruleset, made.resolver, game_seed, tally, GAMES)
        except Difference as difference:
            difference.add_note(
                f"A part of it that also differs:\n{smaller(draft.source(), game_seed, difference.topic)}"
            )
            raise
        finally:
            last[:] = [draft.source()]

    last = []
    try:
        play()
    except Exception as error:
        error.add_note(f"The ruleset:\n{''.join(last)}")
        raise


def test_generated_rulesets_agree(tally):
    play_generated(tally, scaled(20))
    print(dict(tally.outcomes))


def test_every_form_and_outcome_is_reached(tally):
    unions = expressions.Expression, statements.Statement, cases.Outcome
    wanted = {node for union in unions for node in get_args(union)} | set(cases.STAGES)
    wanted |= set(get_args(expressions.Function)) - {"before"}  # only a property can look back
    wanted -= {cases.Hide}  # it takes no part in play
    wanted -= ON_GROUND  # test_boards.py reaches those
    wanted -= IN_GAMES  # and test_games.py these
    outcomes = {"done", "refused", "fact", "choice", "dice", "conflict", "gap", "cascade", "undo", "reload"}

    def missing():
        return (wanted - tally.seen) | (outcomes - set(tally.outcomes))

    # Which rulesets come first depends on Hypothesis's version, so play goes on for a while if a rare form is missing.
    for offset in range(1, 20):
        if missing():
            play_generated(tally, 5, offset)
    assert not missing()
    assert tally.outcomes["done"] > tally.outcomes["actions"] / 3


@pytest.mark.parametrize("path", RULEBOOKS, ids=lambda path: path.stem)
def test_shipped_rulebooks_agree(path):
    made = compiled(path.read_text(encoding="utf-8"), path)
    tally = Tally()
    titles = [each.title for each in made.ruleset.scenarios]
    compare(made.ruleset, made.resolver, SEED, tally, scaled(2 if titles else 4), length=10, patience=15)
    if titles:
        play_through(made.ruleset, made.resolver, SEED, tally, scaled(8), titles[: scaled(1)])
    print(dict(tally.outcomes))
    assert tally.outcomes["done"] and tally.outcomes["refused"]
