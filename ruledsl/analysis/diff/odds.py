"""The odds of each example's rolls, under both rulesets.

Each ruleset plays the example up to the action itself, so a changed default counts too. From there the dice are open.
"""

from __future__ import annotations

from collections import Counter as Tally
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from attrs import evolve

from ruledsl.analysis.diff.findings import Chance, Gamble
from ruledsl.analysis.diff.sides import Side
from ruledsl.diagnostics import Problem
from ruledsl.model import examples as ck
from ruledsl.model.footprint import Footprints
from ruledsl.model.ruleset import END_PHASE, END_TURN
from ruledsl.odds.changes import Change
from ruledsl.odds.results import Distribution
from ruledsl.odds.situations import situation
from ruledsl.python.plain_data import shown
from ruledsl.testing.deadline import run_example
from ruledsl.testing.runs import Plain

if TYPE_CHECKING:
    from ruledsl.odds.counting import Counter

_LIMIT = 1_000_000
_MOST_VALUES = 7  # of one number; more are told as their mean


class _Count(NamedTuple):
    start: Plain
    found: Distribution


def gambles(both: tuple[Side, Side], progress: Callable[[str], None] | None) -> tuple[Gamble, ...]:
    """An action that comes to the same twice in one example is told once."""

    @cache
    def counter(at: int) -> Counter:
        from ruledsl.odds.counting import Counter

        return Counter(both[at].harness, both[at].phrases)

    found, seen = [], set()
    for versions in _examples(both):
        for place in _rolls(both, versions):
            if (shared := tuple(versions[1].steps[: place + 1])) in seen:
                continue
            seen.add(shared)
            if progress:
                progress(f'the odds of "{versions[1].title}"')
            found.append(
                _gamble([_count(counter(at), each, place) for at, each in enumerate(versions)], versions, place)
            )
    return tuple(dict.fromkeys(found))


def _examples(both: tuple[Side, Side]) -> Iterator[tuple[ck.Example, ck.Example]]:
    """Each example as either ruleset reads it. One that a ruleset lacks, or words otherwise, is borrowed."""
    written = [{tuple(span.text for span in each.spans): each for each in side.ruleset.examples} for side in both]
    for text, example in (written[0] | written[1]).items():
        old, new = (own.get(text) for own in written)
        if old and new and len(old.steps) == len(new.steps):
            yield old, new
        elif both[0].scale == 1:
            home = both[bool(new)]
            yield _borrowed(example, home, both[0]), _borrowed(example, home, both[1])


def _borrowed(example: ck.Example, home: Side, side: Side) -> ck.Example:
    def own(step: ck.Step) -> ck.Step:
        action = side.actions.get(home.name(step.action)) if isinstance(step, ck.Do) else None
        return evolve(step, action=action.name) if action and isinstance(step, ck.Do) else step

    return evolve(example, steps=tuple(map(own, example.steps)))


def _rolls(both: tuple[Side, Side], versions: tuple[ck.Example, ck.Example]) -> list[int]:
    """The steps that list dice, and any at which a ruleset now stops to ask for some."""
    places = {at for at, step in enumerate(versions[1].steps) if isinstance(step, ck.Do) and step.dice}
    for side, example in zip(both, versions, strict=True):
        events, footprints = side.ruleset.events, Footprints.within(side.ruleset)
        actions = {step.action for step in example.steps if isinstance(step, ck.Do)}
        if not all(_fits(side, step) for step in example.steps):
            return []
        reached = [*events.values()] if actions & {END_PHASE, END_TURN} else [events[name] for name in actions]
        if example in side.ruleset.examples and footprints.of(reached).rolls:
            played = run_example(side.harness, example).played
            if played and played[-1].results and played[-1].results[-1].get("question", {}).get("kind") == "dice":
                places.add(len(played) - 1)
    return sorted(places)


