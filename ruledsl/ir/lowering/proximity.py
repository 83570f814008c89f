"""Recognises a test that keeps something near a place, so that a loop can start from what is there."""

from __future__ import annotations

from collections.abc import Callable

from attrs import frozen

from ruledsl.ir import nodes as ir
from ruledsl.ir.effects import Effects
from ruledsl.ir.lowering.scope import Lower, Scope
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.walk import walk
from ruledsl.runtime.nearby import _Nearby
from ruledsl.runtime.store import _Store


@frozen
class Bound:
    """`subject` is at most `reach` from `centre`. If it `is_exact`, the test says no more than that."""

    subject: ex.Expression
    centre: ex.Expression
    reach: ex.Expression
    is_exact: bool = False

    def is_fixed(self, effects: Effects, variable: ex.Variable) -> bool:
        """Whether the centre and the reach can be worked out once, before a loop over `variable`."""
        parts = (self.centre, self.reach)
        is_present = not any(isinstance(each.type, ty.Maybe) for each in parts)
        return is_present and effects.is_pure(parts) and variable not in walk(parts)


def of(test: ex.Expression, is_subject: Callable[[ex.Expression], bool], contact: ty.Exact = 0) -> Bound | None:
    """`contact` is at least the gap between two things that are in contact."""
    is_negated = isinstance(test, ex.Not)
    reach: ex.Expression
    match test.operand if isinstance(test, ex.Not) else test:
        case ex.Compare(left=ex.Apply(function="distance" | "gap", arguments=ends), operator=operator, right=reach) if (
            operator in ((">", ">=") if is_negated else ("is", "<", "<=")) and isinstance(reach.type, ty.Number)
        ):
            if not reach.type.whole and ty.present(ends[0].type) == ty.Space():
                return None
            if is_negated and any(isinstance(each.type, ty.Maybe) for each in ends):  # what is absent is not far off
                return None
            is_exact = operator in ("<=", ">")
        case ex.Contains(collection=ex.Apply(function="neighbours", arguments=(centre,)), item=item) if not is_negated:
            ends, reach, is_exact = (item, centre), ex.Constant(ty.WHOLE, 1), False
        case ex.Apply(function="in contact with" | "overlaps" | "crosses" | "inside", arguments=ends) if not is_negated:
            reach, is_exact = ex.Constant(ty.A_LENGTH, contact), False
        case _:
            return None
    pairs = ((own, other) for own, other in (ends, ends[::-1]) if is_subject(own))
    return next((Bound(own, other, reach, is_exact) for own, other in pairs), None)


def _place(variable: ex.Variable, node: ex.Expression) -> str | None:
    """The attribute of `variable` that `node` is, or at which its base stands."""
    match node:
        case ex.Read(subject=subject) if isinstance(ty.present(node.type), ty.Space | ty.Point):
            is_own = (subject.subject if isinstance(subject, ex.Narrow) else subject) == variable
            return node.attribute.name if is_own else None
        case ex.Apply(function="dot" | "footprint"):
            return _place(variable, node.arguments[0])
        case ex.ByKind() if (node.subject.subject if isinstance(node.subject, ex.Narrow) else node.subject) == variable:
            names = {_place(each, reading) for each, reading in node.readings}
            return names.pop() if len(names) == 1 else None
    return None


def pieces(lower: Lower, scope: Scope, variable: ex.Variable, test: ex.Expression) -> ir.Expression | None:
    """The pieces that may pass `test`, from an index."""
    ruleset = scope.ruleset
    bound = of(test, lambda each: bool(_place(variable, each)), 2 * (number_of(ruleset.lengths.step) or 0))
    if not bound or not bound.is_fixed(scope.effects, variable):
        return None
    name = _place(variable, bound.subject)
    if not scope.effects.has_one_type(name) or not all(map(scope.effects.has_one_type, scope.effects.bases)):
        return None
    where = ir.Symbol("class", ty.kinds_in(variable.type)[0]), ir.Symbol("slot", name)
    centre, reach = lower(scope, bound.centre), lower(scope, bound.reach)
    if bound.centre.type == ty.Space():
        return ir.call(_Store._near, *where, scope.graph, centre, reach)
    if bound.centre.type == ty.Point():
        return ir.call(_Nearby._near_points, *where, ir.tuple_of(centre), reach)
    return ir.call(_Nearby._near_shape, *where, centre, reach)
