"""Tests: `is`, `is a`, `is one of`, `is in`, `is within` and the comparisons."""

from __future__ import annotations

from contextlib import suppress
from typing import assert_never

from ruledsl.checker import attributes, columns, geometry, places
from ruledsl.checker.conversion import apply, convert
from ruledsl.checker.outlines import has_extent, location
from ruledsl.checker.quantities import as_number, common_unit
from ruledsl.checker.scope import Scope
from ruledsl.diagnostics import Problem, Span, suggestion
from ruledsl.english import with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.boards import Areas
from ruledsl.model.builtins import STATES
from ruledsl.syntax import terms


def subject_of(scope: Scope, node: terms.Test) -> ex.Expression:
    """In `0101 is reef` and `0101 is ship's location`, only what is said of it shows that it is a space."""
    said, board = node.predicate, scope.symbols.board
    if board and isinstance(node.subject, terms.Quantity | terms.Dice) and places.label_of(scope.symbols, node.subject):
        state = said.other if isinstance(said, terms.Comparison) else said.kind if isinstance(said, terms.IsA) else None
        is_state = isinstance(state, terms.Name) and _state(scope, ex.Variable(board.space, ""), state)
        if is_state or isinstance(said, terms.IsIn | terms.IsWithin) or _compares_with_a_space(scope, said):
            return scope.check(node.subject, board.space)
    return scope.check(node.subject)


def _compares_with_a_space(scope: Scope, said: terms.Predicate) -> bool:
    with suppress(Problem):  # it is met again when the whole test is checked
        return isinstance(said, terms.Comparison) and ty.present(scope.check(said.other).type) == ty.Space()
    return False


def test(scope: Scope, subject: ex.Expression, predicate: terms.Predicate, span: Span) -> ex.Expression:
    """`span` covers the subject and the predicate."""
    match predicate:
        case terms.Comparison():
            result = _comparison(scope, subject, predicate, span)
        case terms.IsA():
            result = _is_a(scope, subject, predicate.kind, span)
        case terms.IsAmong():
            result = _is_among(scope, subject, predicate.collection)
        case terms.IsWithin():
            gap = _separation(scope, subject, predicate.centre, span)
            result = _compare_numbers(scope, gap, "<=", scope.check(predicate.reach), span)
        case terms.IsIn():
            result = _is_in(scope, subject, predicate, span)
        case terms.Meets():
            result = geometry.relation(scope, subject, predicate, span)
        case _:
            assert_never(predicate)
    return ex.negation(result) if predicate.negated else result


def _separation(scope: Scope, start: ex.Expression, end: terms.Expression, span: Span) -> ex.Expression:
    """What `within` measures: from edge to edge, if either has an edge."""
    if scope.symbols.tabletop and (has_extent(scope, start) or has_extent(scope, scope.check(end, ty.Point()))):
        return apply(scope, "gap", start, span, (end,))
    return distance(scope, start, end, span)


def distance(scope: Scope, start: ex.Expression, end: terms.Expression, span: Span) -> ex.Expression:
    first = location(scope, start)
    type = ty.present(first.type)
    if not isinstance(type, ty.Point | ty.Space):
        hint = "Use a point, a hex, or a piece that has exactly one of them."
        hint = "To measure from its edge, use `gap`." if type == ty.Shape() else hint
        raise Problem("wrong-type", f"No distance can be measured from {ty.describe(type)}.", span, hint)
    return apply(scope, "distance", first, span, (end,))


def _is_a(scope: Scope, subject: ex.Expression, name: terms.Name, span: Span) -> ex.Expression:
    type = ty.present(subject.type)
    # `ship is a wreck` and `sail is a jib` are good English for a state and a member.
    if not scope.symbols.types.get(name, "kind") and (
        scope.symbols.members(name)
        or columns.state(scope, subject, name)
        or (isinstance(type, ty.Piece | ty.Site) and _state(scope, subject, name))
    ):
        return _comparison(scope, subject, terms.Comparison(name.span, "is", name), span)
    kind = scope.symbols.kind(name)
    kinds = scope.symbols.kinds.overlap(type.kinds, (kind.name,)) if isinstance(type, ty.Piece) else ()
    if not kinds:
        message = f"This is {ty.describe(type)}, which can never be {with_article(kind.name)}."
        raise Problem("wrong-type", message, span, "Test for a kind that lies under it.")
    return ex.is_kind(subject, kinds)


