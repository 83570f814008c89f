"""A piece at one moment, and what a picture needs to know of it. Types say which attribute is which."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from attrs import evolve, frozen

from ruledsl.book.pictures.canvas import XY
from ruledsl.book.pictures.maps import geometry as geo
from ruledsl.book.pictures.maps.features import Feature, features, is_side
from ruledsl.model import types as ty
from ruledsl.model.examples import Place
from ruledsl.model.expressions import Attribute, Constant, Datum
from ruledsl.model.ruleset import Kind, Ruleset
from ruledsl.runtime.shapes import _footprint

Spot = str | XY  # a space, or a point of a table


def spot(value: Any) -> Spot:
    """A table's points are measured up from the south, and a picture's down from the north."""
    return value if isinstance(value, str) else (float(value[0]), -float(value[1]))


def outline(shape: Any) -> geo.Line:
    """Closed, unless the shape is a line."""
    corners, reach = [(float(x), -float(y)) for x, y in shape[0]], float(shape[1])
    return geo.regular(corners[0], reach, 48) if reach else corners if len(corners) == 2 else geo.closed(corners)


@frozen
class Piece:
    name: str
    kind: Kind
    values: Mapping[str, Datum]

    def having(self, attribute: str, value: Datum) -> Piece:
        return evolve(self, values={**self.values, attribute: value})

    def _first(self, fits: Callable[[ty.Type], bool]) -> Attribute | None:
        """An attribute that it always has goes before an optional one, such as an aim."""
        found = (each for each in self.kind.attributes if fits(ty.present(each.type)))
        return min(found, key=lambda each: isinstance(each.type, ty.Maybe), default=None)

    def _value(self, fits: Callable[[ty.Type], bool]) -> Any:
        attribute = self._first(fits)
        return self.values.get(attribute.name) if attribute else None

    @property
    def position(self) -> Attribute | None:
        """The attribute that says where it is."""
        wanted = ty.Shape() if self.has_shape else ty.Point()
        return self._first(lambda each: each == ty.Space()) or self._first(lambda each: each == wanted)

    @property
    def has_shape(self) -> bool:
        return self._value(lambda each: each == ty.Shape()) is not None

    @property
    def spot(self) -> Spot | None:
        if self.has_shape and self.outline:
            return geo.bounds(self.outline).middle
        value = self.values.get(self.position.name) if self.position else None
        return None if value is None else spot(value)

    @property
    def facing(self) -> float | None:
        found = self._value(lambda each: isinstance(each, ty.Number) and each.wraps)
        return None if found is None else float(found)

    @property
    def outline(self) -> geo.Line | None:
        """On a table, that of its shape or else of its base."""
        if self.has_shape:
            return outline(self._value(lambda each: each == ty.Shape()))
        point, base = self._value(lambda each: each == ty.Point()), self._value(lambda each: each == ty.Base())
        direction = self._value(lambda each: isinstance(each, ty.Number) and each.wraps)
        return outline(_footprint(point, base, direction or 0)) if point and base else None

    @property
    def depth(self) -> float:
        """Of its base, from front to back."""
        return math.fsum((self._value(lambda each: each == ty.Base()) or ())[-1:])

    def features(self) -> Iterator[tuple[Feature, Constant]]:
        """Its states, and the numbers that differ from their defaults."""
        for attribute in self.kind.attributes:
            value, type = self.values.get(attribute.name), ty.single(attribute.type)
            if value is not None and isinstance(type, ty.Enumeration | ty.YesNo | ty.Number):
                yield from ((each, Constant(attribute.type, value)) for each in features(attribute, value))

    def side(self, others: Mapping[str, Piece]) -> str | None:
        """Its own, or else that of the nearest piece to which its references lead. One that is optional, such as a
        target, is followed only if no other leads to a side."""
        return next((each for types in (ty.Piece, ty.Maybe | ty.Piece) for each in self._sides(others, types)), None)

    def _sides(self, others: Mapping[str, Piece], references: Any) -> Iterator[str]:
        queue = [self]
        for piece in queue:
            if isinstance(side := piece._value(is_side), str):
                yield side
            for attribute in piece.kind.attributes:
                if isinstance(attribute.type, references) and ty.kinds_in(attribute.type):
                    other = others.get(str(piece.values.get(attribute.name)))
                    queue += [other] if other and other not in queue else []


def placed(ruleset: Ruleset, step: Place) -> Piece:
    kind = ruleset.kinds[step.kind]
    defaults = {each.name: each.default.value for each in kind.attributes if each.default}
    return Piece(step.piece, kind, defaults | {attribute.name: value.value for attribute, value in step.settings})
