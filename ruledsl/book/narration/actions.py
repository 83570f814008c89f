"""Tells one action of an example: what is done and paid, and then what follows and why."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from attrs import evolve, frozen

from ruledsl.book.cast import Cast
from ruledsl.book.narration import reasons, sequel, workings
from ruledsl.book.narration.story import LOOK_UPS, Story, consulted
from ruledsl.book.outcomes import AttributeKey, changed_key
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.clock import SEQUENCE
from ruledsl.model.ruleset import Event
from ruledsl.prose import amounts, attributes, events, words
from ruledsl.prose.clauses import Clause
from ruledsl.prose.draft import Cite, Draft, Line, Noun, say, series
from ruledsl.prose.scope import unwrapped
from ruledsl.testing.runs import Plain, Readings

_STEM = 4  # words that share so many letters are taken for the same


@frozen(slots=False)
class Action:
    """`expected` has the attributes that the author looks at next, and `announced` those whose temporary changes the
    example has told of. A table shows the `total`. With `is_quiet`, it is not worth saying whose go is next."""

    cast: Cast
    step: ck.Do
    result: Plain
    readings: Readings
    expected: frozenset[AttributeKey] = frozenset()
    announced: frozenset[AttributeKey] = frozenset()
    total: AttributeKey | None = None
    is_quiet: bool = False

    @property
    def event(self) -> Event:
        return self.cast.scope.ruleset.events[self.step.action]

    @cached_property
    def _steps(self) -> Sequence[Plain]:
        steps: Sequence[Plain] = self.result["steps"]
        return steps

    @cached_property
    def _changes(self) -> list[tuple[int, Plain, ex.Attribute]]:
        found = ((at, each, self.cast.changed(each)) for at, each in enumerate(self._steps) if each["step"] == "change")
        return [(at, step, attribute) for at, step, attribute in found if attribute]

    @cached_property
    def _certain(self) -> int:
        """How many steps come before the first die or choice."""
        is_open = (each["step"] == "roll" or each.get("question", {}).get("kind") == "choice" for each in self._steps)
        return next((at for at, found in enumerate(is_open) if found), len(self._steps))

    @cached_property
    def _payments(self) -> dict[int, Draft]:
        """By its step, each payment in words. There are none for a fixed price from an allowance that is soon reset."""
        found: dict[int, Draft] = {}
        for cost in self.event.costs:
            own = (
                e for e in self._changes if e[2] == cost.purse and e[1]["rule"] == self.event.name and e[0] not in found
            )
            for at, step, attribute in [*own][:1]:
                old, new = (self.cast.number(attribute.type, step[end]) for end in ("from", "to"))
                paid = ex.Constant(ty.without_bounds(attribute.type), abs(new - old))
                is_routine = isinstance(cost.amount, ex.Constant) and attribute.reset and not cost.remaining
                is_said = not step.get("sum") and isinstance(cost.amount, ex.Variable | ex.Arithmetic)
                if "sum" in step:
                    found[at] = say("{}: {}", self.cast.scope.noun(paid), workings.whole_sum(self.cast, step["sum"]))
                elif is_routine or changed_key(step) == self.total or (is_said and paid.value in self._given):
                    found[at] = ()
                elif amounts.unit_of(attribute.type):
                    found[at] = self.cast.scope.noun(paid).words
                else:
                    found[at] = say("{} {}", self.cast.scope.noun(paid), words.so_many(attribute.name, paid.value))
        return found

    @property
    def _given(self) -> list[object]:
        return [each.value for each in self.step.arguments]

    @cached_property
    def _implied(self) -> dict[int, Plain]:
        """The changes that the action's own words tell of: where its piece goes, or a state that they name."""
        given = self._steps[0]["args"]
        named = [given[name] for name in events.mentioned_names(self.cast.scope, self.event) if name in given]
        named += [each["spaces"][-1] for each in self._steps if each["step"] == "route" and each["spaces"]]
        actors = [each for value in named for each in (value if isinstance(value, list) else [value])]
        text = " ".join([self.event.name, *(each for each in self.event.notes.says or () if isinstance(each, str))])
        stems = {word[:_STEM] for word in re.findall(r"\w+", text.lower())}
        found = {}
        for at, step, attribute in self._changes:
            is_own = step["rule"] == self.event.name and "until" not in step
            state = attribute.name if step["to"] is True else step["to"] if isinstance(step["to"], str) else ""
            parts = {word[:_STEM] for word in re.findall(r"\w+", state.lower()) if word not in words.PREPOSITIONS}
            is_named = (
                step["to"] in named and not isinstance(step["to"], bool) and (is_own or attributes.is_place(attribute))
            )
            is_echo = step["rule"] == self.event.name and bool(parts) and parts <= stems
            is_echo |= is_own and len(self.event.body) == 1 and isinstance(step["to"], bool) and self._is_set(attribute)
            is_arrival = isinstance(attribute.type, ty.Number) and not self._is_set(attribute)
            if step.get("piece") in actors and at < self._certain and (is_echo or (is_named and not is_arrival)):
                found[at] = step
        return found

    def _is_set(self, attribute: ex.Attribute) -> bool:
        """Whether the action always sets it, to a constant or an argument."""
        changes = (each for each in self.event.body if isinstance(each, st.Change) and each.attribute == attribute)
        return any(e.operation == "set" and isinstance(unwrapped(e.value), ex.Constant | ex.Variable) for e in changes)

    @cached_property
    def _companions(self) -> dict[int, Noun]:
        """The pieces that go where the action's own piece goes."""
        moves = [(each["from"], each["to"]) for at, each in self._implied.items()]
        return {
            at: self.cast.owner(step)
            for at, step, attribute in self._changes
            if at not in self._implied and attributes.is_place(attribute) and (step["from"], step["to"]) in moves
        }

    def clause(self, given: Sequence[Noun] = ()) -> Clause:
        """An argument that the author's words leave out is told by what it does."""
        scope, event = self.cast.scope, self.event
        given = given or list(map(self.cast.argument, event.parameters, self.step.arguments))
        routes = [each["spaces"][-1] for each in self._steps if each["step"] == "route" and each["spaces"]]
        if routes[:1] and self.result["status"] == "done":  # its steps are told next, with their costs
            brief = Noun(say("a route to {}", self.cast.site(routes[0])))
            kept = zip(event.parameters, self.step.arguments, given, strict=True)
            given = [brief if each.among and isinstance(value.value, tuple) else own for each, value, own in kept]
        if event.advances:
            return events.advance_clause(scope, event, given[0], self.step.arguments[1])
        pairs = zip(event.parameters, self.step.arguments, strict=True)
        unsaid = (e.name for e, value in pairs if value == e.default or (event.notes.says and not e.among))
        return events.full_clause(scope, event, given, list(unsaid))

    def tail(self, *, each: bool = False) -> Draft:
        """What goes with it, what it costs, and the exceptions that allow it."""
        along = say(" with {}", series([*self._companions.values()])) if self._companions else ()
        paid = [each for each in self._payments.values() if each]
        lifted = {case.rule for case in self.event.bans} - {SEQUENCE}
        weighed = list(takewhile(lambda each: each["step"] in (*LOOK_UPS, "route"), self._steps[1:]))
        winners = [step["by"] for step in weighed if step["step"] == "override" and step["rule"] in lifted]
        story = self._story
        cited = {story.steps[at].get("rule") for group in story.groups for at in group}
        silent = (e for e in story.applied if e.is_exception and not (e.is_idle or e in story.causes.values()))
        winners += (each.case.rule for each in silent if each.case.rule not in cited)
        cost = say(", for {}{}", series(paid), " each" * each) if paid else ()
        sums = [self._steps[at]["sum"] for at in self._payments if "sum" in self._steps[at]]
        see = workings.rules_behind(sums, self._steps) or (self.event.name,) * bool(sums)
        prices = (each for each in weighed if paid and each.get("value") in consulted(self.event.costs))
        see += tuple(rule for each in prices if "base" not in each for rule in each["rules"])
        return say("{}{}{}{}", along, Cite(tuple(winners)), cost, Cite(see))

    @cached_property
    def sequel(self) -> list[Line]:
        return sequel.describe(self._story)

    @cached_property
    def _story(self) -> Story:
        told = {*self._payments, *self._implied, *self._companions}
        told |= {at for at, step, _ in self._changes if changed_key(step) == self.total and "sum" not in step}
        told |= {at for at, step, _ in self._changes if self._goes_without_saying(step)}
        told |= {at for at, step in enumerate(self._steps) if step["step"] == "clock" and self.is_quiet}
        return Story(self.cast, self.result, frozenset(told))

    def _goes_without_saying(self, change: Plain) -> bool:
        key = changed_key(change)
        is_foretold = change.get("cause") == "reset" or (change.get("cause") == "expiry" and key in self.announced)
        return is_foretold and key not in self.expected

    def lines(self) -> list[Line]:
        found = self.clause()
        if self.result["status"] != "refused":
            return [Line((*found.words, *self.tail())), *self.sequel]
        attempt = found.modal("may not") if found.verb else say("it is not allowed that {}", found.words)
        return reasons.refusal(self.cast, self.step, attempt, self.result, self.readings)


def runs(actions: Sequence[Action]) -> Iterator[tuple[list[Action], list[Line]]]:
    """Each action with its lines. Like moves from space to space, of which nothing more is to be told, are one."""
    pending: list[Action] = []
    for at, action in enumerate(actions):
        pending.append(action)
        if actions[at + 1 :] and _goes_on(action, actions[at + 1]):
            continue
        if pending[1:]:
            cast = action.cast
            given = list(map(cast.argument, action.event.parameters, action.step.arguments))
            given[-1] = Noun(series([cast.scope.noun(each.step.arguments[-1]) for each in pending]))
            yield pending, [Line((*action.clause(given).words, *action.tail(each=True)))]
        else:
            yield pending, action.lines()
        pending = []


def _goes_on(first: Action, second: Action) -> bool:
    ends = first.step.arguments[-1:]
    is_alike = evolve(second.step, arguments=(*second.step.arguments[:-1], *ends)) == first.step
    is_move = bool(ends) and ends[0].type == ty.Space() and ends != second.step.arguments[-1:]
    is_plain = is_alike and is_move and all(e.result["status"] == "done" and not e.sequel for e in (first, second))
    return is_plain and first.tail() == second.tail() and not any("sum" in each for each in first.result["steps"])
