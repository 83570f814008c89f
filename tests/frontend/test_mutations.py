"""A quick run of what tests/benchmarks/fuzz.py does at length."""

import pytest

from tests.frontend.mutations import builds, mutant


@pytest.mark.parametrize("first", range(0, 300, 100))
def test_damaged_rules_are_reported_or_work(first):
    assert {builds(mutant(seed)[1]) for seed in range(first, first + 100)} == {True, False}
