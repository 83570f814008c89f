"""Turns the draft of one passage into finished text: articles, pronouns, rule numbers, capitals and stops."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from attrs import Factory, define, evolve

from ruledsl.english import listed, with_article
from ruledsl.prose import words
from ruledsl.prose.draft import Distraction, Draft, Line, Referent, See, Sentences, Term, Thing, Token
from ruledsl.prose.numbering import printed_order
from ruledsl.prose.text import (
    Block,
    Chart,
    Emphasis,
    Inline,
    Items,
    Link,
    Numeral,
    Paragraph,
    Phrase,
    Strong,
    merged,
    plain,
    run_in,
)

_SELECTIONS = ("qualifying", "eligible", "matching", "relevant")
_NO_PRONOUN_AFTER = words.PREPOSITIONS | {"is", "not", "than"}
_BEFORE_SUBJECT = re.compile(r"(^|, |\b(if|unless|and|or|when|whether|that|then|after|what) )$")


def edit(lines: Sequence[Line], numbers: Mapping[str, str], own: str = "") -> tuple[Block, ...]:
    """`own` is the passage's number, which it never refers to."""
    editor = _Editor(numbers, list(_tokens(lines)), cited={own})
    blocks = editor.blocks(lines)
    # Only now is it known which things needed more than a pronoun.
    if strangers := editor.strangers():
        return _Editor(numbers, editor.tokens, cited={own}, labelled=strangers).blocks(lines)
    return blocks


def edit_phrase(draft: Draft, numbers: Mapping[str, str]) -> Phrase:
    return _Editor(numbers, list(draft)).phrase(draft)


def _tokens(lines: Iterable[Line]) -> Iterator[Token]:
    """All but the plain words."""
    for line in lines:
        for token in (*line.opening, *(token for row in line.rows for cell in row for token in cell)):
            if isinstance(token, str):
                continue
            yield token
            if isinstance(token, Term):
                yield from _tokens(token.definition)
            elif isinstance(token, Sentences):
                yield from _tokens(token.lines)
        for item in line.items:
            yield from _tokens(item)


def capital(phrase: Phrase) -> Phrase:
    first = phrase[0] if phrase else None
    if isinstance(first, str):
        return (words.capitalised(first), *phrase[1:])
    if isinstance(first, Numeral) and not re.match(r"d\d", first.text):
        return (evolve(first, text=words.capitalised(first.text)), *phrase[1:])
    if isinstance(first, Emphasis | Strong | Link):
        return (evolve(first, content=capital(first.content)), *phrase[1:])
    return phrase


def sentence(phrase: Phrase, stop: str = ".") -> Phrase:
    return merged((*capital(phrase), "" if re.search(r"[.!?][\"”’)]?$", plain(phrase)) else stop))


def _names(referents: list[Referent]) -> dict[Thing, str]:
    """What each thing is called. One that was introduced by its kind keeps that name, unless another shares it."""
    uses = Counter(each.thing for each in referents)
    by_kind = {each.thing for each in referents if each.thing.kind and (each.form != "the" or each.thing.local)}
    # One of a selection that is named only once cannot be mistaken for another.
    rivals = [thing for thing in uses if not (thing.local and uses[thing] == 1)]
    names = {}
    for thing in uses:
        kind, others = thing.kind or "", [each for each in rivals if each != thing]
        if thing not in by_kind:
            names[thing] = thing.role
        elif thing.local:
            is_shared = thing in rivals and any(kind in (each.kind, each.role) for each in others)
            names[thing] = f"{thing.role} {kind}" if is_shared and not thing.role.endswith(kind) else kind
        else:
            roles = {each.role for each in others}
            is_taken = kind in roles or any(each in by_kind and not each.local and each.kind == kind for each in others)
            is_short = kind.endswith(f" {thing.role}") and not any(
                thing.role in (each.role, each.kind) for each in uses if each != thing
            )
            is_agent = thing.is_piece and thing.role.endswith(("er", "or"))
            is_crowded = any(each.kind == kind for each in uses if each != thing)
            is_telling = (
                (is_agent and is_crowded)
                or (thing.is_piece and " or " in kind)
                or (thing.role.endswith(f" {kind}") and thing.is_piece and len(uses) > 1)
            )
            names[thing] = thing.role if is_taken or is_short or is_telling else kind
    return names


