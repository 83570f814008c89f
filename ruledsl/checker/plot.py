"""Builds a map from its lines. A later line changes what an earlier one said, and a variant's lines come last."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import pairwise
from typing import assert_never, cast

from attrs import Factory, define, evolve, frozen

from ruledsl.checker import attributes, boards, changes, places, quantities
from ruledsl.checker.conversion import constant
from ruledsl.checker.expressions import outermost
from ruledsl.checker.scope import Scope
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import AlreadyReported, Problem, Span, suggestion
from ruledsl.english import plural, quoted, with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.boards import Areas, Board, Grid, Map, Marking, graph
from ruledsl.model.constants import number_of
from ruledsl.model.examples import Place
from ruledsl.model.walk import walk
from ruledsl.runtime.geometry import Point
from ruledsl.runtime.graphs import _Areas, _either_side
from ruledsl.runtime.measuring import _gap_within, _overlaps
from ruledsl.runtime.shapes import _dot, _rectangle, _Shape
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import lines, maps, terms


@frozen
class Effect:
    """What a mark does. For a set, `joins` says whether it puts in or takes out the one member that is its `value`."""

    attribute: ex.Attribute
    value: ex.Constant
    joins: bool | None = None


@define(slots=False)
class Plot:
    """A map as far as it has been read. `covered` is None while it has the whole board.
    `lost_a_border` is whether a line that may have made neighbours was faulty. `standing` has the shapes and points
    of a table's zones and pieces, each with its name in the last line that gave them."""

    symbols: Symbols
    title: str
    earlier: Sequence[Map]
    covered: set[str] | None = None
    borders: set[str] = Factory(set)
    values: dict[ex.Attribute, dict[str, ex.Constant]] = Factory(dict)
    landmarks: dict[str, tuple[str, ex.Constant]] = Factory(dict)  # by key
    positions: dict[str, tuple[ty.Exact, ty.Exact]] = Factory(dict)
    size: tuple[ex.Constant, ex.Constant] | None = None
    pieces: dict[str, Place] = Factory(dict)  # by key
    lost_a_border: bool = False
    standing: dict[tuple[str, str], tuple[terms.Name, list[ex.Constant]]] = Factory(dict)  # by sort and key

    @cached_property
    def scope(self) -> Scope:
        """That of the values in its lines. They can name any space of the board."""
        labels = self.symbols.board.labels if self.symbols.board else ()
        return evolve(outermost(self.symbols), map=Map(self.title, labels))

    @cached_property
    def order(self) -> dict[str, int]:
        return {label: place for place, label in enumerate(self.symbols.labels.values())}

    @cached_property
    def _elsewhere(self) -> dict[str, tuple[str, ex.Constant]]:
        """The landmarks of the earlier maps, by key."""
        return {terms.name_key(each[0]): each for map in self.earlier for each in map.landmarks}

    @contextmanager
    def reading(self, line: maps.Line) -> Iterator[None]:
        """If the line fails, what it would have declared is not missed elsewhere."""
        try:
            yield
        except (Problem, AlreadyReported):
            naming = (
                e for e in walk(line) if isinstance(e, maps.NamedSpace | maps.Region | maps.Zone | lines.GivenPiece)
            )
            self.symbols.broken.update(terms.name_key(each.name.text) for each in naming)
            self.lost_a_border |= isinstance(line, maps.Borders)
            raise

    def read(self, line: maps.Line) -> None:
        assert not isinstance(line, maps.Layer | maps.Synonym)
        match line:
            case maps.Marked():
                self.mark(self._board(line).space, list(self._ground(line.ground)), line.marks)
            case maps.MarkedThrough():
                if not line.spaces[1:]:
                    raise Problem("bad-map", "This runs nowhere.", line.span, "List two or more spaces, in order.")
                self.mark(self._board(line).edge, [self._edge(*pair) for pair in pairwise(line.spaces)], line.marks)
            case maps.MarkedAlong():
                self.mark(self._board(line).edge, [self._edge(e.first, e.second) for e in line.edges], line.marks)
            case maps.NamedSpace():
                self._board(line)
                list(self._ground([line]))
            case maps.Cover(negated=True):
                self.leave_out(list(self._ground(line.ground, anywhere=True)))
            case maps.Cover():
                before, self.covered = self.covered, None
                listed = set(self._ground(line.ground))
                if before is not None or not line.extends:
                    self.covered = listed.union(before or ())
            case maps.Region():
                self.region(line.name, self._ground(line.ground))
            case maps.Borders() | maps.Position():
                self._of_areas(line)
            case maps.Size() | maps.Zone() | lines.GivenPiece():
                self._of_table(line)
            case _:
                assert_never(line)

    def _board(self, use: terms.Node) -> Board:
        if not self.symbols.board:
            hint = 'A map of a table has `size`, `zone` and `place` lines, as in `zone bay: circle((9", 9"), 6")`.'
            raise Problem("bad-map", "A table has no spaces.", use.span, hint)
        return self.symbols.board

    def grid(self, use: terms.Node) -> Grid:
        if not isinstance(board := self._board(use), Grid):
            raise Problem("bad-map", "Areas have no rows or columns.", use.span, "List each of them.")
        return board

    # Spaces and edges

    def leave_out(self, spaces: Iterable[str]) -> None:
        self.covered = set(self.order) if self.covered is None else self.covered
        self.covered.difference_update(spaces)

    def _space(self, node: maps.Space, *, anywhere: bool = False) -> str:
        board, named = self._board(node), self.landmarks.get(node.key) if isinstance(node, terms.Name) else None
        label = str(named[1].value) if named and named[1].type == board.space else places.label_of(self.symbols, node)
        if not label:
            if terms.name_key(node.span.text) in self.symbols.broken:
                raise AlreadyReported
            known = [name for name, _ in self.landmarks.values()] + list(
                board.labels if isinstance(board, Areas) else ()
            )
            advice = f"The {plural(board.space.noun)} run from {board.labels[0]} to {board.labels[-1]}."
            advice = "List it on the `areas:` line." if isinstance(board, Areas) else advice
            if isinstance(node, terms.Name) and not any(map(str.isdigit, node.text)):
                advice += " A region or a named space must be declared above the lines that use it."
            raise Problem(
                "off-map",
                f"`{node.span.text}` is not {ty.describe(board.space)} of the board.",
                node.span,
                suggestion(node.span.text, known, advice),
            )
        if not anywhere and self.covered is not None and label not in self.covered:
            raise Problem("off-map", f'`{label}` is not on the map "{self.title}".', node.span, "Add it with `covers`.")
        return label

    def _ground(self, items: Iterable[maps.Ground], *, anywhere: bool = False) -> Iterator[str]:
        """With `anywhere`, a label may be of a space that the map does not have."""
        for item in items:
            named = self.landmarks.get(item.key) if isinstance(item, terms.Name) else None
            if named and isinstance(named[1].value, tuple):
                yield from map(str, named[1].value)
            elif not named and isinstance(item, terms.Name) and (rim := self._rim(item)):
                yield from rim
            elif isinstance(item, maps.NamedSpace):
                yield (label := self._space(item.space))
                self.name(terms.Name(item.name.span, item.name.text), ex.Constant(self._board(item).space, label))
            elif isinstance(item, maps.Block | maps.Strips):
                yield from self._block(item)
            else:
                yield self._space(item, anywhere=anywhere)

    def _rim(self, name: terms.Name) -> tuple[str, ...]:
        """A region such as `north edge`, of the map as it is so far."""
        side, _, rest = name.key.partition(" ")
        if rest != "edge" or not isinstance(grid := self.symbols.board, Grid) or self.covered == set():
            return ()
        return grid.graph.only(self.covered or self.order).rims().get(side, ())

    def _block(self, node: maps.Block | maps.Strips) -> Iterator[str]:
        """Those of its spaces that the map has."""
        grid = self.grid(node)
        if isinstance(node, maps.Block):
            corners = (grid.graph.cells[self._space(each, anywhere=True)] for each in (node.first, node.last))
            across, down = zip(*corners, strict=True)
        else:
            names = grid.columns if node.axis == "column" else grid.rows
            ends = tuple(_strip(names, node.axis, each) for each in (node.first, node.last or node.first))
            across, down = (ends, (0, len(grid.rows))) if node.axis == "column" else ((0, len(grid.columns)), ends)
        columns, rows = grid.columns[min(across) : max(across) + 1], grid.rows[min(down) : max(down) + 1]
        labels = (column + row for column in columns for row in rows)
        return (label for label in labels if self.covered is None or label in self.covered)

    def _pair(self, first: str, second: str) -> str:
        return "/".join(sorted((first, second), key=self.order.__getitem__))

    def _edge(self, first: maps.Space, second: maps.Space) -> str:
        ends, board = (self._space(first), self._space(second)), self._board(first)
        if not (board.graph.edge(*ends) if isinstance(board, Grid) else self._pair(*ends) in self.borders):
            if self.lost_a_border:
                raise AlreadyReported
            raise places.not_neighbours(*ends, first.span.to(second.span))
        return self._pair(*ends)

    # Attributes and names

    def mark(self, type: ty.Site, sites: Sequence[str], marks: Iterable[maps.Mark]) -> None:
        for effect in self.effects(type, marks):
            self.apply(effect, sites)

    def effects(self, type: ty.Site, marks: Iterable[maps.Mark]) -> list[Effect]:
        """Those of marks that stand together, which must agree."""
        found, said = list[Effect](), dict[ex.Attribute, ex.Datum]()
        for mark in marks:
            found.append(effect := self.effect(type, mark))
            attribute, value = effect.attribute, effect.value.value
            if not isinstance(attribute.type, ty.Several) and said.setdefault(attribute, value) != value:
                hint = "Keep one. For states that go together, declare the attribute with `any of`."
                raise Problem("bad-map", f"This gives `{attribute.name}` two values.", mark.span, hint)
        return found

    def apply(self, effect: Effect, sites: Sequence[str]) -> None:
        attribute, member = effect.attribute, effect.value.value
        own = self.values.setdefault(attribute, {})
        if effect.joins is None:
            own.update(dict.fromkeys(sites, effect.value))
            return
        among = attribute.type
        assert attribute.default and isinstance(among, ty.Several) and isinstance(among.item, ty.Enumeration)
        for site in sites:
            held = own.get(site, attribute.default).value
            assert isinstance(held, tuple)
            kept = (each for each in among.item.members if (effect.joins if each == member else each in held))
            own[site] = ex.Constant(among, tuple(kept))

    def effect(self, type: ty.Site, mark: maps.Mark) -> Effect:
        scope, site = self.scope, ex.Variable(type, type.noun)
        find = partial(attributes.stored if mark.value else attributes.state, scope)
        if not (found := find(site, mark.name)):
            assert self.symbols.board
            other = self.symbols.board.edge if type == ty.Space() else self.symbols.board.space
            if find(ex.Variable(other, ""), mark.name):
                hint = (
                    f"Write `{mark.span.text} through` or `along`."
                    if type == ty.Space()
                    else f"Write `{mark.span.text}:`."
                )
                message = f"`{mark.name.text}` is about {with_article(other.noun)}, not {with_article(type.noun)}."
                raise Problem("wrong-sort", message, mark.name.span, hint)
            if not mark.value and attributes.stored(scope, site, mark.name):
                raise Problem(
                    "bad-map", "This does not say which it is.", mark.span, f"Write `{mark.name.text} = ...`."
                )
            raise attributes.missing(scope, site, mark.name, as_state=not mark.value)
        attribute = found.attribute
        if mark.value:
            return Effect(attribute, constant(scope, mark.value, attribute.type))
        if found.member and mark.negated and not isinstance(attribute.type, ty.Several):
            message = f"This does not say what its {attribute.name} is instead."
            raise Problem("wrong-type", message, mark.span, "Name the new state. `not` is for a yes or no, or a set.")
        value = ex.Constant(ty.single(attribute.type), found.member or not mark.negated)
        return Effect(attribute, value, not mark.negated if isinstance(attribute.type, ty.Several) else None)

    def region(self, name: terms.Name, spaces: Iterable[str]) -> None:
        in_order = tuple(sorted(set(spaces), key=self.order.__getitem__))
        self.name(name, ex.Constant(ty.Several(self._board(name).space), in_order))

    def name(self, name: terms.Name, value: ex.Constant) -> None:
        """Gives a landmark its place on this map. It is of one sort and one spelling on all."""
        symbols = self.symbols
        if (
            not name.key
            or name.key in symbols.labels
            or symbols.members(name)
            or symbols.cited.get(name, "value", "fact", "table")
        ):
            raise Problem(
                "duplicate-name", f"`{name.text}` already means something else.", name.span, "Use another name."
            )
        spelling, first = self._elsewhere.get(name.key) or self.landmarks.get(name.key) or (name.text, value)
        if first.type != value.type:
            message = f"`{name.text}` is {ty.describe(first.type)} elsewhere, and {ty.describe(value.type)} here."
            raise Problem("wrong-type", message, name.span, "Give one of them another name.")
        if value.type == ty.Space() and self.landmarks.get(name.key, (spelling, value))[1] != value:
            hint = f"For several spaces, write `region {name.text}: ...`."
            raise Problem("duplicate-name", f"`{name.text}` is already the name of another space.", name.span, hint)
        self.landmarks[name.key] = spelling, value

    def _of_areas(self, line: maps.Borders | maps.Position) -> None:
        if not isinstance(self._board(line), Areas):
            raise Problem(
                "bad-map", "This line is for a board of areas.", line.span, "The grid says where its spaces lie."
            )
        area = self._space(line.area)
        if isinstance(line, maps.Position):
            across, up = (number_of(quantities.bound(self.symbols, each)) or 0 for each in (line.across, line.up))
            self.positions[area] = across, up
            return
        for other in line.others:
            if self._space(other) == area:
                raise Problem("bad-map", "An area does not border itself.", other.span, "Leave it out.")
            self.borders.add(self._pair(area, self._space(other)))

    def _of_table(self, line: maps.Size | maps.Zone | lines.GivenPiece) -> None:
        if not self.symbols.tabletop:
            hint = "On a board, `covers` gives the size, and `region` names spaces. Pieces are `given` in an example."
            raise Problem("bad-map", "This line is for a map of a table.", line.span, hint)
        if isinstance(line, maps.Size):
            self.size = boards.side_of_table(self.symbols, line.width), boards.side_of_table(self.symbols, line.depth)
        elif isinstance(line, maps.Zone):
            self.name(line.name, shape := constant(self.scope, line.shape, ty.Shape()))
            self.standing["zone", line.name.key] = line.name, [shape]
        else:
            scope = self.scope
            for each in self.pieces.values():
                scope = scope.bind(each.piece, ex.Variable(ty.Piece((each.kind,)), each.piece))
            kind = changes.concrete_kind(scope, line.kind)
            settings = changes.settings(scope, kind, line.settings, line, partial(constant, scope, pieces=True))
            self.pieces[line.name.key] = Place(line.name.text, kind.name, settings)
            where = [value for attribute, value in settings if attribute.type in (ty.Shape(), ty.Point())]
            self.standing["piece", line.name.key] = line.name, where

    # The whole

    def finished(self, node: dc.Map) -> Map:
        if self.lost_a_border:
            raise AlreadyReported
        covered = self.covered if self.covered is not None else self.order.keys()
        if self.symbols.board and not covered:
            raise Problem("bad-map", "This map has no spaces.", node.span, "Leave out fewer.")

        def kept(sites: Iterable[str]) -> tuple[str, ...]:
            """Those that the map still has, in the board's order."""
            ends = {site: _either_side(site) for site in sites}
            own = (site for site, both in ends.items() if all(each in covered for each in both))
            return tuple(sorted(own, key=lambda site: [self.order[each] for each in ends[site]]))

        landmarks = []
        for name, place in self.landmarks.values():
            if isinstance(place.type, ty.Several) and isinstance(place.value, tuple):
                landmarks.append((name, evolve(place, value=kept(map(str, place.value)))))
            elif place.type != ty.Space() or place.value in covered:
                landmarks.append((name, place))
        result = Map(
            self.title,
            kept(covered),
            kept(self.borders),
            tuple(self._markings(kept)),
            tuple(landmarks),
            self.size,
            tuple(self.pieces.values()),
            tuple(each for each in self.positions.items() if each[0] in covered),
        )
        _check_whole(self.symbols, result, node.span)
        self._warn_off_table()
        return result

    def _warn_off_table(self) -> None:
        """It is no error, since a game may keep its reserves there."""
        if not (table := self.symbols.tabletop):
            return
        width, depth = (number_of(each) or 0 for each in self.size or (table.width, table.depth))
        size = " by ".join(f"{float(each):g} {self.symbols.lengths.unit}" for each in (width, depth))
        for name, where in self.standing.values():
            if where and not any(_reaches(each, _rectangle((0, 0), (width, depth))) for each in where):
                message = f"`{name.text}` lies wholly off the table, which is {size} here."
                hint = f'Move it, or give the map "{self.title}" a larger `size`. A variant can use `extend map`.'
                self.symbols.report.warn("off-table", message, name.span, hint)

    def _markings(self, kept: Callable[[Iterable[str]], tuple[str, ...]]) -> Iterator[Marking]:
        """In the order of the attributes, and of each one's first space, so that it shows no trace of the lines."""
        for attribute in (each for noun in self.symbols.sites for each in self.symbols.kinds[noun].attributes):
            own, sites = self.values.get(attribute, {}), dict[ex.Datum, list[str]]()
            for site in kept(own):
                sites.setdefault(own[site].value, []).append(site)
            sites.pop(attribute.default.value if attribute.default else None, None)
            yield from (Marking(attribute, own[each[0]], tuple(each)) for each in sites.values())


