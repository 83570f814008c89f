"""States the language's implicit semantics for players. Each convention is printed only if the rules rely on it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal

from ruledsl.book.board_conventions import board_conventions, compass
from ruledsl.book.game_conventions import game_conventions
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import Ruleset
from ruledsl.model.walk import walk
from ruledsl.prose import dice
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Block, Items, Numeral, Paragraph, Phrase, Strong, whole
from ruledsl.prose.voice import Voice

# A title followed by sentences.
_Convention = list[Phrase]


def conventions(scope: Scope) -> tuple[Block, ...]:
    ruleset, voice = scope.ruleset, scope.voice
    declared = (ruleset.events, ruleset.values, ruleset.tables, ruleset.tracks)
    formulas = [each.formulas for each in ruleset.facts.values()]
    nodes = list(
        walk([*(list(each.values()) for each in declared), formulas, ruleset.clock.set_up, ruleset.clock.turn])
    )
    topics = (_precedence, _pieces, _numbers, board_conventions, _play, game_conventions)
    found = (point for topic in topics for point in topic(voice, ruleset, nodes))
    items = tuple((Paragraph(((Strong(title),), *filter(None, text))),) for title, *text in found)
    return (Items(items),) if items else ()


def _names(voice: Voice, names: Iterable[str], conjunction: Literal["and", "or"]) -> Phrase:
    return voice.listed([(each,) for each in dict.fromkeys(map(voice.name, names))], conjunction)


def _order(voice: Voice, status: ex.Attribute) -> Phrase:
    """`hull (sound, holed, sunk)`"""
    members = ", ".join(map(voice.name, getattr(ty.present(status.type), "members", ())))
    return voice.stock("bracketed", "{text} ({detail})", text=voice.name(status.name), detail=members)


def _precedence(voice: Voice, ruleset: Ruleset, nodes: list[object]) -> Iterator[_Convention]:
    if overridden := {name for rule in ruleset.rules.values() for name in rule.overrides}:
        is_nested = any(rule.overrides for rule in ruleset.rules.values() if rule.name in overridden)
        yield [
            voice.stock("on exceptions", "Exceptions."),
            voice.stock(
                "exceptions replace",
                "An exception replaces only the rules that it names.",
            ),
            voice.stock(
                "exceptions lapse", "If a rule says that an exception does not apply, the original rule holds again."
            )
            if is_nested
            else (),
        ]
    if any(len(event.reactions) > 1 or (event.reactions and event.body) for event in ruleset.events.values()):
        yield [
            voice.stock("on order", "Order."),
            voice.stock(
                "order of rules",
                "After a rule's own steps, note which rules follow from it, and apply them in order. "
                "Finish each before the next.",
            ),
        ]


def _pieces(voice: Voice, ruleset: Ruleset, nodes: list[object]) -> Iterator[_Convention]:
    if ruleset.facts:
        yield [
            voice.stock("on facts", "Judgement."),
            voice.stock("facts are judged", "The players decide whatever no rule defines."),
        ]
    if any(each.default for kind in ruleset.kinds for each in kind.attributes):
        yield [
            voice.stock("on starts", "At first."),
            voice.stock(
                "pieces start",
                "Unless stated or set by the players, pieces have their first state, "
                "lowest numbers and nothing optional.",
            ),
        ]
    changes = [node for node in nodes if isinstance(node, st.Change)]
    if worsened := [change for change in changes if change.operation == "worsen"]:
        yield [
            voice.stock("on statuses", "No way back."),
            voice.stock(
                "statuses move on",
                "A piece's {attributes} never moves back in its order, unless it is restored.",
                attributes=voice.listed(
                    [_order(voice, each) for each in dict.fromkeys(e.attribute for e in worsened)], "or"
                ),
            ),
            voice.stock("statuses wear off", "A temporary change still wears off.")
            if any(each.duration for each in worsened)
            else (),
        ]
    ranges = [(each, type) for each in changes if isinstance(type := each.attribute.type, ty.Number)]
    results = [(n, type) for n in nodes if isinstance(n, st.Tally) and isinstance(type := n.variable.type, ty.Number)]
    bounded: list[tuple[st.Change | st.Tally, ty.Number]] = [*ranges, *results]
    if any(
        not isinstance(each.value, ex.Constant) or each.operation != "set"
        for each, type in bounded
        if type.low is not None or type.high is not None
    ):
        yield [
            voice.stock("on limits", "Limits."),
            voice.stock(
                "ranges stop",
                "A number stops at the ends of its range, which for amounts starts at 0.",
            ),
        ]
    has_angles = any(isinstance(n, ex.Apply) and n.function == "angle between" for n in nodes)
    if (points := compass(voice, ruleset, nodes)) or has_angles or any(type.wraps for _, type in ranges):
        yield [
            voice.stock("on directions", "Directions."),
            *points,
            voice.stock(
                "directions wrap",
                "Directions wrap at 360°, and angles take the shorter way.",
            ),
        ]
    owners = [node.subject for node in nodes if isinstance(node, ex.Read | st.Change)]
    measured = [side for n in nodes if isinstance(n, ex.Compare) and n.operator != "is" for side in (n.left, n.right)]
    if any(isinstance(each.type, ty.Maybe) for each in (*owners, *measured)):
        yield [
            voice.stock("on absence", "Missing things."),
            voice.stock(
                "absence fails",
                "What a piece lacks meets no condition, and cannot change.",
            ),
        ]
    if ruleset.tracks:
        yield [
            voice.stock("on tracks", "Tracks."),
            voice.stock(
                "tracks step",
                "Count each piece's {counters}. Each step happens once, in order; any beyond the last do nothing.",
                counters=_names(voice, (track.counter.name for track in ruleset.tracks.values()), "and"),
            ),
        ]


def _numbers(voice: Voice, ruleset: Ruleset, nodes: list[object]) -> Iterator[_Convention]:
    if sides := min((len(n.die.faces) for n in nodes if isinstance(n, ex.Roll) and dice.is_numbered(n.die)), default=0):
        one, two = Numeral(f"d{sides}", "1", f"d{sides}"), Numeral(f"2d{sides}", "2", f"d{sides}")
        yield [
            voice.stock("on dice", "Dice."),
            voice.stock(
                "dice notation",
                "A {one} has {sides} sides; {two} is two of them.",
                one=one,
                sides=whole(sides),
                two=two,
            ),
        ]
    used = [
        {cs.STAGES[c.outcome.operator] for c in value.cases if isinstance(c.outcome, cs.Adjust)}
        for value in ruleset.values.values()
    ]
    if any(len(stages) > 1 for stages in used):
        yield [
            voice.stock("on modifiers", "Modifiers."),
            voice.stock(
                "modifiers stack",
                "To work out a number, {stages}.",
                stages=_stages(voice, set().union(*used)),
            ),
        ]
    rounds = [n.direction for n in nodes if isinstance(n, ex.Round)]
    rounds += [n.operator for n in nodes if isinstance(n, cs.Adjust)]
    if any(isinstance(node, ex.Arithmetic) and node.operator == "/" for node in nodes) or "nearest" in rounds:
        yield [
            voice.stock("on fractions", "Fractions."),
            voice.stock("fractions stay", "Keep them unless told to round."),
            voice.stock("halves go up", "In rounding to the nearest, a half goes up.") if "nearest" in rounds else (),
        ]
    if any(isinstance(node, ex.Apply) and node.function in ("distance", "gap") for node in nodes):
        yield [
            voice.stock("on distances", "Distances."),
            voice.stock("distances include", "“Within” includes the exact distance."),
        ]
    if any(isinstance(node, ex.Consult) and any(node.shifts) for node in nodes):
        yield [
            voice.stock("on shifts", "Shifts."),
            voice.stock(
                "shifts stop", "A shift stops at the edge of its table, and a negative one goes the other way."
            ),
        ]
    if any(isinstance(node, ex.Query) and node.rank for node in nodes):
        yield [
            voice.stock("on ties", "Ties."),
            voice.stock(
                "ties all count",
                "“Highest”, “nearest” and the like mean all that tie.",
            ),
        ]
    has_points = any(isinstance(each.type, ty.Point) for each in ruleset.attributes)
    if has_points and ruleset.examples and not ruleset.tabletop:  # a table's own entry says how points are given
        yield [
            voice.stock("on positions", "Positions."),
            voice.stock(
                "positions measure",
                "Examples measure across and up from a corner. A mark is on the table's lower edge.",
            ),
        ]


def _stages(voice: Voice, used: set[str]) -> Phrase:
    text = voice.stock("stage base", "take its base")
    for stage, words in (
        ("add", voice.stock("stage add", "add and subtract")),
        ("multiply", voice.stock("stage multiply", "multiply")),
        ("floor", voice.stock("stage floor", "apply minimums")),
        ("ceiling", voice.stock("stage ceiling", "apply maximums")),
        ("round", voice.stock("stage round", "round")),
    ):
        text = voice.stock("and then", "{first}, then {next}", first=text, next=words) if stage in used else text
    return text


def _play(voice: Voice, ruleset: Ruleset, nodes: list[object]) -> Iterator[_Convention]:
    if costs := [cost for action in ruleset.actions for cost in action.costs]:
        tallies = _names(voice, (cost.purse.name for cost in costs if cost.remaining), "or")
        yield [
            voice.stock("on costs", "Costs."),
            voice.stock(
                "costs in full",
                "An action must be paid for in full. A forbidden one costs nothing.",
            ),
            tallies and voice.stock("costs tally", "Add payments to the piece's {tallies}.", tallies=tallies),
        ]
    temporary = [node for node in nodes if isinstance(node, st.Change) and node.duration]
    if durations := [each.duration for each in temporary if each.duration]:
        yield [
            voice.stock("on durations", "Durations."),
            _duration_counting(voice, next((each.period for each in durations if number_of(each.count) != 1), None)),
            voice.stock(
                "durations drop out",
                "Changes apply at once, in order. When a temporary one ends, "
                "work out the result as if it had never been made.",
            ),
            voice.stock(
                "durations outlast resets",
                "When a piece's {attributes} is reset, apply any temporary changes that are still running again, "
                "but do not bring back a state that has since been taken away.",
                attributes=_names(voice, reset, "or"),
            )
            if (reset := [each.attribute.name for each in temporary if each.attribute.reset])
            else (),
        ]
    if any(isinstance(node, st.Simultaneously) for node in nodes):
        yield [
            voice.stock("on simultaneity", "Simultaneous steps."),
            voice.stock(
                "simultaneous steps",
                "Work them all out before making any change.",
            ),
        ]
    if any(isinstance(node, st.Win) for node in nodes):
        yield [
            voice.stock("on winning", "Winning."),
            voice.stock("winning ends", "The game ends once the action that decides it has been completed."),
        ]


def _duration_counting(voice: Voice, period: str | None) -> Phrase:
    if period == "turn":
        return voice.stock("counting turns", "The current turn counts as the first.")
    if period == "phase":
        return voice.stock("counting phases", "The current phase counts as the first.")
    if period and period != "side's turn":
        return voice.stock("counting stages", "In counting turns, phases or stages, the current one is the first.")
    if period:
        return voice.stock(
            "counting sides' turns",
            "The current side's turn counts as the first.",
        )
    return ()
