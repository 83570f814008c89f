"""Where a random walk ends."""

from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from ruledsl.odds.budget import Budget
from ruledsl.odds.chains import Mark, solve
from ruledsl.odds.spreads import Spread

ENDS = ("won", "lost")
ways = st.dictionaries(st.sampled_from([*range(6), *ENDS]), st.integers(1, 5), min_size=1, max_size=3)


def test_the_gamblers_ruin():
    ends = solve(4, lambda at: Spread({at + 1: 2, at - 1: 1, at: 4}, 7) if 0 < at < 10 else None, Budget())
    assert ends.chances()[10] == (1 - Fraction(1, 2) ** 4) / (1 - Fraction(1, 2) ** 10)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(ways, min_size=6, max_size=6))
def test_the_chances_from_each_state_are_those_of_its_next_steps(graph):
    """That, with no chance of an end that cannot be reached, has only one solution."""

    def follow(state):
        return None if state in ENDS else Spread(graph[state], sum(graph[state].values()))

    ends = {state: solve(state, follow, Budget()).chances() for state in (*range(6), *ENDS)}
    for state in range(6):
        reached = {state}
        for _ in graph:
            reached |= {other for each in reached - set(ENDS) for other in graph[each]}
        assert sum(ends[state].values()) == 1 and set(ends[state]) - {Mark.ENDLESS} == reached & set(ENDS)
        for end in ENDS:
            steps = follow(state).chances().items()
            assert ends[state].get(end, 0) == sum(chance * ends[other].get(end, 0) for other, chance in steps)
