"""Puts what a file says on a map, and reports each fault at its cell or tile."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePath

from ruledsl import limits
from ruledsl.attachments import WHERE, Attachments, inner_path
from ruledsl.checker import attributes
from ruledsl.checker.cell_marks import Content, Glossary
from ruledsl.diagnostics import Problem, Report, Source
from ruledsl.english import counted, quoted
from ruledsl.mapfiles import cells
from ruledsl.mapfiles.entries import Entry, frames
from ruledsl.mapfiles.faults import Fault
from ruledsl.mapfiles.grids import read_grid
from ruledsl.model import expressions as ex
from ruledsl.syntax import maps, terms

_TILED = (".tmx", ".tmj", ".json")
_SHOWN = 5  # causes of faults in one file
_MOST_FAULTS = 1_000  # causes; finding a suggestion for each is slow


def read_layer(glossary: Glossary, line: maps.Layer) -> None:
    plot, path = glossary.plot, line.file.path
    site, only = ex.Variable(plot.grid(line).space, ""), None
    if line.attribute:
        if not (found := attributes.stored(plot.scope, site, line.attribute)):
            raise attributes.missing(plot.scope, site, line.attribute)
        only = found.attribute
    faults: dict[str, list[Fault]] = {}
    try:
        for each in _entries(glossary, line, only):
            if fault := _put(glossary, line, each, only) if isinstance(each, Entry) else each:
                faults.setdefault(fault.message, []).append(fault)
            if len(faults) > _MOST_FAULTS:
                break
    except Fault as whole:
        faults = {whole.message: [whole]} | faults
    _report(plot.symbols.report, path, list(faults.values()))


def read_file(attachments: Attachments, naming: Source, written: str) -> bytes:
    if not (path := inner_path(written)):
        raise Fault("It is not under the ruleset's folder.", WHERE)
    try:
        return attachments.read(naming, path, limits.MAP_BYTES)
    except OSError as error:
        raise Fault(f"It cannot be used: {error.strerror}.", WHERE) from None


def _entries(glossary: Glossary, line: maps.Layer, only: ex.Attribute | None) -> Iterator[Entry | Fault]:
    plot = glossary.plot
    grid, name, sheet = plot.grid(line), line.file.path.text, line.file.sheet
    read, blocks = partial(read_file, plot.symbols.attachments, line.file.span.source), frames(grid, plot.covered)
    if (suffix := PurePath(name).suffix.lower()) in _TILED:
        from ruledsl.mapfiles.tiled import read_tiled  # slow to import: pytiled-parser

        if only or sheet:
            raise Fault("A map of Tiled's is read whole.", f'Write just `from "{name}"`.')
        return read_tiled(name.replace("\\", "/"), read, grid, blocks, glossary.means_nothing)
    if suffix not in (suffixes := (*cells.TEXTS, *cells.WORKBOOKS)):
        raise Fault("No map is read from this sort of file.", f"Save it as {quoted((*suffixes, *_TILED), 'or')}.")
    found = cells.read_sheet(name, read(name), sheet.text if sheet else None)
    return read_grid(found, grid, blocks, lambda text: isinstance(glossary.content(text, grid.space, only), Content))


def _put(glossary: Glossary, line: maps.Layer, entry: Entry, only: ex.Attribute | None) -> Fault | None:
    plot, grid = glossary.plot, glossary.plot.grid(line)
    where = f"{entry.where} ({entry.sites[0]})" if entry.sort == "space" else entry.where
    names = [entry.name]
    for text in entry.texts:
        content = glossary.content(text, grid.edge if entry.sort == "edges" else grid.space, only)
        if isinstance(content, Fault):
            return Fault(content.message, entry.hint or content.hint, where)
        if entry.sort == "edges" and content.is_off_map:
            return Fault("A line takes no space off the map.", "Draw a polygon round them.", where)
        for effect in content.effects:
            plot.apply(effect, entry.sites)
        if content.is_off_map:
            plot.leave_out(entry.sites)
        names.append(content.name)
    try:
        for text in filter(None, names if entry.sort != "edges" else ()):
            _give_name(glossary, terms.Name(line.span, " ".join(text.split())), entry)
    except Problem as problem:
        return Fault(problem.diagnostic.message, problem.diagnostic.hint, where)
    return None


def _give_name(glossary: Glossary, name: terms.Name, entry: Entry) -> None:
    """Outlines with the same name make one region."""
    plot = glossary.plot
    if len(name.text) > limits.NAME_LETTERS:
        raise Problem("too-large", "Its name is too long.", name.span, f"Use at most {limits.NAME_LETTERS} characters.")
    if entry.sort == "space":
        plot.name(name, ex.Constant(plot.grid(name).space, entry.sites[0]))
        return
    before = plot.landmarks[name.key][1].value if name.key in plot.landmarks else ()
    plot.region(name, (*entry.sites, *map(str, before if isinstance(before, tuple) else ())))


def _report(report: Report, path: terms.Text, causes: Sequence[Sequence[Fault]]) -> None:
    for first, *others in causes[:_SHOWN]:
        place = ", ".join(filter(None, (f"`{path.text}`", first.where)))
        more = f" The same goes for {counted(len(others), 'other')}." if others else ""
        report.error("bad-map-file", f"{place}: {first.message}{more}", path.span, first.hint)
    if count := sum(map(len, causes[_SHOWN:])):
        message = f"`{path.text}` has {'at least ' * (len(causes) > _MOST_FAULTS)}{counted(count, 'more fault')}."
        report.error("bad-map-file", message, path.span, "Mend those that are shown, and run it again.")
