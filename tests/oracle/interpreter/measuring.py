"""Exact comparison and rounding, of numbers and of measured lengths."""

import operator
from fractions import Fraction
from itertools import count
from math import isqrt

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
    """A measured length: the sum of `factor * √square` over its terms."""

    terms: tuple

    def __add__(self, other):
        return Root(self.terms + _terms(other))

    def __sub__(self, other):
        return self + Root(_terms(other)) * -1

    def __mul__(self, other):
        return Root(tuple((a * b, x * y) for a, x in self.terms for b, y in _terms(other)))

    def nearly(self, scale=10**9):
        """Each root is short by less than `1 / scale`."""
        return sum(factor * Fraction(isqrt(int(square * scale**2)), scale) for factor, square in self.terms)

    def sign(self):
        """Roots whose ratios are irrational cannot cancel, so what is left of them shows at some precision."""
        gathered = {}
        for factor, square in self.terms:
            if square:
                like = next((each for each in gathered if _whole_root(Fraction(square, each))), square)
                gathered[like] = gathered.get(like, 0) + factor * _whole_root(Fraction(square, like))
        rest, error = Root(tuple((b, a) for a, b in gathered.items())), sum(map(abs, gathered.values()))
        for scale in (10 ** (9 * times) for times in count(1)):
            if abs(near := rest.nearly(scale)) * scale >= error:
                return (near > 0) - (near < 0)


def _terms(number):
    return number.terms if isinstance(number, Root) else ((number, 1),)


def _whole_root(square):
    found = Fraction(isqrt(square.numerator), isqrt(square.denominator))
    return found if found**2 == square else None


def root(square):
    return Root(((1, square),))


def compare(left, comparison, right):
    if isinstance(left, Root) or isinstance(right, Root):
        left, right = (Root(_terms(left)) - right).sign(), 0
    return COMPARISONS[comparison](left, right)


def extreme(which, numbers):
    best, *others = numbers
    for each in others:
        if compare(each, ">" if which == "highest" else "<", best):
            best = each
    return best


def rounded(number, direction, step):
    below = (number.nearly() if isinstance(number, Root) else number) // step
    while compare(number, "<", below * step):
        below -= 1
    while compare(number, ">=", (below + 1) * step):
        below += 1
    if direction == "down" or compare(number, "is", below * step):
        return below * step
    if direction == "up" or compare(number, ">=", (below + Fraction(1, 2)) * step):
        return (below + 1) * step
    return below * step


def between_points(first, second):
    return root((first[0] - second[0]) ** 2 + (first[1] - second[1]) ** 2)


def between_angles(first, second):
    return min((first - second) % 360, (second - first) % 360)
