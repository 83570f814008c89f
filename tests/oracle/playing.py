"""A match of a whole game: it may start from a scenario, and its saves must fit the schema."""

from random import Random

from jsonschema import Draft202012Validator

from ruledsl.model.ruleset import END_PHASE, END_TURN
from ruledsl.python.loading import load
from tests.oracle import positions
from tests.oracle.hosting import HostedMatch, through_json
from tests.oracle.interpreter.actions import attempt
from tests.oracle.interpreter.state import Broken, Needs, Told


def play_through(ruleset, resolver, seed, tally, length=24, titles=None):
    """One game from a random position, and one of each scenario; or of those that have these `titles`."""
    module = load(resolver)
    tally.outcomes["rulesets"] += 1
    for title in titles or (None, *(each.title for each in ruleset.scenarios)):
        random = Random(f"{seed} {title}")
        state = positions.before_scenario(ruleset, title) if title else positions.position(random, ruleset)
        if not title or _can_start(ruleset, state):
            WholeGame(ruleset, module, state, random, tally, patience=4).play(length)


def _can_start(ruleset, state):
    """`from_scenario` raises if the rules fail at once, as in an endless set-up."""
    told = Told()
    while True:
        try:
            attempt(ruleset, state, END_PHASE, (), told, set())
        except Broken:
            return False
        except Needs as needs:
            if needs.question.kind != "dice":
                return True
            told.dice += needs.question.options[:1] * needs.question.count
        else:
            return True


class WholeGame(HostedMatch):
    def _opening(self):
        """A scenario's log starts before `game starts`, so the dice and answers for that can be given."""
        if not self.state.scenario:
            return super()._opening()
        return self.module.Game.from_scenario(self.state.scenario, 1).log()["start"]

    def play(self, length, first=()):
        super().play(length, first)
        self._validate("log", self.last_log)

    def _validate(self, part, data):
        schema = through_json(self.module.Game.schema())
        Draft202012Validator(schema | {"anyOf": [{"$ref": f"#/$defs/{part}"}]}).validate(through_json(data))

    def _read(self):
        if not self.state.over:
            super()._read()

    def _reload(self):
        self._validate("game", self.game.to_dict())
        super()._reload()

    def _request(self):
        """Often the end of a phase, and seldom that of a turn, which takes long."""
        if self.state.time.stack and self.random.random() < 0.7:
            action, arguments = super()._request()
            if action.name != END_TURN or self.random.random() < 0.4:
                return action, arguments
        return self.ruleset.events[END_PHASE], []

    def _act(self, action, arguments):
        if self.state.time.stack and self.random.random() < 0.4:
            super()._act(action, arguments)
        else:
            super(HostedMatch, self)._act(action, arguments)
