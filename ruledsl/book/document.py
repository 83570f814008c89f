"""The document tree, which is independent of the output format. Its text is made of `ruledsl.prose.text` nodes.

A `Link` whose target is not in the document prints as plain text, so any part can be quoted in another document.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal

from attrs import field, frozen

from ruledsl.book.labels import Labels, labels
from ruledsl.diagnostics import Span
from ruledsl.prose.text import Block, Emphasis, Link, Paragraph, Phrase, Strong

RULING_MARK = "†"

Mark = Literal["added", "changed", "removed"]
DocumentKind = Literal["book", "reference", "changes"]
PictureFormat = Literal["svg", "png", "jpg"]


@frozen
class Inserted(Strong):
    """Words that the earlier text did not have."""


@frozen
class Struck(Emphasis):
    """Words that only the earlier text had."""


@frozen
class Aside:
    """A ruling or a note, set apart from the rules."""

    label: str
    text: Phrase


@frozen
class Figure:
    """A generated drawing or an author's picture. `name` is the stem of its file name, if a format needs one.

    It is printed `width` millimetres wide, or as wide as the text if that is less or there is no `width`.
    One with a `pointer` is too wide for a column. Where pages have columns it goes across one, and the pointer, which
    is a template with `{page}`, stands in its place.
    """

    name: str
    format: PictureFormat
    data: bytes = field(repr=False)
    alt: str
    caption: Phrase = ()
    width: int | None = None
    place: Span | None = field(default=None, eq=False, repr=False)  # where the author names it
    pointer: str = ""


@frozen
class Article:
    """A numbered rule. Its title runs into the first paragraph of `body`, and a link reaches it by its `number`.

    A part of a passage is printed with only its `letter`. `ruling` leads to the rulings on it, if there are any.
    `stated` names the declarations that its own text gives, whatever their numbers. An action's steps and the overview
    of the pieces are no declaration, and are known by their `role`."""

    number: str
    title: str
    body: tuple[Part, ...]
    letter: str = ""
    ruling: str = ""
    stated: tuple[str, ...] = field(default=(), eq=False, repr=False)
    role: str = field(default="", eq=False, repr=False)

    @property
    def label(self) -> str:
        return f"{self.letter}." if self.letter else self.number


@frozen
class Ruling:
    """The rulings on the rule or the chapter with this `number`."""

    number: str
    texts: tuple[Phrase, ...]

    @staticmethod
    def anchor_of(number: str) -> str:
        return f"ruling {number}"

    @property
    def paragraph(self) -> Paragraph:
        return Paragraph(((Strong((Link(self.number, (self.number,)),)),), *self.texts))


@frozen
class WorkedExample:
    """`label` is a template with `{title}`. If set, it replaces the document's `example` label."""

    title: str
    body: tuple[Part, ...]
    label: str = ""


@frozen
class Marked:
    """Parts that are flagged in the margin with the label of `mark`."""

    mark: Mark
    body: tuple[Part, ...]


@frozen
class Definition:
    """`target` is the number of the rule with the full definition."""

    term: str
    text: Phrase
    target: str


@frozen
class Glossary:
    """A writer puts the definitions in the alphabetical order of the document's language."""

    definitions: tuple[Definition, ...]


@frozen
class IndexEntry:
    """A line of the index: the numbers of the rules that define `term`, and of the others that use it."""

    term: str
    defined: tuple[str, ...]
    used: tuple[str, ...] = ()


@frozen
class Index:
    """A writer sorts the entries and, in a paged format, turns rule numbers into page numbers."""

    lookups: tuple[IndexEntry, ...]


Part = Block | Aside | Figure | Article | Ruling | WorkedExample | Marked | Glossary | Index


@frozen
class Section:
    """Links refer to it by its `anchor`. Only a chapter has a `number`."""

    anchor: str
    number: str
    title: str
    parts: tuple[Part, ...]


@frozen
class Front:
    """The front matter. `notices` are small print, such as how the book was translated."""

    subtitle: str = ""
    edition: str = ""
    credits: tuple[Phrase, ...] = ()
    notices: tuple[Phrase, ...] = ()
    cover: Figure | None = None


@frozen
class Document:
    """Only a `book` has a title page and contents, which a writer makes from `sections`. The others are sheets.

    `language` is a code such as `ru` or `pt_BR`.
    """

    title: str
    preface: tuple[Part, ...]
    sections: tuple[Section, ...]
    front: Front = field(factory=Front)
    sort: DocumentKind = "book"
    language: str = "en"
    labels: Labels = field(factory=labels)

    def parts(self) -> Iterator[Part]:
        """Every part at any depth, in printed order."""
        cover = (self.front.cover,) if self.front.cover else ()
        return walk_parts((*cover, *self.preface, *(part for section in self.sections for part in section.parts)))

    def targets(self) -> frozenset[str]:
        """Every valid link target."""
        numbers = (part.number for part in self.parts() if isinstance(part, Article) and part.number)
        rulings = (Ruling.anchor_of(part.number) for part in self.parts() if isinstance(part, Ruling))
        return frozenset((*numbers, *rulings, *(section.anchor for section in self.sections)))


def walk_parts(parts: Iterable[Part]) -> Iterator[Part]:
    for part in parts:
        yield part
        if isinstance(part, Article | WorkedExample | Marked):
            yield from walk_parts(part.body)
