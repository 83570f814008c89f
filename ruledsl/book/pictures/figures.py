"""Chooses the pictures for a ruleset, and labels them in the book's language."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve, frozen

from ruledsl.book.document import Figure
from ruledsl.book.pictures import rings, tracks
from ruledsl.book.pictures.canvas import Drawing
from ruledsl.book.pictures.thresholds import Measuring, Threshold, find_area_events, is_aimed_within, thresholds
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.boards import Grid
from ruledsl.prose import terse
from ruledsl.prose.passages import Writer
from ruledsl.prose.printed import passage_number
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Chart, Phrase, plain
from ruledsl.prose.words import capitalised

WIDTH = 228  # in points; it fits a column of the book

_MAX_RINGS = 8
_MAX_RANGE_TO_BLAST = 6  # a blast is too small to see beside a range that is more than this many times as long
_POINTS_PER_MILLIMETRE = 72 / 25.4


@frozen
class RingGroup:
    """Rings that are drawn in one figure, after the rule with this `number`."""

    number: str
    ranges: tuple[Threshold, ...]
    blasts: tuple[Threshold, ...]


def rings_by_passage(writer: Writer) -> dict[str, list[Figure]]:
    """The ring figures that follow each passage, by its number."""
    found: dict[str, list[Figure]] = {}
    for each in ring_groups(writer):
        found.setdefault(passage_number(each.number), []).append(rings_figure(writer.scope, each))
    return found


def track(writer: Writer, number: str, entry: rs.Track) -> Figure | None:
    """A figure with the same information as the track's table, unless it has too many boxes."""
    quoted, voice = writer.standalone(number, entry), writer.scope.voice
    (chart,) = (each for each in quoted.charts if isinstance(each, Chart))
    if entry.last > tracks.MAX_BOXES:
        return None
    # The table has a row for each step, and one for each gap between steps.
    counts, reached = list[int | None](), 0
    for count, _ in entry.steps:
        counts += [None, count] if count > reached + 1 else [count]
        reached = count
    effects = {count: plain(row[-1]) for count, row in zip(counts, chart.rows, strict=True) if count}
    caption = voice.stock("track caption", "{counter}: tick one box for each.", counter=chart.head[0])
    alt = [f"{count}: {effect}" for count, effect in effects.items()]
    drawing = tracks.with_key(effects, WIDTH)
    return as_figure(f"track-{number}", drawing, caption, alt)


def ring_groups(writer: Writer) -> Iterator[RingGroup]:
    for found in thresholds_by_chapter(writer):
        for unit in (ty.LENGTH, ty.HEXES):
            candidates = [each for each in found if each.unit == unit and not each.is_adjacency]
            ranges, blasts = (tuple(each for each in candidates if each.is_blast == wanted) for wanted in (False, True))
            longest = max(ranges, key=lambda each: each.size, default=None)
            is_combined = longest and all(
                each.size * _MAX_RANGE_TO_BLAST >= longest.size and is_aimed_within(writer.scope.ruleset, each, longest)
                for each in blasts
            )
            for group in [(ranges, blasts)] if is_combined and unit == ty.LENGTH else [(ranges, ()), ((), blasts)]:
                drawn = [each for each in candidates if each in (*group[0], *group[1])]
                # One circle has nothing to be compared with, but a ring of hexes can be counted.
                least = 1 if _fits_hexes(drawn) else 2
                if least <= len({(each.size, each.is_blast) for each in drawn}) <= _MAX_RINGS:
                    yield RingGroup(found[drawn[-1]], *group)


def _fits_hexes(drawn: Iterable[Threshold]) -> bool:
    return all(each.unit == ty.HEXES and each.size in range(rings.MAX_HEXES + 1) for each in drawn)


def thresholds_by_chapter(writer: Writer) -> Iterator[dict[Threshold, str]]:
    """Each chapter's distances and angles, with the number of the first rule that measures each."""
    ruleset = writer.scope.ruleset
    area_events = find_area_events(ruleset)
    for division in writer.plan.divisions:
        found: dict[Threshold, str] = {}
        for number, entry in division.entries:
            for threshold in thresholds(ruleset, entry, area_events) if isinstance(entry, Measuring) else ():
                found.setdefault(threshold, number)
        yield found


def rings_figure(scope: Scope, group: RingGroup) -> Figure:
    ranges, blasts = list(_rings(scope, group.ranges)), list(_rings(scope, group.blasts))
    all_rings, unit = [*ranges, *blasts], (*group.ranges, *group.blasts)[0].unit
    if _fits_hexes((*group.ranges, *group.blasts)):
        board = scope.ruleset.board
        is_pointed = isinstance(board, Grid) and board.layout == "pointed"
        drawing = rings.hexagons(all_rings, WIDTH, pointed=is_pointed, filled=not ranges)
        if ranges:
            caption = scope.voice.stock("hex rings caption", "The shaded hexes lie at exactly this distance.")
        else:
            caption = scope.voice.stock("hex blast caption", "The shaded hexes lie within this distance.")
    else:
        drawing = rings.circles(ranges, blasts, WIDTH)
        caption = scope.voice.stock("rings caption", "Distances, to scale.")
    name = f"{'hex-' * (unit == ty.HEXES)}{'ranges' if ranges else 'blasts'}-{group.number}"
    return as_figure(name, drawing, caption, [f"{each.length}: {each.label}" for each in all_rings])


def threshold_label(scope: Scope, same: Sequence[Threshold]) -> str:
    """One label for thresholds that differ only in their holders."""
    voice, first = scope.voice, same[0]
    title = capitalised(voice.name(first.attribute) if first.attribute else voice.name(first.name, "title"))
    if holders := [_holder(scope, each.holder) for each in same if each.holder is not None]:
        return voice.label("distance of", "{distance}: {holder}", distance=title, holder=voice.listed(holders))
    return title


def group_by_name(candidates: Iterable[Threshold]) -> list[list[Threshold]]:
    """Groups the thresholds that differ only in their holders."""
    groups: dict[Threshold, list[Threshold]] = {}
    for threshold in candidates:
        groups.setdefault(evolve(threshold, holder=None), []).append(threshold)
    return list(groups.values())


def _holder(scope: Scope, holder: str | rs.Heading | ex.Constant) -> Phrase:
    if isinstance(holder, str):
        return (scope.voice.name(holder),)
    return terse.heading(scope, holder) if isinstance(holder, rs.Heading) else terse.constant(scope, holder)


def _rings(scope: Scope, candidates: Sequence[Threshold]) -> Iterator[rings.Ring]:
    """Equal distances share a ring."""
    for size in sorted({each.size for each in candidates}, reverse=True):
        groups = group_by_name(each for each in candidates if each.size == size)
        cited = ((threshold_label(scope, same), scope.numbers.get(same[0].name)) for same in groups)
        label = "; ".join(f"{name}\xa0({number})" if number else name for name, number in cited)
        yield rings.Ring(size, plain(terse.constant(scope, groups[0][0].amount)), label)


def as_figure(name: str, drawing: Drawing, caption: Phrase, alt: Sequence[str]) -> Figure:
    millimetres = round(drawing.width / _POINTS_PER_MILLIMETRE)
    return Figure(name.replace(".", "-"), "svg", drawing.svg.encode(), "; ".join(alt), caption, millimetres)
