"""The sequence of play as a numbered outline: who plays each phase, its actions, and the rules that it sets off."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from ruledsl.book.reference import actions, conditions, pointers
from ruledsl.book.reference.formulas import Terms, amount, attempt
from ruledsl.book.reference.naming import Book, prints_attribute
from ruledsl.book.reference.pointers import MORE
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.clock import GAME_STARTS, SEQUENCE, Stage
from ruledsl.model.walk import find
from ruledsl.prose import terse
from ruledsl.prose.editing import capital
from ruledsl.prose.printed import reacting_rules
from ruledsl.prose.text import Block, Items, Paragraph, Phrase, Strong


def outline(scope: Book) -> Iterator[Block]:
    voice, clock, each_turn = scope.voice, scope.ruleset.clock, scope.voice.stock("sheet each turn", "Each turn")
    yield from _line(scope, (voice.stock("sheet game starts", "Start of the game"), _moment(scope, GAME_STARTS)))
    if clock.set_up:
        yield from _stages(scope, voice.stock("sheet set-up", "Set-up"), clock.set_up)
    if clock.phases:
        yield from _stages(scope, each_turn, clock.stages, "turn starts")
    else:
        notes = [_starting(scope, "turn starts"), *_manners(scope, clock.stages)[0]]
        any_order = voice.stock("sheet any order", "actions in any order")
        yield from _line(scope, (each_turn, pointers.clauses(scope, [*notes, any_order])))
    anytime = _names(scope, (each for each in actions.printed(scope) if clock.phases[1:] and not each.during))
    out_of_turn = (
        rule
        for action in scope.ruleset.actions
        for ban in action.bans
        if ban.rule == SEQUENCE
        for rule in (action.bans[at].rule for at in ban.beaten_by)
    )
    yield from _line(
        scope,
        (voice.stock("sheet any phase", "In any phase"), anytime),
        (voice.stock("sheet out of turn", "Acting out of turn"), _rules(scope, out_of_turn)),
    )
    yield from _line(
        scope,
        (voice.stock("sheet side starts", "Start of a side's turn"), _moment(scope, "side's turn starts")),
        (voice.stock("sheet phase starts", "Start of any phase"), _moment(scope, "phase starts")),
        (voice.stock("sheet phase ends", "End of any phase"), _ending(scope, "phase")),
        (voice.stock("sheet side ends", "End of a side's turn"), _ending(scope, "side's turn")),
        (voice.stock("sheet turn ends", "End of the turn"), _ending(scope, "turn")),
    )
    yield from _line(scope, *_calendar(scope))


def _calendar(scope: Book) -> Iterator[tuple[Phrase, Phrase]]:
    """Each named test of nothing but the number of the turn, such as whether it is winter."""
    for name in pointers.in_order(scope, scope.ruleset.values):
        value = scope.ruleset.values[name]
        is_dated = {each.function for each in find(value.default, ex.Apply)} == {"turn number"}
        if value.default and value.type == ty.YES_NO and is_dated and not (value.parameters or value.cases):
            when = conditions.brief(Terms(scope), [value.default])
            yield (pointers.title(scope, name),), when and pointers.at(when, scope.numbers[name])


def _line(scope: Book, *entries: tuple[Phrase, Phrase]) -> list[Paragraph]:
    """Each heading that has any text, run together."""
    found = tuple((*_glossed(scope, (Strong(capital(lead)),), text), ".") for lead, text in entries if text)
    return [Paragraph(found)] if found else []


def _glossed(scope: Book, lead: Phrase, text: Phrase) -> Phrase:
    return scope.voice.stock("glossed", "{first}: {second}", first=lead, second=text) if text else lead


def _stages(scope: Book, name: Phrase, stages: Sequence[Stage], moment: str = "") -> list[Block]:
    """A heading, with the manners that govern the whole list, and then the list."""
    manners, inner = _manners(scope, stages)
    lead = pointers.after(
        scope, (Strong(capital(name)),), pointers.numbers(scope, [rs.END_TURN] * (moment == "turn starts"))
    )
    notes = [_starting(scope, moment), pointers.listed(manners)]
    items = Items(tuple(tuple(_item(scope, each)) for each in inner), ordered=True)
    return [Paragraph((_glossed(scope, lead, pointers.clauses(scope, notes)),)), items]


def _item(scope: Book, stage: Stage) -> list[Block]:
    manners, inner = _manners(scope, [stage])
    if inner[1:]:
        items = Items(tuple(tuple(_item(scope, each)) for each in inner), ordered=True)
        return [Paragraph((capital(pointers.listed(manners)),)), items]
    name = inner[0].name or ""
    title, ending = (Strong(capital((terse.stage(scope, name),))),), _ending(scope, name)
    ending = ending and scope.voice.stock("sheet last", "at the end, {rules}", rules=ending)
    lead = Terms(scope).aside(title, pointers.listed(manners))
    if inner[0].parts:
        within, parts = _manners(scope, inner[0].parts)
        notes = [_starting(scope, f"{name} starts"), pointers.listed(within), ending]
        items = Items(tuple(tuple(_item(scope, each)) for each in parts), ordered=True)
        return [Paragraph((_glossed(scope, lead, pointers.clauses(scope, notes)),)), items]
    is_only = not scope.ruleset.clock.phases[1:]
    own = _names(scope, (each for each in actions.printed(scope) if is_only or name in each.during))
    notes = [_starting(scope, f"{name} starts"), own, ending]
    return [Paragraph((_glossed(scope, lead, pointers.clauses(scope, notes)),))]


def _manners(scope: Book, stages: Sequence[Stage]) -> tuple[list[Phrase], Sequence[Stage]]:
    """The manners that govern all of `stages`, from the outside in, and what they hold."""
    found = []
    while len(stages) == 1 and stages[0].manner:
        found.append(_manner(scope, stages[0]))
        stages = stages[0].parts
    return found, stages


def _manner(scope: Book, stage: Stage) -> Phrase:
    voice, terms = scope.voice, Terms(scope)
    side = attempt(partial(amount, terms, stage.side)) or (MORE,) if stage.side else ()
    test = conditions.brief(terms, [stage.condition]) or (MORE,) if stage.condition else ()
    match stage.manner:
        case "at once":
            return voice.stock("sheet at once", "all sides at once")
        case "one side":
            return voice.stock("sheet one side", "only {side}", side=side)
        case "if":
            return voice.stock("sheet if", "only if {test}", test=test)
        case "repeat":
            return voice.stock("sheet repeat", "repeat until {test}", test=test)
        case "alternate":
            test = test or voice.stock("sheet all pass", "all pass in a row")
            order = voice.stock("sheet alternate", "sides alternate until {test}", test=test)
        case _:
            order = voice.stock("sheet each side", "each side in turn")
    if side:
        return voice.stock("sheet starting with", "{order}, starting with {side}", order=order, side=side)
    return terms.aside(order, pointers.listed((voice.name(each),) for each in scope.ruleset.clock.sides))


def _names(scope: Book, events: Iterable[rs.Event]) -> Phrase:
    return pointers.listed((pointers.title(scope, each.name),) for each in events)


def _rules(scope: Book, names: Iterable[str]) -> Phrase:
    def pointer(name: str) -> Phrase:
        return Terms(scope).aside(pointers.named(scope, name), conditions.scenario_of(Terms(scope), name))

    return pointers.listed(dict.fromkeys(pointer(each) for each in names if each in scope.numbers))


def _moment(scope: Book, name: str) -> Phrase:
    """In the order in which they run. A scenario's reinforcements are with the scenario."""
    event = scope.ruleset.events.get(name)
    return _rules(scope, (each for each in reacting_rules(event) if each in scope.ruleset.rules)) if event else ()


