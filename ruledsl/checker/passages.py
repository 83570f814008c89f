"""Checks an author's arrangement of the book: `passage "Boarding": grapple, rope`, and its parts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence, Set

from ruledsl.checker import wording
from ruledsl.checker.figures import figures_of
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Label, Problem, Span, suggestion
from ruledsl.model.clock import SEQUENCE
from ruledsl.model.passages import Part, Passage
from ruledsl.model.ruleset import Ruleset
from ruledsl.syntax import declarations as dc
from ruledsl.syntax.terms import Name, name_key


class Passages:
    def __init__(self, symbols: Symbols, ruleset: Ruleset, nodes: Sequence[dc.Entry], inherited: Set[int]) -> None:
        self.symbols, self.ruleset, self.nodes, self.inherited = symbols, ruleset, nodes, inherited
        declared = (
            *ruleset.kinds.by_name,
            *(name for name in ruleset.places if not ruleset.scenario(name) and name != SEQUENCE),
        )
        self.known = {name_key(name): name for name in declared}
        self.named: dict[str, Span] = {}
        self.numbered: dict[tuple[int, int], Span] = {}

    def check(self, positions: dict[int, tuple[int, int]]) -> Iterator[Passage]:
        """A variant's own passages come first, and take from those of its base what both name.

        `positions` has the chapter of each and the entry that it stands before, by the identity of its node."""
        own = (each for each in self.nodes if isinstance(each, dc.Passage))
        for node in sorted(own, key=lambda each: id(each) in self.inherited):
            with self.symbols.report.recover():
                chapter, position = positions[id(node)]
                lead = [note for note in node.notes if note.role != "number"]
                lines = [(node.names, lead), *((each.names, each.notes) for each in node.body)]
                parts = tuple(self._part(node, names, notes) for names, notes in lines)
                if parts[0].names:
                    number = self._number(node, chapter)
                    yield Passage(
                        node.title.text, tuple(e for e in parts if e.names), chapter, position, number, node.span
                    )

    def _part(self, passage: dc.Passage, names: Sequence[Name], notes: Sequence[dc.Note]) -> Part:
        found = []
        for name in names:
            if id(passage) in self.inherited and (name.key not in self.known or name.key in self.named):
                continue
            if name.key not in self.known:
                advice = "Name a rule, an action, an event, a way, a value, a fact, a table, a track or a kind."
                hint = suggestion(name.text, list(self.known.values()), advice)
                raise Problem("unknown-name", f"`{name.text}` names nothing that a passage can hold.", name.span, hint)
            if earlier := self.named.get(name.key):
                hint, place = "A declaration has one number.", Label(earlier, "first placed here")
                raise Problem("duplicate-name", f"`{name.text}` is in two places.", name.span, hint, place)
            self.named[name.key] = name.span
            found.append(self.known[name.key])
        tables = [each for each in names if self.known.get(each.key) in self.ruleset.tables]
        if tables and any(note.role == "says" for note in notes):
            hint = "Give the table a `part` of its own, with `>` prose for your words."
            raise Problem("misplaced", "No `says` can stand for a table.", tables[0].span, hint)
        written = {each.name.key: each for each in self.nodes if isinstance(each, dc.Rule | dc.Event | dc.Value)}
        is_worded = any(note.role == "says" or "{" in note.text.text for note in notes)
        sources = [written[key] for key in map(name_key, found) if key in written and is_worded]
        figures = [figure for each in sources for figure in figures_of(self.symbols, each)]
        if id(passage) in self.inherited and not wording.fits(self.symbols, notes, figures):
            hint = "Write `replace passage` with words of your own, if the generated ones will not do."
            message = (
                f"The words of the passage “{passage.title.text}” name something that this variant has taken away."
            )
            self.symbols.report.warn("outdated-wording", message, passage.span, hint)
            notes = ()
        return Part(tuple(found), wording.notes(self.symbols, notes, figures=figures))

    def _number(self, node: dc.Passage, chapter: int) -> int | None:
        if not (lines := [note for note in node.notes if note.role == "number"]):
            return None
        span, found = lines[-1].text.span, re.fullmatch(r"([0-9]{1,3})\.([1-9][0-9]{0,2})", lines[-1].text.text)
        if not found or lines[1:]:
            hint = 'Write one line such as `number "6.4"`: the chapter, and then the passage.'
            raise Problem("bad-number", "This is not the number of a passage.", span, hint)
        if earlier := self.numbered.get((chapter, int(found[2]))):
            hint, place = "Give each its own.", Label(earlier, "first given here")
            raise Problem("bad-number", "Two passages have this number.", span, hint, place)
        own = sum(each.is_numbered for each in self.ruleset.chapters[: chapter + 1])
        if int(found[1]) != own and not self.inherited:
            hint = f'Write `number "{own}.{found[2]}"`, or move the passage to chapter {found[1]}.'
            raise Problem("bad-number", f"This passage is in chapter {own}.", span, hint)
        self.numbered[chapter, int(found[2])] = span
        return int(found[2])
