"""The program in docs/seats.md runs."""

import subprocess
import sys

from tests.support import compiled
from tests.test_docs import fences


def test_a_game_is_played_to_its_end_with_no_package_installed(tmp_path):
    (rules,), (program,) = fences("embedding.md", "rules"), fences("seats.md", "python")
    (tmp_path / "ford.py").write_text(compiled(rules).resolver, encoding="utf-8")
    run = subprocess.run([sys.executable, "-S", "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0 and "blue guards marches" in run.stdout, run.stderr
