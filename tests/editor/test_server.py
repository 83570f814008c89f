"""`ruledsl lsp`, through a real client over standard input and output."""

import re
import sys
from types import SimpleNamespace

import pytest
from lsprotocol import types as lsp

from tests.editor.client import Editor
from tests.editor.sea import FILES, SEA, STORM, WIND

COMPLETION, DEFINITION, HOVER = lsp.TEXT_DOCUMENT_COMPLETION, lsp.TEXT_DOCUMENT_DEFINITION, lsp.TEXT_DOCUMENT_HOVER


@pytest.fixture(scope="module")
def running():
    editor = Editor()
    yield editor
    assert editor.quit() == (0, "")  # a failure that the server survives is logged there


@pytest.fixture
def editor(running):
    yield running
    for uri in list(running.texts):
        running.close(uri)


@pytest.fixture
def game(tmp_path):
    folder = tmp_path / "моя игра #1"
    folder.mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return SimpleNamespace(folder=folder, **{name[:-6]: (folder / name).as_uri() for name in (*FILES, "fresh.rules")})


def place(where):
    return where.start.line, where.start.character, where.end.line, where.end.character


def applied(text, edits):
    """As an editor that counts in UTF-16 would apply them."""
    lines = [line.encode("utf-16-le") for line in re.split(r"(?<=\n)", text)]
    data = b"".join(lines)
    for edit in reversed(edits):
        start, end = (len(b"".join(lines[: at.line])) + 2 * at.character for at in (edit.range.start, edit.range.end))
        data = data[:start] + edit.new_text.encode("utf-16-le") + data[end:]
    return data.decode("utf-16-le")


def test_an_error_in_a_chapter_comes_and_goes_as_it_is_typed(editor, game):
    editor.type(game.wind, WIND)
    editor.until(game.wind)
    editor.type(game.wind, WIND.replace("cut and run", "open firm"))
    (error,) = editor.until(game.wind, "unknown-name")
    assert (place(error.range), error.severity) == ((5, 9, 5, 18), lsp.DiagnosticSeverity.Error)
    assert error.message.endswith("Did you mean `open fire`?")
    editor.type(game.wind, WIND)
    editor.until(game.wind)


def test_an_unsaved_base_reaches_its_chapter_and_its_variant(editor, game):
    editor.type(game.storm, STORM)
    editor.until(game.storm)
    editor.type(game.sea, SEA.replace("long range", "far range"))
    (error,) = editor.until(game.storm, "unknown-target")
    assert error.range.start.line == 2
    editor.type(game.sea, SEA.replace("hove to", "becalmed"))
    (unopened,) = editor.until(game.wind, "unknown-attribute")
    for uri, line in ((game.storm, 0), (game.sea, SEA.count("\n") - 1)):
        (signpost,) = editor.until(uri, "unknown-attribute")
        assert signpost.range.start.line == line
        assert signpost.related_information[0].location == lsp.Location(game.wind, unopened.range)
    editor.close(game.sea)
    editor.until(game.storm)
    editor.until(game.wind)


def test_a_file_that_changes_on_the_disk_is_read_again(editor, game):
    editor.type(game.storm, STORM)
    editor.until(game.storm)
    assert editor.registered == [lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES]
    (game.folder / "wind.rules").write_text(WIND.replace("calm", "lull"))
    change = lsp.FileEvent(game.wind, lsp.FileChangeType.Changed)
    editor.tell(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, lsp.DidChangeWatchedFilesParams([change]))
    assert "`calm`" in editor.until(game.storm, "unknown-name")[0].message


def test_a_new_chapter_is_checked_before_it_is_included_or_saved(editor, game):
    editor.type(game.fresh, 'part of "sea.rules"\nvalue v = long range + shot range\n')
    error, warning = editor.until(game.fresh, "unknown-name", "part-of")
    assert "`shot range`" in error.message
    assert 'include "fresh.rules"' in warning.message
    editor.type(game.sea, SEA + 'include "fresh.rules"\nvalue shot range = 1"\n')
    editor.until(game.fresh)
    editor.type(game.fresh, 'part of "lake.rules"\n')
    assert place(editor.until(game.fresh, "bad-file")[0].range) == (0, 8, 0, 20)


