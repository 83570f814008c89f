"""Describes a worked example from its run: the starting position, then each action and its result."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from ruledsl.book.cast import Cast, cast, with_place_names
from ruledsl.book.narration import actions, expectations, flow, scene, sequel
from ruledsl.book.narration.bearing import bearing
from ruledsl.book.narration.story import Story
from ruledsl.book.outcomes import AttributeKey, changed_key
from ruledsl.model import examples as ck
from ruledsl.model import types as ty
from ruledsl.model.ruleset import END_PHASE, END_TURN
from ruledsl.prose import amounts, attributes
from ruledsl.prose.draft import Cite, Draft, Line, Sentences, say
from ruledsl.prose.editing import edit
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Block, Emphasis
from ruledsl.testing.runs import Plain, Played, Run

_SETUP = ck.Place | ck.Edit | ck.EditTerrain | ck.SetClock
# With this many actions that change one number, the example is shown as a table of its running total.
_MIN_TABLE_ROWS = 5


def tell(scope: Scope, run: Run, earlier: Sequence[Run], *, is_prelude: bool = False) -> tuple[Block, ...]:
    """One that `is_prelude` leads up to actions that it does not have, so its scene is given in full."""
    pieces = with_place_names(cast(scope, run), run.example)
    played, lines = run.played, []
    if base := base_example(run, earlier):
        played = played[len(base.played) :]
        lines = [Line(say("this follows on from the example {}", Emphasis((base.example.title,))))]
    elif played and isinstance(begin := played[0].step, ck.Begin):
        played, lines = played[1:], _describe_start(pieces, begin, played[0].results, played[1:])
    elif run.example.map and scope.ruleset.maps[1:]:
        lines = [Line(say("this is played on the map {}", Emphasis((run.example.map,))))]
    passages, decisive, done = [lines], bearing(scope.ruleset, () if is_prelude else played), list[Plain]()
    # A fact is described when an action asks for it.
    shown = (each for each in played if not isinstance(each.step, ck.Suppose))
    for is_setup, group in groupby(shown, lambda each: isinstance(each.step, _SETUP)):
        steps = list(group)
        if is_setup:
            is_later = bool(done) or played != run.played
            passages.append(scene.describe(pieces, [each.step for each in steps], decisive, is_later=is_later))
        else:
            passages += _describe_play(pieces, steps, done)
    paragraphs = flow.paragraphs(passages)
    if run.failure:
        notice = "The example stops here, because the rules do not give what its author expected."
        paragraphs.append([Line((Emphasis((notice,)),))])
    english = tuple(block for each in paragraphs for block in edit(each, scope.numbers))
    return scope.translator.generated(scope, run, "", english) if english else ()


def _describe_start(pieces: Cast, step: ck.Begin, results: Sequence[Plain], later: Sequence[Played]) -> list[Line]:
    """What happens at the start is told only if the example decides it, and the time only if it keeps that."""
    set_up = takewhile(lambda each: isinstance(each.step, _SETUP | ck.Suppose), later)
    keeps_time = not any(isinstance(each.step, ck.SetClock) for each in set_up)
    lines = [Line(say("a game of {}{} begins", Emphasis((step.scenario,)), Cite((step.scenario,))))]
    for result in results:
        is_told = step.dice or step.answers or result["status"] != "done"
        clock = [each for each in result["steps"] if each["step"] == "clock" and keeps_time][-1:]
        start = {"step": "start", "args": {}}  # a sequel is what follows its first step
        lines += sequel.describe(Story(pieces, {**result, "steps": [start, *(result["steps"] if is_told else clock)]}))
    return lines


def base_example(run: Run, earlier: Sequence[Run]) -> Run | None:
    """The earlier example that `run` continues, whose steps are not repeated."""
    return max((each for each in earlier if _continues(run, each)), key=lambda each: len(each.played), default=None)


def _continues(run: Run, base: Run) -> bool:
    count = len(base.example.spans)
    return not base.failure and 0 < count <= len(run.played) and run.example.spans[:count] == base.example.spans


def _describe_play(pieces: Cast, steps: Sequence[Played], done: list[Plain]) -> Iterator[list[Line]]:
    """A passage for each action, or one table for many that all change one number. `done` gathers the results."""
    key = _running_total_key(pieces, [result for each in steps for result in each.results])
    taken: list[actions.Action] = []
    remarks: dict[int, list[Line]] = {}  # by the number of actions before them
    for at, played in enumerate(steps):
        following = list(takewhile(lambda each: not isinstance(each.step, ck.Do), steps[at + 1 :]))
        if isinstance(played.step, ck.Expect):
            remarks.setdefault(len(taken), []).extend(expectations.describe(pieces, played, done))
        for result in played.results:
            assert isinstance(played.step, ck.Do)
            readings = following[0].readings if following else {}
            lasting = (each for own in done for each in own["steps"] if "until" in each)
            expected, announced = expectations.looked_at(following), frozenset(map(changed_key, lasting))
            is_quiet = any(isinstance(each.step, ck.Do) for each in steps[at + 1 :]) and _only_passes(result, done)
            taken.append(actions.Action(pieces, played.step, result, readings, expected, announced, key, is_quiet))
            done.append(result)
    yield remarks.get(0, [])
    told, count = [], 0
    for run, lines in actions.runs(taken):
        later = [line for at in range(len(run)) for line in remarks.get(count + at + 1, ())]
        count += len(run)
        told.append((run, [*flow.joined(lines), *later]))
    yield from [[_running_totals(pieces, key, told)]] if key else (lines for _, lines in told)


def _only_passes(result: Plain, earlier: Sequence[Plain]) -> bool:
    """Whether the clock only goes on to another side, in the same phase as before."""
    clocks = [[each for each in own["steps"] if each["step"] == "clock"][-1:] for own in (*earlier, result)]
    times = [(each["turn"], each.get("phase")) for last in clocks for each in last]
    is_own = result["steps"][0]["event"] not in (END_PHASE, END_TURN)
    return is_own and bool(clocks[-1]) and len(set(times[-2:])) == 1


def _running_total_key(pieces: Cast, results: list[Plain]) -> AttributeKey | None:
    counts: Counter[AttributeKey] = Counter()
    for result in (each for each in results if each["status"] == "done"):
        for piece, name in dict.fromkeys(map(changed_key, result["effects"])):
            attribute = pieces.attribute(piece, name)
            counts[piece, name] += bool(attribute and isinstance(attribute.type, ty.Number))
    return next((key for key, count in counts.most_common(1) if count >= _MIN_TABLE_ROWS), None)


def _running_totals(pieces: Cast, key: AttributeKey, told: list[tuple[list[actions.Action], list[Line]]]) -> Line:
    attribute = pieces.attribute(*key)
    assert attribute

    def changes(run: list[actions.Action]) -> list[Plain]:
        effects = (effect for each in run if each.result["status"] == "done" for effect in each.result["effects"])
        return [effect for effect in effects if changed_key(effect) == key]

    total = start = next(effect for run, _ in told for effect in changes(run))["from"]
    rows: list[tuple[Draft, ...]] = [(("what happens",), (attribute.name,))]
    unit = amounts.unit_of(attribute.type)
    type = ty.FRACTION if unit and unit in attribute.name.split() else attribute.type  # the heading has the unit
    for run, lines in told:
        total = changes(run)[-1]["to"] if changes(run) else total
        rows.append(((Sentences(tuple(lines)),), pieces.noun(type, total).words))
    subject = attributes.noun(pieces.scope, pieces.named(key[0]), attribute)
    actors = {next(iter(each.result["steps"][0]["args"].values()), None) == key[0] for run, _ in told for each in run}
    is_evident = actors == {True} and not pieces.number(type, start)
    lead = say("the last column follows {}, starting from {}", subject, pieces.noun(attribute.type, start))
    return Line(() if is_evident else lead, rows=tuple(rows))
