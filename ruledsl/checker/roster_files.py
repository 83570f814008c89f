"""Reads the rows of `profiles of ship from "ships.csv"`.

Rules may name those rows, so this runs before they are parsed. It looks ahead at just the declarations that say which
columns there are. Each cell then becomes a source of its own, and is parsed and checked as a written one is.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath

from attrs import Factory, define, evolve

from ruledsl import limits
from ruledsl.attachments import Attachments
from ruledsl.checker.map_files import read_file
from ruledsl.diagnostics import AlreadyReported, Report, Span, suggestion
from ruledsl.diagnostics.records import Excerpt
from ruledsl.english import counted, plural, quoted
from ruledsl.mapfiles import cells, figures, rosters
from ruledsl.mapfiles.faults import Fault
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import parser, terms
from ruledsl.syntax.cells import punctuated_name
from ruledsl.syntax.lexer import RESERVED
from ruledsl.syntax.tokens import Line, physical_lines, words
from ruledsl.syntax.vocabulary import Vocabulary
from ruledsl.variants import rows

_OPENINGS = ("kind", "profile", "profiles", "lengths", "unit")
_SHOWN = 10  # faults in one file


def read_rosters(
    lines: Sequence[Line],
    inherited: Sequence[dc.Entry],
    vocabulary: Vocabulary,
    attachments: Attachments,
    report: Report,
) -> dict[Span, tuple[dc.Row, ...]] | None:
    """The rows of each file, by the place that names it. None after a fault."""
    ahead = parser.parse(
        [e for e in lines if any(token.means(*_OPENINGS) for token in e.tokens[:3])], vocabulary, Report()
    )
    own = [each.definition if isinstance(each, dc.Replace | dc.Extend) else each for each in ahead]
    outline, found = _Outline.of([*inherited, *own], vocabulary), Report()
    readers = [
        _Reader(e.parent, e.file.path, e.file.sheet, e.file.span, found)
        for e in own
        if isinstance(e, dc.Profiles) and e.file
    ]
    for reader in readers:
        reader.read_names(attachments, outline)
    result = {reader.place: reader.rows(vocabulary) for reader in readers}
    for diagnostic in found.diagnostics:
        report.add(diagnostic)
    return None if found.failed else result


@define
class _Outline:
    """The kinds and profiles, as far as they can be known before the check."""

    vocabulary: Vocabulary
    lengths: str = "inches"
    parents: dict[terms.Name, terms.Name | None] = Factory(dict)
    stored: dict[terms.Name, list[dc.Attribute]] = Factory(dict)

    @staticmethod
    def of(entries: Sequence[object], vocabulary: Vocabulary) -> _Outline:
        outline = _Outline(vocabulary)
        for entry in entries:
            if isinstance(entry, dc.Lengths):
                outline.lengths = entry.unit.text
            elif isinstance(entry, dc.Kind):
                outline.parents[entry.name] = entry.parent or outline.parents.get(entry.name)
                outline.stored.setdefault(entry.name, []).extend(entry.body)
            elif isinstance(entry, dc.Profiles):
                outline.parents |= {e: entry.parent for e in rows.labels(entry.body) if isinstance(e, terms.Name)}
        return outline

    def columns(self, kind: terms.Name) -> dict[str, figures.Column]:
        if kind not in self.parents:
            hint = suggestion(kind.text, (each.text for each in self.parents), f"Declare it with `kind {kind.text}`.")
            raise Fault(f"No kind or profile is called `{kind.text}`.", hint)
        lineage: list[terms.Name] = [kind]
        while (parent := self.parents.get(lineage[-1])) and parent not in lineage:
            lineage.append(parent)
        lines = (line for name in reversed(lineage) for line in self.stored.get(name, ()))
        return {column.name: column for line in lines if line.type for column in self._columns(line.name, line.type)}

    def _columns(self, name: terms.Name, type: terms.Type) -> Iterator[figures.Column]:
        match type:
            case terms.Members(several=True):
                yield figures.Column(name.text, "list")
                yield from (figures.Column(each.name.text, "number", _unit_of(each.band)) for each in type.numbered)
            case terms.RangeType():
                yield figures.Column(name.text, "number", _unit_of(type.band))
            case terms.NamedType(names=(first, *_)):
                units = {"length": self.lengths, "angle": "°", "direction": "°", "number": "", "whole number": ""}
                if (unit := (units | {"base": ""}).get(first.key)) is None and self.is_unit(first.text):
                    unit = first.text if first.key not in ("hex", "square", "area") else None
                holds_truth = first.key == "yes"
                yield figures.Column(
                    name.text, "truth" if holds_truth else "other" if unit is None else "number", unit or ""
                )
            case _:
                yield figures.Column(name.text)

    def is_unit(self, text: str) -> bool:
        return words(text) in self.vocabulary.units


def _unit_of(band: terms.Band) -> str:
    """A bare number in a column of percentages may be a share of 1, as a workbook keeps them."""
    ends = (end.operand if isinstance(end, terms.Negative) else end for end in (band.high, band.low))
    return next((end.unit.text for end in ends if isinstance(end, terms.Quantity) and end.unit), "").removesuffix("%")


@define
class _Reader:
    """Reads one file: first the names of its rows, and when those of every file are known, its cells."""

    parent: terms.Name
    path: terms.Text
    sheet_name: terms.Text | None
    place: Span
    report: Report
    sheet: cells.Sheet = Factory(lambda: cells.Sheet("", {}))
    top: int = 0
    columns: dict[int, figures.Column] = Factory(dict)  # by place
    names: dict[int, terms.Name] = Factory(dict)  # by row
    faults: list[Fault] = Factory(list)

    def read_names(self, attachments: Attachments, outline: _Outline) -> None:
        try:
            columns = outline.columns(self.parent)
            self.sheet = self._sheet(attachments)
            layout = rosters.layout(self.sheet, self.parent.text, list(columns), self.faults)
        except Fault as fault:
            self.faults.append(fault)
            return
        self.top = layout.top
        self.columns = {each.place: self._column(each, columns, outline) for each in layout.headings}
        for y in layout.rows:
            try:
                with self.report.recover():
                    name = self.names[y] = self._name(y, layout.names)
                    outline.vocabulary.names.add(name.text, *[plural(name.text)] * (not name.text.isalpha()))
                    outline.parents.setdefault(name, self.parent)
            except Fault as fault:
                self.faults.append(fault)

    def rows(self, vocabulary: Vocabulary) -> tuple[dc.Row, ...]:
        labels = (terms.Name(self._span(self.top, x, e.name), e.name) for x, e in self.columns.items())
        head = dc.Row(self.path.span, None, columns=tuple(dc.Headings(each.span, (each,)) for each in labels))
        found = [
            dc.Row(
                name.span, dc.Headings(name.span, (name,)), tuple(self._cell(y, x, vocabulary) for x in self.columns)
            )
            for y, name in self.names.items()
        ]
        for fault in self.faults[:_SHOWN]:
            place = ", ".join(filter(None, (f"`{self.path.text}`", fault.where)))
            self.report.error("bad-profile-file", f"{place}: {fault.message}", self.path.span, fault.hint)
        if more := len(self.faults[_SHOWN:]):
            message = f"`{self.path.text}` has {counted(more, 'more fault')}."
            self.report.error("bad-profile-file", message, self.path.span, "Mend those that are shown first.")
        return (head, *found)

    def _sheet(self, attachments: Attachments) -> cells.Sheet:
        name, suffixes = self.path.text, (*cells.TEXTS, *cells.WORKBOOKS)
        if PurePath(name).suffix.lower() not in suffixes:
            raise Fault("No profiles are read from this sort of file.", f"Save it as {quoted(suffixes, 'or')}.")
        data = read_file(attachments, self.path.span.source, name)
        return cells.read_sheet(name, data, self.sheet_name.text if self.sheet_name else None)

    def _column(
        self, heading: rosters.Heading, columns: Mapping[str, figures.Column], outline: _Outline
    ) -> figures.Column:
        column, unit = columns[heading.column], re.sub('["”]|^in\\.?$', "″", heading.unit)
        if not unit or column.holds != "number":
            return column
        if not outline.is_unit(unit):
            where = self.sheet.address(self.top, heading.place)
            self.faults.append(Fault(f"`{unit}` is not a unit.", f"Head the column just `{column.name}`.", where))
            return column
        return evolve(column, unit=unit)

    def _span(self, y: int, x: int, text: str) -> Span:
        return Span(Excerpt(f"`{self.path.text}`, {self.sheet.address(y, x)}", text, self.path.span), 0, len(text))

    def _line(self, y: int, x: int, text: str) -> Line:
        if len(text) > limits.TEXT_LETTERS:
            raise Fault("This cell is too long.", "Move remarks to a column of their own.", self.sheet.address(y, x))
        line = next(physical_lines(self._span(y, x, text).source, self.report), None)
        if line and line.broken:
            raise AlreadyReported
        if not line or len(line.tokens) > limits.LINE_WORDS or line.tokens[0].kind == "prose":
            raise Fault(f"`{text[:60]}` cannot be read.", "Put one value in the cell.", self.sheet.address(y, x))
        return line

    def _name(self, y: int, x: int) -> terms.Name:
        text = " ".join(figures.text_at(self.sheet, y, x).split())
        line = self._line(y, x, text)
        is_plain = all(token.kind in ("word", "number") or token.means("'s") for token in line.tokens)
        if is_plain and len(text) <= limits.NAME_LETTERS and text.casefold() not in RESERVED:
            return terms.Name(line.span, text)
        if name := punctuated_name(line.source, line.tokens, commas=True):
            return name
        hint = "Start it with a letter or a digit, close its brackets, and leave out any quotation marks."
        raise Fault(f"No rule could name `{text[:60]}`.", hint, self.sheet.address(y, x))

    def _cell(self, y: int, x: int, vocabulary: Vocabulary) -> dc.Cell:
        try:
            with self.report.recover():
                if x in self.sheet.rows[y]:
                    line = self._line(y, x, figures.written(self.sheet, y, x, self.columns[x]))
                    return parser.profile_cell(line, vocabulary)
        except Fault as fault:
            self.faults.append(fault)
        return dc.Cell(self._span(y, x, ""), ())
