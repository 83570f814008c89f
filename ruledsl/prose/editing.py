"""Turns the draft of one passage into finished text: articles, pronouns, rule numbers, capitals and full stops."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, takewhile

from attrs import Factory, define, evolve

from ruledsl.english import listed, with_article
from ruledsl.prose import words
from ruledsl.prose.draft import Apposition, Cite, Draft, Entity, Line, PronounBarrier, Referent, Sentences, Term, Token
from ruledsl.prose.printed import passage_number, printed_order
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

_PERSONAL = {"he": ("he", "him", "his"), "she": ("she", "her", "her")}
_QUALIFIERS = ("qualifying", "eligible", "matching", "relevant")
_NO_PRONOUN_AFTER = words.PREPOSITIONS | {"is", "not", "than"}
_BEFORE_SUBJECT = re.compile(
    r"(^|^as |[,:] |\b(if|unless|and|or|when|whether|that|then|after|what|otherwise|but|so|until|while|which) )$"
)
_CLAUSE_END = re.compile(r"[,;]|\b(and|or|if|unless|that)\b")
_BEFORE_SECOND_END = re.compile(r"\bbetween (?:(?! and ).)* and $")


def edit(
    lines: Sequence[Line], numbers: Mapping[str, str], own: str = "", *, is_whole: bool = False
) -> tuple[Block, ...]:
    """`own` is the text's number, which it never refers to. Nor does it to its lettered parts, if it `is_whole`."""
    tokens = list(_tokens(lines))
    wanted = (numbers.get(name, own) for each in tokens if is_whole and isinstance(each, Cite) for name in each.names)
    cited = {own, *(number for number in wanted if passage_number(number) == own)}
    editor = _Editor(numbers, tokens, cited=set(cited))
    blocks = editor.blocks(lines)
    # Only the first pass shows which things are mentioned again by name, and so need a label.
    labelled, unnamed = editor.needing_labels(), editor.never_named()
    if labelled or unnamed:
        return _Editor(numbers, editor.tokens, cited=cited, labelled=labelled, unnamed=unnamed).blocks(lines)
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
            names[thing] = (
                kind if not is_shared else thing.role if thing.role.endswith(kind) else f"{thing.role} {kind}"
            )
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
    its kind, and an `unnamed` one by its kind alone."""

    numbers: Mapping[str, str]
    tokens: list[Token]
    cited: set[str] = Factory(set)
    labelled: frozenset[Entity] = frozenset()
    unnamed: frozenset[Entity] = frozenset()
    names: dict[Entity, str] = Factory(dict)
    openings: dict[Entity, Draft] = Factory(dict)
    named: set[Entity] = Factory(set)
    shadowed: set[Entity] = Factory(set)  # those whose kind was later used as the name of another
    subject: Entity | None = None
    rivals: set[Entity] = Factory(set)  # the pieces named since the `subject`
    met: set[Entity] = Factory(set)
    pieces: set[Entity] = Factory(set)
    terms: list[Term] = Factory(list)
    pending: list[Line] = Factory(list)
    topic: Entity | None = None
    latest: Entity | None = None
    was_subject: bool = False  # the last mention
    owner: Entity | None = None  # what "its" still refers to, when "it" no longer does
    possessor: Entity | None = None  # what "its" has meant in this sentence
    people: list[Entity] = Factory(list)
    subjects: set[Entity] = Factory(set)  # the people who are subjects in this sentence
    last_subjects: set[Entity] = Factory(set)  # a sole one is "he" if he opens the next
    present: list[Entity] = Factory(list)  # what this sentence has named, since it resumed a thing or opened a test

    def __attrs_post_init__(self) -> None:
        referents = [token for token in self.tokens if isinstance(token, Referent)]
        self.names, self.pieces = _choose_names(referents), {each.thing for each in referents if each.thing.is_piece}
        self.names |= {each: each.kind for each in self.unnamed if each.kind}
        if referents and referents[0].thing.is_site:  # a text about a space can call that "it"
            self.pieces |= {each.thing for each in referents if each.thing.is_site}

    def needing_labels(self) -> frozenset[Entity]:
        """The things that were introduced by their kind, and later called by a name with no obvious link to it."""
        return frozenset(
            thing
            for thing, opening in self.openings.items()
            if thing in self.named and not _is_evident(self.names[thing], thing.kind or "", opening)
        )

    def never_named(self) -> frozenset[Entity]:
        """The variables of selections that were given a name, and turned out to need none."""
        labelled = (thing for thing, name in self.names.items() if thing.local and thing.kind not in (None, name))
        return frozenset(thing for thing in labelled if thing not in self.named | self.shadowed)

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
                self.topic, self.subject, self.subjects = None, None, set()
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
            list_topic, self.subjects = list_topic or self.topic, set()
            self.topic = self.topic if self.topic == list_topic else None
            yield self.blocks(item)

    def _sentence(self, draft: Draft) -> Phrase:
        """The topic carries into the next sentence only if it is the first piece that this one mentions."""
        self.owner, self.possessor, self.present = None, None, []
        self.last_subjects, self.subjects = self.subjects, set()
        nodes = list(self.phrase(draft))
        _drop_trailing_comma(nodes)
        pieces = (
            t for t in draft if isinstance(t, PronounBarrier) or (isinstance(t, Referent) and t.thing in self.pieces)
        )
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
        tokens = list(_merge_citations(draft))
        for at, token in enumerate(tokens):
            if isinstance(token, str):
                if token.lstrip().partition(" ")[0] == "that" and self._is_after_person(tokens[:at], tokens[at + 1 :]):
                    token = token.replace("that", "who", 1)
                self.present = [] if token.endswith(", if ") else self.present
                if token.startswith((",", ";", ":")):
                    _drop_trailing_comma(nodes)
                nodes.append(token)
            elif isinstance(token, Referent):
                if token.form == "a" and token.thing.kind and not token.thing.local:
                    self.openings.setdefault(token.thing, draft)
                if token.form == "resumed":
                    self.topic = token.thing if token.thing.pronoun == "it" else self.topic
                    self.subject, self.rivals, self.present = token.thing, set(), [token.thing]
                elif token.form != "silent":
                    is_listed = token.is_listed or _BEFORE_SECOND_END.search(plain(nodes)) is not None
                    token, before = evolve(token, is_listed=is_listed), plain(nodes[-2:])
                    self._resume(token, before, tokens[at + 1 :])
                    nodes.append(self._personal(token, before, tokens[at + 1 :]) or self._referent(token, before))
                    self.present.append(token.thing)
            elif isinstance(token, PronounBarrier):
                self.owner, self.topic = (self.topic or self.owner) if token.is_owned else None, None
                self.subject = None
                self.latest = self.latest if self.latest and self.latest.local else None
            elif isinstance(token, Cite):
                nodes += self._citation(token)
            elif isinstance(token, Term):
                nodes.append(self._term(token))
            elif isinstance(token, Sentences):
                nodes += run_in(self.blocks(token.lines))
            else:
                nodes.append(token)
        return merged(nodes)

    def _is_after_person(self, before: Sequence[Token], after: Sequence[Token]) -> bool:
        last = next((each for each in reversed(before) if each != " " and not isinstance(each, Apposition)), None)
        is_subject = not any(isinstance(each, Referent) for each in after[:2])
        return is_subject and isinstance(last, Referent) and last.thing.pronoun != "it" and last.form != "the"

    def _resume(self, referent: Referent, before: str, after: Sequence[Token]) -> None:
        """The last subject is "it" again, if the one piece named since is about to be named: "it sees the target".
        That does not go for the variable of a selection, which "it" would be taken for."""
        thing = referent.thing
        if thing not in self.pieces or thing.pronoun != "it":
            return
        if referent.is_listed or not _BEFORE_SUBJECT.search(before):
            self.rivals |= {thing} - {self.subject}
            return
        own = takewhile(lambda each: not (isinstance(each, str) and _CLAUSE_END.search(each)), after)
        named = {each.thing for each in own if isinstance(each, Referent) and each.form == "the"}
        is_settled = len(self.rivals) == 1 and self.rivals <= named and not any(each.local for each in self.rivals)
        if thing == self.subject and is_settled and not referent.possessive:
            self.topic = thing
        self.subject, self.rivals = None if referent.possessive else thing, set()

    def _personal(self, referent: Referent, before: str, after: Sequence[Token]) -> str | None:
        """ "He" and "she" mean the last such person named, unless another has been named since that one was new."""
        thing = referent.thing
        if thing.pronoun not in _PERSONAL or thing.plural:
            return None
        is_known = self.people[-1:] == [thing] and all(e == thing for e in self.people if e.pronoun == thing.pronoun)
        is_known = is_known or {each for each in self.present if each.pronoun == thing.pronoun} == {thing}
        if not referent.possessive and _BEFORE_SUBJECT.search(before):
            is_known = is_known or (not self.present and not before and self.last_subjects == {thing})
            self.subjects.add(thing)
        self.people.append(thing)
        if not is_known or referent.form != "the" or referent.is_listed:
            return None
        subject, object, possessive = _PERSONAL[thing.pronoun]
        following = "".join(takewhile(lambda each: isinstance(each, str), after[:3])).split()[:1]  # type: ignore[arg-type]
        if referent.possessive or _BEFORE_SUBJECT.search(before):
            return possessive if referent.possessive else None if following == ["and"] else subject
        is_subject = any(map(words.is_finite_verb, following)) and not before.endswith(" by ")
        is_doubtful = is_subject or re.search(r"(\b(is|than|not)|[a-z] of) $", before)
        return None if is_doubtful else object

    def _referent(self, referent: Referent, before: str) -> str:
        """Only a subject becomes the topic. Mentioning any other piece that the pronoun would fit clears it."""
        thing, name = referent.thing, self.names[referent.thing]
        is_topic, is_subject = thing == self.topic, not referent.is_listed and bool(_BEFORE_SUBJECT.search(before))
        differs_in_number = self.topic is not None and self.topic.plural != thing.plural and referent.form != "plural"
        if before.endswith("such that ") and thing.local and thing == self.latest:
            is_topic, self.topic = True, thing
        is_nearest = self.latest == thing and thing.pronoun == "it" and (thing.local or self.pieces == {thing})
        is_nearest = is_nearest and self.possessor in (None, thing)
        is_topic = is_topic or (referent.possessive and (is_nearest or self.owner == thing))
        is_site_in_hand = thing.is_site and self.latest == thing and self.present == [thing] and self.was_subject
        self.latest = thing if thing.is_piece or thing.is_site or thing.local else self.latest
        self.was_subject = is_subject
        self.owner = None if thing in self.pieces and thing != self.owner else self.owner
        if thing in self.pieces and thing.pronoun == "it" and not is_topic and (is_subject or not differs_in_number):
            self.topic = thing if is_subject and referent.form != "plural" else None
        elif thing.is_site and thing not in self.pieces and is_subject:
            self.topic = self.subject = None
        is_topic = is_topic or (is_site_in_hand and is_subject and not referent.possessive)
        if referent.form == "the" and is_topic:
            if referent.possessive:
                self.possessor = self.possessor if thing.plural else thing
                return "their" if thing.plural else "its"
            needs_name = thing.plural or referent.is_listed or _NO_PRONOUN_AFTER.intersection(before.split()[-1:])
            if is_subject or not needs_name:
                return "they" if thing.plural else "it"
        # Where a selection leaves out the piece that acts, its own modifiers say "other".
        is_plain = thing.local and thing.role == f"other {thing.kind}"
        if referent.form == "plural":
            return thing.kinds if is_plain else name.removesuffix(thing.kind or name) + thing.kinds
        if thing.proper:
            text = name
        elif referent.form == "a" and thing.kind and thing in self.labelled:
            text = _with_label(thing.kind, name, possessive=referent.possessive)
        elif referent.form == "a" and thing.kind:
            text = with_article(thing.kind) if is_plain or not thing.local else _indefinite(name)
        elif referent.form == "a":
            text = _indefinite(name) if thing.is_piece else words.indefinite(name)
        elif referent.form == "bare":
            text = thing.kind if thing.kind and (is_plain or not thing.local) else name
        else:
            name = self._shortened(thing, name) if thing in self.met else name
            is_echo = before.endswith((f"{name} of ", f"{name}es of ", f"{name}s of "))  # "2 hexes of that hex"
            is_pointed = thing.local or (not thing.is_piece and (name == "side" or is_echo))
            text = f"that {name}" if is_pointed else f"the {name}"
            if name.startswith("number of ") and thing not in self.met and self.tokens.count("a number of") == 1:
                text = "that number"
            self.named.add(thing)
            self.shadowed |= {each for each in self.met if each != thing and each.kind == name}
        self.met |= {thing} if text != "that number" else set()
        return text + ("" if not referent.possessive else "'" if thing.plural and text.endswith("s") else "'s")

    def _shortened(self, thing: Entity, name: str) -> str:
        """An impact point is "the point" from then on, if no other is in sight."""
        *modifiers, head = name.split()
        is_compound = name == thing.kind or (head == "point" and not thing.is_piece)
        is_shared = any(other.split()[-1] == head for each, other in self.names.items() if each != thing)
        return head if modifiers and is_compound and not (is_shared or words.PREPOSITIONS & {*modifiers}) else name

    def _citation(self, see: Cite) -> Iterator[Inline]:
        """Several parts of one passage are cited as that passage, unless they are meant `always`."""
        names = {number: name for name in reversed(see.names) if (number := self.numbers.get(name))}
        numbers = sorted((number for number in names if see.always or number not in self.cited), key=printed_order)
        self.cited.update(numbers)
        links = []
        for passage, run in groupby(numbers, passage_number):
            first, *others = own = list(run)
            is_whole = bool(others) and not see.always
            links += [rule_link(passage, names[first])] if is_whole else [rule_link(each, names[each]) for each in own]
        for gap, link in zip(f" ({listed(['|'] * len(links))}".split("|"), links, strict=False):
            yield from (gap, link)
        yield from [")"] * bool(links)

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
