"""The plain text that a resolver needs to explain itself."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from attrs import frozen

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.checks import Property
from ruledsl.model.ruleset import (
    END_PHASE,
    END_TURN,
    GAME_OVER,
    Entry,
    Event,
    Fact,
    Parameter,
    Rule,
    Ruleset,
    Table,
    Track,
    Value,
)
from ruledsl.prose import actions, attributes, changes, conditions, events, nouns, wording
from ruledsl.prose.clauses import Clause, clause
from ruledsl.prose.draft import Draft, Noun, say
from ruledsl.prose.editing import edit, edit_phrase, sentence
from ruledsl.prose.passages import Writer, writer
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Blank, Chart, plain, run_in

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
    "expiry": "A temporary change has ended.",
    "reset": "It has been reset.",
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
    author = writer(ruleset)
    scope = author.scope
    consulted: list[Value | Table] = [*ruleset.values.values(), *ruleset.tables.values()]
    stored = {(each.owner, each.name): each for kind in ruleset.kinds for each in kind.attributes}
    return Phrasebook(
        dict(_citations(author)),
        {
            (action.name, part, index): plain(run_in(edit([line], {})))
            for action in ruleset.actions
            for (part, index), line in actions.requirements(scope, action).items()
        },
        {name: _sentence(_event(scope, event)) for name, event in ruleset.events.items()},
        {name: _sentence(_question(scope, fact), "?") for name, fact in ruleset.facts.items()},
        {each.name: plain(edit_phrase(_value(scope, each), {}), template=True) for each in consulted},
        {key: _changes(scope, each) for key, each in stored.items()},
        STOCK,
    )


def _citations(author: Writer) -> Iterator[tuple[str, Citation]]:
    ruleset, numbers = author.scope.ruleset, author.scope.numbers
    declared: list[Entry] = [
        *ruleset.rules.values(),
        *ruleset.tracks.values(),
        *(event for name, event in ruleset.events.items() if name in ruleset.places),
        *ruleset.values.values(),
        *ruleset.facts.values(),
        *ruleset.tables.values(),
        *ruleset.properties,
    ]
    for entry in declared:
        assert isinstance(entry, Rule | Track | Event | Value | Fact | Table | Property)
        number = numbers.get(entry.name, "")
        body = (
            block
            for block in author.text(number, entry)[1]
            if not (isinstance(entry, Table) and isinstance(block, Chart))
        )
        yield entry.name, Citation(number, entry.name, plain(run_in(body)))
    yield END_TURN, Citation(numbers.get(END_TURN, ""), END_TURN, "The players end the turn.")
    period = "phase" if ruleset.clock.phases else "side's turn"
    yield END_PHASE, Citation(numbers.get(END_PHASE, ""), END_PHASE, f"The players end the {period}.")
    yield GAME_OVER, Citation("", GAME_OVER, "The game is over, so nothing more can be done.")


def _blanks(parameters: Sequence[Parameter]) -> list[Noun]:
    return [Noun((Blank(str(index)),)) for index in range(len(parameters))]


def _sentence(draft: Draft, stop: str = ".") -> str:
    return plain(sentence(edit_phrase(draft, {}), stop), template=True)


def _event(scope: Scope, event: Event) -> Draft:
    blanks = _blanks(event.parameters)
    if event.advances and "count" not in wording.slots(event.notes.says or ()):
        # The count may be 1 or more, and the sentence must suit both.
        return say("{} on {}: {}", scope.plural(event.name), *blanks)
    return events.in_full(scope, event, blanks).words


def _question(scope: Scope, fact: Fact) -> Draft:
    blanks = _blanks(fact.parameters)
    if fact.type != ty.YES_NO:
        noun = nouns.named(scope, fact, blanks)
        return say("what {} {}", "are" if noun.plural else "is", noun)
    return conditions.proposition(scope, fact, blanks).question()


def _value(scope: Scope, declared: Value | Table) -> Draft:
    blanks = _blanks(declared.parameters)
    if isinstance(declared, Value) and declared.owner:
        if declared.type == ty.YES_NO:
            return say("the answer to whether {}", attributes.flag(scope, blanks[0], declared).words)
        return attributes.noun(scope, blanks[0], declared).words
    if declared.type == ty.YES_NO and (isinstance(declared, Value) or declared.notes.says):
        return say("the answer to whether {}", conditions.proposition(scope, declared, blanks).words)
    return nouns.named(scope, declared, blanks).words


def _changes(scope: Scope, attribute: ex.Attribute) -> tuple[str, ...]:
    piece, old, new = (Noun((Blank(name),)) for name in ("piece", "old", "new"))
    type = ty.present(attribute.type)
    found: list[Clause]
    if type == ty.YES_NO:
        found = [changes.becoming(scope, piece, attribute, ex.Constant(type, state)) for state in (True, False)]
    elif isinstance(attribute.type, ty.Number):
        found = [clause(attributes.noun(scope, piece, attribute), "goes", "from {} to {}", old, new)]
    elif isinstance(type, ty.Several):
        found = [clause(attributes.noun(scope, piece, attribute), "is", "now {}", new)]
    elif isinstance(type, ty.Enumeration) and attributes.is_state(attribute, type.members) and not attribute.notes.says:
        found = [clause(piece, "is", "now {}", new)]
    else:
        found = [changes.becoming(scope.bind("new", new), piece, attribute, ex.Variable(type, "new"))]
    if isinstance(attribute.type, ty.Maybe):
        found.append(changes.becoming(scope, piece, attribute, ex.Constant(attribute.type, None)))
    return tuple(_sentence(each.words) for each in found)
