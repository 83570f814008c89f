"""Compares the odds of each example's rolls under the two rulesets.

Each ruleset plays the example up to the action, so a changed default counts too. The action's own dice are left open.
"""

from __future__ import annotations

from collections import Counter as Multiset
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from attrs import evolve

from ruledsl.analysis.diff.example_pairs import Versions, pair_examples
from ruledsl.analysis.diff.findings import Chance, OddsComparison
from ruledsl.analysis.diff.runner import stored
from ruledsl.analysis.diff.sides import Side
from ruledsl.diagnostics import Problem
from ruledsl.model import examples as ck
from ruledsl.model.footprint import Footprints
from ruledsl.odds.changes import NOT_IN_PLAY, Change
from ruledsl.odds.results import Distribution
from ruledsl.odds.situations import situation
from ruledsl.python.plain_data import plain, written
from ruledsl.testing.examples import run_example
from ruledsl.testing.runs import Plain
from ruledsl.variants.equivalence import events_of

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
    for versions in pair_examples(both):
        for number in _rolling_actions(both, versions):
            old, new = (_up_to(each, number) for each in versions)
            if (shared := (old.steps, new.steps)) in seen:
                continue
            seen.add(shared)
            if progress:
                progress(f'the odds of "{new.title}"')
            found.append(_compare_counts(_count(both[0], counter(0), old), _count(both[1], counter(1), new), new))
    return tuple(dict.fromkeys(found))


def _actions(steps: Iterable[ck.Step]) -> list[ck.Do]:
    return [step for step in steps if isinstance(step, ck.Do)]


def _up_to(example: ck.Example, number: int) -> ck.Example:
    """The example as far as its action of this number, counted from 0."""
    end = [at for at, step in enumerate(example.steps, 1) if isinstance(step, ck.Do)][number]
    return evolve(example, steps=example.steps[:end], spans=example.spans[:end])


def _rolling_actions(both: tuple[Side, Side], versions: Versions) -> list[int]:
    """The numbers of the actions that list dice, and of any at which a ruleset stops to ask for dice."""
    numbers = {at for at, step in enumerate(_actions(versions[1].steps)) if step.dice}
    for side, example in zip(both, versions, strict=True):
        events, footprints = side.ruleset.events, Footprints.within(side.ruleset)
        actions = {step.action for step in _actions(example.steps)}
        if not all(_fits(side, step) for step in example.steps):
            return []
        reached = [each for name in actions for each in events_of(side.ruleset, events[name])]
        if example in side.ruleset.examples and footprints.of(reached).rolls:
            played = run_example(side.harness, example).played
            if played and played[-1].results and played[-1].results[-1].get("question", {}).get("kind") == "dice":
                numbers.add(len(_actions(each.step for each in played)) - 1)
    return sorted(numbers)


def _fits(side: Side, step: ck.Step) -> bool:
    if isinstance(step, ck.Do):
        action = side.ruleset.events.get(step.action)
        return action is not None and action.is_action and len(action.parameters) == len(step.arguments)
    if isinstance(step, ck.Begin):
        return step.scenario in side.scenarios
    if isinstance(step, ck.Edit):
        return any(kind.attribute(step.attribute.name) for kind in side.ruleset.kinds)
    if isinstance(step, ck.EditTerrain):
        return side.attribute(str(step.site.value), step.attribute.name, None) is not None
    return True


def _count(side: Side, counter: Counter, example: ck.Example) -> _Count | str:
    """The distribution of the example's last action, or the reason that it cannot be computed."""
    from ruledsl.odds.counting import Method  # icepool is needed only if an example rolls dice

    step, span = example.steps[-1], example.spans[-1]
    assert isinstance(step, ck.Do)
    odds = ck.Odds(
        example.title, example.steps[:-1], example.spans[:-1], map=example.map, actions=((step, span),), span=span
    )
    try:
        start = situation(counter.harness, odds)
        return _Count(side, start.game, *counter.count(odds, start, Method(limit=_LIMIT)))
    except Problem as problem:
        return problem.diagnostic.message


def _compare_counts(old: _Count | str, new: _Count | str, example: ck.Example) -> OddsComparison:
    bare = OddsComparison(example.title, _actions(example.steps)[-1].action)
    if isinstance(old, str) or isinstance(new, str):
        return evolve(bare, error=f"Before: {old}" if isinstance(old, str) else f"Now: {new}")
    rows = [row for each in _subjects(old, new) for row in _rows(each, old, new)]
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
    """Each attribute that changes in either distribution, with its value blanked, and each other change as it is.
    Then the absence of each owner, which may have left play before the action."""
    changes = (each for count in counts for key in count.found.chances for each in key if isinstance(each, Change))
    found = [each._replace(value="") if each.attribute else each for each in changes]
    return list(dict.fromkeys([*found, *(Change(each.owner, "", NOT_IN_PLAY) for each in found if each.attribute)]))


def _marginal(count: _Count, subject: Change) -> dict[str, Fraction]:
    """The chance of each value that the subject can end with. A piece that is not in play has no attributes."""
    first = written(count.first(subject))
    was_there = subject.owner in count.start["pieces"] or bool(count.side.site(subject.owner))
    found: dict[str, Fraction] = {}
    for key, chance in count.found.chances.items():
        own = [each for each in key if isinstance(each, Change) and each.owner == subject.owner]
        states = [each.value for each in own if not each.attribute] or [NOT_IN_PLAY] * (not was_there)
        if not subject.attribute:
            value = subject.value if subject.value in states else None
        elif was_there and NOT_IN_PLAY not in states:
            value = next((each.value for each in own if each.attribute == subject.attribute), first)
        else:
            value = None
        if value:
            found[value] = found.get(value, Fraction(0)) + chance
    return found


def _rows(subject: Change, *counts: _Count) -> list[Chance]:
    old, new = (_marginal(each, subject) for each in counts)
    if old == new:
        return []
    values = list({**old, **new})
    try:
        numbers = {value: Fraction(value.partition(" ")[0]) for value in values}
    except ValueError:
        numbers = {}
    if len(numbers) > _MAX_VALUES:
        if not (old and new):  # there is no mean, and another row says that the piece is not in play
            return []
        means = (sum(numbers[each] * own[each] for each in own) / sum(own.values(), Fraction(0)) for own in (old, new))
        may_leave = any(_marginal(each, Change(subject.owner, "", NOT_IN_PLAY)) for each in counts)
        label = f"{subject.subject}, on average{' if in play' * may_leave}"
        return [Chance(label, next(means), next(means), is_mean=True)]
    return [
        Chance(str(subject._replace(value=value)), old.get(value, Fraction(0)), new.get(value, Fraction(0)))
        for value in (sorted(values, key=numbers.__getitem__) if numbers else values)
    ]
