"""The parts of a table of profiles."""

from __future__ import annotations

from attrs import frozen

from ruledsl.english import possessive
from ruledsl.model.expressions import Constant, Expression


@frozen
class Cell:
    """What a row has in a column, be it by default. `value` is a constant or dice, or None if the players set it.
    A set of traits has those with a number apart, in `numbered`."""

    value: Expression | None
    numbered: tuple[tuple[str, Constant], ...] = ()
    is_dash: bool = False


def column_name(owner: str, column: str) -> str:
    """That of the table, or for a derived column the value, by which rules read it."""
    return f"{possessive(owner)} {column}"
