"""Only `overrides` and `after` decide between rules: never their names, nor their order in the file."""

from collections import Counter
from random import Random

from ruledsl.python.loading import load
from tests.oracle import plain, positions
from tests.oracle.comparison import MOST_PIECES, MOST_QUESTIONS
from tests.oracle.effort import built, for_drafts, scaled
from tests.oracle.interpreter.state import State
from tests.support import compiled


class Table:
    """Plays one printing of a draft. Printed order may decide who rolls or is asked first,
    so no answer depends on when it is given."""

    def __init__(self, made, rules):
        self.ruleset, self.module, self.game = made.ruleset, load(made.resolver), None
        self.numbers = {name: number for number, name in enumerate(rules)}

    def outcome(self, action, arguments, luck):
        """None if the questions never end."""
        request = {"action": action, "args": arguments, "dice": [], "answers": []}
        for _ in range(MOST_QUESTIONS):
            try:
                result = self.game.resolve(request)
            except self.module.RuleError:
                return "not done"
            if result["status"] == "done":
                view = plain.view_of_saved(self.ruleset, self.game.to_dict())
                return view | {"winners": view["winners"] and sorted(view["winners"])}
            if result["status"] == "refused":
                # Asking stops at the first answer that refuses, so after one the reasons may differ.
                rules = {self.numbers.get(each["rule"], each["rule"]) for each in result["reasons"]}
                return "not done" if request["answers"] else rules
            self._answer(result["question"], request, luck)
        return None

    def _answer(self, question, request, luck):
        if question["kind"] == "dice":
            request["dice"] += [Random(luck).choice(question["options"])] * question["dice"]
        elif question["kind"] == "choice":
            request["answers"].append(Random(luck).choice(question["options"]))
        else:
            type = self.ruleset.facts[question["name"]].type
            random = Random(f"{luck} {question['name']} {question['args']}")
            request["answers"].append(plain.write(self.ruleset, positions.sample(random, self.ruleset, {}, type), type))


def play_both(tables, random, counts):
    ruleset = tables[0].ruleset
    state = positions.position(random, ruleset)
    for table in tables:
        table.game = table.module.Game.from_dict(plain.opening(ruleset, state))
    for _ in range(12):
        action, values = positions.request(random, ruleset, state)
        pairs = zip(action.parameters, values, strict=True)
        arguments = {each.name: plain.write(ruleset, value, each.type) for each, value in pairs}
        luck = random.random()
        one, other = (table.outcome(action.name, arguments, luck) for table in tables)
        if one is None or other is None:
            return
        if isinstance(one, dict) or isinstance(other, dict) or "not done" not in (one, other):
            assert one == other, f"{action.name} {arguments}"
            counts[type(one)] += 1
        state = State(tables[0].game.to_dict()["pieces"])
        if len(state.pieces) > MOST_PIECES:
            return


def test_renaming_and_reordering_rules_changes_no_outcome():
    counts = Counter()

    @for_drafts(scaled(6))
    def play(draft, game_seed):
        random, count = Random(game_seed), len(draft.rules)
        names = draft.names(), [name.replace("law", "canon") for name in random.sample(draft.names(), count)]
        sources = draft.source(), draft.source(names[1], random.sample(range(count), count))
        tables = Table(built(sources[0]), names[0]), Table(compiled(sources[1]), names[1])
        try:
            for _ in range(3):
                play_both(tables, random, counts)
        except AssertionError as error:
            error.add_note("\n".join(sources))
            raise

    play()
    assert counts[dict] and counts[set], "both done and refused actions must have been compared"
