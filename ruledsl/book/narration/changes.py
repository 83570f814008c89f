"""Tells the net changes that an action makes, and the facts that it rests on, with like ones merged."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from attrs import evolve

from ruledsl.book import effects, questions
from ruledsl.book.cast import Cast
from ruledsl.book.narration import workings
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.clock import PERIODS
from ruledsl.model.constants import number_of
from ruledsl.model.walk import find
from ruledsl.prose import amounts, attributes, events, periods
from ruledsl.prose.clauses import Clause, chained, clause
from ruledsl.prose.draft import Cite, Draft, Line, Noun, PronounBarrier, say, series
from ruledsl.prose.text import Numeral, whole
from ruledsl.testing.runs import Plain

_MAX_CHANGES = 3  # in one sentence
_MAX_NAMED = 6  # more pieces than this, if they are of one kind and numbered, are counted


def netted(steps: Sequence[Plain]) -> Plain:
    """Changes to one attribute as one."""
    last = {
        key: value for key, value in steps[-1].items() if key != "sum" or (not steps[1:] and workings.is_telling(value))
    }
    return {**last, "from": steps[0]["from"]}


def describe(cast: Cast, steps: Sequence[Plain], action: Plain) -> list[Line]:
    """`action` is the first step of the result. It needs no citing for its own changes."""
    lines = []
    for (rule, _, _), run in groupby(steps, lambda each: (each["rule"], each.get("cause"), "sum" in each and id(each))):
        own = list(run)
        see = Cite(() if rule == action.get("event") or "cause" in own[0] else (rule,))
        if "sum" in own[0]:
            lines.append(Line(say("{}: {}{}", _paid(cast, own[0]).words, workings.whole_sum(cast, own[0]["sum"]), see)))
        elif not own[1:] and (arrival := _arrival(cast, own[0])):
            lines.append(Line(arrival.words))
        else:
            clauses = _merged(cast, own, [*action["args"].values()])
            for some in (clauses[at : at + _MAX_CHANGES] for at in range(0, len(clauses), _MAX_CHANGES)):
                lines.append(Line((*chained(some, comma=any(each.inner for each in some)), see)))
    return lines


def _arrival(cast: Cast, step: Plain) -> Clause | None:
    """The author's words for an event that only puts its piece in a place."""
    event, attribute = cast.scope.ruleset.events.get(step["rule"]), cast.changed(step)
    if not (event and event.notes.says and attribute and attributes.is_place(attribute) and step["to"] is not None):
        return None
    is_move = len(event.body) == 1 and len(event.parameters) == 2 and event.parameters[1].type == attribute.type
    if not (is_move and isinstance(only := event.body[0], st.Change) and "until" not in step):
        return None
    is_plain = (only.subject, only.value) == tuple(each.variable for each in event.parameters)
    given = [cast.owner(step), cast.noun(attribute.type, step["to"])]
    return events.event_clause(cast.scope, event, given) if is_plain else None


def _change(cast: Cast, step: Plain) -> Clause:
    """A status is said of the piece, a unit is not repeated, and a time is given as its rule has it."""
    attribute, lasting = cast.changed(step), _duration(cast, step)
    assert attribute
    found = effects.change(cast, {key: value for key, value in step.items() if key != "until" or not lasting})
    unit, type = amounts.unit_of(attribute.type), attribute.type
    if isinstance(type, ty.Enumeration) and type.ordered and found.verb == "becomes" and "piece" in step:
        found = evolve(found, subject=cast.owner(step))
    elif unit and unit.startswith(f"{attribute.name} "):
        bare = (Numeral(e.figures, e.figures) if isinstance(e, Numeral) and e.unit == unit else e for e in found.rest)
        found = evolve(found, rest=tuple(bare))
    return evolve(found.extended(lasting), inner="for") if lasting else found


def _duration(cast: Cast, step: Plain) -> Draft:
    """How long a change lasts, if its rule gives one fixed time."""
    own = find(cast.steps_of(step["rule"]), st.Change) if "until" in step else ()
    durations = {each.duration for each in own if each.attribute.name == step["attribute"] and each.duration}
    if len(durations) != 1 or (count := number_of((only := durations.pop()).count)) is None:
        return ()
    clock = cast.scope.ruleset.clock
    if count == 1:
        return (f" for this {periods.noun(clock, only.period)}",) if only.period in PERIODS else ()
    return say(" for {} {}", whole(int(count)), periods.several(clock, only.period))