def _is_in(scope: Scope, subject: ex.Expression, node: terms.IsIn, span: Span) -> ex.Expression:
    try:
        return lies_in(scope, subject, node.collection)
    except Problem as problem:
        if problem.diagnostic.code != "unknown-name" or problem.diagnostic.span != node.collection.span:
            raise
        if scope.symbols.maps and isinstance(ty.present(location(scope, subject).type), ty.Space | ty.Point):
            raise
    start = node.span.start + node.span.text.lower().index("in")  # it is a misspelt state, such as `in reserve`
    whole = Span(node.span.source, start, node.span.end)
    return _comparison(scope, subject, terms.Comparison(node.span, "is", terms.Name(whole, whole.text)), span)


def lies_in(scope: Scope, subject: ex.Expression, node: terms.Expression) -> ex.Expression:
    """Whether `subject` is one of a set, or is at one space."""
    is_placed = isinstance(type := ty.present(location(scope, subject).type), ty.Space)
    other = scope.check(node, type)
    if isinstance(ty.present(other.type), ty.Shape):
        hint = "Write `is inside` if all of it must be, or `overlaps` if a part is enough."
        raise Problem("two-readings", "It could be wholly in this, or partly.", node.span, hint)
    if is_placed and not isinstance(other.type, ty.Several):
        return ex.Compare(ty.YES_NO, location(scope, subject), "is", convert(scope, other, type, node.span))
    return _is_among(scope, subject, node)


def _is_among(scope: Scope, subject: ex.Expression, node: terms.Expression) -> ex.Expression:
    if isinstance(node, terms.Listing) and isinstance(ty.present(subject.type), ty.Piece | ty.Site):
        states = [_state(scope, subject, each) if isinstance(each, terms.Name) else None for each in node.items]
        if all(states) and (either := ex.joined("or", *states)):
            return either
    is_listed = isinstance(node, terms.Listing) and ty.present(location(scope, subject).type) == ty.Space()
    collection = scope.check(node, ty.Several(ty.Space() if is_listed else ty.present(subject.type)))
    match collection.type:
        case ty.Several(ty.Piece() | ty.Space() | ty.Edge() | ty.Enumeration() as wanted):
            return ex.Contains(ty.YES_NO, collection, convert(scope, subject, wanted, node.span))
        case ty.Several(ty.Number()):
            return ex.Contains(ty.YES_NO, collection, convert(scope, subject, collection.type.item, node.span))
    hint = "List them in brackets, as in `is one of (red, blue)`. For just one, write `is`."
    raise Problem("wrong-type", f"This is {ty.describe(collection.type)}, but a set is needed.", node.span, hint)


def _state(scope: Scope, piece: ex.Expression, name: terms.Name) -> ex.Expression | None:
    if found := attributes.state(scope, piece, name):
        enumeration = attributes.members_type(found.attribute.type)
        if not enumeration:  # another kind may work out what this one stores
            shared = attributes.is_derived(scope, piece, name) and attributes.attribute(scope, piece, name)
            return shared if shared and shared.type == ty.YES_NO else found.read
        member = ex.Constant(enumeration, found.member)
        if isinstance(found.attribute.type, ty.Several):
            return ex.Contains(ty.YES_NO, found.read, member)
        return ex.Compare(ty.YES_NO, found.read, "is", member)
    if found := attributes.numbered_trait(scope, piece, name):
        return columns.above_zero(found.read)
    if name.key in STATES and isinstance(ty.present(piece.type), ty.Piece):
        return ex.Apply(ty.YES_NO, STATES[name.key], (piece,))
    derived_attribute = attributes.derived_attribute(scope, piece, name)
    return derived_attribute if derived_attribute and derived_attribute.type == ty.YES_NO else None


