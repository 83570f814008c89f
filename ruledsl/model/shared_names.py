"""Gives hosts one accessor for derived attributes that share a name: `game.price(piece)` for any kind with a price."""

from __future__ import annotations

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Parameter, Ruleset, Value
from ruledsl.syntax.terms import name_key


def by_plain_name(ruleset: Ruleset) -> dict[str, Value]:
    """A value for each such name that is free, unless its attributes have no type in common. No rule uses these."""
    groups: dict[str, list[Value]] = {}
    for value in ruleset.values.values():
        if value.owner not in ruleset.terrain:
            groups.setdefault(name_key(value.own_name), []).append(value)
    found = {}
    for group in groups.values():
        type = ruleset.kinds.common_type([each.type for each in group])
        if type and all(each.name != each.own_name for each in group):
            this = ex.Variable(ty.Piece(ruleset.kinds.topmost(each.owner or "" for each in group)), "this", "piece")
            readings = tuple(
                (own := each.parameters[0].variable, ex.Consult(each.type, "value", each.name, (own,)))
                for each in group
            )
            name = group[0].own_name
            found[name] = Value(name, (Parameter(this),), type, ex.ByKind(type, this, readings), ())
    return found
