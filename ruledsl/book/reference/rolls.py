"""Finds every roll of the dice, with what it needs and what follows.

roll test = 2d6
if test - penalty < unit's nerve -> unit shaken        2d6 − penalty < nerve → shaken
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from ruledsl.book.reference import conditions, pointers
from ruledsl.book.reference.effects import branches, effects
from ruledsl.book.reference.formulas import SIGNS, Terms, amount, attempt
from ruledsl.book.reference.naming import Book
from ruledsl.book.reference.pointers import MORE
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.walk import children, find, walk
from ruledsl.prose.scope import unwrapped
from ruledsl.prose.text import Chart, Phrase, join_phrases, plain

# The conditions under which steps are taken. None is one that the sheet leaves to the rule, such as a choice.
Guards = Sequence[ex.Expression | None]


@frozen
class Roll:
    """`source` is the action, event, rule, value or track that has it. It is made in `event`."""

    source: str
    event: str | None
    text: Phrase
    exceptions: tuple[str, ...] = ()


def rolls(scope: Book) -> list[Roll]:
    ruleset, found = scope.ruleset, list[Roll]()
    for event in ruleset.events.values():
        terms = Terms.of(scope, event)
        found += (Roll(event.name, event.name, text) for text in _rows(terms, event.body, ()))
        for case in event.reactions:
            if isinstance(case.outcome, cs.React):
                but = tuple(pointers.exceptions(scope, event.name, [case], event.reactions))
                tests = [*conditions.requirements(case.condition), *_unexcepted(scope, event, case)]
                rows = _rows(terms, case.outcome.body, tests)
                found += (Roll(case.rule, event.name, text, but) for text in rows)
    for track in ruleset.tracks.values():
        terms = Terms(scope).about(track.subject)
        found += (Roll(track.name, track.event, row) for _, body in track.steps for row in _rows(terms, body, [None]))
    for value in ruleset.values.values():
        if not value.cases and value.default and find(value.default, ex.Roll):
            found.append(Roll(value.name, None, _words(Terms.of(scope, value), value.default)))
    return [each for each in found if each.source in scope.numbers]


def _unexcepted(scope: Book, event: rs.Event, case: cs.Case) -> Iterator[ex.Expression]:
    """What must be so for no exception under the rule's own number to apply. A pointer would not show those."""
    for each in (event.reactions[at] for at in case.beaten_by):
        is_here = scope.stating_exception(event.name, case, each) == scope.numbers.get(case.rule)
        if is_here and each.condition and not each.beaten_by:
            yield from conditions.requirements(ex.negation(each.condition))


def table(scope: Book, found: Sequence[Roll]) -> list[Chart]:
    """Those that the table of actions does not have."""
    actions, rows = {each.name for each in scope.ruleset.actions}, []
    for source in pointers.in_order(scope, (each.source for each in found)):
        own = [each for each in found if each.source == source and source not in actions]
        if own:
            name = pointers.label(scope, source, own[0].event)
            name, number = Terms(scope).aside(name, conditions.scenario_of(Terms(scope), source)), scope.numbers[source]
            but = [other for each in own for other in each.exceptions]
            rows.append((name, pointers.excepting(scope, in_turn(scope, own), number, but), pointers.column(number)))
    head = scope.voice.stock("sheet roll for", "For"), scope.voice.stock("sheet roll", "Roll")
    return pointers.chart((*head, pointers.rule_heading(scope)), rows)


def in_turn(scope: Book, found: Sequence[Roll]) -> Phrase:
    return pointers.clauses(scope, dict.fromkeys(each.text for each in found))


def _rows(terms: Terms, body: st.Body, guards: Guards) -> Iterator[Phrase]:
    for at, step in enumerate(body):
        own = tuple(each for each in children(step) if not isinstance(each, st.Statement | st.Option))
        texts = list(_uses(terms, step, own, body[:at])) if _is_rolled(terms, own) else []
        if isinstance(step, st.Let) and _has_loose_dice(terms, step.value):
            is_used = step.variable in walk(body[at + 1 :])
            if is_used and not ty.kinds_in(step.value.type):
                terms = evolve(terms, dice={**terms.dice, step.variable.name: step.value})
            else:
                texts.append((*_dice_in(terms, step.value), " →\xa0", *pointers.see_the_rule(terms.scope)))
        yield from (_guarded(terms, guards, each) for each in texts)
        match step:
            case st.If():
                for branch, test in ((step.then, step.condition), (step.otherwise, ex.negation(step.condition))):
                    further = [None] if _is_rolled(terms, test) else conditions.requirements(test)
                    yield from _rows(terms, branch, [*guards, *further])
            case st.Choose():
                yield from (row for each in step.options for row in _rows(terms, each.body, [*guards, None]))
            case st.ForEach() | st.Pick():
                inner = evolve(terms, variables=(*terms.variables, step.query.variable))
                yield from map(pointers.marked, _rows(inner, step.body, guards))
                yield from _rows(terms, step.otherwise if isinstance(step, st.Pick) else (), [*guards, None])
            case st.Repeat():
                yield from map(pointers.marked, _rows(terms, step.body, guards))
            case st.Simultaneously():
                yield from _rows(terms, step.body, guards)


