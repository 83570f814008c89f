"""Follows an action through the events that it raises."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model.nodes import callee, is_node
from ruledsl.model.ruleset import Event, Ruleset
from ruledsl.model.walk import walk
from ruledsl.prose.scope import unwrapped

Aliases = Mapping[str, str]


def trace(ruleset: Ruleset, action: Event) -> Iterator[tuple[object, Aliases]]:
    """Each node that the action can run, with a map from the variables there to the action's parameter names."""
    pending = [(action, {each.name: each.name for each in action.parameters})]
    seen = {action.name}
    while pending:
        event, aliases = pending.pop()
        for node in walk((event.body, event.reactions)):
            yield node, aliases
            if isinstance(node, st.Raise) and node.event not in seen:
                seen.add(node.event)
                raised = ruleset.events[node.event]
                passed = zip(raised.parameters, map(variable_name, node.arguments), strict=False)
                pending.append((raised, {each.name: aliases[name] for each, name in passed if name in aliases}))


def attributes_used(ruleset: Ruleset, root: object) -> set[ex.Attribute]:
    """Those that are read or changed under `root`, or by any declaration to which it leads."""
    declared: Mapping[str, Mapping[str, object]] = {
        "value": ruleset.values,
        "fact": ruleset.facts,
        "table": ruleset.tables,
        "event": ruleset.events,
        "track": ruleset.tracks,
        "way": {name: each.step_rules(ruleset.values) for name, each in ruleset.events.items() if each.is_way},
    }
    pending, seen, found = [root], set[object](), set[ex.Attribute]()
    while pending:
        for node in filter(is_node, walk(pending.pop())):
            if isinstance(node, ex.Read | st.Change):
                found.add(node.attribute)
            if (used := callee(node)) and used not in seen:
                seen.add(used)
                pending.append(declared[used[0]].get(used[1]))
    return found


def variable_name(expression: ex.Expression) -> str:
    """The variable's name if `expression` is a variable, and otherwise ""."""
    return found.name if isinstance(found := unwrapped(expression), ex.Variable) else ""
