"""Lines, bearings and the table, through compiled resolvers: known answers, and the oracle's own geometry."""

from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from random import Random

import pytest

from ruledsl.model.builtins import spelling
from ruledsl.python.loading import load
from tests.oracle import positions
from tests.oracle.interpreter import plane, table
from tests.oracle.interpreter.board import LINES, ground
from tests.oracle.interpreter.measuring import compare, rounded
from tests.support import compiled, resolver

FIXED = """\
ruleset "Lines"
hexes: 0101 to 1515, even columns lower
value crossed (origin: hex, aim: hex) = hexes between(origin, aim)
value grazed (origin: hex, aim: hex) = hexes alongside(origin, aim)
"""
CORNERS = """\
value nicked (origin: hex, aim: hex) = hexes at corners(origin, aim)
value near (origin: hex) = every hex within 6 hexes of origin
"""


@pytest.mark.parametrize(
    ("origin", "aim", "crossed", "grazed", "nicked"),
    [
        ("0102", "0302", "", "0201 0202", ""),
        ("0102", "0502", "0302", "0201 0202 0401 0402", ""),
        ("0101", "0203", "0102 0202", "", ""),
        ("0101", "0205", "0102 0103 0203 0204", "", "0202 0104"),
    ],
)
def test_known_lines(origin, aim, crossed, grazed, nicked):
    game = resolver(FIXED).Game()
    assert list(game.crossed(origin, aim)) == crossed.split()
    assert list(game.grazed(origin, aim)) == grazed.split()
    assert list(resolver(FIXED + CORNERS).Game().nicked(origin, aim)) == nicked.split()


@pytest.mark.parametrize("origin", ["0808", "0708"])
def test_how_many_lines_graze(origin):
    game = resolver(FIXED + CORNERS).Game()
    aims = [each for each in game.near(origin) if each != origin]
    assert len(aims) == 126
    assert sum(bool(game.grazed(origin, aim)) for aim in aims) == 18
    assert sum(bool(game.nicked(origin, aim)) for aim in aims) == 12


GRIDS = [
    *(
        f"hexes: 0101 to 0807, {parity} {lines}"
        for parity in ("even", "odd")
        for lines in ("columns lower", "rows right")
    ),
    "hexes: B2 to I8, even columns lower",
    "hexes: B2 to I8, even rows right",
    "squares: A7 to H1, 8 neighbours",
    "squares: A1 to H7, 4 neighbours",
]
PROBES = dict(zip(LINES, ("one", "two", "three", "four", "five", "six", "seven"), strict=True))


@pytest.mark.parametrize("head", GRIDS)
def test_lines_and_bearings_on_a_grid(head):
    random, board = Random(head), compiled(f'ruleset "Grid"\n{head}\n').ruleset.board
    space = board.space.noun
    terms = {f"probe {name}": spelling(board, function) for function, name in PROBES.items()}
    terms |= {"heading": "bearing", "apart": "distance"}
    lines = [f"value {name} (origin: {space}, aim: {space}) = {term}(origin, aim)" for name, term in terms.items()]
    lines.append(f"value ahead (origin: {space}, heading to: angle) = neighbour(origin, heading to)")
    maps = f'map "Whole":\n  covers {head.split(": ")[1].split(",")[0]}\n'
    maps += f'map "Holed":\n  leaves out {", ".join(random.sample(board.labels, 12))}'
    made = compiled("\n".join(['ruleset "Grid"', head, maps, *lines, ""]))
    module, met = load(made.resolver), set()
    for title in ("Whole", "Holed"):
        game, own = module.Game(map=title), ground(made.ruleset, title)
        for a, b in [own.spaces[:1] * 2, *(random.sample(own.spaces, 2) for _ in range(40))]:
            there, back = (
                {f: tuple(game.read(f"probe {name}", *ends).value) for f, name in PROBES.items()}
                for ends in ((a, b), (b, a))
            )
            assert there == own.line(a, b), (title, a, b)
            back["spaces left of"], back["spaces right of"] = back["spaces right of"], back["spaces left of"]
            assert {f: set(each) for f, each in there.items()} == {f: set(each) for f, each in back.items()}
            assert there["spaces between"] == back["spaces between"][::-1]
            assert (game.heading(a, b), game.apart(a, b)) == (own.bearing(a, b), own.distance(a, b)), (a, b)
            direction = 15 * random.randrange(48)
            assert game.ahead(a, direction) == own.ahead(a, direction)
            met |= {function for function, found in there.items() if found}
    # A line between the centres of squares never runs along a side.
    assert met == set(LINES) - ({"spaces alongside", "edges along"} if space == "square" else set())


