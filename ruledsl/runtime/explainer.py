"""Describes each entry of an action's log, as plain data and as a sentence."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from ruledsl.runtime.domains import _Domain, _Field
from ruledsl.runtime.pieces import Piece
from ruledsl.runtime.results import Effect, Question, _plain, _plain_effect, _Report

_DIRECTIONS = (("row", "up", "down"), ("column", "left", "right"))


class _Signature(NamedTuple):
    """The words and arguments of an event, fact or value, and the domain of its result."""

    words: str
    fields: tuple[_Field, ...] = ()
    domain: _Domain[Any] = _Domain()


class _Explainer:
    _CITATIONS: ClassVar[dict[str, tuple[str, str, str]]]  # number, title and text
    _SIGNATURES: ClassVar[dict[str, _Signature]]
    _WORDS: ClassVar[dict[str, str]]
    _HEADINGS: ClassVar[dict[str, tuple[tuple[str, ...], ...]]]  # of each table that rules shift
    _PHASES: ClassVar[tuple[str, ...]] = ()
    _SIDES: ClassVar[tuple[str, ...]] = ()

    def _term(self, name: object) -> str:
        """A piece, or a name from the rules, as an explanation calls it."""
        return str(_plain(name))

    def _show(self, domain: _Domain[Any], value: Any) -> str:
        return domain.show(value)

    def _phrase(self, name: str, arguments: Sequence[object]) -> _Report:
        signature = self._SIGNATURES[name]
        pairs = list(zip(signature.fields, arguments, strict=True))
        shown = (self._show(field.domain, value) for field, value in pairs)
        return {field.name: field.domain.plain(value) for field, value in pairs}, signature.words.format(*shown)

    def _subject(self, name: str, arguments: Sequence[object]) -> _Report:
        """A value's phrase at the start of a sentence. An id is never capitalised."""
        given, phrase = self._phrase(name, arguments)
        return given, phrase if self._SIGNATURES[name].words.startswith("{") else phrase[:1].upper() + phrase[1:]

    def _cite(self, rule: str) -> str:
        number, title, _ = self._CITATIONS[rule]
        return f"{number} {title[:1].upper()}{title[1:]}".strip()

    def _cited(self, rule: str, sentence: str) -> str:
        return f"{sentence} ({self._cite(rule)})" if rule else sentence

    def _describe_event(self, name: str, *arguments: object) -> _Report:
        given, sentence = self._phrase(name, arguments)
        return {"event": name, "args": given}, sentence

    def _describe_rule(self, rule: str) -> _Report:
        return {"rule": rule}, f"{self._cite(rule)}. {self._CITATIONS[rule][2]}"

    def _describe_override(self, rule: str, winner: str) -> _Report:
        sentence = self._WORDS["override"].format(by=self._cite(winner), rule=self._cite(rule))
        return {"rule": rule, "by": winner}, sentence

    def _describe_value(
        self, name: str, rules: Sequence[str], result: object, *arguments: object, note: str = ""
    ) -> _Report:
        signature, rules = self._SIGNATURES[name], list(dict.fromkeys(rules))
        given, phrase = self._subject(name, arguments)
        sentence = self._WORDS["value"].format(value=phrase + note, result=self._show(signature.domain, result))
        data = {"value": name, "args": given, "result": signature.domain.plain(result), "rules": rules}
        return data, f"{sentence} ({'; '.join(map(self._cite, rules or [name]))})"

    def _describe_shifted(self, name: str, places: Sequence[tuple[int, int]], result: object, *keys: object) -> _Report:
        """`places` has, for the row and then the column, the shift and the index of the heading that was read."""
        shifts, notes = [], []
        for (line, *directions), (by, place), headings in zip(_DIRECTIONS, places, self._HEADINGS[name], strict=False):
            if by:
                shifts.append({"of": line, "by": by, "to": place + 1})
                notes.append(self._WORDS[directions[by > 0]].format(by=abs(by), heading=headings[place]))
        data, sentence = self._describe_value(name, (), result, *keys, note=f" ({'; '.join(notes)})")
        return {"step": "value", **data, "shifts": shifts}, sentence

    def _describe_change(self, piece: Piece, slot: str, old: object, new: object, rule: str, why: int | str) -> _Report:
        field = piece._fields[slot]
        domain, words = field.domain, field.words[-1 if new is None or new is False else 0]
        data = _plain_effect(Effect(piece, field.name, old, new, rule), domain)
        sentence = words.format(piece=self._term(piece), old=self._show(domain, old), new=self._show(domain, new))
        if isinstance(why, str):
            data["cause"] = why
            sentence += f" {self._WORDS[why]}"
        elif why:
            data["until"], moment = self._time_at(why - 1)
            sentence += " " + self._WORDS["until"].format(moment)
        return data, self._cited(rule, sentence)

    def _describe_create(self, piece: Piece, rule: str) -> _Report:
        sentence = self._WORDS["create"].format(piece.id)
        return {"piece": piece.id, "kind": piece.kind, "rule": rule}, self._cited(rule, sentence)

    def _describe_remove(self, piece: Piece, rule: str) -> _Report:
        sentence = self._WORDS["remove"].format(piece.id)
        return {"piece": piece.id, "kind": piece.kind, "rule": rule}, self._cited(rule, sentence)

    def _time_at(self, tick: int) -> _Report:
        raise NotImplementedError

    def _plain_answer(self, kind: str, name: str, answer: object) -> object:
        return self._SIGNATURES[name].domain.plain(answer) if kind == "fact" else _plain(answer)

    def _plain_question(self, question: Question) -> dict[str, Any]:
        arguments = self._phrase(question.name, [*question.arguments.values()])[0] if question.arguments else {}
        options = None if question.options is None else list(map(_plain, question.options))
        named = {"kind": question.kind, "name": question.name, "text": question.text, "for": _plain(question.chooser)}
        return {**named, "options": options, "args": arguments, "dice": question.dice}
