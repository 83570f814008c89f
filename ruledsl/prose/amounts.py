"""Describes constants and types in English."""

from __future__ import annotations

from collections import Counter
from decimal import Decimal
from fractions import Fraction
from typing import assert_never

from ruledsl.english import with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.prose import outlines, periods, words
from ruledsl.prose.draft import Draft, Noun, joined, say, series
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import TIMES, Numeral, Phrase, whole
from ruledsl.prose.voice import ENGLISH, Voice
from ruledsl.syntax.units import MILLIMETRES_IN

# An enumeration with more members than this is named, not listed, if it has an entry of its own.
_MAX_LISTED = 5
_UNIT_SYMBOLS = {"in": "″", "%": "%", ty.ANGLE: "°", "cm": " cm", "mm": " mm"}


def digits(number: ty.Exact) -> str:
    """A decimal where that is exact, and otherwise a fraction."""
    places = next((count for count in range(13) if (number * 10**count).denominator == 1), None)
    if places is None:
        whole, part = divmod(abs(Fraction(number)), 1)
        return f"{'-' if number < 0 else ''}{f'{whole} ' if whole else ''}{part}"
    return f"{Decimal(f'{int(number * 10**places)}e-{places}'):f}"


def quantity(scope: Scope, figures: str, unit: str | None) -> Numeral:
    unit = scope.ruleset.lengths.unit if unit == ty.LENGTH else unit
    shown = figures.replace("-", "−")
    if unit is None or unit in _UNIT_SYMBOLS:
        return Numeral(shown + _UNIT_SYMBOLS.get(unit or "", ""), figures, unit)
    is_one = figures.lstrip("-").split("/")[0] == "1"  # or one part of one
    return Numeral(f"{shown} {unit if is_one else scope.plural(unit)}", figures, unit)


def numeral(scope: Scope, node: ex.Constant) -> Numeral:
    """A constant that is a number."""
    assert isinstance(node.value, int | Fraction)
    return quantity(scope, *node.written) if node.written else typed_numeral(scope, node.value, ty.present(node.type))


def times(count: int) -> Numeral:
    return Numeral({1: "once", 2: "twice"}.get(count, f"{count} times"), str(count), TIMES)


def is_named_only(scope: Scope, type: ty.Enumeration) -> bool:
    return len(type.members) > _MAX_LISTED and type.name in scope.shared.glossary


def unit_of(type: ty.Type) -> str | None:
    type = ty.present(type)
    return type.unit if isinstance(type, ty.Number) else ty.LENGTH if isinstance(type, ty.Distance) else None


def unit_name(scope: Scope, unit: str) -> str:
    """In the plural."""
    names = {"in": "inches", "cm": "centimetres", "mm": "millimetres"}
    return names[scope.ruleset.lengths.unit] if unit == ty.LENGTH else scope.plural(unit)


def is_plural_side(scope: Scope, name: str) -> bool:
    """`the attackers win`. Outside whole games a side stays a bare name, since translations store that text."""
    ruleset = scope.ruleset
    return bool(ruleset.clock.turn or ruleset.scenarios) and name in ruleset.clock.sides and words.is_plural(name)


def member(scope: Scope, enumeration: ty.Enumeration, name: str) -> str:
    if enumeration.name == "side" and is_plural_side(scope, name):
        return f"the {name}"
    if enumeration.name == "phase" and scope.ruleset.clock.phases:
        return f"the {periods.noun(scope.ruleset.clock, name)}"
    takes_article = enumeration.name in scope.shared.countable and not words.is_adjective(name)
    return words.indefinite(name) if takes_article else name


def constant(scope: Scope, node: ex.Constant, conjunction: str = "and") -> Noun:
    type, value = ty.present(node.type), node.value
    if isinstance(value, bool):
        return Noun(("yes" if value else "no",))
    if isinstance(value, int | Fraction):
        return Noun((numeral(scope, node),))
    if isinstance(type, ty.Route) and value:
        if not isinstance(value, tuple):
            return Noun((f"the cheapest route to {value}",))
        *passed, end = map(str, value)
        return Noun(say("the route through {} to {}", series(passed), end) if passed else (f"the route to {end}",))
    if isinstance(value, str):
        if isinstance(type, ty.Edge):
            return Noun(say("the {} between {} and {}", scope.kind_noun(type), *value.split("/")), heavy=True)
        if isinstance(type, ty.Piece) and value in scope.names:
            return scope.names[value]
        if isinstance(type, ty.Enumeration):
            return Noun((member(scope, type, value),), type.name == "side" and is_plural_side(scope, value))
        return Noun((value,))
    if not value:
        return Noun(("none",))
    if isinstance(type, ty.Several):
        counts = Counter(value).items() if type.repeats else [(item, 1) for item in value]
        items = [
            constant(scope, ex.Constant(type.item, item)) if count == 1 else _many(scope, count, str(item))
            for item, count in counts
        ]
        return Noun(series(items, conjunction), plural=len(value) > 1 and conjunction == "and")
    if isinstance(type, ty.Shape | ty.Base):
        return Noun(outline(scope, ENGLISH, node))
    across, up = (constant(scope, ex.Constant(ty.A_LENGTH, part)) for part in value)
    is_mark = value[1] == 0 and not scope.ruleset.tabletop
    return Noun(say("the {} mark", across) if is_mark else say("the point {} across and {} up", across, up))


