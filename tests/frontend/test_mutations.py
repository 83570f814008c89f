"""Damaged rules give diagnostics, and never an exception or a silent failure."""

import random
import re
from pathlib import Path

import pytest

from ruledsl.diagnostics.render import render
from tests.frontend.cases import CASES, MAIN, front_end
from tests.frontend.test_diagnostics import parser_words

ROOT = Path(__file__).parents[2]
SEEDS = [
    *(
        {MAIN: text}
        for page in ("language.md", "cookbook.md")
        for text in re.findall(r"```rules\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)
    ),
    *({MAIN: (ROOT / "tests/games/data/crossing.rules").read_text(encoding="utf-8")},) * 10,
    *(case.files for case in CASES if len(case.files) > 1 or not case.marks),
]
ODDITIES = [
    *"():,|\"'-<=#>{}%°\0\t\n",
    "..",
    "->",
    "'s",
    "0",
    "-1",
    "1.5",
    "1:0",
    "d0",
    "none",
    "this",
    "\n  ",
    "é",
    "٣",
]


def pieces(text):
    return re.findall(r"\w+|\s+|.", text)


def mutated(text, chance):
    """One slip of a word, a sign or a whole line, taken from this text or from another."""
    other = chance.choice([text, text, chance.choice(SEEDS)[MAIN]])
    cut = pieces if chance.random() < 0.7 else lambda whole: whole.splitlines(keepends=True)
    parts = cut(text) or [""]
    at = chance.choice([index for index, part in enumerate(parts) if part != " "] or [0])
    stray = chance.choice([part for part in cut(other) if part != " "] if chance.random() < 0.8 and other else ODDITIES)
    parts[at] = chance.choice(["", stray, stray, f"{stray} {parts[at]}"])
    return "".join(parts)


def survives(seed):
    chance = random.Random(seed)
    files = dict(chance.choice(SEEDS))
    for _ in range(chance.randint(1, 3)):
        path = chance.choice(list(files))
        files[path] = mutated(files[path], chance)
    ruleset, diagnostics = front_end(files)
    assert (ruleset is None) == any(each.severity == "error" for each in diagnostics)
    for each in diagnostics:
        assert 0 <= each.span.start <= each.span.end <= len(each.span.source.text)
        assert each.hint and each.code in render(each).plain and not parser_words(each)
    return ruleset is not None


@pytest.mark.parametrize("first", range(0, 300, 100))
def test_damaged_rules_are_reported(first):
    assert {survives(seed) for seed in range(first, first + 100)} == {True, False}


@pytest.mark.parametrize(
    "text",
    [
        "value deep = " + "(" * 250 + "1" + ")" * 250 + " + " + "-" * 90 + "1",
        "value long = " + " + ".join(["1"] * 290),
        "value longer = " + " + ".join(["1"] * 5000),
        "action go:\n" + "".join(f"{' ' * depth}if yes:\n" for depth in range(1, 2000)),
        "".join(f"value v{index} = v{index + 1}\n" for index in range(300)) + "value v300 = 1",
        "".join(f"kind k{index} is a k{index + 1}\n" for index in range(300)) + "kind k300",
    ],
    ids=["brackets", "sum", "line", "indentation", "values", "kinds"],
)
def test_sheer_size_is_reported(text):
    ruleset, diagnostics = front_end(text)
    assert ruleset is None and "too-large" in {each.code for each in diagnostics}
