"""`ruledsl fmt`, on files as people keep them."""

import codecs
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from ruledsl.cli.fmt import fmt
from ruledsl.decoding import Unreadable

ENTRY = 'ruleset "Sea"\n\nkind ship:\n  hove to: yes or no\n\naction cut and run (ship: ship)\ninclude "wind.rules"\n'
PART = 'part of "sea.rules"\n\nrule calm:\n  forbid cut and run if ship is hove to\n'
UNTIDY = 'part of "sea.rules"\nrule  calm\n    forbid cut and run  if ship is hove to'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sea.rules").write_text(ENTRY)
    Path("wind.rules").write_text(UNTIDY)


def run(*arguments):
    return CliRunner().invoke(fmt, arguments)


@pytest.mark.parametrize("path", [".", "wind.rules"])
def test_a_part_is_read_with_the_names_of_its_ruleset(path):
    untouched = os.stat("sea.rules")
    result = run(path)
    assert (result.exit_code, Path("wind.rules").read_text()) == (0, PART)
    assert "wind.rules: formatted" in result.stdout
    assert (os.stat("sea.rules").st_ino, sorted(os.listdir())) == (untouched.st_ino, ["sea.rules", "wind.rules"])


def test_check_writes_nothing():
    result = run(".", "--check")
    assert (result.exit_code, result.stdout) == (1, "wind.rules: would be formatted\n1 file already tidy\n")
    assert Path("wind.rules").read_text() == UNTIDY
    assert run(".").exit_code == run(".", "--check").exit_code == 0


def test_json():
    assert json.loads(run(".", "--check", "--json").stdout) == {
        "ok": False,
        "rulesets": [
            {"file": "sea.rules", "ok": True, "diagnostics": [], "changed": False},
            {"file": "wind.rules", "ok": False, "diagnostics": [], "changed": True},
        ],
    }


def test_a_syntax_error_spares_only_its_own_file():
    Path("sea.rules").write_text(broken := ENTRY + "value  range = 4 +\n")
    result = run(".")
    assert result.exit_code == 1
    assert "sea.rules:8:18" in result.stderr
    assert (Path("sea.rules").read_text(), Path("wind.rules").read_text()) == (broken, PART)


def test_other_errors_do_not_stand_in_the_way():
    Path("wind.rules").write_text(UNTIDY.replace("hove to", "becalmed"))
    assert run("wind.rules").exit_code == 0
    assert Path("wind.rules").read_text() == PART.replace("hove to", "becalmed")


def test_a_part_that_cannot_be_read_without_its_ruleset_says_so():
    os.remove("sea.rules")
    result = run("wind.rules")
    assert (result.exit_code, Path("wind.rules").read_text()) == (1, UNTIDY)
    assert "There is no file `sea.rules`" in result.stderr


@pytest.mark.parametrize(
    ("mark", "encoding"), [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")]
)
def test_a_file_from_windows_stays_one(mark, encoding):
    def saved(text):
        return mark + text.replace("calm", "штиль").replace("\n", "\r\n").encode(encoding)

    Path("wind.rules").write_bytes(saved(UNTIDY))
    assert run(".").exit_code == run(".", "--check").exit_code == 0
    assert Path("wind.rules").read_bytes() == saved(PART)


def test_links_and_permissions_are_kept():
    os.mkdir(".real")
    os.rename("wind.rules", ".real/wind.rules")
    os.symlink(".real/wind.rules", "wind.rules")
    os.chmod(".real/wind.rules", 0o600)
    assert run(".").exit_code == 0
    assert Path("wind.rules").is_symlink()
    assert (Path(".real/wind.rules").read_text(), os.stat(".real/wind.rules").st_mode & 0o777) == (PART, 0o600)


def test_a_read_only_file_is_refused():
    os.chmod("wind.rules", 0o444)
    assert isinstance(run(".").exception, PermissionError)
    assert Path("wind.rules").read_text() == UNTIDY


def test_a_failed_write_leaves_the_file_whole(monkeypatch):
    def refuse(*paths):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "replace", refuse)
    assert isinstance(run(".").exception, OSError)
    assert (Path("wind.rules").read_text(), sorted(os.listdir())) == (UNTIDY, ["sea.rules", "wind.rules"])


def test_an_empty_folder_is_a_wrong_call():
    os.mkdir("empty")
    assert isinstance(run("empty").exception, Unreadable)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_only_the_layout_changes_however_the_file_was_saved(encoding, end):
    # An accent apart and the same letter joined, a Korean syllable in parts, and an ohm sign.
    prose = "> e\u0301te\u0301 \xe9 e\u0301 \u1112\u1161\u11ab \u2126"

    def saved(text):
        return ("\ufeff" + text.replace("calm", "calme\u0301").replace("\n", end) + "\x1a").encode(encoding)

    Path("wind.rules").write_bytes(saved(f"{UNTIDY}\n{prose}  \n"))
    assert run(".").exit_code == run(".", "--check").exit_code == 0
    assert Path("wind.rules").read_bytes() == saved(f"{PART}\n{prose}\n")


def test_utf16_with_no_mark_stays_so():
    Path("wind.rules").write_bytes(UNTIDY.encode("utf-16-be"))
    assert run(".").exit_code == 0 and Path("wind.rules").read_bytes() == PART.encode("utf-16-be")


def test_one_stray_line_end_does_not_decide_for_the_rest():
    Path("wind.rules").write_bytes((UNTIDY + "\r\n").encode())
    assert run(".").exit_code == 0 and Path("wind.rules").read_bytes() == PART.encode()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGKILL")
@pytest.mark.parametrize(("name", "drafts"), [("SIGTERM", 0), ("SIGKILL", 1)])
def test_a_run_that_is_stopped_leaves_no_draft_past_the_next(name, drafts):
    stop = f"os.replace = lambda *_: (os.kill(os.getpid(), signal.{name}), time.sleep(60))"
    script = f"import os, signal, time; from ruledsl.cli.main import main; {stop}; main()"
    assert subprocess.run([sys.executable, "-c", script, "fmt", "."], capture_output=True).returncode
    assert (Path("wind.rules").read_text(), len(os.listdir())) == (UNTIDY, 2 + drafts)
    assert run(".").exit_code == 0 and sorted(os.listdir()) == ["sea.rules", "wind.rules"]
