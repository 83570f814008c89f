"""The lines of a rule that forbid, allow or demand an action."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model.ruleset import Event
from ruledsl.model.types import YES_NO
from ruledsl.prose import events, selections, steps
from ruledsl.prose.clauses import Condition, members, stated
from ruledsl.prose.draft import Draft, Line, Referent, led, length, say, series
from ruledsl.prose.scope import Scope, introduced, mention

# Each who acts, with what they do as infinitives.
Deeds = dict[Draft, list[Draft]]

_LONGEST_SERIES = 18


def shared_scope(scope: Scope, subjects: Sequence[Event]) -> Scope:
    """An argument that the events share by name is one thing, of any of the kinds that they give it."""
    for event in reversed(subjects):
        scope = scope.with_parameters(event.parameters)
    firsts = [event.parameters[0] for event in subjects if event.parameters]
    for first in firsts:
        thing = scope.thing(first.variable)
        alike = [each.type for each in firsts if each.name == first.name]
        if thing.kind and len(set(alike)) > 1:
            kind = scope.kind_noun(scope.common(alike))
            scope = scope.bind(first.name, evolve(thing, kind=kind))
    return scope


def _deeds(scope: Scope, line: cs.Clause, used: set[str]) -> tuple[Scope, Deeds]:
    if line.actor:
        scope = scope.bind(line.actor.name, scope.thing(line.actor))
        return scope, {introduced(scope.names[line.actor.name]).words: [("take any action",)]}
    subjects = [scope.ruleset.events[name] for name in line.subjects]
    scope = shared_scope(scope, subjects)
    deeds: Deeds = {}
    for event in subjects:
        found = events.opening(scope, event, used)
        deeds.setdefault(found.lead, []).append(found.infinitive())
    return scope, deeds


def _alternatives(deeds: list[Draft]) -> Draft:
    """`walk into, leap over or drive into a hex`: an object that they all end in is said once."""
    last = deeds[-1][-1]
    if len(deeds) > 1 and isinstance(last, Referent) and all(each[-1] == last and len(each) > 1 for each in deeds):
        deeds = [*((*each[:-2], *filter(None, [str(each[-2]).rstrip()])) for each in deeds[:-1]), deeds[-1]]
    return series(deeds, "or")


def _sentence(deeds: Deeds, modal: str) -> Draft:
    return series([say("{} {} {}", actor, modal, _alternatives(some)) for actor, some in deeds.items()], comma=True)


def conditional(scope: Scope, main: Draft, test: ex.Expression | None) -> Line:
    """`main`, with "if" or "unless": whichever needs fewer denials."""
    if test is None:
        return Line(main)
    if isinstance(test, ex.Not):
        return led(say("{} unless ", main), stated(scope.test(test.operand)))
    return led(say("{} if ", main), stated(scope.test(test)))


def forbid(scope: Scope, line: cs.Clause, *, has_exceptions: bool) -> list[Line]:
    case = line.case
    assert isinstance(case.outcome, cs.Forbid)
    over = case.outcome.over
    scope, deeds = _deeds(scope, line, steps.variables([case.condition, over]))
    main = _sentence(deeds, "may not")
    if over:
        inner = evolve(selections.entered(scope, over), focus=over.variable)
        also = [inner.test(case.condition)] if case.condition else []
        if over.rank:
            test: Condition = scope.test(ex.Quantified(YES_NO, "some", over, case.condition))
        else:
            test = selections.existence(scope, over, True, *also)
        noun = scope.thing(over.variable, local=True)
        each = Line(say("an exception has to cover every such {}", mention(noun, "bare")))
        return [led(say("{} if ", main), stated(test)), *([each] if has_exceptions else [])]
    if case.condition is None and has_exceptions:
        return [Line(say("{}, except where a rule allows it", main))]
    (actor, some), *others = deeds.items()
    if len(some) > 2 and not others and length(main) > _LONGEST_SERIES and len(steps.variables([case.condition])) <= 1:
        lead = conditional(scope, say("{} may not do any of the following", actor), case.condition)
        if not lead.items:
            return [Line(lead.words, tuple((Line(deed),) for deed in some))]
    parts = ex.parts("and", case.condition)
    if len(parts) > 1 and isinstance(parts[-1], ex.Not) and isinstance(parts[-1].operand, ex.Logic | ex.Quantified):
        premise = stated(scope.test(ex.joined("and", *parts[:-1]) or parts[0]))
        if not premise.items:
            rest = scope.assuming(ex.joined("and", *parts[:-1]))
            return [led(say("{} if {}, unless ", main, premise.words), stated(rest.test(parts[-1].operand)))]
    return [conditional(scope, main, case.condition)]


def allow(scope: Scope, line: cs.Clause) -> Line:
    case = line.case
    scope, deeds = _deeds(scope, line, steps.variables([case.condition]))
    if line.actor:
        deeds = {actor: [("act",)] for actor in deeds}
    main = _sentence(deeds, "may still")
    if not case.each:
        return conditional(scope, main, case.condition)
    return despite(scope, main, case.each, case.condition, "{} despite {}")


def despite(scope: Scope, main: Draft, each: ex.Variable, test: ex.Expression | None, template: str) -> Line:
    """An exception that lifts a ban piece by piece."""
    thing = scope.thing(each, local=True)
    scope = evolve(scope.bind(each.name, thing), focus=each)
    tests = list(members(scope.test(test), "and")) if test else []
    found = selections.qualified(thing, tests)
    if found and "such that" not in found.after:
        return Line(say(template, main, found.words("a")))
    return conditional(scope, say(template, main, mention(thing, "a")), test)


def must(scope: Scope, line: cs.Clause) -> list[Line]:
    scope, deeds = _deeds(scope, line, steps.variables([line.case.condition]))
    period = "phase" if scope.ruleset.clock.phases else "turn"
    duty = conditional(scope, _sentence(deeds, "must"), line.case.condition)
    return [duty, Line((f"the {period} cannot end while this is still possible",))]
