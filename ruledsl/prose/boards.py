"""Writes the entries of the board, the table and the terrain. They are made of stock phrases, names and labels, so a
translation needs no message for them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import assert_never

from ruledsl.model import boards
from ruledsl.model import types as ty
from ruledsl.prose import amounts, charts, maps
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Block, Paragraph, Phrase
from ruledsl.prose.voice import Voice

Ground = boards.Grid | boards.Areas | boards.Tabletop | boards.Terrain | boards.Map | boards.Legend


def title(voice: Voice, entry: Ground) -> str:
    match entry:
        case boards.Grid() | boards.Areas():
            return voice.label("the map", "the map")
        case boards.Tabletop():
            return voice.label("the table", "the table")
        case boards.Terrain():
            return _sites(voice, entry.type)
        case boards.Map():
            return voice.label("map title", "map: {title}", title=voice.name(entry.title, "heading"))
        case boards.Legend():
            return voice.label("reading the maps", "reading the maps")
    assert_never(entry)


def text(scope: Scope, entry: Ground) -> tuple[Block, ...]:
    voice = scope.voice
    match entry:
        case boards.Grid():
            layout = _hexes(voice, entry) if entry.space.noun == ty.HEXES else _squares(voice, entry)
            return (Paragraph((*layout, *_gaps(scope, entry))),)
        case boards.Areas():
            return (Paragraph(tuple(_areas(voice, entry))),)
        case boards.Tabletop():
            return (Paragraph(tuple(_table(scope, entry))),)
        case boards.Terrain():
            return _terrain(scope, entry)
        case boards.Map():
            return maps.passage(scope, entry)
        case boards.Legend():
            return ()
    assert_never(entry)


def _sites(voice: Voice, type: ty.Site) -> str:
    if isinstance(type, ty.Edge):
        return voice.label("hexsides", "hexsides") if type.noun == "hexside" else voice.label("borders", "borders")
    if type.noun == ty.HEXES:
        return voice.label("hexes", "hexes")
    return voice.label("squares", "squares") if type.noun == "square" else voice.label("areas", "areas")


def _hexes(voice: Voice, grid: boards.Grid) -> Iterator[Phrase]:
    yield voice.stock(
        "grid",
        "The map is a grid of hexes, from {first} at the top left to {last} at the bottom right.",
        first=grid.labels[0],
        last=grid.labels[-1],
    )
    yield voice.stock("grid names", "A hex is named by its column and then its row.")
    yield from _letters(voice, grid)
    if grid.layout == "flat":
        yield from _lower_columns(voice, grid.columns[not grid.first_is_shifted :: 2])
    elif shifted := grid.rows[not grid.first_is_shifted :: 2]:
        yield voice.stock(
            "grid shifted rows",
            "Every other row, starting with row {row}, sits half a hex to the right.",
            row=shifted[0],
        )
    yield voice.stock("grid distance", "The distance between two hexes is the fewest steps from one to the other.")


def _gaps(scope: Scope, grid: boards.Grid) -> Iterator[Phrase]:
    if any(len(each.spaces) < len(grid.labels) for each in scope.ruleset.maps):
        yield scope.voice.stock(
            "grid gaps", "Count a distance straight across any part that the map leaves out, as if it were there."
        )


def _letters(voice: Voice, grid: boards.Grid) -> Iterator[Phrase]:
    if "AA" in grid.columns:
        yield voice.stock("grid letters", "After column Z come AA, BB and so on.")


def _lower_columns(voice: Voice, lower: Sequence[str]) -> Iterator[Phrase]:
    if lower[3:]:
        yield voice.stock(
            "grid lower and so on",
            "Columns {columns} and so on sit half a hex lower than the others.",
            columns=", ".join(lower[:3]),
        )
    elif lower[1:]:
        yield voice.stock(
            "grid lower columns",
            "Columns {columns} sit half a hex lower than the others.",
            columns=voice.listed([(each,) for each in lower]),
        )
    elif lower:
        yield voice.stock(
            "grid lower column", "Column {column} sits half a hex lower than the others.", column=lower[0]
        )


def _squares(voice: Voice, grid: boards.Grid) -> Iterator[Phrase]:
    yield voice.stock(
        "square grid",
        "The map is a grid of squares, from {first} at the top left to {last} at the bottom right. A square is named "
        "by its column and then its row.",
        first=grid.labels[0],
        last=grid.labels[-1],
    )
    yield from _letters(voice, grid)
    if grid.layout == "4 neighbours":
        yield voice.stock("four neighbours", "Two squares are adjacent only if they share a side.")
    else:
        yield voice.stock("eight neighbours", "Two squares are adjacent if they share a side or a corner.")
    yield voice.stock(
        "square distance", "The distance between two squares is the fewest steps, each to an adjacent square."
    )


def _areas(voice: Voice, areas: boards.Areas) -> Iterator[Phrase]:
    names = voice.listed([(voice.name(each),) for each in areas.labels])
    yield voice.stock("area list", "The map is divided into these areas: {areas}.", areas=names)
    yield voice.stock(
        "area distance",
        "Two areas are adjacent if they share a border. The distance between two is the fewest borders to cross.",
    )


def _table(scope: Scope, table: boards.Tabletop) -> Iterator[Phrase]:
    width, depth = (amounts.numeral(scope, each) for each in (table.width, table.depth))
    yield scope.voice.stock(
        "table size",
        "The table is {width} from west to east, and {depth} from south to north.",
        width=width,
        depth=depth,
    )
    yield scope.voice.stock(
        "table points",
        "A point is given by how far it lies across from the west edge, and then up from the south edge.",
    )


def _terrain(scope: Scope, terrain: boards.Terrain) -> tuple[Block, ...]:
    voice = scope.voice
    if not terrain.attributes:
        return ()
    lead = (
        [voice.stock("on edges", "There is one between every two neighbours.")]
        if isinstance(terrain.type, ty.Edge)
        else []
    )
    lead.append(voice.stock("terrain", "Each has the following, and starts as shown unless the map says otherwise:"))
    blocks = Paragraph(tuple(lead)), charts.attribute_chart(scope, terrain.attributes)
    if not any(
        mark.attribute.reset
        for map in scope.ruleset.maps
        for mark in map.markings
        if mark.attribute in terrain.attributes
    ):
        return blocks
    return *blocks, Paragraph((voice.stock("terrain reset", "What is reset goes back to what the map says."),))
