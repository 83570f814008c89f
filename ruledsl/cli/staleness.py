"""Finds the outputs of earlier builds, in other formats or languages, that are out of date."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path

from ruledsl.book.changes.editions import original
from ruledsl.cli import ownership, writing
from ruledsl.cli.output import Output
from ruledsl.cli.rendering import (
    COMPARISONS,
    BuildOptions,
    OutputFile,
    Renderer,
    contents,
    errata_contents,
    kit_contents,
)
from ruledsl.decoding import Unreadable
from ruledsl.disk import stamps
from ruledsl.pipeline import Compiled


def stale_outputs(compiled: Compiled, folder: Path, built: Collection[Path]) -> Iterator[tuple[Path, OutputFile]]:
    """The stale files in `folder`, other than those just `built`. No PDF or web page is made to find out."""
    by_language: dict[str, Compiled | None] = {"en": compiled}
    for path in sorted(set(folder.glob("*")).difference(built)):
        wanted = OutputFile.named(path)
        if not wanted or ownership.origin(path, folder) == "foreign":
            continue
        if wanted.language not in by_language:
            by_language[wanted.language] = _translated(compiled, wanted.language)
        localised = by_language[wanted.language]
        if not (localised and _is_current(path, wanted, localised)):
            yield path, wanted


def _translated(compiled: Compiled, code: str) -> Compiled | None:
    """The faults of a translation are reported only by a build that asks for it."""
    from ruledsl.cli import translations  # slow to import: Babel

    silent = Output(as_json=True)
    silent.begin(compiled.source.path)
    try:
        with translations.translated(compiled, code, silent) as localised:
            return localised
    except Unreadable:
        return None


def _is_current(path: Path, wanted: OutputFile, compiled: Compiled) -> bool:

    if not (stamp := stamps.read(path.read_bytes())):
        return False
    if stamp.is_errata:
        return stamp.contents == errata_contents(compiled)
    if wanted.document == "kit":
        return stamp.contents == kit_contents(compiled)
    base = original(compiled.ruleset) if wanted.document in COMPARISONS else None
    renderer = Renderer(BuildOptions((wanted.format,), (wanted.document,)), path.parent, base)
    if wanted.format in ("html", "pdf"):
        return any(stamp.contents == contents(compiled.with_lookups(each)) for _, each in renderer.documents(compiled))
    renderer.render(compiled, wanted.language)
    return path in renderer.files and not writing.stale(renderer.files)
