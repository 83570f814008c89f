"""The plan of a book: chapters of passages, each with its lettered parts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property

from attrs import field, frozen

from ruledsl.model import ruleset as rs
from ruledsl.model.cases import Forbid
from ruledsl.model.examples import Example
from ruledsl.model.text import Notes, Remark
from ruledsl.prose.printed import passage_number


@frozen(eq=False)
class Procedure:
    """What an action does. It is placed apart from the action, since the action's conditions come between them."""

    action: rs.Event


@frozen(eq=False)
class Overview:
    """The paragraph that introduces all the kinds of piece."""


Member = rs.Entry | Procedure | Overview


@frozen(eq=False)
class Part:
    """Declarations that are worded together under one number, such as `6.1` or `6.1b`. `entries` are the `members`
    that have sentences of their own. A `says` in its `notes` stands for the `worded` members, and no others."""

    number: str
    members: tuple[Member, ...]
    entries: tuple[rs.Entry, ...]
    notes: Notes = field(factory=Notes)
    worded: tuple[Member, ...] = ()

    @property
    def role(self) -> str:
        """Empty if it opens with a declaration."""
        first = next(iter(self.members), None)
        return "procedure" if isinstance(first, Procedure) else "overview" if isinstance(first, Overview) else ""


@frozen(eq=False)
class Passage:
    """The first part has the passage's own number, and the rest have letters. `title` is the author's, if any."""

    parts: tuple[Part, ...]
    title: str = ""

    @property
    def number(self) -> str:
        return self.parts[0].number

    @property
    def head(self) -> Member | None:
        """What it is about. A variant may have removed that."""
        return next(iter(self.parts[0].members), None)

    def namesake(self, part: Part) -> rs.Entry | None:
        """The declaration whose name heads a part. A plain condition, a procedure and a kind read on without one."""
        first = next(iter(part.members), None)
        if part is self.parts[0]:
            entries = [entry for each in self.parts for entry in each.entries]
            return None if self.title or isinstance(first, Overview) else next(iter(entries), None)
        is_ban = isinstance(first, rs.Rule) and all(isinstance(each.case.outcome, Forbid) for each in first.clauses)
        is_plain = is_ban and isinstance(first, rs.Rule) and not first.notes.says
        return None if is_plain or isinstance(first, Procedure | rs.Kind) else next(iter(part.entries), None)


@frozen(eq=False)
class NumberedChapter:
    """A printed chapter. One that is only a preface has no number."""

    number: str
    title: str
    contents: tuple[Passage | Remark | Example, ...]

    @cached_property
    def entries(self) -> tuple[tuple[str, rs.Entry], ...]:
        """Each declaration with its number, which it may share. A paragraph or an example has none."""

        def numbered(item: Passage | Remark | Example) -> Iterator[tuple[str, rs.Entry]]:
            if isinstance(item, Passage):
                yield from ((part.number, entry) for part in item.parts for entry in part.entries)
            else:
                yield "", item

        return tuple(pair for item in self.contents for pair in numbered(item))


@frozen(eq=False)
class Plan:
    """`numbers` has everything that can be cited, by name. `homes` has the number of each member, by its identity."""

    divisions: tuple[NumberedChapter, ...]
    numbers: Mapping[str, str]
    homes: Mapping[int, str]

    @cached_property
    def passages(self) -> list[Passage]:
        return [item for division in self.divisions for item in division.contents if isinstance(item, Passage)]

    @cached_property
    def parts(self) -> dict[str, Part]:
        return {part.number: part for passage in self.passages for part in passage.parts}

    @cached_property
    def entries(self) -> list[tuple[str, rs.Entry]]:
        """The numbered ones, in printed order."""
        return [pair for division in self.divisions for pair in division.entries if pair[0]]

    @cached_property
    def titled(self) -> frozenset[str]:
        namesakes = (passage.namesake(part) for passage in self.passages for part in passage.parts)
        return frozenset(getattr(each, "name", None) or getattr(each, "title", "") for each in namesakes if each)

    def passage_of(self, number: str) -> Passage:
        """The passage that has this number, or a part with it."""
        return next(each for each in self.passages if each.number == passage_number(number))

    def number_of(self, member: Member) -> str:
        return self.homes.get(id(member), "")
