"""Lowers the `hide` lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.lowering.expressions import condition
from ruledsl.ir.lowering.scope import Scope
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.cases import Case, Hide
from ruledsl.runtime.secrets import _Secret, _Secrets


def secret_functions(outer: Scope, lines: Sequence[tuple[Case, Hide]]) -> Iterator[ir.Function]:
    given = ir.Local("piece", "piece"), ir.Local("viewer", "any")
    body: list[ir.Statement] = []
    for index, (case, hide) in enumerate(lines):
        viewers, key = hide.viewers, ir.Key("hides", number=index)
        scope, parameters = outer.enter(case.rule, (hide.piece, viewers.variable))
        is_viewer = (
            ex.Contains(ty.YES_NO, viewers, viewers.variable) if viewers.source or viewers.rank else viewers.condition
        )
        test = (ir.Exit("return", condition(scope, ex.joined("and", is_viewer, case.condition))),)
        yield ir.Function(key, f"{case.rule} hides", case.rule, parameters, ty.YES_NO, test, quotes_rule=True)
        is_site = isinstance(hide.piece.type, ty.Site)  # the rules know one by its label
        pairs = zip(given, (ty.Piece((hide.piece.name,)), viewers.variable.type), strict=True)
        fits = (ir.IsKind(each, wanted) for each, wanted in pairs if isinstance(wanted, ty.Piece))
        holds = ir.call(key, ir.Member(given[0], "id") if is_site else given[0], given[1])
        slots = ir.tuple_of(*(ir.Symbol("slot", name) for name in hide.attributes))
        secret = ir.call(_Secret, slots, **({"disguise": ir.Const(hide.piece.name)} if hide.all_but else {}))
        body += logic.when(logic.joined("and", *fits, holds), ir.Exit("yield", secret))
    if lines:
        yield ir.Function(
            _Secrets._secrets, "secrets", lines[0][0].rule, given, ir.Of("iterator", "secret"), tuple(body)
        )
