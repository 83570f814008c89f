"""What the rules of one ruleset can do: which expressions may ask or fail, and which changes are ever made."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import assert_never

from attrs import Factory, frozen

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.builtins import BUILT_INS
from ruledsl.model.cases import STAGES, Adjust
from ruledsl.model.constants import number_of
from ruledsl.model.footprint import Footprints
from ruledsl.model.ruleset import Ruleset, Table
from ruledsl.model.walk import walk
from ruledsl.syntax.vocabulary import cost_of


def is_indexed(attribute: ex.Attribute) -> bool:
    return isinstance(ty.present(attribute.type), ty.Piece | ty.Space)


def _has_ends(table: Table) -> bool:
    """Whether a number may lie past its outer bands."""
    return any(isinstance(axis.key.type, ty.Number) and axis.headings[-1].test for axis in table.axes)


def _expressions(root: object) -> list[ex.Expression]:
    return [node for node in walk(root) if isinstance(node, ex.Expression)]


@frozen(eq=False)
class Effects:
    """`is_unseen` is for code that runs in an apparent game, where reading a hidden attribute fails."""

    ruleset: Ruleset
    is_unseen: Callable[[ex.Read], bool] | None = None
    _can_fail: dict[str, bool] = Factory(dict)
    _numbers: dict[object, int] = Factory(dict)
    _efforts: dict[str, int] = Factory(dict)

    @cached_property
    def footprints(self) -> Footprints:
        return Footprints.within(self.ruleset)

    def apparent(self, is_unseen: Callable[[ex.Read], bool]) -> Effects:
        return Effects(self.ruleset, is_unseen, {}, self._numbers)

    def number_of(self, node: object) -> int:
        """One that only equal nodes share."""
        return self._numbers.setdefault(node, len(self._numbers) + 1)

    def may_ask(self, node: object) -> bool:
        return bool(self.ruleset.facts) and self.footprints.of(node).asks

    def may_fail(self, node: object) -> bool:
        """Whether evaluating `node` could meet a gap or a conflict, or divide by 0."""
        return any(map(self._fails, _expressions(node)))

    def may_stop(self, node: object) -> bool:
        return self.may_ask(node) or self.may_fail(node)

    def is_pure(self, node: object, *, may_explain: bool = False) -> bool:
        """Whether `node` can be evaluated at any time: it cannot ask, roll, fail or add to an explanation."""
        return all(self._is_pure(part, may_explain) for part in _expressions(node))

    def _is_pure(self, node: ex.Expression, may_explain: bool) -> bool:
        match node:
            case ex.Consult(source="value"):
                value = self.ruleset.values[node.name]
                return bool(value.default and not value.cases and self.is_pure(value.default, may_explain=may_explain))
            case ex.Consult(source="table"):
                table = self.ruleset.tables[node.name]
                return may_explain and not _has_ends(table) and self.is_pure(table.cells, may_explain=True)
            case ex.Consult() | ex.Require() | ex.Roll() | ex.Handle() | ex.CountDice() | ex.Arithmetic(operator="/"):
                return False
            case ex.Read():
                return not self._fails(node)
            case ex.Constant() | ex.Variable() | ex.Narrow() | ex.Fit() | ex.ByKind() | ex.Round():
                return True
            case ex.Compare() | ex.Present() | ex.Contains() | ex.Not() | ex.Logic() | ex.Landmark():
                return True
            case ex.Query() | ex.Quantified() | ex.Collect() | ex.Arithmetic() | ex.Apply() | ex.Routes():
                return not self._fails(node)
        assert_never(node)

    def _fails(self, node: ex.Expression) -> bool:
        match node:
            case ex.Consult():
                if node.source == "fact":
                    return self.may_fail(self.ruleset.facts[node.name].formulas)
                return self._declaration_fails(node.name)
            case ex.Routes():
                return self._declaration_fails(node.way)
            case ex.Arithmetic():
                return node.operator == "/" and not number_of(node.right)
            case ex.Apply():
                return BUILT_INS[node.function].can_fail
            case ex.Require():  # only after a change, which no condition makes
                return False
            case ex.Read():
                return bool(self.is_unseen and self.is_unseen(node))
            case ex.Constant() | ex.Variable() | ex.Narrow() | ex.Fit() | ex.ByKind() | ex.Round():
                return False
            case ex.Compare() | ex.Present() | ex.Contains() | ex.Not() | ex.Logic() | ex.Landmark():
                return False
            case ex.Query() | ex.Quantified() | ex.Collect() | ex.Roll() | ex.Handle() | ex.CountDice():
                return False
        assert_never(node)

    def _declaration_fails(self, name: str) -> bool:
        if name not in self._can_fail:
            if table := self.ruleset.tables.get(name):
                self._can_fail[name] = _has_ends(table) or self.may_fail(table.cells)
            elif way := self.ruleset.events.get(name):
                self._can_fail[name] = self.may_fail((way.bans, way.stops)) or self._declaration_fails(cost_of(name))
            else:
                value = self.ruleset.values[name]
                stages = [STAGES[case.outcome.operator] for case in value.cases if isinstance(case.outcome, Adjust)]
                is_open = not value.default or stages.count("base") > 1 or stages.count("round") > 1
                self._can_fail[name] = is_open or self.may_fail((value.default, value.cases))
        return self._can_fail[name]

    def effort(self, node: object) -> int:
        """A rough measure of the work of evaluating `node`, by which to order tests."""
        total = 0
        for part in _expressions(node):
            if isinstance(part, ex.Consult):
                if part.name not in self._efforts:
                    self._efforts[part.name] = self.effort(self.ruleset.consulted(part.name))
                total += self._efforts[part.name]
            is_geometry = isinstance(part, ex.Apply) and bool(BUILT_INS[part.function].needs)
            total += 1000 if isinstance(part, ex.Routes) else 30 if is_geometry or isinstance(part, ex.Query) else 1
        return total

    def has_one_type(self, attribute: str | None) -> bool:
        """An index goes by the attribute's name, whichever kinds have it."""
        return len({ty.present(each.type) for each in self.ruleset.attributes if each.name == attribute}) == 1

    @cached_property
    def bases(self) -> list[str]:
        return list(dict.fromkeys(each.name for each in self.ruleset.attributes if each.type == ty.Base()))

    @cached_property
    def statements(self) -> list[st.Statement]:
        bodies = [(event.body, event.reactions) for event in self.ruleset.events.values()]
        return [node for node in walk([bodies, list(self.ruleset.tracks.values())]) if isinstance(node, st.Statement)]

    @cached_property
    def statement_classes(self) -> set[type]:
        return {type(node) for node in self.statements}

    @cached_property
    def temporary(self) -> list[str]:
        """The attributes that are changed for a time."""
        changes = (node for node in self.statements if isinstance(node, st.Change) and node.duration)
        return list(dict.fromkeys(change.attribute.name for change in changes))

    @cached_property
    def indirect(self) -> set[str]:
        """The attributes whose changes may meet a timer or be held back, and so cannot be plain assignments."""
        together = self.footprints.of([node for node in self.statements if isinstance(node, st.Simultaneously)])
        return {*self.temporary, *(name for name, _ in together.writes)}
