"""Writes what armies are made of: unit types with their options, single forces, and army lists with their totals."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.armies import ARMY_LIST, ArmyList, Item, Member, UnitType, Upgrade
from ruledsl.model.boards import Map
from ruledsl.model.constants import number_of
from ruledsl.model.examples import Place
from ruledsl.model.ruleset import Kind, Ruleset
from ruledsl.model.scenarios import Force
from ruledsl.model.walk import find
from ruledsl.prose import maps, terse, words
from ruledsl.prose.draft import Draft, Line, say, series
from ruledsl.prose.editing import capital
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Block, Chart, Emphasis, Paragraph, Phrase, Strong, join_phrases, whole

_PRICES = ("cost", "price", "points", "value")


def unit_type(scope: Scope, kind: Kind) -> list[Line]:
    if not (type := kind.unit_type):
        return []
    lines = [
        Line(say("each unit of this kind consists of {}", series([_members(scope, each) for each in type.members])))
    ]
    options = tuple((Line((Emphasis((each.name,)),)), Line(_option(scope, each))) for each in type.options)
    lead = "it has these options" if options[1:] else "it has this option"
    return [*lines[: bool(type.members)], *([Line((lead,), options)] if options else [])]


def _members(scope: Scope, member: Member) -> Draft:
    is_bare = member.most == 1 or words.is_plural(member.kind)
    most = say("{} {}", whole(member.most), member.kind if is_bare else scope.plural(member.kind))
    if member.least == member.most:
        return most
    return say("{} to {}", whole(member.least), most) if member.least else say("up to {}", most)


def _option(scope: Scope, option: Upgrade) -> Draft:
    if not (kind := option.takers):
        who = say("the unit")
    elif option.is_for_all:
        who = say("all of its {}, or none,", scope.plural(kind))
    elif option.most is None:
        who = say("any {}", kind)
    else:
        who = say("one {}", kind) if option.most == 1 else say("up to {} {}", whole(option.most), scope.plural(kind))
    is_single = not kind or (option.most == 1 and not option.is_for_all)
    taken = _item(scope, option.taken)
    what = say("swap {} for {}", _item(scope, option.given), taken) if option.given else say("take {}", taken)
    price = say(", at a cost of {}{}", scope.noun(option.price), "" if is_single else " each") if option.price else ()
    return say("{} may {}{}", who, what, price)


def _item(scope: Scope, item: Item) -> Draft:
    name, type = item.member or item.attribute.name, item.attribute.type
    if item.count > 1:
        return say("{} {}", whole(item.count), scope.plural(name))
    if item.member and isinstance(type, ty.Several) and not type.repeats:
        return say("the {} {}", name, words.one_of(item.attribute.name))
    return (Emphasis((name,)),) if words.is_adjective(name) else (words.indefinite(name),)


def force(scope: Scope, node: Force) -> Phrase:
    """`2 squadrons (each: 3 sloops; refits × 2)`, in any language."""
    voice = scope.voice
    what = terse.counted(scope, node.count, node.kind)
    if node.name:
        what = voice.stock("named piece", "{kind} “{name}”", kind=what, name=voice.name(node.name))
    members = join_phrases([terse.counted(scope, count, kind) for kind, count in node.members], ", ")
    parts = [members, *_options(scope, node), *(maps.setting(scope, *each) for each in node.settings)]
    if not (details := join_phrases(filter(None, parts), "; ")):
        return what
    if node.count > 1:
        details = voice.stock("each with", "each with {details}", details=details)
    return voice.stock("bracketed", "{text} ({detail})", text=what, detail=details)


def place(scope: Scope, node: ex.Constant, map: Map | None = None) -> Phrase:
    """A space, with any name that the map gives it, or a point as a pair."""
    if not isinstance(node.value, tuple):
        label, landmarks = terse.constant(scope, node), map.landmarks if map else ()
        name = next((name for name, each in landmarks if each.value == node.value), None)
        return (
            scope.voice.stock("bracketed", "{text} ({detail})", text=scope.voice.name(name), detail=label)
            if name
            else label
        )
    across, up = (terse.constant(scope, ex.Constant(ty.A_LENGTH, each)) for each in node.value)
    return scope.voice.stock("pair", "({across}, {up})", across=across, up=up)


def _options(scope: Scope, node: Force) -> Iterator[Phrase]:
    """An option that only one can take needs no count."""
    type = _type_of(scope.ruleset, node.kind)
    single = {each.name for each in type.options if not each.takers or each.most == 1} if type else set()
    for name, count in (each for each in node.options if each[1]):
        yield (scope.voice.name(name),) if name in single else (f"{scope.voice.name(name)}\xa0×\xa0", whole(count))


def _type_of(ruleset: Ruleset, kind: str) -> UnitType | None:
    return next(filter(None, (ruleset.kinds[each].unit_type for each in ruleset.kinds.lineage(kind))), None)


def _size(ruleset: Ruleset, members: Sequence[tuple[str, int]]) -> int:
    """How many pieces a unit with these members comes to."""
    types = ((_type_of(ruleset, kind), count) for kind, count in members)
    return 1 + sum(n * _size(ruleset, [(e.kind, e.least) for e in type.members] if type else ()) for type, n in types)


def army_list(scope: Scope, node: ArmyList) -> tuple[Block, ...]:
    ruleset, voice = scope.ruleset, scope.voice
    pieces = node.pieces[0][1] if node.pieces else ()
    stream = iter(pieces)
    groups = [list(islice(stream, each.count * _size(ruleset, each.members))) for each in node.forces]
    head, rows = [voice.stock("forces", "forces")], [[force(scope, each)] for each in node.forces]
    if any(each.place for each in node.forces):
        head.append(voice.stock("where", "where"))
        for row, each in zip(rows, node.forces, strict=True):
            row.append(place(scope, each.place) if each.place else (terse.DASH,))
    if prices := [each for each in _prices(ruleset) if _total(ruleset, pieces, each).value]:
        rows.append([(Strong(voice.stock("total", "total")),), *[()] * len(head[1:])])
        head += [(voice.name(name),) for name, _ in prices]
        for row, group in zip(rows, [*groups, pieces], strict=True):
            totals = (_total(ruleset, group, each) for each in prices)
            row += [terse.constant(scope, each) if each.value else (terse.DASH,) for each in totals]
    lead = Paragraph((voice.stock("army list", "A side that brings this army list has these forces."),))
    return lead, Chart(tuple(map(capital, head)), tuple(tuple(map(capital, row)) for row in rows))


def _prices(ruleset: Ruleset) -> list[tuple[str, str | None]]:
    """The name and unit of each attribute that options are paid with, that a ban on lists adds up, or that is called
    a price. Kinds may declare it separately."""
    purses = [each.purse for each in find([kind.unit_type for kind in ruleset.kinds], Upgrade) if each.purse]
    bans = ruleset.events[ARMY_LIST].bans if ARMY_LIST in ruleset.events else ()
    summed = [each.item.attribute for each in find(bans, ex.Collect) if isinstance(each.item, ex.Read)]
    called = [each for each in ruleset.attributes if each.name in _PRICES]
    found = ((each.name, each.type) for each in (*purses, *summed, *called))
    return list(dict.fromkeys((name, type.unit) for name, type in found if isinstance(type, ty.Number)))


def _total(ruleset: Ruleset, pieces: Sequence[Place], price: tuple[str, str | None]) -> ex.Constant:
    name, unit = price
    total: ty.Exact = 0
    for piece in pieces:
        if (own := ruleset.kinds[piece.kind].attribute(name)) and getattr(own.type, "unit", "") == unit:
            total += number_of(dict(piece.settings).get(own, own.default)) or 0
    return ex.Constant(ty.Number(unit, False), total)
