"""Indexes a file and the others of its ruleset. Unlike the compiler, it tolerates files that cannot be read."""

from __future__ import annotations

import os
from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from itertools import pairwise

from attrs import frozen

from ruledsl.attachments import Fetcher
from ruledsl.checker.assemble import extent
from ruledsl.checker.links import Loader, links, target
from ruledsl.checker.starter import lines as starter_lines
from ruledsl.decoding import Unreadable
from ruledsl.diagnostics import Diagnostic, Problem, Report, Source, Span
from ruledsl.editor.ground import Ground
from ruledsl.editor.lexemes import contains
from ruledsl.editor.rosters import FileRows, read_rows
from ruledsl.editor.symbols import Head, Symbol, declared, head, named_spaces, punctuated_rows
from ruledsl.syntax import parser
from ruledsl.syntax.declarations import Declaration
from ruledsl.syntax.lexer import Lexer
from ruledsl.syntax.scanner import Line, Token, scan
from ruledsl.syntax.terms import name_key
from ruledsl.syntax.vocabulary import Vocabulary

_TITLED = {
    **{word: (word,) for word in ("map", "scenario", "passage")},
    **dict.fromkeys(("list", "brings"), ("army", "list")),
}


@frozen(eq=False)
class File:
    """What can be known of a file without the others. `errors` are the scanner's."""

    source: Source
    lines: list[Line]
    errors: tuple[Diagnostic, ...]
    vocabulary: Vocabulary
    heads: tuple[Head, ...]
    symbols: tuple[Symbol, ...]

    @property
    def part_of(self) -> Token | None:
        """The path on its `part of` line."""
        match self.lines[0].tokens if self.lines else ():
            case [Token(text="part"), Token(text="of"), Token(kind="string") as path, *_]:
                return path
        return None

    @property
    def main(self) -> str:
        """The path of its ruleset's main file."""
        own = self.source.path
        return os.path.normpath(os.path.join(os.path.dirname(own), self.part_of.text)) if self.part_of else own

    @property
    def links(self) -> list[Token]:
        """The paths of the files that it includes, or is a variant of."""
        return [link for line in self.lines for link in links(line)]

    def follow(self, link: Token, load: Loader) -> Source:
        try:
            return load(target(link.text, self.span(link)))
        except Problem as problem:
            raise Unreadable(problem.diagnostic.message) from None

    def span(self, token: Token) -> Span:
        return Span(self.source, token.start, token.end)

    def head_at(self, offset: int) -> Head | None:
        """The head of the declaration that contains `offset`."""
        index = bisect(self.heads, offset, key=lambda each: each.line.tokens[0].start)
        return self.heads[index - 1] if index and contains(extent(self.heads[index - 1].line), offset) else None


@lru_cache(maxsize=64)
def index_file(source: Source) -> File:
    """Cached, so that a keystroke costs only the file that it changes."""
    report, vocabulary, heads, symbols = Report(), Vocabulary.built_in(), list[Head](), list[Symbol]()
    lines = scan(source, report)
    for line in lines:
        trace: list[Lexer] = []
        parser.collect([line], vocabulary, trace)
        if trace and (under := head(line, trace[0])):
            heads.append(under)
            symbols += (symbol for lexer in trace for symbol in declared(lexer, under))
            symbols += (*named_spaces(under), *punctuated_rows(under))
    return File(source, lines, report.diagnostics, vocabulary, tuple(heads), tuple(symbols))


@cache
def starter() -> File:
    return index_file(starter_lines()[0].source)


@frozen
class Parsed:
    """`trace` has the lexer of each line, or each cell of a table, that the parser reached."""

    declarations: tuple[Declaration, ...]
    errors: tuple[Diagnostic, ...]
    trace: list[Lexer]


