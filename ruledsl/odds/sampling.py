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
from ruledsl.odds.spreads import Spread
from ruledsl.odds.stage import Stage, Stop

_REPORT_EVERY = 200


def endings(odds: ck.Odds, stage: Stage, samples: int, progress: Callable[[str], None] | None) -> list[Ending]:
    """One for each number of times. The same games serve for all of them."""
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
                played < times and not isinstance(state, Stop) and not (odds.until and stage.value(odds.until, state))
            ):
                state, rolled = _round(stage, state, rolled)
                state, played = unless_reached(odds, stage, state), played + 1
            tally[state] += 1
        if not odds.times and played == limits.ROUNDS:
            assert odds.until
            message = f"One sample is still going after {limits.ROUNDS:,} rounds."
            raise Problem("too-large", message, odds.until.span, "Give a number of times as well as this condition.")
        rounds += played
    mean = None if odds.times or any(isinstance(end, Stop) for end in tallies[0]) else Fraction(rounds, samples)
    return [Ending(Spread(dict(tally), samples), rounds=mean) for tally in tallies]


def _round(stage: Stage, position: Position, rolled: int) -> tuple[End, int]:
    """The dice go on from `rolled`, which is kept out of the position so that equal ones are seen to be."""
    game = stage.game
    for call in stage.calls:
        if stop := stage.obstacle(call, position):
            return stop, rolled
        stage.enter(position, call.move.span, call.move.answers)
        game._state["rolled"] = rolled
        result = game.run_steps(call.move.request["action"], stage.answer, *call.arguments)
        rolled, game._state["rolled"] = game._state["rolled"], 0
        if result.status != "done":
            stage.positions.disown()
            return stage.refusal(position, result._refusals), rolled
        stage.positions.forget_the_past()
        position = stage.positions.capture()
    return position, rolled
