"""Converts the document to the JSON that the templates read. Text reaches Typst only as strings, never as markup.

A phrase is a list of strings and of `{"is": "strong", "text": phrase}` and the like. A part is `{"is": "aside", …}`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any, assert_never

from attrs import asdict, frozen

from ruledsl.book import collation, languages
from ruledsl.book import document as doc
from ruledsl.book.layout import alt_text, anchor, citations, is_numeric, is_url, linkify, printable, stopped
from ruledsl.prose.text import (
    Blank,
    Chart,
    Emphasis,
    Inline,
    Items,
    Link,
    Numeral,
    Paragraph,
    Phrase,
    Strong,
    plain,
    run_in,
)

Data = dict[str, Any]


def document_data(document: doc.Document, files: Mapping[doc.Figure, str]) -> Data:
    out, front = _Writer(document, document.targets(), files, set()), document.front
    language, *regions = re.split("[_@-]", document.language)
    return {
        "title": printable(document.title),
        "subtitle": printable(front.subtitle),
        "edition": printable(front.edition),
        "credits": [out.phrase(line) for line in front.credits],
        "notices": [out.phrase(line) for line in front.notices],
        "cover": out.part(front.cover) if front.cover else None,
        "sort": document.sort,
        "language": language,
        "direction": languages.direction(document.language),
        "region": next((each for each in regions if re.fullmatch("[A-Z]{2}", each)), None),
        "labels": asdict(document.labels),
        "preface": out.parts(document.preface),
        "sections": [
            {
                "anchor": anchor(section.anchor),
                "number": section.number,
                "title": printable(section.title),
                "body": out.parts(section.parts),
            }
            for section in document.sections
        ],
    }


@frozen
class _Writer:
    """`anchored` has the rule numbers printed so far. Only the first rule with a given number gets an anchor."""

    document: doc.Document
    targets: frozenset[str]
    files: Mapping[doc.Figure, str]
    anchored: set[str]

    def parts(self, parts: Iterable[doc.Part]) -> list[Data]:
        return [self.part(part) for part in parts]

    def part(self, part: doc.Part) -> Data:
        language = self.document.language
        match part:
            case Paragraph():
                text = tuple(node for sentence in part.sentences for node in (" ", *sentence))[1:]
                return {"is": "paragraph", "text": self.phrase(text), "leads": plain(text).endswith(":")}
            case Items():
                return {"is": "items", "ordered": part.ordered, "items": [self.parts(item) for item in part.items]}
            case Chart():
                return self._chart(part)
            case doc.Aside():
                return {"is": "aside", "label": printable(stopped(part.label)), "text": self.phrase(part.text)}
            case doc.Figure():
                words = {"alt": printable(alt_text(part, self.document)), "caption": self.phrase(part.caption)}
                return {"is": "figure", "file": self.files[part], "width": part.width, "pointer": part.pointer, **words}
            case doc.Article():
                name = anchor(part.number) if part.number and part.number not in self.anchored else None
                self.anchored.add(part.number)
                titles = {"title": printable(part.title), "heading": printable(part.title and stopped(part.title))}
                mark = self.phrase((Link(part.ruling, (doc.RULING_MARK,)),) if part.ruling else ())
                labels = {"number": part.number, "label": part.label, "is-part": bool(part.letter), "mark": mark}
                return {"is": "article", "anchor": name, **labels, **titles, "body": self.parts(part.body)}
            case doc.Ruling():
                name = anchor(part.anchor_of(part.number))
                return {"is": "ruling", "anchor": name, "text": self.phrase(run_in([part.paragraph]))}
            case doc.WorkedExample():
                title = (part.label or self.document.labels.example).replace("{title}", part.title)
                body = self.parts(part.body)
                return {"is": "example", "title": printable(title), "body": body, "is-odds": bool(part.label)}
            case doc.Marked():
                return {"is": "marked", "mark": part.mark, "body": self.parts(part.body)}
            case doc.Glossary():
                definitions = [
                    {
                        "term": printable(stopped(each.term)),
                        "text": self.phrase((*each.text, " (", Link(each.target, (each.target,)), ")")),
                    }
                    for each in collation.ordered(part.definitions, lambda each: each.term, language)
                ]
                return {"is": "glossary", "definitions": definitions}
            case doc.Index():
                groups = collation.by_initial(part.lookups, lambda each: each.term, language)
                return {"is": "index", "groups": [(letter, list(map(self._lookup, group))) for letter, group in groups]}
        assert_never(part)

    def _lookup(self, lookup: doc.IndexEntry) -> Data:
        found = [(anchor(number), defines) for number, defines in citations(lookup) if number in self.targets]
        return {"term": printable(lookup.term), "rules": ", ".join(lookup.defined), "places": found}

    def _chart(self, chart: Chart) -> Data:
        """A column cannot be narrower than the widest of its `words`."""
        columns = []
        for index in range(len(chart.head or (chart.rows[0] if chart.rows else ()))):
            cells = [row[index] for row in chart.rows]
            words = {word for cell in (*chart.head[index : index + 1], *cells) for word in plain(cell).split(" ")}
            longest = sorted(map(printable, words), key=lambda word: (-len(word), word))[:4]
            columns.append({"words": longest, "centred": index > 0 and is_numeric(cells)})
        rows = [[self.phrase(cell) for cell in row] for row in chart.rows]
        return {"is": "chart", "columns": columns, "head": list(map(self.phrase, chart.head)), "rows": rows}

    def phrase(self, phrase: Phrase, *, is_link: bool = False) -> list[str | Data]:
        nodes: list[str | Data] = []
        for node in (each for part in (phrase if is_link else linkify(phrase)) for each in self._inline(part)):
            if isinstance(node, str) and nodes and isinstance(last := nodes[-1], str):
                nodes[-1] = last + node
            else:
                nodes.append(node)
        return nodes

    def _inline(self, node: Inline) -> list[str | Data]:
        match node:
            case str():
                return [printable(node)]
            case Numeral():
                is_pair = " " in node.text and len(node.text) <= 8
                return [{"is": "unbroken", "text": [printable(node.text)]} if is_pair else printable(node.text)]
            case Blank():
                return [printable(node.name)]
            case Link():
                text = self.phrase(node.content, is_link=True)
                if is_url(node.target):
                    return [{"is": "address", "to": node.target, "text": text}]
                return (
                    [{"is": "link", "to": anchor(node.target), "text": text}] if node.target in self.targets else text
                )
            case doc.Inserted():
                return [{"is": "inserted", "text": self.phrase(node.content)}]
            case doc.Struck():
                return [{"is": "struck", "text": self.phrase(node.content)}]
            case Emphasis():
                return [{"is": "emphasis", "text": self.phrase(node.content)}]
            case Strong():
                return [{"is": "strong", "text": self.phrase(node.content)}]
        assert_never(node)