def _many(scope: Scope, count: int, member: str) -> Noun:
    return Noun(say("{} {}", whole(count), scope.plural(member)), plural=True)


def outline(scope: Scope, voice: Voice, node: ex.Constant) -> Phrase:
    """A constant that is a shape or a base. A base is sold in millimetres, whatever the table is measured in."""

    def measure(length: ty.Exact) -> Numeral:
        return typed_numeral(scope, length, ty.A_LENGTH, "mm" if is_base else "cm")

    is_base = ty.present(node.type) == ty.Base()
    return (outlines.base if is_base else outlines.shape)(voice, measure, node.value)


def cell(scope: Scope, node: ex.Constant) -> Draft:
    """A constant in a table, where members need no articles."""
    type = ty.present(node.type)
    if isinstance(type, ty.Several) and isinstance(node.value, tuple) and isinstance(type.item, ty.Enumeration):
        counts = Counter(map(str, node.value)).items()
        return joined((_many(scope, count, each) if count > 1 else each for each, count in counts), ", ") or ("none",)
    if node.is_score:
        return (*constant(scope, node).words, "+")
    return (node.value,) if isinstance(node.value, str) else constant(scope, node).words


def described(scope: Scope, type: ty.Type, *, order: bool = False) -> Draft:
    """A description of the values of this type."""
    match type:
        case ty.Number():
            return _range(scope, type)
        case ty.Enumeration() if is_named_only(scope, type):
            return (with_article(type.name),)
        case ty.Enumeration():
            names = [member(scope, type, name) for name in type.members]
            return say("{}, in that order" if type.ordered and order else "{}", series(names, "or"))
        case ty.Piece():
            return series([with_article(kind) for kind in type.kinds], "or")
        case ty.Several(ty.Enumeration(members=names), repeats=False):
            return say("any of {}" if len(names) > 1 else "{} or none", series(names))
        case ty.Several():
            return say("any number of {}", scope.kind_noun(type.item, many=True))
        case ty.Maybe(ty.Enumeration(ordered=True) as status) if order and not is_named_only(scope, status):
            return say("none, {}" if status.members[1:] else "none or {}", described(scope, status, order=True))
        case ty.Maybe():
            return say("{}, or none", described(scope, type.inner, order=order))
        case ty.YesNo():
            return ("yes or no",)
        case ty.Point():
            return ("a point on the table",)
        case ty.Space() | ty.Edge() | ty.Route():
            return (with_article(scope.kind_noun(type)),)
        case ty.Shape():
            return ("a shape on the table",)
        case ty.Base():
            return ("a round or rectangular base",)
        case ty.Distance() | ty.Pool():
            return (ty.describe(type),)
        case ty.Absent():
            return ("none",)
    assert_never(type)


def typed_numeral(scope: Scope, number: ty.Exact, type: ty.Type, metric: str = "cm") -> Numeral:
    if isinstance(type, ty.Number) and type.percent:
        return quantity(scope, digits(number * 100), "%")
    if unit_of(type) == ty.LENGTH and "/" in digits(number):
        # It was probably written in another unit, in which it is a plain decimal.
        millimetres = number * MILLIMETRES_IN[scope.ruleset.lengths.unit]
        if "/" not in (figures := digits(millimetres / MILLIMETRES_IN[metric])):
            return quantity(scope, figures, metric)
    return quantity(scope, digits(number), unit_of(type))


def _range(scope: Scope, type: ty.Number) -> Draft:
    low, high = (None if end is None else typed_numeral(scope, end, type) for end in (type.low, type.high))
    if type.facings:
        return series([typed_numeral(scope, each, type) for each in type.facings], "or")
    if type.wraps:
        return ("a direction, in degrees",)
    has_measure_unit = type.unit not in (None, ty.LENGTH, ty.ANGLE)
    if low and high:
        return say("from {} to {}", quantity(scope, digits(type.low or 0), None) if has_measure_unit else low, high)
    type_name = f"a number of {scope.plural(type.unit or '')}" if has_measure_unit else ty.describe(type)
    if low and not (type.unit and type.low == 0):
        return say("{} or more", low)
    return say("{} or less", high) if high else (type_name,)
