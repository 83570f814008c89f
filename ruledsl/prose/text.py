"""Finished text, which knows no output format. A number is always a node of its own within a whole sentence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import assert_never

from attrs import frozen

from ruledsl.model.text import Remark


@frozen
class Numeral:
    """A number, with its unit if it has one, or a roll such as `2d6`.

    Another language words it anew from `figures`, such as `-1.5`, `1 1/3` or `3:1`, and `unit`: a measure, `in`,
    `cm`, `mm`, `%`, `degree`, `hex`, a numbered die, `TIMES` or `ORDINAL`. With no figures, `text` always serves.
    """

    text: str
    figures: str = ""
    unit: str | None = None

    @property
    def value(self) -> Fraction:
        first, _, second = self.figures.lstrip("-").partition(":")
        size = sum(map(Fraction, first.split()), Fraction()) / Fraction(second or 1)
        return -size if self.figures.startswith("-") else size


# Units that no measure can be called. Catalogs store them.
TIMES = "(times)"
ORDINAL = "(ordinal)"


def whole(number: int) -> Numeral:
    return Numeral(str(number).replace("-", "−"), str(number))


@frozen
class Link:
    """`target` is a rule's or a chapter's number."""

    target: str
    content: Phrase


@frozen
class Emphasis:
    content: Phrase


@frozen
class Strong:
    content: Phrase


@frozen
class Blank:
    """A place that the resolver fills in."""

    name: str


Inline = str | Numeral | Link | Emphasis | Strong | Blank
Phrase = tuple[Inline, ...]


@frozen
class Paragraph:
    sentences: tuple[Phrase, ...]


@frozen
class Items:
    items: tuple[tuple[Block, ...], ...]
    ordered: bool = False


@frozen
class Chart:
    head: tuple[Phrase, ...]
    rows: tuple[tuple[Phrase, ...], ...]


Block = Paragraph | Items | Chart


@frozen
class Passage:
    """One numbered entry of the book. `body` is what it lays down, and `pointers` lead to the rules that bear on it.
    Those that its own lines give are also in `stated`."""

    number: str
    title: str
    body: tuple[Block, ...]
    pointers: tuple[Phrase, ...] = ()
    charts: tuple[Block, ...] = ()
    remarks: tuple[Remark, ...] = ()
    stated: tuple[Phrase, ...] = ()


def merged(nodes: Iterable[Inline]) -> Phrase:
    """`nodes` with no two strings together, and none empty."""
    found: list[Inline] = []
    for node in nodes:
        if not isinstance(node, str):
            found.append(node)
        elif found and isinstance(found[-1], str):
            found[-1] += node
        elif node:
            found.append(node)
    return tuple(found)


def plain(phrase: Iterable[Inline], *, template: bool = False, blanks: Mapping[str, str] | None = None) -> str:
    """As a `template` for `str.format`, it has its own braces doubled. `blanks` gives other names to those."""

    def one(node: Inline) -> str:
        match node:
            case str():
                return node.replace("{", "{{").replace("}", "}}") if template else node
            case Numeral():
                return one(node.text)
            case Link() | Emphasis() | Strong():
                return plain(node.content, template=template, blanks=blanks)
            case Blank():
                return f"{{{blanks[node.name] if blanks else node.name}}}"
        assert_never(node)

    return "".join(map(one, phrase))


def run_in(blocks: Iterable[Block], depth: int = 0) -> Phrase:
    """`blocks` on one line. Items are labelled, by letters and numbers in turn, so that their nesting survives."""

    def pieces(block: Block) -> Iterator[Phrase]:
        match block:
            case Paragraph():
                yield from block.sentences
            case Items():
                for index, item in enumerate(block.items):
                    label = chr(ord("a") + index) if depth % 2 == 0 and len(block.items) <= 26 else index + 1
                    yield (f"({label}) ", *run_in(item, depth + 1))
            case Chart():
                for row in block.rows:
                    cells = [("; ", *head, ": ", *cell) for head, cell in zip(block.head, row, strict=True)]
                    yield (*[node for cell in cells for node in cell][1:], ".")
            case _:
                assert_never(block)

    return tuple(node for block in blocks for piece in pieces(block) for node in (" ", *piece))[1:]
