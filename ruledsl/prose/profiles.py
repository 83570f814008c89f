"""Finds the attribute that a column of profiles stands for, and formats the cells of a roster in any language."""

from __future__ import annotations

from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model.profiles import Cell, column_name
from ruledsl.prose import sums, terse
from ruledsl.prose.editing import edit_phrase
from ruledsl.prose.scope import Scope, unwrapped
from ruledsl.prose.text import Numeral, Phrase, join_phrases


def columns(ruleset: rs.Ruleset) -> dict[str, ex.Attribute]:
    """By the name of the table that rules read it from."""
    profiles = (each for each in ruleset.entries if isinstance(each, rs.Profile))
    return {column_name(each.subject.name, column.name): column for each in profiles for column in each.columns}


def rolled_column(ruleset: rs.Ruleset, value: rs.Value) -> rs.Table | None:
    """The table that `value` reads, if it stands for a column of kinds that has dice in it."""
    read = unwrapped(value.default) if value.owner and value.default else None
    if not (isinstance(read, ex.Consult) and read.source == "table"):
        return None
    is_listed = any(isinstance(each, rs.Roster) and read.name in each.tables for each in ruleset.entries)
    return ruleset.tables[read.name] if is_listed and read.name.endswith(f" listed {value.own_name}") else None


def unlisted(ruleset: rs.Ruleset, value: rs.Value, table: rs.Table) -> dict[ex.Expression, list[str]]:
    """The kinds for which no roster prints that column, by what they have in it."""
    rosters = (each for each in ruleset.entries if isinstance(each, rs.Roster) and value.own_name in each.columns)
    listed, found = {kind for each in rosters for kind in each.kinds}, dict[ex.Expression, list[str]]()
    for heading, (own,) in zip(table.axes[0].headings, table.cells, strict=True):
        if (kind := str(heading.labels[0])) not in listed:
            found.setdefault(own, []).append(kind)
    return found


def cell(scope: Scope, node: Cell) -> Phrase:
    """As the author wrote it."""
    voice, value = scope.voice, node.value
    if node.is_dash:
        return (terse.DASH,)
    if not (value or node.numbered):
        return voice.stock("set by the players", "set by the players")
    if value is not None and not isinstance(value, ex.Constant):
        return _dice(scope, value)
    plain = [terse.constant(scope, value)] if value and (value.value or not node.numbered) else []
    numbered = (
        voice.stock("bracketed", "{text} ({detail})", text=voice.name(name), detail=terse.constant(scope, number))
        for name, number in node.numbered
    )
    return join_phrases([*plain, *numbered], ", ")


def _dice(scope: Scope, node: ex.Expression) -> Phrase:
    match unwrapped(node):
        case ex.Arithmetic(left=left, operator="+" | "-" as sign, right=right) if not sums.is_compound(right):
            return *_dice(scope, left), "+" if sign == "+" else "−", *_dice(scope, right)
    words = edit_phrase(scope.noun(node).words, scope.numbers)
    return (scope.voice.amount(words[-1]),) if words[:-1] in ((), ("a ",)) and isinstance(words[-1], Numeral) else words
