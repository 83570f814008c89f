"""Prints what the runtime needs to know of profiles, army lists and former names."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.ir import nodes as ir
from ruledsl.model.armies import ARMY_LIST
from ruledsl.model.ruleset import Roster, Ruleset
from ruledsl.python import maps
from ruledsl.python.layout import Code, row, string, strings
from ruledsl.python.symbols import Symbols
from ruledsl.runtime.errata import _Errata
from ruledsl.runtime.former_names import _FormerNames

MIXINS: tuple[type, ...] = (_FormerNames, _Errata)  # a save has today's names before its rows are compared


def needed(ruleset: Ruleset) -> dict[type, bool]:
    return {_FormerNames: bool(ruleset.former_names), _Errata: bool(_profiles(ruleset))}


def _profiles(ruleset: Ruleset) -> list[str]:
    rosters = (each for each in ruleset.entries if isinstance(each, Roster) and not each.of_values)
    return [kind.name for kind in ruleset.kinds.concrete(tuple(name for each in rosters for name in each.kinds))]


def declarations(symbols: Symbols) -> Iterator[Code]:
    ruleset = symbols.ruleset
    if profiles := _profiles(ruleset):
        yield row("_PROFILES = ", strings(profiles))
        options = (each for kind in ruleset.kinds if kind.unit_type for each in kind.unit_type.options)
        if priced := list(dict.fromkeys(each.purse.name for each in options if each.purse)):
            yield row("_PRICED = ", strings(priced))
    former: dict[str, dict[str, str]] = {}
    for each in ruleset.former_names:
        former.setdefault(each.sort, {})[each.old] = each.today
    if former:
        yield row("_FORMER: ClassVar[dict[str, dict[str, str]]] = ", maps.data(former))
    if ruleset.army_lists and ruleset.scenarios:
        lists = {e.title: {side: maps.records(ruleset, own) for side, own in e.pieces} for e in ruleset.army_lists}
        yield row("_ARMY_LISTS: ClassVar[dict[str, dict[str, dict[str, Any]]]] = ", maps.data(lists))
    if (event := ruleset.events.get(ARMY_LIST)) and event.weighs_armies and event.bans:
        yield row("_ARMY_BANS = ", string(symbols.name(ir.Key("refusals", ARMY_LIST))))
