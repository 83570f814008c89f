"""Finds and reads a file. Rejects pipes, devices and links to other types of file."""

from __future__ import annotations

import os
from pathlib import Path

from ruledsl.decoding import Unreadable, normalised
from ruledsl.diagnostics import Source
from ruledsl.syntax.terms import name_key


def actual_path(path: str) -> str:
    """The file that `path` means. Windows and macOS ignore letter case, and macOS may decompose accents."""
    folder, name = os.path.split(path)
    if os.path.lexists(path) or not name:
        return path
    folder = actual_path(folder)
    try:
        alike = [each for each in os.listdir(folder or ".") if name_key(each) == name_key(name)]
    except (OSError, ValueError):
        return path
    return os.path.join(folder, name if len(alike) != 1 else alike[0])


def read_bytes(path: str, limit: int) -> bytes:
    """Messages quote a file, so a link must not lead to one of another type, nor a name to a pipe or a device."""
    try:
        if not os.path.isfile(path):
            raise Unreadable(_why_missing(path))
        if Path(os.path.realpath(path)).suffix.lower() != (suffix := Path(path).suffix.lower()) and suffix:
            raise Unreadable(f"`{path}` is a link to something that is not a `{suffix}` file.")
        with open(path, "rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise Unreadable(f"`{path}` cannot be read: {getattr(error, 'strerror', error)}.") from None
    if len(data) > limit:
        raise Unreadable(f"`{path}` is larger than {limit // 1_000_000} MB, the limit for one file.")
    return data


def _why_missing(path: str) -> str:
    if os.path.exists(path):
        return f"`{path}` is not an ordinary file."
    if os.path.isfile(f"{path}.txt"):
        return f"There is no file `{path}`, but there is `{path}.txt`. Rename that, to take off the `.txt`."
    return f"There is no file `{path}`."


def as_source(path: str, text: str) -> Source:
    return Source(path, normalised(text))
