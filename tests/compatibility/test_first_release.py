"""Everything under `first/` is as the first release took or wrote it. If one of these fails, mend the compiler."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ruledsl
from ruledsl.cli.main import ruledsl as commands
from tests.support import compiled

FIRST = Path(__file__).parent / "first"
TEXTS = {
    path.relative_to(FIRST).as_posix(): path.read_text(encoding="utf-8") for path in sorted(FIRST.rglob("*.rules"))
}


@pytest.mark.parametrize("name", [name for name, text in TEXTS.items() if not text.startswith("part of")])
def test_stored_rules_compile_and_their_examples_hold(name):
    assert compiled(TEXTS[name], FIRST / name).test(games=0).findings == ()


@pytest.mark.parametrize("program", ["host.py", "tool.py"])
def test_a_program_still_runs(program, tmp_path):
    for name in (program, "convoy.rules", "saved.json", "log.json"):
        shutil.copy(FIRST / name, tmp_path)
    (tmp_path / "convoy.py").write_text(ruledsl.compile_file(FIRST / "convoy.rules").python, encoding="utf-8")
    run = subprocess.run([sys.executable, program], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


def test_a_stored_translation_is_still_whole(command):
    status, said = command("build", FIRST / "napoleonic/squares.rules", "--lang", "fr")
    book = Path("generated/squares/squares.fr.md").read_text(encoding="utf-8")
    assert status == 0 and "warning" not in said and "[en]" not in book and "carré" in book


@pytest.mark.parametrize("line", (FIRST / "commands.txt").read_text().splitlines())
def test_a_command_keeps_its_flags(line):
    name, *flags = line.split()
    assert set(flags) <= {flag for each in commands.get_command(None, name).params for flag in each.opts}
