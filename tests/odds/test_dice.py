"""Each way of working out what is read from dice gives what the resolver's own dice do."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from ruledsl.odds.budget import Budget
from ruledsl.odds.dice import listing, ranks, sums
from ruledsl.odds.dice.chances import Chances
from ruledsl.odds.dice.pools import Pool, Reading, Step
from ruledsl.odds.table import relevant_to
from ruledsl.runtime import dice as runtime

DEPTH = 2
comparisons = st.sampled_from(["is", "<", "<=", ">", ">="])


class Short(Exception):
    pass


class Table:
    """The runtime's rerolls and explosions, with dice from a list. An explosion past `DEPTH` is dropped."""

    _reroll, _explode = runtime._Rolls._reroll, runtime._Rolls._explode

    def __init__(self, faces):
        self.faces, self.waves = list(faces), 0

    def _roll(self, die, count, rule, why="roll"):
        self.waves += bool(count) and why == "explode"
        if self.waves > DEPTH:
            raise Short((), 0)
        if count > len(self.faces):
            raise Short(die, count - len(self.faces))
        return [self.faces.pop(0) for _ in range(count)]

    def lay(self, pool, laid):
        if pool not in laid:
            laid[pool] = self._step(pool, laid) if pool.steps else self._roll(pool.faces, pool.size, "")
        return laid[pool]

    def _step(self, pool, laid):
        faces, step, self.waves = self.lay(pool.lineage()[-2], laid), pool.steps[-1], 0
        if step.handling == "sort":
            return sorted(faces, reverse=True)
        if step.is_by_face:
            picker = runtime._matching(step.selector, step.operand)
        else:
            picker = runtime._ranking(step.operand, highest=step.selector == "highest")
        if step.handling == "keep":
            return [faces[place] for place in picker(faces)]
        if step.handling == "explode":
            return self._explode(faces, pool.faces, picker, "", once=step.once)
        # Rolling until it does not match is rolling a die without those faces.
        die = pool.faces if step.once else [face for face in pool.faces if not step.matches(face)]
        return self._reroll(faces, die, picker, "", once=True)


def rolled(readings, most_paths=100_000):
    """None if there are more paths."""
    found, pending = Counter(), [((), Fraction(1))]
    while pending:
        if (most_paths := most_paths - 1) < len(pending):
            return None
        faces, chance = pending.pop()
        table, laid = Table(faces), {}
        try:
            pools = [[table.lay(pool, laid) for pool in each.pools] for each in readings]
        except Short as short:
            die, count = short.args
            pending += [(faces + more, chance / len(die) ** count) for more in product(die, repeat=count) if more]
            continue
        values = (
            sum(own) if each.category == "total" else runtime._count(own, each.comparison, *other or [each.other])
            for each, (own, *other) in zip(readings, pools, strict=True)
        )
        found[tuple(values)] += chance
    return found


def one_by_one(readings):
    """As a count reads them: each given those before it that bear on it."""
    chances, found = Chances(DEPTH, Budget()), {(): Fraction(1)}
    for reading in readings:
        found = {
            (*values, value): chance * share
            for values, chance in found.items()
            for seen in [relevant_to(tuple(zip(readings, values, strict=False)), reading.pools)]
            for value, share in chances.given(seen, reading).chances().items()
        }
    return found


@st.composite
def handled(draw, pool, throws):
    for _ in range(draw(st.integers(0, 2))):
        handling = draw(st.sampled_from(["sort", "keep", "keep", "reroll", "explode"]))
        selector = draw(st.sampled_from(["highest", "lowest"]) | comparisons)
        step = Step(
            handling, selector, draw(st.integers(1, 2)), True, next(throws) * (handling in ("reroll", "explode"))
        )
        if step.is_by_face and step.throw and sum(map(step.matches, pool.faces)) == 1:
            step = step._replace(once=draw(st.booleans()))
        pool = pool._replace(steps=(*pool.steps, step))
    return pool


@st.composite
def readings(draw):
    throws = iter(range(3, 99))
    first = Pool(1, draw(st.sampled_from([(1, 2, 3), (-1, 2, 2)])), draw(st.integers(0, 3)))
    own = [draw(handled(first, throws))]
    if draw(st.booleans()):
        other = draw(handled(Pool(2, (1, 2), draw(st.integers(0, 2))), throws))
        sort = (Step("sort", "highest", None, False, 0),) * draw(st.integers(0, 1))
        pools = [pool._replace(steps=pool.steps + sort) for pool in (own[0], other)]
        more = [
            Reading("total", pools[1]),
            Reading("count", own[0], ">=", 2),
            Reading("pairs", pools[1], ">", pools[0]),
        ]
        more = draw(st.lists(st.sampled_from(more), min_size=1, unique=True))
        return draw(st.permutations([Reading("pairs", pools[0], draw(comparisons), pools[1]), *more]))
    own += [draw(handled(draw(st.sampled_from(own[0].lineage())), throws))] if first.size < 3 else own
    return [draw(st.sampled_from([Reading("total", pool), Reading("count", pool, ">=", 2)])) for pool in own]


@settings(max_examples=80, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(readings())
def test_every_way_that_fits_agrees_with_the_runtime(some):
    assume(expected := rolled(some, 1500))
    assert listing.spread(some, DEPTH, Budget()).chances() == expected
    if sums.fits(some):
        assert sums.Sums(DEPTH, Budget()).of_several(some).chances() == expected
    if ranks.fits(some):
        assert ranks.spread(some, Budget()).chances() == expected
    assert one_by_one(some) == expected


def test_two_pools_that_are_read_apart_and_then_paired():
    first, second = Pool(1, (1, 2, 3), 2), Pool(2, (1, 2), 2)
    some = [Reading("count", first, "<=", 2), Reading("total", second), Reading("pairs", second, "<", first)]
    assert one_by_one(some) == rolled(some)


@pytest.mark.parametrize("sizes", [(1, 2), (2, 1), (3, 2), (2, 3), (0, 2)])
@pytest.mark.parametrize("comparison", [">", "is", "<="])
def test_sorted_pools_of_unequal_size_are_paired_from_the_top(sizes, comparison):
    sort = (Step("sort", "highest", None, False, 0),)
    first, second = (Pool(throw, range(1, 5), size, sort) for throw, size in enumerate(sizes, 1))
    some = [Reading("pairs", first, comparison, second)]
    assert ranks.fits(some) and ranks.spread(some, Budget()).chances() == rolled(some)


def test_unsorted_pools_are_paired_where_they_fell():
    first, second = Pool(1, (1, 2, 3), 3, (Step("reroll", "is", 1, True, 3),)), Pool(2, (1, 2, 4), 2)
    some = [Reading("pairs", first, ">", second), Reading("pairs", second, "is", first)]
    assert sums.fits(some) and sums.Sums(DEPTH, Budget()).of_several(some).chances() == rolled(some)
