"""Warnings about what a translated book had to print in English."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.diagnostics import Diagnostic, Label, Span
from ruledsl.english import counted
from ruledsl.translation.requests import Request
from ruledsl.translation.translator import Translator

_MOST_NAMED = 3


def gaps(translator: Translator, whole: Span) -> Iterator[Diagnostic]:
    """One for each stale translation, and one at `whole`, the ruleset's first line, for all that have none."""
    language = translator.locale.english_name
    command = f"`ruledsl translate {whole.source.path} --lang {translator.code}`"
    missing: list[Request] = []
    for request in (each for each in translator.requests.values() if not each.entry):
        if not (request.nearest and request.nearest.span):
            missing.append(request)
        elif request.nearest.is_done:
            message = f"The {language} of {_named(request)} no longer fits the rules, so the English is printed."
            hint = f"Run {command}, and revise the entries that it marks `fuzzy`."
            yield Diagnostic("stale-translation", message, request.nearest.span, hint, _place(request), "warning")
        else:
            message = f"The {language} of {_named(request)} is marked `fuzzy`, so the English is printed."
            hint = "Revise it, and then remove the line `#, fuzzy` above it."
            yield Diagnostic("stale-translation", message, request.nearest.span, hint, _place(request), "warning")
    if missing:
        some = ", ".join(map(_named, missing[:_MOST_NAMED])) + (" and more" if missing[_MOST_NAMED:] else "")
        message = f"There is no {language} for {counted(len(missing), 'message')}, so the English is printed: {some}."
        hint = f"Run {command}, and fill in the empty entries."
        if own := sum(each.wanted.sort == "stock" for each in missing):
            hint += f" The compiler's own phrases, {own} of them, are in `ruledsl.{translator.code}.po`."
        yield Diagnostic("untranslated", message, whole, hint, severity="warning")


def _named(request: Request) -> str:
    key, english = request.wanted.identity
    return f"`{english[:40]}{'…' * (len(english) > 40)}`" if english else f"`{key}`"


def _place(request: Request) -> tuple[Label, ...]:
    name = request.wanted.stamp.key.partition(" ")[2].partition(", ")[0]
    span = request.scope.ruleset.places.get(name) if request.scope else None
    return (Label(span, "This is what it translates."),) if span else ()
