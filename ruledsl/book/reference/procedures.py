"""Quotes the passage of an action that is fought out in rounds, since no row can give the order of its steps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve

from ruledsl.book.document import Article
from ruledsl.book.reference.leads import leads
from ruledsl.book.reference.naming import Book
from ruledsl.book.reference.rolls import Roll
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model.walk import find
from ruledsl.prose.parts.writing import PassageWriter
from ruledsl.prose.passages import Writer

_MOST_PARTS = 8


def quoted(scope: Book, writer: Writer, dice: Sequence[Roll]) -> Iterator[Article]:
    """Without the author's remarks, and the references that close each part."""
    for passage in writer.plan.passages:
        action = passage.head
        if isinstance(action, rs.Event) and len(passage.parts) <= _MOST_PARTS and _has_rounds(scope, action, dice):
            lead, *parts = (
                Article(each.part.number, each.title, each.body, each.part.number.removeprefix(passage.number))
                for each in PassageWriter(writer).parts(passage)
            )
            yield evolve(lead, body=(*lead.body, *parts))


def _has_rounds(scope: Book, action: rs.Event, dice: Sequence[Roll]) -> bool:
    """Whether it repeats steps that lead to dice until something is so."""
    rounds = tuple(each for each in find(action.body, st.Repeat) if each.until)
    if not (action.is_action and rounds):
        return False
    reached = {each.source for each in leads(scope, evolve(action, body=rounds, reactions=()))}
    return any(each.source in reached - {action.name} for each in dice)
