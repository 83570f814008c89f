"""Builds the quick reference sheet: what a player looks up during play, with the numbers of the rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ruledsl.book.document import Document, Front, Part, Section
from ruledsl.book.labels import labels
from ruledsl.book.reference import actions, modifiers, procedures, rolls, tables, turn, victory
from ruledsl.book.reference.naming import Book
from ruledsl.prose.passages import Writer
from ruledsl.prose.text import Chart, Emphasis, Inline, Link, Numeral, Phrase, Strong


def reference(writer: Writer) -> Document:
    scope, voice = Book.of(writer), writer.scope.voice
    dice = rolls.rolls(scope)
    taking, rolling = actions.table(scope, dice), rolls.table(scope, dice)
    adjusting, moving = list(modifiers.adjusted(scope)), list(modifiers.ways(scope))
    needed, others = set(_figures([*taking, *rolling])), set(_figures([*adjusting, *moving]))
    sections: dict[str, tuple[str, Iterable[Part]]] = {
        "turn": (voice.label("sheet turn", "The turn"), turn.outline(scope)),
        "actions": (voice.label("sheet actions", "Actions"), taking),
        "procedures": (voice.label("sheet procedures", "Procedures"), procedures.quoted(scope, writer, dice)),
        "rolls": (voice.label("sheet rolls", "Rolls"), rolling),
        "modifiers": (voice.label("sheet modifiers", "Modifiers"), adjusting),
        "routes": (voice.label("sheet step costs", "Step costs"), moving),
        "numbers": (
            voice.label("sheet numbers", "Distances and numbers"),
            tables.numbers(scope, writer, needed, others),
        ),
        "tracks": (voice.label("sheet tracks", "Tracks"), tables.damage_tracks(scope, writer)),
        "victory": (voice.label("sheet victory", "Victory"), victory.table(scope)),
        "tables": (voice.label("sheet tables", "Tables"), tables.results(scope, writer)),
        "profiles": (voice.label("sheet profiles", "Profiles"), tables.rosters(writer)),
    }
    filled = (Section(anchor, "", title, tuple(parts)) for anchor, (title, parts) in sections.items())
    printed = tuple(each for each in filled if each.parts)
    subtitle, edition = voice.label("sheet title", "Quick reference"), scope.ruleset.imprint.edition
    notice = voice.stock(
        "sheet key", "Italics name or number a rule of the book, which has it in full. “…” means that it says more."
    )
    title, edition, words = (
        voice.name(scope.ruleset.title, "heading"),
        edition and voice.name(edition, "heading"),
        labels(voice),
    )
    return Document(
        title, (), printed, Front(subtitle, edition, notices=(notice, *voice.notices())), "reference", voice.code, words
    )


def _figures(parts: Iterable[Part]) -> Iterator[tuple[str, str]]:
    """Each figure in a row of these tables, after the number of each rule that the row cites."""
    for row in (row for part in parts if isinstance(part, Chart) for row in (part.head, *part.rows)):
        nodes = [node for cell in row for node in _nodes(cell)]
        figures = [each.text for each in nodes if isinstance(each, Numeral)]
        yield from ((each.target, figure) for each in nodes if isinstance(each, Link) for figure in figures)


def _nodes(phrase: Phrase) -> Iterator[Inline]:
    for node in phrase:
        yield from _nodes(node.content) if isinstance(node, Emphasis | Strong) else [node]
