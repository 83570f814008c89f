"""Chances as whole weights over one denominator, which is many times faster than a fraction for each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")
U = TypeVar("U")


class Spread(NamedTuple, Generic[T]):
    """The weights may add up to less than `whole`. What is missing is the remainder, which was cut off."""

    weights: dict[T, int]
    whole: int

    def is_certain(self) -> bool:
        return len(self.weights) == 1 and self.whole in self.weights.values()

    def mapped(self, change: Callable[[T], U]) -> Spread[U]:
        weights: dict[U, int] = {}
        for outcome, weight in self.weights.items():
            changed = change(outcome)
            weights[changed] = weights.get(changed, 0) + weight
        return Spread(weights, self.whole)

    def then(self, follow: Callable[[T], Spread[U]]) -> Spread[U]:
        return mixture([(weight, self.whole, follow(outcome)) for outcome, weight in self.weights.items()])

    def reduced(self) -> Spread[T]:
        common = gcd(self.whole, *self.weights.values())
        if common == 1:
            return self
        return Spread({outcome: weight // common for outcome, weight in self.weights.items()}, self.whole // common)

    def chances(self) -> dict[T, Fraction]:
        return {outcome: Fraction(weight, self.whole) for outcome, weight in self.weights.items()}


def certain(outcome: T) -> Spread[T]:
    return Spread({outcome: 1}, 1)


def evenly(outcomes: Sequence[T]) -> Spread[T]:
    return Spread(dict.fromkeys(range(len(outcomes)), 1), len(outcomes)).mapped(outcomes.__getitem__)


def mixture(parts: Sequence[tuple[int, int, Spread[T]]]) -> Spread[T]:
    """Each part is the numerator and the denominator of a chance, and what follows from it."""
    whole = lcm(*{denominator * spread.whole for _, denominator, spread in parts})
    weights: dict[T, int] = {}
    for numerator, denominator, spread in parts:
        share = numerator * (whole // (denominator * spread.whole))
        for outcome, weight in spread.weights.items():
            weights[outcome] = weights.get(outcome, 0) + share * weight
    return Spread(weights, whole)
