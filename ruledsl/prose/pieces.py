"""Writes the entries that define components, not play: kinds, rosters, enumerations, the turn, lengths."""

from __future__ import annotations

from ruledsl.english import with_article
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.profiles import Cell
from ruledsl.prose import amounts, armies, attributes, comparisons, periods, piles, profiles, terse, words
from ruledsl.prose.clauses import clause
from ruledsl.prose.draft import Draft, Line, Noun, say, series
from ruledsl.prose.printed import inherited_defaults, is_printed, own_attributes
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import whole


def is_ordered(node: rs.Kind) -> bool:
    return any(each.owner == node.name and piles.is_order(each) for each in node.attributes)


def ordering(scope: Scope, node: rs.Kind) -> list[Line]:
    return [
        Line((f"the {scope.plural(node.name)} have an order from top to bottom, so any group of them is a pile",)),
        Line(("at first, each lies under those that came into play before it",)),
    ] * is_ordered(node)


def kind(scope: Scope, node: rs.Kind) -> list[Line]:
    kinds, one = scope.ruleset.kinds, words.indefinite(node.name)
    own, subkinds = own_attributes(node), [each.name for each in kinds if each.parent == node.name]
    is_plural = bool(node.unit_type) and words.is_plural(node.name)
    lines = [Line((f"{one} {'are' if is_plural else 'is'} a kind of {node.parent}",))] if node.parent else []
    rostered = {name for entry in scope.ruleset.entries if isinstance(entry, rs.Roster) for name in entry.kinds}
    ending = [*armies.unit_type(scope, node), *ordering(scope, node)]
    if subkinds and node.abstract:
        names = [name if kinds[name].unit_type and words.is_plural(name) else with_article(name) for name in subkinds]
        lines.append(Line(say("every {} is {}", node.name, series(names, "or"))))
    elif subkinds := [name for name in subkinds if name not in rostered and not is_printed(kinds[name], scope.ruleset)]:
        template = "{} are kinds of {}" if subkinds[1:] else "{} is a kind of {}"
        names = [scope.plural(name) if subkinds[1:] else with_article(name) for name in subkinds]
        ending.append(Line(say(template, series(names), node.name)))
    inherited = inherited_defaults(node, scope.ruleset)
    for attribute in node.attributes:
        is_changed = attribute.name in inherited and attribute.default != inherited[attribute.name]
        if is_changed and attribute.default and not attribute.is_counter:
            state = comparisons.state(scope, Noun((one,), is_plural), attribute, attribute.default)
            lines.append(Line(say("unless stated otherwise, {}", state.words)))
    if len(own) == 1 and own[0].type != ty.YES_NO and not (attributes.template(own[0]) or own[0].trait_of):
        return [*lines, *_only_attribute(scope, node, own[0]), *ending]
    if own:
        rows = [((each.name,), _values(scope, each), _initial_value(scope, each)) for each in own]
        lead = say("keep track of the following for each {}", node.name)
        lines.append(Line(lead, rows=((("attribute",), ("possible values",), ("starts as",)), *rows)))
    return [*lines, *ending] or [Line((f"{one} is one of the pieces of the game",))]


def _only_attribute(scope: Scope, node: rs.Kind, attribute: ex.Attribute) -> list[Line]:
    name, type, is_plural = attribute.name, attribute.type, words.is_plural(attribute.name)
    described, one = amounts.described(scope, type, order=True), name if is_plural else words.indefinite(name)
    if not isinstance(type, ty.Number) or type.wraps:
        draft = say("each {} has {}: {}", node.name, one, described)
    elif type.high is None and not type.low:
        units = f", in {amounts.unit_name(scope, type.unit)}" if type.unit else ""
        draft = say("keep track of each {}'s {}{}", node.name, name, units)
    elif is_plural and not type.unit:
        draft = say("each {} has {} {}", node.name, described, name)
    else:
        verb = "is" if type.low is None or type.high is None else "ranges"
        draft = clause(Noun((f"each {node.name}'s {name}",), is_plural), verb, "{}", described).words
    lines = [Line(draft)]
    if attribute.default and attribute.default.value not in (None, ()):
        is_phrase = str(attribute.default.value).split()[0] in words.PREPOSITIONS
        link = "at " if isinstance(type, ty.Number) else "" if is_phrase else "as "
        starts = "these start" if is_plural else "this starts"
        lines.append(Line(say("unless stated otherwise, {} {}{}", starts, link, _initial_value(scope, attribute))))
    elif attribute.reset:
        lines.append(Line((f"this is cleared at the end of each {_reset(scope, attribute)}",)))
    return lines


