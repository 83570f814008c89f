"""What Windows does differently, brought about on any system."""

import ntpath
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from ruledsl.checker import links
from ruledsl.cli import new
from tests.cli.test_outputs import STRONGER, snapshot
from tests.printing.support import svg
from tests.support import BUNKER


@pytest.mark.parametrize("arguments", ["diff a.rules b.rules --format md", "check c.rules"])
def test_redirected_output_is_utf8_whatever_the_locale(tmp_path, arguments):
    for name, pace in (("a", '4"'), ("b", '6"'), ("c", "6″ +")):
        (tmp_path / f"{name}.rules").write_text(f"value pace = {pace}\n", encoding="utf-8")
    call = [sys.executable, "-m", "ruledsl", *arguments.split()]
    done = subprocess.run(call, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert "6″" in (done.stdout + done.stderr).decode("utf-8")


def test_a_file_that_a_viewer_holds_leaves_all_the_outputs_as_they_were(command, monkeypatch):
    Path("bunker.rules").write_text(BUNKER)
    command("build", "bunker.rules", "--format", "py,md,pdf")
    before, replace = snapshot(), os.replace

    def held(source, target):
        if Path(target).suffix == ".pdf":
            raise PermissionError(13, "Access is denied", str(source), None, str(target))
        replace(source, target)

    monkeypatch.setattr(os, "replace", held)
    Path("bunker.rules").write_text(STRONGER)
    status, said = command("build", "bunker.rules", "--format", "all")
    assert status == 2 and "bunker.pdf` cannot be used: it is locked; close it" in said and snapshot() == before


def test_a_checkout_with_crlf_is_up_to_date_and_rebuilds(command):
    Path("bunker.rules").write_text(BUNKER + 'picture "map.svg"\n')
    Path("map.svg").write_bytes(svg('\n<circle r="5"/>\n'))
    build = ("build", "bunker.rules", "--format", "all")
    command(*build)
    for path, data in snapshot(".").items():
        path.write_bytes(data if path.suffix == ".pdf" else data.replace(b"\n", b"\r\n"))
    assert command(*build, "--check")[0] == command("build", "bunker.rules", "--check")[0] == 0
    Path("bunker.rules").write_text(STRONGER)
    assert command(*build)[0] == 0 and not Path("generated/bunker/.replaced").exists()


@pytest.mark.parametrize(
    ("name", "typed"),
    [("my game.rules", '"my game.rules"'), ("a&b.rules", '"a&b.rules"'), ("бой.rules", "бой.rules")],
)
def test_the_commands_that_new_suggests_are_quoted_for_cmd(command, monkeypatch, name, typed):
    monkeypatch.setattr(new, "sys", SimpleNamespace(platform="win32"))
    assert f"ruledsl check {typed}\n" in command("new", name)[1]


def test_a_variant_on_another_drive_than_its_base_is_refused_with_the_cause(command, monkeypatch):
    Path("bunker.rules").write_text(BUNKER)
    monkeypatch.setattr(os.path, "relpath", lambda path, start: ntpath.relpath(f"C:/{path}", f"D:/{start}"))
    status, said = command("new", "ours", "--of", "bunker.rules")
    assert status == 2 and "another drive" in said and os.listdir() == ["bunker.rules"]


def test_a_link_has_forward_slashes_and_survives_another_drive(monkeypatch):
    monkeypatch.setattr(links, "os", SimpleNamespace(path=ntpath, sep="\\"))
    assert links.link_to(r"C:\games\sea.rules", r"C:\games\parts\wind.rules") == "../sea.rules"
    assert links.link_to(r"C:\games\sea.rules", r"D:\wind.rules") == "C:/games/sea.rules"
