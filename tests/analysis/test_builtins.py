"""A row in the table of built-ins is enough for the checker, footprints, the book and the solver."""

from typing import get_args

import pytest
import z3

from ruledsl.analysis.check.context import Context
from ruledsl.analysis.check.dead_rules import DeadRules
from ruledsl.analysis.check.expressions import evaluate
from ruledsl.analysis.check.run import Frame
from ruledsl.analysis.check.solving import solve
from ruledsl.model import builtins
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.builtins import BUILT_INS, BuiltIn, Signature
from ruledsl.model.footprint import Footprints
from ruledsl.syntax import vocabulary
from tests.support import compiled

HEX = ty.Space()
ROWS = {
    "absolute": BuiltIn(
        parameters=("number",),
        signatures=(Signature((ty.WHOLE,), ty.WHOLE), Signature((ty.FRACTION,), ty.FRACTION)),
        wording="the absolute value of {}",
        non_negative="always",
    ),
    "wake": BuiltIn(
        parameters=("from", "to"),
        signatures=(Signature((HEX, HEX), ty.Several(HEX)),),
        wording="the hexes between {} and {}",
    ),
    "route length": BuiltIn(
        parameters=("from", "to"),
        signatures=(Signature((HEX, HEX), ty.Maybe(ty.WHOLE)),),
        wording="the length of the route from {} to {}",
        reads=("pieces",),
        can_fail=True,
    ),
    "faces": BuiltIn(parameters=("a", "b"), signatures=(Signature((HEX, HEX), ty.YES_NO),), wording="{} faces {}"),
    "alone": BuiltIn(form="state", wording="{} is alone", reads=("pieces",)),
    "piece count": BuiltIn(form="name", signatures=(Signature((), ty.WHOLE),), wording="the number of pieces"),
}
GAME = """
ruleset "Ships"
hexes: A1 to F6, even columns lower
kind ship:
  position: hex
  trim: -3..3 = 0
action sail (a: ship, b: ship):
  a's trim += 1
"""


def test_every_function_has_a_row_that_fits_together():
    assert set(BUILT_INS) == set(get_args(ex.Function))
    for name, row in BUILT_INS.items():
        is_later = row.needs or name in get_args(ex.GameFunction)  # it must not change how older names are read
        assert (name in vocabulary.BUILT_IN_NAMES) == (row.form not in ("brackets", "implicit") and not is_later)
        assert bool(row.parameters) or row.form != "call"
        assert row.wording.count("{}") in (len(row.parameters), 1) or row.form in ("relation", "implicit")
        assert row.wording.startswith("{} ") or row.form != "state"
        for signature in row.signatures:
            assert len(signature.parameters) == (len(row.parameters) or row.wording.count("{}"))
            assert not any(isinstance(each, ty.Maybe) for each in signature.parameters)
            assert row.wording.startswith("{} ") or signature.result != ty.YES_NO


@pytest.fixture
def extended(monkeypatch):
    """Compiles the game and some more lines, with `ROWS` as further built-ins."""
    monkeypatch.setattr(vocabulary, "BUILT_IN_NAMES", (*vocabulary.BUILT_IN_NAMES, *ROWS))
    for name, row in ROWS.items():
        monkeypatch.setitem(BUILT_INS, name, row)
        monkeypatch.setitem(getattr(builtins, f"{row.form.upper()}S"), name, name)
    return lambda lines: compiled(f"{GAME}{lines}\n")


def ban(condition):
    return f"rule calm:\n  forbid sail if {condition}"


def analysis(made):
    return Context(made.ruleset, made.phrases, made.first_line, lambda _: None)


def test_the_first_argument_picks_the_overload(extended):
    values = extended("value few = absolute(-2)\nvalue part = absolute(0.5)").ruleset.values
    assert (values["few"].type, values["part"].type) == (ty.WHOLE, ty.FRACTION)


def test_an_optional_result_must_be_tested_before_it_is_stored(extended):
    step = "a's trim = route length(a, b)"
    assert extended(f"rule far:\n  when sail if route length(a, b) is not none -> {step}")
    with pytest.raises(AssertionError, match="This may be absent"):
        extended(f"rule far:\n  when sail -> {step}")


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("absolute(a's trim) > 2", "the absolute value of"),
        ("C3 is one of wake(a, b)", "is one of the hexes between"),
        ("not faces(a, b)", "unless it faces ship B"),
        ("a is not alone", "unless it is alone"),
        ("piece count > 2", "the number of pieces is more than 2"),
    ],
)
def test_the_book_takes_the_wording(extended, condition, words):
    assert words in " ".join(extended(ban(condition)).phrases.citations["calm"].text.split())


def test_a_footprint_has_what_the_row_reads(extended):
    def reads(condition):
        ruleset = extended(ban(condition)).ruleset
        return Footprints.within(ruleset).of(ruleset.events["sail"].bans).reads

    assert reads("a is alone") == reads("a is in play") != reads("piece count > 2") == set()


@pytest.mark.parametrize(
    ("condition", "is_dead"),
    [
        ("absolute(a's trim) < 0", True),
        ("absolute(a's trim) > absolute(a's trim)", True),
        ("C3 is one of wake(a, b) and C3 is not one of wake(a, b)", True),
        ("absolute(a's trim) > 2", False),
        ("absolute(a's trim) > 3", False),  # never true, but the row does not say so
        ("absolute(a's trim) > absolute(b's trim)", False),
        ("route length(a, b) is none", False),
        ("some hex in wake(a, b) is C3", False),
    ],
)
def test_the_solver_proves_what_the_row_says_and_leaves_the_rest_open(extended, condition, is_dead):
    context = analysis(extended(ban(condition)))
    DeadRules(context).check("calm")
    assert [each.diagnostic.code for each in context.findings] == ["dead-rule"] * is_dead
    assert [each.text for each in context.open_questions()] == ["`calm` can ever apply"] * (not is_dead)


def test_the_solver_assumes_that_a_built_in_which_can_fail_does(extended):
    made = extended("value far = route length(A1, C3)")
    run = analysis(made).run(is_exact=False)
    evaluate(run, Frame("far"), made.ruleset.values["far"].default)
    (conditions,) = run.hazards.values()
    assert not solve(run.world, [z3.Or(conditions)]).is_impossible
