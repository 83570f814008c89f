"""Describes, for an example, the values that an action looks up and the questions that it asks."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from attrs import evolve

from ruledsl.book.cast import Cast
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Fact, Table, Value
from ruledsl.prose import conditions, nouns, tables, words
from ruledsl.prose.clauses import Clause, clause, denial
from ruledsl.prose.draft import Draft, Line, Noun, say, series
from ruledsl.prose.text import Emphasis
from ruledsl.testing.runs import Plain


def _arguments(cast: Cast, declared: Value | Fact | Table, raw: Plain) -> list[Noun]:
    return [cast.noun(each.type, raw[each.name]) for each in declared.parameters]


def describe_result(cast: Cast, declared: Value | Fact | Table, raw: Plain, result: object) -> Clause:
    scope, arguments = cast.scope, _arguments(cast, declared, raw)
    is_derived = isinstance(declared, Value) and declared.owner is not None
    if declared.type == ty.YES_NO and (declared.notes.says or not isinstance(declared, Table)):
        found = conditions.proposition(scope, declared, arguments)
        return found if result else denial(found)
    if isinstance(declared, Table) and not declared.notes.says:
        arguments = [
            Noun(say("{} of {}", words.indefinite(each.name), noun)) if isinstance(each.type, ty.Number) else noun
            for each, noun in zip(declared.parameters, arguments, strict=True)
        ]
    subject = nouns.named(scope, declared, arguments)
    if subject.plural and not is_derived and isinstance(result, list) and len(result) < 2:
        first, *rest = subject.words
        if not result and isinstance(first, str) and first.startswith("the "):
            things = first.removeprefix("the ")
            if things.endswith(" of ") and [tuple(rest)] == [each.words for each in arguments]:
                return clause(arguments[0], "has", "no {}", things.removesuffix(" of "))
            return Clause(Noun((f"there are no {things}", *rest)))
        if result:
            return clause(subject, "is", "limited to {}", cast.noun(declared.type, result))
    return clause(subject, "is", "{}", cast.noun(declared.type, result))


def describe_shifts(cast: Cast, table: Table, raw: list[Plain]) -> Draft:
    """`shifted 1 column to the left, to the column for 2:1`"""
    parts = []
    for shift in raw:
        heading = table.axes[shift["of"] == "column"].headings[shift["to"] - 1]
        moved = nouns.shifted(cast.scope, shift["of"], shift["by"])
        parts.append(say("{}, to the {} for {}", moved, shift["of"], tables.heading(cast.scope, heading)))
    return series(parts, comma=True)


def describe_answers(cast: Cast, steps: list[Plain]) -> Iterator[Line]:
    """Consecutive answers with the same predicate are merged into one sentence."""
    clauses = [describe_answer(cast, step["question"], step["answer"]) for step in steps]
    for _, run in groupby(clauses, lambda each: (each.verb, each.rest, each.negated) if each.verb else id(each)):
        first, *others = same_predicate = list(run)
        subjects = Noun(series([each.subject for each in same_predicate]), plural=True)
        yield Line((evolve(first, subject=subjects) if others else first).words)


def offered(question: Plain) -> str | None:
    """The action that it may be offering as a reaction."""
    match question.get("options"):
        case [str() as action, st.PASS]:
            return action
    return None


def describe_answer(cast: Cast, question: Plain, answer: object) -> Clause:
    if question["kind"] == "fact":
        return describe_result(cast, cast.scope.ruleset.facts[question["name"]], question["args"], answer)
    action = cast.scope.ruleset.events.get(offered(question) or "")
    if answer == st.PASS and action and action.is_action:
        return clause(cast.named(question["for"]), "chooses", "not to react")
    return clause(cast.named(question["for"]), "chooses", "{}", _option(cast, answer))


def _option(cast: Cast, answer: object) -> Noun:
    board, name = cast.scope.ruleset.board, str(answer)
    if board and all(each in board.labels for each in name.split("/")):
        return cast.site(name)
    return cast.named(name) if answer in cast.kinds else Noun((Emphasis((name,)),))


def describe_choices(cast: Cast, steps: list[Plain]) -> Iterator[Line]:
    """One player's answers to the same choice."""
    found = describe_answer(cast, steps[0]["question"], steps[0]["answer"])
    options = [_option(cast, answer) for answer in dict.fromkeys(each["answer"] for each in steps)]
    yield Line((evolve(found, rest=series(options)) if options[1:] else found).words)


def describe_pending(cast: Cast, question: Plain) -> Draft:
    if question["kind"] == "choice":
        return say("for {} to choose", cast.named(question["for"]))
    if question["kind"] == "dice":
        return ("for more dice",)
    fact = cast.scope.ruleset.facts[question["name"]]
    arguments = _arguments(cast, fact, question["args"])
    if fact.type == ty.YES_NO:
        return say("for the players to determine whether {}", conditions.proposition(cast.scope, fact, arguments).words)
    return say("for the players to determine {}", nouns.named(cast.scope, fact, arguments))
