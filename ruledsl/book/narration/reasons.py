"""Says why a rule applied, or an action was refused, by the part of its condition that decided."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from attrs import evolve

from ruledsl.book import outcomes
from ruledsl.book.cast import Cast, constant
from ruledsl.ir.lowering.dependence import free_names
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.clock import SEQUENCE
from ruledsl.model.ruleset import END_PHASE, END_TURN, GAME_OVER, Event, Parameter
from ruledsl.model.walk import find
from ruledsl.prose import actions, events, places, wording, words
from ruledsl.prose.clauses import Clause, Condition, clause, group, inline
from ruledsl.prose.draft import Cite, Draft, Line, Noun, joined, length, say, series
from ruledsl.prose.editing import edit_phrase
from ruledsl.prose.phrasebook import route_phrases
from ruledsl.prose.scope import Scope, unwrapped
from ruledsl.prose.text import Emphasis, plain
from ruledsl.prose.voice import ENGLISH
from ruledsl.testing.evidence import Ground, grounds, subjects
from ruledsl.testing.runs import Plain, Readings

_Literal = tuple[ex.Expression, bool]  # a test, and whether it holds
_MAX_BRIEF_WORDS = 14


def _deciding(node: ex.Expression, holds: bool, known: Mapping[ex.Expression, object]) -> Iterator[_Literal]:
    """The tests that make `node` come out so. Of alternatives, it takes the first that is known to."""
    if isinstance(node, ex.Not):
        yield from _deciding(node.operand, not holds, known)
    elif isinstance(node, ex.Logic) and (node.operator == "and") == holds:
        yield from (each for part in node.operands for each in _deciding(part, holds, known))
    elif isinstance(node, ex.Logic) and (found := [each for each in node.operands if known.get(each) is holds]):
        yield from _deciding(found[0], holds, known)
    else:
        yield node, holds


def brief(
    cast: Cast,
    condition: ex.Expression | None,
    parameters: Sequence[Parameter],
    given: Plain,
    facts: Sequence[Plain] = (),
) -> Draft:
    """A few words for why a condition held of these arguments, or none. What only narrows down who it is about is left
    out, and so are alternatives, since a result does not say which held. A number among the answered `facts` is
    given with its name."""
    if not condition:
        return ()
    usual = cast.scope.shared.noun

    def noun(scope: Scope, node: ex.Expression) -> Noun:
        if isinstance(node, ex.Consult) and isinstance(node.type, ty.Number):
            own = [each["answer"] for each in facts if each["question"]["name"] == node.name]
            if len(own) == 1:
                return Noun(say("{}, {},", usual(scope, node), cast.noun(node.type, own[0])))
        return usual(scope, node)

    scope = evolve(cast.scope, shared=evolve(cast.scope.shared, noun=noun)).assuming(condition)
    for each in parameters:
        scope = scope.bind(each.name, cast.argument(each, constant(each.type, given[each.name])))
    tests = [
        scope.test(node)
        for node, holds in _deciding(condition, True, {})
        if holds and not isinstance(node, ex.Logic | ex.Present) and not _is_idle(node, given)
    ]
    draft = inline(group("and", tests)) if tests and not _is_unbound(condition, given) else None
    return _uncited(draft) if draft and length(draft) <= _MAX_BRIEF_WORDS and all(map(_is_plain, draft)) else ()


def _uncited(draft: Draft) -> Draft:
    """Only the rule that decides is cited, and not the terms that it uses."""
    return tuple(each for each in draft if not isinstance(each, Cite))


def _is_plain(token: object) -> bool:
    """A coined term would need a sentence of its own."""
    return not hasattr(token, "definition")


def _is_unbound(condition: ex.Expression, given: Plain) -> bool:
    return not free_names(condition) <= given.keys()


def _is_idle(node: ex.Expression, given: Plain) -> bool:
    """Whether it is about the game's scenario, or compares a piece with itself."""
    named = [str(given[name]) for name in free_names(node) if name in given]
    return len(set(named)) < len(named) or any(each.function == "in scenario" for each in find(node, ex.Apply))


