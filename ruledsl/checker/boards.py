"""Checks the line that declares a board or a table, and names the types that they bring."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import count, islice
from string import ascii_uppercase

from attrs import evolve

from ruledsl import limits
from ruledsl.checker import quantities, wording
from ruledsl.checker.symbols import Namespace, Symbols
from ruledsl.diagnostics import Label, Problem
from ruledsl.english import plural
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.boards import Areas, Grid, Layout, Tabletop
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import terms

Ground = dc.Grid | dc.Areas | dc.Tabletop

_FACINGS = {
    ("side facing",): ("sides",),
    ("corner facing",): ("corners",),
    ("side", "corner facing"): ("sides", "corners"),
}
_SAMPLES = {
    "hex": "hexes: A1 to Z10, even columns lower",
    "square": "squares: A8 to H1, 8 neighbours",
    "area": "areas: North Bay, South Bay",
    "table": 'table: 48" by 36"',
}


def declare(symbols: Symbols, node: Ground, earlier: Ground | None) -> None:
    if earlier:
        first = Label(earlier.span, "first declared here")
        hint = "Remove one of them. For several layouts of it, write a `map` for each."
        raise Problem("duplicate-name", "A ruleset has only one board or table.", node.span, hint, first)
    notes = wording.notes(symbols, node.notes)
    if isinstance(node, dc.Tabletop):
        symbols.tabletop = Tabletop(side_of_table(symbols, node.width), side_of_table(symbols, node.depth), notes)
        return
    board = symbols.board = (
        evolve(_grid(node), notes=notes) if isinstance(node, dc.Grid) else Areas(_areas(node), notes)
    )
    symbols.labels = {terms.name_key(label): label for label in board.labels}
    if (noun := board.space.noun) != ty.HEXES:  # a distance is a number of these, which then work as a measure does
        symbols.types.declare(node.noun, "measure")
        symbols.plurals[noun] = plural(noun)
        symbols.units.update(dict.fromkeys((noun, plural(noun)), noun))


def side_of_table(symbols: Symbols, node: terms.Quantity) -> ex.Constant:
    length = quantities.bound(symbols, node)
    if length.type != ty.A_LENGTH or not length.value:
        raise Problem("bad-grid", "This is not the length of a table.", node.span, f"Write `{_SAMPLES['table']}`.")
    return length


def _grid(node: dc.Grid) -> Grid:
    if node.word == "squares" and node.neighbours not in (4, 8):
        hint = "Write `4 neighbours` if only sides count, or `8 neighbours` if corners do too."
        raise Problem("bad-grid", f"A square does not have {node.neighbours} neighbours.", node.span, hint)
    layouts: dict[int, Layout] = {4: "4 neighbours", 6: "pointed" if node.pointed else "flat", 8: "8 neighbours"}
    corners = [re.fullmatch(r"([A-Z]+|\d\d)(\d{1,2})", corner.span.text.upper()) for corner in (node.first, node.last)]
    if corners[0] and corners[1]:
        (left, top), (right, bottom) = corners[0].groups(), corners[1].groups()
        if left.isdecimal():
            names = [f"{number:02}" for number in range(limits.GRID + 1)]
        else:
            names = ["", *islice((letter * times for times in count(1) for letter in ascii_uppercase), limits.GRID)]
        step = 1 if int(top) <= int(bottom) else -1
        digits = len(least) if (least := min(top, bottom, key=int))[0] == "0" else 1
        rows = tuple(f"{row:0{digits}}" for row in range(int(top), int(bottom) + step, step))
        if left in names and right in names[names.index(left) :]:
            first = names.index(left)
            is_even = (int(top) if node.pointed else first) % 2 == 0
            is_shifted = bool(node.shifted) and is_even == (node.shifted == "even")
            return Grid(tuple(names[first : names.index(right) + 1]), rows, is_shifted, layout=layouts[node.neighbours])
    hint = f"Give the top left {node.noun.text} and then the bottom right one, as in `A1 to GG10` or `0101 to 3020`."
    hint += f" There can be {limits.GRID} columns and {limits.GRID} rows."
    raise Problem("bad-grid", "These are not the corners of a grid.", node.first.span.to(node.last.span), hint)


def _areas(node: dc.Areas) -> tuple[str, ...]:
    names = Namespace()
    for name in node.names:
        names.declare(name, "area")
    return tuple(names.names("area"))


def terrain_kind(symbols: Symbols, node: dc.Terrain, earlier: Sequence[dc.Terrain]) -> dc.Kind:
    """The attributes of spaces, or of edges, are checked as those of a kind are."""
    if not (board := symbols.board):
        raise lacking("hex" if node.word == "hexsides" else "area", node)
    site = board.space if isinstance(node, Ground) else board.edge
    if site.noun != node.noun.text:
        message = f"What lies between two {plural(board.space.noun)} is a {site.noun}."
        symbols.report.error("wrong-sort", message, node.span, f"Write `{plural(site.noun)}:`.")
        node = evolve(node, word=plural(site.noun))
    if twin := next((each for each in earlier if each.word == node.word), None):
        first = Label(twin.span, "first declared here")
        raise Problem("duplicate-name", "A ruleset has only one such line.", node.span, "Join the two.", first)
    if (kind := symbols.types.entries.get(site.noun)) and kind.category == "kind" and kind.span:
        hint = f"Remove this, and put its attributes under `{node.word}:`."
        raise Problem("duplicate-name", f"The board has its own {node.word}.", kind.span, hint)
    if site.noun not in symbols.units:
        symbols.types.declare(node.noun, "place")
    symbols.sites[site.noun] = site
    return dc.Kind(node.span, False, node.noun, None, body=node.body, notes=() if site == board.space else node.notes)


def lacking(noun: str, use: terms.Node) -> Problem:
    """The error for the use of a sort of board, or of a table, that the ruleset does not have."""
    what, them = ("table", "it") if noun == "table" else (plural(noun), "them")
    return Problem("no-grid", f"This game has no {what}.", use.span, f"Declare {them}: `{_SAMPLES[noun]}`.")


def type_named(symbols: Symbols, names: Sequence[terms.Name]) -> ty.Type | None:
    """A type of the board's or the table's. An author's own type of that name comes first."""
    board, keys = symbols.board, tuple(name.key for name in names)
    if board and (site := next((each for each in (board.space, board.edge) if keys == (each.noun,)), None)):
        return site
    if keys in _FACINGS:
        if not isinstance(board, Grid):
            raise lacking("hex", names[-1])
        return evolve(
            ty.A_DIRECTION, facings=tuple(sorted(each for part in _FACINGS[keys] for each in getattr(board, part)))
        )
    if keys not in (("shape",), ("base",)):
        return None
    if not symbols.tabletop:
        raise lacking("table", names[0])
    return ty.Shape() if keys == ("shape",) else ty.Base()


def on_board(symbols: Symbols, type: ty.Type) -> ty.Type:
    """A type from a built-in's signature, with the board's own spaces in place of hexes."""
    match type, symbols.board:
        case ty.Space(), board if board:
            return board.space
        case ty.Edge(), board if board:
            return board.edge
        case ty.Number(unit=ty.HEXES), board if board:
            return ty.Number(board.space.noun)
        case ty.Several(item), _:
            return ty.Several(on_board(symbols, item))
        case ty.Maybe(inner), _:
            return ty.Maybe(on_board(symbols, inner))
    return type
