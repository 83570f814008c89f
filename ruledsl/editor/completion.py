"""Finds the completions at the cursor.

The text up to the cursor is parsed with a placeholder word after it. Any of the last few words may be the start of a
longer name, so the parser is asked at each of them what it would accept:

    forbid fire unless line of si‸      offers `line of sight`, in place of `line of si`
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from attrs import frozen

from ruledsl.checker.typenames import BUILT_IN
from ruledsl.diagnostics import Problem, Source
from ruledsl.editor.lexemes import Lexeme, contains, lexemes, state_after, walk
from ruledsl.editor.project import Project, index_file
from ruledsl.editor.scope import Scope
from ruledsl.editor.symbols import Symbol
from ruledsl.english import plural
from ruledsl.model import styles
from ruledsl.model.armies import ARMY_LIST
from ruledsl.model.ruleset import END_PHASE, END_TURN
from ruledsl.syntax.grammar import spellings
from ruledsl.syntax.lexer import Lexer
from ruledsl.syntax.parser import ROLES
from ruledsl.syntax.scanner import Line, Token
from ruledsl.syntax.terms import name_key
from ruledsl.syntax.vocabulary import BUILT_IN_NAMES, RESERVED_BY

_PLACEHOLDER = "x"
_MAX_WORDS = 8
_UNITS = ("inches", "cm", "mm", "degrees")


@frozen
class Completion:
    """`text` replaces everything from `start` to the cursor. `category` is a symbol's, `keyword` or `built in`."""

    text: str
    category: str
    start: int
    symbol: Symbol | None = None


def completions(project: Project, offset: int) -> list[Completion]:
    """The best first: those that continue the most words, and among them the likeliest."""
    source = project.file.source
    typed = index_file(Source(source.path, _only_declaration(project, offset) + _PLACEHOLDER))
    line = next((line for line, _ in walk(typed.lines[-1:]) if line.tokens[-1].end > offset), None)
    if not line:
        return []  # in a comment
    scope, last = Scope(project, typed.head_at(offset), offset), line.tokens[-1]
    fitting: dict[str, Completion] = {}
    offers = _in_text(scope, last) if last.kind in ("string", "prose") else _in_line(scope, line)
    for each in _titles(project, line) or offers:
        if _continues(source.text[each.start : offset], each.text) and not _is_being_declared(each.symbol, scope):
            fitting.setdefault(name_key(each.text), each)
    return list(fitting.values())


def _only_declaration(project: Project, offset: int) -> str:
    """The text up to `offset`, with spaces for the declarations above, which need not be read again."""
    text = project.file.source.text
    start = max((line.tokens[0].start for line in project.file.lines if line.tokens[0].start < offset), default=0)
    above = max(0, text.rfind("\n", 0, start))
    return " " * above + text[above:offset]


def _is_being_declared(symbol: Symbol | None, scope: Scope) -> bool:
    if not symbol or symbol.span.source.path != scope.project.file.source.path:
        return False
    overrides_itself = symbol.category == "rule" and scope.head and symbol.span.start == scope.head.span.start
    return bool(overrides_itself) or contains(symbol.span, scope.offset)


def _continues(typed: str, text: str) -> bool:
    start = name_key(typed) + (" " if typed[-1:].isspace() else "")
    return name_key(text).startswith(start.replace("’", "'"))


def _titles(project: Project, line: Line) -> list[Completion]:
    """Within quotes that name a scenario, an army list, a map or a passage."""
    *earlier, last = line.tokens
    is_use = line.indent or line.tokens[0].means("replace", "extend", "remove")
    heads = project.titled(earlier[-1]) if earlier and is_use and last.kind == "string" else ()
    return [Completion(each.name, each.opening[0], last.start + 1) for each in heads]


def _in_text(scope: Scope, token: Token) -> Iterator[Completion]:
    """Inside the author's words, only `{` opens a name."""
    text = scope.project.file.source.text[token.start : scope.offset]
    if text.rfind("{") > text.rfind("}"):
        yield from (
            Completion(each.name, each.category, token.start + text.rfind("{") + 1, each) for each in scope.symbols
        )


