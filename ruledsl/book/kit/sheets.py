"""Makes the sheets that are not cut up: one for each scenario, and a roster for each army list."""

from __future__ import annotations

from collections import Counter as Multiset
from collections.abc import Iterable, Iterator, Sequence

from attrs import frozen

from ruledsl.book.document import Part, Section
from ruledsl.book.kit.cards import Cards
from ruledsl.book.kit.components import Stat, Tally
from ruledsl.book.kit.counters import Counters
from ruledsl.book.kit.supply import Item, Supply
from ruledsl.book.layout import stopped
from ruledsl.book.pictures.maps.atlas import Atlas
from ruledsl.model.armies import ArmyList
from ruledsl.model.boards import Grid, Map
from ruledsl.model.scenarios import Scenario
from ruledsl.model.text import Remark
from ruledsl.prose import terse, wording
from ruledsl.prose.passages import Writer
from ruledsl.prose.text import Block, Chart, Emphasis, Paragraph, Phrase, Strong, join_phrases, plain
from ruledsl.prose.words import capitalised

_BOX, _GAP = "□", " \xa0\xa0"
_LINE = 24  # the underscores to write on, shared among a row's numbers


@frozen
class Sheets:
    writer: Writer
    supply: Supply
    counters: Counters
    cards: Cards
    atlas: Atlas

    def sections(self) -> Iterator[Section]:
        """A table that no scenario is played on has its plan on a sheet of its own."""
        ruleset, voice = self.writer.scope.ruleset, self.writer.scope.voice
        for at, scenario in enumerate(ruleset.scenarios):
            title = voice.label("kit scenario", "Scenario: {title}", title=self.writer.title(scenario))
            if (own := tuple(self._scenario(at, scenario)))[1:]:  # one that sets nothing up needs no sheet
                yield Section(f"scenario-{at}", "", title, own)
        played = {map.title for each in ruleset.scenarios if (map := ruleset.map(each.map))}
        for at, map in enumerate(each for each in ruleset.maps if ruleset.tabletop and each.title not in played):
            parts = *filter(None, [self.atlas.plan(f"table-{at}", map, (), {})]), *self._text(map)
            yield Section(f"scenario-table-{at}", "", capitalised(self.writer.title(map)), parts)
        for at, army in enumerate(ruleset.army_lists):
            title = voice.label("kit roster", "Roster: {title}", title=self.writer.title(army))
            yield Section(f"roster-{at}", "", title, tuple(self._roster(army)))

    def _text(self, entry: Scenario | ArmyList | Map) -> tuple[Block, ...]:
        return self.writer.text(self.cards.citations.number(entry), entry)[1]

    def _prose(self, remarks: Iterable[Remark]) -> Iterator[Paragraph]:
        prose = (wording.prose(self.writer.scope, each.text) for each in remarks if each.role == "prose")
        return (Paragraph(((Emphasis(each),),)) for each in prose)

    def _scenario(self, at: int, scenario: Scenario) -> Iterator[Part]:
        ruleset, supply = self.writer.scope.ruleset, self.supply
        map, listed = ruleset.map(scenario.map), supply.listed(scenario)
        yield from self._prose(scenario.notes.remarks)
        if map or ruleset.tabletop or isinstance(ruleset.board, Grid):
            lists = {each.title: each for each in ruleset.army_lists}
            items = [*listed, *(item for each in scenario.armies for item in supply.army(lists[each.title], each.side))]
            names = {item.id: title for item, title in zip(items, self.counters.titles(items), strict=True)}
            yield from filter(
                None, [self.atlas.plan(f"plan-{at}", map or ruleset.playable_maps[0], scenario.pieces, names)]
            )
        yield from self._text(scenario)
        yield from self._text(map) if map and ruleset.tabletop else ()
        for text in self.cards.citations.of_scenario(scenario):
            title = stopped(f"{text.part.number} {text.title}") if text.title else text.part.number
            yield from _headed((Strong((title,)),), [*text.body, *self._prose(text.remarks)])
        yield from self._records(listed)

    def _records(self, items: Sequence[Item], *, has_sides: bool = True) -> Iterator[Chart]:
        """The numbers that change, in a table for each side and each sort of piece. Secret ones are on cards."""
        stats, counters = self.counters.stats, self.counters
        kept = list(filter(counters.has_record, items))
        tables: dict[tuple[str, ...], list[tuple[Phrase, ...]]] = {}
        for item, title in zip(kept, counters.titles(kept), strict=True):
            tallies = [
                stats.tally(item, each)
                for each in counters.recorded(item.kind)
                if not counters.is_kept_secret(item, each)
            ]
            if not tallies:
                continue
            side = stats.sides[item.side].name if item.side and has_sides else ""
            record = stats.scope.voice.label("kit record", "Record")
            head = f"{record}: {side}" if side else record, *(each.label for each in tallies)
            tables.setdefault(head, []).append(((title,), *(_tally(each, _LINE // len(tallies)) for each in tallies)))
        return (Chart(tuple((each,) for each in head), tuple(rows)) for head, rows in tables.items())

    def _roster(self, army: ArmyList) -> Iterator[Part]:
        stats = self.counters.stats
        items = self.supply.army(army, army.pieces[0][0]) if army.pieces else []
        yield from self._prose(army.notes.remarks)
        yield from (each for each in self._text(army) if isinstance(each, Chart))
        members: dict[str, list[Item]] = {}
        for item in items:
            members.setdefault(item.unit, []).append(item)
        units: list[tuple[str, Sequence[Item]]] = []
        for item in (each for each in items if each.id in members):
            units.append((", ".join([stats.title(item.name or item.kind.name), *stats.flags(item)]), members[item.id]))
        singles = [each for each in members.get("", ()) if each.id not in members and stats.numbers(each)]
        yield from self._profiles([("", singles), *units])
        yield from (_chart(each) for each in self.cards.profile_tables(items))
        yield from self._records(items, has_sides=False)

    def _profiles(self, units: Sequence[tuple[str, Sequence[Item]]]) -> Iterator[Chart]:
        """A row with each unit's title, and then its members. Those that are alike share a row, which has a box for
        each to cross off."""
        stats, voice = self.counters.stats, self.writer.scope.voice

        def profile(item: Item) -> tuple[Stat, ...]:
            return *stats.numbers(item).values(), *stats.details(item)

        labels = list(dict.fromkeys(stat.label for _, items in units for item in items for stat in profile(item)))
        rows: list[tuple[Phrase, ...]] = []
        for title, items in units:
            rows += [((Strong((title,)),), *[()] * (len(labels) + 1))] if title else []
            alike = Multiset((each.name or each.kind.name, profile(each), tuple(stats.flags(each))) for each in items)
            for (name, own, flags), count in alike.items():
                values = {each.label: each.value for each in own}
                what = capitalised(", ".join([plain(terse.counted(stats.scope, count, name)), *flags]))
                boxes = " ".join(_BOX * min(5, count - start) for start in range(0, count, 5))
                rows.append(tuple((e,) for e in (what, *(values.get(each, terse.DASH) for each in labels), boxes)))
        head = capitalised(voice.label("forces", "forces")), *labels, voice.label("kit losses", "Losses")
        yield from [Chart(tuple((each,) for each in head), tuple(rows))] if rows else ()


def _chart(rows: Sequence[Sequence[str]]) -> Chart:
    head, *body = (tuple((cell,) for cell in row) for row in rows)
    return Chart(head, tuple(body))


def _tally(tally: Tally, room: int) -> Phrase:
    """The number that it starts at is in bold."""
    if not tally.boxes:
        return Strong((tally.start,)), " ", "_" * max(room, 4)
    return join_phrases([(Strong((f"[{each}]",)),) if each == tally.start else (each,) for each in tally.boxes], _GAP)


def _headed(title: Phrase, blocks: Sequence[Block]) -> Sequence[Block]:
    if blocks and isinstance(first := blocks[0], Paragraph):
        return [Paragraph((title, *first.sentences)), *blocks[1:]]
    return [Paragraph((title,)), *blocks]
