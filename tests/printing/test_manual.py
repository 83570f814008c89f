"""The examples in docs/printing.md work as they stand."""

from pathlib import Path

from tests.printing.support import Pdf, svg
from tests.test_docs import fences


def test_the_commands_build_the_ruleset(run):
    (source,), (commands,) = fences("printing.md", "rules"), fences("printing.md", "console")
    Path("harbour.rules").write_text(source, encoding="utf-8")
    Path("art").mkdir()
    Path("art/quay.svg").write_bytes(svg())
    for command in commands.splitlines():
        assert run(*command.split()[2:])[0] == 0
    assert Pdf(Path("generated/harbour/harbour.pdf").read_bytes()).pages_with("can be hailed from 4″") == [3]
