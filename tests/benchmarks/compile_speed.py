"""How long `ruledsl build` takes, and how that grows with the rules: `python -m tests.benchmarks.compile_speed`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.benchmarks.check_scaling import large
from tests.support import ROOT

ROUNDS = 5


def cost(*arguments):
    """CPU seconds and peak megabytes of a fresh Python, with bytecode cached as it is in an installed package."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    process = subprocess.Popen([sys.executable, *map(str, arguments)], env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def build(path):
    with tempfile.TemporaryDirectory() as folder:
        return cost("-m", "ruledsl", "build", path, "-o", folder)


def main(folder):
    for rules in (10, 200, 2000):
        (folder / f"rules_{rules}.rules").write_text(large(rules))
    trials = {
        "imports": lambda: cost("-c", "import lark, attrs, jinja2, click"),
        "skirmish": lambda: build(ROOT / "rulebooks/skirmish/skirmish.rules"),
        **{rules: lambda rules=rules: build(folder / f"rules_{rules}.rules") for rules in (10, 200, 2000)},
    }
    trials["skirmish"]()
    rounds = [{name: trial() for name, trial in trials.items()} for _ in range(ROUNDS)]
    time, memory = ({name: median(each[name][part] for each in rounds) for name in trials} for part in (0, 1))
    print(f"imports {time['imports']:.2f} s, skirmish {time['skirmish']:.2f} s: ", end="")
    print(f"{time['skirmish'] / time['imports']:.1f} times (target: at most 4)")
    for name, unit, found in (("time", "s", time), ("memory", "MB", memory)):
        ratio, net = found[2000] / found[200], (found[2000] - found[10]) / (found[200] - found[10])
        print(f"{name} for 200 rules {found[200]:.2f} {unit}, for 2,000 {found[2000]:.2f} {unit}: ", end="")
        print(f"{ratio:.1f} times (target: at most 12); {net:.1f} without the cost of the first 10")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
