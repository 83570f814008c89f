"""`front.rules` as a careful programmer would write it for this one game, and the maps and positions for both.

It works out every neighbour and the cost of every step beforehand, in whole half points, and each side's zones of
control once for a query. It has no undo, no explanation and no check of its input.
"""

from collections import Counter
from dataclasses import dataclass
from heapq import heappop, heappush
from pathlib import Path
from random import Random


@dataclass(slots=True)
class Unit:
    id: str
    side: str
    location: str
    allowance: int


def label(column, row):
    return f"{column:02}{row:02}"


class Front:
    """A river runs down the middle, and a road along every fifth row. The two sides face each other across it."""

    def __init__(self, columns, rows, counters, seed=1):
        random, self.last = Random(seed), label(columns, rows)
        cells = [(column, row) for column in range(1, columns + 1) for row in range(1, rows + 1)]
        grounds = random.choices(("clear", "woods", "town", "lake"), (66, 22, 8, 4), k=len(cells))
        self.ground = {label(*cell): ground for cell, ground in zip(cells, grounds, strict=True)}
        self.depots = {"red": [label(1, row) for row in range(3, rows, 5)]}
        self.depots["blue"] = [label(columns, row) for row in range(3, rows, 5)]
        self.roads = {(label(c, row), label(c + 1, row)) for row in range(3, rows, 5) for c in range(1, columns)}
        self.ground |= {end: "clear" for road in self.roads for end in road}
        beside = {}
        for column, row in cells:
            low = row + (column % 2 == 0)
            around = [(column, row - 1), (column, row + 1), *((column + c, r) for c in (-1, 1) for r in (low - 1, low))]
            beside[label(column, row)] = [label(*each) for each in around if label(*each) in self.ground]
        bank = [label(columns // 2, row) for row in range(1, rows + 1)]
        self.rivers = {(here, next) for here in bank for next in beside[here] if next[:2] > here[:2]}
        self.around = {here: [here, *own] for here, own in beside.items()}
        self.open = {here: [next for next in own if self.ground[next] != "lake"] for here, own in beside.items()}
        self.steps = {here: [(next, self._cost(here, next)) for next in own] for here, own in self.open.items()}
        self.units = []
        for number in range(counters):
            side = ("red", "blue")[number % 2]
            self.units.append(Unit(f"unit {number}", side, self.somewhere(side, random), random.choice((4, 4, 6, 8))))

    def _cost(self, here, next):
        edge = min(here, next), max(here, next)
        if edge in self.roads:
            return 1
        return (4 if self.ground[next] == "woods" else 2) + 4 * (edge in self.rivers)

    def somewhere(self, side, random):
        """On its own side of the river, or now and then beyond it."""
        columns, rows = int(self.last[:2]), int(self.last[2:])
        while True:
            column = round(random.gauss(columns * (0.33 if side == "red" else 0.7), columns / 7))
            if self.ground.get(place := label(column, random.randint(1, rows)), "lake") != "lake":
                return place

    def source(self):
        lines = [
            *(f"{ground}: {place}" for place, ground in self.ground.items() if ground != "clear"),
            *(f"depot = {side}: {', '.join(places)}" for side, places in self.depots.items()),
            *(f"road along {first}/{second}" for first, second in sorted(self.roads)),
            *(f"river along {first}/{second}" for first, second in sorted(self.rivers)),
        ]
        rules = Path(__file__).with_name("front.rules").read_text(encoding="utf-8").replace("LAST", self.last)
        return rules + '\nmap "The front":\n' + "".join(f"  {line}\n" for line in lines)

    def moves(self, side):
        enemies = {unit.location for unit in self.units if unit.side != side}
        zones = {place for enemy in enemies for place in self.around[enemy]}
        stacks, steps, found = Counter(unit.location for unit in self.units), self.steps, []
        for unit in self.units:
            if unit.side != side:
                continue
            start, budget = unit.location, 2 * unit.allowance
            best, queue = {start: 0}, [(0, start)]
            while queue:
                spent, here = heappop(queue)
                if spent > best[here]:
                    continue
                for next, cost in steps[here]:
                    total = spent + cost
                    if total <= budget and total < best.get(next, 1000) and next not in enemies:
                        best[next] = total
                        if next not in zones:
                            heappush(queue, (total, next))
            found += [(unit, end, cost) for end, cost in best.items() if end != start and stacks[end] < 2]
        return found

    def cut_off(self, side, reach=None):
        """One search outwards from the side's depots."""
        friends = {unit.location for unit in self.units if unit.side == side}
        blocked = {place for unit in self.units if unit.side != side for place in self.around[unit.location]} - friends
        frontier = [place for place in self.depots[side] if place not in blocked]
        reached, steps, neighbours = set(self.depots[side]), 0, self.open
        while frontier and steps != reach:
            further, steps = [], steps + 1
            for here in frontier:
                for next in neighbours[here]:
                    if next not in reached:
                        reached.add(next)
                        if next not in blocked:
                            further.append(next)
            frontier = further
        return [unit for unit in self.units if unit.side == side and unit.location not in reached]
