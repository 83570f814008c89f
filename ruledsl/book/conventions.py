"""What the language takes for granted and a player cannot. Each point is printed only if the rules depend on it."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.english import listed
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import Ruleset
from ruledsl.model.walk import walk
from ruledsl.prose import dice
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Block, Items, Paragraph, Strong

_STAGES = {
    "base": "start from its base",
    "add": "add and subtract",
    "multiply": "multiply",
    "floor": "apply any minimum",
    "ceiling": "apply any maximum",
    "round": "round",
}


def conventions(scope: Scope) -> tuple[Block, ...]:
    ruleset = scope.ruleset
    declared = (ruleset.events, ruleset.values, ruleset.tables, ruleset.tracks)
    nodes = list(walk([list(each.values()) for each in declared]))
    points = [*_precedence(ruleset), *_pieces(ruleset, nodes), *_numbers(ruleset, nodes), *_play(ruleset, nodes)]
    items = tuple((Paragraph(((Strong((f"{title}.",)),), *((each,) for each in text))),) for title, *text in points)
    return (Items(items),) if items else ()


def _precedence(ruleset: Ruleset) -> Iterator[tuple[str, ...]]:
    if losers := {name for rule in ruleset.rules.values() for name in rule.overrides}:
        text = ["Where an exception applies, it replaces the rules that it names.", "All other rules still hold."]
        if any(rule.overrides for rule in ruleset.rules.values() if rule.name in losers):
            text.append("If a rule says that an exception does not apply, the original rule holds again.")
        yield "Exceptions", *text
    if any(len(event.reactions) > 1 or (event.reactions and event.body) for event in ruleset.events.values()):
        yield (
            "Order",
            "When something happens, first carry out its own entry.",
            "Then note which other rules apply to it, and carry those out in printed order, unless they give another.",
            "Finish all that a step leads to before you take the next step.",
        )


def _pieces(ruleset: Ruleset, nodes: list[object]) -> Iterator[tuple[str, ...]]:
    changes = [node for node in nodes if isinstance(node, st.Change)]
    if worsened := [change.attribute.name for change in changes if change.operation == "worsen"]:
        names = listed(dict.fromkeys(worsened), "or")
        yield (
            "No way back",
            f"A piece's {names} only ever moves on through its listed order.",
            "Ignore a result that would move it back, unless the rule says that it is restored.",
            *(
                ["A temporary change still wears off."]
                if any(e.duration and e.operation == "worsen" for e in changes)
                else []
            ),
        )
    ranges = [(each, type) for each in changes if isinstance(type := each.attribute.type, ty.Number)]
    if any(
        not isinstance(each.value, ex.Constant) or each.operation != "set"
        for each, type in ranges
        if type.low is not None or type.high is not None
    ):
        yield (
            "Limits",
            "A number that would go past an end of its range stops there.",
            "No amount that is recorded in units goes below 0, unless its range says so.",
        )
    if any(type.wraps for _, type in ranges) or any(
        isinstance(n, ex.Apply) and n.function == "angle between" for n in nodes
    ):
        yield "Directions", "A direction comes round again at 360°.", "The angle between two is taken the shorter way."
    owners = [node.subject for node in nodes if isinstance(node, ex.Read | st.Change)]
    measured = [side for n in nodes if isinstance(n, ex.Compare) and n.operator != "is" for side in (n.left, n.right)]
    if any(isinstance(each.type, ty.Maybe) for each in (*owners, *measured)):
        yield (
            "Missing things",
            "A piece that lacks something cannot meet a condition on it: what is not there is not in any state.",
            "A change to such a thing does nothing.",
        )
    if ruleset.tracks:
        counters = listed(dict.fromkeys(track.counter.name for track in ruleset.tracks.values()))
        yield (
            "Tracks",
            f"Keep count of the {counters} that each piece takes.",
            "Each step of its track happens once and in order, even if several are reached together.",
            "Any beyond the last step do nothing.",
        )


def _numbers(ruleset: Ruleset, nodes: list[object]) -> Iterator[tuple[str, ...]]:
    if sides := sorted({len(n.die.faces) for n in nodes if isinstance(n, ex.Roll) and dice.is_numbered(n.die)}):
        yield "Dice", f"A d{sides[0]} is a die with {sides[0]} sides, and 2d{sides[0]} means two of them."
    used = [
        {cs.STAGES[c.outcome.operator] for c in value.cases if isinstance(c.outcome, cs.Adjust)}
        for value in ruleset.values.values()
    ]
    if any(len(stages) > 1 for stages in used):
        order = [text for stage, text in _STAGES.items() if stage == "base" or any(stage in each for each in used)]
        yield "Modifiers", f"To work out a number, {', then '.join(order)}, whatever the order of the rules."
    rounds = [n.direction for n in nodes if isinstance(n, ex.Round)] + [
        n.operator for n in nodes if isinstance(n, cs.Adjust)
    ]
    if any(isinstance(node, ex.Arithmetic) and node.operator == "/" for node in nodes) or "nearest" in rounds:
        halves = ["In rounding to the nearest, a half goes up."] if "nearest" in rounds else []
        yield "Fractions", "Keep fractions unless a rule says to round.", *halves
    if any(isinstance(node, ex.Apply) and node.function == "distance" for node in nodes):
        yield "Distances", "Something that is exactly at a given distance is within it."
    if any(isinstance(node, ex.Consult) and any(node.shifts) for node in nodes):
        yield "Shifts", "A shift stops at the edge of its table, and a negative one goes the other way."
    if any(isinstance(node, ex.Query) and node.rank for node in nodes):
        yield "Ties", "Where a rule picks out the highest, lowest, nearest or farthest, it means all that tie."
    if any(isinstance(each.type, ty.Point) for kind in ruleset.kinds for each in kind.attributes) and ruleset.examples:
        yield (
            "Positions",
            "The examples measure across and up from one corner of the table.",
            "A mark is a point on the lower edge.",
        )


def _play(ruleset: Ruleset, nodes: list[object]) -> Iterator[tuple[str, ...]]:
    if any(action.costs for action in ruleset.actions):
        tallies = dict.fromkeys(
            cost.purse.name for action in ruleset.actions for cost in action.costs if cost.remaining
        )
        recorded = [f"Record a payment by adding it to the piece's {listed(tallies, 'or')}."] if tallies else []
        yield (
            "Costs",
            "An action that cannot be paid for in full is not allowed, and one that is not allowed costs nothing.",
            *recorded,
        )
    if durations := [node.duration for node in nodes if isinstance(node, st.Change) and node.duration]:
        text = ["When a temporary change ends, undo only that change: any others that were made meanwhile stay."]
        if longer := next((each.period for each in durations if number_of(each.count) != 1), None):
            text.insert(
                0,
                f"The current {longer} counts as the first, so a change for two ends with the next {longer}.",
            )
        yield "Durations", *text
    if any(isinstance(node, st.Simultaneously) for node in nodes):
        yield (
            "Simultaneous steps",
            "Work out each of them from the position as it was before any, and then make all their changes.",
        )
    if any(isinstance(node, st.Win) for node in nodes):
        yield "Winning", "The game ends once the action that decides it has been completed."
