"""Adds members to an enumeration, wherever it is declared.

calm < gale < storm     with     gale < squall     gives     calm < gale < squall < storm
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeGuard, TypeVar

from attrs import evolve

from ruledsl.diagnostics import Problem, Report, Span, suggestion
from ruledsl.english import singular
from ruledsl.syntax import declarations as dc
from ruledsl.syntax.terms import Members, Name, Type, name_key

Host = dc.Enumeration | dc.Kind | dc.Terrain | dc.Value | dc.Fact | dc.Table
T = TypeVar("T", bound=dc.Attribute | dc.Value | dc.Fact | dc.Table)


def inline(entries: Sequence[dc.Entry]) -> Iterator[tuple[Host, Name, str, Members]]:
    """Each member list written inline in a type, with its declaration, its name, and a prefix for if that is taken."""
    for entry in entries:
        if isinstance(entry, dc.Kind | dc.Terrain):
            owner = entry.name if isinstance(entry, dc.Kind) else entry.noun
            for line in entry.body:
                if _lists_members(line.type):
                    yield entry, _label(line.name, line.type), owner.text, line.type
        elif isinstance(entry, dc.Value | dc.Fact | dc.Table) and _lists_members(entry.type):
            yield entry, _label(entry.name, entry.type), "possible", entry.type


def _lists_members(type: Type | None) -> TypeGuard[Members]:
    return isinstance(type, Members) and bool(type.names) and not type.repeats


def _label(name: Name, members: Members) -> Name:
    return evolve(name, text=singular(name.text)) if members.several else name


def _member_lists(entries: Sequence[dc.Entry]) -> list[tuple[Host, Name, str, Members]]:
    """Every member list, in the order in which names are assigned to them."""
    declared = [
        (entry, entry.name, "", Members(entry.span, entry.members, ordered=entry.ordered))
        for entry in entries
        if isinstance(entry, dc.Enumeration)
    ]
    return [*declared, *sorted(inline(entries), key=lambda each: len(each[3].names) == 1)]


def _is_named(name: Name, label: Name, prefix: str) -> bool:
    return name.key in (label.key, name_key(f"{prefix} {label.text}"))


def declarations(entries: Sequence[dc.Entry], name: Name) -> list[tuple[Host, Members]]:
    """The lists that declare the enumeration `name`. Lists with the same name and members are one enumeration."""
    found = _member_lists(entries)
    for _, label, prefix, first in found:
        if _is_named(name, label, prefix):
            return [(host, each) for host, other, _, each in found if (other, each.names) == (label, first.names)]
    return []


def containing(entries: Sequence[dc.Entry], key: Name, names: Sequence[Name]) -> Members | None:
    """The enumeration that has all of `names`. Of several, it is the one that `key` is named after."""
    found = [(_is_named(key, label, prefix), each) for _, label, prefix, each in _member_lists(entries)]
    for entry in entries:
        if isinstance(entry, dc.Phases | dc.Sides):
            is_turn = isinstance(entry, dc.Phases)
            found.append((key.key == ("phase" if is_turn else "side"), Members(entry.span, entry.names, is_turn)))
    fitting = [(is_named, each) for is_named, each in found if set(names) <= set(each.names)]
    return max(fitting, key=lambda each: each[0])[1] if fitting else None


def extended(entries: Sequence[dc.Entry], new: dc.Enumeration, report: Report) -> Iterator[tuple[Host, Host]]:
    """Each declaration that lists the members, before and after the extension."""
    if not (found := declarations(entries, new.name)):
        known = [each.name.text for each in entries if isinstance(each, dc.Enumeration)]
        known += [label.text for _, label, _, _ in inline(entries)]
        hint = suggestion(new.name.text, known, "To add something new, just declare it.")
        if new.name.key in ("phase", "side"):
            hint = f"Write `extend {'turn' if new.name.key == 'phase' else 'sides'}:`."
        message = f"The base rules have no enumeration `{new.name.text}`."
        raise Problem("unknown-target", message, new.name.span, hint)
    old = found[0][1]
    if old.ordered and not (new.ordered and set(old.names) & set(new.members)):
        hint = f"Write it beside a neighbour, as in `{old.names[-1].text} < {new.members[-1].text}`."
        raise Problem("bad-extension", f"`{new.name.text}` is ordered, so a new member needs a place.", new.span, hint)
    if new.ordered and not old.ordered:
        raise Problem("bad-extension", f"`{new.name.text}` has no order.", new.span, "Write commas in place of `<`.")
    names = merge_names(old.names, new.members, new.span, report)
    lists = {id(members) for _, members in found}
    for host in {id(host): host for host, _ in found}.values():
        if isinstance(host, dc.Enumeration):
            yield host, evolve(host, members=names)
        elif isinstance(host, dc.Kind | dc.Terrain):
            body = tuple(_with_members(line, names) if id(line.type) in lists else line for line in host.body)
            yield host, evolve(host, body=body)
        else:
            yield host, _with_members(host, names)


def _with_members(typed: T, names: tuple[Name, ...]) -> T:
    assert isinstance(typed.type, Members)
    return evolve(typed, type=evolve(typed.type, names=names))


def merge_names(old: Sequence[Name], written: Sequence[Name], span: Span, report: Report) -> tuple[Name, ...]:
    """Merges `written` into `old`. A new name goes right after the one written before it, or else before the next old
    one, or else last."""
    old = list(dict.fromkeys(old))  # a member that the base lists twice is reported when the base is checked
    anchors = [old[old.index(name)] for name in dict.fromkeys(written) if name in old]
    if anchors != [name for name in old if name in anchors]:
        hint = "Keep the order of the base, or `replace` the whole declaration."
        report.error("bad-extension", "This puts the members that are already there in another order.", span, hint)
    reordered = iter(anchors)
    names = [next(reordered) if name in anchors else name for name in old]
    place = names.index(anchors[0]) if anchors else len(names)
    for name in written:
        if name not in names:
            names.insert(place, name)
        place = names.index(name) + 1
    return tuple(names)
