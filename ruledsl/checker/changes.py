"""Statements that change a piece: `ship damaged`, `ship's hull -= 1 for this turn`, `create`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from ruledsl.checker import attributes, columns, periods, places
from ruledsl.checker.conversion import fitted, required, within_range
from ruledsl.checker.expressions import one_of_them
from ruledsl.checker.scope import Scope
from ruledsl.diagnostics import AlreadyReported, Problem
from ruledsl.english import quoted, with_article
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import Kind
from ruledsl.syntax import lines, terms

E = TypeVar("E", bound=ex.Expression)


def place(scope: Scope, node: terms.Expression) -> tuple[ex.Expression, ex.Attribute]:
    """The piece or pieces, and the stored attribute, that `node` names."""
    match node:
        case terms.Possessive():
            subject, name = scope.check(node.owner), node.name
            if columns.profile_of(scope, ty.single(subject.type)):
                hint = "Work the number out in a `value`, which rules can adjust."
                raise Problem("not-stored", f"`{node.span.text}` is in a profile, and never changes.", node.span, hint)
            piece = one_of_them(subject, node.owner)
        case terms.Name() if scope.subject and not scope.local(node):
            subject = piece = scope.subject
            name = node
        case terms.Name() if node.key not in (*scope.locals, *scope.symbols.cited.entries):
            hint = "To name a result, start with `let` or `roll`."
            if any(terms.name_key(each.name) == node.key for kind in scope.symbols.kinds for each in kind.attributes):
                hint = attributes.owner_hint(scope, node, "'s")
            if (first := node.key.partition(" "))[0].removesuffix("s") in scope.locals and first[2]:
                hint = f"Write `{first[0].removesuffix('s')}'s {first[2]}`."
            scope.symbols.unknown(node, "value", (), hint)
        case _:
            scope.check(node)
            hint = "Only an attribute can be changed, as in `ship's hull`. A value is adjusted by a line of a rule."
            raise Problem("not-stored", f"`{node.span.text}` cannot be changed.", node.span, hint)
    found = attributes.stored(scope, piece, name)
    if not found:
        raise _not_stored(scope, piece, name, as_state=False)
    return _subject(subject, piece, found), found.attribute


def own_place(scope: Scope, node: terms.Expression, otherwise: str) -> tuple[ex.Variable, ex.Attribute]:
    """As `place`, for the piece of an example, which is of just its kind: its counter has its own track's range.
    `otherwise` is the message if `node` names no such piece."""
    piece, attribute = place(scope, node)
    if not isinstance(piece, ex.Variable):
        raise Problem("not-constant", otherwise, node.span, "Name the piece.")
    return piece, scope.symbols.kinds[ty.as_piece(piece.type).kinds[0]].attribute(attribute.name) or attribute


def _not_stored(scope: Scope, piece: ex.Expression, name: terms.Name, *, as_state: bool) -> Exception:
    if attributes.is_derived(scope, piece, name) or (not as_state and attributes.attribute(scope, piece, name)):
        message = f"`{name.text}` is worked out, not stored, so it cannot be changed."
        return Problem("not-stored", message, name.span, "Change what it is worked out from.")
    return attributes.missing(scope, piece, name, as_state=as_state)


def _subject(subject: ex.Expression, piece: ex.Expression, found: attributes.Found) -> ex.Expression:
    """`subject` without the pieces that lack the attribute."""
    if subject is piece:
        return found.subject
    if found.subject is piece:
        return subject
    item = ty.as_piece(found.subject.type)
    return ex.Query(ty.Several(item), ex.Variable(item, "each one", item.kinds[0]), subject, None)


def tally(scope: Scope, node: lines.Assign, result: ex.Variable) -> st.Tally:
    if node.duration or node.restore or (node.operator != "=" and not isinstance(result.type, ty.Number)):
        hint = "Set it with `=`, or add to a number with `+=`."
        raise Problem("wrong-type", "The result of an event cannot be changed this way.", node.span, hint)
    operation = {"=": "set", "+=": "add", "-=": "subtract"}[node.operator]
    return st.Tally(result, operation, required(scope, node.value, result.type))


def assign(scope: Scope, node: lines.Assign) -> st.Change:
    subject, attribute = place(scope, node.target)
    if node.operator == "=":
        value = required(scope, node.value, attribute.type)
        within_range(value, attribute.type, node.value.span)
        return _change(scope, node, subject, attribute, "set", value)
    if not isinstance(attribute.type, ty.Number | ty.Several):
        what = "optional" if isinstance(attribute.type, ty.Maybe) else ty.describe(attribute.type)
        message = f"`{attribute.name}` is {what}, so nothing can be added to it or taken from it."
        raise Problem("wrong-type", message, node.span, "Set it with `=`.")
    value = required(scope, node.value, attribute.type)
    return _change(scope, node, subject, attribute, "add" if node.operator == "+=" else "subtract", value)


def as_one_name(scope: Scope, node: lines.Become) -> terms.Name | None:
    """`morale check` is read as a piece and a state if both words are names. Unless they are a piece and its state
    here, they may be one name: an event's, or that of a state of the implicit subject."""
    if not isinstance(first := node.subject, terms.Name) or node.negated:
        return None
    whole = terms.Name(first.span.to(node.state.span), f"{first.text} {node.state.text}")
    if not is_event(scope, whole) and not (scope.subject and attributes.has_state(scope, scope.subject, whole)):
        return None
    with suppress(Problem):
        if attributes.has_state(scope, one_of_them(scope.check(first), first), node.state):
            return None
    return whole


