"""Writes a small board, and maps for it."""

from itertools import combinations

from ruledsl.model.boards import Grid
from tests.oracle.interpreter.board import Country, Lattice

LAYOUTS = ("flat", "areas", "8 neighbours", "pointed", "4 neighbours")
AREAS = ("Wold", "Brenn", "High Dun", "Esk", "Corve", "Aldmark", "Tarn", "Fen")
COLUMNS = (("01", "02", "03", "04"), ("B", "C", "D"), ("Y", "Z", "AA", "BB"), ("A", "B", "C", "D", "E"))

MARKS = (
    *("woods", "woods", "marsh", "town", "town, holder = red", "holder = blue", "height = 1", "height = 3, mined"),
    *("smoke", "toll = 0", "toll = 3", "wire", "trench", "not wire"),
)
EDGE_MARKS = ("river", "road", "road", "wear = 1", "river, wear = 2")


class Maps:
    """`shared` has spaces that are on every map, and `words` what patterns call things on this board."""

    def __init__(self, random, layout):
        self.random, self.layout = random, layout
        if layout == "areas":
            self.labels, space = AREAS[: random.randint(5, 8)], "area"
            self.head = f"areas: {', '.join(self.labels)}"
        else:
            space = "square" if "neighbours" in layout else "hex"
            self._grid(space)
        spaces = {"hex": "hexes"}.get(space, f"{space}s")
        self.shared = random.sample(self.labels, 2)
        self.words = {"space": [space], "spaces": [spaces], "edge": ["hexside" if space == "hex" else "border"]}

    def _grid(self, space):
        columns, top = self.random.choice(COLUMNS), self.random.randint(1, 2)
        rows = [f"{row:0{1 + columns[0].isdecimal()}}" for row in range(top, top + 3)]
        rows = rows[::-1] if space == "square" and self.random.random() < 0.5 else rows
        parity = self.random.choice(("odd", "even"))
        words = {"flat": f"{parity} columns lower", "pointed": f"{parity} rows right"}.get(self.layout, self.layout)
        corners = f"{columns[0]}{rows[0]} to {columns[-1]}{rows[-1]}"
        self.head = f"{'hexes' if space == 'hex' else 'squares'}: {corners}, {words}"
        first = (
            top if self.layout == "pointed" else Lattice(Grid(columns, ("1",), False), None).column(columns[0] + "1")
        )
        self.grid = Grid(columns, tuple(rows), first % 2 == (parity == "odd"), layout=self.layout)
        self.labels = self.grid.labels

    def lines(self, number):
        """Only the first map is sure to have the landmarks."""
        random = self.random
        spare = [each for each in self.labels if each not in self.shared]
        gone = random.sample(spare, random.choice((0, 1, 3))) if self.layout != "areas" or number else []
        gone = spare[:3] if gone[2:] and random.random() < 0.5 else gone
        spaces = tuple(each for each in self.labels if each not in gone)
        lines = [f"leaves out {', '.join(gone)}"] * bool(gone)
        if self.layout == "areas":
            pairs = {frozenset((each, random.choice(spaces[:place]))) for place, each in enumerate(spaces) if place}
            pairs = [each for each in combinations(spaces, 2) if frozenset(each) in pairs or random.random() < 0.2]
            lines += ["{} borders {}".format(*random.sample(pair, 2)) for pair in pairs]
            board = Country(spaces, ["/".join(pair) for pair in pairs])
        else:
            board = Lattice(self.grid, spaces)

        def some(things, most):
            return ", ".join(random.sample(things, random.randint(1, min(most, len(things)))))

        lines += [f"{marks}: {some(spaces, 3)}" for marks in random.sample(MARKS, 8)]
        lines += [f"{marks} along {some(board.edges, 6)}" for marks in random.sample(EDGE_MARKS, 4)]
        landmarks = [f'{random.choice(spaces)} named "Corvel"', f"region uplands: {some(spaces, 4)}"]
        return lines + [each for each in landmarks if not number or random.random() < 0.5]
