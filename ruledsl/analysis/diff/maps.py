"""Describes how the maps differ, and finds the places at which they do."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from ruledsl.analysis.diff.pieces import terrain_pairs, value_text
from ruledsl.analysis.diff.sides import Side
from ruledsl.book.revisions import Printed, Revision
from ruledsl.english import counted, listed, plural, with_article
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.boards import Map
from ruledsl.model.text import Notes
from ruledsl.prose.maps import runs
from ruledsl.prose.text import Chart
from ruledsl.prose.words import capitalised, is_plural
from ruledsl.variants.equivalence import printed

_MAX_RUNS = 6  # in one sentence
_MAX_SENTENCES = 12  # about one map

Both = tuple[Side, Side]


class MapChange(NamedTuple):
    """`places` are the spaces and edges that have changed, or on a table the shapes and points, as they were and
    are. Only an action that uses the attribute or landmark which it is `about`, if any, can be affected."""

    sentence: str
    places: Sequence[ex.Constant] = ()
    about: str | None = None


def map_sentences(pairs: Sequence[Both]) -> tuple[str, ...]:
    """`pairs` has the two sides on each map that both have."""
    before, after = (side.ruleset.playable_maps for side in pairs[0])
    new_titles = {old.map.title: new.map.title for old, new in pairs}
    found = [f"“{each.title}” is a new map" for each in after if each.title not in new_titles.values()]
    found += [f"“{each.title}” is no longer a map" for each in before if each.title not in new_titles]
    for was, now in new_titles.items():
        if was != now:
            renamed = f"the map “{was}” is now called “{now}”" if now else f"“{was}” is no longer a map"
            found.append(renamed if was else f"“{now}” is a new map")
    if new_titles.get(before[0].title) != after[0].title:
        found.append(f"a game is on “{after[0].title}” unless it is given another map (before, “{before[0].title}”)")
    for both in pairs:
        lead = f"on “{both[1].map.title}”, " if before[1:] or after[1:] else ""
        own = [each.sentence for each in map_changes(both)]
        if len(own) > _MAX_SENTENCES + 1:
            own[_MAX_SENTENCES:] = [f"there are {len(own) - _MAX_SENTENCES:,} more changes"]
        found += [lead + each for each in own]
    # A label or a name that opens a sentence keeps its own spelling.
    return tuple(f"{capitalised(each) if each.startswith(('the', 'on ', 'a ')) else each}." for each in found)


def without_contents(revision: Revision) -> Revision:
    """The book lists a whole map, which can be long. Its entry is left with only any change to the author's notes."""
    maps = [each.entry for each in (revision.old, revision.new) if each and isinstance(each.entry, Map)]
    if not maps:
        return revision
    is_noted = len({each.notes for each in maps} | ({Notes()} if len(maps) == 1 else set())) > 1

    def brief(printed: Printed | None) -> Printed | None:
        body = (each for each in printed.body if is_noted and not isinstance(each, Chart)) if printed else ()
        return printed and evolve(printed, body=tuple(body), detail=())

    return evolve(revision, old=brief(revision.old), new=brief(revision.new), is_unsaid=False)


def map_changes(both: Both) -> Iterator[MapChange]:
    for changes in (_extent, _terrain, _landmarks, _placed):
        yield from changes(*both)


def _named(side: Side, sites: Sequence[str]) -> str:
    """A few of the spaces or edges, with blocks of spaces as a map's lines would give them."""
    board = side.ruleset.board
    assert board
    names = {each.value: name for name, each in side.map.landmarks if each.type == ty.Space()}
    found = [f"{each} ({names[each]})" if each in names else each for each in runs(board, sites)]
    found = [each.replace("–", " to ") if each not in sites else each for each in found]
    if len(found) <= _MAX_RUNS:
        return listed(found)
    noun = (board.edge if "/" in sites[0] else board.space).noun
    return f"{len(sites):,} {plural(noun)} ({', '.join(found[:_MAX_RUNS])} and others)"


