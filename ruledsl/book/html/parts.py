"""Renders the parts of a document as HTML. Only `_tag` creates markup, and it escapes every plain string."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Sequence
from itertools import pairwise, starmap
from typing import assert_never

from attrs import frozen
from markupsafe import Markup

from ruledsl.book import collation
from ruledsl.book import document as doc
from ruledsl.book.layout import alt_text, anchor, citations, is_numeric, is_url, linkify, printable, stopped
from ruledsl.prose.text import Blank, Chart, Emphasis, Inline, Items, Link, Numeral, Paragraph, Phrase, Strong

_MEDIA = {"svg": "image/svg+xml", "png": "image/png", "jpg": "image/jpeg"}
_PIXELS_PER_MILLIMETRE = 4.8  # the page's font is larger than the printed book's, so pictures are scaled to match
_NOTHING = Markup()


def _tag(name: str, *content: str, **attributes: str | None) -> Markup:
    pairs = (
        Markup(' {}="{}"').format(key.rstrip("_"), value) for key, value in attributes.items() if value is not None
    )
    opening = Markup("<{}{}>").format(name, _NOTHING.join(pairs))
    return opening if name == "img" else opening + _NOTHING.join(content) + Markup("</{}>").format(name)


def _lines(lines: Iterable[Markup]) -> Markup:
    return Markup("\n").join(lines)


@frozen
class Writer:
    """`anchored` has the rule numbers printed so far. Only the first rule with a given number gets an anchor."""

    document: doc.Document
    targets: frozenset[str]
    anchored: set[str]

    def parts(self, parts: Sequence[doc.Part], lead: Markup = _NOTHING) -> Markup:
        """`lead` runs into the first paragraph."""
        if lead and parts and isinstance(parts[0], Paragraph | doc.Article | doc.WorkedExample | doc.Marked):
            return _lines([self.part(parts[0], lead + " "), *map(self.part, parts[1:])])
        return _lines([*([_tag("p", lead, class_="lead")] if lead else []), *map(self.part, parts)])

    def part(self, part: doc.Part, lead: Markup = _NOTHING) -> Markup:
        labels = self.document.labels
        match part:
            case Paragraph():
                return _tag("p", lead, Markup(" ").join(map(self.phrase, part.sentences)))
            case Items():
                return _tag("ol" if part.ordered else "ul", _lines(_tag("li", self.parts(each)) for each in part.items))
            case Chart():
                return self._chart(part)
            case doc.Aside():
                label = _tag("b", printable(stopped(part.label)))
                return _tag("p", label, " ", self.phrase(part.text), class_="aside", role="note")
            case doc.Figure():
                source = f"data:{_MEDIA[part.format]};base64,{base64.b64encode(part.data).decode()}"
                width = str(round(part.width * _PIXELS_PER_MILLIMETRE)) if part.width else None
                caption = _tag("figcaption", self.phrase(part.caption)) if part.caption else ""
                alt = printable(alt_text(part, self.document))
                return _tag(
                    "figure",
                    _tag("img", src=source, alt=alt, width=width),
                    caption,
                    class_="wide" if part.pointer else None,
                )
            case doc.Article():
                return self._article(part, lead)
            case doc.Ruling():
                return _tag(
                    "div", self.part(part.paragraph, lead), id=anchor(part.anchor_of(part.number)), class_="ruling"
                )
            case doc.WorkedExample():
                title = _tag("h3", lead, printable((part.label or labels.example).replace("{title}", part.title)))
                return _tag("div", title, "\n", self.parts(part.body), class_="example")
            case doc.Marked():
                badge = _tag("span", getattr(labels, part.mark), class_="badge")
                return _tag("div", self.parts(part.body, lead + badge), class_=f"marked {part.mark}")
            case doc.Glossary():
                ordered = collation.ordered(part.definitions, lambda each: each.term, self.document.language)
                return _tag("dl", _lines(map(self._definition, ordered)), class_="glossary")
            case doc.Index():
                groups = collation.by_initial(part.lookups, lambda each: each.term, self.document.language)
                lists = (_tag("h3", letter) + _tag("ul", _lines(map(self._lookup, each))) for letter, each in groups)
                return _tag("div", _tag("p", labels.rule_numbers), _lines(lists), class_="index")
        assert_never(part)

    def _article(self, article: doc.Article, lead: Markup) -> Markup:
        name = anchor(article.number) if article.number and article.number not in self.anchored else None
        self.anchored.add(article.number)
        number = _tag("a", article.label, href=f"#{anchor(article.number)}") + " " if article.number else ""
        title = printable(article.title and stopped(article.title))
        mark = self.phrase((Link(article.ruling, (doc.RULING_MARK,)),) if article.ruling else ())
        if article.letter:
            return _tag("div", self.parts(article.body, lead + _tag("b", number, title) + mark), id=name, class_="part")
        heading = _tag("b", number, title, class_="title", role="heading", **{"aria-level": "3"})
        return _tag("article", self.parts(article.body, lead + heading + mark), id=name)

    def _chart(self, chart: Chart) -> Markup:
        columns = enumerate(zip(*chart.rows, strict=True))
        centred = {index for index, cells in columns if index and is_numeric(cells)}

        def row(cells: Sequence[Phrase], name: str) -> Markup:
            classes = ["figures" if index in centred else None for index in range(len(cells))]
            return _tag("tr", *(_tag(name, self.phrase(cell), class_=classes[at]) for at, cell in enumerate(cells)))

        head = _tag("thead", row(chart.head, "th")) if chart.head else ""
        table = _tag("table", head, _tag("tbody", _lines(row(cells, "td") for cells in chart.rows)))
        return _tag("div", table, class_="chart")

    def _definition(self, definition: doc.Definition) -> Markup:
        text = self.phrase((*definition.text, " (", Link(definition.target, (definition.target,)), ")"))
        return _tag("div", _tag("dt", printable(stopped(definition.term))), " ", _tag("dd", text))

    def _lookup(self, lookup: doc.IndexEntry) -> Markup:
        links = ((Link(number, (number,)), defines) for number, defines in citations(lookup))
        cited = (self._inline(Strong((link,)) if defines else link) for link, defines in links)
        return _tag("li", Markup(", ").join([printable(lookup.term), *cited]))

    def phrase(self, phrase: Phrase) -> Markup:
        return _NOTHING.join(starmap(self._inline, pairwise((*linkify(phrase), ""))))

    def _inline(self, node: Inline, following: Inline = "") -> str:
        match node:
            case str():
                return printable(node)
            case Numeral():
                return printable(node.text)
            case Blank():
                return printable(node.name)
            case Link():
                text = _NOTHING.join(map(self._inline, node.content))
                if is_url(node.target):
                    return _tag("a", text, href=node.target, rel="noreferrer")
                return _tag("a", text, href=f"#{anchor(node.target)}") if node.target in self.targets else text
            case doc.Inserted():
                return _tag("ins", self.phrase(node.content))
            case doc.Struck():
                return _tag("del", self.phrase(node.content), class_="replaced" if following == " " else None)
            case Emphasis():
                return _tag("em", self.phrase(node.content))
            case Strong():
                return _tag("strong", self.phrase(node.content))
        assert_never(node)
