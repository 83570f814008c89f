import gc
import sys

import click
import pytest
from click.testing import CliRunner

from ruledsl.cli.failures import reporting
from ruledsl.cli.main import ruledsl

pytest.register_assert_rewrite("tests.support")


def pytest_collection_finish():
    """Compiled rulebooks pile up in a run, and the collector would look through them all again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder, and gives its exit status and all that it printed."""
    monkeypatch.chdir(tmp_path)

    @click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
    @click.argument("arguments", nargs=-1)
    def whole(arguments):
        with reporting(lambda: sys.exit(2)):
            ruledsl(arguments, "ruledsl")

    def command(*arguments, input=None):
        result = CliRunner().invoke(whole, ["--", *map(str, arguments)], input, catch_exceptions=False)
        assert "This is a bug" not in result.output
        return result.exit_code, result.output

    return command
