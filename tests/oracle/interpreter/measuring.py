"""Exact comparison, rounding and geometry."""

import operator
from fractions import Fraction
from functools import cache
from math import floor, isqrt

from attrs import frozen

COMPARISONS = {
    "is": operator.eq,
    "is not": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@frozen
class Root:
    """The distance between two points, held as its square."""

    square: Fraction


def magnitude(number):
    """Orders numbers and roots together: squaring keeps the order if the sign is kept."""
    return number.square if isinstance(number, Root) else number * abs(number)


def compare(left, comparison, right):
    if isinstance(left, Root) or isinstance(right, Root):
        left, right = magnitude(left), magnitude(right)
    return COMPARISONS[comparison](left, right)


def rounded(number, direction, step):
    below = isqrt(floor(Fraction(number.square, step**2))) if isinstance(number, Root) else number // step
    if direction == "down" or compare(number, "is", below * step):
        return below * step
    if direction == "up" or compare(number, ">=", (below + Fraction(1, 2)) * step):
        return (below + 1) * step
    return below * step


def between_points(first, second):
    return Root((first[0] - second[0]) ** 2 + (first[1] - second[1]) ** 2)


def between_angles(first, second):
    return min((first - second) % 360, (second - first) % 360)


@cache
def _centres(grid):
    """Each hex's column, and how far down it is in half hexes."""
    return {
        column + row: (across, 2 * down + ((across % 2 == 0) == grid.first_is_shifted))
        for across, column in enumerate(grid.columns)
        for down, row in enumerate(grid.rows)
    }


_STEPS = ((0, -2), (0, 2), (-1, -1), (-1, 1), (1, -1), (1, 1))


def neighbours(grid, label):
    across, down = _centres(grid)[label]
    around = {(across + right, down + lower) for right, lower in _STEPS}
    return tuple(other for other, centre in _centres(grid).items() if centre in around)


def between_hexes(grid, first, second):
    (across, down), (other_across, other_down) = _centres(grid)[first], _centres(grid)[second]
    return _walk(abs(across - other_across), abs(down - other_down))


@cache
def _walk(across, down):
    """Counts the steps, each to whichever neighbour is nearest to the goal as the crow flies."""
    if (across, down) == (0, 0):
        return 0
    rests = [(abs(across + right), abs(down + lower)) for right, lower in _STEPS]
    return 1 + _walk(*min(rests, key=lambda rest: 3 * rest[0] ** 2 + rest[1] ** 2))
