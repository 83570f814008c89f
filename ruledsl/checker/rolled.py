"""Dice in the cells of profiles. Among kinds, such a column is not stored: it is derived, from a table by kind."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from attrs import evolve

from ruledsl.checker import derived, kinds
from ruledsl.checker.conversion import fitted, required
from ruledsl.checker.expressions import outermost
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import AlreadyReported, Problem
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.profiles import column_name
from ruledsl.model.ruleset import Axis, Heading, Table
from ruledsl.model.text import Notes, Slot
from ruledsl.model.walk import walk
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import terms


def table_name(owner: str, column: str) -> str:
    return column_name(owner, f"listed {column}")


def _rolls(symbols: Symbols, attribute: ex.Attribute, written: terms.Expression | None) -> bool:
    """Where a space is wanted, `D6` is one."""
    return isinstance(ty.present(attribute.type), ty.Number) and any(
        isinstance(part, terms.Dice)
        or (isinstance(part, terms.Name) and isinstance(symbols.units.get(part.key), ty.Die))
        for part in walk(written)
    )


def cell(symbols: Symbols, attribute: ex.Attribute, written: terms.Expression) -> ex.Expression:
    if not _rolls(symbols, attribute, written):
        return kinds.fixed_default(symbols, attribute, written)
    scope = evolve(outermost(symbols), may_roll=True)
    return fitted(required(scope, written, attribute.type), attribute.type, written.span)


def lacking(row: dc.Kind, column: ex.Attribute) -> Problem:
    hint = f"Give it one here, or give `{column.name}` a default."
    return Problem("no-default", f"`{row.name.text}` has no `{column.name}`.", row.span, hint)


def derive_columns(symbols: Symbols, nodes: Sequence[dc.Kind], rows: set[str]) -> list[derived.Line]:
    """Takes from the kinds each attribute that has dice in one of the `rows`, and gives its formula."""
    by_name = {node.name.text: node for node in nodes if node.name.text in symbols.kinds_by_name}
    found = {
        attribute: line
        for name, node in by_name.items()
        if name in rows
        for line in node.body
        for attribute in symbols.kinds[name].attributes
        if terms.name_key(attribute.name) == line.name.key and not attribute.is_counter and not attribute.trait_of
        if _rolls(symbols, attribute, line.value)
    }
    formulas = []
    for attribute, first in found.items():
        line = next(each for each in by_name[attribute.owner].body if each.name == first.name)
        for kind in symbols.kinds.under((attribute.owner,)):
            kept = tuple(each for each in kind.attributes if each != attribute)
            symbols.kinds_by_name[kind.name] = evolve(kind, attributes=kept)
        name = terms.Name(line.name.span, table_name(attribute.owner, attribute.name))
        with symbols.report.recover(), symbols.declaring(attribute.name):
            if line.reset:
                message = f"`{attribute.name}` is reset, so it is stored, and dice cannot be stored."
                raise Problem("stray-dice", message, first.span, "Give the dice a column of their own.")
            symbols.cited.declare(name, "table")
            symbols.pending[name.text] = partial(_check_table, symbols, attribute, line.name, by_name)
            lookup = terms.Call(line.span, name, (terms.Name(line.span, "this"),))
            formulas.append((attribute.owner, evolve(line, type=None, value=lookup)))
    return formulas


def _check_table(symbols: Symbols, attribute: ex.Attribute, column: terms.Name, nodes: dict[str, dc.Kind]) -> None:
    tree, key = symbols.kinds, ex.Variable(ty.Piece((attribute.owner,)), attribute.owner)
    own: dict[str | None, ex.Expression | None] = {}
    headings, cells, concrete = [], [], tree.concrete((attribute.owner,))
    for kind in tree.under((attribute.owner,)):
        with symbols.report.recover():
            if kind.name != attribute.owner and kind.parent not in own:
                raise AlreadyReported
            above = own.get(kind.parent, attribute.default)
            written = next((line.value for line in nodes[kind.name].body if line.name == column), None)
            result = own[kind.name] = cell(symbols, attribute, written) if written else above
            if kind.abstract:
                continue
            if not result:
                raise lacking(nodes[kind.name], attribute)
            below = tuple(each.name for each in tree if each.parent == kind.name)
            test = ex.joined(
                "and", ex.is_kind(key, (kind.name,)), ex.negation(ex.is_kind(key, below)) if below else None
            )
            headings.append(Heading((kind.name,), test))
            cells.append((result,))
    if len(cells) < len(concrete):
        raise AlreadyReported
    name = table_name(attribute.owner, attribute.name)
    notes = Notes(says=(f"the {attribute.name} in the profile of ", Slot(key.name)))
    symbols.tables[name] = Table(name, (Axis(key, None, tuple(headings)),), attribute.type, tuple(cells), notes)
