"""Chooses the pictures for a ruleset, and words them in the book's language."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve, frozen

from ruledsl.book import examples
from ruledsl.book.document import Figure
from ruledsl.book.pictures import journeys, paths, rings, tracks
from ruledsl.book.pictures.canvas import Drawing
from ruledsl.book.pictures.reaches import Measuring, Reach, lands, reaches, splashes
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.prose import terse
from ruledsl.prose.passages import Writer
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Chart, Phrase, plain
from ruledsl.prose.words import capitalised
from ruledsl.testing.runs import Run

WIDTH = 228  # in points; it fits a column of the book

_MOST_RINGS = 8
_MOST_TIMES = 6  # beside a range that is more times as long, a blast is too small to see
_POINTS_IN_A_MILLIMETRE = 72 / 25.4


@frozen
class Target:
    """Rings that are drawn together, after the rule that `number` names."""

    number: str
    ranges: tuple[Reach, ...]
    blasts: tuple[Reach, ...]


def of_rules(author: Writer) -> dict[str, list[Figure]]:
    """The rings for each rule that they follow, by its number."""
    found: dict[str, list[Figure]] = {}
    for each in targets(author):
        found.setdefault(each.number, []).append(distances(author.scope, each))
    return found


def track(author: Writer, number: str, entry: rs.Track, width: float = WIDTH, copies: int = 0) -> Figure | None:
    """It says all that the track's table does, or else is only the boxes for so many `copies`.

    A track that is too long to tick has none.
    """
    passage, voice = author.passage(number, entry), author.scope.voice
    (chart,) = (each for each in passage.charts if isinstance(each, Chart))
    if entry.last > tracks.MOST_BOXES:
        return None
    # The table has a row for each step, and one for each stretch between steps.
    counts, reached = list[int | None](), 0
    for count, _ in entry.steps:
        counts += [None, count] if count > reached + 1 else [count]
        reached = count
    effects = {count: plain(row[-1]) for count, row in zip(counts, chart.rows, strict=True) if count}
    caption = voice.stock("track caption", "{counter}: tick one box for each.", counter=chart.head[0])
    told = [f"{count}: {effect}" for count, effect in effects.items()]
    drawing = tracks.blanks(effects, width, copies) if copies else tracks.keyed(effects, width)
    return as_figure(f"track-{number}", drawing, caption, told)


def targets(author: Writer) -> Iterator[Target]:
    for found in measured(author):
        for unit in (ty.LENGTH, ty.HEXES):
            some = [each for each in found if each.unit == unit and not each.is_adjacency]
            ranges, blasts = (tuple(each for each in some if each.is_blast == wanted) for wanted in (False, True))
            longest = max(ranges, key=lambda each: each.size, default=None)
            is_aimed = longest and all(
                each.size * _MOST_TIMES >= longest.size and lands(author.scope.ruleset, each, longest)
                for each in blasts
            )
            for group in [(ranges, blasts)] if is_aimed and unit == ty.LENGTH else [(ranges, ()), ((), blasts)]:
                drawn = [each for each in some if each in (*group[0], *group[1])]
                if 0 < len({each.size for each in drawn}) <= _MOST_RINGS:
                    yield Target(found[drawn[-1]], *group)


def measured(author: Writer) -> Iterator[dict[Reach, str]]:
    """Each chapter's distances and angles, with the number of the first rule that measures each."""
    ruleset = author.scope.ruleset
    splashed = splashes(ruleset)
    for division in author.numbering.divisions:
        found: dict[Reach, str] = {}
        for number, entry in division.entries:
            for reach in reaches(ruleset, entry, splashed) if isinstance(entry, Measuring) else ():
                found.setdefault(reach, number)
        yield found


def distances(scope: Scope, target: Target, width: float | None = None) -> Figure:
    """Pictures that are given one `width` line up."""
    ranges, blasts = list(_rings(scope, target.ranges)), list(_rings(scope, target.blasts))
    every, unit = [*ranges, *blasts], (*target.ranges, *target.blasts)[0].unit
    if unit == ty.HEXES and all(each.radius in range(rings.MOST_HEXES + 1) for each in every):
        drawing = rings.hexagons(every, width or WIDTH, cropped=not width)
        caption = scope.voice.stock("hex rings caption", "The shaded hexes lie at exactly this distance.")
    else:
        drawing = rings.circles(ranges, blasts, width or WIDTH, cropped=not width)
        caption = scope.voice.stock("rings caption", "Distances, to scale.")
    name = f"{'hex-' * (unit == ty.HEXES)}{'ranges' if ranges else 'blasts'}-{target.number}"
    return as_figure(name, drawing, caption, [f"{each.length}: {each.label}" for each in every])


def named(scope: Scope, same: Sequence[Reach]) -> str:
    """Those that differ only in their holders."""
    voice, first = scope.voice, same[0]
    title = capitalised(voice.name(first.attribute) if first.attribute else voice.name(first.name, "title"))
    if holders := [_holder(scope, each.holder) for each in same if each.holder is not None]:
        return voice.label("distance of", "{distance}: {holder}", distance=title, holder=voice.listed(holders))
    return title


def alike(some: Iterable[Reach]) -> list[list[Reach]]:
    """Grouped for `named`."""
    groups: dict[Reach, list[Reach]] = {}
    for reach in some:
        groups.setdefault(evolve(reach, holder=None), []).append(reach)
    return list(groups.values())


def _holder(scope: Scope, holder: str | rs.Heading | ex.Constant) -> Phrase:
    if isinstance(holder, str):
        return (scope.voice.name(holder),)
    return terse.heading(scope, holder) if isinstance(holder, rs.Heading) else terse.constant(scope, holder)


def _rings(scope: Scope, some: Sequence[Reach]) -> Iterator[rings.Ring]:
    """Equal distances share a ring."""
    for size in sorted({each.size for each in some}, reverse=True):
        groups = alike(each for each in some if each.size == size)
        cited = ((named(scope, same), scope.numbers.get(same[0].name)) for same in groups)
        label = "; ".join(f"{name}\xa0({number})" if number else name for name, number in cited)
        yield rings.Ring(size, plain(terse.constant(scope, groups[0][0].amount)), label)


def path(scope: Scope, run: Run, earlier: Sequence[Run]) -> Figure | None:
    """None unless a piece moves, or tries to. `earlier` is the examples that the book has told."""
    base, grid, voice = examples.continued(run, earlier), scope.ruleset.grid, scope.voice
    routes = journeys.routes(scope.ruleset, run, len(base.played) if base else 0) if grid else []
    if not (grid and any(each.legs for each in routes)):
        return None
    routes = [evolve(each, name=capitalised(voice.name(each.name))) for each in routes]
    caption = voice.stock("path caption", "Where the pieces start, and where they go.")
    if not all(leg.made for each in routes for leg in each.legs):
        caption = voice.stock(
            "barred path caption", "Where the pieces start. A barred line is a move that is not made."
        )
    told = [each.told for each in routes]
    return as_figure(f"path-{len(earlier) + 1}", paths.draw(grid, routes, WIDTH), caption, told)


def as_figure(name: str, drawing: Drawing, caption: Phrase, told: Sequence[str]) -> Figure:
    millimetres = round(drawing.width / _POINTS_IN_A_MILLIMETRE)
    return Figure(name.replace(".", "-"), "svg", drawing.svg.encode(), "; ".join(told), caption, millimetres)
