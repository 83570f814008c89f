"""Gathers a ruleset's files into one list of declarations: parts included, variants applied."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import PurePath

from attrs import Factory, define, frozen

from ruledsl.diagnostics import Label, Problem, Report, Source, Span, suggestion
from ruledsl.model.variants import apply_changes
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import parser
from ruledsl.syntax.scanner import Line, Token, scan
from ruledsl.syntax.terms import Name, Text
from ruledsl.syntax.vocabulary import Vocabulary

MAX_FILE_DEPTH = 16

# Reads the file at a path. It raises `Unreadable` if it cannot.
Loader = Callable[[str], Source]


class Unreadable(Exception):
    """A file is missing, or is not text. The message says which."""


@frozen
class Assembly:
    """`faulty` are the declarations, or the parts of them, that have a syntax error in them."""

    title: str
    entries: tuple[dc.Entry, ...]
    faulty: tuple[Span, ...]


@frozen
class _File:
    source: Source
    lines: list[Line]
    links: dict[str, _File]


def assemble(source: Source, load: Loader, report: Report) -> Assembly | None:
    """None if a file that the ruleset needs cannot be had, since its every name would be an error."""
    gatherer = _Gatherer(load, report)
    root = gatherer.read(source, ())
    if not gatherer.complete:
        return None
    title, entries, uses_starter = gatherer.ruleset(root)
    if uses_starter:
        entries = _with_starter(entries, report)
    starts = {(found.span.source.path, found.span.start) for found in report.diagnostics}
    faulty = [
        extent
        for extent in (extent for file in gatherer.files for line in file.lines for extent in _parts(line))
        if any(path == extent.source.path and extent.start <= start <= extent.end for path, start in starts)
    ]
    return Assembly(title, tuple(entries), tuple(faulty))


def is_part(source: Source) -> bool:
    first = scan(source, Report())[:1]
    return bool(first) and [token.text for token in first[0].tokens[:2]] == ["part", "of"]


@define
class _Gatherer:
    load: Loader
    report: Report
    vocabulary: Vocabulary = Factory(Vocabulary.built_in)
    files: list[_File] = Factory(list)
    complete: bool = True

    def read(self, source: Source, chain: tuple[str, ...]) -> _File:
        file = _File(source, scan(source, self.report), {})
        self.files.append(file)
        parser.collect(file.lines, self.vocabulary)
        for line in file.lines:
            if last := _link(line):
                with self.report.recover():
                    span = Span(source, last.start, last.end)
                    file.links[last.text] = self._follow(last.text, span, (*chain, os.path.normpath(source.path)))
                self.complete &= last.text in file.links
        return file

    def _follow(self, written: str, span: Span, chain: tuple[str, ...]) -> _File:
        path = _beside(span.source, written)
        if not path.endswith(".rules"):
            raise Problem("bad-file", f"`{written}` is not a rules file.", span, "Its name must end in `.rules`.")
        if path in chain or len(chain) >= MAX_FILE_DEPTH:
            loop = " → ".join(PurePath(step).name for step in (*chain, path))
            raise Problem("file-loop", f"These files lead into each other: {loop}.", span, "Remove one of the links.")
        if any(os.path.normpath(file.source.path) == path for file in self.files):
            raise Problem("file-loop", f"`{written}` is brought in twice.", span, "Remove one of the links.")
        try:
            return self.read(self.load(path), chain)
        except Unreadable as error:
            hint = "The path starts from the folder of this file."
            raise Problem("bad-file", str(error), span, hint) from None

    def ruleset(self, file: _File) -> tuple[str, list[dc.Entry], bool]:
        """The title and entries of the ruleset that `file` opens, and whether it needs the starter vocabulary."""
        is_bare = not any(line.tokens[0].means("ruleset", "variant") for line in file.lines)
        if is_bare:
            parser.collect(_starter_lines(), self.vocabulary)
        header, base = None, None
        for line in file.lines:
            if line.tokens[0].means("variant") and (link := _link(line)):
                base = self.ruleset(file.links[link.text])
        declarations = list(parser.parse(file.lines, self.vocabulary, self.report))
        if declarations and isinstance(declarations[0], dc.Header):
            header = declarations[0]
            del declarations[0]
        elif declarations and isinstance(first := declarations[0], dc.PartOf):
            hint = f"Build `{first.path.text}`, which includes it."
            self.report.error("part-of", "This file is only a part of a ruleset.", file.lines[0].span, hint)
            return "", [], False
        changes = self._expand(declarations, file, file)
        title = header.title.text if header else PurePath(file.source.path).stem.replace("_", " ").title()
        if base:
            return title, apply_changes(base[1], changes, self.report), base[2]
        entries: list[dc.Entry] = []
        for change in changes:
            if isinstance(change, dc.Replace | dc.Withdraw):
                hint = 'Start the file with `variant "Title" of "base.rules"`, or edit the declaration itself.'
                self.report.error("misplaced", "Only a variant can replace or remove.", change.span, hint)
            else:
                entries.append(change)
        return title, entries, is_bare

    def _expand(
        self, declarations: Sequence[dc.Declaration], file: _File, root: _File
    ) -> list[dc.Entry | dc.Replace | dc.Withdraw]:
        expanded: list[dc.Entry | dc.Replace | dc.Withdraw] = []
        for declaration in declarations:
            if isinstance(declaration, dc.Header | dc.PartOf):
                self.report.error("misplaced", "This can only be a file's first line.", declaration.span, "Move it up.")
            elif isinstance(declaration, dc.Include):
                part = file.links[declaration.path.text]
                expanded += self._expand(self._part(part, root, declaration), part, root)
            else:
                expanded.append(declaration)
        return expanded

    def _part(self, part: _File, root: _File, include: dc.Include) -> Sequence[dc.Declaration]:
        declarations = parser.parse(part.lines, self.vocabulary, self.report)
        first = declarations[0] if declarations else None
        wanted = os.path.relpath(root.source.path, os.path.dirname(part.source.path) or ".")
        if not isinstance(first, dc.PartOf):
            hint = f'Start `{include.path.text}` with the line `part of "{wanted}"`.'
            self.report.error("part-of", "An included file must say whose part it is.", include.path.span, hint)
            return declarations
        if _beside(part.source, first.path.text) != os.path.normpath(root.source.path):
            hint = suggestion(first.path.text, [wanted], f'Write `part of "{wanted}"`.')
            included = Label(include.span, "included here")
            self.report.error("part-of", "This part belongs to another ruleset.", first.path.span, hint, included)
        return declarations[1:]


def _link(line: Line) -> Token | None:
    """The path on an `include` or `variant` line. Files are followed before any line can be parsed."""
    match [token for token in line.tokens if not token.means(":")]:
        case [word, Token(kind="string") as path] if word.means("include"):
            return path
        case [word, _, _, Token(kind="string") as path] if word.means("variant"):
            return path
    return None


def _beside(source: Source, written: str) -> str:
    return os.path.normpath(os.path.join(os.path.dirname(source.path), written.replace("\\", "/")))


def _parts(line: Line) -> list[Span]:
    """The stretches of a declaration that a slip spoils as a whole. In a table or example, each line needs the rest."""
    if not line.tokens[0].means("kind", "abstract", "rule", "action", "event"):
        return [_extent(line)]
    parts = [line.span]
    for child in line.children:
        parts.append(parts.pop().to(_extent(child)) if child.tokens[0].means("otherwise") else _extent(child))
    return parts


def _extent(line: Line) -> Span:
    return line.span.to(_extent(line.children[-1])) if line.children else line.span


def _starter_lines() -> list[Line]:
    text = files(__package__).joinpath("starter.rules").read_text(encoding="utf-8")
    return scan(Source("starter.rules", text), Report())


def _with_starter(entries: list[dc.Entry], report: Report) -> list[dc.Entry]:
    vocabulary = Vocabulary.built_in()
    parser.collect(starter := _starter_lines(), vocabulary)
    opening = [entry for entry in parser.parse(starter, vocabulary, report) if isinstance(entry, dc.Entry)]
    declared = {entry.name for entry in (*opening, *entries) if isinstance(entry, dc.Kind)}
    for kind in dict.fromkeys(entry.kind for entry in entries if isinstance(entry, dc.Track)):
        if kind not in declared:
            opening.append(dc.Kind(kind.span, False, kind, Name(kind.span, "structure")))
    if entries and not isinstance(entries[0], dc.Chapter):
        opening.append(dc.Chapter(entries[0].span, True, Text(entries[0].span, "Rules")))
    return [*opening, *entries]
