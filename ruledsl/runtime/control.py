"""Conflicts, gaps, and loops that may not end."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ruledsl.runtime.errors import _T, RuleError
from ruledsl.runtime.plain_interface import _PlainInterface

_MAX_DEPTH = 50


class _Control(_PlainInterface):
    def _conflict(self, detail: str, *rules: str) -> RuleError:
        return RuleError("conflict", rules, f"{' and '.join(map(self._cite, rules))} conflict: {detail}")

    def _order_conflict(self, event: str, first: str, second: str) -> RuleError:
        return self._conflict(
            f"both react to {event!r}, and neither overrides the other or comes after it", first, second
        )

    def _agreed(self, value: str, results: Sequence[tuple[str, _T]], rules: list[str]) -> _T:
        """The result on which all the applicable rules agree. Their names are added to `rules`."""
        if not results:
            raise self._gap(value)
        for rule, result in results:
            if result != results[0][1]:
                raise self._conflict(f"they differ on {value!r}, and neither overrides the other", results[0][0], rule)
            rules.append(rule)
        return results[0][1]

    def _gap(self, name: str, *keys: object) -> RuleError:
        fields = zip(self._SIGNATURES[name].fields, keys, strict=False)
        case = " and ".join(f"{field.name} {self._show(field.domain, key)}" for field, key in fields)
        return RuleError("gap", (name,), f"{self._cite(name)} gives no result for {case or 'this case'}")

    def _rounds(self, times: int, rule: str) -> Iterator[None]:
        for _ in range(times):
            self._count_repetition(rule)
            yield

    @contextmanager
    def _nested(self, event: str) -> Iterator[None]:
        """Guards an event that can lead back to itself."""
        chain: list[str] = self._scratch.setdefault("chain", [])
        if len(chain) >= _MAX_DEPTH and event in chain:
            loop = chain[len(chain) - chain[::-1].index(event) - 1 :]
            raise RuleError("cascade", tuple(loop), f"these events go on without end: {' → '.join([*loop, event])}")
        self._count_repetition(event)
        chain.append(event)
        yield
        chain.pop()
