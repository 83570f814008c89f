"""Makes generated moves in a game, and records them as the steps of an example."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any

from attrs import Factory, define, evolve, frozen

from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.clock import SEQUENCE
from ruledsl.model.ruleset import Event
from ruledsl.python.plain_data import plain
from ruledsl.testing.harness import Game, arguments_of, choice_of, kinds_in
from ruledsl.testing.referee import Breach, Referee
from ruledsl.testing.routes import drawn_route, other_routes
from ruledsl.testing.runs import Plain
from ruledsl.testing.strategies import Drawer

_TRIES = 40  # other arguments to try for an action that is refused
_SURVEYED = 8  # the spaces of each search at which it is noted which rules hold
_THOROUGH_EVERY = 6  # moves
_STAGES = 500  # that one action may pass, in a game that lacks its scenario

Arguments = tuple[ex.Datum, ...]


def _with(arguments: Arguments, at: int, value: ex.Datum) -> Arguments:
    return (*arguments[:at], value, *arguments[at + 1 :])


@frozen
class Fault:
    """`steps` lead to the breach, on the map of that title. If they do not meet it themselves, the `judge` finds it
    in the game that they leave, given that game's last result."""

    breach: Breach
    steps: tuple[ck.Step, ...]
    map: str | None = None
    judge: Callable[[Game, Plain | None], Breach | None] | None = None

    def found_again(self, breach: Breach | None, steps: Sequence[ck.Step]) -> Fault | None:
        """With these steps, if what they lead to is the same fault."""
        is_same = breach and (breach.code, breach.key) == (self.breach.code, self.breach.key)
        return evolve(self, breach=breach, steps=tuple(steps)) if breach and is_same else None


@define
class Tally:
    """Statistics and faults from generated games, with the shortest steps to each fault. `overrides` has the pairs of
    an overriding rule and the rule that it overrode."""

    games: int = 0
    without_position: int = 0
    done: int = 0
    refused: int = 0
    fired: set[str] = Factory(set)
    overrides: set[tuple[str, str]] = Factory(set)
    faults: dict[tuple[str, object], Fault] = Factory(dict)

    def record(self, fault: Fault) -> None:
        known = self.faults.get(key := (fault.breach.code, fault.breach.key))
        if not known or len(fault.steps) < len(known.steps):
            self.faults[key] = fault


