"""Gives each feature and each side its look: the legend's, or else one that nothing else has.

A look is chosen from where the feature lies and never from what it is called, and is the same on every map of a book.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, count, cycle
from typing import Literal

from attrs import frozen

from ruledsl.book.pictures.canvas import INK
from ruledsl.book.pictures.maps import colours, strokes, symbols
from ruledsl.book.pictures.maps.features import Feature, by_feature, features, ground, possible
from ruledsl.book.pictures.maps.geometry import networks
from ruledsl.book.pictures.maps.plans import GridPlan
from ruledsl.model import examples as ck
from ruledsl.model import styles
from ruledsl.model import types as ty
from ruledsl.model.boards import Grid, Map, Style
from ruledsl.model.ruleset import Ruleset
from ruledsl.runtime.graphs import _either_side

_GROUNDS = ("#6fa35a", "#c98f5e", "#d9b93f", "#5f9bcf", "#a283bd", "#58ab9c", "#cf7f86", "#8f8f8f", "#a3a345")
_LINES = ("#2f6db5", "#4d6b2a", "#55504a", "#7d4f9e", "#a8452c")
_TRACKS = ("#8a5a2b", INK, "#a8452c", "#55504a")
_SIDES = ("#a82a1e", "#24559b", "#3d7a3a", "#b5761a", "#6b3f8f", "#1f7a7a", "#4a4640", "#a83a78")
_LIGHT = 0.6  # a side of a lighter colour than this cannot carry white letters

Form = Literal["cover", "badge", "tag", "flag", "along", "across"]


@frozen
class Look:
    """A `cover` fills a space or a shape. A `badge` is a small sign, a `tag` holds a value, and a `flag` is a side's.
    The other forms are lines. `lane` parts those that share an edge, and patterns that share a shape."""

    form: Form
    colour: str = INK
    symbol: str = "plain"
    letters: str = ""
    lane: int = 0


@frozen
class Livery:
    """A side's counters are `solid` or pale. Sides that are alike in that differ in their number of `bars`."""

    colour: str
    solid: bool = False
    bars: int = 0
    letters: str = ""


