"""The result of a count: a distribution for each thing that is shown."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from math import lcm, sqrt
from operator import mul
from typing import cast

from attrs import frozen

from ruledsl.model import examples as ck
from ruledsl.model import types as ty
from ruledsl.model.expressions import Datum

DEPTH = 10  # the extra dice for which one exploding die is followed
_Z = 1.96  # for 95%

# A value for each expression that is shown, or with none the changes from the start.
Outcome = tuple[Datum, ...]


@frozen
class Distribution:
    """`chances`, `remainder` and `endless` add up to 1. `refused` has the share of the chances in which play stopped
    early, by the rules that stopped it, whose words are in `reasons`.
    `point` is the value of the varied thing here, or the number of times."""

    shown: tuple[ck.Asked, ...]
    point: ck.Point | int | None
    chances: Mapping[Outcome, Fraction]
    remainder: Fraction
    endless: Fraction
    refused: Mapping[tuple[str, ...], Fraction]
    rounds: Fraction | None
    samples: int | None
    reasons: Mapping[tuple[str, ...], str]

    @property
    def type(self) -> ty.Type | None:
        """The type of the expression that is shown, if there is exactly one."""
        return self.shown[0].expression.type if len(self.shown) == 1 else None

    @cached_property
    def mean(self) -> Fraction | None:
        """The mean of the counted outcomes, if they are all numbers. Directions have none."""
        type = self.type and ty.present(self.type)
        if not isinstance(type, ty.Number) or type.wraps or not self.chances or (None,) in self.chances:
            return None
        return self._moment(1)

    def _moment(self, power: int) -> Fraction:
        whole = lcm(*(chance.denominator for chance in self.chances.values()))
        weights = [chance.numerator * (whole // chance.denominator) for chance in self.chances.values()]
        values = (cast(Fraction, value) ** power for (value,) in self.chances)
        return Fraction(sum(map(mul, values, weights)), sum(weights))

    def interval(self, chance: Fraction) -> tuple[float, float]:
        """Wilson's 95% interval for a sampled chance."""
        assert self.samples
        share, slack = float(chance), _Z * _Z / self.samples
        middle, reach = share + slack / 2, sqrt(slack * share * (1 - share) + slack * slack / 4)
        low, high = (middle - reach) / (1 + slack), (middle + reach) / (1 + slack)
        return 0.0 if chance == 0 else low, 1.0 if chance == 1 else high

    def mean_interval(self) -> tuple[float, float] | None:
        """The normal 95% interval for a sampled mean."""
        if not self.samples or self.samples < 2 or (mean := self.mean) is None:
            return None
        reach = _Z * sqrt((self._moment(2) - mean * mean) / (self.samples - 1))
        return float(mean) - reach, float(mean) + reach


@frozen
class Answer:
    """For each point in turn, a distribution for each group that is shown."""

    odds: ck.Odds
    distributions: tuple[Distribution, ...]
    depth: int
    seed: int

    @property
    def rows(self) -> list[tuple[Distribution, ...]]:
        width = len(self.odds.shown) or 1
        return [self.distributions[start : start + width] for start in range(0, len(self.distributions), width)]

    @property
    def is_swept(self) -> bool:
        return self.distributions[0].point is not None


def ordered(group: tuple[ck.Asked, ...], chances: dict[Outcome, Fraction]) -> dict[Outcome, Fraction]:
    """Changes come likeliest first, and values in their own order. A test has both its outcomes."""
    if not group:
        return dict(sorted(chances.items(), key=lambda item: (-item[1], str(item[0]))))
    if [each.expression.type for each in group] == [ty.YES_NO]:
        return {(truth,): chances.get((truth,), Fraction(0)) for truth in (True, False)}
    types = [each.expression.type for each in group]
    return dict(sorted(chances.items(), key=lambda item: list(map(_rank, types, item[0]))))


def _rank(type: ty.Type, value: Datum) -> tuple[bool, object]:
    type = ty.present(type)
    if isinstance(type, ty.Enumeration) and isinstance(value, str):
        return False, type.members.index(value)
    return value is None, not value if type == ty.YES_NO else value
