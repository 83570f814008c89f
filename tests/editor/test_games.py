"""The editor and the formatter, on sequences, scenarios and forces. `‸` is the cursor."""

import re
from pathlib import Path
from random import Random

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from ruledsl.cli.lsp import DISK
from ruledsl.diagnostics import Source
from ruledsl.editor.checking import Checker
from ruledsl.editor.completion import completions
from ruledsl.editor.formatter import formatted
from ruledsl.editor.hover import hover
from ruledsl.editor.navigation import definition
from ruledsl.editor.outline import outline
from ruledsl.editor.project import canonical_path, project
from ruledsl.editor.renaming import Refusal, renamed
from ruledsl.editor.workspace import Buffer, Workspace
from tests.editor.client import Editor
from tests.editor.disturbing import spaced
from tests.support import ROOT

PATH = str(ROOT / "tests" / "editor" / "data" / "fleets.rules")
FLEETS = DISK.read(PATH).text
CHECKER = Checker()
SAMPLES = sorted([*(ROOT / "tests" / "games").rglob("*.rules"), *(ROOT / "tests" / "whole_games").rglob("*.rules")])


def tidy(text, path=PATH):
    result, faults = formatted(Source(str(path), text), DISK.read, DISK.fetch)
    assert not faults, [(str(fault.span), fault.message) for fault in faults]
    return result


def opened(text):
    workspace = Workspace(DISK, {canonical_path(PATH): Buffer(PATH, PATH, text.replace("‸", ""), DISK)})
    return project(workspace.load(PATH), workspace.load, DISK.fetch), text.find("‸"), workspace


def pointing(mark):
    assert mark.replace("‸", "") in FLEETS
    return opened(FLEETS.replace(mark.replace("‸", ""), mark, 1))


def test_the_layout_comes_back_from_any_spacing():
    """The spaces in the name of a row are a part of it."""
    messy = re.sub(r"Mk\.\s+II\s*\(\s*long\s*\) ?", "Mk. II (long) ", spaced(FLEETS, Random(0)))
    assert tidy(messy.replace("each + 1", "each +1").replace("sequence:", "sequence")) == FLEETS


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_can_be_formatted(path):
    """The formatter itself refuses to change what a file declares."""
    assert tidy(DISK.read(str(path)).text + "\n\n", path)


def test_a_file_of_rows_that_is_missing_is_blamed_for_the_lines_that_need_it():
    source = f"{FLEETS}\nvalue armed = some Mk. V\n"
    assert tidy(source) == source
    text, faults = formatted(Source(PATH, source.replace("fleets.csv", "lost.csv")), DISK.read, DISK.fetch)
    assert text is None and ["lost.csv" in each.span.text for each in faults] == [True]


SCENARIO = 'scenario "New":\n  '


@pytest.mark.parametrize(
    ("typed", "wanted", "unwanted"),
    [
        ("‸", "sequence, unit type, profile, ordered", ""),
        ("replace sequence:\n  ‸", "for each side, sides alternate, all sides at once, repeat until", "engage"),
        ("replace sequence:\n  sides alternate until ‸", "all pass, no", ""),
        ("action new (a: ship):\n  during ‸", "battle, gunnery", "engage"),
        ("action new (a: ship):\n  once per ‸", "battle, turn", "engage"),
        ("action new (a: ship):\n  ‸", "end battle, shuffle, put", ""),
        ("action new (a: ship):\n  a's side may react with ‸", "engage", "ship, volley"),
        ("action new (a: several ‸", "ship, gun", "engage"),
        ("action new (a: gun):\n  if a's ‸", "weight", "hull"),
        ("action new (a: ship):\n  if a's ‸", "hull, stout", "weight"),
        ("action new (a: several ships):\n  if a's ‸", "hull", "weight"),
        ("event new:\n  gives loot: 0..3\n  ‸", "loot", "hits"),
        ("value new = ‸", "opponent, top, first, Mk. II (long), bomb ketch, tern", ""),
        ("rule new:\n  forbid ‸", "army list, engage", ""),
        ("rule new overrides ‸", "shallows", "tern"),
        (SCENARIO + "‸", "lasts, on turn, rule, red", ""),
        (SCENARIO + "red has 2 ‸", "sloop, flotilla, bomb ketch", "engage, hull"),
        (SCENARIO + "red has flotilla with ‸", "heavy guns, sloop, side", "engage"),
        (SCENARIO + "red has:\n    ‸", "sloop", "engage"),
        (SCENARIO + 'red brings "‸"', "Home fleet", "Dawn"),
        (SCENARIO + "replace fact ‸", "clear", "engage"),
        (SCENARIO + "replace fact clear = ‸", "lookout", "firer"),
        (SCENARIO + "rule new:\n    forbid engage if ‸", "ships, target", "firer"),
        ('army list "New":\n  flotilla with ‸', "heavy guns", "engage"),
        ('example "New":\n  given scenario "‸"', "Dawn", "Home fleet"),
        ("unit type new:\n  2..4 ‸", "sloop", "engage"),
        ("unit type new:\n  option x: any sloop may take ‸", "swivel", "engage"),
    ],
)
def test_what_is_offered(typed, wanted, unwanted):
    within, offset, _ = opened(FLEETS + typed)
    found = {each.text for each in completions(within, offset)}
    assert set(wanted.split(", ")) - found == set()
    assert set(unwanted.split(", ")) & found == set()


