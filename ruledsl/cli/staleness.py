"""Finds the outputs of earlier builds, in other formats or languages, that the rules have moved on from."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path

from ruledsl.book.changes.editions import original
from ruledsl.checker.links import Unreadable
from ruledsl.cli import ownership, writing
from ruledsl.cli.output import Output
from ruledsl.cli.publications import COMPARISONS, Order, Press, Publication, contents, errata_contents, in_full
from ruledsl.disk import stamps
from ruledsl.pipeline import Compiled


def left_behind(made: Compiled, folder: Path, built: Collection[Path]) -> Iterator[tuple[Path, Publication]]:
    """Of the files in `folder`, other than those just `built`. No PDF or web page is made to find out."""
    speaking: dict[str, Compiled | None] = {"en": made}
    for path in sorted(set(folder.glob("*")).difference(built)):
        wanted = Publication.named(path)
        if not wanted or ownership.origin(path, folder) == "foreign":
            continue
        if wanted.language not in speaking:
            speaking[wanted.language] = _translated(made, wanted.language)
        local = speaking[wanted.language]
        if not (local and _is_current(path, wanted, local)):
            yield path, wanted


def _translated(made: Compiled, code: str) -> Compiled | None:
    """The faults of a translation are reported only by a build that asks for it."""
    from ruledsl.cli import translations  # slow to import: Babel

    unheard = Output(as_json=True)
    unheard.begin(made.source.path)
    try:
        with translations.translated(made, code, unheard) as local:
            return local
    except Unreadable:
        return None


def _is_current(path: Path, wanted: Publication, made: Compiled) -> bool:

    if not (stamp := stamps.read(path.read_bytes())):
        return False
    if stamp.is_errata:
        return stamp.contents == errata_contents(made)
    base = original(made.ruleset) if wanted.document in COMPARISONS else None
    press = Press(Order((wanted.format,), (wanted.document,)), path.parent, base)
    if wanted.format in ("html", "pdf"):
        return any(stamp.contents == contents(in_full(made, each)) for _, each in press.documents(made))
    press.print(made, wanted.language)
    return path in press.files and not writing.stale(press.files)
