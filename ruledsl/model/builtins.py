"""The built-in functions: one row for each, which the passes read in place of testing for its name.

A new one needs its name in `syntax/vocabulary.py`, a row here, and its lowering. The row is enough for the checker,
footprints, the book and `ruledsl check`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Literal

from attrs import frozen

from ruledsl.model import types as ty
from ruledsl.model.expressions import Datum, Function

# The state of a game other than stored attributes, which a built-in can only get as arguments. "clock" is the place
# within a turn (the phase and the active side), "turn" is the count of turns, and "past" is the position before the
# last action, in which the arguments are then evaluated.
State = Literal["pieces", "winners", "clock", "turn", "past"]


@frozen
class Signature:
    """No parameter is optional: an absent argument makes the result absent, false or empty."""

    parameters: tuple[ty.Type, ...]
    result: ty.Type


@frozen(kw_only=True)
class BuiltIn:
    """`form` is how it is written: `f(a, b)`, `f`, `piece is f`, or only with brackets.

    Of several `signatures`, the first that accepts the first argument is used. There are none for a state, which takes
    a piece and gives yes or no, or where the types follow from the arguments or the ruleset by a rule in the checker.

    `wording` is a noun phrase, or for a yes or no a clause that opens with its first argument and a verb. It has a `{}`
    for each argument, or one for a list of them all.
    """

    form: Literal["call", "name", "state", "brackets"] = "call"
    parameters: tuple[str, ...] = ()
    signatures: tuple[Signature, ...] = ()
    wording: str
    reads: tuple[State, ...] = ()  # besides what its arguments read
    can_fail: bool = False  # whether it can raise an error although its arguments are present and well typed
    non_negative: Literal["always", "if any argument is", "if all arguments are"] | None = None
    fold: Callable[..., Datum] | None = None  # its result for constant arguments, if the compiler is to compute it

    @property
    def can_be_absent(self) -> bool:
        """Whether the result can be absent although every argument is present."""
        return "past" in self.reads or any(isinstance(each.result, ty.Maybe) for each in self.signatures)


BUILT_INS: Mapping[Function, BuiltIn] = {
    "distance": BuiltIn(
        parameters=("from", "to"),
        signatures=(
            Signature((ty.Hex(), ty.Hex()), ty.Number(ty.HEXES)),
            Signature((ty.Point(), ty.Point()), ty.Distance()),
        ),
        wording="the distance from {} to {}",
        non_negative="always",
    ),
    "angle between": BuiltIn(
        parameters=("first", "second"),
        signatures=(Signature((ty.AN_ANGLE, ty.AN_ANGLE), ty.AN_ANGLE),),
        wording="the angle between {}",
        non_negative="always",
    ),
    "neighbours": BuiltIn(
        parameters=("hex",),
        signatures=(Signature((ty.Hex(),), ty.Several(ty.Hex())),),
        wording="the hexes adjacent to {}",
    ),
    "count": BuiltIn(parameters=("set",), wording="the number of {}", non_negative="always"),
    "total": BuiltIn(parameters=("numbers",), wording="the total of {}", non_negative="if all arguments are"),
    # These two take several numbers or one collection, and give 0 for an empty one.
    "highest": BuiltIn(parameters=("numbers",), wording="the highest of {}", non_negative="if any argument is"),
    "lowest": BuiltIn(parameters=("numbers",), wording="the lowest of {}", non_negative="if all arguments are"),
    "before": BuiltIn(parameters=("value",), wording="what {} was beforehand", reads=("past",)),
    "in play": BuiltIn(form="state", wording="{} is in play", reads=("pieces",)),
    "victorious": BuiltIn(form="state", wording="{} has won", reads=("winners",)),
    "point": BuiltIn(
        form="brackets", parameters=("across", "up"), wording="the point {} across and {} up", fold=lambda *items: items
    ),
    "set": BuiltIn(form="brackets", wording="{}", fold=lambda *items: items),
    "turn number": BuiltIn(
        form="name",
        signatures=(Signature((), ty.WHOLE),),
        wording="the turn number",
        reads=("turn",),
        non_negative="always",
    ),
    "current phase": BuiltIn(form="name", wording="the current phase", reads=("clock",)),
    "active side": BuiltIn(form="name", wording="the active side", reads=("clock",)),
}


def _in_form(form: str) -> Mapping[str, Function]:
    return {function: function for function, row in BUILT_INS.items() if row.form == form}


# The built-ins of each form, by the name that an author writes.
CALLS, NAMES, STATES = _in_form("call"), _in_form("name"), _in_form("state")
