"""The built-in functions: one row for each, which the passes read in place of testing for its name.

A new one needs its name in `syntax/vocabulary.py`, a row here, and its lowering. The row is enough for the checker,
footprints, the book and `ruledsl check`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Literal

from attrs import frozen

from ruledsl.english import plural
from ruledsl.model import types as ty
from ruledsl.model.boards import Board
from ruledsl.model.expressions import Datum, Function
from ruledsl.runtime import shapes

# The state of a game other than stored attributes, which a built-in can only get as arguments. "clock" is the place
# within a turn (the phase and the active side) or the scenario,
# "turn" is the count of turns, and "past" is the position before the
# last action, in which the arguments are then evaluated.
State = Literal["pieces", "winners", "clock", "turn", "past"]


@frozen
class Signature:
    """No parameter is optional: an absent argument makes the result absent, false or empty."""

    parameters: tuple[ty.Type, ...]
    result: ty.Type


@frozen(kw_only=True)
class BuiltIn:
    """`form` is how it is written: `f(a, b)`, `f`, `piece is f`, `a's f`, `a f b`, only with brackets, or not at all.
    One that `needs` a board, a grid or a table is `written` in that board's words, and so is its `wording`: `{space}`,
    `{spaces}`, `{edge}` and `{edges}` stand for them. In its signatures, hexes stand for the board's spaces.

    Of several `signatures`, the first that accepts the first argument is used. There are none for a state, which takes
    a piece and gives yes or no, or where the types follow from the arguments or the ruleset by a rule in the checker.

    `wording` is a noun phrase, or for a yes or no a clause that opens with its first argument and a verb. It has a `{}`
    for each argument, or one for a list of them all.
    """

    form: Literal["call", "name", "state", "attribute", "relation", "brackets", "implicit"] = "call"
    needs: Literal["board", "grid", "table", "directions"] | None = None  # the last is a grid, or points
    written: str | None = None  # if not as its own name
    parameters: tuple[str, ...] = ()
    signatures: tuple[Signature, ...] = ()
    wording: str
    reads: tuple[State, ...] = ()  # besides what its arguments read
    is_partial: bool = False  # for one with no signature: whether it has no result for some arguments
    can_fail: bool = False  # whether it can raise an error although its arguments are present and well typed
    non_negative: Literal["always", "if any argument is", "if all arguments are"] | None = None
    fold: Callable[..., Datum] | None = None  # its result for constant arguments, if the compiler is to compute it

    @property
    def can_be_absent(self) -> bool:
        """Whether the result can be absent although every argument is present."""
        if self.is_partial or "past" in self.reads:
            return True
        return any(isinstance(each.result, ty.Maybe) for each in self.signatures)


_SPACE, _EDGE, _POINT, _SHAPE = ty.Space(), ty.Edge(), ty.Point(), ty.Shape()


def _along_a_line(written: str, wording: str, item: ty.Site) -> BuiltIn:
    signature = Signature((_SPACE, _SPACE), ty.Several(item))
    return BuiltIn(needs="grid", written=written, parameters=("from", "to"), signatures=(signature,), wording=wording)


def _attribute(owner: ty.Type, written: str, result: ty.Type, wording: str) -> BuiltIn:
    """In the signature of a route's attribute, any route and any unit of cost will do."""
    needs: Literal["board", "grid"] = "grid" if owner == _SPACE else "board"
    signatures, is_number = (Signature((owner,), result),), isinstance(result, ty.Number)
    return BuiltIn(
        form="attribute",
        needs=needs,
        written=written,
        signatures=signatures,
        wording=wording,
        non_negative="always" if is_number else None,
    )


def _shape(parameters: Mapping[str, ty.Type], wording: str, fold: Callable[..., Datum]) -> BuiltIn:
    signatures = (Signature(tuple(parameters.values()), _SHAPE),)
    return BuiltIn(needs="table", parameters=tuple(parameters), signatures=signatures, wording=wording, fold=fold)


def _relation(wording: str) -> BuiltIn:
    signatures = (Signature((_SHAPE, _SHAPE), ty.YES_NO),)
    return BuiltIn(form="relation", needs="table", signatures=signatures, wording=wording)


def _measure(parameters: tuple[str, str], wording: str) -> BuiltIn:
    signatures = (Signature((_SHAPE, _SHAPE), ty.Distance()),)
    return BuiltIn(needs="table", parameters=parameters, signatures=signatures, wording=wording, non_negative="always")


def _moved(wording: str, aim: str = "other", type: ty.Type = _SHAPE) -> BuiltIn:
    """The length may be a distance too, which is not rounded first. If a piece with a base moves towards something or
    away from it, the checker adds that base as a fourth argument."""
    signatures = (Signature((_POINT, type, ty.A_LENGTH), _POINT),)
    return BuiltIn(needs="table", parameters=("start", aim, "length"), signatures=signatures, wording=wording)


