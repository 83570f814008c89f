"""The files in `editors/` keep up with the language and the package."""

import json
import re
import tomllib
from importlib.metadata import version

from ruledsl.syntax.grammar import spellings
from ruledsl.syntax.parser import ROLES
from tests.support import ROOT

VSCODE = ROOT / "editors" / "vscode"
RULES = json.loads((VSCODE / "ruledsl.tmLanguage.json").read_text(encoding="utf-8"))["repository"]
KEYWORDS = {spelling for spelling in spellings().values() if spelling[0].isalpha()}

# These are as often part of a name (`line of sight`, `dug in`, `fire phase`), which only the parser could tell.
UNCOLOURED = {
    *("by", "down", "even", "for", "from", "highest", "in", "lowest", "odd", "of", "over", "sort", "to", "up"),
    *("phase", "phases", "side's turn", "side's turns", "turns"),
    *("at", "column", "columns", "neighbours", "row", "rows", "sheet", "size", "to a", "to an"),
    *("all", "any", "dice", "each"),
}


def coloured(*names):
    """The words in each `(?:one|two)` of these patterns."""
    patterns = (RULES[name]["match"].replace(r"\s+", " ") for name in names)
    lists = (found for pattern in patterns for found in re.findall(r"\(\?:([a-z |]+)\)", pattern))
    return {word.strip() for found in lists for word in found.split("|")}


def test_the_coloured_keywords_are_those_of_the_grammar():
    words = coloured("declaration", "heading", "setting", "map", "inner", "place", "opening", "constant", "keyword")
    assert KEYWORDS - words == UNCOLOURED, "add a new keyword to editors/vscode/ruledsl.tmLanguage.json"
    assert words - KEYWORDS == {"none", "this"}
    assert coloured("note") == {*ROLES, "picture"}


def test_every_sign_of_the_grammar_is_coloured_whole():
    signs = set(spellings().values()) - KEYWORDS - {"(", ")", ",", ":", ";", "'s"}
    assert {sign: re.findall(RULES["sign"]["match"], sign) for sign in signs} == {sign: [sign] for sign in signs}


def test_the_extension_packs_what_it_names_and_has_our_version():
    manifest = json.loads((VSCODE / "package.json").read_text(encoding="utf-8"))
    (language,), (grammar,) = manifest["contributes"]["languages"], manifest["contributes"]["grammars"]
    for name in (manifest["main"], language["configuration"], grammar["path"]):
        assert name in manifest["files"]
        assert (VSCODE / name).is_file()
    assert manifest["version"] == version("ruledsl")


def test_helix_starts_the_server():
    settings = tomllib.loads((ROOT / "editors" / "helix" / "languages.toml").read_text(encoding="utf-8"))
    (name,) = settings["language"][0]["language-servers"]
    assert settings["language-server"][name] == {"command": "ruledsl", "args": ["lsp"]}
