"""Handles the author's own text: prose with emphasis, and `says` lines split into subject, verb and the rest."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from itertools import pairwise

from attrs import evolve

from ruledsl.english import with_article
from ruledsl.model import expressions as ex
from ruledsl.model.constants import fold
from ruledsl.model.text import Figure, Mention, Slot, Text
from ruledsl.prose import words
from ruledsl.prose.clauses import Clause
from ruledsl.prose.draft import Draft, Noun, Token
from ruledsl.prose.editing import edit_phrase
from ruledsl.prose.scope import Scope
from ruledsl.prose.templates import emphasised
from ruledsl.prose.text import Numeral, Phrase

_COUNTED = re.compile(r" ((?:[a-z]+ )?[a-z]+s)\b(?= (?:from|on|in|to|at)\b|$)")
_ADJUNCT = re.compile(r",? (at|to|with|by|from|using|for|towards?|as|against|on|in)( the)? $")

Slots = Mapping[str, Noun]


def prose(scope: Scope, text: Text) -> Phrase:
    """An author's paragraph, in the book's language."""
    return scope.translator.authored(scope, text, as_written(scope, text))


def as_written(scope: Scope, text: Text) -> Phrase:
    """A paragraph, in which stars mark emphasis."""
    return emphasised(edit_phrase(fill(scope, text, {}), scope.numbers))


def fill(scope: Scope, text: Text, nouns: Slots) -> Draft:
    tokens: list[Token] = []
    for part in _agreeing(_adapt_to_slots(text, nouns), nouns):
        if isinstance(part, Slot):
            tokens += _with_article(nouns[part.name]) if part.indefinite else nouns[part.name].words
        elif isinstance(part, Figure):
            tokens += scope.noun(part.expression).words
        elif isinstance(part, Mention):
            tokens += _mention(scope, part.name)
        elif part.startswith(("'s ", "’s ")) and (owner := Noun(tuple(tokens[-1:])).referent):
            tokens[-1:] = (evolve(owner, possessive=True), part[2:])
        else:
            tokens.append(part)
    return tuple(tokens)


def _agreeing(text: Text, nouns: Slots) -> Text:
    """`{count} hull hits` suits a number other than 1."""
    parts = list(text)
    for at, (slot, after) in enumerate(pairwise(text)):
        if not (at and isinstance(slot, Slot) and isinstance(after, str)):
            continue
        if not ((things := _COUNTED.match(after)) and words.is_plural(things[1])):
            continue
        noun, rest = nouns[slot.name], after[things.end() :]
        if isinstance(first := noun.words[0], Numeral) and first.figures == "1" and not (noun.words[1:] or first.unit):
            parts[at + 1] = f" {words.one_of(things[1])}{rest}"
        elif noun.referent and noun.referent.form == "a" and noun.referent.thing.role.startswith("number of "):
            parts[at : at + 2] = "a number of", after
    return tuple(parts)


def _adapt_to_slots(text: Text, nouns: Slots) -> Text:
    """`at speed {speed}` suits a number. If a noun phrase fills the slot, the words around it are adjusted."""
    parts: list[str | Slot | Figure | Mention] = ["", *text, ""]
    for index, slot in enumerate(parts):
        before, after = parts[index - 1], parts[(index + 1) % len(parts)]
        if not (isinstance(slot, Slot) and isinstance(before, str) and isinstance(after, str)) or "it" in nouns:
            continue
        noun, name = nouns[slot.name], slot.name.split()[-1]
        if name not in before + after or name in words.PREPOSITIONS:
            continue
        if noun.referent.thing.is_piece if noun.referent else not str(noun.words[0]).startswith("the "):
            continue
        is_indefinite, word = noun.referent is not None and noun.referent.form == "a", re.escape(name)
        is_named = noun.referent is not None and noun.referent.thing.role.endswith(name)
        if found := re.match(rf" {word}\b", after):
            parts[index + 1] = after[found.end() :]
        elif (found := re.search(rf"\ban? {word} $", before)) and (head := re.match(r" (\w+)", after)):
            parts[index - 1] = f"{before[: found.start()]}{with_article(head[1])} of "
            parts[index : index + 2] = (
                f"a given {name}" if is_indefinite else f"that {name}" if is_named else slot,
                after[head.end() :],
            )
        elif found := re.search(rf"\b(an? {word} of|{word}) $", before):
            parts[index - 1] = before[: found.start()] + ("" if is_named else f"{with_article(name)} of ")
            parts[index] = f"a given {name}" if is_indefinite and slot.name == name else slot
    return tuple(part for part in parts if part != "")


def _with_article(noun: Noun) -> Draft:
    """Only a bare name needs an article: a variable or a piece has its own."""
    first = noun.words[0]
    if isinstance(first, str) and len(noun.words) == 1 and first.split()[0] not in words.DETERMINERS:
        return (words.indefinite(first),)
    return noun.words


def _mention(scope: Scope, name: str) -> Draft:
    value = scope.ruleset.values.get(name)
    consult = ex.Consult(value.type, "value", name, ()) if value and not value.parameters else None
    if consult and (fixed := fold(consult, scope.ruleset.values)):
        return scope.noun(fixed).words
    return (name,) if name in scope.shared.unlinked else scope.cite(name)


def slots(text: Text) -> list[str]:
    return [part.name for part in text if isinstance(part, Slot)]


def as_noun(scope: Scope, text: Text, nouns: Slots) -> Noun:
    opening = text[0].split() if text and isinstance(text[0], str) else []
    head = re.split(r" (?:that|which) ", " ".join(opening))[0]
    return Noun(fill(scope, _no_full_stop(text), nouns), bool(head) and words.is_plural(head), heavy=bool(slots(text)))


def as_clause(scope: Scope, text: Text, nouns: Slots) -> Clause:
    """If no verb is found, the whole text becomes the subject of a verbless clause."""
    text = _no_full_stop(text)
    if not (found := _find_verb(text)):
        return Clause(Noun(fill(scope, text, nouns)))
    index, start, end = found
    part = text[index]
    assert isinstance(part, str)
    before = tuple(each for each in (*text[:index], part[:start].rstrip()) if each != "")
    after = tuple(each for each in (part[end:].lstrip(" "), *text[index + 1 :]) if each != "")
    subject = Noun(fill(scope, before, nouns))
    if len(before) == 1 and isinstance(before[0], Slot):
        subject = nouns[before[0].name]
    return Clause(subject, part[start:end], fill(scope, after, nouns))


def in_the_singular(text: Text) -> Text:
    """`{ships} attack {port}` as `{ships} attacks {port}`. A clause holds its verb so, and agrees it when printed."""
    rest = text[1] if text[1:] else None
    if not (isinstance(rest, str) and (found := re.match(r" ([a-z]+)\b(?![’'-])", rest))):
        return text
    verb = found[1]
    if words.is_finite_verb(verb) or verb in words.PREPOSITIONS | words.ADVERBS or verb.endswith(("ed", "ther")):
        return text
    return text[0], f" {words.third_person(verb)}{rest[found.end() :]}", *text[2:]


def _no_full_stop(text: Text) -> Text:
    last = text[-1] if text else None
    return (*text[:-1], last.removesuffix(".")) if isinstance(last, str) and text != (".",) else text


def _find_verb(text: Text) -> tuple[int, int, int] | None:
    """The index of the part with the main verb, and the verb's span. Right after a slot, it cannot be a noun."""
    found = [
        (index, word)
        for index, part in enumerate(text)
        if isinstance(part, str)
        for word in re.finditer(r"(?<![\w'’-])[^\W\d]+(?![\w'’,-])", part)
    ]
    previous = ""
    for position, (index, word) in enumerate(found):
        follows_slot = index > 0 and word.start() == 1
        if word[0] in ("that", "which", "who", "whose") or (follows_slot and words.is_participle(word[0])):
            return None
        is_auxiliary = word[0] in words.AUXILIARIES or word[0] in ("has", "have")
        is_noun = not follows_slot and (position == 0 or previous in words.DETERMINERS | words.PREPOSITIONS)
        next_word = found[position + 1][1][0] if position + 1 < len(found) else ""
        is_subject = not follows_slot and next_word in words.AUXILIARIES
        if is_auxiliary or (words.is_finite_verb(word[0]) and not is_noun and not is_subject):
            has_subject = index > 0 or word.start() > 1
            follows_adverb = previous in words.ADVERBS or previous.endswith("ly")
            return (index, *word.span()) if has_subject and not follows_adverb else None
        previous = word[0]
    return None


