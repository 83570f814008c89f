"""The names that a board or a table brings, in its own words. They are found from the text, despite any errors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from attrs import frozen

from ruledsl.editor.symbols import Head, Words
from ruledsl.english import plural
from ruledsl.model import types as ty
from ruledsl.model.boards import Areas, Board, Grid
from ruledsl.model.builtins import BUILT_INS, BuiltIn, spelling

# Only their sorts matter, so they have no spaces.
_BOARDS: dict[str, Board] = {
    "hexes": Grid((), (), False),
    "squares": Grid((), (), False, layout="4 neighbours"),
    "areas": Areas(()),
}
_EDGES = ("north edge", "east edge", "south edge", "west edge")
ROUTE: Words = ("route",)


@frozen
class Ground:
    board: Board | None
    is_table: bool

    @classmethod
    def of(cls, heads: Iterable[Head]) -> Ground:
        """`heads` has those of a variant before those of its base."""
        word = next((head.ground for head in heads if head.ground in (*_BOARDS, "table")), "")
        return cls(_BOARDS.get(word), word == "table")

    @property
    def nouns(self) -> tuple[str, ...]:
        """What a space and an edge are called."""
        return (self.board.space.noun, self.board.edge.noun) if self.board else ()

    @property
    def units(self) -> tuple[str, ...]:
        return tuple(map(plural, self.nouns[:1]))

    @property
    def types(self) -> tuple[str, ...]:
        facings = ("side facing", "corner facing", "side or corner facing") if isinstance(self.board, Grid) else ()
        return ("shape", "base") if self.is_table else (*self.nouns, *facings)

    @property
    def names(self) -> tuple[str, ...]:
        """Those that can open an expression."""
        landmarks = (*_EDGES, "tabletop") if self.is_table else _EDGES if isinstance(self.board, Grid) else ()
        return (*self.built_ins("call"), *landmarks, *self.nouns)

    def built_ins(self, form: str) -> dict[str, BuiltIn]:
        return {name: row for name, row in self._rows() if row.form == form}

    def attributes(self, owner: Words) -> dict[str, BuiltIn]:
        """The built-in ones of a space, an edge or a route."""
        rows = ((name, row) for name, row in self._rows() if row.form == "attribute")
        return {name: row for name, row in rows if owner and self.noun(row.signatures[0].parameters[0]) == owner}

    def noun(self, type: ty.Type) -> Words:
        """What one of this type is called, if it is a space, an edge or a route."""
        match ty.present(type):
            case ty.Space():
                return self.nouns[:1]
            case ty.Edge():
                return self.nouns[1:]
            case ty.Route():
                return ROUTE
        return ()

    def _rows(self) -> Iterator[tuple[str, BuiltIn]]:
        is_grid = isinstance(self.board, Grid)
        has = {"board": self.board, "grid": is_grid, "table": self.is_table, "directions": is_grid or self.is_table}
        return ((spelling(self.board, name), row) for name, row in BUILT_INS.items() if row.needs and has[row.needs])
