"""Collects the plain text that a resolver needs to explain its results."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from attrs import field, frozen

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.clock import SEQUENCE
from ruledsl.model.ruleset import END_PHASE, END_TURN, GAME_OVER, Event, Fact, Parameter, Roster, Ruleset, Table, Value
from ruledsl.model.walk import find
from ruledsl.prose import (
    actions,
    attributes,
    changes,
    conditions,
    events,
    locale,
    nouns,
    passages,
    piles,
    scenarios,
    sequence,
    terse,
    wording,
)
from ruledsl.prose.clauses import Clause, clause
from ruledsl.prose.draft import Draft, Line, Noun, say
from ruledsl.prose.editing import edit, edit_phrase, sentence
from ruledsl.prose.locale import LocaleData
from ruledsl.prose.passages import Writer
from ruledsl.prose.printed import Citable, way_costing
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Blank, Chart, Phrase, plain, run_in
from ruledsl.prose.voice import ENGLISH, Voice

_MAX_OMITTED = 4  # arguments of one action, since each set of them has its own sentence


@frozen
class Citation:
    """`number` is as the book prints it, or empty for what the book does not print."""

    number: str
    title: str
    text: str


@frozen
class Phrasebook:
    """The templates are for `str.format`, with the author's own braces doubled. The resolver fills them with ids and
    values, and never capitalises an id.

    `citations`: every rule, track, action, event, value, fact and table, the clock's actions and `game over`.
    `requirements`: why an action is refused, by (action, "during" | "limit" | "cost", index).
    `events`: a sentence for each action and event, with `{0}`, `{1}` for its arguments.
    `questions`: a question for each fact, likewise.
    `values`: a noun phrase for each value and table, likewise.
    `changes`: sentences for each (owner, attribute), with `{piece}`, `{old}` and `{new}`. The second, if there is
        one, is for a change to no or to none.
    `headings`: those of the rows, and then of the columns, of each table that the rules shift.
    `locale`: the words for values, if the language is not English.
    `shorter`: in English, each action's sentence without the arguments at these places, for when they have their
        defaults. The shortest comes first.
    `scenes`: for each event with dice and a `says` line, a sentence that names no further argument.
    `columns`: the name of the column of profiles that each of these tables stands for.
    """

    citations: Mapping[str, Citation]
    requirements: Mapping[tuple[str, str, int], str]
    events: Mapping[str, str]
    questions: Mapping[str, str]
    values: Mapping[str, str]
    changes: Mapping[tuple[str, str], tuple[str, ...]]
    stock: Mapping[str, str]
    headings: Mapping[str, tuple[tuple[str, ...], ...]]
    locale: LocaleData | None = None
    shorter: Mapping[str, tuple[tuple[tuple[int, ...], str], ...]] = field(factory=dict)
    scenes: Mapping[str, str] = field(factory=dict)
    columns: Mapping[str, str] = field(factory=dict)


def phrasebook(ruleset: Ruleset, writer: Writer | None = None) -> Phrasebook:
    """The text is in English unless a `writer` with another voice is given."""
    writer = writer or passages.writer(ruleset)
    voice = writer.scope.voice
    scope, is_english = writer.scope, voice is ENGLISH
    consulted: list[Value | Table] = [
        *(e for e in ruleset.values.values() if e.cases or is_english),
        *ruleset.tables.values(),
    ]
    stored = {(each.owner, each.name): each for each in ruleset.attributes}
    headings = {
        table.name: tuple(tuple(plain(terse.heading(scope, each)) for each in axis.headings) for axis in table.axes)
        for table in _shifted_tables(ruleset)
    }
    told = {name: _event(scope, event) for name, event in ruleset.events.items()}
    worded = [each for each in ruleset.events.values() if each.notes.says and _rolls(each)]
    return Phrasebook(
        dict(_citations(writer)),
        {
            (action.name, *place): _requirement(scope, action, place, line)
            for action in ruleset.actions
            for place, line in actions.requirements(scope, action).items()
        },
        told,
        {
            name: _template(scope, fact, "question", _sentence(_question(scope, fact), "?"))
            for name, fact in ruleset.facts.items()
        },
        {each.name: _template(scope, each, "result", edit_phrase(_value(scope, each), {})) for each in consulted},
        {key: _change(scope, each) for key, each in stored.items()},
        _stock(voice)
        | _working_phrases(voice)
        | (_shift_phrases(voice) if headings else {})
        | (route_phrases(voice) if ruleset.ways else {})
        | _seat_phrases(voice)
        | ({} if is_english else locale.stock(voice)),
        headings,
        None if is_english else locale.locale_data(scope),
        {each.name: found for each in ruleset.actions if is_english and (found := tuple(_shorter(scope, each)))},
        {each.name: _scene(scope, each) if is_english else told[each.name] for each in worded},
        {name: each.name for name, each in scope.shared.columns.items()},
    )


def is_outcome(event: Event) -> bool:
    """Whether the event is a result in itself, which no rule takes any further."""
    is_own = not (event.is_action or event.is_moment or event.is_way or event.weighs_armies)
    return is_own and not event.body and not event.reactions


def _stock(voice: Voice) -> dict[str, str]:
    """The sentences of an explanation that belong to no declaration."""
    return {
        "refused": voice.pattern("explain refused", "This is not allowed."),
        "regarding": voice.pattern("explain regarding", "This concerns {0}."),
        "roll": voice.pattern("explain roll", "Rolled {die}: {faces}."),
        "reroll": voice.pattern("explain reroll", "Rerolled {die}: {faces}."),
        "explode": voice.pattern("explain explode", "Rolled a further {die}: {faces}."),
        "keep": voice.pattern("explain keep", "Kept: {faces}."),
        "answer": voice.pattern("explain answer", "{question} {answer}."),
        "override": voice.pattern("explain override", "{by} overrides {rule}."),
        "value": voice.pattern("explain value", "{value} is {result}."),
        "draw": voice.pattern("explain draw", "Drawn at random: {0}."),
        "create": voice.pattern("explain create", "{0} comes into play."),
        "remove": voice.pattern("explain remove", "{0} leaves play."),
        "seen": voice.pattern("explain seen", "{0} comes into sight."),
        "unseen": voice.pattern("explain unseen", "{0} is no longer in sight."),
        "clock": voice.pattern("explain clock", "It is now {0}."),
        "turn": voice.pattern("explain turn", "turn {0}"),
        "until": voice.pattern("explain until", "This lasts to the end of {0}."),
        "expiry": voice.pattern("explain expiry", "A temporary change has ended."),
        "reset": voice.pattern("explain reset", "It has been reset."),
        "win": voice.pattern("explain win", "{0} wins."),
        "tie": voice.pattern("explain tie", "The game ends with no winner."),
        "choice": voice.pattern("explain choice", "What does {0} choose?"),
        "dice": voice.pattern("explain dice", "Roll {0}."),
        "chooses": voice.pattern("explain chooses", "{player} chooses {choice}."),
        "create several": voice.pattern("explain create several", "These come into play: {0}."),
        "remove several": voice.pattern("explain remove several", "These leave play: {0}."),
        "each value": voice.pattern("explain each value", "{value}, in each case: {result}."),
        "likewise": voice.pattern("explain likewise", "Likewise for {0}."),
    }


def _working_phrases(voice: Voice) -> dict[str, str]:
    """For rolls against scores, for sums, and for the modifiers of a value."""
    return {
        "compared": voice.pattern("explain compared", "{roll}, which is {bound}"),
        "successes": voice.pattern("explain successes", "{count} showing {bound}"),
        "counted as": voice.pattern("explain counted as", "counted as {0}"),
        "bound <": voice.pattern("explain less than", "less than {0}"),
        "bound <=": voice.pattern("explain at most", "at most {0}"),
        "bound >": voice.pattern("explain more than", "more than {0}"),
        "bound >=": voice.pattern("explain at least", "at least {0}"),
        "bound is": voice.pattern("explain exactly", "exactly {0}"),
        "bound is not": voice.pattern("explain other than", "other than {0}"),
        "worked up": voice.pattern("explain rounded up", "{0}, rounded up"),
        "worked down": voice.pattern("explain rounded down", "{0}, rounded down"),
        "worked nearest": voice.pattern("explain rounded", "{0}, rounded"),
        "worked within": voice.pattern("explain within", "{0}, kept within its range"),
        "worked highest": voice.pattern("explain highest", "the highest of ({0})"),
        "worked lowest": voice.pattern("explain lowest", "the lowest of ({0})"),
        "term +": voice.pattern("explain plus", "plus {0}"),
        "term -": voice.pattern("explain minus", "minus {0}"),
        "term *": voice.pattern("explain times", "times {0}"),
        "term at least": voice.pattern("explain floor", "but at least {0}"),
        "term at most": voice.pattern("explain ceiling", "but at most {0}"),
        "term up": voice.pattern("explain term up", "rounded up"),
        "term down": voice.pattern("explain term down", "rounded down"),
        "term nearest": (rounded := voice.pattern("explain term rounded", "rounded")),
        "term rounded": rounded,
    }


def _shifted_tables(ruleset: Ruleset) -> list[Table]:
    declared = (ruleset.events, ruleset.values, ruleset.tables, ruleset.tracks) if ruleset.tables else ()
    names = {each.name for each in find([list(some.values()) for some in declared], ex.Consult) if any(each.shifts)}
    return [table for name, table in ruleset.tables.items() if name in names]


def _shift_phrases(voice: Voice) -> dict[str, str]:
    return {
        "up": voice.pattern("explain shift up", "shifted {by} up, to the row for {heading}"),
        "down": voice.pattern("explain shift down", "shifted {by} down, to the row for {heading}"),
        "left": voice.pattern("explain shift left", "shifted {by} left, to the column for {heading}"),
        "right": voice.pattern("explain shift right", "shifted {by} right, to the column for {heading}"),
    }


def route_phrases(voice: Voice) -> dict[str, str]:
    """`{legs}` lists the spaces that a route enters, each with its cost in brackets."""
    return {
        "route to": voice.pattern("explain route to", "a route to {0}"),
        "route": voice.pattern("explain route", "The route from {start} enters {legs}: {cost} in all."),
        "halt": voice.pattern("explain halt", "The route ends early, at {0}."),
        "banned step": voice.pattern("explain banned step", "The step from {here} to {next} cannot be taken."),
        "after stop": voice.pattern("explain after stop", "The route must end at {here}, and cannot go on to {next}."),
        "too dear": voice.pattern("explain too dear", "The step from {here} to {next} goes past the limit of {limit}."),
        "jump": voice.pattern("explain jump", "No step leads from {here} to {next}."),
        "no route": voice.pattern("explain no route", "There is no route to {0}."),
    }


def _seat_phrases(voice: Voice) -> dict[str, str]:
    return {
        "back": voice.pattern("seat back", "This cannot be completed, so go back."),
        "hidden": voice.pattern("seat hidden", "hidden piece {0}"),
        "fault": voice.pattern("seat fault", "The rules give no result for this."),
    }


def citation(writer: Writer, entry: Citable) -> Citation:
    number = writer.scope.numbers.get(entry.name, "")
    if writer.scope.voice is not ENGLISH and not number:
        # Explanations quote only what the book prints, so this needs no translation.
        return Citation("", entry.name, "")
    rosters = (each for _, each in writer.plan.entries if isinstance(each, Roster) and entry.name in each.tables)
    if isinstance(entry, Table) and (roster := next(rosters, None)):
        return Citation(number, writer.title(roster), "")
    title, blocks = writer.text(number, way_costing(entry, writer.scope.ruleset) or entry)
    body = (block for block in blocks if not (isinstance(entry, Table) and isinstance(block, Chart)))
    return Citation(number, title, plain(run_in(body)))


def _citations(writer: Writer) -> Iterator[tuple[str, Citation]]:
    ruleset, numbers, voice = writer.scope.ruleset, writer.scope.numbers, writer.scope.voice
    declared: list[Citable] = [
        *ruleset.rules.values(),
        *ruleset.tracks.values(),
        *(event for name, event in ruleset.events.items() if name in ruleset.places),
        *ruleset.values.values(),
        *ruleset.facts.values(),
        *ruleset.tables.values(),
    ]
    yield from ((entry.name, citation(writer, entry)) for entry in declared)
    ending = voice.label("end turn text", "The players end the turn.")
    yield END_TURN, Citation(numbers.get(END_TURN, ""), voice.label("end turn", "end turn"), ending)
    if ruleset.clock.phases:
        ending = voice.label("end phase text", "The players end the phase.")
    else:
        ending = voice.label("end side's turn text", "The players end the side's turn.")
    if ruleset.clock.turn:
        yield SEQUENCE, Citation(numbers.get(SEQUENCE, ""), sequence.title(voice), plain(sequence.own_go(voice)))
    for scenario in ruleset.scenarios:
        text = plain(scenarios.arrival(voice)) if any(each.turn for each in scenario.forces) else ""
        yield scenario.title, Citation(numbers.get(scenario.title, ""), voice.name(scenario.title, "heading"), text)
    yield END_PHASE, Citation(numbers.get(END_PHASE, ""), voice.label("end phase", "end phase"), ending)
    ending = voice.label("game over text", "The game is over, so nothing more can be done.")
    yield GAME_OVER, Citation("", voice.label("game over", "game over"), ending)


def _requirement(scope: Scope, action: Event, place: tuple[str, int], line: Line) -> str:
    voice, (category, index) = scope.voice, place
    if category == "during" and voice is not ENGLISH:
        return voice.label("only during", "This is allowed only during: {phases}.", phases=terse.phases(scope, action))
    declaration = (action.during, action.limits, action.costs)[("during", "limit", "cost").index(category)][index]
    english = run_in(edit([line], {}))
    return plain(scope.translator.phrase(scope, (action, declaration), f"{category} {index + 1}", english))


def _blanks(parameters: Sequence[Parameter]) -> list[Noun]:
    return [Noun((Blank(each.name),)) for each in parameters]


def _template(scope: Scope, declared: Event | Fact | Value | Table, part: str, english: Phrase) -> str:
    """A template with positional fields for the arguments."""
    places = {each.name: str(index) for index, each in enumerate(declared.parameters)}
    return plain(scope.translator.phrase(scope, (declared, ()), part, english), template=True, blanks=places)


def _sentence(draft: Draft, stop: str = ".") -> Phrase:
    return sentence(edit_phrase(draft, {}), stop)


def _event(scope: Scope, event: Event) -> str:
    blanks = _blanks(event.parameters)
    if scope.voice is not ENGLISH and event.name not in scope.ruleset.places and not event.advances:
        return locale.moment(scope, event)
    if event.advances and "count" not in wording.slots(event.notes.says or ()):
        # The count may be 1 or more, and the sentence must suit both.
        return _template(scope, event, "told", _sentence(say("{} on {}: {}", scope.plural(event.name), *blanks)))
    return _template(scope, event, "told", _sentence(events.full_clause(scope, event, blanks).words))


def _rolls(event: Event) -> bool:
    return bool(find((event.body, event.reactions), ex.Roll))


def _scene(scope: Scope, event: Event) -> str:
    said = events.event_clause(scope, event, _blanks(event.parameters))
    return _template(scope, event, "told", _sentence(said.words))


def _shorter(scope: Scope, action: Event) -> Iterator[tuple[tuple[int, ...], str]]:
    """Only an argument that the action's own wording does not name can be left out."""
    parameters, blanks = action.parameters, _blanks(action.parameters)
    places = [at for at, each in enumerate(parameters) if each.default and not action.advances]
    if places:
        mentioned = events.mentioned_names(scope, action)
        places = [at for at in places if parameters[at].name not in mentioned][:_MAX_OMITTED]
    for omitted in (some for count in range(len(places), 0, -1) for some in combinations(places, count)):
        told = events.full_clause(scope, action, blanks, [parameters[at].name for at in omitted])
        yield omitted, _template(scope, action, "told", _sentence(told.words))


def _question(scope: Scope, fact: Fact) -> Draft:
    blanks = _blanks(fact.parameters)
    if fact.type != ty.YES_NO:
        noun = nouns.named(scope, fact, blanks)
        return say("what {} {}", "are" if noun.plural else "is", noun)
    return conditions.proposition(scope, fact, blanks).question()


def _value(scope: Scope, declared: Value | Table) -> Draft:
    blanks = _blanks(declared.parameters)
    if declared.type == ty.YES_NO and (isinstance(declared, Value) or declared.notes.says):
        return say("the answer to whether {}", conditions.proposition(scope, declared, blanks).words)
    return nouns.named(scope, declared, blanks).words


def _change(scope: Scope, attribute: ex.Attribute) -> tuple[str, ...]:
    if piles.is_order(attribute):
        return (scope.voice.pattern("explain reorder", "{piece} takes a new place in its pile."),)
    return _changes(scope, attribute) if scope.voice is ENGLISH else locale.change(scope.voice, attribute)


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
    return tuple(plain(_sentence(each.words), template=True) for each in found)
