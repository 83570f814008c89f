"""How fast boards and tables are: `python -m tests.benchmarks.board_speed`.

Before each query a counter has moved, so nothing that depends on the position can have been kept. The contenders take
turns, and must give the same answers. A figure is the median of the rounds, in CPU time.
"""

import gc
import math
import platform
import sys
import time
import tracemalloc
from random import Random
from statistics import median

from ruledsl.python.loading import load
from tests.benchmarks.front_by_hand import Front
from tests.support import compiled, resolver

ROUNDS = 41
BLAST = """
ruleset "Blast"
lengths: inches, rounded to 0.1"
table: 300" by 300"
kind model:
  position: point
  BASE
  wounds: 0.. = 0
action shell (impact: point):
  (every model within 3" of impact)'s wounds += 1
"""


def timed(call, *arguments):
    gc.collect(0)
    start = time.process_time()
    result = call(*arguments)
    return result, time.process_time() - start


def game_at(front, rules):
    records = {
        unit.id: {"kind": "unit", "side": unit.side, "location": unit.location, "allowance": unit.allowance}
        for unit in front.units
    }
    return rules.Game.from_dict({"pieces": records})


def queries(front, game):
    """For each: the generated resolver's call, the one by hand, and how to compare their answers."""

    def ids(units):
        return [unit.id for unit in units]

    def moves(listed):
        return sorted((m.arguments["unit"].id, m.arguments["route"].end, 2 * m.arguments["route"].cost) for m in listed)

    return {
        "all whole moves": (
            (lambda: game.legal(action="move"), moves),
            (lambda: front.moves("red"), lambda found: sorted((unit.id, end, cost) for unit, end, cost in found)),
        ),
        "supply of any length": ((lambda: game.cut_off("red"), ids), (lambda: front.cut_off("red"), ids)),
        "supply within 6 hexes": ((lambda: game.far_off("red"), ids), (lambda: front.cut_off("red", 6), ids)),
    }


def routes(columns, rows, counters):
    """Each query's name, the size of its answer, its first time, and its times by both contenders."""
    front, random = Front(columns, rows, counters), Random(2)
    game = game_at(front, resolver(front.source()))
    for name, contenders in queries(front, game).items():
        _, first = timed(contenders[0][0])
        times, sizes = ([], []), []
        for number in range(ROUNDS):
            unit = random.choice(front.units)
            unit.location = front.somewhere(unit.side, random)
            game.edit(game.piece(unit.id), location=front.somewhere(unit.side, random))
            game.edit(game.piece(unit.id), location=unit.location)
            answers = {}
            for place in (number % 2, 1 - number % 2):
                found, seconds = timed(contenders[place][0])
                answers[place] = contenders[place][1](found)
                times[place].append(seconds)
            assert answers[0] == answers[1], name
            sizes.append(len(answers[0]))
        yield f"{name}, {columns} by {rows}", median(sizes), first, *times


def blasts(base):
    """The times of the same blasts among 200 pieces and among 2,000, at one to four square inches."""
    rules, games, times = resolver(BLAST.replace("BASE", base)), [], ([], [])
    for count in (200, 2000):
        random, side = Random(3), round(20 * math.sqrt(count))
        places = ([f"{random.randrange(side)}/10 in" for _ in "xy"] for _ in range(count))
        records = {f"model {n}": {"kind": "model", "position": place} for n, place in enumerate(places)}
        games.append((rules.Game.from_dict({"pieces": records}, history=False), side))
    for number in range(ROUNDS):
        for (game, side), own in zip(games, times, strict=True):
            random = Random(number)
            points = [[f"{random.randrange(40, side - 40)}/10 in" for _ in "xy"] for _ in range(20)]
            own.append(timed(lambda game, points: [game.shell(point) for point in points], game, points)[1] / 20)
    return times


def build(side):
    """The seconds and the peak bytes that a square map takes to become a resolver and a book, and `copy`'s seconds."""
    front = Front(side, side, 40)
    source = front.source()

    def whole():
        made = compiled(source)
        return load(made.resolver), made.markdown

    (rules, _), seconds = timed(whole)
    tracemalloc.start()
    whole()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    game = game_at(front, rules)
    game.cut_off("red")
    return seconds, peak, median(timed(game.copy)[1] for _ in range(201))


def ratio(first, second):
    return median(one / other for one, other in zip(first, second, strict=True))


def main():
    print(f"Python {platform.python_version()}\n")
    targets = []
    for name, size, first, generated, by_hand in (*routes(14, 10, 40), *routes(40, 30, 200)):
        both = f"{median(generated) * 1e3:8.3f} ms, by hand {median(by_hand) * 1e3:8.3f} ms"
        print(f"{name:38}{both}, the first time {first * 1e3:6.1f} ms, {size:5} in the answer")
        targets.append((f"{name} / by hand", ratio(generated, by_hand), 2))
    for name, base in (("points", ""), ("bases", "base: base = 25 mm")):
        few, many = blasts(base)
        print(f"{f'a blast on {name}':38}{median(few) * 1e3:8.3f} ms among 200, {median(many) * 1e3:.3f} among 2,000")
        targets.append((f"a blast on 2,000 {name} / on 200", ratio(many, few), 2))
    build(10)
    small, large = build(33), build(99)
    for side, (seconds, peak, copy) in ((33, small), (99, large)):
        print(f"{f'a map of {side} by {side}':38}{seconds:8.3f} s, {peak / 1e6:.1f} MB, copied in {copy * 1e6:.0f} µs")
    names = ("time to build", "memory to build", "time to copy")
    for name, more, less, limit in zip(names, large, small, (9 * 1.2, 9 * 1.2, 1.2), strict=True):
        targets.append((f"{name}, 9 times the map", more / less, limit))
    print()
    for name, found, limit in targets:
        print(f"{name:48}{found:8.2f}    at most {limit:g}: {'met' if found <= limit else 'MISSED'}")
    return 0 if all(found <= limit for _, found, limit in targets) else 1


if __name__ == "__main__":
    sys.exit(main())
