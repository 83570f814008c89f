"""Lowers a sum, or a test of dice, so that the action's log gets the numbers that went into it.

    if test - penalty < unit's nerve      becomes      if self._worked(_TEST, (amount := test - penalty) < unit.nerve,
                                                                       amount, test, penalty, unit.nerve, unit)

`_TEST` is a constant with the shape of the formula. Each part is evaluated once and in its usual order, so play is the
same with these notes as without them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from attrs import evolve, frozen

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.lowering.scope import Guarded, Scope, Working, guards_of
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Value
from ruledsl.prose.scope import unwrapped
from ruledsl.runtime.workings import _Formula, _Workings

LowerGuarded = Callable[[Scope, ex.Expression], Guarded]
_MAX_CAPTURED = 24  # a named result with more parts than this counts as one number
_MAX_DEPTH = 2  # of values that are spelled out within each other


def has_dice(scope: Scope, node: ex.Expression) -> bool:
    """Whether it is a roll, or is worked out from one. A number of successes is not."""
    match node := unwrapped(node):
        case ex.Roll() | ex.Handle():
            return True
        case ex.Variable():
            return node.name in scope.rolled
        case ex.Consult(source="value"):
            return scope.effects.footprints.of(evolve(node, arguments=())).rolls
        case ex.Apply(function="total" | "highest" | "lowest") | ex.Arithmetic() | ex.Round():
            return any(has_dice(scope, each) for each in ex.strict_operands(node))
    return False


def of_dice(lower: LowerGuarded, scope: Scope, node: ex.Expression) -> Guarded | None:
    """A comparison, a count or a look-up that reads dice. None for anything else."""
    parts: Sequence[ex.Expression]
    match node:
        case ex.Compare() if has_dice(scope, node.left) or has_dice(scope, node.right):
            sort, name, parts = "test", node.operator, (node.left, node.right)
        case ex.CountDice() if has_dice(scope, node.pool):
            sort, name, parts = "count", node.operator, (node.pool, node.other)
        case ex.Consult(source="table") if any(has_dice(scope, each) for each in node.arguments):
            declared = scope.ruleset.tables[node.name].parameters
            if isinstance(node.type, ty.Maybe) or any(isinstance(each.type, ty.Maybe) for each in declared):
                return None
            sort, name, parts = "table", node.name, node.arguments
        case _:
            return None
    code, workings = _Builder(lower).applied(scope, node, parts)
    return _noted(scope, sort, name, code, workings)


def of_rank(lower: LowerGuarded, scope: Scope, query: ex.Query) -> ir.Expression | None:
    """The roll by which one of several pieces is selected."""
    rank = query.rank
    if not (rank and scope.explains and isinstance(query.variable.type, ty.Piece) and has_dice(scope, rank)):
        return None
    code, working = _Builder(lower).part(scope, rank)
    own = Working(_formula("piece", query.variable.name), (scope.variables[query.variable.name],))
    return _noted(scope, "rank", query.extreme or "", code, [working, own]).otherwise()


def of_amount(lower: LowerGuarded, scope: Scope, node: ex.Expression, attribute: ex.Attribute) -> ir.Expression:
    """A number that `attribute` is about to be changed by, or set to."""
    if not (scope.explains and _is_sum(scope, node)):
        return lower(scope, node).otherwise()
    code, working = _Builder(lower).part(scope, node)
    return _noted(scope, "sum", attribute.name, code, [working]).otherwise()


def named(lower: LowerGuarded, scope: Scope, variable: ex.Variable, node: ex.Expression) -> tuple[Scope, ir.Assign]:
    """A `let` or a `roll`, and a scope for what follows, which knows how the value was made up."""
    inner, local = scope.bind(variable)
    workings, rolled = dict(inner.workings), inner.rolled | ({variable.name} if has_dice(scope, node) else set())
    if scope.explains and _is_sum(scope, node):
        code, working = _Builder(lower, is_kept=True, dice=variable.name).part(scope, node)
        if not code.guards and len(working.captured) <= _MAX_CAPTURED:
            workings[variable.name] = working
    else:
        code = lower(scope, node)
    return evolve(inner, rolled=rolled, workings=workings), ir.Assign(local, code.otherwise(), declares=True)


def _noted(scope: Scope, sort: str, name: str, code: Guarded, parts: Sequence[Working]) -> Guarded:
    shape = ir.Fixed(f"{sort} in {scope.rule}", _formula(sort, name, parts=parts))
    captured = (each for part in parts for each in part.captured)
    return Guarded(ir.call(_Workings._worked, scope.cited, shape, code.value, *captured), code.guards)


def _formula(sort: str, name: str, type: ty.Type | None = None, parts: Sequence[Working] = ()) -> ir.Expression:
    keywords: dict[str, ir.Expression] = {"parts": ir.tuple_of(*(each.formula for each in parts))} if parts else {}
    if isinstance(type, ty.Number) and type.percent:
        keywords["is_percent"] = ir.TRUE
    elif isinstance(type, ty.Number | ty.Distance):
        keywords["domain"] = ir.domain(ty.without_bounds(type))
    return ir.call(_Formula, ir.Const(sort), ir.Const(name), **keywords)


def _operation(node: ex.Expression) -> tuple[str, tuple[ex.Expression, ...]] | None:
    match node:
        case ex.Arithmetic():
            return node.operator, (node.left, node.right)
        case ex.Round(stated=True):
            return node.direction, (node.subject,)
        case ex.Fit() if isinstance(node.type, ty.Number):
            return "within", (node.subject,)
        case ex.Apply(function="highest" | "lowest") if node.arguments[1:]:
            return node.function, node.arguments
    return None


def _spelled_out(scope: Scope, node: ex.Expression) -> Value | None:
    """The value that `node` consults, if that is only a name for a sum."""
    if not (isinstance(node, ex.Consult) and node.source == "value"):
        return None
    value = scope.ruleset.values[node.name]
    is_direct = all(isinstance(e, ex.Variable) and not isinstance(e.type, ty.Maybe) for e in node.arguments)
    is_free = isinstance(value.type, ty.Number) and value.type == ty.without_bounds(value.type)
    is_sum = (
        not value.cases and isinstance(value.default, ex.Arithmetic | ex.Round) and value.default.type == value.type
    )
    has_same_types = all(a.type == p.type for a, p in zip(node.arguments, value.parameters, strict=True))
    return value if node.arguments and is_direct and is_free and is_sum and has_same_types else None


def _is_sum(scope: Scope, node: ex.Expression) -> bool:
    if isinstance(node, ex.Fit):
        return _is_sum(scope, node.subject)
    is_named = isinstance(node, ex.Variable) and node.name in scope.workings
    return isinstance(node.type, ty.Number) and bool(is_named or _operation(node) or _spelled_out(scope, node))


@frozen
class _Builder:
    """A working that `is_kept` is used by later steps, when attributes may have changed. `dice` names its roll."""

    lower: LowerGuarded
    is_kept: bool = False
    dice: str = ""
    depth: int = 0

    def part(self, scope: Scope, node: ex.Expression) -> tuple[Guarded, Working]:
        inner, parts = unwrapped(node), list[Working]()
        if isinstance(node, ex.Variable) and node.name in scope.workings:
            return self.lower(scope, node), scope.workings[node.name]
        if self.depth < _MAX_DEPTH and (value := _spelled_out(scope, node)):
            assert isinstance(node, ex.Consult) and value.default
            pairs = zip(value.parameters, node.arguments, strict=True)
            given = {each.name: self.lower(scope, argument).value for each, argument in pairs}
            own = evolve(scope, rule=value.name, variables=given, rolled=frozenset(), workings={})
            return evolve(self, depth=self.depth + 1).part(own, value.default)
        if operation := _operation(node):
            (code, parts), sort, name = self.applied(scope, node, operation[1]), operation[0], ""
        else:
            code, (sort, name) = self.lower(scope, node), self._label(scope, inner)
        amount = code.value
        if not isinstance(amount, ir.Const) and (self.is_kept or not logic.is_path(amount)):
            amount = ir.Local(name or "amount", "any")
            code = evolve(code, value=ir.Bind(amount, code.value))
        if owner := _owner(scope, inner):
            parts = [owner]
        captured = (amount, *(each for part in parts for each in part.captured))
        return code, Working(_formula(sort, name, ty.present(node.type), parts), captured)

    def applied(
        self, scope: Scope, node: ex.Expression, operands: Sequence[ex.Expression]
    ) -> tuple[Guarded, list[Working]]:
        """`node`, lowered as ever but for its operands, whose values are captured."""
        lowered = [self.part(scope, each) for each in operands]
        given: list[ex.Expression] = []
        for at, (operand, (code, _)) in enumerate(zip(operands, lowered, strict=True)):
            stand_in = ex.Variable(ty.present(operand.type), f"operand {at} of a working")
            scope = scope.alias(stand_in, code.value)
            given.append(operand if isinstance(operand, ex.Constant) else stand_in)
        result = self.lower(scope, _with_operands(node, given))
        return Guarded(result.value, guards_of(*(code for code, _ in lowered), result)), [e for _, e in lowered]

    def _label(self, scope: Scope, node: ex.Expression) -> tuple[str, str]:
        if has_dice(scope, node):
            read = node.arguments[0] if isinstance(node, ex.Apply) else node
            return "dice", read.name if isinstance(read, ex.Variable) else self.dice
        match node:
            case ex.Read():
                return "attribute", node.attribute.name
            case ex.Consult():
                column = scope.phrases.columns.get(node.name)
                return ("attribute", column) if column else ("value", node.name)
            case ex.Variable() if node.noun is None:
                return "name", node.name
            case ex.Apply(function="distance" | "gap"):
                return "name", node.function
        return "number", ""


def _owner(scope: Scope, node: ex.Expression) -> Working | None:
    """The piece whose attribute this is, if the rule has a name for it."""
    subject = unwrapped(node.subject) if isinstance(node, ex.Read) else None
    if not (isinstance(subject, ex.Variable) and isinstance(ty.present(subject.type), ty.Piece)):
        return None
    code = scope.variables[subject.name]
    return Working(_formula("piece", ""), (code,)) if isinstance(code, ir.Local) else None


def _with_operands(node: ex.Expression, given: Sequence[ex.Expression]) -> ex.Expression:
    match node:
        case ex.Arithmetic() | ex.Compare():
            return evolve(node, type=ty.present(node.type), left=given[0], right=given[1])
        case ex.CountDice():
            return evolve(node, pool=given[0], other=given[1])
        case ex.Round() | ex.Fit():
            return evolve(node, type=ty.present(node.type), subject=given[0])
    assert isinstance(node, ex.Apply | ex.Consult)
    return evolve(node, type=ty.present(node.type), arguments=tuple(given))
