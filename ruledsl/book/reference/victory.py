"""How the game ends: each rule that names a winner, and each scenario's length and reinforcements."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from ruledsl.book.reference import conditions, pointers
from ruledsl.book.reference.effects import branches, effects
from ruledsl.book.reference.formulas import Terms, amount, attempt
from ruledsl.book.reference.naming import Book
from ruledsl.book.reference.pointers import MORE, Row
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.clock import GAME_ENDS
from ruledsl.model.scenarios import Scenario
from ruledsl.model.walk import find, walk
from ruledsl.prose import piles
from ruledsl.prose.scope import unwrapped
from ruledsl.prose.text import Chart, Phrase, Strong, whole


def table(scope: Book) -> list[Chart]:
    """Rules for every game come first, and then each scenario with its own."""
    ruleset, voice = scope.ruleset, scope.voice
    endings = list(_endings(scope))
    rows = [row for scenario, row in endings if not scenario]
    for title in pointers.in_order(scope, (each.title for each in ruleset.scenarios)):
        own = [row for scenario, row in endings if scenario == title]
        facts = pointers.clauses(scope, _facts(scope, next(each for each in ruleset.scenarios if each.title == title)))
        if own or facts:
            rows += [((Strong((pointers.title(scope, title),)),), facts, pointers.column(scope.numbers[title])), *own]
    head = voice.stock("sheet when", "When"), voice.stock("sheet result", "Result"), pointers.rule_heading(scope)
    return pointers.chart(head, rows)


def _facts(scope: Book, scenario: Scenario) -> Iterator[Phrase]:
    voice = scope.voice
    if scenario.length:
        turns = whole(scenario.length)
        yield voice.stock("sheet length", "{turns, plural, one {# turn} other {# turns}}", turns=turns)
    if arrivals := sorted({each.turn for each in scenario.forces if each.turn}):
        listed = pointers.listed((whole(each),) for each in arrivals)
        yield voice.stock(
            "sheet arrivals",
            "{count, plural, one {reinforcements on turn} other {reinforcements on turns}} {turns}",
            count=whole(len(arrivals)),
            turns=listed,
        )


def _endings(scope: Book) -> Iterator[tuple[str | None, Row]]:
    """With the scenario of each, if it has one."""
    ruleset, voice = scope.ruleset, scope.voice
    times = {
        GAME_ENDS: voice.stock("sheet game ends", "End of the game"),
        "turn ends": voice.stock("sheet turn ends", "End of the turn"),
    }
    scores = _scores(scope)
    for event in sorted(ruleset.events.values(), key=lambda each: each.name == GAME_ENDS):
        for case in (None, *event.reactions):
            name, terms = case.rule if case else event.name, Terms.of(scope, event)
            body = event.body if not case else case.outcome.body if isinstance(case.outcome, cs.React) else ()
            if name not in scope.numbers:
                continue
            condition, number = case.condition if case else None, scope.numbers[name]
            texts = list(_scoring(terms, scores, body, list(conditions.requirements(condition))))
            texts += [_outcome(terms, condition, body)] if find(body, st.Win) else []
            but = pointers.exceptions(scope, event.name, [case] if case else [], event.reactions)
            for text in texts:
                when = times.get(event.name) or pointers.label(scope, name, event.name)
                row = when, pointers.excepting(scope, text, number, but), pointers.column(number)
                yield ruleset.rules[name].scenario if name in ruleset.rules else None, row
    for track in (each for each in ruleset.tracks.values() if each.name in scope.numbers):
        for count, body in (each for each in track.steps if find(each[1], st.Win)):
            when = (voice.name(track.counter.name), " =\xa0", whole(count))
            yield (
                None,
                (when, effects(Terms(scope).about(track.subject), body), pointers.column(scope.numbers[track.name])),
            )


def _scores(scope: Book) -> set[ex.Attribute]:
    """The numbers that the rules for the end of the game go by."""
    ending = scope.ruleset.events.get(GAME_ENDS)
    bodies = (each.outcome.body for each in (ending.reactions if ending else ()) if isinstance(each.outcome, cs.React))
    deciding = tuple(step for body in bodies for step in body if find(step, st.Win))
    return {each.attribute for each in find(deciding, ex.Read) if isinstance(each.attribute.type, ty.Number)}


def _scoring(
    terms: Terms,
    scores: set[ex.Attribute],
    body: st.Body,
    tests: Sequence[ex.Expression],
    loops: Sequence[ex.Query] = (),
) -> Iterator[Phrase]:
    """A line for each step that adds to a score."""
    for step in body:
        if isinstance(step, st.ForEach):
            yield from _scoring(terms, scores, step.body, tests, [*loops, step.query])
        elif isinstance(step, st.Change) and step.attribute in scores and step.operation == "add":
            yield _scored(terms, step, tests, loops)
        elif any(each.attribute in scores and each.operation == "add" for each in find(step, st.Change)):
            yield pointers.see_the_rule(terms.scope)


def _scored(terms: Terms, step: st.Change, tests: Sequence[ex.Expression], loops: Sequence[ex.Query]) -> Phrase:
    """`turn > 1: glory +1 for each objective, decided by Claim (10.1a) …`"""
    voice, others = terms.scope.voice, list(loops)
    for scorer in (each for each in loops if each.variable == unwrapped(step.subject)):
        terms = terms.about(scorer.variable)
        tests = [*tests, *conditions.requirements(scorer.condition)]
        others.remove(scorer)
    text = effects(terms, (step,))
    for query in others:
        kind = attempt(partial(terms.role, query.variable)) or (MORE,)
        text = voice.stock("sheet limit for", "{often} for each {holder}", often=text, holder=kind)
    if measures := _measures(terms, tuple(others)):
        text = pointers.listed([text, voice.stock("sheet decided by", "decided by {measures}", measures=measures)])
    if any(each.condition for each in others) or any(each.source or each.extreme for each in loops):
        text = pointers.marked(text)
    when = (conditions.brief(terms, tests) or conditions.sometimes(terms.scope)) if tests else ()
    return voice.stock("glossed", "{first}: {second}", first=when, second=text) if when else text


def _outcome(terms: Terms, condition: ex.Expression | None, body: st.Body) -> Phrase:
    """In full if it is one short test, and otherwise what it goes by."""
    deciding = tuple(each for each in body if find(each, st.Win))
    tests, more = list(conditions.requirements(condition)), () if deciding == body else (f"{MORE}\xa0",)
    match deciding:
        case (st.If() as step,) if not tests and (test := conditions.brief(terms, [step.condition])):
            return *more, *branches(terms, test, step)
        case (st.Win(winner=None | ex.Constant()),) if not tests:
            return *more, *effects(terms, deciding)
        case (st.Win(winner=None | ex.Constant()),):
            test = conditions.brief(terms, tests) or (*_measures(terms, tests), MORE)
            return *more, *test, " →\xa0", *effects(terms, deciding)
    if measures := _measures(terms, (tests, deciding)):
        return *terms.scope.voice.stock("sheet decided by", "decided by {measures}", measures=measures), f"\xa0{MORE}"
    return pointers.see_the_rule(terms.scope)


def _measures(terms: Terms, root: object) -> Phrase:
    """The numbers and tests with names that `root` reads."""
    scope, found = terms.scope, dict[str, Phrase]()
    for node in walk(root):
        if isinstance(node, ex.Query) and node.extreme and node.rank:
            rank = ex.Apply(node.rank.type, "highest" if node.extreme == "highest" else "lowest", (node.rank,))
            if isinstance(node.rank, ex.Read) and (words := attempt(partial(amount, terms.about(node.variable), rank))):
                found[node.rank.attribute.name] = words
        elif isinstance(node, ex.Read | ex.Consult) and isinstance(ty.present(node.type), ty.Number | ty.YesNo):
            if isinstance(node, ex.Read) and not piles.is_order(node.attribute):
                found.setdefault(node.attribute.name, (scope.voice.name(node.attribute.name),))
            elif isinstance(node, ex.Consult) and scope.prints(node.name):
                found.setdefault(node.name, pointers.named(scope, node.name))
    return pointers.listed(found.values())
