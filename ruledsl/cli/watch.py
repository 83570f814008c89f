"""Reruns a command whenever a file that it read is saved."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import click
import watchfiles

from ruledsl.cli.failures import reporting
from ruledsl.cli.output import Output

_SOURCES = (".rules", ".po")


def watch(work: Callable[[Output], None], paths: Sequence[Path], written: Path) -> None:
    """Until it is interrupted. Folders are watched, since many editors save by replacing the file.

    `written` is the folder that `work` writes in.
    """
    read = set(paths)

    def matters(change: watchfiles.Change, name: str) -> bool:
        path = Path(name)
        could_be_new = path.suffix.lower() in _SOURCES or (change == watchfiles.Change.added and path.is_dir())
        is_known = any(path == each.resolve() or path in each.resolve().parents for each in read)
        return is_known or (could_be_new and not path.name.startswith(".") and path != written.resolve())

    with suppress(KeyboardInterrupt):
        while True:
            folders = _folders(read, paths, written)
            # The first round comes only once the watch has begun, so that no save can fall between the two.
            rounds = watchfiles.watch(
                *folders, watch_filter=matters, recursive=False, rust_timeout=100, yield_on_timeout=True, debounce=400
            )
            for index, changes in enumerate(rounds):
                if changes or not index:
                    output = Output(as_json=False)
                    with reporting(output.fail):
                        work(output)
                    read |= output.read
                if _folders(read, paths, written) != folders:
                    break
                if changes or not index:
                    outcome = "Mend the errors and save" if output.failed else "Watching for changes"
                    click.echo(f"{time.strftime('%H:%M:%S')} {outcome}; Ctrl-C stops.")


def _folders(read: Iterable[Path], paths: Sequence[Path], written: Path) -> set[Path]:
    """For a file whose folder is not there yet, it is the nearest that is."""
    nearest = {next(each for each in path.resolve().parents if each.is_dir()) for path in read if not path.is_dir()}
    return nearest | {each for path in paths if path.is_dir() for each in _within(path.resolve(), written.resolve())}


def _within(top: Path, written: Path) -> Iterator[Path]:
    for folder, names, _ in os.walk(top):
        names[:] = [name for name in names if not name.startswith(".") and Path(folder, name) != written]
        yield Path(folder)
