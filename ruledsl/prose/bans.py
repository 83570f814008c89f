"""The lines of a rule that forbid, allow or demand an action."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from attrs import evolve

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Event
from ruledsl.prose import events, qualifiers, selections, steps
from ruledsl.prose.clauses import Condition, inline, members, narrowed, stated
from ruledsl.prose.draft import Draft, Line, Noun, led, length, say, series
from ruledsl.prose.scope import Scope, introduced, mention

# One who acts, with what they do as infinitives. Each has a sentence, or a condition would seem to be only the last's.
Deeds = tuple[Draft, list[Draft]]

_LONGEST_SERIES = 18


def shared_scope(scope: Scope, subjects: Sequence[Event]) -> Scope:
    """Arguments of the same name are one thing. So are all who act, of any of the kinds that the events give."""
    for event in reversed(subjects):
        scope = scope.with_parameters(event.parameters)
    firsts = [event.parameters[0] for event in subjects if event.parameters]
    later = {each.name for event in subjects for each in event.parameters[1:]}
    actors = [each for each in firsts if isinstance(each.type, ty.Piece) and each.name not in later]
    if actors:
        thing = scope.thing(actors[0].variable)
        if thing.kind and len({each.type for each in actors}) > 1 and actors[0].name not in scope.narrowed:
            thing = evolve(thing, kind=scope.kind_noun(scope.common(each.type for each in actors)))
        for each in actors:
            scope = scope.bind(each.name, thing)
    return scope


def specialised(scope: Scope, line: cs.Clause) -> tuple[Scope, cs.Clause]:
    """A test of the actor's kind goes into the subject: "a ship may not move if it is ashore"."""
    subjects = [scope.ruleset.events.get(name) for name in line.subjects]
    if line.actor or not all(event and event.parameters and _names_its_actor(scope, event) for event in subjects):
        return scope, line
    actors, tests = {event.parameters[0].name for event in subjects if event}, ex.parts("and", line.case.condition)
    for test in tests:
        kind = test.subject if isinstance(test, ex.Present) else None
        if isinstance(kind, ex.Narrow) and isinstance(kind.subject, ex.Variable) and {kind.subject.name} == actors:
            rest = ex.joined("and", *(each for each in tests if each is not test))
            scope = evolve(scope.assuming(test), narrowed={kind.subject.name: ty.present(kind.type)})
            return scope, evolve(line, case=evolve(line.case, condition=rest))
    return scope, line


def _names_its_actor(scope: Scope, event: Event) -> bool:
    first = event.parameters[0]
    return first.name in events.told(scope, event) and not scope.thing(first.variable).proper


def _deeds(
    scope: Scope, line: cs.Clause, used: set[str], given: Mapping[str, Noun] | None = None
) -> tuple[Scope, list[Deeds]]:
    if line.actor:
        scope = scope.bind(line.actor.name, scope.thing(line.actor))
        return scope, [(introduced(scope.names[line.actor.name]).words, [("take any action",)])]
    subjects = [scope.ruleset.events[name] for name in line.subjects]
    scope = shared_scope(scope, subjects)
    scope = evolve(scope, names={**scope.names, **given}) if given else scope
    deeds: dict[Draft, list[Draft]] = {}
    for event in subjects:
        found = events.opening(scope, event, used)
        deeds.setdefault(found.lead, []).append(found.infinitive())
    return scope, list(deeds.items())


def _alternatives(deeds: list[Draft]) -> Draft:
    """`walk into, leap over or drive into a hex`: an object that they all end in is said once."""
    last = deeds[-1][-1]
    if len(deeds) == 1 or not all(each[-1] == last and len(each) > 1 for each in deeds) or isinstance(last, str):
        return series(deeds, "or")
    if not all(isinstance(token, str) for each in deeds for token in each[:-1]):
        return series(deeds, "or")
    verbs = ["".join(map(str, each[:-1])).split() for each in deeds]
    if all(len(each) == 3 and each[::2] == verbs[0][::2] for each in verbs):
        return say("{} {} {} {}", verbs[0][0], series([each[1] for each in verbs], "or"), verbs[0][2], last)
    if all(len(each) == 2 and each[1] == verbs[0][1] for each in verbs):
        return say("{} {} {}", series([each[0] for each in verbs], "or"), verbs[0][1], last)
    return say("{} {}", series([" ".join(each) for each in verbs], "or"), last)


def _sentence(deeds: Deeds, modal: str) -> Draft:
    return say("{} {} {}", deeds[0], modal, _alternatives(deeds[1]))


def conditional(scope: Scope, main: Draft, test: ex.Expression | None) -> Line:
    """`main`, with "if" or "unless": whichever needs fewer denials."""
    if test is None:
        return Line(main)
    if isinstance(test, ex.Not):
        return led(say("{} unless ", main), stated(scope.test(test.operand)))
    condition = scope.test(test)
    return Line(short) if (short := narrowed(main, condition)) else led(say("{} if ", main), stated(condition))


def has_proviso(test: ex.Expression | None) -> bool:
    """Whether a ban reads best as "if this, unless that": it ends in a denial that is more than a plain "not"."""
    *others, last = ex.parts("and", test) or (None,)
    if not (others and isinstance(last, ex.Not)):
        return False
    denied = last.operand
    is_fact = isinstance(denied, ex.Consult) and denied.source == "fact"
    is_listed = isinstance(denied, ex.Contains) and isinstance(denied.collection, ex.Consult)
    return is_fact or is_listed or isinstance(denied, ex.Logic | ex.Quantified)


