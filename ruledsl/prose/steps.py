"""Writes a body of statements as sentences. A few simple steps make one sentence; nested ones become a list."""

from __future__ import annotations

from itertools import groupby
from typing import assert_never

from attrs import evolve

from ruledsl.english import listed
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.walk import find
from ruledsl.prose import attributes, branches, changes, dice, selections, single_steps
from ruledsl.prose.clauses import Clause, Condition, chained, clause, inline, stated
from ruledsl.prose.draft import (
    Draft,
    Line,
    Noun,
    PronounBarrier,
    Referent,
    joined,
    length,
    mentions,
    prefixed,
    say,
    series,
)
from ruledsl.prose.scope import Scope, unwrapped
from ruledsl.prose.single_steps import is_simple
from ruledsl.prose.text import Emphasis

MAX_INLINE_STEPS = 3  # with more, a body is a numbered list
_MAX_INLINE_WORDS = 36
_MAX_ROLL_WORDS = 3
_MAX_SUBJECT_WORDS = 14  # that qualify "each unit" before its verb
_COUNTS = ("both", "all three", "all four", "all five", "all six")
ANY_CASE = "in any case, "
_NOTHING: Draft = ("nothing happens",)


def sentences(scope: Scope, body: st.Body) -> list[Line]:
    return [line for step in numbered(scope, body, runs_on=True) for line in step]


def procedure(scope: Scope, body: st.Body) -> list[Line]:
    """The body, to follow the sentence that says when it happens."""
    steps = numbered(scope, body, runs_on=True)
    if len(steps) > MAX_INLINE_STEPS and not all(map(is_simple, body)):
        return [Line(("go through these steps",), tuple(numbered(scope, body)), ordered=True)]
    return [line for step in steps for line in step]


def numbered(scope: Scope, body: st.Body, *, runs_on: bool = False) -> list[tuple[Line, ...]]:
    """The sentences, grouped into the steps of a list, or of a paragraph that `runs_on`."""
    steps: list[tuple[Line, ...]] = []
    leads: dict[int, str] = {}  # of the steps that follow a list or a test, to show that they are not in it
    earlier: st.Body = ()
    for are_simple, run in groupby(branches.as_chains(body), is_simple):
        statements = tuple(run)
        draft = inline_body(scope, statements) if are_simple else None
        for statement in statements[:1] if draft else statements:
            if runs_on and branches.seems_governed(earlier, statement):
                leads.setdefault(len(steps), ANY_CASE)
            lines, scope = ([Line(draft)], scope) if draft else _statement(scope, statement)
            if lines[0].items and branches.is_result_of(earlier, statement) and steps[-1][0].opening[0] == "look up ":
                lines = [evolve(lines[0], opening=say("{}, and apply the result", steps.pop()[0].words))]
            steps.append(tuple(lines))
            earlier += (statement,)
            if lines[-1].items and (depth := branches.open_lists((statement,))):
                leads[len(steps)] = "after that, " if depth == 1 else "after all that, "
    return [(prefixed((leads[at],), e[0]), *e[1:]) if at in leads else e for at, e in enumerate(steps)]


