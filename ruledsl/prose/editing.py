"""Turns the draft of one passage into finished text: articles, pronouns, rule numbers, capitals and full stops."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from attrs import Factory, define, evolve

from ruledsl.english import listed, with_article
from ruledsl.prose import words
from ruledsl.prose.draft import Cite, Draft, Entity, Line, PronounBarrier, Referent, Sentences, Term, Token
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
    rule_link,
    run_in,
)

_QUALIFIERS = ("qualifying", "eligible", "matching", "relevant")
_NO_PRONOUN_AFTER = words.PREPOSITIONS | {"is", "not", "than"}
_BEFORE_SUBJECT = re.compile(r"(^|^as |[,:] |\b(if|unless|and|or|when|whether|that|then|after|what) )$")
_BEFORE_SECOND_END = re.compile(r"\bbetween (?:(?! and ).)* and $")


def edit(lines: Sequence[Line], numbers: Mapping[str, str], own: str = "") -> tuple[Block, ...]:
    """`own` is the passage's number, which it never refers to."""
    editor = _Editor(numbers, list(_tokens(lines)), cited={own})
    blocks = editor.blocks(lines)
    # Only the first pass shows which things are mentioned again by name, and so need a label.
    if labelled := editor.needing_labels():
        return _Editor(numbers, editor.tokens, cited={own}, labelled=labelled).blocks(lines)
    return blocks


def edit_phrase(draft: Draft, numbers: Mapping[str, str]) -> Phrase:
    return _Editor(numbers, list(draft)).phrase(draft)


def _tokens(lines: Iterable[Line]) -> Iterator[Token]:
    """Every token, at any depth."""
    for line in lines:
        for token in (*line.opening, *(token for row in line.rows for cell in row for token in cell)):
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


def _choose_names(referents: list[Referent]) -> dict[Entity, str]:
    """What each thing is called. One that was introduced by its kind keeps that name, unless another shares it."""
    uses = Counter(each.thing for each in referents)
    by_kind = {each.thing for each in referents if each.thing.kind and (each.form != "the" or each.thing.local)}
    # A selection's variable that is mentioned only once cannot be confused with another.
    competitors = [thing for thing in uses if not (thing.local and uses[thing] == 1)]
    names = {}
    for thing in uses:
        kind, others = thing.kind or "", [each for each in competitors if each != thing]
        if thing not in by_kind:
            names[thing] = thing.role
        elif thing.local:
            is_shared = thing in competitors and any(kind in (each.kind, each.role) for each in others)
            names[thing] = f"{thing.role} {kind}" if is_shared and not thing.role.endswith(kind) else kind
        else:
            roles = {each.role for each in others}
            is_taken = kind in roles or any(each in by_kind and not each.local and each.kind == kind for each in others)
            is_short = kind.endswith(f" {thing.role}") and not any(
                thing.role in (each.role, each.kind) for each in uses if each != thing
            )
            is_agent = thing.is_piece and thing.role.endswith(("er", "or"))
            shares_kind = any(each.kind == kind for each in uses if each != thing)
            is_distinctive = (
                (is_agent and shares_kind)
                or (thing.is_piece and " or " in kind)
                or (thing.role.endswith(f" {kind}") and thing.is_piece and len(uses) > 1)
            )
            names[thing] = thing.role if is_taken or is_short or is_distinctive else kind
    return names


