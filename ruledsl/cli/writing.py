"""Writes files whole, or not at all."""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Mapping
from pathlib import Path


def stale(outputs: Mapping[Path, bytes]) -> list[Path]:
    """The files that do not hold what they should. A checkout may have changed their line ends."""
    return [
        path
        for path, data in outputs.items()
        if not path.is_file() or path.read_bytes().replace(b"\r\n", b"\n") != data.replace(b"\r\n", b"\n")
    ]


def write_all(outputs: Mapping[Path, bytes]) -> None:
    """Every file is written in full beside its place before any is replaced, and keeps its permissions."""
    drafts = {path: path.parent / f".ruledsl-{os.urandom(8).hex()}" for path in outputs}
    try:
        for path, data in outputs.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                _draft(path, drafts[path], data)
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(path)) from None
        for path, draft in drafts.items():
            os.replace(draft, path)
    finally:
        for draft in filter(os.path.lexists, drafts.values()):
            draft.unlink()


def _draft(path: Path, draft: Path, data: bytes) -> None:
    if path.is_dir():
        raise OSError(errno.EISDIR, "a folder is in the way")
    mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else None
    if mode is not None and not mode & stat.S_IWUSR:
        raise OSError(errno.EACCES, "it is read-only")
    with draft.open("xb") as file:
        if mode is not None:
            draft.chmod(mode)
        file.write(data)