def forbid(scope: Scope, line: cs.Clause, *, has_exceptions: bool) -> list[Line]:
    case = line.case
    assert isinstance(case.outcome, cs.Forbid)
    over = case.outcome.over
    used = steps.variables([case.condition, over])
    given, case = ({}, case) if over else _given(scope, line)
    scope, everyone = _deeds(scope, line, used, given)
    return [each for deeds in everyone for each in _ban(scope, deeds, case, over, has_exceptions)]


def _given(scope: Scope, line: cs.Clause) -> tuple[dict[str, Noun], cs.Case]:
    """A test that an argument is one member goes into the deed: "a ship may not change to full sail"."""
    tests = ex.parts("and", line.case.condition)
    for test in () if line.actor or line.subjects[1:] else tests:
        match test:
            case ex.Compare(left=ex.Variable(type=ty.Enumeration()) as left, operator="is", right=ex.Constant()):
                event, others = scope.ruleset.events[line.subjects[0]], [each for each in tests if each is not test]
                if left.name in events.told(scope, event)[1:] and left.name not in steps.variables(others):
                    return {left.name: scope.noun(test.right)}, evolve(line.case, condition=ex.joined("and", *others))
    return {}, line.case


def _ban(scope: Scope, deeds: Deeds, case: cs.Case, over: ex.Query | None, has_exceptions: bool) -> list[Line]:
    main = _sentence(deeds, "may not")
    if over:
        inner = evolve(selections.entered(scope, over), focus=over.variable)
        also = [inner.test(case.condition)] if case.condition else []
        if over.rank:
            test: Condition = scope.test(ex.Quantified(ty.YES_NO, "some", over, case.condition))
        else:
            test = selections.existence(scope, over, True, *also, by_name=has_exceptions)
        noun = scope.thing(over.variable, local=True)
        each = Line(say("an exception has to cover every such {}", mention(noun, "bare")))
        return [led(say("{} if ", main), stated(test)), *([each] if has_exceptions else [])]
    if case.condition is None and has_exceptions:
        return [Line(say("{}, except where a rule allows it", main))]
    actor, some = deeds
    if len(some) > 2 and length(main) > _LONGEST_SERIES and len(steps.variables([case.condition])) <= 1:
        lead = conditional(scope, say("{} may not do any of the following", actor), case.condition)
        if not lead.items:
            return [Line(lead.words, tuple((Line(deed),) for deed in some))]
    parts = ex.parts("and", case.condition)
    if has_proviso(case.condition):
        premise = stated(scope.test(ex.joined("and", *parts[:-1]) or parts[0]))
        if not premise.items:
            rest = scope.assuming(ex.joined("and", *parts[:-1]))
            return [led(say("{} if {}, unless ", main, premise.words), stated(rest.test(ex.negation(parts[-1]))))]
    return [conditional(scope, main, case.condition)]


def allow(scope: Scope, line: cs.Clause) -> list[Line]:
    case, excused = line.case, _excused(scope, line)
    scope, everyone = _deeds(scope, line, steps.variables([case.condition, excused]))
    return [_leave(scope, (actor, [("act",)] if line.actor else some), case, excused) for actor, some in everyone]


def _leave(scope: Scope, deeds: Deeds, case: cs.Case, excused: ex.Expression | None) -> Line:
    if case.each:
        return despite(scope, _sentence(deeds, "may still"), case.each, case.condition, "{} despite {}")
    own = ex.joined("and", *(each for each in ex.parts("and", case.condition) if each not in ex.parts("and", excused)))
    main = conditional(scope, _sentence(deeds, "may"), own)
    echo = inline(scope.test(excused)) if excused else None
    if echo and length(echo) <= _LONGEST_SERIES and not main.items:
        return Line(say("{}{} even if {}", main.words, "," * (own is not None), echo))
    return conditional(scope, _sentence(deeds, "may still"), case.condition)


def _excused(scope: Scope, line: cs.Clause) -> ex.Expression | None:
    """The condition of the one ban that this line lifts, if it is the same for each of its actions."""
    found: list[ex.Expression | None] = []
    for name in () if line.actor or line.case.each else line.subjects:
        cases = scope.ruleset.events[name].bans
        for case in cases:
            if isinstance(case.outcome, cs.Forbid) and any(cases[at].rule == line.case.rule for at in case.beaten_by):
                over = case.outcome.over
                found.append(ex.Quantified(ty.YES_NO, "some", over, case.condition) if over else case.condition)
    return found[0] if found and all(each == found[0] for each in found) else None


def despite(scope: Scope, main: Draft, each: ex.Variable, test: ex.Expression | None, template: str) -> Line:
    """An exception that lifts a ban piece by piece."""
    thing = scope.thing(each, local=True)
    scope = evolve(scope.bind(each.name, thing), focus=each)
    tests = list(members(scope.test(test), "and")) if test else []
    found = qualifiers.qualified(thing, tests)
    if found and "such that" not in found.after:
        return Line(say(template, main, found.words("a")))
    return conditional(scope, say(template, main, mention(thing, "a")), test)


def must(scope: Scope, line: cs.Clause) -> list[Line]:
    scope, everyone = _deeds(scope, line, steps.variables([line.case.condition]))
    period = "phase" if scope.ruleset.clock.phases else "turn"
    duties = [conditional(scope, _sentence(deeds, "must"), line.case.condition) for deeds in everyone]
    return [*duties, Line((f"the {period} cannot end while this is still possible",))]
