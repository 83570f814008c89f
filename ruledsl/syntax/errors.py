"""Builds the error for a line that does not parse, in a game designer's terms."""

from __future__ import annotations

from collections.abc import Sequence

from ruledsl.diagnostics import Problem, Source, Span, suggestion
from ruledsl.english import listed
from ruledsl.syntax.advice import syntactic
from ruledsl.syntax.advice.matching import advice_for
from ruledsl.syntax.grammar import END, State, spellings
from ruledsl.syntax.tokens import Token
from ruledsl.syntax.vocabulary import Phrases

_LINES = {
    "declaration": "An unindented line starts with a word such as `kind`, `value`, `action`, `rule` or `example`.",
    "attribute": "An attribute looks like `hull: 0..6 = 4` or `state: sound < damaged < sunk`.",
    "clause": "A line of a rule starts with `forbid`, `allow`, `must`, `hide`, `cancel` or `when`, or adjusts a value.",
    "statement": "A step looks like `ship damaged`, `ship's hull -= 1` or `if score >= 4 -> ship sunk`.",
    "option": "An option looks like `stay -> ship anchored`.",
    "claim": "A property is a condition, such as `no ship whose hull is 0 is sound`.",
    "step": "A line of an example starts with `given`, `do` or `expect`. Odds also take `show`, `vary` and `repeat`.",
    "cell": "A cell holds one value, or several names with commas between them.",
    "heading": "A heading is a name, a number, or a band such as `3..5`, `..2` or `6..`.",
    "passage_part": "A part of a passage looks like `part: rough seas, calm water`.",
    "unit_line": "A line of a unit type looks like `2..4 sloops` or `option refit: any sloop may take sail`.",
    "stage": "A line of a sequence looks like `sailing, gunnery` or `for each side: sailing, gunnery`.",
    "scenario_line": "A line of a scenario looks like `lasts 6 turns` or `red has 2 sloops at 0705`, or is a `rule`.",
    "forces": "A force looks like `2 sloops at 0705` or `squadron called van with 3 sloops, 2 refits`.",
    "profile": "A row of profiles starts with the name of the new kind.",
    "map_line": "A line of a map looks like `reef: 0203, 0303 to 0306` or `channel through 0105, 0205`.",
    "style": 'A line of the legend looks like `reef: grey, dots` or `red: "#c00000"`.',
}
_LINES["action_line"] = _LINES["way_line"] = _LINES["statement"]

# A sample of each form of line, by its first word.
_SAMPLES = {
    "unit": "unit type squadron is a flotilla",
    "army": 'army list "Home fleet"',
    "former": 'former name "galleon" of frigate',
    "option": "option refit: up to 2 sloops may swap oars for sail for 3 credits",
    "variant": 'variant "Rough seas" of "sailing.rules"',
    "turn": "turn: move phase, battle phase",
    "sides": "sides: red, blue",
    "lengths": "lengths: cm, rounded to 0.1 cm",
    "enumeration": "enumeration rig: brig, sloop",
    "die": "die weather die: calm, calm, gale",
    "kind": "kind frigate is a ship",
    "value": "value bonus (firer: ship) = 0",
    "fact": "fact in sight (firer: ship, target: ship): yes or no",
    "table": "table outcome by score: one of miss, hit",
    "action": "action ram (ship: ship, target: ship)",
    "event": "event collision (ship: ship)",
    "rule": "rule pilots overrides shallows",
    "extend": "extend enumeration rig: ketch, yawl",
    "hexes": "hexes: A1 to Z10, even columns lower",
    "squares": "squares: A8 to H1, 8 neighbours",
    "areas": "areas: North Bay, South Bay",
    "map": 'map "The straits" from "straits.csv"',
    "way": "way sailing (ship: ship, here: hex, next: hex)",
    "scenario": 'scenario "The straits"',
    "lasts": "lasts 6 turns",
    "on": "on turn 3 blue gains 2 sloops at 0705",
    "gives": "gives hits: whole number",
    "covers": "covers 0101 to 0604",
    "size": 'size 36" by 24"',
    "region": "region north bay: columns 1..4",
    "zone": 'zone north bay: circle((12", 20"), 6")',
    "place": 'place wreck: rock with position = (12", 20")',
    "stop": "stop sailing if next is reef",
    "forbid": "forbid ram if ship is damaged",
    "allow": "allow ram if ship is ironclad",
    "must": "must ram if ship is burning",
    "hide": "hide cargo of ship from fleet that is not ship's fleet",
    "when": "when collision if ship is damaged -> ship sunk",
    "once": "once per turn for ship",
    "twice": "twice per turn for ship",
    "costs": "costs 1 coin from ship's purse",
    "roll": "roll score = 4d6, keep highest 3",
    "create": "create buoy with position = aim",
    "given": "given flagship: ship with hull = 4",
    "vary": "vary flagship's guns over 1..3",
    "show": "show raider is sunk",
    "do": "do ram(flagship, raider) rolling 4, 6 answering yes",
}
_TRACK = "tower: reserve 5 hits; hit 6 -> destroyed, occupants killed"

