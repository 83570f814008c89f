"""Puts the checked declarations back into the author's order, chapter by chapter."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence, Set
from typing import assert_never

from attrs import evolve

from ruledsl.checker.passages import Passages
from ruledsl.checker.symbols import Symbols
from ruledsl.model.armies import ArmyList
from ruledsl.model.boards import Legend, Terrain
from ruledsl.model.examples import Example, Odds, Property
from ruledsl.model.profiles import column_name
from ruledsl.model.ruleset import Chapter, Entry, Kinds, Rule, Ruleset
from ruledsl.syntax import declarations as dc


def ruleset(
    title: str, symbols: Symbols, nodes: Sequence[dc.Entry], results: Mapping[int, Entry], inherited: Set[int]
) -> Ruleset:
    """`results` has the declarations that are not kept in the symbols, by the identity of their nodes."""
    grouped: list[tuple[dc.Chapter | None, list[Entry]]] = [(None, [])]
    positions: dict[int, tuple[int, int]] = {}
    for node in nodes:
        if isinstance(node, dc.Chapter):
            grouped.append((node, []))
        elif isinstance(node, dc.Passage):
            positions[id(node)] = len(grouped) - 1, len(grouped[-1][1])
        else:
            grouped[-1][1].extend(entry for entry in (results.get(id(node)), *_entries(node, symbols, nodes)) if entry)
    arranged = {at for at, _ in positions.values()}
    kept = [at for at, (_, held) in enumerate(grouped) if held or at in arranged]
    chapters = tuple(
        Chapter(node.title.text if node else None, not node or node.printed, tuple(held))
        for node, held in map(grouped.__getitem__, kept)
    )
    everything = [entry for chapter in chapters for entry in chapter.entries]
    result = Ruleset(
        title=title,
        chapters=chapters,
        kinds=Kinds({name: kind for name, kind in symbols.kinds_by_name.items() if name not in symbols.sites}),
        enumerations=symbols.enumerations,
        plurals=symbols.plurals,
        clock=symbols.clock,
        lengths=symbols.lengths,
        board=symbols.board,
        tabletop=symbols.tabletop,
        terrain={entry.name: entry for entry in everything if isinstance(entry, Terrain)},
        maps=tuple(symbols.maps or ()),
        legend=next((entry for entry in everything if isinstance(entry, Legend)), Legend()),
        army_lists=tuple(entry for entry in everything if isinstance(entry, ArmyList)),
        scenarios=tuple(symbols.scenarios.values()),
        values=symbols.values,
        facts=symbols.facts,
        tables=symbols.tables,
        events=symbols.events,
        tracks=symbols.tracks,
        rules={entry.name: entry for entry in everything if isinstance(entry, Rule)},
        properties=tuple(entry for entry in everything if isinstance(entry, Property)),
        examples=tuple(entry for entry in everything if type(entry) is Example),
        odds=tuple(entry for entry in everything if isinstance(entry, Odds)),
        places={entry.name: entry.span for entry in symbols.cited.entries.values() if entry.span},
    )
    positions = {key: (kept.index(at), position) for key, (at, position) in positions.items()}
    passages = Passages(symbols, result, nodes, inherited).check(positions) if positions else ()
    return evolve(result, passages=tuple(passages))


def _entries(node: dc.Entry, symbols: Symbols, nodes: Sequence[dc.Entry]) -> Iterator[Entry | None]:
    match node:
        case dc.Phases() | dc.Sequence() | dc.Sides():
            first = next(entry for entry in nodes if isinstance(entry, dc.Phases | dc.Sequence | dc.Sides))
            yield symbols.clock if node is first else None
        case dc.Lengths():
            yield symbols.lengths
        case dc.Tabletop():
            yield symbols.tabletop
        case dc.Terrain():
            yield symbols.board if isinstance(node, dc.Grid | dc.Areas) else None
            if (site := symbols.sites.get(node.noun.text)) and (kind := symbols.kinds_by_name.get(site.noun)):
                yield Terrain(site, kind.attributes, kind.notes)
                yield from _derived(symbols, site.noun, node.body)
        case dc.Kind(is_profile=True):
            yield from (symbols.values.get(column_name(node.name.text, line.name.text)) for line in node.body)
        case dc.Kind():
            yield symbols.kinds_by_name.get(node.name.text)
            yield from _derived(symbols, node.name.text, node.body)
        case dc.Way():
            yield from (symbols.events.get(node.name.text), symbols.values.get(node.cost.text))
        case dc.Value() | dc.Fact() | dc.Table() | dc.Event():
            name = node.name.text
            yield (
                symbols.values.get(name)
                or symbols.facts.get(name)
                or symbols.tables.get(name)
                or symbols.events.get(name)
            )
        case dc.Track():
            cases = (case for event in symbols.events.values() if event.advances for case in event.reactions)
            yield next((symbols.tracks.get(case.rule) for case in cases if case.span == node.span), None)
        case dc.Chapter() | dc.Note() | dc.Measure() | dc.Die() | dc.Enumeration() | dc.Profiles():
            pass
        case dc.ArmyList() | dc.FormerName() | dc.Passage():
            pass
        case dc.Rule() | dc.Always() | dc.Example() | dc.Map() | dc.Legend() | dc.Scenario():
            pass
        case _:
            assert_never(node)


def _derived(symbols: Symbols, owner: str, lines: Sequence[dc.Attribute]) -> Iterator[Entry | None]:
    names = (name for line in lines for name in symbols.derived.get(line.name.key, ()))
    return (symbols.values.get(name) for name in names if symbols.owners[name] == owner)
