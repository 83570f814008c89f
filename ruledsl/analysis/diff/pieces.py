"""Describes changes to what a position can hold or starts with: kinds, attributes, the clock and the map."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.analysis.diff.sides import Side
from ruledsl.english import listed, plural, with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Kind, Parameter
from ruledsl.prose.editing import edit_phrase
from ruledsl.prose.passages import writer
from ruledsl.prose.text import plain
from ruledsl.prose.words import capitalised


def piece_changes(old: Side, new: Side) -> tuple[str, ...]:
    sentences = dict.fromkeys((*_kind_changes(old, new), *_clock_and_map_changes(old, new)))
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


def _attribute_changes(old: Side, new: Side, before: Kind, after: Kind) -> Iterator[tuple[str, str]]:
    """Yields the rest of a sentence that starts with the kind's name, in two parts."""
    for gone in (each for each in before.attributes if not after.attribute(each.name)):
        yield "", f"no longer has the attribute “{gone.name}”"
    for now in after.attributes:
        if not (was := before.attribute(now.name)):
            yield "", f"has a new attribute, “{now.name}”"
            continue
        own = f"'s {now.name}"
        if (earlier := default_of(old, was)) != (later := default_of(new, now)) and (earlier or later):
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
    return (frozenset(value) if isinstance(attribute.type, ty.Several) and isinstance(value, tuple) else value,)


def value_text(side: Side, value: ex.Constant | None) -> str:
    if not value:
        return "whatever it is given"
    if value.value == () or value.value is None:
        return "none"
    return plain(edit_phrase(writer(side.ruleset).scope.noun(value).words, {}))


def _members(type: ty.Type) -> tuple[str, ...]:
    inner = ty.single(type)
    return inner.members if isinstance(inner, ty.Enumeration) else ()


def _range(side: Side, type: ty.Type) -> object:
    inner = ty.present(type)
    if isinstance(inner, ty.Number):
        ends = [end and side.shared(inner, end).value for end in (inner.low, inner.high)]
        return inner.unit, inner.whole, inner.wraps, ends, inner is type
    return inner.__class__, inner is type, frozenset(inner.kinds) if isinstance(inner, ty.Piece) else None


def _describe_range(side: Side, type: ty.Type) -> str:
    inner, text = ty.present(type), ty.describe(type)
    if isinstance(inner, ty.Number) and inner.wraps:
        text = "a direction"
    elif isinstance(inner, ty.Number):
        ends = (("from", inner.low), ("up to", inner.high))
        text += "".join(f" {word} {value_text(side, ex.Constant(inner, end))}" for word, end in ends if end is not None)
    return text if inner is type else f"{text} or none"


def _clock_and_map_changes(old: Side, new: Side) -> Iterator[str]:
    before, after = old.ruleset, new.ruleset
    for part, was, now in (
        ("phase", before.clock.phases, after.clock.phases),
        ("side", before.clock.sides, after.clock.sides),
    ):
        if was != now:
            yield f"the {plural(part)} are {listed(now) or 'gone'} (before, {listed(was) or 'there were none'})"
    maps = [
        f"from {grid.labels[0]} to {grid.labels[-1]}" if grid else "nowhere" for grid in (after.board, before.board)
    ]
    if maps[0] != maps[1]:
        yield "the hexes run {} (before, {})".format(*maps)
    elif before.board and after.board and before.board.first_is_shifted != after.board.first_is_shifted:
        yield f"column {after.board.columns[0]} {'now' if after.board.first_is_shifted else 'no longer'} sits lower"