def _starting(scope: Book, moment: str) -> Phrase:
    rules = _moment(scope, moment)
    return rules and scope.voice.stock("sheet first", "first {rules}", rules=rules)


def _ending(scope: Book, period: str) -> Phrase:
    """What holds the end of a period back, what follows it, and what is reset."""
    voice, ruleset = scope.voice, scope.ruleset
    action = ruleset.events.get(f"end {period}")
    cases = action.bans if action else ()
    bans = [each for each in cases if isinstance(each.outcome, cs.Forbid) and each.rule in ruleset.rules]
    held = [number for each in bans if (number := scope.stating(f"end {period}", each))]
    but = pointers.exceptions(scope, f"end {period}", bans, cases)
    passing = [each for each in ruleset.attributes if each.reset == period]
    reset = pointers.listed(dict.fromkeys((voice.name(each.name),) for each in passing if prints_attribute(each)))
    if not all(map(prints_attribute, passing)):
        reset = pointers.marked(reset) if reset else (MORE,)
    parts = [
        pointers.after(scope, voice.stock("sheet delayed", "may have to wait"), held, but) if held else (),
        _moment(scope, f"{period} ends"),
        reset and voice.stock("sheet reset", "reset {attributes}", attributes=reset),
    ]
    return pointers.clauses(scope, parts)
