"""Introduces the pieces: one paragraph that names them all, and for each kind a few sentences on what it has.

A ship has up to 9 crew and 2 shots each turn. Its status goes from afloat to holed to sunk. It may be ablaze.

A convention says how a piece starts where these sentences do not. No number goes below 0 unless they say so.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, groupby, repeat

from attrs import evolve, frozen

from ruledsl.english import with_article
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.prose import amounts, armies, attributes, comparisons, periods, pieces, values, words
from ruledsl.prose.clauses import Clause, chained, clause
from ruledsl.prose.draft import Draft, Entity, Form, Line, Noun, Referent, joined, length, owned, say, series
from ruledsl.prose.printed import inherited_defaults, own_attributes
from ruledsl.prose.scope import Scope, mention
from ruledsl.prose.text import Emphasis

_MAX_STATES = 5  # that are listed in a sentence of their own
_STORES = ("pool", "treasury", "purse", "stock", "supply", "reserve")  # these are "of" their unit


def overview(scope: Scope, unprinted: frozenset[str]) -> list[Line]:
    """Each group is named after the kinds in it. Those that a table of profiles lists are left to it."""
    ruleset = scope.ruleset
    rostered = {name for entry in ruleset.entries if isinstance(entry, rs.Roster) for name in entry.kinds}
    kinds = [each for each in ruleset.kinds if each.name not in unprinted and each.name not in rostered]

    def groups(parent: rs.Kind) -> Iterator[Line]:
        below = [each for each in kinds if each.parent == parent.name]
        yield from (line for each in below for line in groups(each))
        if below:
            names = [_several(scope, each.name) for each in below]
            subject = Noun(series(names), plural=names != [below[0].name] or words.is_plural(names[0]))
            group = Emphasis((_several(scope, parent.name),))
            yield Line(clause(subject, "is", "{}{}", "also " * (not parent.abstract), group).words)

    roots = {each.name: list(groups(each)) for each in kinds if not each.parent}
    lines = [line for own in roots.values() for line in own]
    if alone := [_several(scope, name) for name, own in roots.items() if not own]:
        lines.append(Line(say("there are also {}" if lines else "the game is played with {}", series(alone))))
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
    own = [each for each in own_attributes(node) if each.name not in unprinted]
    profile = _Profile(scope, mention(thing), own)
    inherited = inherited_defaults(node, scope.ruleset)
    changed = [
        e for e in node.attributes if e.name in inherited and e.default != inherited[e.name] and not e.is_counter
    ]
    drafts = [
        *profile.possessions(),
        *profile.starts(changed),
        *profile.states(),
        *profile.options(),
        *profile.resets(),
    ]
    lines = [*map(Line, drafts), *(line for each in derived for line in _defined(scope, each))]
    return [*_introduced_once(thing, lines), *armies.unit_type(scope, node), *pieces.ordering(scope, node)]


def _defined(scope: Scope, derived: rs.Value) -> list[Line]:
    """With emphasis on the term."""
    first, *rest = values.value(scope, derived)
    name = derived.own_name
    if name not in first.opening:
        return [first, *rest]
    at = first.opening.index(name)
    return [evolve(first, opening=(*first.opening[:at], Emphasis((name,)), *first.opening[at + 1 :])), *rest]


def _introduced_once(thing: Entity, lines: Sequence[Line]) -> Iterator[Line]:
    """Each sentence is about the piece, whatever the one before has named."""
    forms: Iterator[Form] = chain(["a"], repeat("the"))
    for at, line in enumerate(lines):
        tokens = [
            evolve(e, form=next(forms)) if isinstance(e, Referent) and e.thing == thing else e for e in line.opening
        ]
        yield evolve(line, opening=(*tokens, *[Referent(thing, "resumed")] * (at < len(lines) - 1)))


def _is_state(attribute: ex.Attribute) -> bool:
    type = attribute.type
    if not isinstance(type, ty.Enumeration) or len(type.members) > _MAX_STATES:
        return False
    return bool(attributes.template(attribute) or attribute.default) or attributes.is_state(attribute, type.members)


def _is_option(attribute: ex.Attribute) -> bool:
    """Whether a piece starts without it."""
    is_optional = isinstance(attribute.type, ty.Maybe | ty.YesNo | ty.Several) or attribute.trait_of is not None
    return is_optional and attribute.default is not None and not attribute.default.value


def _is_count(scope: Scope, attribute: ex.Attribute) -> bool:
    """Whether its name is that of the things that it counts."""
    unit = amounts.unit_of(attribute.type)
    return (words.is_plural(attribute.name) or attributes.is_tally(attribute)) and (
        not unit or attribute.name.startswith(scope.plural(unit))
    )


def _is_refilled(scope: Scope, attribute: ex.Attribute) -> bool:
    type = attribute.type
    is_full = isinstance(type, ty.Number) and type.low == 0 and number_of(attribute.default) == type.high != 0
    return is_full and bool(attribute.reset and attribute.default) and _is_count(scope, attribute)


def _is_tally(attribute: ex.Attribute) -> bool:
    type = attribute.type
    is_open = isinstance(type, ty.Number) and type.low == 0 and type.high is None and (type.whole or bool(type.unit))
    return is_open and number_of(attribute.default) == 0 and bool(attribute.reset)


@frozen
class _Profile:
    """The attributes that one kind declares."""

    scope: Scope
    piece: Noun
    own: Sequence[ex.Attribute]

    def _period(self, attribute: ex.Attribute) -> str:
        return periods.noun(self.scope.ruleset.clock, attribute.reset or "")

    def possessions(self) -> Iterator[Draft]:
        had = [e for e in self.own if not (_is_state(e) or _is_option(e) or _is_tally(e) or e.type == ty.YES_NO)]
        wholes = [e for e in had if isinstance(e.type, ty.Piece) and not e.notes.says and attributes.template(e)]
        found = [attributes.present(self.scope, self.piece, each, holds=True) for each in wholes]
        listed = [each for each in had if each not in wholes and self._is_in_profile(each)]
        if named := [self._named(each) for each in had if each not in (*wholes, *listed)]:
            found.append(clause(self.piece, "has", "{}", series(named)))
        yield from [chained(found)] if found else ()
        if listed:
            yield say("{} gives {}", owned(self.piece, "profile"), owned(self.piece, series([e.name for e in listed])))

    def _is_in_profile(self, attribute: ex.Attribute) -> bool:
        """Whether a table gives it for every piece, and no rule changes it, so that its range is of no concern."""
        scope = self.scope
        is_fixed = attribute.name not in scope.shared.changed and not attribute.reset and not attribute.trait_of
        rosters = (
            each for each in scope.ruleset.entries if isinstance(each, rs.Roster) and attribute.name in each.columns
        )
        listed = {name for roster in rosters for name in roster.kinds}
        return (
            is_fixed
            and bool(listed)
            and all(e.name in listed for e in scope.ruleset.kinds.concrete((attribute.owner,)))
        )

    def _named(self, attribute: ex.Attribute) -> Draft:
        scope, type = self.scope, ty.present(attribute.type)
        name = f"{attribute.name} rating" if attribute.trait_of else attribute.name
        or_none = ", or none" * (isinstance(attribute.type, ty.Maybe) and not _is_option(attribute))
        if isinstance(type, ty.Number) and not (type.wraps or type.facings):
            is_fractional = not (type.whole or type.unit or type.percent)
            return say("{}{}{}", self._number(attribute, type, name), " (with fractions)" * is_fractional, or_none)
        if isinstance(type, ty.Several) and type.repeats and name == scope.kind_noun(type.item, many=True):
            return (f"any number of {name}",)
        is_listed = isinstance(type, ty.Enumeration) and (type.name == "side" or amounts.is_named_only(scope, type))
        is_named = (is_listed or isinstance(type, ty.Piece | ty.Space)) and name.endswith(scope.kind_noun(type))
        is_plain = type in (ty.Base(), ty.Shape()) or (type == ty.A_DIRECTION and name == "facing")
        if is_named or is_plain or attributes.is_place(attribute):
            return (words.indefinite(name), or_none)
        return say("{} ({}{})", words.indefinite(name), amounts.described(scope, type, order=True), or_none)

    def _number(self, attribute: ex.Attribute, type: ty.Number, name: str) -> Draft:
        scope = self.scope
        low, high = (None if end is None else amounts.typed_numeral(scope, end, type) for end in (type.low, type.high))
        if high and _is_refilled(scope, attribute):
            things = say("{}", high) if type.unit else say("{} {}", high, words.so_many(name, type.high))
            return say("{} each {}", things, self._period(attribute))
        if _is_count(scope, attribute) and not type.unit and low and (high or type.low):
            amount = say("up to {}", high) if high and type.low == 0 else amounts.described(scope, type)
            return say("{} {}", amount, name)
        one = (
            name
            if words.is_plural(name)
            else words.indefinite(name)
            if words.is_mass(name) and not (low and high)
            else with_article(name)
        )
        if low and high:
            return say("{} {}", one, amounts.described(scope, type))
        if high or type.low:
            return say("{} of {}", one, amounts.described(scope, type))
        unit = amounts.unit_name(scope, type.unit) if type.unit not in (None, ty.LENGTH) else ""
        counted = f" {'of' if name.split()[-1] in _STORES else 'in'} {unit}" if unit and unit not in name else ""
        return (f"{one}{counted}{' that may be negative' * (low is None)}",)

    def starts(self, inherited: Sequence[ex.Attribute]) -> Iterator[Draft]:
        """Of what is not at its lowest, and is told nowhere else."""
        own = (e for e in self.own if not (e.reset or _is_state(e) or _is_option(e) or self._is_in_profile(e)))
        told = [
            *(
                each
                for each in own
                if each.default and each.default.value != getattr(ty.present(each.type), "low", None)
            ),
            *inherited,
        ]
        for is_changed, run in groupby(told, lambda each: each.name in self.scope.shared.changed):
            found = [self._start(each, each.default) for each in run if each.default]
            yield say("{}, {}", "at first" if is_changed else "normally", chained(found))

    def _start(self, attribute: ex.Attribute, start: ex.Constant) -> Clause:
        if (number := number_of(start)) is None or not _is_count(self.scope, attribute) or attribute.notes.says:
            return comparisons.state(self.scope, self.piece, attribute, start)
        name = words.so_many(attribute.name, number)
        return clause(self.piece, "has", "{} {}", amounts.quantity(self.scope, amounts.digits(number), None), name)

    def states(self) -> Iterator[Draft]:
        scope, piece = self.scope, self.piece
        for each in self.own:
            if each.type == ty.YES_NO and not each.default:
                yield self._may([attributes.flag(scope, piece, each)], "may or may not")
            if not (isinstance(type := each.type, ty.Enumeration) and _is_state(each)):
                continue
            if type.ordered:
                is_odd = any(member.split()[0] in words.PREPOSITIONS for member in type.members)
                members = [Emphasis((member,)) if is_odd else member for member in type.members]
                state = clause(attributes.noun(scope, piece, each), "goes", "from {}", joined(members, " to "))
            elif attributes.template(each) or attributes.is_state(each, type.members):
                state = attributes.in_state(scope, piece, each, type.members)
            else:
                state = clause(attributes.noun(scope, piece, each), "is", "{}", series(type.members, "or"))
            start = each.default.value if each.default and not each.reset else type.members[0]
            is_chosen = not (each.default or pieces.depends_on_kind(scope, each))
            yield say(
                "{}{}",
                state.words,
                ", as the players choose" if is_chosen else f", and {start} at first" * (start != type.members[0]),
            )

    def options(self) -> Iterator[Draft]:
        """What it may be, and then what it may have."""
        options = [self._option(each) for each in self.own if _is_option(each) and not each.reset]
        options.sort(key=lambda each: (each.verb != "is", each.verb, _is_perfect(each), length(each.rest)))
        usable = [each for each in options if each.subject == self.piece and each.verb not in ("", "can", "cannot")]
        yield from (self._may(list(run), "may") for _, run in groupby(usable, lambda each: each.verb == "is"))
        yield from (say("remember whether {}", each.words) for each in options if each not in usable)

    def _option(self, attribute: ex.Attribute) -> Clause:
        scope, piece, type = self.scope, self.piece, ty.present(attribute.type)
        if type == ty.YES_NO:
            return attributes.flag(scope, piece, attribute)
        is_set = isinstance(type, ty.Several) and not type.repeats
        if is_set and isinstance(item := ty.single(type), ty.Enumeration) and not amounts.is_named_only(scope, item):
            name = attribute.name if item.members[1:] else words.one_of(attribute.name)
            return clause(piece, "has", "the {} {}", series(item.members), name)
        is_unlisted = isinstance(type, ty.Piece) or (
            isinstance(type, ty.Enumeration) and amounts.is_named_only(scope, type)
        )
        if not (is_unlisted and attributes.template(attribute)):
            return clause(piece, "has", "{}", self._named(attribute))
        found = attributes.present(scope, piece, attribute, holds=True)
        is_evident = attribute.name.endswith((scope.kind_noun(type), *(f" {each}" for each in words.PREPOSITIONS)))
        return found if is_evident else found.extended(say(" ({})", owned(piece, attribute.name)))

    def _may(self, options: Sequence[Clause], modal: str) -> Draft:
        """Neighbours share their verb."""
        runs = [list(run) for _, run in groupby(options, lambda each: (each.verb, _is_perfect(each)))]
        conjunction = "or" if options[0].verb == "is" else "and"
        parts = [series([run[0].infinitive(), *(each.rest for each in run[1:])], conjunction) for run in runs]
        return say("{} {} {}", self.piece, modal, series(parts, comma=any(run[1:] for run in runs)))

    def resets(self) -> Iterator[Draft]:
        scope, piece = self.scope, self.piece
        own = [each for each in self.own if each.reset and not _is_refilled(scope, each)]
        for period in dict.fromkeys(map(self._period, own)):
            some = [each for each in own if self._period(each) == period]
            if counted := [attributes.noun(scope, piece, each) for each in some if _is_tally(each)]:
                yield say("count {} afresh each {}", series(counted), period)
            if noted := [self._option(each) for each in some if _is_option(each)]:
                yield say("until the {} ends, note whether {}", period, chained(noted, "or"))
            others = (each for each in some if not (_is_tally(each) or _is_option(each)))
            if states := [self._start(each, each.default) for each in others if each.default]:
                yield say("at the start of each {}, {}", period, chained(states))


def _is_perfect(found: Clause) -> bool:
    return found.verb == "has" and bool(found.rest) and words.is_participle(str(found.rest[0]).split()[0])
