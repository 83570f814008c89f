"""The plain text that a resolver needs to explain itself."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import frozen

from ruledsl.model.ruleset import END_PHASE, END_TURN, GAME_OVER, Ruleset

# The sentences of an explanation that belong to no declaration, as `str.format` templates.
STOCK = {
    "refused": "This is not allowed.",
    "regarding": "This concerns {0}.",
    "roll": "Rolled {die}: {faces}.",
    "reroll": "Rerolled {die}: {faces}.",
    "explode": "Rolled a further {die}: {faces}.",
    "answer": "{question} {answer}.",
    "override": "{by} overrides {rule}.",
    "value": "{value} is {result}.",
    "draw": "Drawn at random: {0}.",
    "create": "{0} comes into play.",
    "remove": "{0} leaves play.",
    "clock": "It is now {0}.",
    "turn": "turn {0}",
    "until": "This lasts to the end of {0}.",
    "win": "{0} wins.",
    "tie": "The game ends with no winner.",
    "choice": "What does {0} choose?",
    "dice": "Roll {0}.",
}


@frozen
class Citation:
    """`number` is as the book prints it, or empty for what the book does not print."""

    number: str
    title: str
    text: str


@frozen
class Phrasebook:
    """The templates are for `str.format`, with the author's own braces doubled. The resolver fills them with ids
    and values, and capitalises no id.

    `citations`: every rule, track, action, event, value, fact, table and property, the clock's actions and
        `game over`.
    `requirements`: why an action is refused, by (action, "during" | "limit" | "cost", index).
    `events`: a sentence for each action and event, with `{0}`, `{1}` for its arguments.
    `questions`: a question for each fact, likewise.
    `values`: a noun phrase for each value and table, likewise.
    `changes`: sentences for each (owner, attribute), with `{piece}`, `{old}` and `{new}`. The second, if there is
        one, is for a change to no or to none.
    """

    citations: Mapping[str, Citation]
    requirements: Mapping[tuple[str, str, int], str]
    events: Mapping[str, str]
    questions: Mapping[str, str]
    values: Mapping[str, str]
    changes: Mapping[tuple[str, str], tuple[str, ...]]
    stock: Mapping[str, str]


def phrasebook(ruleset: Ruleset) -> Phrasebook:
    def call(name: str, count: int) -> str:
        return name + "".join(f" {{{index}}}" for index in range(count))

    names = [*ruleset.places, END_TURN, END_PHASE, GAME_OVER]
    return Phrasebook(
        {name: Citation("", name, name) for name in names},
        {
            (action.name, part, index): part
            for action in ruleset.actions
            for part, count in (("during", 1), ("limit", len(action.limits)), ("cost", len(action.costs)))
            for index in range(count)
        },
        {name: call(name, len(event.parameters)) for name, event in ruleset.events.items()},
        {name: call(name, len(fact.parameters)) for name, fact in ruleset.facts.items()},
        {
            each.name: call(each.name, len(each.parameters))
            for each in (*ruleset.values.values(), *ruleset.tables.values())
        },
        {
            (each.owner, each.name): (f"{{piece}}: {each.name} {{new}}",)
            for kind in ruleset.kinds
            for each in kind.attributes
        },
        STOCK,
    )