@define
class Mover:
    """`steps` records the game so far as an example, and `requests` as a host's requests."""

    referee: Referee
    drawer: Drawer
    tally: Tally
    steps: list[ck.Step] = Factory(list)
    requests: list[Plain] = Factory(list)
    _answers: list[object] = Factory(list)
    _choices: list[ex.Constant] = Factory(list)
    _facts: list[ck.Suppose] = Factory(list)

    def __attrs_post_init__(self) -> None:
        self.referee.survey_searches(_SURVEYED)
        self.referee.game.common = self.drawer.ground.common
        if self._lacks_its_scenario:
            self.referee.game.most_repetitions = {SEQUENCE: _STAGES}

    @property
    def _lacks_its_scenario(self) -> bool:
        """Such a game may have too few pieces for any phase to be played, and no length to end it. That is no fault."""
        return bool(self.drawer.ruleset.scenarios) and not self.referee.game._scenario()

    @contextmanager
    def recording_faults(self, start: Callable[[], list[ck.Step]], ignoring: str | None = None) -> Iterator[None]:
        """Records a breach in the tally. `start` gives the setup steps, and `ignoring` is a breach code to discard."""
        try:
            yield
        except Breach as breach:
            is_empty = (breach.code, breach.rules) == ("rule-cascade", (SEQUENCE,)) and self._lacks_its_scenario
            if breach.code != ignoring and not is_empty:
                self.tally.record(Fault(breach, (*start(), *self.steps), self.drawer.map))

    def _plain(self, action: Event, arguments: Arguments) -> dict[str, object]:
        pairs = zip(action.parameters, arguments, strict=True)
        return {each.name: plain(self.drawer.ruleset, each.type, value) for each, value in pairs}

    def drawn(self, action: Event) -> Arguments:
        """Random arguments, usually adjusted by `towards_legal`."""
        arguments = tuple(self.drawer.value(each.type) for each in action.parameters)
        for at, each in enumerate(action.parameters):
            if each.among and not self.drawer.one_in(8) and (search := self._search(action, arguments, at)):
                arguments = _with(arguments, at, self.drawer.remember(each.type, drawn_route(self.drawer, search)))
        return arguments if self.drawer.one_in(5) else self.towards_legal(action, arguments)

    def _search(self, action: Event, arguments: Arguments, at: int) -> Any:
        return self.referee.game.search_for(action.name, self._plain(action, arguments), at)

    def towards_legal(self, action: Event, arguments: Arguments) -> Arguments:
        """Random arguments are usually refused. This changes them one at a time, to reduce the number of refusals."""

        def refusals(given: Arguments) -> int:
            return int(self.referee.game.count_refusals(action.name, self._plain(action, given)))

        if not arguments or not (fewest := refusals(arguments)):
            return arguments
        drawer, places = self.drawer, list(enumerate(action.parameters))
        changes = [(at, value) for at, each in places if not each.among for value in drawer.candidates(each.type)]
        first = drawer.one_of(range(len(changes) or 1))

        def routes() -> Iterator[tuple[int, ex.Datum]]:
            """They come last, since they depend on the mover."""
            for at, each in places:
                if fewest and each.among and (search := self._search(action, arguments, at)):
                    yield from ((at, route) for route in other_routes(drawer, search, arguments[at]))

        for at, value in chain((changes[first:] + changes[:first])[:_TRIES], routes()):
            if fewest and (count := refusals(other := _with(arguments, at, value))) < fewest:
                arguments, fewest = other, count
        return arguments

    def complete_request(self, action: Event, arguments: Arguments) -> tuple[dict[str, Any], bool]:
        """Takes the action to learn what it asks. Returns the request with its answers, and whether it was refused."""
        self._answers, is_refused = [], False
        request = {"action": action.name, "args": self._plain(action, arguments)}
        with suppress(Breach):
            is_refused = self.referee.resolve(request | {"answers": self._answer})["status"] == "refused"
        return request | {"answers": self._answers}, is_refused

    def move(self, action: Event, arguments: Arguments, before: Plain | None = None) -> Plain:
        """Takes the action and checks the properties. Given the state `before`, also the resolver's invariants."""
        self._answers, self._choices, self._facts = [], [], []
        request = {"action": action.name, "args": self._plain(action, arguments)}
        try:
            result = self.referee.resolve(request | {"answers": self._answer})
            self.requests.append(request | {"answers": list(self._answers)})
            self.referee.check_properties(request, result, self._answer)
            if before:
                is_thorough = len(self.requests) % _THOROUGH_EVERY == 1
                self.referee.check_invariants(before, self.requests[-1], result, is_thorough=is_thorough)
        except Breach:
            self._record(action, arguments)
            raise
        self.tally.fired |= self.referee.game.consulted_rules()
        self.tally.overrides |= {(step["by"], step["rule"]) for step in result["steps"] if step["step"] == "override"}
        if result["status"] == "done":
            self.tally.done += 1
            self._record(action, arguments)
        else:
            self.tally.refused += 1
        return result

    def _record(self, action: Event, arguments: Arguments) -> None:
        given = tuple(ex.Constant(each.type, value) for each, value in zip(action.parameters, arguments, strict=True))
        self.steps += [*self._facts, ck.Do(action.name, given, 1, self.referee.game.last_faces(), tuple(self._choices))]

    def _answer(self, question: Any) -> object:
        ruleset = self.drawer.ruleset
        if question.kind == "choice":
            choice = choice_of(self.referee.harness, self.referee.game, self.drawer.one_of(question.options))
            self._choices.append(choice)
            self._answers.append(choice.value)
            return choice.value
        fact = ruleset.facts[question.name]
        self.drawer.pieces = kinds_in(self.referee.game)
        value = not self.drawer.one_in(3) if fact.type == ty.YES_NO else self.drawer.value(fact.type)
        given = arguments_of(fact, question)
        self._facts.append(ck.Suppose(fact.name, given or None, ex.Constant(fact.type, value)))
        self._answers.append(plain(ruleset, fact.type, value))
        return self._answers[-1]
