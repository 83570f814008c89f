"""Distinguishes the files in an output folder that a build may replace from those that are the user's.

An output is ours if its stamp still matches it, and a picture if the stamp of its Markdown file lists it. The first
release wrote no stamps. Its files are known by their form, which cannot show an edit, so a copy of each is kept.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from ruledsl.disk import stamps

Origin = Literal["absent", "ours", "unstamped", "edited", "foreign"]

BACKUPS = ".replaced"

_UNSTAMPED = {
    ".py": rb'\A""".*?a\s+resolver\s+generated\s+by\s+ruledsl\.',
    ".md": rb'\A# .*^## <a id="(chapter-\d+|conventions)"></a>',
    ".sheet": rb"\A# [^\n]*\s+\*[^\n]*\*\r?$",  # a title and a subtitle, since it may have no section
    ".html": rb'\A<!DOCTYPE html>.*?content="default-src &#39;none&#39;; img-src data:; style-src &#39;sha256-',
    ".pdf": rb"/Creator\(Typst 0\.15\.\d+\)>>",
    ".svg": rb'\A<svg xmlns="[^>]* font-family="Libertinus Serif, Times New Roman, Liberation Serif, Times, serif"',
}


def origin(path: Path, folder: Path) -> Origin:
    """`folder` is the ruleset's."""
    if not os.path.lexists(path):
        return "absent"
    if not path.is_file():
        return "foreign"
    data = path.read_bytes()
    if path.parent != folder:
        return _picture_origin(path, data, folder)
    if stamp := stamps.read(data):
        return "edited" if stamp.is_edited else "ours"
    is_sheet = path.suffix == ".md" and not {".reference", ".changes"}.isdisjoint(path.suffixes)
    return "unstamped" if _has_form(".sheet" if is_sheet else path.suffix, data) else "foreign"


def _picture_origin(path: Path, data: bytes, folder: Path) -> Origin:
    page = folder / f"{path.parent.name}.md"
    text = page.read_bytes() if page.is_file() else b""
    is_linked = f"]({quote(path.relative_to(folder).as_posix())})".encode() in text
    if stamp := stamps.read(text):
        return "ours" if stamps.checksum(data) in stamp.pictures else "edited" if is_linked else "foreign"
    is_old = (is_linked and origin(page, folder) == "unstamped") or _has_form(path.suffix, data)
    return "unstamped" if is_old else "foreign"


def _has_form(suffix: str, data: bytes) -> bool:
    return suffix in _UNSTAMPED and bool(re.search(_UNSTAMPED[suffix], data, re.DOTALL | re.MULTILINE))


def unused_pictures(outputs: Mapping[Path, bytes], folder: Path) -> Iterator[Path]:
    """The generated pictures that the Markdown files among `outputs` have stopped using."""
    for page in (each for each in outputs if each.suffix == ".md"):
        for path in sorted((folder / "figures" / page.stem).glob("*")):
            if path not in outputs and origin(path, folder) in ("ours", "unstamped"):
                yield path


def backups(paths: Iterable[Path], folder: Path) -> dict[Path, bytes]:
    """A copy of each file, in a folder that git ignores. The checksum in its name keeps earlier copies safe."""
    copies = {}
    for path in paths:
        data = path.read_bytes()
        copies[folder / BACKUPS / f"{stamps.checksum(data)[:8]}-{path.name}"] = data
    return copies and copies | {folder / BACKUPS / ".gitignore": b"*\n"}
