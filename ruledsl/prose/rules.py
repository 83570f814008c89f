"""Writes the sentences of a rule, a track or a property."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import assert_never

from attrs import evolve

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.examples import Property
from ruledsl.model.footprint import Footprints
from ruledsl.model.ruleset import Event, Rule, Track
from ruledsl.model.walk import find
from ruledsl.prose import attributes, bans, conditions, events, secrets, steps, values, wording, words
from ruledsl.prose.clauses import Clause, Condition, chained, inline, members, relativised, stated
from ruledsl.prose.draft import Cite, Draft, Line, Noun, PronounBarrier, length, prefixed, say, series
from ruledsl.prose.qualifiers import with_qualified_ends
from ruledsl.prose.scope import Scope, introduced, variables
from ruledsl.prose.text import ORDINAL, Emphasis, Numeral, whole

_MAX_TRIGGER_WORDS = 20


def rule(scope: Scope, node: Rule, *, is_introduced: bool = False) -> list[Line]:
    """The rule of a scenario says so, unless it `is_introduced` by that scenario's passage."""
    opening: list[Line] = []
    if node.scenario and not is_introduced:
        opening.append(Line(say("this applies only in {}{}", Emphasis((node.scenario,)), Cite((node.scenario,)))))
    if node.notes.says and node.name in scope.shared.reworded:
        return [*opening, Line(wording.as_written(scope, node.notes.says))]
    return [*opening, *lines(scope, node, node.clauses)]


def lines(scope: Scope, node: Rule, clauses: Sequence[cs.Clause]) -> list[Line]:
    """The sentences for some of the rule's lines."""
    found: list[Line] = []
    own = [evolve(line, case=bans.in_its_scenario(scope, line.case)) for line in clauses]
    for _, run in groupby(own, lambda line: (line.subjects, line.actor, type(line.case.outcome))):
        similar = list(run)
        found += _as_table(scope, similar) or [each for line in _merged(similar) for each in _line(scope, node, line)]
    return found


def _as_table(scope: Scope, similar: list[cs.Clause]) -> list[Line]:
    """Several lines with the same subject and kind of outcome as one table, or [] if they do not fit one."""
    outcome = similar[0].case.outcome
    if isinstance(outcome, cs.Adjust):
        return list(filter(None, [values.modifiers(scope, similar)]))
    reactions = [(line, found) for line in similar if isinstance(found := line.case.outcome, cs.React)]
    if len(reactions) < 3 or any(found.after for _, found in reactions):
        return []
    scope, when = trigger(scope, similar)
    pairs = [
        (
            inline(scope.test(line.case.condition)) if line.case.condition else ("always",),
            steps.inline_body(scope, found.body) if found.body else _empty_reaction(scope, line),
        )
        for line, found in reactions
    ]
    rows = [(test, body) for test, body in pairs if test and body]
    link = "after" if any(_reads_the_outcome(scope, line) for line in similar) else "when"
    lead = say("{} {}, apply every row that fits{}", link, when.words, instead(scope, similar[0]))
    return [Line(lead, rows=((("if",), ("then",)), *rows))] if len(rows) == len(pairs) else []


def _merged(similar: list[cs.Clause]) -> list[cs.Clause]:
    """Merges several bans on the same actions into one with alternative conditions. Likewise for permissions."""
    first, tests = similar[0], [line.case.condition for line in similar]
    is_plain = all(line.case.outcome in (cs.Forbid(), cs.Allow(), cs.Stop()) and not line.case.each for line in similar)
    if len(similar) == 1 or not is_plain or None in tests:
        return similar
    if any(map(bans.ends_in_unless, tests)):
        split = [ex.parts("and", test) for test in tests]
        if not all(parts[:-1] and parts[-1] == split[0][-1] for parts in split):
            return similar
        either = ex.joined("or", *(ex.joined("and", *parts[:-1]) for parts in split))
        return [evolve(first, case=evolve(first.case, condition=ex.joined("and", either, split[0][-1])))]
    if all(isinstance(test, ex.Not) for test in tests):
        needed = ex.joined("and", *(ex.negation(test) for test in tests if test))
        return [evolve(first, case=evolve(first.case, condition=needed and ex.negation(needed)))]
    return [evolve(first, case=evolve(first.case, condition=ex.joined("or", *tests)))]


