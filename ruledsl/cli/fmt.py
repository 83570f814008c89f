"""The `ruledsl fmt` command."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from ruledsl.cli import options, writing
from ruledsl.cli.output import Output
from ruledsl.cli.saving import saved_like
from ruledsl.decoding import Unreadable
from ruledsl.diagnostics import Source
from ruledsl.disk import files
from ruledsl.editor.formatter import formatted
from ruledsl.english import counted


@click.command(epilog="Example: ruledsl fmt my_game.rules")
@options.paths
@click.option("--check", is_flag=True, help="Write nothing, and fail if any file would change.")
@options.as_json
def fmt(paths: tuple[Path, ...], check: bool, as_json: bool) -> None:
    """Tidy the layout of rules files: indentation, spaces and tables. No word is changed.

    A folder stands for every rules file under it, parts too.
    """
    output, changes = Output(as_json), dict[str, str]()
    for source in {os.path.realpath(each.path): each for each in _sources(paths)}.values():
        output.begin(source.path)
        text, faults = formatted(source, files.read, files.attachment)
        output.diagnose(faults)
        output.entries[-1]["changed"] = text not in (None, source.text)
        if text is None:
            output.say(f"{source.path}: left as it is, because of {counted(len(faults), 'error')}")
        elif text != source.text:
            changes[source.path] = text
            if check:
                output.fail()
    if not check:
        writing.write_all({Path(path).resolve(): saved_like(Path(path), text) for path, text in changes.items()})
    for path in changes:
        output.say(f"{path}: {'would be formatted' if check else 'formatted'}")
    if tidy := sum(entry["ok"] and not entry["changed"] for entry in output.entries):
        output.say(f"{counted(tidy, 'file')} already tidy")
    output.finish()


def _sources(paths: Iterable[Path]) -> Iterator[Source]:
    for path in paths:
        if not path.is_dir():
            yield from files.rulesets([path])
            continue
        names = [each for each in sorted(path.rglob("*")) if files.is_rules_file(each, path)]
        if not names:
            raise Unreadable(f"There is no rules file under `{path}`.")
        yield from (files.read(str(name)) for name in names)
