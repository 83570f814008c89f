"""Checks a table: what its headings are about, that they leave no hole and do not overlap, and its cells."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from attrs import evolve

from ruledsl.checker import holdings, places, quantities, typenames, wording
from ruledsl.checker.calls import check_commas
from ruledsl.checker.conversion import fitted, meant_by_a_dash, required
from ruledsl.checker.expressions import outermost, set_of
from ruledsl.checker.scope import Scope
from ruledsl.checker.symbols import Symbols, member_of
from ruledsl.checker.values import widest
from ruledsl.diagnostics import Label, Problem, Span
from ruledsl.english import counted, quoted
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import Axis, Band, Heading, Table
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import terms

_Labels = Sequence[tuple[int, terms.Heading]]  # each label, with the index of its heading


def check_table(symbols: Symbols, node: dc.Table) -> None:
    rows = list(node.body)
    columns = rows.pop(0).columns if rows and not rows[0].heading else ()
    if len(node.keys) != 1 + bool(columns) or not rows:
        hint = "A table by one key has rows like `| 1..3 | miss |`. By two, it starts with `| | heading | heading |`."
        raise Problem("table-shape", "The rows of this table do not match its keys.", node.span, hint)
    for row in rows:
        if not row.heading or len(row.cells) != (len(columns) or 1):
            message = f"This row should have a heading and {counted(len(columns) or 1, 'cell')}."
            raise Problem("table-shape", message, row.span, "Check its `|` marks against those of the other rows.")
    if len({key.name.key for key in node.keys}) < len(node.keys):
        raise Problem("duplicate-name", "Both keys have the same name.", node.keys[1].span, "Rename one of them.")
    sides = [[row.heading for row in rows if row.heading], columns]
    axes = tuple(_axis(symbols, key, headings) for key, headings in zip(node.keys, sides, strict=False))
    scope = evolve(outermost(symbols), may_roll=True)
    if node.type:
        type = typenames.resolve(symbols, node.type, is_input=False)
    else:
        type = widest(
            scope, [(scope.check(item), item.span) for row in rows for cell in row.cells for item in cell.items], node
        )
    cells = tuple(tuple(_cell(scope, cell, type) for cell in row.cells) for row in rows)
    notes = wording.notes(symbols, node.notes, slots=[key.name.text for key in node.keys])
    symbols.tables[node.name.text] = Table(node.name.text, axes, type, cells, notes)


def _cell(scope: Scope, node: dc.Cell, type: ty.Type) -> ex.Expression:
    if isinstance(type, ty.Several) and type.repeats:
        return holdings.held(scope, node.items, type)
    if isinstance(type, ty.Several):
        return set_of(scope, node.items, type.item, node)
    if not node.items and isinstance(type, ty.Maybe):
        return ex.Constant(type, None)
    if not node.items and node.span.text.strip("|｜").strip():
        hint = "If it means that there is none, make the table's type `optional`."
        hint += f" If not, write {meant_by_a_dash(type)}."
        raise Problem("table-hole", "This table has a result in every cell, and a dash is none.", node.span, hint)
    if not node.items:
        raise Problem(
            "table-hole", "This cell is empty.", node.span, "Fill it in, or make the table's type `optional`."
        )
    if len(node.items) > 1:
        raise Problem("table-shape", "This cell has several values.", node.span, "Declare the table as `any of ...`.")
    return fitted(required(scope, node.items[0], type), type, node.span)


def _axis(symbols: Symbols, key: dc.Key, nodes: Sequence[dc.Headings]) -> Axis:
    labels = [(index, label) for index, node in enumerate(nodes) for label in node.labels]
    rests = [label for _, label in labels if isinstance(label, terms.Rest)]
    if rests and (nodes[-1].labels != (rests[0],) or len(rests) > 1 or len(nodes) == 1):
        raise Problem("table-shape", "`otherwise` must be the last heading, alone.", rests[0].span, "Move it there.")
    labels = labels[: len(labels) - len(rests)]
    first = labels[0][1]
    is_spaces = _are_spaces(symbols, key, [label for _, label in labels])
    is_named = is_spaces or isinstance(first, terms.Name | terms.Truth)
    for _, label in () if is_spaces else labels:
        if isinstance(label, terms.Name | terms.Truth) != is_named or (is_named and type(label) is not type(first)):
            raise Problem(
                "wrong-type",
                "This heading is of another sort than the first.",
                label.span,
                "Make them all numbers or all names. A table by one key has no row of titles.",
            )
    if key.rounding and (is_named or rests):
        hint = "Leave out the rounding, or give only numbers as headings."
        raise Problem("table-shape", "These headings cannot be rounded to.", key.span, hint)
    for node in nodes if key.rounding else ():
        check_commas(node.labels)
    variable, found = (_by_space if is_spaces else _named if is_named else _banded)(symbols, key, labels, bool(rests))
    headings = [
        Heading(
            tuple(label for owner, label, _ in found if owner == index),
            ex.joined("or", *(test for owner, _, test in found if owner == index)),
        )
        for index in range(len(nodes))
    ]
    return Axis(variable, key.rounding, tuple(headings))


_Found = tuple[ex.Variable, list[tuple[int, Band | ex.Constant | str, ex.Expression]]]


def _named(symbols: Symbols, key: dc.Key, labels: _Labels, has_rest: bool) -> _Found:
    names = [label for _, label in labels if isinstance(label, terms.Name)]
    if names and all(symbols.types.get(name, "kind") for name in names):
        return _by_kind(symbols, key, [index for index, _ in labels], names, has_rest)
    type: ty.Type = ty.YES_NO
    domain: Sequence[str | bool] = (True, False)
    values: list[str | bool] = [label.value for _, label in labels if isinstance(label, terms.Truth)]
    if names:
        type = enumeration = _enumeration(symbols, key, names)
        domain, values = enumeration.members, [member_of(enumeration, name) or "" for name in names]
    return _listed(key, type, labels, values, () if has_rest else domain)


def _are_spaces(symbols: Symbols, key: dc.Key, labels: Sequence[terms.Heading]) -> bool:
    """`1012` could be a number and `A1` a member, so one heading must be neither, or the key be named after spaces."""
    spaces = [label for label in labels if places.label_of(symbols, label)]
    if not symbols.board or not spaces or key.rounding:
        return False
    return key.name.key == symbols.board.space.noun or any(
        not (symbols.members(label) or symbols.types.get(label, "kind"))
        if isinstance(label, terms.Name)
        else label.span.text.startswith("0")
        for label in spaces
    )


def _by_space(symbols: Symbols, key: dc.Key, labels: _Labels, has_rest: bool) -> _Found:
    assert symbols.board
    values: list[str | bool] = []
    for _, label in labels:
        if not (space := places.label_of(symbols, label)):
            message = (
                f"`{label.span.text}` is not {ty.describe(symbols.board.space)} of the board, as other headings are."
            )
            raise Problem("wrong-type", message, label.span, "List each one, and end with `otherwise`.")
        values.append(space)
    return _listed(key, symbols.board.space, labels, values, () if has_rest else symbols.board.labels)


def _listed(
    key: dc.Key, type: ty.Type, labels: _Labels, values: Sequence[str | bool], needed: Sequence[str | bool]
) -> _Found:
    """`values` has that of each label."""
    spans: dict[str | bool, Span] = {}
    for (_, label), value in zip(labels, values, strict=True):
        if spans.setdefault(value, label.span) is not label.span:
            raise _overlap(label.span.text, label.span, spans[value])
    if missing := [each if isinstance(each, str) else "yes" if each else "no" for each in needed if each not in spans]:
        is_long = type == ty.Space() and len(missing) > 6
        raise _hole(f"`{missing[0]}` and {len(missing) - 1:,} more" if is_long else quoted(missing, "or"), key.span)
    variable = ex.Variable(type, key.name.text)
    constants = [ex.Constant(type, value) for value in values]
    return variable, [
        (index, member, ex.Compare(ty.YES_NO, variable, "is", member))
        for (index, _), member in zip(labels, constants, strict=True)
    ]


def _enumeration(symbols: Symbols, key: dc.Key, names: Sequence[terms.Name]) -> ty.Enumeration:
    """The enumeration that has most of the headings. Of several, it is the one that the key is named after."""

    def fit(enumeration: ty.Enumeration) -> tuple[int, bool]:
        held = sum(member_of(enumeration, name) is not None for name in names)
        return held, terms.name_key(enumeration.name) == key.name.key

    ranked = sorted(symbols.enumerations.values(), key=fit, reverse=True)
    for name in names:
        if not ranked or not member_of(ranked[0], name):
            known = [*(ranked[0].members if ranked else ()), *symbols.types.names("kind")]
            symbols.unknown(name, "heading", known, "Headings are all kinds, or all members of one enumeration.")
    if len(ranked) > 1 and fit(ranked[0]) == fit(ranked[1]):
        message = f"These headings could be of {quoted((each.name for each in ranked[:2]), 'or')}."
        raise Problem("two-readings", message, key.span, "Name the key after the one that is meant.")
    return ranked[0]


def _by_kind(
    symbols: Symbols, key: dc.Key, owners: Sequence[int], names: Sequence[terms.Name], has_rest: bool
) -> _Found:
    kinds = [symbols.kind(name).name for name in names]
    for later, kind in enumerate(kinds):
        for earlier in range(later):
            if shared := symbols.kinds.overlap((kind,), (kinds[earlier],)):
                raise _overlap(shared[0], names[later].span, names[earlier].span)
    roots = symbols.kinds.topmost(symbols.kinds.lineage(kind)[-1] for kind in kinds)
    if has_rest and not symbols.types.get(key.name, "kind"):  # "by ship" says itself what `otherwise` covers
        roots = symbols.kinds.topmost(symbols.kinds.by_name.keys() - symbols.sites.keys())
    variable = ex.Variable(ty.Piece(roots), key.name.text)
    return variable, [(index, kind, ex.is_kind(variable, (kind,))) for index, kind in zip(owners, kinds, strict=True)]


def _banded(symbols: Symbols, key: dc.Key, labels: _Labels, has_rest: bool) -> _Found:
    bands: list[tuple[int, Band, Span]] = []
    for index, label in labels:
        if isinstance(label, terms.Band):
            bands.append((index, Band(*quantities.band(symbols, label)), label.span))
        else:
            assert isinstance(label, terms.Bound)
            bands.append((index, Band(point := quantities.bound(symbols, label), point), label.span))
    ends = [(end, span) for _, band, span in bands for end in (band.low, band.high) if end]
    type = widest(outermost(symbols), ends, key)
    assert isinstance(type, ty.Number)
    type = evolve(type, whole=type.whole and not key.rounding)
    bands.sort(
        key=lambda found: (found[1].low is not None, number_of(found[1].low) or 0, found[1].low != found[1].high)
    )
    for position, ((_, lower, lower_span), (index, upper, span)) in enumerate(pairwise(bands), 1):
        end, start = number_of(lower.high), number_of(upper.low)
        touches = end == start and not type.whole and not key.rounding and upper.low != upper.high
        if end is None or start is None or (start <= end and not touches):
            raise _overlap(_shown(upper.low or lower.high or upper.high), span, lower_span)
        if touches:
            bands[position] = (index, evolve(upper, above=True), span)
        elif not (has_rest or key.rounding or (type.whole and start == end + 1)):
            between = f"anything between {_shown(lower.high)} and {_shown(upper.low)}"
            raise _hole(str(end + 1) if type.whole else between, span)
    variable = ex.Variable(type, key.name.text)
    return variable, [
        (index, band, _band_test(variable, _reach(bands, position, key.rounding), key.rounding == "down"))
        for position, (index, band, _) in enumerate(bands)
    ]


def _reach(bands: Sequence[tuple[int, Band, Span]], position: int, rounding: str | None) -> Band:
    """Rounding stretches a band to its neighbour: down takes in what lies above it, and up what lies below."""
    band = bands[position][1]
    if rounding == "down":
        return evolve(band, high=bands[position + 1][1].low if position + 1 < len(bands) else None)
    if rounding == "up":
        return evolve(band, low=bands[position - 1][1].high if position else None, above=True)
    return band


def _band_test(key: ex.Variable, band: Band, below: bool) -> ex.Expression:
    if band.low and band.low == band.high:
        return ex.Compare(ty.YES_NO, key, "is", band.low)
    low = band.low and ex.Compare(ty.YES_NO, key, ">" if band.above else ">=", band.low)
    high = band.high and ex.Compare(ty.YES_NO, key, "<" if below else "<=", band.high)
    return ex.joined("and", low, high) or ex.Constant(ty.YES_NO, True)


def _shown(end: ex.Constant | None) -> str:
    return " ".join(filter(None, end.written)) if end and end.written else "these"


def _hole(missing: str, span: Span) -> Problem:
    hint = "Add a heading for it, widen one, or end with `otherwise`."
    return Problem("table-hole", f"The table has nothing for {missing}.", span, hint)


def _overlap(shared: str, span: Span, other: Span) -> Problem:
    hint = "Narrow one of them, so that each case has one heading."
    return Problem("table-overlap", f"Two headings both cover {shared}.", span, hint, Label(other, "the other one"))
