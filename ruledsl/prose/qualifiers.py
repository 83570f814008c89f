"""Attaches conditions to a noun as modifiers: `hidden unit within 3″ of the impact point whose army is red`."""

from __future__ import annotations

import re

from attrs import evolve, frozen

from ruledsl.english import with_article
from ruledsl.prose import words
from ruledsl.prose.clauses import Clause, Condition, Group, among, group, members
from ruledsl.prose.draft import Cite, Draft, Entity, Noun, Referent, Term, length, mentions, say, series
from ruledsl.prose.scope import mention
from ruledsl.prose.text import Numeral

_MAX_WORDS = 26
_MAX_BRIEF_WORDS = 8
_MAX_DENIED_WORDS = 4
_SUCH_THAT = "such that"


@frozen
class _Relative:
    word: str
    rest: Draft
    open: bool
    is_subject: bool = True


@frozen
class Selected:
    """A noun with modifiers `before` and `after` it. It is `light` if a verb can follow it unambiguously."""

    thing: Entity
    before: Draft
    after: Draft
    light: bool
    whole: Draft = ()  # the set that it is drawn from, if that is named after its kind

    def words(self, determiner: str) -> Draft:
        """`determiner` is `a`, another such as `each`, or empty for the plural."""
        if self.whole:
            part = {"a": "one of ", "every": "each of ", "no": "none of ", "": ""}.get(determiner, f"{determiner} of ")
            return say("{}{}{}{}", part, self.whole, Referent(self.thing, "silent"), self.after)
        if determiner == "a" and not self.before:
            return (Referent(self.thing, "a"), *self.after)
        before = self.before
        if determiner == "a":
            first = before[0]
            before = (
                evolve(first, article=True)
                if isinstance(first, Term)
                else with_article(str(first)).replace("an other", "another"),
                *before[1:],
            )
        head = (*before, Referent(self.thing, "bare" if determiner else "plural"), *self.after)
        return head if determiner in ("a", "") else (f"{determiner} ", *head)

    def existing(self, holds: bool) -> Draft:
        """To follow "there is"."""
        if self.whole:
            return say(
                "{} among {}{}{}", "one" if holds else "none", self.whole, Referent(self.thing, "silent"), self.after
            )
        return self.words("a" if holds else "no")

    def noun(self, determiner: str) -> Noun:
        return Noun(self.words(determiner), heavy=True)


def qualified(thing: Entity, tests: list[Condition], *, many: bool = False, more: bool = False) -> Selected | None:
    """`thing` with `tests` as modifiers, or None if any would read badly. With `more`, another modifier follows."""
    adjectives = [word for test in tests if (word := _adjective(thing, test))]
    others = [test for test in tests if not _adjective(thing, test)]
    denials = [each for each in others if isinstance(each, Clause) and each.negated and each.subject == mention(thing)]
    if len(denials) == 2:  # "neither this nor that"
        is_brief = all(
            e.verb == "is" and not (e.open or e.inner) and length(e.rest) <= _MAX_DENIED_WORDS for e in denials
        )
        both = [among(denials[0], [each.rest for each in denials], "or")] if is_brief else denials
        others = [*(each for each in others if each not in denials), *both]
    if found_whole := _of_a_whole(thing, others, adjectives, many=many):
        return found_whole
    phrase = next((test for test in others if isinstance(test, Clause) and _is_phrase(thing, test)), None)
    found = [_relative(thing, test, many=many) for test in others if test is not phrase]
    last = phrase.rest[-1] if phrase else None
    ends_in_place = isinstance(last, Numeral) or (isinstance(last, Referent) and last.thing.is_site)
    is_open = phrase is not None and (
        (ends_in_place and not many)
        or phrase.open
        or bool(phrase.inner)
        or last == "position"
        or (isinstance(last, Referent) and last.thing.is_piece)
    )
    if phrase and is_open and (more or any(each and each.word != _SUCH_THAT for each in found)):
        # Another qualifier would seem to belong to the last noun of this one.
        found, phrase = [*found, _relative(thing, phrase, many=many)], None
    relatives = sorted(filter(None, found), key=lambda each: (each.word == _SUCH_THAT, each.open))
    is_series = all(each.word == "that" and each.is_subject for each in relatives)
    has_too_many = len(relatives) > (3 if is_series else 2)
    if len(relatives) < len(found) or has_too_many or any(each.open for each in relatives[:-1]):
        return None
    parts = [say("{} {}", each.word, each.rest) for each in relatives]
    if len(relatives) == 2 and relatives[1].word == _SUCH_THAT:
        parts[1] = say("for which {}", relatives[1].rest)
    if is_series:
        parts[1:] = [each.rest for each in relatives[1:]]
    after = tuple(token for part in (phrase.rest if phrase else (), series(parts)) if part for token in (" ", *part))
    if length(after) > _MAX_WORDS:
        return None
    adjectives = sorted(
        (e for e in adjectives if not f"{thing.kind} ".startswith(f"{e} ")), key=("enemy", "friendly").count
    )
    adjectives = [each for each in adjectives if each != "other" or "enemy" not in adjectives]
    listing = re.sub(r", (?=enemy$|friendly$)|(?<=^other), ", " ", ", ".join(sorted(adjectives, key="other".__ne__)))
    return Selected(thing, (listing, " ") if adjectives else (), after, light=not relatives)


