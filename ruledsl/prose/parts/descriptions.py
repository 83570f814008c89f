"""Says in a few sentences what a kind of piece, or a space, has and may be.

    A ship has 2 shots each turn and up to 9 crew. It starts afloat, and may become holed or sunk. It may be ablaze.

A convention says how a piece starts where these sentences do not. No number goes below 0 unless they say so.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import frozen

from ruledsl.english import with_article
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.prose import amounts, attributes, comparisons, periods, pieces, words
from ruledsl.prose.clauses import Clause, chained, clause
from ruledsl.prose.draft import Draft, Line, Noun, joined, length, owned, say, series
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Emphasis

_MAX_STATES = 5  # that are listed in a sentence of their own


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


def _is_counted_afresh(attribute: ex.Attribute) -> bool:
    type = attribute.type
    is_open = isinstance(type, ty.Number) and type.low == 0 and type.high is None and (type.whole or bool(type.unit))
    return is_open and number_of(attribute.default) == 0 and bool(attribute.reset)


@frozen
class Description:
    """The attributes that one kind, or the terrain, declares."""

    scope: Scope
    piece: Noun
    own: Sequence[ex.Attribute]
    is_site: bool = False

    def _period(self, attribute: ex.Attribute) -> str:
        return periods.noun(self.scope.ruleset.clock, attribute.reset or "")

    def lines(self, inherited: Sequence[ex.Attribute] = ()) -> list[Line]:
        """The `inherited` attributes are those that it gives another default."""
        drafts = (*self._possessions(), *self._starts(inherited), *self._states(), *self._options(), *self._resets())
        return [*map(Line, drafts)]

    def _possessions(self) -> Iterator[Draft]:
        had = [
            e for e in self.own if not (_is_state(e) or _is_option(e) or _is_counted_afresh(e) or e.type == ty.YES_NO)
        ]
        wholes = [e for e in had if isinstance(e.type, ty.Piece) and not e.notes.says and attributes.template(e)]
        found = [attributes.present(self.scope, self.piece, each, holds=True) for each in wholes]
        sides = [each for each in had if each.name == "side" and attributes.is_allegiance(each) and not each.default]
        found += [clause(self.piece, "belongs", "to a side") for each in sides if not isinstance(each.type, ty.Maybe)]
        evident = [each for each in had if had[1:] and attributes.is_place(each) and not each.default]
        evident = [each for each in (*evident, *sides) if not isinstance(each.type, ty.Maybe)]
        listed = [each for each in had if each not in wholes and self._is_in_profile(each)]
        had.sort(key=lambda each: not _is_refilled(self.scope, each))  # "each turn" would seem to cover those before it
        if named := [self._named(each) for each in had if each not in (*wholes, *listed, *evident)]:
            found.append(clause(self.piece, "has", "{}", series(named)))
        yield from [chained(found)] if found else ()
        if listed:
            yield say("{} gives {}", owned(self.piece, "profile"), owned(self.piece, series([e.name for e in listed])))

    def _is_in_profile(self, attribute: ex.Attribute) -> bool:
        """Whether a table gives it for every piece, and no rule changes it, so that its range is of no concern."""
        ruleset = self.scope.ruleset
        if self.is_site or attribute.name in self.scope.shared.changed or attribute.reset or attribute.trait_of:
            return False
        rosters = (each for each in ruleset.entries if isinstance(each, rs.Roster) and attribute.name in each.columns)
        listed = {name for roster in rosters for name in roster.kinds}
        kinds = {each.name for each in ruleset.kinds.concrete((attribute.owner,))}
        return bool(kinds) and kinds <= listed

    def _is_usual(self, attribute: ex.Attribute) -> bool:
        """Whether it is a number with a default that no rule changes, which is then told with its range."""
        type = attribute.type
        is_number = isinstance(type, ty.Number) and not (type.wraps or type.facings or attribute.trait_of)
        is_fixed = attribute.name not in self.scope.shared.changed and not attribute.reset
        return is_number and is_fixed and number_of(attribute.default) not in (None, getattr(type, "low", None))

    def _named(self, attribute: ex.Attribute) -> Draft:
        scope, type = self.scope, ty.present(attribute.type)
        name = f"{attribute.name} rating" if attribute.trait_of else attribute.name
        or_none = ", or none" * (isinstance(attribute.type, ty.Maybe) and not _is_option(attribute))
        if isinstance(type, ty.Number) and not (type.wraps or type.facings):
            is_fractional = not (type.whole or type.unit or type.percent)
            draft = say("{}{}{}", self._number(attribute, type, name), " (with fractions)" * is_fractional, or_none)
            usual = attribute.default if self._is_usual(attribute) else None
            return say("{} (normally {})", draft, scope.noun(usual)) if usual else draft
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
        is_bare = words.is_plural(name) or (words.is_mass(name) and not (low and high))
        one = name if is_bare else with_article(name)
        if low and high:
            return say("{} {}", one, amounts.described(scope, type))
        if high or type.low:
            return say("{} of {}", one, amounts.described(scope, type))
        unit = amounts.unit_name(scope, type.unit) if type.unit not in (None, ty.LENGTH) else ""
        counted = f" {'of' if words.is_store(name) else 'in'} {unit}" if unit and unit not in name else ""
        return (f"{one}{counted}{' that may be negative' * (low is None)}",)

    def _starts(self, inherited: Sequence[ex.Attribute]) -> Iterator[Draft]:
        """Of what is not at its lowest, and is told nowhere else."""
        own = (each for each in self.own if not (each.reset or _is_state(each) or _is_option(each)))
        untold = (each for each in own if not (self._is_in_profile(each) or self._is_usual(each)))
        told = [e for e in untold if e.default and e.default.value != getattr(ty.present(e.type), "low", None)]
        told += inherited
        for is_changed, run in groupby(told, lambda each: each.name in self.scope.shared.changed):
            found = [self._start(each, each.default) for each in run if each.default]
            if is_changed and (start := _starting(found)):
                yield say("{} {}", clause(self.piece, "starts").words, start)
            else:
                yield say("{}, {}", "at first" if is_changed else "normally", chained(found))

    def _start(self, attribute: ex.Attribute, start: ex.Constant) -> Clause:
        if (number := number_of(start)) is None or not _is_count(self.scope, attribute) or attribute.notes.says:
            return comparisons.state(self.scope, self.piece, attribute, start)
        amount = amounts.quantity(self.scope, amounts.digits(number), None)
        is_full = 1 < number == getattr(attribute.type, "high", None) and attribute in self.own and not attribute.reset
        return clause(self.piece, "has", "{}{} {}", "all " * is_full, amount, words.so_many(attribute.name, number))

    def _states(self) -> Iterator[Draft]:
        for each in self.own:
            if each.type == ty.YES_NO and not each.default:
                yield self._may([attributes.flag(self.scope, self.piece, each)], "may or may not")
            if isinstance(each.type, ty.Enumeration) and _is_state(each):
                yield self._state(each, each.type)

    def _state(self, attribute: ex.Attribute, type: ty.Enumeration) -> Draft:
        first, *later = type.members
        start = str(attribute.default.value) if attribute.default else first
        is_plain = attributes.is_state(attribute, type.members) and not attributes.template(attribute)
        is_changed = attribute.name in self.scope.shared.changed
        if self.is_site:
            return say("{}: {} unless the map shows otherwise", self._members(attribute, type).words, start)
        if type.ordered and is_plain and is_changed and attribute.default and start == first and later:
            return say("{} {}, and may become {}", clause(self.piece, "starts").words, first, series(later, "or"))
        state = self._members(attribute, type).words
        if attribute.default or pieces.depends_on_kind(self.scope, attribute):
            return say("{}{}", state, f", and {start} at first" * (start != first and not attribute.reset))
        return say("{}, as the players choose", state)

    def _members(self, attribute: ex.Attribute, type: ty.Enumeration) -> Clause:
        """Lists the states that it may be in."""
        noun, has_template = attributes.noun(self.scope, self.piece, attribute), bool(attributes.template(attribute))
        if type.ordered and (has_template or not self.is_site):
            is_odd = any(member.split()[0] in words.PREPOSITIONS for member in type.members)
            members = [Emphasis((member,)) if is_odd else member for member in type.members]
            return clause(noun, "goes", "from {}", joined(members, " to "))
        if has_template or (attributes.is_state(attribute, type.members) and not self.is_site):
            return attributes.in_state(self.scope, self.piece, attribute, type.members)
        return clause(noun, "is", "{}", series(type.members, "or"))

    def _options(self) -> Iterator[Draft]:
        """What it may be, and then what it may have."""
        own = [each for each in self.own if _is_option(each) and not each.reset]
        options = {each: self._option(each) for each in own}
        usable = [each for each in own if self._is_usable(options[each])]
        states = [each for each in usable if options[each].verb == "is" and each.type == ty.YES_NO]
        for some in filter(None, (states, [each for each in usable if each not in states])):
            yield self._may([options[each] for each in some], "may", "or" if some is states else "and")
        yield from (say("remember whether {}", options[each].words) for each in own if each not in usable)

    def _is_usable(self, option: Clause) -> bool:
        """Whether "may" can be put into it."""
        return option.subject == self.piece and option.verb not in ("", "can", "cannot")

    def _option(self, attribute: ex.Attribute) -> Clause:
        scope, piece, type = self.scope, self.piece, ty.present(attribute.type)
        if type == ty.YES_NO:
            return attributes.flag(scope, piece, attribute)
        if attributes.is_place(attribute) and not attributes.template(attribute):
            return clause(piece, "is", "off the table" if type == ty.Point() else "off the map")
        is_set = isinstance(type, ty.Several) and not type.repeats
        if is_set and isinstance(item := ty.single(type), ty.Enumeration) and not amounts.is_named_only(scope, item):
            if things := attributes.landscape(scope, attribute, item.members):
                return clause(piece, "has", "{}", series(things))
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

    def _may(self, options: Sequence[Clause], modal: str, conjunction: str = "or") -> Draft:
        """Those with the same verb share it."""
        options = sorted(options, key=lambda each: (each.verb != "is", each.verb, _is_perfect(each), length(each.rest)))
        runs = [list(run) for _, run in groupby(options, lambda each: (each.verb, _is_perfect(each)))]
        parts = [series([run[0].infinitive(), *(each.rest for each in run[1:])], conjunction) for run in runs]
        return say("{} {} {}", self.piece, modal, series(parts, comma=any(run[1:] for run in runs)))

    def _resets(self) -> Iterator[Draft]:
        scope, piece = self.scope, self.piece
        own = [each for each in self.own if each.reset and not _is_refilled(scope, each)]
        for period in dict.fromkeys(map(self._period, own)):
            some = [each for each in own if self._period(each) == period]
            if counted := [attributes.noun(scope, piece, each) for each in some if _is_counted_afresh(each)]:
                yield say("count {} afresh each {}", series(counted), period)
            noted = [self._option(each) for each in some if _is_option(each)]
            if noted and all(self._is_usable(each) and each.verb == "is" for each in noted):
                yield say("{}, but only until the {} ends", self._may(noted, "may"), period)
            elif noted:
                yield say("until the {} ends, note whether {}", period, chained(noted, "or"))
            others = (each for each in some if not (_is_counted_afresh(each) or _is_option(each)))
            if states := [self._start(each, each.default) for each in others if each.default]:
                if start := _starting(states):
                    yield say("{} each {} {}", clause(piece, "starts").words, period, start)
                else:
                    yield say("at the start of each {}, {}", period, chained(states))


def _starting(states: Sequence[Clause]) -> Draft | None:
    """What follows "it starts", if each says what the piece is or has."""
    if not all(e.subject.referent and e.verb in ("is", "has") and not (e.negated or _is_perfect(e)) for e in states):
        return None
    had = [each.rest for each in states if each.verb == "has"]
    parts = [each.rest for each in states if each.verb == "is"]
    return series([*parts, say("with {}", series(had))] if had else parts)


def _is_perfect(found: Clause) -> bool:
    return found.verb == "has" and bool(found.rest) and words.is_participle(str(found.rest[0]).split()[0])
