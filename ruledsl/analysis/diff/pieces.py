"""Describes changes to what a position can hold or starts with: kinds, attributes, the clock and the board."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from ruledsl.analysis.diff.sides import Side, unordered
from ruledsl.english import listed, plural, with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.boards import Areas, Board, Grid, Terrain
from ruledsl.model.ruleset import Kind, Parameter
from ruledsl.prose.editing import edit_phrase
from ruledsl.prose.passages import writer
from ruledsl.prose.text import plain
from ruledsl.prose.words import capitalised


def piece_changes(old: Side, new: Side) -> tuple[str, ...]:
    sentences = dict.fromkeys((*_kind_changes(old, new), *_clock_changes(old, new), *_ground_changes(old, new)))
    return tuple(f"{capitalised(each)}." for each in sentences)


def _kind_changes(old: Side, new: Side) -> Iterator[str]:
    before, after = old.ruleset.kinds, new.ruleset.kinds
    for kind in after:
        if kind.name not in before.by_name and not kind.abstract:
            yield f"{with_article(kind.name)} is a new kind of piece"
    for kind in before:
        if kind.name not in after.by_name and not kind.abstract:
            yield f"{with_article(kind.name)} is no longer a kind of piece"
    changes: dict[str, set[tuple[str, str]]] = {}
    for kind in (each for each in after if each.name in before.by_name):
        # A change to a kind is not repeated for its subkinds.
        changes[kind.name] = set(_attribute_changes(old, new, before[kind.name], kind))
        inherited = {each for above in after.lineage(kind.name)[1:] for each in changes.get(above, ())}
        for opening, rest in sorted(changes[kind.name] - inherited):
            yield f"{with_article(kind.name)}{opening} {rest}"
        if (was := before[kind.name].parent) != kind.parent:
            now, then = (f"a kind of {each}" if each else "a kind by itself" for each in (kind.parent, was))
            yield f"{with_article(kind.name)} is {now} (before, {then})"
        if kind.abstract != before[kind.name].abstract:
            yield f"a piece can {'no longer' if kind.abstract else 'now'} be just {with_article(kind.name)}"


def _attribute_changes(
    old: Side, new: Side, before: Kind | Terrain, after: Kind | Terrain
) -> Iterator[tuple[str, str]]:
    """Yields the rest of a sentence that starts with the kind's name, in two parts. A default of the terrain counts
    only by what it makes of each map."""
    for gone in (each for each in before.attributes if not after.attribute(each.name)):
        yield "", f"no longer has the attribute “{gone.name}”"
    for now in after.attributes:
        if not (was := before.attribute(now.name)):
            yield "", f"has a new attribute, “{now.name}”"
            continue
        own = f"'s {now.name}"
        if isinstance(after, Kind) and default_of(old, was) != default_of(new, now):
            yield own, f"starts as {value_text(new, now.default)} (before, {value_text(old, was.default)})"
        if was.reset != now.reset:
            resets = (f"reset each {each.reset}" if each.reset else "never reset" for each in (now, was))
            yield own, "is {} (before, {})".format(*resets)
        if not now.is_counter:
            yield from ((own, each) for each in type_changes(old, was.type, new, now.type))


def type_changes(old: Side, was: ty.Type, new: Side, now: ty.Type) -> Iterator[str]:
    """Yields the rest of a sentence that starts with the name of whatever has the type."""
    theirs, ours = _members(was), _members(now)
    verb = "include" if isinstance(now, ty.Several) else "be"
    if added := [each for each in ours if theirs and each not in theirs]:
        yield f"can now {verb} {listed(added, 'or')}"
    if lost := [each for each in theirs if ours and each not in ours]:
        yield f"can no longer {verb} {listed(lost, 'or')}"
    if theirs and ours and _order(was, ours) != _order(now, theirs):
        yield f"has the members {_in_order(now)} (before, {_in_order(was)})"
    if _range(old, was) != _range(new, now):
        yield f"is {_describe_range(new, now)} (before, {_describe_range(old, was)})"


def _order(type: ty.Type, among: tuple[str, ...]) -> object:
    return getattr(ty.single(type), "ordered", False), [each for each in _members(type) if each in among]


def _in_order(type: ty.Type) -> str:
    return (" < " if getattr(ty.single(type), "ordered", False) else ", ").join(_members(type))


def default_of(side: Side, attribute: ex.Attribute | Parameter) -> object:
    if not attribute.default:
        return None
    value = side.shared(attribute.type, attribute.default.value).value
    return (unordered(attribute.type, value),)


def value_text(side: Side, value: ex.Expression | None) -> str:
    if not value:
        return "whatever it is given"
    if isinstance(value, ex.Constant) and (value.value == () or value.value is None):
        return "none"
    return plain(edit_phrase(writer(side.ruleset).scope.noun(value).words, {}))


def _members(type: ty.Type) -> tuple[str, ...]:
    inner = ty.single(type)
    return inner.members if isinstance(inner, ty.Enumeration) else ()


def _range(side: Side, type: ty.Type) -> object:
    inner = ty.present(type)
    if isinstance(inner, ty.Number):
        ends = [end and side.shared(inner, end).value for end in (inner.low, inner.high)]
        return inner.unit, inner.whole, inner.wraps, inner.facings, ends, inner is type
    return inner.__class__, inner is type, frozenset(ty.kinds_in(inner)), getattr(inner, "repeats", False)


def _describe_range(side: Side, type: ty.Type) -> str:
    inner, text = ty.present(type), ty.describe(type)
    if isinstance(inner, ty.Number) and inner.facings:
        text = listed((f"{each}°" for each in inner.facings), "or")
    elif isinstance(inner, ty.Number) and inner.wraps:
        text = "a direction"
    elif isinstance(inner, ty.Number):
        text += " with fractions" * (not inner.whole and inner.unit not in (None, ty.LENGTH, ty.ANGLE))
        ends = (("from", inner.low), ("up to", inner.high))
        text += "".join(f" {word} {value_text(side, ex.Constant(inner, end))}" for word, end in ends if end is not None)
    return text if inner is type else f"{text} or none"


def _clock_changes(old: Side, new: Side) -> Iterator[str]:
    before, after = old.ruleset, new.ruleset
    for part, was, now in (
        ("phase", before.clock.phases, after.clock.phases),
        ("side", before.clock.sides, after.clock.sides),
    ):
        if was != now:
            yield f"the {plural(part)} are {listed(now) or 'gone'} (before, {listed(was) or 'there were none'})"


def terrain_pairs(old: Side, new: Side) -> Iterator[tuple[Terrain, Terrain]]:
    """That of the spaces and that of the edges, as it was and as it is. Either may have no attributes."""
    before, after = old.ruleset.board, new.ruleset.board
    for was, now in ((before.space, after.space), (before.edge, after.edge)) if before and after else ():
        yield old.ruleset.terrain.get(was.noun, Terrain(was, ())), new.ruleset.terrain.get(now.noun, Terrain(now, ()))


def _ground_changes(old: Side, new: Side) -> Iterator[str]:
    if bool(old.ruleset.tabletop) != bool(new.ruleset.tabletop):
        yield f"the game is {'now' if new.ruleset.tabletop else 'no longer'} played on a table"
    yield from _board_changes(old.ruleset.board, new.ruleset.board)
    for was, now in terrain_pairs(old, new):
        changes = sorted(_attribute_changes(old, new, was, now))
        yield from (f"{with_article(now.name)}{opening} {rest}" for opening, rest in changes)


def _board_changes(before: Board | None, after: Board | None) -> Iterator[str]:
    if isinstance(before, Areas) and isinstance(after, Areas):
        added, lost = ([e for e in own.labels if e not in other.labels] for own, other in permutations((after, before)))
        yield from (f"the board {verb} {listed(some)}" for verb, some in (("gains", added), ("loses", lost)) if some)
        if [each for each in before.labels if each not in lost] != [each for each in after.labels if each not in added]:
            yield "the areas are in another order"
    elif isinstance(before, Areas) or isinstance(after, Areas) or (before and after and before.layout != after.layout):
        yield f"the board has {_layout(after)} (before, {_layout(before)})"
    elif (grid := after or before) and (before and before.labels) != (after and after.labels):
        ends = (f"from {each.labels[0]} to {each.labels[-1]}" if each else "nowhere" for each in (after, before))
        yield "the {} run {} (before, {})".format(plural(grid.space.noun), *ends)
    elif before and after and before.first_is_shifted != after.first_is_shifted:
        line = f"column {after.columns[0]}" if after.layout == "flat" else f"row {after.rows[0]}"
        shift = "lower" if after.layout == "flat" else "to the right"
        yield f"{line} {'now' if after.first_is_shifted else 'no longer'} sits {shift}"


def _layout(board: Board | None) -> str:
    if not isinstance(board, Grid):
        return "areas" if board else "no spaces"
    return f"hexes with {board.layout} tops" if board.space.noun == ty.HEXES else f"squares with {board.layout}"
