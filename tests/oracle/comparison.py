"""Plays one game on a resolver and on the interpreter, and compares them at every question and after every action."""

import json
from collections import Counter
from random import Random
from typing import get_args

from attrs import Factory, define

from ruledsl.model import cases, expressions, statements
from ruledsl.model.builtins import BUILT_INS
from ruledsl.model.types import Piece, present
from ruledsl.python.loading import load
from tests.oracle import plain, positions
from tests.oracle.interpreter.actions import attempt
from tests.oracle.interpreter.routes import Route
from tests.oracle.interpreter.state import UNSTATED, Broken, Needs, Refused, Told

MOST_QUESTIONS = 25
MOST_PIECES = 16
# The forms that only a game on a board or a table has.
ON_GROUND = {expressions.Landmark, expressions.Routes, statements.Follow, statements.Halt, cases.Stop}
ON_GROUND |= {function for function, row in BUILT_INS.items() if row.needs} | {"dot", "footprint"}
# Those that only the writer of whole games has.
IN_GAMES = {statements.Tally, statements.Offer, statements.End, statements.Shuffle, *get_args(expressions.GameFunction)}


class Difference(AssertionError):
    """`topic` says what differs, so that a smaller ruleset can be seen to have the same fault."""

    def __init__(self, topic, detail):
        super().__init__(f"{topic}: {detail}")
        self.topic = topic


@define
class Tally:
    """`seen` has the sorts of node that the interpreter reached."""

    outcomes: Counter = Factory(Counter)
    seen: set = Factory(set)


def expect(topic, oracle, resolver):
    if oracle != resolver:
        if isinstance(oracle, dict) and topic != "outcome":
            keys = [key for key in oracle | resolver if oracle.get(key) != resolver.get(key)]
            oracle, resolver = ({key: side.get(key) for key in keys} for side in (oracle, resolver))
        raise Difference(topic, f"\n  oracle:   {oracle}\n  resolver: {resolver}")


