"""Sets the scene of an example, with only what bears on what happens.

Red has a battery at 40″, armed with a cannon. Blue has a gunner at 0″ and a loader at 1.5″.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from attrs import evolve, frozen

from ruledsl.book.cast import Cast
from ruledsl.book.effects import moment
from ruledsl.english import with_article
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import Roster
from ruledsl.prose import amounts, attributes, comparisons, words
from ruledsl.prose.clauses import Clause, chained, clause, group, members
from ruledsl.prose.draft import Draft, Line, Noun, PronounBarrier, Referent, joined, prefixed, say, series
from ruledsl.prose.scope import mention
from ruledsl.prose.text import Numeral, whole

_Setting = tuple[ex.Attribute, ex.Constant]
_MIN_CROWD = 3  # pieces that are alike, and are then counted and not named one by one


@frozen
class Bearing:
    """What decides an example: the `attributes` that its rules read, and the `kinds` that they tell apart. One that
    `is_whole` leaves nothing out, since it is not known what will matter."""

    attributes: frozenset[str]
    kinds: frozenset[str]
    is_whole: bool = False


@frozen
class _Entry:
    """One piece, or a crowd of like ones."""

    pieces: tuple[str, ...]
    kind: str
    owner: ex.Constant | None
    place: ex.Constant | None
    settings: tuple[_Setting, ...]


def describe(cast: Cast, steps: Sequence[ck.Step], bearing: Bearing, *, is_later: bool) -> list[Line]:
    """`is_later` if play has begun, so that every piece that is added must be named."""
    scope = cast.scope
    clock = {step.part: step.value for step in steps if isinstance(step, ck.SetClock)}
    lines = [Line(say("it is {}{}", "now " * is_later, moment(scope, clock)))] if clock else []
    entries = list(_entries(cast, [each for each in steps if isinstance(each, ck.Place)], bearing))
    if len({each.owner for each in entries} - {None}) < 2 and not (is_later or bearing.is_whole):
        entries = [evolve(each, owner=None) for each in entries]
    for side in sorted(dict.fromkeys(each.owner for each in entries), key=lambda each: each is None):
        force = _force(cast, side, [each for each in entries if each.owner == side], is_later=is_later)
        lines += (prefixed(("suppose that ",), each) if is_later else each for each in force)
    edits = [step for step in steps if isinstance(step, ck.Edit | ck.EditTerrain)]
    if states := [_edited(cast, each) for each in edits]:
        lines.append(Line(say("suppose that {}", chained(states, comma=len(states) > 2))))
    return lines


def _edited(cast: Cast, step: ck.Edit | ck.EditTerrain) -> Clause:
    owner = cast.scope.names[step.piece] if isinstance(step, ck.Edit) else cast.scope.noun(step.site)
    found, members = comparisons.state(cast.scope, owner, step.attribute, step.value), step.value.value
    is_part = isinstance(members, tuple) and 0 < len(members) < len(
        getattr(ty.single(step.attribute.type), "members", ())
    )
    return evolve(found, rest=("only ", *found.rest)) if is_part and found.verb == "has" else found


def _entries(cast: Cast, placed: Sequence[ck.Place], bearing: Bearing) -> Iterator[_Entry]:
    """A piece that stands for a player is named as the owner of others."""
    by_name = {each.piece: each for each in placed}
    owners = {each.piece: _owner(each, by_name) for each in placed}
    players = {owner[1].value for owner in owners.values() if owner}
    players -= {each.piece for each in placed if bearing.is_whole and each.settings}
    declared = (entry for chapter in cast.scope.ruleset.chapters for entry in chapter.entries)
    profiles = {kind for entry in declared if isinstance(entry, Roster) for kind in entry.kinds}
    found = []
    for step in (each for each in placed if each.piece not in players):
        rest = [each for each in step.settings if each != owners[step.piece]]
        place = next((each for each in rest if _is_place(each)), None)
        told = [each for each in rest if each != place and _bears(cast, step, each, placed, bearing)]
        is_apart = place and (
            bearing.is_whole or (place[0].name in bearing.attributes and not _is_placed_by(step, place, placed, owners))
        )
        is_unique = cast.scope.ruleset.kinds[step.kind].parent and sum(e.kind == step.kind for e in placed) == 1
        kind = (
            step.kind if step.kind in profiles or bearing.is_whole or (is_unique and step.kind in bearing.kinds) else ""
        )
        owner = owners[step.piece]
        found.append(
            _Entry((step.piece,), kind, owner and owner[1], place[1] if place and is_apart else None, (*told,))
        )
    for _, run in groupby(found, lambda each: (evolve(each, pieces=()), by_name[each.pieces[0]].kind)):
        alike = list(run)
        names = tuple(each.pieces[0] for each in alike)
        is_crowd = len(alike) >= _MIN_CROWD and all(name[-1].isdigit() for name in names)
        yield from [evolve(alike[0], pieces=names, kind=by_name[names[0]].kind)] if is_crowd else alike


def _is_placed_by(
    step: ck.Place, place: _Setting, placed: Sequence[ck.Place], owners: Mapping[str, _Setting | None]
) -> bool:
    """Whether another piece says where it is: one of a side's that it is in, or else one that is in it."""

    def is_in(guest: ck.Place, host: ck.Place) -> bool:
        return any(ty.kinds_in(own.type) and value.value == host.piece for own, value in guest.settings)

    near = [each for each in placed if each is not step and place in each.settings]
    return any(
        is_in(step, e) if owners[e.piece] and owners[step.piece] else is_in(e, step) and not owners[step.piece]
        for e in near
    )


