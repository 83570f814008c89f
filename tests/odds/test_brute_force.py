"""The odds are those that the shipped resolver gives, when every way that the dice can fall is put through it."""

import os

from hypothesis import given, settings
from hypothesis import strategies as st

from ruledsl.diagnostics import Problem
from ruledsl.odds.changes import changes_between
from ruledsl.odds.counting import Method
from ruledsl.resolver.loading import load
from tests.odds.support import brute_force
from tests.odds.writer import written
from tests.support import compiled

RULESETS = int(os.environ.get("ODDS_RULESETS", 25))


def compare(seed, most_paths=1500):
    """Gives whether brute force reached the end. Where it did not, it bounds each chance from both sides."""
    source, times = written(seed)
    made = compiled(source)
    module = load(made.resolver)
    game = module.Game.from_dict({"pieces": {"x": {"kind": "ship"}, "y": {"kind": "ship", "aim": 1}}})
    start = game.to_dict()
    takes = [
        lambda dice: game.attack("x", "y", dice=dice, answers=lambda question: "press on"),
        lambda dice: game.end_turn(dice=dice),
    ] * times
    try:
        (found,) = made.counter.answer(made.ruleset.odds[0], Method(depth=3, limit=300_000)).distributions
    except Problem as problem:
        assert problem.diagnostic.code == "too-large", source
        return False
    listed, unlisted = brute_force(
        made.ruleset, game, takes, lambda game: tuple(changes_between(start, game.to_dict())), most_paths
    )
    assert sum(found.chances.values()) + found.remainder == 1
    for outcome in {*listed, *found.chances}:
        assert -found.remainder <= found.chances.get(outcome, 0) - listed[outcome] <= unlisted, source
    if not unlisted:
        assert found.chances == listed, source
    return not unlisted


def test_generated_rulesets():
    whole = []

    @settings(max_examples=RULESETS, derandomize=True, deadline=None, database=None)
    @given(st.integers(0, 2**32))
    def check(seed):
        whole.append(compare(seed))

    check()
    assert sum(whole) > len(whole) / 3
