"""Reads the text of a cell, or of a tile, as marks: `Woods + hill`, `town, height 2, named Corvel`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal

from attrs import Factory, define, frozen

from ruledsl import limits
from ruledsl.checker import attributes
from ruledsl.checker.plot import Effect, Plot
from ruledsl.checker.symbols import member_of
from ruledsl.diagnostics import AlreadyReported, Problem, Report, Source, Span
from ruledsl.mapfiles.faults import Fault
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.syntax import maps, terms
from ruledsl.syntax.builder import Builder
from ruledsl.syntax.lexer import Lexer
from ruledsl.syntax.scanner import scan
from ruledsl.syntax.vocabulary import Vocabulary

_OFF_MAP = "off map"
_NAME = re.compile(r"""(?:\bnamed\W*?)?(?<!\d)["“„«]([^"“”»]+)["“”»]|\bnamed\b[ :=]*([^,;+\n]+)""", re.IGNORECASE)
_BETWEEN = re.compile(r"[;&\n]|(?<!\d),|,(?!\d)|\+(?= *[^\W\d])|(?<!\d)\+(?!\d)")  # not in `1,5`, `+1` or `4+`
_NUMBER = re.compile(r"([-+−–]?)([0-9]*[.,]?[0-9]+(?:[eE][-+]?[0-9]{1,2})?)(.*)")
_TRUTHS = dict.fromkeys(("yes", "y", "true", "x", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)


@frozen
class Content:
    effects: tuple[Effect, ...] = ()
    name: str = ""
    is_off_map: bool = False


@define
class Glossary:
    """The words of one map's files. `synonyms` is by each word as written, and `alike` has those by key."""

    plot: Plot
    synonyms: dict[str, maps.Synonym | None] = Factory(dict)  # None if its line is faulty
    alike: dict[str, set[str]] = Factory(dict)
    _read: dict[tuple[str, ty.Site, str], Content | Fault] = Factory(dict)

    def learn(self, line: maps.Synonym) -> None:
        board, word = self.plot.grid(line), " ".join(line.word.text.split())
        self.synonyms[word] = None
        self.alike.setdefault(terms.name_key(word), set()).add(word)
        marks = [each for each in line.marks if not _is_off_map(each)]
        self.plot.effects(board.edge if marks and self._is_of(board.edge, marks[0]) else board.space, marks)
        self.synonyms[word] = line

    def _is_of(self, type: ty.Site, mark: maps.Mark) -> bool:
        find = attributes.stored if mark.value else attributes.state
        return bool(find(self.plot.scope, ex.Variable(type, type.noun), mark.name))

    def _marks_for(self, word: str) -> tuple[maps.Mark, ...] | None:
        """Letter case counts only between two synonyms that differ in nothing else."""
        spellings = [word] if word in self.synonyms else list(self.alike.get(terms.name_key(word), ()))
        if len(spellings) != 1:
            return None
        if not (line := self.synonyms[spellings[0]]):
            raise AlreadyReported
        return line.marks

    def means_nothing(self, word: str) -> bool:
        return self._marks_for(word) == ()

    def content(self, text: str, type: ty.Site, only: ex.Attribute | None) -> Content | Fault:
        """With `only`, the text is a value of that attribute."""
        if (key := (text, type, only.name if only else "")) not in self._read:
            try:
                self._read[key] = self._content(text, type, only)
            except Fault as fault:
                self._read[key] = fault.with_traceback(None)
            except Problem as problem:
                self._read[key] = Fault(problem.diagnostic.message, problem.diagnostic.hint)
        return self._read[key]

    def _content(self, text: str, type: ty.Site, only: ex.Attribute | None) -> Content:
        if len(text) > limits.NAME_LETTERS * 2:
            raise Fault("It is too long for a list of marks.", "Keep notes in a column of their own.")
        names, parts = list[str](), [text]
        if self._marks_for(text) is None:
            if not only:
                names, text = [(first or second).strip() for first, second in _NAME.findall(text)], _NAME.sub(",", text)
            parts = [part.strip() for part in _BETWEEN.split(text) if part.strip()]
        if names[1:]:
            raise Fault("It gives the space two names.", "Keep one.")
        marks = [mark for part in parts for mark in self._marks(part, type, only)]
        effects = self.plot.effects(type, [mark for mark in marks if not _is_off_map(mark)])
        return Content(tuple(effects), "".join(names), len(effects) < len(marks))

    def _marks(self, part: str, type: ty.Site, only: ex.Attribute | None) -> Iterator[maps.Mark]:
        name, meant = _name(part), self._marks_for(part)
        if meant is not None and not (
            only and any(not _is_off_map(e) and self.plot.effect(type, e).attribute != only for e in meant)
        ):
            yield from meant
        elif _is_off_map(mark := maps.Mark(name.span, False, name)):
            yield mark
        elif only:
            yield self._setting(only, part)
        else:
            yield from self._spelt_out(mark, type)

    def _spelt_out(self, plain: maps.Mark, type: ty.Site) -> Iterator[maps.Mark]:
        part, scope, site = plain.name.text, self.plot.scope, ex.Variable(type, type.noun)
        if attributes.state(scope, site, plain.name):
            yield plain
            return
        if negated := re.fullmatch(r"not (.+)", part, re.IGNORECASE):
            yield maps.Mark(plain.span, True, _name(negated[1]))
            return
        for gap in reversed(list(re.finditer(r" ?[=:] ?| |(?<=[^\W\d])(?=\d)", part))):
            name, value = _name(part[: gap.start()]), part[gap.end() :]
            if "=" in gap[0] and self.means_nothing(name.text):
                return
            if value and (found := attributes.stored(scope, site, name)):
                yield self._setting(found.attribute, value)
                return
            if "=" in gap[0] and value.lower() in _TRUTHS and (found := attributes.state(scope, site, name)):
                if (holds := _TRUTHS[value.lower()]) or isinstance(found.attribute.type, ty.Several):
                    yield maps.Mark(plain.span, not holds, name)
                return
        word = _name(re.split(r" ?=", part)[0] or part)
        try:
            self.plot.effect(type, maps.Mark(word.span, False, word, word if word.text != part else None))
        except Problem as problem:
            hint = problem.diagnostic.hint
            if problem.diagnostic.code == "unknown-attribute" and not hint.startswith("Did you"):
                hint += f' To use this word, write `"{word.text}" means ...` under the map.'
            raise Fault(problem.diagnostic.message, hint) from None
        raise Fault(f"`{part}` is not a mark.", "Write a state, or an attribute and its value.")

    def _setting(self, attribute: ex.Attribute, text: str) -> maps.Mark:
        name, type, word = _name(attribute.name), ty.present(attribute.type), _name(text)
        members = attributes.members_type(type)
        if type == ty.YES_NO and word.key in _TRUTHS:
            return maps.Mark(word.span, not _TRUTHS[word.key], name)
        if members and member_of(members, word):
            return maps.Mark(word.span, False, *((word,) if isinstance(type, ty.Several) else (name, word)))
        if isinstance(type, ty.Number) and word.key != "none":
            text = self._number(text, type)
        return maps.Mark(word.span, False, name, self._expression(text))

    def _number(self, text: str, type: ty.Number) -> str:
        """As the rules would write it. A cell may leave out a measure of the game's own, but no unit of length."""
        if not (found := _NUMBER.fullmatch(text)):
            raise Fault(f"`{text}` is not a number.", "Write it in digits, as in `2`, `-1` or `1.5`.")
        sign, digits, rest = found.groups()
        number = f"{Decimal(digits.replace(',', '.')):f}"
        own = (word for word, unit in self.plot.symbols.units.items() if unit == type.unit)
        return sign.strip("+") + re.sub(r"\.0*$", "", number) + (rest or f" {next(own, '')}")

    def _expression(self, text: str) -> terms.Expression:
        source, vocabulary, report = Source("", text.strip()), Vocabulary.built_in(), Report()
        vocabulary.units.add(*self.plot.symbols.units)
        lines = scan(source, report)
        try:
            if len(lines) == 1 and not report.failed:
                items = Builder(source).build(Lexer(source, lines[0].tokens, vocabulary).parse("cell")).items
                if len(items) == 1:
                    value: terms.Expression = items[0]
                    return value
        except Problem:
            pass
        raise Fault(f"`{source.text}` is not a value.", "Write it as the rules would.")


def _name(text: str) -> terms.Name:
    return terms.Name(Span(Source("", text), 0, len(text)), text)


def _is_off_map(mark: maps.Mark) -> bool:
    return mark.name.key.replace("-", " ") == _OFF_MAP and not (mark.negated or mark.value)
