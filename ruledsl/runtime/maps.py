"""Maps, and the terrain of their spaces and edges.

All games on a map share it as it is printed. A game makes its own record of a space or an edge, a *site*, only to
change it or to hand it to the host. A site is changed as a piece is, so it has undo and timers too.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

from ruledsl.runtime.domains import _Domain
from ruledsl.runtime.errors import InputError, _invalid
from ruledsl.runtime.graphs import _Edges, _either_side, _Graph
from ruledsl.runtime.inputs import _one_of, _Plain, _record, _sequence
from ruledsl.runtime.pieces import Piece
from ruledsl.runtime.plain_interface import _PlainInterface
from ruledsl.runtime.results import Result

_BLANK: Any = object()  # in place of a map's title, for a game that is about to be filled in


class _Site(Piece):
    """A space or an edge. Its id is its label."""

    _key = "place"
    _defaults: ClassVar[dict[str, object]] = {}

    def __getstate__(self) -> object:
        return vars(self)  # its game keeps only those that it has changed


def _labels(listed: str) -> tuple[str, ...]:
    return tuple(listed.split(", ")) if listed else ()


def _site_of(sort: type[_Site], values: Mapping[str, object], **own: object) -> _Site:
    site = object.__new__(sort)
    vars(site).update(values, **{"id": "", "_game": None, "_order": 0, **own})
    return site


class _Map:
    """Each of `terrain` is a sort of site, an attribute, its value, and the labels of those that have it."""

    def __init__(
        self,
        title: str,
        graph: _Graph | None = None,
        *,
        terrain: Sequence[tuple[type[_Site], str, object, str]] = (),
        names: Mapping[str, str] = {},
        regions: Mapping[str, str] = {},
        zones: Mapping[str, Any] = {},
        pieces: Mapping[str, _Plain] = {},
        shapes: _Domain[Any] | None = None,
    ) -> None:
        self.title, self.graph, self.names, self.zones = title, graph or _Graph(()), names, zones
        self.regions = {name: _labels(listed) for name, listed in regions.items()}
        self.pieces, self.shapes, self.graph.names = pieces, shapes, names
        marks: dict[str, list[int]] = {}
        for place, (*_, listed) in enumerate(terrain):
            for label in _labels(listed):
                marks.setdefault(label, []).append(place)
        records: dict[tuple[int, ...], _Site] = {}  # those that are alike share one
        for own in set(map(tuple, marks.values())):
            sort = terrain[own[0]][0]
            records[own] = _site_of(sort, sort._defaults | {terrain[each][1]: terrain[each][2] for each in own})
        self.printed = {label: records[tuple(own)] for label, own in marks.items()}


class _Terrain(dict[str, Any]):
    """One game's spaces, or its edges, by label. Any that it has not asked for yet are as they are printed."""

    def __init__(self, printed: Mapping[str, _Site], sort: type[_Site]) -> None:
        self.printed, self.blank = printed, _site_of(sort, sort._defaults)

    def as_printed(self, label: str) -> _Site:
        return self.printed.get(label, self.blank)

    def __missing__(self, label: str) -> _Site:
        site = self[label] = self.as_printed(label)
        return site


