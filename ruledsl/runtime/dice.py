"""Dice, which come from the seed or are rolled by the players and passed in."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any, Generic

from ruledsl.runtime.errors import _T, RuleError, _invalid
from ruledsl.runtime.inputs import _lookup
from ruledsl.runtime.plain_interface import _PlainInterface
from ruledsl.runtime.results import Question, _Needs, _plain, _Report

_MAX_DICE = 10_000
_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "is": operator.eq,
    "is not": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_Picker = Callable[[Sequence[Any]], list[int]]  # gives the positions of the dice that a step is about


class _Die(Generic[_T]):
    def __init__(self, name: str, faces: Sequence[_T]) -> None:
        self.name, self.faces = name, faces


def _mix(number: int) -> int:
    """SplitMix64's output function. With it the nth die depends only on the seed and n, so the dice are one integer."""
    number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    number = (number ^ number >> 27) * 0x94D049BB133111EB % 2**64
    return number ^ number >> 31


def _seeded(die: _Die[_T], seed: int, rolled: int, count: int) -> list[_T]:
    start = _mix(seed % 2**64)
    draws = (_mix((start + (rolled + n + 1) * 0x9E3779B97F4A7C15) % 2**64) for n in range(count))
    return [die.faces[draw * len(die.faces) >> 64] for draw in draws]


def _matching(comparison: str, other: object) -> _Picker:
    compare = _COMPARISONS[comparison]
    return lambda pool: [place for place, face in enumerate(pool) if compare(face, other)]


def _ranking(count: int, *, highest: bool) -> _Picker:
    return lambda pool: sorted(sorted(range(len(pool)), key=pool.__getitem__, reverse=highest)[: max(count, 0)])


def _at_most(most: int, picker: _Picker, *, highest: bool) -> _Picker:
    """The lowest of the dice that `picker` gives, or the highest."""
    return lambda pool: sorted(sorted(picker(pool), key=pool.__getitem__, reverse=highest)[: max(most, 0)])


def _modified(pool: Sequence[int], amount: int) -> list[int]:
    return [face + amount for face in pool]


def _count(pool: Sequence[object], comparison: str, other: object) -> int:
    """`other` is a face, or a second pool that is taken pair by pair."""
    compare = _COMPARISONS[comparison]
    others = other if isinstance(other, list) else [other] * len(pool)
    return sum(1 for face, against in zip(pool, others, strict=False) if compare(face, against))


class _Rolls(_PlainInterface):
    def _faces(self, die: _Die[_T], count: int, rule: str) -> list[_T]:
        self._scratch["dice"] = self._scratch.get("dice", 0) + count
        if self._scratch["dice"] > _MAX_DICE:
            raise RuleError("cascade", (rule,), f"{rule!r} rolls more than {_MAX_DICE:,} dice in one action")
        if self._dice is None:
            rolled = self._state["rolled"]
            self._put(self._state, "rolled", rolled + count)
            return _seeded(die, self._seed, rolled, count)
        faces = [self._dice.pop() for _ in range(min(count, len(self._dice)))]
        if self._adds_dice:  # from before the start of the counter, so that a log replays them as given dice
            faces += _seeded(die, self._seed, -self._scratch["dice"], count - len(faces))
        if isinstance(die.faces[0], str):
            faces = [_lookup(face, list(map(str, die.faces))) or face for face in faces]
        for face in faces:
            if type(face) is not type(die.faces[0]) or face not in die.faces:
                shows = ", ".join(map(str, list(dict.fromkeys(die.faces))[:20])) + ", ..." * (len(set(die.faces)) > 20)
                raise _invalid("dice", f"each die by itself, and next a face of a {die.name} ({shows})", face)
        if missing := count - len(faces):
            wanted = self._dice_phrase(missing, die.name)
            options = tuple(dict.fromkeys(die.faces))
            raise _Needs(Question("dice", die.name, self._WORDS["dice"].format(wanted), None, options, {}, missing))
        return faces

    def _roll(self, die: _Die[_T], count: int, rule: str, why: str = "roll") -> list[_T]:
        if count < 1:
            return []
        faces = self._faces(die, count, rule)
        self._log.append(("roll", rule, die.name, tuple(faces), why))
        return faces

    def _reroll(self, pool: list[_T], die: _Die[_T], picker: _Picker, rule: str, *, once: bool) -> list[_T]:
        pool = list(pool)
        while places := picker(pool):
            for place, face in zip(places, self._roll(die, len(places), rule, "reroll"), strict=True):
                pool[place] = face
            if once:
                break
        return pool

    def _explode(self, pool: list[_T], die: _Die[_T], picker: _Picker, rule: str, *, once: bool) -> list[_T]:
        pool, latest = list(pool), pool
        while latest := self._roll(die, len(picker(latest)), rule, "explode"):
            pool += latest
            if once:
                break
        return pool

    def _keep(self, pool: list[_T], picker: _Picker, rule: str) -> list[_T]:
        kept = [pool[place] for place in picker(pool)]
        if pool:
            self._log.append(("keep", rule, tuple(kept)))
        return kept

    def _draw(self, among: Sequence[_T], rule: str) -> _T:
        die = _Die(f"d{len(among)}", range(1, len(among) + 1))
        drawn = among[self._roll(die, 1, rule)[0] - 1 if len(among) > 1 else 0]
        self._log.append(("draw", rule, drawn))
        return drawn

    # An explanation pools these, and so words them itself.

    def _describe_roll(self, rule: str, die: str, faces: tuple[object, ...], why: str) -> _Report:
        return {"rule": rule, "die": die, "faces": list(faces), "why": why}, ""

    def _describe_keep(self, rule: str, faces: tuple[object, ...]) -> _Report:
        return {"rule": rule, "faces": list(faces)}, ""

    def _describe_draw(self, rule: str, drawn: object) -> _Report:
        return {"rule": rule, "drawn": _plain(drawn)}, ""