def _comparison(scope: Scope, left: ex.Expression, node: terms.Comparison, span: Span) -> ex.Expression:
    type = ty.present(left.type)
    name = node.other if isinstance(node.other, terms.Name) else None
    if name and (local := scope.local(name)):
        # After `let pinned = ...`, `unit is pinned` is still about the state, since a piece is no yes or no.
        is_mismatch = isinstance(type, ty.Piece | ty.Site) and not isinstance(
            ty.present(local.type), ty.Piece | ty.Site
        )
        if is_mismatch and node.operator == "is" and (found := _state(scope, left, name)):
            return found
        name = None
    if isinstance(type, ty.Several) and not isinstance(type.item, ty.Enumeration):
        hint = "Say how many of them: `every ship in ... is sound`, `some ship in ...` or `no ship in ...`."
        raise Problem("wrong-type", f"This is {ty.describe(type)}, and a test is about one thing.", span, hint)
    if name and node.operator == "is":
        if isinstance(type, ty.Several) and (holder := columns.holder_of_trait(scope, left, name)):
            return _comparison(scope, holder, node, span)
        if found := columns.state(scope, left, name):
            return found
        if isinstance(type, ty.Piece | ty.Site) and (found := _state(scope, left, name)):
            return found
        if type == scope.symbols.enumerations.get("side") and name.key == "in play":
            return ex.Apply(ty.YES_NO, "takes part", (left,))
        if isinstance(type, ty.Enumeration) and name.key == "victorious":
            return ex.Apply(ty.YES_NO, "victorious", (left,))
        if isinstance(type, ty.Piece) and name.key != "none" and not _names_a_piece(scope, name):
            raise attributes.missing(scope, left, name, as_state=True)
        if isinstance(type, ty.Site) and scope.kinds_of(left) and not _names_a_place(scope, name):
            raise attributes.missing(scope, left, name, as_state=True)
    if isinstance(type, ty.Route) and not (name and name.key == "none"):
        raise Problem("wrong-type", "Routes cannot be compared.", span, "Ask about its `end` or its `cost`.")
    right = scope.check(node.other, type)
    if node.operator == "is" and isinstance(left.type, ty.Maybe) and _is_its_past(left, right):
        neither = ex.joined("and", *(ex.negation(ex.Present(ty.YES_NO, each)) for each in (left, right)))
        return ex.Logic(ty.YES_NO, "or", (ex.Compare(ty.YES_NO, left, "is", right), *filter(None, [neither])))
    if isinstance(type, ty.Number | ty.Distance | ty.Pool) and not isinstance(right.type, ty.Absent):
        return _compare_numbers(scope, left, node.operator, right, span)
    if node.operator != "is" and not (isinstance(type, ty.Enumeration) and type.ordered):
        hint = "Use `is` or `is not`. Only numbers, and statuses declared with `<`, have an order."
        raise Problem("wrong-type", f"One cannot say that {ty.describe(type)} is more or less.", span, hint)
    if isinstance(right.type, ty.Absent) and not isinstance(type, ty.Several):
        if not isinstance(left.type, ty.Maybe):
            raise Problem("wrong-type", "This can never be `none`.", span, "Declare it `optional`, or drop the test.")
        return ex.negation(ex.Present(ty.YES_NO, left))
    other = ty.present(right.type)
    is_listed = node.other.span.end < node.span.end  # it stands in brackets
    if isinstance(type, ty.Several) and type.item == other and not is_listed:
        return ex.Contains(ty.YES_NO, left, right)
    if (
        isinstance(type, ty.Piece)
        and isinstance(other, ty.Piece)
        and scope.symbols.kinds.overlap(type.kinds, other.kinds)
    ):
        return ex.Compare(ty.YES_NO, left, "is", right)
    if isinstance(right, ex.Constant) and type == other == ty.YES_NO:
        return left if right.value else ex.negation(left)
    return ex.Compare(ty.YES_NO, left, node.operator, convert(scope, right, type, node.other.span))


def _is_its_past(*sides: ex.Expression) -> bool:
    """`x is before(x)` says that it has not changed, which is also so if it was and is absent."""
    return any(isinstance(e, ex.Apply) and e.function == "before" and e.arguments[0] in sides for e in sides)


def _names_a_piece(scope: Scope, name: terms.Name) -> bool:
    if scope.subject and attributes.attribute(scope, scope.subject, name):
        return True
    found = scope.symbols.cited.get(name, "value", "fact")
    return found is not None and found not in scope.symbols.owners


def _names_a_place(scope: Scope, name: terms.Name) -> bool:
    """Whether it does, or looks more like a misspelt one than like a state."""
    if name.key == "none" or name.text[-1].isdecimal() or _names_a_piece(scope, name):
        return True
    board = scope.symbols.board
    known = [*places.landmark_names(scope.symbols), *(board.labels if isinstance(board, Areas) else ())]
    return bool(name.key in scope.symbols.labels or places.landmark(scope, name) or suggestion(name.text, known, ""))


def _compare_numbers(
    scope: Scope, left: ex.Expression, operator: str, right: ex.Expression, span: Span
) -> ex.Expression:
    left, right = (as_number(scope, side, span, exact=True) for side in (left, right))
    common_unit(left, right, span)
    return ex.Compare(ty.YES_NO, left, operator, right)
