"""`ruledsl diff`, and the sample in its page."""

import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from ruledsl.cli.main import ruledsl
from tests.diff.games import GAME, edited
from tests.support import BUNKER
from tests.test_docs import fences


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (variant,) = fences("diff.md", "rules variant")
    for name, text in {"bunker": BUNKER, "thin_walls": variant, "broken": "bunker: reserve\n"}.items():
        (tmp_path / f"{name}.rules").write_text(text, encoding="utf-8")
    return lambda *arguments: CliRunner().invoke(ruledsl, ["diff", *arguments], catch_exceptions=False)


def test_the_sample_in_the_docs_is_what_is_printed(run):
    done = run("bunker.rules", "thin_walls.rules")
    assert (done.exit_code, [done.stdout]) == (0, fences("diff.md", "text"))


def test_json(run):
    data = json.loads(run("bunker.rules", "thin_walls.rules", "--json").stdout)
    assert (data["ok"], data["verdict"]) == (True, "differs")
    assert [each["file"] for each in data["rulesets"]] == ["bunker.rules", "thin_walls.rules"]
    assert [(each["action"], each["verdict"]) for each in data["actions"]] == [
        ("hit", "differs"),
        ("end turn", "proved"),
    ]


def test_the_authors_text_stays_text_in_markdown(run, tmp_path):
    (tmp_path / "odd.rules").write_text('variant "<b>[x](y)" of "thin_walls.rules"\n> See <i>this</i>.\n')
    html = MarkdownIt().render(run("bunker.rules", "odd.rules", "--format", "md").stdout)
    assert "<h1>Bunker → &lt;b&gt;[x](y)</h1>" in html and "See &lt;i&gt;this" in html
    assert "<strong>Before:</strong> The bunker is still intact" in html and 'class="language-rules"' in html


def test_errors_in_either_ruleset(run):
    for pair in (("broken.rules", "bunker.rules"), ("bunker.rules", "broken.rules")):
        done = run(*pair)
        assert done.exit_code == 1 and "broken.rules:1:" in done.output
    data = json.loads(run("bunker.rules", "broken.rules", "--json").stdout)
    assert (data["ok"], [each["ok"] for each in data["rulesets"]]) == (False, [True, False])


@pytest.mark.parametrize(
    "rest", [[], ["."], ["bunker.rules", "--format", "pdf"], ["bunker.rules", "--format=md", "--json"]]
)
def test_a_wrong_call(run, rest):
    assert run("bunker.rules", *rest).exit_code == 2


def test_a_missing_file_and_the_same_bytes_in_every_process(tmp_path):
    (tmp_path / "old.rules").write_text(GAME)
    (tmp_path / "new.rules").write_text(edited(GAME, ("armour += 1", "armour += 2"), ("is veteran", "is on fire")))

    def run(new, salt):
        command = [sys.executable, "-m", "ruledsl", "diff", "old.rules", new, "--tries", "150"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, env=os.environ | {"PYTHONHASHSEED": salt})

    first, second, missing = run("new.rules", "1"), run("new.rules", "2"), run("none.rules", "1")
    assert first.stdout == second.stdout and b"1 action plays differently" in first.stdout
    assert (missing.returncode, missing.stderr.strip()) == (2, b"Error: There is no file `none.rules`.")
