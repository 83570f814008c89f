"""The built-in functions: one row for each, which the passes read in place of testing for its name."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

from attrs import frozen

from ruledsl.model.expressions import Function

# The state of a game other than stored attributes. "clock" is the place within a turn (the phase and the active
# side), "turn" is the count of turns, and "past" is the position before the last action.
State = Literal["pieces", "winners", "clock", "turn", "past"]


@frozen(kw_only=True)
class BuiltIn:
    reads: tuple[State, ...] = ()  # besides what its arguments read
    can_fail: bool = False  # whether it can raise an error although its arguments are present and well typed


BUILT_INS: Mapping[Function, BuiltIn] = {
    "distance": BuiltIn(),
    "angle between": BuiltIn(),
    "neighbours": BuiltIn(),
    "count": BuiltIn(),
    "total": BuiltIn(),
    "highest": BuiltIn(),
    "lowest": BuiltIn(),
    "before": BuiltIn(reads=("past",)),
    "in play": BuiltIn(reads=("pieces",)),
    "victorious": BuiltIn(reads=("winners",)),
    "point": BuiltIn(),
    "set": BuiltIn(),
    "turn number": BuiltIn(reads=("turn",)),
    "current phase": BuiltIn(reads=("clock",)),
    "active side": BuiltIn(reads=("clock",)),
}
