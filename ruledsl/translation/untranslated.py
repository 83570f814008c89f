"""Warns about text that a translated book had to print in English."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.diagnostics import Diagnostic, Label, Span
from ruledsl.english import counted
from ruledsl.translation.meaning import is_optional
from ruledsl.translation.requests import Request
from ruledsl.translation.translator import Translator

_MAX_NAMED = 3


def gaps(translator: Translator, first_line: Span) -> Iterator[Diagnostic]:
    """One warning for each stale translation, and one at the ruleset's `first_line` for all the missing ones."""
    language = translator.locale.english_name
    command = f"`ruledsl translate {first_line.source.path} --lang {translator.code}`"
    missing: list[Request] = []
    for request in (
        each for each in translator.requests.values() if not each.entry and not is_optional(each.wanted.context.key)
    ):
        if not (request.nearest and (span := request.nearest.span)):
            missing.append(request)
            continue
        if request.nearest.is_done:
            problem, hint = "no longer fits the rules", f"Run {command}, and revise the entries that it marks `fuzzy`."
        else:
            problem, hint = "is marked `fuzzy`", "Revise it, and then remove the line `#, fuzzy` above it."
        message = f"The {language} of {_label(request)} {problem}, so the English is printed."
        yield Diagnostic("stale-translation", message, span, hint, _source_label(request), "warning")
    if missing:
        names = ", ".join(map(_label, missing[:_MAX_NAMED])) + (" and more" if missing[_MAX_NAMED:] else "")
        message = f"There is no {language} for {counted(len(missing), 'message')}, so the English is printed: {names}."
        hint = f"Run {command}, and fill in the empty entries."
        if stock_count := sum(each.wanted.sort == "stock" for each in missing):
            hint += f" The compiler's own phrases, {stock_count} of them, are in `ruledsl.{translator.code}.po`."
        yield Diagnostic("untranslated", message, first_line, hint, severity="warning")


def _label(request: Request) -> str:
    key, english = request.wanted.identity
    return f"`{english[:40]}{'…' * (len(english) > 40)}`" if english else f"`{key}`"


def _source_label(request: Request) -> tuple[Label, ...]:
    name = request.wanted.context.key.partition(" ")[2].partition(", ")[0]
    span = request.scope.ruleset.places.get(name) if request.scope else None
    return (Label(span, "This is what it translates."),) if span else ()
