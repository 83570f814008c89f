"""Writes the book as CommonMark with pipe tables."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import assert_never

from attrs import frozen

from ruledsl.book.document import Article, Aside, Document, Part, Section, WorkedExample
from ruledsl.prose.text import Blank, Chart, Emphasis, Inline, Items, Link, Numeral, Paragraph, Phrase, Strong

_SPECIAL = re.compile(r"[\\`*_\[\]<>|#&~{}$]")
# What would open a list or underline a heading, were it to start a line.
_LEADING = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[-+=]))")


def write(document: Document) -> str:
    out = _Writer(linked=True)
    contents = "\n".join(f"- [{_heading(each)}](#{_anchor(each.anchor)})" for each in document.sections)
    chunks = [f"# {escape(document.title)}", out.parts(document.preface)]
    chunks += ["## Contents", contents] if contents else []
    for section in document.sections:
        chunks += [f"## {_target(section.anchor)}{_heading(section)}", out.parts(section.parts)]
    return "\n\n".join(filter(None, chunks)) + "\n"


def excerpt(part: Part) -> str:
    """One part on its own, to be quoted in another page. It has no anchors, and its references are plain."""
    return _Writer(linked=False).parts([part])


def escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", re.sub(r"[^\S\xa0]+", " ", text))


def _heading(section: Section) -> str:
    return f"{section.number}\\. {escape(section.title)}" if section.number else escape(section.title)


def _anchor(target: str) -> str:
    return (
        f"rule-{target.replace('.', '-')}" if "." in target else f"chapter-{target}" if target.isdecimal() else target
    )


def _target(target: str) -> str:
    return f'<a id="{_anchor(target)}"></a>'


def _indented(text: str, first: str, rest: str) -> str:
    return "\n".join(((rest if index else first) + line).rstrip() for index, line in enumerate(text.split("\n")))


def _titled(title: str, body: tuple[Part, ...]) -> tuple[Part, ...]:
    heading: Phrase = (Strong((title if title.endswith((".", "?", "!")) else f"{title}.",)),)
    if body and isinstance(body[0], Paragraph):
        return (Paragraph((heading, *body[0].sentences)), *body[1:])
    return (Paragraph((heading,)), *body)


@frozen
class _Writer:
    linked: bool

    def parts(self, parts: Iterable[Part]) -> str:
        chunks: list[str] = []
        for part in parts:
            text = self._part(part)
            # Markdown joins two lists of one sort that only a blank line divides.
            follows_list = bool(chunks) and isinstance(part, Items) and re.match(r"- |1\. ", chunks[-1])
            chunks += ["<!-- -->", text] if follows_list else [text]
        return "\n\n".join(chunks)

    def _part(self, part: Part) -> str:
        match part:
            case Paragraph():
                return _LEADING.sub(r"\1\\", " ".join(map(self._phrase, part.sentences)).strip())
            case Items():
                return self._items(part)
            case Chart():
                rows = [[self._phrase(cell) for cell in row] for row in (part.head, *part.rows)]
                return "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(part.head), *rows[1:]))
            case Aside():
                return "> " + self.parts(_titled(part.label, (Paragraph((part.text,)),)))
            case Article():
                target = _target(part.number) if self.linked else ""
                return target + self.parts(_titled(f"{part.number} {part.title}", part.body))
            case WorkedExample():
                return _indented(self.parts(_titled(f"Example: {part.title}", part.body)), "> ", "> ")
        assert_never(part)

    def _items(self, items: Items) -> str:
        chunks = []
        for index, blocks in enumerate(items.items, 1):
            marker = f"{index}. " if items.ordered else "- "
            is_tight = len(blocks) == 2 and isinstance(blocks[1], Items)
            text = "\n".join(map(self._part, blocks)) if is_tight else self.parts(blocks)
            chunks.append(_indented(text, marker, " " * len(marker)))
        return "\n".join(chunks)

    def _phrase(self, phrase: Phrase) -> str:
        text = ""
        for node in phrase:
            piece = self._inline(node)
            # Before a link, `!` would make it an image.
            text = (text[:-1] + "\\!" if text.endswith("!") and piece.startswith("[") else text) + piece
        return text

    def _inline(self, node: Inline) -> str:
        match node:
            case str():
                return escape(node)
            case Numeral():
                return escape(node.text)
            case Blank():
                return escape(node.name)
            case Link():
                return (
                    f"[{self._phrase(node.content)}](#{_anchor(node.target)})"
                    if self.linked
                    else self._phrase(node.content)
                )
            case Emphasis():
                return f"*{self._phrase(node.content).strip()}*"
            case Strong():
                return f"**{self._phrase(node.content).strip()}**"
        assert_never(node)
