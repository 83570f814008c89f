"""Describes changes to the scenarios and the army lists. Their own rules are compared as any others are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

from ruledsl.analysis.diff.map_pairs import pair_maps
from ruledsl.analysis.diff.pieces import value_text
from ruledsl.analysis.diff.sides import Side
from ruledsl.english import counted, listed
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model.scenarios import Force, Scenario
from ruledsl.prose.words import capitalised
from ruledsl.testing.armies import _weighed

_MAX_SENTENCES = 12  # about the forces of one scenario or list


class _Titled(Protocol):
    @property
    def title(self) -> str: ...


_T = TypeVar("_T", bound=_Titled)


def scenario_changes(old: Side, new: Side) -> tuple[str, ...]:
    return tuple(f"{capitalised(each)}." for each in (*_of_scenarios(old, new), *_of_lists(old, new)))


def _by_title(some: Sequence[_T]) -> dict[str, _T]:
    return {each.title: each for each in some}


def _come_and_gone(before: Mapping[str, object], after: Mapping[str, object], noun: str) -> Iterator[str]:
    yield from (f"the {noun} “{title}” is new" for title in after if title not in before)
    yield from (f"the {noun} “{title}” is gone" for title in before if title not in after)


def _of_scenarios(old: Side, new: Side) -> Iterator[str]:
    before, after = (_by_title(side.ruleset.scenarios) for side in (old, new))
    yield from _come_and_gone(before, after, "scenario")
    for was, now in zip(list(before)[:1], after, strict=False):
        if was != now and was in after:
            yield f"a game is of “{now}” unless another is named (before, “{was}”)"
    for title in (each for each in after if each in before):
        yield from _of_scenario(old, before[title], new, after[title])


def _of_scenario(old: Side, was: Scenario, new: Side, now: Scenario) -> Iterator[str]:
    subject = f"“{now.title}”"
    if (was.map or "", now.map or "") not in [
        (one.title, other.title) for one, other in pair_maps(old.ruleset, new.ruleset)
    ]:
        yield "{} is played on {} (before, {})".format(
            subject, *(f"“{e.map}”" if e.map else "no map" for e in (now, was))
        )
    if (sides := (now.sides or new.ruleset.clock.sides)) != (earlier := was.sides or old.ruleset.clock.sides):
        yield f"{subject} is for {listed(sides) or 'no sides'} (before, {listed(earlier) or 'no sides'})"
    if was.length != now.length:
        lengths = (counted(each.length, "turn") if each.length else "until it is decided" for each in (now, was))
        yield "{} lasts {} (before, {})".format(subject, *lengths)
    brought = [{each.side: f"“{each.title}”" for each in own.armies} for own in (now, was)]
    changes = [
        "{} brings {} (before, {})".format(side, *lists)
        for side in brought[0] | brought[1]
        if len(set(lists := [own.get(side, "no list") for own in brought])) > 1
    ]
    changes += _of_forces(old, was.forces, new, now.forces)
    yield from (f"in {subject}, {each}" for each in changes)
    if not changes and placed(old, was.pieces) != placed(new, now.pieces):
        yield f"{subject} starts with other pieces, or with them in another order"


def _of_lists(old: Side, new: Side) -> Iterator[str]:
    before, after = (_by_title(side.ruleset.army_lists) for side in (old, new))
    yield from _come_and_gone(before, after, "army list")
    for title in (each for each in after if each in before):
        changes = _of_forces(old, before[title].forces, new, after[title].forces)
        yield from (f"in the army list “{title}”, {each}" for each in changes)
        theirs, ours = dict(before[title].pieces), dict(after[title].pieces)
        if not changes and any(placed(old, theirs[each]) != placed(new, ours[each]) for each in ours if each in theirs):
            yield f"the army list “{title}” comes to other pieces, or has them in another order"


def placed(side: Side, pieces: Sequence[ck.Place]) -> list[object]:
    """The pieces as both rulesets would hold them, but for their defaults."""
    return [(each.piece, each.kind, _settings(side, each.settings)) for each in pieces]


def _settings(side: Side, settings: Sequence[tuple[ex.Attribute, ex.Constant]]) -> frozenset[tuple[str, ex.Datum]]:
    own = ((each, value) for each, value in settings if not each.default or each.default.value != value.value)
    return frozenset((each.name, side.shared(each.type, value.value).value) for each, value in own)


def _of_forces(old: Side, before: Sequence[Force], new: Side, after: Sequence[Force]) -> list[str]:
    counts, written = (Counter[object](), Counter[object]()), dict[object, tuple[Side, Force]]()
    for side, forces, own in ((old, before, counts[0]), (new, after, counts[1])):
        for each in forces:
            place = each.place and side.shared(each.place.type, each.place.value).value
            parts = _settings(side, each.settings), frozenset(each.members), frozenset(each.options)
            key = each.turn, each.side, each.kind, each.name, place, parts
            own[key] += each.count
            written[key] = side, each
    found = [
        _force_text(*written[key], counts[0][key], counts[1][key])
        for key in written
        if counts[0][key] != counts[1][key]
    ]
    rest = len(found) - _MAX_SENTENCES
    return found if rest <= 1 else [*found[:_MAX_SENTENCES], f"there are {rest} more changes to the forces"]


def _force_text(side: Side, force: Force, was: int, now: int) -> str:
    details = [counted(count, kind) for kind, count in force.members if count]
    details += [f"the option “{name}”{f' {count} times' * (count > 1)}" for name, count in force.options]
    details += [f"{each.name} {setting_text(side, value)}" for each, value in force.settings]
    verb = ("gains" if force.turn else "has") if force.side else "include"
    words = [
        f"{force.side or 'the pieces'} {'now' if now else 'no longer'} {verb} {counted(now or was, force.kind)}",
        force.name and f"called {force.name}",
        force.place and f"at {value_text(side, force.place)}",
        details and f"with {listed(details)}",
        force.turn and f"on turn {force.turn}",
        was and now and f"(before, {was})",
    ]
    return " ".join(str(each) for each in words if each)


def setting_text(side: Side, value: ex.Constant) -> str:
    """A piece goes by its id."""
    return str(value.value) if isinstance(value.value, str) else value_text(side, value)


def lists_allowed(old: Side, new: Side) -> tuple[str, ...]:
    """The lists that a side may bring under only one ruleset. Each is weighed on the resolver."""
    before, after = (
        {
            (scenario.title, slot.side, army.title): not _weighed(
                side.ruleset, side.harness.module, army, slot.side, scenario
            )
            for scenario in side.ruleset.scenarios
            for slot in scenario.armies
            for army in side.ruleset.army_lists
        }
        for side in (old, new)
    )
    return tuple(
        f"In “{scenario}”, {side} may {'now' if is_allowed else 'no longer'} bring “{title}”."
        for (scenario, side, title), is_allowed in after.items()
        if before.get((scenario, side, title), is_allowed) != is_allowed
    )