def _is_place(setting: _Setting) -> bool:
    return attributes.is_place(setting[0]) and setting[1].value is not None and not setting[0].notes.says


def _owner(step: ck.Place, placed: dict[str, ck.Place]) -> _Setting | None:
    """Its side, or a piece with no place of its own that it belongs to."""
    for attribute, value in step.settings:
        type, other = ty.present(attribute.type), placed.get(str(value.value))
        if isinstance(type, ty.Enumeration) and type.name == attribute.name == "side":
            return attribute, value
        if isinstance(attribute.type, ty.Piece) and other and not any(map(_is_place, other.settings)):
            is_owned = " belongs to " in (attributes.template(attribute) or ())
            if is_owned or any(each.name == "side" for each, _ in other.settings):
                return attribute, value
    return None


def _bears(cast: Cast, step: ck.Place, setting: _Setting, placed: Sequence[ck.Place], bearing: Bearing) -> bool:
    """What is as usual goes without saying, and so does a number or a reference that every such piece has."""
    attribute, value = setting
    kinds = cast.scope.ruleset.kinds
    if (
        attribute.name not in bearing.attributes
        or value == (kinds[step.kind].attribute(attribute.name) or attribute).default
    ):
        return False
    peers = [each for each in placed if kinds[each.kind].attribute(attribute.name)]
    is_common = not bearing.is_whole and len(peers) > 1 and all(setting in each.settings for each in peers)
    return not (is_common and isinstance(ty.present(attribute.type), ty.Number | ty.Piece))


def _force(cast: Cast, side: ex.Constant | None, entries: Sequence[_Entry], *, is_later: bool) -> Iterator[Line]:
    if side and entries:
        name = str(side.value)
        is_colour = name in words.MODIFIERS or words.is_adjective(name)
        owner = Noun((name,)) if is_colour and name.islower() else cast.named(name)
        groups = [list(run) for _, run in groupby(entries, lambda each: each.place or id(each))]
        described = [_listed(cast, each) for each in groups]
        items = [noun for noun, _ in described]
        yield Line((*clause(owner, "has", "{}", series(items)).words, PronounBarrier()))
        yield from (Line(chained(states)) for _, states in described if states)
        return
    clauses = [each for entry in entries for each in _clauses(cast, entry, is_later=is_later)]
    merged = [each for each in members(group("and", clauses), "and") if isinstance(each, Clause)] if clauses else []
    if len({each.subject for each in merged}) == len(merged):
        runs = [list(run) for _, run in groupby(merged, lambda each: (each.verb, each.rest, each.negated))]
        if len(runs) < len(merged):
            yield Line(series([chained(run) for run in runs], comma=True))
            return
    by_piece = [list(run) for _, run in groupby(merged, lambda each: each.subject.words[0])]
    is_brief = len(merged) <= 3 or all(len(each) == 1 for each in by_piece)
    yield from (Line(chained(each)) for each in ([merged] if is_brief and merged else by_piece))


