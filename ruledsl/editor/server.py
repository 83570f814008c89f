"""The language server.

Compiling takes too long for a keystroke, so it is done on a thread of its own once the author pauses. Completion,
definitions and the outline need no compiling, and never wait for it.
"""

from __future__ import annotations

import asyncio
import logging
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from typing import Any, TypeVar
from urllib.parse import quote

from attrs import evolve
from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from ruledsl.decoding import Unreadable
from ruledsl.diagnostics import Diagnostic, Span
from ruledsl.editor.checking import Checker
from ruledsl.editor.project import Project, canonical_path, project
from ruledsl.editor.protocol import Converter
from ruledsl.editor.workspace import Buffer, Disk, Workspace

T = TypeVar("T")

PAUSE = 0.15  # seconds without a keystroke before the rules are checked

_log = logging.getLogger(__name__)


class Server(LanguageServer):
    """Only the worker's thread uses `checker`. `files` is replaced, and never changed, with each keystroke."""

    def __init__(self, disk: Disk) -> None:
        # pygls would apply partial changes by `splitlines`, which also breaks at characters that editors do not.
        super().__init__("ruledsl", version("ruledsl"), lsp.TextDocumentSyncKind.Full)
        self.files = Workspace(disk, {})
        self.checker = Checker()
        self._worker = ThreadPoolExecutor(1)
        self._checking: asyncio.Task[None] | None = None
        self._published: set[str] = set()  # the files that show diagnostics

    def report_server_error(self, error: Exception, source: object) -> None:
        """To the editor's log, and not in a pop-up: Helix, for one, can send a change before the file."""
        self.window_log_message(lsp.LogMessageParams(lsp.MessageType.Warning, str(error)))

    @property
    def converter(self) -> Converter:
        return Converter(self.files, self.workspace.position_codec.client_num_units, self.client_capabilities)

    def buffer(self, uri: str) -> Buffer:
        """A file that is not open is read from the disk."""
        path = _path(uri)
        return self.files.buffers.get(canonical_path(path)) or self.converter.buffer(self.files.load(path))

    def project(self, uri: str) -> Project:
        return project(self.files.load(_path(uri)), self.files.load, self.files.disk.fetch)

    def offset(self, uri: str, position: lsp.Position) -> int:
        return self.buffer(uri).offset(position.line, position.character, self.converter.units)

    async def in_background(self, work: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._worker, work, *arguments)

    def update(self, uri: str, text: str | None) -> None:
        """`text` is None for a file that has been closed. The latest to change goes last, and is checked first."""
        path = _path(uri)
        buffers = {key: buffer for key, buffer in self.files.buffers.items() if key != canonical_path(path)}
        if text is not None:
            buffers[canonical_path(path)] = Buffer(uri, path, text, self.files.disk)
        self.files = evolve(self.files, buffers=buffers)
        self.check_soon()

    def check_soon(self, *, forget_cached: bool = False) -> None:
        if forget_cached:
            self._worker.submit(self.checker.forget)
        if self._checking:
            self._checking.cancel()
        self._checking = asyncio.create_task(self._check(self.files, self.converter))

    async def _check(self, files: Workspace, converter: Converter) -> None:
        """Any open file may depend on the one that changed. The checker skips rulesets whose inputs are unchanged."""
        await asyncio.sleep(PAUSE)
        found: dict[str, dict[tuple[object, ...], lsp.Diagnostic]] = {}
        for buffer in reversed(list(files.buffers.values())):
            is_first = not found
            found.setdefault(buffer.uri, {})
            for each in await self.in_background(self._diagnose, buffer, files):
                # A base's error comes up again in each variant, and a ruleset's in each of its parts.
                key = (each.span.start, each.span.end, each.message)
                found.setdefault(converter.buffer(each.span.source).uri, {}).setdefault(key, converter.diagnostic(each))
            if is_first and found[buffer.uri]:
                self._publish(buffer.uri, list(found[buffer.uri].values()))
        for uri in {*found, *self._published}:
            self._publish(uri, list(found.get(uri, {}).values()))

    def _diagnose(self, buffer: Buffer, files: Workspace) -> list[Diagnostic]:
        try:
            return self.checker.diagnostics(project(files.load(buffer.path), files.load), files)
        except Unreadable as error:
            return [Diagnostic("bad-file", str(error), Span(buffer.source, 0, 0), "Move some chapters into parts.")]
        except Exception as error:
            _log.exception("Checking %s failed", buffer.path)
            message = f"This is a bug in the ruledsl compiler, not in your rules ({type(error).__name__}: {error})."
            return [Diagnostic("bug", message, Span(buffer.source, 0, 0), "Please report it, with the rules file.")]

    def _publish(self, uri: str, diagnostics: list[lsp.Diagnostic]) -> None:
        self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, diagnostics))
        if diagnostics:
            self._published.add(uri)
        else:
            self._published.discard(uri)


def _path(uri: str) -> str:
    """A text that has no file, such as a new tab, is taken to lie in the folder where the server was started."""
    return os.path.normpath(to_fs_path(uri) or os.path.abspath(f"{quote(uri, safe='')}.rules"))
