"""Puts the checked declarations back into the author's order, chapter by chapter."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import assert_never

from ruledsl.checker.symbols import Symbols
from ruledsl.model.examples import Example, Odds, Property
from ruledsl.model.ruleset import Chapter, Entry, Rule, Ruleset
from ruledsl.syntax import declarations as dc


def ruleset(title: str, symbols: Symbols, nodes: Sequence[dc.Entry], results: Mapping[int, Entry]) -> Ruleset:
    """`results` has the declarations that are not kept in the symbols, by the identity of their nodes."""
    grouped: list[tuple[dc.Chapter | None, list[Entry]]] = [(None, [])]
    for node in nodes:
        if isinstance(node, dc.Chapter):
            grouped.append((node, []))
        else:
            grouped[-1][1].extend(entry for entry in (results.get(id(node)), *_entries(node, symbols, nodes)) if entry)
    chapters = tuple(
        Chapter(node.title.text if node else None, not node or node.printed, tuple(held))
        for node, held in grouped
        if held
    )
    everything = [entry for chapter in chapters for entry in chapter.entries]
    return Ruleset(
        title=title,
        chapters=chapters,
        kinds=symbols.kinds,
        enumerations=symbols.enumerations,
        plurals=symbols.plurals,
        clock=symbols.clock,
        lengths=symbols.lengths,
        grid=symbols.grid,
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


def _entries(node: dc.Entry, symbols: Symbols, nodes: Sequence[dc.Entry]) -> Iterator[Entry | None]:
    match node:
        case dc.Phases() | dc.Sides():
            first = next(entry for entry in nodes if isinstance(entry, dc.Phases | dc.Sides))
            yield symbols.clock if node is first else None
        case dc.Lengths():
            yield symbols.lengths
        case dc.Grid():
            yield symbols.grid
        case dc.Kind():
            yield symbols.kinds_by_name.get(node.name.text)
            yield from (
                symbols.values.get(name)
                for line in node.body
                for name in symbols.derived.get(line.name.key, ())
                if symbols.owners[name] == node.name.text
            )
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
        case dc.Rule() | dc.Always() | dc.Example():
            pass
        case _:
            assert_never(node)
