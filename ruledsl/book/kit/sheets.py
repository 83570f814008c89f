"""Makes the sheets that are not cut up: one for each scenario, and a roster for each army list."""

from __future__ import annotations

from collections import Counter as Multiset
from collections.abc import Iterable, Iterator, Sequence

from attrs import frozen

from ruledsl.book.document import Part, Section
from ruledsl.book.kit.cards import Cards
from ruledsl.book.kit.components import Tally
from ruledsl.book.kit.counters import Counters
from ruledsl.book.kit.supply import Item, Supply
from ruledsl.book.layout import stopped
from ruledsl.book.pictures.maps.atlas import Atlas
from ruledsl.model import ruleset as rs
from ruledsl.model.armies import ArmyList
from ruledsl.model.boards import Map
from ruledsl.model.scenarios import Scenario
from ruledsl.prose import terse, wording
from ruledsl.prose.passages import Writer
from ruledsl.prose.text import Block, Chart, Emphasis, Paragraph, Phrase, Strong, join_phrases, plain
from ruledsl.prose.words import capitalised

_BOX, _GAP, _LINE = "□", " \xa0\xa0", "_" * 18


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
            yield Section(f"scenario-{at}", "", title, tuple(self._scenario(at, scenario)))
        played = {map.title for each in ruleset.scenarios if (map := ruleset.map(each.map))}
        for at, map in enumerate(each for each in ruleset.maps if ruleset.tabletop and each.title not in played):
            parts = self.atlas.table_plan(f"table-{at}", map), *self._text(map)
            yield Section(f"scenario-table-{at}", "", capitalised(self.writer.title(map)), parts)
        for at, army in enumerate(ruleset.army_lists):
            title = voice.label("kit roster", "Roster: {title}", title=self.writer.title(army))
            yield Section(f"roster-{at}", "", title, tuple(self._roster(army)))

    def _number(self, entry: rs.Entry) -> str:
        entries = (each for division in self.writer.numbering.divisions for each in division.entries)
        return next((number for number, each in entries if each is entry or each == entry), "")

    def _text(self, entry: Scenario | ArmyList | Map | rs.Rule) -> tuple[Block, ...]:
        return self.writer.text(self._number(entry), entry)[1]

    def _prose(self, entry: Scenario | ArmyList | rs.Rule) -> Iterator[Paragraph]:
        remarks = (each for each in entry.notes.remarks if each.role == "prose")
        return (Paragraph(((Emphasis(wording.prose(self.writer.scope, each.text)),),)) for each in remarks)

    def _scenario(self, at: int, scenario: Scenario) -> Iterator[Part]:
        ruleset = self.writer.scope.ruleset
        map = ruleset.map(scenario.map)
        yield from self._prose(scenario)
        if ruleset.tabletop:
            yield self.atlas.table_plan(f"set-up-{at}", map or ruleset.playable_maps[0], scenario.pieces)
        else:
            yield from self.atlas.set_up(f"set-up-{at}", scenario) if ruleset.board else ()
        yield from self._text(scenario)
        for rule in (each for each in ruleset.rules.values() if each.scenario == scenario.title):
            title = stopped(f"{self._number(rule)} {capitalised(self.writer.title(rule))}".strip())
            yield from _headed((Strong((title,)),), [*self._text(rule), *self._prose(rule)])
        yield from self._text(map) if map and ruleset.tabletop else ()
        yield from self._records(self.supply.listed(scenario))

    def _records(self, items: Sequence[Item], *, has_sides: bool = True) -> Iterator[Chart]:
        """The numbers that change, in a table for each side and each sort of piece. Cards and members have none."""
        stats, counters = self.counters.stats, self.counters
        kept = [each for each in items if counters.recorded(each.kind) and not stats.roles.is_member(each.kind)]
        kept = [each for each in kept if stats.roles.role(each.kind) != "card"]
        tables: dict[tuple[str, ...], list[tuple[Phrase, ...]]] = {}
        for item, title in zip(kept, counters.titles(kept), strict=True):
            tallies = [stats.tally(item, each) for each in counters.recorded(item.kind)]
            side = stats.sides[item.side].name if item.side and has_sides else ""
            record = stats.scope.voice.label("kit record", "Record")
            head = f"{record}: {side}" if side else record, *(each.label for each in tallies)
            tables.setdefault(head, []).append(((title,), *map(_tally, tallies)))
        return (Chart(tuple((each,) for each in head), tuple(rows)) for head, rows in tables.items())

    def _roster(self, army: ArmyList) -> Iterator[Part]:
        stats = self.counters.stats
        items = self.supply.army(army, army.pieces[0][0]) if army.pieces else []
        yield from self._prose(army)
        yield from (each for each in self._text(army) if isinstance(each, Chart))
        members: dict[str, list[Item]] = {}
        for item in items:
            members.setdefault(item.unit, []).append(item)
        for item in (each for each in items if each.id in members):
            title = stats.title(item.name or item.kind.name)
            traits = ", ".join([*([stats.scope.voice.name(item.kind.name)] if item.name else []), *stats.flags(item)])
            yield from self._profiles(f"{title} ({traits})" if traits else title, members[item.id])
        singles = [each for each in members.get("", ()) if each.id not in members and stats.numbers(each)]
        yield from self._profiles(capitalised(stats.scope.voice.label("forces", "forces")), singles)
        yield from (_chart(each) for each in self.cards.profile_tables(items))
        yield from self._records(items, has_sides=False)

    def _profiles(self, title: str, items: Iterable[Item]) -> Iterator[Chart]:
        """Pieces that are alike share a row, which has a box for each to cross off."""
        stats, voice = self.counters.stats, self.writer.scope.voice
        rows = Multiset(
            (
                item.name or item.kind.name,
                (*stats.numbers(item).values(), *stats.details(item)),
                tuple(stats.flags(item)),
            )
            for item in items
        )
        labels = list(dict.fromkeys(stat.label for _, own, _ in rows for stat in own))
        cells = []
        for (name, own, flags), count in rows.items():
            values = {each.label: each.value for each in own}
            what = capitalised(", ".join([plain(terse.counted(stats.scope, count, name)), *flags]))
            boxes = " ".join(_BOX * min(5, count - start) for start in range(0, count, 5))
            cells.append((what, *(values.get(each, terse.DASH) for each in labels), boxes))
        if cells:
            yield _chart([(title, *labels, voice.label("kit losses", "Losses")), *cells])


def _chart(rows: Sequence[Sequence[str]]) -> Chart:
    head, *body = (tuple((cell,) for cell in row) for row in rows)
    return Chart(head, tuple(body))


def _tally(tally: Tally) -> Phrase:
    """The number that it starts at is in bold."""
    if not tally.boxes:
        return Strong((tally.start,)), " ", _LINE
    return join_phrases([(Strong((f"[{each}]",)),) if each == tally.start else (each,) for each in tally.boxes], _GAP)


def _headed(title: Phrase, blocks: Sequence[Block]) -> Sequence[Block]:
    if blocks and isinstance(first := blocks[0], Paragraph):
        return [Paragraph((title, *first.sentences)), *blocks[1:]]
    return [Paragraph((title,)), *blocks]