def refusal(cast: Cast, step: ck.Do, attempt: Draft, result: Plain, readings: Readings) -> list[Line]:
    """`the scout may not signal: the sergeant is 12″ away, more than 6″ (3.4)`"""
    action, found = cast.scope.ruleset.events[step.action], result["reasons"]
    if any(each["rule"] == GAME_OVER for each in found):
        return outcomes.describe_refusal(cast, attempt, step.action, found)
    # A rule that refuses one step of a route twice over is given once.
    distinct = {(e["rule"], *e["about"], e["rule"] == action.name and e["text"]): e for e in reversed(found)}.values()
    causes = dict.fromkeys(e for each in reversed(distinct) for e in _causes(cast, action, step, each, readings))
    ranging = {each["rule"]: each["about"] for each in found if each["about"] and each["about"][0] in cast.kinds}
    for each in (each for each in result["steps"] if each["step"] == "override" and each["rule"] in ranging):
        pieces = [cast.named(piece) for piece in ranging[each["rule"]]]
        them = "them" if pieces[1:] or pieces[0].plural else pieces[0]
        causes[say("{}{} does not cover {}", Emphasis((each["by"],)), Cite((each["by"],)), them)] = None
    return [Line(say("{}: {}", attempt, joined(causes, "; ")))]


def _causes(cast: Cast, action: Event, step: ck.Do, reason: Plain, readings: Readings) -> Iterator[Draft]:
    scope, rule, about = cast.scope, reason["rule"], tuple(reason["about"])
    see = Cite((rule,), always=True)
    if rule == SEQUENCE and scope.ruleset.clock.turn:
        yield say("it is another side's go{}", see)
        return
    stopped = route_phrases(ENGLISH)["after stop"].format(here=about[0], next=about[-1]) if about else None
    is_stop = bool(stopped and reason["text"].startswith(stopped))
    lines, found = [e for e in grounds(scope.ruleset, action, rule) if e.is_stop == is_stop], list[Draft]()
    duties = [each for each in scope.ruleset.actions if any(case.rule == rule for case in each.duties)]
    is_sole = len(lines) == 1 and rule != action.name and not (duties and action.name in (END_PHASE, END_TURN))
    for ground in lines:
        for named in subjects(ground, about):
            known = {part: value for (part, given), value in readings.items() if given == named}
            holds = known.get(ground.condition, is_sole) if ground.condition else is_sole
            if holds and (draft := _ground(cast, step, ground, named, known)):
                lead = say("the route must end at {}, as ", cast.site(about[0])) if is_stop else ()
                found.append(say("{}{}{}", lead, draft, see))
        if found:
            yield from found
            break
    if found and (rule != action.name or reason["text"].removesuffix(".") in _costs(cast, action)):
        return
    if rule == action.name:
        yield say("{}{}", outcomes.requirement(cast, rule, reason["text"]), see)
    elif duties and action.name in (END_PHASE, END_TURN):
        pieces = [cast.named(each) for each in about]
        owing = Noun(series(pieces), plural=len(pieces) > 1 or pieces[0].plural) if pieces else None
        given = [owing, *[None] * len(duties[0].parameters)][: len(duties[0].parameters)]
        yield say("{}{}", events.event_clause(scope, duties[0], given).modal("must first"), see)
    elif (declared := scope.ruleset.rules.get(rule)) and declared.notes.says:
        yield say("“{}”{}", _without_stop(wording.as_written(scope, declared.notes.says)), see)
    elif is_sole and not lines[0].condition:
        yield say("no exception to {} allows it", scope.rules([rule]))
    else:
        yield say("{} forbids it", scope.rules([rule]))


def _without_stop(text: Draft) -> Draft:
    return (*text[:-1], text[-1].removesuffix(".")) if isinstance(text[-1], str) else text


