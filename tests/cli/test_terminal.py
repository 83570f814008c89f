"""What needs a real terminal or a lasting process: watching, and colour."""

import os
import shlex
import signal
import sys

import click
import pexpect
import pytest

from ruledsl.cli.main import ruledsl
from tests.support import BUNKER


def start(folder, *arguments, **environment):
    usual = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    return pexpect.spawn(
        sys.executable,
        ["-m", "ruledsl", *arguments],
        cwd=folder,
        env={**usual, "TERM": "xterm", **environment},
        encoding="utf-8",
        timeout=60,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job would ignore Ctrl-C
    )


def test_watching_survives_errors_and_follows_new_files(tmp_path):
    main, book = tmp_path / "thin.rules", tmp_path / "generated/thin/thin.md"
    main.write_text(BUNKER)
    watcher = start(tmp_path, "build", "thin.rules", "--watch")
    watcher.expect("Watching for changes")
    first = book.read_text()

    main.write_text('variant "Thin" of "lib/base.rules"\n')
    watcher.expect("There is no file")
    watcher.expect("Mend the errors")
    assert book.read_text() == first

    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/base.rules").write_bytes(b"caf\xe9")
    watcher.expect("not UTF-8")
    (tmp_path / "lib/draft").write_text(BUNKER.replace("5", "2").replace("6", "3"))
    (tmp_path / "lib/draft").replace(tmp_path / "lib/base.rules")  # as many editors save
    watcher.expect("Watching for changes")
    assert "withstands 2 hits" in book.read_text()

    main.unlink()
    watcher.expect("There is no file `thin.rules`")
    main.write_text(BUNKER)
    watcher.expect("Watching for changes")
    assert book.read_text() == first

    watcher.sendintr()
    assert "Traceback" not in watcher.read() and watcher.wait() == 0


def test_watching_a_folder_builds_a_ruleset_that_is_added(tmp_path):
    (tmp_path / "one.rules").write_text(BUNKER)
    watcher = start(tmp_path, "build", ".", "--watch", "--format", "py")
    watcher.expect("Watching for changes")
    (tmp_path / "more").mkdir()
    (tmp_path / "more/two.rules").write_text(BUNKER)
    watcher.expect("two.py: written")
    watcher.close()
    assert (tmp_path / "generated/two/two.py").exists()


def test_colour_follows_the_terminal_and_no_color(tmp_path, command):
    (tmp_path / "bad.rules").write_text(BUNKER.replace("killed", "kiled"))
    red = "\x1b[1;31m"
    assert red in start(tmp_path, "build", "bad.rules").read()
    plain = start(tmp_path, "build", "bad.rules", NO_COLOR="1").read()
    assert "kiled" in plain and "31m" not in plain and "34m" not in plain
    assert "\x1b" not in command("build", "bad.rules")[1]


@pytest.mark.parametrize("name", ruledsl.list_commands(None))
def test_help_has_an_example_that_uses_real_options(command, name):
    status, said = command(name, "--help")
    words = shlex.split(said.partition("Example:")[2].split("\n\n")[0])
    assert status == 0 and words[:2] == ["ruledsl", name]
    found = ruledsl.get_command(None, name)
    found.make_parser(click.Context(found)).parse_args(words[2:])
