"""Converts the compiler's records to those of the Language Server Protocol."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from difflib import SequenceMatcher
from functools import reduce
from typing import Any

from attrs import Factory, evolve, frozen
from lsprotocol import types as lsp
from pygls.uris import from_fs_path

from ruledsl.diagnostics import Diagnostic, Source, Span
from ruledsl.editor.completion import Completion
from ruledsl.editor.denormalising import denormalised
from ruledsl.editor.excerpts import Excerpt
from ruledsl.editor.outline import Item
from ruledsl.editor.workspace import Buffer, Workspace

# The protocol has icons only for the things of programming languages. Both of its lists have these names.
_ICONS = {
    **dict.fromkeys(("ruleset", "variant", "part", "include"), "File"),
    **dict.fromkeys(
        ("kind", "profile", "profiles", "unit", "hexes", "squares", "areas", "hexsides", "borders"), "Class"
    ),
    **dict.fromkeys(("enumeration", "die", "turn", "sides", "sequence"), "Enum"),
    **dict.fromkeys(("member", "option", "area", "landmark", "stage"), "EnumMember"),
    **dict.fromkeys(("value", "fact", "table", "built in"), "Function"),
    **dict.fromkeys(("argument", "local", "piece"), "Variable"),
    **dict.fromkeys(("rule", "track"), "Struct"),
    **dict.fromkeys(("always", "example"), "Interface"),
    **{"chapter": "Module", "passage": "Module", "attribute": "Field", "action": "Method", "event": "Event"},
    **{"way": "Event", "map": "Module", "legend": "Enum", "scenario": "Module", "army": "Module", "trait": "Field"},
}
# For a client that lists no icons, and so has only those of the protocol's first version.
_FIRST_ICONS = {"EnumMember": "Property", "Struct": "Class", "Event": "Method"}


@frozen
class Converter:
    """`units` measures a text in the units that were agreed with the editor, which are UTF-16's unless it chose.

    The editor gets only the forms that it has declared among its `capabilities`.
    """

    workspace: Workspace
    units: Callable[[str], int]
    capabilities: lsp.ClientCapabilities
    _buffers: dict[Source, Buffer] = Factory(dict)

    def _declared(self, name: str) -> Any:
        return reduce(
            lambda found, key: found and getattr(found, key), name.split("."), self.capabilities.text_document
        )

    def _icon(self, name: str, kinds: str) -> str:
        return name if self._declared(f"{kinds}.value_set") else _FIRST_ICONS.get(name, name)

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
        lines = [found.message, found.hint]
        if not self._declared("publish_diagnostics.related_information"):
            related = []
            lines += (f"{os.path.basename(e.span.source.path)}:{e.span.line}: {e.text}" for e in found.related)
        return lsp.Diagnostic(
            range=self.range(found.span),
            message="\n".join(lines),
            severity=lsp.DiagnosticSeverity.Error if found.severity == "error" else lsp.DiagnosticSeverity.Warning,
            code=found.code,
            source="ruledsl",
            related_information=related or None,
        )

    def completion(self, item: Completion, rank: int, replaced: lsp.Range) -> lsp.CompletionItem:
        owner = item.symbol.head.name if item.symbol and item.category in ("attribute", "argument") else ""
        icon = _ICONS.get(item.category, "Keyword" if item.category == "keyword" else "Unit")
        return lsp.CompletionItem(
            label=item.text,
            kind=lsp.CompletionItemKind[self._icon(icon, "completion.completion_item_kind")],
            detail=f"{item.category} of {owner}" if owner else item.category,
            sort_text=f"{rank:05}",
            text_edit=lsp.TextEdit(replaced, item.text),
        )

    def hover(self, excerpt: Excerpt, span: Span | None) -> lsp.Hover:
        """The editor lists its formats in the order that it prefers."""
        kind = lsp.MarkupKind(next(iter(self._declared("hover.content_format") or ()), lsp.MarkupKind.PlainText))
        text = excerpt.markdown if kind == lsp.MarkupKind.Markdown else excerpt.plain
        return lsp.Hover(lsp.MarkupContent(kind, text), self.range(span) if span else None)

    def outline(self, items: Iterable[Item]) -> list[lsp.DocumentSymbol] | list[lsp.SymbolInformation]:
        if self._declared("document_symbol.hierarchical_document_symbol_support"):
            return list(map(self._nested, items))
        return list(self._flat(items, None))

    def _nested(self, item: Item) -> lsp.DocumentSymbol:
        return lsp.DocumentSymbol(
            name=_name(item),
            detail=" ".join(item.categories),
            kind=self._kind(item),
            range=self.range(item.extent),
            selection_range=self.range(item.span),
            children=list(map(self._nested, item.children)),
        )

    def _flat(self, items: Iterable[Item], container: str | None) -> Iterator[lsp.SymbolInformation]:
        for item in items:
            place = self.location(item.extent)
            yield lsp.SymbolInformation(
                location=place, name=_name(item), kind=self._kind(item), container_name=container
            )
            yield from self._flat(item.children, _name(item))

    def _kind(self, item: Item) -> lsp.SymbolKind:
        icon = next((_ICONS[category] for category in item.categories if category in _ICONS), "Constant")
        return lsp.SymbolKind[self._icon(icon, "document_symbol.symbol_kind")]

    def edits(self, buffer: Buffer, text: str) -> list[lsp.TextEdit]:
        """Only the lines that differ are touched, so that the cursor and any marks stay where they are."""
        if text == buffer.source.text:
            return []
        old = [line for line in buffer.lines if line]
        new = [line for line in evolve(buffer, text=denormalised(text, buffer.text)).lines if line]
        last = lsp.Position(len(buffer.lines) - 1, self.units(buffer.lines[-1]))

        def start(line: int) -> lsp.Position:
            return lsp.Position(line, 0) if line < len(old) else last

        return [
            lsp.TextEdit(lsp.Range(start(first), start(after)), "".join(new[since:until]))
            for tag, first, after, since, until in SequenceMatcher(None, old, new).get_opcodes()
            if tag != "equal"
        ]


def _name(item: Item) -> str:
    return item.name or "…"  # VS Code drops the whole outline for one empty name
