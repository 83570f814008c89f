"""Nodes for finished text, independent of the output format. A number is always a separate node in its sentence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import assert_never

from attrs import field, frozen

from ruledsl.model.text import Remark


@frozen
class Numeral:
    """A number, with its unit if it has one, or a roll such as `2d6`.

    A translation reformats it from `figures`, such as `-1.5`, `1 1/3` or `3:1`, and `unit`: a measure, `in`, `cm`,
    `mm`, `%`, `degree`, `hex`, a numbered die, `TIMES` or `ORDINAL`. Without figures, `text` is used as it is.
    """

    text: str
    figures: str = ""
    unit: str | None = None

    @property
    def value(self) -> Fraction:
        first, _, second = self.figures.lstrip("-").partition(":")
        size = sum(map(Fraction, first.split()), Fraction()) / Fraction(second or 1)
        return -size if self.figures.startswith("-") else size


# Pseudo-units that cannot clash with a measure's name. Catalogs store them.
TIMES = "(times)"
ORDINAL = "(ordinal)"


def whole(number: int) -> Numeral:
    return Numeral(str(number).replace("-", "−"), str(number))


@frozen
class Link:
    """`target` is a rule's or a chapter's number. Declarations share numbers, so it has the `name` of the one meant."""

    target: str
    content: Phrase
    name: str = field(default="", eq=False)


def rule_link(number: str, name: str = "") -> Link:
    return Link(number, (number,), name)


@frozen
class Emphasis:
    content: Phrase


@frozen
class Strong:
    content: Phrase


@frozen
class Blank:
    """A placeholder that the resolver fills in."""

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
class Standalone:
    """One declaration, worded to stand alone. `references` name the rules that it overrides, and its sources."""

    number: str
    title: str
    body: tuple[Block, ...]
    references: tuple[Phrase, ...] = ()
    charts: tuple[Block, ...] = ()
    remarks: tuple[Remark, ...] = ()


def merged(nodes: Iterable[Inline]) -> Phrase:
    """`nodes` with adjacent strings joined and empty ones dropped."""
    found: list[Inline] = []
    for node in nodes:
        if not isinstance(node, str):
            found.append(node)
        elif found and isinstance(found[-1], str):
            found[-1] += node
        elif node:
            found.append(node)
    return tuple(found)


def join_phrases(phrases: Iterable[Phrase], separator: str) -> Phrase:
    return merged([node for phrase in phrases for node in (separator, *phrase)][1:])


def plain(phrase: Iterable[Inline], *, template: bool = False, blanks: Mapping[str, str] | None = None) -> str:
    """Plain text. With `template`, literal braces are doubled for `str.format`. `blanks` renames the blanks."""

    def text_of(node: Inline) -> str:
        match node:
            case str():
                return node.replace("{", "{{").replace("}", "}}") if template else node
            case Numeral():
                return text_of(node.text)
            case Link() | Emphasis() | Strong():
                return plain(node.content, template=template, blanks=blanks)
            case Blank():
                return f"{{{blanks[node.name] if blanks else node.name}}}"
        assert_never(node)

    return "".join(map(text_of, phrase))


def with_closing(body: Sequence[Block], sentences: Sequence[Phrase], references: Sequence[Phrase]) -> list[Block]:
    """`body` with `sentences` and then the emphasised `references` added to its last paragraph, or to a new one."""
    closing = (*sentences, *([(Emphasis(run_in([Paragraph(tuple(references))])),)] if references else ()))
    if body and isinstance(last := body[-1], Paragraph):
        return [*body[:-1], Paragraph((*last.sentences, *closing))]
    return [*body, Paragraph(closing)] if closing else [*body]


def run_in(blocks: Iterable[Block], depth: int = 0) -> Phrase:
    """`blocks` on one line. Items are labelled with letters and numbers alternately, to preserve their nesting."""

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
