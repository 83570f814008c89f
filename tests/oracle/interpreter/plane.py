"""Points, segments and polygons, in fractions. A polygon is its corners; two make a line, and one a dot."""

from fractions import Fraction
from itertools import pairwise
from math import atan2, degrees, floor, sqrt


def minus(a, b):
    return a[0] - b[0], a[1] - b[1]


def dot(u, v):
    return u[0] * v[0] + u[1] * v[1]


def turn(a, b, c):
    """Above 0 if `c` lies to the left of the line from `a` to `b`, where the second coordinate runs up."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def apart(a, b):
    """The square of their distance."""
    return dot(minus(a, b), minus(a, b))


def along(a, b, part):
    return a[0] + (b[0] - a[0]) * part, a[1] + (b[1] - a[1]) * part


def abreast(a, b, point):
    """How far from `a` to `b` the point's shadow falls."""
    return Fraction(dot(minus(point, a), minus(b, a)), apart(a, b) or 1)


def nearest(a, b, point):
    return along(a, b, min(max(abreast(a, b, point), 0), 1))


def sides(corners):
    return list(pairwise((*corners, corners[0]))) if corners[2:] else [(corners[0], corners[-1])]


def is_on(a, b, point):
    return turn(a, b, point) == 0 and dot(minus(a, point), minus(b, point)) <= 0


def cut_through(a, b, c, d):
    """Whether the segments cross at a point that is an end of neither."""
    return turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0


def where(point, corners):
    """`in`, `on` or `out`, by how often the outline winds round the point."""
    if any(is_on(a, b, point) for a, b in sides(corners)):
        return "on"
    rising = sum(a[1] <= point[1] < b[1] and turn(a, b, point) > 0 for a, b in sides(corners))
    falling = sum(b[1] <= point[1] < a[1] and turn(a, b, point) < 0 for a, b in sides(corners))
    return "in" if corners[2:] and rising != falling else "out"


def meetings(a, b, corners):
    """How far from `a` to `b` the segment passes each corner, and crosses each side."""
    found = {abreast(a, b, corner) for corner in corners if is_on(a, b, corner)}
    for c, d in sides(corners):
        if cut_through(a, b, c, d):
            found.add(Fraction(turn(c, d, a), turn(c, d, a) - turn(c, d, b)))
    return found


def clipped(a, b, corners):
    """The segment in pieces: where each starts and ends, and whether it is in, on or out of the polygon."""
    cuts = sorted({0, 1} | meetings(a, b, corners))
    return [(start, end, where(along(a, b, Fraction(start + end, 2)), corners)) for start, end in pairwise(cuts)]


def bearing(across, up, squares=(1, 1)):
    """`squares` are those of the two coordinates' units."""
    if not (across or up):
        return None
    angle = degrees(atan2(across * sqrt(squares[0]), up * sqrt(squares[1]))) % 360
    # By Niven's theorem, no other whole number of degrees has a tangent whose square is rational.
    if not up or Fraction(across**2 * squares[0], up**2 * squares[1]) in (0, Fraction(1, 3), 1, 3):
        return round(angle) % 360
    return Fraction(2 * floor(angle * 100) + 1, 200)
