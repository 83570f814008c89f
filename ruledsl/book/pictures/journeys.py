"""Where the pieces of an example go on the map, from its run."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.book.pictures.paths import Leg, Route
from ruledsl.book.pictures.tracing import traced, variable
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Ruleset
from ruledsl.testing.runs import Plain, Run


def routes(ruleset: Ruleset, run: Run, skipped: int = 0) -> list[Route]:
    """Named by the pieces' ids. The `skipped` steps only set the scene, as those of an earlier example do."""
    places: dict[str, str] = {}  # the attribute that says where each piece is
    now: dict[str, str] = {}
    starts: dict[str, str] = {}
    legs: dict[str, list[Leg]] = {}

    def put(piece: str, hex: object) -> None:
        if isinstance(hex, str):
            now[piece] = hex
            if piece not in legs:
                starts[piece] = hex

    for index, played in enumerate(run.played):
        step, is_told = played.step, index >= skipped
        if isinstance(step, ck.Place) and (place := _place(ruleset, step.kind)):
            places[step.piece] = place.name
            given = dict(step.settings).get(place, place.default)
            put(step.piece, given and given.value)
        elif isinstance(step, ck.Edit) and places.get(step.piece) == step.attribute.name:
            put(step.piece, step.value.value)
        for result in played.results:
            assert isinstance(step, ck.Do)
            moves = [each for each in _effects(result) if places.get(each["piece"]) == each["attribute"]]
            for piece, aim in _attempts(ruleset, step, places) if is_told and result["status"] != "needs" else ():
                if now.get(piece, aim) != aim and all(each["piece"] != piece for each in moves):
                    legs.setdefault(piece, []).append(Leg(now[piece], aim, made=False))
            for each in moves:
                if is_told and each["from"] and each["to"] not in (None, each["from"]):
                    legs.setdefault(each["piece"], []).append(Leg(each["from"], each["to"]))
                put(each["piece"], each["to"])
            for gone in (each["piece"] for each in result.get("steps", ()) if each["step"] == "remove" and not is_told):
                starts.pop(gone, None)
    return [Route(piece, start, tuple(legs.get(piece, ()))) for piece, start in starts.items()]


def _effects(result: Plain) -> list[Plain]:
    return [each for each in result["effects"] if each.get("attribute")] if result["status"] == "done" else []


def _place(ruleset: Ruleset, kind: str) -> ex.Attribute | None:
    """Its first hex, and one that it must have before one that it may."""
    hexes = [each for each in ruleset.kinds[kind].attributes if ty.present(each.type) == ty.Hex()]
    return min(hexes, key=lambda each: isinstance(each.type, ty.Maybe), default=None)


def _attempts(ruleset: Ruleset, step: ck.Do, places: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each piece among the arguments that the action can put into a hex among them, and that hex."""
    action = ruleset.events[step.action]
    given = {each.name: argument.value for each, argument in zip(action.parameters, step.arguments, strict=False)}
    for node, aliases in traced(ruleset, action):
        if isinstance(node, st.Change):
            piece, hex = (given.get(aliases.get(variable(each), "")) for each in (node.subject, node.value))
            if isinstance(piece, str) and isinstance(hex, str) and places.get(piece) == node.attribute.name:
                yield piece, hex
