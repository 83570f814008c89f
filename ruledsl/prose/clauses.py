"""Clauses with subject and verb held separately, so that they can be negated, made plural or joined."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from attrs import evolve, frozen

from ruledsl import english
from ruledsl.prose import words
from ruledsl.prose.draft import (
    Draft,
    Entity,
    Line,
    Noun,
    Part,
    PronounBarrier,
    Referent,
    length,
    prefixed,
    say,
    series,
)

_MAX_INLINE_WORDS = 30
_MAX_ALTERNATIVES_WORDS = 16


@frozen
class Clause:
    """`verb` is in the third person singular, or empty if the subject is the whole clause.

    An `open` clause ends in a phrase that a following "and" would seem to extend. `inner` is a conjunction in `rest`.
    `attributive` is a word that says the same before its subject, as in "a reef hex". `alternatives` are the parts of
    a `rest` that is a list with "or".
    """

    subject: Noun
    verb: str = ""
    rest: Draft = ()
    negated: bool = False
    open: bool = False
    inner: str = ""
    attributive: str = ""
    alternatives: tuple[Draft, ...] = ()

    def predicate(self, *, plural: bool | None = None) -> Draft:
        many = self.subject.plural if plural is None else plural
        verb = words.plural_form(self.verb) if many else self.verb
        rest = _plural_possessives(self._base_form_rest()) if many else self.rest
        if plural and self.verb == "is" and rest and isinstance(rest[0], str):
            rest = (re.sub(r"^an? (.+?)(?= of | $|$)", lambda found: english.plural(found[1]), rest[0]), *rest[1:])
        if self.negated and self._is_auxiliary():
            verb = "cannot" if verb == "can" else f"{verb} not"
        elif self.negated:
            verb = f"{'do' if many else 'does'} not {words.base_form(self.verb)}"
            rest = rest if many else self._base_form_rest()
        return say("{} {}", verb, rest) if rest else say("{}", verb)

    def infinitive(self) -> Draft:
        verb = words.base_form(self.verb)
        rest = _plural_possessives(self._base_form_rest()) if self.subject.plural else self._base_form_rest()
        return say("{} {}", verb, rest) if rest else (verb,)

    def _base_form_rest(self) -> Draft:
        """`rest` with any coordinated verb in its base form: `stops and fires` gives `stop and fire`."""

        def to_base(found: re.Match[str]) -> str:
            verb = words.base_form(found[2])
            return f"{found[1]} {verb}" if verb in words.INTRANSITIVE | words.TRANSITIVE else found[0]

        if self.verb in words.AUXILIARIES:
            return self.rest
        return tuple(re.sub(r"\b(and|or) (\w+s)\b", to_base, t) if isinstance(t, str) else t for t in self.rest)

    def _is_auxiliary(self) -> bool:
        following = self.rest[0].split() if self.rest and isinstance(self.rest[0], str) else []
        following = [word for word in following if word not in words.ADVERBS]
        is_perfect = self.verb in ("has", "have") and bool(following) and words.is_participle(following[0])
        return is_perfect or self.verb in words.AUXILIARIES

    @property
    def lead(self) -> Draft:
        is_about_piece = any(
            isinstance(e, Referent) and (e.thing.is_piece or e.thing.is_site) for e in self.subject.words[:1]
        )
        is_dummy = self.subject.words == ("it",)
        return self.subject.words if is_about_piece or is_dummy else (*self.subject.words, PronounBarrier())

    @property
    def words(self) -> Draft:
        return say("{} {}", self.lead, self.predicate()) if self.verb else self.subject.words

    @property
    def complement(self) -> str:
        """The predicate of a simple "X is Y" clause, and otherwise ""."""
        is_plain = self.verb == "is" and len(self.rest) == 1 and not (self.negated or self.inner)
        return self.rest[0] if is_plain and isinstance(self.rest[0], str) else ""

    @property
    def modifier(self) -> str:
        """The complement, if it can stand before the subject."""
        is_adjective = words.is_attributive(self.complement)
        return self.attributive * (not self.inner) or self.complement * is_adjective

    def question(self) -> Draft:
        if not self.verb or self.negated:
            return say("is it true that {}", self.words)
        if self._is_auxiliary():
            verb = words.plural_form(self.verb) if self.subject.plural else self.verb
            return say("{} {} {}", verb, self.subject, self.rest) if self.rest else say("{} {}", verb, self.subject)
        return say("{} {} {}", "do" if self.subject.plural else "does", self.subject, self.infinitive())

    def short_negation(self) -> Draft:
        """An elliptical negation, to follow the clause itself: `it is not`, `it does not`."""
        if not (self.verb and self.subject.referent) or self.negated or self.verb == "cannot":
            return ("this is not so",)
        verb = self.verb if self._is_auxiliary() else "does"
        subject = Noun((Referent(self.subject.referent.thing),), self.subject.plural)
        return say("{} has not", subject) if verb == "has" else Clause(subject, verb, negated=True).words

    def extended(self, tail: Draft) -> Clause:
        """With `tail`, which starts with its own space or comma, at the end."""
        if self.verb and self.rest:
            return evolve(self, rest=(*self.rest, *tail))
        return Clause(Noun((*self.words, *tail)), open=self.open) if tail else self

    def modal(self, modal: str) -> Draft:
        return say("{} {} {}", self.lead, modal, self.infinitive())


def _plural_possessives(rest: Draft) -> Draft:
    """Authors word a sentence for one piece, as in `unloads its cargo`, so a plural subject needs "their"."""
    return tuple(re.sub(r"\bits\b", "their", token) if isinstance(token, str) else token for token in rest)


def clause(subject: Noun, verb: str, template: str = "", *parts: Part) -> Clause:
    is_open = bool(parts) and isinstance(parts[-1], Noun) and parts[-1].heavy
    return Clause(subject, verb, say(template, *parts), open=is_open)


def denial(positive: Clause) -> Clause:
    """The logical negation. Where a plain "not" would be ambiguous, it uses "it is not true that"."""
    subject, rest = positive.subject.words, positive.rest
    opening = subject[0] if subject and isinstance(subject[0], str) else ""
    text = " ".join(token for token in (*subject, *rest) if isinstance(token, str))
    is_quantified = re.search(r"\b(no|not|cannot|never|some|every|all|only|either|neither)\b", text)
    if positive.verb and not is_quantified:
        if subject == ("there",) and rest and isinstance(rest[0], str):
            return evolve(positive, rest=("no " + re.sub(r"^an? ", "", rest[0]), *rest[1:]))
        if re.match(r"an? ", opening):
            negated_subject = (re.sub(r"^an? ", "no ", opening), *subject[1:])
            return evolve(positive, subject=evolve(positive.subject, words=negated_subject))
        return evolve(positive, negated=not positive.negated, attributive="")
    return Clause(Noun(say("it is not true that {}", positive.words)), open=True)


@frozen
class Group:
    """Conditions joined by `and` or `or`. A `lead`, such as "for every unit,", governs them all."""

    conjunction: str
    parts: tuple[Condition, ...]
    lead: Draft = ()


Condition = Clause | Group


def group(conjunction: str, parts: Sequence[Condition]) -> Condition:
    flat = [each for part in parts for each in members(part, conjunction)]
    flat = _merge_adjectives(flat) if conjunction == "and" else [each for part in flat for each in _one_by_one(part)]
    merged = [each for _, run in groupby(flat, _merge_key) for each in _merge(list(run), conjunction)]
    return merged[0] if len(merged) == 1 else Group(conjunction, tuple(merged))


def _one_by_one(part: Condition) -> list[Condition]:
    """`it is red or blue` as two clauses, so that they can be merged with their neighbours."""
    if not (isinstance(part, Clause) and part.alternatives[1:] and part.rest == series(part.alternatives, "or")):
        return [part]
    own = [evolve(part, rest=each, inner="", alternatives=()) for each in part.alternatives]
    return [*own] if len({*map(_merge_key, own)}) == 1 and _is_shareable(part.subject, "or") else [part]


def members(condition: Condition, conjunction: str) -> tuple[Condition, ...]:
    is_same = isinstance(condition, Group) and condition.conjunction == conjunction and not condition.lead
    return condition.parts if is_same and isinstance(condition, Group) else (condition,)


def _is_shareable(subject: Noun, conjunction: str) -> bool:
    """Whether two clauses can share this subject. "Some are red and some are big" needs it twice."""
    return subject.quantifier in (None, "every" if conjunction == "and" else "some")


def _merge_adjectives(parts: list[Condition]) -> list[Condition]:
    """`it is a tower and it is intact` gives `it is an intact tower`."""
    result: list[Condition] = []
    for part in parts:
        last = result[-1] if result else None
        if isinstance(last, Clause) and isinstance(part, Clause) and last.subject == part.subject:
            noun, adjective = re.fullmatch(r"an? ([\w -]+)", last.complement), part.complement
            if noun and words.is_attributive(adjective) and _is_shareable(part.subject, "and"):
                result[-1] = evolve(last, rest=(english.with_article(f"{adjective} {noun[1]}"),))
                continue
        result.append(part)
    return result


def _merge_key(part: Condition) -> object:
    if isinstance(part, Clause) and part.verb == "is" and not (part.open or part.inner) and length(part.rest) <= 4:
        has_conjunction = any(isinstance(token, str) and re.search(r"\b(or|and|no)\b", token) for token in part.rest)
        if not has_conjunction:
            opening = str(part.rest[0]).split(" ")[0] if part.rest else ""
            # In "less than 2 or 5", the first words would seem to govern both.
            governs = bool(part.rest[1:]) and isinstance(part.rest[0], str) and opening not in words.DETERMINERS
            return part.subject, part.negated, opening in ("a", "an"), opening in words.PREPOSITIONS, governs
    return id(part)


def _merge(run: list[Condition], conjunction: str) -> list[Condition]:
    """`it is red or it is blue` gives `it is red or blue`."""
    same = [part for part in run if isinstance(part, Clause)]
    if len(same) < 2 or (same[0].negated and conjunction == "or") or not _is_shareable(same[0].subject, conjunction):
        return run
    return [among(same[0], [part.rest for part in same], "or" if same[0].negated else conjunction)]


def among(pattern: Clause, rests: Sequence[Draft], conjunction: str) -> Clause:
    if pattern.negated and len(rests) == 2 and pattern.verb == "is":
        return evolve(pattern, rest=say("neither {} nor {}", *rests), negated=False, inner="nor")
    alternatives = tuple(rests) if conjunction == "or" and not pattern.negated else ()
    inner = conjunction if len(rests) > 1 else ""
    return evolve(pattern, rest=series(rests, conjunction), inner=inner, alternatives=alternatives)


def chained(clauses: Sequence[Clause], conjunction: str = "and", *, comma: bool = False) -> Draft:
    """The clauses in one sentence. A subject or a predicate that neighbours share is written once."""
    first = clauses[0]
    is_shared = all((each.verb, each.rest) == (first.verb, first.rest) and not each.negated for each in clauses)
    if len(clauses) > 1 and conjunction == "and" and is_shared and all(_has_listable_subject(each) for each in clauses):
        return say(
            "{}{} {}", series([each.subject for each in clauses]), PronounBarrier(), first.predicate(plural=True)
        )
    runs: list[list[Clause]] = []
    for each in clauses:
        if runs and _can_follow(runs[-1][-1], each, conjunction):
            runs[-1].append(each)
        else:
            runs.append([each])
    comma = comma or any(each.inner or each.open or (each.negated and each.verb != "is") for each in clauses[:-1])
    if conjunction == "or" and not first.subject.quantifier:
        comma = comma or any(one[-1].subject == other[0].subject for one, other in pairwise(runs))
    parts = [
        say("{} {}", run[0].lead, predicates(run, conjunction, comma)) if run[1:] else run[0].words for run in runs
    ]
    return series(parts, conjunction, comma=comma or len(runs) < len(clauses))


def _can_follow(last: Clause, following: Clause, conjunction: str) -> bool:
    """Whether `following` can omit its subject."""
    if not (last.verb and following.verb and last.subject == following.subject != Noun(("there",))):
        return False
    if conjunction == "or":
        # A "not" would seem to cover both clauses, and a following "is" to describe the piece just named.
        end = last.rest[-1] if last.rest else None
        is_after_piece = isinstance(end, Referent) and end.thing.is_piece and end.form == "the"
        if (is_after_piece and following.verb == "is") or (last.negated and not following.negated):
            return False
    return (not last.negated or last.verb == "is") and _is_shareable(last.subject, conjunction)


def _has_listable_subject(part: Clause) -> bool:
    """Whether its subject can be part of a list of subjects."""
    return bool(part.verb) and not part.subject.heavy and isinstance(part.subject.words[0], Referent)


def predicates(clauses: Sequence[Clause], conjunction: str, comma: bool = False) -> Draft:
    return series([each.predicate() for each in clauses], conjunction, comma=comma)


def relativised(draft: Draft, condition: Condition) -> Draft | None:
    """`fires at a target that is hidden`, if `draft` ends by introducing the one piece that `condition` is about."""
    conjunction = condition.conjunction if isinstance(condition, Group) else "and"
    last, tests = draft[-1], members(condition, conjunction)
    if not (isinstance(last, Referent) and last.form == "a") or len(tests) > 2:
        return None
    if not (last.thing.is_piece or last.thing.is_entered):
        return None
    if last.thing.is_site and (held := _held(condition, last.thing)):
        return say("{} that holds {}", draft, held)
    own = [
        each
        for each in tests
        if isinstance(each, Clause) and each.verb and each.subject.referent == Referent(last.thing)
    ]
    if len(own) < len(tests) or (own[1:] and (own[0].open or own[0].inner or own[0].negated)):
        return None
    if last.thing.is_entered and len(own) == 1 and (word := own[0].modifier):
        return say("{}{} {}", draft[:-1], english.with_article(word), Referent(last.thing, "bare"))
    return say("{} that {}", draft, predicates(own, conjunction))


def _held(condition: Condition, site: Entity) -> Draft | None:
    """`a buoy`, from `there is a buoy in the hex`. After any other words, "in the hex" could be part of those."""
    if not isinstance(condition, Clause) or condition.subject.words != ("there",) or condition.negated:
        return None
    match [each for each in condition.rest if each != " "]:
        case [*before, Referent() as piece, "in ", place] if place == Referent(site) and piece.thing.local:
            is_only = not any(isinstance(each, Referent) for each in before)
            return condition.rest[: condition.rest.index(piece) + 1] if is_only else None
    return None


def inline(condition: Condition) -> Draft | None:
    """The condition as part of a sentence, if it is short and its "and" and "or" can be read in only one way."""
    if isinstance(condition, Clause):
        return condition.words
    if condition.lead:
        inner = inline(group(condition.conjunction, condition.parts))
        return say("{} {}", condition.lead, inner) if inner and length((*condition.lead, *inner)) <= 40 else None
    clauses = [part for part in condition.parts if isinstance(part, Clause)]
    if len(clauses) == len(condition.parts) - 1 and len(clauses) in (1, 2):
        return _with_group(clauses, next(each for each in condition.parts if isinstance(each, Group)), condition)
    if sum(each.open for each in clauses) == 1 and len({each.subject for each in clauses}) == 1:
        clauses.sort(key=lambda each: each.open)
    if len(clauses) < len(condition.parts) or len(clauses) > 3 or any(each.open for each in clauses[:-1]):
        return None
    if len(clauses) > 2 and any(each.inner for each in clauses):
        return None
    is_varied = len(clauses) > 2 and condition.conjunction == "or" and len({each.subject for each in clauses}) > 1
    if is_varied and sum(length(each.words) for each in clauses) > _MAX_ALTERNATIVES_WORDS:
        return None
    draft = chained(clauses, condition.conjunction, comma=any(e.inner or length(e.words) > 10 for e in clauses))
    return draft if length(draft) <= _MAX_INLINE_WORDS else None


def _with_group(clauses: Sequence[Clause], inner: Group, outer: Group) -> Draft | None:
    """`a, and either b or c`. "Either" and "or else" do the work of brackets."""
    own = [each for each in inner.parts if isinstance(each, Clause) and each.verb]
    if inner.lead or not len(own) == len(inner.parts) == 2 or any(e.open or e.inner for e in (*clauses[:-1], own[0])):
        return None
    first = chained(clauses, outer.conjunction)
    if inner.conjunction == "or" and own[0].subject == own[1].subject and not own[0].subject.quantifier:
        draft = say("{}, and {} either {} or {}", first, own[0].lead, *(each.predicate() for each in own))
    elif inner.conjunction == "or":
        draft = say("{}, and either {} or {}", first, *(each.words for each in own))
    else:
        draft = say("{}, or else {}", first, chained(own, "and"))
    return draft if length(draft) <= _MAX_INLINE_WORDS else None


def stated(condition: Condition) -> Line:
    """The condition as the end of a sentence, which introduces a list if it cannot be written inline."""
    if draft := inline(condition):
        return Line(draft)
    assert isinstance(condition, Group)
    if condition.lead:
        return prefixed(say("{} ", condition.lead), stated(group(condition.conjunction, condition.parts)))
    two = len(condition.parts) == 2
    if condition.conjunction == "and":
        heading = "both of these are true" if two else "all of these are true"
    else:
        heading = "at least one of these is true"
    return Line((heading,), tuple((stated(part),) for part in condition.parts))
