"""Says what the positions of one ruleset can hold, or start with, that those of the other cannot."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.analysis.diff.sides import Side
from ruledsl.english import listed, plural, with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Kind
from ruledsl.prose.editing import edit_phrase
from ruledsl.prose.passages import writer
from ruledsl.prose.text import plain
from ruledsl.prose.words import capitalised


def piece_changes(old: Side, new: Side) -> tuple[str, ...]:
    sentences = dict.fromkeys((*_kinds(old, new), *_frame(old, new)))
    return tuple(f"{capitalised(each)}." for each in sentences)


def _kinds(old: Side, new: Side) -> Iterator[str]:
    before, after = old.ruleset.kinds, new.ruleset.kinds
    for kind in after:
        if kind.name not in before.by_name and not kind.abstract:
            yield f"{with_article(kind.name)} is a new kind of piece"
    for kind in before:
        if kind.name not in after.by_name and not kind.abstract:
            yield f"{with_article(kind.name)} is no longer a kind of piece"
    told: dict[str, set[tuple[str, str]]] = {}
    for kind in (each for each in after if each.name in before.by_name):
        # What is said of a kind is not said again of those below it.
        told[kind.name] = set(_attributes(old, new, before[kind.name], kind))
        inherited = {each for above in after.lineage(kind.name)[1:] for each in told.get(above, ())}
        for opening, rest in sorted(told[kind.name] - inherited):
            yield f"{with_article(kind.name)}{opening} {rest}"
        if kind.abstract != before[kind.name].abstract:
            yield f"a piece can {'no longer' if kind.abstract else 'now'} be just {with_article(kind.name)}"


def _attributes(old: Side, new: Side, before: Kind, after: Kind) -> Iterator[tuple[str, str]]:
    """Each is what follows the kind's name, in two parts."""
    for gone in (each for each in before.attributes if not after.attribute(each.name)):
        yield "", f"no longer has the attribute “{gone.name}”"
    for now in after.attributes:
        if not (was := before.attribute(now.name)):
            yield "", f"has a new attribute, “{now.name}”"
            continue
        own = f"'s {now.name}"
        if (earlier := _default(old, was)) != (later := _default(new, now)) and (earlier or later):
            shown = [_shown(side, each.default) for side, each in ((new, now), (old, was))]
            yield own, "starts as {} (before, {})".format(*shown)
        theirs, ours = _members(was.type), _members(now.type)
        if added := [each for each in ours if theirs and each not in theirs]:
            yield own, f"can now {'include' if isinstance(now.type, ty.Several) else 'be'} {listed(added, 'or')}"
        if lost := [each for each in theirs if ours and each not in ours]:
            yield own, f"can no longer {'include' if isinstance(now.type, ty.Several) else 'be'} {listed(lost, 'or')}"
        if not now.is_counter and _range(old, was.type) != _range(new, now.type):
            yield own, f"is {_span(new, now.type)} (before, {_span(old, was.type)})"


def _default(side: Side, attribute: ex.Attribute) -> object:
    if not attribute.default:
        return None
    value = side.shared(attribute.type, attribute.default.value).value
    return (frozenset(value) if isinstance(attribute.type, ty.Several) and isinstance(value, tuple) else value,)


def _shown(side: Side, value: ex.Constant | None) -> str:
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
        return inner.unit, inner.whole, [end and side.shared(inner, end).value for end in (inner.low, inner.high)]
    return inner.__class__, inner is type, frozenset(inner.kinds) if isinstance(inner, ty.Piece) else None


def _span(side: Side, type: ty.Type) -> str:
    inner, text = ty.present(type), ty.describe(type)
    if isinstance(inner, ty.Number):
        ends = (("from", inner.low), ("up to", inner.high))
        text += "".join(f" {word} {_shown(side, ex.Constant(inner, end))}" for word, end in ends if end is not None)
    return text if inner is type else f"{text} or none"


def _frame(old: Side, new: Side) -> Iterator[str]:
    before, after = old.ruleset, new.ruleset
    for part, was, now in (
        ("phase", before.clock.phases, after.clock.phases),
        ("side", before.clock.sides, after.clock.sides),
    ):
        if was != now:
            yield f"the {plural(part)} are {listed(now) or 'gone'} (before, {listed(was) or 'there were none'})"
    maps = [f"from {grid.labels[0]} to {grid.labels[-1]}" if grid else "nowhere" for grid in (after.grid, before.grid)]
    if maps[0] != maps[1]:
        yield "the hexes run {} (before, {})".format(*maps)