def _paid(cast: Cast, step: Plain) -> Clause:
    """To add to a tally of what has been spent is to pay."""
    attribute, costs = cast.changed(step), [cost for each in cast.scope.ruleset.actions for cost in each.costs]
    assert attribute
    spent = cast.number(attribute.type, step["to"]) - cast.number(attribute.type, step["from"] or 0)
    if spent > 0 and any(cost.remaining and cost.purse == attribute for cost in costs):
        paid = cast.scope.noun(ex.Constant(ty.without_bounds(attribute.type), spent))
        return clause(cast.owner(step), "pays", "{}", paid)
    return _change(cast, step)


def _merged(cast: Cast, steps: Sequence[Plain], given: Sequence[object]) -> list[Clause]:
    """Pieces that change alike share a clause."""
    alike: dict[str, list[Plain]] = {}
    for step in steps:
        is_number = (attribute := cast.changed(step)) and isinstance(ty.present(attribute.type), ty.Number)
        is_relative = is_number or isinstance(step["to"], list)
        key = step["attribute"], step["to"], step.get("until"), is_relative and step["from"], "place" in step
        alike.setdefault(repr(key), []).append(step)
    found = []
    for first, *others in alike.values():
        own, *rest = (_change(cast, each) for each in (first, *others))
        pieces = [each for each in given if isinstance(each, str) and each in cast.kinds]
        if not others or not own.verb:
            found += [own, *rest]
        elif own.subject != cast.owner(first) or "place" in first:
            found.append(evolve(own, subject=Noun(series([each.subject for each in (own, *rest)]), plural=True)))
        elif len(pieces) == 2 and sorted(pieces) == sorted(each["piece"] for each in (first, *others)):
            found.append(evolve(own, subject=Noun(("both",), plural=True)))
        else:
            found.append(evolve(own, subject=several(cast, [first, *others])))
    return found


def several(cast: Cast, steps: Sequence[Plain]) -> Noun:
    """`raiders 1 and 2`"""
    ids = [str(each.get("piece") or each["drawn"]) for each in steps]
    kinds = {cast.kinds.get(each) for each in ids}
    if len(ids) > _MAX_NAMED and len(kinds) == 1 and all(each[-1].isdigit() for each in ids) and (kind := kinds.pop()):
        return Noun(say("{} {}", whole(len(ids)), cast.scope.plural(kind)), plural=True)
    stems, numbers = zip(*(each.rpartition(" ")[::2] for each in ids), strict=True)
    if ids[1:] and len(set(stems)) == 1 and stems[0] and all(map(str.isdecimal, numbers)):
        return Noun(say("{} {}{}", cast.scope.plural(stems[0]), series(numbers), PronounBarrier()), plural=True)
    named = [cast.named(each) for each in ids]
    return Noun((*series(named), PronounBarrier()), plural=True) if named[1:] else named[0]


def describe_pieces(cast: Cast, steps: Sequence[Plain], action: str) -> Line:
    """Pieces that come into play, leave it, or are drawn."""
    pieces, see = several(cast, steps), Cite(() if steps[0]["rule"] == action else (steps[0]["rule"],))
    verb, rest = {"create": ("comes", "into play"), "remove": ("is", "removed from play")}.get(
        steps[0]["step"], ("is", "drawn at random")
    )
    return Line((*clause(pieces, verb, rest).words, see))


def describe_answers(cast: Cast, steps: Sequence[Plain]) -> list[Line]:
    """Where one question is asked of several things, those for which it holds are enough."""
    clauses = [questions.describe_answer(cast, each["question"], each["answer"]) for each in steps]
    true = [each for each in steps if each["answer"] is True]
    if 0 < len(true) < len(steps) and len({(each.verb, each.rest) for each in clauses}) == 1 and clauses[0].verb:
        return [Line(("only ", *line.words)) for line in questions.describe_answers(cast, true)]
    return list(questions.describe_answers(cast, list(steps)))
