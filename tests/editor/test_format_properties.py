"""On generated rulesets and on the shipped ones: formatting settles at once, and never changes the meaning."""

import os
import re
from random import Random

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from ruledsl.diagnostics import Source
from ruledsl.disk.files import read
from ruledsl.editor.formatter import formatted
from tests.editor.disturbing import commented, spaced
from tests.oracle.strategies import drafts
from tests.support import ROOT, compiled

SHIPPED = sorted((ROOT / "rulebooks").rglob("*.rules"))
quickly = settings(
    max_examples=int(os.environ.get("RULEDSL_LAYOUTS", "5")),
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


def tidy(text, path="game.rules"):
    result, faults = formatted(Source(str(path), text), read)
    assert not faults, [(str(fault.span), fault.span.text, fault.message) for fault in faults]
    return result


@quickly
@given(drafts, st.integers(0, 2**32).map(Random))
def test_a_generated_ruleset_keeps_its_resolver_its_book_and_its_comments(draft, random):
    original = draft.source()
    clean = tidy(original)
    assert tidy(spaced(clean, random)) == clean
    text, comments = commented(clean, random)
    result = tidy(spaced(text, random))
    assert tidy(result) == result
    assert re.findall("#.*", result) == comments
    before, after = compiled(original), compiled(result)
    assert (after.resolver, after.markdown) == (before.resolver, before.markdown)


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_shipped_file_is_formatted_and_comes_back_from_any_spacing(path):
    text = read(str(path)).text
    assert tidy(text, path) == text, f"run `ruledsl fmt {path.relative_to(ROOT)}`"
    disturbed = spaced(text, Random(path.name))
    assert disturbed != text
    assert tidy(disturbed, path) == text
