"""Compiles the ruleset of an open file, and decides where its diagnostics are shown."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress

from attrs import Factory, define, frozen

from ruledsl.checker.assemble import extent
from ruledsl.checker.links import link_to
from ruledsl.decoding import Unreadable
from ruledsl.diagnostics import Diagnostic, Label, Source
from ruledsl.editor.lexemes import walk
from ruledsl.editor.project import Project, canonical_path, index_file, reachable
from ruledsl.editor.workspace import Workspace
from ruledsl.english import counted
from ruledsl.pipeline import Compiled, compile_source
from ruledsl.syntax.terms import quotation

_MAX_ROUNDS = 6  # of leaving out faulty lines; each round may break the lines that relied on them
_MAX_CACHED = 16


@frozen(eq=False)
class CheckResult:
    """`inputs` has the text of every file that was asked for, or None if it could not be read."""

    root: Source
    inputs: Mapping[str, Source | None]
    compiled: Compiled | None
    diagnostics: tuple[Diagnostic, ...]


@define
class Checker:
    """By the path of each ruleset, it keeps the latest outcome, and the latest that had no errors."""

    _latest: dict[str, CheckResult] = Factory(dict)
    _valid: dict[str, CheckResult] = Factory(dict)
    _salvaged: tuple[CheckResult, Compiled | None] | None = None

    def forget(self) -> None:
        """For when a picture may have changed. A change to a rules file is noticed anyway."""
        self._latest.clear()

    def outcome(self, project: Project, workspace: Workspace) -> CheckResult:
        root = _root(project)
        known = self._latest.pop(root.path, None)
        if not known or known.root != root or any(_load(workspace, path) != was for path, was in known.inputs.items()):
            known = _compile(root, workspace, {})
        self._latest[root.path] = known
        if known.compiled:
            self._valid[root.path] = known
        for path in list(self._latest)[:-_MAX_CACHED]:
            del self._latest[path]
            self._valid.pop(path, None)
        return known

    def last_valid(self, project: Project) -> CheckResult | None:
        return self._valid.get(project.root.source.path)

    def salvaged(self, outcome: CheckResult, workspace: Workspace) -> Compiled | None:
        """The ruleset without its faulty lines, if enough of it is left."""
        if not self._salvaged or self._salvaged[0] is not outcome:
            self._salvaged = outcome, _salvage(outcome, workspace)
        return self._salvaged[1]

    def diagnostics(self, project: Project, workspace: Workspace) -> list[Diagnostic]:
        """The diagnostics of the whole ruleset, in all its files."""
        if project.root_error:
            return [project.root_error, *project.file.errors]
        found = self.outcome(project, workspace).diagnostics
        root = project.root.source
        added = (each for each in found if each.span.source.path != root.path or each.span.start <= len(root.text))
        return [*added, *_not_included(project), *_linked_errors(project, found, workspace)]


def _load(workspace: Workspace, path: str) -> Source | None:
    try:
        return workspace.load(path)
    except Unreadable:
        return None


def _compile(root: Source, workspace: Workspace, texts: Mapping[str, str]) -> CheckResult:
    """`texts` has texts to use in place of files, by path."""
    inputs: dict[str, Source | None] = {}

    def load(path: str) -> Source:
        inputs[path] = None
        source = inputs[path] = workspace.load(path)
        return Source(source.path, texts.get(source.path, source.text))

    compiled, diagnostics = compile_source(
        Source(root.path, texts.get(root.path, root.text)), load, workspace.disk.fetch
    )
    return CheckResult(root, inputs, compiled, diagnostics)


def _salvage(outcome: CheckResult, workspace: Workspace) -> Compiled | None:
    """Faulty lines are overwritten with spaces, so that all other offsets stay the same."""
    texts: dict[str, str] = {}
    for _ in range(_MAX_ROUNDS):
        for span in (each.span for each in outcome.diagnostics if each.severity == "error"):
            lines = [line for line, _ in walk(index_file(span.source).lines) if line.span.start <= span.start]
            if not lines or lines[-1].tokens[0].means("ruleset", "variant", "part"):
                return None
            removed, text = extent(lines[-1]), texts.get(span.source.path, span.source.text)
            texts[span.source.path] = text[: removed.start] + " " * len(removed.text) + text[removed.end :]
        if (outcome := _compile(outcome.root, workspace, texts)).compiled:
            break
    return outcome.compiled


def _root(project: Project) -> Source:
    """A part that is not included yet is checked as if it came last."""
    root = project.root.source
    if project.file in project.reached:
        return root
    return Source(root.path, f"{root.text}\n{_include(project)}\n")


def _include(project: Project) -> str:
    return f"include {quotation(link_to(project.file.source.path, project.root.source.path))}"


def _not_included(project: Project) -> Iterator[Diagnostic]:
    if project.file not in project.reached and (link := project.file.part_of):
        message, hint = f"`{link.text}` does not include this file yet.", f"Add the line `{_include(project)}` to it."
        yield Diagnostic("part-of", message, project.file.span(link), hint, severity="warning")


def _linked_errors(project: Project, found: tuple[Diagnostic, ...], workspace: Workspace) -> Iterator[Diagnostic]:
    """An error in a file that is not on the screen would go unseen, so the line that leads there is marked too."""
    errors = [(canonical_path(each.span.source.path), each) for each in found if each.severity == "error"]
    file = project.file
    for link in file.links if errors else ():
        with suppress(Unreadable):
            start, seen = index_file(file.follow(link, workspace.load)), {canonical_path(file.source.path)}
            beyond = {canonical_path(each.source.path) for each in reachable(start, workspace.load, seen)}
            if there := [each for path, each in errors if path in beyond]:
                message = f"There {'are' if there[1:] else 'is'} {counted(len(there), 'error')} in `{link.text}`."
                labels = tuple(Label(each.span, each.message) for each in there[:5])
                first = there[0]
                hint = f"{os.path.basename(first.span.source.path)}, line {first.span.line}: {first.message}"
                yield Diagnostic(first.code, message, file.span(link), hint, labels)