def _listed(cast: Cast, entries: Sequence[_Entry]) -> tuple[Noun, list[Clause]]:
    """Pieces that share a place as one item of a list, and what needs a sentence of its own."""
    items, others = [], []
    for entry in sorted(entries, key=lambda each: bool(each.settings)):  # an adjective must not seem to cover the rest
        piece = cast.scope.names[entry.pieces[0]]
        states = _states(cast, entry, piece)
        own = [each for each in states if each.subject == piece and not each.negated and each.verb in ("is", "has")]
        others += [each for each in states if each not in own]
        thing = piece.referent.thing if piece.referent else None
        before = [e for e in own if e.modifier and thing and not (thing.proper or entry.pieces[1:])]
        name = _crowd(cast, entry) if entry.pieces[1:] else _introduced(piece, [each.modifier for each in before])
        where = _where(cast, entry.place) if not entries[1:] else ()
        had = [each.rest for each in own if each.verb == "has"]
        after = [each.rest for each in own if each.verb == "is" and each not in before]
        after += [say("with {}", series(had))] if had else []
        kind = [] if entry.pieces[1:] or _names_kind(entry) else [(words.indefinite(entry.kind),)]
        is_bracketed = bool(kind or where or entries[1:] or len(after) > 1 or not (had or _follows(after)))
        details = say("({})" if is_bracketed else "{}", joined([*kind, *after], ", ")) if kind or after else ()
        items.append(joined(filter(None, [name, details, where]), " "))
    where = _where(cast, entries[0].place) if entries[1:] else ()
    return Noun(joined(filter(None, [series(items), where]), " "), heavy=bool(entries[1:])), others


def _follows(details: Sequence[Draft]) -> bool:
    """Whether it reads well straight after a noun: "a gunner inside the tower"."""
    return any(not words.PREPOSITIONS.isdisjoint(str(each[0]).split()) for each in details)


def _introduced(piece: Noun, adjectives: Sequence[str]) -> Draft:
    assert piece.referent
    thing = piece.referent.thing
    if thing.proper:
        return piece.words
    opening = " and ".join(adjectives)
    if not adjectives:
        return mention(thing, "bare" if thing.plural else "a").words
    return say("{} {}", opening if thing.plural else with_article(opening), Referent(thing, "bare"))


def _crowd(cast: Cast, entry: _Entry) -> Draft:
    first, last = (cast.scope.names[each] for each in (entry.pieces[0], entry.pieces[-1]))
    return say("{} {} ({} to {})", whole(len(entry.pieces)), cast.scope.plural(entry.kind), first, last)


def _names_kind(entry: _Entry) -> bool:
    """`lancers` tells of a lancer regiment, and `assault gun` of no tank."""
    named = {words.one_of(word) for word in entry.pieces[0].lower().split()}
    return not entry.kind or words.one_of(entry.kind.lower().split()[0]) in named


def _clauses(cast: Cast, entry: _Entry, *, is_later: bool) -> list[Clause]:
    piece = Noun(_crowd(cast, entry), plural=True) if entry.pieces[1:] else cast.scope.names[entry.pieces[0]]
    kind = () if entry.pieces[1:] or _names_kind(entry) else (words.indefinite(entry.kind),)
    opening = joined(filter(None, [kind, _where(cast, entry.place)]), " ")
    found = [*([clause(piece, "is", "{}", opening)] if opening else []), *_states(cast, entry, piece)]
    return found or ([clause(piece, "is", "in play")] if is_later or entry.pieces[1:] else [])


def _where(cast: Cast, place: ex.Constant | None) -> Draft:
    if not place:
        return ()
    if isinstance(place.value, tuple) and place.value[1] == 0 and not cast.scope.ruleset.tabletop:
        return say("at {}", cast.scope.noun(ex.Constant(ty.A_LENGTH, place.value[0])))
    return say("{} {}", "at" if isinstance(place.value, tuple) else "in", cast.scope.noun(place))


def _states(cast: Cast, entry: _Entry, piece: Noun) -> list[Clause]:
    found = []
    for attribute, value in entry.settings:
        if isinstance(ty.present(attribute.type), ty.Number) and value.value is not None and not attribute.notes.says:
            found.append(clause(piece, "has", "{}", _amount(attribute, value, cast.scope.noun(value))))
        elif entry.pieces[1:] and cast.kinds.get(str(value.value)) and not attributes.template(attribute):
            role = "" if attribute.name == cast.kinds[str(value.value)] else f" as their {attribute.name}"
            found.append(
                clause(piece, "has" if role else "belongs", "{}{}{}", "to " * (not role), cast.scope.noun(value), role)
            )
        else:
            found.append(comparisons.state(cast.scope, piece, attribute, value))
    return sorted(found, key=lambda each: each.subject != piece)


def _amount(attribute: ex.Attribute, value: ex.Constant, noun: Noun) -> Draft:
    unit, name = amounts.unit_of(attribute.type), attribute.name + " rating" * attributes.is_trait(attribute)
    if unit and (unit.startswith(f"{name} ") or words.one_of(name) in (unit, unit.split()[0])):
        return noun.words
    if words.is_plural(name) and (not unit or words.one_of(name).startswith(f"{unit} ")):
        figure = Numeral(figures := amounts.digits(number_of(value) or 0), figures)
        return say("{} {}", figure, words.one_of(name) if value.value == 1 else name)
    return say("{} of {}", name if words.is_plural(name) else with_article(name), noun)