@define
class _Editor:
    """`topic` is the thing that "it" would currently refer to. A `labelled` thing is introduced by its name as well as
    its kind."""

    numbers: Mapping[str, str]
    tokens: list[Token]
    cited: set[str] = Factory(set)
    labelled: frozenset[Entity] = frozenset()
    names: dict[Entity, str] = Factory(dict)
    openings: dict[Entity, Draft] = Factory(dict)
    named: set[Entity] = Factory(set)
    terms: list[Term] = Factory(list)
    pending: list[Line] = Factory(list)
    topic: Entity | None = None
    latest: Entity | None = None

    def __attrs_post_init__(self) -> None:
        self.names = _choose_names([token for token in self.tokens if isinstance(token, Referent)])

    def needing_labels(self) -> frozenset[Entity]:
        """The things that were introduced by their kind, and later called by a name with no obvious link to it."""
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
        list_topic = self.topic
        for item in line.items:
            list_topic = list_topic or self.topic
            self.topic = self.topic if self.topic == list_topic else None
            yield self.blocks(item)

    def _sentence(self, draft: Draft) -> Phrase:
        """The topic carries into the next sentence only if it is the first piece that this one mentions."""
        nodes = list(self.phrase(draft))
        _drop_trailing_comma(nodes)
        pieces = (t for t in draft if isinstance(t, PronounBarrier) or (isinstance(t, Referent) and t.thing.is_piece))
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
        for token in _merge_citations(draft):
            if isinstance(token, str):
                if token.startswith((",", ";", ":")):
                    _drop_trailing_comma(nodes)
                nodes.append(token)
            elif isinstance(token, Referent):
                if token.form == "a" and token.thing.kind and not token.thing.local:
                    self.openings.setdefault(token.thing, draft)
                if token.form != "silent":
                    is_listed = token.is_listed or _BEFORE_SECOND_END.search(plain(nodes)) is not None
                    nodes.append(self._referent(evolve(token, is_listed=is_listed), plain(nodes[-2:])))
            elif isinstance(token, PronounBarrier):
                self.topic = None
            elif isinstance(token, Cite):
                nodes += self._citation(token)
            elif isinstance(token, Term):
                nodes.append(self._term(token))
            elif isinstance(token, Sentences):
                nodes += run_in(self.blocks(token.lines))
            else:
                nodes.append(token)
        return merged(nodes)

    def _referent(self, referent: Referent, before: str) -> str:
        """Only a subject becomes the topic. Mentioning any other piece that the pronoun would fit clears it."""
        thing, name = referent.thing, self.names[referent.thing]
        is_topic, is_subject = thing == self.topic, not referent.is_listed and bool(_BEFORE_SUBJECT.search(before))
        differs_in_number = self.topic is not None and self.topic.plural != thing.plural and referent.form != "plural"
        if before.endswith("such that ") and thing.local and thing == self.latest:
            is_topic, self.topic = True, thing
        self.latest = thing
        if thing.is_piece and not is_topic and (is_subject or not differs_in_number):
            self.topic = thing if is_subject and referent.form != "plural" else None
        if referent.form == "the" and is_topic:
            if referent.possessive:
                return "their" if thing.plural else "its"
            needs_name = thing.plural or referent.is_listed or _NO_PRONOUN_AFTER.intersection(before.split()[-1:])
            if is_subject or not needs_name:
                return "they" if thing.plural else "it"
        if referent.form == "plural":
            return name.removesuffix(thing.kind or name) + thing.kinds
        if thing.proper:
            text = name
        elif referent.form == "a" and thing.kind and thing in self.labelled:
            text = _with_label(thing.kind, name, possessive=referent.possessive)
        elif referent.form == "a" and thing.kind:
            text = with_article(thing.kind) if not thing.local else _indefinite(name)
        elif referent.form == "a":
            text = _indefinite(name) if thing.is_piece else words.indefinite(name)
        elif referent.form == "bare":
            text = name
        else:
            text = f"that {name}" if thing.local else f"the {name}"
            self.named.add(thing)
        return text + ("" if not referent.possessive else "'" if thing.plural and text.endswith("s") else "'s")

    def _citation(self, see: Cite) -> Iterator[Inline]:
        known = (number for name in see.names if (number := self.numbers.get(name)))
        numbers = [number for number in known if see.always or number not in self.cited]
        self.cited.update(numbers)
        if numbers := list(dict.fromkeys(numbers if see.always else sorted(numbers, key=printed_order))):
            for gap, number in zip(f" ({listed(['|'] * len(numbers))}".split("|"), numbers, strict=False):
                yield from (gap, rule_link(number))
            yield ")"

    def _term(self, term: Term) -> str:
        if term not in self.terms:
            self.terms.append(term)
            self.pending += term.definition
        if term.sort == "remark":
            return ""
        position = [each for each in self.terms if each.sort == term.sort].index(term)
        if term.sort == "selection":
            word = _QUALIFIERS[position] if position < len(_QUALIFIERS) else f"{words.ordinal(position + 1)}-group"
            return with_article(word) if term.article else word
        is_alone = all(each == term for each in self.tokens if isinstance(each, Term) and each.sort == term.sort)
        return "subtotal" if is_alone else f"{words.ordinal(position + 1)} subtotal"


def _merge_citations(draft: Draft) -> Iterator[Token]:
    for is_citation, run in groupby(draft, lambda token: isinstance(token, Cite)):
        tokens = list(run)
        names = tuple(name for token in tokens if isinstance(token, Cite) for name in token.names)
        yield from [Cite(names)] if is_citation and tokens[1:] else tokens


def _drop_trailing_comma(nodes: list[Inline]) -> None:
    """Other punctuation replaces the comma that ends a parenthetical phrase."""
    if nodes and isinstance(last := nodes[-1], str) and last.endswith(","):
        nodes[-1] = last[:-1]


def _is_evident(name: str, kind: str, opening: Draft) -> bool:
    """A "troop unit" is plainly "the unit", and one that "fires" is "the firer"."""
    if f" {kind}".endswith(f" {name}"):
        return True
    agent = re.fullmatch(rf"(\w{{3,}}?)(?:(?<=(\w))\2)?(?:er|or|ing {re.escape(kind)})", name)
    return agent is not None and any(isinstance(token, str) and f" {agent[1]}" in f" {token}" for token in opening)


def _with_label(kind: str, name: str, *, possessive: bool) -> str:
    if name.endswith(f" {kind}"):
        return _indefinite(name)
    return with_article(f"{name} {kind}") if possessive else f"{with_article(kind)}, the {name},"


def _indefinite(noun: str) -> str:
    return f"an{noun}" if noun.startswith("other ") else with_article(noun)
