"""Times three questions beside the same problems written directly in icepool.

    python -m tests.benchmarks.odds_speed

Each measurement is CPU time in a fresh process, so every cache is cold. It leaves out imports and compilation, and on
our side has the rest: setting up the position, counting, and the fractions. The sides take turns; medians are shown.
"""

import gc
import subprocess
import sys
import time
from fractions import Fraction
from functools import cache
from statistics import median

from icepool import Die, d6

from ruledsl.odds.counting import Method
from tests.support import compiled

RUNS = 5

SHOTS = """
bunker: reserve 5 hits; hit 6 -> light cover, occupants killed
action shoot (target: bunker):
  roll shot = d6
  if shot >= 4 -> hit(target)
odds "100 shots":
  given pillbox: bunker
  do shoot(pillbox)
  repeat 100 times
  show pillbox is light cover
"""
ATTACKS = """
ruleset "Attacks"
kind unit:
  damage: 0.. = 0
action fight (target: unit):
  roll blows = 60d6, reroll 1 once
  roll hits = (count(blows >= 3)) d6
  roll saves = (count(hits >= 4)) d6
  target's damage += count(saves < 5)
odds "60 attacks":
  given levy: unit
  do fight(levy)
  show levy's damage
"""
BATTLE = """
ruleset "Battle"
kind region:
  troops: 0.. = 30
action invade (attacker: region, defender: region):
  roll attack = (lowest(attacker's troops, 3)) d6, sort
  roll defence = (lowest(defender's troops, 2)) d6, sort
  defender's troops -= count(attack > defence)
  attacker's troops -= count(attack <= defence)
odds "30 against 30":
  given north: region
  given south: region
  do invade(north, south)
  repeat until north's troops is 0 or south's troops is 0
  show south's troops is 0
"""


def shots():
    return (100 @ (d6 >= 4)).probability(">=", 6)


def attacks():
    return (((60 @ (d6.reroll([1], depth=1) >= 3)) @ (d6 >= 4)) @ (d6 < 5)).mean()


def attacks_by_hand():
    """With the insight that attacks are independent, which the rules do not state."""
    return (60 @ ((d6.reroll([1], depth=1) >= 3) & (d6 >= 4) & (d6 < 5))).mean()


def battle():
    @cache
    def wins(attacking, defending):
        pairs = min(attacking, defending)
        return d6.pool(attacking).highest(pairs).sort_pair(">", d6.pool(defending).highest(pairs)).size()

    def fight(attackers, defenders):
        if not attackers or not defenders:
            return attackers, defenders
        dice = min(attackers, 3), min(defenders, 2)
        return wins(*dice).map(lambda won: (attackers - min(dice) + won, defenders - won))

    return Die([(30, 30)]).map(fight, star=True, repeat=59).marginals[1].probability(0)


PROBLEMS = {"100 shots": (SHOTS, shots), "60 attacks": (ATTACKS, attacks), "30 against 30": (BATTLE, battle)}
PROBLEMS["60 attacks, folded by hand into one die"] = (ATTACKS, attacks_by_hand)


def ours(source):
    made = compiled(source)
    (odds,) = made.ruleset.odds
    assert made.counter.program

    def count():
        (found,) = made.counter.answer(odds, Method()).distributions
        return found.chances[True,] if found.mean is None else found.mean

    return count


def measure(problem, side):
    source, baseline = PROBLEMS[problem]
    count = ours(source) if side == "ruledsl" else baseline
    gc.collect()  # what imports and compilation have left
    start = time.process_time()
    answer = count()
    print(time.process_time() - start, answer)


def main():
    for problem in PROBLEMS:
        times, answers = {"ruledsl": [], "icepool": []}, set()
        for side in [*times] * RUNS:
            command = [sys.executable, "-m", __spec__.name, problem, side]
            seconds, answer = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
            times[side].append(float(seconds))
            answers.add(Fraction(answer))
        (answer,) = answers
        own, theirs = map(median, times.values())
        print(f"{problem}: {own * 1000:.1f} ms, icepool {theirs * 1000:.1f} ms, ratio {own / theirs:.2f}", end="")
        print(f"; both give {float(answer):.10g}")


if __name__ == "__main__":
    measure(*sys.argv[1:]) if sys.argv[1:] else main()
