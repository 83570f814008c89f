"""Gathers a ruleset's files into one list of declarations: parts included, variants applied."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath

from attrs import Factory, define, evolve, frozen

from ruledsl import limits
from ruledsl.attachments import Attachments, Fetcher
from ruledsl.checker import starter
from ruledsl.checker.links import SHIPPED, Loader, beside, link_to, links, target
from ruledsl.decoding import Unreadable
from ruledsl.diagnostics import Label, Problem, Report, Source, Span, suggestion
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import parser
from ruledsl.syntax.scanner import Line, scan
from ruledsl.syntax.terms import name_key
from ruledsl.syntax.vocabulary import Vocabulary
from ruledsl.variants.editions import Edition
from ruledsl.variants.layering import variant

_Rows = Mapping[Span, tuple[dc.Row, ...]]  # of tables of profiles, by the place that names their file


@frozen
class Assembly:
    """`faulty` are the declarations, or the parts of them, that have a syntax error in them.

    `imprints` has the lines under each header, and `folders` the folder of the ruleset that each file belongs to.
    """

    edition: Edition
    faulty: tuple[Span, ...]
    imprints: Mapping[Edition, tuple[dc.Note, ...]]
    folders: Mapping[Source, str]
    vocabularies: Mapping[Edition, Vocabulary]


@frozen(eq=False)
class _File:
    source: Source
    lines: list[Line]
    links: dict[str, _File]


def assemble(source: Source, load: Loader, report: Report, fetch: Fetcher | None = None) -> Assembly | None:
    """None if a file that the ruleset needs cannot be read, or its sequence, or the line that opens its board or a map,
    since all that rests on them would be an error."""
    assembler = _Assembler(load, report, fetch)
    root = assembler.read(source, ())
    if not assembler.complete:
        return None
    edition = assembler.edition(root)
    if not edition or report.is_full:
        return None
    starts = {(found.span.source.path, found.span.start) for found in report.diagnostics if found.severity == "error"}
    faulty = [
        part
        for part in (each for file in assembler.files.values() for line in file.lines for each in _parts(line))
        if any(path == part.source.path and part.start <= start <= part.end for path, start in starts)
    ]
    lines = [line for file in assembler.files.values() for line in file.lines]
    boards = (*(line.span for line in lines if _is_board(line)), *map(extent, filter(_is_sequence, lines)))
    if any(path == line.source.path and line.start <= start <= line.end for line in boards for path, start in starts):
        return None
    return Assembly(edition, tuple(faulty), assembler.imprints, assembler.folders, dict(assembler.editions.values()))


@define
class _Assembler:
    """`files` is by absolute path. `editions` has each ruleset read so far, so that a shared base is read once."""

    load: Loader
    report: Report
    fetch: Fetcher | None
    files: dict[str, _File] = Factory(dict)
    editions: dict[_File, tuple[Edition, Vocabulary]] = Factory(dict)
    imprints: dict[Edition, tuple[dc.Note, ...]] = Factory(dict)
    folders: dict[Source, str] = Factory(dict)
    complete: bool = True
    from_starter: set[Edition] = Factory(set)

    def read(self, source: Source, chain: tuple[str, ...]) -> _File:
        path = os.path.abspath(source.path)
        file = self.files[path] = _File(source, scan(source, self.report), {})
        for line in file.lines:
            for link in links(line):
                with self.report.recover():
                    span = Span(source, link.start, link.end)
                    file.links[link.text] = self._follow(link.text, span, (*chain, path), _is_variant(line))
                self.complete &= link.text in file.links
        return file

    def _follow(self, written: str, span: Span, chain: tuple[str, ...], is_base: bool) -> _File:
        wanted = target(written, span)
        if len(self.files) >= limits.FILES and os.path.abspath(wanted) not in self.files:
            raise Problem("too-large", f"This ruleset has more than {limits.FILES} files.", span, "Join some of them.")
        try:
            source = self.load(wanted)
        except Unreadable as error:
            hint = f"The path starts from the folder of this file, or with `{SHIPPED}` for a shipped rulebook."
            raise Problem("bad-file", str(error), span, hint) from None
        path = os.path.abspath(source.path)
        if path not in chain and len(chain) >= limits.FILE_DEPTH:
            message = f"More than {limits.FILE_DEPTH} files lead one to another here."
            raise Problem("too-large", message, span, "Name this one in a file that is nearer the top.")
        if path in chain:
            loop = " → ".join(PurePath(step).name for step in (*chain[chain.index(path) :], path))
            raise Problem("file-loop", f"These files lead into each other: {loop}.", span, "Remove one of the links.")
        if path in self.files and not is_base:
            raise Problem("file-loop", f"`{written}` is brought in twice.", span, "Remove one of the links.")
        return self.files.get(path) or self.read(source, chain)

    def edition(self, file: _File) -> Edition | None:
        """The ruleset that `file` opens, or None if it opens none."""
        if file in self.editions:
            return self.editions[file][0]
        vocabulary, bases = Vocabulary.built_in(), []
        for link in (link for line in file.lines if _is_variant(line) for link in links(line)):
            if not (base := self.edition(file.links[link.text])):
                return None
            vocabulary.inherit(self.editions[file.links[link.text]][1])
            bases.append(base)
            if (root := (*base.below, base)[0]) is not (first := (*bases[0].below, bases[0])[0]):
                message = f'This goes back to "{root.title}", but the first to "{first.title}".'
                hint = "Only variants of the same ruleset file can be combined."
                self.report.error("bad-file", message, Span(file.source, link.start, link.end), hint)
                return None
        is_bare = not any(line.tokens[0].means("ruleset", "variant") for line in file.lines)
        if is_bare:
            vocabulary.inherit(starter.vocabulary())
        for lines in _with_parts(file):
            parser.collect(lines, vocabulary)
        inherited = starter.before(()) if is_bare else [entry for base in bases for entry in base.entries]
        if (rows := self._rows_of_files(file, vocabulary, inherited)) is None:
            return None
        declarations = list(parser.parse(file.lines, vocabulary, self.report))
        if self.report.is_full:
            return None
        title = PurePath(file.source.path).stem.replace("_", " ").title()
        span = file.lines[0].span if file.lines else Span(file.source, 0, 0)
        imprint: tuple[dc.Note, ...] = ()
        if declarations and isinstance(header := declarations[0], dc.Header):
            title, imprint = header.title.text, header.notes
            del declarations[0]
        elif declarations and isinstance(part := declarations[0], dc.PartOf):
            hint = f"Use `{part.path.text}`, which includes it."
            self.report.error("part-of", "This file is only a part of a ruleset.", span, hint)
            return None
        changes = [_with_rows(each, rows) for each in self._expand(declarations, file, file, vocabulary)]
        if bases:
            made = variant(title, span, bases, changes, self.report)
        else:
            entries = self._without_changes(changes)
            made = Edition(title, span, starter.before(entries) if is_bare else entries)
        if is_bare or self.from_starter.intersection(bases):
            made = evolve(made, entries=starter.with_track_kinds(made.entries))
            self.from_starter.add(made)
        self.editions[file], self.imprints[made] = (made, vocabulary), imprint
        return made

    def _rows_of_files(self, file: _File, vocabulary: Vocabulary, inherited: Sequence[dc.Entry]) -> _Rows | None:
        """Also adds their names to the vocabulary. None after a fault, since each use of a row would be an error."""
        lines = [line for part in _with_parts(file) for line in part]
        if not any(map(_reads_rows, lines)):
            return {}
        from ruledsl.checker.roster_files import read_rosters  # few rulesets need it

        attachments = Attachments({line.source: os.path.dirname(file.source.path) for line in lines}, self.fetch)
        return read_rosters(lines, inherited, vocabulary, attachments, self.report)

    def _without_changes(self, declarations: Sequence[dc.Entry | dc.Change]) -> tuple[dc.Entry, ...]:
        for change in (each for each in declarations if isinstance(each, dc.Change)):
            hint = 'Start the file with `variant "Title" of "base.rules"`, or edit the declaration itself.'
            self.report.error("misplaced", "Only a variant can extend, replace or remove.", change.span, hint)
        return tuple(each for each in declarations if not isinstance(each, dc.Change))

    def _expand(
        self, declarations: Sequence[dc.Declaration], file: _File, root: _File, vocabulary: Vocabulary
    ) -> list[dc.Entry | dc.Change]:
        self.folders[file.source] = os.path.dirname(root.source.path)
        expanded: list[dc.Entry | dc.Change] = []
        for declaration in declarations:
            if isinstance(declaration, dc.Header | dc.PartOf):
                self.report.error("misplaced", "This can only be a file's first line.", declaration.span, "Move it up.")
            elif isinstance(declaration, dc.Include):
                part = file.links[declaration.path.text]
                expanded += self._expand(self._part(part, root, declaration, vocabulary), part, root, vocabulary)
            else:
                expanded.append(declaration)
        return expanded

    def _part(self, part: _File, root: _File, include: dc.Include, vocabulary: Vocabulary) -> Sequence[dc.Declaration]:
        declarations = parser.parse(part.lines, vocabulary, self.report)
        first = declarations[0] if declarations else None
        wanted = link_to(root.source.path, part.source.path)
        if not isinstance(first, dc.PartOf):
            hint = f'Start `{include.path.text}` with the line `part of "{wanted}"`.'
            self.report.error("part-of", "An included file must say whose part it is.", include.path.span, hint)
            return declarations
        if (
            len({name_key(os.path.abspath(path)) for path in (beside(part.source, first.path.text), root.source.path)})
            > 1
        ):
            hint = suggestion(first.path.text, [wanted], f'Write `part of "{wanted}"`.')
            included = Label(include.span, "included here")
            self.report.error("part-of", "This part belongs to another ruleset.", first.path.span, hint, included)
        return declarations[1:]


def _reads_rows(line: Line) -> bool:
    return (
        any(each.means("profiles") for each in line.tokens[:2])
        and line.tokens[-1 - line.tokens[-1].means(":")].kind == "string"
    )


def _with_rows(change: dc.Entry | dc.Change, rows: _Rows) -> dc.Entry | dc.Change:
    if isinstance(change, dc.Profiles) and change.file:
        return evolve(change, body=rows[change.file.span])
    if isinstance(change, dc.Replace) and isinstance(table := change.definition, dc.Profiles) and table.file:
        return evolve(change, definition=evolve(table, body=rows[table.file.span]))
    return change


def _is_variant(line: Line) -> bool:
    return line.tokens[0].means("variant")


def _with_parts(file: _File) -> Iterator[list[Line]]:
    yield file.lines
    for link in (link for line in file.lines if not _is_variant(line) for link in links(line)):
        yield from _with_parts(file.links[link.text])


def _is_sequence(line: Line) -> bool:
    return [token.text for token in line.tokens if not token.means("replace", ":")] == ["sequence"]


def _is_board(line: Line) -> bool:
    """Whether it is meant to declare the board, the table or a map."""
    first, second, *_ = (*(token.text for token in line.tokens if not token.means("replace")), "", "")
    is_board = first in ("hexes", "squares", "areas", "map") or (first in ("table", "board", "grid") and second == ":")
    return is_board or parser.is_table_without_colon(line)


def _parts(line: Line) -> list[Span]:
    """The parts of a declaration that a syntax error invalidates as a whole. A table or an example is one part."""
    if not line.tokens[0].means("kind", "abstract", "rule", "action", "event", "way", "map", "scenario"):
        return [extent(line)]
    parts = [line.span]
    for child in line.children:
        parts.append(parts.pop().to(extent(child)) if child.tokens[0].means("otherwise") else extent(child))
    return parts


def extent(line: Line) -> Span:
    """A line with all that is under it."""
    return line.span.to(extent(line.children[-1])) if line.children else line.span