def _values(scope: Scope, attribute: ex.Attribute) -> Draft:
    described = amounts.described(scope, attribute.type, order=True)
    if attribute.trait_of:
        return say("{}: a trait, which it lacks at 0", described)
    if attribute.type == ty.YES_NO and attribute.notes.says:
        return say("{}: whether {}", described, attributes.flag(scope, Noun(("it",)), attribute).words)
    return described


def depends_on_kind(scope: Scope, attribute: ex.Attribute) -> bool:
    """Whether every kind below its owner gives it a default."""
    subkinds = [kind.attribute(attribute.name) for kind in scope.ruleset.kinds.concrete((attribute.owner,))]
    return bool(subkinds) and all(each and each.default for each in subkinds)


def _initial_value(scope: Scope, attribute: ex.Attribute) -> Draft:
    if not attribute.default:
        return ("depends on its kind" if depends_on_kind(scope, attribute) else "set by the players",)
    default = amounts.cell(scope, attribute.default)
    return say("{}; reset each {}", default, _reset(scope, attribute)) if attribute.reset else default


def _reset(scope: Scope, attribute: ex.Attribute) -> str:
    return periods.noun(scope.ruleset.clock, attribute.reset or "")


def roster(scope: Scope, node: rs.Roster) -> list[Line]:
    def cell(each: Cell) -> Draft:
        if isinstance(each.value, ex.Constant) and not (each.is_dash or each.numbered):
            return amounts.cell(scope, each.value)
        return profiles.cell(scope, each)

    head = ((node.parent,), *((column,) for column in node.columns))
    rows = [((name,), *map(cell, cells)) for name, cells in zip(node.kinds, node.cells, strict=True)]
    if node.of_values:
        return [Line(say("each {} has the profile shown", node.parent), rows=(head, *rows))]
    return [Line(say("each of these is a kind of {}, and starts as shown", node.parent), rows=(head, *rows))]


def profile(scope: Scope, node: rs.Profile) -> list[Line]:
    if not node.columns:
        return glossary(scope, node)
    rows = [
        ((each.name,), _values(scope, each), amounts.cell(scope, each.default) if each.default else (terse.DASH,))
        for each in node.columns
    ]
    lead = say("each {} has a profile, which gives the following", node.subject.name)
    return [Line(lead, rows=((("attribute",), ("possible values",), ("if not shown",)), *rows))]


def glossary(scope: Scope, node: rs.Glossary) -> list[Line]:
    subject = node.subject
    if isinstance(subject, str):
        how = "{}, and fractions of one are kept" if node.has_fractions else "whole {}"
        return [Line((f"some amounts are counted in {how.format(scope.plural(subject))}",))]
    if isinstance(subject, ty.Enumeration):
        order = ", in that order" if subject.ordered else ""
        return [Line(say("the {} are {}{}", scope.plural(subject.name), series(subject.members), order))]
    faces = [whole(face) if isinstance(face, int) else face for face in subject.faces]
    return [Line(say("{} has {} faces: {}", with_article(subject.name), whole(len(faces)), series(faces)))]


def clock(scope: Scope, node: rs.Clock) -> list[Line]:
    lines = []
    if node.sides:
        lines.append(Line(say("in each turn {} play, in that order, each as the active side", series(node.sides))))
    if node.phases:
        names = [amounts.member(scope, scope.ruleset.enumerations["phase"], name) for name in node.phases]
        period = "each side's turn" if node.sides else "each turn"
        lines.append(Line(say("{} has {}", period, series(names, "and then"))))
    return lines


def lengths(scope: Scope, node: rs.Lengths) -> list[Line]:
    voice = scope.voice
    if node.unit == "in":
        lines = [voice.stock("in inches", "Lengths are measured in inches.")]
    elif node.unit == "cm":
        lines = [voice.stock("in centimetres", "Lengths are measured in centimetres.")]
    else:
        lines = [voice.stock("in millimetres", "Lengths are measured in millimetres.")]
    if node.step:
        lines.append(
            voice.stock(
                "length step",
                "Compare a distance exactly, but round it to the nearest {step} to record, spend or calculate with it.",
                step=amounts.numeral(scope, node.step),
            )
        )
    return list(map(Line, lines))