def inline_body(scope: Scope, body: st.Body) -> Draft | None:
    """The body as part of a sentence, if it is only a few simple steps."""
    if not body:
        return _NOTHING
    if len(body) == 1 and isinstance(body[0], st.ForEach) and (found := _for_each_clause(scope, body[0])):
        return found.words
    if len(body) == 1 and isinstance(only := body[0], st.Simultaneously) and isinstance(only.body[0], st.ForEach):
        each = None if only.body[1:] else inline_body(evolve(scope, simultaneous=True), only.body)
        return each and say("{}, all simultaneously", each)
    if test := _roll_and_test(scope, body):
        return test
    if len(body) > 3 or not all(map(is_simple, body)):
        return None
    temporary = [
        each for each in body if isinstance(each, st.Change) and each.duration == getattr(body[0], "duration", 0)
    ]
    if body[1:] and len(temporary) == len(body) and temporary[0].duration:
        draft = inline_body(scope, tuple(evolve(each, duration=None) for each in temporary))
        return draft and say("{}, {}", changes.duration(scope, temporary[0].duration), draft)
    clauses = [single_steps.as_clause(scope, each) for each in body]
    if any(isinstance(step, st.Tally) and each.open for step, each in zip(body[:-1], clauses, strict=False)):
        return None
    is_in_order = len(body) > 1 and not scope.simultaneous and single_steps.is_order_dependent(body)
    changed = {each.attribute.name for each in body if isinstance(each, st.Change)}
    if len(changed) == len(body) and not is_in_order and (states := changes.new_states(clauses)):
        return states.words
    if is_in_order:
        is_last_only = not single_steps.is_order_dependent(body[:-1]) and not any(e.inner for e in clauses[:-1])
        before = chained(clauses[:-1]) if is_last_only else joined([each.words for each in clauses[:-1]], ", then ")
        draft = say("{}, and then {}", before, clauses[-1].words)
    elif any(each.inner for each in clauses) and len(body) > 1:
        draft = series([each.words for each in clauses], comma=True)
    else:
        draft = chained(clauses)
    return draft if len(body) == 1 or length(draft) <= _MAX_INLINE_WORDS else None


def _roll_and_test(scope: Scope, body: st.Body, each: Draft = ()) -> Draft | None:
    """`roll a d6: on 4+, it sinks`. The roll may be made for `each` of several things."""
    match body:
        case st.Let(rolled=True) as roll, st.If() as test if scope.rolls == 1:
            (line, *others), after = single_steps.let(scope, roll)
            lead, then = dice.on_a_roll(after, test.condition), inline_body(after, test.then)
            if not (lead and then) or others or line.items or (each and length(line.opening) > _MAX_ROLL_WORDS):
                return None
            draft = say("{}{}: {}, {}", line.opening, each, lead, then)
            if not test.otherwise:
                return draft
            otherwise = inline_body(after, test.otherwise)
            return otherwise and say("{}; on any other roll, {}", draft, otherwise)
    return None


def either_way(scope: Scope, body: st.Body) -> Draft | None:
    """`it sinks if it is holed, and otherwise it drifts`, for a body that is one short choice between two steps."""
    if len(body) != 1 or not isinstance(node := body[0], st.If) or node.then[1:] or not (node.then and node.otherwise):
        return None
    test, other = inline(tested(scope, node)), scope.assuming(ex.negation(node.condition))
    first, second = inline_body(scope.assuming(node.condition), node.then), inline_body(other, node.otherwise)
    match node.then[0]:
        case st.Change(value=ex.Constant(value=True), duration=None) as on:
            state = attributes.flag(scope, changes.subject(scope, on.subject), on.attribute)
            is_switch = node.otherwise == (evolve(on, value=ex.Constant(ty.YES_NO, False)),)
            if is_switch and state.verb == "is" and state.subject.referent and test:
                return say("{} becomes {} if {}, and otherwise ceases to be", state.lead, state.rest, test)
    draft = say("{} if {}, and otherwise {}", first, test, second) if test and first and second else None
    return draft if draft and length(draft) <= _MAX_INLINE_WORDS else None


