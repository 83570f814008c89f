"""The table of actions, with the cost, limit, range, roll and other conditions of each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from attrs import evolve

from ruledsl.book.pictures.tracing import trace
from ruledsl.book.reference import conditions, pointers, rolls
from ruledsl.book.reference.formulas import SIGNS, Terms, Unsaid, amount, attempt, can_be_measured_to, ends
from ruledsl.book.reference.pointers import MORE, Row
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.constants import fold
from ruledsl.model.walk import find
from ruledsl.prose import amounts, terse
from ruledsl.prose.editing import edit_phrase
from ruledsl.prose.scope import Scope, unwrapped
from ruledsl.prose.text import Chart, Phrase, Strong, join_phrases
from ruledsl.prose.voice import ENGLISH


def printed(scope: Scope) -> list[rs.Event]:
    """Without the clock's own."""
    ruleset = scope.ruleset
    names = pointers.in_order(scope, (each.name for each in ruleset.actions if each.name in ruleset.places))
    return [ruleset.events[name] for name in names]


def table(scope: Scope, dice: Sequence[rolls.Roll]) -> list[Chart]:
    voice, rows = scope.voice, [_row(scope, each, dice) for each in printed(scope)]
    if general := pointers.clauses(scope, _general(scope)):
        rows.append((voice.stock("sheet any action", "Any action"), (), (), (), general))
    head = (
        voice.stock("sheet action", "Action"),
        voice.stock("sheet cost", "Cost and limit"),
        voice.stock("sheet range", "Range"),
        voice.stock("sheet roll", "Roll"),
        voice.stock("sheet conditions", "Conditions"),
    )
    return pointers.chart(head, rows)


def _row(scope: Scope, action: rs.Event, dice: Sequence[rolls.Roll]) -> Row:
    terms, ranges, needs = Terms.of(scope, action), list(_routes(scope, action)), dict[Phrase, list[Phrase]]()
    bans = [each for each in action.bans if isinstance(each.outcome, cs.Forbid)]
    for rule in pointers.in_order(scope, (each.rule for each in bans if each.rule in scope.ruleset.rules)):
        if _is_general(scope.ruleset.rules[rule]):
            continue
        own = [each for each in bans if each.rule == rule]
        but, scenario = pointers.exceptions(own, action.bans), conditions.scenario_of(terms, rule)
        reach, rest = _split(terms, own)
        ranges += (
            [terms.aside(pointers.after(scope, join_phrases(reach, ", "), [rule], but), scenario)] if reach else []
        )
        if rest:
            needs.setdefault(scenario, []).append(_needed(scope, rule, rest, but))
    listed = [*needs.pop((), []), *_duties(scope, action)]
    for scenario, own_needs in needs.items():
        together = join_phrases(own_needs, ", ")
        listed.append(scope.voice.stock("glossed", "{first}: {second}", first=scenario, second=together))
    name = pointers.after(scope, (Strong((pointers.title(scope, action.name),)),), [action.name])
    cells = [*_costs(terms, action), *_limits(terms, action)], ranges, _rolls(scope, action, dice), listed
    return name, *(pointers.clauses(scope, each) for each in cells)


def _is_general(rule: rs.Rule) -> bool:
    bans = [line for line in rule.clauses if isinstance(line.case.outcome, cs.Forbid)]
    return bool(bans) and all(line.actor for line in bans)


def _general(scope: Scope) -> Iterator[Phrase]:
    """The bans on any action by a kind of piece."""
    ruleset = scope.ruleset
    for name in pointers.in_order(scope, (name for name, rule in ruleset.rules.items() if _is_general(rule))):
        lines = [line for line in ruleset.rules[name].clauses if line.actor and line.case.outcome == cs.Forbid()]
        rest = [each for line in lines if line.actor for each in _needs(Terms(scope).about(line.actor), line.case)]
        but = (
            rule for a in ruleset.actions for rule in pointers.exceptions((e for e in a.bans if e.rule == name), a.bans)
        )
        yield Terms(scope).aside(_needed(scope, name, rest, list(but)), conditions.scenario_of(Terms(scope), name))


def _needed(scope: Scope, rule: str, tests: Sequence[Phrase], but: Sequence[str]) -> Phrase:
    """A rule's requirements, or its name if any has no words or they are too long together."""
    text = attempt(lambda: join_phrases(dict.fromkeys(tests), ", "), 60) if all(tests) else ()
    return pointers.after(scope, text, [rule], but) if text else pointers.named(scope, rule, but)


def _within(terms: Terms, ban: cs.Case) -> Terms:
    """A ban on each of several pieces is about that piece."""
    over = ban.outcome.over if isinstance(ban.outcome, cs.Forbid) else None
    if over and isinstance(over.source, ex.Variable) and over.source.name == terms.actor and not over.condition:
        return evolve(terms, variables=terms.variables[1:]).about(over.variable)
    if over:
        raise Unsaid
    return terms


def _allowing(ban: cs.Case) -> list[ex.Expression]:
    """The tests that must all pass for the ban not to hold. There are none if it always does."""
    test = ex.joined("and", *conditions.requirements(ban.condition))
    return list(conditions.requirements(ex.negation(test))) if test else []


def _needs(terms: Terms, ban: cs.Case) -> list[Phrase]:
    return [conditions.brief(terms, [each]) for each in _allowing(ban)] or [pointers.barred(terms.scope)]


