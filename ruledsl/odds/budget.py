"""How much work a count may take. Work is charged before it is done, so a count that is far too large fails at once."""

from __future__ import annotations

from collections.abc import Callable

from attrs import define

# A step is one multiplication of chances. The other costs are set so that each step takes about as long.
LIMIT = 5_000_000
RUN = 50  # the cost of running the rules from one roll to the next
_REPORT_EVERY = 250_000
_BITS_IN_A_STEP = 1500


class TooLarge(Exception):
    pass


@define
class Budget:
    limit: int = LIMIT
    progress: Callable[[str], None] | None = None
    spent: int = 0
    _next_check: int = 0

    def require_room(self, steps: int) -> None:
        """Fails early if there is no room for `steps`, a lower bound on work that will be charged bit by bit."""
        if self.spent + steps > self.limit:
            raise TooLarge

    def spend(self, steps: int, size: int = 1) -> None:
        """`size` is as large as the numbers that the steps work with."""
        self.spent += steps * (1 + size.bit_length() // _BITS_IN_A_STEP)
        if self.spent > self._next_check:
            if self.spent > self.limit:
                raise TooLarge
            if self.progress and self._next_check:
                self.progress(f"{self.spent:,} steps, of at most {self.limit:,}")
            self._next_check = min(self.spent + _REPORT_EVERY, self.limit)
