"""The places at which a change to the map can matter, so that positions are laid out there."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from ruledsl.analysis.diff.maps import MapChange
from ruledsl.analysis.diff.sides import Side
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.testing.focus import Focus
from ruledsl.testing.ground import points_of
from ruledsl.testing.strategies import Drawer

_ELSEWHERE_EVERY = 5  # one position in this many is laid out anywhere


@frozen
class Hotspots:
    """`changes` has the places of each change. One hexside is chosen as often as a whole new forest."""

    both: tuple[Side, Side]
    changes: tuple[Sequence[ex.Constant], ...]

    @classmethod
    def of(cls, both: tuple[Side, Side], changes: Sequence[MapChange], foci: Sequence[Focus]) -> Hotspots:
        used = {None, *(name for each in foci for name in each.attributes | each.members)}
        return cls(both, tuple(each.places for each in changes if each.places and each.about in used))

    def site(self, drawer: Drawer) -> str | None:
        """A space or an edge that has changed, if any has."""
        place = drawer.one_of(drawer.one_of(self.changes)).value if self.changes else None
        return place if isinstance(place, str) else None

    def gather(self, side: Side, drawer: Drawer) -> None:
        """Mostly has the drawer start from a place that has changed, or from beside one that its map lacks."""
        if not self.changes or drawer.one_in(_ELSEWHERE_EVERY):
            return
        place = drawer.one_of(drawer.one_of(self.changes))
        if not isinstance(place.type, ty.Site):
            own: Any = side.own(place.type, place).value
            drawer.remember(ty.Point(), drawer.one_of([*points_of(own)]) if place.type == ty.Shape() else own)
            return
        ends = str(place.value).split("/")
        beside = (near for each in self.both for end in ends if each.site(end) for near in each.graph.neighbours(end))
        drawer.spaces += [*filter(side.site, ends)] or filter(side.site, beside)
