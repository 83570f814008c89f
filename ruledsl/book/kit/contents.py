"""Works out all that a ruleset's kit holds."""

from __future__ import annotations

from collections import Counter as Multiset
from collections.abc import Iterator, Sequence

from ruledsl.book.document import Document, Front
from ruledsl.book.kit import turns
from ruledsl.book.kit.cards import Cards
from ruledsl.book.kit.citations import Citations
from ruledsl.book.kit.components import Board, Kit, Scenery
from ruledsl.book.kit.counters import Counters
from ruledsl.book.kit.markers import Markers
from ruledsl.book.kit.roles import Roles
from ruledsl.book.kit.sheets import Sheets
from ruledsl.book.kit.stats import Stats
from ruledsl.book.kit.supply import Item, Supply
from ruledsl.book.labels import labels
from ruledsl.book.pictures.maps import geometry as geo
from ruledsl.book.pictures.maps.atlas import Atlas
from ruledsl.book.pictures.maps.pieces import Piece
from ruledsl.model.boards import Grid
from ruledsl.prose.passages import Writer
from ruledsl.syntax.units import MILLIMETRES_IN


def kit(writer: Writer, spares: int) -> Kit:
    scope, ruleset, voice = writer.scope, writer.scope.ruleset, writer.scope.voice
    atlas, supply = Atlas(scope), Supply(Roles(ruleset, scope.shared.unprinted), spares)
    stats, games = Stats(scope, supply.roles, atlas.palette), list(supply.games())
    counters, cards = Counters(stats, games), Cards(Citations(writer, supply.roles), stats, games)
    sections = tuple(Sheets(writer, supply, counters, cards, atlas).sections())
    pieces, markers, bases = counters.counters(), tuple(Markers(counters, spares).all()), counters.bases()
    shown = {*(each.front.side for each in (*pieces, *markers)), *(each.face.side for each in bases)}
    parts = (
        tuple(each for each in stats.sides.values() if each in shown),
        tuple(pieces),
        markers,
        tuple(bases),
        tuple(_scenery(stats, games)),
        tuple(cards.playing_cards()),
        (*cards.unit_cards(), *cards.secret_cards(counters)),
        tuple(turns.tracks(stats)),
        tuple(_boards(atlas)),
        tuple(_notes(stats, games)),
    )
    subtitle, edition = voice.label("kit title", "Print-and-play kit"), ruleset.imprint.edition
    title, own_labels = voice.name(ruleset.title, "heading"), labels(voice)
    # This comes last, since a translation's notices depend on which messages have been asked for.
    front = Front(subtitle, edition and voice.name(edition, "heading"), notices=voice.notices())
    return Kit(Document(title, (), sections, front, "reference", voice.code, own_labels), *parts)


def _boards(atlas: Atlas) -> Iterator[Board]:
    """Areas with no map have no borders, so there is nothing to draw."""
    ruleset, voice = atlas.scope.ruleset, atlas.scope.voice
    for at, map in enumerate(ruleset.playable_maps if isinstance(ruleset.board, Grid) else ruleset.maps):
        if ruleset.board:
            title = voice.name(map.title, "heading") if map.title else ""
            yield Board(title, atlas.figures(f"board-{at}", map)[0], map)


def _scenery(stats: Stats, games: Sequence[Sequence[Item]]) -> Iterator[Scenery]:
    needed, unit = Multiset[Scenery](), float(MILLIMETRES_IN[stats.scope.ruleset.lengths.unit])

    def template(item: Item) -> Iterator[Scenery]:
        piece = Piece(item.id, item.kind, {name: each.value for name, each in item.values.items()})
        if piece.has_shape and (line := piece.outline) and len(set(line)) > 2:
            box, palette = geo.bounds(line), stats.palette
            outline = tuple((round((x - box.left) * unit, 3), round((y - box.top) * unit, 3)) for x, y in line)
            features = palette.of_piece(item.kind.name, (each for each, _ in piece.features()))
            looks = tuple(palette.looks[each] for each in features)
            yield Scenery(stats.title(item.name or item.kind.name), outline, looks)

    for game in games:
        needed |= Multiset(e for item in game if stats.roles.role(item.kind) == "scenery" for e in template(item))
    return needed.elements()


def _notes(stats: Stats, games: Sequence[Sequence[Item]]) -> Iterator[str]:
    voice = stats.scope.voice
    if kinds := dict.fromkeys(each.kind.name for game in games for each in game if each.is_spare):
        yield voice.label(
            "kit spares",
            "The rules do not fix how many of these a game needs, so print their sheet again if you run out: {kinds}.",
            kinds=voice.listed([(stats.name(each),) for each in kinds]),
        )
