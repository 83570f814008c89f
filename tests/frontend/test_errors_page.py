"""docs/errors.md has every code, each slip there gives its code, and each fix leaves nothing to report."""

import ast
import json
import re

import pytest
from click.testing import CliRunner

from ruledsl.cli.main import ruledsl
from tests.frontend.errors_page import BUGS, EXAMPLES, PAGE, files_of
from tests.support import ROOT


def codes(command, diff, sign, folder):
    for name, content in files_of(diff, sign).items():
        (folder / name).write_text(content, encoding="utf-8")
    more = {"build": ["-o", str(folder / "built")], "test": ["--games", "15"]}.get(command[0], [])
    result = CliRunner().invoke(
        ruledsl, [*command, str(folder / "game.rules"), "--json", *more], catch_exceptions=False
    )
    return {each["code"] for each in json.loads(result.stdout)["rulesets"][0]["diagnostics"]}


@pytest.mark.parametrize(("code", "command", "diff"), EXAMPLES, ids=[each[0] for each in EXAMPLES])
def test_the_slip_gives_its_code_and_the_fix_mends_it(code, command, diff, tmp_path):
    # An example of another fault in a translation has only the one entry.
    expected = {"untranslated"} - {code} if "--lang" in command else set()
    assert codes(command, diff, "-", tmp_path) - expected == {code}
    assert codes(command, diff, "+", tmp_path) - expected == set()


def test_the_opening_message_is_the_one_printed(tmp_path, monkeypatch):
    (printed,) = re.findall(r"```text\n(.*?)```", PAGE, re.DOTALL)
    (tmp_path / "game.rules").write_text(re.search(r"^1 \| (.*)", printed, re.MULTILINE)[1])
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(ruledsl, ["build", "game.rules"]).stderr.strip() == printed.strip()


def test_every_code_is_listed_once():
    makers = ("Problem", "Diagnostic", "Breach", "Unstated", "error", "warn", "diagnostic", "_report")
    made = {
        node.args[0].value
        for file in (ROOT / "ruledsl").rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and node.args[2:] and isinstance(node.args[0], ast.Constant)
        if getattr(node.func, "attr", getattr(node.func, "id", "")) in makers
    }
    made |= {"rule-conflict", "rule-gap", "rule-cascade"}  # made from the kind of a resolver's `RuleError`
    assert sorted([code for code, _, _ in EXAMPLES] + BUGS) == sorted(made)