def _at(side: Side, sentence: str, sites: Sequence[str], about: str | None = None) -> Iterator[MapChange]:
    """`sentence` has `{}` for the sites. There is none without any."""
    if sites:
        places = [ex.Constant(ty.Edge() if "/" in each else ty.Space(), each) for each in sites]
        yield MapChange(sentence.replace("{}", _named(side, sites), 1), places, about)


def _without(some: Iterable[str], others: Iterable[str]) -> list[str]:
    excluded = set(others)
    return [each for each in some if each not in excluded]


def _label_in(side: Side, site: str) -> str:
    """An edge's label has its spaces in the board's order, which may have changed."""
    return ("/" in site and side.site(site) and side.graph.edge(*site.split("/"))) or site


def _has_changed(attribute: str, owner: str, now: str, before: str) -> str:
    return f"the {attribute} of {owner} {'are' if is_plural(attribute) else 'is'} {now} (before, {before})"


def _extent(old: Side, new: Side) -> Iterator[MapChange]:
    was, now = old.map, new.map
    if any(side.ruleset.board and side.map.spaces != side.ruleset.board.labels for side in (old, new)):
        yield from _at(new, "the map now covers {}", _without(now.spaces, was.spaces))
        yield from _at(old, "the map no longer covers {}", _without(was.spaces, now.spaces))
    borders = [_label_in(new, each) for each in was.borders]
    yield from _at(new, "there is now a border at {}", _without(now.borders, borders))
    yield from _at(old, "there is no longer a border at {}", _without(borders, now.borders))
    sizes = [side.map.size or ((table := side.ruleset.tabletop) and (table.width, table.depth)) for side in (old, new)]
    if sizes[0] and sizes[1]:
        corners = [
            side.shared(ty.Point(), tuple(each.value for each in size))
            for side, size in ((old, sizes[0]), (new, sizes[1]))
        ]
        if corners[0] != corners[1]:
            texts = (
                " by ".join(value_text(side, e) for e in size) for side, size in ((new, sizes[1]), (old, sizes[0]))
            )
            yield MapChange("the table is {} (before, {})".format(*texts), corners)


def _terrain(old: Side, new: Side) -> Iterator[MapChange]:
    for before, after in terrain_pairs(old, new):
        for now in after.attributes:
            was = before.attribute(now.name)
            theirs = (
                {_label_in(new, site): value for site, value in printed(old.ruleset, old.map, was).items()}
                if was
                else {}
            )
            groups: dict[tuple[ex.Datum, ex.Datum], list[str]] = {}
            for site, value in printed(new.ruleset, new.map, now).items():
                # A new attribute, and a new space, are compared with a blank one.
                assert now.default
                earlier = old.shared(was.type, theirs[site]).value if was and site in theirs else now.default.value
                if earlier != value:
                    groups.setdefault((earlier, value), []).append(site)
            if now.type == ty.YES_NO or isinstance(now.type, ty.Several):
                yield from _marks(new, now, groups)
                continue
            for (earlier, value), sites in sorted(groups.items(), key=lambda each: -len(each[1])):
                first = ex.Constant(was.type if was and sites[0] in theirs else now.type, earlier)
                texts = value_text(new, ex.Constant(now.type, value)), value_text(new, first)
                yield from _at(new, _has_changed(now.name, "{}", *texts), sites, now.name)


def _marks(
    new: Side, attribute: ex.Attribute, groups: dict[tuple[ex.Datum, ex.Datum], list[str]]
) -> Iterator[MapChange]:
    """Each member of a set is told once, whatever else is there."""

    def held(value: ex.Datum) -> list[str]:
        return [str(each) for each in value] if isinstance(value, tuple) else [attribute.name] * (value is True)

    found: dict[tuple[str, str], set[str]] = {}
    for (earlier, value), sites in groups.items():
        for change, own, other in (("now", value, earlier), ("no longer", earlier, value)):
            for mark in _without(held(own), held(other)):
                found.setdefault((mark, change), set()).update(sites)
    order = list(printed(new.ruleset, new.map, attribute)) if found else []
    for (mark, change), marked in found.items():
        sentence = f"{{}} {'is' if len(marked) == 1 else 'are'} {change} marked “{mark}”"
        yield from _at(new, sentence, [each for each in order if each in marked], attribute.name)


