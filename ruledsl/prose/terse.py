"""Formats constants, types and headings as table cells, in any language.

They are composed of names and stock phrases that need no inflection. So they are not messages for a translator, and a
new row needs only its names translated.
"""

from __future__ import annotations

from collections import Counter
from typing import assert_never

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.boards import Areas
from ruledsl.model.ruleset import Band, Event, Heading, Limit
from ruledsl.prose import amounts, periods, words
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Numeral, Phrase, join_phrases, whole
from ruledsl.prose.voice import ENGLISH

DASH = "–"


def constant(scope: Scope, node: ex.Constant) -> Phrase:
    voice, type, value = scope.voice, ty.present(node.type), node.value
    if isinstance(value, bool):
        return voice.stock("yes", "yes") if value else voice.stock("no", "no")
    if isinstance(value, str):
        return (site(scope, value) if isinstance(type, ty.Site) else voice.name(value),)
    if value is None or value == ():
        return voice.stock("none", "none")
    if not isinstance(value, tuple):
        return voice.amount(amounts.numeral(scope, node)), *["+"] * node.is_score
    if isinstance(type, ty.Several) and type.repeats:
        return join_phrases([counted(scope, count, str(each)) for each, count in Counter(value).items()], ", ")
    if isinstance(type, ty.Shape | ty.Base):
        return amounts.outline(scope, voice, node)
    parts = [constant(scope, ex.Constant(type.item if isinstance(type, ty.Several) else ty.A_LENGTH, e)) for e in value]
    if isinstance(type, ty.Several):
        return join_phrases(parts, ", ")
    if value[1] == 0 and not scope.ruleset.tabletop:
        return voice.stock("point on the edge", "{across} mark", across=parts[0])
    return voice.stock("point", "{across} across and {up} up", across=parts[0], up=parts[1])


def counted(scope: Scope, count: int, name: str) -> Phrase:
    """So many of a kind or of a member. A name that is translated, or has no plural of its own, stays as it is."""
    if count == 1:
        return (scope.voice.name(name),)
    if scope.voice is ENGLISH and not words.is_plural(name) and scope.plural(name) != name:
        return whole(count), f" {scope.plural(name)}"
    return whole(count), f"\xa0× {scope.voice.name(name)}"


def site(scope: Scope, label: str) -> str:
    """A space or an edge. Only areas have names to translate."""
    is_named = isinstance(scope.ruleset.board, Areas)
    return "/".join(map(scope.voice.name, label.split("/"))) if is_named else label


def described(scope: Scope, type: ty.Type) -> Phrase:
    """A description of the values of this type."""
    voice = scope.voice
    match type:
        case ty.Number():
            return _range(scope, type)
        case ty.Enumeration() if amounts.is_named_only(scope, type):
            return (voice.name(type.name),)
        case ty.Enumeration():
            members = voice.listed([(voice.name(each),) for each in type.members], "or")
            return voice.stock("ordered", "{members}, in that order", members=members) if type.ordered else members
        case ty.Piece():
            return voice.listed([(voice.name(each),) for each in type.kinds], "or")
        case ty.Several(ty.Enumeration(members=names), repeats=False):
            return voice.stock("any of", "any of: {members}", members=voice.listed([(voice.name(e),) for e in names]))
        case ty.Several():
            return voice.stock("several", "any number of these: {sort}", sort=described(scope, type.item))
        case ty.Maybe(ty.Enumeration(ordered=True) as status) if not amounts.is_named_only(scope, status):
            members = voice.listed([voice.stock("none", "none"), *((voice.name(e),) for e in status.members)], "or")
            return voice.stock("ordered", "{members}, in that order", members=members)
        case ty.Maybe():
            return voice.stock("optional", "{sort}, or none", sort=described(scope, type.inner))
        case ty.YesNo():
            return voice.stock("yes or no", "yes or no")
        case ty.Point():
            return voice.stock("a point", "a point on the table")
        case ty.Space() if scope.space == ty.HEXES:
            return voice.stock("a hex", "a hex")
        case ty.Space():
            return voice.stock("a square", "a square") if scope.space == "square" else voice.stock("an area", "an area")
        case ty.Edge():
            is_hexside = scope.space == ty.HEXES
            return voice.stock("a hexside", "a hexside") if is_hexside else voice.stock("a border", "a border")
        case ty.Route():
            return voice.stock("a route", "a route")
        case ty.Shape():
            return voice.stock("a shape", "a shape on the table")
        case ty.Base():
            return voice.stock("a base", "a round or rectangular base")
        case ty.Distance():
            return described(scope, ty.A_LENGTH)
        case ty.Pool():
            return voice.stock("a pool", "a handful of dice")
        case ty.Absent():
            return voice.stock("none", "none")
    assert_never(type)


