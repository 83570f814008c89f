"""Spaces and the edges between them. A space is its label, and an edge is two of those: `0601/0701`."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property as _cached_property

from ruledsl.runtime.domains import _Domain, _PieceSource
from ruledsl.runtime.errors import _invalid
from ruledsl.runtime.inputs import _lookup, _Plain


class _Graph(_Domain[str]):
    """`spaces` has the place of each in the board's order. `names` has the label of each space that a map names."""

    def __init__(self, labels: Iterable[str]) -> None:
        self.spaces = {label: place for place, label in enumerate(labels)}
        self.names: Mapping[str, str] = {}
        self._adjacent: dict[str, tuple[str, ...]] = {}

    def take(self, value: object, where: str, game: _PieceSource | None = None) -> str:
        """A game with a map takes only the spaces of that map."""
        own: _Graph = getattr(game, "_graph", self)
        label = _lookup(value, own.spaces) or own.names.get(_lookup(value, own.names) or "")
        if label is None:
            raise _invalid(where, own.takes, value)
        return label

    def neighbours(self, label: str) -> tuple[str, ...]:
        """In the board's order."""
        return self._adjacent.get(label, ())

    def describe(self, label: str) -> _Plain:
        return {"neighbours": list(self.neighbours(label))}

    def distance(self, start: str, end: str) -> int:
        raise NotImplementedError

    def around(self, label: str, reach: int) -> Sequence[str]:
        """The spaces that are at most `reach` away, in the board's order."""
        return [other for other in self.spaces if self.distance(label, other) <= reach]

    def around_any(self, labels: Collection[str], reach: int) -> set[str]:
        return {other for label in labels for other in self.around(label, reach)}

    def edge(self, first: str, second: str) -> str | None:
        if second not in self.neighbours(first):
            return None
        return f"{first}/{second}" if self.spaces[first] < self.spaces[second] else f"{second}/{first}"

    @_cached_property
    def edges(self) -> dict[str, int]:
        """The place of each in the board's order, which goes by its first space and then by its second."""
        pairs = ((first, second) for first in self.spaces for second in self.neighbours(first))
        labels = (f"{first}/{second}" for first, second in pairs if self.spaces[first] < self.spaces[second])
        return {label: place for place, label in enumerate(labels)}


def _either_side(edge: str) -> list[str]:
    return edge.split("/")


class _Edges(_Domain[str]):
    takes = "two neighbours with a stroke between them, such as 'A1/A2'"

    def __init__(self, spaces: _Graph) -> None:
        self.spaces = spaces

    def take(self, value: object, where: str, game: _PieceSource | None = None) -> str:
        own: _Graph = getattr(game, "_graph", self.spaces)
        ends = [own.take(each.strip(), where) for each in _either_side(value)] if isinstance(value, str) else []
        if len(ends) != 2 or not (label := own.edge(*ends)):
            raise _invalid(where, self.takes, value)
        return label


class _Areas(_Graph):
    """Some border leads from each area to each other, so every distance is a number."""

    def __init__(self, labels: Sequence[str], borders: Sequence[str]) -> None:
        super().__init__(labels)
        self.options, self.takes = tuple(labels), f"one of {list(labels)}"
        adjacent: dict[str, list[str]] = {label: [] for label in labels}
        for first, second in map(_either_side, borders):
            adjacent[first].append(second)
            adjacent[second].append(first)
        self._adjacent = {label: tuple(sorted(own, key=self.spaces.__getitem__)) for label, own in adjacent.items()}
        self._distances: dict[str, dict[str, int]] = {}

    def distances(self, start: str) -> dict[str, int]:
        if start not in self._distances:
            found, queue = {start: 0}, [start]
            for label in queue:
                further = [each for each in self.neighbours(label) if each not in found]
                found.update(dict.fromkeys(further, found[label] + 1))
                queue += further
            self._distances[start] = found
        return self._distances[start]

    def distance(self, start: str, end: str) -> int:
        return self.distances(start)[end]
