"""What could be typed at the cursor.

The text up to the cursor is parsed with a stand-in word after it. Any of the last few words may be the start of a
longer name, so the parser is asked at each of them what it would take:

    forbid fire unless line of si‸      offers `line of sight`, in place of `line of si`
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from attrs import evolve, frozen

from ruledsl.diagnostics import Problem, Source
from ruledsl.editor.lexemes import Lexeme, descend, lexemes, stack_after
from ruledsl.editor.project import Project, skim
from ruledsl.editor.scope import Scope
from ruledsl.editor.symbols import Symbol
from ruledsl.english import plural
from ruledsl.model.check.typenames import BUILT_IN
from ruledsl.model.ruleset import END_PHASE, END_TURN
from ruledsl.syntax.automaton import after, automaton, expected
from ruledsl.syntax.lexer import Lexer
from ruledsl.syntax.parser import ROLES
from ruledsl.syntax.scanner import Line, Token
from ruledsl.syntax.terms import name_key
from ruledsl.syntax.vocabulary import BUILT_IN_NAMES

_STAND_IN = "x"
_MOST_WORDS = 8
_UNITS = ("inches", "cm", "mm", "degrees", "hexes")


@frozen
class Offer:
    """`text` takes the place of all from `start` to the cursor. `sort` is a symbol's, `keyword` or `built in`."""

    text: str
    sort: str
    start: int
    symbol: Symbol | None = None


def offers(project: Project, offset: int) -> list[Offer]:
    """The best first: those that go on from the most words, and among them the likeliest."""
    source = project.file.source
    typed = skim(Source(source.path, source.text[:offset] + _STAND_IN))
    line = next((line for line, _ in descend(typed.lines[-1:]) if line.tokens[-1].end > offset), None)
    if not line:
        return []  # in a comment
    head = typed.head_at(offset)
    scope = Scope(evolve(project, reached=(*project.files, typed)), head, offset)
    last = line.tokens[-1]
    found = _in_text(scope, last) if last.kind in ("string", "prose") else _in_line(scope, line)
    fitting: dict[str, Offer] = {}
    for offer in found:
        is_being_declared = offer.symbol and offer.symbol.span.source is typed.source and not offer.symbol.is_local
        is_at_cursor = offer.symbol and offer.symbol.span.source.path == source.path and _touches(offer.symbol, offset)
        if not (is_being_declared or is_at_cursor) and _goes_on(source.text[offer.start : offset], offer.text):
            fitting.setdefault(name_key(offer.text), offer)
    return list(fitting.values())


def _touches(symbol: Symbol, offset: int) -> bool:
    return symbol.span.start <= offset <= symbol.span.end


def _goes_on(typed: str, text: str) -> bool:
    start = name_key(typed) + (" " if typed[-1:].isspace() else "")
    return name_key(text).startswith(start.replace("’", "'"))


def _in_text(scope: Scope, token: Token) -> Iterator[Offer]:
    """Inside the author's words, only `{` opens a name."""
    text = scope.project.file.source.text[token.start : scope.offset]
    if text.rfind("{") > text.rfind("}"):
        yield from (Offer(each.name, each.sort, token.start + text.rfind("{") + 1, each) for each in scope.symbols)


def _in_line(scope: Scope, line: Line) -> Iterator[Offer]:
    last = line.tokens[-1]
    trace = scope.trace if scope.head else scope.project.parse([line]).trace
    lexer = next((each for each in reversed(trace) if each.tokens and each.tokens[-1] is last), None)
    tokens = lexer.tokens if lexer else line.tokens
    starts = [len(tokens) - 1]
    while starts[0] and len(starts) < _MOST_WORDS and _could_be_in_a_name(tokens[starts[0] - 1]):
        starts.insert(0, starts[0] - 1)
    is_understood = False
    for index in starts:
        if lexer and (before := _read(lexer, index)) and stack_after(before):
            is_understood = True
            yield from _after(scope, before, tokens[index].start)
    if not is_understood:  # the line, or one that it stands under, has a fault further back
        yield from (offer for index in starts for offer in _names(scope, (), "NAME", tokens[index].start))
    if tokens[starts[0]] is line.tokens[0] and len(tokens) == 1:
        yield from (Offer(role, "keyword", last.start) for role in ROLES)


def _could_be_in_a_name(token: Token) -> bool:
    return token.kind in ("word", "number") or token.means("'s")


def _read(lexer: Lexer, count: int) -> Lexer:
    """A lexer that has read the first `count` tokens of the same line."""
    shorter = Lexer(lexer.source, lexer.tokens[:count], lexer.vocabulary)
    with suppress(Problem):
        shorter.advance(lexer.start)
    return shorter


def _after(scope: Scope, lexer: Lexer, start: int) -> Iterator[Offer]:
    stack, earlier = stack_after(lexer), lexemes(lexer)
    assert stack
    spellings = (automaton().spellings.get(terminal, "") for terminal in expected(stack))
    keywords = [Offer(each, "keyword", start) for each in sorted(spellings) if each[:1].isalpha()]
    is_typing = start < scope.offset
    if not earlier:
        yield from keywords
    for terminal in ("UNIT", "NAME", "REF"):
        if after(stack, terminal) and (is_typing or earlier or lexer.start != "declaration"):
            yield from _names(scope, earlier, terminal, start)
    yield from keywords


def _names(scope: Scope, earlier: Sequence[Lexeme], terminal: str, start: int) -> Iterator[Offer]:
    wanted = scope.wanted(earlier, terminal)
    for symbol in scope.symbols if wanted is None else wanted:
        if wanted is not None or symbol.sort not in ("rule", "track", "always", "measure", "die"):
            is_plural = symbol.sort in ("measure", "die") and earlier and earlier[-1].words != ("1",)
            yield Offer(plural(symbol.name) if is_plural else symbol.name, symbol.sort, start, symbol)
    if terminal == "UNIT":
        yield from (Offer(unit, "built in", start) for unit in _UNITS)
    elif wanted is None:
        yield from (Offer(name, "built in", start) for name in BUILT_IN_NAMES)
    elif any(symbol.sort == "action" for symbol in wanted):
        yield from (Offer(name, "built in", start) for name in (END_TURN, END_PHASE))
    elif terminal == "REF" and earlier and earlier[-1].sort in (":", "optional"):
        yield from (Offer(name, "built in", start) for name in (*BUILT_IN, "yes or no"))
