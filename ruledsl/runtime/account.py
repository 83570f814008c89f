"""The text of an explanation: why an action went as it did, without its look-ups, inner events and bookkeeping."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby as _groupby
from typing import Any, ClassVar, NamedTuple

from ruledsl.runtime.explainer import _Explainer
from ruledsl.runtime.numbers import _Numbers
from ruledsl.runtime.results import _Described
from ruledsl.runtime.summary import _condensed, _pooled_arguments, _scenes, _values_in

_MAX_FACES = 12  # more dice than this are only counted, if they are tested
_BARE = _Numbers[Any]()  # a number with no unit


class _Told(NamedTuple):
    """Steps that are told as one. The `text` of a change is without its rule."""

    steps: Sequence[_Described]
    text: str

    @property
    def sort(self) -> str:
        return str(self.steps[0].data["step"])

    @property
    def rules(self) -> list[str]:
        cited = (each.data.get("rules") or [each.data.get("rule")] for each in self.steps if self.sort != "override")
        return [rule for rules in cited for rule in rules if rule]


class _Account(_Explainer):
    # Told each time: actions, tracks, events in the open, and those that no rule takes any further.
    _ALWAYS_TOLD: ClassVar[tuple[str, ...]] = ()
    _SCENES: ClassVar[dict[str, str]] = {}  # the author's words for events, which introduce their dice
    _ROLLING: ClassVar[dict[str, tuple[str, ...]]] = {}  # the events that each rule with dice reacts to

    def _account(self, steps: Sequence[_Described], status: str, since: int = 0) -> list[str]:
        """`status` is the result's, or `read`. Unless an action is taken, each value that a rule has set is told.
        With `since`, it goes on after that many steps for a player who has given the answers, and so omits those."""
        data = [each.data for each in steps]
        scenes = _scenes(data, self._ROLLING)
        used = {*_values_in([part for each in data for part in (*each.get("tests", ()), each.get("sum", {}))])}
        told: list[_Told] = []
        scene, is_inquiry = self._last_scene(steps[:since]), status not in ("done", "needs")
        for places in _condensed(data, scenes, since):
            group, first = [steps[at] for at in places], data[places[0]]
            if since and first["step"] == "answer":
                continue
            if first["step"] == "value":
                is_set = bool(first["rules"]) and "base" not in first and (is_inquiry or first["value"] in used)
                text = self._value_line(group, is_set or (status == "read" and places[-1] == len(steps) - 1))
            elif first["step"] in ("event", "rule"):
                text = group[0].sentence if not places[0] or group[0].entry[1] in self._ALWAYS_TOLD else ""
                if text and first["step"] == "event":
                    scene, text = self._scene(group[:1], []), f"{text} ({len(group)} ×)" if group[1:] else text
            elif first["step"] in ("roll", "keep"):
                heading = self._scene([steps[at] for at in dict.fromkeys(map(scenes.__getitem__, places))], group)
                text = " ".join([*([heading] if heading not in ("", scene) else ()), self._roll_line(group)])
                scene = heading or scene
            else:
                text = self._line(group)
            told += [_Told(group, text)] if text else []
        cited = {rule for each in told for rule in each.rules}
        lines = list(self._lines([each for each in told if each.steps[0].data.get("by") not in cited]))
        pending = self._last_scene(steps) if status == "needs" else ""  # what the question is about
        return lines if pending in ("", scene) else [*lines, pending]

    def _last_scene(self, steps: Sequence[_Described]) -> str:
        events = [each for each in steps if each.entry[0] == "event"]
        return self._scene(events[-1:], []) if events else ""

    def _note_terms(
        self, step: _Described, name: str, terms: Sequence[tuple[str, str, Any, Any, int]], last: Any
    ) -> None:
        """Each term has its rule, its operator, the value before it, its operand and the place of its case. One that
        changes nothing is left out, and the ends of the value's range count as the value's own terms."""
        domain, result = self._SIGNATURES[name].domain, step.entry[3]
        after = [*(each[2] for each in terms[1:]), last]
        kept = [(*each[:2], *each[3:]) for each, new in zip(terms, after, strict=True) if new != each[2]]
        kept += [(name, "at most" if result < last else "at least", result, -1)] * (result != last)
        step.notes.extend((terms[0][2], [each[:3] for each in kept]))
        step.data["base"] = domain.plain(terms[0][2])
        step.data["terms"] = [
            {"rule": rule, "operator": sign, "amount": (_BARE if sign == "*" else domain).plain(operand), "case": case}
            for rule, sign, operand, case in kept
        ]

    def _scene(self, events: Sequence[_Described], rolls: Sequence[_Described]) -> str:
        """One sentence for the events that these rolls are made for, if there is one."""
        name = events[0].data.get("event", "")
        if name not in self._SCENES or any(each.data.get("event") != name for each in events):
            return ""
        if (totals := _pooled_arguments([each.data for each in rolls], [each.data for each in events])) is None:
            return ""
        given = zip(self._SIGNATURES[name].fields, events[0].entry[2:], strict=True)
        return self._SCENES[name].format(*(self._show(own.domain, totals.get(own.name, each)) for own, each in given))

    def _line(self, group: Sequence[_Described]) -> str:
        first, data = group[0], group[0].data
        match data["step"]:
            case "change" if data.get("cause") == "reset" or not any(each.sentence for each in group):
                return ""
            case "change":
                _, piece, slot, old, _, _, why = first.entry
                sentence = self._describe_change(piece, slot, old, group[-1].entry[4], "", why)[1]
                return f"{sentence} {self._sum(first.notes[0])}" if first.notes and not group[1:] else sentence
            case "answer" if data["question"]["kind"] == "choice":
                shown = ", ".join(self._term(each.entry[2]) for each in group)
                return self._WORDS["chooses"].format(player=self._term(first.entry[1].chooser), choice=shown)
            case "draw":
                shown = ", ".join(self._term(each.entry[2]) for each in group)
                return self._cited(data["rule"], self._WORDS["draw"].format(shown))
            case "create" | "remove" if group[1:]:
                shown = ", ".join(each.data["piece"] for each in group)
                return self._cited(data["rule"], self._WORDS[f"{data['step']} several"].format(shown))
        return first.sentence

    def _value_line(self, group: Sequence[_Described], is_wanted: bool) -> str:
        """Unless it `is_wanted`, only a value that modifiers have changed, or a table that dice or shifts lead into."""
        first, data = group[0], group[0].data
        if "keys" in data:
            return " ".join([*(self._sum(each) for each in first.notes if "of" in each.plain()), first.sentence])
        if not data.get("terms"):
            return first.sentence if is_wanted or "shifts" in data else ""
        name, rules, result, *arguments = first.entry[1:]
        domain, (base, terms) = self._SIGNATURES[name].domain, first.notes
        setting = [self._cite(rule) for rule in dict.fromkeys(rules) if all(rule != each[0] for each in terms)]
        parts = [self._show(domain, base)] if base or terms[0][1] != "+" else []
        for rule, operator, operand in terms:
            shown = self._show(_BARE if operator == "*" else domain, operand)
            parts.append(f"{self._WORDS[f'term {operator}'].format(shown) if parts else shown} ({self._cite(rule)})")
        worked = f"{self._show(domain, result)}: {', '.join(parts)}" if parts[1:] else parts[0]
        if any(each.data["args"] != data["args"] for each in group):
            title = self._CITATIONS[name][1]
            sentence = self._WORDS["each value"].format(value=title[:1].upper() + title[1:], result=worked)
        else:
            sentence = self._WORDS["value"].format(value=self._subject(name, arguments)[1], result=worked)
        return f"{sentence} ({'; '.join(setting)})" if setting else sentence

    def _roll_line(self, group: Sequence[_Described]) -> str:
        data, faces = group[0].data, [face for each in group for face in each.data["faces"]]
        shown = ", ".join(map(self._term, faces)) or self._WORDS.get("none", "none")
        tests = self._tested(group, faces) if "tests" in data else []
        if data["step"] == "keep":
            return self._cited(data["rule"], self._WORDS["keep"].format(faces="; ".join([shown, *tests])))
        is_repeated = bool(tests) and not faces[1:] and tests[0].startswith((f"{shown},", f"{shown} "))
        is_ranked = any("select" in each for each in data.get("tests", ()))
        is_listed = not tests or not (
            len(faces) > _MAX_FACES or is_repeated or (is_ranked and len(group) == len(faces))
        )
        die = self._dice_phrase(len(faces), data["die"])
        text = self._WORDS[data["why"]].format(die=die, faces="; ".join([shown] * is_listed + tests))
        return self._cited(data["rule"], text)

    def _dice_phrase(self, count: int, die: str) -> str:
        return self._term(die) if count == 1 else f"{count} × {self._term(die)}"

    def _lines(self, told: Sequence[_Told]) -> Iterator[str]:
        """Until the clock moves, a piece's changes share a line, as do the pieces that change alike. So does the choice
        of pieces with their removal."""
        lines: list[list[_Told]] = []
        own: dict[object, list[_Told]] = {}
        for each in told:
            holder = each.steps[0].entry[1]
            if each.sort == "change":
                lines.append([*own.get(holder, ()), each])
                own.pop(holder, []).clear()
                own[holder] = lines[-1]
            elif each.sort == "remove" and lines and any(e.entry[2:] == (holder,) for e in lines[-1][-1].steps):
                lines[-1].append(each)
            else:
                lines.append([each])
                own = {} if each.sort == "clock" else own
        for _, run in _groupby(filter(None, lines), _outline):
            first, *others = run
            texts = [each.text for each in first]
            if others:
                texts.append(
                    self._WORDS["likewise"].format(", ".join(self._term(e[0].steps[0].entry[1]) for e in others))
                )
            rules = dict.fromkeys(rule for each in first if each.sort == "change" for rule in each.rules)
            yield " ".join([*texts, *([f"({'; '.join(map(self._cite, rules))})"] if rules else ())])

    # Only a game that logs workings has any to word.

    def _sum(self, worked: Any) -> str:
        raise NotImplementedError

    def _tested(self, rolls: Sequence[_Described], faces: Sequence[object]) -> list[str]:
        raise NotImplementedError


def _outline(line: Sequence[_Told]) -> object:
    """A piece's changes, without the piece. Any other line is like no other."""
    if line[0].sort != "change":
        return id(line)
    ends = [(each.steps[0], each.steps[-1]) for each in line]
    return [(a.entry[2:4], b.entry[4], a.entry[6], a.data.get("sum")) for a, b in ends], [each.rules for each in line]
