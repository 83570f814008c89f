"""Writes the entry of a scenario: its map, sides and length, its order of battle, and the facts that it settles."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruledsl.model.scenarios import Force, Scenario
from ruledsl.prose import maps, terse, values
from ruledsl.prose.draft import prefixed
from ruledsl.prose.editing import capital, edit
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Block, Chart, Emphasis, Paragraph, Phrase, join_phrases, run_in, whole
from ruledsl.prose.voice import Voice


def passage(scope: Scope, scenario: Scenario, *, in_play: bool = False) -> tuple[Block, ...]:
    """What is needed `in_play` leaves out the set-up."""
    forces = [each for each in scenario.forces if each.turn or not in_play]
    sentences = [*(() if in_play else _setting(scope, scenario)), *_length(scope.voice, scenario)]
    sentences += _formulas(scope, scenario)
    if any(not each.turn for each in forces):
        sentences.append(scope.voice.stock("scenario forces", "Set out these forces."))
    if any(each.turn for each in forces):
        sentences.append(arrival(scope.voice))
    charts = (
        order_of_battle(scope, _holder(scope.voice, side), own)
        for side in (*scope.ruleset.clock.sides, None)
        if (own := sorted((each for each in forces if each.side == side), key=lambda each: each.turn or 0))
    )
    return *([Paragraph(tuple(sentences))] if sentences else []), *charts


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


def _length(voice: Voice, scenario: Scenario) -> Iterator[Phrase]:
    if scenario.length:
        yield voice.stock(
            "scenario length",
            "The game ends after {turns, plural, one {# turn} other {# turns}}, and is a draw if nobody wins.",
            turns=whole(scenario.length),
        )


def _formulas(scope: Scope, scenario: Scenario) -> Iterator[Phrase]:
    for fact in scope.ruleset.facts.values():
        if formula := dict(fact.formulas).get(scenario.title):
            first, *rest = values.formula(scope, fact, formula)
            english = run_in(edit([prefixed(("in this scenario, ",), first), *rest], scope.numbers))
            yield scope.translator.phrase(scope, (fact, formula), f"in {scenario.title}", english)


def _holder(voice: Voice, side: str | None) -> Phrase:
    return (voice.name(side),) if side else voice.stock("nobody's pieces", "no side")


def order_of_battle(scope: Scope, holder: Phrase, forces: Sequence[Force]) -> Chart:
    """A column that would be empty is left out."""
    voice = scope.voice
    columns = [(holder, [_pieces(scope, each) for each in forces])]
    if any(each.place for each in forces):
        places = [terse.constant(scope, each.place) if each.place else (terse.DASH,) for each in forces]
        columns.append((voice.stock("where", "where"), places))
    if any(each.turn for each in forces):
        turns = [
            voice.stock("explain turn", "turn {0}", **{"0": whole(each.turn)})
            if each.turn
            else voice.stock("from the start", "start")
            for each in forces
        ]
        columns.append((voice.stock("when it arrives", "when"), turns))
    rows = zip(*(map(capital, cells) for _, cells in columns), strict=True)
    return Chart(tuple(capital(head) for head, _ in columns), tuple(rows))


def _pieces(scope: Scope, force: Force) -> Phrase:
    voice = scope.voice
    what = terse.counted(scope, force.count, force.kind)
    if force.name:
        what = voice.stock("named piece", "{kind} “{name}”", kind=what, name=voice.name(force.name))
    details = join_phrases([maps.setting(scope, *each) for each in force.settings], "; ")
    return voice.stock("cited", "{title} ({number})", title=what, number=details) if details else what