# The die is two units of UTF-16 and four of UTF-8. The accent of `й` is typed apart, and the compiler joins it.
RUSSIAN = 'ruleset "Бои\u0306"\r\n> 🎲\u2028> 🎲\r\nvalue 🎲 бои\u0306 = 1\r\nvalue итог = 🎲 бои\u0306 + урон\r\n'


@pytest.mark.parametrize(
    ("encoding", "declared", "used", "unknown"),
    [
        (None, (6, 13), (13, 20), (23, 27)),
        ("utf-8", (6, 19), (17, 30), (33, 41)),
        ("utf-32", (6, 12), (13, 19), (22, 26)),
    ],
)
def test_positions_in_cyrillic_and_after_emoji(editor, game, encoding, declared, used, unknown):
    editor = Editor(encoding) if encoding else editor
    editor.type(game.fresh, RUSSIAN)
    assert place(editor.until(game.fresh, "unknown-name")[0].range) == (3, unknown[0], 3, unknown[1])
    assert place(editor.at(DEFINITION, game.fresh, 3, used[1]).range) == (2, declared[0], 2, declared[1])
    assert editor.at(DEFINITION, game.fresh, 3, unknown[0]) is None
    assert place(editor.at(HOVER, game.fresh, 3, used[0]).range) == (3, used[0], 3, used[1])
    assert place(editor.outline(game.fresh)[1].selection_range) == (2, declared[0], 2, declared[1])
    offer = editor.at(COMPLETION, game.fresh, 3, used[1]).items[0]
    assert (offer.label, place(offer.text_edit.range)) == ("🎲 бой", (3, used[0], 3, used[1]))
    assert not encoding or editor.quit() == (0, "")


def test_positions_in_a_file_that_is_not_open(editor, game):
    (game.folder / "sea.rules").write_text(
        'ruleset "A"\r\nenumeration e: бои\u0306, 🎲, цель\r\n', "utf-16", newline=""
    )
    editor.type(game.storm, 'variant "B" of "sea.rules"\nvalue v = цель\n')
    found = editor.at(DEFINITION, game.storm, 1, 11)
    assert (found.uri, place(found.range)) == (game.sea, (1, 25, 1, 29))


def test_everything_helps_while_the_line_is_half_typed(editor, game):
    text = WIND + "  forbid open fire unless line of "
    editor.type(game.wind, text)
    space = lsp.CompletionContext(lsp.CompletionTriggerKind.TriggerCharacter, " ")
    (offer,) = editor.at(COMPLETION, game.wind, 6, 34, context=space).items
    assert applied(text, [offer.text_edit]) == text + "sight"
    assert not editor.at(COMPLETION, game.wind, 6, 26, context=space).items
    found = editor.at(DEFINITION, game.wind, 6, 12)
    assert (found.uri, SEA.split("\n")[found.range.start.line][:16]) == (game.sea, "action open fire")
    _, chapter = editor.outline(game.wind)
    assert [(each.name, each.detail, place(each.range)) for each in chapter.children] == [
        ("calm", "rule", (4, 0, 6, 33))
    ]
    assert editor.at(HOVER, game.wind, 4, 7).contents.value.startswith("**3.1 Calm.** A ship that is hove to may not")


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_formatting_touches_only_the_lines_that_need_it(editor, game, end):
    tidy = (WIND + "  # 🎲\n").replace("\n", end)
    untidy = tidy.replace("rule calm:", "rule   calm").removesuffix(end) + "  "
    editor.type(game.wind, untidy)
    edits = editor.format(game.wind)
    assert (applied(untidy, edits), [each.range.start.line for each in edits]) == (tidy, [4, 6])
    editor.type(game.wind, tidy)
    assert not editor.format(game.wind)
    editor.type(game.wind, untidy + end + "rule (")
    assert editor.format(game.wind) is None


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("", []),
        ("\0\ud83c(((", ["syntax"]),
        ('variant "Loop" of "fresh.rules"', ["file-loop"]),
        ('ruleset "A"\ninclude "\0.rules"\ninclude "."', ["bad-file", "bad-file"]),
        ("value v = " + "(" * 5000, ["too-large"]),
        ("#" * 5_000_000, ["bad-file"]),
    ],
    ids=["empty", "binary", "loop", "paths", "deep", "huge"],
)
def test_odd_files_and_places(editor, game, text, codes):
    editor.type(game.fresh, text)
    editor.until(game.fresh, *codes)
    for method in (COMPLETION, DEFINITION, HOVER):
        for position in ((0, 0), (0, 10_000), (99, 0)):
            editor.at(method, game.fresh, *position)
    assert all(each.name for each in editor.outline(game.fresh) or ())
    if edits := editor.format(game.fresh):
        assert applied(text, edits).split() == text.split()


