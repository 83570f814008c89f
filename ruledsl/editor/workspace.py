"""A snapshot of the author's files: open ones as typed, and the rest as saved."""

from __future__ import annotations

import re
from bisect import bisect, bisect_left
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import accumulate

from attrs import frozen

from ruledsl import limits
from ruledsl.attachments import Fetcher
from ruledsl.checker.links import Loader
from ruledsl.decoding import Unreadable
from ruledsl.diagnostics import Source
from ruledsl.editor.project import canonical_path

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]*\Z")


@frozen
class Disk:
    """`as_source` normalises a text as `read` does: one line end, and composed accents.
    `text_of` reads a file without that."""

    read: Loader
    fetch: Fetcher
    as_source: Callable[[str, str], Source]
    text_of: Callable[[str], str]


@frozen
class Buffer:
    """A text as an editor has it. Editors count in this text, and the compiler in the normalised `source`."""

    uri: str
    path: str
    text: str
    disk: Disk

    @cached_property
    def source(self) -> Source:
        return self.disk.as_source(self.path, self.text)

    @cached_property
    def lines(self) -> list[str]:
        """With their ends. Unlike `splitlines`, an editor breaks at no other character."""
        lines: list[str] = _LINE.findall(self.text)
        return lines[:-1] if lines[1:] and not lines[-2].endswith(("\r", "\n")) else lines

    @cached_property
    def _starts(self) -> list[int]:
        is_normalised = self.source.text == self.text
        return [0, *accumulate(map(len if is_normalised else self._source_length, self.lines[:-1]))]

    def _source_length(self, text: str) -> int:
        return len(self.disk.as_source(self.path, text).text)

    def place(self, offset: int, units: Callable[[str], int]) -> tuple[int, int]:
        """The line and column of an offset in `source`. `units` measures a text as the editor does."""
        number = bisect(self._starts, offset) - 1
        line = self.lines[number].rstrip("\r\n")
        count = bisect(
            range(len(line) + 1), offset - self._starts[number], key=lambda end: self._source_length(line[:end])
        )
        return number, units(line[: count - 1])

    def offset(self, number: int, column: int, units: Callable[[str], int]) -> int:
        if number >= len(self.lines):
            return len(self.source.text)
        line = self.lines[number].rstrip("\r\n")
        count = bisect_left(range(len(line)), column, key=lambda end: units(line[:end]))
        return self._starts[number] + self._source_length(line[:count])


@frozen
class Workspace:
    """`buffers` is keyed by canonical path. It never changes, so one thread can check it while the author types on."""

    disk: Disk
    buffers: Mapping[str, Buffer]

    def load(self, path: str) -> Source:
        if canonical_path(path) not in self.buffers:
            saved = self.disk.read(path)  # which may find it under another path, as with a shipped rulebook
            if canonical_path(path := saved.path) not in self.buffers:
                return saved
        buffer = self.buffers[canonical_path(path)]
        if len(buffer.text) > limits.FILE_BYTES:
            raise Unreadable(f"`{path}` is larger than {limits.FILE_BYTES // 1_000_000} MB, the limit for one file.")
        return Source(path, buffer.source.text)

    def buffer(self, source: Source, uri: str) -> Buffer:
        """The open file, or else the text that an editor would show if it opened it."""
        if opened := self.buffers.get(canonical_path(source.path)):
            return opened
        try:
            return Buffer(uri, source.path, self.disk.text_of(source.path), self.disk)
        except Unreadable:
            return Buffer(uri, source.path, source.text, self.disk)
