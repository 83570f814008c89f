"""Ordered kinds. Each piece of one has a number, its `pile order`, which nobody sees: the lowest of a set is on top."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from ruledsl.checker import attributes
from ruledsl.checker.scope import Scope
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Problem, Report, Span
from ruledsl.english import plural
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.ruleset import PILE_ORDER
from ruledsl.model.walk import find
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import lines, terms


def with_order(node: dc.Kind, entries: Sequence[dc.Entry], report: Report) -> list[dc.Entry]:
    """The kind with its attribute, and the rule that hides that from the players, if there are any."""
    span = node.name.span
    order = terms.Name(span, PILE_ORDER)
    type = terms.NamedType(span, False, (terms.Name(span, "whole number"),))
    kind = evolve(node, body=(*node.body, dc.Attribute(span, order, type, terms.Quantity(span, "0", None))))
    viewers = [each.viewers.noun for each in find([e for e in entries if isinstance(e, dc.Rule)], lines.Hide)]
    viewers += [terms.Name(span, "side") for each in entries if isinstance(each, dc.Sides)]
    if not viewers:
        if any(isinstance(each, dc.Scenario | dc.Sequence) for each in entries):
            message = "This game has no players from whom to hide the order of these."
            report.error("no-clock", message, span, "Declare them, even if there is only one: `sides: player`.")
        return [kind]
    hide = lines.Hide(
        span, False, (order,), node.name, terms.Selection(span, viewers[0], None, None, (), None, None), None
    )
    return [kind, dc.Rule(span, terms.Name(span, f"order of {plural(node.name.text)}"), (), body=(hide,))]


def _order(scope: Scope, pieces: ex.Expression, span: Span) -> tuple[ex.Variable, ex.Attribute]:
    """A variable for each of `pieces`, and the attribute that orders them."""
    if kinds := ty.kinds_in(pieces.type):
        each = ex.Variable(ty.single(pieces.type), "each of the pile", kinds[0])
        found = attributes.stored(scope, each, terms.Name(span, PILE_ORDER))
        if found and found.subject is each:
            return each, found.attribute
    message = f"This is {ty.describe(pieces.type)}, which has no order of its own."
    raise Problem("wrong-type", message, span, "Declare such pieces with `ordered kind`.")


def _pile(scope: Scope, pile: ex.Expression, span: Span) -> tuple[ex.Variable, ex.Attribute]:
    if not isinstance(pile.type, ty.Several):
        hint = "Name a set, as in `(every chart that is face down)`."
        raise Problem("wrong-type", f"This is {ty.describe(pile.type)}, and a pile is needed.", span, hint)
    return _order(scope, pile, span)


def _orders(pieces: ex.Expression, each: ex.Variable, order: ex.Attribute) -> ex.Collect:
    return ex.Collect(ty.Several(ty.WHOLE), pieces, each, ex.Read(ty.WHOLE, each, order))


def _beyond(end: ex.Function, order: ex.Attribute) -> ex.Apply:
    each = ex.Variable(ty.Piece((order.owner,)), "any in order", order.owner)
    return ex.Apply(ty.WHOLE, end, (_orders(ex.Query(ty.Several(each.type), each, None, None), each, order),))


def top(scope: Scope, count: ex.Expression, pile: ex.Expression, span: Span) -> ex.Apply:
    return ex.Apply(pile.type, "top", (count, pile, _orders(pile, *_pile(scope, pile, span))))


def put(scope: Scope, node: lines.Put) -> st.Change:
    subject = scope.check(node.subject)
    if isinstance(subject.type, ty.Several):
        hint = "Use `for each`, so that it is clear in which order they go."
        raise Problem("wrong-type", "Pieces are put there one at a time.", node.subject.span, hint)
    _, order = _order(scope, subject, node.subject.span)
    return st.Change(subject, order, "set", _beyond("above all" if node.end == "on top" else "below all", order))


def shuffle(scope: Scope, node: lines.Shuffle) -> st.Shuffle:
    pile = scope.check(node.pile)
    each, order = _pile(scope, pile, node.pile.span)
    held = ex.Variable(pile.type, "the pile to shuffle", "pile")
    start, place = (ex.Variable(ty.WHOLE, f"the {name} of the shuffle", name) for name in ("start", "place"))
    left = ex.Query(pile.type, each, held, ex.Compare(ty.YES_NO, ex.Read(ty.WHOLE, each, order), "<", start))
    done = ex.Arithmetic(ty.WHOLE, ex.Apply(ty.WHOLE, "count", (held,)), "-", ex.Apply(ty.WHOLE, "count", (left,)))
    draw = (
        st.Let(place, ex.Arithmetic(ty.WHOLE, start, "+", done), False),
        st.Pick(None, left, (st.Change(each, order, "set", place),)),
    )
    rounds = st.Repeat(ex.Apply(ty.WHOLE, "count", (held,)), None, draw)
    return st.Shuffle(pile, (st.Let(held, pile, False), st.Let(start, _beyond("below all", order), False), rounds))


def check_one_at_a_time(symbols: Symbols) -> None:
    """Each step of a shuffle reads what the one before has done."""
    is_ordered = any(kind.attribute(PILE_ORDER) for kind in symbols.kinds)
    for steps, span in symbols.simultaneous if is_ordered else ():
        if any(name == PILE_ORDER for name, _ in symbols.footprints.of(steps).writes):
            message = "Something in here orders a pile, which can only be done one step after another."
            symbols.report.error("misplaced", message, span, "Shuffle or put before or after these steps.")
