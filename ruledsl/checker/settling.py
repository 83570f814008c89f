"""Works out values that rules always adjust alike, for what must be fixed before the game starts, such as a default."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model.cases import STAGES, Adjust
from ruledsl.model.constants import fold, number_of
from ruledsl.model.ruleset import Value
from ruledsl.model.walk import find


def settled(node: object, values: Mapping[str, Value]) -> dict[str, Value]:
    """The values that `node` rests on, for `fold`. One whose rules give a fixed result has that in their place."""
    found: dict[str, Value] = {}

    def visit(part: object) -> None:
        for use in find(part, ex.Consult):
            if use.name not in found and (value := values.get(use.name)):
                found[use.name] = value
                visit((value.default, value.cases))
                if value.cases and (result := _result(value, found)):
                    found[use.name] = evolve(value, default=result, cases=())

    visit(node)
    return found


def _result(value: Value, values: Mapping[str, Value]) -> ex.Constant | None:
    """None if it depends on the game, or if two rules conflict."""
    if any(case.condition for case in value.cases):
        return None
    holds: dict[int, bool] = {}

    def holds_at(index: int) -> bool:
        if index not in holds:
            holds[index] = not any(map(holds_at, value.cases[index].beaten_by))
        return holds[index]

    def at(stage: str) -> list[Adjust]:
        outcomes = (case.outcome for index, case in enumerate(value.cases) if holds_at(index))
        return [each for each in outcomes if isinstance(each, Adjust) and STAGES[each.operator] == stage]

    def agreed(*results: ex.Expression | None) -> ex.Constant | None:
        folded = [fold(each, values) if each else None for each in results]
        return folded[0] if all(folded) and len({each.value for each in folded if each}) == 1 else None

    bases = [each.operand for each in at("base")]
    result = agreed(*bases) if bases else agreed(value.default)
    for each in (*at("add"), *at("multiply")):
        result = result and fold(ex.Arithmetic(value.type, result, each.operator[0], each.operand), values)
    for each in (*at("floor"), *at("ceiling")):
        limit, cap = fold(each.operand, values), max if each.operator == "at least" else min
        result = result and limit and cap(result, limit, key=lambda fixed: number_of(fixed) or 0)
    steps = [(each.operator, each.operand) for each in at("round") if isinstance(each.operand, ex.Constant)]
    return agreed(*(ex.Round(value.type, result, *each) for each in steps)) if result and steps else result
