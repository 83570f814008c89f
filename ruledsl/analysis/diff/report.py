"""Writes a comparison for the terminal, as Markdown, or as plain data."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, assert_never

from ruledsl.analysis.diff.findings import ActionComparison, Chance, Comparison, Description, Witness
from ruledsl.book.document import Aside
from ruledsl.book.markdown import escape, excerpt
from ruledsl.book.revisions import Printed, Revision, Text
from ruledsl.english import counted, listed
from ruledsl.model.boards import Map
from ruledsl.odds import figures
from ruledsl.prose.text import Block, Chart, Items, Paragraph, Phrase, Strong, plain, run_in
from ruledsl.prose.words import capitalised
from ruledsl.python.plain_data import with_millimetres

WIDTH = 100
_NO_REVISIONS = "The printed rules say the same."
_HIDDEN_EDIT = "This rule has been edited in a way that its words may not show."
_LABEL_WIDTH = len("Before: ")


def _title(found: Comparison) -> str:
    return " → ".join(dict.fromkeys((found.old_title, found.new_title)))


def _summary(found: Comparison) -> str:
    if found.verdict == "proved":
        return "No change in play: this is proved for every action."
    if found.unused:
        return f"Every action is proved to play the same, but none uses what has changed: {listed(found.unused)}."
    if found.verdict == "searched":
        tried = counted(found.views.situations + sum(action.situations for action in found.actions), "situation")
        return f"No change in play was found in {tried}. This is not a proof."
    differing = sum(not all(each.is_view_difference for each in action.witnesses) for action in found.actions)
    parts = [f"{counted(differing, 'action')} {'plays' if differing == 1 else 'play'} differently"] * bool(differing)
    for verdict, ending in (("added", "new"), ("removed", "gone"), ("incomparable", "beyond comparing")):
        if count := sum(action.verdict == verdict for action in found.actions):
            parts.append(f"{counted(count, 'action')} {'is' if count == 1 else 'are'} {ending}")
    parts += ["the pieces or their setting have changed"] * bool(found.pieces)
    parts += ["the map has changed"] * bool(found.maps)
    parts += ["the scenarios or army lists have changed"] * bool(found.scenarios)
    parts += [f"{counted(len(found.starts), 'scenario')} {'start' if found.starts[1:] else 'starts'} otherwise"] * bool(
        found.starts
    )
    parts += ["what players can put in has changed"] * bool(found.arguments)
    parts += ["what players see has changed"] * any(each.is_view_difference for _, each in _witnesses(found))
    return f"{capitalised(listed(parts or ['the odds have changed']))}."


def _name(action: ActionComparison) -> str:
    return action.action if action.action == action.old_name else f"{action.action} (before, {action.old_name})"


def _witnesses(found: Comparison) -> Iterator[tuple[str, Witness]]:
    """Each witness with its heading."""
    yield from (("The start of a scenario", each) for each in found.starts)
    yield from (("What is seen", each) for each in found.views.witnesses)
    for action in found.actions:
        title = capitalised(_name(action))
        yield from ((f"{title}: what is seen" if each.is_view_difference else title, each) for each in action.witnesses)


def _change_lists(found: Comparison) -> list[tuple[str, tuple[str, ...]]]:
    lists = (
        ("Pieces", found.pieces),
        ("Maps", found.maps),
        ("Scenarios", found.scenarios),
        ("Arguments", found.arguments),
    )
    return [(title, some) for title, some in lists if some]


def _verdict_notes(found: Comparison) -> Iterator[str]:
    """Sentences about the actions and views that the witnesses do not cover."""
    if names := [_name(action) for action in found.actions if action.has_more]:
        yield f"There are more differences than are shown: {', '.join(names)}."
    leads = {
        "added": "New",
        "removed": "No longer possible",
        "incomparable": "Not compared, since no situation was found that both rulesets allow",
        "proved": "Proved to play the same",
    }
    for verdict, lead in leads.items():
        if names := [_name(action) for action in found.actions if action.verdict == verdict]:
            yield f"{lead}: {', '.join(names)}."
    for action in found.actions:
        if action.verdict == "searched":
            yield f"No difference found in {counted(action.situations, 'situation')}, but not proved: {_name(action)}."
    if found.views.verdict == "searched":
        yield f"No difference found in {counted(found.views.situations, 'position')}, but not proved: what is seen."


def _odds_charts(found: Comparison) -> Iterator[tuple[str, Chart]]:
    def figure(chance: Chance, number: Fraction) -> Phrase:
        exact = figures.fraction(number) if 1 < number.denominator < 10**6 else ""
        rounded = figures.decimal(number, 2) if chance.is_mean else "{}{}%".format(*figures.percentage(number, 2))
        return (f"{rounded} ({exact})" if exact else rounded,)

    for compared in found.odds:
        rows = tuple(((with_millimetres(e.outcome),), figure(e, e.before), figure(e, e.now)) for e in compared.chances)
        if rows:
            yield f"{compared.example}: {compared.action}", Chart((("Outcome",), ("Before",), ("Now",)), rows)


def _odds_notes(found: Comparison) -> Iterator[str]:
    reported = {each.example for each in found.odds if each.chances or each.error}
    if same := dict.fromkeys(f'"{each.example}"' for each in found.odds if each.example not in reported):
        yield f"The same odds: {', '.join(same)}."
    yield from (f'Not counted: {e.action} in "{e.example}". {e.error}' for e in found.odds if e.error)


def _heading(revision: Revision) -> str:
    old, new = (f"{each.number} {each.title}".strip() if each else "" for each in (revision.old, revision.new))
    is_renamed = revision.old and revision.new and revision.old.title != revision.new.title
    if revision.change == "renamed":
        return f"Renamed: {old} is now {new}"
    return f"{revision.change.capitalize()}: {new or old}" + (f" (before, {old})" if is_renamed else "")


def _versions(revision: Revision) -> list[tuple[str, Text]]:
    printed = (each for each in (revision.old, revision.new) if each)
    if revision.change == "renamed" or all(isinstance(each.entry, Map) and not each.body for each in printed):
        return []
    if revision.old and revision.new:
        old, new = revision.old, revision.new
        notice = [("", (Paragraph(((_HIDDEN_EDIT,),)),))] * revision.is_unsaid
        if revision.change == "changed":
            parts = [("Before:", old.detail), ("Now:", new.detail)]
            return [pair for pair in (("", new.body), *notice, *parts) if pair[1]]
        return [*notice, ("Before:", (*old.body, *old.detail)), ("Now:", (*new.body, *new.detail))]
    return [("", each.body) for each in (revision.old, revision.new) if each]


def as_text(found: Comparison) -> str:
    chunks = [_wrapped(f"{_title(found)}: {_summary(found)}", "", ""), "RULES"]
    for revision in found.revisions:
        versions = (_labelled(label, text) for label, text in _versions(revision))
        chunks.append("\n".join([_heading(revision), *filter(None, versions)]))
    chunks += [] if found.revisions else [_NO_REVISIONS]
    for title, sentences in _change_lists(found):
        chunks += [title.upper(), "\n".join(_wrapped(each, "", "  ") for each in sentences)]
    chunks.append("PLAY")
    for title, each in _witnesses(found):
        body = [_labelled("", each.situation), _labelled("Before:", each.before.text), _labelled("Now:", each.now.text)]
        chunks += ["\n".join([title, *body]), textwrap.indent(each.now.example, "    ")]
    chunks.append("\n".join(_wrapped(each, "", "  ") for each in _verdict_notes(found)))
    chunks += ["ODDS"] * bool(found.odds)
    chunks += [f"{title}\n{_labelled('', (chart,))}" for title, chart in _odds_charts(found)]
    chunks.append("\n".join(_wrapped(each, "", "  ") for each in _odds_notes(found)))
    return "\n\n".join(filter(None, chunks)) + "\n"


def _wrapped(text: str, first: str, rest: str) -> str:
    options: dict[str, Any] = {"break_long_words": False, "break_on_hyphens": False}
    return textwrap.fill(text, WIDTH, initial_indent=first, subsequent_indent=rest, **options)


def _labelled(label: str, text: Text) -> str:
    margin = " " * (2 + _LABEL_WIDTH * bool(label))
    lines = "\n".join(line for block in text for line in _lines(block, margin))
    return f"  {label:{len(margin) - 2}}{lines[len(margin) :]}".rstrip()


def _lines(block: Block | Aside, margin: str) -> Iterator[str]:
    match block:
        case Paragraph() | Aside():
            yield _wrapped(_flat((block,)), margin, margin)
        case Items():
            for number, item in enumerate(block.items, 1):
                marker = f"{margin}{number}. " if block.ordered else f"{margin}- "
                lines = "\n".join(line for each in item for line in _lines(each, " " * len(marker)))
                yield marker + lines[len(marker) :]
        case Chart():
            rows = [list(map(plain, row)) for row in (block.head, *block.rows)]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            yield from (f"{margin}| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)
        case _:
            assert_never(block)


def _flat(text: Text) -> str:
    blocks = (Paragraph(((f"{each.label}: ", *each.text),)) if isinstance(each, Aside) else each for each in text)
    return plain(run_in(blocks))


def as_markdown(found: Comparison) -> str:
    chunks = [f"# {escape(_title(found))}", escape(_summary(found)), "## Rules"]
    for revision in found.revisions:
        chunks.append(f"### {escape(_heading(revision))}")
        chunks += [part for label, text in _versions(revision) for part in _quoted(label, text)]
    chunks += [] if found.revisions else [_NO_REVISIONS]
    for title, sentences in _change_lists(found):
        chunks += [f"## {title}", "\n".join(f"- {escape(each)}" for each in sentences)]
    chunks.append("## Play")
    chunks.append("\n".join(f"- {escape(each)}" for each in _verdict_notes(found)))
    for title, each in _witnesses(found):
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", each.now.example))])
        chunks += [f"### {escape(title)}", *_quoted("", each.situation)]
        chunks += [*_quoted("Before:", each.before.text), *_quoted("Now:", each.now.text)]
        chunks.append(f"{fence}rules\n{each.now.example}\n{fence}")
    chunks += ["## Odds"] * bool(found.odds)
    chunks.append("\n".join(f"- {escape(each)}" for each in _odds_notes(found)))
    chunks += [part for title, chart in _odds_charts(found) for part in (f"### {escape(title)}", excerpt(chart))]
    return "\n\n".join(filter(None, chunks)) + "\n"


def _quoted(label: str, text: Text) -> list[str]:
    if label and text and isinstance(text[0], Paragraph):
        text = (Paragraph(((Strong((label,)),), *text[0].sentences)), *text[1:])
    elif label:
        text = (Paragraph(((Strong((label,)),),)), *text)
    return list(map(excerpt, text))


def as_data(found: Comparison) -> dict[str, Any]:
    def entry(printed: Printed | None) -> dict[str, str] | None:
        if not printed:
            return None
        texts = {"text": _flat(printed.body), "detail": _flat(printed.detail)}
        return {"number": printed.number, "title": printed.title, **texts}

    def description(one: Description) -> dict[str, str]:
        return {"status": one.status, "text": _flat(one.text), "example": one.example}

    def difference(one: Witness) -> dict[str, object]:
        parts = {"situation": _flat(one.situation), "before": description(one.before), "now": description(one.now)}
        return {**parts, "in": "view" if one.is_view_difference else "play"}

    def chance(one: Chance) -> dict[str, object]:
        before, now = map(figures.fraction, (one.before, one.now))
        return {"outcome": one.outcome, "is_mean": one.is_mean, "before": before, "now": now}

    return {
        "verdict": found.verdict,
        "summary": _summary(found),
        "rules": [{"change": each.change, "old": entry(each.old), "new": entry(each.new)} for each in found.revisions],
        "pieces": list(found.pieces),
        "arguments": list(found.arguments),
        **({"maps": list(found.maps)} if found.maps else {}),
        **({"scenarios": list(found.scenarios)} if found.scenarios else {}),
        **({"starts": list(map(difference, found.starts))} if found.starts else {}),
        "unused": list(found.unused),
        "views": {
            "verdict": found.views.verdict,
            "situations": found.views.situations,
            "differences": list(map(difference, found.views.witnesses)),
        },
        "actions": [
            {
                "action": action.action,
                "old_name": action.old_name,
                "verdict": action.verdict,
                "situations": action.situations,
                "more": action.has_more,
                "differences": list(map(difference, action.witnesses)),
            }
            for action in found.actions
        ],
        "odds": [
            {"example": e.example, "action": e.action, "fault": e.error, "differences": list(map(chance, e.chances))}
            for e in found.odds
        ],
    }
