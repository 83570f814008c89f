"""Writes one ruleset's outputs to their folder, or for `--check` only compares them, and reports each one's status."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from ruledsl.cli import options, ownership, staleness, writing
from ruledsl.cli.output import Output
from ruledsl.cli.rendering import Renderer
from ruledsl.english import counted
from ruledsl.pipeline import Compiled

_NOT_OURS = {"edited": "has been edited since ruledsl wrote it", "foreign": "was not written by ruledsl"}
_STALE = "is stale; run `ruledsl build`"


def update(renderer: Renderer, output: Output, *, only_check: bool, force: bool) -> None:
    folder, stale = renderer.folder, writing.stale(renderer.files)
    unused = list(ownership.unused_pictures(renderer.files, folder))
    origins = {path: ownership.origin(path, folder) for path in (*stale, *unused)}
    theirs = {path: _NOT_OURS[origin] for path, origin in origins.items() if origin in _NOT_OURS}
    output.entries[-1] |= {"outputs": list(map(str, renderer.files)), "stale": list(map(str, stale))}
    if only_check:
        _report(renderer, dict.fromkeys(origins, _STALE) | theirs, output)
        if origins:
            output.fail()
        return
    if theirs and not force:
        faults = "".join(f"`{path}` {fault}.\n" for path, fault in theirs.items())
        advice = "Move your files away, choose another folder with `-o`, or replace them with `--force`."
        raise options.CliError(f"{faults}Nothing is written in `{folder}`. {advice}")
    copies = ownership.backups((path for path, origin in origins.items() if origin == "unstamped"), folder)
    writing.write_all(copies | {path: renderer.files[path] for path in stale})
    for path in unused:
        path.unlink()
    _report(renderer, dict.fromkeys(stale, "written") | dict.fromkeys(unused, "removed, since nothing uses it"), output)
    if copies:
        output.say(f"{folder / ownership.BACKUPS}: has the old files, since they had no checksum to show an edit")


def _report(renderer: Renderer, statuses: Mapping[Path, str], output: Output) -> None:
    for path in (each for each in renderer.files if each.parent == renderer.folder):
        output.say(f"{path}: {statuses.get(path, 'up to date')}")
    pictures: dict[str, list[Path]] = {}
    for path in (each for each in statuses if each.parent != renderer.folder):
        pictures.setdefault(statuses[path], []).append(path)
    for state, paths in pictures.items():
        if state in ("written", _STALE):
            output.say(f"{renderer.folder / 'figures'} ({counted(len(paths), 'picture')}): {state}")
        else:
            output.say("\n".join(f"{path}: {state}" for path in paths))


def report_other_stale(compiled: Compiled, renderer: Renderer, output: Output, *, only_check: bool) -> None:
    """Reports the stale outputs that were not asked for."""
    others = dict(staleness.stale_outputs(compiled, renderer.folder, renderer.files))
    output.entries[-1]["also_stale"] = list(map(str, others))
    for path, wanted in others.items():
        output.say(f"{path}: is stale; build it with `{wanted.options}`, or delete it")
    if others and only_check:
        output.fail()
