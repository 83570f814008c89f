"""What a part of the rules rests on, through all the names that it uses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.builtins import BUILT_INS, State
from ruledsl.model.nodes import Node, callee, is_node
from ruledsl.model.ruleset import Ruleset
from ruledsl.model.walk import walk

_ROUTE = "a route by `{}`, whose steps are reasoned about only one at a time"
_LINE = "a line or a bearing, which is worked out only if it is short or straight"
_SHAPE = "shapes, which are worked out only in simple cases, such as round ones in one line"


def reached(ruleset: Ruleset, root: object) -> Iterator[Node]:
    pending, seen = [root], set()
    while pending:
        for node in filter(is_node, walk(pending.pop())):
            yield node
            if (used := callee(node)) and used not in seen:
                seen.add(used)
                sort, name = used
                if sort == "way":
                    pending += ruleset.events[name].step_rules(ruleset.values)
                else:
                    pending.append(_declared(ruleset, name) if sort != "track" else ruleset.tracks[name])


def _declared(ruleset: Ruleset, name: str) -> object:
    return ruleset.events.get(name) or ruleset.values.get(name) or ruleset.tables.get(name) or ruleset.facts.get(name)


def states_read(ruleset: Ruleset, root: object) -> set[State]:
    calls = (node for node in reached(ruleset, root) if isinstance(node, ex.Apply))
    return {state for call in calls for state in BUILT_INS[call.function].reads}


def _approximated(node: Node) -> str | None:
    if isinstance(node, ex.Typed) and isinstance(route := ty.single(node.type), ty.Route):
        return _ROUTE.format(route.way)
    if not isinstance(node, ex.Apply):
        return None
    needs = BUILT_INS[node.function].needs
    if needs == "directions" or (needs == "grid" and isinstance(node.type, ty.Several)):
        return _LINE
    return _SHAPE if needs == "table" else None


def why_open(ruleset: Ruleset, names: Iterable[str], actions: object) -> str:
    """A sentence on the routes, lines and shapes that the named declarations use, or else that the `actions` do. It is
    empty if there are none."""
    properties = {each.name: each for each in ruleset.properties}
    named = [ruleset.rules.get(name) or properties.get(name) or _declared(ruleset, name) for name in names]
    for root in (named, actions):
        if found := dict.fromkeys(filter(None, map(_approximated, reached(ruleset, root)))):
            return f"It involves {'; and '.join(found)}. "
    return ""