def test_a_tab_that_has_no_file_and_a_file_that_has_no_tab(editor, game):
    editor.type("untitled:Untitled-1", "fort: reserve 1 hit; hit 2 -> occupants kiled")
    assert "`killed`" in editor.until("untitled:Untitled-1", "unknown-attribute")[0].message
    assert editor.at(DEFINITION, "untitled:Untitled-1", 0, 32) is None  # the starter vocabulary has no file to show
    assert editor.outline(game.wind)[1].name == "Wind"
    assert editor.at(HOVER, game.fresh, 0, 0) is None


def test_a_change_that_comes_before_its_file_troubles_nobody(editor, game):
    editor.texts[game.wind] = ""
    editor.type(game.wind, WIND + "rule")
    del editor.texts[game.wind]
    editor.type(game.wind, WIND)
    editor.until(game.wind)
    assert editor.interruptions == []


def test_a_bug_in_the_compiler_does_not_stop_the_server(game):
    planted = (
        "from ruledsl.editor import checking, features; from ruledsl.cli.lsp import DISK\n"
        "checking.compile_source = features.completions = None; features.serve(DISK)"
    )
    editor = Editor(command=(sys.executable, "-c", planted))
    editor.type(game.wind, WIND)
    assert "not in your rules" in editor.until(game.wind, "bug")[0].message
    assert editor.at(COMPLETION, game.wind, 5, 9) is editor.at(HOVER, game.wind, 4, 7) is None
    assert editor.at(DEFINITION, game.wind, 5, 9).uri == game.sea
    status, log = editor.quit()
    assert (status, "TypeError" in log, editor.interruptions) == (0, True, [])


def test_an_editor_that_declares_nothing_gets_only_what_every_editor_can_show(game):
    editor = Editor(declares=None)
    editor.type(game.wind, WIND)
    shown = editor.at(HOVER, game.wind, 4, 6).contents
    assert (shown.kind, shown.value) == ("plaintext", "3.1 Calm\nA ship that is hove to may not cut away.")
    symbols = editor.outline(game.sea)
    assert {("Ships", None), ("ship", "Ships"), ("hove to", "ship")} <= {(e.name, e.container_name) for e in symbols}
    # The first version of the protocol has 18 kinds of each.
    offered = editor.at(COMPLETION, game.sea, SEA.count("\n", 0, SEA.index("forbid")), 26).items
    assert offered and max(each.kind for each in (*symbols, *offered)) <= 18
    editor.type(game.fresh, "value pace = 1\nvalue pace = 2\n")
    (twice,) = editor.until(game.fresh, "duplicate-name")
    assert twice.related_information is None and "fresh.rules:1: " in twice.message
    assert editor.quit() == (0, "")


def test_formatting_leaves_alone_a_line_whose_accents_are_apart(editor, game):
    editor.type(game.fresh, "> Cafe\u0301.\rvalue  pace = 1\r")
    (edit,) = editor.format(game.fresh)
    assert (place(edit.range), edit.new_text) == ((1, 0, 2, 0), "value pace = 1\r")
