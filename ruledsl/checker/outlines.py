"""What a piece stands for: its one point or space, or on a table its shape."""

from __future__ import annotations

from collections.abc import Callable

from ruledsl.checker.scope import Scope
from ruledsl.diagnostics import Problem, Span
from ruledsl.english import quoted, with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Kind

_NORTH = ex.Constant(ty.A_DIRECTION, 0)


def _candidates(kind: Kind, fits: Callable[[ty.Type], bool]) -> list[ex.Attribute]:
    """An optional attribute, such as an aim or a goal, gives way to one that the piece always has."""
    found = [each for each in kind.attributes if fits(ty.present(each.type))]
    return [each for each in found if not isinstance(each.type, ty.Maybe)] or found


def location(scope: Scope, expression: ex.Expression) -> ex.Expression:
    """A piece that has exactly one point or space stands for it. Anything else is returned as it is."""
    type = ty.present(expression.type)
    if not isinstance(type, ty.Piece):
        return expression
    kinds = (scope.symbols.kinds[kind] for kind in type.kinds)
    places = [_candidates(kind, lambda each: isinstance(each, ty.Point | ty.Space)) for kind in kinds]
    if any(len(own) != 1 for own in places) or len({(own[0].name, own[0].type) for own in places}) > 1:
        return expression
    return ex.Read(ty.unless_absent(places[0][0].type, expression.type), expression, places[0][0])


def _shapes(kind: Kind) -> list[ex.Attribute]:
    """Those that may be its outline. An optional one gives way to a point that the piece always has."""
    is_placed = any(each.type == ty.Point() for each in kind.attributes)
    shapes = _candidates(kind, lambda each: each == ty.Shape())
    return [each for each in shapes if not (is_placed and isinstance(each.type, ty.Maybe))]


def has_extent(scope: Scope, expression: ex.Expression) -> bool:
    """Whether it is a shape, or may be a piece with a shape or a base."""
    kinds = scope.symbols.kinds.under(ty.kinds_in(expression.type))
    return isinstance(ty.present(expression.type), ty.Shape | ty.Base) or any(
        _shapes(kind) or any(each.type == ty.Base() for each in kind.attributes) for kind in kinds
    )


def _parts(kind: Kind, span: Span) -> tuple[ex.Attribute, ...]:
    """Its shape; or else its point, with any base, and with the direction in which that is turned."""
    if not (found := [_shapes(kind)])[0]:
        found = [_candidates(kind, lambda each: each == ty.Point()), _candidates(kind, lambda each: each == ty.Base())]
        directions = [each for each in kind.attributes if isinstance(each.type, ty.Number) and each.type.wraps]
        found = [*found, directions] if all(found) else found[:1]
    if several := next((each for each in found if each[1:]), None):
        message = (
            f"It is not clear where {with_article(kind.name)} lies: it has {quoted(each.name for each in several)}."
        )
        raise Problem(
            "two-readings", message, span, "Make all but one of them `optional`, or name the one that is meant."
        )
    return tuple(attribute for each in found for attribute in each)


def _outline(piece: ex.Expression, parts: tuple[ex.Attribute, ...]) -> ex.Read | ex.Apply:
    first, *others = (ex.Read(ty.unless_absent(each.type, piece.type), piece, each) for each in parts)
    if ty.present(first.type) == ty.Shape():
        return first
    type = ty.unless_absent(ty.Shape(), first.type)
    if not others:
        return ex.Apply(type, "dot", (first,))
    return ex.Apply(type, "footprint", (first, others[0], others[1] if others[1:] else _NORTH))


def shape_of(scope: Scope, piece: ex.Expression, span: Span) -> ex.Expression | None:
    """Where kinds differ, each gives its own. A piece of a kind with no place has none."""
    kinds, own = scope.symbols.kinds, ty.as_piece(piece.type).kinds
    outlines: dict[str, tuple[ex.Attribute, ...]] = {}  # by the first kind that has all the parts
    for kind in kinds.under(own):
        if (parts := _parts(kind, span)) and all(outlines.get(above) != parts for above in kinds.lineage(kind.name)):
            outlines[kind.name] = parts
    if not outlines:
        return None
    if not all(kinds.is_a(kind, tuple(outlines)) for kind in own):
        piece = ex.Narrow(ty.Maybe(ty.Piece(kinds.topmost(outlines))), piece)
    if len(set(outlines.values())) == 1:
        return _outline(piece, parts=next(iter(outlines.values())))
    variables = (ex.Variable(ty.Piece((kind,)), "this one", kind) for kind in reversed(outlines))  # lower kinds first
    readings = tuple((each, _outline(each, outlines[each.noun or ""])) for each in variables)
    return ex.ByKind(ty.unless_absent(ty.Shape(), piece.type, *(each.type for _, each in readings)), piece, readings)


def base_of(scope: Scope, piece: ex.Expression, span: Span) -> ex.Expression | None:
    """The outline of a piece that may have a base, and has no shape: a shape does not move with its point."""
    kinds = scope.symbols.kinds.under(ty.kinds_in(piece.type))
    return shape_of(scope, piece, span) if kinds and has_extent(scope, piece) and not any(map(_shapes, kinds)) else None
