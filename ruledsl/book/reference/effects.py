"""Writes what steps do as a few words, in any language: `occupants killed`, `strength −1`, `morale test`."""

from __future__ import annotations

from functools import partial

from attrs import evolve

from ruledsl.book.reference import conditions
from ruledsl.book.reference.formulas import Terms, Unsaid, amount, attempt, signed
from ruledsl.book.reference.pointers import MORE, in_order, listed, marked, named, see_the_rule
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.prose import piles
from ruledsl.prose.printed import reacting_rules
from ruledsl.prose.scope import unwrapped
from ruledsl.prose.text import Phrase

_MOST_STEPS = 3


def effects(terms: Terms, body: st.Body) -> Phrase:
    """A mark follows if any step is left out, or is done to more or less than it seems."""
    found, is_whole = _steps(terms, body)
    if not body:
        return terms.scope.voice.stock("no effect", "no effect")
    is_whole &= len(found) <= _MOST_STEPS
    text = listed(found[:_MOST_STEPS])
    return text if is_whole else marked(text) if found else see_the_rule(terms.scope)


def branches(terms: Terms, test: Phrase, step: st.If) -> Phrase:
    """`test → this; otherwise that`"""
    return _or_else(terms, (*test, " →\xa0", *effects(terms, step.then)), step)


def _or_else(terms: Terms, first: Phrase, step: st.If) -> Phrase:
    if not step.otherwise:
        return first
    second = effects(terms, step.otherwise)
    return terms.scope.voice.stock("sheet otherwise", "{first}; otherwise {second}", first=first, second=second)


def _steps(terms: Terms, body: st.Body) -> tuple[list[Phrase], bool]:
    found, is_whole = list[Phrase](), True
    for step in body:
        if isinstance(step, st.Simultaneously):
            inner, is_inner_whole = _steps(terms, step.body)
            found, is_whole = found + inner, is_whole and is_inner_whole
        elif isinstance(step, st.ForEach | st.Pick):
            inner, is_inner_whole = _steps(terms.about(step.query.variable), step.body)
            if inner and (whom := attempt(partial(_whom, terms, step))):
                inner = [
                    terms.scope.voice.stock("glossed", "{first}: {second}", first=whom, second=inner[0]),
                    *inner[1:],
                ]
            else:
                is_inner_whole = False
            found, is_whole = found + inner, is_whole and is_inner_whole
        elif words := _step(terms, step):
            found.append(words)
        else:
            is_whole = False
    return found, is_whole


def _whom(terms: Terms, step: st.ForEach | st.Pick) -> Phrase:
    """Only all of a set that has a name, or one of it that a player chooses."""
    query, voice = step.query, terms.scope.voice
    if not query.source or query.condition or query.extreme:
        raise Unsaid
    if isinstance(step, st.ForEach):
        return voice.stock("sheet each of", "each of {items}", items=amount(terms, query.source))
    if step.otherwise or not step.chooser:
        raise Unsaid
    return voice.stock("sheet one of", "one of {items}", items=amount(terms, query.source))


def _step(terms: Terms, step: st.Statement) -> Phrase:
    scope, voice = terms.scope, terms.scope.voice
    match step:
        case st.Raise() if step.event in scope.numbers:
            return named(scope, step.event)
        case st.Raise() if rules := in_order(scope, reacting_rules(scope.ruleset.events[step.event])):
            return listed(dict.fromkeys(named(scope, each) for each in rules))
        case st.Change() if not piles.is_order(step.attribute):
            return attempt(lambda: (*_change(terms, step), *([MORE] if step.duration else [])))
        case st.Remove():
            removed = voice.stock("sheet removed", "removed")
            return attempt(lambda: _said_of(evolve(terms, actor=None), step.subject, removed))
        case st.Halt():
            return voice.stock("sheet stop", "stop")
        case st.Win(winner=None):
            return voice.stock("sheet draw", "a draw")
        case st.Win(winner=ex.Constant() as winner):
            return voice.stock("sheet wins", "win for {side}", side=amount(terms, winner))
        case st.If() if test := conditions.brief(terms, conditions.requirements(step.condition)):
            then = voice.stock("sheet if then", "if {test}, {then}", test=test, then=effects(terms, step.then))
            return attempt(lambda: ("(", *_or_else(terms, then, step), ")"), 70)
    return ()


def _said_of(terms: Terms, subject: ex.Expression, state: Phrase) -> Phrase:
    owner = terms.owner(subject)
    return terms.scope.voice.stock("sheet state", "{owner} {state}", owner=owner, state=state) if owner else state


def _change(terms: Terms, step: st.Change) -> Phrase:
    voice, value, type = terms.scope.voice, unwrapped(step.value), ty.single(step.attribute.type)
    name = voice.name(step.attribute.name)
    if step.operation == "add" and any(
        cost.remaining and cost.purse == step.attribute for each in terms.scope.ruleset.actions for cost in each.costs
    ):
        return _said_of(terms, step.subject, voice.stock("sheet pays", "pays {price}", price=amount(terms, value)))
    if isinstance(type, ty.Number):
        sign = {"add": "+", "subtract": "-"}.get(step.operation)
        return (
            *terms.owned(step.subject, name),
            " ",
            *(signed(terms, sign, value) if sign else ("= ", *amount(terms, value))),
        )
    if not (isinstance(value, ex.Constant) and value.value is not None):
        raise Unsaid
    if isinstance(type, ty.YesNo):
        return conditions.flag(terms, step.subject, step.attribute, bool(value.value))
    if not isinstance(type, ty.Enumeration) or type.name == "side":
        raise Unsaid
    state, holds = amount(terms, value), step.operation != "subtract"
    if conditions.are_things(terms, ex.Read(step.attribute.type, step.subject, step.attribute)):
        return conditions.having(terms, step.subject, [state], holds)
    return _said_of(terms, step.subject, state if holds else voice.stock("sheet not", "not {state}", state=state))
