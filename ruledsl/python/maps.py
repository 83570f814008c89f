"""Prints the classes of the terrain, and each map as data in proportion to what it says."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ruledsl.ir.program import Program
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.boards import Areas, Map, Marking, Terrain
from ruledsl.model.examples import Place
from ruledsl.model.ruleset import Ruleset
from ruledsl.python import interface
from ruledsl.python.layout import (
    Code,
    call,
    class_table,
    dict_of,
    docstring,
    lines,
    listed,
    row,
    string,
    strings,
    tuple_of,
)
from ruledsl.python.plain_data import plain
from ruledsl.python.symbols import Symbols
from ruledsl.runtime.graphs import _Areas
from ruledsl.runtime.maps import _labels, _Map, _Site


def has_map(ruleset: Ruleset) -> bool:
    return bool(ruleset.maps or ruleset.terrain)


def terrain_class(program: Program, symbols: Symbols, terrain: Terrain) -> Iterator[str]:
    name, slots = symbols.classes[terrain.name], symbols.slots
    yield from (f"class {name}({symbols.name(_Site)}):", *docstring(f"The terrain of one {terrain.name}.", 1), "")
    defaults = ((slots[each.name], symbols.literal(each.default.value)) for each in terrain.attributes if each.default)
    members = [
        row("kind = ", string(terrain.name)),
        *(interface.stored(symbols, each) for each in terrain.attributes),
        call("_fields = _attributes", "{}", *(interface.field(program, symbols, each) for each in terrain.attributes)),
        class_table("_defaults", "object", defaults),
    ]
    yield from (line for member in members for line in lines(member, 1))


def sorts(symbols: Symbols) -> list[str | None]:
    """The class of the spaces and that of the edges, for those that have any attribute."""
    board = symbols.ruleset.board
    nouns = (board.space.noun, board.edge.noun) if board else ()
    return [symbols.classes[noun] if noun in symbols.ruleset.terrain else None for noun in nouns]


def declarations(symbols: Symbols) -> Iterator[Code]:
    """Those of `Game`."""
    ruleset, classes = symbols.ruleset, sorts(symbols)
    maps = ((map.title, _map(symbols, map)) for map in ruleset.playable_maps)
    yield class_table("_MAPS", "_Map", maps)
    if any(classes):
        yield row("_SORTS = ", tuple_of(each or "_Site" for each in classes))
    yield from (
        Code(f"{part}: dict[str, {own}]") for part, own in zip(("_spaces", "_edges"), classes, strict=False) if own
    )
    if ruleset.board and not isinstance(ruleset.board, Areas):
        yield Code("_graph: _Grid")


def _map(symbols: Symbols, map: Map) -> Code:
    ruleset = symbols.ruleset
    places = ruleset.landmarks(map)
    zones = {name: each for name, each in places.items() if each.type == ty.Shape()}
    pieces = records(ruleset, map.pieces)
    parts = {
        "names": {name: symbols.literal(each.value) for name, each in places.items() if each.type == ty.Space()},
        "regions": {name: _listed(each.value) for name, each in places.items() if isinstance(each.type, ty.Several)},
        "zones": {name: symbols.literal(each.value) for name, each in zones.items()},
        "pieces": {id: data(record) for id, record in pieces.items()},
    }
    keywords = [row("terrain=", tuple_of(_marking(symbols, each) for each in map.markings))] if map.markings else []
    keywords += [row(f"{key}=", dict_of(items.items())) for key, items in parts.items() if items]
    keywords += [Code(f"shapes={symbols.domain(ty.Shape())}")] if zones else []
    return call(symbols.name(_Map), string(map.title), *_graph(symbols, map), *keywords)


def _marking(symbols: Symbols, marking: Marking) -> Code:
    sort, slot = symbols.classes[marking.attribute.owner], string(symbols.slots[marking.attribute.name])
    return tuple_of([sort, slot, symbols.literal(marking.value.value), _listed(marking.sites)])


def _graph(symbols: Symbols, map: Map) -> list[Code]:
    board = symbols.ruleset.board
    if isinstance(board, Areas):
        return [call(symbols.name(_Areas), strings(map.spaces), strings(map.borders))]
    part = [call(symbols.name(_labels), _listed(map.spaces))] if board and map.spaces != board.labels else []
    return [call(f"{symbols.domain(ty.Space())}.only", *part)] if board else []


def _listed(labels: ex.Datum) -> Code:
    """One string is laid out over a few lines, where a tuple would take one for each."""
    assert isinstance(labels, tuple)
    return string(", ".join(str(each) for each in labels))


def records(ruleset: Ruleset, pieces: Iterable[Place]) -> dict[str, object]:
    """As a saved game has them."""
    return {
        each.piece: {"kind": each.kind} | {own.name: plain(ruleset, e.type, e.value) for own, e in each.settings}
        for each in pieces
    }


def data(value: object) -> Code:
    if isinstance(value, dict):
        return dict_of((key, data(item)) for key, item in value.items())
    if isinstance(value, list):
        return listed("[", [data(each) for each in value], "]")
    return string(value) if isinstance(value, str) else Code(repr(value))
