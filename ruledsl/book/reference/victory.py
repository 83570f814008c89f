"""How the game ends: each rule that names a winner, and each scenario's length and reinforcements."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ruledsl.book.reference import conditions, pointers
from ruledsl.book.reference.effects import branches, effects
from ruledsl.book.reference.formulas import Terms, amount, attempt
from ruledsl.book.reference.pointers import MORE, Row
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.clock import GAME_ENDS
from ruledsl.model.scenarios import Scenario
from ruledsl.model.walk import find, walk
from ruledsl.prose import piles
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Chart, Phrase, Strong, whole


def table(scope: Scope) -> list[Chart]:
    """Rules for every game come first, and then each scenario with its own."""
    ruleset, voice = scope.ruleset, scope.voice
    endings = list(_endings(scope))
    rows = [row for scenario, row in endings if not scenario]
    for title in pointers.in_order(scope, (each.title for each in ruleset.scenarios)):
        own = [row for scenario, row in endings if scenario == title]
        facts = pointers.clauses(scope, _facts(scope, next(each for each in ruleset.scenarios if each.title == title)))
        if own or facts:
            rows += [((Strong((pointers.title(scope, title),)),), facts, pointers.number(scope, title)), *own]
    head = voice.stock("sheet when", "When"), voice.stock("sheet result", "Result"), pointers.rule_heading(scope)
    return pointers.chart(head, rows)


def _facts(scope: Scope, scenario: Scenario) -> Iterator[Phrase]:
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


def _endings(scope: Scope) -> Iterator[tuple[str | None, Row]]:
    """With the scenario of each, if it has one."""
    ruleset, voice = scope.ruleset, scope.voice
    times = {
        GAME_ENDS: voice.stock("sheet game ends", "End of the game"),
        "turn ends": voice.stock("sheet turn ends", "End of the turn"),
    }
    for event in sorted(ruleset.events.values(), key=lambda each: each.name == GAME_ENDS):
        for case in (None, *event.reactions):
            name = case.rule if case else event.name
            body = event.body if not case else case.outcome.body if isinstance(case.outcome, cs.React) else ()
            if find(body, st.Win) and name in scope.numbers:
                when = times.get(event.name) or (pointers.title(scope, name),)
                text = _outcome(Terms.of(scope, event), case.condition if case else None, body)
                text = pointers.excepting(scope, text, pointers.exceptions([case] if case else [], event.reactions))
                yield (
                    ruleset.rules[name].scenario if name in ruleset.rules else None,
                    (when, text, pointers.number(scope, name)),
                )
    for track in (each for each in ruleset.tracks.values() if each.name in scope.numbers):
        for count, body in (each for each in track.steps if find(each[1], st.Win)):
            when = (voice.name(track.counter.name), " =\xa0", whole(count))
            yield None, (when, effects(Terms(scope).about(track.subject), body), pointers.number(scope, track.name))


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
    return terms.scope.voice.stock("sheet cost within", "see the rule")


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
            elif isinstance(node, ex.Consult) and node.name in scope.numbers:
                found.setdefault(node.name, pointers.named(scope, node.name))
    return pointers.listed(found.values())
