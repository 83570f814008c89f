"""The built-ins of a board as terms: distances, neighbours, landmarks, bearings and lines.

A bearing or a line is encoded for short and for straight ones. Of any other, only some things that are true of all are
known.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import permutations, product

import z3

from ruledsl.analysis.check import amounts
from ruledsl.analysis.check.atlas import edge_between, grid_distance, in_order
from ruledsl.analysis.check.run import Frame, Run
from ruledsl.analysis.check.terms import (
    FALSE,
    Many,
    One,
    Term,
    Terms,
    Value,
    either,
    every,
    number,
    pack,
    same,
    some,
    sorts,
    unpack,
)
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.boards import Grid
from ruledsl.runtime.bearings import _direction
from ruledsl.runtime.sight import _Contact, _trace

_SPACE, _EDGE = ty.Space(), ty.Edge()
_NEAR = 3  # the most columns and rows between the ends of a short line
_CONTACTS: dict[str, _Contact] = {
    "spaces between": "between",
    "spaces alongside": "alongside",
    "spaces at corners": "at corners",
    "spaces left of": "left of",
    "spaces right of": "right of",
    "edges crossed": "crossed",
    "edges along": "along",
}
_MIRRORED = {"left of": "right of", "right of": "left of"}
_Offset = tuple[int, int]


def apply(run: Run, frame: Frame, node: ex.Apply, given: Sequence[Terms]) -> Value | None:
    """None if `node` is no function of spaces or edges."""
    world, grid = run.world, run.world.ruleset.board
    if not node.arguments or not isinstance(ty.present(node.arguments[0].type), ty.Site):
        return None
    match node.function:
        case "distance":
            return One((distance(run, frame, *given),))
        case "neighbours":
            return Many(_SPACE, lambda space: every(run.exists(_SPACE, space), world.adjacent(given[0], space)))
        case "edge":
            return One(edge_between(*given), world.adjacent(*given))
        case "spaces of edge":
            return Many(_SPACE, lambda space: some(same(space, given[0][:2]), same(space, given[0][2:])))
        case "column" | "row" if isinstance(grid, Grid):
            axis, ordinal = (0, grid.graph.column) if node.function == "column" else (1, grid.graph.row)
            first, last = ordinal(grid.labels[0]), ordinal(grid.labels[-1])
            return One((first + given[0][axis] if first <= last else first - given[0][axis],))
        case "neighbour" if isinstance(grid, Grid):
            return _neighbour(run, grid, given[0], amounts.fitted(ty.A_DIRECTION, given[1][0]))
        case "bearing" if isinstance(grid, Grid):
            steps, scale = grid.graph.layout.steps.values(), grid.graph.layout.scale
            rays, near = ([(x, -y) for x, y in each] for each in (steps, _short_lines(grid)))
            east, south = _offset(grid, *given)
            return bearing(run, frame, (east, -south), rays, near, scale)
        case function if function in _CONTACTS and isinstance(grid, Grid):
            return _line(run, frame, grid, _CONTACTS[function], *given)
    return None


def landmark(run: Run, node: ex.Landmark) -> Value:
    world = run.world
    if isinstance(node.type, ty.Several):
        return Many(_SPACE, lambda space: world.among(("region", node.name), world.atlas.region(node.name), space))
    values = (world.constant(node.type, each) for each in world.atlas.landmark(node.name))
    return unpack(node.type, world.by_map([pack(node.type, each) for each in values]))


def distance(run: Run, frame: Frame, start: Terms, end: Terms) -> Term:
    world = run.world
    if isinstance(grid := world.ruleset.board, Grid):
        return grid_distance(grid, start, end)
    pair, is_next = edge_between(start, end)[::2], world.adjacent(start, end)
    far, is_charted = world.charted(world.atlas.distances, ty.WHOLE, 2, pair)
    guess = world.function("areas apart", ty.Number(low=2), sorts(_SPACE))(*pair)
    (far,) = either(run.is_known(frame, some(same(start, end), is_next, is_charted)), far, guess)
    return z3.If(same(start, end), 0, z3.If(is_next, 1, far))


def _offset(grid: Grid, start: Terms, end: Terms) -> Terms:
    """Between their centres, in the resolver's own coordinates."""
    return tuple(to - of for of, to in zip(grid.graph.centre(*start), grid.graph.centre(*end), strict=True))


