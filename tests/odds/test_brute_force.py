"""The odds are those that the shipped resolver gives, when every way that the dice can fall is put through it."""

import os
import re
from functools import partial
from random import Random

from attrs import frozen
from hypothesis import given, settings
from hypothesis import strategies as st

from ruledsl.diagnostics import Problem
from ruledsl.model.examples import Odds
from ruledsl.model.footprint import Footprints
from ruledsl.odds.changes import changes_between
from ruledsl.odds.counting import Method
from ruledsl.odds.situations import Move, Situation
from ruledsl.python.loading import load
from tests.odds.support import brute_force
from tests.odds.writer import written
from tests.oracle import plain, positions
from tests.oracle.strategies import drafts
from tests.support import compiled

RULESETS = int(os.environ.get("ODDS_RULESETS", 12))


def assert_agree(found, listed, unlisted):
    """Where brute force did not reach the end, it bounds each chance from both sides."""
    assert sum(found.chances.values()) + found.remainder == 1
    for outcome in {*listed, *found.chances}:
        assert -found.remainder <= found.chances.get(outcome, 0) - listed[outcome] <= unlisted
    if not unlisted:
        assert found.chances == listed


def compare(seed, most_paths=800):
    """Gives whether brute force reached the end."""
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
        (found,) = made.counter.answer(made.ruleset.odds[0], Method(depth=3, limit=40_000)).distributions
    except Problem as problem:
        assert problem.diagnostic.code == "too-large", source
        return False
    listed, unlisted = brute_force(
        made.ruleset, game, takes, lambda game: tuple(changes_between(start, game.to_dict(), {})), most_paths
    )
    assert_agree(found, listed, unlisted)
    return not unlisted


def test_generated_rulesets():
    whole = [compare(seed) for seed in range(RULESETS)]
    assert sum(whole) >= len(whole) / 4


@frozen
class Arbitrary(Situation):
    """Has an answer to everything, which is always the same."""

    ruleset: object
    state: object

    def answer(self, question, answers=(), span=None):
        if question["kind"] == "choice":
            return question["options"][-1]
        type, random = self.ruleset.facts[question["name"]].type, Random(str(question["args"]))
        return plain.write(self.ruleset, positions.sample(random, self.ruleset, self.state.pieces, type), type)


def compare_in_play(source, seed, tries=4):
    """Takes an action that can roll, and ends the turn, from random positions. Gives what came of each try.

    Numbered dice become coins, so that brute force gets further.
    """
    made, random = compiled(re.sub(r"(?<![a-z])d[3-9]\b|(?<![a-z])d\d\d+\b", "d2", source)), Random(seed)
    ruleset, span = made.ruleset, made.first_line
    rolling = [each for each in ruleset.actions if Footprints.within(ruleset).of(each).rolls]
    for action in random.choices(rolling, k=tries) if rolling else ():
        state = positions.position(random, ruleset)
        action, arguments = positions.request(random, ruleset, state, action)
        given = {e.name: plain.write(ruleset, v, e.type) for e, v in zip(action.parameters, arguments, strict=True)}
        game = made.harness.module._TestGame.from_dict(plain.opening(ruleset, state))
        requests = [{"action": action.name, "args": given}, {"action": "end turn", "args": {}}]
        start = Arbitrary(game.to_dict(), (), tuple(Move(each, (), span) for each in requests), ruleset, state)
        yield _compared(made, game, start)


def _compared(made, game, start):
    def take(request, dice):
        return game._take(request["action"], request["args"], dice, lambda e: start.answer(game._plain_question(e)))

    takes = [partial(take, move.request) for move in start.moves]
    odds = Odds("Drawn", (), (), actions=(), span=made.first_line)
    try:
        listed, unlisted = brute_force(
            made.ruleset, game, takes, lambda game: tuple(changes_between(start.game, game.to_dict(), {})), 200
        )
    except made.harness.module.RuleError:
        listed, unlisted = None, 1
    try:
        (found,) = made.counter.count(odds, start, Method(depth=2, limit=30_000))
    except Problem as problem:
        code = problem.diagnostic.code
        assert code == "too-large" or unlisted or (code == "no-odds" and listed == {(): 1})
        return code
    if listed is None:
        assert found.remainder  # an event has led back to itself too often
        return "cut off"
    assert_agree(found, listed, unlisted)
    return "bounded" if unlisted else "equal" if len(listed) > 1 else "certain"


def test_generated_rulesets_with_every_form():
    """These are the oracle's: they have hexes, facts, costs, duties, limits, phases and exceptions."""
    results = []

    @settings(max_examples=RULESETS // 4, derandomize=True, deadline=None, database=None)
    @given(drafts, st.integers(0, 2**32))
    def check(draft, seed):
        results.extend(compare_in_play(draft.source(), seed))

    check()
    assert "equal" in results
