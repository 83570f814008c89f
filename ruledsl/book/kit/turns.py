"""Works out the tracks of turns, with what arrives on each, and the track of phases."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruledsl import limits
from ruledsl.book.kit.components import Side, Stop, Track
from ruledsl.book.kit.stats import Stats
from ruledsl.model.clock import Stage
from ruledsl.model.expressions import Apply, Constant
from ruledsl.model.ruleset import Ruleset
from ruledsl.model.scenarios import Scenario
from ruledsl.model.walk import find
from ruledsl.prose import armies, terse
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import plain
from ruledsl.prose.words import capitalised

_OPEN_ENDED = 20  # turns, for a game that has no fixed length


def are_counted(ruleset: Ruleset) -> bool:
    """A game that is simply played until somebody wins needs no track of its turns."""
    if not ruleset.scenarios or any(each.length for each in ruleset.scenarios):
        return True
    calls = find([ruleset.clock, *ruleset.events.values(), *ruleset.values.values()], Apply)
    return any(each.function == "turn number" for each in calls)


def tracks(stats: Stats) -> Iterator[Track]:
    """Scenarios whose turns are alike share a track."""
    scope, voice, clock = stats.scope, stats.scope.voice, stats.scope.ruleset.clock
    alike: dict[tuple[Stop, ...], list[str]] = {}
    for scenario in scope.ruleset.scenarios or [Scenario("")]:
        alike.setdefault(tuple(_turns(stats, scenario)), []).append(scenario.title)
    for stops, titles in alike.items() if are_counted(scope.ruleset) else ():
        names = plain(voice.listed([(voice.name(each, "heading"),) for each in titles if each]))
        title = voice.label("kit turns of", "Turns: {scenarios}", scenarios=names)
        yield Track(title if alike.keys() - {stops} else voice.label("kit turns", "Turns"), stops)
    if clock.phases[1:]:
        if clock.set_up:
            yield Track(voice.label("kit set-up phases", "Before the first turn"), _phases(scope, clock.set_up), False)
        yield Track(voice.label("kit phases", "The phases of each turn"), _phases(scope, clock.stages), False)


def _turns(stats: Stats, scenario: Scenario) -> Iterator[Stop]:
    """A very long game has boxes only for its first turns, its arrivals and its end."""
    scope, voice = stats.scope, stats.scope.voice
    events: dict[int, list[tuple[Side | None, str]]] = {}
    for force in (each for each in scenario.forces if each.turn):
        what = plain(armies.force(scope, force))
        if force.place:
            place = armies.place(scope, force.place, scope.ruleset.map(scenario.map))
            what = voice.label("kit arrival", "{force} at {place}", force=what, place=place)
        events.setdefault(force.turn or 0, []).append((stats.sides.get(force.side), capitalised(what)))
    if scenario.length:
        events.setdefault(scenario.length, []).append((None, voice.label("kit last turn", "Last turn")))
    count = min(scenario.length or max([_OPEN_ENDED, *events]), limits.KIT_TURNS)
    return (Stop(str(turn), tuple(events.get(turn, ()))) for turn in sorted({*range(1, count + 1), *events}))


def _phases(scope: Scope, stages: Sequence[Stage]) -> tuple[Stop, ...]:
    """The first phase of a stage says how that stage is played."""
    stops, told = [], set[int]()
    for path in (path for stage in stages for path in stage.paths() if not path[-1].parts and path[-1].name):
        lines = tuple((None, _manner(scope, each)) for each in path if each.manner and id(each) not in told)
        told.update(map(id, path))
        stops.append(Stop(capitalised(terse.stage(scope, path[-1].name or "")), lines))
    return tuple(stops)


def _manner(scope: Scope, stage: Stage) -> str:
    voice = scope.voice
    names = [path[-1].name for path in stage.paths() if not path[-1].parts and path[-1].name]
    if stage.manner == "one side" and isinstance(stage.side, Constant):
        return voice.label("kit only side", "Only {side}", side=terse.constant(scope, stage.side))
    how = {
        "each side": voice.label("kit each side", "Each side in turn"),
        "alternate": voice.label("kit alternate", "Sides alternate"),
        "one side": voice.label("kit one side", "One side only"),
        "at once": voice.label("kit at once", "All sides at once"),
        "repeat": voice.label("kit repeat", "Repeated"),
        "if": voice.label("kit if", "Not in every turn"),
    }[stage.manner or ""]
    if names[1:] and stage.manner in ("each side", "alternate", "repeat"):
        first, last = (terse.stage(scope, each) for each in (names[0], names[-1]))
        return voice.label("kit through", "{how}, from {first} to {last}", how=how, first=first, last=last)
    return how
