"""The table of actions, with the cost, limit, range, roll and other conditions of each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from attrs import evolve, frozen

from ruledsl.book.reference import conditions, pointers, rolls
from ruledsl.book.reference.formulas import SIGNS, Terms, Unsaid, amount, attempt, can_be_measured_to, ends, kind_name
from ruledsl.book.reference.leads import leads
from ruledsl.book.reference.naming import Book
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
from ruledsl.prose.printed import printed_order
from ruledsl.prose.scope import unwrapped
from ruledsl.prose.text import Chart, Emphasis, Phrase, Strong, join_phrases, plain
from ruledsl.prose.voice import ENGLISH

_LONGEST = 60  # in letters, of the requirements that stand before one number


@frozen
class _Needs:
    """What a rule requires, and the `number` that states it. A test that cannot be put briefly is empty."""

    rule: str
    number: str
    tests: Sequence[Phrase]
    exceptions: Sequence[str]


def printed(scope: Book) -> list[rs.Event]:
    """Without the clock's own."""
    ruleset = scope.ruleset
    names = pointers.in_order(scope, (each.name for each in ruleset.actions if each.name in ruleset.places))
    return [ruleset.events[name] for name in names]


def table(scope: Book, dice: Sequence[rolls.Roll]) -> list[Chart]:
    voice, rows = scope.voice, [_row(scope, each, dice) for each in printed(scope)]
    if general := pointers.clauses(scope, _conditions(scope, list(_general(scope)))):
        rows.append((voice.stock("sheet any action", "Any action"), (), (), (), general))
    head = (
        voice.stock("sheet action", "Action"),
        voice.stock("sheet cost", "Cost and limit"),
        voice.stock("sheet range", "Range"),
        voice.stock("sheet roll", "Roll"),
        voice.stock("sheet conditions", "Conditions"),
    )
    return pointers.chart(head, rows)


def _row(scope: Book, action: rs.Event, dice: Sequence[rolls.Roll]) -> Row:
    terms, ranges, needs = Terms.of(scope, action), list(_routes(scope, action)), list[_Needs]()
    bans = [each for each in action.bans if isinstance(each.outcome, cs.Forbid)]
    for rule in pointers.in_order(scope, (each.rule for each in bans if each.rule in scope.ruleset.rules)):
        if _is_general(scope.ruleset.rules[rule]):
            continue
        for number in dict.fromkeys(scope.stating(action.name, each) for each in bans if each.rule == rule):
            own = [each for each in bans if each.rule == rule and scope.stating(action.name, each) == number]
            but, (reach, rest) = pointers.exceptions(scope, action.name, own, action.bans), _split(terms, own)
            if reach:
                cited = pointers.after(scope, pointers.listed(reach), [number], but)
                ranges.append(terms.aside(cited, conditions.scenario_of(terms, rule)))
            needs += [_Needs(rule, number, rest, but)] if rest else []
    listed = [*_duties(scope, action), *_conditions(scope, needs)]
    name = pointers.at((Strong((pointers.title(scope, action.name),)),), scope.numbers[action.name])
    parts = [*_costs(terms, action), *_limits(terms, action)], ranges, _rolls(scope, action, dice), listed
    cells = [pointers.clauses(scope, each) for each in parts]
    return (name, *cells) if any(cells) else (name, *cells[:-1], pointers.see_the_rule(scope))


def _is_general(rule: rs.Rule) -> bool:
    bans = [line for line in rule.clauses if isinstance(line.case.outcome, cs.Forbid)]
    return bool(bans) and all(line.actor for line in bans)


def _general(scope: Book) -> Iterator[_Needs]:
    """The bans on any action by a kind of piece."""
    ruleset = scope.ruleset
    for name in pointers.in_order(scope, (name for name, rule in ruleset.rules.items() if _is_general(rule))):
        lines = [line for line in ruleset.rules[name].clauses if line.actor and line.case.outcome == cs.Forbid()]
        rest = [each for line in lines if line.actor for each in _needs(Terms(scope).about(line.actor), line.case)]
        own = ((action, [each for each in action.bans if each.rule == name]) for action in ruleset.actions)
        but = [each for action, bans in own for each in pointers.exceptions(scope, action.name, bans, action.bans)]
        yield _Needs(name, scope.numbers[name], rest or [()], but)


