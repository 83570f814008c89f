import os
import subprocess
import sys

from tests.support import ROOT

HEAVY = {"rich", "babel", "hypothesis", "z3", "icepool", "typst", "markdown_it", "pygls"}


def test_a_plain_build_imports_no_heavy_library_and_a_first_one_gives_the_same_files(tmp_path):
    def build(folder):
        command = [sys.executable, "-X", "importtime", "-m", "ruledsl", "build", "-o", tmp_path / folder]
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
        rules = ROOT / "rulebooks/skirmish/skirmish.rules"
        run = subprocess.run([*command, rules], env=environment, capture_output=True, text=True, check=True)
        files = {path.name: path.read_bytes() for path in (tmp_path / folder).rglob("*.*")}
        return HEAVY & {line.split()[-1] for line in run.stderr.splitlines()}, files

    (at_first, first), (later, second) = build("first"), build("second")
    assert (at_first, later) == (set(), set())
    assert first == second and "skirmish.py" in first
