"""Introduces the pieces: one paragraph that names them all, and for each kind a few sentences on what it has.

A ship has a crew (0 to 9) and shots left (2; reset each turn). It is afloat or sunk, in that order. It may be ablaze.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, groupby, repeat

from attrs import evolve

from ruledsl.english import with_article
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.prose import amounts, armies, attributes, comparisons, periods, pieces, values, words
from ruledsl.prose.clauses import Clause, clause
from ruledsl.prose.draft import Draft, Entity, Form, Line, Noun, Referent, joined, length, say, series
from ruledsl.prose.printed import inherited_defaults, own_attributes
from ruledsl.prose.scope import Scope, mention
from ruledsl.prose.text import Emphasis


def overview(scope: Scope, unprinted: frozenset[str]) -> list[Line]:
    """Each group is named after the kinds in it. Those that a table of profiles lists are left to it."""
    ruleset = scope.ruleset
    rostered = {name for entry in ruleset.entries if isinstance(entry, rs.Roster) for name in entry.kinds}
    kinds = [each for each in ruleset.kinds if each.name not in unprinted and each.name not in rostered]

    def groups(parent: rs.Kind) -> Iterator[Line]:
        below = [each for each in kinds if each.parent == parent.name]
        yield from (line for each in below for line in groups(each))
        if below:
            names = Noun(series([_several(scope, each.name) for each in below]), plural=True)
            is_one = not below[1:] and names.words == (below[0].name,) and not words.is_plural(below[0].name)
            group = Emphasis((_several(scope, parent.name),))
            yield Line(
                clause(evolve(names, plural=not is_one), "is", "{}{}", "also " * (not parent.abstract), group).words
            )

    roots = {each.name: list(groups(each)) for each in kinds if not each.parent}
    lines = [line for own in roots.values() for line in own]
    if alone := [_several(scope, name) for name, own in roots.items() if not own]:
        lines.append(Line(say("there are also {}" if lines else "the pieces are {}", series(alone))))
    return lines


def _several(scope: Scope, name: str) -> str:
    is_plural = scope.ruleset.kinds[name].unit_type and words.is_plural(name)
    return name if is_plural or name.split()[-1] == "terrain" else scope.plural(name)


def kind(scope: Scope, node: rs.Kind, unprinted: frozenset[str], derived: Sequence[rs.Value]) -> list[Line]:
    """Its place among the kinds is in the overview. The `derived` attributes are those that share its paragraph."""
    variable = derived[0].parameters[0].variable if derived else ex.Variable(ty.Piece((node.name,)), node.name)
    thing = scope.thing(variable)
    if node.unit_type and words.is_plural(node.name) and not derived:
        thing = evolve(thing, kind=None, plural=True)
    piece = mention(thing)
    own = [each for each in own_attributes(node) if each.name not in unprinted]
    drafts = [*_possessions(scope, piece, own), *_states(scope, piece, own), *_options(scope, piece, own)]
    inherited = inherited_defaults(node, scope.ruleset)
    for each in node.attributes:
        if each.name in inherited and each.default and each.default != inherited[each.name] and not each.is_counter:
            drafts.append(say("at first, {}", comparisons.state(scope, piece, each, each.default).words))
    lines = [*map(Line, drafts), *(line for each in derived for line in values.value(scope, each))]
    return [*_introduced_once(thing, lines), *armies.unit_type(scope, node), *pieces.ordering(scope, node)]


def _introduced_once(thing: Entity, lines: Sequence[Line]) -> Iterator[Line]:
    forms: Iterator[Form] = chain(["a"], repeat("the"))
    for line in lines:
        tokens = (
            evolve(e, form=next(forms)) if isinstance(e, Referent) and e.thing == thing else e for e in line.opening
        )
        yield evolve(line, opening=tuple(tokens))


def _is_state(attribute: ex.Attribute) -> bool:
    type = attribute.type
    if not isinstance(type, ty.Enumeration) or len(type.members) > 5:
        return False
    return bool(attributes.template(attribute) or attribute.default) or attributes.is_state(attribute, type.members)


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
    type = ty.present(attribute.type)
    if isinstance(type, ty.Several) and type.repeats and name == scope.kind_noun(type.item, many=True):
        return say("any number of {}{}", name, _details(scope, attribute))
    is_number = isinstance(type, ty.Number) and not (type.wraps or type.facings)
    details = _number(scope, attribute) if is_number else _details(scope, attribute, _values(scope, attribute))
    return say("{}{}", name if is_tally else words.indefinite(name), details)


def _details(scope: Scope, attribute: ex.Attribute, possible: Draft = (), *, is_first: bool = False) -> Draft:
    """In brackets: its possible values, what it starts at unless that `is_first` of them, and when it is reset."""
    details, default = [possible] if possible else [], attribute.default
    type = ty.present(attribute.type)
    details += [("may be a fraction",)] * (
        isinstance(type, ty.Number) and not (type.whole or type.unit or type.percent)
    )
    details += [("may be none",)] * (isinstance(attribute.type, ty.Maybe) and not _is_option(attribute))
    start = amounts.cell(scope, default) if default and not (_is_option(attribute) or is_first) else ()
    period = periods.noun(scope.ruleset.clock, attribute.reset) if attribute.reset else ""
    if period:
        details.append(say("reset to {} each {}", start, period) if start else (f"reset each {period}",))
    elif start:
        details.append(say("{} at first", start))
    return say(" ({})", joined(details, "; ")) if details else ()


def _number(scope: Scope, attribute: ex.Attribute) -> Draft:
    """No amount goes below 0 unless this says so."""
    type, start = ty.present(attribute.type), number_of(attribute.default)
    assert isinstance(type, ty.Number)
    low, high = (None if end is None else amounts.typed_numeral(scope, end, type) for end in (type.low, type.high))
    if high and type.low == 0 and start == type.high and attribute.reset:
        return say(" (refilled to {} each {})", high, periods.noun(scope.ruleset.clock, attribute.reset))
    if low and high:
        is_symbol = type.percent or type.unit in (ty.LENGTH, ty.ANGLE)
        possible = say("{}–{}", low if is_symbol else amounts.quantity(scope, low.figures, None), high)
        return _details(scope, attribute, say("{} to {}", low, high) if low.value < 0 else possible)
    if type.low != 0:
        return _details(scope, attribute, amounts.described(scope, type) if low or high else ("may be negative",))
    is_shown = not type.unit or start is not None or type.unit in attribute.name or type.unit == ty.LENGTH
    unit = () if is_shown else (f"in {amounts.unit_name(scope, type.unit or '')}",)
    return _details(scope, attribute, unit, is_first=start == 0 and bool(attribute.reset))


def _values(scope: Scope, attribute: ex.Attribute) -> Draft:
    """Nothing, if its name says as much."""
    type = ty.present(attribute.type)
    is_listed = isinstance(type, ty.Enumeration) and (type.name == "side" or amounts.is_named_only(scope, type))
    is_named = (is_listed or isinstance(type, ty.Piece | ty.Space)) and attribute.name.endswith(scope.kind_noun(type))
    if (
        is_named
        or type in (ty.Base(), ty.Shape())
        or attributes.is_place(attribute)
        or (type == ty.A_DIRECTION and attribute.name == "facing")
    ):
        return ()
    return amounts.described(scope, type, order=True)


def _states(scope: Scope, piece: Noun, own: Sequence[ex.Attribute]) -> Iterator[Draft]:
    for each in own:
        if each.type == ty.YES_NO and not _is_option(each):
            flag = attributes.flag(scope, piece, each)
            reset = _details(scope, each, is_first=True)
            if each.default and flag.complement:
                period = f" each {periods.noun(scope.ruleset.clock, each.reset)}" if each.reset else ""
                yield clause(piece, "starts", "{}{}", period.lstrip() + " " * bool(period), flag.rest).words
                continue
            yield (
                say("at first, {}{}", flag.words, reset)
                if each.default
                else _may(piece, [(flag, reset)], "may or may not")
            )
        elif _is_state(each):
            type = each.type
            assert isinstance(type, ty.Enumeration)
            is_first = bool(each.default) and each.default == ex.Constant(type, type.members[0])
            if attributes.template(each) or (attributes.is_state(each, type.members) and not type.ordered):
                state = attributes.in_state(scope, piece, each, type.members)
            elif any(member.split()[0] in words.PREPOSITIONS for member in type.members):
                named = [Emphasis((member,)) for member in type.members]
                state = clause(attributes.noun(scope, piece, each), "is", "{}", series(named, "or"))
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
    options.sort(
        key=lambda each: (each[0].verb != "is", each[0].verb, _is_perfect(each[0]), length((*each[0].rest, *each[1])))
    )
    usable = [each for each in options if each[0].subject == piece and each[0].verb not in ("", "can", "cannot")]
    for verb in dict.fromkeys(found.verb if found.verb == "is" else "" for found, _ in usable):
        yield _may(piece, [each for each in usable if (each[0].verb == "is") == (verb == "is")], "may")
    for found, details in (each for each in options if each not in usable):
        yield say("it may come to be that {}{}", found.words, details)


def _option(scope: Scope, piece: Noun, attribute: ex.Attribute) -> tuple[Clause, Draft]:
    type = ty.present(attribute.type)
    if type == ty.YES_NO:
        return attributes.flag(scope, piece, attribute), _details(scope, attribute)
    is_set = isinstance(type, ty.Several) and not type.repeats
    if is_set and isinstance(item := ty.single(type), ty.Enumeration) and not amounts.is_named_only(scope, item):
        name = attribute.name if item.members[1:] else words.one_of(attribute.name)
        return clause(piece, "has", "the {} {}", series(item.members), name), _details(scope, attribute)
    is_unlisted = isinstance(type, ty.Piece) or (
        isinstance(type, ty.Enumeration) and amounts.is_named_only(scope, type)
    )
    if is_unlisted and attributes.template(attribute):
        is_evident = attribute.name.endswith((scope.kind_noun(type), *(f" {each}" for each in words.PREPOSITIONS)))
        called = () if is_evident else (with_article(attribute.name),)
        return attributes.present(scope, piece, attribute, holds=True), _details(scope, attribute, called)
    return clause(piece, "has", "{}", _named(scope, attribute)), ()


def _may(piece: Noun, options: Sequence[tuple[Clause, Draft]], modal: str) -> Draft:
    """Neighbours share their verb."""
    runs = [list(run) for _, run in groupby(options, lambda each: (each[0].verb, _is_perfect(each[0])))]
    conjunction = "or" if options[0][0].verb == "is" else "and"
    parts = [
        series(
            [say("{}{}", found.rest if at else found.infinitive(), details) for at, (found, details) in enumerate(run)],
            conjunction,
        )
        for run in runs
    ]
    return say("{} {} {}", piece, modal, series(parts, comma=any(run[1:] for run in runs)))


def _is_perfect(found: Clause) -> bool:
    return found.verb == "has" and bool(found.rest) and words.is_participle(str(found.rest[0]).split()[0])
