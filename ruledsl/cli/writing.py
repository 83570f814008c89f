"""Writes a set of files atomically: all of them, or none."""

from __future__ import annotations

import errno
import os
import signal
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ruledsl.disk.stamps import checksum

_BINARY = (".pdf", ".png", ".jpg")


def stale(outputs: Mapping[Path, bytes]) -> list[Path]:
    """The files that do not hold what they should. A checkout may have changed the line ends of text."""

    def is_same(path: Path, data: bytes) -> bool:
        found = path.read_bytes()
        return found == data or (path.suffix not in _BINARY and checksum(found) == checksum(data))

    return [path for path, data in outputs.items() if not (path.is_file() and is_same(path, data))]


def write_all(outputs: Mapping[Path, bytes]) -> None:
    """Every file is written in full beside its place before any is replaced, and keeps its permissions.

    If one cannot be replaced, as on Windows while a viewer has it open, those before it are put back.
    """
    with ExitStack() as cleanup, ExitStack() as rollback:
        # SIGTERM then unwinds both stacks, as Ctrl-C does.
        cleanup.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, signal.default_int_handler))
        for path, data in outputs.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            cleanup.callback(_temporary(path).unlink, missing_ok=True)
            with _errors_naming(path):
                _write_temporary(path, data)
        for path in outputs:
            with _errors_naming(path):
                old = path.read_bytes() if path.is_file() else None
                _replace(path)
            rollback.callback(_restore, path, old)
        rollback.pop_all()


def _temporary(path: Path) -> Path:
    """The name is always the same, so the next run removes what a killed run left behind."""
    return path.with_name(f".ruledsl-{checksum(os.fsencode(path.name))}")


def _write_temporary(path: Path, data: bytes) -> None:
    if path.is_dir():
        raise OSError(errno.EISDIR, "a folder is in the way")
    mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else None
    if mode is not None and not mode & stat.S_IWUSR:
        raise OSError(errno.EACCES, "it is read-only")
    temporary = _temporary(path)
    temporary.unlink(missing_ok=True)
    with temporary.open("xb") as file:
        if mode is not None:
            temporary.chmod(mode)
        file.write(data)


def _replace(path: Path) -> None:
    try:
        os.replace(_temporary(path), path)
    except PermissionError as error:
        raise OSError(error.errno, "it is locked; close it in any program that has it open, and try again") from None


def _restore(path: Path, old: bytes | None) -> None:
    with suppress(OSError):  # the first failure is the one to report
        if old is None:
            path.unlink()
        else:
            _write_temporary(path, old)
            _replace(path)


@contextmanager
def _errors_naming(path: Path) -> Iterator[None]:
    """An error names the user's file, and not the temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
