"""The choices that a kit is printed with. All lengths are in millimetres."""

from __future__ import annotations

from attrs import frozen

POINTS = 72 / 25.4  # in a millimetre
SPARES = 10


class KitError(ValueError):
    """The kit cannot be printed as asked. The message says why, and what to change."""


@frozen
class Sizes:
    """A `space` is measured from one side to the opposite one. Without one, a size that suits the map is chosen.
    `spares` is how many there are of a thing whose number the rules leave open."""

    counter: float = 16
    space: float | None = None
    card: tuple[float, float] = (63, 88)
    overlap: float = 10
    spares: int = SPARES
