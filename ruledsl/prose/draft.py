"""Draft text, before articles and pronouns are chosen. Whether a piece is "a unit", "the unit" or "it" depends on what
precedes it, so a draft only marks the referent, and `editing` picks the words once the order is fixed."""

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
class Entity:
    """A discourse entity: something that the rules name. It is called by its `role`, or introduced by its `kind`.

    `kinds` is the plural of `kind`. A `local` thing is the variable of a selection; a `proper` one takes no article.
    The space that a step of a way leads to `is_entered`, and a result of the dice `is_rolled`.
    """

    key: str
    role: str
    kind: str | None = None
    kinds: str = ""
    is_piece: bool = False
    plural: bool = False
    local: bool = False
    proper: bool = False
    is_entered: bool = False
    pronoun: str = "it"
    is_site: bool = False
    is_rolled: bool = False


Form = Literal["the", "a", "bare", "plural", "silent", "resumed"]


@frozen
class Referent:
    """A mention of a thing. Every form but `the` introduces it. A `silent` mention prints nothing, but reserves the
    thing's name so that no other thing is called the same. A `resumed` one prints nothing, but makes it the topic
    again after a phrase that describes it. One that `is_listed` follows another noun in a list, where
    the comma or "and" before it does not open a clause."""

    thing: Entity
    form: Form = "the"
    possessive: bool = False
    is_listed: bool = field(default=False, eq=False)


class Apposition(str):
    """Words that only say of what kind the thing before them is."""


@frozen
class PronounBarrier:
    """Marks a noun that a following "it" could be mistaken for, and so blocks the pronoun. One that `is_owned` by the
    topic does not block "its"."""

    is_owned: bool = False


@frozen
class Cite:
    """Prints the named rules' numbers in brackets. Unless `always`, it skips those already cited in the passage."""

    names: tuple[str, ...]
    always: bool = False


@frozen
class Term:
    """A term coined for something too complex to fit in its sentence. The `definition` follows that sentence.
    A `remark` has no term, and only adds its definition."""

    sort: Literal["selection", "subtotal", "remark"]
    key: object
    definition: tuple[Line, ...] = field(default=(), eq=False)
    article: bool = field(default=False, eq=False)


@frozen
class Sentences:
    """Whole sentences within the cell of a table."""

    lines: tuple[Line, ...]


Token = Inline | Referent | PronounBarrier | Cite | Term | Sentences
Draft = tuple[Token, ...]


@frozen
class Line:
    """A sentence without its capital and full stop. It may introduce `items`, or table `rows` with the head first."""

    opening: Draft
    items: tuple[tuple[Line, ...], ...] = ()
    ordered: bool = False
    rows: tuple[tuple[Draft, ...], ...] = ()

    @property
    def words(self) -> Draft:
        """The whole line, for use within another. A line with a list or a table can only be `prefixed`."""
        if self.items or self.rows:
            raise AssertionError("a list or a table would be lost")
        return self.opening


@frozen
class Noun:
    """A noun phrase. A `heavy` one ends in a subordinate phrase, so nothing more can be attached to its end."""

    words: Draft
    plural: bool = False
    heavy: bool = False

    @property
    def referent(self) -> Referent | None:
        only = self.words[0] if len(self.words) == 1 else None
        return only if isinstance(only, Referent) else None

    @property
    def quantifier(self) -> str | None:
        """`some`, `every` or `other` if the noun is quantified, so that repeating it may change the referent. This is
        read from the words, so that it also covers an author's own subject and a quantified possessor."""
        first = self.words[0]
        if isinstance(first, Referent):
            return "some" if first.form == "a" and first.thing.local else None
        found = _QUANTIFIER.match(first) if isinstance(first, str) else None
        return (found.lastgroup or "other") if found else None


Part = Token | Draft | Noun


def say(template: str, *parts: Part) -> Draft:
    """`template` with each `{}` replaced by the next part. Pass names as parts, since they may contain braces."""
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
    """`a, b and c`. With `comma`, there is a serial comma before the conjunction."""
    if len(parts) < 2:
        return joined(parts, "")
    comma = comma or any(isinstance(part, Noun) and part.heavy for part in parts[:-1])
    *others, last = parts[0], *map(_listed, parts[1:])
    return say("{}{} {} {}", joined(others, ", "), "," if comma else "", conjunction, last)


def _listed(part: Part) -> Part:
    if isinstance(part, Noun) and part.words and isinstance(first := part.words[0], Referent):
        return evolve(first, is_listed=True), *part.words[1:]
    return part


def possessive(owner: Noun) -> Draft:
    if owner.referent:
        return (evolve(owner.referent, possessive=True),)
    return say("{}'" if owner.plural else "{}'s", owner)


def owned(owner: Noun, name: Part, *, plural: bool = False) -> Noun:
    """`its strength`, or `the strength of ...` where an apostrophe would be hard to follow."""
    if owner.heavy or "'s " in owner.words or any(isinstance(token, Cite) for token in owner.words):
        return Noun(say("the {} of {}", name, owner), plural, heavy=True)
    if owner.referent or owner.plural:
        return Noun(say("{} {}", possessive(owner), name), plural)
    return Noun(say("{}'s {}", owner, name), plural)


def length(words: Draft) -> int:
    """Roughly how many words will be printed."""
    return sum(token.count(" ") if isinstance(token, str) else isinstance(token, Referent) for token in words) + 1


def mentions(words: Draft, thing: Entity) -> int:
    return sum(isinstance(token, Referent) and token.thing == thing for token in words)


def prefixed(lead: Draft, line: Line) -> Line:
    """`line` with some words put before it."""
    return evolve(line, opening=(*lead, *line.opening))
