"""A book runs its examples on a harness that has only their conditions. It must do just what the full one does."""

import pytest

from ruledsl.testing.examples import run_example
from ruledsl.testing.harness import harness
from tests.support import compiled, rulebook


@pytest.mark.parametrize("name", ["skirmish", "hex_entry", "napoleonic"])
def test_every_example_runs_alike(name):
    made = rulebook(name)
    examples = made.ruleset.examples
    for half in (examples[::2], examples[1::2]):
        brief = harness(made.ruleset, made.phrases, only=half)
        assert brief.module is not made.harness.module and len(examples) > 20
        for example in half:
            assert run_example(brief, example) == run_example(made.harness, example)


@pytest.mark.parametrize("claim", ["no figure is killed", "after shoot:\n    man is fit"])
def test_a_printed_example_is_held_to_the_properties(claim):
    made = compiled(
        f"action shoot (man: figure):\n  man killed\nalways safe:\n  {claim}\n"
        'example "A shot":\n  given man: figure\n  do shoot(man)\n'
    )
    assert made.runs["A shot"].failure.code == "broken-property"
