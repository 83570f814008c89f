"""Draws an action's routes from where its mover can really go, and from just beyond."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ruledsl.model.expressions import Datum
from ruledsl.testing.strategies import Drawer, route_through

_ENDS = 6  # that are offered in place of a route that is refused


def drawn_route(drawer: Drawer, search: Any) -> Datum:
    """`search` is the resolver's, from the route's start and within its budget."""
    ends, manner = _ends(search), drawer.below(6)
    if not ends or manner == 5:
        return drawer.walk(search.start)
    end = _likely_end(drawer, search, ends)
    if manner < 2:
        return end
    if manner == 2:
        return drawer.one_of(drawer.ground.graph.neighbours(end))
    spaces = [leg.next for leg in search.legs(end)]
    return route_through([*spaces, drawer.one_of(drawer.ground.graph.neighbours(end))] if manner == 4 else spaces)


def other_routes(drawer: Drawer, search: Any, route: Datum) -> list[Datum]:
    """The first parts of `route`, and some ends that can be reached."""
    spaces = list(map(str, route)) if isinstance(route, tuple) else []
    shorter = [route_through(spaces[:length]) for length in range(len(spaces) - 1, 0, -1)]
    ends = _ends(search)
    return [*shorter, *(_likely_end(drawer, search, ends) for _ in range(_ENDS if ends else 0))]


def _ends(search: Any) -> list[str]:
    return sorted(end for end in search.costs if end != search.start)


def _likely_end(drawer: Drawer, search: Any, ends: Sequence[str]) -> str:
    """Any, or one of the dearest, or one where there is something."""
    manner = drawer.below(3)
    if manner == 1:
        most = max(search.costs.values())
        return drawer.one_of([end for end in ends if search.costs[end] == most])
    near = {*drawer.spaces, *(drawer.one_of(drawer.ground.features) if drawer.ground.features else ())}
    return drawer.one_of([end for end in ends if manner == 2 and end in near] or ends)
