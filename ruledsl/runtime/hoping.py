"""The routes that a player can hope to take, in an apparent game, by a way whose rules may read a secret."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial
from typing import Any

from ruledsl.runtime.errors import _Unseen
from ruledsl.runtime.numbers import Number
from ruledsl.runtime.routes import _Route, _Ways
from ruledsl.runtime.searching import _Search, _Step, _Steps


class _Hoping(_Ways):
    def _hoped_routes(self, way: str, start: str, budget: Number | None, *arguments: object) -> list[_Route]:
        """Those that are seen to be open, and to other ends those that a secret may open."""
        own, unsure = self._WAYS[way], self._unsure.get(way, ())

        def unless_unseen(method: str, here: str, next: str, otherwise: Any) -> Any:
            try:
                return getattr(self, method)(*arguments, here, next) if method else otherwise
            except _Unseen:
                return otherwise

        def step(here: str, next: str, ignoring: Collection[str]) -> _Step:
            if any(rule not in ignoring for rule, _, _ in unless_unseen(own.refusals, here, next, ())):
                return None
            stops = any(rule not in ignoring for rule in unless_unseen(own.stops, here, next, ()))
            return unless_unseen(own.cost, here, next, 1), stops

        def searched(ignoring: Collection[str]) -> list[_Route]:
            steps = _Steps(graph)
            steps.step = partial(step, ignoring=ignoring)
            search, _ = self._quietly(partial(_Search, steps, start, budget))
            return [_Route(end, search, arguments) for end in search.costs if end != start]

        graph = self._graph_of(way)
        try:
            seen = self._routes(way, start, budget, *arguments)
        except _Unseen:
            seen = searched(())
        found = {route.end: route for route in (*(searched(unsure) if unsure else ()), *seen)}
        return [found[end] for end in sorted(found, key=graph.spaces.__getitem__)]
