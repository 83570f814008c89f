"""Writes the lines of a rule that forbid, allow or require an action."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from attrs import evolve

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Event
from ruledsl.model.scenarios import in_scenario
from ruledsl.prose import events, qualifiers, references, selections
from ruledsl.prose.clauses import Condition, inline, members, relativised, stated
from ruledsl.prose.draft import Draft, Line, Noun, length, prefixed, say, series
from ruledsl.prose.scope import Scope, introduced, mention, variables

# An actor with its actions as infinitives. Each actor gets a sentence, so that a condition clearly covers them all.
ActorVerbs = tuple[Draft, list[Draft]]

_MAX_SERIES_WORDS = 18


def in_its_scenario(scope: Scope, case: cs.Case) -> cs.Case:
    """Without the test that its rule's scenario is being played, which the rule states once."""
    if not ((rule := scope.ruleset.rules.get(case.rule)) and rule.scenario):
        return case
    tests = (each for each in ex.parts("and", case.condition) if each != in_scenario(rule.scenario))
    return evolve(case, condition=ex.joined("and", *tests))


def shared_scope(scope: Scope, subjects: Sequence[Event]) -> Scope:
    """Binds same-named arguments of several events to one thing, and all their actors to one of a common kind."""
    scope = scope.during(subjects)
    for event in reversed(subjects):
        scope = scope.within(event)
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


def inline_kind_tests(scope: Scope, line: cs.Clause) -> tuple[Scope, cs.Clause]:
    """Moves each test of an argument's kind into its noun: "a ship may not fire at a fort"."""
    subjects = [scope.ruleset.events.get(name) for name in line.subjects]
    for test in () if line.actor else ex.parts("and", line.case.condition):
        kind = test.subject if isinstance(test, ex.Present) else None
        if not (isinstance(kind, ex.Narrow) and isinstance(piece := kind.subject, ex.Variable)):
            continue
        is_named = all(event and _names(scope, event, piece.name) for event in subjects)
        if is_named and isinstance(piece.type, ty.Piece) and piece.name not in scope.narrowed:
            rest = ex.joined("and", *(each for each in ex.parts("and", line.case.condition) if each is not test))
            scope = evolve(scope.assuming(test), narrowed={**scope.narrowed, piece.name: ty.present(kind.type)})
            line = evolve(line, case=evolve(line.case, condition=rest))
    return scope, line


def _names(scope: Scope, event: Event, name: str) -> bool:
    """Whether the event's wording has a noun for this argument."""
    own = [each for each in event.parameters if each.name == name]
    return bool(own) and name in events.mentioned_names(scope, event) and not scope.thing(own[0].variable).proper


def _actor_verbs(
    scope: Scope, line: cs.Clause, used: set[str], given: Mapping[str, Noun] | None = None
) -> tuple[Scope, list[ActorVerbs]]:
    if line.actor:
        scope = scope.bind(line.actor.name, scope.thing(line.actor))
        return scope, [(introduced(scope.names[line.actor.name]).words, [("take any action",)])]
    subjects = [scope.ruleset.events[name] for name in line.subjects]
    scope = shared_scope(scope, subjects)
    scope = evolve(scope, names={**scope.names, **given}) if given else scope
    by_actor: dict[Draft, list[Draft]] = {}
    for event in subjects:
        found = events.generic_clause(scope, event, used)
        by_actor.setdefault(found.lead, []).append(found.infinitive())
    return scope, list(by_actor.items())


def _alternatives(phrases: list[Draft]) -> Draft:
    """`walk into, leap over or drive into a hex`: a final object that they share is written once."""
    last = phrases[-1][-1]
    if len(phrases) == 1 or not all(each[-1] == last and len(each) > 1 for each in phrases) or isinstance(last, str):
        return series(phrases, "or")
    if not all(isinstance(token, str) for each in phrases for token in each[:-1]):
        return series(phrases, "or")
    verbs = ["".join(map(str, each[:-1])).split() for each in phrases]
    if all(len(each) == 3 and each[::2] == verbs[0][::2] for each in verbs):
        return say("{} {} {} {}", verbs[0][0], series([each[1] for each in verbs], "or"), verbs[0][2], last)
    if all(len(each) == 2 and each[1] == verbs[0][1] for each in verbs):
        return say("{} {} {}", series([each[0] for each in verbs], "or"), verbs[0][1], last)
    return say("{} {}", series([" ".join(each) for each in verbs], "or"), last)


