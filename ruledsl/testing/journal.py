"""Turns the resolver's log of an action into the steps of an example."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.testing.harness import Game, Harness, arguments_of, choice_of, datum
from ruledsl.testing.strategies import route_through

Log = Sequence[tuple[Any, ...]]


def steps_of(harness: Harness, game: Game, log: Log) -> list[ck.Step]:
    """The facts that the action asked, and then the action."""
    action, answers = harness.ruleset.events[log[0][1]], _answers(harness, game, log)
    arguments = tuple(_constant(each.type, value) for each, value in zip(action.parameters, log[0][2:], strict=True))
    facts = [
        ck.Suppose(question.name, arguments_of(harness.ruleset.facts[question.name], question) or None, answer)
        for question, answer in answers
        if question.kind == "fact"
    ]
    choices = tuple(answer for question, answer in answers if question.kind == "choice")
    return [*facts, ck.Do(action.name, arguments, 1, _faces(log), choices)]


def beginning_of(harness: Harness, game: Game, scenario: str, log: Log) -> ck.Begin:
    """No `given` can come before it, so its facts are among its answers."""
    return ck.Begin(scenario, _faces(log), tuple(answer for _, answer in _answers(harness, game, log)))


def _faces(log: Log) -> tuple[int | str, ...]:
    return tuple(face for entry in log if entry[0] == "roll" for face in entry[3])


def _answers(harness: Harness, game: Game, log: Log) -> list[tuple[Any, ex.Constant]]:
    def constant(question: Any, answer: object) -> ex.Constant:
        if question.kind == "choice":
            return choice_of(harness, game, answer)
        return _constant(harness.ruleset.facts[question.name].type, answer)

    return [(entry[1], constant(*entry[1:3])) for entry in log if entry[0] == "answer"]


def _constant(type: ty.Type, value: Any) -> ex.Constant:
    spaces = value.spaces if value and isinstance(ty.present(type), ty.Route) else ()
    return ex.Constant(type, route_through(spaces) if spaces else datum(value))