def _reaches(place: ex.Constant, table: _Shape) -> bool:
    """A point or a line may lie on the table's very edge, but an area must reach into it."""
    shape = _dot(cast(Point, place.value)) if place.type == ty.Point() else cast(_Shape, place.value)
    corners, radius = shape
    return _overlaps(shape, table) if radius or corners[2:] else _gap_within(shape, table, 0)


def _strip(names: Sequence[str], axis: str, node: maps.Space) -> int:
    plain = [name.lstrip("0") for name in names]
    if (wanted := node.span.text.upper().lstrip("0")) not in plain:
        hint = f"The {axis}s run from {names[0]} to {names[-1]}."
        raise Problem("off-map", f"The board has no {axis} `{node.span.text}`.", node.span, hint)
    return plain.index(wanted)


def _check_whole(symbols: Symbols, map: Map, span: Span) -> None:
    for marking in map.markings:
        if marking.value.type == ty.Space():
            places.verify(str(marking.value.value), span, [map])
    if symbols.board and isinstance(areas := graph(symbols.board, map), _Areas):
        reached = areas.distances(map.spaces[0])
        if apart := [area for area in map.spaces if area not in reached]:
            message = f"No border leads from `{map.spaces[0]}` to {quoted(apart[:6], 'or')}, so they have no distance."
            hint = f"Add a line such as `{apart[0]} borders {map.spaces[0]}`, and let a rule forbid crossing it."
            raise Problem("bad-map", message, span, hint)
