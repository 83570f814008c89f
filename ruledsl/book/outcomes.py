"""What came of one action in an example, told from the steps of its result."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from attrs import evolve

from ruledsl.book.cast import Cast, constant
from ruledsl.model import checks as ck
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import GAME_OVER, Fact, Table, Value
from ruledsl.prose import amounts, attributes, changes, conditions, events, nouns, words
from ruledsl.prose.clauses import Clause, chained, clause, denied
from ruledsl.prose.draft import Distraction, Draft, Line, Noun, See, joined, say, series
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Emphasis, Numeral
from ruledsl.proving.runs import Plain

# A piece's id and the name of one of its attributes.
Tally = tuple[str, str]


def deed(cast: Cast, step: ck.Do, result: Plain) -> Line:
    scope, event = cast.scope, cast.scope.ruleset.events[step.action]
    given = [scope.noun(each) for each in step.arguments]
    if event.advances and not event.notes.says:
        given[1] = events.so_many(event, int(number_of(step.arguments[1]) or 1))
    defaults = [each.name for each, used in zip(event.parameters, step.arguments, strict=True) if used == each.default]
    found = events.in_full(scope, event, given, defaults)
    if result["status"] != "refused":
        return Line((*found.words, See((event.name,))))
    attempt = found.modal("may not") if found.verb else say("it is not allowed that {}", found.words)
    return Line(say("{}, because {}", attempt, _reasons(cast, step, result["reasons"])))


def _reasons(cast: Cast, step: ck.Do, reasons: Sequence[Plain]) -> Draft:
    about: dict[str, list[Noun]] = {}
    for reason in reasons:
        named = reason.get("about") or ()
        pieces = [each for each in (named.values() if isinstance(named, Mapping) else named) if str(each) in cast.kinds]
        about.setdefault(reason["rule"], []).extend(map(cast.named, pieces))
    if GAME_OVER in about:
        return ("the game is over",)
    parts = [
        say("the terms of the action{}", See((rule,)))
        if rule == step.action
        else say("the rule on {}{}", cast.scope.cite(rule), say(", as regards {}", series(pieces)) if pieces else ())
        for rule, pieces in about.items()
    ]
    return say("of {}", series(parts))


def outcome(cast: Cast, result: Plain, hidden: Tally | None = None) -> list[Line]:
    """All that the result shows after the action itself, but for changes to the `hidden` number."""
    if result["status"] == "refused":
        return []
    steps = [step for step in result["steps"][1:] if (step.get("piece"), step.get("attribute")) != hidden]
    steps = [step for step in steps if step["step"] != "rule"]
    steps = [step for index, step in enumerate(steps) if not _is_repeat(step, steps[:index])]
    lines: list[Line] = []
    for key, run in groupby(steps, lambda step: (step["step"], step.get("rule"), step.get("cause"), step.get("why"))):
        alike = list(run)
        if key[0] == "change":
            lines += _changes(cast, alike)
        elif key[0] == "roll":
            lines.append(_roll(cast.scope, alike))
        else:
            lines += [Line(draft) for step in alike if (draft := _step(cast, step))]
    if result["status"] == "needs":
        lines.append(Line(say("the action now waits {}", _waiting(cast, result["question"]))))
    return lines


def _is_repeat(step: Plain, earlier: Sequence[Plain]) -> bool:
    return step["step"] in ("override", "value") and step in earlier


def _step(cast: Cast, step: Plain) -> Draft | None:
    scope, see = cast.scope, See((step.get("rule") or "",))
    match step["step"]:
        case "event":
            event = scope.ruleset.events[step["event"]]
            if not (event.notes.says or event.advances):
                return None
            given = [cast.noun(each.type, step["args"][each.name]) for each in event.parameters]
            if not event.notes.says:
                given[1] = events.so_many(event, int(step["args"]["count"]))
            return events.happening(scope, event, given).words
        case "answer":
            return _answer(cast, step["question"], step["answer"])
        case "override":
            return say(
                "{}{} sets aside {}",
                Distraction(),
                say("the rule on {}", scope.cite(step["by"])),
                scope.cite(step["rule"]),
            )
        case "value":
            declared = scope.ruleset.values.get(step["value"]) or scope.ruleset.tables[step["value"]]
            return (
                *_finding(cast, declared, step["args"], step["result"]).words,
                See(tuple(step["rules"]) or (declared.name,)),
            )
        case "draw":
            return say("the random draw gives {}{}", cast.named(step["drawn"]), see)
        case "create":
            return say("{}{}", clause(cast.named(step["piece"]), "comes", "into play").words, see)
        case "remove":
            return say("{}{}", clause(cast.named(step["piece"]), "is", "removed from play").words, see)
        case "clock":
            return say("{}it is now {}", Distraction(), moment(scope, step))
        case "win":
            winner = step["winner"]
            return say("{}{}", clause(cast.named(winner), "wins").words if winner else "the game ends in a draw", see)
    return None


def moment(scope: Scope, clock: Plain) -> Draft:
    """`the fire phase of turn 2, with red to play`"""
    parts: list[Draft] = []
    if clock.get("phase"):
        parts.append((amounts.member(scope, scope.ruleset.enumerations["phase"], clock["phase"]),))
    if clock.get("turn"):
        parts.append(say("turn {}", Numeral(str(clock["turn"]))))
    if not clock.get("side"):
        return joined(parts, " of ")
    return (
        say("{}, with {} to play", joined(parts, " of "), clock["side"])
        if parts
        else say("the turn of {}", clock["side"])
    )


def _arguments(cast: Cast, declared: Value | Fact | Table, given: Plain) -> list[Noun]:
    return [cast.noun(each.type, given[each.name]) for each in declared.parameters]


def _finding(cast: Cast, declared: Value | Fact | Table, given: Plain, result: object) -> Clause:
    scope, arguments = cast.scope, _arguments(cast, declared, given)
    is_derived = isinstance(declared, Value) and declared.owner is not None
    if declared.type == ty.YES_NO and not isinstance(declared, Table):
        if is_derived and isinstance(declared, Value):
            found = attributes.flag(scope, arguments[0], declared)
        else:
            found = conditions.proposition(scope, declared, arguments)
        return found if result else denied(found)
    if is_derived and isinstance(declared, Value):
        return clause(attributes.noun(scope, arguments[0], declared), "is", "{}", cast.noun(declared.type, result))
    if isinstance(declared, Table) and not declared.notes.says:
        arguments = [
            Noun(say("{} of {}", words.indefinite(each.name), noun)) if isinstance(each.type, ty.Number) else noun
            for each, noun in zip(declared.parameters, arguments, strict=True)
        ]
    return clause(nouns.named(scope, declared, arguments), "is", "{}", cast.noun(declared.type, result))


def _answer(cast: Cast, question: Plain, answer: object) -> Draft:
    if question["kind"] == "fact":
        return _finding(cast, cast.scope.ruleset.facts[question["name"]], question["args"], answer).words
    choice = cast.scope.names.get(str(answer)) or Noun((Emphasis((str(answer),)),))
    return clause(cast.named(question["for"]), "chooses", "{}", choice).words


def _waiting(cast: Cast, question: Plain) -> Draft:
    if question["kind"] == "choice":
        return say("for {} to choose", cast.named(question["for"]))
    if question["kind"] == "dice":
        return ("for more dice",)
    fact = cast.scope.ruleset.facts[question["name"]]
    arguments = _arguments(cast, fact, question["args"])
    if fact.type == ty.YES_NO:
        return say("for the players to determine whether {}", conditions.proposition(cast.scope, fact, arguments).words)
    return say("for the players to determine {}", nouns.named(cast.scope, fact, arguments))


def _roll(scope: Scope, steps: list[Plain]) -> Line:
    faces = [face for step in steps for face in step["faces"]]
    shown = [Numeral(str(face).replace("-", "−")) if isinstance(face, int) else str(face) for face in faces]
    kind = {"roll": "", "reroll": "rerolled ", "explode": "extra "}[steps[0]["why"]]
    if not faces:
        return Line(("there are no dice to roll", Distraction()))
    return Line(say("the {}{} {}{}", kind, "dice show" if faces[1:] else "die shows", series(shown), Distraction()))


def _changes(cast: Cast, steps: list[Plain]) -> Iterator[Line]:
    """The changes that one rule made, or that one passing of time brought."""
    clauses = [found for step in steps if (found := _change(cast, step))]
    lead = {"reset": "with the new start, ", "expiry": "as a temporary change ends, "}.get(
        steps[0].get("cause") or "", ""
    )
    for start in range(0, len(clauses), 3):
        some = clauses[start : start + 3]
        draft = series([each.words for each in some], comma=True) if any(each.inner for each in some) else chained(some)
        yield Line(say("{}{}{}", lead, draft, See(() if lead else (steps[0]["rule"],))))


def _change(cast: Cast, step: Plain) -> Clause | None:
    scope, piece, attribute = cast.scope, cast.named(step["piece"]), cast.attribute(step["piece"], step["attribute"])
    if not attribute:
        return None
    old, new = constant(attribute.type, step["from"]), constant(attribute.type, step["to"])
    before, after = number_of(old), number_of(new)
    if attribute.is_counter:
        found = clause(
            piece,
            "has",
            "now taken {}",
            say("{} {}", scope.noun(new), words.one_of(attribute.name) if after == 1 else attribute.name),
        )
    elif before is not None and after is not None:
        is_turn = isinstance(attribute.type, ty.Number) and attribute.type.wraps
        verb = "changes" if is_turn else "rises" if after > before else "falls"
        found = clause(
            attributes.noun(scope, piece, attribute), verb, "from {} to {}", scope.noun(old), scope.noun(new)
        )
    else:
        found = changes.becoming(scope, piece, attribute, new)
    if until := step.get("until"):
        clock = {"turn": until["turn"], "phase": until.get("phase"), "side": until.get("side")}
        last = scope.ruleset.clock
        if (clock["phase"], clock["side"]) == ((last.phases or (None,))[-1], (last.sides or (None,))[-1]):
            clock = {"turn": until["turn"]}
        return evolve(found.extended(say(" until the end of {}", moment(scope, clock))), inner="for")
    return found