TABLE = """\
ruleset "Table"
lengths: inches{rounding}
table: 48" by 36"
abstract kind thing
kind scenery is a thing:
  outline: shape
kind model is a thing:
  position: point
  base: base = 25 mm
  facing: direction = 0°
kind marker is a thing:
  position: point
value gap below (one: thing, other: thing) = gap(one, other) rounded down to 0.000001"
value gap above (one: thing, other: thing) = gap(one, other) rounded up to 0.000001"
value exactly apart (one: thing, other: thing, span: length) = gap(one, other) is span
value enclosed (one: thing, other: thing) = one is inside other
value overlapping (one: thing, other: thing) = one overlaps other
value touching (one: thing, other: thing) = one is in contact with other
value cutting (start: point, goal: point, other: thing) = line(start, goal) crosses other
value run below (start: point, goal: point, other: thing) =
  length inside(line(start, goal), other) rounded down to 0.000001"
value run above (start: point, goal: point, other: thing) =
  length inside(line(start, goal), other) rounded up to 0.000001"
value heading (start: point, goal: point) = bearing(start, goal)
"""
MOVES = """\
value advanced (start: point, other: thing, span: length) = towards(start, other, span)
value withdrawn (start: point, other: thing, span: length) = away from(start, other, span)
action charge (one: model, other: model):
  one's position = towards(one, other, gap(one, other))
"""
FINE, STEP = Fraction(1, 10**6), Fraction(1, 10)
OUTLINES = [
    'rectangle((0", 0"), (6", 6"))',
    'rectangle((1", 1"), (3", 3"))',
    'rectangle((3", 1"), (5", 3"))',  # it shares a side with the last
    'rectangle((3", 3"), (1", 5"))',
    'rectangle((2", 2"), (4", 4"))',
    'rectangle((0", 1.5"), (6", 2.5"))',  # it crosses others with no corner inside them
    'polygon((1", 1"), (3", 1"), (3", 2"), (3", 3"), (1", 3"))',  # the second again, with a corner in a side
    'polygon((1", 1"), (1", 5"), (3", 5"), (3", 3"), (5", 3"), (5", 1"))',
    'polygon((1", 1"), (5", 1"), (5", 5"), (3", 2"), (1", 5"))',
    'polygon((1", 5"), (3", 2"), (5", 5"))',  # it fills the notch of the last
    'polygon((2", 1"), (3", 2"), (2", 3"), (1", 2"))',
    'polygon((0", 0"), (4", 0"), (0", 3"))',
    *('circle((2", 2"), 1")', 'circle((3", 3"), 3")', 'circle((4", 2"), 1")', 'circle((0", 0"), 5")'),
    *('circle((3", 2"), 2")', 'circle((3", 4"), 2.4")', 'circle((4", 4"), 1")'),
    *('line((1", 1"), (5", 1"))', 'line((3", 1"), (6", 1"))', 'line((0", 0"), (6", 6"))', 'line((1", 5"), (5", 5"))'),
    *('line((3", 0"), (3", 2"))', 'line((2", 4"), (4", 2"))', 'line((2", 2"), (2", 2"))'),
]
OTHERS = [
    *(f'marker with position = ({x}", {y}")' for x, y in ((3, 3), (2, 2), (3, 4), (2, 1))),
    'model with position = (2", 2")',
    'model with position = (2", 2"), base = (2", 2"), facing = 270°',
    'model with position = (4", 2"), base = (2", 4"), facing = 90°',
    'model with position = (4", 2"), base = (2", 4")',
    'model with position = (2.3", 3.7"), base = (40 mm, 20 mm), facing = 45°',
    'model with position = (4.1", 3.3"), base = (50 mm, 100 mm), facing = 200.5°',
    'model with position = (5.2", 0.7"), base = (25 mm, 50 mm), facing = 120°',
]


def shape_of(record):
    if "base" in record:
        return table.footprint(record["position"], record["base"], record["facing"])
    return record.get("outline") or table.polygon(record["position"])


