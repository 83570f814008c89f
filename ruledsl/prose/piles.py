"""Words the order of an ordered kind. The number that keeps it is bookkeeping, and is never printed."""

from __future__ import annotations

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import PILE_ORDER
from ruledsl.prose import selections, sums
from ruledsl.prose.clauses import Clause, clause
from ruledsl.prose.draft import Noun, PronounBarrier, say
from ruledsl.prose.scope import Scope, unwrapped


def is_order(attribute: ex.Attribute) -> bool:
    return attribute.name == PILE_ORDER and attribute.type == ty.WHOLE


def put(piece: Noun, *, on_top: bool) -> Clause:
    return clause(piece, "is", "put on top of its pile" if on_top else "put at the bottom of its pile")


def top(scope: Scope, node: ex.Apply) -> Noun:
    count, pile = node.arguments[0], unwrapped(node.arguments[1])
    is_one = number_of(count) == 1
    things = scope.kind_noun(ty.single(pile.type), many=not is_one)
    whole = say("{} {}", "among" if isinstance(pile, ex.Query) else "of", scope.noun(pile))
    if is_one:
        return Noun(say("the top {} {}{}", things, whole, PronounBarrier()), heavy=True)
    if number_of(count) is None:
        return Noun(say("as many of the top {} {} as {}", things, whole, sums.operand(scope, count)), True, True)
    return Noun(say("the top {} {} {}", scope.noun(count), things, whole), True, True)


def first(scope: Scope, node: ex.Apply) -> Noun:
    whole = unwrapped(node.arguments[0])
    if isinstance(whole, ex.Apply) and whole.function == "top" and number_of(whole.arguments[0]) == 1:
        return top(scope, whole)
    if isinstance(whole, ex.Query):
        return selections.select(scope, whole).noun("the first")
    return Noun(say("the first of {}", scope.noun(whole)), heavy=True)
