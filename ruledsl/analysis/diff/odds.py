"""Compares the odds of each example's rolls under the two rulesets.

Each ruleset plays the example up to the action, so a changed default counts too. The action's own dice are left open.
"""

from __future__ import annotations

from collections import Counter as Multiset
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from attrs import evolve

from ruledsl.analysis.diff.findings import Chance, OddsComparison
from ruledsl.analysis.diff.runner import stored
from ruledsl.analysis.diff.sides import Side
from ruledsl.diagnostics import Problem
from ruledsl.model import examples as ck
from ruledsl.model.footprint import Footprints
from ruledsl.model.ruleset import END_PHASE, END_TURN
from ruledsl.odds.changes import Change
from ruledsl.odds.results import Distribution
from ruledsl.odds.situations import situation
from ruledsl.python.plain_data import plain, shown
from ruledsl.testing.examples import run_example
from ruledsl.testing.runs import Plain

if TYPE_CHECKING:
    from ruledsl.odds.counting import Counter

_LIMIT = 1_000_000
_MAX_VALUES = 7  # a number with more possible values is reported as its mean


class _Count(NamedTuple):
    side: Side
    start: Plain
    found: Distribution

    def first(self, subject: Change) -> object:
        """What an attribute starts as. A saved game has only the terrain that is not as printed."""
        if (own := self.start["pieces"].get(subject.owner)) or not self.side.site(subject.owner):
            return (own or {}).get(subject.attribute)
        game = self.side.harness.module._TestGame.from_dict(self.start)
        found = stored(self.side, game, subject.owner, subject.attribute)
        return found and plain(self.side.ruleset, found[1].type, found[1].value)


def compare_odds(both: tuple[Side, Side], progress: Callable[[str], None] | None) -> tuple[OddsComparison, ...]:
    """An action that gives the same result twice in one example is reported once."""

    @cache
    def counter(at: int) -> Counter:
        from ruledsl.odds.counting import Counter  # icepool is needed only if an example rolls dice

        return Counter(both[at].harness, both[at].phrases)

    found, seen = [], set()
    for versions in _examples(both):
        for index in _rolling_steps(both, versions):
            if (shared := tuple(versions[1].steps[: index + 1])) in seen:
                continue
            seen.add(shared)
            if progress:
                progress(f'the odds of "{versions[1].title}"')
            counts = [_count(both[at], counter(at), each, index) for at, each in enumerate(versions)]
            found.append(_compare_counts(counts, versions, index))
    return tuple(dict.fromkeys(found))


def _examples(both: tuple[Side, Side]) -> Iterator[tuple[ck.Example, ck.Example]]:
    """Each example in its old and new form. One that a ruleset lacks, or words differently, is taken from the other."""
    on_map = ([each for each in side.ruleset.examples if each.map == side.harness.map] for side in both)
    written = [{tuple(span.text for span in each.spans): each for each in own} for own in on_map]
    for text, example in (written[0] | written[1]).items():
        old, new = (own.get(text) for own in written)
        if old and new and len(old.steps) == len(new.steps):
            yield old, new
        elif both[0].scale == 1:
            source = both[bool(new)]
            yield _translated(example, source, both[0]), _translated(example, source, both[1])


def _translated(example: ck.Example, source: Side, side: Side) -> ck.Example:
    def own(step: ck.Step) -> ck.Step:
        action = side.actions.get(source.name(step.action)) if isinstance(step, ck.Do) else None
        return evolve(step, action=action.name) if action and isinstance(step, ck.Do) else step

    return evolve(example, steps=tuple(map(own, example.steps)), map=side.harness.map)


def _rolling_steps(both: tuple[Side, Side], versions: tuple[ck.Example, ck.Example]) -> list[int]:
    """The indexes of the steps that list dice, and of any at which a ruleset stops to ask for dice."""
    indexes = {at for at, step in enumerate(versions[1].steps) if isinstance(step, ck.Do) and step.dice}
    for side, example in zip(both, versions, strict=True):
        events, footprints = side.ruleset.events, Footprints.within(side.ruleset)
        actions = {step.action for step in example.steps if isinstance(step, ck.Do)}
        if not all(_fits(side, step) for step in example.steps):
            return []
        reached = [*events.values()] if actions & {END_PHASE, END_TURN} else [events[name] for name in actions]
        if example in side.ruleset.examples and footprints.of(reached).rolls:
            played = run_example(side.harness, example).played
            if played and played[-1].results and played[-1].results[-1].get("question", {}).get("kind") == "dice":
                indexes.add(len(played) - 1)
    return sorted(indexes)


