"""Writes the book as CommonMark with pipe tables."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import assert_never
from urllib.parse import quote

from attrs import field, frozen

from ruledsl.book import collation
from ruledsl.book import document as doc
from ruledsl.book.labels import Labels, labels
from ruledsl.book.layout import alt_text, anchor, citations, figures, is_url, linkify, stopped
from ruledsl.prose.text import Blank, Chart, Emphasis, Inline, Items, Link, Numeral, Paragraph, Phrase, Strong

# GitHub makes a link of whatever follows `://` or `www.`, backslashes and all, unless that is escaped too.
_SPECIAL = re.compile(r"[\\`*_\[\]<>|#&~{}$]|:(?=//)|(?<=www)\.")
# Between `<` and `>` these would end a table's cell, be read as an entity, or spoil the link.
_NOT_IN_AUTOLINK = re.compile(r"[|\0- \x7f]|&#?\w+;")
_SPACING = re.compile(r"[^\S\xa0]{2,}|[^\S\xa0 ]")
# What would start a list or underline a heading if it began a line.
_LEADING = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[-+=]))")


def write(document: doc.Document, folder: str = "figures") -> str:
    """`folder` is the directory of the figures' files, relative to the page."""
    images = {
        figure: f"![{escape(alt_text(figure, document))}]({quote(f'{folder}/{name}')})"
        for name, figure in figures(document).items()
    }
    out, front = _Writer(document.targets(), images, document.labels, document.language), document.front
    imprint = (*([(front.edition,)] if front.edition else ()), *front.credits, *front.notices)
    chunks = [
        f"# {escape(document.title)}",
        out.parts([Paragraph(((Emphasis((front.subtitle,)),),))] if front.subtitle else ()),
        out.parts([*([front.cover] if front.cover else ()), *(Paragraph((line,)) for line in imprint)]),
        out.parts(document.preface),
    ]
    if document.sort == "book" and document.sections:
        contents = "\n".join(f"- [{_heading(each)}](#{anchor(each.anchor)})" for each in document.sections)
        chunks += [f"## {escape(document.labels.contents)}", contents]
    for section in document.sections:
        chunks += [f"## {_target(section.anchor)}{_heading(section)}", out.parts(section.parts)]
    return "\n\n".join(filter(None, chunks)) + "\n"


def excerpt(part: doc.Part) -> str:
    """One part on its own, to be quoted in another page. It has no anchors or figures, and its references are plain."""
    return _Writer().parts([part])


def escape(text: str) -> str:
    return _SPECIAL.sub(lambda sign: f"\\{sign[0]}", _SPACING.sub(" ", text))


def _url_link(url: str) -> str:
    if not _NOT_IN_AUTOLINK.search(url):
        return f"<{url}>"
    destination = url.replace("\\", "\\\\").replace("|", "\\|").replace("&", "&amp;")
    return f"[{escape(url)}](<{destination}>)"


def _heading(section: doc.Section) -> str:
    return f"{section.number}\\. {escape(section.title)}" if section.number else escape(section.title)


def _target(target: str) -> str:
    return f'<a id="{anchor(target)}"></a>'


def _indented(text: str, first: str, rest: str) -> str:
    return "\n".join(((rest if index else first) + line).rstrip() for index, line in enumerate(text.split("\n")))


def _titled(title: str, body: tuple[doc.Part, ...], mark: Inline = "") -> tuple[doc.Part, ...]:
    heading: Phrase = (Strong((stopped(title), mark)),)
    if body and isinstance(body[0], Paragraph):
        return (Paragraph((heading, *body[0].sentences)), *body[1:])
    return (Paragraph((heading,)), *body)


