"""Rejects lines that would parse, but most likely not as their author means them."""

from __future__ import annotations

from collections.abc import Sequence

from ruledsl import limits
from ruledsl.diagnostics import Problem, Report, Source, Span
from ruledsl.syntax.grammar import END
from ruledsl.syntax.lexer import Lexer
from ruledsl.syntax.tokens import Line, Token, physical_lines
from ruledsl.syntax.vocabulary import Vocabulary


def check_cell(source: Source, tokens: Sequence[Token]) -> None:
    """Printed tables write a range as `1-2`, which would be a subtraction."""
    for index in range(1, len(tokens) - 1):
        before, dash, after = tokens[index - 1 : index + 2]
        if not (dash.means("-") and after.kind == "number" and (before.end == dash.start or dash.end == after.start)):
            continue
        first = tokens[index - 2] if index > 1 and before.means("″", "°", "%") else before
        if first.kind == "number":
            last = next((each for each in tokens[index + 2 : index + 3] if each.means("″", "°", "%")), after)
            span = Span(source, first.start, last.end)
            difference = f"{source.text[first.start : before.end]} - {source.text[after.start : last.end]}"
            hint = f"A cell holds one value: a number, or dice such as `d3`. To subtract, write `{difference}`."
            raise Problem("two-readings", f"`{span.text}` could be a range or a subtraction.", span, hint)


def check_prose(line: Line, vocabulary: Vocabulary) -> None:
    """`line` stands directly under an expression, which `> 3` could continue."""
    token = line.tokens[0]
    if token.kind == "prose" and not token.text.endswith(".") and _is_operand(token.text, vocabulary):
        message = f"`{line.span.text.strip()}` could be a paragraph of your own, or go on with the line above."
        hint = "To compare, put the `>` at the end of the line above. For a paragraph, write a sentence."
        raise Problem("two-readings", message, line.span, hint)


def _is_operand(text: str, vocabulary: Vocabulary) -> bool:
    """Whether `text` could follow a comparison, with no word that the ruleset does not know."""
    source = Source("", f"0 > {text.removeprefix('=').removesuffix(':')}")
    tokens = next(physical_lines(source, Report())).tokens
    if len(tokens) > limits.LINE_WORDS or any(token.kind == "string" or token.means("called") for token in tokens):
        return False
    lexer = Lexer(source, tokens, vocabulary)
    try:
        state, position, _ = lexer.advance("claim")
    except Problem:
        return False
    known = {"NAME": vocabulary.names, "UNIT": vocabulary.units}
    starts = [0, *(reading.end for reading in lexer.readings)]
    return bool(position == len(tokens) and state.after(END)) and all(
        reading.terminal not in known or reading.end in known[reading.terminal].ends(tokens, start)
        for reading, start in zip(lexer.readings, starts, strict=False)
    )


def loose_arithmetic(step: Span, figure: Span, rest: Span) -> Problem:
    """`step` is `keep highest 2 + 1`, its `figure` is `2 + 1`, and the `rest` of that is `+ 1`."""
    text = step.source.text
    opening, first, more = (
        " ".join(part.split()) for part in (text[step.start : figure.start], text[figure.start : rest.start], rest.text)
    )
    message = f"`{more}` could apply to `{first}`, or to the total of the dice."
    hint = (
        f"Write `{opening} ({first} {more})` for the one. For the other, end the roll at `{opening} {first}`,"
        f" and go on with a line such as `let result = score {more}`."
    )
    return Problem("two-readings", message, figure, hint)
