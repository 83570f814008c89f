"""Shapes on a table. A shape is its corners and a radius, which only a circle has."""

from fractions import Fraction
from itertools import product
from math import cos, radians, sin

from tests.oracle.interpreter import plane
from tests.oracle.interpreter.measuring import Root, compare, extreme, root, rounded

NOTHING = Root(())


def circle(centre, radius):
    return (centre,), max(radius, 0)


def polygon(*corners):
    """Its corners run anticlockwise from the least, so that equal shapes compare equal."""
    corners = [*dict.fromkeys(corners)]
    if sum(plane.turn((0, 0), a, b) for a, b in plane.sides(corners)) < 0:
        corners.reverse()
    first = corners.index(min(corners))
    return (*corners[first:], *corners[:first]), 0


def rectangle(first, second):
    (west, east), (south, north) = map(sorted, zip(first, second, strict=True))
    return polygon((west, south), (east, south), (east, north), (west, north))


def footprint(centre, base, direction):
    """It is exact only at right angles. Otherwise it is right to twelve places."""
    if not base[1:]:
        return circle(centre, Fraction(base[0], 2))
    east, north = (round(Fraction(each(radians(direction))), 12) for each in (sin, cos))
    halves = [(Fraction(x * base[0], 2), Fraction(y * base[1], 2)) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    return polygon(*((centre[0] + x * north + y * east, centre[1] - x * east + y * north) for x, y in halves))


def landmark(width, depth, name):
    ends = {
        "south edge": ((0, 0), (width, 0)),
        "north edge": ((0, depth), (width, depth)),
        "west edge": ((0, 0), (0, depth)),
        "east edge": ((width, 0), (width, depth)),
        "tabletop": ((0, 0), (width, depth)),
    }
    return rectangle(*ends[name])


def _to_outline(point, corners):
    return min(plane.apart(point, plane.nearest(a, b, point)) for a, b in plane.sides(corners))


def _to_ground(point, corners):
    return _to_outline(point, corners) if plane.where(point, corners) == "out" else 0


def _cross(first, second):
    return any(plane.cut_through(*one, *other) for one, other in product(plane.sides(first), plane.sides(second)))


def _clearance(first, second):
    """The gap, which goes below 0 as a circle sinks in."""
    (one, radius), (other, other_radius) = first, second
    squares = [_to_ground(each, other) for each in one] + [_to_ground(each, one) for each in other]
    return root(0 if _cross(one, other) else min(squares)) - radius - other_radius


def gap(first, second):
    return extreme("highest", [NOTHING, _clearance(first, second)])


def in_contact(first, second, step):
    return rounded(gap(first, second), "nearest", step) <= step if step else compare(gap(first, second), "is", 0)


def _outline_lies(first, second):
    return {lies for a, b in plane.sides(first) for _, _, lies in plane.clipped(a, b, second)}


def inside(first, second):
    (one, radius), (other, other_radius) = first, second
    if other_radius:
        return all(compare(root(plane.apart(each, other[0])) + radius, "<=", other_radius) for each in one)
    if radius:
        return plane.where(one[0], other) == "in" and _to_outline(one[0], other) >= radius**2
    return "out" not in _outline_lies(one, other)  # a polygon has no holes


def overlaps(first, second):
    (one, radius), (other, other_radius) = first, second
    if radius or other_radius:
        return compare(_clearance(first, second), "<", 0)
    is_same_ground = bool(one[2:]) and inside(first, second)
    return is_same_ground or _cross(one, other) or "in" in _outline_lies(one, other) | _outline_lies(other, one)


def length_inside(line, shape):
    a, b, (corners, radius) = line[0][0], line[0][-1], shape
    length = root(plane.apart(a, b))
    if not radius:
        return length * sum(end - start for start, end, lies in plane.clipped(a, b, corners) if lies == "in")
    middle = plane.abreast(a, b, corners[0])
    half = root(max(radius**2 - plane.apart(corners[0], plane.along(a, b, middle)), 0))
    start, end = (
        extreme("highest", [NOTHING, length * middle - half]),
        extreme("lowest", [length, length * middle + half]),
    )
    return extreme("highest", [NOTHING, end - start])


def moved(start, shape, length, base, step, away):
    """Every point at which it may end, or none if a rectangular base meets the shape."""
    corners, radius = shape
    own = base[0] if base and (radius or corners[1:]) else (start,)
    if own[1:] and not compare(_clearance((own, 0), (corners, 0)), ">", 0):
        return set()
    if not _to_ground(start, corners):
        return {start}
    ways = {plane.minus(plane.nearest(a, b, each), each) for each in own for a, b in plane.sides(corners)}
    ways |= {plane.minus(each, plane.nearest(a, b, each)) for each in corners for a, b in plane.sides(own)}
    square = min(plane.apart((0, 0), way) for way in ways)
    if not (away or corners[1:] or own[1:]) and compare(length, ">=", root(square)):
        return set(corners)  # a point or a centre is reached exactly
    length, sign = (length, -1) if away else (extreme("lowest", [length, root(square)]), 1)
    shortest = ((sign * x, sign * y) for x, y in ways if plane.apart((0, 0), (x, y)) == square)
    return {end for way in shortest for end in _stepped(start, way, length, step)}


def onwards(start, direction, length, step):
    """Only at right angles is the direction exact."""
    way = round(sin(radians(direction))), round(cos(radians(direction)))
    return set() if direction % 90 else _stepped(start, way, length, step)


def _stepped(start, way, length, step):
    """Of the steps round the exact one that are not too far, the nearest."""
    if compare(length, "<=", 0):
        return {start}
    exact = [root(Fraction(1, plane.apart((0, 0), way))) * length * each for each in way]
    near = product(*({rounded(each, "down", step), rounded(each, "up", step)} for each in exact))
    misses = {
        (x, y): (exact[0] - x) * (exact[0] - x) + (exact[1] - y) * (exact[1] - y)
        for x, y in near
        if compare(root(x**2 + y**2), "<=", length)
    }
    least = extreme("lowest", misses.values())
    return {(start[0] + x, start[1] + y) for (x, y), miss in misses.items() if compare(miss, "is", least)}