def with_lead(
    scope: Scope,
    lead: Draft,
    body: st.Body,
    ending: str = "",
    *,
    is_branch: bool = False,
    link: str = ", ",
    is_nested: bool = False,
    has_otherwise: bool = False,
) -> Line:
    """`lead` followed by the body that it governs. `ending` goes after an inline body, or else after the lead.

    A branch is never run together with a nested "if", since it would be unclear which an "otherwise" belongs to.
    Nor is one that `has_otherwise` run together with a roll that says nothing of failure.
    A list that `is_nested` among other steps says how long it is, so that not only the layout shows where it ends.
    """
    is_dangling = has_otherwise and branches.ends_in_open_test(body)
    if not is_dangling and (draft := inline_body(scope, body)):
        if ending and body and isinstance(body[0], st.Let):
            return Line(say("{}{}{} {}", lead, link, ending.strip(), draft))
        return Line(say("{}{}{}{}", lead, link, draft, ending if body else ""))
    if not (is_branch or ending) and (draft := either_way(scope, body)):
        return Line(say("{}, {}", lead, draft))
    steps = numbered(scope, body)
    if len(steps) == 1 and len(steps[0]) == 1 and not ending and not (is_branch and find(body, st.If)):
        return prefixed((*lead, link), steps[0][0])
    items = tuple(steps) if steps[1:] else tuple((line,) for line in steps[0])
    is_sequence = len(steps) > 1 or (len(items) > 1 and not isinstance(body[0], st.If))
    if is_nested and items[1:]:
        order = f"do {_all(len(items))}" if is_sequence else "do what fits"
        return Line(say("{}{}{}{}", lead, link, order, ending), items, ordered=is_sequence)
    return Line(say("{}{}", lead, f", do this{ending}" if ending else ""), items, ordered=is_sequence)


def _all(count: int) -> str:
    return _COUNTS[count - 2] if _COUNTS[count - 2 :] else f"all {count}"


def _statement(scope: Scope, node: st.Statement) -> tuple[list[Line], Scope]:
    """Its sentences, and the scope for what follows it."""
    match node:
        case st.Create(variable=ex.Variable() as variable):
            return single_steps.create_named(scope, node, variable)
        case st.Raise(result=ex.Variable() as variable):
            return single_steps.raise_for_result(scope, node, variable)
        case st.Offer():
            return [single_steps.offer(scope, node)], scope
        case st.Change() | st.Raise() | st.Remove() | st.Win() | st.Create() | st.Follow() | st.Halt():
            return [Line(single_steps.as_clause(scope, node).words)], scope
        case st.Tally() | st.End() | st.Shuffle():
            return [Line(single_steps.as_clause(scope, node).words)], scope
        case st.Let():
            return single_steps.let(scope, node)
        case st.If():
            return _if(scope, node), scope
        case st.ForEach():
            return [_for_each(scope, node)], scope
        case st.Repeat():
            return [_repeat(scope, node)], scope
        case st.Simultaneously():
            inner = evolve(scope, simultaneous=True)
            independent = [(each,) for each in node.body] if all(map(is_simple, node.body)) else [node.body]
            items = tuple(step for each in independent for step in numbered(inner, each))
            return [Line(("carry out the following simultaneously",), items)], scope
        case st.Choose():
            return [_choose(scope, node)], scope
        case st.Pick():
            return _pick(scope, node), scope
    assert_never(node)


def _for_each(scope: Scope, node: st.ForEach) -> Line:
    if found := _for_each_clause(scope, node):
        return Line(found.words)
    lead = say("for {}{}", selections.each(scope, node.query), _reserve_name(scope, node.query))
    inner = selections.entered(scope, node.query).assuming(node.query.condition)
    each = (" ", *lead, Referent(scope.thing(node.query.variable, local=True), "resumed"))
    if rolled := _roll_and_test(inner, node.body, each):
        return Line(rolled)
    return _each(inner, node) or with_lead(inner, lead, node.body, is_nested=True)


def _for_each_clause(scope: Scope, node: st.ForEach) -> Clause | None:
    """`each unit within 1″ is damaged`, if the loop is one simple step that mentions its variable once."""
    inner, selected = selections.entered(scope, node.query), selections.select(scope, node.query)
    is_light = selected.light or (length(selected.after) <= _MAX_SUBJECT_WORDS and "such that" not in selected.after)
    if len(node.body) != 1 or not is_simple(node.body[0]) or not is_light:
        return None
    if any(each.function in ("first", "top") for each in find(node.body, ex.Apply)):  # another in each round
        return None
    draft = single_steps.as_clause(inner, node.body[0]).words
    uses = [at for at, token in enumerate(draft) if isinstance(token, Referent) and token.thing == selected.thing]
    if len(uses) != 1 or draft[uses[0]] != Referent(selected.thing) or (uses[0] and not selected.light):
        return None
    return Clause(Noun((*draft[: uses[0]], *selections.each_alone(scope, node.query), *draft[uses[0] + 1 :])))