def _split(terms: Terms, bans: Sequence[cs.Case]) -> tuple[list[Phrase], list[Phrase]]:
    """The ranges that one rule sets, and its other requirements. One that cannot be put briefly is empty."""
    reach, rest = list[Phrase](), list[Phrase]()
    for ban in bans:
        try:
            inner = _within(terms, ban)
        except Unsaid:
            rest.append(())
            continue
        triggers = list(conditions.requirements(ban.condition))
        measured = [each for each in triggers if attempt(partial(_range, inner, ex.negation(each)))]
        if triggers[1:] and len(measured) == 1:
            when = conditions.brief(inner, (each for each in triggers if each is not measured[0]))
            limit = _range(inner, ex.negation(measured[0]))
            when = when or (pointers.title(terms.scope, ban.rule), MORE)
            reach.append(terms.scope.voice.stock("glossed", "{first}: {second}", first=when, second=limit))
            continue
        tests = _allowing(ban)
        found = [attempt(partial(_range, inner, each)) for each in tests]
        reach += filter(None, found)
        rest += [conditions.brief(inner, [each]) for each, limit in zip(tests, found, strict=True) if not limit]
        rest += [] if tests else [pointers.barred(terms.scope)]
    return reach, rest


def _range(terms: Terms, test: ex.Expression) -> Phrase:
    """`≤ 12″`, for a test of the distance from the actor to another argument."""
    compared = conditions.comparison(test) or test
    if not isinstance(compared, ex.Compare):
        raise Unsaid
    measure, operator, limit = compared.left, compared.operator, compared.right
    if not ends(measure):
        measure, operator, limit = limit, conditions.REVERSED.get(operator, operator), measure
    others = [each for each in terms.variables if each.name != terms.actor and can_be_measured_to(each)]
    far = [each for each in others if {each.name, terms.actor} == set(ends(measure))]
    if not far:
        raise Unsaid
    text = (*([] if operator == "is" else [f"{SIGNS[operator]}\xa0"]), *amount(terms, limit))
    is_plain = all(each == far[0] or isinstance(each.type, ty.Maybe) for each in others)
    return text if is_plain else (*terms.role(far[0]), " ", *text)


def _routes(scope: Scope, action: rs.Event) -> Iterator[Phrase]:
    terms = Terms.of(scope, action)
    for routes in filter(None, (each.among for each in action.parameters)):
        budget = attempt(partial(amount, terms, routes.budget)) or (MORE,) if routes.budget else ()
        way = pointers.named(scope, routes.way) if routes.way in scope.numbers else ()
        yield join_phrases(filter(None, [("≤\xa0", *budget) if budget else (), way]), ", ")


def _duties(scope: Scope, action: rs.Event) -> Iterator[Phrase]:
    duties = [each for each in action.duties if each.outcome == cs.Must()]
    for rule in pointers.in_order(scope, (each.rule for each in duties)):
        but = pointers.exceptions((each for each in duties if each.rule == rule), action.duties)
        yield pointers.after(scope, scope.voice.stock("sheet duty", "may be compulsory"), [rule], but)


def _rolls(scope: Scope, action: rs.Event, dice: Sequence[rolls.Roll]) -> list[Phrase]:
    """Its own in full, and by name those that it can lead to."""
    reached = {action.name, *(node.event for node, _ in trace(scope.ruleset, action) if isinstance(node, st.Raise))}
    later = (each.source for each in dice if each.event in reached and each.source != action.name)
    names = join_phrases([pointers.named(scope, each) for each in pointers.in_order(scope, later)], ", ")
    return [rolls.in_turn(scope, [each for each in dice if each.source == action.name]), names]


def _costs(terms: Terms, action: rs.Event) -> Iterator[Phrase]:
    """An action that spends a resource in one of its steps gets a note, so that it does not look free."""
    scope, voice, ruleset = terms.scope, terms.scope.voice, terms.scope.ruleset
    for index, cost in enumerate(action.costs, 1):
        left = unwrapped(cost.remaining) if cost.remaining else None
        purse = pointers.title(scope, left.name) if isinstance(left, ex.Consult) else voice.name(cost.purse.name)
        price = attempt(partial(amount, terms, cost.amount))
        if not price and voice is not ENGLISH:
            english = edit_phrase(scope.with_parameters(action.parameters).noun(cost.amount).words, scope.numbers)
            yield scope.translator.phrase(scope, action, f"sheet cost {index}", english)
        elif fold(cost.amount, ruleset.values) and amounts.unit_of(cost.purse.type) not in (None, ty.LENGTH):
            yield price
        else:
            yield voice.stock("sheet paid from", "{price}, from {purse}", price=price or (MORE,), purse=purse)
    spending = {(cost.purse, "add" if cost.remaining else "subtract") for e in ruleset.actions for cost in e.costs}
    if any((step.attribute, step.operation) in spending for step in find(action.body, st.Change)):
        yield voice.stock("sheet cost within", "see the rule")


def _limits(terms: Terms, action: rs.Event) -> Iterator[Phrase]:
    scope, voice = terms.scope, terms.scope.voice
    for limit in action.limits:
        often = terse.how_often(scope, limit)
        if action.parameters and limit.holder == action.parameters[0].variable:
            yield often
        elif limit.holder and (holder := attempt(partial(amount, terms, limit.holder))):
            if isinstance(limit.holder.type, ty.Several):
                yield voice.stock("sheet limit for all", "{often} for each of {items}", often=often, items=holder)
            else:
                yield voice.stock("sheet limit for", "{often} for each {holder}", often=often, holder=holder)
        else:
            yield voice.stock("sheet limit within", "{often} (see the rule)", often=often)
    offering = (
        case.rule if case else event.name
        for event in scope.ruleset.events.values()
        for case, steps in ((None, event.body), *((each, each.outcome) for each in event.reactions))
        if any(each.action == action.name for each in find(steps, st.Offer))
    )
    if sources := list(offering):
        yield pointers.after(scope, voice.stock("sheet reaction", "also as a reaction"), sources)
