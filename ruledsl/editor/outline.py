"""A file's chapters, their declarations, and the attributes and members of those."""

from __future__ import annotations

from collections import defaultdict

from attrs import evolve, frozen

from ruledsl.checker.assemble import extent
from ruledsl.diagnostics import Span
from ruledsl.editor.project import File
from ruledsl.editor.symbols import Head, Symbol


@frozen
class Item:
    """`span` is the name, and `extent` all that belongs to it."""

    name: str
    categories: tuple[str, ...]
    span: Span
    extent: Span
    children: tuple[Item, ...] = ()


def outline(file: File) -> list[Item]:
    items: list[Item] = []
    held: dict[Head, list[Symbol]] = defaultdict(list)
    for symbol in file.symbols:
        held[symbol.head].append(symbol)
    for head in file.heads:
        item = Item(head.name, head.opening, head.span, extent(head.line), _members(head, held[head]))
        if items and "chapter" in items[-1].categories and "chapter" not in item.categories:
            chapter = items.pop()
            item = evolve(chapter, extent=chapter.extent.to(item.extent), children=(*chapter.children, item))
        items.append(item)
    return items


def _members(head: Head, symbols: list[Symbol]) -> tuple[Item, ...]:
    inner = [each for each in symbols if each.span != head.span and not each.is_local]
    if head.is_kind or head.ground:
        inner = [each for each in inner if each.category != "member"]
    inner = [each for each in inner if each.category != "trait"]
    inner.sort(key=lambda each: each.span.start)
    return tuple(Item(each.name, (each.category,), each.span, each.span) for each in inner)
