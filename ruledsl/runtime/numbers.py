"""Exact numbers, and the domain of an attribute or argument that holds one."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate as _accumulate
from typing import Any, TypeVar, cast

from ruledsl.runtime.domains import _Domain, _PieceSource
from ruledsl.runtime.errors import RuleError, _invalid
from ruledsl.runtime.inputs import _folded, _Plain, _portable

Number = int | Fraction
Amount = int | float | Fraction | str
_N = TypeVar("_N", bound=Number)
_AMOUNT = re.compile(
    r"([-+]?(?:[0-9]{1,400}/[1-9][0-9]{0,400}|[0-9]{0,400}\.[0-9]{1,400}|[0-9]{1,400}))(.*)", re.DOTALL
)


def _simplify(number: Number) -> Number:
    return number.numerator if number.denominator == 1 else number


def _is_too_long(number: Number) -> bool:
    """Exact numbers can grow without end. Past about 300 digits they are refused, so every game can be saved."""
    return max(number.numerator.bit_length(), number.denominator.bit_length()) > 1000


def _bounded(number: _N) -> _N:
    if _is_too_long(number):
        raise RuleError("cascade", (), "a number has grown past 300 digits, and needs a range or rounding")
    return number


def _digits(number: Number) -> str:
    """A short decimal if one is exact, and otherwise a fraction."""
    for places in range(1, 13) if number.denominator > 1 else ():
        if 10**places % number.denominator == 0:
            whole, part = divmod(int(abs(number) * 10**places), 10**places)
            return f"{'-' if number < 0 else ''}{whole}.{part:0{places}}"
    return str(number)


def _divide(dividend: Number, divisor: Number, rule: str) -> Number:
    if not divisor:
        raise RuleError("gap", (rule,), f"{rule!r} divides by zero")
    return _bounded(_simplify(Fraction(dividend, divisor)))


def _round_down(number: Number, step: _N) -> _N:
    return cast(_N, number // step * step)


def _round_up(number: Number, step: _N) -> _N:
    return cast(_N, -(-number // step) * step)


def _round_nearest(number: Number, step: _N) -> _N:
    return _round_down(number + Fraction(step, 2), step)


def _highest(numbers: Sequence[Number]) -> Number:
    return max(numbers, default=0)


def _lowest(numbers: Sequence[Number]) -> Number:
    return min(numbers, default=0)


def _angle_between(first: Number, second: Number) -> Number:
    turn = (first - second) % 360
    return min(turn, 360 - turn)


class _Numbers(_Domain[_N]):
    """`unit` is how one and several are written; `units` gives the size of each spelling that is accepted."""

    operations = ("set", "add", "subtract")
    is_number = True

    def __init__(
        self,
        low: Number | None = None,
        high: Number | None = None,
        *,
        whole: bool = False,
        wraps: bool = False,
        unit: tuple[str, str] = ("", ""),
        units: dict[str, Number] | None = None,
    ) -> None:
        self.low, self.high, self.whole, self.wraps, self.unit = low, high, whole, wraps, unit
        self.units = {_folded(spelling): 1 for spelling in unit} | (units or {})
        self.spellings = (*unit, *(units or ()))
        self.takes = "a whole number" if whole else "a number"
        self.takes += f" of {unit[1]}, such as '2 {unit[1]}'," if unit[0] else ""
        self.takes += f" from {_digits(low)}" if low is not None else ""
        self.takes += f" to {_digits(high)}" if high is not None else " up" if low is not None else ""
        self.takes = self.takes.rstrip(",")

    def take(self, value: object, where: str, game: _PieceSource | None = None) -> _N:
        number = value if type(value) is int else self._read(value)
        if (
            number is None
            or _is_too_long(number)
            or (self.whole and number.denominator != 1)
            or (self.low is not None and number < self.low)
            or (self.high is not None and number > self.high)
        ):
            raise _invalid(where, self.takes, value)
        return cast(_N, number % 360 if self.wraps else number)

    def _read(self, value: object) -> Number | None:
        if isinstance(value, Fraction):
            return _simplify(value)
        if isinstance(value, float) and math.isfinite(value):
            return _simplify(Fraction(str(value)))
        if isinstance(value, str) and (match := _AMOUNT.fullmatch(value.strip().replace("−", "-"))):
            size = self.units.get(_folded(match[2].replace("”", '"')))
            return None if size is None else _simplify(Fraction(match[1]) * size)
        return None

    def plain(self, value: _N) -> object:
        return _portable(value.numerator) if not self.unit[0] and value.denominator == 1 else self.show(value)

    def show(self, value: _N) -> str:
        return f"{_digits(value)} {self.unit[value != 1]}".rstrip()

    def schema(self) -> _Plain:
        """The bounds apply only to a bare number: a pattern cannot compare the amount in a string."""
        ends = {"minimum": self.low, "maximum": self.high}
        units = "|".join(re.sub(r"[][\\^$.*+?(){}|/]", r"\\\g<0>", unit) for unit in dict.fromkeys(self.spellings))
        return {
            "type": ["integer" if self.whole else "number", "string"],
            **{key: int(end) if end % 1 == 0 else float(end) for key, end in ends.items() if end is not None},
            "pattern": f"^[-+]?([0-9]+/[0-9]+|[0-9]*[.]?[0-9]+) ?({units})$",
            "description": self.takes,
        }

    def fit(self, value: _N) -> _N:
        if self.low is not None and value < self.low:
            return cast(_N, self.low)
        if self.high is not None and value > self.high:
            return cast(_N, self.high)
        return _bounded(cast(_N, value % 360) if self.wraps else value)

    def apply(self, value: _N, operation: str, operand: Any) -> _N:
        return cast(_N, operand if operation == "set" else value + (operand if operation == "add" else -operand))

    def merged(self, changes: Sequence[tuple[str, Any]]) -> list[tuple[str, Any]]:
        """Clamping depends only on how far below and above its start a run of additions goes. So one step to each of
        those extremes, and one to the total, has the same effect."""
        if any(operation == "set" for operation, _ in changes):
            return super().merged([("set", self.fit(cast(_N, 0))), *changes])
        sums = list(_accumulate((by if operation == "add" else -by for operation, by in changes), initial=0))
        total = sums[-1] % 360 if self.wraps else sums[-1]
        down = min(0, total) if self.low is None else min(sums)
        up = max(0, total) if self.high is None else max(sums)
        if self.low is not None and self.high is not None and up - down > self.high - self.low:
            _, end = super().merged([("set", self.low), *changes])[0]  # every start ends here
            steps = [self.low - self.high, end - self.low]
        else:
            steps = max([down, up - down, total - up], [up, down - up, total - down], key=lambda each: each.count(0))
        return [("add", _bounded(step)) if step > 0 else ("subtract", _bounded(-step)) for step in steps if step]

    def operand(self, value: object, where: str) -> _N:
        number = value if type(value) is int else self._read(value)
        if number is None or (self.whole and number.denominator != 1):
            raise _invalid(where, "an amount of the attribute's own sort", value)
        return cast(_N, number)
