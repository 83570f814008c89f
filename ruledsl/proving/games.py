"""Plays games that Hypothesis generates, and gathers the faults that they meet."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import hypothesis
from attrs import Factory, define, frozen
from hypothesis import strategies

from ruledsl.model import checks as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import END_PHASE, END_TURN, Event
from ruledsl.proving.examples import Player
from ruledsl.proving.focus import Focus, focus_on
from ruledsl.proving.harness import Harness
from ruledsl.proving.positions import draw_position
from ruledsl.proving.referee import Breach, Referee
from ruledsl.proving.runs import Plain
from ruledsl.proving.strategies import Drawer, NoSuchPiece
from ruledsl.resolver.plain import plain

MOVES = 12
_TRIES = 40  # other arguments to try for an action that is refused


@frozen
class Fault:
    """`steps` lead to the breach."""

    breach: Breach
    steps: tuple[ck.Step, ...]


@define
class Tally:
    games: int = 0
    without_position: int = 0
    done: int = 0
    refused: int = 0
    fired: set[str] = Factory(set)
    faults: dict[tuple[str, object], Fault] = Factory(dict)


def play_games(harness: Harness, tally: Tally, games: int, seed: int) -> Iterator[str]:
    """Plays up to `games` games around each action, and yields each action's name before it starts on it."""
    for action in harness.ruleset.actions:
        yield action.name
        _property(harness, focus_on(harness.ruleset, action), tally, games, seed)()


def _property(harness: Harness, focus: Focus, tally: Tally, games: int, seed: int) -> Callable[[], None]:
    @strategies.composite
    def played(draw: strategies.DrawFn) -> None:
        _play(harness, Drawer(draw, harness.ruleset, focus), tally)

    # A fault is noted and not raised, so that one run finds them all. It is then shrunk as a script, since a move
    # here depends on the answers to those before it, and that makes shrinking the draws slow and poor.
    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=games,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(played())
    def run(_: None) -> None:
        pass

    return run


def _play(harness: Harness, drawer: Drawer, tally: Tally) -> None:
    seed = drawer.draw(strategies.integers(0, 2**32))
    position = draw_position(harness, drawer)
    tally.games += 1
    if position is None:
        tally.without_position += 1
        return
    referee = Referee(harness, harness.module.Proving(seed), tally.fired)
    game = _Game(referee, drawer, tally, position)
    try:
        if breach := Player(referee).play(position):
            raise breach
        game.play()
    except Breach as breach:
        known = tally.faults.get((breach.code, breach.key))
        if not known or len(game.steps) < len(known.steps):
            tally.faults[breach.code, breach.key] = Fault(breach, tuple(game.steps))


@define
class _Game:
    """`steps` is the game so far, as an example would give it."""

    referee: Referee
    drawer: Drawer
    tally: Tally
    steps: list[ck.Step]
    _answers: list[object] = Factory(list)
    _choices: list[ex.Constant] = Factory(list)
    _facts: list[ck.Suppose] = Factory(list)

    def play(self) -> None:
        drawer, actions = self.drawer, self.drawer.ruleset.actions
        start = state = self.referee.game.to_dict()
        clock = [action for action in actions if action.name in (END_TURN, END_PHASE)]
        partner = drawer.one_of(actions)
        requests: list[Plain] = []
        for move in range(MOVES):
            action = drawer.focus.action
            if move and drawer.one_in(2):
                action = drawer.one_of(drawer.one_of(([partner], clock, clock, actions)))
            try:
                state = self._move(action, self._arguments(action), state, requests)
            except NoSuchPiece:
                continue
            drawer.pieces = {id: record["kind"] for id, record in state["pieces"].items()}
        self.referee.same_again(start, requests)

    def _request(self, action: Event, arguments: list[ex.Datum]) -> dict[str, Any]:
        pairs = zip(action.parameters, arguments, strict=True)
        return {
            "action": action.name,
            "args": {each.name: plain(self.drawer.ruleset, each.type, value) for each, value in pairs},
        }

    def _obstacles(self, action: Event, arguments: list[ex.Datum]) -> int:
        """How many rules refuse the action without asking. Nothing changes."""
        request = self._request(action, arguments)
        return int(self.referee.game.obstacles(request["action"], request["args"]))

    def _arguments(self, action: Event) -> list[ex.Datum]:
        """Arguments drawn blindly are mostly refused, so they are usually changed one by one towards fewer refusals."""
        drawer = self.drawer
        arguments = [drawer.value(each.type) for each in action.parameters]
        if not arguments or drawer.one_in(5) or not (obstacles := self._obstacles(action, arguments)):
            return arguments
        changes = [(at, value) for at, each in enumerate(action.parameters) for value in drawer.candidates(each.type)]
        first = drawer.one_of(range(len(changes) or 1))
        for at, value in (changes[first:] + changes[:first])[:_TRIES]:
            other = [*arguments[:at], value, *arguments[at + 1 :]]
            if (fewer := self._obstacles(action, other)) < obstacles:
                arguments, obstacles = other, fewer
                if not obstacles:
                    break
        return arguments

    def _move(self, action: Event, arguments: list[ex.Datum], before: Plain, requests: list[Plain]) -> Plain:
        self._answers, self._choices, self._facts = [], [], []
        request = self._request(action, arguments)
        constants = tuple(
            ex.Constant(each.type, value) for each, value in zip(action.parameters, arguments, strict=True)
        )
        is_kept = True
        try:
            result = self.referee.resolve(request | {"answers": self._answer})
            requests.append(request | {"answers": list(self._answers)})
            after = self.referee.review(before, requests[-1], result, self._answer)
            is_kept = result["status"] == "done"
        except NoSuchPiece:
            is_kept = False
            raise
        finally:
            if is_kept:
                faces = self.referee.game.last_faces()
                self.steps += [*self._facts, ck.Do(action.name, constants, 1, faces, tuple(self._choices))]
        self.tally.done += is_kept
        self.tally.refused += not is_kept
        return after

    def _answer(self, question: Any) -> object:
        ruleset = self.drawer.ruleset
        if question.kind == "choice":
            answer = str(_datum(self.drawer.one_of(question.options)))
            is_piece = answer in self.referee.game.pieces
            self._choices.append(ex.Constant(ty.Piece(()) if is_piece else ty.Enumeration("answer", ()), answer))
            self._answers.append(answer)
            return answer
        fact = ruleset.facts[question.name]
        value = not self.drawer.one_in(3) if fact.type == ty.YES_NO else self.drawer.value(fact.type)
        given = (ex.Constant(each.type, _datum(question.arguments[each.name])) for each in fact.parameters)
        self._facts.append(ck.Suppose(fact.name, tuple(given) or None, ex.Constant(fact.type, value)))
        self._answers.append(plain(ruleset, fact.type, value))
        return self._answers[-1]


def _datum(value: Any) -> ex.Datum:
    """A value from the resolver, as the model would hold it."""
    return tuple(map(_datum, value)) if isinstance(value, tuple | list) else getattr(value, "id", value)
