"""Lowers the question whether any route leads to some sort of place.

One search, backwards from all such places, answers it for every start, and is kept for all movers that the rules cannot
tell apart. Any other use of routes searches forwards from its own start.
"""

from __future__ import annotations

from attrs import evolve

from ruledsl.ir import nodes as ir
from ruledsl.ir.lowering import queries
from ruledsl.ir.lowering.dependence import Dependence, free_names, is_known
from ruledsl.ir.lowering.inversion import Inverter, union
from ruledsl.ir.lowering.scope import Lower, Scope
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.walk import rewritten
from ruledsl.runtime.routes import _Ways


def leads_anywhere(lower: Lower, scope: Scope, node: ex.Quantified) -> ir.Expression | None:
    """None unless `node` asks just that, and nothing in it can ask or fail, since the search tries other steps."""
    query, routes, board = node.query, node.query.source, scope.ruleset.board
    if not (isinstance(routes, ex.Routes) and routes.with_start and board) or query.rank or node.quantifier == "every":
        return None
    end = ex.Apply(board.space, "end of route", (query.variable,))
    goal = ex.Variable(board.space, f"{query.variable.name}'s end", "goal")
    test = rewritten(ex.joined("and", query.condition, node.test), lambda each: goal if each == end else each)
    given = [*routes.arguments, *([routes.budget] if routes.budget else [])]
    is_simple = all(is_known(scope, each) and not isinstance(each.type, ty.Maybe) for each in given)
    if not is_simple or query.variable.name in free_names(test) or scope.effects.may_stop(node):
        return None
    of_goals = Dependence(lower).add(scope, test)
    whole = Dependence(lower).add(scope, evolve(routes, start=goal), test)
    if whole.is_open:
        return None
    if (found := Inverter(lower).spaces(scope, test, goal.name) if test else None) and found.is_exact:
        goals: ir.Expression = union([found.code])
    else:
        goals = queries.select(lower, scope, ex.Query(ty.Several(goal.type), goal, None, test))
    budget = lower(scope, routes.budget) if routes.budget else ir.NONE
    goals = goals if of_goals.is_fleeting else of_goals.kept(_name(scope, (test,)), ir.Lambda(goals))
    origins = ir.call(_Ways._origins, ir.Const(routes.way), goals, budget, *(lower(scope, e) for e in routes.arguments))
    kept = whole.kept(_name(scope, (routes.way, routes.arguments, routes.budget, test)), ir.Lambda(origins))
    return ir.Compare(lower(scope, routes.start), "in", kept)


def _name(scope: Scope, question: tuple[object, ...]) -> int:
    """Equal keys of a result merge. So a question that is given anything but distinct variables, as within an inlined
    value, may have keys of its own, and shares its results with no other."""
    given = [scope.variables[name] for name in sorted(free_names(question) & scope.variables.keys())]
    is_plain = all(isinstance(each, ir.Local) for each in given) and len(set(given)) == len(given)
    return scope.effects.number_of((question, () if is_plain else tuple(given)))
