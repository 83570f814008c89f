"""Follows an action's arguments through the events that it raises."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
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


def variable_name(expression: ex.Expression) -> str:
    """The variable's name if `expression` is a variable, and otherwise ""."""
    return found.name if isinstance(found := unwrapped(expression), ex.Variable) else ""
