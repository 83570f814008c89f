"""The plain-data form of a constant, as a resolver's `from_dict` and `resolve` take it."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import Any

from ruledsl.model import types as ty
from ruledsl.model.expressions import Datum
from ruledsl.model.ruleset import Ruleset
from ruledsl.runtime.domains import _Domain
from ruledsl.runtime.geometry import _Points
from ruledsl.runtime.numbers import Number, _Numbers
from ruledsl.runtime.shapes import _Bases, _Shapes
from ruledsl.syntax.units import MILLIMETRES_IN


def unit_forms(ruleset: Ruleset, unit: str | None) -> tuple[str, str]:
    """How one and several of a unit are written in plain data."""
    if unit is None:
        return "", ""
    built_in = {ty.LENGTH: (ruleset.lengths.unit,) * 2, ty.ANGLE: ("degree", "degrees"), ty.HEXES: ("hex", "hexes")}
    return built_in.get(unit) or (unit, ruleset.plurals[unit])


def plain(ruleset: Ruleset, type: ty.Type, value: Datum) -> object:
    type = ty.present(type)
    if isinstance(value, tuple) and isinstance(type, ty.Shape | ty.Base):
        length = _Numbers[Number](unit=unit_forms(ruleset, ty.LENGTH))
        domain: _Domain[Any] = _Shapes(_Points(length)) if type == ty.Shape() else _Bases(length)
        return domain.plain(value)
    if isinstance(value, tuple):
        item = type.item if isinstance(type, ty.Several) else ty.A_LENGTH
        return [plain(ruleset, item, each) for each in value]
    if isinstance(type, ty.Number) and isinstance(value, int | Fraction):
        return _Numbers[Number](unit=unit_forms(ruleset, type.unit)).plain(value)
    return value


def written(value: object) -> str:
    """Plain data as the rules would write it."""
    if isinstance(value, dict):
        parts = value["corners"] if "corners" in value else [value["centre"], value["radius"]]
        if len(parts) == 1:
            return f"circle({written(parts[0])}, 0)"
        return ("circle" if "centre" in value else "polygon" if parts[2:] else "line") + written(parts)
    if isinstance(value, list):
        return f"({', '.join(map(written, value))})"
    return ("yes" if value else "no") if isinstance(value, bool) else "none" if value is None else str(value)


def shown(value: object) -> str:
    """Plain data for a person to read."""
    return with_millimetres(written(value))


def with_millimetres(text: str) -> str:
    """Plain data has a base of 25 mm as `125/127 in`. Rewrites each such fraction that is a decimal in millimetres."""

    def rewritten(inches: re.Match[str]) -> str:
        metric = _Numbers[Number](unit=("mm", "mm")).show(Fraction(inches[1]) * MILLIMETRES_IN["in"])
        return metric if "/" not in metric and int(inches[2]) % 127 == 0 else inches[0]

    return re.sub(r"(?<![\w./])(\d+/([1-9]\d*)) in\b", rewritten, text)