def _each(scope: Scope, node: st.ForEach) -> Line | None:
    """`each ship sinks if it is holed`, if the loop is one sentence about its variable."""
    selected, draft = selections.select(scope, node.query), either_way(scope, node.body)
    line, *others = [Line(draft)] if draft else sentences(scope, node.body) or [Line(_NOTHING)]
    first = line.opening[0]
    if others or not (isinstance(first, Referent) and first.thing == selected.thing) or "such that" in selected.after:
        return None
    if length(selected.after) > _MAX_SUBJECT_WORDS or (first.possessive and selected.after):
        return None
    each = (*selected.words("each"), "'s" * first.possessive, Referent(selected.thing, "resumed"))
    return evolve(line, opening=(*each, *line.opening[1:]))


def tested(scope: Scope, node: st.If) -> Condition:
    """`it is already holed`, if it otherwise becomes so."""
    test = scope.test(node.condition)
    if isinstance(test, Clause) and test.complement and branches.is_otherwise_made_so(node):
        return evolve(test, rest=("already ", *test.rest))
    return test


def _with_proviso(scope: Scope, body: st.Body) -> Draft | None:
    """`it sinks and then, if it is a flagship, its side loses`"""
    match body:
        case first, st.If(otherwise=()) as last if is_simple(first) and all(map(is_simple, last.then)):
            before, test = inline_body(scope, (first,)), inline(scope.test(last.condition))
            then = inline_body(scope.assuming(last.condition), last.then)
            draft = say("{} and then, if {}, {}", before, test, then) if before and test and then else None
            return draft if draft and length(draft) <= _MAX_INLINE_WORDS else None
    return None


def _if(scope: Scope, node: st.If, *, may_part: bool = True) -> list[Line]:
    """Tests that exclude each other need no "otherwise", if they `may_part`: no other test has to fail first."""
    if outcomes := _by_result(scope, node):
        return [outcomes]
    if rows := _if_chain_rows(scope, node):
        return [Line(("apply the first row that fits",), rows=((("if",), ("then",)), *rows))]
    is_apart = branches.are_apart(node) and (may_part or not node.otherwise)
    lines = _first_branch(scope, node, is_apart=is_apart)
    scope = scope.assuming(ex.negation(node.condition))
    if len(node.otherwise) == 1 and isinstance(node.otherwise[0], st.If):
        first, *rest = _if(scope, node.otherwise[0], may_part=is_apart)
        return [*lines, first if is_apart else prefixed(("otherwise, ",), first), *rest]
    return [*lines, with_lead(scope, ("otherwise",), node.otherwise, is_nested=True)] if node.otherwise else lines


def _first_branch(scope: Scope, node: st.If, *, is_apart: bool) -> list[Line]:
    condition, inner = tested(scope, node), scope.assuming(node.condition)
    draft = inline(condition)
    lead = dice.on_a_roll(scope, node.condition) or (say("if {}", draft) if draft else None)
    if lead and is_apart and (brief := _with_proviso(inner, node.then)):
        return [Line(say("{}, {}", lead, brief))]
    opening = [] if lead else [prefixed(("check whether ",), stated(condition))]
    is_continued = bool(node.otherwise) and not is_apart
    branch = with_lead(inner, lead or ("if so",), node.then, is_branch=True, is_nested=True, has_otherwise=is_continued)
    return [*opening, branch]


def _by_result(scope: Scope, node: st.If) -> Line | None:
    """A list, for a chain of tests of which member one result is."""
    if not (found := branches.outcomes(node)):
        return None
    result, rows = found
    labelled = (((Emphasis((listed(names, "or"),)), ":", PronounBarrier()), body) for names, body in rows)
    items = tuple((with_lead(scope, label, body, link=" ", is_branch=True),) for label, body in labelled)
    return Line(say("apply {}", scope.noun(result)), items)


