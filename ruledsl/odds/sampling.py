"""Plays the shipped resolver with seeded dice, for what is too large to count."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from fractions import Fraction

from ruledsl import limits
from ruledsl.diagnostics import Problem
from ruledsl.model import examples as ck
from ruledsl.odds.positions import Position
from ruledsl.odds.rounds import End, Ending, unless_reached
from ruledsl.odds.runner import Runner, Stop
from ruledsl.odds.spreads import Spread

_REPORT_EVERY = 200


def endings(odds: ck.Odds, runner: Runner, samples: int, progress: Callable[[str], None] | None) -> list[Ending]:
    """An ending for each number of times. The same games serve for all of them."""
    bounds = odds.times or (limits.ROUNDS,)
    tallies = [Counter[End]() for _ in bounds]
    rolled = rounds = 0
    for sample in range(samples):
        if progress and sample and not sample % _REPORT_EVERY:
            progress(f"{sample:,} of {samples:,} samples")
        state: End = 0
        played = 0
        for times, tally in zip(bounds, tallies, strict=True):
            while (
                played < times and not isinstance(state, Stop) and not (odds.until and runner.value(odds.until, state))
            ):
                state, rolled = _round(runner, state, rolled)
                state, played = unless_reached(odds, runner, state), played + 1
            tally[state] += 1
        if not odds.times and played == limits.ROUNDS:
            assert odds.until
            message = f"One sample is still going after {limits.ROUNDS:,} rounds."
            raise Problem("too-large", message, odds.until.span, "Give a number of times as well as this condition.")
        rounds += played
    mean = None if odds.times or any(isinstance(end, Stop) for end in tallies[0]) else Fraction(rounds, samples)
    return [Ending(Spread(dict(tally), samples), rounds=mean) for tally in tallies]


def _round(runner: Runner, position: Position, rolled: int) -> tuple[End, int]:
    """The dice go on from `rolled`, which is kept out of the position so that equal positions are merged."""
    game = runner.game
    for call in runner.calls:
        if stop := runner.early_stop(call, position):
            return stop, rolled
        runner.enter(position, call.move.span, call.move.answers)
        game._state["rolled"] = rolled
        result = game.run_steps(call.move.request["action"], runner.answer, *call.arguments)
        rolled, game._state["rolled"] = game._state["rolled"], 0
        if result.status != "done":
            runner.positions.drop_created()
            return runner.refusal(position, result._refusals), rolled
        runner.positions.normalise_time()
        position = runner.positions.capture()
    return position, rolled