def _fits(side: Side, step: ck.Step) -> bool:
    if isinstance(step, ck.Do):
        action = side.ruleset.events.get(step.action)
        return action is not None and action.is_action and len(action.parameters) == len(step.arguments)
    if isinstance(step, ck.Edit):
        return any(kind.attribute(step.attribute.name) for kind in side.ruleset.kinds)
    return True


def _count(counter: Counter, example: ck.Example, place: int) -> _Count | str:
    """Or why there is none."""
    from ruledsl.odds.counting import Method

    step, span = example.steps[place], example.spans[place]
    assert isinstance(step, ck.Do)
    odds = ck.Odds(example.title, example.steps[:place], example.spans[:place], actions=((step, span),), span=span)
    try:
        start = situation(counter.harness, odds)
        return _Count(start.game, *counter.count(odds, start, Method(limit=_LIMIT)))
    except Problem as problem:
        return problem.diagnostic.message


def _gamble(counts: list[_Count | str], versions: tuple[ck.Example, ck.Example], place: int) -> Gamble:
    step = versions[1].steps[place]
    assert isinstance(step, ck.Do)
    bare = Gamble(versions[1].title, step.action)
    old, new = counts
    if isinstance(old, str) or isinstance(new, str):
        return evolve(bare, fault=f"Before: {old}" if isinstance(old, str) else f"Now: {new}")
    rows = [row for subject in _subjects(old, new) for row in _rows(subject, _ends(old, subject), _ends(new, subject))]
    outcomes = [Tally({frozenset(key): chance for key, chance in each.found.chances.items()}) for each in (old, new)]
    if not rows and old.start["pieces"] == new.start["pieces"] and outcomes[0] != outcomes[1]:
        # Each thing alone has the same odds, but they go together in another way.
        for key in old.found.chances | new.found.chances:  # type: ignore[operator]
            label = "; ".join(map(str, key)) or "nothing changes"
            rows.append(Chance(label, Fraction(outcomes[0][frozenset(key)]), Fraction(outcomes[1][frozenset(key)])))
    refused = [sum(each.found.refused.values(), Fraction(0)) for each in (old, new)]
    rows += [Chance("an action is refused", refused[0], refused[1])] * (refused[0] != refused[1])
    left = old.found.remainder, new.found.remainder
    return evolve(bare, chances=(*rows, *[Chance("not counted", left[0], left[1])] * bool(rows and any(left))))


def _subjects(*counts: _Count) -> list[Change]:
    """Each attribute that either changes, without its value, and each other change whole."""
    changes = (each for count in counts for key in count.found.chances for each in key if isinstance(each, Change))
    return list(dict.fromkeys(each._replace(value="") if each.attribute else each for each in changes))


def _ends(count: _Count, subject: Change) -> dict[str, Fraction]:
    """The chance of each value that the subject can end with."""
    first = shown(count.start["pieces"].get(subject.owner, {}).get(subject.attribute))
    found: dict[str, Fraction] = {}
    for key, chance in count.found.chances.items():
        changes = {each[:2] if each.attribute else each: each.value for each in key if isinstance(each, Change)}
        if value := changes.get(subject[:2], first) if subject.attribute else changes.get(subject):
            found[value] = found.get(value, Fraction(0)) + chance
    return found


def _rows(subject: Change, old: Mapping[str, Fraction], new: Mapping[str, Fraction]) -> list[Chance]:
    if old == new:
        return []
    values = list({**old, **new})
    try:
        numbers = {value: Fraction(value.partition(" ")[0]) for value in values}
    except ValueError:
        numbers = {}
    if len(numbers) > _MOST_VALUES:
        means = (sum(numbers[each] * own[each] for each in own) / sum(own.values(), Fraction(0)) for own in (old, new))
        return [Chance(f"{subject.subject}, on average", next(means), next(means), is_mean=True)]
    return [
        Chance(str(subject._replace(value=value)), old.get(value, Fraction(0)), new.get(value, Fraction(0)))
        for value in (sorted(values, key=numbers.__getitem__) if numbers else values)
    ]
