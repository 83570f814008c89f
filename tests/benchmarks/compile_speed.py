"""How long `ruledsl build` takes, and how that grows with the rules.

python -m tests.benchmarks.compile_speed [ANOTHER CHECKOUT, to build its own skirmish in turn with ours]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter
from typing import NamedTuple

from tests.benchmarks.check_scaling import large
from tests.support import ROOT

PAIRS = 31
ROUNDS = 5
SKIRMISH = "rulebooks/skirmish/skirmish.rules"


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def cost(*arguments, status=0, cwd=None, **variables):
    """That of a fresh Python, with bytecode cached as it is in an installed package."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"} | variables
    start = perf_counter()
    command = [sys.executable, *map(str, arguments)]
    process = subprocess.Popen(command, env=environment, cwd=cwd, stdout=subprocess.DEVNULL)
    _, ending, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(ending) == status
    return Cost(usage.ru_utime + usage.ru_stime, perf_counter() - start, usage.ru_maxrss / 1024)


def build(path, checkout=ROOT, **variables):
    """`python -m` takes the package from the folder that it runs in."""
    with tempfile.TemporaryDirectory() as folder:
        return cost("-m", "ruledsl", "build", path, "-o", folder, cwd=checkout, **variables)


def skirmish(folder, other):
    checkouts = [ROOT, other] if other else [ROOT]

    def each_in_turn():
        return [build(SKIRMISH, each) for each in checkouts]

    each_in_turn()
    print(f"the first build, with an empty cache: {build(SKIRMISH, XDG_CACHE_HOME=str(folder)).cpu:.2f} s")
    rounds = [each_in_turn() for _ in range(PAIRS)]
    for part, name in enumerate(("CPU time", "wall time")):
        print(f"{name} of the skirmish {median(costs[0][part] for costs in rounds):.2f} s")
        if other:
            low, ratio, high = quantiles(ours[part] / theirs[part] for ours, theirs in rounds)
            print(f"  against {median(costs[1][part] for costs in rounds):.2f} s in {other}: ", end="")
            print(f"{ratio:.2f} times (target: at most 2.5); half of the pairs lie from {low:.1f} to {high:.1f}")


def growth(folder):
    paths = {rules: folder / f"rules_{rules}.rules" for rules in (10, 200, 2000)}
    for rules, path in paths.items():
        path.write_text(large(rules))
    rounds = [{rules: build(path) for rules, path in paths.items()} for _ in range(ROUNDS)]
    for name, unit, part in (("time", "s", "cpu"), ("memory", "MB", "megabytes")):
        found = {rules: median(getattr(each[rules], part) for each in rounds) for rules in paths}
        ratio, net = found[2000] / found[200], (found[2000] - found[10]) / (found[200] - found[10])
        print(f"{name} for 200 rules {found[200]:.2f} {unit}, for 2,000 {found[2000]:.2f} {unit}: ", end="")
        print(f"{ratio:.1f} times (target: at most 12); {net:.1f} without the cost of the first 10")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        skirmish(Path(scratch), sys.argv[1] if sys.argv[1:] else None)
        growth(Path(scratch))
