"""Encodes an arbitrary game position as z3 terms.

Pieces are an uninterpreted sort and attributes are functions on it, so a proof covers any number of pieces, and a
counter-example has only those that it needs.

A world is *loose* or *exact*. A loose one over-approximates the rules wherever they are hard to encode, so what it
rules out is proved. An exact one under-approximates them (points on a line, small sets, routes of one step), so its
models can be played.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, assert_never

import z3
from attrs import Factory, define

from ruledsl.analysis.check.atlas import Atlas, Blocks, Chart, default_of, edge_between, grid_distance, in_order
from ruledsl.analysis.check.terms import (
    FALSE,
    HOLDS,
    LINE,
    PIECE,
    RECTANGLE,
    ROUND,
    TRUE,
    Course,
    Many,
    One,
    Outline,
    Term,
    Terms,
    TooLarge,
    Value,
    counted,
    either,
    every,
    number,
    pack,
    same,
    some,
    sorts,
)
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.boards import Grid
from ruledsl.model.ruleset import Ruleset
from ruledsl.runtime.holdings import _MOST_HELD
from ruledsl.runtime.shapes import _rectangle

STEPS = 40_000  # the most that building one world's formulas may take
_SYMBOL = re.compile(r"\bs\d+\b")
_MAX_EDITS = 3  # the most sites at which one attribute differs from the printed map, in a world that keeps to it
_MAX_REPEATS = 12  # the most of one member in a list that an exact world starts with
_MAX_OUTLINE = 200  # the most blocks of a set of spaces that a loose world encodes


@define
class World:
    """`axioms` constrains each symbol. A solver query gets only those of the symbols that it mentions.

    With `has_removed`, pieces may have left play before the start. `steps` counts the work of building formulas, and
    `effort` that of the solver.

    A host may edit any terrain, so the start has any. But a world that `keeps_to_map` has the printed map, apart from a
    few `edits`: each has its attribute, whether it is made, and its site. `reads` are the sites that rules look at.
    """

    ruleset: Ruleset
    atlas: Atlas
    is_exact: bool
    has_removed: bool = False
    keeps_to_map: bool = False
    steps: int = 0
    effort: int = 0
    axioms: dict[str, list[Term]] = Factory(dict)
    edits: list[tuple[ex.Attribute, Term, Terms]] = Factory(list)
    reads: list[tuple[ex.Attribute, Terms]] = Factory(list)
    guesses_nothing: Term | None = None  # in an exact world, once something in it may be guessed
    _polygons: dict[ex.Datum, int] = Factory(dict)
    _functions: dict[object, Callable[..., Terms]] = Factory(dict)

    def count_steps(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > STEPS:
            raise TooLarge("more than can be reasoned about")

    def symbols(self, type: ty.Type, inputs: Sequence[Any] = ()) -> Callable[..., Terms]:
        """A new function from terms of the `inputs` sorts to a value of `type`. It has no axioms yet."""
        self.count_steps()
        functions = []
        for sort in sorts(type):
            functions.append(z3.Function(name := f"s{len(self.axioms)}", *inputs, sort))
            self.axioms[name] = []
        return lambda *arguments: tuple(function(*arguments) for function in functions)

    def assume(self, about: Terms, over: Sequence[Term], test: Term) -> None:
        """Adds the axiom that `test` holds for all values of `over`, to each query that mentions a term of `about`."""
        if test is not TRUE:
            axiom = z3.ForAll(list(over), test) if over else test
            for term in about:
                self.axioms[term.decl().name()].append(axiom)

    def function(
        self, key: object, type: ty.Type, inputs: Sequence[Any] = (), *, is_bounded: bool = True
    ) -> Callable[..., Terms]:
        """The function for `key`. If it `is_bounded`, its every result is of `type`."""
        if key not in self._functions:
            self._functions[key] = function = self.symbols(type, inputs)
            over = [z3.Const(f"x{position}", sort) for position, sort in enumerate(inputs)]
            self.assume(function(*over), over, self.fits(type, function(*over)) if is_bounded else TRUE)
        return self._functions[key]

    def fresh(self, type: ty.Type) -> Terms:
        return self.function(object(), type)()

    def kind(self, piece: Term) -> Term:
        return self.function("kind", ty.Number(low=0, high=max(len(self.concrete) - 1, 0)), [PIECE])(piece)[0]

    @property
    def concrete(self) -> list[str]:
        return [kind.name for kind in self.ruleset.kinds if not kind.abstract]

    @cached_property
    def attributes(self) -> list[ex.Attribute]:
        return list(dict.fromkeys(self.ruleset.attributes))

    def is_a(self, piece: Term, kinds: tuple[str, ...]) -> Term:
        under = {kind.name for kind in self.ruleset.kinds.concrete(kinds)}
        return some(*(self.kind(piece) == index for index, name in enumerate(self.concrete) if name in under))

    def in_play(self, piece: Term) -> Term:
        """Whether a piece is in play at the start."""
        return self.function("in play", ty.YES_NO, [PIECE])(piece)[0]

    def site_of(self, attribute: ex.Attribute) -> ty.Site | None:
        """None for an attribute of pieces."""
        terrain = self.ruleset.terrain.get(attribute.owner)
        return terrain.type if terrain and attribute in terrain.attributes else None

    def key(self, attribute: ex.Attribute) -> object:
        """Pieces' attributes of one name and type share a function, since a rule can read it from any kind."""
        return attribute.name, ty.without_bounds(attribute.type), self.site_of(attribute)

    def _terrain(self, attribute: ex.Attribute, site: ty.Site, *, is_start: bool) -> Callable[..., Terms]:
        def any_values(inputs: Sequence[Any]) -> Callable[..., Terms]:
            function, over = self.symbols(attribute.type, inputs), [z3.Int(f"x{at}") for at in range(len(inputs))]
            in_play = is_start and not self.has_removed
            self.assume(function(*over), over, self.fits(attribute.type, function(*over), in_play=in_play))
            return function

        if not (is_start and self.keeps_to_map):
            return any_values(sorts(site))
        edits = [(*self.fresh(ty.YES_NO), self.symbols(site)(), any_values(())()) for _ in range(_MAX_EDITS)]
        self.edits += [(attribute, is_made, where) for is_made, where, _ in edits]

        def edited(*terms: Term) -> Terms:
            value, _ = self.printed(attribute, terms)
            for is_made, where, new in edits:
                value = either(every(is_made, same(where, terms)), new, value)
            return value

        return edited

    @cached_property
    def map(self) -> Term:
        """The index of the one that the game is on."""
        last = len(self.atlas.maps) - 1
        return self.fresh(ty.Number(low=0, high=last))[0] if last else z3.IntVal(0)

    @cached_property
    def scenario(self) -> Term:
        """The number of the one that is being played, on its own map; or 0."""
        if not (scenarios := self.ruleset.scenarios):
            return z3.IntVal(0)
        (number,) = self.fresh(ty.Number(low=0, high=len(scenarios)))
        titles = [map and map.title for map in self.atlas.maps]
        for at, each in enumerate(scenarios if titles[1:] else (), 1):
            self.assume((number,), (), z3.Implies(number == at, self.map == titles.index(each.map)))
        return number

    def is_in(self, title: ex.Datum) -> Term:
        return some(*(self.scenario == at for at, each in enumerate(self.ruleset.scenarios, 1) if each.title == title))

    @cached_property
    def side_count(self) -> Term:
        """Of those that take part."""
        found = z3.IntVal(len(self.ruleset.clock.sides))
        for scenario in (each for each in self.ruleset.scenarios if each.sides):
            found = z3.If(self.is_in(scenario.title), len(scenario.sides), found)
        return found

    def takes_part(self, side: Term) -> Term:
        sides, fewer = self.ruleset.clock.sides, (each for each in self.ruleset.scenarios if each.sides)
        return every(
            *(z3.Implies(self.is_in(e.title), some(*(side == sides.index(own) for own in e.sides))) for e in fewer)
        )

    def by_map(self, each: Sequence[Terms]) -> Terms:
        found = each[0]
        for index, own in enumerate(each[1:], 1):
            found = either(self.map == index, own, found)
        return found

    def among(self, key: object, sets: Sequence[Blocks], cell: Terms) -> Term:
        """Whether the cell is in the set of the game's map. To a loose world, an intricate set could be any."""
        if not self.is_exact and any(each.size > _MAX_OUTLINE for each in sets):
            return self.function(key, ty.YES_NO, [z3.IntSort()] * len(cell))(*cell)[0]
        return self.by_map([(each.has(cell),) for each in sets])[0]

    def charted(self, charts: Sequence[Chart], type: ty.Type, default: ex.Datum, cell: Terms) -> tuple[Terms, Term]:
        """The value in the chart of the game's map, and whether that knows the cell."""
        found = []
        for chart in charts:
            value = pack(type, self.constant(type, default))
            for datum, blocks in chart.values:
                value = either(blocks.has(cell), pack(type, self.constant(type, datum)), value)
            found.append((*value, chart.knows(cell)))
        *parts, is_known = self.by_map(found)
        return tuple(parts), is_known

    def printed(self, attribute: ex.Attribute, site: Terms) -> tuple[Terms, Term]:
        return self.charted(self.atlas.printed(attribute), attribute.type, default_of(attribute), site)

    def adjacent(self, first: Terms, second: Terms) -> Term:
        if isinstance(grid := self.ruleset.board, Grid):
            return grid_distance(grid, first, second) == 1
        return every(first[0] != second[0], self.among("borders", self.atlas.borders, edge_between(first, second)[::2]))

    def attribute(self, attribute: ex.Attribute, epoch: object = None) -> Callable[..., Terms]:
        """The attribute's function at the start, or with an `epoch` its unconstrained function after a havoc."""
        key = (self.key(attribute), epoch)
        if key not in self._functions and (site := self.site_of(attribute)):
            self._functions[key] = self._terrain(attribute, site, is_start=epoch is None)
        if key not in self._functions:
            self._functions[key] = function = self.symbols(attribute.type, [PIECE])
            piece = z3.Const("x0", PIECE)
            types: dict[ty.Type, list[str]] = {}
            for kind in self.ruleset.kinds:
                own = kind.attribute(attribute.name)
                if own and not kind.abstract and self.key(own) == key[0]:
                    types.setdefault(own.type, []).append(kind.name)
            for type, kinds in types.items():
                is_holder = some(*(self.kind(piece) == self.concrete.index(kind) for kind in kinds))
                fits = self.fits(type, function(piece))
                if isinstance(ty.present(type), ty.Piece) and epoch is None and not self.has_removed:
                    fits = z3.If(self.in_play(piece), self.fits(type, function(piece), in_play=True), fits)
                self.assume(function(piece), [piece], z3.Implies(is_holder, fits))
        return self._functions[key]

    def fits(self, type: ty.Type, terms: Terms, *, in_play: bool = False) -> Term:
        match type:
            case ty.Number():
                low = TRUE if type.low is None else terms[0] >= number(type.low)
                high = TRUE if type.high is None else terms[0] <= number(type.high)
                if type.facings:
                    return some(*(terms[0] == each for each in type.facings))
                return every(low, high, *([terms[0] >= 0, terms[0] < 360] if type.wraps else []))
            case ty.Point() if self.is_exact:
                return terms[1] == 0
            case ty.Space():
                board, covered = self.ruleset.board, self.atlas.covered
                assert board
                size = (len(board.columns), len(board.rows)) if isinstance(board, Grid) else (len(board.labels), 1)
                on_map = self.among("covered", covered, terms) if covered else TRUE
                return every(terms[0] >= 0, terms[0] < size[0], terms[1] >= 0, terms[1] < size[1], on_map)
            case ty.Edge():
                ends = terms[:2], terms[2:]
                return every(*(self.fits(ty.Space(), each) for each in ends), in_order(*ends), self.adjacent(*ends))
            case ty.Route():
                route = Course._make(terms)
                stays = z3.Implies(route.steps == 0, every(same(route.start, route.end), route.cost == 0))
                is_short = every(route.steps <= 1, z3.Implies(route.steps == 1, self.adjacent(route.start, route.end)))
                ends_fit = (self.fits(ty.Space(), each) for each in (route.start, route.end))
                return every(*ends_fit, route.steps >= 0, route.cost >= 0, stays, is_short if self.is_exact else TRUE)
            case ty.Shape():
                shape = Outline._make(terms)
                is_round = every(shape.form == ROUND, same(shape[:2], shape[2:4]), shape.radius >= 0)
                return (
                    every(is_round, shape.y == 0)
                    if self.is_exact
                    else some(is_round, every(shape.form > ROUND, shape.radius == 0))
                )
            case ty.Base():
                return every(terms[0] >= 0, terms[1] == 0 if self.is_exact else terms[1] >= 0)
            case ty.Enumeration():
                return every(terms[0] >= 0, terms[0] < len(type.members))
            case ty.Piece():
                return every(self.is_a(terms[0], type.kinds), self.in_play(terms[0]) if in_play else TRUE)
            case ty.Several(ty.Piece() as item):
                piece = z3.Const("held", PIECE)
                each_fits = z3.ForAll(
                    piece, z3.Implies(HOLDS(*terms, piece), self.fits(item, (piece,), in_play=in_play))
                )
                return every(each_fits, z3.Exists(piece, HOLDS(*terms, piece)) if in_play else TRUE)
            case ty.Several(repeats=True):
                most = _MAX_REPEATS if self.is_exact else _MOST_HELD
                return every(*(test for times in terms for test in (times >= 0, times <= most)))
            case ty.Maybe():
                return z3.Implies(terms[-1], self.fits(type.inner, terms[:-1], in_play=in_play))
            case ty.Point() | ty.Distance() | ty.YesNo() | ty.Several() | ty.Pool() | ty.Absent():
                return TRUE
        assert_never(type)

    def constant(self, type: ty.Type, value: ex.Datum) -> Value:
        inner = ty.present(type)
        if value is None:
            return One(self.symbols(inner)(), FALSE)
        if isinstance(inner, ty.Several) and inner.repeats and isinstance(inner.item, ty.Enumeration):
            held = Counter(map(inner.item.members.index, value if isinstance(value, tuple) else ()))
            return counted(
                inner.item, lambda item: sum((z3.If(item[0] == at, n, 0) for at, n in held.items()), z3.IntVal(0))
            )
        if isinstance(inner, ty.Several):
            items = [self.constant(inner.item, each) for each in value] if isinstance(value, tuple) else []
            return Many(
                inner.item, lambda item: some(*(same(item, each.parts) for each in items if isinstance(each, One)))
            )
        if isinstance(inner, ty.Shape):
            return One(self._shape(value))
        if isinstance(value, tuple):
            return One(tuple(z3.RealVal(str(each)) for each in (*value, 0)[:2]))
        if isinstance(value, bool):
            return One((TRUE if value else FALSE,))
        if isinstance(value, int | Fraction):
            return One((number(value),))
        if isinstance(inner, ty.Enumeration):
            return One((z3.IntVal(inner.members.index(value)),))
        return One(tuple(map(z3.IntVal, self.atlas.cell(value))))

    def _shape(self, value: Any) -> Terms:
        corners, radius = value
        ends, form = (corners[0], corners[-1]), (ROUND, LINE)[len(corners) > 1]
        if len(corners) > 2:
            ends = min(corners), max(corners)
            is_upright = set(corners) == set(_rectangle(*ends)[0])
            form = RECTANGLE if is_upright else RECTANGLE + 1 + self._polygons.setdefault(value, len(self._polygons))
        return (*(z3.RealVal(str(each)) for each in (*ends[0], *ends[1], radius)), z3.IntVal(form))

    def with_axioms(self, *tests: Term) -> list[Term]:
        """`tests`, and the axioms of every symbol that they mention, transitively."""
        found, seen = {test.get_id(): test for test in tests}, set()
        pending = list(tests)
        while pending:
            for name in _symbols_in(pending.pop()):
                if name not in seen:
                    seen.add(name)
                    new = [axiom for axiom in self.axioms[name] if axiom.get_id() not in found]
                    found.update({axiom.get_id(): axiom for axiom in new})
                    pending += new
        return list(found.values())


def _symbols_in(term: Term) -> list[str]:
    """Reads them from z3's low-level dump, which prints shared subterms once. The usual one can be exponential."""
    z3.Z3_set_ast_print_mode(term.ctx_ref(), z3.Z3_PRINT_LOW_LEVEL)
    try:
        return _SYMBOL.findall(term.sexpr())
    finally:
        z3.Z3_set_ast_print_mode(term.ctx_ref(), z3.Z3_PRINT_SMTLIB_FULL)
