"""Checks `always` properties. Their `for each` and `if` lines become plain conditions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve

from ruledsl.checker import wording
from ruledsl.checker.cases import with_actor
from ruledsl.checker.conversion import condition
from ruledsl.checker.expressions import outermost
from ruledsl.checker.rule_index import actions_named
from ruledsl.checker.scope import Scope
from ruledsl.checker.selections import select
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Problem, Span
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.examples import Claim, Property
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import lines


def check_property(symbols: Symbols, node: dc.Always) -> Property:
    claims: list[Claim] = []
    for line in node.body:
        with symbols.report.recover():
            if not isinstance(line, lines.AfterClaim):
                claims += [Claim(*found) for found in _conditions(outermost(symbols), [line])]
                continue
            for action in actions_named(symbols, line.actions):
                scope = evolve(outermost(symbols).with_parameters(action.parameters), may_look_back=True)
                scope, is_actor = with_actor(scope, action, line.actions)
                claims += [
                    Claim(_implied(is_actor, test), span, action.name) for test, span in _conditions(scope, line.body)
                ]
    for claim in claims:
        if claim.after is None and symbols.footprints.of(claim.condition).asks:
            hint = "Put it under `after some action:`, where it uses the answers that the action was given."
            symbols.report.error("misplaced", "A position alone cannot answer a fact.", claim.span, hint)
    return Property(node.name.text, tuple(claims), wording.notes(symbols, node.notes))


def _conditions(scope: Scope, nodes: Sequence[lines.Claim]) -> Iterator[tuple[ex.Expression, Span]]:
    for node in nodes:
        with scope.symbols.report.recover():
            match node:
                case lines.AfterClaim():
                    raise Problem("misplaced", "`after` goes directly under `always`.", node.span, "Move it up.")
                case lines.EachClaim():
                    query, inner = select(scope, node.selection, named=True)
                    for test, span in _conditions(inner, node.body):
                        yield ex.Quantified(ty.YES_NO, "every", query, test), span
                case lines.IfClaim():
                    premise = condition(scope, node.condition)
                    for test, span in _conditions(scope.assuming(premise), node.body):
                        yield _implied(premise, test), span
                case _:
                    yield condition(scope, node), node.span


def _implied(premise: ex.Expression | None, test: ex.Expression) -> ex.Expression:
    return ex.Logic(ty.YES_NO, "or", (ex.Not(ty.YES_NO, premise), test)) if premise else test