def _costs(cast: Cast, action: Event) -> list[str]:
    """The reasons that a resolver gives when the action cannot be paid for."""
    required = actions.requirements(cast.scope, action).items()
    return [words.capitalised(plain(edit_phrase(line.words, {}))) for (part, _), line in required if part == "cost"]


def _ground(
    cast: Cast, step: ck.Do, ground: Ground, about: Sequence[str], known: Mapping[ex.Expression, object]
) -> Draft | None:
    scope, parameters = cast.scope, cast.scope.ruleset.events[step.action].parameters
    given = {each.name: cast.argument(each, value) for each, value in zip(parameters, step.arguments, strict=True)}
    given |= {each.name: Noun(("the route",)) for each in parameters if each.among}
    for name, noun in (*given.items(), *((variable.name, given[name]) for variable, name in ground.names)):
        scope = scope.bind(name, noun)
    for variable, name in zip(ground.about, about, strict=True):
        scope = scope.bind(variable.name, cast.noun(variable.type, name))
    if not ground.condition:
        among = ground.over and (ground.over.condition or ground.over.source)
        if not (among and ground.over):
            return None
        test = among if ground.over.condition else ex.Contains(ty.YES_NO, among, ground.over.variable)
        return _uncited(inline(scope.test(test)) or ())
    if not free_names(ground.condition) <= {*given, *(each.name for each in ground.variables)}:
        return None
    present = [part for part, value in known.items() if value is not None and isinstance(part.type, ty.Maybe)]
    scope = scope.assuming(ex.joined("and", ground.condition, *(ex.Present(ty.YES_NO, each) for each in present)))
    tests = list(_deciding(ground.condition, True, known))
    tests = [each for each in tests if not (each[1] and isinstance(each[0], ex.Present))] or tests
    draft = inline(group("and", [_measured(scope, *each, known) or scope.test(*each) for each in tests]))
    return _uncited(draft) if draft and all(map(_is_plain, draft)) else None


def _measured(
    scope: Scope, node: ex.Expression, holds: bool, known: Mapping[ex.Expression, object]
) -> Condition | None:
    """A comparison with the numbers that it was made on."""
    if not (isinstance(node, ex.Compare) and isinstance(size := known.get(node.left), int | Fraction)):
        return None
    limit = node.right.value if isinstance(node.right, ex.Constant) else known.get(node.right)
    left, right = unwrapped(node.left), unwrapped(node.right)
    if isinstance(size, bool) or not isinstance(limit, int | Fraction) or (node.operator == "is" and holds):
        return None
    if size == limit and (node.operator in ("<", ">")) == holds:  # they differ by less than is shown
        return None
    type = ty.A_LENGTH if isinstance(ty.present(left.type), ty.Distance) else ty.present(left.type)
    actual, bound = (scope.noun(ex.Constant(type, each)) for each in (size, limit))
    is_fixed = isinstance(right, ex.Constant | ex.Variable) or (isinstance(right, ex.Consult) and not right.arguments)
    named = scope.noun(right)
    against = bound.words if is_fixed or named.heavy else say("{} of {}", named, bound)
    relation = "not" if node.operator == "is" else "more than" if size > limit else "less than" if size < limit else ""
    tail = say(", {} {}", relation, against) if relation else () if is_fixed else say(", equal to {}", named)
    found: Clause
    if isinstance(left, ex.Apply) and left.function in ("distance", "gap"):
        start, end = ((places.outline if left.function == "gap" else places.place)(scope, e) for e in left.arguments)
        found = clause(start, "is", "{} from {}{}", actual, end, tail)
    elif isinstance(left, ex.Variable):
        found = clause(actual, "is", "{} {}", relation or "equal to", against)
    else:
        found = clause(scope.noun(left), "is", "{}{}", actual, tail)
    return Clause(found.subject, found.verb, found.rest, open=True)
