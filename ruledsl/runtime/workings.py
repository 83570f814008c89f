"""What a roll was compared with, and how a number was made up. These become keys of the steps that they explain."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ruledsl.runtime.account import _BARE
from ruledsl.runtime.domains import _Domain
from ruledsl.runtime.errors import _T
from ruledsl.runtime.numbers import _digits
from ruledsl.runtime.plain_interface import _PlainInterface
from ruledsl.runtime.results import _Described, _plain

_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "is": "is not", "is not": "is"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_SIGNS = {"+": "+", "-": "\u2212", "*": "\u00d7", "/": "÷"}


class _Formula(NamedTuple):
    """The shape of a working. Its `sort` is an operation on its `parts`, or says what `name` is the name of."""

    sort: str
    name: str
    domain: _Domain[Any] | None = None
    parts: tuple[_Formula, ...] = ()
    is_percent: bool = False


class _Worked(NamedTuple):
    """A formula with its numbers."""

    formula: _Formula
    amount: Any
    parts: list[_Worked]

    @property
    def dice(self) -> list[Any]:
        """The pools and totals that it reads."""
        return [self.amount] if self.formula.sort == "dice" else [each for part in self.parts for each in part.dice]

    def plain(self) -> dict[str, Any]:
        sort, name, domain, _, is_percent = self.formula
        amount = f"{_digits(self.amount * 100)}%" if is_percent else domain.plain(self.amount) if domain else None
        if amount is None:
            amount = [*map(_plain, self.amount)] if isinstance(self.amount, list | tuple) else _plain(self.amount)
        if self.parts and self.parts[0].formula.sort != "piece":
            return {"amount": amount, "operator": sort, "of": [each.plain() for each in self.parts]}
        owner = {"piece": _plain(self.parts[0].amount)} if self.parts else {}
        return {"amount": amount, **({} if sort == "number" else {sort: name}), **owner}


def _filled(formula: _Formula, amounts: Iterator[object]) -> _Worked:
    """What has no say in the result is left out: adding 0, multiplying by 1, or a limit that is not reached."""
    amount = next(amounts)
    parts = [_filled(each, amounts) for each in formula.parts]
    is_idle = formula.sort in ("within", "up", "down", "nearest", "+", "-") or (formula.sort in _SIGNS and amount)
    if is_idle and parts[0].amount == amount and not any(each.dice for each in parts[1:]):
        return parts[0]._replace(
            formula=parts[0].formula._replace(domain=formula.domain, is_percent=formula.is_percent)
        )
    if _compared(worked := _Worked(formula, amount, parts)) == [amount]:
        return next(each for each in parts if each.formula.sort != "number")
    return worked


def _compared(worked: _Worked) -> list[object]:
    """Of the highest or lowest of several numbers, those that the rule does not fix. To name one explains nothing."""
    is_choice = worked.formula.sort in ("highest", "lowest")
    return [each.amount for each in worked.parts if is_choice and each.formula.sort != "number"]


def _is_read_from(read: object, faces: Sequence[Any]) -> bool:
    if isinstance(read, list):
        return sorted(read, key=str) == sorted(faces, key=str)
    return [read] == faces or (isinstance(read, int) and all(isinstance(e, int) for e in faces) and read == sum(faces))


class _Workings(_PlainInterface):
    def _worked(self, rule: str, formula: _Formula, result: _T, *amounts: object) -> _T:
        self._log.append(("note", rule, formula, result, amounts))
        return result

    def _note_working(
        self, steps: list[_Described], rule: str, formula: _Formula, result: Any, amounts: Sequence[object]
    ) -> None:
        given = iter(amounts)
        parts = [_filled(each, given) for each in formula.parts]
        if formula.sort == "sum":
            if "of" in parts[0].plain() and parts[0].amount not in _compared(parts[0]):
                steps[-1].due[rule, formula.name] = parts[0]
        elif formula.sort == "table":
            if steps[-1].data.get("value") == formula.name:
                steps[-1].data["keys"] = [each.plain() for each in parts]
                steps[-1].notes[:] = parts
        elif parts[0].amount != []:
            rolls = [each for each in steps if each.entry[0] in ("roll", "keep")][::-1]
            own = [each for each in rolls if each.entry[1] == rule]
            dice = [leaf for part in parts for leaf in part.dice]
            source = (each for each in own if len(dice) == 1 and _is_read_from(dice[0], each.data["faces"]))
            if roll := next(source, None) or next(iter(own or rolls), None):
                self._add_test(roll, formula, result, parts)

    def _note_sum(self, previous: _Described, change: _Described) -> None:
        """The sum is passed over if a limit cut the change short. Any others are still due."""
        change.due.update(previous.due)
        _, _, _, old, new, rule, _ = change.entry
        worked = change.due.pop((rule, change.data["attribute"]), None)
        if worked and (worked.amount == new or (None not in (old, new) and abs(worked.amount) == abs(new - old))):
            change.data["sum"] = worked.plain()
            change.notes.append(worked)

    def _add_test(self, roll: _Described, formula: _Formula, result: Any, parts: list[_Worked]) -> None:
        """A test is recorded as what is so, with the dice on the left, whichever way round the rule has it."""
        operator, (left, right) = formula.name, parts
        if formula.sort == "rank":
            test = {"roll": left.plain(), "select": operator, "piece": _plain(right.amount)}
        elif formula.sort == "count":
            test = {"roll": left.plain(), "operator": operator, "against": right.plain(), "count": result}
        else:
            if not left.dice:
                left, operator, right = right, _MIRRORED.get(operator, operator), left
            test = {"roll": left.plain(), "operator": operator, "against": right.plain(), "holds": result}
        if test not in (tests := roll.data.setdefault("tests", [])):
            tests.append(test)
            roll.notes.append((left, right))

    # In words

    def _sum(self, worked: _Worked) -> str:
        text = self._in_figures(worked)
        return f"{text[:1].upper()}{text[1:]}."

    def _in_figures(self, worked: _Worked, *, is_outer: bool = True) -> str:
        """`2 × 2 AP (terrain cost) = 4 AP`"""
        (sort, name, domain, _, is_percent), amount, parts = worked
        if is_percent:
            shown = f"{self._show(_BARE, amount * 100)}%"
        elif isinstance(amount, list | tuple):
            shown = ", ".join(map(self._term, amount))
        else:
            shown = self._show(domain, amount) if domain else self._term(amount)
        if sort in ("attribute", "value"):
            return f"{shown} ({self._term(name) if sort == 'attribute' else self._cite(name)})"
        if not parts:
            return shown
        texts = [self._in_figures(each, is_outer=False) for each in parts]
        if sort in _SIGNS:
            for at, part in enumerate(parts):
                inner = part.formula.sort
                is_tight = inner in ("*", "/") and (sort in "+-" or not at)
                is_run = inner in ("+", "-") and sort in "+-" and not at
                if part.parts and inner not in ("attribute", "highest", "lowest") and not (is_tight or is_run):
                    texts[at] = f"({texts[at]})"
            text = f" {_SIGNS[sort]} ".join(texts)
        else:
            text = self._WORDS[f"worked {sort}"].format("; ".join(texts))
        return f"{text} = {shown}" if is_outer else text

    def _tested(self, rolls: Sequence[_Described], faces: Sequence[object]) -> list[str]:
        """How the dice of these rolls, which were all tested alike, compare with what was needed."""
        found = []
        for at, (test, (left, right)) in enumerate(zip(rolls[0].data["tests"], rolls[0].notes, strict=True)):
            same = [each.data["tests"][at] for each in rolls]
            if "select" in test:
                found += [f"{e['piece']}: {self._in_figures(r.notes[at][0])}" for e, r in zip(same, rolls, strict=True)]
            elif "count" in test or rolls[1:]:
                bound = self._WORDS[f"bound {test['operator']}"].format(self._in_figures(right))
                count = sum(each.get("count", each.get("holds")) for each in same)
                read = [face for each in same if "count" in each for face in each["roll"]["amount"]]
                text = self._WORDS["successes"].format(count=count, bound=bound)
                is_changed = read and sorted(map(str, read)) != sorted(map(str, faces))
                shown = ", ".join(map(self._term, read))
                counted = self._WORDS["counted as"].format(shown)
                if right.dice:
                    text, is_changed = f"{shown}: {text}", False
                found += [counted, text] if is_changed and counted not in found else [text]
            else:
                operator = test["operator"] if test["holds"] else _OPPOSITES[test["operator"]]
                bound = self._WORDS[f"bound {operator}"].format(self._in_figures(right))
                found.append(self._WORDS["compared"].format(roll=self._in_figures(left), bound=bound))
        return found
