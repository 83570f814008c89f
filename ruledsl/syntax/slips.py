"""Says what is wrong with a line that does not parse, in a designer's words."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ruledsl.diagnostics import Problem, Source, Span, suggestion
from ruledsl.english import listed
from ruledsl.syntax.automaton import END, Parse, automaton, expected
from ruledsl.syntax.scanner import Token
from ruledsl.syntax.terms import Name

_LINES = {
    "declaration": "An unindented line starts with a word such as `kind`, `value`, `action`, `rule` or `example`.",
    "attribute": "An attribute looks like `hull: 0..6 = 4` or `state: sound < damaged < sunk`.",
    "clause": "A line of a rule starts with `forbid`, `allow`, `must`, `hide`, `cancel` or `when`, or adjusts a value.",
    "statement": "A step looks like `ship damaged`, `ship's hull -= 1` or `if score >= 4 -> ship sunk`.",
    "option": "An option looks like `stay -> ship anchored`.",
    "claim": "A property is a condition, such as `no ship whose hull is 0 is sound`.",
    "step": "A line of an example starts with `given`, `do` or `expect`.",
    "cell": "A cell holds one value, or several names with commas between them.",
    "heading": "A heading is a name, a number, or a band such as `3..5`, `..2` or `6..`.",
    "profile": "A row of profiles starts with the name of the new kind.",
}
_LINES["action_line"] = _LINES["statement"]

# How a line goes on, by its first word.
_FORMS = {
    "kind": "kind frigate is a ship",
    "value": "value bonus (firer: ship) = 0",
    "fact": "fact in sight (firer: ship, target: ship): yes or no",
    "table": "table outcome by score: one of miss, hit",
    "action": "action ram (ship: ship, target: ship)",
    "event": "event collision (ship: ship)",
    "rule": "rule pilots overrides shallows",
    "extend": "extend enumeration rig: ketch, yawl",
    "hexes": "hexes: A1 to Z10, even columns lower",
    "forbid": "forbid ram if ship is damaged",
    "allow": "allow ram if ship is ironclad",
    "must": "must ram if ship is burning",
    "hide": "hide cargo of ship from fleet that is not ship's fleet",
    "when": "when collision if ship is damaged -> ship sunk",
    "costs": "costs 1 coin from ship's purse",
    "roll": "roll score = 4d6, keep highest 3",
    "create": "create buoy with position = aim",
    "given": "given flagship: ship with hull = 4",
    "do": "do ram(flagship, raider) rolling 4, 6 answering yes",
}

# Each pattern is tried on the line with `‸` marking where the parser stopped.
_SLIPS = [
    (r"‸(==|=) ", "To compare two things, write `is`: `if hull is 0`.", "is"),
    (r"‸!=|< ‸>", "To say that two things differ, write `is not`.", None),
    (r"\bis ‸[<>]", "Leave out `is` before a comparison sign: `if hull < 3`.", None),
    (
        r"\bis (at least|more than|less than|at most|greater than)\b",
        "Compare with `>=`, `<=`, `>` or `<`.",
        None,
    ),
    (r"\d ‸, \d|\d , ‸\d", "Write decimals with a point, not a comma: `1.5`.", None),
    (r"\d \+ ‸", "For a roll such as 4+, write `>= 4`.", None),
    (r"\d ‸- \d", "Write a range with two dots: `2..12`.", ".."),
    (r"‸\. ", "Reach an attribute with `'s`, as in `ship's hull`. Lines end without a full stop.", None),
    (r"[<>]=? .* ‸[<>]", "Make two comparisons: `hull > 1 and hull < 3`.", "and"),
    (r"^when .*‸'s turn", "Write `when side's turn starts if active side is red`.", None),
    (r"^[^:(]* : [^=]*‸, ", "List members as `one of red, blue`, or in order as `sound < sunk`.", "="),
    (r"^for each .*‸if ", "Describe them with `whose` or `where`, or put the `if` on a line of its own.", None),
    (r"^replace attribute\b", "Such a line looks like `replace attribute ship's hull = 5`.", None),
    (r"^replace .*'s .*‸= ", "To change an attribute, write `replace attribute ship's hull = 5`.", None),
    (r"^replace table .*‸$", "Give its keys with `by`, or change a part of it with `replace cells of`.", None),
    (r"‸&", "Join conditions with `and`.", None),
    (r"‸\|", "Join conditions with `or`. The rows of a table go under a `table` line.", None),
    (r"‸!", "Deny a condition with `not`.", None),
    (r"‸' ", 'Put text between double quotes: `"like this"`.', None),
    (r"‸[\[{]", "Use round brackets.", None),
    (r"/ ‸/|^‸/ /", "A comment starts with `#`.", None),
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
    (r"^roll\b(?!.* ‸?= )", "Give the roll a name: `roll score = d6`.", None),
    (r"\bthat ‸|\bwhose .* ‸$", "Finish the description: `that is damaged`, `whose hull > 0`.", None),
]

# Each pattern is tried on words that parsed as one name, but name nothing.
_SLIPS_IN_NAMES = [
    (
        r"^(at least|at most|(more|less|greater|fewer) than) ",
        "Compare with `>=`, `<=`, `>` or `<`, and leave out `is`.",
    ),
    (r"^(true|false)$", "Write `yes` or `no`."),
    (r". d[0-9]+$", "Put the number of dice in brackets: `(ship's guns) d6`."),
    (r" has ", "Test a state with `is`, as in `ship is damaged`, or reach an attribute with `'s`."),
]

_DESCRIPTIONS = {
    "NEW": "a name",
    "REF": "a name",
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "text in double quotes",
    END: "the end of the line",
}


def slip_in(name: Name) -> str | None:
    """Advice, if an unknown name is really a common slip."""
    return next((advice for pattern, advice in _SLIPS_IN_NAMES if re.search(pattern, name.key)), None)


def syntax_error(source: Source, tokens: Sequence[Token], position: int, start: str, expected: list[str]) -> Problem:
    first = Span(source, tokens[0].start, tokens[0].end)
    if tokens[0].means("else", "elif"):
        return Problem("syntax", f"`{first.text}` does not fit here.", first, "Write `otherwise`, or `otherwise if`.")
    if start == "declaration" and tokens[0].means("forbid", "allow", "when", "must", "hide"):
        hint = "Put this line under a `rule some name:` line, and indent it."
        return Problem("syntax", f"`{first.text}` cannot stand outside a rule.", first, hint)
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
    hint = _LINES[start]
    if position and len(wanted) <= 5:
        hint = f"Next should come {listed(wanted, 'or')}."
    elif position and tokens[0].means(*_FORMS):
        hint = f"Such a line looks like `{_FORMS[tokens[0].text]}`."
    if start == "declaration" and position and "reserve" not in [token.text for token in tokens[:position]]:
        # Any unknown words read as the kind of a track, so the real slip is the first word.
        openers = [phrase[0] for phrase in automaton().terminals]
        if tokens[0].text not in openers:
            span = first
            message = f"A declaration cannot start with `{span.text}`."
            hint = suggestion(span.text, _openers(), _LINES[start])
    elif position < len(tokens) and tokens[position].kind == "word":
        hint = suggestion(span.text, spellings, hint)
    shown = ['""' if token.kind == "string" else token.text for token in tokens]
    marked = " ".join([*shown[:position], "‸" + " ".join(shown[position:])]) + (" " if position < len(tokens) else "")
    for pattern, advice, needs in _SLIPS:
        if re.search(pattern, marked) and (needs is None or needs in spellings):
            return Problem("syntax", message, span, advice)
    if sum(token.means("(") - token.means(")") for token in tokens) > 0:
        hint = "A bracket on this line is never closed."
    return Problem("syntax", message, span, hint)


def _openers() -> list[str]:
    first = expected(Parse.of("declaration").stack)
    return [automaton().spellings[terminal] for terminal in first if terminal in automaton().spellings]
