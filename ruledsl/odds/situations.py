"""The position from which a count starts, and the stated answers to the questions that the rules ask in it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from attrs import frozen

from ruledsl.diagnostics import Label, Problem, Span
from ruledsl.english import quoted
from ruledsl.model import examples as ck
from ruledsl.model.ruleset import Ruleset
from ruledsl.python.plain_data import plain, shown
from ruledsl.syntax.terms import quotation
from ruledsl.testing.examples import Player
from ruledsl.testing.harness import Game, Harness, is_about
from ruledsl.testing.referee import Breach, Referee
from ruledsl.testing.runs import Plain


class Unstated(Problem):
    """The rules ask something that has no stated answer."""


@frozen
class Fact:
    """A stated answer. `is_about` tests the arguments of a question."""

    name: str
    is_about: Callable[[Plain], bool]
    answer: object


@frozen
class Move:
    """One action of a round, as plain data. A choice takes the first of `answers` that is open."""

    request: Plain
    answers: tuple[object, ...]
    span: Span


@frozen
class Situation:
    """`game` is a saved one. Of the `facts`, the last that matches is used."""

    game: Plain
    facts: tuple[Fact, ...]
    moves: tuple[Move, ...]

    def answer(self, question: Plain, answers: Sequence[object], span: Span) -> object:
        """`question` is plain data, and `span` is what raises it."""
        name = question["name"]
        if question["kind"] == "choice":
            for answer in answers:
                if answer in question["options"]:
                    return answer
            options = list(map(shown, question["options"]))
            message = f"In `{name}`, `{question['for']}` must choose {quoted(options, 'or')}, and no answer is stated."
            first = quotation(options[0]) if "/" in options[0] else options[0]  # an edge would read as a division
            hint = f"State it after the action, as in `answering {first}`. The first open one of a list holds."
            raise Unstated("unanswered", message, span, hint)
        for fact in reversed(self.facts):
            if fact.name == name and fact.is_about(question):
                return fact.answer
        example = shown(question["options"][0]) if question["options"] else "..."
        message = f"This needs the fact `{name}`, and no answer is stated. {question['text'].rstrip('?.')}."
        raise Unstated("unanswered", message, span, f"State it, as in `given {name} = {example}`.")


def situation(harness: Harness, odds: ck.Odds, saved: Plain | None = None, edit: ck.Edit | None = None) -> Situation:
    """Plays the steps of `odds`, from an empty game or a `saved` one, and then makes the `edit`.

    What an example expects is no part of its position, and need not hold once a value is varied.
    """
    ruleset = harness.ruleset
    placed = [
        (step, span) for step, span in zip(odds.steps, odds.spans, strict=True) if not isinstance(step, ck.Expect)
    ]
    placed += [(edit, odds.sweep.span)] if edit and odds.sweep else []
    steps = [step for step, _ in placed]
    player = Player(Referee(harness, _game(harness.on(odds.map), saved, odds.span)))
    if breach := player.play(steps):
        raise problem_from(breach, placed[player.position][1])
    try:
        player.referee.check_start()
    except Breach as illegal:
        raise problem_from(illegal, odds.span) from None
    facts = [_fact(ruleset, step) for step in steps if isinstance(step, ck.Suppose)]
    game = player.referee.game.to_dict()
    moves = tuple(_move(ruleset, step, span) for step, span in odds.actions for _ in range(step.times))
    return Situation(game, (*_example_facts(player, odds), *facts), moves)


def problem_from(breach: Breach, span: Span) -> Problem:
    related = [Label(breach.span, "declared here")] if breach.span else []
    return Problem(breach.code, breach.message, span, breach.hint, *related)


def _game(harness: Harness, saved: Plain | None, span: Span) -> Game:
    try:
        return harness.module._TestGame.from_dict(saved) if saved else harness.new_game()
    except harness.module.InputError as error:
        hint = "It must come from these rules, or from a version that had the same kinds."
        raise Problem("no-odds", f"The saved game cannot be loaded: {error}.", span, hint) from None


def _example_facts(player: Player, odds: ck.Odds) -> list[Fact]:
    """An example's own action may answer facts in the order asked. Playing it once shows which fact each answers."""
    step, span = odds.actions[0]
    is_inherited = span.source != odds.span.source or span.start <= odds.span.start
    if not (is_inherited and step.answers):
        return []
    earlier = len(player.played)
    player.play([step])
    steps = (each for played in player.played[earlier:] for result in played.results for each in result["steps"])
    return [
        Fact(each["question"]["name"], partial(_has_arguments, each["question"]["args"]), each["answer"])
        for each in steps
        if each["step"] == "answer" and each["question"]["kind"] == "fact"
    ]


def _has_arguments(arguments: Plain, question: Plain) -> bool:
    return bool(question["args"] == arguments)


def _plain(ruleset: Ruleset, constants: Sequence[Any]) -> list[object]:
    return [plain(ruleset, each.type, each.value) for each in constants]


def _fact(ruleset: Ruleset, step: ck.Suppose) -> Fact:
    return Fact(step.fact, partial(is_about, ruleset, step), *_plain(ruleset, [step.answer]))


def _move(ruleset: Ruleset, step: ck.Do, span: Span) -> Move:
    names = (each.name for each in ruleset.events[step.action].parameters)
    request = {"action": step.action, "args": dict(zip(names, _plain(ruleset, step.arguments), strict=True))}
    return Move(request, tuple(_plain(ruleset, step.answers)), span)
