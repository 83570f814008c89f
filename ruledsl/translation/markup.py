"""Converts a passage to a message's text and back. Each paragraph, item and row is a line, much as in Markdown.

    When a ship is struck:
    - If it is *burning*, it takes {1}.
    - Otherwise:
      1. Roll {2}.

A number is `{1}`, a named value `{top speed}`, a rule's number `{#rough seas}`, and an argument `{captain}`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import assert_never

from attrs import Factory, define

from ruledsl.model.text import Figure, Mention, Text
from ruledsl.prose import wording
from ruledsl.prose.editing import capital, edit_phrase
from ruledsl.prose.scope import Scope
from ruledsl.prose.templates import PLACEHOLDER, Malformed
from ruledsl.prose.text import Blank, Block, Chart, Emphasis, Inline, Items, Link, Numeral, Paragraph, Phrase, Strong
from ruledsl.prose.voice import number_in

_ITEM = re.compile(r"(-|\d+\.) +")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_SENTENCE_GAP = re.compile(r"(?<=[.!?]) (?=\S|$)")
_BACKSLASH = r"\\(?=[!-/:-@\[-`{-~]|$)"
_MAX_DEPTH = 20


def placeholder_name(name: str) -> str:
    return re.sub(r"[^\w '’-]", "-", name)


@define
class MessageWriter:
    """Writes one message. `arguments` collects its placeholders' values, and `shown` those of the numbered ones."""

    scope: Scope
    arguments: dict[str, Phrase] = Factory(dict)
    shown: list[Numeral] = Factory(list)

    def blocks(self, blocks: Iterable[Block]) -> str:
        return "\n".join(line for block in blocks for line in self._lines(block))

    def _lines(self, block: Block) -> Iterator[str]:
        match block:
            case Paragraph():
                text = " ".join(map(self.phrase, block.sentences))
                yield re.sub(r"^(\d+(?=\. )|(?=- |\|))", r"\1\\", text)
            case Items():
                for index, item in enumerate(block.items, 1):
                    marker = f"{index}. " if block.ordered else "- "
                    first, *rest = self.blocks(item).split("\n")
                    yield from (marker + first, *(" " * len(marker) + line for line in rest))
            case Chart():
                for row in (block.head, *block.rows):
                    yield "| " + " | ".join(self.phrase(cell).replace("|", "\\|") for cell in row) + " |"
            case _:
                assert_never(block)

    def phrase(self, phrase: Iterable[Inline]) -> str:
        return "".join(map(self._inline, phrase))

    def _inline(self, node: Inline) -> str:
        match node:
            case str():
                return _escaped(node).replace("*", "\\*")
            case Numeral() if node.figures:
                self.shown.append(node)
                return self._add_placeholder(str(len(self.shown)), node)
            case Numeral():
                return self._inline(node.text)
            case Link():
                name = placeholder_name(node.name)
                if node.content == (node.target,):
                    return self._add_placeholder(f"#{name}", node)
                return self._add_placeholder(name, node) if number_in(node.content) else self.phrase(node.content)
            case Blank():
                return self._add_placeholder(placeholder_name(node.name), node)
            case Emphasis():
                return f"*{self.phrase(node.content)}*"
            case Strong():
                return f"**{self.phrase(node.content)}**"
        assert_never(node)

    def _add_placeholder(self, name: str, node: Inline) -> str:
        self.arguments[name] = (node,)
        return f"{{{name}}}"

    def authored(self, text: Text) -> str:
        """An author's paragraph as it was typed, so that no change to the compiler can alter it."""
        parts = []
        for part in text:
            nodes = edit_phrase(wording.fill(self.scope, (part,), {}), self.scope.numbers)
            if isinstance(part, str):
                parts.append(_escaped(part))
            elif isinstance(part, Mention) and (numeral := number_in(nodes)):
                parts.append(self._add_placeholder(placeholder_name(part.name), numeral))
            else:
                parts.append(self.phrase(nodes[-1:] if isinstance(part, Figure) else nodes))
        return "".join(parts)


def _escaped(text: str) -> str:
    text = re.sub(_BACKSLASH, r"\\\\", re.sub(r"[^\S\xa0]+", " ", text))
    return PLACEHOLDER.sub(lambda found: "\\" + found[0], text)


def one_line(text: str) -> str:
    return re.sub(r"[ \t\n\r]+", " ", text).strip(" ")


def read(text: str, fill: Callable[[str], Phrase]) -> tuple[Block, ...]:
    """`fill` makes the phrase of one paragraph or cell."""
    return tuple(_blocks([line.rstrip() for line in text.expandtabs(2).split("\n") if line.strip()], fill, 0))


def _blocks(lines: Sequence[str], fill: Callable[[str], Phrase], depth: int) -> Iterator[Block]:
    if depth > _MAX_DEPTH:
        raise Malformed(f"Lists lie more than {_MAX_DEPTH} deep in one another.")
    rest = list(reversed(lines))
    while rest:
        first = rest[-1].lstrip()
        if first.startswith("|"):
            rows = []
            while rest and rest[-1].lstrip().startswith("|"):
                cells = _CELL_EDGE.split(rest.pop().strip()[1:].removesuffix("|"))
                rows.append(tuple(capital(fill(cell.strip())) for cell in cells))
            if any(len(row) != len(rows[0]) for row in rows):
                raise Malformed(f"The table has {len(rows[0])} columns, but not in every row.")
            yield Chart(rows[0], tuple(rows[1:]))
        elif _ITEM.match(first):
            items, is_plain, margin = [], first.startswith("-"), _indent(rest[-1])
            while rest and (found := _ITEM.match(rest[-1].lstrip())) and (found[1] == "-") == is_plain:
                inner = [rest.pop().lstrip()[found.end() :]]
                while rest and _indent(rest[-1]) > margin:
                    inner.append(rest.pop())
                items.append(tuple(_blocks(inner, fill, depth + 1)))
            yield Items(tuple(items), ordered=not is_plain)
        else:
            yield Paragraph(tuple(map(capital, _sentences(fill(rest.pop().lstrip())))))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _sentences(phrase: Phrase) -> Iterator[Phrase]:
    """Splits into sentences. A full stop followed by a lower-case letter is taken to end an abbreviation."""
    sentence: list[Inline] = []
    for node in phrase:
        start = 0
        if isinstance(node, str):
            for gap in _SENTENCE_GAP.finditer(node):
                if not node[gap.end() : gap.end() + 1].islower():
                    yield (*sentence, node[start : gap.start()])
                    sentence, start = [], gap.end()
            node = node[start:]
        sentence += [node] if node else []
    if sentence:
        yield tuple(sentence)
