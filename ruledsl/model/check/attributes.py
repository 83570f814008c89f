"""Finds a piece's attribute by its own name (`ship's state`) or by one of its states (`ship is damaged`).

An attribute that only some kinds under the piece's have can still be named. For the others it is absent.
"""

from __future__ import annotations

from collections.abc import Callable

from ruledsl.classes import frozen
from ruledsl.diagnostics import AlreadyReported, Problem, suggestion
from ruledsl.english import quoted
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.check import dice
from ruledsl.model.check.conversion import narrow
from ruledsl.model.check.scope import Scope
from ruledsl.model.check.symbols import member_of
from ruledsl.model.ruleset import Kinds
from ruledsl.syntax.terms import Name, name_key


@frozen
class Found:
    """`subject` is narrowed to the kinds that have the attribute. `member` is the state that named it."""

    subject: ex.Expression
    attribute: ex.Attribute
    member: str | None = None

    @property
    def read(self) -> ex.Read:
        return ex.Read(ty.unless_absent(self.attribute.type, self.subject.type), self.subject, self.attribute)


def members_type(type: ty.Type) -> ty.Enumeration | None:
    inner = ty.single(type)
    return inner if isinstance(inner, ty.Enumeration) else None


def stored(scope: Scope, piece: ex.Expression, name: Name) -> Found | None:
    key = name.key
    return _search(scope, piece, name, lambda attribute: name_key(attribute.name) == key)


def state(scope: Scope, piece: ex.Expression, name: Name) -> Found | None:
    def has_state(attribute: ex.Attribute) -> bool:
        if isinstance(attribute.type, ty.YesNo):
            return name_key(attribute.name) == name.key
        return (enumeration := members_type(attribute.type)) is not None and member_of(enumeration, name) is not None

    found = _search(scope, piece, name, has_state)
    enumeration = found and members_type(found.attribute.type)
    return Found(found.subject, found.attribute, member_of(enumeration, name)) if found and enumeration else found


def _search(scope: Scope, piece: ex.Expression, name: Name, fits: Callable[[ex.Attribute], bool]) -> Found | None:
    kinds = scope.symbols.kinds
    own, shown = ty.as_piece(piece.type).kinds, scope.kinds_of(piece)
    holders = _holders(kinds, shown, fits)
    attributes = [attribute for found in holders.values() for attribute in found]
    if not attributes:
        return None
    first = attributes[0]
    for other in attributes:
        if not _is_alike(other, first):
            readings = quoted((f"{each.owner}'s {each.name}" for each in (first, other)), "or")
            hint = "Name the attribute, or first test the kind with `is a`."
            raise Problem("two-readings", f"`{name.text}` could be about {readings}.", name.span, hint)
    if shown != own and not isinstance(piece, ex.Variable):  # a step may have put another piece there since the test
        holders = _holders(kinds, own, lambda each: _is_alike(each, first))
    if first.is_counter:  # the longest track's range holds every count
        counters = (kind.attribute(first.name) for kind in kinds.under(tuple(holders)))
        first = max((first, *filter(None, counters)), key=lambda each: getattr(each.type, "high", 0))
    return Found(narrow(scope, piece, tuple(holders)), first)


def _holders(
    kinds: Kinds, among: tuple[str, ...], fits: Callable[[ex.Attribute], bool]
) -> dict[str, list[ex.Attribute]]:
    """The topmost kinds that have a fitting attribute. Those below them only inherit it."""
    holders: dict[str, list[ex.Attribute]] = {}
    for kind in kinds.under(among):
        if holders.keys().isdisjoint(kinds.lineage(kind.name)) and (found := list(filter(fits, kind.attributes))):
            holders[kind.name] = found
    return holders


def _is_alike(one: ex.Attribute, other: ex.Attribute) -> bool:
    return one.name == other.name and (one.type == other.type or (one.is_counter and other.is_counter))


def derived(scope: Scope, piece: ex.Expression, name: Name) -> ex.Expression | None:
    symbols = scope.symbols
    found = symbols.cited.get(name, "value")
    owner = symbols.owners.get(found or "")
    if not found or not owner or not symbols.kinds.overlap(scope.kinds_of(piece), (owner,)):
        return None
    subject = narrow(scope, piece, (owner,))
    type = symbols.settle(found, name.span, symbols.values).type
    return dice.permitted(
        scope, ex.Consult(ty.unless_absent(type, subject.type), "value", found, (subject,)), name.span
    )


def attribute(scope: Scope, piece: ex.Expression, name: Name) -> ex.Expression | None:
    found = stored(scope, piece, name)
    return found.read if found else derived(scope, piece, name)


def missing(scope: Scope, piece: ex.Expression, name: Name, *, as_state: bool = False) -> Exception:
    """The error for an attribute or a state that `piece` does not have."""
    symbols = scope.symbols
    if name.key in symbols.broken:
        return AlreadyReported()
    kinds = symbols.kinds.under(scope.kinds_of(piece))
    own = dict.fromkeys(each for kind in kinds for each in kind.attributes)
    names = [each.name for each in own if not as_state or each.type == ty.YES_NO]
    names += [
        value
        for value, owner in symbols.owners.items()
        if any(symbols.kinds.is_a(kind.name, (owner,)) for kind in kinds)
        if not as_state or value not in symbols.values or symbols.values[value].type == ty.YES_NO
    ]
    if as_state:
        names += [member for each in own if (among := members_type(each.type)) for member in among.members]
    names = list(dict.fromkeys(names))
    hint = f"It has {quoted(names[:12])}." if names else "Declare it under the `kind` line."
    if as_state and symbols.types.get(name, "kind"):
        hint = f"To test its kind, write `is a {name.text}`."
    subject = ty.describe(ty.Piece(scope.kinds_of(piece)))
    message = f"{subject[0].upper()}{subject[1:]} {'cannot be' if as_state else 'has no'} `{name.text}`."
    return Problem("unknown-attribute", message, name.span, suggestion(name.text, names, hint))
