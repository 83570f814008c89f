"""How a saved game names its rules and their limits. Stored games depend on both."""

from __future__ import annotations

import hashlib

from ruledsl.model import expressions as ex
from ruledsl.model.canonical import Scalar, canonical
from ruledsl.model.ruleset import Limit, Ruleset


def limit_name(limit: Limit) -> str:
    """What a limit counts: `per turn for firer`. It is the same limit if it comes to allow more uses, or fewer."""
    period = f"per {limit.period or 'game'}" if limit.span == 1 else f"every {limit.span} {limit.period}s"
    return f"{period} for {_holder_name(limit.holder)}" if limit.holder else period


def _holder_name(node: ex.Expression) -> str:
    match node:
        case ex.Variable():
            return node.name
        case ex.Constant():
            return str(node.value)
        case ex.Read():
            return f"{_holder_name(node.subject)}'s {node.attribute.name}"
        case ex.Narrow() | ex.Require():
            return _holder_name(node.subject)
        case ex.Apply(function=name) | ex.Consult(name=name):
            return f"{name}({', '.join(map(_holder_name, node.arguments))})" if node.arguments else name
    return f"#{_digest([node])}"  # a calculation, as an argument of a value


def fingerprint(ruleset: Ruleset) -> str:
    """Wording, chapters, examples and properties are no part of it."""
    stored = [
        (kind.name, kind.parent, kind.abstract, [(e.name, e.type, e.default, e.reset) for e in kind.attributes])
        for kind in ruleset.kinds
    ]
    declared = (ruleset.values, ruleset.facts, ruleset.tables, ruleset.events, ruleset.tracks)
    secrets = [line.case for rule in ruleset.rules.values() for line in rule.clauses if not line.subjects]
    named = (table[name] for table in declared for name in sorted(table))
    terrain = [[(e.name, e.type, e.default, e.reset) for e in each.attributes] for each in ruleset.terrain.values()]
    ground = [*terrain, *ruleset.maps, *filter(None, [ruleset.tabletop])]  # an earlier release knew none of these
    ground += [*ruleset.scenarios, *ruleset.army_lists, *(each.unit_type for each in ruleset.kinds if each.unit_type)]
    return _digest([stored, ruleset.clock, ruleset.lengths, ruleset.board, secrets, *named, *ground])


def _digest(pending: list[object]) -> str:
    parts: list[object] = []
    while pending:
        node = pending.pop()
        if isinstance(node, Scalar):
            parts.append(str(node))
        elif isinstance(node, tuple | list):
            parts.append(len(node))
            pending += node
        elif isinstance(node, ex.Attribute):
            parts.append(node.name)
        else:
            tag, fields = canonical(node)
            parts.append(tag)
            pending += (value for name, value in fields.items() if name != "notes")
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
