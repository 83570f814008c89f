"""Where a piece of the model is being lowered, and a lowered value that may be absent."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from attrs import Factory, evolve, frozen

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.effects import Effects
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Parameter, Ruleset
from ruledsl.prose.phrasebook import Phrasebook


@frozen
class Guarded:
    """`value` may be evaluated where all of `guards` hold. Elsewhere it is absent."""

    value: ir.Expression
    guards: tuple[ir.Expression, ...] = ()

    @property
    def is_there(self) -> ir.Expression:
        return logic.joined("and", *self.guards)

    def otherwise(self, absent: ir.Expression = ir.NONE) -> ir.Expression:
        return logic.conditional(self.is_there, self.value, absent) if self.guards else self.value


@frozen
class Working:
    """How a number is made up: the code for its `_Formula`, and for the values that fill that in, outermost first."""

    formula: ir.Expression
    captured: tuple[ir.Expression, ...]


def guards_of(*operands: Guarded) -> tuple[ir.Expression, ...]:
    return tuple(dict.fromkeys(guard for operand in operands for guard in operand.guards))


def variables_of(parameters: Iterable[Parameter]) -> tuple[ex.Variable, ...]:
    return tuple(parameter.variable for parameter in parameters)


@frozen
class Scope:
    """`rule` is the one that is cited for what happens here. `doubted` has the choices that a secret may narrow.

    Code that `explains` logs its workings. `rolled` names the variables that hold dice, and `workings` those that
    hold a sum."""

    effects: Effects
    phrases: Phrasebook
    rule: str = ""
    variables: Mapping[str, ir.Expression] = Factory(dict)
    doubted: tuple[st.Choose | st.Pick | st.Offer, ...] = ()
    explains: bool = False
    rolled: frozenset[str] = frozenset()
    workings: Mapping[str, Working] = Factory(dict)

    @property
    def ruleset(self) -> Ruleset:
        return self.effects.ruleset

    @property
    def cited(self) -> ir.Const:
        return ir.Const(self.rule)

    @property
    def graph(self) -> ir.Expression:
        """The spaces of the game's map. With no maps, every game has the whole board."""
        return ir.Member(ir.GAME, "_graph") if self.ruleset.maps else ir.domain(ty.Space())

    def does(self, statement: type) -> bool:
        """Whether the ruleset has such a statement anywhere."""
        return statement in self.effects.statement_classes

    def citing(self, rule: str) -> Scope:
        return evolve(self, rule=rule)

    def enter(self, rule: str, parameters: Iterable[ex.Variable]) -> tuple[Scope, tuple[ir.Local, ...]]:
        """The scope of a new function, and its parameters."""
        own = {each.name: ir.Local(each.noun or each.name, each.type) for each in parameters}
        return evolve(self, rule=rule, variables=own, rolled=frozenset(), workings={}), tuple(own.values())

    def bind(self, variable: ex.Variable) -> tuple[Scope, ir.Local]:
        local = ir.Local(variable.noun or variable.name, variable.type)
        return self.alias(variable, local), local

    def alias(self, variable: ex.Variable, value: ir.Expression) -> Scope:
        variables = {**self.variables, variable.name: value}
        if variable.name not in self.variables:
            return evolve(self, variables=variables)
        workings = {name: each for name, each in self.workings.items() if name != variable.name}
        return evolve(self, variables=variables, rolled=self.rolled - {variable.name}, workings=workings)

    def arguments(self, variables: Iterable[ex.Variable]) -> tuple[ir.Expression, ...]:
        return tuple(self.variables[each.name] for each in variables)


Lower = Callable[[Scope, ex.Expression], ir.Expression]  # for the modules that `expressions.py` itself uses