@frozen
class Project:
    """`root` is the ruleset's main file, and `reached` has every file that it links to, its parts before its bases.

    For a part whose ruleset cannot be read, `root` is the part itself, and `root_error` says why.
    `fetch` reads the spreadsheets that have rows of profiles.
    """

    file: File
    root: File
    reached: tuple[File, ...]
    root_error: Diagnostic | None = None
    fetch: Fetcher | None = None

    @cached_property
    def files(self) -> tuple[File, ...]:
        """The files whose names `file` may use. That includes itself, even if the ruleset does not include it yet."""
        openings = ("ruleset", "variant", "part")
        is_bare = any(not any(line.tokens[0].means(*openings) for line in file.lines) for file in self.reached)
        return (*self.reached, *([] if self.file in self.reached else [self.file]), *([starter()] if is_bare else []))

    @cached_property
    def symbols(self) -> list[Symbol]:
        return [*(symbol for file in self.files for symbol in file.symbols), *self.file_rows.symbols]

    @property
    def file_rows(self) -> FileRows:
        return self._names[1]

    @cached_property
    def _names(self) -> tuple[Vocabulary, FileRows]:
        vocabulary = Vocabulary.built_in()
        for file in self.files:
            vocabulary.inherit(file.vocabulary)
        heads = [head for file in reversed(self.files) for head in file.heads]
        folders = {file.source: os.path.dirname(file.main) for file in self.files}
        return vocabulary, read_rows(heads, vocabulary, folders, self.fetch)

    @cached_property
    def ground(self) -> Ground:
        return Ground.of(head for file in self.files for head in file.heads)

    def parse(self, lines: list[Line]) -> Parsed:
        """Parses any of the unindented lines, with the names of the whole ruleset."""
        vocabulary, report, trace = Vocabulary.built_in(), Report(), list[Lexer]()
        vocabulary.inherit(self._names[0])
        earlier = dict.fromkeys(each for line in lines for each in reversed(self.examples_before(line)))
        parser.parse([each.line for each in earlier], vocabulary, Report())  # for the names of their pieces
        declarations = parser.parse(lines, vocabulary, report, trace)
        return Parsed(declarations, report.diagnostics, trace)

    def example(self, title: str) -> Head | None:
        return self._examples.get(name_key(title))

    def titled(self, word: Token) -> list[Head]:
        """The declarations of which a title after `word` names one."""
        opening = _TITLED.get(word.text) if word.kind == "word" else None
        return [head for file in self.files for head in file.heads if head.opening == opening]

    def examples_before(self, line: Line) -> list[Head]:
        """The example that `line` starts from, the one that that starts from, and so on."""
        chain: dict[Head, None] = {}
        while (base := self._base(line)) and base not in chain:
            chain[base], line = None, base.line
        return list(chain)

    def _base(self, line: Line) -> Head | None:
        pairs = (pair for pair in pairwise(line.tokens) if pair[0].means("from") and pair[1].kind == "string")
        return next((self.example(title.text) for _, title in pairs), None)

    @cached_property
    def _examples(self) -> dict[str, Head]:
        heads = (head for file in reversed(self.files) for head in file.heads)
        return {name_key(head.name): head for head in heads if head.is_example}


def project(source: Source, load: Loader, fetch: Fetcher | None = None) -> Project:
    file = root = index_file(source)
    root_error = None
    if link := file.part_of:
        try:
            root = index_file(file.follow(link, load))
        except Unreadable as error:
            hint = "Name the file that includes this one. The path starts from the folder of this file."
            root_error = Diagnostic("bad-file", str(error), file.span(link), hint)
    own = canonical_path(source.path)
    reached = (file if canonical_path(each.source.path) == own else each for each in reachable(root, load, set()))
    return Project(file, root, tuple(reached), root_error, fetch)


def reachable(file: File, load: Loader, seen: set[str]) -> Iterator[File]:
    """`file` and every file that it links to, directly or not, except those in `seen`."""
    if (path := canonical_path(file.source.path)) not in seen:
        seen.add(path)
        yield file
        for link in reversed(file.links):  # a variant names its bases first
            with suppress(Unreadable):
                yield from reachable(index_file(file.follow(link, load)), load, seen)


def canonical_path(path: str) -> str:
    """The same string for every path to one file."""
    return path if "\0" in path else os.path.normcase(os.path.realpath(path))
