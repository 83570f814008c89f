"""Writes the passage of a map: what its drawing cannot be trusted to show exactly."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruledsl.model import boards
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.prose import amounts, terse
from ruledsl.prose.editing import capital
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Block, Chart, Paragraph, Phrase, join_phrases, whole

# A list with more runs than this is left to the drawing.
_MAX_RUNS = 40

# What a map says of some spaces or edges, and their labels in the board's order.
Feature = tuple[Phrase, Sequence[str]]


def passage(scope: Scope, map: boards.Map) -> tuple[Block, ...]:
    ruleset, voice = scope.ruleset, scope.voice
    opening = []
    if ruleset.maps[1:] and map.title == ruleset.maps[0].title:
        opening.append(voice.stock("first map", "Play on this map unless you agree on another."))
    if ruleset.tabletop and map.size:
        width, depth = (amounts.numeral(scope, each) for each in map.size)
        opening.append(voice.stock("map size", "Here the table is {width} by {depth}.", width=width, depth=depth))
    listed = [(what, runs(ruleset.board, sites), len(sites)) for what, sites in features(scope, map)]
    if isinstance(ruleset.board, boards.Grid) and any("–" in run for _, some, _ in listed for run in some):
        opening.append(voice.stock("map runs", "Two labels with a dash stand for the whole block between them."))
    rows = [(what, _where(scope, some, count)) for what, some, count in listed]
    rows += [
        ((voice.name(name),), terse.constant(scope, value)) for name, value in map.landmarks if value.type == ty.Shape()
    ]
    charts = (
        _chart((voice.stock("area", "area"), voice.stock("adjacent to", "adjacent to")), list(_borders(scope, map))),
        _chart((voice.stock("what", "what"), voice.stock("where", "where")), rows),
        _chart((voice.stock("placed", "on the table"), voice.stock("details", "details")), list(_placed(scope, map))),
    )
    return *([Paragraph(tuple(opening))] if opening else []), *(chart for chart in charts if chart.rows)


def _chart(head: Sequence[Phrase], rows: Sequence[tuple[Phrase, Phrase]]) -> Chart:
    return Chart(tuple(capital(each) for each in head), tuple((capital(what), where) for what, where in rows))


def features(scope: Scope, map: boards.Map) -> Iterator[Feature]:
    voice, board = scope.voice, scope.ruleset.board
    if board and len(map.spaces) < len(board.labels):
        yield voice.stock("whole map", "the whole map"), map.spaces
    marked: dict[Phrase, list[str]] = {}
    for marking in map.markings:
        for what in _marks(scope, marking):
            marked.setdefault(what, []).extend(marking.sites)
    order = {label: at for at, label in enumerate(map.spaces)}
    for what, sites in marked.items():
        yield what, sorted(sites, key=lambda site: [order[each] for each in site.split("/")])
    for name, value in map.landmarks:
        if isinstance(ty.single(value.type), ty.Space):
            spaces = value.value if isinstance(value.value, tuple) else (value.value,)
            yield (voice.name(name),), [str(each) for each in spaces]


def _marks(scope: Scope, marking: boards.Marking) -> list[Phrase]:
    """A set that starts empty has a row for each member, so that a river is listed once whatever crosses it."""
    attribute, value = marking.attribute, marking.value
    if value.value is True:
        return [(scope.voice.name(attribute.name),)]
    if isinstance(value.value, tuple) and isinstance(value.type, ty.Several) and not _default(attribute):
        return [setting(scope, attribute, ex.Constant(value.type.item, each)) for each in value.value]
    return [setting(scope, attribute, value)]


def _default(attribute: ex.Attribute) -> ex.Datum:
    return attribute.default.value if attribute.default else None


def setting(scope: Scope, attribute: ex.Attribute, value: ex.Constant) -> Phrase:
    name, shown = scope.voice.name(attribute.name), terse.constant(scope, value)
    return scope.voice.stock("glossed", "{first}: {second}", first=name, second=shown)


def runs(board: boards.Board | None, sites: Sequence[str]) -> list[str]:
    """On a grid, spaces are joined into runs down each column, and equal runs of adjacent columns into blocks."""
    if not isinstance(board, boards.Grid) or any("/" in each for each in sites[:1]):
        return list(sites)
    strips: list[tuple[int, int, int]] = []
    for column, row in (board.graph.cells[each] for each in sites):
        is_next = bool(strips) and strips[-1][::2] == (column, row - 1)
        strips.append((column, strips.pop()[1] if is_next else row, row))
    lefts: dict[tuple[int, int, int], int] = {}  # the first column of the block that ends with each strip
    for column, top, bottom in strips:
        lefts[column, top, bottom] = lefts.pop((column - 1, top, bottom), column)
    blocks = sorted((left, top, right, bottom) for (right, top, bottom), left in lefts.items())
    return [
        "–".join(dict.fromkeys((board.columns[left] + board.rows[top], board.columns[right] + board.rows[bottom])))
        for left, top, right, bottom in blocks
    ]


def is_abridged(scope: Scope, map: boards.Map) -> bool:
    """Whether the passage leaves anything to the drawing."""
    board = scope.ruleset.board
    return any(_is_long(board, runs(board, sites)) for _, sites in features(scope, map))


def _is_long(board: boards.Board | None, runs: Sequence[str]) -> bool:
    return isinstance(board, boards.Grid) and len(runs) > _MAX_RUNS


def _where(scope: Scope, runs: Sequence[str], count: int) -> Phrase:
    if _is_long(scope.ruleset.board, runs):
        return scope.voice.stock("as drawn", "as drawn: {count} in all", count=whole(count))
    return join_phrases([(terse.site(scope, each),) for each in runs], ", ") or scope.voice.stock("none", "none")


def _borders(scope: Scope, map: boards.Map) -> Iterator[tuple[Phrase, Phrase]]:
    if isinstance(board := scope.ruleset.board, boards.Areas) and map.borders:
        graph, name = boards.graph(board, map), scope.voice.name
        for area in map.spaces:
            yield (name(area),), join_phrases([(name(each),) for each in graph.neighbours(area)], ", ")


def _placed(scope: Scope, map: boards.Map) -> Iterator[tuple[Phrase, Phrase]]:
    voice = scope.voice
    for piece in map.pieces:
        what = voice.stock("cited", "{title} ({number})", title=voice.name(piece.piece), number=voice.name(piece.kind))
        yield what, capital(join_phrases([setting(scope, *each) for each in piece.settings], "; "))
