"""Which actions a player may undo in a ruleset that hides things. It is decided from the rules alone, since a refusal
that depended on the position would itself tell something."""

from __future__ import annotations

from collections.abc import Hashable

from ruledsl.ir.doubt import Doubts
from ruledsl.ir.knowledge import Knowledge
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model.cases import Advance, Case
from ruledsl.model.ruleset import Event
from ruledsl.model.walk import children

_MAX_CONTEXTS = 200  # in which events are followed. One that raises itself could go on finding new ones.


def is_discreet(doubts: Doubts, action: Event) -> bool:
    """Whether taking it can show its player no secret: it reads none, and changes nothing that decides what is
    hidden. That a ban did not hold tells something too."""
    footprints, known = doubts.disclosure.effects.footprints, doubts.known_in(action)
    deciding = footprints.of([(case.condition, hide.viewers) for case, hide in doubts.disclosure.lines]).reads
    written = {name for name, _ in footprints.of((action.body, action.reactions)).writes}
    if not deciding.isdisjoint({*written, *(cost.purse.name for cost in action.costs)}):
        return False
    if any(doubts.may_be_mistaken(each.type, each.variable, known) for each in action.parameters):
        return False
    purses = (ex.Read(cost.purse.type, cost.payer, cost.purse) for cost in action.costs)
    return not _reads_secret(doubts, (action, *purses), known, set())


def _reads_secret(doubts: Doubts, node: object, known: Knowledge, seen: set[Hashable]) -> bool:
    events = doubts.ruleset.events
    parts: list[tuple[object, Knowledge]] = []
    match node:
        case _ if isinstance(node, ex.Expression):
            return bool(doubts.of(node, known))
        case st.End() | st.Offer():  # the clock's rules, and another action's, may reach anything
            return True
        case st.ForEach() | st.Pick():
            parts = [(node.body, doubts.inside(node.query, known))]
            node = (node.query, *((node.chooser, node.otherwise) if isinstance(node, st.Pick) else ()))
        case st.Raise() | st.Follow():
            event = events[node.event if isinstance(node, st.Raise) else node.way]
            inner = known.within((each.name for each in event.parameters), getattr(node, "arguments", ()))
            inner = inner if len(seen) < _MAX_CONTEXTS else doubts.nothing_known
            parts = [] if (event.name, inner.key) in seen else [((event.body, event.reactions), inner)]
            seen.add((event.name, inner.key))
        case Case(outcome=Advance()) if node.rule not in seen:
            track = doubts.ruleset.tracks[node.rule]
            parts = [((track.steps, ex.Read(track.counter.type, track.subject, track.counter)), doubts.nothing_known)]
            seen.add(node.rule)
    return any(_reads_secret(doubts, *each, seen) for each in (*((e, known) for e in children(node)), *parts))