def _range(scope: Scope, type: ty.Number) -> Phrase:
    voice = scope.voice
    if type.facings:
        return voice.listed([constant(scope, ex.Constant(type, each)) for each in type.facings], "or")
    if type.wraps:
        return voice.stock("a direction", "a direction, in degrees")
    if type.unit == ty.LENGTH and not type.low and type.high is None:
        return voice.stock("a length", "a length")
    if type.low is None and type.high is None:
        if type.unit:
            return voice.stock("an amount", "an amount, such as {one}", one=amounts.quantity(scope, "1", type.unit))
        return voice.stock("a whole number", "a whole number") if type.whole else voice.stock("a number", "a number")
    low, high = (None if end is None else ex.Constant(type, end) for end in (type.low, type.high))
    return _band(scope, Band(low, high))


def heading(scope: Scope, node: Heading) -> Phrase:
    def label(each: Band | ex.Constant | str) -> Phrase:
        if isinstance(each, Band):
            return _band(scope, each)
        return (scope.voice.name(each),) if isinstance(each, str) else constant(scope, each)

    labels = list(map(label, node.labels))
    return scope.voice.listed(labels, "or") if labels else scope.voice.stock("otherwise", "any other")


def _band(scope: Scope, band: Band) -> Phrase:
    voice = scope.voice
    low, high = (amounts.numeral(scope, end) if end else None for end in (band.low, band.high))
    if not low:
        assert high
        return voice.stock("or less", "{high} or less", high=high)
    if band.above and high:
        return voice.stock("over and up to", "over {low}, up to {high}", low=low, high=high)
    if band.above:
        return voice.stock("over", "over {low}", low=low)
    if not high:
        return voice.stock("or more", "{low} or more", low=low)
    return span(scope, low, high)


def span(scope: Scope, low: Numeral, high: Numeral) -> Phrase:
    voice = scope.voice
    if low == high:
        return (voice.amount(low),)
    if low.value < 0 or low.unit != high.unit or ":" in low.figures:
        return voice.stock("from and to", "{low} to {high}", low=low, high=high)
    return voice.stock("span", "{low, number}–{high}", low=low, high=high)


def period(scope: Scope, name: str | None) -> Phrase:
    """`each turn`, and likewise a phase or a side's turn."""
    if name == "turn":
        return scope.voice.stock("each turn", "each turn")
    if name == "phase":
        return scope.voice.stock("each phase", "each phase")
    if name == "side's turn" or not name:
        return scope.voice.stock("each side's turn", "each side's turn")
    return scope.voice.stock("each stage", "each {stage}", stage=stage(scope, name))


def stage(scope: Scope, name: str) -> str:
    return periods.noun(scope.ruleset.clock, name) if scope.voice is ENGLISH else scope.voice.name(name)


def how_often(scope: Scope, limit: Limit) -> Phrase:
    voice, times, span = scope.voice, amounts.times(limit.times), whole(limit.span)
    if limit.period is None:
        return voice.stock("per game", "{times} per game", times=times)
    if limit.period == "turn":
        return voice.stock(
            "per turn", "{times} {span, plural, =1 {per turn} other {in any # turns}}", times=times, span=span
        )
    if limit.period == "phase":
        return voice.stock(
            "per phase", "{times} {span, plural, =1 {per phase} other {in any # phases}}", times=times, span=span
        )
    if limit.period != "side's turn":
        name = stage(scope, limit.period)
        if limit.span == 1:
            return voice.stock("per stage", "{times} per {stage}", times=times, stage=name)
        return voice.stock("per stages", "{times} in any {span} of these: {stage}", times=times, span=span, stage=name)
    return voice.stock(
        "per side's turn",
        "{times} {span, plural, =1 {per side's turn} other {in any # sides' turns}}",
        times=times,
        span=span,
    )


def phases(scope: Scope, action: Event) -> Phrase:
    names = periods.covering(scope.ruleset.clock, action.during)
    return scope.voice.listed([(scope.voice.name(each),) for each in names], "or")
