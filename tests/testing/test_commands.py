"""`check` and `test` as processes whose output is piped: their progress, and Ctrl-C."""

import json
import os
import signal
import subprocess
import sys

import pytest

from tests.support import BUNKER, ROOT


def start(folder, *arguments):
    call = [sys.executable, "-m", "ruledsl", *arguments]
    return subprocess.Popen(call, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize(("command", "title"), [(["check"], "Checking"), (["test", "--games", "2"], "Testing")])
def test_progress_goes_to_a_log_and_leaves_json_whole(command, title, tmp_path):
    (tmp_path / "bunker.rules").write_text(BUNKER)
    output, errors = start(tmp_path, *command, "bunker.rules", "--json").communicate()
    assert json.loads(output)["ok"]
    assert errors and all(line.startswith(f"{title} bunker.rules: ") for line in errors.splitlines())
    assert os.listdir(tmp_path) == ["bunker.rules"]


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
@pytest.mark.parametrize("command", ["check", "test"])
def test_ctrl_c_stops_it_with_a_failing_status(command, tmp_path):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would pass on its deafness
    process = start(tmp_path, command, ROOT / "rulebooks")
    signal.signal(signal.SIGINT, previous)
    process.stderr.readline()
    process.send_signal(signal.SIGINT)
    output, errors = process.communicate()
    assert process.returncode == -signal.SIGINT
    assert "Traceback" not in errors and "skirmish" not in output