def without_slots(text: Text, unwanted: Collection[str]) -> Text:
    """`{a} throws a stone at {b}` without `b` is `{a} throws a stone`. Only trailing adjuncts can be dropped."""
    parts = list(_no_full_stop(text))
    parts = parts[:-1] if parts and parts[-1] == "" else parts
    for index in range(len(parts) - 1, 1, -1):
        if index >= len(parts):
            continue
        slot, before, after = parts[index], parts[index - 1], parts[index + 1 : index + 2]
        is_last = not after or (isinstance(after[0], str) and _ADJUNCT.fullmatch(after[0]))
        if isinstance(slot, Slot) and slot.name in unwanted and isinstance(before, str) and is_last:
            if slot.name not in words.PREPOSITIONS:
                before = re.sub(rf"\b(an? )?{re.escape(slot.name)} (of )?$", "", before)
            found = _ADJUNCT.search(before)
            kept = re.sub(r" (that|which) \w+$", "", before[: found.start()]) if found else ""
            if found and _stands_alone(kept, is_verb=index == 2):
                following = "".join(each for each in after if isinstance(each, str))
                parts[index - 1 : index + 2] = [kept + following] if kept + following else []
    return tuple(parts)


def without_origin(text: Text, origin: str) -> Text:
    """`{a} sails from {here} into {b}` without `here` is `{a} sails into {b}`."""
    at = text.index(Slot(origin)) if slots(text).count(origin) == 1 and Slot(origin) in text else 0
    before, after = text[at - 1], text[at + 1] if text[at + 1 :] else ""
    if not (at and isinstance(before, str) and isinstance(after, str) and re.match(r"$| (in|on)?to ", after)):
        return text
    kept, count = re.subn(r" (from|out of) $", "", before)
    return tuple(filter(None, (*text[: at - 1], kept + after, *text[at + 2 :]))) if count else text


def _stands_alone(kept: str, *, is_verb: bool) -> bool:
    """`fires` makes sense without `at {target}`, but `changes` needs its `to {colour}`."""
    *others, last = kept.split() or [""]
    if is_verb and not others:
        return words.base_form(last) in words.INTRANSITIVE
    return last not in words.AUXILIARIES


def without_amount(text: Text, unwanted: Collection[str]) -> Text:
    """`{a} moves {far} through {b}` without `far`: the amount after an intransitive verb is dropped."""
    if len(text) < 3 or not isinstance(verb := text[1], str) or text[2] not in [Slot(name) for name in unwanted]:
        return text
    rest = text[3] if text[3:] else ""
    if words.base_form(verb.strip()) not in words.INTRANSITIVE or not isinstance(rest, str):
        return text
    return (text[0], verb.rstrip() + rest, *text[4:])
