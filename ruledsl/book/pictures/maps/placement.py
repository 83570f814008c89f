"""Places areas on the page, so that those with few borders between them lie close together."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import median

from ruledsl.book.pictures.canvas import XY
from ruledsl.book.pictures.maps.geometry import bounds, compass, heading, shifted
from ruledsl.model.boards import Map
from ruledsl.runtime.graphs import _Areas

SPACING = 2.3  # between neighbours, where an area is 1 across
CLEARANCE = 1.5  # the least between any two

_WORK = 600_000  # how many pairs may be looked at, which limits the attempts and rounds for a large map
_GOLDEN_ANGLE = 137.5

_Places = dict[str, XY]
_Steps = Mapping[str, Mapping[str, int]]


def placed(map: Map) -> _Places:
    """The map's own positions are kept, to scale, unless two areas would overlap."""
    graph, areas = _Areas(map.spaces, map.borders), map.spaces
    steps = {area: graph.distances(area) for area in areas}
    fixed = _scaled({area: (float(across), -float(up)) for area, (across, up) in map.positions}, steps)
    rounds = min(max(_WORK // len(areas) ** 2, 15), 80)
    seeds = areas[: min(max(_WORK // (rounds * len(areas) ** 2), 1), 6)]
    attempts = [_relaxed(_first_guess(seed, areas, steps, fixed), steps, fixed, rounds) for seed in seeds]
    best = min(attempts, key=lambda each: round(_stress(each, steps), 2))
    best = _separated(best if fixed else _level(best))
    return {area: (round(x, 3), round(y, 3)) for area, (x, y) in best.items()}


def _scaled(given: _Places, steps: _Steps) -> _Places:
    """At a scale at which they are as far apart as other areas. Positions that are all the same say nothing."""
    gaps = [
        [math.dist(at, there) / steps[area][other] for other, there in given.items() if there != at]
        for area, at in given.items()
    ]
    if not (nearest := [min(each) for each in gaps if each]):
        return {}
    usual = median(nearest)
    closest = min(math.dist(*pair) for pair in combinations(set(given.values()), 2))
    scale = min(max(SPACING / usual, 1.05 * CLEARANCE / closest), 2 * SPACING / usual)
    return {area: (x * scale, y * scale) for area, (x, y) in given.items()}


def _first_guess(seed: str, areas: Sequence[str], steps: _Steps, fixed: _Places) -> _Places:
    """Each axis runs between two areas that are far apart. A small spiral parts those that would coincide."""
    poles = [seed]
    for _ in range(3):
        poles.append(max(areas, key=lambda area: min(steps[pole][area] for pole in poles)))
    west, east, north, south = (steps[pole] for pole in poles)
    guesses = {area: (float(west[area] - east[area]), float(north[area] - south[area])) for area in areas}
    if fixed:
        guesses = {area: fixed[min(fixed, key=steps[area].__getitem__)] for area in areas}
    turn = 60 * areas.index(seed)
    return {a: shifted(guesses[a], compass(turn + at * _GOLDEN_ANGLE), 0.5) for at, a in enumerate(areas)} | fixed


def _relaxed(places: _Places, steps: _Steps, fixed: _Places, rounds: int) -> _Places:
    """Stress majorization: each area in turn goes to the weighted mean of where the others would have it."""
    free = [area for area in places if area not in fixed and len(places) > 1]
    for area in free * rounds:
        x = y = total = 0.0
        for other, count in steps[area].items():
            if count:
                wanted = shifted(places[other], heading(places[other], places[area]), count * SPACING)
                x, y, total = x + wanted[0] / count**2, y + wanted[1] / count**2, total + 1 / count**2
        places[area] = x / total, y / total
    return places


def _stress(places: _Places, steps: _Steps) -> float:
    pairs = combinations(places, 2)
    return math.fsum((math.dist(places[a], places[b]) / (SPACING * steps[a][b]) - 1) ** 2 for a, b in pairs)


def _level(places: _Places) -> _Places:
    """Turned to take the least height, with the first area on the left."""
    turns = ({a: (x * c - y * s, x * s + y * c) for a, (x, y) in places.items()} for s, c in map(compass, range(180)))
    best = min(turns, key=lambda each: round(bounds(each.values()).height, 2))
    is_mirrored = next(iter(best.values()))[0] > bounds(best.values()).middle[0] + 0.01
    return {area: (-x if is_mirrored else x, y) for area, (x, y) in best.items()}


def _separated(places: _Places) -> _Places:
    for _ in range(40):
        close = [(a, b) for a, b in combinations(places, 2) if math.dist(places[a], places[b]) < CLEARANCE]
        if not close:
            break
        for at, (a, b) in enumerate(close):
            apart = heading(places[a], places[b]) if places[a] != places[b] else compass(90 + at * _GOLDEN_ANGLE)
            push = max(1.1 * CLEARANCE - math.dist(places[a], places[b]), 0) / 2
            places[a], places[b] = shifted(places[a], apart, -push), shifted(places[b], apart, push)
    return places
