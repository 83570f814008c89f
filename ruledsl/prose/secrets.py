"""Writes the lines of a rule that hide information from a player."""

from __future__ import annotations

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import PILE_ORDER
from ruledsl.prose import attributes, bans, selections
from ruledsl.prose.draft import Draft, Line, owned, say, series
from ruledsl.prose.scope import Scope, introduced


def hide(scope: Scope, outcome: cs.Hide, condition: ex.Expression | None) -> Line:
    scope = scope.bind(outcome.piece.name, scope.thing(outcome.piece))
    piece = introduced(scope.names[outcome.piece.name])
    names, viewers = series(outcome.attributes), _viewers(scope, outcome)
    if isinstance(outcome.piece.type, ty.Site):
        main = _terrain(scope, outcome, viewers)
    elif outcome.attributes == (PILE_ORDER,) and not (outcome.all_but or condition or outcome.viewers.condition):
        kinds, every = scope.kind_noun(outcome.piece.type, many=True), scope.kind_noun(outcome.viewers.variable.type)
        main = say("the order of the {} is kept secret from every {}", kinds, every)
    elif not outcome.attributes:
        main = say("{} is kept wholly secret from {}", piece, viewers)
    elif outcome.all_but:
        main = say("{} shows nothing but its {} to {}", piece, names, viewers)
    else:
        main = say("{} must be kept secret from {}", owned(piece, names), viewers)
    return bans.conditional(selections.entered(scope, outcome.viewers), main, condition)


def _terrain(scope: Scope, outcome: cs.Hide, viewers: Draft) -> Draft:
    """The map itself is no secret."""
    site = scope.names[outcome.piece.name]
    terrain = scope.ruleset.terrain[scope.kind_noun(outcome.piece.type)]
    named = [each for each in terrain.attributes if (each.name in outcome.attributes) != outcome.all_but]
    secrets = []
    for index, attribute in enumerate(named if outcome.attributes else terrain.attributes):
        owner = site if index else introduced(site)
        if attribute.type == ty.YES_NO:
            secrets.append(say("whether {}", attributes.flag(scope, owner, attribute).words))
        else:
            secrets.append(attributes.noun(scope, owner, attribute).words)
    return say("{} must be kept secret from {}", series(secrets) or "nothing", viewers)


def _viewers(scope: Scope, outcome: cs.Hide) -> Draft:
    query = outcome.viewers
    match query:
        case ex.Query(source=None, rank=None, condition=ex.Not(operand=ex.Compare(operator="is") as test)) if (
            test.left == query.variable and isinstance(test.right, ex.Read) and test.right.subject == outcome.piece
        ):
            if test.right.attribute.name == (noun := scope.kind_noun(query.variable.type)):
                return say("any {} other than its own", noun)
    return selections.select(scope, query).words("any")
