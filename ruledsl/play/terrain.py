"""Shows the map and its terrain, from a saved game or a view."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ruledsl.english import counted
from ruledsl.model import types as ty
from ruledsl.model.boards import Areas, as_printed
from ruledsl.model.expressions import Attribute, Constant
from ruledsl.model.ruleset import Ruleset
from ruledsl.play import display
from ruledsl.play.parsing import BadInput, ValueParser
from ruledsl.python.plain_data import plain, shown

_State = Mapping[str, Any]


def attributes_of(ruleset: Ruleset, type: ty.Site) -> tuple[Attribute, ...]:
    return ruleset.terrain[type.noun].attributes if type.noun in ruleset.terrain else ()


def changes(state: _State) -> Iterator[str]:
    """A line for each place that differs from the map."""
    for label, own in state.get("places", {}).items():
        yield f"{label}: now with {', '.join(f'{name} = {shown(value)}' for name, value in own.items())}"


def details(parser: ValueParser, state: _State, type: ty.Site, label: str) -> Iterator[str]:
    names = [name for name, own in parser.names.items() if own == label]
    values = {each.name: _value(parser, state, label, each) for each in attributes_of(parser.ruleset, type)}
    yield from display.details(f"{label} ({names[-1]})" if names else label, values | {"kind": type.noun})
    if names[:-1]:
        yield f"  Also called: {', '.join(names[:-1])}"
    if isinstance(type, ty.Space):
        yield f"  Neighbours: {', '.join(parser.graph.neighbours(label)) or 'none'}"
        if here := [id for id, own in state["pieces"].items() if _stands_in(parser.ruleset, own, label)]:
            yield f"  Pieces: {', '.join(here)}"


def summary(parser: ValueParser, state: _State) -> Iterator[str]:
    ruleset, map, graph = parser.ruleset, parser.map, parser.graph
    title = f"{map.title}: " if map else ""
    if ruleset.board:
        spaces = list(graph.spaces)
        extent = display.some(spaces) if isinstance(ruleset.board, Areas) else f"{spaces[0]} to {spaces[-1]}"
        yield f"{title}{counted(len(spaces), ruleset.board.space.noun)}, {extent}"
    elif table := ruleset.tabletop:
        yield title + " by ".join(_text(ruleset, each) for each in (map and map.size) or (table.width, table.depth))
    else:
        raise BadInput("These rules have no map.")
    for terrain in ruleset.terrain.values():
        for attribute in terrain.attributes:
            marked: dict[str, list[str]] = {}
            for label in graph.edges if isinstance(terrain.type, ty.Edge) else graph.spaces:
                marked.setdefault(shown(_value(parser, state, label, attribute)), []).append(label)
            marked.pop(_text(ruleset, attribute.default) if attribute.default else "", None)
            yield from (f"  {attribute.name} = {value}: {display.some(labels)}" for value, labels in marked.items())
    for name, place in map.landmarks if map else ():
        spaces = [str(each) for each in place.value] if isinstance(place.value, tuple) else []
        yield f"  {name}: {display.some(spaces) if isinstance(place.type, ty.Several) else _text(ruleset, place)}"


def _value(parser: ValueParser, state: _State, label: str, attribute: Attribute) -> object:
    printed = as_printed(parser.map, attribute, label)
    return state.get("places", {}).get(label, {}).get(attribute.name, plain(parser.ruleset, attribute.type, printed))


def _text(ruleset: Ruleset, constant: Constant) -> str:
    return shown(plain(ruleset, constant.type, constant.value))


def _stands_in(ruleset: Ruleset, record: _State, label: str) -> bool:
    """An optional space, such as a goal, gives way to one that the piece always has."""
    spaces = [each for each in ruleset.kinds[record["kind"]].attributes if ty.present(each.type) == ty.Space()]
    return any(record[each.name] == label for each in [e for e in spaces if e.type == ty.Space()] or spaces)
