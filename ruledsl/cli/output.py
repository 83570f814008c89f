"""A command's output: on the terminal as it runs, or as one JSON document at its end."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click
from attrs import Factory, define

from ruledsl.diagnostics import Diagnostic, Source
from ruledsl.disk import files
from ruledsl.disk.reading import actual_path
from ruledsl.english import counted
from ruledsl.pipeline import Compiled, compile_source

if TYPE_CHECKING:
    from ruledsl.testing.findings import Finding  # slow to import: Hypothesis

_SECONDS_BETWEEN_LINES = 2


@define
class Output:
    """`entries` has a record for each ruleset, for `--json`, and `read` every file that was looked for."""

    as_json: bool
    entries: list[dict[str, Any]] = Factory(list)
    read: set[Path] = Factory(set)
    failed: bool = False

    def begin(self, path: str) -> None:
        self.entries.append({"file": path, "ok": True, "diagnostics": []})

    def compiled(self, sources: Iterable[Source], *, pictures: bool = True, mending: str = "") -> Iterator[Compiled]:
        """Reports each ruleset's diagnostics, but for the code that the command is `mending`, and yields those that
        have no error."""
        for source in sources:
            self.begin(source.path)
            self.read.add(Path(source.path))
            compiled, diagnostics = compile_source(source, self._load, self._fetch, pictures)
            self.diagnose(each for each in diagnostics if each.code != mending)
            if compiled:
                yield compiled
            else:
                self.say(f"{source.path}: {counted(sum(each.severity == 'error' for each in diagnostics), 'error')}")

    def _load(self, path: str) -> Source:
        self.read.add(Path(path))
        return files.read(path)

    def _fetch(self, folder: str, name: str, limit: int) -> bytes:
        self.read.add(Path(actual_path(str(Path(folder, name)))))
        return files.attachment(folder, name, limit)

    def say(self, text: str) -> None:
        if not self.as_json:
            click.echo(text)

    def fail(self) -> None:
        self.failed = True
        for entry in self.entries[-1:]:
            entry["ok"] = False

    def diagnose(self, diagnostics: Iterable[Diagnostic], **more: object) -> None:
        for diagnostic in diagnostics:
            from rich.console import Console  # slow to import

            from ruledsl.diagnostics.render import as_data, render

            self.entries[-1]["diagnostics"].append(as_data(diagnostic) | more)
            if diagnostic.severity == "error":
                self.fail()
            if not self.as_json:
                Console(stderr=True, soft_wrap=True).print(render(diagnostic))

    def show(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            self.diagnose([finding.diagnostic], example=finding.example)
            if finding.example:
                self.say(f"{finding.example}\n")

    @contextmanager
    def progress(self, title: str) -> Iterator[Callable[[str], None] | None]:
        if self.as_json or not sys.stderr.isatty():
            yield None
            return
        from rich.console import Console  # slow to import
        from rich.text import Text

        with Console(stderr=True).status(Text(title)) as status:
            yield lambda detail: status.update(Text(f"{title}: {detail}"))

    @contextmanager
    def logged_progress(self, title: str) -> Iterator[Callable[[str], None]]:
        """Progress that also shows in a log: the first report is a line of its own, and then one every few seconds."""
        from rich.console import Console  # slow to import
        from rich.text import Text

        from ruledsl.diagnostics.render import printable

        console, due = Console(stderr=True), time.monotonic()

        def log(detail: str) -> None:
            nonlocal due
            if time.monotonic() >= due:
                click.echo(printable(f"{title}: {detail}"), err=True)
                due = time.monotonic() + _SECONDS_BETWEEN_LINES

        if not sys.stderr.isatty():
            yield log
            return
        with console.status(Text(title)) as status:
            console.show_cursor()  # Ctrl-C ends the process with no chance to show it again
            yield lambda detail: status.update(Text(f"{title}: {detail}"))

    def finish(self) -> NoReturn:
        if self.as_json:
            click.echo(json.dumps({"ok": not self.failed, "rulesets": self.entries}, indent=2))
        sys.exit(1 if self.failed else 0)