def _line(scope: Scope, node: Rule, line: cs.Clause) -> list[Line]:
    outcome = line.case.outcome
    if isinstance(outcome, cs.Forbid | cs.Allow | cs.Must | cs.React | cs.Stop):
        scope, line = bans.inline_kind_tests(scope, line)
    match outcome:
        case cs.Forbid():
            return bans.forbid(scope, line, has_exceptions=_is_beaten(scope, line))
        case cs.Allow():
            return bans.allow(scope, line)
        case cs.Stop():
            return [_stop(scope, line)]
        case cs.Must():
            return bans.must(scope, line)
        case cs.Hide():
            return [secrets.hide(scope, outcome, line.case.condition)]
        case cs.Cancel():
            return [_cancel(scope, node, line)]
        case cs.Adjust():
            return values.adjustment(scope, line)
        case cs.React():
            inner, when = trigger(scope, [line])
            return [*reaction_to(inner, when.words, line), *order(scope, outcome)]
        case cs.Advance():
            raise AssertionError("only a track advances")
    assert_never(outcome)


def _stop(scope: Scope, line: cs.Clause) -> Line:
    inner, when = trigger(scope, [line])
    piece = when.subject.referent
    if piece and when.verb and _moves(scope.ruleset.events[line.subjects[0]], piece.thing.key):
        main = say("{} that {} must stop there", when.subject, when.predicate())
    else:
        main = say("when {}, the route{} must end there", when.words, PronounBarrier())
    return bans.conditional(inner, main, line.case.condition)


def _moves(way: Event, name: str) -> bool:
    """Whether the argument of that name goes along the route, and does not merely look or signal along it."""
    placed = [each.subject for each in find(way.body, st.Change) if attributes.is_place(each.attribute)]
    return name in variables(placed) or bool(not way.notes.says and events.way_verb(way))


def _is_beaten(scope: Scope, line: cs.Clause) -> bool:
    cases = (case for name in line.subjects for case in scope.ruleset.events[name].bans)
    return any(case.beaten_by for case in cases if case.rule == line.case.rule)


def _cancel(scope: Scope, node: Rule, line: cs.Clause) -> Line:
    ruleset, case = scope.ruleset, line.case
    for name in reversed(line.subjects):
        declared = ruleset.events.get(name) or ruleset.values[name]
        scope = scope.within(declared)
    main = say("{} {} not apply", scope.rules(node.overrides), "do" if node.overrides[1:] else "does")
    if case.each:
        return bans.per_piece(scope, main, case.each, case.condition, "{} to {}")
    return bans.conditional(scope, main, case.condition)


def trigger(scope: Scope, lines: Sequence[cs.Clause], *also: object) -> tuple[Scope, Clause]:
    """What the lines react to, naming only the arguments that they use, or that are used in `also`."""
    subjects, nodes = [scope.ruleset.events[name] for name in lines[0].subjects], [*(e.case for e in lines), *also]
    scope = bans.shared_scope(scope.with_steps(nodes), subjects)
    used = variables(nodes)
    first, *others = found = [events.generic_clause(scope, event, _kept_arguments(event, used)) for event in subjects]
    return scope, Clause(Noun(chained(found, "or"))) if others else first


def _kept_arguments(event: Event, used: set[str]) -> set[str] | None:
    is_whole = all(each.name in used and not isinstance(each.type, ty.Maybe) for each in event.parameters[1:])
    return None if is_whole else used


def reaction_to(scope: Scope, when: Draft, line: cs.Clause) -> list[Line]:
    outcome, test, ending = line.case.outcome, line.case.condition, instead(scope, line)
    assert isinstance(outcome, cs.React)
    inner = scope.assuming(test)
    condition = scope.test(test) if test else None
    subjects = [scope.ruleset.events[name] for name in line.subjects]
    moment = None if subjects[1:] else events.moment(scope, subjects[0])
    is_after = _reads_the_outcome(scope, line)
    if condition and not (subjects[1:] or is_after):
        when, condition = with_qualified_ends(when, condition)
    lead = moment or say("after {}" if is_after else "when {}", when)

    def result(opening: Draft) -> Line:
        if not outcome.body:
            return Line(say("{}, {}", opening, _empty_reaction(scope, line)))
        return steps.with_lead(inner, opening, outcome.body, ending, is_branch=condition is not None)

    if condition is None:
        return [result(lead)]
    if opening := _short_trigger(lead, condition, is_single=not (subjects[1:] or moment or is_after)):
        return [result(opening)]
    if len(outcome.body) <= 1 and not is_after and steps.inline_body(inner, outcome.body):
        return [prefixed(say("{} if ", result(lead).words), stated(condition))]
    if (draft := inline(condition)) and length(draft) <= _MAX_TRIGGER_WORDS:
        return [result(say("{}, if {}", lead, draft))]
    return [prefixed(say("{}, check whether ", lead), stated(condition)), result(("if so",))]


def _reads_the_outcome(scope: Scope, line: cs.Clause) -> bool:
    """Whether its condition is about something that the event has just changed, by its steps or by what it costs."""
    footprints, subjects = Footprints.within(scope.ruleset), [scope.ruleset.events[name] for name in line.subjects]
    if not (read := footprints.of(line.case.condition).reads):
        return False
    written = {name for name, _ in footprints.of([each.body for each in subjects]).writes}
    paid = {cost.purse.name for each in subjects for cost in each.costs}
    return not read.isdisjoint(written | paid)


