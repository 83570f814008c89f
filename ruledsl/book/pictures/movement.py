"""Extracts from an example's run the routes that its pieces take on the map."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.book.pictures.paths import Leg, Route
from ruledsl.book.pictures.tracing import trace, variable_name
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Ruleset
from ruledsl.testing.runs import Plain, Run


def routes(ruleset: Ruleset, run: Run, skipped: int = 0) -> list[Route]:
    """Routes are named by piece id. The first `skipped` steps, from an earlier example, only set the position."""
    positions: dict[str, str] = {}  # the attribute that says where each piece is
    current: dict[str, str] = {}
    starts: dict[str, str] = {}
    legs: dict[str, list[Leg]] = {}

    def put(piece: str, hex: object) -> None:
        if isinstance(hex, str):
            current[piece] = hex
            if piece not in legs:
                starts[piece] = hex

    for index, played in enumerate(run.played):
        step, is_shown = played.step, index >= skipped
        if isinstance(step, ck.Place) and (place := _position_attribute(ruleset, step.kind)):
            positions[step.piece] = place.name
            given = dict(step.settings).get(place, place.default)
            put(step.piece, given and given.value)
        elif isinstance(step, ck.Edit) and positions.get(step.piece) == step.attribute.name:
            put(step.piece, step.value.value)
        for result in played.results:
            assert isinstance(step, ck.Do)
            moves = [each for each in _effects(result) if positions.get(each["piece"]) == each["attribute"]]
            for piece, goal in _attempts(ruleset, step, positions) if is_shown and result["status"] != "needs" else ():
                if current.get(piece, goal) != goal and all(each["piece"] != piece for each in moves):
                    legs.setdefault(piece, []).append(Leg(current[piece], goal, made=False))
            for each in moves:
                if is_shown and each["from"] and each["to"] not in (None, each["from"]):
                    legs.setdefault(each["piece"], []).append(Leg(each["from"], each["to"]))
                put(each["piece"], each["to"])
            for each in () if is_shown else result.get("steps", ()):
                if each["step"] == "remove":
                    starts.pop(each["piece"], None)
    return [Route(piece, start, tuple(legs.get(piece, ()))) for piece, start in starts.items()]


def _effects(result: Plain) -> list[Plain]:
    return [each for each in result["effects"] if each.get("attribute")] if result["status"] == "done" else []


def _position_attribute(ruleset: Ruleset, kind: str) -> ex.Attribute | None:
    """The kind's first hex attribute, preferring a required one to an optional one."""
    hexes = [each for each in ruleset.kinds[kind].attributes if ty.present(each.type) == ty.Space()]
    return min(hexes, key=lambda each: isinstance(each.type, ty.Maybe), default=None)


def _attempts(ruleset: Ruleset, step: ck.Do, positions: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each (piece, hex) pair of arguments for which the action has a step that moves the piece into the hex."""
    action = ruleset.events[step.action]
    given = {each.name: argument.value for each, argument in zip(action.parameters, step.arguments, strict=False)}
    for node, aliases in trace(ruleset, action):
        if isinstance(node, st.Change):
            piece, hex = (given.get(aliases.get(variable_name(each), "")) for each in (node.subject, node.value))
            if isinstance(piece, str) and isinstance(hex, str) and positions.get(piece) == node.attribute.name:
                yield piece, hex