def _neighbour(run: Run, grid: Grid, space: Terms, direction: Term) -> One:
    (x, y), steps = grid.graph.centre(*space), grid.graph.layout.steps
    width, height = {"flat": (3, 2), "pointed": (2, 3)}.get(grid.layout, (2, 2))
    found = [(direction == angle, ((x + right) / width, (y + down) / height)) for angle, (right, down) in steps.items()]
    ahead = reduce(lambda rest, each: either(each[0], each[1], rest), found, space)
    return One(ahead, every(some(*(test for test, _ in found)), run.world.fits(_SPACE, ahead)))


def _short_lines(grid: Grid) -> list[_Offset]:
    """The offsets between spaces that are at most `_NEAR` steps apart."""
    steps = [(0, 0), *grid.graph.layout.steps.values()]
    return sorted({(sum(x for x, _ in each), sum(y for _, y in each)) for each in product(steps, repeat=_NEAR)})


def bearing(
    run: Run,
    frame: Frame,
    offset: Terms,
    rays: Sequence[_Offset],
    near: Sequence[_Offset] = (),
    scale: _Offset = (1, 1),
) -> One:
    """`offset` is east and north. The bearing is known along the `rays`, and at the offsets that are `near`."""
    east, north = offset
    tests = [(every(east * y == north * x, east * x + north * y > 0), x, y) for x, y in rays]
    tests += [(same(offset, (x, y)), x, y) for x, y in near if all(x * up != y * across for across, up in rays)]
    key, inputs = ("bearing", str(east.sort())), [each.sort() for each in offset]
    guess = angle = run.world.function(key, ty.A_DIRECTION, inputs)(*offset)
    for test, x, y in tests:
        angle = either(test, (amounts.real(number(_direction(x, y, scale) or 0)),), angle)
    is_none = same(offset, (0, 0))
    return One(
        either(run.is_known(frame, some(is_none, *(test for test, _, _ in tests))), angle, guess), z3.Not(is_none)
    )


def _line(run: Run, frame: Frame, grid: Grid, contact: _Contact, start: Terms, end: Terms) -> Many:
    world, type = run.world, _EDGE if contact in ("crossed", "along") else _SPACE
    offset, length = _offset(grid, start, end), grid_distance(grid, start, end)
    short = {each: same(offset, each) for each in _short_lines(grid)}
    # In a column of flat hexes, a row of pointed ones, or either of squares, a line goes from side to side.
    axes = {"flat": (0,), "pointed": (1,)}.get(grid.layout, (0, 1))
    is_known = run.is_known(frame, some(*short.values(), *(start[axis] == end[axis] for axis in axes)))

    def lies_straight(space: Terms, axis: int) -> Term:
        own, first, last = (each[1 - axis] for each in (space, start, end))
        is_within = some(every(first <= own, own <= last), every(last <= own, own <= first))
        return every(space[axis] == start[axis], space[axis] == end[axis], is_within)

    def guessed(site: Terms) -> Term:
        """A line is the same in both directions, but for its left and its right."""
        forth, back = (
            world.function(("line", each), ty.YES_NO, sorts(_EDGE) + sorts(type))
            for each in (contact, _MIRRORED.get(contact, contact))
        )
        return z3.If(in_order(start, end), *forth(*start, *end, *site), *back(*end, *start, *site))

    def has(site: Terms) -> Term:
        world.count_steps(len(short))
        spaces = [site[at : at + 2] for at in range(0, len(site), 2)]
        offsets = [_offset(grid, start, each) for each in spaces]
        met = [
            every(is_so, some(*(every(*map(same, offsets, own)) for each in found for own in permutations(each))))
            for line, is_so in short.items()
            if (found := _trace(grid.layout, line).get(contact))
        ]
        if contact in ("between", "crossed"):
            met += [every(*(lies_straight(each, axis) for each in spaces)) for axis in axes]
        is_near = every(*(grid_distance(grid, each, own) <= length for each in spaces for own in (start, end)))
        is_an_end = some(same(site, start), same(site, end)) if type == _SPACE else FALSE
        return every(
            world.fits(type, site), z3.Not(is_an_end), z3.If(is_known, some(*met), every(guessed(site), is_near))
        )

    return Many(type, has)
