"""Common mistakes that parse, but not as meant. A place is the code of the resulting error, and `‸` is at its start.

Names have several words, so `ship becomes damaged` parses as a piece and the unknown state `becomes damaged`.
"""

from __future__ import annotations

import re

from attrs import evolve

from ruledsl.diagnostics import Diagnostic, Report, Source
from ruledsl.syntax.advice import boards
from ruledsl.syntax.advice.matching import Hint, advice_for
from ruledsl.syntax.spelling import DECIMAL_COMMA
from ruledsl.syntax.tokens import physical_lines

_NAME = "unknown-name|unknown-attribute|wrong-sort"
_AMOUNT = "arguments|table-shape|table-overlap|table-hole|unit-clash|wrong-type"
_NUMBERS = "one|two|three|four|five|six|seven|eight|nine|ten"
_CONTEXT = 1_000  # characters on each side of the fault

_HINTS = [
    *boards.SEMANTIC,
    # Numbers and dice
    Hint(_NAME, rf"‸({_NUMBERS}) ", "Write the number in digits, such as `2`."),
    Hint(_NAME, r"‸([¼½¾]|half )", "Write a fraction as a decimal, `0.5`, or divide, as in `hull / 2 rounded up`."),
    Hint(_NAME, r"(\S+) ‸[xх] ?(\d+) ", r"Multiply with `*`: `\1 * \2`."),
    Hint(_NAME, r"(\d+) ‸(?:[dwдк] ?(\d+)) ", r"Write dice with a Latin `d` and no spaces: `\1d\2`."),
    Hint(_NAME, r"= (\d+ )?‸(d|die|dice) ", "Say how many sides the dice have: `2d6`."),
    Hint(_NAME, r"‸[^\d\s][\w ]* d\d+ ", "Put the number of dice in brackets, as in `(ship's guns) d6`."),
    Hint(_NAME, r"\d ‸(feet|foot|ft) ", 'Lengths are in inches, `cm` or `mm`. For one foot, write `12"`.'),
    Hint(_NAME, r"‸default (\S+) ", r"Give the default after `=`: `= \1`."),
    Hint(_NAME, r"‸max(imum)? \(", "Write `highest(a, b)`."),
    Hint(_NAME, r"‸min(imum)? \(", "Write `lowest(a, b)`."),
    Hint(_NAME, r"‸sum \(", "Write `total(...)`."),
    Hint(_NAME, r"‸(round|floor|ceil)\w* \(", "Put the rounding after the number, as in `hull / 2 rounded down`."),
    # Types
    Hint(_NAME, r"^[\w ]+ : .*\breset each (turn|phase|side 's turn) $", r"Put a comma before `reset each \1`."),
    Hint(_NAME, r": ‸(bool(ean)?|flag|true|false|yes|no) ", "Write `yes or no`."),
    Hint(_NAME, r": ‸int(eger)? ", "Write a range such as `0..6`, or `whole number`."),
    Hint(_NAME, r": ‸(inch(es)?|cm|mm|distance) ", "Write `length`."),
    Hint(_NAME, r": ‸(text|string) ", "An attribute holds no text. List what it can be: `one of red, blue`."),
    Hint(
        _NAME,
        r": ‸(list|set) of ",
        "Let each refer to this piece, and derive the set, as in `ships = every ship whose fleet is this`.",
    ),
    Hint("unknown-name", r"^[\w ]+ : ‸(\w+) or (\w+) $", r"If they are not kinds, write `one of \1, \2`."),
    Hint("no-type", r"^‸value ([\w ]+?) (?:is )?([\d.]+(?: \S+)?) $", r"Give it its value with `=`: `value \1 = \2`."),
    Hint(
        "unknown-name",
        r"^\| .* \| ‸[\w ]+ \|",
        "If it is a result in words, list them all: `table ... : one of miss, hit`.",
    ),
    # Conditions
    Hint(_NAME, r"‸(true|false) ", "Write `yes` or `no`."),
    Hint(
        _NAME,
        r"‸(at least|at most|(more|less|greater|fewer) than) ",
        "Compare with `>=`, `<=`, `>` or `<`, without `is`.",
    ),
    Hint(_NAME, r"is (\d+) or ‸(more|higher|better|above) ", r"Write `>= \1` in place of `is \1 or \2`."),
    Hint(_NAME, r"is (\d+) or ‸(less|lower|fewer|below) ", r"Write `<= \1` in place of `is \1 or \2`."),
    Hint("wrong-type", r"is (\d+) or ‸(\d+) ", r"Write `is one of (\1, \2)`."),
    Hint(_NAME, r"(\w+) is ‸between (\d+) and (\d+)", r"Make two comparisons: `\1 >= \2 and \1 <= \3`."),
    Hint(_NAME, r"‸([\w ]+) equals ", r"Write `\1 is ...`."),
    Hint(_NAME, r"‸([\w ]+) (?:isn't|aren't) ", r"Write `\1 is not ...`."),
    Hint(_NAME, r"‸[\w ]+ has ", "Test a state with `is`, as in `ship is damaged`, or reach an attribute with `'s`."),
    Hint(_NAME, r"‸(?:the )?distance (?:from|between) (\w+) (?:to|and) (\w+)", r"Write `distance(\1, \2)`."),
    Hint("unknown-name", r"‸any (\w+) ", r"Write `some \1`."),
    Hint("unknown-name", r"‸(all|each) ", "For all of them, write `for each` in a step, or `every` in a test."),
    # Steps
    Hint(_NAME, r"^‸(ruling|note|cite|says) ", r'Write `\1 "the text"`, with nothing after the quotes.'),
    Hint(_NAME, r"(\w+) ‸(?:are|becomes?|gets?) ([\w ]+) ", r"Give just the piece and its state: `\1 \2`."),
    Hint(_NAME, r"(\w+) ‸(?:loses|takes) (\d+) (\w+)", r"Write `\1 's \3 -= \2`, or `+=` to add."),
    Hint(_NAME, r"(\w+) ‸gains (\d+) (\w+)", r"Write `\1 's \3 += \2`."),
    Hint(_NAME, r"^‸set (.*) to (.*) $", r"Write `\1 = \2`."),
    Hint(_NAME, r"‸([\w ]+) until ", r"Say for how long: `\1 for this turn`, or `for 2 turns`."),
    Hint(_NAME, r"‸[\w ]+ (otherwise|else) ", "Put `otherwise -> ...` on a line of its own, level with the `if`."),
    Hint(_NAME, r"^‸(end|endif|done|return) $", "Leave this line out. The indentation shows where the steps end."),
    Hint(_NAME, r"^‸only (during .*) $", r"Write `\1`."),
    Hint(_NAME, r"^when ‸(?:the )?(start|end) of (?:the )?(.*?) (?:->|if|:|$)", r"Write `when \2 \1s`."),
    # Examples and tables
    Hint(_NAME, r"^expect ‸refused $", "Name the rule that refuses it, as in `expect refused by blind fire`."),
    Hint(_NAME, r"^do ‸[\w ]+ $", "Name an action, with its pieces in brackets, as in `do ram(flagship, raider)`."),
]


def with_hint(found: Diagnostic) -> Diagnostic:
    """`found`, with better advice if it comes of a known slip."""
    source, start = found.span.source, found.span.start
    before = source.text[max(0, start - _CONTEXT) : start].rpartition("\n")[2]
    line = before + source.text[start : start + _CONTEXT].partition("\n")[0]
    tokens = [token for each in physical_lines(Source(source.path, line), Report()) for token in each.tokens]
    at = sum(token.start < len(before) for token in tokens)
    advice = advice_for(_HINTS, found.code, tokens[:at], tokens[at:])
    if advice and found.hint.startswith("Did you mean"):
        advice = f"{found.hint} {advice}"
    near = source.text[max(0, start - 6) : found.span.end + 6]
    if re.fullmatch(_AMOUNT, found.code) and (comma := DECIMAL_COMMA.search(near)):
        advice = f"If `{comma[0]}` is one number, write it with a point: `{comma[0].replace(',', '.')}`."
        advice += f" If not, {found.hint[0].lower()}{found.hint[1:]}"
    return evolve(found, hint=advice) if advice else found