def _sentence(verbs: ActorVerbs, modal: str) -> Draft:
    return say("{} {} {}", verbs[0], modal, _alternatives(verbs[1]))


def conditional(scope: Scope, main: Draft, test: ex.Expression | None) -> Line:
    """`main` with "if" or "unless", whichever needs fewer negations."""
    if test is None:
        return Line(main)
    if isinstance(test, ex.Not):
        return prefixed(say("{} unless ", main), stated(scope.test(test.operand)))
    condition = scope.test(test)
    return Line(short) if (short := relativised(main, condition)) else prefixed(say("{} if ", main), stated(condition))


def _qualifying(scope: Scope, main: Draft, test: ex.Expression | None) -> Line:
    """As `conditional`, with what is said of the pieces themselves put beside them."""
    if test is None or isinstance(test, ex.Not):
        return conditional(scope, main, test)
    main, rest = qualifiers.with_qualified_ends(main, scope.test(test))
    if not rest:
        return Line(main)
    return Line(short) if (short := relativised(main, rest)) else prefixed((*main, " if "), stated(rest))


def ends_in_unless(test: ex.Expression | None) -> bool:
    """Whether a ban reads best as "if this, unless that": its last conjunct is the negation of a complex test."""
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
    used = variables([case.condition, over])
    given, case = ({}, case) if over else _inline_member_test(scope, line)
    scope, actors = _actor_verbs(scope, line, used, given)
    return [each for verbs in actors for each in _ban(scope, verbs, case, over, has_exceptions)]


def _inline_member_test(scope: Scope, line: cs.Clause) -> tuple[dict[str, Noun], cs.Case]:
    """Moves a test that an argument is one member into the verb phrase: "a ship may not change to full sail"."""
    tests = ex.parts("and", line.case.condition)
    for test in () if line.actor or line.subjects[1:] else tests:
        match test:
            case ex.Compare(left=ex.Variable(type=ty.Enumeration()) as left, operator="is", right=ex.Constant()):
                event, others = scope.ruleset.events[line.subjects[0]], [each for each in tests if each is not test]
                if left.name in events.mentioned_names(scope, event)[1:] and left.name not in variables(others):
                    return {left.name: scope.noun(test.right)}, evolve(line.case, condition=ex.joined("and", *others))
    return {}, line.case


def _ban(scope: Scope, verbs: ActorVerbs, case: cs.Case, over: ex.Query | None, has_exceptions: bool) -> list[Line]:
    main = _sentence(verbs, "may not")
    if over:
        inner = evolve(selections.entered(scope, over), focus=over.variable)
        also = [inner.test(case.condition)] if case.condition else []
        if over.rank:
            test: Condition = scope.test(ex.Quantified(ty.YES_NO, "some", over, case.condition))
        else:
            test = selections.existence(scope, over, True, *also, by_name=has_exceptions)
        noun = scope.thing(over.variable, local=True)
        each = Line(say("an exception has to cover every such {}", mention(noun, "bare")))
        return [prefixed(say("{} if ", main), stated(test)), *([each] if has_exceptions else [])]
    if case.condition is None and has_exceptions:
        return [Line(say("{}, except where a rule allows it", main))]
    actor, phrases = verbs
    if len(phrases) > 2 and length(main) > _MAX_SERIES_WORDS and len(variables([case.condition])) <= 1:
        lead = conditional(scope, say("{} may not do any of the following", actor), case.condition)
        if not lead.items:
            return [Line(lead.words, tuple((Line(infinitive),) for infinitive in phrases))]
    parts = ex.parts("and", case.condition)
    if ends_in_unless(case.condition):
        premise = stated(scope.test(ex.joined("and", *parts[:-1]) or parts[0]))
        if not premise.items:
            rest = scope.assuming(ex.joined("and", *parts[:-1]))
            return [prefixed(say("{} if {}, unless ", main, premise.words), stated(rest.test(ex.negation(parts[-1]))))]
    return [_qualifying(scope, main, case.condition)]


