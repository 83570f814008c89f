"""Writes a table of results, with a sentence on how to read it."""

from __future__ import annotations

import re

from ruledsl.model import expressions as ex
from ruledsl.model.ruleset import Band, Heading, Table
from ruledsl.model.types import YES_NO, Enumeration, present
from ruledsl.prose import amounts, conditions, nouns
from ruledsl.prose.draft import Draft, Line, say, series
from ruledsl.prose.scope import Scope, introduced
from ruledsl.prose.text import Numeral


def table(scope: Scope, node: Table) -> list[Line]:
    rows, *others = node.axes
    inner = scope.with_parameters(node.parameters)
    arguments = [introduced(inner.names[each.name]) for each in node.parameters]
    subject: Draft = (f"the {nouns.figure_name(node).removesuffix(' table')}",)
    if node.notes.says and node.type == YES_NO:
        subject = say("whether {}", conditions.proposition(inner, node, arguments).words)
    elif node.notes.says:
        subject = nouns.named(inner, node, arguments).words
    lines = [Line(say("the table shows {}", subject))] if node.notes.says and (others or node.type == YES_NO) else []
    if others and not node.notes.says:
        lines = [Line(say("cross-reference the {} with the {}", rows.key.name, others[0].key.name))]
    for axis in node.axes:
        if axis.rounding:
            choice = {"down": "lower", "up": "higher"}.get(axis.rounding, "nearer")
            lines.append(Line((f"between two headings for the {axis.key.name}, use the {choice}",)))
    if isinstance(type := present(node.type), Enumeration) and type.ordered and type.name == node.name:
        lines.append(Line(say("the results are {}", amounts.described(scope, type, order=True))))
    head: list[Draft] = [(node.name,)]
    if not others and node.notes.says and node.type != YES_NO and isinstance(first := node.notes.says[0], str):
        head = [(re.sub(r"^the | (of|for) $", "", first),)] if len(node.notes.says) == 2 else head
    if others:
        key = others[0].key.name
        head = [say("{}{} {}", key, ":" * _is_named(each), heading(scope, each)) for each in others[0].headings]
    body = [
        (heading(scope, row), *(_cell(scope, cell) for cell in cells))
        for row, cells in zip(rows.headings, node.cells, strict=True)
    ]
    return [*lines, Line((), rows=(((rows.key.name,), *head), *body))]


def _cell(scope: Scope, node: ex.Expression) -> Draft:
    return amounts.cell(scope, node) if isinstance(node, ex.Constant) else scope.noun(node).words


def _is_named(heading: Heading) -> bool:
    return not any(isinstance(label, Band) for label in heading.labels)


def heading(scope: Scope, node: Heading) -> Draft:
    labels = [
        _band(scope, label) if isinstance(label, Band) else (label,) if isinstance(label, str) else _cell(scope, label)
        for label in node.labels
    ]
    return series(labels, "or") if labels else ("any other",)


def _band(scope: Scope, band: Band) -> Draft:
    low, high = (scope.noun(end).words if end else () for end in (band.low, band.high))
    if not low:
        return say("{} or less", high)
    if band.above:
        return say("over {}, up to {}", low, high) if high else say("over {}", low)
    if not high:
        return say("{} or more", low)
    is_signed = isinstance(low[0], Numeral) and low[0].text.startswith("−")
    return low if band.low == band.high else say("{} to {}" if is_signed else "{}–{}", low, high)
