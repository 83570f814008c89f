"""Describes what an entry's printed text omits, so that a list of changes can show an edit that the text hides."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import assert_never

from attrs import evolve, frozen

from ruledsl.model import boards
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.armies import ArmyList
from ruledsl.model.examples import Example, Property
from ruledsl.model.rewriting import replacing
from ruledsl.model.scenarios import Scenario
from ruledsl.model.text import Notes, Remark
from ruledsl.prose import amounts, maps
from ruledsl.prose.draft import Draft, Line, say, series
from ruledsl.prose.editing import edit
from ruledsl.prose.passages import Writer, writer
from ruledsl.prose.text import Block


@frozen
class Details:
    """The output is always in English: no translation has these sentences."""

    writer: Writer

    @cached_property
    def _without_says(self) -> Writer:
        return writer(replacing(self.writer.scope.ruleset, Notes, lambda notes: evolve(notes, says=None)))

    def without_says(self, entry: rs.Entry) -> tuple[Block, ...]:
        """How the entry would read if the ruleset had no `says` lines."""
        pairs = zip(self.writer.scope.ruleset.entries, self._without_says.scope.ruleset.entries, strict=True)
        number = self.writer.plan.number_of(entry)
        return next((self._without_says.text(number, bare)[1] for own, bare in pairs if own is entry and number), ())

    def declarations(self, entry: rs.Entry) -> list[Block]:
        """A paragraph for each type and default that the entry declares."""
        return [block for draft in self._declarations(entry) for block in edit([Line(draft)], {})]

    def _declarations(self, entry: rs.Entry) -> Iterator[Draft]:
        ruleset = self.writer.scope.ruleset
        match entry:
            case rs.Event() | rs.Value() | rs.Fact() | rs.Table():
                if not isinstance(entry, rs.Table):
                    yield from (self._typed(each.name, each.type, each.default) for each in entry.parameters)
                if entry.parameters[1:]:
                    yield say("in order, it takes {}", series([f"the {each.name}" for each in entry.parameters]))
                if not isinstance(entry, rs.Event):
                    yield self._typed("the result", entry.type, None)
            case rs.Track():
                is_action = ruleset.events[entry.event].is_action
                yield (f"{entry.event} is {'an action that players take' if is_action else 'only caused by rules'}",)
            case rs.Kind():
                yield from [(f"it is a kind of {entry.parent}",)] if entry.parent else []
                yield (f"a piece {'cannot' if entry.abstract else 'can'} be of just this kind",)
                yield from (self._attribute(each) for each in entry.attributes if not each.is_counter)
            case boards.Terrain():
                yield from (self._attribute(each) for each in entry.attributes)
            case boards.Map():
                yield from self._abridged(entry)
            case rs.Roster():
                for name in () if entry.of_values else entry.kinds:
                    yield from (say("{}, {}", name, each) for each in self._declarations(ruleset.kinds[name]))
            case rs.Glossary(subject=ty.Enumeration() as subject):
                yield (", ".join(subject.members) + ", in that order" * subject.ordered,)
            case (
                rs.Glossary()
                | rs.Rule()
                | rs.Clock()
                | Scenario()
                | ArmyList()
                | rs.Lengths()
                | boards.Grid()
                | boards.Areas()
                | boards.Tabletop()
                | boards.Legend()
                | Property()
                | Remark()
                | Example()
            ):
                pass
            case _:
                assert_never(entry)

    def _abridged(self, map: boards.Map) -> Iterator[Draft]:
        """What the map's passage leaves to its drawing, column by column, so that a small edit shows as a small one."""
        scope = self.writer.scope
        if not isinstance(grid := scope.ruleset.board, boards.Grid):
            return
        for what, sites in maps.features(scope, map):
            for column, some in groupby(sites, lambda site: grid.graph.cells[site.partition("/")[0]][0]):
                yield say("{}, in column {}: {}", what, grid.columns[column], ", ".join(maps.runs(grid, list(some))))

    def is_abridged(self, entry: rs.Entry) -> bool:
        return isinstance(entry, boards.Map) and maps.is_abridged(self.writer.scope, entry)

    def _attribute(self, attribute: ex.Attribute) -> Draft:
        reset = f"; reset each {attribute.reset}" if attribute.reset else ""
        return say("{}{}", self._typed(attribute.name, attribute.type, attribute.default), reset)

    def _typed(self, name: str, type: ty.Type, default: ex.Constant | None) -> Draft:
        scope = self.writer.scope
        draft = say("{}: {}", name, amounts.described(scope, type, order=True))
        return say("{}; unless stated otherwise, {}", draft, amounts.cell(scope, default)) if default else draft
