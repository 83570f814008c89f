"""The compiler knows no game."""

import re
from pathlib import Path

import ruledsl

PACKAGE = Path(ruledsl.__file__).parent
WORDS = {
    "skirmish": "bunker, grenade, howitzer, mortar, flamethrower, rifle, pistol, spotter, light cover, wounded",
    "hex_entry": "berserk, squad, dummy stack, human wave, overrun, disrupted, melee, MF, MP, T-34",
    "napoleonic": "formation, limbered, forced march, skirmisher, open order, activation point",
}


def places(word, folder, *patterns):
    pattern = re.compile(rf"(?<![^\W_]){word}s?(?![^\W_])", 0 if word.isupper() else re.IGNORECASE)
    return [
        f"{file.relative_to(folder)}:{number}: {word}"
        for files in patterns
        for file in sorted(folder.rglob(files))
        if file.name != "starter.rules" and "__pycache__" not in file.parts and file.is_file()
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1)
        if pattern.search(line)
    ]


def test_no_word_of_a_shipped_game_is_in_the_compiler():
    assert [
        place for words in WORDS.values() for word in words.split(", ") for place in places(word, PACKAGE, "*")
    ] == []


def test_the_words_are_those_of_the_games():
    rulebooks = Path(__file__).parents[2] / "rulebooks"
    unused = [
        word
        for game, words in WORDS.items()
        for word in words.split(", ")
        if not places(word, rulebooks / game, "*.rules")
    ]
    assert unused == []
