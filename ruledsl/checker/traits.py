"""Gives each trait that has a number an attribute of its own.

traits: any of swift, armoured (1..3)     becomes     traits: any of swift
                                                      armoured: 0..3 = 0
traits = (swift, armoured (2))                        traits = swift
                                                      armoured = 2
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve

from ruledsl.checker import quantities
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Problem
from ruledsl.model.constants import number_of
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import terms


def with_numbers_apart(symbols: Symbols, nodes: Sequence[dc.Kind]) -> list[dc.Kind]:
    """`nodes` has parents before their children. One that has no such trait is given back as it is."""
    sets: dict[terms.Name | None, dict[terms.Name, terms.Members]] = {}
    expanded = []
    for node in nodes:
        own = {e.name: e.type for e in node.body if isinstance(e.type, terms.Members) and e.type.numbered}
        known = sets[node.name] = {**sets.get(node.parent, {}), **own}
        if any(line.name in known for line in node.body):
            node = evolve(node, body=tuple(_body(symbols, node.body, known)))
        expanded.append(node)
    return expanded


def _body(
    symbols: Symbols, lines: Sequence[dc.Attribute], sets: dict[terms.Name, terms.Members]
) -> Iterator[dc.Attribute]:
    for line in lines:
        if not (members := sets.get(line.name)) or line.type not in (None, members):
            yield line
            continue
        rest, numbers = None, dict[terms.Name, terms.Expression]()
        with symbols.report.recover():
            rest, numbers = _split(symbols, line.value, members)
        if members.names:
            yield evolve(line, type=line.type and evolve(members, numbered=()), value=rest)
        for trait in members.numbered:
            zero = terms.Quantity(line.span, "0", None)
            value = numbers.get(trait.name, zero)
            if line.type:
                type = terms.RangeType(trait.span, False, _from_zero(trait.band))
                yield dc.Attribute(trait.span, trait.name, type, value, line.reset, line.name.text)
            elif value is not zero or all(other.name != trait.name for other in lines):  # it may have its own column
                yield dc.Attribute(value.span, evolve(trait.name, span=value.span), None, value)


def _from_zero(band: terms.Band) -> terms.Band:
    unit = band.low.unit if isinstance(band.low, terms.Quantity) else None
    return evolve(band, low=terms.Quantity(band.span, "0", unit))


def _split(
    symbols: Symbols, value: terms.Expression | None, members: terms.Members
) -> tuple[terms.Expression | None, dict[terms.Name, terms.Expression]]:
    """The traits that have no number, and the numbers of the others."""
    if value is None or isinstance(value, terms.Dash):
        return value, {}
    traits = {trait.name: trait for trait in members.numbered}
    plain: list[terms.Expression] = []
    numbers: dict[terms.Name, terms.Expression] = {}
    for item in (_as_call(each, members) for each in (value.items if isinstance(value, terms.Listing) else (value,))):
        name = item.name if isinstance(item, terms.Call) else item
        if isinstance(name, terms.Name) and name in traits:
            if name in numbers:
                raise Problem("bad-trait", f"`{name.text}` is given twice.", item.span, "Remove one of them.")
            numbers[name] = _number(symbols, item, traits[name])
        elif isinstance(item, terms.Call):
            if item.name not in members.names:
                symbols.unknown(item.name, "trait", [each.text for each in traits], "Declare it with its range.")
            hint = f"Leave the number out, or declare the trait as `{item.name.text} (1..6)`."
            raise Problem("bad-trait", f"`{item.name.text}` takes no number.", item.span, hint)
        elif members.names or name == terms.Name(item.span, "none"):
            plain.append(item)
        else:
            symbols.unknown(terms.Name(item.span, item.span.text), "trait", [e.text for e in traits], "Declare it.")
    if plain[1:]:
        return terms.Listing(value.span, tuple(plain)), numbers
    return plain[0] if plain else terms.Name(value.span, "none"), numbers


def _as_call(item: terms.Expression, members: terms.Members) -> terms.Expression:
    """`armoured 2` has been read as one name."""
    if not isinstance(item, terms.Name) or item in members.names:
        return item
    words, _, digits = item.text.rpartition(" ")
    name = terms.Name(item.span, words)
    is_numbered = digits.isascii() and digits.isdecimal() and any(name == each.name for each in members.numbered)
    return terms.Call(item.span, name, (terms.Quantity(item.span, digits, None),)) if is_numbered else item


def _number(symbols: Symbols, item: terms.Expression, trait: terms.Trait) -> terms.Expression:
    name, least = trait.name.text, trait.band.low.span.text if trait.band.low else "1"
    if not isinstance(item, terms.Call) or len(item.arguments) != 1:
        raise Problem("bad-trait", f"`{name}` takes one number.", item.span, f"Write it as `{name} ({least})`.")
    (number,) = item.arguments
    if isinstance(number, terms.Dice):
        hint = "Give the dice a column of their own."
        raise Problem("bad-trait", "The number of a trait is fixed, and cannot be rolled.", number.span, hint)
    if isinstance(number, terms.Quantity) and trait.band.low:
        low, _ = quantities.band(symbols, trait.band)
        if (number_of(quantities.bound(symbols, number)) or 0) < (number_of(low) or 0):
            message = f"`{number.span.text}` is out of range: the least that fits is {least}."
            raise Problem("out-of-range", message, number.span, "Change the number, or leave the trait out.")
    return number