def _landmarks(old: Side, new: Side) -> Iterator[MapChange]:
    before, after = ({name: s.shared(each.type, each.value) for name, each in s.map.landmarks} for s in (old, new))
    gone = {name: each for name, each in before.items() if name not in after or after[name].type != each.type}
    for name, now in after.items():
        was = before.get(name) if name not in gone else None
        if not was and (earlier := next((other for other, each in gone.items() if each == now), None)):
            del before[earlier], gone[earlier]
            yield MapChange(f"the {_sort(new, now)} “{earlier}” is now called “{name}”")
        elif was and isinstance(now.type, ty.Several):
            yield from _at(new, f"the region “{name}” gains {{}}", _without(_spaces(now), _spaces(was)), name)
            yield from _at(old, f"the region “{name}” loses {{}}", _without(_spaces(was), _spaces(now)), name)
        elif was and was != now:
            texts = (each.value if each.type == ty.Space() else value_text(new, each) for each in (now, was))
            yield MapChange("the {} “{}” is {} (before, {})".format(_sort(new, now), name, *texts), (was, now), name)
        elif not was and now.type == ty.Space():
            kept = [other for other, each in before.items() if each == now == after.get(other)]
            subject = f"{now.value} ({kept[-1]}) is now also" if kept else f"{now.value} is now"
            yield MapChange(f"{subject} called “{name}”", (now,), name)
        elif not was:
            where = value_text(new, now) if now.type == ty.Shape() else _named(new, _spaces(now)) or "empty"
            yield MapChange(f"“{name}” is a new {_sort(new, now)}: {where}", _places(now), name)
    for name, was in gone.items():
        if was.type == ty.Space():
            yield MapChange(f"{was.value} is no longer called “{name}”", (was,), name)
        else:
            yield MapChange(f"“{name}” is no longer a {_sort(old, was)}", _places(was), name)


def _sort(side: Side, landmark: ex.Constant) -> str:
    if not side.ruleset.board:
        return "zone"
    return "region" if isinstance(landmark.type, ty.Several) else side.ruleset.board.space.noun


def _spaces(region: ex.Constant) -> list[str]:
    return [str(each) for each in region.value] if isinstance(region.value, tuple) else []


def _places(landmark: ex.Constant) -> list[ex.Constant]:
    return [landmark] if landmark.type == ty.Shape() else [ex.Constant(ty.Space(), each) for each in _spaces(landmark)]


def _placed(old: Side, new: Side) -> Iterator[MapChange]:
    before, after = ({each.piece: each for each in side.map.pieces} for side in (old, new))
    for id in after | before:
        was, now = _settings(old, before.get(id)), _settings(new, after.get(id))
        places = [each for own in (was, now) for each in own.values() if each.type in (ty.Point(), ty.Shape())]
        if id not in before:
            yield MapChange(f"“{id}”, {with_article(after[id].kind)}, now stands on the table", places)
        elif id not in after:
            yield MapChange(f"“{id}” no longer stands on the table", places)
        elif before[id].kind != after[id].kind:
            kinds = (with_article(each[id].kind) for each in (after, before))
            yield MapChange("“{}” is {} (before, {})".format(id, *kinds), places)
        for name in (name for name in now if name in was and was[name].value != now[name].value):
            texts = value_text(new, now[name]), value_text(new, was[name])
            yield MapChange(_has_changed(name, f"“{id}”", *texts), places, name)
    orders = [[id for id in own if id in other] for own, other in ((after, before), (before, after))]
    if orders[0] != orders[1]:
        yield MapChange(f"the {counted(len(orders[0]), 'piece')} that it places join the game in another order")


def _settings(side: Side, piece: ck.Place | None) -> dict[str, ex.Constant]:
    """Every attribute that the piece starts with, in a situation's units."""
    if not piece:
        return {}
    values = {each: dict(piece.settings).get(each, each.default) for each in side.ruleset.kinds[piece.kind].attributes}
    return {each.name: side.shared(each.type, value.value) for each, value in values.items() if value}