class _Maps(_PlainInterface):
    _MAPS: ClassVar[dict[str, _Map]]  # a ruleset with terrain but no map has one with no title
    _SORTS: ClassVar[tuple[type[_Site], type[_Site]]] = (_Site, _Site)  # of its spaces and of its edges

    def __init__(self, seed: int | None = None, *, history: bool = True, map: str | None = None) -> None:
        super().__init__(seed, history=history)
        self._changed: dict[str, _Site] = {}
        if map is not _BLANK:
            self._lay_out(self._map_titled(map))
            for piece in self._read_pieces({"pieces": self._map.pieces}):
                self._enter(piece)

    @classmethod
    def _blank(cls, seed: int | None, history: bool) -> Self:
        return cls(seed, history=history, map=_BLANK)

    def _map_titled(self, title: object) -> _Map:
        return self._MAPS[next(iter(self._MAPS)) if title is None else _one_of(title, "map", self._MAPS)]

    def _lay_out(self, map: _Map) -> None:
        self._map, self._graph = map, map.graph
        self._spaces: dict[str, Any] = _Terrain(map.printed, self._SORTS[0])
        self._edges: dict[str, Any] = _Terrain(map.printed, self._SORTS[1])

    def _terrain_of(self, label: str) -> Any:
        return self._edges if "/" in label else self._spaces

    def _live(self, label: str) -> Any:
        """This game's own record, which shows every later change."""
        terrain = self._terrain_of(label)
        if (site := terrain[label])._game is None:
            places = [self._graph.spaces[each] for each in _either_side(label)]
            order = len(places) << 40 | places[0] << 20 | places[-1]  # after all pieces, in the board's order
            site = terrain[label] = _site_of(type(site), vars(site), id=label, _game=self, _order=order)
        return site

    def _site(self, label: str) -> Any:
        """The same, for a change."""
        if label not in self._changed:
            site = self._changed[label] = self._live(label)
            for slot in self._INDEXED:
                self._index(site, slot, None, vars(site).get(slot))
        return self._changed[label]

    def _sites(self) -> list[Piece]:
        return sorted(self._changed.values(), key=lambda site: site._order)

    def _printed(self, site: Piece) -> Mapping[str, Any]:
        printed: _Site = self._terrain_of(site.id).as_printed(site.id)
        return vars(printed)

    def _reset_terrain(self, sort: type[_Site], slot: str, rule: str) -> None:
        for site in self._sites():
            if isinstance(site, sort):
                self._change(site, slot, "set", self._printed(site)[slot], rule, "reset")

    def _label(self, given: object, where: str) -> str:
        is_edge = isinstance(given, str) and "/" in given and given not in self._graph.names
        return (_Edges(self._graph) if is_edge else self._graph).take(given, where)

    def _holder(self, record: Mapping[str, Any], where: str) -> Piece:
        if "piece" in record or "place" not in record:
            return super()._holder(record, where)
        site: Piece = self._site(self._label(record["place"], f"{where}place"))
        return site

    def _edit(self, piece: Piece, attributes: object) -> Result:
        return super()._edit(self._site(piece.id) if isinstance(piece, _Site) else piece, attributes)

    # Copies, saved games and views

    def _copy_from(self, original: Self, clones: Mapping[Any, Any]) -> None:
        self._lay_out(original._map)
        super()._copy_from(original, clones)
        self._changed = {label: clones[site] for label, site in original._changed.items()}
        for label, site in self._changed.items():
            self._terrain_of(label)[label] = site

    def _live_sites(self) -> dict[str, _Site]:
        return {label: site for label, site in (self._spaces | self._edges).items() if site._game}

    def _replace_with(self, other: Self) -> None:
        handed_out = self._live_sites()
        super()._replace_with(other)
        for site in handed_out.values():
            vars(site)["_game"] = None

    def __getstate__(self) -> tuple[dict[str, Any], object]:
        own, attributes = super().__getstate__()
        live = self._live_sites()
        return {**own, "_map": self._map.title, "_graph": None, "_spaces": live, "_edges": None}, attributes

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(state)
        self._lay_out(self._MAPS[state[0]["_map"]])
        for label, site in state[0]["_spaces"].items():
            self._terrain_of(label)[label] = site

    def _differing(self, site: Piece, values: Mapping[str, Any]) -> _Plain:
        printed = self._printed(site)
        fields = (field for slot, field in site._fields.items() if values[slot] != printed[slot])
        return {field.name: field.domain.plain(values[field.slot]) for field in fields}

    def _view_of_map(self, seen: Mapping[Piece, Mapping[str, Any]] | None = None) -> _Plain:
        """`seen` has the attributes of each site, if some are not as the game has them."""
        places = {site.id: self._differing(site, seen[site] if seen else vars(site)) for site in self._sites()}
        title = {"map": self._map.title} if self._map.title else {}
        return title | {"places": {label: own for label, own in places.items() if own}}

    def _save_places(self) -> _Plain:
        cleared = [id for id in self._map.pieces if id not in self._pieces]
        return self._view_of_map() | ({"cleared": cleared} if cleared else {})

    def _restore(self, data: Mapping[str, Any]) -> None:
        """The map's own pieces are there unless they have been cleared, also in a position that a host has written."""
        self._lay_out(self._map_titled(data.get("map")))
        given, cleared = _record(data.get("pieces", {}), "pieces"), _sequence(data.get("cleared", ()), "cleared")
        if not all(isinstance(id, str) for id in cleared):
            raise _invalid("cleared", "a list of ids", cleared)
        standing = {id: record for id, record in self._map.pieces.items() if id not in given and id not in cleared}
        order = [*standing, *_sequence(data.get("order", ()), "order")]
        rest = {key: part for key, part in data.items() if key not in ("map", "cleared")}
        super()._restore(rest | {"pieces": standing | given, "order": order})

    def _load_places(self, game: _Plain) -> None:
        for given, attributes in _record(game["places"], "places").items():
            if (label := self._label(given, "each of places")) in self._changed:
                raise InputError(f"places has {label!r} twice")
            site = self._site(label)
            fields = {field.name: field for field in site._fields.values()}
            for name, value in _record(attributes, f"the place {label!r}", fields).items():
                self._store(site, fields[name].slot, fields[name].domain.take(value, f"{name!r} of {label!r}", self))

    def _map_as_printed(self) -> _Plain:
        if shapes := self._map.shapes:
            return {"title": self._map.title, "zones": {name: shapes.plain(e) for name, e in self._map.zones.items()}}
        graph, names = self._graph, {label: name for name, label in self._map.names.items()}

        def attributes(label: str) -> _Plain:
            site = self._terrain_of(label).as_printed(label)
            return {field.name: field.domain.plain(vars(site)[slot]) for slot, field in site._fields.items()}

        spaces = {
            label: graph.describe(label) | {"name": names.get(label), "attributes": attributes(label)}
            for label in graph.spaces
        }
        edges = {label: attributes(label) for label in graph.edges}
        regions = {name: list(labels) for name, labels in self._map.regions.items()}
        return {"title": self._map.title, "spaces": spaces, "edges": edges, "regions": regions}
