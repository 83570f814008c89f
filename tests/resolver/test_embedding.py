"""The hosts in docs/embedding.md run, and the benchmark's contenders agree."""

import subprocess
import sys

import pytest

from tests.benchmarks import resolver_rivals, resolver_speed
from tests.support import compiled
from tests.test_docs import cases, fences


@pytest.mark.parametrize("program", cases("python", "embedding.md"))
def test_a_host_runs_with_no_package_installed(program, tmp_path):
    (rules,) = fences("embedding.md", "rules")
    (tmp_path / "ford.py").write_text(compiled(rules).resolver, encoding="utf-8")
    run = subprocess.run([sys.executable, "-S", "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


def test_the_hand_written_resolver_does_what_the_generated_one_does():
    def generated(records):
        return resolver_speed.rules().Game.from_dict({"pieces": records})

    by_hand, by_rules = (
        resolver_speed.effects(resolver_speed.together(new, 9)) for new in (resolver_rivals.ByHand, generated)
    )
    assert by_hand == by_rules
    assert {effect[3] for effects in by_hand for effect in effects} == {
        *range(1, 7),
        "wounded",
        "killed",
        "light cover",
    }
