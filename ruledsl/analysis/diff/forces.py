"""Describes changes to the cells of profiles, and to what unit types are made of."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.analysis.diff.pieces import value_text
from ruledsl.analysis.diff.sides import Side
from ruledsl.english import counted, listed, plural, possessive, with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.armies import Item, UnitType, Upgrade
from ruledsl.model.profiles import column_name
from ruledsl.model.ruleset import Profile, Roster
from ruledsl.prose.words import capitalised
from ruledsl.variants.equivalence import Digests


def force_changes(old: Side, new: Side, forms: list[Digests]) -> tuple[str, ...]:
    sentences = (*_profile_changes(old, new), *_cell_changes(old, new, forms), *_unit_changes(old, new))
    return tuple(f"{capitalised(each)}." for each in sentences)


def _profiles(side: Side) -> dict[str, Profile]:
    return {each.subject.name: each for each in side.ruleset.entries if isinstance(each, Profile)}


def _profile_changes(old: Side, new: Side) -> Iterator[str]:
    before = _profiles(old)
    for name, now in _profiles(new).items():
        if was := before.get(name):
            for one, other, verb in ((now, was, "gain"), (was, now, "lose")):
                columns = [f"“{e.name}”" for e in one.columns if all(e.name != own.name for own in other.columns)]
                if rows := [each for each in one.subject.members if each not in other.subject.members]:
                    yield f"the {plural(name)} {verb} {listed(rows)}"
                yield from (f"the {plural(name)} {verb} the column {each}" for each in columns)


def _cells(side: Side) -> dict[tuple[str, str], ex.Expression]:
    """Those that rules read as a table, by row and column. The others are the defaults of kinds."""
    ruleset = side.ruleset
    tables = {column_name(name, each.name): each.name for name, own in _profiles(side).items() for each in own.columns}
    found = {
        (row, tables[name]): cells[0]
        for name in tables.keys() & ruleset.tables.keys()
        for row, cells in zip(_members(ruleset.tables[name].axes[0].key.type), ruleset.tables[name].cells, strict=True)
    }
    for roster in (each for each in ruleset.entries if isinstance(each, Roster) and not each.of_values):
        for row, cells in zip(roster.kinds, roster.cells, strict=False):
            pairs = zip(roster.columns, cells, strict=True)
            found |= {(row, name): e.value for name, e in pairs if e.value and not ruleset.kinds[row].attribute(name)}
    return found


def _members(type: ty.Type) -> tuple[str, ...]:
    return type.members if isinstance(type, ty.Enumeration) else ()


def _cell_changes(old: Side, new: Side, forms: list[Digests]) -> Iterator[str]:
    def key(side: Side, own: Digests, cell: ex.Expression) -> object:
        return side.shared(cell.type, cell.value).value if isinstance(cell, ex.Constant) else own.within((), cell)

    before = _cells(old)
    for (row, column), now in sorted(_cells(new).items(), key=lambda each: each[0]):
        if (was := before.get((row, column))) and key(old, forms[0], was) != key(new, forms[1], now):
            yield f"the {possessive(row)} {column} is {value_text(new, now)} (before, {value_text(old, was)})"


def _unit_changes(old: Side, new: Side) -> Iterator[str]:
    for kind in (each for each in new.ruleset.kinds if each.name in old.ruleset.kinds.by_name):
        was, now = (each.unit_type or UnitType((), ()) for each in (old.ruleset.kinds[kind.name], kind))
        subject = f"a unit of the type “{kind.name}”"
        if _make_up(was) != _make_up(now):
            yield f"{subject} has {_make_up(now)} (before, {_make_up(was)})"
        before, after = ({e.name: _option_text(side, e) for e in own.options} for side, own in ((old, was), (new, now)))
        yield from (f"{subject} no longer has the option “{name}”" for name in before if name not in after)
        for name, text in after.items():
            if name not in before:
                yield f"{subject} has a new option, “{name}”: {text}"
            elif before[name] != text:
                yield f"by the option “{name}” of {subject}, {text} (before, {before[name]})"
        if [each for each in before if each in after] != [each for each in after if each in before]:
            yield f"{subject} takes its options in another order"


def _make_up(unit: UnitType) -> str:
    parts = (f"{each.least} to " * (each.least != each.most) + counted(each.most, each.kind) for each in unit.members)
    return listed(list(parts)) or "no members"


def _option_text(side: Side, option: Upgrade) -> str:
    def item(own: Item) -> str:
        name = own.member or own.attribute.name
        return counted(own.count, name) if own.count > 1 else with_article(name)

    if not option.takers:
        takers = "the unit"
    elif option.is_for_all:
        takers = f"all {plural(option.takers)}"
    else:
        takers = f"any {option.takers}" if option.most is None else f"up to {counted(option.most, option.takers)}"
    deed = f"swap {item(option.given)} for" if option.given else "take"
    price = f" for {value_text(side, option.price)}" if option.price else ""
    return f"{takers} may {deed} {item(option.taken)}{price}"