@define
class _Editor:
    """`topic` is the one thing that "it" would now be taken to mean. What is `labelled` is introduced by its name as
    well as its kind."""

    numbers: Mapping[str, str]
    tokens: list[Token]
    cited: set[str] = Factory(set)
    labelled: frozenset[Thing] = frozenset()
    names: dict[Thing, str] = Factory(dict)
    openings: dict[Thing, Draft] = Factory(dict)
    named: set[Thing] = Factory(set)
    terms: list[Term] = Factory(list)
    pending: list[Line] = Factory(list)
    topic: Thing | None = None
    latest: Thing | None = None

    def __attrs_post_init__(self) -> None:
        self.names = _names([token for token in self.tokens if isinstance(token, Referent)])

    def strangers(self) -> frozenset[Thing]:
        """What came in by its kind, and was then called something that the reader could not connect with it."""
        return frozenset(
            thing
            for thing, opening in self.openings.items()
            if thing in self.named and not _is_evident(self.names[thing], thing.kind or "", opening)
        )

    def blocks(self, lines: Sequence[Line]) -> tuple[Block, ...]:
        blocks: list[Block] = []
        queue = list(reversed(lines))
        while queue:
            line = queue.pop()
            before, self.pending = self.pending, []
            if line.opening:
                text = sentence(self._sentence(line.opening), ":" if line.items or line.rows else ".")
                earlier = blocks.pop() if blocks and isinstance(blocks[-1], Paragraph) else None
                blocks.append(Paragraph((*(earlier.sentences if isinstance(earlier, Paragraph) else ()), text)))
            if line.items:
                blocks.append(Items(tuple(self._items(line)), line.ordered))
                self.topic = None
            if line.rows:
                head, *rows = (tuple(self._cell(cell) for cell in row) for row in line.rows)
                blocks.append(Chart(head, tuple(rows)))
            queue += reversed(self.pending)
            self.pending = before
        return tuple(blocks)

    def _items(self, line: Line) -> Iterator[tuple[Block, ...]]:
        """In one list, "it" never changes its meaning from item to item."""
        meant = self.topic
        for item in line.items:
            meant = meant or self.topic
            self.topic = self.topic if self.topic == meant else None
            yield self.blocks(item)

    def _sentence(self, draft: Draft) -> Phrase:
        """A pronoun reaches into the next sentence only for the piece that this one was about from the start."""
        nodes = list(self.phrase(draft))
        _close(nodes)
        pieces = (t for t in draft if isinstance(t, Distraction) or (isinstance(t, Referent) and t.thing.is_piece))
        first = next(pieces, None)
        if not (isinstance(first, Referent) and first.thing == self.topic):
            self.topic = None
        return tuple(nodes)

    def _cell(self, draft: Draft) -> Phrase:
        self.topic = None
        phrase, self.topic = self.phrase(draft), None
        return capital(phrase)

    def phrase(self, draft: Draft) -> Phrase:
        nodes: list[Inline] = []
        for token in _with_pointers_joined(draft):
            if isinstance(token, str):
                if token.startswith((",", ";", ":")):
                    _close(nodes)
                nodes.append(token)
            elif isinstance(token, Referent):
                if token.form == "a" and token.thing.kind and not token.thing.local:
                    self.openings.setdefault(token.thing, draft)
                if token.form != "silent":
                    nodes.append(self._referent(token, plain(nodes[-2:])))
            elif isinstance(token, Distraction):
                self.topic = None
            elif isinstance(token, See):
                nodes += self._see(token)
            elif isinstance(token, Term):
                nodes.append(self._term(token))
            elif isinstance(token, Sentences):
                nodes += run_in(self.blocks(token.lines))
            else:
                nodes.append(token)
        return merged(nodes)

    def _referent(self, referent: Referent, before: str) -> str:
        """Only a subject becomes the topic, and any other piece that the pronoun would fit puts an end to it."""
        thing, name = referent.thing, self.names[referent.thing]
        is_topic, is_subject = thing == self.topic, _BEFORE_SUBJECT.search(before) is not None
        is_unlike = self.topic is not None and self.topic.plural != thing.plural and referent.form != "plural"
        if before.endswith("such that ") and thing.local and thing == self.latest:
            is_topic, self.topic = True, thing
        self.latest = thing
        if thing.is_piece and not is_topic and (is_subject or not is_unlike):
            self.topic = thing if is_subject and referent.form != "plural" else None
        if referent.form == "the" and is_topic:
            if referent.possessive:
                return "their" if thing.plural else "its"
            if is_subject or not (thing.plural or _NO_PRONOUN_AFTER.intersection(before.split()[-1:])):
                return "they" if thing.plural else "it"
        if referent.form == "plural":
            return name.removesuffix(thing.kind or name) + thing.kinds
        if thing.proper:
            text = name
        elif referent.form == "a" and thing.kind and thing in self.labelled:
            text = _with_label(thing.kind, name, possessive=referent.possessive)
        elif referent.form == "a" and thing.kind:
            text = with_article(thing.kind) if not thing.local else _one(name)
        elif referent.form == "a":
            text = _one(name) if thing.is_piece else words.indefinite(name)
        elif referent.form == "bare":
            text = name
        else:
            text = f"that {name}" if thing.local else f"the {name}"
            self.named.add(thing)
        return text + ("" if not referent.possessive else "'" if thing.plural and text.endswith("s") else "'s")

    def _see(self, see: See) -> Iterator[Inline]:
        known = (number for name in see.names if (number := self.numbers.get(name)))
        numbers = [number for number in known if see.always or number not in self.cited]
        self.cited.update(numbers)
        if numbers := list(dict.fromkeys(numbers if see.always else sorted(numbers, key=printed_order))):
            for gap, number in zip(f" ({listed(['|'] * len(numbers))}".split("|"), numbers, strict=False):
                yield from (gap, Link(number, (number,)))
            yield ")"

    def _term(self, term: Term) -> str:
        if term not in self.terms:
            self.terms.append(term)
            self.pending += term.definition
        position = [each for each in self.terms if each.sort == term.sort].index(term)
        if term.sort == "selection":
            word = _SELECTIONS[position] if position < len(_SELECTIONS) else f"{words.ordinal(position + 1)}-group"
            return with_article(word) if term.article else word
        is_alone = all(each == term for each in self.tokens if isinstance(each, Term) and each.sort == term.sort)
        return "subtotal" if is_alone else f"{words.ordinal(position + 1)} subtotal"


