"""Picks out of an action's steps those that a player would tell, and finds the cause of each where that is brief."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import pairwise

from attrs import frozen

from ruledsl.book import journeys, outcomes
from ruledsl.book.cast import Cast
from ruledsl.book.narration import reasons, workings
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model.cases import Cancel, Case, React
from ruledsl.model.ruleset import END_TURN, Event
from ruledsl.model.walk import find
from ruledsl.prose.draft import Draft
from ruledsl.prose.phrasebook import is_outcome
from ruledsl.runtime.summary import _condensed, _scenes, _values_in
from ruledsl.testing.runs import Plain

Group = list[int]  # the places of steps that are told as one
LOOK_UPS = ("answer", "value", "override")


@frozen
class Applied:
    """A rule's line that took up the event at `start`, before the next like it at `end`. One that `is_exception` set
    another rule aside."""

    start: int
    end: int
    case: Case
    why: Draft
    is_exception: bool

    @property
    def is_idle(self) -> bool:
        return isinstance(outcome := self.case.outcome, Cancel) or (isinstance(outcome, React) and not outcome.body)


def consulted(node: object) -> set[str]:
    return {each.name for each in find(node, ex.Consult)}


@frozen(slots=False)
class Story:
    """The steps of `result` at the places in `told` need no more telling."""

    cast: Cast
    result: Plain
    told: frozenset[int] = frozenset()

    @cached_property
    def steps(self) -> list[Plain]:
        steps = [{"step": "told"} if at in self.told else each for at, each in enumerate(self.result["steps"])]
        return outcomes.with_shuffles(self.cast, steps)

    def event(self, at: int) -> Event | None:
        return self.cast.scope.ruleset.events.get(self.steps[at].get("event", ""))

    def given(self, at: int) -> list[object]:
        """The arguments of an event."""
        return [*self.steps[at]["args"].values()]

    @cached_property
    def scenes(self) -> dict[int, int]:
        rules = self.cast.scope.ruleset.rules.items()
        return _scenes(self.steps, {name: [e for line in rule.clauses for e in line.subjects] for name, rule in rules})

    @cached_property
    def _all_groups(self) -> list[Group]:
        return _condensed(self.steps, self.scenes)

    @cached_property
    def groups(self) -> list[Group]:
        return [each for each in self._all_groups if each[0] and self._is_worth_telling(each[0])]

    @cached_property
    def _worked(self) -> set[str]:
        """The values and facts that a roll or a sum names."""
        return {
            *_values_in([e for step in self.result["steps"] for e in (*step.get("tests", ()), step.get("sum", {}))])
        }

    def _nearest(self, at: int, direction: int) -> int | None:
        """The place of the step before or after this one, look-ups apart."""
        places = range(at + direction, len(self.steps) if direction > 0 else -1, direction)
        return next((each for each in places if self.steps[each]["step"] not in LOOK_UPS), None)

    def _is_worth_telling(self, at: int) -> bool:
        step, following = self.steps[at], self.steps[at + 1 : at + 3]
        match step["step"]:
            case "value" if step["value"] in self.cast.scope.shared.columns:
                return False
            case "value" if step.get("terms"):
                return not (step["value"] in self._worked and workings.is_capped(step))
            case "value":
                return "keys" in step or "shifts" in step or self._decides(at)
            case "answer" if step["question"]["kind"] == "fact":
                return self._is_telling(at)
            case "answer":  # a piece that chooses where it goes is just said to go there
                own = (each for each in following[:1] if each.get("piece") == step["question"]["for"])
                return not any(each.get("to") == step["answer"] for each in own)
            case "draw":
                return bool(self.steps[at - 1]["step"] == "roll")  # otherwise there was only one to draw
            case "event" if event := self.event(at):
                is_in_vain = event.advances and not any(each["step"] in ("change", "told") for each in following)
                return is_outcome(event) or is_in_vain or (bool(event.notes.says) and self._is_success(at))
            case "change":
                attribute = self.cast.changed(step)
                is_printed = attribute is not None and self.cast.scope.shared.unprinted.isdisjoint(
                    (attribute.name, attribute.owner)
                )
                return is_printed and not journeys.is_told_by_route(self.cast, step)
            case "clock":
                is_evident = self.steps[0].get("event") == END_TURN and step.keys() == {"step", "turn"}
                return not is_evident and all(each["step"] != "clock" for each in self.steps[at + 1 :])
        return step["step"] not in ("told", "rule", "override")

    def _is_success(self, at: int) -> bool:
        """Whether the event is what a roll has just won for the pieces of the action: "the gun hits the tower"."""
        roll = self.steps[self._nearest(at, -1) or 0]
        raised = find(self.cast.steps_of(roll["rule"]), st.Raise) if "tests" in roll else ()
        is_won = any(e.event == self.steps[at]["event"] for e in raised) and any("holds" in e for e in roll["tests"])
        return is_won and all(each in self.given(0) for each in self.given(at)) and at not in self.scenes.values()

    def _decides(self, at: int) -> bool:
        """Whether a result that was looked up is what the next change makes of something, for good."""
        change, result = self._nearest(at, 1), self.steps[at]["result"]
        is_next = change is not None and isinstance(result, str) and self.steps[change].get("to") == result
        return is_next and [change] in self._all_groups

    def _is_telling(self, at: int) -> bool:
        """A fact is not worth telling if it is a price, or if it only lets the acting piece do as it is said to."""
        step, action = self.steps[at], self.event(0)
        name, asked = step["question"]["name"], [*step["question"]["args"].values()]
        if name in self._worked or (action and name in consulted(action.costs)):
            return False
        return not (step["answer"] is True and not self._nearest(at, -1) and asked[:1] == self.given(0)[:1])

    @cached_property
    def applied(self) -> list[Applied]:
        facts = [each for each in self.steps if each["step"] == "answer" and each["question"]["kind"] == "fact"]
        found = []
        for event, start, end in self._spans():
            own, rules = self.steps[start:end], [case.rule for case in event.reactions]
            winners = {each["by"] for each in own if each["step"] == "override" and each["rule"] in rules}
            fired = {each["rule"] for each in own if each["step"] == "rule"}
            for case in (each for each in event.reactions if each.rule in winners | fired):
                condition = case.condition if rules.count(case.rule) == 1 else None  # else it may be another line's
                why = reasons.brief(self.cast, condition, event.parameters, self.steps[start]["args"], facts)
                found.append(Applied(start, end, case, why, case.rule in winners))
        return sorted(found, key=lambda each: each.start)

    def _spans(self) -> Iterator[tuple[Event, int, int]]:
        places: dict[str, list[int]] = {}
        for at, step in enumerate(self.steps):
            places.setdefault(step.get("event", ""), []).append(at)
        for starts in places.values():
            if (event := self.event(starts[0])) and event.reactions:
                yield from ((event, *span) for span in pairwise([*starts, len(self.steps)]))

    @cached_property
    def causes(self) -> Mapping[int, Applied]:
        """By the place of its first step, each group that has a cause to tell."""
        return {group[0]: each for each in self.applied if each.why and (group := self._effect_of(each))}

    def _effect_of(self, applied: Applied) -> Group | None:
        """The first thing that is told of what a rule did about an event. It may be put off until after others."""
        rule, given = applied.case.rule, self.given(applied.start)
        places = range(applied.start, applied.end)
        fired = next((at for at in places if self.steps[at] == {"step": "rule", "rule": rule}), None)
        for group in (each for each in self.groups if fired and each[0] > fired):
            step = self.steps[group[0]]
            is_own, is_theirs = step.get("rule") == rule, step.get("piece") in given
            if (is_own and is_theirs) or (group[0] < applied.end and (is_own or (applied.is_exception and is_theirs))):
                read = {each.attribute.name for each in find(applied.case.condition, ex.Read)}
                is_evident = isinstance(step.get("from"), bool) and step["attribute"] in read
                is_shared = bool(group[1:]) and group[0] not in self.scenes  # it may have other causes too
                return None if is_evident or is_shared else group
        return None
