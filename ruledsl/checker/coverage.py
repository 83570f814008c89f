"""Finds the holes in a table that only a use of it can show: a kind with no heading, or a number past the outer bands.

    roll score = 2d6
    let result = outcome(score)      # an error if the headings stop at 11

Only numbers that are certain to turn up are reported. A key that depends on the position is left to the resolver.
"""

from __future__ import annotations

from ruledsl.checker.scope import Ends, Scope
from ruledsl.diagnostics import Problem, Span
from ruledsl.english import listed, with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import fold, number_of
from ruledsl.model.ruleset import Axis, Band
from ruledsl.model.walk import find


def check_key(scope: Scope, table: str, axis: Axis, key: ex.Expression, span: Span) -> None:
    has_rest = any(heading.test is None for heading in axis.headings)
    labels = [label for heading in axis.headings for label in heading.labels]
    missing: list[str] = []
    if isinstance(axis.key.type, ty.Piece):
        kinds, covered = scope.symbols.kinds, tuple(label for label in labels if isinstance(label, str))
        covered = axis.key.type.kinds if has_rest else covered
        missing = [with_article(kind) for kind in scope.possible(key) if not kinds.is_a(kind, covered)]
    elif not has_rest and (found := ends(scope, key)):
        bands = [label for label in labels if isinstance(label, Band)]
        outside = [end for end in found if not any(_takes(band, end, axis.rounding) for band in bands)]
        missing = [span.text] if outside and found[0] == found[1] else [f"a roll of {end}" for end in outside]
    if missing:
        hint = "Add a heading for it, leave a band open as in `6..`, or end with `otherwise`."
        hint = "Add a heading for it, or give the key a name that is no kind's." if has_rest else hint
        raise Problem("table-hole", f"The table `{table}` has nothing for {listed(missing, 'or')}.", span, hint)


def _takes(band: Band, number: ty.Exact, rounding: str | None) -> bool:
    low, high = number_of(band.low), number_of(band.high)
    return (low is None or low <= number or rounding == "up") and (high is None or number <= high or rounding == "down")


def ends(scope: Scope, expression: ex.Expression) -> Ends | None:
    """The least and the most that `expression` comes to, if fixed numbers and dice alone decide them."""
    if (number := _fixed(scope, expression)) is not None:
        return number, number
    match expression:
        case ex.Variable():
            return scope.rolled.get(expression)
        case ex.Apply(function="total"):
            return ends(scope, expression.arguments[0])
        case (
            ex.Roll(type=ty.Number() as face)
            | ex.Roll(type=ty.Pool(ty.Die(face=ty.Number() as face)))
            | ex.Handle(type=ty.Pool(ty.Die(face=ty.Number() as face)))
        ):
            count = _dice_in(scope, expression)
            if count is not None and face.low is not None and face.high is not None:
                return count * face.low, count * face.high
        # The same roll on both sides would make the two ends depend on each other.
        case ex.Arithmetic(operator="+" | "-") if len(find(expression, ex.Variable)) < 2:
            left, right = ends(scope, expression.left), ends(scope, expression.right)
            if left and right and expression.operator == "+":
                return left[0] + right[0], left[1] + right[1]
            if left and right:
                return left[0] - right[1], left[1] - right[0]
    return None


def _fixed(scope: Scope, expression: ex.Expression) -> ty.Exact | None:
    return number_of(fold(expression, scope.symbols.values))


def _dice_in(scope: Scope, pool: ex.Expression) -> ty.Exact | None:
    """How many dice there are, if that is fixed and they can all show any one face."""
    match pool:
        case ex.Roll():
            count = _fixed(scope, pool.count) if pool.count else 1
            return None if count is None else max(count, 0)
        case ex.Handle(handling="sort") | ex.Handle(handling="reroll", once=True):
            return _dice_in(scope, pool.pool)
        case ex.Handle(handling="keep", selector="highest" | "lowest") if pool.operand:
            rolled, kept = _dice_in(scope, pool.pool), _fixed(scope, pool.operand)
            return None if rolled is None or kept is None else max(min(rolled, kept), 0)
    return None