_ROUTE = ty.Route("")
BUILT_INS: Mapping[Function, BuiltIn] = {
    "distance": BuiltIn(
        parameters=("from", "to"),
        signatures=(
            Signature((ty.Space(), ty.Space()), ty.Number(ty.HEXES)),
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
        signatures=(Signature((ty.Space(),), ty.Several(ty.Space())),),
        wording="the {spaces} adjacent to {}",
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
    "active side": BuiltIn(form="name", wording="the active side", reads=("clock",), is_partial=True),
    "opponent": BuiltIn(parameters=("side",), wording="the opponent of {}"),
    "takes part": BuiltIn(form="implicit", wording="{} is in play", reads=("clock",)),
    "in scenario": BuiltIn(form="implicit", wording="{} is being played", reads=("clock",)),
    "first": BuiltIn(parameters=("set",), wording="the first of {}", is_partial=True),
    # Piles. The last argument of each has the `pile order` of the pieces concerned, which for `top` are the pile's.
    "top": BuiltIn(parameters=("count", "pile"), wording="the top {} of {}"),
    "above all": BuiltIn(form="implicit", wording="a place above {}"),  # the lowest less 1
    "below all": BuiltIn(form="implicit", wording="a place below {}"),  # the highest plus 1
    # Boards
    "edge": BuiltIn(
        needs="board",
        written="{edge}",
        parameters=("first", "second"),
        signatures=(Signature((_SPACE, _SPACE), ty.Maybe(_EDGE)),),
        wording="the {edge} between {} and {}",
    ),
    "neighbour": BuiltIn(
        needs="grid",
        parameters=("from", "direction"),
        signatures=(Signature((_SPACE, ty.AN_ANGLE), ty.Maybe(_SPACE)),),
        wording="the {space} adjacent to {} in the direction {}",
    ),
    "bearing": BuiltIn(
        needs="directions",
        parameters=("from", "to"),
        signatures=(
            Signature((_SPACE, _SPACE), ty.Maybe(ty.A_DIRECTION)),
            Signature((_POINT, _POINT), ty.Maybe(ty.A_DIRECTION)),
        ),
        wording="the bearing from {} to {}",
        non_negative="always",
    ),
    "row": _attribute(_SPACE, "row", ty.WHOLE, "the row of {}"),
    "column": _attribute(_SPACE, "column", ty.WHOLE, "the column of {}"),
    "spaces of edge": _attribute(_EDGE, "{spaces}", ty.Several(_SPACE), "the {spaces} on either side of {}"),
    "spaces between": _along_a_line("{spaces} between", "the {spaces} between {} and {}", _SPACE),
    "spaces alongside": _along_a_line("{spaces} alongside", "the {spaces} alongside the line from {} to {}", _SPACE),
    "spaces at corners": _along_a_line(
        "{spaces} at corners", "the {spaces} that the line from {} to {} touches at a corner", _SPACE
    ),
    "spaces left of": _along_a_line(
        "{spaces} left of", "the {spaces} that the line from {} to {} touches on its left", _SPACE
    ),
    "spaces right of": _along_a_line(
        "{spaces} right of", "the {spaces} that the line from {} to {} touches on its right", _SPACE
    ),
    "edges crossed": _along_a_line("{edges} crossed", "the {edges} that the line from {} to {} crosses", _EDGE),
    "edges along": _along_a_line("{edges} along", "the {edges} along which the line from {} to {} runs", _EDGE),
    # Routes
    "start of route": _attribute(_ROUTE, "start", _SPACE, "the start of {}"),
    "end of route": _attribute(_ROUTE, "end", _SPACE, "the end of {}"),
    "cost of route": _attribute(_ROUTE, "cost", ty.WHOLE, "the cost of {}"),
    "spaces of route": _attribute(_ROUTE, "{spaces}", ty.Several(_SPACE), "the {spaces} that {} enters"),
    "edges of route": _attribute(_ROUTE, "{edges}", ty.Several(_EDGE), "the {edges} that {} crosses"),
    # The table
    "circle": _shape(
        {"centre": _POINT, "radius": ty.A_LENGTH}, "the circle about {} whose radius is {}", shapes._circle
    ),
    "rectangle": _shape(
        {"corner": _POINT, "opposite corner": _POINT}, "the rectangle from {} to {}", shapes._rectangle
    ),
    "polygon": _shape({"corners": _POINT}, "a polygon with the corners {}", shapes._polygon),  # three or more, fixed
    "line": _shape({"from": _POINT, "to": _POINT}, "the line from {} to {}", shapes._line),
    "dot": BuiltIn(form="implicit", signatures=(Signature((_POINT,), _SHAPE),), wording="{}", fold=shapes._dot),
    "footprint": BuiltIn(
        form="implicit",
        signatures=(Signature((_POINT, ty.Base(), ty.AN_ANGLE), _SHAPE),),
        wording="a base at {}, which is {} and faces {}",
    ),
    "gap": _measure(("first", "second"), "the gap between {} and {}"),
    "length inside": _measure(("line", "shape"), "the length of {} that lies inside {}"),
    "inside": _relation("{} is wholly inside {}"),
    "in contact with": _relation("{} is in contact with {}"),
    "overlaps": _relation("{} overlaps {}"),
    "crosses": _relation("{} crosses {}"),
    "towards": _moved("the point reached from {} towards {} after {}"),
    "away from": _moved("the point reached from {} directly away from {} after {}"),
    "onwards": _moved("the point reached from {} in the direction of {} after {}", "direction", ty.AN_ANGLE),
}
MOVES = ("towards", "away from", "onwards")


def _in_form(form: str) -> Mapping[str, Function]:
    return {function: function for function, row in BUILT_INS.items() if row.form == form and not row.needs}


# The built-ins of each form that every ruleset has, by the name that an author writes.
CALLS, NAMES, STATES = _in_form("call"), _in_form("name"), _in_form("state")


def in_words_of(board: Board | None, template: str) -> str:
    """A built-in's name or wording on this board. Each `{}` stays."""
    space, edge = (board.space, board.edge) if board else (ty.Space(), ty.Edge())
    words = {"space": space.noun, "spaces": plural(space.noun), "edge": edge.noun, "edges": plural(edge.noun)}
    return re.sub(r"\{(\w+)\}", lambda found: words[found[1]], template)


def spelling(board: Board | None, function: Function) -> str:
    """What an author writes for it."""
    return in_words_of(board, BUILT_INS[function].written or function)