def _if_chain_rows(scope: Scope, node: st.If) -> list[tuple[Draft, Draft]] | None:
    """A chain of four or more short alternatives, as the rows of a table."""
    chain = branches.chain(node)
    if len(chain) + bool(chain[-1].otherwise) < 4:
        return None
    pairs = [(inline(scope.test(each.condition)), inline_body(scope, each.then)) for each in chain]
    pairs += [(("in any other case",), inline_body(scope, chain[-1].otherwise))] if chain[-1].otherwise else []
    rows = [(test, outcome) for test, outcome in pairs if test and outcome]
    return rows if len(rows) == len(pairs) else None


def _repeat(scope: Scope, node: st.Repeat) -> Line:
    count = scope.noun(node.times)
    is_fixed = isinstance(unwrapped(node.times), ex.Constant)
    times = say("{} times", count) if is_fixed else say("as many times as {}", count)
    times = ("once",) if node.times == ex.Constant(node.times.type, 1) else times
    only = node.body[0] if len(node.body) == 1 and not node.until else None
    if isinstance(only, st.Create) and (number_of(node.times) or 0) > 1 and not find(only, ex.Roll):
        several = Noun(say("{} new {}", count, scope.plural(only.kind)), plural=True)
        return Line(single_steps.created(scope, only, several).words)
    if only and (draft := inline_body(scope, node.body)):
        return Line(say("{}, {}", draft, times))
    steps = numbered(scope, node.body) or [(Line(_NOTHING),)]
    if node.until:
        steps.insert(0, (prefixed(("stop if ",), stated(scope.test(node.until))),))
    return Line(
        say("do the following {}{}", "up to " if node.until else "", times), tuple(steps), ordered=len(steps) > 1
    )


def _choose(scope: Scope, node: st.Choose) -> Line:
    items: list[tuple[Line, ...]] = []
    for option in node.options:
        lines = [Line((Emphasis((f"{option.name}",)), PronounBarrier()))]
        if option.condition:
            lines.append(prefixed(("this may be chosen only if ",), stated(scope.test(option.condition))))
        items.append((*lines, *sentences(scope.assuming(option.condition), option.body)))
    return Line(clause(scope.noun(node.chooser), "chooses", "one of the following").words, tuple(items))


def _pick(scope: Scope, node: st.Pick) -> list[Line]:
    one = selections.select(scope, node.query).noun("a")
    draft = (
        clause(scope.noun(node.chooser), "chooses", "{}", one).words if node.chooser else say("draw at random {}", one)
    )
    inner = selections.entered(scope, node.query).assuming(node.query.condition)
    opening, query = (*draft, _reserve_name(scope, node.query), PronounBarrier()), node.query
    may_be_none = query.condition or query.source or isinstance(query.variable.type, ty.Piece) or node.otherwise
    then, chosen = inline_body(inner, node.body) if len(node.body) == 1 else None, inner.noun(query.variable)
    if not node.body:
        lines = [Line(opening)]
    elif then and chosen.referent and mentions(then, chosen.referent.thing):  # without one, it plainly cannot happen
        is_close = then[0] == chosen.referent and selections.select(scope, query).light
        which = "who" if chosen.referent.thing.pronoun != "it" else "which"
        lines = [Line(say("{}, {}{}", opening, which, then[1:]) if is_close else say("{}, and {}", opening, then))]
        if node.otherwise and (otherwise := inline_body(scope, node.otherwise)):
            return [Line(say("{}; if there is none, {}", lines[0].words, otherwise))]
    elif may_be_none:
        lines = [with_lead(inner, say("{}; if there is one", opening), node.body, is_branch=True, is_nested=True)]
    else:
        lines = [Line(opening), _then(inner, node.body)]
    return (
        [*lines, with_lead(scope, ("if there is none",), node.otherwise, is_nested=True)] if node.otherwise else lines
    )


def _reserve_name(scope: Scope, query: ex.Query) -> Referent:
    return Referent(scope.thing(query.variable, local=True), "silent")


def _then(scope: Scope, body: st.Body) -> Line:
    draft = inline_body(scope, body)
    return Line(say("then {}", draft)) if draft else with_lead(scope, ("then",), body)
