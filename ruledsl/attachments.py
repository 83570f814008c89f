"""The files other than rules that a ruleset names: pictures, and those that maps and profiles are read from."""

from __future__ import annotations

import errno
import re
from collections.abc import Callable, Mapping
from pathlib import PureWindowsPath

from attrs import Factory, define

from ruledsl.diagnostics import Source

# Reads the file at a path within a folder, up to a size. It raises `OSError` if it cannot, or if the file really lies
# elsewhere.
Fetcher = Callable[[str, str, int], bytes]

WHERE = "Keep it in the folder of the ruleset's main file or below, and write its path from there."


def inner_path(written: str) -> str | None:
    """With forward slashes, or None if it could lead out of the folder that it starts from."""
    path = PureWindowsPath(written)  # this class reads both sorts of slash, and knows drives
    return None if path.anchor or ".." in path.parts or re.search(r"[:\0]", written) else path.as_posix()


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise OSError(errno.EFBIG, f"it is larger than {limit // 1_000_000} MB")


@define
class Attachments:
    """`folders` has the folder of the ruleset that each rules file belongs to. Each attachment is read once, so a
    ruleset that is checked again sees the same bytes."""

    folders: Mapping[Source, str]
    fetch: Fetcher | None
    _seen: dict[tuple[str, str, int], bytes] = Factory(dict)

    def read(self, naming: Source, path: str, limit: int) -> bytes:
        """`path` is from `inner_path`, and stands in the file `naming`. It raises `OSError` as a `Fetcher` does."""
        if (key := (self.folders[naming], path, limit)) not in self._seen:
            if not self.fetch:
                raise OSError(errno.EACCES, "only rules files are read here")
            self._seen[key] = self.fetch(*key)
        return self._seen[key]

    def __reduce__(self) -> tuple[object, ...]:
        """Another process gets what has been read, and no way to read more."""
        return Attachments, (self.folders, None, self._seen)
