"""Keeps what is worked out from the compiler's own files in the user's cache folder. No ruleset is ever kept."""

from __future__ import annotations

import marshal
import os
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

T = TypeVar("T")


def kept(name: str, files: Iterable[Path | str], make: Callable[[], T]) -> T:
    """What `make` gives, which is of built-in types alone. `files` are all that it depends on, its code included.

    Where nothing can be written, it is made each time.
    """
    edition = zlib.crc32(b"".join(Path(file).read_bytes() for file in files))
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ruledsl")
    except RuntimeError:  # a user with no home
        return make()
    path = folder / f"{name}-{edition:08x}-{marshal.version}"
    with suppress(OSError, zlib.error):  # its checksum fails a file that is damaged, or still being written
        return cast(T, marshal.loads(zlib.decompress(path.read_bytes())))
    made = make()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(zlib.compress(marshal.dumps(cast(Any, made)), level=0))
    return made