def _conditions(scope: Book, needs: Sequence[_Needs]) -> Iterator[Phrase]:
    """Those of every game, and then those of each scenario."""
    scenarios: dict[Phrase, list[_Needs]] = {(): []}
    for each in sorted(needs, key=lambda each: printed_order(each.number)):
        scenarios.setdefault(conditions.scenario_of(Terms(scope), each.rule), []).append(each)
    for scenario, own in scenarios.items():
        text = pointers.clauses(scope, _needed(scope, own))
        yield scope.voice.stock("glossed", "{first}: {second}", first=scenario, second=text) if scenario else text


def _needed(scope: Book, needs: Sequence[_Needs]) -> Iterator[Phrase]:
    """Requirements by number, and then the rules that have no short form. A rule's name may say what it forbids, so it
    never stands among the requirements."""
    voice, unsaid = scope.voice, list[Phrase]()
    groups: dict[tuple[str, frozenset[str]], list[_Needs]] = {}
    for each in needs:
        groups.setdefault((each.number, frozenset(each.exceptions)), []).append(each)
    for (number, but), own in groups.items():
        tests = list(dict.fromkeys(test for each in own for test in each.tests))
        said = [each for each in tests if each]
        while said and len(plain(pointers.listed(said))) > _LONGEST:
            said.pop()
        if pointers.barred(scope) in tests and but:
            allowed = voice.stock("sheet held", "only if allowed by {rules}", rules=(Emphasis(pointers.links(but)),))
            yield pointers.at(allowed, number)
        elif said:
            text = pointers.listed(said)
            yield pointers.after(scope, text if said == tests else pointers.marked(text), [number], but)
        else:
            unsaid.append(pointers.reference(scope, number, own[0].rule, but))
    if unsaid:
        yield voice.stock("sheet see", "see {rules}", rules=pointers.listed(unsaid))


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
            when = when or conditions.sometimes(terms.scope)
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
    if is_plain:
        return text
    return terms.scope.voice.stock("sheet range to", "{limit} to {target}", limit=text, target=terms.role(far[0]))


def _routes(scope: Book, action: rs.Event) -> Iterator[Phrase]:
    terms = Terms.of(scope, action)
    for routes in filter(None, (each.among for each in action.parameters)):
        budget = attempt(partial(amount, terms, routes.budget)) or (MORE,) if routes.budget else ()
        way = pointers.named(scope, routes.way) if routes.way in scope.numbers else ()
        yield join_phrases(filter(None, [("≤\xa0", *budget) if budget else (), way]), ", ")


def _duties(scope: Book, action: rs.Event) -> Iterator[Phrase]:
    duties = [each for each in action.duties if each.outcome == cs.Must()]
    for rule in pointers.in_order(scope, (each.rule for each in duties)):
        but = pointers.exceptions(scope, action.name, (each for each in duties if each.rule == rule), action.duties)
        yield pointers.after(scope, scope.voice.stock("sheet duty", "may be compulsory"), [scope.numbers[rule]], but)


def _rolls(scope: Book, action: rs.Event, dice: Sequence[rolls.Roll]) -> list[Phrase]:
    """Its own in full, and by name those that it can lead to."""
    voice, rolled = scope.voice, {(each.source, each.event) for each in dice if each.source != action.name}
    later, found = [each for each in leads(scope, action) if (each.source, each.event) in rolled], []
    for source in pointers.in_order(scope, (each.source for each in later)):
        name = pointers.named(scope, source)
        is_against = all(each.is_against for each in later if each.source == source)
        found.append(voice.stock("sheet against", "{roll} against it", roll=name) if is_against else name)
    names = voice.stock("sheet leads to", "may lead to {rolls}", rolls=pointers.listed(found)) if found else ()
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
        yield pointers.see_the_rule(scope)


def _limits(terms: Terms, action: rs.Event) -> Iterator[Phrase]:
    scope, voice = terms.scope, terms.scope.voice
    for limit in action.limits:
        often = terse.how_often(scope, limit)
        if action.parameters and limit.holder == action.parameters[0].variable:
            yield often
        elif limit.holder and (holder := attempt(partial(_holder, terms, limit.holder))):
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
        yield pointers.after(
            scope, voice.stock("sheet reaction", "also as a reaction"), pointers.numbers(scope, sources)
        )


def _holder(terms: Terms, holder: ex.Expression) -> Phrase:
    """Each of several pieces goes by its kind."""
    if not isinstance(holder.type, ty.Several):
        return amount(terms, holder)
    kinds = ty.kinds_in(holder.type)
    if len(kinds) != 1 or not isinstance(holder, ex.Variable) or terms.has_rival(holder):
        raise Unsaid
    return (kind_name(terms.scope, kinds[0]),)
