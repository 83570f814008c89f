"""Renames a declared name, or a title, in all the files of its ruleset.

The editor only guesses what a word refers to. So the result is compiled, and refused unless it has the same shape.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from attrs import evolve

from ruledsl.diagnostics import Source, Span
from ruledsl.editor import lexemes
from ruledsl.editor.navigation import mention, titled_at
from ruledsl.editor.project import File, Project, canonical_path
from ruledsl.editor.symbols import Head, Symbol
from ruledsl.editor.workspace import Workspace
from ruledsl.english import plural
from ruledsl.model.walk import walk
from ruledsl.pipeline import compile_source
from ruledsl.syntax.scanner import words
from ruledsl.syntax.terms import quotation
from ruledsl.syntax.vocabulary import cost_of

Edits = dict[Span, str]


class Refusal(Exception):
    """Its message is for the author."""


def renamed(project: Project, offset: int, name: str, workspace: Workspace) -> Edits:
    found, titled = mention(project, offset), titled_at(project, offset)
    files = [each for each in project.reached if _is_own(each, project.root)]
    if not (declared := found.symbol.span if found else titled and titled.span):
        raise Refusal("There is no declared name here.")
    if all(declared.source != each.source for each in files) or (found and words(declared.text) != found.symbol.words):
        raise Refusal("This is declared elsewhere. Rename it there.")
    edits: Edits = {}
    for within in (evolve(project, file=each) for each in files):
        edits.update(_names(within, found.symbol, name.strip()) if found else _titles(within, titled, name.strip()))
    if _shape(project, {}, workspace, "Put the errors right first.") != _shape(project, edits, workspace, None):
        raise Refusal("With that name, the rules would mean something else.")
    return edits


def _is_own(file: File, root: File) -> bool:
    """A base is another ruleset, which may have other variants."""
    return canonical_path(file.main) == canonical_path(root.source.path)


def _titles(project: Project, head: Head | None, title: str) -> Iterator[tuple[Span, str]]:
    quotations = (
        token for line, _ in lexemes.walk(project.file.lines) for token in line.tokens if token.kind == "string"
    )
    for token in quotations:
        if titled_at(project, token.start + 1) is head:
            yield project.file.span(token), quotation(title.strip('"'))


def _names(project: Project, symbol: Symbol, name: str) -> Iterator[tuple[Span, str]]:
    forms = {words(form(symbol.name)): form(name) for form in (cost_of, plural, str)}
    starts = "|".join(re.escape(each[0]) for each in forms)
    for start in re.finditer(rf"(?i)(?<!\w)(?:{starts})", project.file.source.text):
        if not (found := mention(project, start.start() + 1)) or words(found.span.text) not in forms:
            continue
        is_same_stage = found.symbol.category == symbol.category == "stage"  # a phase can stand in several places
        if found.symbol.span == symbol.span or is_same_stage:
            yield found.span, forms[words(found.span.text)]


def _shape(project: Project, edits: Edits, workspace: Workspace, advice: str | None) -> list[type]:
    def load(path: str) -> Source:
        source = workspace.load(path)
        text = source.text
        for span in sorted((each for each in edits if each.source == source), key=lambda each: -each.start):
            text = text[: span.start] + edits[span] + text[span.end :]
        return Source(source.path, text)

    compiled, diagnostics = compile_source(load(project.root.source.path), load, project.fetch, False)
    if not compiled:
        first = next(each for each in diagnostics if each.severity == "error")
        raise Refusal(advice or f"That would give an error in line {first.span.line}: {first.message}")
    return [type(node) for node in walk(compiled.ruleset.entries)]
