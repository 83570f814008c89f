"""What `check` takes to be true of boards and shapes, against what the resolver works out."""

from fractions import Fraction
from random import Random

import pytest
import z3

from ruledsl.analysis.check.context import Context
from ruledsl.analysis.check.counterexamples import certainty
from ruledsl.analysis.check.expressions import evaluate
from ruledsl.analysis.check.run import Frame
from ruledsl.analysis.check.solving import solve
from ruledsl.analysis.check.terms import Many
from ruledsl.analysis.check.values import equal
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.boards import graph
from ruledsl.model.builtins import BUILT_INS
from ruledsl.runtime import bearings, measuring, moving, shapes, sight
from ruledsl.runtime.geometry import _Distance
from tests.support import compiled

SPACE, SHAPE = ty.Space(), ty.Shape()
GRIDS = [
    "hexes: 0101 to 0707, even columns lower",
    "hexes: 0203 to 0808, odd rows right",
    "squares: A7 to G1, 4 neighbours",
    "squares: A1 to G7, 8 neighbours",
]
LINES = [name for name, row in BUILT_INS.items() if row.parameters == ("from", "to") and row.needs == "grid"]


def context_of(ground):
    made = compiled(f'ruleset "Ground"\n{ground}\n')
    return Context(made.ruleset, made.phrases, made.first_line, lambda _: None)


def call(function, *arguments, type=None):
    return ex.Apply(
        type or BUILT_INS[function].signatures[0].result, function, tuple(ex.Constant(*e) for e in arguments)
    )


def is_as_expected(run, node, expected, asked):
    value = evaluate(run, Frame("test"), node)
    if isinstance(value, Many):
        return z3.And([value.has(run.world.constant(value.type, each).parts) == (each in expected) for each in asked])
    if isinstance(expected, _Distance):
        low, high = (expected.rounded(each, Fraction(1, 100)) for each in ("down", "up"))
        return z3.And(value.term >= z3.RealVal(str(low)), value.term <= z3.RealVal(str(high)))
    return equal(ty.Maybe(ty.present(node.type)), value, run.world.constant(node.type, expected))


def verify(context, cases):
    """A loose world must allow the true results. An exact one that guesses nothing must allow no other. Gives the
    number of cases that need no guess."""
    loose, known = context.run(is_exact=False), 0
    for case in cases:
        assert solve(loose.world, [is_as_expected(loose, *case)]).model, case
        exact = context.run(is_exact=True)
        test = is_as_expected(exact, *case)
        assert solve(exact.world, [z3.Not(test), *certainty(exact.world)]).is_impossible, case
        known += bool(solve(exact.world, [test, *certainty(exact.world)]).model)
    return known


@pytest.mark.parametrize("board", GRIDS)
def test_grids(board):
    context, random = context_of(f'{board}\nmap "Part":\n  leaves out row 5'), Random(board)
    grid, cases = graph(context.ruleset.board, context.ruleset.maps[0]), []
    for function in LINES:
        a = random.choice(list(grid.spaces))
        b = random.choice(grid.around(a, random.choice((2, 3, 9))))
        ends, angle = ((SPACE, a), (SPACE, b)), random.choice([*grid.layout.steps, 10])
        met = sight._on_line(grid, function.partition(" ")[2], a, b)
        others = random.sample(list(grid.edges if function.startswith("edges") else grid.spaces), 1)
        cases.append((call(function, *ends), met, [*met[:2], *others]))
        of_these = [
            (call("distance", *ends), grid.distance(a, b), ()),
            (call("bearing", *ends), bearings._bearing_on(grid, a, b), ()),
            (call("edge", *ends), grid.edge(a, b), ()),
            (call("neighbour", ends[0], (ty.AN_ANGLE, angle)), grid.neighbour(a, angle), ()),
        ]
        cases += of_these if function.startswith("edges") else []
    cases += [(call("row", ends[0]), grid.row(a), ()), (call("column", ends[0]), grid.column(a), ())]
    assert verify(context, cases) > len(cases) / 2


def test_facings_turn_to_the_nearest_and_clockwise():
    facing = ty.Number(ty.ANGLE, wraps=True, facings=(30, 90, 150, 210, 270, 330))
    turns = {0: 30, -1: 330, 59: 30, 60: 90, 359: 330, 725: 30, Fraction(241, 2): 150}
    cases = [(ex.Fit(facing, ex.Constant(ty.AN_ANGLE, angle)), turned, ()) for angle, turned in turns.items()]
    assert verify(context_of(GRIDS[1]), cases) == len(cases)


def test_shapes():
    random, step = Random(0), Fraction(1, 2)

    def point():
        return random.randrange(6), 3 * (random.random() < 0.1)

    def shape():
        made = shapes._circle(point(), random.randrange(3)), shapes._line(point(), point())
        return random.choice((*made * 3, shapes._rectangle((0, -1), (4, 3)), shapes._polygon((0, 0), (4, 0), (0, 3))))

    cases = []
    for _ in range(6):
        a, b, start, far = shape(), shape(), point(), Fraction(random.randrange(-1, 20), 4)
        both, move = ((SHAPE, a), (SHAPE, b)), ((ty.Point(), start), (SHAPE, b), (ty.A_LENGTH, far))
        name, moved = random.choice((("away from", moving._away_from), ("towards", moving._towards)))
        base = shapes._footprint(start, random.choice(((1,), (2, 1))), 0)
        cases += [
            (call("gap", *both), measuring._gap(a, b), ()),
            (call("overlaps", *both), measuring._overlaps(a, b), ()),
            (call("inside", *both), measuring._is_inside(a, b), ()),
            (call("in contact with", *both), measuring._in_contact(a, b, step), ()),
            (call("length inside", *both), measuring._length_inside(a, b), ()),
            (call(name, *move), moved(start, b, far, step=step), ()),
            (call(name, *move, (SHAPE, base)), moved(start, b, far, base, step=step), ()),
            (call("onwards", move[0], (ty.AN_ANGLE, 30), move[2]), moving._onwards(start, 30, far, step=step), ()),
        ]
    assert verify(context_of('lengths: inches, rounded to 0.5"\ntable: 48" by 36"'), cases) > len(cases) / 5
