"""Damages rules at random, and holds the compiler to its promise: a diagnostic, or a resolver and a book that work."""

import os
import random
import re
import sys

from ruledsl.decoding import Unreadable
from ruledsl.diagnostics.render import render
from ruledsl.disk.reading import as_source
from ruledsl.pipeline import compile_source
from ruledsl.python.loading import load
from tests.frontend.cases import CASES, MAIN, parser_words
from tests.frontend.errors_page import EXAMPLES, files_of
from tests.support import ROOT


def _text(path):
    return path.read_text(encoding="utf-8")


def _samples(page):
    return [{MAIN: text} for text in re.findall(r"```rules\n(.*?)```", _text(ROOT / "docs" / page), re.DOTALL)]


def _rulebook(entry):
    """The first file is the one that is compiled."""
    return {entry.name: "", **{path.name: _text(path) for path in sorted(entry.parent.glob("*.rules"))}}


_ENTRIES = [path for path in sorted(ROOT.glob("rulebooks/*/*.rules")) if not re.search("(?m)^part of", _text(path))]
SEEDS = {
    "cookbook": _samples("cookbook.md"),
    "reference": _samples("language.md") + _samples("editing.md"),
    "test case": [case.files for case in CASES if len(case.files) > 1 or not case.marks],
    "errors page": [files_of(diff, "+") for _, command, diff in EXAMPLES if "--lang" not in command],
    "small game": [
        {MAIN: _text(path)} for path in sorted(ROOT.glob("tests/*/data/*.rules")) if "\nkind " in _text(path)
    ],
    "shipped rulebook": list(map(_rulebook, _ENTRIES)),
}
_SHARES = (20, 10, 20, 49.4, 0.5, 0.1)

_ODDITIES = [*"():,;|\"'-<=#>{}%°\0\t\n“”″’→–×é٣²½ß😀\u00a0\u0301\u200b\u202e\u2028", "..", "->", "'s", "\n  ", "{1}"]
_NUMBERS = ["0", "1", "2", "-1", "1.5", "0.001", "1:0", "99", "1000", "10001", "9" * 30, "d0", "d6", "1000d1000", '0"']
_NAMES = [
    "none",
    "this",
    "class",
    "self",
    "Game",
    "undo",
    "id",
    "_",
    "a",
    "s",
    "hex",
    "turn",
    "ß",
    "İ",
    "兵",
    "x²",
    "d",
]
_ALIKE = [
    ("+", "-", "*", "/"),
    ("=", "+=", "-=", "*="),
    ("is", "is not", "<", "<=", ">", ">=", "is a"),
    ("and", "or", "and not"),
    ("if", "unless"),
    ("every", "some", "no"),
    ("forbid", "allow", "must", "when"),
    ("action", "event", "value"),
    ("let", "roll"),
    ("says", "number", "pronoun", "bookkeeping", "tied"),
    ("highest", "lowest", "total", "count"),
    ("keep", "reroll", "explode"),
    ("turn", "phase", "game"),
    ("yes", "no", "none"),
]


def _pieces(text):
    return re.findall(r"\w+|\s+|[-+*<>]=|->|\.\.|.", text)


def _lines(text):
    return text.splitlines(keepends=True)


def _splice(text, other, chance, cut):
    parts = cut(text) or [""]
    at = chance.choice([index for index, part in enumerate(parts) if part != " "] or [0])
    strays = [part for part in cut(other) if part != " "]
    stray = chance.choice(strays if strays and chance.random() < 0.7 else _ODDITIES + _NUMBERS + _NAMES)
    parts[at] = chance.choice(["", stray, stray, f"{stray} {parts[at]}"])
    return "".join(parts)


def _like_for_like(text, chance):
    """Most often this still parses, so it reaches the checker and what lies beyond."""
    parts = _pieces(text)
    groups = {part: group for group in _ALIKE for part in group} | {part: _NUMBERS for part in parts if part.isdigit()}
    if places := [index for index, part in enumerate(parts) if part in groups]:
        at = chance.choice(places)
        parts[at] = chance.choice(groups[parts[at]])
    return "".join(parts)


def mutated(files, chance):
    """One slip: of a word, a sign, a line or a few characters, or a word changed wherever it stands."""
    path = chance.choice(list(files))
    text = files[path]
    other = chance.choice([text, text, chance.choice(SEEDS["cookbook"] + SEEDS["reference"])[MAIN]])
    match chance.choices(["word", "line", "alike", "rename", "cut"], [35, 20, 30, 10, 5])[0]:
        case "word":
            text = _splice(text, other, chance, _pieces)
        case "line":
            text = _splice(text, other, chance, _lines)
        case "alike":
            text = _like_for_like(text, chance)
        case "rename":
            words = re.findall(r"[^\W\d]+", text) or ["kind"]
            old, new = chance.choice(words), chance.choice(chance.choice([words, _NAMES]))
            return {name: re.sub(rf"\b{old}\b", new, each) for name, each in files.items()}
        case "cut":
            at = chance.randint(0, len(text))
            text = text[:at] + text[at + chance.choice([1, 2, 20, len(text)]) :]
    return files | {path: text}


def mutant(seed):
    """What sort of rules were damaged, and their files. These differ from the sound ones."""
    chance = random.Random(seed)
    (sort,) = chance.choices(list(SEEDS), _SHARES)
    files = sound = chance.choice(SEEDS[sort])
    while files == sound or chance.random() < 0.7:
        files = mutated(files, chance)
    return sort, files


def builds(files):
    """Whether the first of `files` builds. It raises if the compiler breaks its promise."""

    def read(path):
        if os.path.normpath(path) not in files:
            raise Unreadable(f"There is no file `{path}`.")
        return as_source(path, files[os.path.normpath(path)])

    made, diagnostics = compile_source(read(next(iter(files))), read)
    assert (made is None) == any(each.severity == "error" for each in diagnostics)
    for each in diagnostics:
        assert 0 <= each.span.start <= each.span.end <= len(each.span.source.text)
        assert each.hint and each.code in render(each).plain and not parser_words(each)
    if not made:
        return False
    known = set(sys.modules)
    rules = load(made.resolver)
    saved = rules.Game(seed=1).to_dict()
    assert rules.Game.from_dict(saved).to_dict() == saved
    assert made.markdown.startswith("#")
    for name in set(sys.modules) - known:
        if name.startswith("ruledsl_resolver_"):
            del sys.modules[name]
    return True