def _fits(side: Side, step: ck.Step) -> bool:
    if isinstance(step, ck.Do):
        action = side.ruleset.events.get(step.action)
        return action is not None and action.is_action and len(action.parameters) == len(step.arguments)
    if isinstance(step, ck.Edit):
        return any(kind.attribute(step.attribute.name) for kind in side.ruleset.kinds)
    if isinstance(step, ck.EditTerrain):
        return side.attribute(str(step.site.value), step.attribute.name, None) is not None
    return True


def _count(side: Side, counter: Counter, example: ck.Example, index: int) -> _Count | str:
    """The distribution of the action at `index`, or the reason that it cannot be computed."""
    from ruledsl.odds.counting import Method  # icepool is needed only if an example rolls dice

    step, span = example.steps[index], example.spans[index]
    assert isinstance(step, ck.Do)
    odds = ck.Odds(
        example.title, example.steps[:index], example.spans[:index], map=example.map, actions=((step, span),), span=span
    )
    try:
        start = situation(counter.harness, odds)
        return _Count(side, start.game, *counter.count(odds, start, Method(limit=_LIMIT)))
    except Problem as problem:
        return problem.diagnostic.message


def _compare_counts(counts: list[_Count | str], versions: tuple[ck.Example, ck.Example], index: int) -> OddsComparison:
    step = versions[1].steps[index]
    assert isinstance(step, ck.Do)
    bare = OddsComparison(versions[1].title, step.action)
    old, new = counts
    if isinstance(old, str) or isinstance(new, str):
        return evolve(bare, error=f"Before: {old}" if isinstance(old, str) else f"Now: {new}")
    rows = [row for each in _subjects(old, new) for row in _rows(each, _marginal(old, each), _marginal(new, each))]
    outcomes = [Multiset({frozenset(key): chance for key, chance in each.found.chances.items()}) for each in (old, new)]
    start_alike = all(old.start.get(key) == new.start.get(key) for key in ("pieces", "places"))
    if not rows and start_alike and outcomes[0] != outcomes[1]:
        # The marginal distributions are equal, but the joint ones differ.
        for key in old.found.chances | new.found.chances:  # type: ignore[operator]
            label = "; ".join(map(str, key)) or "nothing changes"
            rows.append(Chance(label, Fraction(outcomes[0][frozenset(key)]), Fraction(outcomes[1][frozenset(key)])))
    refused = [sum(each.found.refused.values(), Fraction(0)) for each in (old, new)]
    rows += [Chance("an action is refused", refused[0], refused[1])] * (refused[0] != refused[1])
    left = old.found.remainder, new.found.remainder
    return evolve(bare, chances=(*rows, *[Chance("not counted", left[0], left[1])] * bool(rows and any(left))))


def _subjects(*counts: _Count) -> list[Change]:
    """Each attribute that changes in either distribution, with its value blanked, and each other change as it is."""
    changes = (each for count in counts for key in count.found.chances for each in key if isinstance(each, Change))
    return list(dict.fromkeys(each._replace(value="") if each.attribute else each for each in changes))


def _marginal(count: _Count, subject: Change) -> dict[str, Fraction]:
    """The chance of each value that the subject can end with."""
    first = shown(count.first(subject))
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
    if len(numbers) > _MAX_VALUES:
        means = (sum(numbers[each] * own[each] for each in own) / sum(own.values(), Fraction(0)) for own in (old, new))
        return [Chance(f"{subject.subject}, on average", next(means), next(means), is_mean=True)]
    return [
        Chance(str(subject._replace(value=value)), old.get(value, Fraction(0)), new.get(value, Fraction(0)))
        for value in (sorted(values, key=numbers.__getitem__) if numbers else values)
    ]
