"""Finds the book's entry for the name under the cursor, or for the declaration around it."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.book.articles import Articles
from ruledsl.book.document import Part, WorkedExample
from ruledsl.checker.assemble import extent
from ruledsl.diagnostics import Span
from ruledsl.editor import glosses
from ruledsl.editor.checking import Checker, CheckResult
from ruledsl.editor.excerpts import Excerpt
from ruledsl.editor.lexemes import contains
from ruledsl.editor.navigation import mention, titled_at, word_at
from ruledsl.editor.project import Project, index_file
from ruledsl.editor.symbols import Head, Symbol
from ruledsl.editor.workspace import Workspace
from ruledsl.english import possessive, singular
from ruledsl.model import boards
from ruledsl.model import ruleset as rs
from ruledsl.model.armies import ArmyList
from ruledsl.model.scenarios import Scenario
from ruledsl.pipeline import Compiled
from ruledsl.prose import passages
from ruledsl.syntax.terms import name_key

_Key = tuple[str, str]  # the category of an entry, and its name

_MAX_LINES = 12
_UNPRINTED = "The book has no entry for this."
_FAULTY = "The book's wording will show here once the errors are put right."
_EARLIER = "As the book stood before the present errors."
_PARTIAL = "The lines that have errors are left out, so the numbers may change."


def hover(project: Project, offset: int, checker: Checker, workspace: Workspace) -> tuple[Excerpt, Span | None] | None:
    """What to show, and the name that it is about."""
    found = mention(project, offset)
    symbol = found.symbol if found and not found.symbol.is_local else None
    head = symbol.head if symbol else titled_at(project, offset) or project.file.head_at(offset)
    symbol = symbol or (_rule_around(project, head, offset) if head else None)
    if not head or {"include", "part", "chapter", "ruleset", "variant", "remove"}.intersection(head.opening):
        return None
    if not found and (gloss := glosses.built_in(project, offset)):
        return gloss
    span, note = found.span if found else None, _FAULTY
    place = word_at(project, offset) if not found else span if found.symbol.category in ("area", "landmark") else None
    for compiled, caveat in _versions(project, head, checker, workspace):
        if place and (terrain := glosses.space(compiled.ruleset, found.symbol.name if found else place.text)):
            return Excerpt(None, caveat, tuple(terrain)), place
        if part := _entry(compiled, head, list(_entry_keys(project, head, symbol))):
            return Excerpt(part, caveat), span
        note = note if caveat else _UNPRINTED
    lines = extent(head.line).text.split("\n")
    return Excerpt(None, note, (*lines[:_MAX_LINES], *["…"] * bool(lines[_MAX_LINES:]))), span


def _rule_around(project: Project, head: Head, offset: int) -> Symbol | None:
    """A scenario's own rule has an entry of its own."""
    within = [
        extent(line) for line in head.line.children if head in project.file.heads and contains(extent(line), offset)
    ]
    rules = (each for each in project.file.symbols if each.category == "rule" and each.head is head)
    return next((each for each in rules for span in within if contains(span, each.span.start)), None)


def _versions(project: Project, head: Head, checker: Checker, workspace: Workspace) -> Iterator[tuple[Compiled, str]]:
    """The compiled rules or, while they have errors, the fallbacks, best first. Each comes with its caveat."""
    if project.root_error:
        return
    outcome = checker.outcome(project, workspace)
    if outcome.compiled:
        yield outcome.compiled, ""
        return
    valid = checker.last_valid(project)
    is_unchanged = valid and _has_declaration(valid, head)
    if valid and valid.compiled and is_unchanged:
        yield valid.compiled, _EARLIER
    if salvaged := checker.salvaged(outcome, workspace):
        yield salvaged, _PARTIAL
    if valid and valid.compiled and not is_unchanged:
        yield valid.compiled, _EARLIER


def _has_declaration(outcome: CheckResult, head: Head) -> bool:
    """Whether `outcome` was compiled with exactly this text for the declaration."""
    written = extent(head.line).text
    files = (index_file(source) for source in (outcome.root, *outcome.inputs.values()) if source)
    return any(extent(each.line).text == written for file in files for each in file.heads if each.name == head.name)


def _entry(compiled: Compiled, head: Head, keys: list[_Key]) -> Part | None:
    if head.is_example:
        examples = (part for part in compiled.book.parts() if isinstance(part, WorkedExample))
        return next((each for each in examples if name_key(each.title) == name_key(head.name)), None)
    writer = passages.writer(compiled.ruleset)
    if head.opening[-1] == "passage":
        titled = (each for each in writer.plan.passages if name_key(each.title) == name_key(head.name))
        return next((Articles(writer).alone(each.number) for each in titled), None)
    numbers = {
        (category, name_key(name)): given for given, entry in writer.plan.entries for category, name in _keys(entry)
    }
    if not (given := next(filter(None, (numbers.get((category, name_key(name))) for category, name in keys)), None)):
        return None
    return Articles(writer).alone(given)


def _entry_keys(project: Project, head: Head, symbol: Symbol | None) -> Iterator[_Key]:
    """The entries that could print `head`, the best first. A kind may have several tracks, and several rosters."""
    if symbol and symbol.category == "attribute":
        yield "derived", f"{possessive(singular(head.ground) if head.ground else head.name)} {symbol.name}"
    if symbol and symbol.category == "rule":
        yield "cited", symbol.name
    if head.ground:
        is_of_terrain = head.ground in ("hexsides", "borders") or (symbol and symbol.category != "area")
        yield ("terrain", singular(head.ground)) if is_of_terrain else ("setting", "board")
        return
    held = [each for each in project.symbols if each.head is head]
    match next((word for word in head.opening if word not in ("replace", "extend", "abstract", "ordered")), ""):
        case "track":
            yield from (("track", f"{head.name} {each.name}") for each in held if each.category == "action")
        case "profiles":
            yield from (("profile", each.name) for each in held)
        case "kind" | "unit" | "attribute":
            yield "kind", head.name
        case "measure" | "die" | "enumeration" | "profile":
            yield "word", head.name
        case "turn" | "sides" | "sequence" | "lengths":
            yield "setting", head.name
        case "map" | "scenario" | "army" as sort:
            yield sort, head.name
        case "legend" | "former":
            pass
        case _:
            yield "cited", head.name


def _keys(entry: rs.Entry) -> list[_Key]:
    match entry:
        case rs.Value(owner=str() as owner):
            return [("derived", f"{possessive(owner)} {entry.own_name}")]
        case rs.Track():
            return [("track", f"{entry.kind} {entry.event}")]
        case rs.Roster():
            return [("profile", kind) for kind in entry.kinds]
        case rs.Kind():
            return [("kind", entry.name)]
        case rs.Glossary(subject=subject):
            return [("word", subject if isinstance(subject, str) else subject.name)]
        case rs.Clock():
            return [("setting", "turn"), ("setting", "sides"), ("setting", "sequence")]
        case rs.Lengths():
            return [("setting", "lengths")]
        case boards.Grid() | boards.Areas() | boards.Tabletop():
            return [("setting", "board")]
        case boards.Terrain():
            return [("terrain", entry.name)]
        case boards.Map():
            return [("map", entry.title)]
        case Scenario():
            return [("scenario", entry.title)]
        case ArmyList():
            return [("army", entry.title)]
    return [("cited", getattr(entry, "name", ""))]
