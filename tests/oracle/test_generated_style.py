"""Resolvers for generated rulesets pass ruff and strict mypy, whatever the rules and their names."""

import subprocess
import sys

import pytest

from tests.oracle.effort import batch, scaled


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("resolvers")
    for number, made in enumerate(batch(scaled(5))):
        (folder / f"game_{number}.py").write_text(made.resolver, encoding="utf-8")
        (folder / f"game_{number}.rules").write_text(made.source.text, encoding="utf-8")
    return folder


@pytest.mark.parametrize(
    "command", ["ruff check --isolated --no-cache --output-format concise", "mypy --strict --config-file="]
)
def test_a_batch_of_resolvers_is_clean(folder, command):
    files = sorted(path.name for path in folder.glob("*.py"))
    run = subprocess.run([sys.executable, "-m", *command.split(), *files], cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, f"in {folder}:\n{run.stdout}{run.stderr}"
