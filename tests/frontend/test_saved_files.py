"""A file as people really save it gives what a clean one gives, and a stranger's reaches nothing that it should not."""

import importlib.util
import os
import re
import unicodedata

import pytest
from click.testing import CliRunner

import ruledsl
from ruledsl.cli.main import ruledsl as command
from tests.frontend.cases import checked
from tests.support import BUNKER

CLEAN = """\
ruleset "Café"
kind squad:
  strength: 0..6 = 4
  status: fit < blessé
  facing: direction = 45°
kind blockhouse:
  state: whole < half-ruined
kind дот is a blockhouse
blockhouse: reserve 1 hits; hit 2 -> half-ruined
value throwing range = 4"
action fire (firer: squad, target: squad, gap: length):
  roll score = 2d6 - 1
  if score >= 9 and gap <= throwing range * 2:
    if target is fit:
      target blessé, firer's strength -= 1
"""


def swapped(*pairs):
    text = CLEAN
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


TYPED = {
    "tabs": swapped("  ", "\t"),
    "tabs for four spaces": swapped("    ", "\t"),
    "trailing spaces": swapped("\n", " \t\n"),
    "non-breaking spaces": swapped(" ", "\u00a0"),
    "no final newline": CLEAN.rstrip(),
    "line separators": swapped("\n", "\u2028"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "invisible marks": swapped("throwing", "throw\u00ading", "\n  ", "\n\u200e  ", "->", "\u200b->"),
    "control characters in a text": swapped('"Café"', '"Ca\0fé\x1b"'),
    "capitals": swapped("kind", "KIND", "if target is fit", "If TARGET Is Fit", "t blessé", "t BLESSÉ", "2d6", "2D6"),
    "curly quotes": swapped('"Café"', "“Café”", '4"', "4”", "'", "’"),
    "German quotes": swapped('"Café"', "„Café“", '4"', "4“", "'", "´"),
    "French quotes": swapped('"Café"', "«\u202fCafé\u202f»", ":\n", "\u00a0:\n"),
    "quotes that do not match": swapped('"Café"', '“Café"'),
    "dashes": swapped(" - ", " – ", "-=", "—=", "->", "–>", "f-r", "f‑r"),
    "signs": swapped("->", "→", ">=", "≥", "<=", "≤", "*", "×", '4"', "4″", "..", "…", "°", "º"),
    "longer signs": swapped("->", "-->", "..", "...", '4"', "4''"),
    "Word's arrow": swapped("->", "\uf0e0"),
    "full-width signs": swapped(":", "：", "(", "（", ")", "）", ",", "，", "6", "６", "  ", "\u3000"),
    "a space before the mark for inches": swapped('4"', '4\u00a0"'),
    "units in words": swapped('4"', "4 inches", "45°", "45 degrees"),
    "a count in the singular": swapped("1 hits", "1 hit"),
}
SAVED = {name: text.encode() for name, text in TYPED.items()} | {
    f"{encoding} {newline!r}": CLEAN.replace("\n", newline).encode(encoding)
    for encoding, newline in [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\r"), ("utf-32", "\n")]
}


def saved(folder, contents):
    """Compiles the first file."""
    for name, data in contents.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return ruledsl.compile_file(folder / next(iter(contents)))


def refusal(folder, contents):
    with pytest.raises(ruledsl.CompileError) as raised:
        saved(folder, contents)
    return str(raised.value)


@pytest.fixture(scope="module")
def clean():
    return ruledsl.compile_text(CLEAN)


@pytest.mark.parametrize("name", SAVED)
def test_a_file_gives_the_same_book_and_resolver(name, clean, tmp_path):
    rules = saved(tmp_path, {"game.rules": SAVED[name]})
    assert (rules.markdown, rules.python, rules.warnings) == (clean.markdown, clean.python, ())


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("“Within 4” of it.”", "Within 4” of it."),
        ("“Within 4”” of it.”", "Within 4” of it."),
        ("“Say “now” to him.”", "Say “now” to him."),
        ("«Скажи «да» ему.»", "Скажи «да» ему."),
        ("”Kasta 2”", "Kasta 2"),
    ],
)
def test_quotation_marks_within_a_quotation(typed, meant):
    assert checked(f"ruleset {typed}").title == meant


