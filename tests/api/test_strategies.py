import json
from collections import Counter

import pytest
from hypothesis import HealthCheck, find, given, settings, strategies

import ruledsl
from ruledsl.strategies import positions, requests
from tests.support import BUNKER

QUICK = settings(max_examples=15, derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)


@pytest.mark.parametrize("name", ["skirmish", "hex_entry", "napoleonic"])
def test_requests_are_whole_plain_data_and_often_allowed(name):
    rules, statuses = ruledsl.compile_file(f"shipped:{name}/{name}.rules"), Counter()

    @QUICK
    @given(positions(rules), strategies.data())
    def play(state, data):
        game = rules.load().Game.from_dict(json.loads(json.dumps(state)))
        for _ in range(4):
            request = data.draw(requests(rules, game.to_dict()))
            statuses[game.resolve(json.loads(json.dumps(request)))["status"]] += 1

    play()
    assert set(statuses) == {"done", "refused"} and statuses["done"] > statuses.total() / 5


def test_positions_reach_the_last_step_of_a_track_in_step():
    rules = ruledsl.compile_text(BUNKER)

    def bunkers(state):
        return {(each.get("hits"), each.get("state")) for each in state["pieces"].values()}

    found = find(positions(rules, action="hit"), lambda state: any(hits == 6 for hits, _ in bunkers(state)))
    assert (6, "intact") not in bunkers(found)


def test_a_wrong_action_or_state_is_named():
    rules = ruledsl.compile_text(BUNKER)
    with pytest.raises(ValueError, match="Did you mean `hit`"):
        positions(rules, action="hits")
    with pytest.raises(rules.load().InputError, match="kind"):
        requests(rules, {"pieces": {"b": {"kind": "tower"}}})
