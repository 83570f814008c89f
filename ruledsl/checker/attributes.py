"""Finds a piece's attribute by its own name (`ship's state`) or by one of its states (`ship is damaged`).

An attribute that only some kinds under the piece's have can still be named. For the others it is absent.
A space, an edge and a route have attributes too.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from attrs import frozen

from ruledsl.checker import columns, dice
from ruledsl.checker.boards import on_board
from ruledsl.checker.conversion import narrow
from ruledsl.checker.scope import Scope
from ruledsl.checker.symbols import member_of
from ruledsl.diagnostics import AlreadyReported, Problem, suggestion
from ruledsl.english import listed, plural, possessive, quoted, with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.boards import Grid
from ruledsl.model.builtins import BUILT_INS, spelling
from ruledsl.model.ruleset import Kinds
from ruledsl.syntax.terms import Name, name_key
from ruledsl.syntax.vocabulary import cost_of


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


def _gives_state(name: Name, attribute: ex.Attribute) -> bool:
    if isinstance(attribute.type, ty.YesNo):
        return name_key(attribute.name) == name.key
    return (enumeration := members_type(attribute.type)) is not None and member_of(enumeration, name) is not None


def has_state(scope: Scope, piece: ex.Expression, name: Name) -> bool:
    return bool(_holders(scope.symbols.kinds, scope.kinds_of(piece), partial(_gives_state, name)))


def numbered_trait(scope: Scope, piece: ex.Expression, name: Name) -> Found | None:
    return _search(scope, piece, name, lambda each: bool(each.trait_of) and name_key(each.name) == name.key)


def state(scope: Scope, piece: ex.Expression, name: Name) -> Found | None:
    found = _search(scope, piece, name, partial(_gives_state, name))
    enumeration = found and members_type(found.attribute.type)
    return Found(found.subject, found.attribute, member_of(enumeration, name)) if found and enumeration else found


def _search(scope: Scope, piece: ex.Expression, name: Name, fits: Callable[[ex.Attribute], bool]) -> Found | None:
    kinds = scope.symbols.kinds
    own, shown = ty.kinds_in(piece.type) or scope.kinds_of(piece), scope.kinds_of(piece)
    holders = _holders(kinds, shown, fits)
    attributes = [attribute for found in holders.values() for attribute in found]
    if not attributes:
        return None
    first = attributes[0]
    for other in attributes:
        if not _is_alike(other, first):
            raise _two_readings(name, [(each.owner, each.name) for each in (first, other)])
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


def attribute(scope: Scope, piece: ex.Expression, name: Name) -> ex.Expression | None:
    """The stored or derived attribute. Where the kinds of `piece` have different ones, each gives its own."""
    if isinstance(ty.present(piece.type), ty.Enumeration):
        return columns.read(scope, piece, name)
    symbols, kinds = scope.symbols, scope.kinds_of(piece)
    holders = _holders(symbols.kinds, kinds, lambda each: name_key(each.name) == name.key)
    stores = [found[0] for found in holders.values()]
    formulas = [
        value
        for value in _formulas(scope, piece, name)
        if not all(
            symbols.kinds.is_a(k, tuple(holders)) for k in symbols.kinds.overlap(kinds, (symbols.owners[value],))
        )
        # In a platoon's `price = total(units' price)`, a platoon may be a unit. What is stored is meant.
        if not (stores and value in symbols.resolving)
    ]
    if not stores and not formulas[1:]:
        return derived_attribute(scope, piece, name) or _built_in(scope, piece, name)
    if formulas or not all(_is_alike(each, stores[0]) for each in stores):
        readings: list[tuple[ex.Variable, ex.Read | ex.Consult]] = [
            *((each := _one_of(kind), ex.Read(found[0].type, each, found[0])) for kind, found in holders.items()),
            *((each := _one_of(symbols.owners[value]), _consult(scope, each, value, name)) for value in formulas),
        ]
        if type := symbols.kinds.common_type([reading.type for _, reading in readings]):
            subject = narrow(scope, piece, tuple(each.noun or "" for each, _ in readings))
            storing = narrow(scope, piece, tuple(holders)) if holders else subject  # `is none` may be asked of it
            return ex.ByKind(ty.unless_absent(type, subject.type, storing.type), subject, tuple(readings))
        if not stores:
            raise _two_readings(name, [(symbols.owners[value], name.text) for value in formulas])
    found = stored(scope, piece, name)
    return found.read if found else None


def _built_ins(scope: Scope, owner: ex.Expression) -> dict[str, ex.Function]:
    board, type = scope.symbols.board, ty.present(owner.type)
    rows = ((function, row) for function, row in BUILT_INS.items() if row.form == "attribute")
    return {
        spelling(board, function): function
        for function, row in rows
        if isinstance(type, row.signatures[0].parameters[0].__class__)
        and (row.needs != "grid" or isinstance(board, Grid))
    }


def _built_in(scope: Scope, owner: ex.Expression, name: Name) -> ex.Apply | None:
    if isinstance(ty.present(owner.type), ty.Piece) or not (function := _built_ins(scope, owner).get(name.key)):
        return None
    type = on_board(scope.symbols, BUILT_INS[function].signatures[0].result)
    if function == "cost of route" and isinstance(route := ty.present(owner.type), ty.Route):
        type = scope.symbols.resolve(cost_of(route.way), name.span, scope.symbols.values).type
    return ex.Apply(ty.unless_absent(type, owner.type), function, (owner,))


def derived_attribute(scope: Scope, piece: ex.Expression, name: Name) -> ex.Expression | None:
    """The derived attribute, whatever other kinds store under its name."""
    formulas = _formulas(scope, piece, name)
    if formulas[1:]:
        return attribute(scope, piece, name)
    return _consult(scope, piece, formulas[0], name) if formulas else None


def is_derived(scope: Scope, piece: ex.Expression, name: Name) -> bool:
    return bool(_formulas(scope, piece, name))


def has(scope: Scope, piece: ex.Expression, name: Name) -> bool:
    """Whether `piece` may have it, stored or derived."""
    kinds = scope.symbols.kinds.under(scope.kinds_of(piece))
    return is_derived(scope, piece, name) or any(name_key(e.name) == name.key for k in kinds for e in k.attributes)


def _formulas(scope: Scope, piece: ex.Expression, name: Name) -> list[str]:
    symbols = scope.symbols
    named = symbols.derived.get(name.key, ())
    return [value for value in named if symbols.kinds.overlap(scope.kinds_of(piece), (symbols.owners[value],))]


def _one_of(kind: str) -> ex.Variable:
    return ex.Variable(ty.Piece((kind,)), "this one", kind)


def _consult(scope: Scope, piece: ex.Expression, value: str, name: Name) -> ex.Consult:
    symbols = scope.symbols
    subject = narrow(scope, piece, (symbols.owners[value],))
    type = symbols.resolve(value, name.span, symbols.values).type
    consult = ex.Consult(ty.unless_absent(type, subject.type), "value", value, (subject,))
    dice.permitted(scope, consult, name.span)
    return consult


def _two_readings(name: Name, readings: Sequence[tuple[str, str]]) -> Problem:
    """`readings` has kinds, each with the name of an attribute."""
    shown = quoted((f"{possessive(kind)} {attribute}" for kind, attribute in readings), "or")
    hint = "First test the kind with `is a`."
    if len({name_key(attribute) for _, attribute in readings}) > 1:
        hint = "Name the attribute, or first test the kind with `is a`."
    return Problem("two-readings", f"`{name.text}` could be about {shown}.", name.span, hint)


def named_pieces(scope: Scope) -> dict[str, ex.Expression]:
    """The pieces that have a name here, the last named first. Those that the author never named are left out."""
    return {
        key: each
        for key, each in reversed(list(scope.locals.items()))
        if each and isinstance(ty.present(each.type), ty.Piece | ty.Site)
        if not (isinstance(each, ex.Variable) and each.noun and key == name_key(each.name) and key != "this")
    }


def owner_hint(scope: Scope, name: Name, link: str) -> str:
    """Advice for an attribute that is named with no piece. It offers only pieces that have it."""
    pieces = named_pieces(scope)
    if owners := [key for key, each in pieces.items() if has(scope, each, name)]:
        return f"Say whose it is, as in {quoted((f'{key}{link} {name.text}' for key in owners[:3]), 'or')}."
    for key, piece in pieces.items():
        for held in (each for kind in scope.kinds_of(piece) for each in scope.symbols.kinds[kind].attributes):
            if isinstance(ty.present(held.type), ty.Piece) and has(scope, ex.Read(held.type, piece, held), name):
                return f"Say whose it is, as in `{possessive(key)} {held.name}{link} {name.text}`."
    kinds = scope.symbols.kinds
    holders = [kind.name for kind in kinds for each in kind.attributes if name_key(each.name) == name.key]
    holders += [scope.symbols.owners[value] for value in scope.symbols.derived.get(name.key, ())]
    return (
        f"Say whose it is. It belongs to {with_article(listed(kinds.topmost(holders), 'or'))}, and none is named here."
    )


def _terrain_hint(scope: Scope, tested: ty.Type, name: Name) -> str | None:
    """Advice for a state of a space or an edge that is asked of something else."""
    for site in scope.symbols.sites.values():
        if site != tested and has_state(scope, ex.Variable(site, site.noun), name):
            sample = f"{site.noun}(a, b)" if isinstance(site, ty.Edge) else "ship's location"
            return f"It is a state of {with_article(site.noun)}, as in `{sample} is {name.text}`."
    return None


def missing(scope: Scope, piece: ex.Expression, name: Name, *, as_state: bool = False) -> Exception:
    """The error for an attribute or a state that `piece` does not have."""
    symbols = scope.symbols
    if name.key in symbols.broken:
        return AlreadyReported()
    if profile := columns.profile_of(scope, piece.type):
        return columns.missing(scope, profile, name)
    kinds = symbols.kinds.under(scope.kinds_of(piece))
    own = dict.fromkeys(each for kind in kinds for each in kind.attributes)
    names = [each.name for each in own if not as_state or each.type == ty.YES_NO]
    names += [
        value.removeprefix(f"{possessive(owner)} ")
        for value, owner in symbols.owners.items()
        if any(symbols.kinds.is_a(kind.name, (owner,)) for kind in kinds)
        if not as_state or value not in symbols.values or symbols.values[value].type == ty.YES_NO
    ]
    if as_state:
        names += [member for each in own if (among := members_type(each.type)) for member in among.members]
    names = list(dict.fromkeys([*names, *(() if as_state else _built_ins(scope, piece))]))
    site = ty.present(piece.type)
    heading = f"{plural(site.noun)}:" if isinstance(site, ty.Site) else "kind"
    hint = f"It has {quoted(names[:12])}." if names else f"Declare it under the `{heading}` line."
    if as_state and symbols.types.get(name, "kind"):
        hint = f"To test its kind, write `is a {name.text}`."
    elif as_state and (elsewhere := _terrain_hint(scope, site, name)):
        hint, names = elsewhere, []
    elif isinstance(site, ty.Site) and is_derived(scope, piece, name) and not as_state:
        message = f"`{name.text}` is worked out, not stored, so it cannot be given."
        return Problem("not-stored", message, name.span, "Change what it is worked out from.")
    subject = ty.describe(ty.Piece(scope.kinds_of(piece)) if isinstance(site, ty.Piece) else site)
    message = f"{subject[0].upper()}{subject[1:]} {'cannot be' if as_state else 'has no'} `{name.text}`."
    return Problem("unknown-attribute", message, name.span, suggestion(name.text, names, hint))