def order(scope: Scope, reaction: cs.React) -> list[Line]:
    names = series([Emphasis((name,)) for name in reaction.after])
    return [Line(say("apply this after {}{}", names, Cite(reaction.after, always=True)))] if reaction.after else []


def _short_trigger(lead: Draft, condition: Condition, *, is_single: bool) -> Draft | None:
    """The event and a short condition as the opening of one sentence."""
    draft = inline(condition)
    if not (draft and is_single) or len(members(condition, "or")) > 1 or length(draft) > _MAX_TRIGGER_WORDS:
        return None
    is_simple = isinstance(condition, Clause) and not condition.inner
    return relativised(lead, condition) or say("{} and {}" if is_simple else "{}, if {}", lead, draft)


def _has_effect(case: cs.Case) -> bool:
    return isinstance(case.outcome, cs.Advance) or (isinstance(case.outcome, cs.React) and bool(case.outcome.body))


def _beats(line: cs.Clause, event: Event, case: cs.Case) -> bool:
    return any(event.reactions[at].rule == line.case.rule for at in case.beaten_by)


def instead(scope: Scope, line: cs.Clause) -> str:
    """The word "instead", if this line itself beats a reaction. Its rule's `overrides` may be for another line."""
    subjects = (scope.ruleset.events[name] for name in line.subjects)
    replaces = scope.ruleset.rules[line.case.rule].overrides and all(
        any(_has_effect(case) and _beats(line, event, case) for case in event.reactions) for event in subjects
    )
    return " instead" if replaces else ""


def _empty_reaction(scope: Scope, line: cs.Clause) -> Draft:
    """An empty reaction suppresses only the reactions that it beats, and never another line of its own rule. So
    "nothing happens" is true only if no other reaction is left."""
    subjects = [scope.ruleset.events[name] for name in line.subjects]
    acting = [
        (case.rule, _beats(line, event, case)) for event in subjects for case in event.reactions if _has_effect(case)
    ]
    if all(is_beaten for _, is_beaten in acting):
        return ("nothing more happens" if any(event.body for event in subjects) else "nothing happens",)
    if names := list(dict.fromkeys(rule for rule, is_beaten in acting if is_beaten)):
        return say("{}{} {} no effect", scope.rules(names), PronounBarrier(), "have" if names[1:] else "has")
    return ("this has no effect of its own",)


def track(scope: Scope, node: Track) -> tuple[list[Line], Line]:
    """Its sentences, and the track itself as a table."""
    event = scope.ruleset.events[node.event]
    scope = scope.with_steps(node.steps).bind(node.subject.name, scope.thing(node.subject))
    piece, capacity = introduced(scope.names[node.subject.name]), node.last - 1
    counter = node.counter.name if capacity != 1 else words.one_of(node.counter.name)
    lines = [Line(say("{} withstands {} {}", piece, whole(capacity) if capacity else "no", counter))]
    noun = events.step_name(event)
    rows: list[tuple[Draft, ...]] = [((node.counter.name,), ("effect",))]
    reached = 0
    for count, body in node.steps:
        lead = say("on the {} {}", Numeral(words.ordinal(count), str(count), ORDINAL), noun)
        draft = steps.inline_body(scope, body)
        lines.append(Line(say("{} {}", lead, draft)) if draft else steps.with_lead(scope, lead, body))
        if count > reached + 1:
            span = str(reached + 1) if count == reached + 2 else f"{reached + 1}–{count - 1}"
            rows.append(((Numeral(span),), ("no effect",)))
        rows.append(((whole(count),), draft or ("as above",)))
        reached = count
    return lines, Line((), rows=tuple(rows))


def claims(scope: Scope, node: Property) -> Iterator[Line]:
    """The claims that hold at the same moments share one opening."""
    drafts: dict[Draft, list[Line]] = {}
    used = variables([each.condition for each in node.claims])
    for (_, condition), run in groupby(node.claims, lambda claim: (claim.span, claim.condition)):
        actions = [scope.ruleset.events[claim.after] for claim in run if claim.after]
        inner = bans.shared_scope(scope, actions)
        found = [events.generic_clause(inner, each, _kept_arguments(each, used)) for each in actions]
        lead = say("after {}", chained(found, "or")) if actions else ("at all times",)
        drafts.setdefault(lead, []).append(stated(conditions.implication(inner, condition)))
    for lead, lines in drafts.items():
        if len(lines) == 1:
            yield prefixed(say("{}, ", lead), lines[0])
        else:
            yield Line(say("{}, the following hold", lead), tuple((line,) for line in lines))
