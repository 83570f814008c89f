"""What a file says about spaces and edges, in its own words."""

from __future__ import annotations

from collections.abc import Collection
from typing import Literal

from attrs import frozen

from ruledsl.english import counted
from ruledsl.model.boards import Grid


@frozen
class Entry:
    """A cell, a tile or an object. Each of `texts` is read as a cell is. `hint` replaces the advice for a fault."""

    where: str
    sites: tuple[str, ...]
    texts: tuple[str, ...]
    sort: Literal["space", "region", "edges"] = "space"
    name: str = ""
    hint: str = ""


@frozen
class Frame:
    """A block of the board, by the indexes of its columns and rows."""

    columns: range
    rows: range

    @property
    def size(self) -> tuple[int, int]:
        return len(self.columns), len(self.rows)


def frames(grid: Grid, covered: Collection[str] | None) -> list[Frame]:
    """What a file with no labels can stand for: the whole board, and last the block round the map's own spaces."""
    found = [Frame(range(len(grid.columns)), range(len(grid.rows)))]
    if covered:
        across, down = zip(*map(grid.graph.cells.__getitem__, covered), strict=True)
        found.append(Frame(range(min(across), max(across) + 1), range(min(down), max(down) + 1)))
    return found


def extent(columns: int, rows: int) -> str:
    return f"{counted(columns, 'column')} and {counted(rows, 'row')}"
