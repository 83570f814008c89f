import pytest
from click.testing import CliRunner

from ruledsl.cli.main import ruledsl


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command in `tmp_path`, and gives its status and all that it said, on one line."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        result = CliRunner().invoke(ruledsl, arguments, catch_exceptions=False)
        return result.exit_code, " ".join(result.output.split())

    return run
