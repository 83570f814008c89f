"""Works out what a result depends on, so that it can be kept until that changes.

    some ship whose location is next and whose fleet is not mover's fleet

With `mover` known and `next` not, this reads the `location` and `fleet` of ships, and has the key `mover's fleet`. So
one result serves all the movers of a fleet.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from attrs import Factory, define, evolve

from ruledsl.ir import nodes as ir
from ruledsl.ir.lowering.scope import Lower, Scope
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.builtins import BUILT_INS
from ruledsl.model.ruleset import Parameter
from ruledsl.model.walk import children, walk
from ruledsl.runtime.keeping import _PIECES, _Keeping

_FEW = (
    ty.YesNo | ty.Enumeration | ty.Number
)  # a key of one of these types has few values, and means the same in any game
_MANY = ty.Piece | ty.Space | ty.Edge | ty.Point


def free_names(node: object) -> set[str]:
    """The variables that `node` uses and does not itself bind."""
    used, bound = set[str](), set[str]()
    for part in walk(node):
        if isinstance(part, ex.Variable):
            used.add(part.name)
        elif isinstance(part, ex.Query | ex.Collect):
            bound.add(part.variable.name)
        elif isinstance(part, ex.ByKind):
            bound.update(variable.name for variable, _ in part.readings)
    return used - bound


def is_safe(scope: Scope, node: object) -> bool:
    """Whether `node` can be evaluated before, or without, the tests that stand round it."""
    is_required = any(isinstance(part, ex.Require) for part in walk(node))
    return not is_required and not scope.effects.may_stop(node)


def is_known(scope: Scope, node: ex.Expression) -> bool:
    return free_names(node) <= scope.variables.keys() and is_safe(scope, node)


def entering(
    lower: Lower, scope: Scope, parameters: Sequence[Parameter], arguments: Iterable[ex.Expression]
) -> tuple[Scope, list[ex.Expression]]:
    """The scope within a declaration, which has the arguments that are known, and the others."""
    variables, others = {}, []
    for parameter, argument in zip(parameters, arguments, strict=False):
        is_there = isinstance(parameter.type, ty.Maybe) or not isinstance(argument.type, ty.Maybe)
        if is_there and isinstance(ty.present(argument.type), _FEW | _MANY) and is_known(scope, argument):
            variables[parameter.name] = lower(scope, argument)
        else:
            others.append(argument)
    return evolve(scope, variables=variables), others


@define
class Dependence:
    """It is `fleeting` if it depends on pieces, or has a key with many values. It cannot be kept if it `is_open`."""

    lower: Lower
    keys: dict[ir.Expression, None] = Factory(dict)
    reads: set[str] = Factory(set)
    is_fleeting: bool = False
    is_open: bool = False
    _seen: set[object] = Factory(set)

    def add(self, scope: Scope, *nodes: object) -> Dependence:
        """Only the variables of `scope` are known. The result is for every value of the others."""
        for node in (child for each in nodes for child in (each if isinstance(each, tuple) else (each,)) if child):
            if isinstance(node, ex.Constant | ex.Landmark):
                continue
            if isinstance(node, ex.Expression) and self._is_key(scope, node):
                self.keys[self.lower(scope, node)] = None
                self.is_fleeting |= isinstance(ty.present(node.type), _MANY)
            else:
                self._add_parts(scope, node)
        return self

    def _is_key(self, scope: Scope, node: ex.Expression) -> bool:
        is_stored_set = isinstance(node, ex.Read) and isinstance(node.type, ty.Several)
        return (is_stored_set or isinstance(ty.present(node.type), _FEW | _MANY)) and is_known(scope, node)

    def _add_parts(self, scope: Scope, node: object) -> None:
        ruleset = scope.ruleset
        match node:
            case ex.Variable():
                self.is_open |= node.name in scope.variables
            case ex.Consult(source="value" | "table"):
                declared = ruleset.consulted(node.name)
                self.add(scope, node.shifts)
                self._enter(scope, node.name, declared.parameters, node.arguments, declared)
            case ex.Routes():
                way = ruleset.events[node.way]
                self.add(scope, node.start, node.budget)
                self._enter(scope, way.name, way.parameters, node.arguments, way.step_rules(ruleset.values))
            case Parameter():
                pass
            case _:
                self._add_own(node)
                self.add(scope, *children(node))

    def _enter(
        self, scope: Scope, name: str, parameters: Sequence[Parameter], given: Iterable[ex.Expression], body: object
    ) -> None:
        inner, others = entering(self.lower, scope, parameters, given)
        self.add(scope, *others)
        if (use := (name, *inner.variables.items())) not in self._seen:
            self._seen.add(use)
            self.add(inner, *children(body))

    def _add_own(self, node: object) -> None:
        match node:
            case ex.Read():
                self.reads.add(node.attribute.name)
                self.is_fleeting |= bool(ty.kinds_in(node.subject.type) or ty.kinds_in(node.type))
            case ex.Query(source=None):
                self.is_fleeting |= isinstance(node.variable.type, ty.Piece)
            case ex.Consult():
                self.is_open = True
            case ex.Apply() if reads := BUILT_INS[node.function].reads:
                self.is_fleeting = True
                self.is_open |= "past" in reads
                self.keys.update({ir.Member(ir.GAME, "winners"): None} if "winners" in reads else {})

    def kept(self, name: str | int, work_out: ir.Lambda | ir.Reference, *, is_own: bool = False) -> ir.Call:
        """The result, worked out only if it has not been. If it `is_own`, no copy of the game shares it."""
        reads: list[ir.Expression] = [ir.Symbol("slot", each) for each in sorted(self.reads)]
        reads += [ir.Const(_PIECES)] * (self.is_fleeting or is_own)
        key = ir.tuple_of(ir.Const(name), *self.keys) if self.keys else ir.Const(name)
        return ir.call(_Keeping._recall, ir.tuple_of(*reads), key, work_out)
