"""Counts work, so that what would take too long is stopped at the same point on every machine."""

from __future__ import annotations

from typing import Any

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


def effort_of(game: Any) -> int:
    """A rough measure of the time that one move takes in a game of this size."""
    return 1 + len(game.pieces) // 10
