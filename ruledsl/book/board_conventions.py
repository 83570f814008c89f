"""The conventions of routes, lines and the table. Each is printed only if the rules rely on it."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.model import boards
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.builtins import MOVES
from ruledsl.model.ruleset import Ruleset
from ruledsl.prose.text import Phrase
from ruledsl.prose.voice import Voice

_ALONG_A_LINE = {
    *(f"spaces {where}" for where in ("between", "alongside", "at corners", "left of", "right of")),
    *("edges crossed", "edges along"),
}


def board_conventions(voice: Voice, ruleset: Ruleset, nodes: list[object]) -> Iterator[list[Phrase]]:
    """Each is a title followed by sentences."""
    used: set[str] = {node.function for node in nodes if isinstance(node, ex.Apply)}
    topics = (
        (voice.stock("on routes", "Routes."), _routes(voice, ruleset, nodes)) if ruleset.ways else None,
        (voice.stock("on lines", "Lines."), _lines(voice, used)) if used & _ALONG_A_LINE else None,
        (voice.stock("on outlines", "Measuring on the table."), _table(voice, ruleset, used))
        if ruleset.tabletop
        else None,
    )
    for title, sentences in filter(None, topics):
        if text := list(sentences):
            yield [title, *text]
    if any(isinstance(node, ex.Landmark) and _is_partial(ruleset, node) for node in nodes):
        yield [
            voice.stock("on landmarks", "Named places."),
            voice.stock("landmarks lack", "On a map that lacks a named place, nothing is in it."),
        ]


def _is_partial(ruleset: Ruleset, landmark: ex.Landmark) -> bool:
    return len({each.landmark(landmark.name) is None for each in ruleset.maps}) > 1


def _routes(voice: Voice, ruleset: Ruleset, nodes: list[object]) -> Iterator[Phrase]:
    if not any(isinstance(node, ex.Routes) for node in nodes):
        return
    yield voice.stock(
        "routes weighed",
        "Judge every step of a route, and add up what they cost, in the position before its first step. No step costs "
        "less than 0.",
    )
    is_given = any(each.among for action in ruleset.actions for each in action.parameters)
    sources = [node.source for node in nodes if isinstance(node, ex.Query) and isinstance(node.source, ex.Routes)]
    if is_given:
        yield voice.stock(
            "routes given",
            "For an action, give each step of the route, or only its end to mean the cheapest route there. It has at "
            "least one step.",
        )
    if any(not each.with_start for each in sources):
        yield voice.stock(
            "routes listed",
            "Where a rule picks among routes, there is one to each other place that can be reached: the cheapest.",
        )
    if any(each.with_start for each in sources):
        yield voice.stock(
            "routes to", "A route to a place is the cheapest one, and needs no step if it starts in such a place."
        )
    yield voice.stock(
        "routes tie",
        "Of equally cheap routes, take the one with the fewest steps, and then the one that, where they part, enters "
        "the place that comes first.",
    )
    if isinstance(ruleset.board, boards.Grid):
        yield voice.stock("grid order", "The order goes column by column from the left, and down each column.")
    else:
        yield voice.stock("area order", "The order is that in which the areas are listed.")
    if sources:
        yield voice.stock(
            "routes alone",
            "A rule that picks or looks for a route considers no other to that place, even one that is as cheap and "
            "would meet its conditions.",
        )
    if any(isinstance(node, st.Follow) for node in nodes):
        yield voice.stock(
            "routes followed",
            "In following a route, finish all that one step leads to before the next, and stop once a piece that the "
            "route involves has left play.",
        )


def _lines(voice: Voice, used: set[str]) -> Iterator[Phrase]:
    yield voice.stock("lines run", "A line on the map runs from centre to centre, and its two ends do not count.")
    if "spaces between" in used:
        yield voice.stock(
            "lines between",
            "Something is between the two only if the line crosses its inside: to run along its side or touch its "
            "corner is not enough.",
        )
    if used & {"spaces alongside", "spaces left of", "spaces right of"}:
        yield voice.stock(
            "lines touch",
            "The line is alongside whatever it runs along a side of. It touches that, and whatever it meets only at a "
            "corner.",
        )
    if "edges crossed" in used:
        yield voice.stock("lines cross", "It crosses a side only if it cuts it between its corners.")


def _table(voice: Voice, ruleset: Ruleset, used: set[str]) -> Iterator[Phrase]:
    types = {ty.present(each.type) for each in ruleset.attributes}
    if types & {ty.Shape(), ty.Base()}:
        yield voice.stock(
            "outlines stand",
            "A piece covers its shape, or else its base. Measure to and from its nearest edge, also to see whether it "
            "is within a distance. Its position is a single point, from which lines and bearings are taken.",
        )
    if ty.Base() in types:
        yield voice.stock(
            "bases sit",
            "A base is centred on that point. A rectangular one has its width to the front, or to the north if the "
            "piece has no direction.",
        )
    if used & {"overlaps", "crosses"}:
        yield voice.stock("overlap", "To overlap or cross something is to reach into it: touching is not enough.")
    if "in contact with" in used and ruleset.lengths.step:
        yield voice.stock(
            "contact rounded",
            "Two things are in contact if the gap between them, once rounded, is at most one step of rounding.",
        )
    elif "in contact with" in used:
        yield voice.stock("contact exact", "Two things are in contact if there is no gap between them.")
    if used & {"towards", "away from"}:
        yield voice.stock(
            "moves aim",
            "A move towards or away from something keeps to the line through its nearest point, or its centre if it is "
            "round. It never passes that point, and goes nowhere if it starts there.",
        )
        if ty.Base() in types:
            yield voice.stock(
                "moves block",
                "A rectangular base takes the shortest line between it and that thing, unless that is only a point.",
            )
    if not used.isdisjoint(MOVES):
        yield voice.stock(
            "moves round", "A move goes by whole steps of rounding across and up, and never further than it is told."
        )


def compass(voice: Voice, ruleset: Ruleset, nodes: list[object]) -> list[Phrase]:
    """What a board or a table adds to the convention on directions."""
    numbers = [each.type for each in ruleset.attributes] + [getattr(node, "type", None) for node in nodes]
    directions = [each for type in numbers if type and isinstance(each := ty.present(type), ty.Number) and each.wraps]
    has_facings = any(each.facings for each in directions)
    has_bearings = any(
        isinstance(node, ex.Apply) and node.function in ("bearing", "neighbour", "onwards") for node in nodes
    )
    found = []
    if has_facings or has_bearings or (directions and ruleset.tabletop):
        found.append(voice.stock("directions run", "Directions are counted clockwise from north, the top of the map."))
    if has_facings:
        found.append(
            voice.stock(
                "facings snap",
                "Where only some directions are allowed, any other turns to the nearest, and clockwise if two tie.",
            )
        )
    return found