def allow(scope: Scope, line: cs.Clause) -> list[Line]:
    case, beaten = line.case, _beaten(scope, line)
    if beaten and all(references.is_own_go(scope, each) for each in beaten) and not case.each:
        scope, actors = _actor_verbs(scope, line, variables([case.condition]))
        actors = [(actor, [("act",)] if line.actor else phrases) for actor, phrases in actors]
        mains = (say("{} during another side's go", _sentence(verbs, "may also")) for verbs in actors)
        return [conditional(scope, main, case.condition) for main in mains]
    lifted = None if line.actor or case.each else _lifted_condition(scope, beaten)
    scope, actors = _actor_verbs(scope, line, variables([case.condition, lifted]))
    return [
        _permission(scope, (actor, [("act",)] if line.actor else phrases), case, lifted) for actor, phrases in actors
    ]


def _permission(scope: Scope, verbs: ActorVerbs, case: cs.Case, lifted: ex.Expression | None) -> Line:
    if case.each:
        return per_piece(scope, _sentence(verbs, "may still"), case.each, case.condition, "{} despite {}")
    own = ex.joined("and", *(each for each in ex.parts("and", case.condition) if each not in ex.parts("and", lifted)))
    main = _qualifying(scope, _sentence(verbs, "may"), own)
    lifted_words = inline(scope.test(lifted)) if lifted else None
    if lifted and not main.items and (short := relativised(main.words, scope.test(lifted))) and " that " not in short:
        return Line(short)
    has_proviso = any(isinstance(each, str) and " unless " in each for each in main.opening)
    if lifted_words and length(lifted_words) <= _MAX_SERIES_WORDS and not (main.items or has_proviso):
        return Line(say("{}{} even if {}", main.words, "," * (" if " in main.words), lifted_words))
    return _qualifying(scope, _sentence(verbs, "may still"), case.condition)


def _beaten(scope: Scope, line: cs.Clause) -> list[cs.Case]:
    """The bans that this line lifts."""
    lists = (scope.ruleset.events[name].bans for name in line.subjects)
    return [
        case
        for cases in lists
        for case in cases
        if isinstance(case.outcome, cs.Forbid) and any(cases[at].rule == line.case.rule for at in case.beaten_by)
    ]


def _lifted_condition(scope: Scope, bans: Sequence[cs.Case]) -> ex.Expression | None:
    """The condition of the bans, if it is the same for them all."""
    found: list[ex.Expression | None] = []
    for case in (in_its_scenario(scope, each) for each in bans):
        over = case.outcome.over if isinstance(case.outcome, cs.Forbid) else None
        found.append(ex.Quantified(ty.YES_NO, "some", over, case.condition) if over else case.condition)
    return found[0] if found and all(each == found[0] for each in found) else None


def per_piece(scope: Scope, main: Draft, each: ex.Variable, test: ex.Expression | None, template: str) -> Line:
    """An exception that lifts a ban piece by piece."""
    thing = scope.thing(each, local=True)
    scope = evolve(scope.bind(each.name, thing), focus=each)
    tests = list(members(scope.test(test), "and")) if test else []
    found = qualifiers.qualified(thing, tests)
    if found and "such that" not in found.after:
        return Line(say(template, main, found.words("a")))
    return conditional(scope, say(template, main, mention(thing, "a")), test)


def must(scope: Scope, line: cs.Clause) -> list[Line]:
    scope, actors = _actor_verbs(scope, line, variables([line.case.condition]))
    period = events.shortest_period(scope.ruleset)
    duties = [conditional(scope, _sentence(verbs, "must"), line.case.condition) for verbs in actors]
    return [*duties, Line((f"the {period} cannot end while this is still possible",))]