@pytest.mark.parametrize(
    ("mark", "before", "text"),
    [
        ("during gun‸nery", "all pass: ", "gunnery"),
        ("end gun‸nery", "all pass: ", "gunnery"),
        ("for 2 bat‸tles", "    ", "battle"),
        ("several sh‸ips", "kind ", "ship"),
        ("2..4 slo‸ops", "| ", "sloop"),
        ("with heavy g‸uns", "option ", "heavy guns"),
        ("for Mk. I‸I (long)", "| ", "Mk. II (long)"),
        ("0..1 bomb k‸etch", "from ", '"fleets.csv"'),
        ("firer's sto‸ut", "swift, ", "stout"),
        ("  hi‸ts = count", "gives ", "hits"),
        ("replace fact cl‸ear", "fact ", "clear"),
        ("= look‸out's hull", "fact clear (", "lookout"),
        ("expect te‸rn", "called ", "tern"),
        ('given scenario "Da‸wn"', "scenario ", '"Dawn"'),
        ('brings "Home f‸leet"', "army list ", '"Home fleet"'),
        ("of slo‸op", "| ", "sloop"),
    ],
)
def test_definitions(mark, before, text):
    within, offset, workspace = pointing(mark)
    span = definition(within, offset, workspace.load)
    assert (span.start, span.text) == (FLEETS.index(before + text) + len(before), text)


def test_the_outline():
    items = {each.name: [child.name for child in each.children] for each in outline(opened(FLEETS)[0].file)}
    assert items["sequence"] == ["muster", "battle", "gunnery"]
    assert items["Dawn"] == ["tern", "shallows"]
    assert items["flotilla"] == ["side", "heavy guns"]
    assert items["Home fleet"] == ["van"]


@pytest.mark.parametrize(
    ("mark", "words"),
    [
        ("seq‸uence:", "Muster"),
        ("during gun‸nery", "Muster"),
        ("las‸ts 3", "3 turns"),
        ('given scenario "Da‸wn"', "3 turns"),
        ("rule shal‸lows", "if the turn number is 3"),
        ("    for‸bid engage if turn", "if the turn number is 3"),
        ('brings "Home f‸leet"', "van"),
        ("unit type flo‸tilla", "Flotilla"),
        ("profile g‸un:", "Gun"),
        ("ordered kind ca‸rd", "A card may have a holder"),
        ("0..1 bomb k‸etch", "omb ketch"),
    ],
)
def test_the_books_entry(mark, words):
    within, offset, workspace = pointing(mark)
    excerpt, _ = hover(within, offset, CHECKER, workspace)
    assert excerpt.entry and not excerpt.note and words in excerpt.markdown


@pytest.mark.parametrize(
    ("mark", "old", "name"),
    [
        ("during gun‸nery", "gunnery", "broadside"),
        ("    bat‸tle:", "battle", "fight"),
        ("2..4 slo‸ops", "sloop", "brig"),
        ("with heavy g‸uns", "heavy guns", "long nines"),
        ("firer's sto‸ut", "stout", "sturdy"),
        ("expect te‸rn", "tern", "petrel"),
        ("replace fact cl‸ear", "clear", "in view"),
        ("  hi‸ts = count", "hits", "strikes"),
        ('brings "Home f‸leet"', "Home fleet", "Grand fleet"),
    ],
)
def test_renaming(mark, old, name):
    within, offset, workspace = pointing(mark)
    text = FLEETS
    for span, new in sorted(renamed(within, offset, name, workspace).items(), key=lambda edit: -edit[0].start):
        text = text[: span.start] + new + text[span.end :]
    assert text == re.sub(rf"\b{old}", name, FLEETS)


@pytest.mark.parametrize(
    ("mark", "name", "words"),
    [("action eng‸age", "volley", "an error"), ("a bomb k‸etch", "hoy", "elsewhere"), ("las‸ts", "x", "no declared")],
)
def test_a_renaming_that_would_do_harm_is_refused(mark, name, words):
    within, offset, workspace = pointing(mark)
    with pytest.raises(Refusal, match=words):
        renamed(within, offset, name, workspace)


def test_the_server_renames_a_title_and_tells_why_it_refuses():
    editor, uri, lines = Editor(), Path(PATH).as_uri(), FLEETS.split("\n")
    line = lines.index('scenario "Dawn":')
    edits = editor.at(lsp.TEXT_DOCUMENT_RENAME, uri, line, 12, new_name="Dusk").changes[uri]
    with pytest.raises(JsonRpcException, match="no declared name"):
        editor.at(lsp.TEXT_DOCUMENT_RENAME, uri, line, 2, new_name="Dusk")
    editor.quit()
    assert [(each.range.start.line, each.new_text) for each in edits] == [
        (line, '"Dusk"'),
        (lines.index('  given scenario "Dawn"'), '"Dusk"'),
    ]