def _guarded(terms: Terms, guards: Guards, text: Phrase) -> Phrase:
    tests = [each for each in guards if each and not (isinstance(each, ex.Apply) and each.function == "in play")]
    if not (tests or None in guards):
        return text
    when = attempt(lambda: conditions.partly(terms, tests), 70)
    if when in ((), (MORE,)):
        when = conditions.sometimes(terms.scope)
    elif None in guards:
        when = pointers.marked(when)
    return terms.scope.voice.stock("glossed", "{first}: {second}", first=when, second=text)


def _uses(terms: Terms, step: st.Statement, own: object, earlier: st.Body) -> Iterator[Phrase]:
    """What one step does with dice. `own` are its expressions."""
    counts = [each for each in find(own, ex.CountDice) if _is_rolled(terms, each)]
    terms = evolve(terms, counted=counts[0] if len(counts) == 1 else None)
    for at, each in enumerate(counts):
        pool, test = _words(terms, each.pool), (f"{SIGNS[each.operator]}\xa0", *_words(terms, each.other))
        if isinstance(each.pool, ex.Variable) and any(
            e.pool == each.pool for e in find((earlier, counts[:at]), ex.CountDice)
        ):
            pool = terms.scope.voice.stock("sheet same dice", "the same dice")
        counted = terms.scope.voice.stock("sheet count dice", "{dice}, count each {test}", dice=pool, test=test)
        result = _for_each_die(terms, step, each)
        is_pairwise = isinstance(each.other.type, ty.Pool)
        yield (
            *counted,
            *([f"\xa0{MORE}"] if is_pairwise and plain(test)[-1] != MORE else []),
            *((" →\xa0", *result) if result else ()),
        )
    for table in (each for each in find(own, ex.Consult) if _is_rolled(terms, each.arguments)):
        dice = [_words(terms, each) for each in table.arguments if _is_rolled(terms, each)]
        target = pointers.named(terms.scope, table.name) if table.name in terms.scope.numbers else (MORE,)
        yield *join_phrases(dice, ", "), " →\xa0", *target
    if isinstance(step, st.If):
        tests = list(conditions.requirements(step.condition))
        whole = attempt(lambda: conditions.condition(terms, step.condition))
        rolled = [each for each in find(tuple(tests), ex.Compare) if _is_rolled(terms, each)]
        if whole:
            yield branches(terms, whole, step)
        else:
            yield *(conditions.partly(terms, rolled[:1]) or _dice_in(terms, own)), f"\xa0{MORE}"
    elif not isinstance(step, st.Let) and _has_loose_dice(terms, own):
        effect = effects(terms, (step,))
        is_shown = isinstance(step, st.Change) and effect != pointers.see_the_rule(terms.scope)
        yield effect if is_shown else (*_dice_in(terms, own), " →\xa0", *effect)


def _for_each_die(terms: Terms, step: st.Statement, count: ex.CountDice) -> Phrase:
    """What the dice that pass are counted for."""
    match step:
        case st.Repeat(until=None) if unwrapped(step.times) == count:
            return effects(terms, step.body)
        case st.Tally(operation="add" | "set") | st.Let() if unwrapped(step.value) == count:
            return attempt(lambda: terms.role(step.variable)) or (MORE,)
        case st.Change() | st.Raise() if terms.counted:
            return effects(terms, (step,))
    is_rolled_again = any(each.count and unwrapped(each.count) == count for each in find(step, ex.Roll))
    return () if is_rolled_again or (isinstance(step, st.If) and terms.counted) else (MORE,)


def _words(terms: Terms, node: ex.Expression) -> Phrase:
    return attempt(lambda: amount(terms, node)) or (*_dice_in(terms, node), MORE)


def _dice_in(terms: Terms, root: object) -> Phrase:
    """Just the dice, of something that cannot be put in full."""
    named = (terms.dice[each.name] for each in find(root, ex.Variable) if each.name in terms.dice)
    return join_phrases(dict.fromkeys(amount(terms, each) for each in find((root, *named), ex.Roll)), ", ")


def _is_rolled(terms: Terms, root: object) -> bool:
    return any(isinstance(e, ex.Roll) or (isinstance(e, ex.Variable) and e.name in terms.dice) for e in walk(root))


def _has_loose_dice(terms: Terms, node: object) -> bool:
    """Whether it has dice that are not counted or looked up there and then."""
    if isinstance(node, ex.CountDice | ex.Consult):
        return False
    if isinstance(node, ex.Roll | ex.Variable):
        return _is_rolled(terms, node)
    return any(_has_loose_dice(terms, each) for each in children(node))
