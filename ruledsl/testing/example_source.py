"""Writes the steps of a generated game as an `example` that an author can paste into the rules."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, count
from typing import Any, assert_never

from attrs import frozen

from ruledsl.english import possessive
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Ruleset
from ruledsl.model.scenarios import Scenario
from ruledsl.python.plain_data import plain, unit_forms
from ruledsl.runtime.graphs import _either_side
from ruledsl.runtime.shapes import _rectangle
from ruledsl.syntax.terms import quotation

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
MAX_DICE = 200  # more would not fit on a line of the language


def _names(steps: Sequence[ck.Step]) -> dict[str, str]:
    seen: Counter[str] = Counter()
    names = {}
    for step in steps:
        if isinstance(step, ck.Place):
            earlier = seen[step.kind]
            seen[step.kind] += 1
            is_early = earlier < len(ORDINALS)
            names[step.piece] = f"{ORDINALS[earlier]} {step.kind}" if is_early else f"{step.kind} no{earlier + 1}"
    return names


def with_piece_names(message: str, steps: Sequence[ck.Step]) -> str:
    """A resolver's message, with piece ids replaced by their names in the example."""
    names = {repr(id): f"`{name}`" for id, name in _names(steps).items()}
    return re.sub("|".join(map(re.escape, names)), lambda found: names[found[0]], message) if names else message


def named_pieces(ruleset: Ruleset, map: str | None, scenario: Scenario | None) -> list[str]:
    """Those that an example knows by name before it places any. A scenario's others are numbered."""
    own = ruleset.map(map)
    pieces = (*(own.pieces if own else ()), *(scenario.pieces if scenario else ()))
    return [each.piece for each in pieces if not each.piece.removeprefix(f"{each.kind} ").isdigit()]


def example_source(ruleset: Ruleset, title: str, steps: Sequence[ck.Step], map: str | None = None) -> str:
    own = ruleset.map(map)
    scenario = ruleset.scenario(steps[0].scenario) if steps and isinstance(steps[0], ck.Begin) else None
    standing = {id: id for id in named_pieces(ruleset, map, scenario)}
    opening = [f"given map {quotation(own.title)}"] if own and ruleset.maps[1:] and not scenario else []
    writer, title = StepWriter(ruleset, standing | _names(steps)), with_piece_names(title, steps).replace("`", "")
    taken = {example.title for example in ruleset.examples}
    title = next(each for each in chain([title], (f"{title} ({number})" for number in count(2))) if each not in taken)
    return "\n  ".join([f"example {quotation(title)}:", *opening, *(writer.step(step) for step in steps)])


@frozen
class StepWriter:
    ruleset: Ruleset
    names: dict[str, str]

    def step(self, step: ck.Step) -> str:
        match step:
            case ck.Place():
                settings = ", ".join(f"{attribute.name} = {self.value(value)}" for attribute, value in step.settings)
                return f"given {self.names[step.piece]}: {step.kind}" + (f" with {settings}" if settings else "")
            case ck.Edit() | ck.EditTerrain():
                holder = self.names[step.piece] if isinstance(step, ck.Edit) else self.value(step.site)
                return f"given {possessive(holder)} {step.attribute.name} = {self.value(step.value)}"
            case ck.SetClock():
                return f"given turn {step.value}" if step.part == "turn" else f"given {step.value}"
            case ck.Suppose():
                return f"given {self.call(step.fact, step.arguments or ())} = {self.value(step.answer)}"
            case ck.Begin():
                return f"given scenario {quotation(step.scenario)}{self._supplies(step)}"
            case ck.Do():
                return f"do {self.call(step.action, step.arguments)}{self._supplies(step)}"
            case ck.Expect() | ck.ExpectRefusal() | ck.ExpectQuestion():
                raise AssertionError(f"games are not made of {step}")
        assert_never(step)

    def _supplies(self, step: ck.Begin | ck.Do) -> str:
        dice = f" rolling {', '.join(map(str, step.dice[:MAX_DICE]))}" if step.dice else ""
        answers = f" answering {', '.join(map(self.value, step.answers))}" if step.answers else ""
        more = f"  # and {len(step.dice) - MAX_DICE:,} more dice" if step.dice[MAX_DICE:] else ""
        return f"{dice}{answers}{more}"

    def call(self, name: str, arguments: Sequence[ex.Constant]) -> str:
        return f"{name}({', '.join(map(self.value, arguments))})" if arguments else name

    def value(self, constant: ex.Constant) -> str:
        value, type = constant.value, ty.present(constant.type)
        if value is None or value == ():
            return "none"
        if isinstance(type, ty.Shape):
            return self._shape(value)
        if isinstance(type, ty.Edge) and self.ruleset.board:
            return f"{self.ruleset.board.edge.noun}({', '.join(_either_side(str(value)))})"
        if isinstance(type, ty.Base) and isinstance(value, tuple) and not value[1:]:
            return self.value(ex.Constant(ty.A_LENGTH, value[0]))
        if isinstance(value, tuple):
            item = type.item if isinstance(type, ty.Several) else ty.A_LENGTH
            return f"({', '.join(self.value(ex.Constant(item, each)) for each in value)})"
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, str):
            return self.names.get(value, quotation(value)) if isinstance(type, ty.Piece) else value
        assert isinstance(type, ty.Number)
        digits, _, denominator = str(plain(self.ruleset, ty.FRACTION, Fraction(value))).partition("/")
        unit = unit_forms(self.ruleset, type.unit)[digits != "1"]
        written = digits + {"in": '"', "": ""}.get(unit, "°" if type.unit == ty.ANGLE else f" {unit}")
        return f"{written} / {denominator}" if denominator else written

    def _shape(self, shape: Any) -> str:
        corners, radius = shape
        points = [ex.Constant(ty.Point(), each) for each in corners]
        if len(corners) == 1:
            return self.call("circle", [*points, ex.Constant(ty.A_LENGTH, radius)])
        if len(corners) == 4 and shape == _rectangle(*corners[::2]):
            return self.call("rectangle", points[::2])
        return self.call("line" if len(corners) == 2 else "polygon", points)
