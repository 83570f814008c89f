"""Writes the entry of a scenario: its map, sides and length, its order of battle, and the facts that it settles."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import evolve

from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.boards import Map
from ruledsl.model.cases import React
from ruledsl.model.clock import GAME_ENDS
from ruledsl.model.scenarios import Force, Scenario, in_scenario
from ruledsl.prose import armies, terse, values
from ruledsl.prose.editing import capital, edit
from ruledsl.prose.printed import list_key
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import (
    Block,
    Chart,
    Emphasis,
    Items,
    Paragraph,
    Phrase,
    rule_link,
    run_in,
    whole,
)
from ruledsl.prose.voice import Voice


def passage(scope: Scope, scenario: Scenario) -> tuple[Block, ...]:
    voice, forces = scope.voice, scenario.forces
    sentences = [*_setting(scope, scenario), *_length(scope, scenario)]
    opening: list[Block] = []
    if formulas := tuple((Paragraph((each,)),) for each in _formulas(scope, scenario)):
        lead = voice.stock("scenario formulas", "This scenario settles the following:")
        opening, sentences = [Paragraph((*sentences, lead)), Items(formulas)], []
    if scenario.armies or any(not each.turn for each in forces):
        sentences.append(voice.stock("scenario forces", "Set out these forces."))
    elif not (opening or sentences or forces):
        sentences.append(voice.stock("bare scenario", "This scenario adds no forces, and has no fixed length."))
    if any(each.turn for each in forces):
        sentences.append(arrival(voice))
    listed, charts = [], []
    for side in (*scope.ruleset.clock.sides, None):
        own = sorted((each for each in forces if each.side == side), key=lambda each: each.turn or 0)
        parts = list(_brought(scope, scenario, side))
        if any(each.place or each.turn for each in own):
            charts.append(_order_of_battle(scope, side, own, scope.ruleset.map(scenario.map)))
        else:
            parts += (armies.force(scope, each) for each in own)
        if parts:
            listed.append((_holder(voice, side), capital(voice.listed(parts))))
    opening += [Paragraph(tuple(sentences))] if sentences else []
    head = capital(voice.stock("side", "side")), capital(voice.stock("forces", "forces"))
    return *opening, *([Chart(head, tuple(listed))] if listed else []), *charts


def arrival(voice: Voice) -> Phrase:
    return voice.stock("scenario arrivals", "Reinforcements arrive at the very start of the turn that is given.")


def _setting(scope: Scope, scenario: Scenario) -> Iterator[Phrase]:
    voice, ruleset = scope.voice, scope.ruleset
    if scenario.map and ruleset.maps[1:]:
        title = (Emphasis((voice.name(scenario.map, "heading"),)),)
        yield voice.stock("scenario map", "Play on the map {title}.", title=title)
    if scenario.sides and scenario.sides != ruleset.clock.sides:
        sides = voice.listed([(voice.name(each),) for each in scenario.sides])
        yield voice.stock("scenario sides", "This scenario is for {sides} only.", sides=sides)


def _always_decides(body: st.Body) -> bool:
    """Whether every path through it names a winner, or a draw."""
    wins = (each for each in body if isinstance(each, st.Win))
    tests = (each for each in body if isinstance(each, st.If))
    is_decided = any(not (each.winner and isinstance(each.winner.type, ty.Maybe)) for each in wins)
    return is_decided or any(_always_decides(each.then) and _always_decides(each.otherwise) for each in tests)


def _is_decided_at_the_end(scope: Scope, scenario: Scenario) -> bool:
    ending = scope.ruleset.events.get(GAME_ENDS)
    cases = (each for each in (ending.reactions if ending else ()) if not each.beaten_by)
    sure = (each.outcome for each in cases if each.condition in (None, in_scenario(scenario.title)))
    return any(isinstance(each, React) and _always_decides(each.body) for each in sure)


def _length(scope: Scope, scenario: Scenario) -> Iterator[Phrase]:
    """It speaks of a draw only if the rules may leave the game undecided."""
    voice = scope.voice
    if scenario.length and _is_decided_at_the_end(scope, scenario):
        yield voice.stock(
            "scenario turns",
            "The game lasts {turns, plural, one {# turn} other {# turns}}.",
            turns=whole(scenario.length),
        )
    elif scenario.length:
        yield voice.stock(
            "scenario length",
            "The game ends after {turns, plural, one {# turn} other {# turns}}, and is a draw if nobody wins.",
            turns=whole(scenario.length),
        )


def _formulas(scope: Scope, scenario: Scenario) -> Iterator[Phrase]:
    for fact in scope.ruleset.facts.values():
        if formula := dict(fact.formulas).get(scenario.title):
            english = run_in(edit(values.formula(scope, fact, formula), scope.numbers))
            yield scope.translator.phrase(scope, (fact, formula), f"in {scenario.title}", english)


def _holder(voice: Voice, side: str | None) -> Phrase:
    return capital((voice.name(side),) if side else voice.stock("nobody's pieces", "no side"))


def _brought(scope: Scope, scenario: Scenario, side: str | None) -> Iterator[Phrase]:
    voice = scope.voice
    for army in (each for each in scenario.armies if each.side == side):
        title: Phrase = (Emphasis((voice.name(army.title, "heading"),)),)
        if number := scope.numbers.get(list_key(army.title)):
            title = voice.stock("bracketed", "{text} ({detail})", text=title, detail=(rule_link(number),))
        yield voice.stock("an army list", "an army list, such as {title}", title=title)


def _order_of_battle(scope: Scope, side: str | None, forces: Sequence[Force], map: Map | None) -> Chart:
    """Single pieces that differ only in their places share a row. A column that would be empty is left out."""
    voice, rows = scope.voice, []
    for _, run in groupby(
        forces, lambda each: evolve(each, place=None) if each.count == 1 and each.place else id(each)
    ):
        alike = list(run)
        first, places = alike[0], [armies.place(scope, each.place, map) for each in alike if each.place]
        what = armies.force(scope, evolve(first, count=sum(each.count for each in alike)))
        when = voice.stock("turn of arrival", "turn {turn}", turn=whole(first.turn)) if first.turn else ()
        where = voice.stock("one in each", "one each: {places}", places=voice.listed(places)) if places[1:] else ()
        rows.append((what, where or next(iter(places), ()), when))
    head = _holder(voice, side), voice.stock("where", "where"), voice.stock("when it arrives", "when")
    blanks = (), (terse.DASH,), voice.stock("from the start", "start")
    kept = [at for at in range(len(head)) if any(row[at] for row in rows)]
    cells = (tuple(capital(row[at] or blanks[at]) for at in kept) for row in rows)
    return Chart(tuple(capital(head[at]) for at in kept), tuple(cells))