def compare(ruleset, resolver, seed, tally, games, length=12, patience=0):
    """Plays from random positions, and from those of the examples. `resolver` is the generated source."""
    module = load(resolver)
    tally.outcomes["rulesets"] += 1
    for game in range(games):
        random = Random(f"{seed} {game}")
        Match(ruleset, module, positions.position(random, ruleset), random, tally, patience).play(length)
    # Where a sequence of play stands is not told by the clock that an example gives. `playing` has the scenarios.
    for example in (each for each in ruleset.examples if positions.is_plain_example(ruleset, each)):
        state, requests = positions.from_example(ruleset, example)
        Match(ruleset, module, state, Random(f"{seed} {example.title}"), tally).play(games // 4, requests)


class Match:
    def __init__(self, ruleset, module, state, random, tally, patience=0):
        self.ruleset, self.module, self.random, self.tally = ruleset, module, random, tally
        self.state = state
        self.opening = self._opening()
        self.game = module.Game.from_dict(self.opening)
        self.history, self.log, self.patience = [], [], patience

    def _opening(self):
        return plain.opening(self.ruleset, self.state)

    def play(self, length, first=()):
        most_pieces = MOST_PIECES + len(self.state.pieces) * bool(self.ruleset.scenarios)
        try:
            if self.state.time.stack:
                self._compare_states("opening")
            for action, arguments in first:
                pairs = zip(action.parameters, arguments, strict=True)
                if all(value in self.state.pieces for each, value in pairs if value and _is_piece(each.type)):
                    self._act(action, arguments)
            for _ in range(length):
                was_over = self.state.over
                self._act(*self._request())
                if self.history and (was_over or self.random.random() < 0.1):
                    self._undo()
                elif self.random.random() < 0.1:
                    self._reload()
                if (self.state.over and not self.history) or len(self.state.pieces) > most_pieces:
                    break
        except Exception as error:
            error.add_note("\n".join([f"from {json.dumps(self.opening)}", *map(json.dumps, self.log)]))
            raise

    def _request(self):
        """Under real rules most random requests are refused, so this often looks for one that is not."""
        action = None
        for _ in range(self.random.choice((0, self.patience))):
            action, arguments = positions.request(self.random, self.ruleset, self.state, action)
            if not arguments or self._by_oracle(action, arguments, Told(), set())[0]["status"] != "refused":
                return action, arguments
        return positions.request(self.random, self.ruleset, self.state)

    def _compare_states(self, topic):
        saved = self.game.to_dict()
        expect(topic, plain.view_of_state(self.ruleset, self.state), plain.view_of_saved(self.ruleset, saved))
        return saved

    def _undo(self):
        self.log.append("undo")
        self.game.undo()
        self.state, saved = self.history.pop()
        expect("undo", saved, self.game.to_dict())
        self.tally.outcomes["undo"] += 1

    def _reload(self):
        self.log.append("save and load")
        saved = json.loads(json.dumps(self.game.to_dict()))
        self.game, self.history = self.module.Game.from_dict(saved), []
        expect("reload", saved, self.game.to_dict())
        self.tally.outcomes["reload"] += 1

    def _act(self, action, arguments):
        ruleset, told, before = self.ruleset, Told(), self.game.to_dict()
        pairs = zip(action.parameters, arguments, strict=True)
        given = {
            each.name: plain.write(ruleset, value, each.type)
            for each, value in pairs
            if not (each.default and each.default.value == value)
        }
        request = {"action": action.name, "args": given, "dice": told.dice, "answers": []}
        self.log.append(request)
        self.tally.outcomes["actions"] += 1
        for _ in range(MOST_QUESTIONS):
            seen = set()
            outcome, found = self._by_oracle(action, arguments, told, seen)
            if outcome.get("kind") == UNSTATED or UNSTATED in seen:
                break
            actual = self._by_resolver(request)
            self.tally.seen |= seen
            if outcome != actual and actual["status"] == "error" and actual["kind"] in seen:
                outcome = actual  # the oracle met this failure too, in a test that it could do without
                self.tally.outcomes["either way"] += 1
            expect("outcome", outcome, actual)
            self.tally.outcomes[outcome.get("kind", outcome["status"])] += 1
            if outcome["status"] == "done":
                self.history.append((self.state, before))
                self.state = found
                self._compare_states("state")
                return
            if outcome["status"] != "needs":
                break
            self._answer(found, told, request["answers"])
        expect("rollback", before, self.game.to_dict())

    def _answer(self, question, told, answers):
        if question.kind == "dice":
            told.dice += self.random.choices(question.options, k=question.count)
        elif question.kind == "choice":
            told.choices.append(self.random.choice(question.options))
            answers.append(_option(told.choices[-1]))
        else:
            type = self.ruleset.facts[question.name].type
            told.facts[question] = positions.sample(self.random, self.ruleset, self.state.pieces, type, self.state.map)
            answers.append(plain.write(self.ruleset, told.facts[question], type))

    def _by_oracle(self, action, arguments, told, seen):
        """The outcome, and the new state or the question."""
        try:
            return {"status": "done"}, attempt(self.ruleset, self.state, action.name, arguments, told, seen)
        except Refused as refused:
            return _refusal(refused.reasons), None
        except Broken as broken:
            return {"status": "error", "kind": broken.kind}, None
        except Needs as needs:
            asked = needs.question
            details = {
                "fact": (asked.name, asked.arguments),
                "choice": (asked.chooser, tuple(map(_option, asked.options))),
                "dice": (asked.name, asked.count),
            }
            return {"status": "needs", "kind": asked.kind, "about": details[asked.kind]}, asked

    def _by_resolver(self, request):
        try:
            result = json.loads(json.dumps(self.game.resolve(request)))
        except self.module.RuleError as error:
            return {"status": "error", "kind": error.kind}
        except self.module.InputError as error:
            return {"status": "bad input", "message": str(error)}
        if result["status"] == "refused":
            return _refusal((each["rule"], each.get("about", ())) for each in result["reasons"])
        if result["status"] == "done":
            return {"status": "done"}
        asked = result["question"]
        return {"status": "needs", "kind": asked["kind"], "about": self._details(asked)}

    def _details(self, asked):
        if asked["kind"] == "choice":
            return asked["for"], tuple(asked["options"])
        if asked["kind"] == "dice":
            return asked["name"], asked["dice"]
        parameters = self.ruleset.facts[asked["name"]].parameters
        return asked["name"], tuple(
            plain.read(self.ruleset, asked["args"][each.name], each.type) for each in parameters
        )


def _option(thing):
    return thing.end if isinstance(thing, Route) else thing


def _is_piece(type):
    return isinstance(present(type), Piece)


def _refusal(reasons):
    about = {}
    for rule, things in reasons:
        about.setdefault(rule, set()).update(things)
    return {"status": "refused", "by": about}
