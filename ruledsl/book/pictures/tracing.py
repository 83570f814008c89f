"""Follows an action's arguments through the events that it sets off."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model.ruleset import Event, Ruleset
from ruledsl.model.walk import walk
from ruledsl.prose.scope import bare

Aliases = Mapping[str, str]


def traced(ruleset: Ruleset, action: Event) -> Iterator[tuple[object, Aliases]]:
    """Each node of what the action does, with the action's own name for each variable there that is its argument."""
    pending = [(action, {each.name: each.name for each in action.parameters})]
    seen = {action.name}
    while pending:
        event, aliases = pending.pop()
        for node in walk((event.body, event.reactions)):
            yield node, aliases
            if isinstance(node, st.Raise) and node.event not in seen:
                seen.add(node.event)
                raised = ruleset.events[node.event]
                passed = zip(raised.parameters, map(variable, node.arguments), strict=False)
                pending.append((raised, {each.name: aliases[name] for each, name in passed if name in aliases}))


def variable(expression: ex.Expression) -> str:
    """The name of the variable that `expression` is, if it is one."""
    return found.name if isinstance(found := bare(expression), ex.Variable) else ""