def with_qualified_ends(draft: Draft, condition: Condition) -> tuple[Draft, Condition | None]:
    """`a burning ship enters a harbour`: moves some of the condition into the pieces that open and end `draft`."""
    tests = list(members(condition, "and"))
    for at in (len(draft) - 1, 0):
        piece = draft[at]
        if not (isinstance(piece, Referent) and piece.form == "a" and piece.thing.is_piece) or piece.possessive:
            continue
        taken, found = list[Condition](), None
        for test in (e for e in tests if isinstance(e, Clause) and e.subject == mention(piece.thing) and not e.open):
            longer = qualified(piece.thing, [*taken, test])
            if (
                longer
                and _is_brief(longer)
                and (longer.light or (at == 0 and not tests[1:] and not test.complement.isalpha()))
            ):
                taken, found = [*taken, test], longer
        if found:
            tests = [each for each in tests if each not in taken]
            draft = (*draft[:at], *found.words("a"), *[Referent(piece.thing, "resumed")] * (at == 0), *draft[at + 1 :])
    return draft, group("and", tests) if tests else None


def _is_brief(found: Selected) -> bool:
    return length(found.after) <= _MAX_BRIEF_WORDS and not any(isinstance(each, Referent) for each in found.after)


def _of_a_whole(thing: Entity, tests: list[Condition], adjectives: list[str], *, many: bool) -> Selected | None:
    """`one of its sailors`, in place of `a sailor among its sailors`."""
    first = tests[0] if tests else None
    if adjectives or not (isinstance(first, Clause) and _is_plain(thing, first) and first.rest[0] == "among "):
        return None
    whole, last = first.rest[1:], first.rest[-1]
    if not (isinstance(last, str) and last.strip() == thing.kinds) or not (
        rest := qualified(thing, tests[1:], many=many)
    ):
        return None
    return evolve(rest, whole=whole)


def _is_plain(thing: Entity, test: Clause) -> bool:
    is_list = test.inner not in ("", "or")
    return test.subject == mention(thing) and test.verb == "is" and bool(test.rest) and not (test.negated or is_list)


def _adjective(thing: Entity, test: Condition) -> str | None:
    return test.modifier if isinstance(test, Clause) and test.subject == mention(thing) else None


def _is_phrase(thing: Entity, test: Clause) -> bool:
    """Whether "that is" can be left out: `within 3″ of the target`."""
    if not _is_plain(thing, test) or mentions(test.rest, thing):
        return False
    first, *rest = "".join(each for each in test.rest if isinstance(each, str)).split() or [""]
    if not (rest or test.rest[1:]):
        return False
    is_participial = words.is_participle(first) and bool(rest) and rest[0] in words.PREPOSITIONS
    return is_participial or (
        first in (*words.PREPOSITIONS, "adjacent", "other") and not (test.inner and " or " in test.rest)
    )


def _opens_phrase(token: object) -> bool:
    return isinstance(token, str) and next(iter(token.split()), "") in words.PREPOSITIONS


def _relative(thing: Entity, test: Condition, *, many: bool) -> _Relative | None:
    if isinstance(test, Group):
        own = [each for each in test.parts if isinstance(each, Clause) and each.subject == mention(thing)]
        if test.lead or len(own) != len(test.parts) or len(own) > 2 or own[0].open or own[0].inner:
            return None
        either = say("either {} or {}", *(each.predicate(plural=many) for each in own))
        return None if mentions(either, thing) else _Relative("that", either, open=True)
    subject, uses, is_open = test.subject.words, mentions(test.words, thing), test.open or bool(test.inner)
    if test.verb and (uses == 1 or (not many and subject[0] == Referent(thing, possessive=True))):
        if subject == (Referent(thing),):
            return _Relative("that", test.predicate(plural=many), is_open)
        if subject[0] == Referent(thing, possessive=True):
            return _Relative("whose", say("{}{} {}", str(subject[1]).lstrip(), subject[2:], test.predicate()), is_open)
        *most, last = (token for token in test.words if not isinstance(token, Cite))
        if (
            last == Referent(thing)
            and test.subject.referent
            and not is_open
            and isinstance(most[-1], str)
            and length(test.rest) <= _MAX_BRIEF_WORDS
        ):
            gapped = (*most[:-1], most[-1].rstrip(), *(t for t in test.rest if isinstance(t, Cite)))
            return _Relative("that", gapped, open=False, is_subject=False)
        at = test.rest.index(Referent(thing)) if Referent(thing) in test.rest else -1
        before, after = test.rest[: max(at, 0)], test.rest[at + 1 :]
        is_object = at >= 0 and not any(isinstance(e, Referent) for e in before) and test.verb != "is"
        if is_object and test.subject.referent and not is_open and after and _opens_phrase(after[0]):
            rest = (
                *(str(each).rstrip() for each in before),
                *(after if before else (str(after[0]).lstrip(), *after[1:])),
            )
            return _Relative("that", evolve(test, rest=rest).words, open=True, is_subject=False)
    return None if many or not uses else _Relative(_SUCH_THAT, test.words, open=True)
