"""Introduces the pieces: one paragraph that names them all, and for each kind a few sentences on what it has.

A ship has a crew (0 to 9) and shots left (2; reset each turn). It is afloat or sunk, in that order. It may be ablaze.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve

from ruledsl.english import with_article
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.prose import amounts, armies, attributes, comparisons, periods, pieces, words
from ruledsl.prose.clauses import Clause, clause
from ruledsl.prose.draft import Draft, Line, Noun, joined, say, series
from ruledsl.prose.printed import inherited_defaults, own_attributes
from ruledsl.prose.scope import Scope, mention
from ruledsl.prose.text import Emphasis


def overview(scope: Scope, unprinted: frozenset[str]) -> list[Line]:
    """Each group of kinds is named from the bottom up. Those that a table of profiles lists are left to it."""
    ruleset = scope.ruleset
    kinds = [each for each in ruleset.kinds if each.name not in unprinted]
    rostered = {name for entry in ruleset.entries if isinstance(entry, rs.Roster) for name in entry.kinds}
    lines, alone = [], []
    for kind in sorted(kinds, key=lambda each: -_height(scope, each.name) * bool(each.parent is None)):
        below = [each.name for each in kinds if each.parent == kind.name]
        if named := [_several(scope, name) for name in below if name not in rostered]:
            named += ["those in the table of profiles"] * (len(named) < len(below))
            group = (Emphasis((_several(scope, kind.name),)),)
            lines.append(Line(say("{} are {}" if kind.abstract else "{} include {}", group, series(named))))
        elif not kind.parent:
            alone.append(_several(scope, kind.name))
    if alone:
        lines.append(Line(say("the other pieces are {}" if lines else "the pieces are {}", series(alone))))
    return lines


def _height(scope: Scope, name: str) -> int:
    return len(scope.ruleset.kinds.under((name,)))


def _several(scope: Scope, name: str) -> str:
    is_plural = scope.ruleset.kinds[name].unit_type and words.is_plural(name)
    return name if is_plural or name.split()[-1] == "terrain" else scope.plural(name)


def kind(scope: Scope, node: rs.Kind, unprinted: frozenset[str]) -> list[Line]:
    """Its place among the kinds is in the overview."""
    thing = scope.thing(ex.Variable(ty.Piece((node.name,)), node.name))
    if node.unit_type and words.is_plural(node.name):
        thing = evolve(thing, kind=None, plural=True)
    piece = mention(thing)
    own = [each for each in own_attributes(node) if each.name not in unprinted]
    drafts = [*_possessions(scope, piece, own), *_states(scope, piece, own), *_options(scope, piece, own)]
    inherited = inherited_defaults(node, scope.ruleset)
    for each in node.attributes:
        if each.name in inherited and each.default and each.default != inherited[each.name] and not each.is_counter:
            drafts.append(say("at first, {}", comparisons.state(scope, piece, each, each.default).words))
    lines = [Line(each) for each in (*_introducing(piece, drafts[:1]), *drafts[1:])]
    return [*lines, *armies.unit_type(scope, node), *pieces.ordering(scope, node)]


def _introducing(piece: Noun, drafts: Sequence[Draft]) -> Iterator[Draft]:
    for draft in drafts:
        at = next(
            at for at, token in enumerate(draft) if getattr(token, "thing", None) == getattr(piece.referent, "thing", 0)
        )
        yield (*draft[:at], evolve(draft[at], form="a"), *draft[at + 1 :])  # type: ignore[arg-type]


def _is_state(attribute: ex.Attribute) -> bool:
    type = attribute.type
    if not isinstance(type, ty.Enumeration) or len(type.members) > 5:
        return False
    return bool(attributes.template(attribute)) or attributes.is_state(attribute, type.members)


def _is_option(attribute: ex.Attribute) -> bool:
    """Whether a piece starts without it."""
    is_optional = isinstance(attribute.type, ty.Maybe | ty.YesNo | ty.Several) or attribute.trait_of is not None
    return is_optional and attribute.default is not None and not attribute.default.value


def _possessions(scope: Scope, piece: Noun, own: Sequence[ex.Attribute]) -> Iterator[Draft]:
    had = [each for each in own if not (_is_state(each) or _is_option(each) or each.type == ty.YES_NO)]
    if had:
        yield clause(piece, "has", "{}", series([_named(scope, each) for each in had])).words


def _named(scope: Scope, attribute: ex.Attribute) -> Draft:
    is_tally = " " in attribute.name and words.is_participle(attribute.name.split()[-1])
    name = f"{attribute.name} rating" if attribute.trait_of else attribute.name
    return say(
        "{}{}", name if is_tally else words.indefinite(name), _details(scope, attribute, _values(scope, attribute))
    )


def _details(scope: Scope, attribute: ex.Attribute, values: Draft = (), *, is_first: bool = False) -> Draft:
    """In brackets: its values, what it starts at unless that `is_first` of them, and when it is reset."""
    details, default = [values] if values else [], attribute.default
    start = amounts.cell(scope, default) if default and not (_is_option(attribute) or is_first) else ()
    period = periods.noun(scope.ruleset.clock, attribute.reset) if attribute.reset else ""
    if period:
        details.append(say("reset to {} each {}", start, period) if start else (f"reset each {period}",))
    elif start:
        details.append(say("{} at first", start))
    return say(" ({})", joined(details, "; ")) if details else ()


def _values(scope: Scope, attribute: ex.Attribute) -> Draft:
    """Nothing, if its name or its first value says as much."""
    type, name = ty.present(attribute.type), attribute.name
    if isinstance(type, ty.Number) and not type.facings:
        if type.low is not None and type.high is not None:
            low = amounts.quantity(scope, amounts.digits(type.low), None)
            is_symbol = type.percent or type.unit in (ty.LENGTH, ty.ANGLE)
            ends = (amounts.typed_numeral(scope, each, type) for each in (type.low, type.high))
            return say("{} to {}", *ends) if is_symbol else say("{} to {}", low, list(ends)[1])
        if type.unit and not type.low and type.high is None and not type.wraps:
            is_shown = bool(attribute.default and attribute.default.value is not None) or type.unit in name
            return (
                ()
                if is_shown and type.low == 0
                else say(
                    "in {}{}", amounts.unit_name(scope, type.unit), "" if type.low == 0 else ", which may be negative"
                )
            )
    is_named = isinstance(type, ty.Piece | ty.Space) and name.endswith(scope.kind_noun(type))
    is_listed = isinstance(type, ty.Enumeration) and (type.name == "side" or amounts.is_named_only(scope, type))
    if is_named or attributes.is_place(attribute) or (is_listed and name.endswith(scope.kind_noun(type))):
        return ()
    return (
        ("a direction",)
        if isinstance(type, ty.Number) and type.wraps and not type.facings
        else amounts.described(scope, type, order=True)
    )


def _states(scope: Scope, piece: Noun, own: Sequence[ex.Attribute]) -> Iterator[Draft]:
    for each in own:
        if each.type == ty.YES_NO and not _is_option(each):
            flag = attributes.flag(scope, piece, each)
            reset = _details(scope, each, is_first=True)
            yield (
                say("at first, {}{}", flag.words, reset)
                if each.default
                else _may(piece, [(flag, reset)], "may or may not")
            )
        elif _is_state(each):
            assert isinstance(type := each.type, ty.Enumeration)
            is_first = bool(each.default) and each.default == ex.Constant(type, type.members[0])
            if attributes.template(each):
                state = attributes.in_state(scope, piece, each, type.members)
            else:
                state = clause(attributes.noun(scope, piece, each), "is", "{}", series(type.members, "or"))
            chosen = () if each.default or pieces.depends_on_kind(scope, each) else ("as the players choose",)
            yield say(
                "{}{}{}",
                state.words,
                ", in that order" * type.ordered,
                _details(scope, each, chosen, is_first=is_first),
            )


def _options(scope: Scope, piece: Noun, own: Sequence[ex.Attribute]) -> Iterator[Draft]:
    """What it may be, and then what it may have."""
    options = [_option(scope, piece, each) for each in own if _is_option(each)]
    usable = [each for each in options if each[0].subject == piece and each[0].verb not in ("", "can", "cannot")]
    for verb in dict.fromkeys(found.verb if found.verb == "is" else "" for found, _ in usable):
        yield _may(piece, [each for each in usable if (each[0].verb == "is") == (verb == "is")], "may")
    for found, details in (each for each in options if each not in usable):
        yield say("it may come to be that {}{}", found.words, details)


def _option(scope: Scope, piece: Noun, attribute: ex.Attribute) -> tuple[Clause, Draft]:
    type = ty.present(attribute.type)
    if type == ty.YES_NO:
        return attributes.flag(scope, piece, attribute), _details(scope, attribute)
    if isinstance(type, ty.Several) and isinstance(type.item, ty.Enumeration) and not type.repeats:
        if not amounts.is_named_only(scope, type.item):
            found = attributes.in_state(scope, piece, attribute, type.item.members)
            several = ("or several",) if type.item.members[2:] else ("or both",) if type.item.members[1:] else ()
            return found, _details(scope, attribute, several)
    if isinstance(type, ty.Piece | ty.Enumeration) and attributes.template(attribute):
        kind = scope.kind_noun(type)
        called = (
            ()
            if attribute.name.endswith(kind) or attribute.name.split()[-1] in words.PREPOSITIONS
            else (with_article(attribute.name),)
        )
        if isinstance(type, ty.Piece) or amounts.is_named_only(scope, type):
            return attributes.present(scope, piece, attribute, holds=True), _details(scope, attribute, called)
    return clause(piece, "has", "{}", _named(scope, attribute)), ()


def _may(piece: Noun, options: Sequence[tuple[Clause, Draft]], modal: str) -> Draft:
    """A verb that follows itself is left out."""
    parts: list[Draft] = []
    for at, (found, details) in enumerate(options):
        is_repeated = (
            at > 0 and options[at - 1][0].verb == found.verb and _is_perfect(found) == _is_perfect(options[at - 1][0])
        )
        parts.append(say("{}{}", found.rest if is_repeated else found.infinitive(), details))
    return say("{} {} {}", piece, modal, series(parts, "or" if options[0][0].verb == "is" else "and"))


def _is_perfect(found: Clause) -> bool:
    return found.verb == "has" and words.is_participle(str(found.rest[0]).split()[0])
