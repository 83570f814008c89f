"""Counts work, so that what would take too long is stopped at the same point on every machine."""

from __future__ import annotations

from attrs import define


class TooManySteps(Exception):
    pass


@define
class StepCounter:
    limit: int
    spent: int = 0

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.spent > self.limit:
            raise TooManySteps
