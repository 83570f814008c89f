"""Resolves the words under the cursor to their declaration."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PureWindowsPath

from attrs import frozen

from ruledsl.checker.links import Loader, beside
from ruledsl.decoding import Unreadable
from ruledsl.diagnostics import Problem, Source, Span
from ruledsl.editor.lexemes import NAMES, contains, lexemes, walk
from ruledsl.editor.project import Project, starter
from ruledsl.editor.scope import Scope
from ruledsl.editor.symbols import Head, Symbol, Words
from ruledsl.english import plural
from ruledsl.syntax.scanner import Line, Token, words

_PLACEHOLDER = re.compile(r"\{(?:an? )?([^{}]+)\}")
_COUNTED = ("measure", "die", "kind", "enumeration", "member", "option", "stage")  # these have plurals
_MAX_WORDS = 12  # in a name that is looked for past a line's fault


@frozen
class Mention:
    span: Span
    symbol: Symbol


def definition(project: Project, offset: int, load: Loader) -> Span | None:
    """The declaration, example or file that the words at `offset` name."""
    if found := mention(project, offset):
        return found.symbol.span if found.symbol.span.source != starter().source else None  # it is not on the disk
    file = project.file
    if not (place := _token_at(project, offset)) or (token := place[0].tokens[place[1]]).kind != "string":
        return None
    if token == file.part_of or token in file.links:
        with suppress(Unreadable):
            return Span(file.follow(token, load), 0, 0)
        return None
    head, before = file.head_at(offset), place[0].tokens[place[1] - 1]
    if titled := titled_at(project, offset):
        return titled.span
    if head and {"map", "profiles"}.intersection(head.opening) and before.means("from"):
        return _other_file(file.span(token), token.text)
    example = project.example(token.text) if head and head.is_example else None
    return example.span if example else None


def titled_at(project: Project, offset: int) -> Head | None:
    """The map, scenario, army list or passage whose title is at `offset`."""
    line, index = _token_at(project, offset) or (None, 0)
    if not line or not index or (token := line.tokens[index]).kind != "string":
        return None
    return next((each for each in project.titled(line.tokens[index - 1]) if each.words == words(token.text)), None)


def _other_file(link: Span, written: str) -> Span | None:
    """A map's file need not be text, so it is not read."""
    with suppress(Problem):  # on Windows, even looking for a whole path can call another machine
        if not PureWindowsPath(written).anchor and os.path.isfile(path := beside(link.source, written)):
            return Span(Source(path, ""), 0, 0)
    return None


def mention(project: Project, offset: int) -> Mention | None:
    """The declared name at `offset`."""
    if not (place := _token_at(project, offset)):
        return None
    line, index = place
    scope, token = Scope(project, project.file.head_at(offset), offset), line.tokens[index]
    if token.kind in ("string", "prose"):
        return _placeholder(scope, project.file.span(token))
    for lexer in scope.trace:
        read = lexemes(lexer)
        for at, lexeme in enumerate(read):
            if token not in lexeme.tokens:
                continue
            if lexeme.terminal not in NAMES:
                return None
            own = [each for each in (*scope.symbols, *project.file.symbols) if each.span == lexeme.span]
            likely = [*own, *(scope.wanted(read[:at], lexeme.terminal) or ())]
            if symbol := _named(lexeme.words, likely) or _named(lexeme.words, scope.symbols):
                return Mention(lexeme.span, _replaced(project, symbol) if own else symbol)
    return next(_longest(scope, line, index), None)


def word_at(project: Project, offset: int) -> Span | None:
    """The word or number at `offset`."""
    line, index = _token_at(project, offset) or (None, 0)
    return project.file.span(line.tokens[index]) if line and line.tokens[index].kind in ("word", "number") else None


def _token_at(project: Project, offset: int) -> tuple[Line, int] | None:
    """Between two tokens that touch, a word is meant rather than a sign. The space inside a name counts as a word."""
    for line, _ in walk(project.file.lines):
        if contains(line.span, offset):
            near = [index for index, token in enumerate(line.tokens) if token.start <= offset][-2:]
            touching = [index for index in reversed(near) if offset <= line.tokens[index].end] or near[-1:]
            return line, min(touching, key=lambda index: line.tokens[index].kind == "symbol")
    return None


def _named(name: Words, among: list[Symbol]) -> Symbol | None:
    units = (each for each in among if each.category in _COUNTED and words(plural(each.name)) == name)
    return next((each for each in among if each.words == name), None) or next(units, None)


def _replaced(project: Project, symbol: Symbol) -> Symbol:
    """A name on a variant's `replace` line resolves to the declaration that it replaces."""
    if "replace" not in symbol.head.opening or symbol.span != symbol.head.span:
        return symbol
    others = (each for each in project.symbols if each.head is not symbol.head and each.span == each.head.span)
    alike = sorted(
        (each for each in others if each.words == symbol.words), key=lambda each: each.category != symbol.category
    )
    return alike[0] if alike else symbol


def _placeholder(scope: Scope, text: Span) -> Mention | None:
    for found in _PLACEHOLDER.finditer(text.source.text, text.start, text.end):
        span = Span(text.source, *found.span(1))
        if contains(span, scope.offset) and (symbol := _named(words(found[1]), scope.symbols)):
            return Mention(span, symbol)
    return None


def _longest(scope: Scope, line: Line, index: int) -> Iterator[Mention]:
    """Where the parser stopped earlier, or read several words as one unknown name, any declared name will do."""
    by_words = {symbol.words: symbol for symbol in reversed(scope.symbols)}
    for size in range(_MAX_WORDS, 0, -1):
        for start in range(max(0, index - size + 1), min(index, len(line.tokens) - size) + 1):
            run: list[Token] = line.tokens[start : start + size]
            if symbol := by_words.get(tuple(token.text for token in run)):
                yield Mention(Span(line.source, run[0].start, run[-1].end), symbol)
