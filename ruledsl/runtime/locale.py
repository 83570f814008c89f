"""Explanations in another language. Plain data keeps the names and numbers of the rules."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import Any, ClassVar

from ruledsl.runtime.domains import _Domain
from ruledsl.runtime.explainer import _Explainer
from ruledsl.runtime.pieces import Piece, _Named


class _Translated(_Explainer):
    _TERMS: ClassVar[dict[str, str]]
    # By a unit's plain spelling: its forms, and a letter (a for the first) to pick the form for each of 0 to 99,
    # then for larger numbers by their last two digits, then for fractions below 1, below 2 and above.
    _UNITS: ClassVar[dict[str, tuple[tuple[str, ...], str]]]

    def _term(self, name: object) -> str:
        """A piece keeps its id. An area is a term, also as one of the two that name a border."""
        if isinstance(name, Piece) and name._key == "piece":
            return name.id
        text = name.id if isinstance(name, Piece) else str(name)
        return self._TERMS.get(text) or "/".join(self._TERMS.get(part, part) for part in text.split("/"))

    def _show(self, domain: _Domain[Any], value: Any) -> str:
        if isinstance(value, str | Piece):
            return self._term(value)
        if value is None or isinstance(value, bool) or value in ((), []):
            return self._WORDS["yes" if value else "no" if value is False else "none"]
        domain = getattr(domain, "inner", domain)
        if isinstance(value, list | tuple) and hasattr(domain, "item"):
            return ", ".join(self._show(domain.item, each) for each in value)
        if isinstance(value, _Named):  # a route, which shows itself by its end
            return super()._show(domain, value)
        if not isinstance(value, tuple):
            return self._amount(domain.show(value))
        # A point, a shape or a base shows as points and lengths, with signs between them that suit any language.
        return re.sub(r"\(([^,]+), ([^)]+)\)|[\d./]+ [a-z]+", self._measurement, domain.show(value))

    def _measurement(self, found: re.Match[str]) -> str:
        if not found[1]:
            return self._amount(found[0])
        return self._WORDS["point"].format(across=self._amount(found[1]), up=self._amount(found[2]))

    def _amount(self, text: str) -> str:
        digits, _, unit = text.partition(" ")
        size = abs(Fraction(digits))
        forms, picks = self._UNITS.get(unit, (("{0}",), "a" * 203))
        place = 200 + min(int(size), 2) if size % 1 else int(size if size < 100 else 100 + size % 100)
        return forms[ord(picks[place]) - ord("a")].format(digits.replace(".", self._WORDS["decimal"]))
