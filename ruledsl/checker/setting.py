"""Checks the declarations that all others build on: clock, lengths, measures, dice and enumerations."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import assert_never

from attrs import evolve

from ruledsl.checker import quantities, sequence, wording
from ruledsl.checker.expressions import outermost
from ruledsl.checker.symbols import Namespace, Symbols
from ruledsl.diagnostics import Label, Problem
from ruledsl.english import plural
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import Glossary, Lengths
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import terms
from ruledsl.syntax.units import BUILT_IN_UNITS, LENGTH_UNITS
from ruledsl.variants.members import inline

Setting = dc.Phases | dc.Sequence | dc.Sides | dc.Lengths


def declare_setting(symbols: Symbols, node: Setting, earlier: Setting | None) -> None:
    if earlier:
        first = Label(earlier.span, "first declared here")
        raise Problem("duplicate-name", "A ruleset has only one such line.", node.span, "Remove one of them.", first)
    notes = wording.notes(symbols, node.notes)
    match node:
        case dc.Phases() | dc.Sequence() | dc.Sides():
            name = "side" if isinstance(node, dc.Sides) else "phase"
            if name == "phase" and symbols.clock.phases:
                hint = "Name the phases in the `sequence` alone. A variant can `replace` the one with the other."
                raise Problem("duplicate-name", "A ruleset has a `turn:` line or a `sequence`.", node.span, hint)
            names = sequence.phases(node) if isinstance(node, dc.Sequence) else node.names
            members = enumeration(symbols, terms.Name(node.span, name), names, ordered=False).members
            old = symbols.clock.notes
            notes = evolve(notes, remarks=old.remarks + notes.remarks, cites=old.cites + notes.cites)
            clock = evolve(symbols.clock, notes=notes)
            symbols.clock = evolve(clock, phases=members) if name == "phase" else evolve(clock, sides=members)
        case dc.Lengths():
            if node.unit.key not in LENGTH_UNITS:
                symbols.unknown(node.unit, "unit", LENGTH_UNITS, "Use `inches`, `cm` or `mm`.")
            symbols.lengths = Lengths(LENGTH_UNITS[node.unit.key], None, notes)
            if node.step:
                step = quantities.rounding_step(outermost(symbols), node.step, ty.A_LENGTH, node.span)
                symbols.lengths = evolve(symbols.lengths, step=step)
        case _:
            assert_never(node)


def declare_term(symbols: Symbols, node: dc.Measure | dc.Die | dc.Enumeration) -> Glossary:
    notes = wording.notes(symbols, node.notes, has_plural=True)
    name = node.name.text
    if isinstance(node, dc.Enumeration):
        symbols.plurals[name] = notes.plural or plural(name)
        return Glossary(enumeration(symbols, node.name, node.members, ordered=node.ordered), notes)
    if node.name.key in (*BUILT_IN_UNITS, ty.LENGTH):
        raise Problem("duplicate-name", f"`{name}` is a built-in unit.", node.name.span, "Use it without declaring it.")
    symbols.types.declare(node.name, "measure" if isinstance(node, dc.Measure) else "die")
    subject = name if isinstance(node, dc.Measure) else _die(symbols, node)
    symbols.plurals[name] = notes.plural or plural(name)
    symbols.units.update({terms.name_key(form): subject for form in (name, plural(name), symbols.plurals[name])})
    if has_fractions := isinstance(node, dc.Measure) and node.has_fractions:
        symbols.fractional.add(name)
    return Glossary(subject, notes, has_fractions=has_fractions)


def _die(symbols: Symbols, node: dc.Die) -> ty.Die:
    spellings: dict[str, str] = {}
    names = tuple(spellings.setdefault(face.key, face.text) for face in node.faces if isinstance(face, terms.Name))
    numbers = [quantities.bound(symbols, face) for face in node.faces if not isinstance(face, terms.Name)]
    faces = tuple(int(number_of(number) or 0) for number in numbers if number.type == ty.WHOLE)
    if len(node.faces) < 2 or len(node.faces) not in (len(names), len(faces)):
        hint = "List two or more: all symbols, or all whole numbers."
        raise Problem("bad-dice", "These are not the faces of a die.", node.span, hint)
    if faces:
        return ty.Die(node.name.text, faces, ty.Number(low=min(faces), high=max(faces)))
    symbols.enumerations[node.name.text] = ty.Enumeration(node.name.text, tuple(spellings.values()))
    return ty.Die(node.name.text, names, symbols.enumerations[node.name.text])


def enumeration(symbols: Symbols, name: terms.Name, members: Sequence[terms.Name], *, ordered: bool) -> ty.Enumeration:
    # `hit and run` is a fine name, but seldom that of a side, and never the only one in a list.
    link = " (?:and|or) " if len(members) == 1 or name.key == "side" else " or "
    if re.search(link, last := members[-1].text):
        hint = f"If they are several, put a comma between them: `{re.sub(link, ', ', last)}`."
        symbols.report.warn("one-name", f"`{last}` is read as one name.", members[-1].span, hint)
    distinct = Namespace()
    for member in members:
        with symbols.report.recover():
            distinct.declare(member, "member")
    symbols.types.declare(name, "enumeration")
    symbols.enumerations[name.text] = ty.Enumeration(name.text, tuple(distinct.names("member")), ordered)
    return symbols.enumerations[name.text]


def declare_inline(symbols: Symbols, entries: Sequence[dc.Entry]) -> None:
    """`flag: one of red, blue` also declares an enumeration, named after its attribute."""
    sites = (symbols.board.space.noun, symbols.board.edge.noun) if symbols.board else ("hex",)
    for _, label, host, node in sorted(inline(entries), key=lambda found: len(found[3].names) == 1):
        if node.several and len(node.names) == 1 and (node.names[0].key in (*symbols.types.entries, *sites)):
            continue  # `any of colour` names a type
        twin = symbols.enumerations.get(symbols.types.get(label, "enumeration") or "")
        if twin and (twin.members, twin.ordered) == (tuple(each.text for each in node.names), node.ordered):
            symbols.inline[node.span] = twin
            continue
        if label.key in symbols.types.entries:
            label = evolve(label, text=f"{host} {label.text}")
        with symbols.report.recover():
            symbols.inline[node.span] = enumeration(symbols, label, node.names, ordered=node.ordered)
