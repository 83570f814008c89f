"""States the conventions of whole games: stages, reactions, sides that take no part, groups and piles."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.boards import Grid
from ruledsl.model.ruleset import Ruleset
from ruledsl.prose import periods, sequence
from ruledsl.prose.text import Phrase
from ruledsl.prose.voice import Voice


def game_conventions(voice: Voice, ruleset: Ruleset, nodes: list[object]) -> Iterator[list[Phrase]]:
    for topic in (_stages, _sides, _lists, _sets):
        yield from topic(voice, ruleset, nodes)


def _stages(voice: Voice, ruleset: Ruleset, nodes: list[object]) -> Iterator[list[Phrase]]:
    under_way = {"phase", "turn", *["side's turn"] * periods.is_sided(ruleset.clock, "phase")}
    is_spanned = bool(ruleset.clock.turn) and bool(periods.spans(ruleset) - under_way)
    ends = any(isinstance(node, st.End) for node in nodes)
    if ruleset.clock.turn or ends:
        yield [
            voice.stock("on stages", "Phases and stages."),
            *(sequence.fine_print(voice, ruleset.clock) if ruleset.clock.turn else ()),
            voice.stock(
                "stages ahead",
                "A limit or a duration that names a phase or a stage that is not under way refers to the next one.",
            )
            if is_spanned
            else (),
            voice.stock(
                "stages end",
                "When a rule ends a phase, a stage or a turn, first finish the action in progress, and then skip the "
                "rest of it. The rules for its end still apply. Nothing can prevent this. If it is not under way, "
                "nothing happens.",
            )
            if ends
            else (),
        ]
    if any(isinstance(node, st.Offer) for node in nodes):
        yield [
            voice.stock("on reactions", "Reactions."),
            voice.stock(
                "reactions interrupt",
                "An action that is taken as a reaction happens at once, whatever the phase and whoever has the go. "
                "Its other restrictions, its limits and its costs still apply.",
            ),
        ]


def _sides(voice: Voice, ruleset: Ruleset, nodes: list[object]) -> Iterator[list[Phrase]]:
    if any(each.sides and each.sides != ruleset.clock.sides for each in ruleset.scenarios):
        yield [
            voice.stock("on absent sides", "Absent sides."),
            voice.stock(
                "absent sides",
                "A side that takes no part in the scenario is not in play. It has no goes, and a rule about each side "
                "or some side passes over it.",
            ),
        ]


def _lists(voice: Voice, ruleset: Ruleset, nodes: list[object]) -> Iterator[list[Phrase]]:
    if any(each.weighs_armies for each in ruleset.events.values()):
        yield [
            voice.stock("on army lists", "Army lists."),
            voice.stock(
                "lists are checked", "Check each side's list once all the pieces are in play, before the game starts."
            ),
        ]


def _sets(voice: Voice, ruleset: Ruleset, nodes: list[object]) -> Iterator[list[Phrase]]:
    calls = [node for node in nodes if isinstance(node, ex.Apply)]
    actors = (each.parameters[0].type for each in ruleset.actions if each.parameters)
    if any(ty.is_set_of_pieces(each) for each in actors):
        yield [
            voice.stock("on groups", "Acting together."),
            voice.stock("groups act", "When several pieces take an action together, each of them counts as taking it."),
        ]
    if firsts := [each for each in calls if each.function == "first" and not _is_top(each.arguments[0])]:
        on_grid = isinstance(ruleset.board, Grid) and any(isinstance(ty.present(e.type), ty.Space) for e in firsts)
        yield [
            voice.stock("on the first", "The first."),
            voice.stock(
                "first in order",
                "The first of several pieces is the one that came into play or was listed earliest. Anything else goes "
                "by the order in which this book lists it.",
            ),
            voice.stock("first on a grid", "On the map, go column by column from the left, and down each column.")
            if on_grid
            else (),
        ]
    if any(isinstance(node, st.Shuffle) for node in nodes) or any(map(_is_top, calls)):
        yield [
            voice.stock("on piles", "Piles."),
            voice.stock(
                "piles in order",
                "Go through the top few of a pile from the top down, and take all of it if it has too few. A pile that "
                "is shuffled goes under any other pieces of its kind.",
            ),
        ]
    if any(isinstance(each.type, ty.Several) and each.type.repeats for each in ruleset.attributes):
        yield [
            voice.stock("on repeats", "More than one."),
            voice.stock("repeats count", "If a piece has several of the same thing, each of them counts separately."),
        ]


def _is_top(node: ex.Expression) -> bool:
    return isinstance(node, ex.Apply) and node.function == "top"
