"""Parses a tree of lines into declarations.

Every file of a ruleset is first searched for the names that it declares (`collect`). Only then is it parsed
(`parse`), since a name may be used before its declaration, or in another file.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby, pairwise
from typing import Any

from attrs import evolve, frozen

from ruledsl import limits
from ruledsl.diagnostics import Problem, Report, Span
from ruledsl.english import plural, singular
from ruledsl.syntax import ambiguities, armies, games, lines
from ruledsl.syntax import declarations as dc
from ruledsl.syntax.builder import Builder
from ruledsl.syntax.cells import punctuated_name, with_scores
from ruledsl.syntax.grammar import keywords
from ruledsl.syntax.lexer import Lexer
from ruledsl.syntax.scanner import Line, Token
from ruledsl.syntax.spelling import DASHES
from ruledsl.syntax.terms import Dash, Name, Text
from ruledsl.syntax.tokens import too_long, words
from ruledsl.syntax.units import LENGTH_UNITS, MILLIMETRES_IN
from ruledsl.syntax.vocabulary import RESERVED_BY, Vocabulary, cost_of

ROLES = (
    "ruling",
    "note",
    "cite",
    "says",
    "tied",
    "plural",
    "pronoun",
    "number",
    "bookkeeping",
    "subtitle",
    "edition",
    "credits",
)

# The start symbol for the lines under each node that has a body.
_BODIES: dict[type, str] = {
    dc.Kind: "attribute",
    dc.UnitType: "unit_line",
    dc.ArmyList: "forces",
    dc.Passage: "passage_part",
    **dict.fromkeys((dc.Grid, dc.Areas, dc.Terrain), "attribute"),
    dc.Map: "map_line",
    dc.Legend: "style",
    **dict.fromkeys((dc.Sequence, games.Stage), "stage"),
    dc.Scenario: "scenario_line",
    games.Deployment: "forces",
    dc.Event: "action_line",
    dc.Way: "way_line",
    dc.Rule: "clause",
    dc.Always: "claim",
    dc.Example: "step",
    lines.Choose: "option",
    dc.Table: "heading",
    dc.Profiles: "profile",
    **dict.fromkeys((lines.EachClaim, lines.IfClaim, lines.AfterClaim), "claim"),
    **dict.fromkeys((lines.Branch, lines.Otherwise, lines.ForEach, lines.Repeat, lines.Pick), "statement"),
    **dict.fromkeys((lines.Simultaneously, lines.Option, lines.When), "statement"),
}
_WITH_ATTRIBUTES = ("kind", "profile", "hexes", "squares", "areas", "hexsides", "borders")
_MAY_BE_EMPTY = (dc.Kind, dc.Event, dc.Terrain, dc.Map, dc.Scenario, dc.Passage, games.Stage)

Trace = list[Lexer] | None  # collects the lexer of each line, for an editor


def collect(file: Sequence[Line], vocabulary: Vocabulary, trace: Trace = None) -> None:
    """Adds the names that `file` declares for the whole ruleset. Errors are left for `parse` to report."""
    for line in file:
        names = _declared_names(line, line.tokens, "declaration", vocabulary, trace)
        opening = [token.text for token in line.tokens[:4] if not token.means("replace", "extend", "abstract")] or [""]
        if opening[:2] == ["ordered", "kind"]:
            vocabulary.declarations.add(opening.pop(0))
        if opening[0] in ("measure", "die") and names:
            forms = [note.tokens[1].text for note in line.children if role_of(note) == "plural"]
            vocabulary.units.add(names[0], plural(names[0]), *filter(None, forms))
        elif opening[0] == "way" and names and not any(map(_is_track_start, pairwise(line.tokens))):
            vocabulary.names.add(cost_of(names[0]))
            vocabulary.declarations.add("way")
        elif any(token.means("reserve") for token in line.tokens) and names:
            vocabulary.names.add(plural(names[0]), "target", _track_subject(line))
        elif opening[:2] == ["table", ":"] or is_table_without_colon(line):
            vocabulary.declarations.add("table")
        elif opening[0] == "turn":
            _add_stages(names, vocabulary)
        elif opening[0] in ("sequence", "scenario"):
            _collect_within(line, "stage" if opening[0] == "sequence" else "scenario_line", vocabulary, trace)
        elif opening[:2] in (["unit", "type"], ["army", "list"]):
            _collect_within(line, "unit_line" if opening[0] == "unit" else "forces", vocabulary, trace)
        elif opening[0] in ("squares", "areas"):
            vocabulary.units.add(opening[0], singular(opening[0]))
        for child in line.children:
            if opening[0] in _WITH_ATTRIBUTES and not role_of(child):
                _declared_names(child, child.tokens, "attribute", vocabulary, trace)
            elif opening[0] == "map" and not role_of(child):
                _collect_landmarks(child, vocabulary, trace)
            elif opening[0] == "profiles" and (cells := _cells(child)):
                if name := punctuated_name(child.source, cells[0][1]):
                    vocabulary.names.add(name.text, plural(name.text))
                else:
                    _declared_names(child, cells[0][1], "profile", vocabulary, trace)
        _collect_options(line, vocabulary, trace)


def _collect_within(line: Line, start: str, vocabulary: Vocabulary, trace: Trace) -> None:
    """The stages of a sequence, or the rules and the named pieces of a scenario."""
    for child in (each for each in line.children if not role_of(each)):
        names = _declared_names(child, child.tokens, start, vocabulary, trace)
        if start == "stage":
            _add_stages(names, vocabulary)
        if not child.tokens[0].means("rule", "always"):
            _collect_within(child, start if start == "stage" else "forces", vocabulary, trace)


def _add_stages(names: Sequence[str], vocabulary: Vocabulary) -> None:
    """A stage can be counted, as a unit is: `for 2 gunnery phases`. A keyword stays one, as in `repeat 2 times`."""
    for form in (form for name in names for form in (name, plural(name))):
        spelling = words(form)
        if all(phrase != spelling for phrase, _ in keywords().get(spelling[0], ())):
            vocabulary.units.add(form)


def _is_track_start(pair: tuple[Token, Token]) -> bool:
    return pair[0].means(":") and pair[1].means("reserve")


def is_table_without_colon(line: Line) -> bool:
    """`table 48" by 36"` parses as the heading of a table of results, with no rows."""
    first, *rest = line.tokens
    return first.means("table") and not line.children and any(token.kind == "number" for token in rest[:1])


def _collect_landmarks(line: Line, vocabulary: Vocabulary, trace: Trace) -> None:
    """Only a few lines of a map declare a name, and the others may be very many."""
    if line.tokens[0].means("region", "zone", "place"):
        _declared_names(line, line.tokens, "map_line", vocabulary, trace)
    named = (name.text for word, name in pairwise(line.tokens) if word.means("named") and name.kind == "string")
    vocabulary.names.add(*filter(None, named))


def _track_subject(line: Line) -> str:
    """With the starter vocabulary, a track also declares its kind."""
    start, *rest = line.tokens[line.tokens[0].means("replace") :]
    colon = next((token for token in rest if token.means(":")), start)
    return line.source.text[start.start : max(colon.start, start.end)]


def _collect_options(line: Line, vocabulary: Vocabulary, trace: Trace) -> None:
    offers_options = _without_colon(line.tokens)[-1].means("chooses")
    for child in line.children:
        if offers_options:
            _declared_names(child, child.tokens, "option", vocabulary, trace)
        _collect_options(child, vocabulary, trace)


def _declared_names(line: Line, tokens: Sequence[Token], start: str, vocabulary: Vocabulary, trace: Trace) -> list[str]:
    if not 0 < len(tokens) <= limits.LINE_WORDS or tokens[0].kind == "prose":
        return []
    every_keyword = evolve(Vocabulary.built_in(), declarations=set(RESERVED_BY.values()))
    lexer = _traced(Lexer(line.source, _without_colon(tokens), every_keyword), trace)
    with suppress(Problem):
        lexer.advance(start)
    vocabulary.names.add(*lexer.declared)
    return lexer.declared


def _traced(lexer: Lexer, trace: Trace) -> Lexer:
    if trace is not None:
        trace.append(lexer)
    return lexer


def parse(
    file: Sequence[Line], vocabulary: Vocabulary, report: Report, trace: Trace = None
) -> tuple[dc.Declaration, ...]:
    """The declarations of a file. Each faulty line is reported and left out."""
    declarations: list[dc.Declaration] = []
    for is_note, run in groupby(file, key=lambda line: bool(role_of(line))):
        if is_note:
            declarations += _notes(list(run), report)
        else:
            for line in run:
                declarations += _BlockParser(vocabulary.local(line.tokens), report, trace).read([line], "declaration")
    return tuple(declarations)


def profile_cell(line: Line, vocabulary: Vocabulary) -> dc.Cell:
    """A cell that is a line to itself, as those of a spreadsheet are."""
    ambiguities.check_cell(line.source, line.tokens)
    cell: dc.Cell = _BlockParser(vocabulary, Report(), None).cell(line, line.span, line.tokens, "profile")
    return cell


@frozen
class _BlockParser:
    vocabulary: Vocabulary
    report: Report
    trace: Trace

    def read(self, block: Sequence[Line], start: str) -> tuple[Any, ...]:
        nodes: list[Any] = []
        for line in block:
            with self.report.recover():
                if line.broken or self.report.is_full:
                    continue
                if start in ("heading", "profile"):
                    nodes += self._row(line, start)
                else:
                    node = self._node(line, _without_colon(line.tokens), start)
                    nodes += node if isinstance(node, tuple) and not line.children else [self._complete(node, line)]
                continue
            if start == "way_line" and line.tokens[0].means("cost", "costs"):
                # Without it a step would cost one space, and each use of the cost would be an error too.
                nodes.append(lines.StepCost(line.span, Name(line.span, line.span.text)))
        return tuple(nodes)

    def _node(self, line: Line, tokens: Sequence[Token], start: str) -> Any:
        if start == "cell" or (start in ("attribute", "declaration") and any(each.means("=") for each in tokens)):
            tokens = with_scores(tokens)
        lexer = _traced(Lexer(line.source, tokens, self.vocabulary), self.trace)
        return Builder(line.source).build(lexer.parse(start))

    def _complete(self, node: Any, line: Line) -> Any:
        """Gives `node` the notes and the body that are indented under its line."""
        if isinstance(node, dc.Replace | dc.ReplaceAttribute | dc.ReplaceCells | dc.Extend):
            return evolve(node, definition=self._complete(node.definition, line))
        children = [child for child in line.children if not role_of(child)]
        if notes := [child for child in line.children if role_of(child)]:
            if notes[0] is line.children[0] and _can_end_in_expression(node):
                ambiguities.check_prose(notes[0], self.vocabulary)
            if not isinstance(node, dc.Annotated):
                hint = "Put it directly under the rule, action or other declaration that it is about."
                raise Problem("misplaced", "The author's words cannot go here.", notes[0].span, hint)
            node = evolve(node, notes=tuple(_notes(notes, self.report)))
        if isinstance(node, dc.Profiles) and node.file:
            if children:
                hint = "Put further rows under a `profiles of` line of their own."
                raise Problem("misplaced", "The rows of this table come from its file.", children[0].span, hint)
            return node
        if children and (type(node) not in _BODIES or node.body):
            if isinstance(node, dc.Header):
                hint = 'Write `subtitle "…"`, `edition "…"`, `credits "…"` or `picture "…"` here, or move it left.'
                raise Problem("misplaced", "The title page has no place for this.", children[0].span, hint)
            if (word := children[0].tokens[0]).means(*ROLES):
                hint = f'Write `{word.text} "the text"`, with nothing after the quotes. Inside them, double each `"`.'
                raise Problem("syntax", f"This is not a whole `{word.text}` line.", children[0].span, hint)
            hint = "Move it left, level with the line above."
            raise Problem(
                "indentation", "This line is indented, but the line above takes none.", children[0].span, hint
            )
        if children:
            return _with_body(node, self.read(children, _BODIES[type(node)]))
        if type(node) in _BODIES and not node.body and not isinstance(node, _MAY_BE_EMPTY):
            hint = "Indent what belongs to it on the next lines."
            if isinstance(node, dc.Rule):
                hint += " For words alone, write a `note` or `>` prose outside any rule."
            elif is_table_without_colon(line):
                hint = 'For the table that the game is played on, write a colon: `table: 48" by 36"`.'
            elif isinstance(node, lines.Branch | lines.When) and not line.tokens[-1].means(":"):
                hint = "Write `->` before what follows, and no `then`. Or indent what follows on the next lines."
            raise Problem("empty-block", "Nothing follows this line.", line.span, hint)
        return node

    def _row(self, line: Line, start: str) -> list[dc.Row]:
        cells = _cells(line)
        if not cells or line.children:
            hint = "Write each row as `| heading | cell | cell |`, all indented alike."
            raise Problem("table-shape", "This is not a row of the table.", line.span, hint)
        if all(token.means("-", ":") for _, tokens in cells for token in tokens) and len(cells[0][1]) > 1:
            return []  # a Markdown rule under the headings
        (_, first), *rest = cells
        if not first:
            if gaps := [span for span, tokens in rest if not tokens]:
                raise Problem("table-shape", "This column has no heading.", gaps[0], "Give it one, or remove it.")
            return [dc.Row(line.span, None, columns=tuple(self._node(line, tokens, "heading") for _, tokens in rest))]
        for _, tokens in rest:
            ambiguities.check_cell(line.source, tokens)
        name = punctuated_name(line.source, first) if start == "profile" else None
        heading = dc.Headings(name.span, (name,)) if name else self._node(line, first, start)
        return [dc.Row(line.span, heading, tuple(self.cell(line, span, tokens, start) for span, tokens in rest))]

    def cell(self, line: Line, span: Span, tokens: Sequence[Token], start: str) -> Any:
        if any(token.kind == "string" or token.text.strip(DASHES) for token in tokens):
            return self._node(line, tokens, "cell")
        if tokens and start == "profile":
            return dc.Cell(span, (Dash(Span(line.source, tokens[0].start, tokens[-1].end), "-"),))
        return dc.Cell(span, ())  # a table has no defaults, so there a dash and a blank both mean nothing


def _with_body(node: Any, body: tuple[Any, ...]) -> Any:
    if not isinstance(node, dc.UnitType):
        return evolve(node, body=body)
    sorts = {"body": dc.Attribute, "members": armies.Member, "options": armies.Upgrade}
    parts: dict[str, Any] = {part: tuple(e for e in body if isinstance(e, sort)) for part, sort in sorts.items()}
    return evolve(node, **parts)


def _can_end_in_expression(node: object) -> bool:
    """Whether its line can end in an expression."""
    if isinstance(node, dc.Attribute):
        return node.value is not None
    if isinstance(node, dc.Value):
        return node.default is not None
    return isinstance(node, dc.Track) or not isinstance(node, dc.Annotated)


def _without_colon(tokens: Sequence[Token]) -> Sequence[Token]:
    return tokens[:-1] if len(tokens) > 1 and tokens[-1].means(":") else tokens


def _cells(line: Line) -> list[tuple[Span, list[Token]]]:
    bars = [index for index, token in enumerate(line.tokens) if token.means("|")]
    if not bars or bars[0] != 0:
        return []
    ends = bars[1:] if bars[-1] == len(line.tokens) - 1 else [*bars[1:], len(line.tokens)]
    return [
        (
            Span(line.source, line.tokens[bar].start, line.tokens[min(end, len(line.tokens) - 1)].end),
            line.tokens[bar + 1 : end],
        )
        for bar, end in zip(bars, ends, strict=False)
    ]


def role_of(line: Line) -> str | None:
    """The role of a line of the author's own words, or None for any other line."""
    first, count = line.tokens[0], len(line.tokens)
    if count == 1:
        return "prose" if first.kind == "prose" else None
    if line.tokens[1].kind == "string" and (first.means("picture") or (count == 2 and first.means(*ROLES))):
        return first.text
    return None


