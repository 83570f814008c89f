"""The compiler's records as the Language Server Protocol has them."""

from __future__ import annotations

import os
from collections.abc import Callable
from difflib import SequenceMatcher

from attrs import Factory
from lsprotocol import types as lsp
from pygls.uris import from_fs_path

from ruledsl.classes import frozen
from ruledsl.diagnostics import Diagnostic, Source, Span
from ruledsl.editor.completion import Offer
from ruledsl.editor.outline import Item
from ruledsl.editor.workspace import Buffer, Workspace

# The protocol has icons only for the things of programming languages. Both of its lists have these names.
_ICONS = {
    **dict.fromkeys(("ruleset", "variant", "part", "include"), "File"),
    **dict.fromkeys(("kind", "profiles"), "Class"),
    **dict.fromkeys(("enumeration", "die", "turn", "sides"), "Enum"),
    **dict.fromkeys(("member", "option"), "EnumMember"),
    **dict.fromkeys(("value", "fact", "table", "built in"), "Function"),
    **dict.fromkeys(("argument", "local"), "Variable"),
    **dict.fromkeys(("rule", "track"), "Struct"),
    **dict.fromkeys(("always", "example"), "Interface"),
    **{"chapter": "Module", "attribute": "Field", "action": "Method", "event": "Event"},
}


@frozen
class Translator:
    """`units` measures a text in the units that were agreed with the editor, which are UTF-16's unless it chose."""

    workspace: Workspace
    units: Callable[[str], int]
    _buffers: dict[Source, Buffer] = Factory(dict)

    def buffer(self, source: Source) -> Buffer:
        if source not in self._buffers:
            uri = from_fs_path(os.path.abspath(source.path)) or source.path
            self._buffers[source] = self.workspace.buffer(source, uri)
        return self._buffers[source]

    def range(self, span: Span) -> lsp.Range:
        buffer = self.buffer(span.source)
        return lsp.Range(*(lsp.Position(*buffer.place(offset, self.units)) for offset in (span.start, span.end)))

    def location(self, span: Span) -> lsp.Location:
        return lsp.Location(self.buffer(span.source).uri, self.range(span))

    def diagnostic(self, found: Diagnostic) -> lsp.Diagnostic:
        related = [lsp.DiagnosticRelatedInformation(self.location(each.span), each.text) for each in found.related]
        return lsp.Diagnostic(
            range=self.range(found.span),
            message=f"{found.message}\n{found.hint}",
            severity=lsp.DiagnosticSeverity.Error if found.severity == "error" else lsp.DiagnosticSeverity.Warning,
            code=found.code,
            source="ruledsl",
            related_information=related or None,
        )

    def completion(self, offer: Offer, rank: int, replaced: lsp.Range) -> lsp.CompletionItem:
        owner = offer.symbol.head.name if offer.symbol and offer.sort in ("attribute", "argument") else ""
        return lsp.CompletionItem(
            label=offer.text,
            kind=lsp.CompletionItemKind[_ICONS.get(offer.sort, "Keyword" if offer.sort == "keyword" else "Unit")],
            detail=f"{offer.sort} of {owner}" if owner else offer.sort,
            sort_text=f"{rank:05}",
            text_edit=lsp.TextEdit(replaced, offer.text),
        )

    def symbol(self, item: Item) -> lsp.DocumentSymbol:
        return lsp.DocumentSymbol(
            name=item.name or "…",  # VS Code drops the whole outline for one empty name
            detail=" ".join(item.sorts),
            kind=lsp.SymbolKind[next((_ICONS[sort] for sort in item.sorts if sort in _ICONS), "Constant")],
            range=self.range(item.extent),
            selection_range=self.range(item.span),
            children=[self.symbol(child) for child in item.children],
        )

    def edits(self, buffer: Buffer, text: str) -> list[lsp.TextEdit]:
        """Only the lines that differ are touched, so that the cursor and any marks stay where they are."""
        if text == buffer.source.text:
            return []
        end = "\r\n" if "\r\n" in buffer.text else "\n"
        old = [line for line in buffer.lines if line]
        new = [line + end for line in text.split("\n")[:-1]]
        last = lsp.Position(len(buffer.lines) - 1, self.units(buffer.lines[-1]))

        def start(line: int) -> lsp.Position:
            return lsp.Position(line, 0) if line < len(old) else last

        return [
            lsp.TextEdit(lsp.Range(start(first), start(after)), "".join(new[since:until]))
            for tag, first, after, since, until in SequenceMatcher(None, old, new).get_opcodes()
            if tag != "equal"
        ]
