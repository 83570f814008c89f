"""Gathers the checked cells of a table of profiles, as the book prints them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ruledsl.checker import rolled, wording
from ruledsl.checker.symbols import Symbols
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.profiles import Cell, column_name
from ruledsl.model.ruleset import Roster, Table
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import terms

_Cells = Mapping[str, ex.Expression | None]  # by the row's name


def roster(symbols: Symbols, node: dc.Profiles, rows: Sequence[dc.Kind]) -> Roster:
    profile = symbols.types.get(node.parent, "enumeration") or ""
    if of_values := profile in symbols.columns:
        parent, stored = profile, [each for each in symbols.columns[profile].values() if isinstance(each, ex.Attribute)]
        read = {each.name: column_name(parent, each.name) for each in stored}
    else:
        parent, stored = symbols.kind(node.parent).name, list(symbols.kind(node.parent).attributes)
        read = _rolled_columns(symbols, parent)
    tables = {column: symbols.tables[name] for column, name in read.items() if name in symbols.tables}
    names = (*(each.name for each in stored), *(each.trait_of for each in stored if each.trait_of), *read)
    own = {terms.name_key(name): name for name in names}
    columns = [label for row in node.body[:1] for heading in row.columns for label in heading.labels]
    for column in columns:
        if isinstance(column, terms.Name) and column.key not in own:
            advice = f"Declare it under `{'profile' if of_values else 'kind'} {parent}`."
            symbols.unknown(column, "attribute", own.values(), advice)
    shown = tuple(own[column.key] for column in columns if isinstance(column, terms.Name))
    listed = {column: _by_row(table) for column, table in tables.items()}

    def value(row: str, column: str) -> ex.Expression | None:
        if of_values or column in listed:
            return listed.get(column, {}).get(row)
        attribute = symbols.kinds[row].attribute(column) if row in symbols.kinds_by_name else None
        return attribute.default if attribute else None

    def cell(row: dc.Kind, column: str) -> Cell:
        numbers = (
            (e.name, value(row.name.text, e.name)) for e in stored if e.trait_of == column and e.name not in shown
        )
        numbered = tuple((name, number) for name, number in numbers if isinstance(number, ex.Constant) and number.value)
        is_dash = any(isinstance(line.value, terms.Dash) and own.get(line.name.key) == column for line in row.body)
        has_only_numbered = column not in read and all(each.name != column for each in stored)
        plain = ex.Constant(ty.Absent(), None) if has_only_numbered else value(row.name.text, column)
        return Cell(plain, numbered, is_dash)

    cells = tuple(tuple(cell(row, column) for column in shown) for row in rows)
    notes = wording.notes(symbols, node.notes)
    return Roster(parent, shown, tuple(row.name.text for row in rows), notes, cells, of_values, tuple(read.values()))


def _rolled_columns(symbols: Symbols, kind: str) -> dict[str, str]:
    """The table of each of its attributes that has dice."""
    prefixes = [rolled.table_name(owner, "") for owner in symbols.kinds.lineage(kind)]
    tables = symbols.cited.names("table")
    return {name.removeprefix(prefix): name for prefix in prefixes for name in tables if name.startswith(prefix)}


def _by_row(table: Table) -> _Cells:
    labels = (heading.labels[0] for heading in table.axes[0].headings)
    rows = (str(label.value if isinstance(label, ex.Constant) else label) for label in labels)
    return {row: cell for row, (cell,) in zip(rows, table.cells, strict=True)}
