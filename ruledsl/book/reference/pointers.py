"""Points from the sheet to the book. Pointers are emphasised, so that no rule's number reads as a figure of play."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from ruledsl.book.reference.naming import Book, has_words
from ruledsl.model import cases as cs
from ruledsl.prose.editing import capital
from ruledsl.prose.printed import printed_order
from ruledsl.prose.text import Chart, Emphasis, Phrase, join_phrases, plain, rule_link

Row = tuple[Phrase, ...]
MORE = "…"  # the rule has more to say at this point


def in_order(scope: Book, names: Iterable[str]) -> list[str]:
    """Those that the book prints, once each and in its order."""
    printed = (name for name in dict.fromkeys(names) if name in scope.numbers)
    return sorted(printed, key=lambda name: printed_order(scope.numbers[name]))


def title(scope: Book, name: str) -> str:
    value = scope.ruleset.values.get(name)
    return scope.voice.name(value.own_name if value else name, "heading" if scope.ruleset.scenario(name) else "title")


def heading(scope: Book, name: str) -> str:
    """What the book calls it. A rule may have only a number."""
    authored = scope.passage_title(name) if name in scope.numbers else ""
    event = scope.ruleset.events.get(name)
    is_retitled = authored and event and not event.is_way and not has_words((authored,), name)
    if (scope.prints(name) and not is_retitled) or scope.ruleset.scenario(name):
        return title(scope, name)
    return authored and scope.voice.name(authored, "heading")


def label(scope: Book, name: str, event: str | None) -> Phrase:
    """For the first cell of a row. A rule with no heading goes by the event that it follows."""
    words = heading(scope, name) or (heading(scope, event) if event else "")
    return (words,) if words else named(scope, name)


def exceptions(scope: Book, subject: str, own: Iterable[cs.Case], among: Sequence[cs.Case]) -> list[str]:
    """The numbers of the other rules that can beat any of these cases of an event or a value."""
    pairs = ((case, among[at]) for case in own for at in case.beaten_by if among[at].rule != case.rule)
    return [number for case, other in pairs if (number := scope.stating_exception(subject, case, other))]


def numbers(scope: Book, names: Iterable[str]) -> list[str]:
    return [scope.numbers[each] for each in names if each in scope.numbers]


def links(wanted: Iterable[str]) -> Phrase:
    return listed((rule_link(each),) for each in sorted(set(wanted), key=printed_order))


def column(number: str) -> Phrase:
    """For a column of its own."""
    return (Emphasis((rule_link(number),)),)


def excepting(scope: Book, text: Phrase, own: str, but: Collection[str]) -> Phrase:
    """`text (but see 7.1)`, for a row that has its `own` number in a column."""
    text, others = marked(text) if own in but else text, links({*but} - {own})
    if not others:
        return text
    return *text, " ", Emphasis(scope.voice.stock("sheet except", "(but see {others})", others=others))


def marked(text: Phrase) -> Phrase:
    return text if plain(text).endswith(MORE) else (*text, f"\xa0{MORE}")


def after(scope: Book, text: Phrase, own: Collection[str], but: Collection[str] = ()) -> Phrase:
    """`text (4.2, but see 7.1)`. An exception under the same number leaves only a mark."""
    text = text if {*own}.isdisjoint(but) else marked(text)
    return (*text, " ", Emphasis(("(", *_cited(scope, own, but), ")"))) if own else text


def at(text: Phrase, number: str) -> Phrase:
    """`after`, for an entry that has no name."""
    return *text, " ", Emphasis(("(", rule_link(number), ")"))


def named(scope: Book, name: str) -> Phrase:
    """`Long shot (4.2)`, or else `rule 4.2`, for what the sheet does not spell out."""
    if heading(scope, name):
        return reference(scope, scope.numbers[name], name)
    return (Emphasis(scope.voice.stock("sheet numbered", "rule {number}", number=links([scope.numbers[name]]))),)


def reference(scope: Book, number: str, name: str, but: Collection[str] = ()) -> Phrase:
    """`Long shot (4.2)`, or the number alone if that has no such heading."""
    if words := heading(scope, name) if scope.numbers[name] == number else "":
        return (Emphasis((*capital((words,)), " (", *_cited(scope, [number], but), ")")),)
    return excepting(scope, column(number), "", {*but} - {number})


def see_the_rule(scope: Book) -> Phrase:
    return scope.voice.stock("sheet cost within", "see the rule")


def chart(head: Row, rows: Iterable[Row]) -> list[Chart]:
    """Without the columns that are empty, and nothing if there are no rows."""
    body = list(dict.fromkeys(rows))
    kept = [at for at in range(len(head)) if any(row[at] for row in body)]
    cells = tuple(tuple(row[at] if at else capital(row[at]) for at in kept) for row in body)
    return [Chart(tuple(capital(head[at]) for at in kept), cells)] if body else []


def listed(items: Iterable[Phrase]) -> Phrase:
    return join_phrases(items, ", ")


def clauses(scope: Book, items: Iterable[Phrase]) -> Phrase:
    """Those that are not empty, with semicolons."""
    between = scope.voice.stock("sheet clauses", "{first}; {second}", first="", second="")
    return join_phrases(filter(None, items), plain(between))


def barred(scope: Book) -> Phrase:
    return scope.voice.stock("sheet barred", "not allowed")


def rule_heading(scope: Book) -> Phrase:
    return scope.voice.stock("sheet rule", "Rule")


def _cited(scope: Book, own: Collection[str], but: Collection[str]) -> Phrase:
    first, others = links(own), links({*but} - {*own})
    if not others:
        return first
    return scope.voice.stock("sheet but see", "{rule}, but see {others}", rule=first, others=others)
