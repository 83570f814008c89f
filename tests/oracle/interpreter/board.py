"""One map of a board: which spaces and edges it has, what is on them, and what a line meets."""

from collections import deque
from functools import cached_property, lru_cache
from itertools import product

from ruledsl.model.boards import Areas
from tests.oracle.interpreter import plane

# The second coordinate runs up. Across a hex's corners the unit is half a side, and across its sides √3 times that.
_HEX = ((2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1))
_SQUARE = ((1, 1), (-1, 1), (-1, -1), (1, -1))
_OUTLINES = {"flat": _HEX, "pointed": tuple(corner[::-1] for corner in _HEX)}
_SQUARED_UNITS = {"flat": (1, 3), "pointed": (3, 1)}


def ground(ruleset, title=None):
    map = ruleset.map(title)
    return _ground(ruleset.board, map and map.spaces, map and map.borders)


@lru_cache(maxsize=32)
def _ground(board, spaces, borders):
    return Country(spaces or board.labels, borders or ()) if isinstance(board, Areas) else Lattice(board, spaces)


class Ground:
    def __init__(self, spaces):
        self.spaces = spaces
        self.order = {space: place for place, space in enumerate(spaces)}

    def neighbours(self, space):
        raise NotImplementedError

    def edge(self, first, second):
        return "/".join(sorted((first, second), key=self.order.get)) if second in self.neighbours(first) else None

    @cached_property
    def edges(self):
        return tuple(f"{a}/{b}" for a in self.spaces for b in self.neighbours(a) if self.order[a] < self.order[b])


def _fewest_steps(start, goal, neighbours):
    steps, waiting = {start: 0}, deque([start])
    while goal not in steps:
        for each in neighbours(here := waiting.popleft()):
            if each not in steps:
                steps[each] = steps[here] + 1
                waiting.append(each)
    return steps[goal]


class Country(Ground):
    def __init__(self, spaces, borders):
        super().__init__(spaces)
        self.borders = [set(each.split("/")) for each in borders]

    def neighbours(self, space):
        return tuple(other for other in self.spaces if {space, other} in self.borders)

    def distance(self, first, second):
        return _fewest_steps(first, second, self.neighbours)


class Lattice(Ground):
    def __init__(self, grid, spaces):
        super().__init__(spaces or grid.labels)
        self.grid, self.shape = grid, _OUTLINES.get(grid.layout, _SQUARE)
        cells = product(enumerate(grid.columns), enumerate(grid.rows))
        cells = {column + row: (across, down) for (across, column), (down, row) in cells}
        self.cells = {space: cells[space] for space in self.spaces}
        self.centres = {space: self._centre(*cell) for space, cell in self.cells.items()}
        self.at = {centre: space for space, centre in self.centres.items()}
        # A neighbour is the mirror image of a space in one of its sides, or in a corner if those count.
        self.steps = [(a[0] + b[0], a[1] + b[1]) for a, b in plane.sides(self.shape)]
        self.steps += [(2 * x, 2 * y) for x, y in self.shape if grid.layout == "8 neighbours"]
        self._distances = {}

    def _centre(self, across, down):
        match self.grid.layout:
            case "flat":
                return 3 * across, -2 * down - ((across % 2 == 0) == self.grid.first_is_shifted)
            case "pointed":
                return 2 * across + ((down % 2 == 0) == self.grid.first_is_shifted), -3 * down
        return 2 * across, -2 * down

    def _around(self, centre):
        return [(centre[0] + x, centre[1] + y) for x, y in self.steps]

    def neighbours(self, space):
        found = (self.at[each] for each in self._around(self.centres[space]) if each in self.at)
        return tuple(sorted(found, key=self.order.get))

    def distance(self, first, second):
        """Over the whole plane, so a hole in the map makes nothing further."""
        offset = plane.minus(self.centres[first], self.centres[second])
        if offset not in self._distances:
            self._distances[offset] = _fewest_steps((0, 0), offset, self._around)
        return self._distances[offset]

    def row(self, space):
        return int(self.grid.rows[self.cells[space][1]])

    def column(self, space):
        name = self.grid.columns[self.cells[space][0]]
        return int(name) if name.isdecimal() else ord(name[0]) - ord("A") + 1 + 26 * (len(name) - 1)

    def rim(self, name):
        axis, end = {"north edge": (1, min), "south edge": (1, max), "west edge": (0, min), "east edge": (0, max)}[name]
        outer = end(cell[axis] for cell in self.cells.values())
        return tuple(space for space, cell in self.cells.items() if cell[axis] == outer)

    def bearing(self, first, second):
        offset = plane.minus(self.centres[second], self.centres[first])
        return plane.bearing(*offset, _SQUARED_UNITS.get(self.grid.layout, (1, 1)))

    def ahead(self, space, direction):
        return next((each for each in self.neighbours(space) if self.bearing(space, each) == direction % 360), None)

    def outline(self, space):
        across, up = self.centres[space]
        return [(across + x, up + y) for x, y in self.shape]

    def _remoteness(self, first, second):
        offset = plane.minus(self.centres[first], self.centres[second])
        return plane.dot([each**2 for each in offset], _SQUARED_UNITS.get(self.grid.layout, (1, 1)))

    def line(self, first, second):
        """What the line meets, by the name of each built-in. Of two spaces met at once, the nearer comes first, or else
        the one further west."""
        a, b, met = self.centres[first], self.centres[second], []
        # Only a space with corners on both hands, or on the line, can be met.
        hands = {space: [plane.turn(a, b, corner) for corner in self.outline(space)] for space in self.spaces}
        near = [space for space in self.spaces if a != b and min(hands[space]) <= 0 <= max(hands[space])]
        for space in near:
            if space not in (first, second) and (meetings := plane.meetings(a, b, self.outline(space))):
                pieces = {lies for _, _, lies in plane.clipped(a, b, self.outline(space))}
                sort = "between" if "in" in pieces else "alongside" if "on" in pieces else "at corners"
                place = min(meetings), self._remoteness(first, space), self.centres[space][0]
                met.append((place, f"spaces {sort}", space))
                if sort != "between":
                    hand = "left" if plane.turn(a, b, self.centres[space]) > 0 else "right"
                    met.append((place, f"spaces {hand} of", space))
            for other in self.neighbours(space):
                ends = [corner for corner in self.outline(space) if corner in self.outline(other)]
                if self.order[space] < self.order[other] and ends[1:] and (meetings := plane.meetings(a, b, ends)):
                    if plane.cut_through(a, b, *ends):
                        met.append(((min(meetings),), "edges crossed", self.edge(space, other)))
                    elif len(meetings) == 2:
                        met.append(((min(meetings),), "edges along", self.edge(space, other)))
        met.sort(key=lambda found: found[0])
        return {name: tuple(site for _, sort, site in met if sort == name) for name in LINES}


LINES = (
    *(f"spaces {each}" for each in ("between", "alongside", "at corners", "left of", "right of")),
    *("edges crossed", "edges along"),
)