@pytest.mark.parametrize("name", ["騎兵", "सेना", "جندي", "نیم\u200cدسته", "חייל", "ทหาร", "병사", "Großer İ"])
def test_a_name_in_any_script_is_a_kind_in_play(name):
    game = ruledsl.compile_text(f"{name}: reserve 0 hits; hit 1 -> destroyed").load().Game
    played = game.from_dict({"pieces": {"it": {"kind": name}}})
    played.resolve({"action": "hit", "args": {"target": "it"}})
    assert played.to_dict()["pieces"]["it"] == {"kind": name, "hits": 1, "state": "destroyed"}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("# A game\r\nkind élite".encode("cp1252"), r"game.rules:2: this is not UTF-8 text.*older encoding"),
        ("# Бой".encode("cp1251"), r"game.rules:1: this is not UTF-8 text.*older encoding"),
        (b"\xef\xbb\xbf#\n\n\xe9", r"game.rules:3: this is not UTF-8 text.*older encoding"),
        ("# A game\nkind squad".encode("utf-16")[:-1], r"game.rules:2: this is not UTF-8 text.*damaged"),
        *(
            (f"{name}: reserve 1 hits; hit 2 -> lost\n".encode(encoding), r"game.rules:1: .*no byte order mark")
            for name in ("дот", "騎兵", "一隊")
            for encoding in ("utf-16-le", "utf-16-be")
        ),
        (rb"{\rtf1\ansi kind squad}", "a word processor's document"),
        (b"PK\x03\x04", "a word processor's document"),
    ],
)
def test_what_cannot_be_read_is_named(data, cause, tmp_path):
    assert re.search(cause, refusal(tmp_path, {"game.rules": data}))


def test_the_ending_that_notepad_adds_is_named(tmp_path):
    files = {"game.rules": 'variant "V" of "base.rules"', "base.rules.txt": BUNKER}
    assert "take off the `.txt`" in refusal(tmp_path, files)


def test_files_are_found_as_windows_and_macos_find_them(tmp_path):
    files = {
        "Game.rules": 'ruleset "Whole"\ninclude "parts\\épées.rules"',
        unicodedata.normalize("NFD", "Parts/Épées.RULES"): 'part of "../game.rules"\nvalue reach = 7',
    }
    assert "The reach is 7." in saved(tmp_path, files).markdown


@pytest.mark.parametrize(
    "stem", ["my rules", "random", "1944", "v1.2", "a-b (2)", "бой", "ﬁre", "e\u0301", "__init__", "?"]
)
def test_any_file_name_gives_a_module_that_imports(stem, tmp_path, monkeypatch):
    (tmp_path / f"{stem}.rules").write_text(BUNKER)
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(command, ["build", f"{stem}.rules", "--format", "py"]).exit_code == 0
    (module,) = tmp_path.glob("generated/*/*.py")
    monkeypatch.syspath_prepend(module.parent)
    written = compile(f"import {module.stem}", "host.py", "exec").co_names[0]
    assert importlib.util.find_spec(written).origin == str(module)


@pytest.mark.parametrize("line", ['include "part.rules"', 'variant "V" of "part.rules"'])
def test_a_link_to_another_sort_of_file_is_neither_read_nor_quoted(line, tmp_path):
    (tmp_path / "diary.txt").write_text("my private thoughts")
    (tmp_path / "part.rules").symlink_to("diary.txt")
    said = refusal(tmp_path, {"game.rules": line})
    assert "is a link to something that is not a `.rules` file" in said and "private" not in said
    with pytest.raises(ruledsl.CompileError, match="is a link"):
        ruledsl.compile_file(tmp_path / "part.rules")


def test_a_link_to_a_rules_file_is_followed(tmp_path):
    (tmp_path / "base.rules").symlink_to("second edition.rules")
    files = {"game.rules": 'variant "V" of "base.rules"', "second edition.rules": BUNKER}
    assert "bunker" in saved(tmp_path, files).markdown


def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "part.rules")
    assert "not an ordinary file" in refusal(tmp_path, {"game.rules": 'include "part.rules"'})


def test_a_folder_that_holds_itself_is_not_followed_for_ever(tmp_path):
    (tmp_path / "again").symlink_to(".")
    assert "More than 16 files" in refusal(tmp_path, {"game.rules": 'variant "V" of "again/game.rules"'})
