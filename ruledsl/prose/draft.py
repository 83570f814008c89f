"""Text before editing. Whether a piece is "a unit", "the unit" or "it" depends on what is said before it, so a draft
only marks who is meant, and `editing` chooses the words once the order of the sentences is settled."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from attrs import evolve, field, frozen

from ruledsl.prose.text import Inline

_QUANTIFIER = re.compile(
    r"(?i)(?:(?P<some>an?|some(?:one|body|thing)?|at least one)|(?P<every>every(?:one|body|thing)?|each|all)"
    r"|no|none|nobody|nothing|neither|any(?:one|body|thing)?|one|another|at least|at most|exactly|only)(?: |$)"
)


@frozen
class Thing:
    """Something with a name in the rules. It goes by its `role`, unless it is introduced by its `kind`.

    `kinds` is the plural of `kind`. A `local` thing is one of a selection; a `proper` one takes no article.
    """

    key: str
    role: str
    kind: str | None = None
    kinds: str = ""
    is_piece: bool = False
    plural: bool = False
    local: bool = False
    proper: bool = False


Form = Literal["the", "a", "bare", "plural", "silent"]


@frozen
class Referent:
    """Every form but `the` introduces the thing. A `silent` one prints nothing: it marks a thing that the reader has
    to keep in mind, so that no other may go by the same name."""

    thing: Thing
    form: Form = "the"
    possessive: bool = False


@frozen
class Distraction:
    """Marks a noun that a following "it" could be taken for."""


@frozen
class See:
    """The named rules' numbers, in brackets, unless the passage has given them and they are not `always` due."""

    names: tuple[str, ...]
    always: bool = False


@frozen
class Term:
    """A word coined for what would not fit into its sentence. The `definition` follows that sentence."""

    sort: Literal["selection", "subtotal"]
    key: object
    definition: tuple[Line, ...] = field(default=(), eq=False)
    article: bool = field(default=False, eq=False)


@frozen
class Sentences:
    """Whole sentences within the cell of a table."""

    lines: tuple[Line, ...]


Token = Inline | Referent | Distraction | See | Term | Sentences
Draft = tuple[Token, ...]


@frozen
class Line:
    """A sentence without its capital and stop. It may lead into `items`, or a table whose first row is its head."""

    opening: Draft
    items: tuple[tuple[Line, ...], ...] = ()
    ordered: bool = False
    rows: tuple[tuple[Draft, ...], ...] = ()

    @property
    def words(self) -> Draft:
        """The whole line, for use within another. One that leads into something can only be `led`."""
        if self.items or self.rows:
            raise AssertionError("a list or a table would be lost")
        return self.opening


@frozen
class Noun:
    """A `heavy` noun ends in a phrase of its own, so that nothing can be hung on its end."""

    words: Draft
    plural: bool = False
    heavy: bool = False

    @property
    def referent(self) -> Referent | None:
        only = self.words[0] if len(self.words) == 1 else None
        return only if isinstance(only, Referent) else None

    @property
    def quantifier(self) -> str | None:
        """`some`, `every` or `other`, if the same words could mean something else when they are said again. It is
        read from the words, so that it also marks an author's own subject and whatever such a noun owns."""
        first = self.words[0]
        if isinstance(first, Referent):
            return "some" if first.form == "a" and first.thing.local else None
        found = _QUANTIFIER.match(first) if isinstance(first, str) else None
        return (found.lastgroup or "other") if found else None


Part = Token | Draft | Noun


def say(template: str, *parts: Part) -> Draft:
    """`template` with each `{}` replaced by the next part. Names go in as parts, so they are never read as one."""
    first, *gaps = template.split("{}")
    tokens: list[Token] = [first]
    for part, gap in zip(parts, gaps, strict=True):
        tokens += _tokens(part)
        tokens.append(gap)
    return tuple(filter(None, tokens))


def _tokens(part: Part) -> Draft:
    return part.words if isinstance(part, Noun) else part if isinstance(part, tuple) else (part,)


def joined(parts: Iterable[Part], separator: str) -> Draft:
    tokens = [token for part in parts for token in (separator, *_tokens(part))]
    return tuple(tokens[1:])


def series(parts: Sequence[Part], conjunction: str = "and", *, comma: bool = False) -> Draft:
    """`a, b and c`. With `comma`, one stands before the conjunction too."""
    if len(parts) < 2:
        return joined(parts, "")
    comma = comma or any(isinstance(part, Noun) and part.heavy for part in parts[:-1])
    return say("{}{} {} {}", joined(parts[:-1], ", "), "," if comma else "", conjunction, parts[-1])


def possessive(owner: Noun) -> Draft:
    if owner.referent:
        return (evolve(owner.referent, possessive=True),)
    return say("{}'" if owner.plural else "{}'s", owner)


def owned(owner: Noun, name: Part, *, plural: bool = False) -> Noun:
    """`its strength`, or `the strength of ...` where an apostrophe would be hard to follow."""
    if owner.heavy or "'s " in owner.words or any(isinstance(token, See) for token in owner.words):
        return Noun(say("the {} of {}", name, owner), plural, heavy=True)
    if owner.referent or owner.plural:
        return Noun(say("{} {}", possessive(owner), name), plural)
    return Noun(say("{}'s {}", owner, name), plural)


def length(words: Draft) -> int:
    """Roughly how many words will be printed."""
    return sum(token.count(" ") if isinstance(token, str) else isinstance(token, Referent) for token in words) + 1


def mentions(words: Draft, thing: Thing) -> int:
    return sum(isinstance(token, Referent) and token.thing == thing for token in words)


def led(lead: Draft, line: Line) -> Line:
    """`line` with some words put before it."""
    return evolve(line, opening=(*lead, *line.opening))
