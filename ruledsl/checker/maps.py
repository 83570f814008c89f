"""Checks a map: its lines and its files, in order."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from attrs import evolve

from ruledsl.checker import boards, wording
from ruledsl.checker.cell_marks import Glossary
from ruledsl.checker.plot import Plot
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Diagnostic, Problem
from ruledsl.model.boards import Map
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import maps, terms


def check_map(symbols: Symbols, node: dc.Map, earlier: Sequence[Map]) -> Map:
    if not (symbols.board or symbols.tabletop):
        raise boards.lacking("hex", node)
    if any(terms.name_key(each.title) == terms.name_key(node.title.text) for each in earlier):
        raise Problem("duplicate-name", "Another map has this title.", node.title.span, "Give it its own.")
    plot = Plot(symbols, node.title.text, earlier)
    glossary = Glossary(plot)
    for line in _in_order(node):
        with symbols.report.recover(), plot.reading(line):
            if isinstance(line, maps.Synonym):
                glossary.learn(line)
            elif isinstance(line, maps.Layer):
                from ruledsl.checker.map_files import read_layer  # slow to import: the readers of spreadsheets

                read_layer(glossary, line)
            else:
                plot.read(line)
    with symbols.declaring(*plot.landmarks, *plot.pieces):
        return evolve(plot.finished(node), notes=wording.notes(symbols, node.notes))


def _in_order(node: dc.Map) -> list[maps.Line]:
    """Synonyms hold for every file. The file on the map's own line comes after the `covers` lines that open it."""
    synonyms = [line for line in node.body if isinstance(line, maps.Synonym)]
    rest = [line for line in node.body if not isinstance(line, maps.Synonym)]
    covers = list(takewhile(lambda e: isinstance(e, maps.Cover) and not (e.negated or e.extends), rest))
    own = [maps.Layer(node.file.span, None, node.file)] if node.file else []
    return [*synonyms, *covers, *own, *rest[len(covers) :]]


def without_lost_names(found: Sequence[Diagnostic]) -> Sequence[Diagnostic]:
    """A faulty file may name spaces and regions, so nothing is known to be unknown until it is mended."""
    if any(each.code == "bad-map-file" for each in found):
        return [each for each in found if each.code != "unknown-name"]
    return found


def titled(symbols: Symbols, title: terms.Text) -> Map:
    name, known = terms.Name(title.span, title.text), symbols.maps or []
    found = next((each for each in known if terms.name_key(each.title) == name.key), None)
    return found or symbols.unknown(name, "map", [each.title for each in known], f'Declare it: `map "{title.text}"`.')