def become(scope: Scope, node: lines.Become) -> st.Change:
    if isinstance(node.subject, terms.Name) and not scope.local(node.subject) and is_event(scope, node.subject):
        hint = "Change an attribute, as in `ship's position = goal`, or raise an event, as in `collision(ship)`."
        raise Problem("wrong-sort", f"`{node.subject.text}` is not a piece.", node.subject.span, hint)
    if isinstance(node.subject, terms.Name) and _is_imperative(scope, node.subject, node.state):
        states = (member for each in scope.symbols.enumerations.values() for member in each.members)
        state = next((each for each in states if each.startswith(node.subject.key[:4])), "damaged")
        hint = f"Name the piece first, and then its new state: `{node.state.text} {state}`."
        raise Problem("unknown-name", f"Nothing is called `{node.subject.text}` here.", node.subject.span, hint)
    if node.subject:
        subject = scope.check(node.subject)
    elif scope.subject:
        subject = scope.subject
    elif scope.symbols.members(node.state) or any(kind.attribute(node.state.text) for kind in scope.symbols.kinds):
        pieces = attributes.named_pieces(scope).items()
        able = [f"{key} {node.state.text}" for key, each in pieces if attributes.has_state(scope, each, node.state)]
        hint = f"Say which piece, as in {quoted(able[:3] or [f'ship {node.state.text}'], 'or')}."
        raise Problem("no-subject", f"This does not say what becomes `{node.state.text}`.", node.span, hint)
    else:
        hint = "A step is an event, or a piece and its new state, as in `ship damaged`."
        scope.symbols.unknown(node.state, "event", scope.symbols.cited.names("event"), hint)
    piece = one_of_them(subject, node.subject or node)
    found = attributes.state(scope, piece, node.state)
    if not found and (trait := attributes.numbered_trait(scope, piece, node.state)):
        if not node.negated:
            hint = f"Set it, as in `ship's {node.state.text} = 2`."
            raise Problem("bad-trait", f"`{node.state.text}` takes one number.", node.span, hint)
        zero = ex.Constant(ty.without_bounds(trait.attribute.type), 0)
        return _change(scope, node, _subject(subject, piece, trait), trait.attribute, "set", zero)
    if not found:
        raise _not_stored(scope, piece, node.state, as_state=True)
    attribute, subject = found.attribute, _subject(subject, piece, found)
    if isinstance(attribute.type, ty.Several):
        value = ex.Constant(attribute.type, (found.member,))
        return _change(scope, node, subject, attribute, "subtract" if node.negated else "add", value)
    if found.member and node.negated:
        message = f"This does not say what its {attribute.name} becomes instead."
        raise Problem("wrong-type", message, node.span, "Name the new state. `not` is for a yes or no, or a trait.")
    value = ex.Constant(ty.present(attribute.type), found.member or not node.negated)
    return _change(scope, node, subject, attribute, "set", value)


def is_event(scope: Scope, name: terms.Name) -> bool:
    return scope.symbols.cited.get(name, "action", "event") is not None


def _is_imperative(scope: Scope, verb: terms.Name, noun: terms.Name) -> bool:
    """Whether it reads as a verb and its object, as in `sink ship`."""

    def is_known(name: terms.Name) -> bool:
        symbols = scope.symbols
        own: object = scope.subject and attributes.attribute(scope, scope.subject, name)
        own = own or places.label_of(symbols, name) or places.landmark(scope, name)
        return bool(own or name.key in (*scope.locals, *symbols.cited.entries, *symbols.types.entries, *symbols.broken))

    return not is_known(verb) and is_known(noun) and not scope.symbols.members(verb) and " " not in verb.key


