"""Checks what variants do to a map: two that are combined must agree, and each must change something.

Lines can say one thing in many ways, and a file's cells are not in the source. So the lines are not compared. The map
is read again with those of two variants in either order, and they clash wherever the order decides the result.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from attrs import evolve, frozen

from ruledsl.checker.maps import check_map
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Label, Report
from ruledsl.english import quoted
from ruledsl.model.boards import Map
from ruledsl.syntax import declarations as dc
from ruledsl.variants.editions import Edit, Edition
from ruledsl.variants.layering import warn_no_change

_Facts = dict[tuple[str, str], object]  # by what is said, and of which place
_SHOWN = 6  # places in a message


def check_map_changes(symbols: Symbols, whole: Edition) -> None:
    """`symbols` are those of `whole`, which has been checked."""
    nodes = [entry for entry in whole.entries if isinstance(entry, dc.Map)]
    extensions = {edit: edition for edition in (*whole.below, whole) for edit in edition.edits if edit.map}
    for place, node in enumerate(nodes if extensions and not symbols.report.failed else ()):
        present = {id(line) for line in node.body}  # `replace map` drops the lines that came before it
        owners = {
            edit: edition
            for edit, edition in extensions.items()
            if edit.map and any(id(line) in present for line in edit.map.body)
        }
        *earlier, checked = (symbols.maps or [])[: place + 1]
        _Changes(symbols, node, earlier, owners, whole).check(checked)


@frozen
class _Changes:
    """`owners` has the edits that added lines to the map, in order, each with its variant."""

    symbols: Symbols
    node: dc.Map
    earlier: Sequence[Map]
    owners: Mapping[Edit, Edition]
    whole: Edition

    def check(self, checked: Map) -> None:
        orders = [list(self.owners)]
        for one, other in combinations(dict.fromkeys(self.owners.values()), 2):
            if one not in other.below and not self.symbols.report.failed:
                orders += (pair := [self._order(one, other), self._order(other, one)])
                self._compare(one, other, *map(self._read, pair))
        for edit, edition in self.owners.items():
            if edition is self.whole and edit.map and not edit.map.notes and not self.symbols.report.failed:
                without = ([each for each in order if each is not edit] for order in orders)
                if self._gives(dict(_facts(checked)), without):
                    warn_no_change(self.symbols.report, edit.change.span)

    def _order(self, first: Edition, second: Edition) -> list[Edit]:
        """The edits of these two come as late as they can: before only those of the variants that rest on them."""

        def rank(edit: Edit) -> int:
            owner = self.owners[edit]
            return 1 if owner is first else 2 if owner is second else 3 * bool({first, second} & {*owner.below})

        return sorted(self.owners, key=rank)

    def _read(self, edits: Sequence[Edit]) -> _Facts:
        """What the map says if these are the edits. Their faults in that order are reported."""
        added = {id(line) for edit in self.owners if edit.map for line in edit.map.body}
        own = (line for line in self.node.body if id(line) not in added)
        body = (*own, *(line for edit in edits if edit.map for line in edit.map.body))
        with self.symbols.report.recover():
            return dict(_facts(check_map(self.symbols, evolve(self.node, body=body), self.earlier)))
        return {}

    def _gives(self, wanted: _Facts, orders: Iterator[list[Edit]]) -> bool:
        """Whether every order gives this map. One in which a line has a fault does not, and is no fault itself."""
        report, self.symbols.report = self.symbols.report, Report()
        is_same = all(self._read(order) == wanted for order in orders) and not self.symbols.report.failed
        self.symbols.report = report
        return is_same

    def _compare(self, one: Edition, other: Edition, forward: _Facts, backward: _Facts) -> None:
        differing = [key for key in forward | backward if forward.get(key) != backward.get(key)]
        if not differing or self.symbols.report.failed:
            return
        what = differing[0][0]
        places = sorted(place for each, place in differing if each == what)
        more = f" (and {len(places) - _SHOWN} more)" if places[_SHOWN:] else ""
        message = f'"{one.title}" and "{other.title}" differ on {what} {quoted(places[:_SHOWN])}{more}.'
        remedy = f'`extend map "{self.node.title.text}"`'
        hint = f'Settle it in "{self.whole.title}": say there, with {remedy}, what is to hold.'
        spans = {edition: edit.change.span for edit, edition in self.owners.items()}
        self.symbols.report.error("variant-clash", message, spans[other], hint, Label(spans[one], "the other change"))


def _facts(map: Map) -> Iterator[tuple[tuple[str, str], object]]:
    yield from ((("whether the map has", site), True) for site in (*map.spaces, *map.borders))
    for marking in map.markings:
        yield from (((f"the {marking.attribute.name} of", site), marking.value.value) for site in marking.sites)
    yield from ((("the place of", name), place.value) for name, place in map.landmarks)
    yield from ((("where to draw", area), position) for area, position in map.positions)
    yield from ((("the piece", piece.piece), piece) for piece in map.pieces)
    yield ("the size of", map.title), map.size
