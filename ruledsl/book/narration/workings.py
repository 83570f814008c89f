"""Words the workings in a result's steps: sums, modifiers, and the tables that dice lead into."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ruledsl.book import outcomes, questions
from ruledsl.book.cast import Cast, constant
from ruledsl.book.narration import reasons
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Value
from ruledsl.prose import amounts, attributes, nouns, words
from ruledsl.prose.clauses import clause
from ruledsl.prose.draft import Cite, Draft, Line, Noun, PronounBarrier, joined, owned, say, series
from ruledsl.prose.text import Emphasis, Numeral
from ruledsl.runtime.summary import _values_in
from ruledsl.syntax.units import MILLIMETRES_IN
from ruledsl.testing.runs import Plain

_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_IDIOMS = {("*", 2): "double", ("*", 3): "triple", ("/", 2): "half", ("/", 3): "a third of", ("/", 4): "a quarter of"}
_ROUNDINGS = {"up": "rounded up", "down": "rounded down", "nearest": "rounded", "rounded": "rounded"}
_MAX_LISTED = 3


def amount(cast: Cast, plain: object) -> Draft:
    """A number or a face, as plain data has it."""
    if isinstance(plain, list):
        return series([amount(cast, each) for each in plain])
    figures, _, unit = str(plain).replace("%", " %").partition(" ")
    if not figures.lstrip("-")[:1].isdigit():
        return (str(plain),)
    scope = cast.scope
    measures = {amounts.unit_of(each.type) for each in scope.ruleset.attributes}
    known = {scope.plural(each): each for each in measures if each} | {"degree": ty.ANGLE, "degrees": ty.ANGLE}
    own = unit if unit in measures or unit in MILLIMETRES_IN else known.get(unit) or (unit and words.one_of(unit))
    return (amounts.quantity(scope, amounts.digits(Fraction(figures)), own or None),)


def size_of(plain: object) -> Fraction | None:
    figures = str(plain).removesuffix("%").partition(" ")[0]
    return Fraction(figures) if figures.lstrip("-")[:1].isdigit() else None


def leaves(working: Plain) -> Iterator[Plain]:
    yield from (each for part in working["of"] for each in leaves(part)) if "of" in working else [working]


def is_telling(working: Plain) -> bool:
    """Nameless numbers that are only added up explain nothing."""
    return working["operator"] not in ("+", "-") or any(
        len(each) > 1 and "name" not in each for each in leaves(working)
    )


def label(cast: Cast, working: Plain) -> Draft:
    """`their morale`, or nothing for a number that has no name."""
    scope, name = cast.scope, working.get("attribute") or working.get("name")
    if value := working.get("value"):
        declared = scope.ruleset.consulted(value)
        return (
            f"the {nouns.figure_name(attributes.as_feature(declared) if isinstance(declared, Value) else declared)}",
        )
    if name and working.get("piece") in cast.kinds:
        return owned(cast.named(working["piece"]), name).words
    is_noun = name and not (words.is_adjective(name) or ("name" in working and words.is_plural(name)))
    return (f"the {name}",) if is_noun else ()


def phrase(cast: Cast, working: Plain) -> Draft:
    """`a quarter of its allowance of 17 AP, rounded up`"""
    operator, parts = working.get("operator", ""), working.get("of", ())
    if not parts:
        named, shown = label(cast, working), amount(cast, working["amount"])
        is_evident = "name" in working and " " in str(working["amount"])  # its unit says what it is
        return say("{} of {}", named, shown) if named and not is_evident else shown
    first, *others = (_operand(cast, each, operator, at) for at, each in enumerate(parts))
    if operator in _ROUNDINGS:
        return say("{}, {},", first, _ROUNDINGS[operator])
    if operator not in _OPERATORS:
        if operator == "within":
            return say("{}, limited to {},", first, amount(cast, working["amount"]))
        return say("the {} of {}", operator if others[1:] else operator.replace("est", "er"), series([first, *others]))
    left, right = parts
    for factor, rest in [(right, first), *([(left, others[0])] if operator == "*" else [])]:
        if len(factor) == 1 and (idiom := _IDIOMS.get((operator, factor["amount"]))):
            return say("{} {}", idiom, rest)
        if operator == "*" and str(factor["amount"]).endswith("%"):
            return say("{} of {}", amount(cast, factor["amount"]), rest)
    if operator == "/" and str(right["amount"]).endswith("%") and label(cast, right):
        return say("{} at {}", first, others[0])
    if operator == "-" and left == {"amount": 0}:
        return say("minus {}", others[0])
    return say("{} {} {}", first, _OPERATORS[operator], others[0])


def _operand(cast: Cast, part: Plain, outer: object, place: int) -> Draft:
    """A sum within a sum is given by its result, with its own parts in brackets, unless it reads from left to right."""
    inner = part.get("operator")
    is_run = not place and (outer in _ROUNDINGS or outer == "within" or {outer, inner} <= {"+", "-"})
    if inner and not is_run:
        return say("{} ({})", amount(cast, part["amount"]), whole_sum(cast, part))
    return phrase(cast, part)


def whole_sum(cast: Cast, working: Plain) -> Draft:
    """`phrase`, without the comma that ends an aside."""
    draft = phrase(cast, working)
    return (*draft[:-1], draft[-1].removesuffix(",")) if isinstance(draft[-1], str) else draft


def rules_behind(workings: Sequence[Plain], steps: Sequence[Plain]) -> tuple[str, ...]:
    """Those that have set or limited a value that these workings name."""
    named = {*_values_in(workings)}
    values = (step for step in steps if step["step"] == "value" and step["value"] in named)
    return tuple(rule for step in values for rule in step["rules"] if "base" not in step or is_capped(step))


def is_capped(value: Plain) -> bool:
    """Whether limits are all that have changed it, which their numbers then say well enough."""
    return bool(value.get("terms")) and all(each["operator"].startswith("at ") for each in value["terms"])


def modified(cast: Cast, steps: Sequence[Plain]) -> Draft:
    """`the score that it needs is 6: 4, plus 1 as the target is in cover, plus 1 for *long range*`"""
    step, scope = steps[0], cast.scope
    value, is_alike = scope.ruleset.values[step["value"]], all(each["args"] == step["args"] for each in steps)
    if is_alike:
        opening = questions.describe_result(cast, value, step["args"], step["result"]).words
    elif (
        len(steps) <= _MAX_LISTED
        and len(varying := [e for e in value.parameters if len({str(s["args"][e.name]) for s in steps}) > 1]) == 1
    ):
        each = Noun(
            say("each of {}", series([cast.noun(varying[0].type, s["args"][varying[0].name]) for s in steps])),
            heavy=True,
        )
        given = [each if own in varying else cast.noun(own.type, step["args"][own.name]) for own in value.parameters]
        opening = clause(nouns.named(scope, value, given), "is", "{}", cast.noun(value.type, step["result"])).words
    else:
        named = Noun(label(cast, step), words.is_plural(value.own_name))
        opening = clause(named, "is", "{} in each case", cast.noun(value.type, step["result"])).words
    is_from_nothing = not size_of(step["base"]) and step["terms"][0]["operator"] in "+-"
    parts = [] if is_from_nothing else [cast.noun(value.type, step["base"]).words]
    for term in step["terms"]:
        operator, size = term["operator"], size_of(term["amount"])
        case = value.cases[term["case"]] if term["case"] >= 0 else None
        type = getattr(case and case.outcome, "operand", value).type if operator == "*" else value.type
        if operator in "+-" and size is not None and size < 0:
            operator, size = "+-".replace(operator, ""), -size
        shown: Draft | Numeral = scope.noun(constant(type, str(size))).words
        text = say("{} {}", _OPERATORS.get(operator) or f"but {operator}", shown) if operator not in _ROUNDINGS else ()
        why = case and is_alike and reasons.brief(cast, case.condition, value.parameters, step["args"])
        cause = say(" as {}", why) if why else say(" for {}", Emphasis((case.rule,))) if case and text else ()
        if is_from_nothing and len(step["terms"]) == 1 and cause:
            return say("{},{}{}", opening, cause, Cite((term["rule"],)))
        parts.append(say("{}{}{}", text or _ROUNDINGS[operator], cause, Cite((term["rule"],))))
    return explained(opening, joined(parts, ", "))


def explained(result: Draft, how: Draft) -> Draft:
    """A colon between two plain numbers would read as odds."""
    is_odds = all(isinstance(each, Numeral) and not each.unit for each in (result[-1], how[0]))
    return say("{}, that is, {}" if is_odds else "{}: {}", result, how)


def looked_up(cast: Cast, step: Plain) -> list[Line]:
    """The result of a table, after the sums that lead into it. Its keys are not repeated if they have been told."""
    table, keys = cast.scope.ruleset.consulted(step["value"]), step.get("keys", ())
    lines = [
        Line(explained(say("{} {}", _is(each.name), amount(cast, key["amount"])), whole_sum(cast, key)))
        for each, key in zip(table.parameters, keys, strict=False)
        if "of" in key
    ]
    if not keys or table.type == ty.YES_NO or not all(key.keys() & {"of", "dice"} for key in keys):
        return [*lines, Line(outcomes.describe_step(cast, step) or ())]
    found = say(
        "the {} {} {}",
        table.name,
        "gives" if table.name.endswith(("table", "chart")) else "is",
        cast.noun(table.type, step["result"]),
    )
    if "shifts" in step:
        found = say(
            "{}, {}", questions.describe_shifts(cast, cast.scope.ruleset.tables[table.name], step["shifts"]), found
        )
    return [*lines, Line((*found, Cite((table.name,)), PronounBarrier()))]


def _is(name: str) -> str:
    return f"the {name} {'are' if words.is_plural(name) else 'is'}"