def _in_line(scope: Scope, line: Line) -> Iterator[Completion]:
    last = line.tokens[-1]
    trace = scope.trace if scope.head else scope.project.parse([line]).trace
    lexer = next((each for each in reversed(trace) if each.tokens and each.tokens[-1] is last), None)
    tokens = lexer.tokens if lexer else line.tokens
    starts = [len(tokens) - 1]
    while starts[0] and len(starts) < _MAX_WORDS and _could_be_in_a_name(tokens[starts[0] - 1]):
        starts.insert(0, starts[0] - 1)
    read = [(index, earlier) for index in starts if lexer and (earlier := _read(lexer, index)) is not None]
    if lexer and read:
        yield from (
            each for index, earlier in read for each in _after(scope, earlier, lexer.start, tokens[index].start)
        )
    else:  # the line, or one that it stands under, has a fault further back
        yield from (each for index in starts for each in _names(scope, (), "NAME", tokens[index].start))
    if len(line.tokens) == 1:
        yield from (Completion(role, "keyword", last.start) for role in (*ROLES, "picture"))


def _could_be_in_a_name(token: Token) -> bool:
    return token.kind in ("word", "number") or token.means("'s")


def _read(lexer: Lexer, count: int) -> list[Lexeme] | None:
    """The first `count` tokens, if they can stand before a new word. `is a` is a keyword only when one follows."""
    for following in ([Token("word", _PLACEHOLDER, lexer.tokens[count].start, lexer.tokens[count].end)], []):
        shorter = Lexer(lexer.source, [*lexer.tokens[:count], *following], lexer.vocabulary)
        with suppress(Problem):
            shorter.advance(lexer.start)
        ends = [0, *(reading.end for reading in shorter.readings)]
        if count in ends:
            return lexemes(shorter)[: ends.index(count)]
    return None


def _after(scope: Scope, earlier: Sequence[Lexeme], place: str, start: int) -> Iterator[Completion]:
    """`place` is the line's start symbol. A line more often opens with a keyword, and continues with a name."""
    state = state_after(earlier, place)
    declared = {None, *(word for file in scope.project.files for word in file.vocabulary.declarations)}
    spelled = (spellings().get(terminal, "") for terminal in state.expected())
    expected = (each for each in spelled if RESERVED_BY.get(each) in declared)
    keywords = [Completion(each, "keyword", start) for each in sorted(expected) if each[:1].isalpha()]
    terminals = [terminal for terminal in ("UNIT", "NAME", "REF") if state.after(terminal)]
    if [each.terminal for each in earlier] == ["replace", "fact"]:
        terminals = ["REF"]
    names = [each for terminal in terminals for each in _names(scope, earlier, terminal, start)]
    yield from (*names, *keywords) if earlier else (*keywords, *names)


def _names(scope: Scope, earlier: Sequence[Lexeme], terminal: str, start: int) -> Iterator[Completion]:
    wanted = scope.wanted(earlier, terminal)
    for symbol in scope.symbols if wanted is None else wanted:
        if wanted is not None or symbol.category not in ("rule", "track", "always", "measure", "die", "trait"):
            is_plural = symbol.category in ("measure", "die") and earlier and earlier[-1].words != ("1",)
            yield Completion(plural(symbol.name) if is_plural else symbol.name, symbol.category, start, symbol)
    yield from (Completion(name, "built in", start) for name in _built_ins(scope, earlier, terminal, wanted))


def _built_ins(scope: Scope, earlier: Sequence[Lexeme], terminal: str, wanted: list[Symbol] | None) -> Sequence[str]:
    """Those that can stand where the declared names in `wanted` can."""
    ground = scope.project.ground
    if terminal == "UNIT":
        return (*_UNITS, *ground.units)
    if wanted is None:
        return (*BUILT_IN_NAMES, *ground.names, *_of_games(scope.project))
    if terminal == "REF" and scope.is_drawing(earlier):
        return (*styles.COLOURS, *styles.SYMBOLS) if earlier and scope.head and "legend" in scope.head.opening else ()
    if any(symbol.category == "action" for symbol in wanted):
        is_ban = earlier and earlier[0].terminal in ("forbid", "allow")
        has_lists = is_ban and any("list" in head.opening for file in scope.project.files for head in file.heads)
        return (END_TURN, END_PHASE, *[ARMY_LIST] * bool(has_lists))
    if terminal == "REF" and earlier and earlier[-1].terminal in (":", "optional"):
        return (*BUILT_IN, "yes or no", *ground.types) if earlier[0].terminal != "place" else ()
    if any(symbol.category == "kind" for symbol in wanted):
        return (*ground.nouns, "side", "phase")
    return list(scope.built_in_attributes(earlier))


def _of_games(project: Project) -> list[str]:
    """The functions that need sides or a pile, and the step that ends each stage."""
    openings = {word for file in project.files for head in file.heads for word in head.opening}
    functions = [name for name, needed in (("opponent", "sides"), ("top", "ordered")) if needed in openings]
    return ["first", *functions, *(f"end {each.name}" for each in project.symbols if each.category == "stage")]
