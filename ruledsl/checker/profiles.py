"""Declares a `profile`: an enumeration of its rows, and a table for each of its columns."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from attrs import evolve

from ruledsl.checker import kinds, rolled, setting, traits, values, wording
from ruledsl.checker.cases import CaseChecker
from ruledsl.checker.expressions import outermost
from ruledsl.checker.symbols import Namespace, Symbols
from ruledsl.diagnostics import AlreadyReported, Problem
from ruledsl.english import plural
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.profiles import column_name
from ruledsl.model.ruleset import Axis, Heading, Parameter, Profile, Table
from ruledsl.model.text import Notes, Slot
from ruledsl.syntax import declarations as dc
from ruledsl.syntax.terms import Name


def declare_rows(symbols: Symbols, node: dc.Kind, rows: Sequence[dc.Kind]) -> None:
    if not rows:
        hint = f"List them under `profiles of {node.name.text}:`."
        raise Problem("empty-block", f"`{node.name.text}` has no rows.", node.name.span, hint)
    setting.enumeration(symbols, node.name, [row.name for row in rows], ordered=False)
    plurals = (note.text.text for note in node.notes if note.role == "plural")
    symbols.plurals[node.name.text] = next(plurals, plural(node.name.text))


def declare_columns(case_checker: CaseChecker, node: dc.Kind, rows: Sequence[dc.Kind]) -> None:
    symbols, owner, names = case_checker.symbols, node.name.text, Namespace()
    head, *cells = traits.with_numbers_apart(symbols, [node, *rows])
    columns = symbols.columns[owner] = {}
    for line in head.body:
        with symbols.report.recover(), symbols.declaring(line.name.text):
            names.declare(line.name, "column")
            if line.reset:
                raise Problem("misplaced", "A profile never changes.", line.span, "Leave out the `reset`.")
            column = kinds.stored_attribute(symbols, owner, line, line.type) if line.type else line.name.text
            name = column_name(owner, line.name.text)
            symbols.cited.declare(Name(line.name.span, name), "value" if isinstance(column, str) else "table")
            columns[line.name.key] = column
            if isinstance(column, str):
                symbols.pending[name] = partial(_check_derived, case_checker, owner, line)
            else:
                symbols.pending[name] = partial(_check_column, symbols, column, line, cells)


def _check_column(symbols: Symbols, column: ex.Attribute, line: dc.Attribute, rows: Sequence[dc.Kind]) -> None:
    default = rolled.cell(symbols, column, line.value) if line.value else column.default
    if isinstance(default, ex.Constant):
        symbols.columns[column.owner][line.name.key] = column = evolve(column, default=default)
    profile = symbols.enumerations[column.owner]
    cells: dict[str, ex.Expression] = {}
    for row in rows:
        with symbols.report.recover():
            written = next((each.value for each in row.body if each.name == line.name), None)
            if not (cell := rolled.cell(symbols, column, written) if written else default):
                raise rolled.lacking(row, column)
            cells[row.name.text] = cell
    if not cells.keys() >= set(profile.members):
        raise AlreadyReported
    key = ex.Variable(profile, profile.name)
    members = [ex.Constant(profile, member) for member in profile.members]
    axis = Axis(key, None, tuple(Heading((each,), ex.Compare(ty.YES_NO, key, "is", each)) for each in members))
    name, notes = column_name(profile.name, column.name), _wording(profile.name, column.name, column.type, column.notes)
    symbols.tables[name] = Table(name, (axis,), column.type, tuple((cells[each],) for each in profile.members), notes)


def _check_derived(case_checker: CaseChecker, owner: str, line: dc.Attribute) -> None:
    symbols = case_checker.symbols
    this = ex.Variable(symbols.enumerations[owner], owner)
    cited = evolve(line, name=evolve(line.name, text=column_name(owner, line.name.text)))
    value = values.staged(case_checker, cited, outermost(symbols).about(this), (Parameter(this),), None, line.value)
    notes = wording.notes(symbols, line.notes, slots=("it", line.name.text))
    says = _wording(owner, line.name.text, value.type, notes).says
    symbols.values[value.name] = evolve(value, notes=evolve(notes, says=says))


def _wording(owner: str, column: str, type: ty.Type, notes: Notes) -> Notes:
    """The author words a column as an attribute, but it is read as a table or value of one argument."""
    row = Slot(owner, indefinite=True)
    if type != ty.YES_NO:
        return Notes(says=(f"the {column} of ", row))
    parts = (row if part == Slot("it") else column if isinstance(part, Slot) else part for part in notes.says or ())
    return Notes(says=tuple(parts) or (row, f" is {column}"))


def entry(symbols: Symbols, node: dc.Kind) -> Profile:
    columns = tuple(each for each in symbols.columns[node.name.text].values() if isinstance(each, ex.Attribute))
    notes = wording.notes(symbols, node.notes, has_plural=True)
    return Profile(subject=symbols.enumerations[node.name.text], notes=notes, columns=columns)
