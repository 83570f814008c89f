"""Checks what a unit type is made of, and its options."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from ruledsl import limits
from ruledsl.checker import quantities
from ruledsl.checker.changes import concrete_kind
from ruledsl.checker.expressions import outermost
from ruledsl.checker.symbols import Namespace, Symbols
from ruledsl.diagnostics import AlreadyReported, Problem
from ruledsl.english import plural, quoted, with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.armies import Item, Member, UnitType, Upgrade
from ruledsl.model.ruleset import Kind
from ruledsl.syntax import armies
from ruledsl.syntax import declarations as dc


def check(symbols: Symbols, node: dc.UnitType) -> None:
    """Its kind has been declared, and every kind has its defaults."""
    unit, names = symbols.kinds[node.name.text], Namespace()
    symbols.unit_types[unit.name] = node
    members: list[Member] = []
    options: list[Upgrade] = []
    for line in node.members:
        with symbols.report.recover():
            member = _member(symbols, unit, line)
            names.declare(evolve(line.kind, text=member.kind), "member of this unit type")
            members.append(member)
    if len(members) < len(node.members):
        raise AlreadyReported
    for option in node.options:
        with symbols.report.recover():
            if kind := symbols.in_either_number((each.kind for each in members), option.name):
                names.check_free(evolve(option.name, text=kind))
            names.declare(option.name, "option")
            options.append(_option(symbols, unit, members, option))
    if len(options) < len(node.options):
        raise AlreadyReported
    symbols.kinds_by_name[unit.name] = evolve(unit, unit_type=UnitType(tuple(members), tuple(options)))


def _member(symbols: Symbols, unit: Kind, line: armies.Member) -> Member:
    kind = concrete_kind(outermost(symbols), symbols.singular(line.kind))
    most = line.least if line.most is None else line.most
    if most < line.least:
        raise Problem("empty-range", "This range ends below its start.", line.span, "Put the lower number first.")
    if not 0 < most <= limits.FORCES:
        hint = f"The most is from 1 to {limits.FORCES:,}."
        raise Problem("out-of-range", "A unit cannot have so many of these.", line.span, hint)
    links = [each for each in kind.attributes if symbols.kinds.is_a(unit.name, ty.kinds_in(each.type))]
    links = [each for each in links if not isinstance(each.type, ty.Maybe)] or links
    if len(links) != 1:
        above = symbols.kinds.lineage(unit.name)[-1]
        what = f"could refer to its unit by {quoted((e.name for e in links), 'or')}" if links else "cannot refer to it"
        hint = (
            "Make all but one of them `optional`." if links else f"Give `{kind.name}` the attribute `{above}: {above}`."
        )
        raise Problem(
            "bad-unit", f"This is a part of `{unit.name}`, but {with_article(kind.name)} {what}.", line.span, hint
        )
    return Member(kind.name, line.least, most, links[0])


def _option(symbols: Symbols, unit: Kind, members: Sequence[Member], line: armies.Upgrade) -> Upgrade:
    kind, how_many = unit, line.takers.how_many if line.takers else 1
    if line.takers:
        kind = symbols.kind(symbols.singular(line.takers.kind))
        if not any(symbols.kinds.is_a(each.kind, (kind.name,)) for each in members):
            hint = (
                f"It has {quoted(each.kind for each in members) or 'no members'}. For the unit itself, start at `may`."
            )
            raise Problem("bad-unit", f"`{unit.name}` has no {kind.name}.", line.takers.kind.span, hint)
    given, taken = _item(symbols, kind, line.given) if line.given else None, _item(symbols, kind, line.taken)
    most = how_many if isinstance(how_many, int) else None
    option = Upgrade(line.name.text, kind.name if line.takers else None, most, how_many == "all", given, taken)
    if not line.price:
        return option
    price = quantities.bound(symbols, line.price)
    paid = quantities.number_type(price)
    purses = [each for each in kind.attributes if isinstance(each.type, ty.Number) and each.type.unit == paid.unit]
    if not paid.unit or len(purses) != 1:
        counted_in = f"{'several attributes' if purses else 'no attribute'} in {plural(paid.unit or '')}"
        message = f"`{kind.name}` has {counted_in} to add this to." if paid.unit else "This price has no measure."
        hint = "Declare a `measure credit`, give the kind one attribute `cost: credits`, and write `for 3 credits`."
        raise Problem("bad-unit", message, line.price.span, hint)
    if not paid.whole and getattr(purses[0].type, "whole", False):
        raise Problem("whole-number", f"`{purses[0].name}` is a whole number.", line.price.span, "Give a whole price.")
    return evolve(option, price=price, purse=purses[0])


def _item(symbols: Symbols, kind: Kind, node: armies.Item) -> Item:
    count = 1 if node.count is None else node.count
    offered = {attribute: _offered(attribute) for attribute in kind.attributes}
    found = [(each, name) for each, names in offered.items() if (name := symbols.in_either_number(names, node.name))]
    if not found:
        known = [name for names in offered.values() for name in names]
        advice = f"Name a member of one of the sets of `{kind.name}`, or one of its yes-or-no attributes."
        symbols.unknown(node.name, "thing to take", known, advice)
    if found[1:]:
        message = f"`{node.name.text}` could be in {quoted((each.name for each, _ in found), 'or')}."
        raise Problem("two-readings", message, node.name.span, "Rename one of them.")
    ((attribute, name),) = found
    if count != 1 and not (0 < count <= limits.FORCES and getattr(attribute.type, "repeats", False)):
        hint = "Leave out the number. To hold many of each, an attribute's type starts with `several`."
        raise Problem("bad-unit", f"`{attribute.name}` cannot hold {count} of these.", node.span, hint)
    return Item(attribute, None if attribute.type == ty.YES_NO else name, count)


def _offered(attribute: ex.Attribute) -> tuple[str, ...]:
    match attribute.type:
        case ty.Several(ty.Enumeration(members=members)):
            return members
        case ty.YesNo():
            return (attribute.name,)
    return ()
