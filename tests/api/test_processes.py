"""The interface among threads and processes."""

import gc
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import ruledsl
from ruledsl import limits
from tests.support import BUNKER


def gapped(last):
    return f"""
ruleset "Gap"
kind ship:
  hull: 0..9 = 0
table speed by hull
  | 0..{last} | 1 |
action sail (ship: ship):
  ship's hull += speed(ship's hull)
"""


def test_threads_may_check_at_once():
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda last: ruledsl.compile_text(gapped(last)).check(), [8, 9] * 4))
    assert [[each.code for each in own] for own in found] == [["rule-gap"], []] * 4
    assert gc.isenabled()


def test_rules_can_be_sent_to_a_fresh_process():
    rules = ruledsl.compile_text(BUNKER)
    program = "import pickle, sys; sys.stdout.buffer.write(pickle.load(sys.stdin.buffer).markdown.encode())"
    run = subprocess.run([sys.executable, "-c", program], input=pickle.dumps(rules), capture_output=True, check=True)
    assert "A bunker withstands 5 hits." in run.stdout.decode()


def test_a_book_whose_example_takes_too_many_steps_is_an_error(monkeypatch):
    monkeypatch.setattr(limits, "EXAMPLE_STEPS", 10_000)
    pieces = "".join(f"  given man {number}: figure\n" for number in range(40))
    loops = "".join(f"{'  ' * depth}for each figure called other {depth}:\n" for depth in range(1, 6))
    rules = f'action search:\n{loops}{"  " * 6}other 1 wounded\nexample "Long":\n{pieces}  do search\n'
    with pytest.raises(ruledsl.CompileError, match="still going after 10,000 steps"):
        _ = ruledsl.compile_text(rules).markdown
