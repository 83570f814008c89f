"""Formats a file, and verifies that its meaning is unchanged."""

from __future__ import annotations

import re

from ruledsl.attachments import Fetcher
from ruledsl.checker.links import Loader
from ruledsl.decoding import Unreadable
from ruledsl.diagnostics import Diagnostic, Source
from ruledsl.editor.layout import layout
from ruledsl.editor.project import Parsed, Project, project
from ruledsl.editor.spacing import Spacing
from ruledsl.syntax.spelling import plain, visible

# All that a layout may add or take away: space, the colon that opens a body, and the bars and dashes of a table.
_LAYOUT = re.compile(r"[\s:|\-–—−]+")


def formatted(source: Source, load: Loader, fetch: Fetcher | None = None) -> tuple[str | None, tuple[Diagnostic, ...]]:
    """The formatted text, or None and the reasons. Only syntax errors prevent formatting.

    `load` and `fetch` are needed since a line cannot be parsed without the names that the rest of its ruleset has.
    """
    before = project(source, load, fetch)
    parsed = before.parse(before.file.lines)
    if errors := _errors(before, parsed):
        return None, _missing_files(before, load) or errors
    text = layout(source, before.file.lines, Spacing.of(parsed.trace, before.symbols))
    if text != source.text and not _means_the_same(before, parsed, project(Source(source.path, text), load, fetch)):
        message = "The formatter could not lay this file out without changing it, and has left it alone."
        hint = "This is a bug in ruledsl, not in your rules. Please report it, with the file."
        return None, (Diagnostic("format", message, source.first_line, hint),)
    return text, ()


def _errors(within: Project, parsed: Parsed) -> tuple[Diagnostic, ...]:
    found = (each for each in (*within.file.errors, *parsed.errors) if each.severity == "error")
    return tuple(sorted(found, key=lambda each: each.span.start))


def _missing_files(within: Project, load: Loader) -> tuple[Diagnostic, ...]:
    """A line may fail to parse only because its names are in one of these."""
    missing = [within.root_error] if within.root_error else []
    for file in within.reached:
        for link in file.links:
            try:
                file.follow(link, load)
            except Unreadable as error:
                hint = "The path starts from the folder of this file."
                missing.append(Diagnostic("bad-file", str(error), file.span(link), hint))
    return (*missing, *within.file_rows.errors)


def _means_the_same(before: Project, parsed: Parsed, after: Project) -> bool:
    """Nodes are compared by `repr`, which leaves out spans but, unlike `==`, depends on how a name is spelled."""
    again = after.parse(after.file.lines)
    return (
        not _errors(after, again)
        and repr(again.declarations) == repr(parsed.declarations)
        and _without_layout(after.file.source) == _without_layout(before.file.source)
    )


def _without_layout(source: Source) -> str:
    return _LAYOUT.sub("", visible(plain(source.text)))
