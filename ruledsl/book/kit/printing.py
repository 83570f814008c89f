"""Lays a kit out on pages, as the data that `kit.typ` reads. Every position is settled here, in millimetres."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from attrs import Factory, asdict, define

from ruledsl import limits
from ruledsl.book.kit import ground, instructions, paging
from ruledsl.book.kit.components import Base, Card, Kit, Scenery
from ruledsl.book.kit.ground import TrueMap
from ruledsl.book.kit.sizes import POINTS, KitError, Sizes
from ruledsl.book.layout import Paper, printable
from ruledsl.book.pdf import typeset
from ruledsl.book.pictures.canvas import XY
from ruledsl.book.pictures.maps import geometry as geo
from ruledsl.book.pictures.maps.geometry import Box
from ruledsl.book.pictures.maps.looks import Palette
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import whole

Data = dict[str, Any]

_LEGEND_ZOOM = 1.25


def write(kit: Kit, scope: Scope, sizes: Sizes, paper: Paper) -> typeset.Pdf:
    """Raises `KitError` if it cannot be printed at these sizes."""
    if (count := sum(map(len, (kit.counters, kit.markers, kit.bases, kit.playing_cards)))) > limits.KIT_PIECES:
        raise KitError(f"It would have {count:,} counters and cards, and the limit is {limits.KIT_PIECES:,}.")
    layout = _Layout(kit, scope, sizes, typeset.PAGES[paper])
    maps = [TrueMap(scope, Palette(scope.ruleset), each, sizes, layout.page) for each in kit.boards]
    backed, plain = layout.counters()
    two_sided = [*layout.cards("playing cards", kit.playing_cards), *backed]
    one_sided = [*layout.cards("unit cards", kit.unit_cards), *layout.cut_outs()]
    one_sided += (page for each in maps for page in layout.map(each))
    # The cover needs something behind it, which can be a part that has an odd number of pages.
    parts = (list(pages) for _, pages in groupby(one_sided, lambda each: each["part"]))
    opening = next((each[0]["part"] for each in parts if len(each) % 2 and two_sided), None)
    data = {
        "opening": opening,
        "counter": sizes.counter,
        "margins": paging.MARGINS,
        "two-sided": two_sided,
        "one-sided": [*plain, *one_sided],
        "tracks": list(map(_plain, kit.tracks)),
        "decks": list(dict.fromkeys(printable(each.deck) for each in kit.playing_cards)),
        "sides": list(map(_plain, kit.sides)),
        "samples": list(map(_plain, instructions.samples(kit, scope.voice))),
        "words": _plain(instructions.words(kit, scope, sizes, [each.space for each in maps], layout.left_out)),
    }
    return typeset.write_kit(kit.sheets, data, layout.pictures, paper)


def _plain(thing: Any) -> Any:
    return asdict(thing, value_serializer=lambda _, __, each: printable(each) if isinstance(each, str) else each)


def _crop_marks(boxes: Sequence[Box]) -> Iterator[tuple[XY, XY]]:
    """Both ends of each cut through a block. Each mark starts at the block and leads away from it."""
    block = geo.bounds(corner for each in boxes for corner in (each[:2], each[2:]))
    for x in sorted({round(x, 6) for each in boxes for x in (each.left, each.right)}):
        yield from (((x, block.top), (0, -1)), ((x, block.bottom), (0, 1)))
    for y in sorted({round(y, 6) for each in boxes for y in (each.top, each.bottom)}):
        yield from (((block.left, y), (-1, 0)), ((block.right, y), (1, 0)))


@define
class _Layout:
    """`left_out` has the titles of the things that are too large for the paper."""

    kit: Kit
    scope: Scope
    sizes: Sizes
    page: XY
    pictures: dict[str, str] = Factory(dict)
    left_out: list[str] = Factory(list)

    def _picture(self, svg: str) -> str:
        self.pictures[name := f"kit-{len(self.pictures)}.svg"] = svg
        return name

    def _sheet(self, part: str, title: str, blocks: Iterable[Sequence[tuple[Box, Data]]], *, is_back: bool) -> Data:
        blocks = [[(paging.mirrored(box, self.page) if is_back else box, e) for box, e in block] for block in blocks]
        return {
            "part": part,
            "title": title,
            "size": self.page,
            "things": [thing | {"box": box} for block in blocks for box, thing in block],
            "marks": [mark for block in blocks for mark in _crop_marks([box for box, _ in block])],
        }

    def _two_sided(self, part: str, title: str, pages: Sequence[Sequence[Sequence[tuple[Box, Any]]]]) -> Iterator[Data]:
        voice = self.scope.voice
        for number, page in enumerate(pages, 1):
            titles = (
                voice.label("kit fronts", "{part}, sheet {number}: fronts", part=title, number=whole(number)),
                voice.label("kit backs", "{part}, sheet {number}: backs", part=title, number=whole(number)),
            )
            for side, own in enumerate(titles):
                blocks = ([(box, pair[side]) for box, pair in block] for block in page)
                yield self._sheet(part, own, blocks, is_back=bool(side)) | {"two-sided": True}

    def counters(self) -> tuple[list[Data], list[Data]]:
        """Each side has a block of its own, so that a cut that strays shows no other colour. The pages come in two
        lists: the fronts and backs of sheets, and then the sheets whose backs would only repeat their fronts."""
        sides = (list(own) for _, own in groupby(self.kit.counters, lambda each: each.front.side))
        groups = [
            [tuple({"is": "counter", "face": _plain(face)} for face in (e.front, e.back)) for e in group]
            for group in (*sides, self.kit.markers)
        ]
        pages = paging.blocks(groups, (self.sizes.counter,) * 2, self.page)
        voice, title = self.scope.voice, instructions.title(self.scope.voice, "counters")
        backed = [page for page in pages if any(front != back for block in page for _, (front, back) in block)]
        plain = []
        for number, page in enumerate((each for each in pages if each not in backed), len(backed) + 1):
            own = voice.label("kit one side only", "{part}, sheet {number}", part=title, number=whole(number))
            blocks = ([(box, pair[0]) for box, pair in block] for block in page)
            plain.append(self._sheet("counters", own, blocks, is_back=False))
        return list(self._two_sided("counters", title, backed)), plain

    def cards(self, part: instructions.Part, cards: Sequence[Card]) -> Iterator[Data]:
        if cards and not paging.fits(self.sizes.card, self.page):
            inside, (width, height) = paging.room(self.page), self.sizes.card
            raise KitError(
                f"A card of {width:g} by {height:g} mm does not fit this paper, which has room for "
                f"{inside.width:g} by {inside.height:g} mm. Give a smaller `--card-size`, or larger `--paper`."
            )
        title = instructions.title(self.scope.voice, part)
        pairs = [({"is": "card", "card": _plain(e)}, {"is": "card back", "deck": printable(e.deck)}) for e in cards]
        pages = paging.blocks([pairs], self.sizes.card, self.page)
        if part == "playing cards":
            yield from self._two_sided(part, title, pages)
            return
        for page in pages:
            yield self._sheet(part, title, ([(box, pair[0]) for box, pair in block] for block in page), is_back=False)

    def cut_outs(self) -> Iterator[Data]:
        """Bases and scenery. The deepest go first, so that the small ones fill the gaps."""
        things = [*filter(None, map(self._base, self.kit.bases)), *filter(None, map(self._scenery, self.kit.scenery))]
        for page in paging.packed(sorted(things, key=lambda each: -round(each[0][1])), self.page):
            title = instructions.title(self.scope.voice, "cut-outs")
            yield self._sheet("cut-outs", title, [page], is_back=False) | {"marks": []}

    def _base(self, base: Base) -> tuple[XY, Data] | None:
        if not paging.fits(size := (base.size[0], base.size[-1]), self.page):
            self.left_out.append(base.face.name or base.face.title)
            return None
        return size, {"is": "base", "face": _plain(base.face), "round": len(base.size) == 1}

    def _scenery(self, piece: Scenery) -> tuple[XY, Data] | None:
        box = geo.bounds(piece.outline).grown(ground.SCENERY_RIM)
        for is_turned, size in ((False, (box.width, box.height)), (True, (box.height, box.width))):
            if paging.fits(size, self.page):
                file = self._picture(ground.scenery(piece, is_turned=is_turned))
                return size, {"is": "scenery", "file": file, "title": printable(piece.title)}
        self.left_out.append(piece.title)
        return None

    def map(self, map: TrueMap) -> Iterator[Data]:
        """A page with the key comes first, unless the map is one page and has room for its legend."""
        voice, tiling, name = self.scope.voice, map.tiling, printable(map.board.title)
        title = voice.label("kit map of", "Map: {title}", title=name) if name else instructions.title(voice, "map")
        inside, count = paging.room(tiling.page), tiling.count
        width = min(inside.width, paging.room(self.page).width)
        svg, height = map.legend(width * POINTS / _LEGEND_ZOOM) or ("", 0)
        height, legend = height * _LEGEND_ZOOM / POINTS, self._picture(svg) if svg else None
        is_alone = count == 1 and (not legend or tiling.size[1] + 4 + height <= inside.height)
        if not is_alone:
            room = paging.room(self.page)
            plan = self._picture(map.assembly(room.width * POINTS, room.height * POINTS * 0.55)) if count > 1 else None
            yield {"part": "map", "title": title, "size": self.page, "assembly": plan, "legend": legend}
        left, top = (tiling.page[0] - tiling.size[0]) / 2, inside.top
        for at, (svg, tile) in enumerate(zip(map.tiles(), tiling.tiles(), strict=True)):
            row, column = divmod(at, tiling.across)
            beside = {"left": at * (column > 0), "right": (at + 2) * (column + 1 < tiling.across)}
            beside["top"] = (at + 1 - tiling.across) * (row > 0)
            beside["bottom"] = (at + 1 + tiling.across) * (row + 1 < tiling.down)
            box = Box(left, top, left + tiling.size[0], top + tiling.size[1])
            seams = {"overlap": tiling.overlap, "crosses": map.crosses(tile), **beside}
            things = [{"is": "tile", "box": box, "file": self._picture(svg), **seams}]
            if is_alone and legend:
                under = Box(inside.left, box.bottom + 4, inside.left + width, box.bottom + 4 + height)
                things.append({"is": "picture", "box": under, "file": legend})
            own = voice.label(
                "kit tile", "{map}, part {part} of {parts}", map=title, part=whole(at + 1), parts=whole(count)
            )
            yield {
                "part": "map",
                "title": own if count > 1 else title,
                "size": tiling.page,
                "things": things,
                "marks": [],
            }
