"""Explanations in another language. Plain data keeps the names and numbers of the rules."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, ClassVar

from ruledsl.runtime.domains import _Domain
from ruledsl.runtime.explainer import _Explainer
from ruledsl.runtime.pieces import Piece


class _Translated(_Explainer):
    _TERMS: ClassVar[dict[str, str]]
    # By a unit's plain spelling: its forms, and a letter (a for the first) to pick the form for each of 0 to 99,
    # then for larger numbers by their last two digits, then for fractions below 1, below 2 and above.
    _UNITS: ClassVar[dict[str, tuple[tuple[str, ...], str]]]

    def _term(self, name: object) -> str:
        return name.id if isinstance(name, Piece) else self._TERMS.get(str(name), str(name))

    def _show(self, domain: _Domain[Any], value: Any) -> str:
        if isinstance(value, str | Piece):
            return self._term(value)
        if value is None or isinstance(value, bool) or value in ((), []):
            return self._WORDS["yes" if value else "no" if value is False else "none"]
        domain = getattr(domain, "inner", domain)
        if isinstance(value, list | tuple) and hasattr(domain, "item"):
            return ", ".join(self._show(domain.item, each) for each in value)
        if isinstance(value, tuple):
            across, up = (self._amount(str(each)) for each in domain.show(value)[1:-1].split(", "))
            return self._WORDS["point"].format(across=across, up=up)
        return self._amount(domain.show(value))

    def _amount(self, text: str) -> str:
        digits, _, unit = text.partition(" ")
        size = abs(Fraction(digits))
        forms, picks = self._UNITS.get(unit, (("{0}",), "a" * 203))
        place = 200 + min(int(size), 2) if size % 1 else int(size if size < 100 else 100 + size % 100)
        return forms[ord(picks[place]) - ord("a")].format(digits.replace(".", self._WORDS["decimal"]))
