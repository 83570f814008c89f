"""Runs an example against the generated resolver, through its plain-data interface."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import groupby, takewhile
from typing import Any, assert_never

from attrs import Factory, define, field

from ruledsl import limits
from ruledsl.diagnostics import Diagnostic, Label
from ruledsl.english import counted, quoted
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model.ruleset import END_PHASE
from ruledsl.model.walk import find
from ruledsl.python.plain_data import plain, shown
from ruledsl.testing import evidence
from ruledsl.testing.harness import Game, Harness, Unanswered, is_about
from ruledsl.testing.referee import Breach, Referee
from ruledsl.testing.runs import Plain, Played, Run
from ruledsl.testing.steps import StepCounter, TooManySteps

_DEFAULT_HINT = "Either the rules or the example must change."
_STEPS_PER_ITEM = 50  # for each step of a result that is written out, and each piece that is saved


def run_example(harness: Harness, example: ck.Example, fired: set[str] | None = None) -> Run:
    """Adds to `fired` the rules that take part."""
    harness = harness.on(example.map)
    referee = Referee(harness, harness.new_game(), set() if fired is None else fired)
    if fired is not None:
        referee.survey_searches(None)
    run = _run(Player(referee, is_thorough=True), example)
    referee.fired |= referee.game.consulted_rules()
    return run


def positions_in(harness: Harness, example: ck.Example) -> tuple[list[Plain], Run]:
    """The saved game before each action that changes it, and at the end."""
    harness = harness.on(example.map)
    game, positions = harness.new_game(), list[Plain]()
    run = _run(Player(Referee(harness, game), lambda *_: positions.append(game.to_dict())), example)
    return [position for position, _ in groupby([*positions, game.to_dict()])], run


def _run(player: Player, example: ck.Example) -> Run:
    failure = None
    breach = player.play(example.steps)
    if breach and breach.code == "too-large":
        message = f'"{example.title}" is still going after {limits.EXAMPLE_STEPS:,} steps.'
        return Run(example, (), Diagnostic(breach.code, message, example.spans[0], breach.hint))
    if breach:
        related = (Label(breach.span, "declared here"),) if breach.span else ()
        message = f'In "{example.title}": {breach.message}'
        failure = Diagnostic(breach.code, message, example.spans[player.position], breach.hint, related)
    return Run(example, tuple(player.played), failure)


def _failed(message: str, hint: str = _DEFAULT_HINT) -> Breach:
    return Breach("failed-example", message, message, hint)


@define
class Player:
    """Plays steps one after another. `position` is the index of the one that it has come to, and
    `before_each` is called with the game before each action. Unless it `is_thorough`, the slower laws are left out,
    and unless it `checks_laws` all are."""

    referee: Referee
    before_each: Callable[[Game, ck.Do], None] | None = None
    is_thorough: bool = field(default=False, kw_only=True)
    checks_laws: bool = field(default=True, kw_only=True)
    played: list[Played] = Factory(list)
    position: int = 0
    _pieces: dict[str, Any] = Factory(lambda self: dict(self.referee.game.pieces), takes_self=True)
    _given_facts: list[ck.Suppose] = Factory(list)
    _is_checked: bool = False
    _steps: StepCounter = Factory(lambda: StepCounter(limits.EXAMPLE_STEPS))

    def play(self, steps: Sequence[ck.Step]) -> Breach | None:
        module, game = self.referee.harness.module, self.referee.game
        game.on_steps = self._steps.spend
        try:
            for self.position, step in enumerate(steps):
                self._step(step, steps[self.position + 1 :])
        except Breach as breach:
            return breach
        except module.RuleError as error:
            return self.referee.rule_error(error)
        except module.InputError as error:
            return _failed(f"The resolver cannot take this: {error}.", "Check the pieces, dice and answers.")
        except TooManySteps:
            hint = "Give it fewer pieces or actions, or look for loops within loops in the rules that it uses."
            return Breach("too-large", "steps", f"This is still going after {self._steps.limit:,} steps.", hint)
        finally:
            game.on_steps = None
        return None

    @property
    def last_result(self) -> Plain | None:
        return self.played[-1].results[-1] if self.played and self.played[-1].results else None

    def _plain(self, constant: ex.Constant) -> object:
        return plain(self.referee.harness.ruleset, constant.type, constant.value)

    def _step(self, step: ck.Step, later: Sequence[ck.Step]) -> None:
        game = self.referee.game
        self._is_checked &= not isinstance(step, ck.Place | ck.Edit | ck.EditTerrain | ck.SetClock)
        may_stop = bool(later) and isinstance(later[0], ck.ExpectRefusal | ck.ExpectQuestion)
        match step:
            case ck.Begin():
                game.set_up(step.scenario)
                self._pieces, self._is_checked = dict(game.pieces), True  # the rules of its start may finish the set-up
                self._do(step, may_stop)
                return
            case ck.Place():
                if step.piece not in self._pieces:
                    self._place([step, *takewhile(lambda each: isinstance(each, ck.Place), later)])
            case ck.Edit():
                game.suppose(step.piece, step.attribute.name, self._plain(step.value))
            case ck.EditTerrain():
                game.suppose(step.site.value, step.attribute.name, self._plain(step.value), "place")
            case ck.SetClock():
                game.set_clock(step.part, step.value)
            case ck.Suppose():
                self._given_facts.append(step)
            case ck.Do():
                self._do(step, may_stop)
                return
            case ck.Expect():
                self._expect(step)
            case ck.ExpectRefusal():
                result = self.played[-1].results[-1]
                if {reason["rule"] for reason in result.get("reasons", ())} != set(step.rules):
                    raise _failed(f"The action {_outcome(result)}")
            case ck.ExpectQuestion():
                result = self.played[-1].results[-1]
                question = result.get("question", {})
                if step.subject != (question.get("name") if step.is_fact else question.get("for")):
                    raise _failed(f"The action {_outcome(result)}")
            case _:
                assert_never(step)
        self.played.append(Played(step, readings=dict(self._readings(step))))

    def _readings(self, step: ck.Step) -> Iterator[tuple[tuple[ex.Expression, tuple[str, ...]], ex.Datum]]:
        harness, game = self.referee.harness, self.referee.game
        if not harness.evidence:
            return
        for key, variables, values in evidence.questions(harness.ruleset, game, step, self.played[-1:], self._pieces):
            if method := harness.evidence.get((variables, key[0])):
                with suppress(Unanswered, harness.module.RuleError), game._querying(None, self._fact):
                    found = getattr(game, method)(*values)
                    yield key, found.rounded("nearest", Fraction(1, 100)) if hasattr(found, "rounded") else found

    def _place(self, steps: Sequence[ck.Step]) -> None:
        """Pieces that are given one after another arrive together, since they may refer to each other."""
        records = {
            step.piece: {"kind": step.kind} | {attribute.name: self._plain(value) for attribute, value in step.settings}
            for step in steps
            if isinstance(step, ck.Place)
        }
        if taken := [id for id in records if id in self.referee.game.pieces]:
            raise _failed(f"A rule has already created a piece called `{taken[0]}`.", "Give this one another name.")
        self.referee.game.place(records)
        self._pieces |= {id: self.referee.game.piece(id) for id in records}

    def _given_answer(self, question: Plain) -> ex.Constant | None:
        for each in reversed(self._given_facts) if question["kind"] == "fact" else ():
            if each.fact == question["name"] and is_about(self.referee.harness.ruleset, each, question):
                return each.answer
        return None

    def _fact(self, question: Any) -> object:
        if answer := self._given_answer(self.referee.game._plain_question(question)):
            return self._plain(answer)
        raise Unanswered(question.text)

    def _do(self, written: ck.Do | ck.Begin, may_stop: bool) -> None:
        step = written if isinstance(written, ck.Do) else ck.Do(END_PHASE, (), 1, written.dice, written.answers)
        is_seeded = isinstance(written, ck.Begin) and not written.dice
        if not self._is_checked:
            self.referee.check_start()
            self._is_checked = True
        parameters = self.referee.harness.ruleset.events[step.action].parameters
        arguments = {each.name: self._plain(value) for each, value in zip(parameters, step.arguments, strict=True)}
        dice, answers, results = list(step.dice), list(step.answers), []
        self.played.append(Played(written))
        for time in range(1, step.times + 1):
            if self.before_each and step is written:
                self.before_each(self.referee.game, step)
            before = (
                self.referee.game.to_dict() if self.checks_laws and not self.referee.harness.examples_only else None
            )
            request, result = self._send(
                {"action": step.action, "args": arguments}, None if is_seeded else dice, answers
            )
            results.append(result)
            self.played[-1] = Played(written, tuple(results))
            # The start of a scenario ends no phase, so nothing that is claimed `after end phase` need hold.
            self.referee.check_properties(request if step is written else {"action": ""}, result, self._fact)
            if before:
                self._steps.spend(_STEPS_PER_ITEM * len(before["pieces"]))
                self.referee.check_invariants(before, request, result, is_thorough=self.is_thorough)
            if result["status"] != "done" and not (may_stop and time == step.times):
                raise _failed(f"The action {_outcome(result)}", _advice(result))
        if results[-1]["status"] == "done" and (dice or answers):
            left = counted(len(dice), "die") if dice else counted(len(answers), "answer")
            raise _failed(f"The action is done, with {left} left over.")

    def _send(self, bare: Plain, dice: list[int | str] | None, answers: list[ex.Constant]) -> tuple[Plain, Plain]:
        """Resends the action with one more answer each time it asks. Consumes the `dice` and `answers` that it uses.
        With `dice` None, they come from the game's seed."""
        request: dict[str, Any] = {**bare, "answers": []} | ({} if dice is None else {"dice": list(dice)})
        while True:
            result = self._resolve(request)
            self._steps.spend(_STEPS_PER_ITEM * len(result["steps"]))
            if result["status"] != "needs" or result["question"]["kind"] == "dice":
                break
            if not (answer := self._given_answer(result["question"]) or (answers and answers.pop(0))):
                break
            request["answers"].append(self._plain(answer))
        if dice:
            del dice[: sum(len(roll["faces"]) for roll in result["rolls"])]
        return request, result

    def _resolve(self, request: dict[str, Any]) -> Plain:
        """The dice may be meant for several actions. If some are left over, it sends only those that were used."""
        try:
            return self.referee.resolve(request)
        except self.referee.harness.module.InputError:
            if "dice" not in request:
                raise
            request["dice"] = list(self.referee.game.last_faces())
            if (result := self.referee.resolve(request))["status"] == "done":
                return result
            raise

    def _expect(self, step: ck.Expect) -> None:
        referee = self.referee
        pieces = [self._pieces[each.name] for each in step.pieces]
        try:
            holds = referee.game.probe(referee.harness.expectations[step], self._fact, *pieces, recall=False)
        except Unanswered as question:
            raise _failed(f"This needs to know: {question}", "Answer it above, with `given`.") from None
        if not holds:
            state = referee.game.to_dict()["pieces"]
            read = {each.attribute.name for each in find(step.condition, ex.Read)}
            found = [
                f"{piece.name}'s {name} is {shown(value)}"
                for piece in step.pieces
                for name, value in state.get(piece.name, {}).items()
                if name in read
            ]
            raise _failed(
                "This does not hold.", f"Here {'; '.join(found)}. {_DEFAULT_HINT}" if found else _DEFAULT_HINT
            )


def _outcome(result: Plain) -> str:
    if result["status"] == "refused":
        return f"is refused by {quoted(dict.fromkeys(reason['rule'] for reason in result['reasons']))}."
    return "is done." if result["status"] == "done" else f"stops to ask: {result['question']['text']}"


def _advice(result: Plain) -> str:
    if result["status"] == "refused":
        return f"{result['reasons'][0]['text']} If that is right, add `expect refused by ...` on the next line."
    if result["question"]["kind"] == "fact":
        return f"Answer it above, with `given {result['question']['name']} = ...`."
    if result["question"]["kind"] == "dice":
        return f"List {counted(result['question']['dice'], 'more die')} after `rolling`."
    return "List the choices after `answering`."