_DESCRIPTIONS = {
    "NEW": "a name",
    "REF": "a name",
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "text in double quotes",
    END: "the end of the line",
}


def syntax_error(
    source: Source, tokens: Sequence[Token], position: int, start: str, wanted: list[str], names: Phrases
) -> Problem:
    """The parser stopped at `position`, where it would have taken one of the terminals in `wanted`.

    `names` are the declared names.
    """
    first = Span(source, tokens[0].start, tokens[0].end)
    if tokens[0].means("else", "elif"):
        return Problem("syntax", f"`{first.text}` does not fit here.", first, "Write `otherwise`, or `otherwise if`.")
    if start == "declaration" and tokens[0].means("forbid", "allow", "when", "must", "hide"):
        hint = "Put this line under a `rule some name:` line, and indent it."
        return Problem("syntax", f"`{first.text}` cannot stand outside a rule.", first, hint)
    token = tokens[min(position, len(tokens) - 1)]
    span, is_over = Span(source, token.start, token.end), position == len(tokens)
    message = f"The line stops too soon, after `{span.text}`." if is_over else f"`{span.text}` does not fit here."
    # Any unknown words read as the kind of a track, so unless it is one the real mistake is the first word.
    is_stray = start == "declaration" and position and not _starts_a_declaration(tokens)
    is_track = is_stray and any(each.means("reserve", ";") for each in tokens)
    hint = (
        _general_hint(_TRACK if is_track else _SAMPLES.get(tokens[0].text), start, wanted)
        if position
        else _LINES[start]
    )
    if is_stray and not is_track:
        span, message = first, f"A declaration cannot start with `{first.text}`."
        hint = f"{_LINES[start]} If it belongs to the line above, indent it."
        hint = suggestion(first.text, _spellings(State.initial(start).expected()), hint)
    elif not is_over and token.kind == "word":
        hint = suggestion(span.text, _spellings(wanted), hint)
    if sum(each.means("(") - each.means(")") for each in tokens) > 0:
        hint = "A bracket on this line is never closed. Add `)`."
    place = "stray" if is_stray and not is_track else "track" if is_track else start
    advice = advice_for(syntactic.HINTS, place, tokens[:position], tokens[position:], _spellings(wanted))
    return Problem("syntax", message, span, _misspelt(tokens, position, names) or advice or hint)


def _misspelt(tokens: Sequence[Token], position: int, names: Phrases) -> str | None:
    """A name that holds a keyword is cut at that word once it is misspelt: `cut and rum`."""
    if position == len(tokens) or tokens[position].kind != "word":
        return None
    for words in names:
        if tokens[position].text in words[1:]:
            start = max(0, position - words.index(tokens[position].text, 1))
            typed = " ".join(token.text for token in tokens[start : start + len(words)])
            if hint := suggestion(typed, [" ".join(words)], ""):
                return hint
    return None


def _general_hint(sample: str | None, start: str, wanted: list[str]) -> str:
    shown = dict.fromkeys(_DESCRIPTIONS.get(terminal) or f"`{spellings()[terminal]}`" for terminal in wanted)
    example = f"Such a line looks like `{sample}`." if sample else "" if start == "declaration" else _LINES[start]
    following = f"Next should come {listed(shown, 'or')}." if len(shown) <= 5 else ""
    return f"{following} {example}".strip() or _LINES[start]


def _starts_a_declaration(tokens: Sequence[Token]) -> bool:
    if tokens[0].means("unit", "army", "former"):  # far more often a slip for `kind ...`
        return any(each.means("type", "list", "name") for each in tokens[1:2])
    return any(tokens[0].text == each.split()[0] for each in _spellings(State.initial("declaration").expected()))


def _spellings(terminals: list[str]) -> list[str]:
    return [spellings()[terminal] for terminal in terminals if terminal in spellings()]
