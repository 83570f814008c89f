"""Finds which declarations use each value, fact, table and event."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model.examples import Example
from ruledsl.model.scenarios import Scenario
from ruledsl.model.text import Mention, Remark
from ruledsl.model.walk import walk
from ruledsl.prose.plan.nodes import Member, Overview, Procedure
from ruledsl.prose.printed import own_attributes
from ruledsl.syntax.vocabulary import cost_of


def own_nodes(member: Member, ruleset: rs.Ruleset) -> object:
    """What its own sentences state, without the rules about it."""
    match member:
        case Procedure():
            return member.action.body
        case rs.Event(is_action=True):
            return member.parameters, member.limits, member.costs
        case rs.Event(is_way=True):
            return member.body, ruleset.values[cost_of(member.name)].default
        case rs.Event():
            return member.body
        case rs.Value():
            return member.default
        case Scenario():
            return [dict(fact.formulas).get(member.title) for fact in ruleset.facts.values()]
        case rs.Rule() | rs.Table() | rs.Track() | rs.Clock() | Example():
            return member
    return getattr(member, "claims", ())


def users(members: Iterable[Member], ruleset: rs.Ruleset) -> dict[str, list[Member]]:
    """A member is listed once for each use."""
    found: dict[str, list[Member]] = {}
    for member in members:
        for node in walk(own_nodes(member, ruleset)):
            if isinstance(node, ex.Consult | st.Raise):
                found.setdefault(node.name if isinstance(node, ex.Consult) else node.event, []).append(member)
    return found


def mentions(member: Member) -> Iterator[str]:
    """The names in braces in the author's words about it."""
    if isinstance(member, Remark):
        texts = [member.text]
    elif isinstance(member, Procedure | Overview):
        texts = []
    else:
        notes = (member.notes, *(each.notes for each in own_attributes(member)))
        texts = [text for each in notes for text in (each.says or (), *(remark.text for remark in each.remarks))]
    yield from (part.name for text in texts for part in text if isinstance(part, Mention))
