"""An answer as plain data, and as CSV. An exact figure is a string, since it can have any number of digits."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from ruledsl.model import examples as ck
from ruledsl.model.ruleset import Ruleset
from ruledsl.odds.figures import fraction
from ruledsl.odds.results import Answer, Distribution, Outcome
from ruledsl.python.plain_data import plain, written

_COLUMNS = ("odds", "varied", "at", "show", "row", "outcome", "value", "exact", "samples", "low", "high")


def subject_text(found: Distribution) -> str:
    return ", ".join(" ".join(each.span.text.split()) for each in found.shown) or "outcome"


def varied_text(answer: Answer) -> str:
    return answer.odds.sweep.span.text if answer.odds.sweep else "times" if answer.is_swept else ""


def point_text(found: Distribution) -> str:
    return found.point.text if isinstance(found.point, ck.Point) else str(found.point or "")


def _plain(ruleset: Ruleset, found: Distribution, outcome: Outcome) -> list[object]:
    if not found.shown:
        return list(map(str, outcome))
    return [plain(ruleset, each.expression.type, value) for each, value in zip(found.shown, outcome, strict=True)]


def outcome_text(ruleset: Ruleset, found: Distribution, outcome: Outcome) -> str:
    return (", " if found.shown else "; ").join(map(written, _plain(ruleset, found, outcome)))


def _figure(found: Distribution, number: Fraction, *, is_mean: bool = False) -> dict[str, Any]:
    value = float(number) if abs(number) < 10**300 else None
    if not found.samples:
        return {"value": value, "exact": fraction(number)}
    interval = found.mean_interval() if is_mean else found.interval(number)
    return {"value": value, "interval": interval and list(interval)}


def as_data(answer: Answer, ruleset: Ruleset) -> dict[str, Any]:
    samples = answer.distributions[0].samples
    method = {"method": "sampled", "samples": samples, "seed": answer.seed}
    return {
        "title": answer.odds.title,
        **(method if samples else {"method": "exact", "depth": answer.depth}),
        "varied": varied_text(answer) or None,
        "distributions": [_distribution(each, ruleset) for each in answer.distributions],
    }


def _distribution(found: Distribution, ruleset: Ruleset) -> dict[str, Any]:
    def outcome(values: Outcome) -> object:
        return _plain(ruleset, found, values)[0] if found.type else _plain(ruleset, found, values)

    mean, rounds = found.mean, found.rounds
    return {
        "at": point_text(found) or None,
        "show": subject_text(found) if found.shown else None,
        "outcomes": [{"outcome": outcome(key), **_figure(found, chance)} for key, chance in found.chances.items()],
        "mean": None if mean is None else _figure(found, mean, is_mean=True),
        "rounds": None if rounds is None else {"value": float(rounds)} if found.samples else _figure(found, rounds),
        "refused": [{"rules": list(rules), **_figure(found, chance)} for rules, chance in found.refused.items()],
        "endless": None if found.samples else _figure(found, found.endless),
        "remainder": None if found.samples else _figure(found, found.remainder),
    }


def as_csv(answers: Iterable[tuple[Answer, Ruleset]]) -> str:
    """A row for each outcome, and for each other figure that is not 0."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_COLUMNS)
    for answer, ruleset in answers:
        for found in answer.distributions:
            data = _distribution(found, ruleset)
            labels = (outcome_text(ruleset, found, each) for each in found.chances)
            rows = [("outcome", label, each) for label, each in zip(labels, data["outcomes"], strict=True)]
            rows += [(row, "", data[row]) for row in ("mean", "rounds") if data[row]]
            rows += [("refused", "; ".join(each["rules"]), each) for each in data["refused"]]
            rows += [(row, "", data[row]) for row in ("endless", "remainder") if getattr(found, row)]
            for row, label, figure in rows:
                words = (answer.odds.title, varied_text(answer), point_text(found), subject_text(found), row, label)
                interval = figure.get("interval") or ("", "")
                exact = _signed(figure.get("exact", ""))
                writer.writerow([*map(_escaped, words), figure["value"], exact, found.samples, *interval])
    return text.getvalue()


def _signed(number: str) -> str:
    """A spreadsheet takes `3/8` for a date, but not `+3/8`, which a program still reads as that fraction."""
    return f"+{number}" if re.fullmatch(r"\d+/\d+", number) else number


def _escaped(text: str) -> str:
    """A spreadsheet would run an author's text that starts like a formula, and take `3:1` for a time."""
    if re.fullmatch(r"-?\d+([./]\d+)?", text):
        return _signed(text)
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) or re.fullmatch(r"\d+([-/:]\d+)+", text) else text
