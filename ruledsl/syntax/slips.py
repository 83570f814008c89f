"""Says what is wrong with a line that does not parse, in a designer's words."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ruledsl.diagnostics import Problem, Source, Span, suggestion
from ruledsl.english import listed
from ruledsl.syntax.automaton import END, automaton
from ruledsl.syntax.scanner import Token

_LINES = {
    "declaration": "An unindented line starts with a word such as `kind`, `value`, `action`, `rule` or `example`.",
    "attribute": "An attribute looks like `strength: 0..6 = 4` or `status: fit < wounded < killed`.",
    "clause": "A line of a rule starts with `forbid`, `allow`, `must`, `cancel` or `when`, or adjusts a value.",
    "statement": "A step looks like `unit wounded`, `unit's strength -= 1` or `if score >= 4 -> unit wounded`.",
    "option": "An option looks like `hold -> unit pinned`.",
    "claim": "A property is a condition, such as `no unit whose strength is 0 is fit`.",
    "step": "A line of an example starts with `given`, `do` or `expect`.",
    "cell": "A cell holds one value, or several names with commas between them.",
    "heading": "A heading is a name, a number, or a band such as `3..5`, `..2` or `6..`.",
    "profile": "A row of profiles starts with the name of the new kind.",
}
_LINES["action_line"] = _LINES["statement"]

# Each pattern is tried on the line with `‸` marking where the parser stopped.
_SLIPS = [
    (r"‸(==|=) ", "To compare two things, write `is`: `if strength is 0`.", "is"),
    (r"‸!=", "To say that two things differ, write `is not`.", "is"),
    (r"\bis ‸[<>]", "Leave out `is` before a comparison sign: `if strength < 3`.", None),
    (
        r"\bis (at least|more than|less than|at most|greater than)\b",
        "Compare with `>=`, `<=`, `>` or `<`.",
        None,
    ),
    (r"\d ‸, \d|\d , ‸\d", "Write decimals with a point, not a comma: `1.5`.", None),
    (r"\d \+ ‸", "For a roll such as 4+, write `>= 4`.", None),
    (r"\d ‸- \d", "Write a range with two dots: `2..12`.", ".."),
    (r"‸\. ", "Reach an attribute with `'s`, as in `unit's strength`. Lines end without a full stop.", None),
    (r"‸&", "Join conditions with `and`.", None),
    (r"‸\|", "Join conditions with `or`. The rows of a table go under a `table` line.", None),
    (r"‸!", "Deny a condition with `not`.", None),
    (r"‸' ", 'Put text between double quotes: `"like this"`.', None),
    (r"‸[\[{]", "Use round brackets.", None),
    (r"/ ‸/|^‸/ /", "A comment starts with `#`.", None),
    (r"^‸?else\b|^elif\b", "Write `otherwise`, or `otherwise if`.", None),
    (r"^(if|when)\b.*\bthen\b|‸= >", "Write `->` between the condition and what follows.", None),
    (r"^(if|when|otherwise|for each)\b.*‸: ", "On one line, write `->` in place of the colon.", None),
    (r"^(forbid|allow)\b.*\bwhen\b", "A ban takes its condition with `if` or `unless`.", None),
    (r"^for ‸?(every|all)\b", "Write `for each`.", None),
    (r"^(ruleset|chapter|example|include|variant) ‸", "Put the title between double quotes.", None),
    (
        r"^(ruling|note|cite|says|plural)\b",
        "Put the text between double quotes, and nothing after them.",
        None,
    ),
    (r"^roll\b[^=]*$", "Give the roll a name: `roll score = d6`.", None),
    (r"\bthat ‸|\bwhose .* ‸$", "Finish the description: `that is wounded`, `whose strength > 0`.", None),
]

_DESCRIPTIONS = {
    "NEW": "a name",
    "REF": "a name",
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "text in double quotes",
    END: "the end of the line",
}


def syntax_error(source: Source, tokens: Sequence[Token], position: int, start: str, expected: list[str]) -> Problem:
    spellings = [automaton().spellings[terminal] for terminal in expected if terminal in automaton().spellings]
    if position < len(tokens):
        span = Span(source, tokens[position].start, tokens[position].end)
        message = f"`{span.text}` does not fit here."
    else:
        span = Span(source, tokens[-1].start, tokens[-1].end)
        message = f"The line stops too soon, after `{span.text}`."
    wanted = dict.fromkeys(
        _DESCRIPTIONS.get(terminal) or f"`{automaton().spellings[terminal]}`" for terminal in expected
    )
    hint = f"Next should come {listed(wanted, 'or')}." if len(wanted) <= 5 and position else _LINES[start]
    if start == "declaration" and position and "reserve" not in [token.text for token in tokens[:position]]:
        # Any unknown words read as the kind of a track, so the real slip is the first word.
        openers = [phrase[0] for phrase in automaton().terminals]
        if tokens[0].text not in openers:
            span = Span(source, tokens[0].start, tokens[0].end)
            message = f"A declaration cannot start with `{span.text}`."
            hint = suggestion(span.text, _openers(), _LINES[start])
    elif position < len(tokens) and tokens[position].kind == "word":
        hint = suggestion(span.text, spellings, hint)
    if start == "declaration" and tokens[0].means("forbid", "allow", "when", "must"):
        hint = "Put this line under a `rule some name:` line, and indent it."
    shown = ['""' if token.kind == "string" else token.text for token in tokens]
    marked = " ".join([*shown[:position], "‸" + " ".join(shown[position:])]) + (" " if position < len(tokens) else "")
    for pattern, advice, needs in _SLIPS:
        if re.search(pattern, marked) and (needs is None or needs in spellings):
            return Problem("syntax", message, span, advice)
    if sum(token.means("(") - token.means(")") for token in tokens) > 0:
        hint = "A bracket on this line is never closed."
    return Problem("syntax", message, span, hint)


def _openers() -> list[str]:
    parser = automaton().lark.parse_interactive(start="declaration")
    expected = automaton().expected(parser.parser_state.state_stack)
    return [automaton().spellings[terminal] for terminal in expected if terminal in automaton().spellings]
