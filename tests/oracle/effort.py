"""How hard the oracle's tests try. For a long hunt on new ground:

RULEDSL_ORACLE_SCALE=20 RULEDSL_ORACLE_SEED=7 pytest tests/oracle -s
"""

import os
from functools import lru_cache

from hypothesis import HealthCheck, Phase, given, seed, settings

from tests.oracle.strategies import drafts, seeds
from tests.support import compiled

SCALE = float(os.environ.get("RULEDSL_ORACLE_SCALE", "1"))
SEED = int(os.environ.get("RULEDSL_ORACLE_SEED", "0"))


def scaled(count):
    return max(1, round(count * SCALE))


def for_drafts(count, offset=0):
    """Runs a function on `count` drafts, each with a seed for its games."""
    options = settings(
        max_examples=count,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: seed(SEED + offset)(options(given(draft=drafts, game_seed=seeds)(test)))


# Tests with the same seed meet the same drafts first, so they share the compiling.
built = lru_cache(maxsize=64)(compiled)


def batch(count):
    found = []

    @for_drafts(count)
    def collect(draft, game_seed):
        found.append(built(draft.source()))

    collect()
    return found


def ground_numbers(count):
    """Those of the drafts on boards and tables that this seed plays."""
    return range(6000 * SEED, 6000 * SEED + count)
