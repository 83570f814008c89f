"""The book as a tree that knows no output format. Its text is made of the nodes in `ruledsl.prose.text`."""

from __future__ import annotations

from attrs import frozen

from ruledsl.prose.text import Block, Phrase


@frozen
class Aside:
    """A ruling or a note, set apart from the rules."""

    label: str
    text: Phrase


@frozen
class Article:
    """A numbered rule. Its title runs into the first paragraph of `body`, and a link reaches it by its `number`."""

    number: str
    title: str
    body: tuple[Block | Aside, ...]


@frozen
class WorkedExample:
    title: str
    body: tuple[Block | Aside, ...]


Part = Block | Aside | Article | WorkedExample


@frozen
class Section:
    """A link reaches it by its `anchor`. Only a chapter has a `number`."""

    anchor: str
    number: str
    title: str
    parts: tuple[Part, ...]


@frozen
class Document:
    """A writer makes the contents from `sections`."""

    title: str
    preface: tuple[Part, ...]
    sections: tuple[Section, ...]
