"""The words of a book's rules, without what a reader could not tell two games apart by."""

import re
from hashlib import sha256

from ruledsl.book.compose import compose
from ruledsl.book.document import Article, Figure, walk_parts
from ruledsl.prose.text import Chart, Emphasis, Items, Link, Numeral, Paragraph, Strong

_WORD = re.compile(r"[−-]?\d+(?:[.:/]\d+)?[+%]?|[^\W\d_]+|[+−×÷]")
_CITATION = re.compile(r" ?\(§(?:(?:,| and|, and) §)*\)")


def book(made):
    """`made.book` without its examples, which then need not be run."""
    return compose(made.ruleset, {})


def phrases(parts):
    for part in parts:
        match part:
            case Paragraph():
                yield from part.sentences
            case Items():
                yield from (phrase for item in part.items for phrase in phrases(item))
            case Chart():
                yield from (cell for row in (part.head, *part.rows) for cell in row)
            case Article():
                yield from phrases(part.body)


def links(phrase):
    for node in phrase:
        yield from [node] if isinstance(node, Link) else ()
        yield from links(node.content) if isinstance(node, Link | Emphasis | Strong) else ()


def _text(node):
    match node:
        case Link() if node.content == (node.target,):
            return "§"
        case Link() | Emphasis() | Strong():
            return "".join(map(_text, node.content))
    return node.text if isinstance(node, Numeral) else node


def _rules(document):
    articles = [part for section in document.sections for part in section.parts if isinstance(part, Article)]
    return [*articles, *(part for each in document.sections if each.anchor == "conventions" for part in each.parts)]


def words(document):
    """A sign is a word. A drawing counts as one too, since a map has no other text."""
    parts = _rules(document)
    text = " ".join(_CITATION.sub("", "".join(map(_text, phrase))) for phrase in phrases(parts))
    inner = list(walk_parts(parts))
    titles = " ".join(each.title for each in inner if isinstance(each, Article))
    drawings = [sha256(each.data).hexdigest() for each in inner if isinstance(each, Figure) and "map" in each.name]
    return _WORD.findall(text.lower()), _WORD.findall(titles.lower()), drawings