def _with_pointers_joined(draft: Draft) -> Iterator[Token]:
    if See not in map(type, draft):
        yield from draft
        return
    for is_pointer, run in groupby(draft, lambda token: isinstance(token, See)):
        tokens = list(run)
        names = tuple(name for token in tokens if isinstance(token, See) for name in token.names)
        yield from [See(names)] if is_pointer and tokens[1:] else tokens


def _close(nodes: list[Inline]) -> None:
    """The comma that ends an aside gives way to other punctuation."""
    if nodes and isinstance(last := nodes[-1], str) and last.endswith(","):
        nodes[-1] = last[:-1]


def _is_evident(name: str, kind: str, opening: Draft) -> bool:
    """A "troop unit" is plainly "the unit", and one that "fires" is "the firer"."""
    if f" {kind}".endswith(f" {name}"):
        return True
    doer = re.fullmatch(rf"(\w{{3,}}?)(?:(?<=(\w))\2)?(?:er|or|ing {re.escape(kind)})", name)
    return doer is not None and any(isinstance(token, str) and f" {doer[1]}" in f" {token}" for token in opening)


def _with_label(kind: str, name: str, *, possessive: bool) -> str:
    if name.endswith(f" {kind}"):
        return _one(name)
    return with_article(f"{name} {kind}") if possessive else f"{with_article(kind)}, the {name},"


def _one(noun: str) -> str:
    return f"an{noun}" if noun.startswith("other ") else with_article(noun)
