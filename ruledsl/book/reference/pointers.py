"""Points from the sheet to the book. Pointers are emphasised, so that no rule's number reads as a figure of play."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ruledsl.model import cases as cs
from ruledsl.prose.editing import capital
from ruledsl.prose.printed import printed_order
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Chart, Emphasis, Phrase, join_phrases, plain, rule_link

Row = tuple[Phrase, ...]
MORE = "…"  # the rule has more to say at this point


def in_order(scope: Scope, names: Iterable[str]) -> list[str]:
    """Those that the book prints, once each and in its order."""
    printed = (name for name in dict.fromkeys(names) if name in scope.numbers)
    return sorted(printed, key=lambda name: printed_order(scope.numbers[name]))


def title(scope: Scope, name: str) -> str:
    value = scope.ruleset.values.get(name)
    return scope.voice.name(value.own_name if value else name, "heading" if scope.ruleset.scenario(name) else "title")


def exceptions(own: Iterable[cs.Case], among: Sequence[cs.Case]) -> list[str]:
    """The other rules that can beat any of these cases."""
    return [among[at].rule for case in own for at in case.beaten_by if among[at].rule != case.rule]


def number(scope: Scope, name: str) -> Phrase:
    """For a column of its own."""
    return (Emphasis(_numbers(scope, [name], ())),)


def excepting(scope: Scope, text: Phrase, but: Iterable[str]) -> Phrase:
    """`text (but see 7.1)`, for a row that has its own number in a column."""
    if not (others := _numbers(scope, but, ())):
        return text
    return *text, " ", Emphasis(scope.voice.stock("sheet except", "(but see {others})", others=others))


def after(scope: Scope, text: Phrase, names: Iterable[str], but: Iterable[str] = ()) -> Phrase:
    """`text (4.2)`"""
    found = _numbers(scope, names, but)
    return (*text, " ", Emphasis(("(", *found, ")"))) if found else text


def at(text: Phrase, number: str) -> Phrase:
    """`after`, for an entry that has no name."""
    return *text, " ", Emphasis(("(", rule_link(number), ")"))


def named(scope: Scope, name: str, but: Iterable[str] = ()) -> Phrase:
    """`long shot (4.2)`, for a rule that the sheet does not spell out."""
    return (Emphasis((f"{title(scope, name)} (", *_numbers(scope, [name], but), ")")),)


def chart(head: Row, rows: Iterable[Row]) -> list[Chart]:
    """Without the columns that are empty, and nothing if there are no rows."""
    body = list(dict.fromkeys(rows))
    kept = [at for at in range(len(head)) if any(row[at] for row in body)]
    cells = tuple(tuple(row[at] if at else capital(row[at]) for at in kept) for row in body)
    return [Chart(tuple(capital(head[at]) for at in kept), cells)] if body else []


def listed(items: Iterable[Phrase]) -> Phrase:
    return join_phrases(items, ", ")


def clauses(scope: Scope, items: Iterable[Phrase]) -> Phrase:
    """Those that are not empty, with semicolons."""
    between = scope.voice.stock("sheet clauses", "{first}; {second}", first="", second="")
    return join_phrases(filter(None, items), plain(between))


def barred(scope: Scope) -> Phrase:
    return scope.voice.stock("sheet barred", "not allowed")


def rule_heading(scope: Scope) -> Phrase:
    return scope.voice.stock("sheet rule", "Rule")


def _numbers(scope: Scope, names: Iterable[str], but: Iterable[str]) -> Phrase:
    def links(wanted: Iterable[str]) -> Phrase:
        found = dict.fromkeys(scope.numbers[each] for each in in_order(scope, wanted))
        return listed((rule_link(each),) for each in found)

    own, others = links(names), links(but)
    return scope.voice.stock("sheet but see", "{rule}, but see {others}", rule=own, others=others) if others else own
