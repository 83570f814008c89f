"""The names, keywords and numbers of a line, as the compiler's own lexer grouped them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import frozen

from ruledsl.diagnostics import Span
from ruledsl.syntax.grammar import State, spellings
from ruledsl.syntax.lexer import Lexer
from ruledsl.syntax.scanner import Line, Token

NAMES = ("NEW", "REF", "NAME", "UNIT")


@frozen
class Lexeme:
    """`terminal` is a keyword's spelling, or a name such as `NAME`. `state` is the parser's state after it."""

    terminal: str
    span: Span
    tokens: Sequence[Token]
    state: State

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(token.text for token in self.tokens)


def lexemes(lexer: Lexer) -> list[Lexeme]:
    """All that `lexer` has read. In a faulty line, that ends at the fault."""
    found, position, state = [], 0, State.initial(lexer.start)
    for reading in lexer.readings:
        tokens = lexer.tokens[position : reading.end]
        terminal = spellings().get(reading.terminal, reading.terminal)
        position, state = reading.end, state.after(reading.terminal) or state
        found.append(Lexeme(terminal, Span(lexer.source, tokens[0].start, tokens[-1].end), tokens, state))
    return found


def state_after(read: Sequence[Lexeme], start: str) -> State:
    """The parser's state after `read`, the beginning of a line with this start symbol."""
    return read[-1].state if read else State.initial(start)


def walk(lines: Sequence[Line], depth: int = 0) -> Iterator[tuple[Line, int]]:
    """Each line in written order, with its depth."""
    for line in lines:
        yield line, depth
        yield from walk(line.children, depth + 1)


def contains(span: Span, offset: int) -> bool:
    """A cursor just after the last letter still counts as being in a word."""
    return span.start <= offset <= span.end
