"""Resolves the placeholders in the author's own words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from attrs import evolve

from ruledsl.checker import derived
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Problem, Span, suggestion
from ruledsl.english import counted, quoted
from ruledsl.model.constants import number_of
from ruledsl.model.expressions import Expression
from ruledsl.model.text import Figure, Imprint, Mention, Notes, Picture, Remark, Slot, Text
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import terms

# Any other braces, such as `{{`, are just text.
_PLACEHOLDER = re.compile(r"(?<!\{)\{(\w[^{}%$#<>=:;\"\\]*)\}")
_BARE_NUMBER = re.compile(r"(?<![\w.{])(?:\d*[dD])?\d+(?:\.\d+)?")
_PLACES = dict.fromkeys(
    ("says", "plural"), "`plural` goes once under a kind, measure or die; `says` once under what has a sentence."
) | {
    "tied": "`ruledsl tie` writes it, once, below the `says` of a rule or a passage.",
    "pronoun": "It goes once under a kind.",
    "number": "It goes under a `passage` line.",
    "bookkeeping": "It goes under a kind, an attribute, a value or a rule.",
}
_PRONOUNS = ("he", "she", "it")
_IMPRINT = ("subtitle", "edition", "credits")


def notes(
    symbols: Symbols,
    nodes: Sequence[dc.Note],
    *,
    slots: Sequence[str] | None = None,
    figures: Sequence[Expression] | None = None,
    has_plural: bool = False,
    is_kind: bool = False,
    may_be_unprinted: bool = False,
) -> Notes:
    """A declaration can have a `says` line if it has `slots` to fill or, being a rule, `figures` to show."""
    result, is_worded = Notes(), any(node.role == "says" for node in nodes)
    for node in nodes:
        with symbols.report.recover():
            if node.role == "cite":
                result = evolve(result, cites=(*result.cites, node.text.text))
            elif node.role == "plural" and has_plural and not result.plural:
                result = evolve(result, plural=node.text.text)
            elif node.role == "says" and (slots is not None or figures is not None) and not result.says:
                result = evolve(result, says=_says(symbols, node.text, slots or (), figures), says_at=node.span)
            elif node.role == "tied" and figures is not None and is_worded and not result.tied:
                result = evolve(result, tied=node.text.text or "?")
            elif node.role == "pronoun" and is_kind and not result.pronoun:
                result = evolve(result, pronoun=_pronoun(node))
            elif node.role == "bookkeeping" and may_be_unprinted:
                result = evolve(result, bookkeeping=node.span)
            elif hint := _PLACES.get(node.role):
                raise Problem("misplaced", f"This declaration takes no further `{node.role}`.", node.span, hint)
            elif node.role in _IMPRINT:
                hint = "Indent it under the `ruleset` or `variant` line."
                raise Problem("misplaced", f"`{node.role}` belongs on the title page.", node.span, hint)
            else:
                result = evolve(result, remarks=(*result.remarks, _remark(symbols, node, figures or ())))
    return result


def fits(symbols: Symbols, nodes: Sequence[dc.Note], figures: Sequence[Expression]) -> bool:
    """Whether every placeholder in them names something."""
    try:
        for node in nodes:
            list(_parts(symbols, node.text, (), figures))
    except Problem:
        return False
    return True


def imprint(symbols: Symbols, nodes: Sequence[dc.Note], bases: Sequence[Imprint]) -> Imprint:
    """A variant keeps the credits of its `bases`, after its own, and their cover unless it has one."""
    result = Imprint()
    for node in nodes:
        with symbols.report.recover():
            if node.role == "credits":
                result = evolve(result, credits=(*result.credits, node.text.text))
            elif node.role == "subtitle" and not result.subtitle:
                result = evolve(result, subtitle=node.text.text)
            elif node.role == "edition" and not result.edition:
                result = evolve(result, edition=node.text.text)
            elif isinstance(node, dc.Picture) and not result.cover:
                result = evolve(result, cover=_picture(symbols, node, ()))
            else:
                hint = "It takes one `subtitle`, `edition` and `picture`, and any `credits`. Move other lines left."
                raise Problem("misplaced", "The title page has no place for this.", node.span, hint)
    inherited = (line for base in bases for line in base.credits)
    cover = next((each.cover for each in (result, *bases) if each.cover), None)
    return evolve(result, credits=tuple(dict.fromkeys((*result.credits, *inherited))), cover=cover)


def _pronoun(node: dc.Note) -> str:
    if node.text.text not in _PRONOUNS:
        hint = f"Write {quoted(_PRONOUNS, 'or')}. The book makes the other forms."
        raise Problem("bad-pronoun", "The book cannot use this pronoun for one piece.", node.text.span, hint)
    return node.text.text


def _remark(symbols: Symbols, node: dc.Note, figures: Sequence[Expression]) -> Remark:
    if isinstance(node, dc.Picture):
        return _picture(symbols, node, figures)
    return Remark(node.role, tuple(_parts(symbols, node.text, (), figures)))


def _picture(symbols: Symbols, node: dc.Picture, figures: Sequence[Expression]) -> Picture:
    caption = tuple(_parts(symbols, node.text, (), figures))
    return Picture(node.role, caption, node.path.text, node.millimetres, symbols.pictures.image(node), node.path.span)


def _says(symbols: Symbols, node: terms.Text, slots: Sequence[str], figures: Sequence[Expression] | None) -> Text:
    text = tuple(_parts(symbols, node, slots, figures or ()))
    if figures is None:
        return text
    for number in _BARE_NUMBER.findall(_PLACEHOLDER.sub("", node.text)):
        hint = "Write `{1}` for the rule's first number, `{2}` for its second, or the name of a value in braces."
        symbols.report.warn(
            "bare-number", f"`{number}` will not change when the rule does.", _place(node, number), hint
        )
    used = set(_PLACEHOLDER.findall(node.text))
    for position, figure in enumerate(figures, 1):
        if str(position) not in used and number_of(figure) != 0:  # that may be worded as "no"
            hint = f"Put `{{{position}}}` where it belongs."
            symbols.report.warn("unused-number", f"This leaves out number {position} of the rule.", node.span, hint)
    return text


def _parts(
    symbols: Symbols, node: terms.Text, slots: Sequence[str], figures: Sequence[Expression]
) -> Iterator[str | Slot | Figure | Mention]:
    by_key = {terms.name_key(slot): slot for slot in slots}
    for index, part in enumerate(_PLACEHOLDER.split(node.text)):
        key = terms.name_key(part)
        article, _, noun = key.partition(" ")
        if index % 2 == 0:
            yield from [part] if part else []
        elif key in by_key:
            yield Slot(by_key[key])
        elif article in ("a", "an") and noun in by_key:
            yield Slot(by_key[noun], indefinite=True)
        elif key in map(str, range(1, len(figures) + 1)):
            yield Figure(figures[int(key) - 1])
        elif (cited := symbols.cited.entries.get(key)) and cited.span:
            yield Mention(cited.name)
        elif found := derived.named(symbols, terms.Name(_place(node, f"{{{part}}}"), part)):
            yield Mention(found)
        else:
            known = [*slots, *(entry.name for entry in symbols.cited.entries.values() if entry.span)]
            advice = f"Use {quoted(slots, 'or')}." if slots else "Name a value or a rule. Double braces print as typed."
            if key.isdecimal() and not slots:
                advice = f"There {'is' if len(figures) == 1 else 'are'} {counted(len(figures), 'number')} to show here."
            span = _place(node, f"{{{part}}}")
            raise Problem("unknown-placeholder", f"`{{{part}}}` names nothing.", span, suggestion(part, known, advice))


def _place(node: terms.Text, part: str) -> Span:
    offset = node.span.text.find(part)
    start = node.span.start + offset
    return node.span if offset < 0 else Span(node.span.source, start, start + len(part))