@frozen
class _Writer:
    targets: frozenset[str] = frozenset()
    images: Mapping[doc.Figure, str] = field(factory=dict)
    labels: Labels = field(factory=labels)
    language: str = "en"
    anchored: set[str] = field(factory=set)  # a sheet of changes may have several rules under one number

    def parts(self, parts: Iterable[doc.Part]) -> str:
        chunks: list[str] = []
        for part in parts:
            text = self._part(part)
            # Markdown merges two lists of the same type that are separated only by a blank line.
            follows_list = bool(chunks) and isinstance(part, Items) and re.match(r"- |1\. ", chunks[-1])
            chunks += ["<!-- -->", text] if follows_list else [text]
        return "\n\n".join(filter(None, chunks))

    def _part(self, part: doc.Part) -> str:
        match part:
            case Paragraph():
                return _LEADING.sub(r"\1\\", " ".join(map(self._phrase, part.sentences)).strip())
            case Items():
                return self._items(part)
            case Chart():
                rows = [[self._phrase(cell) for cell in row] for row in part.rows]
                head = [self._phrase(cell) for cell in part.head] or [""] * len(rows[0])
                return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))
            case doc.Aside():
                return "> " + self.parts(_titled(part.label, (Paragraph((part.text,)),)))
            case doc.Figure():
                if part not in self.images:
                    return ""
                caption = f"\n\n{self._part(Paragraph((part.caption,)))}" if part.caption else ""
                return self.images[part] + caption
            case doc.Article():
                target = (
                    _target(part.number) if part.number in self.targets and part.number not in self.anchored else ""
                )
                self.anchored.add(part.number)
                mark = Link(part.ruling, (doc.RULING_MARK,)) if part.ruling else ""
                return target + self.parts(_titled(f"{part.label} {part.title}".strip(), part.body, mark))
            case doc.Ruling():
                return _target(part.anchor_of(part.number)) + self._part(part.paragraph)
            case doc.WorkedExample():
                title = (part.label or self.labels.example).replace("{title}", part.title)
                return _indented(self.parts(_titled(title, part.body)), "> ", "> ")
            case doc.Marked():
                return self._marked(part)
            case doc.Glossary():
                return self.parts(
                    line
                    for each in collation.ordered(part.definitions, lambda each: each.term, self.language)
                    for line in _titled(
                        each.term, (Paragraph((each.text, ("(", Link(each.target, (each.target,)), ")"))),)
                    )
                )
            case doc.Index():
                lookups = collation.ordered(part.lookups, lambda each: each.term, self.language)
                lines = Items(tuple((Paragraph((self._lookup(each),)),) for each in lookups))
                return self.parts([Paragraph(((self.labels.rule_numbers,),)), lines])
        assert_never(part)

    def _marked(self, part: doc.Marked) -> str:
        flag, text = f"**\\[{escape(getattr(self.labels, part.mark))}\\]**", self.parts(part.body)
        runs_in = bool(part.body) and isinstance(part.body[0], Paragraph | doc.Article)
        return flag + (" " if runs_in else "\n\n") + text if text else ""

    def _lookup(self, lookup: doc.IndexEntry) -> Phrase:
        links = ((Link(number, (number,)), defines) for number, defines in citations(lookup))
        cited = (Strong((link,)) if defines else link for link, defines in links)
        return (lookup.term, *(node for each in cited for node in (", ", each)))

    def _items(self, items: Items) -> str:
        chunks = []
        for index, blocks in enumerate(items.items, 1):
            marker = f"{index}. " if items.ordered else "- "
            is_tight = len(blocks) == 2 and isinstance(blocks[1], Items)
            text = "\n".join(map(self._part, blocks)) if is_tight else self.parts(blocks)
            chunks.append(_indented(text, marker, " " * len(marker)))
        return "\n".join(chunks)

    def _phrase(self, phrase: Phrase, *, is_link: bool = False) -> str:
        text = ""
        for node in phrase if is_link else linkify(phrase):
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
            case Link() if is_url(node.target):
                return _url_link(node.target)
            case Link():
                text = self._phrase(node.content, is_link=True)
                return f"[{text}](#{anchor(node.target)})" if node.target in self.targets else text
            case doc.Inserted():
                return f"<ins>{self._phrase(node.content)}</ins>"
            case doc.Struck():
                return f"<del>{self._phrase(node.content)}</del>"
            case Emphasis():
                return f"*{self._phrase(node.content).strip()}*"
            case Strong():
                return f"**{self._phrase(node.content).strip()}**"
        assert_never(node)
