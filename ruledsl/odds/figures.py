"""Formats chances as numbers, and a sweep as columns, for the terminal, the book and `diff`."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import takewhile
from math import floor

from attrs import frozen

from ruledsl.model import types as ty
from ruledsl.odds.results import Answer, Distribution, Outcome, ordered

_MOST_COLUMNS = 6


def fraction(number: Fraction | int) -> str:
    """`str` refuses a number of some thousands of digits."""
    parts = (number.numerator, number.denominator) if number.denominator > 1 else (number.numerator,)
    return "/".join(f"{Decimal(part):f}" for part in parts)


def decimal(number: Fraction, places: int) -> str:
    scaled = floor(abs(number) * 10**places + Fraction(1, 2))
    whole, part = divmod(scaled, 10**places)
    return f"{'-' * (number < 0 and scaled > 0)}{whole}" + f".{part:0{places}}" * (places > 0)


def percentage(chance: Fraction, places: int) -> tuple[str, str]:
    """A sign and figures. Only what is impossible is 0, and only what is certain is 100."""
    least = Fraction(1, 10**places)
    if chance in (0, 1):
        return "", str(chance * 100)
    if chance * 100 < least / 2:
        return "<", decimal(least, places)
    if chance * 100 >= 100 - least / 2:
        return ">", decimal(100 - least, places)
    return "", decimal(chance * 100, places)


@frozen
class Line:
    """One outcome, or each from `first` to `last`. `onward` is the chance of it or a later one."""

    first: Outcome
    last: Outcome
    chance: Fraction
    onward: Fraction


def lines(found: Distribution, least: Fraction) -> list[Line]:
    """The numbers at either end that together have less than the `least` chance share a line."""
    outcomes = list(found.chances)

    def tail(some: Sequence[Outcome]) -> int:
        total = Fraction(0)
        return len([*takewhile(bool, ((total := total + found.chances[each]) < least for each in some))])

    low, high = (tail(outcomes), len(outcomes) - tail(outcomes[::-1])) if found.mean is not None else (0, len(outcomes))
    high = max(low, high)
    runs = filter(None, [outcomes[:low], *([each] for each in outcomes[low:high]), outcomes[high:]])
    made, onward = [], sum(found.chances.values(), Fraction(0))
    for run in runs:
        made.append(Line(run[0], run[-1], sum((found.chances[each] for each in run), Fraction(0)), onward))
        onward -= made[-1].chance
    return made


@frozen
class Column:
    """The chance of `outcome` in each row of a sweep, or with none the mean."""

    outcome: Outcome | None
    distributions: tuple[Distribution, ...]

    @property
    def figures(self) -> list[Fraction]:
        if self.outcome is None:
            return [each.mean or Fraction(0) for each in self.distributions]
        return [each.chances.get(self.outcome, Fraction(0)) for each in self.distributions]


def columns(answer: Answer) -> list[Column] | None:
    """A test gives its chance, a number its mean, and anything else each outcome. None if that is no small table."""
    found = []
    for own in zip(*answer.rows, strict=True):
        if not own[0].shown:
            return None
        if own[0].type == ty.YES_NO:
            found.append(Column((True,), own))
        elif all(each.mean is not None for each in own):
            found.append(Column(None, own))
        else:
            outcomes = ordered(own[0].shown, {key: chance for each in own for key, chance in each.chances.items()})
            if len(outcomes) > _MOST_COLUMNS:
                return None
            found += [Column(outcome, own) for outcome in outcomes]
    return found
