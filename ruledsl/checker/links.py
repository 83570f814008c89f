"""Resolves the paths by which one rules file names another, and defines the `Loader` that reads them."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import PurePath, PureWindowsPath

from ruledsl.diagnostics import Problem, Report, Source, Span
from ruledsl.syntax.scanner import Line, Token
from ruledsl.syntax.tokens import physical_lines

# A path that starts so is left to the loader, which looks among the rulebooks that come with the compiler.
SHIPPED = "shipped:"

# Reads the file at a path. It raises `Unreadable` if it cannot.
Loader = Callable[[str], Source]


def is_part(source: Source) -> bool:
    first = next(physical_lines(source, Report()), None)
    return first is not None and [token.text for token in first.tokens[:2]] == ["part", "of"]


def links(line: Line) -> list[Token]:
    """The paths on an `include` or `variant` line. Files are followed before any line can be parsed."""
    match [token for token in line.tokens if not token.means(":")]:
        case [word, Token(kind="string") as path] if word.means("include"):
            return [path]
        case [word, _, _, *rest] if word.means("variant"):
            return [token for token in rest if token.kind == "string"]
    return []


def target(written: str, span: Span) -> str:
    """The path of the file that a link at `span` names, if it is one that may be looked for."""
    if not (wanted := beside(span.source, written)).lower().endswith(".rules"):
        hint = "Its name must end in `.rules`." if PurePath(wanted).suffix else f'Write `"{written}.rules"`.'
        raise Problem("bad-file", f"`{written}` is not a rules file.", span, hint)
    if PureWindowsPath(written).anchor:  # on Windows, even looking for such a file can call another machine
        hint = 'Write the path from the folder of this file, as in `"../base/base.rules"`.'
        raise Problem("bad-file", f"`{written}` is a whole path, which holds only on one computer.", span, hint)
    return wanted


def link_to(path: str, origin: str) -> str:
    """What the file `origin` writes to name the file at `path`. No link leads to another drive, so that stays whole."""
    try:
        path = os.path.relpath(path, os.path.dirname(origin) or ".")
    except ValueError:
        path = os.path.abspath(path)
    return path.replace(os.sep, "/")


def beside(source: Source, written: str) -> str:
    if written.startswith(SHIPPED):
        return written
    return os.path.normpath(os.path.join(os.path.dirname(source.path), written.replace("\\", "/")))
