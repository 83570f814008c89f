"""Lowers the choices that a secret may narrow, so that an apparent game can list them again."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.ir import nodes as ir
from ruledsl.ir.disclosure import Disclosure
from ruledsl.ir.doubt import Doubt, Doubts
from ruledsl.ir.lowering.dependence import free_names
from ruledsl.ir.lowering.expressions import value
from ruledsl.ir.lowering.scope import Scope
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.ruleset import END_TURN
from ruledsl.model.walk import find
from ruledsl.runtime.guessing import _Guessing
from ruledsl.runtime.questions import _Questions


def doubted_choices(disclosure: Disclosure) -> tuple[ex.Query, ...]:
    """A choice of pieces is none of these: it offers the hidden ones blind."""
    doubts, steps = Doubts(disclosure), disclosure.effects.statements if disclosure.lines else ()
    queries = (each.query for each in steps if isinstance(each, st.Pick) and each.chooser)
    others = (each for each in queries if not ty.kinds_in(each.type))
    return tuple(dict.fromkeys(each for each in others if Doubt.MORE in doubts.of(each, doubts.nothing_known)))


def _given(query: ex.Query) -> list[ex.Variable]:
    free = free_names(query)
    return list({each.name: each for each in find(query, ex.Variable) if each.name in free}.values())


def choice(scope: Scope, chooser: ex.Expression, query: ex.Query, options: ir.Expression) -> ir.Call:
    """Asks `chooser` for one of the `options`, which come from `query`."""
    asked = value(scope, chooser), options, scope.cited
    if query not in scope.doubted:
        return ir.call(_Questions._choose, *asked)
    listing = ir.Reference(ir.Key("choice", number=scope.doubted.index(query)))
    return ir.call(_Guessing._choose_in_doubt, *asked, listing, *scope.arguments(_given(query)))


def choice_functions(outer: Scope) -> Iterator[ir.Function]:
    for number, query in enumerate(outer.doubted):
        scope, parameters = outer.enter(END_TURN, _given(query))
        body = (ir.Exit("return", value(scope, query)),)
        yield ir.Function(ir.Key("choice", number=number), "apparent choice", END_TURN, parameters, query.type, body)
