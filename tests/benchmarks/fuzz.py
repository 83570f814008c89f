"""Compiles damaged rules: `python -m tests.benchmarks.fuzz COUNT [FIRST_SEED]`.

It prints the first input that crashes or hangs at each place, and then a tally. It needs a POSIX system.
"""

import gc
import linecache
import resource
import signal
import sys
import time
import traceback
from collections import Counter

from tests.frontend.mutations import builds, mutant

SECONDS, BYTES = 20, 2**31  # of processor time for one input, and of memory


class Hang(BaseException):
    pass


def _hang(*_):
    raise Hang


def outcome(seed, files, places):
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    try:
        return "built" if builds(files) else "diagnosed"
    except (Exception, Hang) as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        if (place := (type(error), frame.name, frame.line)) not in places:
            places.add(place)
            print(f"seed {seed}:", *traceback.format_exception(error, limit=-4), files, sep="\n", flush=True)
        return "FAILED"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        linecache.clearcache()


def main(count, first=0):
    resource.setrlimit(resource.RLIMIT_AS, (BYTES, BYTES))
    signal.signal(signal.SIGPROF, _hang)
    gc.set_threshold(100_000)
    tally, places, seen, seed = Counter(), set(), set(), first
    while len(seen) < count:
        sort, files = mutant(seed)
        if (key := hash(tuple(files.items()))) not in seen:
            seen.add(key)
            tally[sort, outcome(seed, files, places)] += 1
            if len(seen) % 5000 == 0 or len(seen) == count:
                print(f"{len(seen)} inputs, {time.process_time():.0f} s: {sorted(tally.items())}", flush=True)
        seed += 1
    return bool(places)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