def _notes(block: Sequence[Line], report: Report) -> list[dc.Note]:
    """Joins each run of `>` lines into a paragraph. A blank line, or a bare `>`, ends one."""
    notes: list[dc.Note] = []
    for line in block:
        role, token = role_of(line) or "", line.tokens[-1]
        span = Span(line.source, token.start, token.end)
        if line.children:
            hint = "Move it left, level with the line above."
            report.error("indentation", "This line is indented under the author's words.", line.children[0].span, hint)
        if line.broken:
            continue
        if role == "picture":
            with report.recover():
                notes.append(_picture(line))
            continue
        if not token.text:
            continue
        last = notes[-1] if notes else None
        if last and role == last.role == "prose" and line.source.text.count("\n", last.span.end, span.start) == 1:
            span = last.span.to(span)
            notes[-1] = dc.Note(span, role, Text(span, f"{last.text.text} {token.text}"))
        else:
            notes.append(dc.Note(line.span, role, Text(span, token.text)))
        if len(notes[-1].text.text) > limits.TEXT_LETTERS:
            report.add(too_long(notes.pop().span).diagnostic)
    return notes


def _picture(line: Line) -> dc.Picture:
    path, *rest = (token for token in line.tokens[1:] if not token.means(","))
    caption = rest.pop(0) if rest and rest[0].kind == "string" else Token("string", "", path.start, path.end)
    match rest:
        case []:
            width = None
        case [Token(kind="number") as number, unit] if unit.means(*LENGTH_UNITS) and float(number.text):
            width = max(1, round(float(number.text) * MILLIMETRES_IN[LENGTH_UNITS[unit.text]]))
        case _:
            span = Span(line.source, rest[0].start, rest[-1].end)
            hint = 'Write `picture "map.png" "A caption" 80 mm`. The caption and the width may be left out.'
            raise Problem("bad-picture", "This is not the width of a picture.", span, hint)
    words, file = (Text(Span(line.source, token.start, token.end), token.text) for token in (caption, path))
    return dc.Picture(line.span, "picture", words, file, width)