@frozen(slots=False)
class Palette:
    ruleset: Ruleset

    @cached_property
    def _styles(self) -> Mapping[str, Style]:
        return {each.subject: each for each in self.ruleset.legend.styles}

    def style(self, subject: str) -> Style:
        """What the legend says. Something that is named after a colour has that one, unless it is given another."""
        own = self._styles.get(subject, Style(subject))
        return Style(subject, own.colour or styles.COLOURS.get(subject.lower()), own.symbol, own.letters)

    def _style_of(self, feature: Feature) -> Style:
        return Style("") if feature.negated else self.style(feature.subject)

    @cached_property
    def liveries(self) -> Mapping[str, Livery]:
        sides = self.ruleset.enumerations.get("side")
        given = [self.style(each) for each in (sides.members if sides else ())]
        spare = _spare(_SIDES, [each.colour for each in given if each.colour])
        coloured = [(each, each.colour or next(spare)) for each in given]
        found, used = {}, Counter[bool]()
        for style, colour in sorted(coloured, key=lambda each: colours.lightness(each[1]) <= _LIGHT):
            solid = colours.lightness(colour) <= _LIGHT and used[True] <= used[False]
            found[style.subject] = Livery(colour, solid, used[solid], style.letters or "")
            used[solid] += 1
        return {each.subject: found[each.subject] for each in given}

    @cached_property
    def looks(self) -> Mapping[Feature, Look]:
        """In the order of the key."""
        ruleset, board = self.ruleset, self.ruleset.board
        if not board:
            return self._of_scenery()
        spaces, edges = (
            [each for attribute in terrain.attributes for each in possible(attribute)] if terrain else []
            for terrain in (ruleset.terrain.get(site.noun) for site in (board.space, board.edge))
        )
        chosen = self._of_spaces(spaces) | self._of_edges(edges)
        tags = count()
        for feature in sorted((each for each in (*spaces, *edges) if each.sort == "value"), key=self._is_unused):
            chosen[feature] = Look("tag", lane=next(tags))
        owners = list(dict.fromkeys(each.attribute for each in (*spaces, *edges) if each.sort == "side"))
        return {f: chosen.get(f) or Look("flag", lane=owners.index(f.attribute)) for f in (*spaces, *edges)}

    @cached_property
    def _sites(self) -> Mapping[Feature, set[tuple[str, str]]]:
        """The map and the site of each place where a map or an example has the feature."""
        found: dict[Feature, set[tuple[str, str]]] = {}
        for map in self.ruleset.maps:
            for feature, sites in by_feature(ground(map)).items():
                found.setdefault(feature, set()).update((map.title, site) for site in sites)
        for example in self.ruleset.examples:
            for step in (each for each in example.steps if isinstance(each, ck.EditTerrain)):
                for feature in features(step.attribute, step.value.value):
                    found.setdefault(feature, set()).add((example.map or "", str(step.site.value)))
        return found

    def _is_unused(self, feature: Feature) -> bool:
        return feature not in self._sites

    def _states(self, candidates: Iterable[Feature]) -> list[Feature]:
        """Those that are drawn come first, so that they get the clearest looks."""
        return sorted((each for each in candidates if each.sort == "state"), key=self._is_unused)

    def _of_spaces(self, candidates: Sequence[Feature]) -> dict[Feature, Look]:
        """The first attribute's states cover their spaces. So does another's, if the legend gives it a pattern or a
        colour and it shares no space with such a state. The rest are badges."""
        states, covers = self._states(candidates), list[Feature]()
        for feature in states:
            style, own = self._style_of(feature), self._sites.get(feature, set())
            is_single = feature.attribute and not isinstance(feature.attribute.type, ty.Several)
            is_first = feature.attribute == states[0].attribute
            rivals = (each for each in covers if not (is_single and each.attribute == feature.attribute))
            is_wanted = is_first or (not style.letters and (style.colour or style.symbol in symbols.PATTERNS))
            if is_wanted and all(own.isdisjoint(self._sites.get(each, ())) for each in rivals):
                covers.append(feature)
        badges = [each for each in states if each not in covers]
        return self._signs(covers, "cover", symbols.PLAIN_PATTERNS) | self._signs(badges, "badge", symbols.PLAIN_SIGNS)

    def _signs(self, wanted: Sequence[Feature], form: Form, stock: Sequence[str]) -> dict[Feature, Look]:
        """Once the symbols of `stock` have run out, Roman numerals follow."""
        given = list(map(self._style_of, wanted))
        taken = {each for style in self._styles.values() for each in (style.symbol, style.letters)}
        unused = (each for each in chain(stock, map(_roman, count(1))) if each not in taken)
        spare = _spare(_GROUNDS if form == "cover" else (INK,), [each.colour for each in given if each.colour])
        found = {}
        for lane, (feature, style) in enumerate(zip(wanted, given, strict=True)):
            symbol = style.symbol if style.symbol in styles.FOR_SPACES else "plain" if style.letters else next(unused)
            symbol, letters = (symbol, style.letters or "") if symbol.islower() else ("plain", symbol)
            found[feature] = Look(form, style.colour or next(spare), symbol, letters, lane)
        return found

    def _of_edges(self, candidates: Sequence[Feature]) -> dict[Feature, Look]:
        states, found = self._states(candidates), dict[Feature, Look]()
        given = {each: self._style_of(each) for each in states}
        taken = {each.symbol for each in given.values()}
        unused = {form: [each for each in stock if each not in taken] for form, stock in strokes.PLAIN_STROKES.items()}
        if not isinstance(self.ruleset.board, Grid):
            unused["across"] = [each for each in strokes.PLAIN_BORDERS if each not in taken]
        coloured = [each.colour for each in given.values() if each.colour]
        spare = {"along": _spare(_LINES, coloured), "across": _spare(_TRACKS, coloured), "span": cycle([INK])}
        for feature, style in given.items():
            course = strokes.course(style.symbol) or self._course(feature, states)
            is_sign = not strokes.course(style.symbol) and (style.symbol or style.letters or not unused[course])
            if not is_sign:
                form: Form = "along" if course == "along" else "across"
                own = self._sites.get(feature, set())
                rivals = (f for f, look in found.items() if strokes.course(look.symbol) == course != "span")
                lanes = {found[each].lane for each in rivals if not own.isdisjoint(self._sites.get(each, ()))}
                lane = next(each for each in count() if each not in lanes)
                symbol = style.symbol or unused[course].pop(0)
                found[feature] = Look(form, style.colour or next(spare[course]), symbol, lane=lane)
        return found | self._signs([each for each in states if each not in found], "badge", symbols.PLAIN_SIGNS[::-1])

    def _course(self, feature: Feature, states: Sequence[Feature]) -> str:
        """A track hangs together better from space to space than from corner to corner. A span is a lone edge on
        another feature that runs along the edges."""
        if not isinstance(grid := self.ruleset.board, Grid):
            return "across"
        plan, own = GridPlan(grid, ()), self._sites.get(feature, set())
        by_corners = networks(((map, a), (map, b)) for map, edge in own for a, b in [plan.side(edge)])
        by_spaces = networks(((map, a), (map, b)) for map, edge in own for a, b in [_either_side(edge)])
        hosts = (each for each in states if own and by_corners == len(own) and own < self._sites.get(each, set()))
        if any((strokes.course(self._style_of(e).symbol) or self._course(e, states)) == "along" for e in hosts):
            return "span"
        return "across" if by_spaces < by_corners else "along"

    def of_piece(self, kind: str, settings: Iterable[Feature]) -> list[Feature]:
        """The covers of a piece that has a shape: its states, and its kind if it has none or the legend names that."""
        states = [each for each in settings if each.sort == "state"]
        styled = next((each for each in self.ruleset.kinds.lineage(kind) if each in self._styles), None)
        return [Feature("kind", styled or kind), *states] if styled or not states else states

    def _of_scenery(self) -> dict[Feature, Look]:
        kinds = [each for each in self.ruleset.kinds if any(ty.present(a.type) == ty.Shape() for a in each.attributes)]
        maps: Sequence[Map] = self.ruleset.maps
        steps = [*(each for map in maps for each in map.pieces), *(s for e in self.ruleset.examples for s in e.steps)]
        placed = (each for each in steps if isinstance(each, ck.Place) and self.ruleset.kinds[each.kind] in kinds)
        used = [
            feature
            for each in placed
            for feature in self.of_piece(each.kind, (f for a, value in each.settings for f in features(a, value.value)))
        ]
        states = (f for kind in kinds for each in kind.attributes for f in possible(each) if f.sort == "state")
        named = (each for kind in kinds for each in self.of_piece(kind.name, ()))
        found = self._signs(list(dict.fromkeys([*used, *states, *named])), "cover", symbols.PLAIN_PATTERNS)
        for feature, look in found.items():
            if (style := self._style_of(feature)).symbol and strokes.course(style.symbol):
                found[feature] = Look("along", look.colour, style.symbol, style.letters or "")
        return found


def _spare(stock: Sequence[str], taken: Collection[str]) -> Iterator[str]:
    """The colours of `stock` over and over, without the one nearest to each that is taken."""
    left = list(stock)
    for colour in taken:
        if left[1:]:
            left.remove(min(left, key=lambda each: colours.difference(each, colour)))
    return cycle(left)


def _roman(number: int) -> str:
    return "X" * (number // 10) + ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")[number % 10]
