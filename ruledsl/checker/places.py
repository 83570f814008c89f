"""Reads the name of a place: a space's label, or a landmark, which may lie elsewhere on each map."""

from __future__ import annotations

from ruledsl.checker.scope import Scope
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Problem, Span
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.boards import Grid, Map, compass, graph
from ruledsl.syntax import terms

_COMPASS = ("north edge", "east edge", "south edge", "west edge", "tabletop")


def label_of(symbols: Symbols, node: terms.Node) -> str | None:
    """`D6` and `0101` are labels too, whatever they were first read as."""
    return symbols.labels.get(node.key if isinstance(node, terms.Name) else terms.name_key(node.span.text))


def space(scope: Scope, node: terms.Node) -> ex.Constant | None:
    """A rule holds on every map, so it can name only a space that all of them have."""
    symbols = scope.symbols
    if not symbols.board or not (label := label_of(symbols, node)):
        return None
    if scope.map or symbols.maps is not None:
        verify(label, node.span, [scope.map] if scope.map else symbols.maps or [])
    else:
        symbols.unverified.append((label, node.span))
    return ex.Constant(symbols.board.space, label)


def verify(label: str, span: Span, maps: list[Map]) -> None:
    for map in maps:
        if label not in map.covered:
            hint = 'Name a space of that map. For one that only some maps have, give it a name there: `named "..."`.'
            raise Problem("off-map", f'`{label}` is not on the map "{map.title}".', span, hint)


def _landmark_of(symbols: Symbols, map: Map | None, key: str) -> tuple[str, ex.Constant] | None:
    """The landmark of one map that has this key, with its name."""
    own = (each for each in (map.landmarks if map else ()) if terms.name_key(each[0]) == key)
    if (found := next(own, None)) or key not in _COMPASS:
        return found
    built_in = compass(symbols.board, symbols.tabletop, map).get(key)
    return (key, built_in) if built_in else None


def landmark(scope: Scope, name: terms.Name) -> ex.Expression | None:
    """Where the map is known, as in an example, it is a constant."""
    symbols = scope.symbols
    maps: list[Map | None] = [scope.map] if scope.map or not symbols.maps else [*symbols.maps]
    found = [_landmark_of(symbols, map, name.key) for map in maps]
    if not (first := next(filter(None, found), None)):
        return None
    spelling, type = first[0], first[1].type
    if scope.map and isinstance(type, ty.Space):
        return first[1]
    return ex.Landmark(type if all(found) or isinstance(type, ty.Several) else ty.Maybe(type), spelling)


def landmark_names(symbols: Symbols) -> list[str]:
    return [name for map in symbols.maps or () for name, _ in map.landmarks]


def edge(scope: Scope, call: ex.Apply, span: Span) -> ex.Expression:
    """The edge between two fixed spaces is fixed too, if every map has it. That of a way's step is always there."""
    symbols, ends = scope.symbols, [each.value for each in call.arguments if isinstance(each, ex.Constant)]
    if len(ends) < 2 or not (board := symbols.board):
        return ex.Require(ty.present(call.type), call) if scope.is_present(call) else call
    maps: list[Map | None] = (
        [None] if isinstance(board, Grid) else [*([scope.map] if scope.map else symbols.maps or ())]
    )
    labels = {graph(board, map).edge(str(ends[0]), str(ends[1])) for map in maps}
    if labels == {None}:
        raise not_neighbours(str(ends[0]), str(ends[1]), span)
    return ex.Constant(board.edge, labels.pop()) if len(labels) == 1 else call


def not_neighbours(first: str, second: str, span: Span) -> Problem:
    hint = "Name two that are next to each other. Areas are so once a line such as `A borders B` has said it."
    return Problem("not-neighbours", f"`{first}` and `{second}` are not neighbours.", span, hint)