def _change(
    scope: Scope,
    node: lines.Assign | lines.Become,
    subject: ex.Expression,
    attribute: ex.Attribute,
    operation: str,
    value: ex.Expression,
) -> st.Change:
    type = ty.present(attribute.type)
    status = type if isinstance(type, ty.Enumeration) and type.ordered else None
    if node.restore and not status:
        raise Problem("restore", f"`{attribute.name}` can move either way already.", node.span, "Leave out `restore`.")
    if status and not node.restore:
        operation = "worsen"
        if value == ex.Constant(attribute.type, status.members[0] if attribute.type == status else None):
            message = f"`{attribute.name}` only ever moves right, so this does nothing."
            raise Problem("restore", message, node.span, f"To move it back, write `restore {node.span.text}`.")
    lowers = operation == "subtract" and (number_of(value) or 0) >= 0
    if attribute.is_counter and (not lowers or node.duration):
        hint = "Raise it with the track's action, so that its steps happen. `-=` can lower it for good."
        raise Problem("not-stored", f"`{attribute.name}` belongs to a track.", node.span, hint)
    if attribute.is_counter and not isinstance(value, ex.Constant):
        value = fitted(value, ty.Number(low=0), node.span)  # or subtracting a negative number would raise it
    if node.duration and isinstance(type, ty.Piece):
        hint = "Change it for good, and change it back with `when turn ends`."
        raise Problem("misplaced", "A reference to a piece cannot be changed for a time.", node.duration.span, hint)
    if node.duration and isinstance(type, ty.Several) and type.repeats:
        hint = "Change it for good, and change it back with `when turn ends`."
        raise Problem("misplaced", "A list with repeats cannot be changed for a time.", node.duration.span, hint)
    return st.Change(subject, attribute, operation, value, _duration(scope, node.duration) if node.duration else None)


def _duration(scope: Scope, node: lines.Duration) -> st.Duration:
    count: ex.Expression = ex.Constant(ty.WHOLE, 1)
    if node.count:
        within_range(count := required(scope, node.count, ty.WHOLE), ty.Number(low=1), node.count.span)
    return st.Duration(count, periods.period(scope.symbols, node.period, node, is_counted=number_of(count) != 1))


def create(scope: Scope, node: lines.Create) -> st.Create:
    def value(setting: terms.Expression, type: ty.Type) -> ex.Expression:
        return fitted(required(scope, setting, type), type, setting.span)

    kind = concrete_kind(scope, node.kind)
    variable = scope.fresh(node.called, ty.Piece((kind.name,))) if node.called else None
    return st.Create(kind.name, variable, settings(scope, kind, node.settings, node, value))


def concrete_kind(scope: Scope, name: terms.Name) -> Kind:
    kind = scope.symbols.kind(name)
    if kind.abstract:
        choices = quoted((each.name for each in scope.symbols.kinds.concrete((kind.name,))), "or")
        message = f"`{kind.name}` is abstract: no piece is just {with_article(kind.name)}."
        raise Problem("abstract-kind", message, name.span, f"Use {choices}." if choices else "Declare a kind under it.")
    return kind


def settings(
    scope: Scope,
    kind: Kind,
    nodes: Sequence[lines.Setting],
    whole: terms.Node,
    value: Callable[[terms.Expression, ty.Type], E],
) -> tuple[tuple[ex.Attribute, E], ...]:
    """The `with` part of a new piece, which must give every attribute that has no default."""
    given: dict[ex.Attribute, E] = {}
    own = {terms.name_key(attribute.name): attribute for attribute in kind.attributes}
    for node in nodes:
        if node.name.key not in own:
            raise _not_stored(scope, ex.Variable(ty.Piece((kind.name,)), kind.name), node.name, as_state=False)
        attribute = own[node.name.key]
        if attribute in given:
            raise Problem(
                "duplicate-name", f"`{attribute.name}` is given twice.", node.name.span, "Remove one of them."
            )
        given[attribute] = value(node.value, attribute.type)
    if lacking := [each.name for each in kind.attributes if each.default is None and each not in given]:
        if any(terms.name_key(name) in scope.symbols.broken for name in lacking):
            raise AlreadyReported
        message = f"This {kind.name} needs its {quoted(lacking)}."
        raise Problem("missing-attribute", message, whole.span, f"Add `{lacking[0]} = ...` after `with`.")
    return tuple(given.items())
