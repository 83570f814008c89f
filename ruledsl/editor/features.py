"""The language server's handlers for requests and notifications."""

from __future__ import annotations

import inspect
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from ruledsl.decoding import Unreadable
from ruledsl.diagnostics import Span
from ruledsl.editor import navigation
from ruledsl.editor.completion import completions
from ruledsl.editor.formatter import formatted
from ruledsl.editor.hover import hover
from ruledsl.editor.outline import outline
from ruledsl.editor.renaming import Refusal, renamed
from ruledsl.editor.server import Server
from ruledsl.editor.workspace import Disk

_log = logging.getLogger(__name__)


def serve(disk: Disk) -> None:
    """Serves an editor over standard input and output, until it exits."""
    server = Server(disk)
    for method, handler in _NOTIFICATIONS.items():
        server.feature(method)(_bound(handler, server))
    for method, (request, options) in _REQUESTS.items():
        server.feature(method, options)(_guarded(request, server))
    server.start_io()


def _bound(handler: Callable[[Server, Any], None], server: Server) -> Callable[[Any], None]:
    return lambda params: handler(server, params)


def _guarded(request: Callable[[Server, Any], Any], server: Server) -> Callable[[Any], Awaitable[Any]]:
    """A request that fails has no answer. An editor would put up an error box for each, at every keystroke."""

    async def answer(params: Any) -> Any:
        try:
            result = request(server, params)
            return await result if inspect.isawaitable(result) else result
        except Refusal as refusal:
            raise JsonRpcException(str(refusal), lsp.LSPErrorCodes.RequestFailed) from None
        except Unreadable:
            return None
        except Exception:
            _log.exception("%s failed", request.__name__)
            return None

    return answer


def _initialized(server: Server, params: lsp.InitializedParams) -> None:
    """Registers for notifications of files that change on the disk, such as a chapter that another program saves."""
    workspace = server.client_capabilities.workspace
    if workspace and (watching := workspace.did_change_watched_files) and watching.dynamic_registration:
        options = {
            "watchers": [
                {"globPattern": "**/*.{rules,png,jpg,jpeg,svg,csv,tsv,txt,xlsx,ods,tmx,tmj,tsx,tsj,tx,tj,json}"}
            ]
        }
        registration = lsp.Registration("rules", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(lsp.RegistrationParams([registration]))


def _opened(server: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    server.update(params.text_document.uri, params.text_document.text)


def _changed(server: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    if params.content_changes:
        server.update(params.text_document.uri, params.content_changes[-1].text)


def _closed(server: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    server.update(params.text_document.uri, None)


def _saved(server: Server, params: object) -> None:
    server.check_soon(forget_cached=True)


def _completion(server: Server, params: lsp.CompletionParams) -> lsp.CompletionList:
    uri, converter = params.text_document.uri, server.converter
    within, offset = server.project(uri), server.offset(uri, params.position)
    found = completions(within, offset)
    if params.context and params.context.trigger_character == " ":
        # An automatic list after every space would be in the way. It comes only inside a name, or after `'s`.
        is_owned = within.file.source.text[:offset].endswith(("'s ", "’s ", "s' ", "s’ "))
        found = [each for each in found if is_owned or (each.start < offset and each.symbol)]
    starts = {each.start for each in found}
    ranges = {start: converter.range(Span(within.file.source, start, offset)) for start in starts}
    items = [converter.completion(each, rank, ranges[each.start]) for rank, each in enumerate(found)]
    return lsp.CompletionList(is_incomplete=True, items=items)


def _definition(server: Server, params: lsp.DefinitionParams) -> lsp.Location | None:
    uri = params.text_document.uri
    found = navigation.definition(server.project(uri), server.offset(uri, params.position), server.files.load)
    return server.converter.location(found) if found else None


def _outline(
    server: Server, params: lsp.DocumentSymbolParams
) -> list[lsp.DocumentSymbol] | list[lsp.SymbolInformation]:
    return server.converter.outline(outline(server.project(params.text_document.uri).file))


async def _hover(server: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    uri, converter = params.text_document.uri, server.converter
    within, offset = server.project(uri), server.offset(uri, params.position)
    if not (found := await server.in_background(hover, within, offset, server.checker, server.files)):
        return None
    return converter.hover(*found)


async def _rename(server: Server, params: lsp.RenameParams) -> lsp.WorkspaceEdit:
    uri, converter = params.text_document.uri, server.converter
    within, offset = server.project(uri), server.offset(uri, params.position)
    changes: dict[str, list[lsp.TextEdit]] = {}
    for span, text in (await server.in_background(renamed, within, offset, params.new_name, server.files)).items():
        changes.setdefault(converter.location(span).uri, []).append(lsp.TextEdit(converter.range(span), text))
    return lsp.WorkspaceEdit(changes)


def _formatting(server: Server, params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit] | None:
    buffer = server.buffer(params.text_document.uri)
    text, errors = formatted(server.files.load(buffer.path), server.files.load, server.files.disk.fetch)
    if text is None:
        message = f"Not formatted. Line {errors[0].span.line}: {errors[0].message}"
        server.window_log_message(lsp.LogMessageParams(lsp.MessageType.Info, message))
        return None
    return server.converter.edits(buffer, text)


_NOTIFICATIONS: dict[str, Callable[[Server, Any], None]] = {
    lsp.INITIALIZED: _initialized,
    lsp.TEXT_DOCUMENT_DID_OPEN: _opened,
    lsp.TEXT_DOCUMENT_DID_CHANGE: _changed,
    lsp.TEXT_DOCUMENT_DID_CLOSE: _closed,
    lsp.TEXT_DOCUMENT_DID_SAVE: _saved,
    lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES: _saved,
}
_REQUESTS: dict[str, tuple[Callable[[Server, Any], Any], object]] = {
    lsp.TEXT_DOCUMENT_COMPLETION: (_completion, lsp.CompletionOptions(trigger_characters=[" ", "{"])),
    lsp.TEXT_DOCUMENT_DEFINITION: (_definition, None),
    lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL: (_outline, None),
    lsp.TEXT_DOCUMENT_HOVER: (_hover, None),
    lsp.TEXT_DOCUMENT_RENAME: (_rename, None),
    lsp.TEXT_DOCUMENT_FORMATTING: (_formatting, None),
}
