"""Common mistakes that stop the parser, at `‸`. The first that matches is used.

A place is a start symbol of the grammar, or `track`, or `stray` for an unindented line that starts no declaration.
"""

from ruledsl.syntax.advice import boards
from ruledsl.syntax.advice.matching import Hint

_ANY = ".*"
_STEP = "statement|action_line|way_line"
_TOP = "declaration|stray|track"
_NOTE = r"For your own words, start the line with `>`. For a comment, start it with `#`."
_SENTENCE = r"^(?:‸?[^\W\d][\w'-]* |‸?, |‸?\d+ ){4,}‸?\. $"

HINTS = [
    # Words that are not meant for the compiler
    Hint(_ANY, r"/ ‸/|^‸(/ [/*]|- - |; |% )", "A comment starts with `#`."),
    Hint(_ANY, _SENTENCE, f"This reads as a sentence. {_NOTE}"),
    Hint(_ANY, r"^‸` ", "Leave out the backticks. They only mark rules in the manual or in a chat."),
    Hint(_ANY, r"^‸[-*•] ", "Leave out the bullet. Indenting the line is enough."),
    Hint(_ANY, r"‸[.;] $|; ‸$", "Leave it out: a line ends without a full stop or a semicolon."),
    Hint("declaration", r"^passage ‸?[^:\"“„«]+ :", 'Put the title in quotes: `passage "Title": first rule`.'),
    Hint(
        _ANY,
        r"^‸?(ruling|note|cite|says|plural|pronoun|number|bookkeeping|tied) ",
        r'Write `\1 "the text"`, with nothing after the quotes.',
    ),
    *boards.SYNTACTIC,
    # Numbers and signs
    Hint(_ANY, r"\d (‸, |, ‸|‸)\d00 ", "Write a large number with no comma or space: `1000`. A decimal is `1.5`."),
    Hint("step", r"rolling .*\d ‸\d", "Put commas between the dice: `rolling 4, 6`."),
    Hint(_ANY, r"(\d+) (?:‸, |, ‸)(\d+) (?!.*->)", r"Write decimals with a point, not a comma: `\1.\2`."),
    Hint(_ANY, r"\d ‸(\d+ / \d|[¼½¾])", 'Write a fraction as a decimal: `1.5"`.'),
    Hint(_ANY, r"\d ‸' ", 'Lengths are in inches, `cm` or `mm`. For one foot, write `12"`.'),
    Hint(
        _ANY, r"‸=([-+]) ", r"To change it by so much, write `\1=`. To set it, write `= \g<1>1`, with no space after."
    ),
    Hint(_ANY, r"‸= ([<>]) \d", r"Write `\1=`.", "<"),
    Hint(_ANY, r"‸(==|=) (?!>)", "To compare two things, write `is`, as in `if hull is 0`.", "is"),
    Hint(_ANY, r"‸!=|< ‸>", "To say that two things differ, write `is not`."),
    Hint(_ANY, r"\bis ‸[<>]", "Leave out `is` before a comparison sign, as in `if hull < 3`."),
    Hint("heading", r"^(\d+) ‸\+ $", r"For this number and all above it, write `\1..`."),
    Hint("heading", r"^‸[<>]", "Write a band that is open at one end: `..3` is up to 3, and `4..` is 4 and above."),
    Hint(_ANY, r"(\d+) (?:\+ ‸|‸\+ (?:->|:|$))", r"For a roll of \1+, write `if score >= \1`."),
    Hint(
        "heading|attribute|declaration", r"(\d+) (?:‸- |to ‸?)(\d+) ", r"Write a range with two dots: `\1..\2`.", ".."
    ),
    Hint(_ANY, r"(\w+) is (\d+) ‸\.\. (\d+)", r"Make two comparisons: `\1 >= \2 and \1 <= \3`."),
    Hint(_ANY, r"[<>]=? .* ‸[<>]", "Make two comparisons, as in `hull > 1 and hull < 3`.", "and"),
    Hint(
        _TOP,
        r"^(kind|action|event|rule|value) [\w ]+ ‸[./&!?] ",
        "A name has words, numbers and hyphens, and no signs.",
    ),
    Hint(_ANY, r"(\w+) ‸\. (\w+) ", r"Reach an attribute with `'s`: `\1 's \2`."),
    Hint(_ANY, r"‸\^", "There are no powers. Multiply: `x * x`."),
    Hint(_ANY, r"‸&", "Join conditions with `and`."),
    Hint(_ANY, r"^‸\|", "The rows of a table go under its `table` line, indented."),
    Hint(_ANY, r"‸\|", "Join conditions with `or`."),
    Hint(_ANY, r"‸!", "Deny a condition with `not`."),
    Hint(_ANY, r"‸' ", 'Put text between double quotes: `"like this"`.'),
    Hint(_ANY, r"‸= >", "Write the arrow as `->`."),
    # Declarations
    Hint(_TOP, r"^include ‸", 'Put the name of the file between double quotes: `include "fire.rules"`.'),
    Hint(_TOP, r"^(ruleset|chapter|example) ‸", r'Write the title between double quotes, and no more: `\1 "Title"`.'),
    Hint("stray", r'^(game|title|rules|name) (: )?‸?""', 'A game starts with `ruleset "Title"`.'),
    Hint("stray", r"^(?:unit|class|type|piece|model|object) ([\w ]+?) (:|‸$)", r"Declare it with `kind \1:`."),
    Hint("stray", r"^phases? :", "List the phases after `turn`: `turn: move phase, battle phase`."),
    Hint(
        "stray",
        r"^(if|roll|given|do|expect|once|during|costs|otherwise) ",
        "Indent it under the line that it belongs to.",
    ),
    Hint("stray", r"^(?:let |set |const )?([\w ]+) ‸= (.*) $", r"To name a number, write `value \1 = \2`."),
    Hint("stray", r"^[\w ]+ : ‸?(\d|one of|any of|yes or)", "An attribute goes under its `kind` line, indented."),
    Hint(_TOP, r"^value ([\w ]+) : ([\d.]+(?: \S+)?) ‸$", r"Give it its value with `=`: `value \1 = \2`."),
    Hint(_TOP, r"^(action|event) [\w ]+ \( ‸\)", "With no arguments, leave out the brackets."),
    Hint(_TOP, r'^rule ‸""', "The name of a rule has no quotes, as in `rule blind fire:`."),
    Hint(_TOP, r"^(rule|always|kind) [\w ]+ ‸: ", "Put what follows the colon on the next line, indented."),
    Hint(_TOP, r"^replace attribute .* = - ‸$", "To say that it has none, write `= none`."),
    Hint(_TOP, r"^replace attribute .*‸, reset ", "Only the default can be given here. It keeps any `reset each`."),
    Hint(_TOP, r"^replace attribute\b", "Such a line looks like `replace attribute ship's hull = 5`."),
    Hint(_TOP, r"^replace .*'s .*‸= ", "To change an attribute, write `replace attribute ship's hull = 5`."),
    Hint(_TOP, r"^replace table .*‸$", "Give its keys with `by`, or change a part of it with `replace cells of`."),
    Hint(
        "stage",
        r"^(?!sides |repeat |for |if )([\w ]+) ‸: \w",
        r"To group phases under a name, write `\1:` and indent them on the next line.",
    ),
    # Attributes
    Hint(
        "attribute",
        r"^[^:]* = .*‸, reset ",
        "`reset each` goes on the line that gives the attribute its type. Each kind then returns to its own default.",
    ),
    Hint("attribute", r"\breset ‸?(?:each|every|per) (turn|phase|side 's turn) ", r"End with `, reset each \1`."),
    Hint(
        "attribute", r"\bresets?\b", "End with `, reset each turn`, `, reset each phase` or `, reset each side's turn`."
    ),
    Hint("attribute", r"^([\w ]+?) (?:: )?(\d+) ‸$", r"Say what it can hold, and then its default: `\1: 0..\2 = \2`."),
    Hint("attribute", r"^([\w ]+) : ([\d.]+ (?:″|cm|mm|in\w*)) ‸$", r"Give its type first: `\1: length = \2`."),
    Hint("attribute", r'‸""', "An attribute holds no text. List what it can be: `one of red, blue`."),
    Hint("attribute", r": (yes|true) ‸/", "Write `yes or no`."),
    Hint(
        "attribute",
        r"^[^:(]* : [^=]*(‸[,/>\[] |, ‸)",
        "List members as `one of red, blue`, or in order as `sound < sunk`.",
    ),
    Hint(_ANY, r"‸[\[{]", "Use round brackets."),
    # Rules
    Hint("clause", r"^([\w ]+ [-+*]?=) ‸if \(", r"Put the condition last, with a line for each case: `\1 2 if ...`."),
    Hint(
        _ANY, r"= ‸if \(", "Give the value its usual result, and change it in a rule by a line that ends in `if ...`."
    ),
    Hint("clause", r"^‸?add (\S+) to ([\w ]+?) ‸?(if .*|unless .*|)$", r"To adjust a value, write `\2 += \1 \3`."),
    Hint("clause", r"^‸?(?:cannot|can't|may not|must not|never|ban) (.*) $", r"Write `forbid \1`."),
    Hint("clause", r"^‸if (.*) -> ((?:forbid|allow|must) .*) $", r"Put the condition last: `\2 if \1`."),
    Hint(
        "clause",
        r"^‸if ",
        "A line of a rule starts with what it is about: `when ... if ... -> ...`, or `forbid ... if ...`.",
    ),
    Hint("clause", r"^‸?overrides ", "This belongs on the first line, as in `rule pilots overrides shallows:`."),
    Hint("clause", r"^(forbid|allow)\b.*\bwhen\b", "A ban takes its condition with `if` or `unless`."),
    Hint(
        "clause", r"^(forbid|allow|must|when) ([\w ]+) ‸\(", r"Leave out the arguments; their names are known: `\1 \2`."
    ),
    Hint("clause", r"^(forbid|allow|when) ([\w ]+) ‸(?:and|or) ", r"List them with a comma: `\1 \2, ...`."),
    Hint("clause", r"^when .*‸'s turn", "Write `when side's turn starts if active side is red`."),
    Hint(
        "clause",
        r"^when [\w ]+ ‸is ",
        "`when` takes an action or an event, as in `when collision if ship is sunk -> ...`.",
    ),
    Hint("clause", r"^([\w ]+) ‸([-+*]) (.*) $", r"To adjust a value, write `\1 \2= \3`."),
    Hint("clause", r"^‸([-+]) (\S+) to (.*) $", r"To adjust a value, write `\3 \1= \2`."),
    Hint(
        "clause",
        r"^[\w ']+ ‸$",
        "Say when this happens, as in `when collision -> ship damaged`. Or start with `forbid`.",
    ),
    # Steps
    Hint(
        _ANY,
        r"-> [\w ']+ chooses .*‸|-> (if|for each) .*‸",
        "Put what follows `->` on the next line, indented.",
    ),
    Hint(_ANY, r"\bevery ([\w ]+?) ‸'s ", r"Put the selection in brackets: `(every \1)'s ...`."),
    Hint(_STEP, r"^‸?(forbid|allow|must|hide) ", "This goes in a rule of its own, under `rule some name:`."),
    Hint(_STEP, r"^‸?unless (.*) -> ", r"Write `if not (\1) -> ...`."),
    Hint(_STEP, r"^‸?when ", "Among steps, a condition starts with `if`."),
    Hint(_STEP, r"^‸?while ", "Write a loop with `repeat`, as in `repeat 10 times until ship is sunk`."),
    Hint(_STEP, r"^end ‸?(if|for)", "Leave this line out. The indentation shows where the steps end."),
    Hint(_ANY, r"^(if|when)\b.*\bthen\b|^if .* ‸, ", "Write `->` between the condition and what follows."),
    Hint(_ANY, r"^(if|when|otherwise|for each)\b.*‸: ", "On one line, write `->` in place of the colon."),
    Hint(_ANY, r"^for ‸?(every|all)\b", "Write `for each`."),
    Hint(_ANY, r"^for each .*‸if ", "Describe them with `whose` or `where`, or put the `if` on a line of its own."),
    Hint(_STEP, r"^roll\b(?!.* ‸?= )", "Give the roll a name: `roll score = d6`."),
    Hint(_STEP, r"(?:^|-> |, )([\w ']+) ‸is (?:now )?([\w ]+) $", r"To give it a state, leave out `is`: `\1 \2`."),
    Hint(_STEP, r"^([\w ']+) ‸if (.*) $", r"Put the condition first: `if \2 -> \1`."),
    Hint(_STEP, r"([\w ']+ 's [\w ]+) ‸([-+]) \2 $", r"To change it, write `\1 \2= 1`."),
    Hint(_STEP, r"([\w ']+ 's [\w ]+) ‸([-+]) (.+) $", r"To change it, write `\1 \2= \3`."),
    Hint(_STEP, r"(?:^|-> )(\w+) ([\w ]+) ‸([-+]?=) ", r"Reach an attribute with `'s`: `\1 's \2 \3 ...`."),
    Hint(
        _STEP,
        r"‸this (turn|phase)|\bfor \w+ \w+ ‸$",
        "A change lasts `for this turn`, `for 2 turns` or `for this phase`.",
    ),
    Hint(
        _ANY,
        r"\b(?:whose|that|within) .*‸and ([\w ]+?) (?:is|[<>]=?) ",
        r"To go on with the description, write `and whose \1` for an attribute, or `where` before any other test.",
        "and whose",
    ),
    Hint(_ANY, r"‸and ", "Put a comma between two steps, as in `ship damaged, target sunk`.", "for this"),
    Hint(_ANY, r"\bwithin ([\d.]+ \S+) ‸", r"Say from what: `within \1 of target`.", "of"),
    Hint(_ANY, r"\bis (at least|more than|less than|at most|greater than)\b", "Compare with `>=`, `<=`, `>` or `<`."),
    Hint(_ANY, r"\bthat ‸|\bwhose .* ‸$", "Finish the description, as in `that is damaged`, `whose hull > 0`."),
    # Examples
    Hint("step", r"^given ([\w ]+) ‸is an? (.*) $", r"Write `given \1: \2`."),
    Hint("step", r"^‸(then|check|assert) (.*) $", r"Write `expect \2`."),
    Hint("step", r"^‸([\w ]+) \( ", r"To take an action, start with `do`: `do \1(...)`."),
]