@cache
def laid_out(rounding=', rounded to 0.1"'):
    """The resolver, a game with all the shapes in it, and by each piece the oracle's shape."""
    things = [*(f"scenery with outline = {each}" for each in OUTLINES), *OTHERS]
    places = [
        f"  place {'x' * (number // 10 + 1)}{chr(97 + number % 10)}: {each}" for number, each in enumerate(things)
    ]
    made = compiled("\n".join([TABLE.format(rounding=rounding) + MOVES * bool(rounding), 'map "All":', *places, ""]))
    module = load(made.resolver)
    game = module.Game()
    return (
        module,
        game,
        {game.piece(id): shape_of(each) for id, each in positions.new_game(made.ruleset).pieces.items()},
    )


def bounds(length):
    return rounded(length, "down", FINE), rounded(length, "up", FINE)


@pytest.mark.parametrize(("across", "up"), [("50.4 mm", 0), (0, "50.4 mm"), ("30.24 mm", "40.32 mm")])
def test_two_bases_are_exactly_an_inch_apart(across, up):
    module = laid_out()[0]
    game = module.Game()
    one, other = game.add(module.Model("one", position=(0, 0))), game.add(module.Model("other", position=(across, up)))
    assert game.exactly_apart(one, other, 1)
    assert (game.gap_below(one, other), game.gap_above(one, other)) == (1, 1)


@pytest.mark.parametrize(("up", "length"), [("2", 3), ("2.5", 0)])
def test_a_line_through_a_circle(up, length):
    place = f'map "One":\n  place pond: scenery with outline = circle((5", {up}"), 2.5")\n'
    game = resolver(TABLE.format(rounding="") + place).Game()
    line = (0, 0), (10, 0), game.piece("pond")
    assert (game.run_below(*line), game.run_above(*line), game.cutting(*line)) == (length, length, length > 0)


def test_every_pair_of_shapes():
    _, game, shapes = laid_out()
    _, unrounded, _ = laid_out("")
    for (one, first), (other, second) in combinations_with_replacement(shapes.items(), 2):
        gap = table.gap(first, second)
        wanted = bounds(gap), table.overlaps(first, second), table.in_contact(first, second, STEP)
        for a, b in ((one, other), (other, one)):
            found = (game.gap_below(a, b), game.gap_above(a, b)), game.overlapping(a, b), game.touching(a, b)
            assert found == wanted, (shapes[a], shapes[b])
            assert game.enclosed(a, b) == table.inside(shapes[a], shapes[b]), (shapes[a], shapes[b])
        assert unrounded.touching(unrounded.piece(one.id), unrounded.piece(other.id)) == compare(gap, "is", 0)


def test_lines_across_shapes():
    _, game, shapes = laid_out()
    random = Random(1)
    for (piece, shape), _ in product(shapes.items(), range(25)):
        ends = positions.point(random), positions.point(random)
        line = table.polygon(*ends)
        for a, b in (ends, ends[::-1]):
            found = game.run_below(a, b, piece), game.run_above(a, b, piece)
            assert found == bounds(table.length_inside(line, shape)), (a, b, shape)
            assert game.cutting(a, b, piece) == table.overlaps(line, shape), (a, b, shape)
            assert game.heading(a, b) == plane.bearing(*plane.minus(b, a))


def test_moved_points():
    _, game, shapes = laid_out()
    random = Random(2)
    for (piece, shape), _ in product(shapes.items(), range(12)):
        start, length = positions.point(random), random.choice((0, Fraction(1, 4), 1, Fraction(5, 2), 5, 20))
        for move, away in ((game.advanced, False), (game.withdrawn, True)):
            end = move(start, piece, length)
            assert end in table.moved(start, shape, length, None, STEP, away), (start, shape, length, away)
            assert plane.apart(start, end) <= length**2


def test_a_move_by_the_gap_ends_in_contact_with_a_round_base():
    module, random, charges = laid_out()[0], Random(3), 0
    for _ in range(300):
        game = module.Game()
        spots = [tuple(Fraction(random.randrange(1200), random.choice((100, 127))) for _ in "xy") for _ in "ab"]
        sizes = [Fraction(10 * random.choice((20, 25, 32, 60)), 254) for _ in "ab"]
        one, other = (
            game.add(module.Model(id, position=spot, base=(size,)))
            for id, spot, size in zip("ab", spots, sizes, strict=True)
        )
        if not game.overlapping(one, other):
            game.charge(one, other)
            first, second = (
                table.circle(each.position, size / 2) for each, size in zip((one, other), sizes, strict=True)
            )
            assert table.in_contact(first, second, STEP) and not table.overlaps(first, second), (spots, sizes)
            assert game.touching(one, other) and not game.overlapping(one, other)
            charges += 1
    assert charges > 200
