"""What `ruledsl test` finds, and how it reports it."""

from textwrap import dedent

import pytest
from attrs import evolve

from ruledsl.python import module
from ruledsl.python.loading import load
from ruledsl.testing.example_source import example_source
from ruledsl.testing.suite import run_tests
from tests.support import compiled

TANKS = dedent("""
    ruleset "Tanks"
    kind tank:
      fuel: 0..5 = 5
      position: point
      state: whole < burning
      tow: optional tank
    fact spark (tank: tank): yes or no
    action drive (tank: tank, goal: point):
      tank's fuel -= 1
      tank's position = goal
      jolt(tank)
    event jolt (tank: tank)
    """)


def codes(verdict):
    return [finding.diagnostic.code for finding in verdict.findings]


def paste_fails_alike(source, finding):
    again = compiled(f"{source}\n{finding.example}\n").test(games=0)
    return codes(again) == [finding.diagnostic.code]


def test_a_failure_is_shrunk_to_an_example_that_fails_when_pasted():
    source = TANKS + dedent("""
        rule fire:
          when jolt if spark(tank):
            roll chance = d6
            if chance >= 4 -> tank burning
        always fuel is safe:
          no tank that is burning
        """).replace("no tank that is burning", "no tank whose fuel > 0 is burning")
    (finding,) = compiled(source).test(games=30).findings
    title, given, fact, do = finding.example.splitlines()
    assert title == 'example "fuel is safe does not hold":'
    assert given == '  given first tank: tank with position = (0", 0")'
    assert fact == "  given spark = yes"
    assert do.startswith('  do drive(first tank, (0", 0")) rolling ')
    assert paste_fails_alike(source, finding)


@pytest.mark.parametrize(
    ("code", "rules"),
    [
        (
            "rule-conflict",
            "rule a:\n  when jolt -> tank's fuel = 1\nrule b:\n  when jolt if tank's fuel is 3 -> tank's fuel = 2",
        ),
        ("rule-conflict", "value v = 0\nrule a:\n  v = 1\nrule b:\n  v = 2\nrule c:\n  forbid drive if v > 5"),
        (
            "rule-gap",
            "value v (t: tank): 0..1\nrule a:\n  v = 1 if t's fuel > 0\nrule c:\n  forbid drive if v(tank) > 5",
        ),
        ("rule-gap", "rule c:\n  forbid drive if 6 / tank's fuel > 9"),
        ("rule-cascade", "rule a:\n  when jolt if tank's tow is not none -> jolt(tank's tow)"),
        (
            "broken-property",
            "tank: reserve 1 hit; hit 2 -> burning\nrule repair:\n  when jolt -> restore tank whole",
        ),
    ],
)
def test_each_law_is_held(code, rules):
    source = f"{TANKS}\n{rules}\n"
    verdict = compiled(source).test(games=30)
    assert codes(verdict) == [code]
    assert paste_fails_alike(source, verdict.findings[0])


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("max(tank.fuel - 1, 0)", "tank.fuel - 1", "left its type"),
        (
            "if isinstance(stop, _Refused):\n",
            "if isinstance(stop, _Refused):\n            self._state['rolled'] += 1\n",
            "not done changed",
        ),
        ("saved[1] if seed is None else 0", "0", "saved game went on differently"),
        ('to undo")\n        self._rewind()', 'to undo")\n        self._trail.clear()', "Undoing"),
    ],
)
def test_a_faulty_resolver_breaks_a_law(old, new, says):
    made = compiled(TANKS + "rule a:\n  forbid drive if tank is burning\n  when jolt:\n    roll r = d20\n")
    source = module.source(made.program, [])
    assert source.count(old) == 1
    faulty = evolve(made.harness, module=load(source.replace(old, new)))
    verdict = run_tests(faulty, made.ruleset.places["drive"], games=20, seed=0)
    assert any(says in finding.diagnostic.message for finding in verdict.findings)


def test_a_change_that_a_temporary_one_masks_breaks_a_law():
    made = compiled(TANKS + "action refuel (tank: tank):\n  tank's fuel += 2 for 2 turns\n")
    source, old = module.source(made.program, []), "(*batches, (change,))"
    assert source.count(old) == 1 and not made.test(games=20).findings
    faulty = evolve(made.harness, module=load(source.replace(old, "((change,), *batches)")))
    findings = run_tests(faulty, made.ruleset.places["drive"], games=20, seed=0).findings
    assert "A change by `drive` to `fuel` did not take effect at once." in [
        each.diagnostic.message for each in findings
    ]


def test_rules_that_never_fire_are_named():
    rules = "rule never:\n  forbid drive if tank's fuel > 5\nrule often:\n  forbid drive if tank's fuel is 0\n"
    assert compiled(TANKS + rules).test(games=20).never_fired == ("never",)


def test_positions_are_built_legal():
    properties = (
        "always convoy:\n  count(every tank) >= 2\n  no tank is burning\n  every tank whose fuel is 5 is whole\n"
    )
    verdict = compiled(TANKS + properties).test(games=40)
    assert not verdict.findings and verdict.games >= 80  # 40 around each of two actions, and none given up


def test_properties_that_no_position_meets_are_reported():
    assert codes(compiled(TANKS + "always odd:\n  some tank whose fuel > 5\n").test(games=5)) == ["no-position"]


@pytest.mark.parametrize(
    ("steps", "code", "underlined", "says"),
    [
        ("do drive(t, p)\nexpect t's fuel is 5", "failed-example", "expect t's fuel is 5", "t's fuel is 4"),
        ("do drive(t, p)\nexpect refused by dry", "failed-example", "expect refused by dry", "is done"),
        ("do drive(t, p) 6 times", "failed-example", "do drive(t, p) 6 times", "refused by `dry`"),
        ("do drive(t, p) rolling 3", "failed-example", "do drive(t, p) rolling 3", "1 die left over"),
        ("expect spark(t)", "failed-example", "expect spark(t)", "with `given`"),
        ("given t's state = burning\ndo drive(t, p)", "illegal-position", "do drive(t, p)", "`cool` does not hold"),
    ],
)
def test_a_failing_example_points_at_its_line(steps, code, underlined, says):
    source = (
        TANKS
        + 'value p = (1", 0")\nrule dry:\n  forbid drive if tank\'s fuel is 0\nalways cool:\n  no tank is burning\n'
    )
    lines = ["given t: tank with position = p", *steps.splitlines()]
    (finding,) = compiled(source + 'example "E":\n' + "".join(f"  {line}\n" for line in lines)).test(games=0).findings
    failure = finding.diagnostic
    assert (failure.code, failure.span.text) == (code, underlined)
    assert says in failure.message + failure.hint


def test_an_endless_reroll_is_reported_at_a_readable_length():
    (finding,) = compiled('ruleset "R"\naction go:\n  roll x = d6, reroll < 7\n').test(games=1).findings
    assert finding.diagnostic.code == "rule-cascade" and finding.example.endswith("# and 9,800 more dice")


def test_a_message_calls_pieces_what_its_example_does():
    source = 'ruleset "R"\nkind unit:\n  leader: unit\naction kill (unit: unit):\n  remove unit\n'
    (finding,) = compiled(source).test(games=10).findings
    assert "`first unit`" in finding.diagnostic.message and "#" not in finding.diagnostic.message + finding.example


def test_a_pasted_example_can_hold_a_fraction_and_gets_a_title_of_its_own():
    source = 'ruleset "R"\nkind rod:\n  size: length\naction cut (rod: rod, at: length):\n  rod\'s size = at\n'
    source += 'value third = 1" / 3\nalways uneven:\n  after cut:\n    at is not third\n'
    steps = (
        compiled(source + 'example "E":\n  given r: rod with size = 1"\n  do cut(r, third)\n').ruleset.examples[0].steps
    )
    once = source + example_source(compiled(source).ruleset, "Found", steps) + "\n"
    twice = once + example_source(compiled(once).ruleset, "Found", steps) + "\n"
    assert '1" / 3' in twice and 'example "Found (2)"' in twice
    assert codes(compiled(twice).test(games=0)) == ["broken-property"] * 2


@pytest.mark.parametrize(
    "steps",
    [
        "roll r = 2d6, explode 6\n  let x = 6 / highest(60 - r, 0)",
        "roll r = 12d6\n  let x = 6 / (r - 12)",
        "roll r = 9d6\n  roll s = 9d6\n  let x = 6 / (r - s - 45)",
        "roll r = 15 omen dice\n  let x = 6 / (15 - count(r is owl))",
    ],
)
def test_dice_are_tried_at_their_extremes(steps):
    source = f'ruleset "R"\ndie omen die: crow, owl, hawk\naction go:\n  {steps}\n'
    (finding,) = compiled(source).test(games=12).findings
    assert finding.diagnostic.code == "rule-gap" and paste_fails_alike(source, finding)


def test_a_streak_of_loaded_dice_does_not_make_a_sound_loop_endless():
    source = 'ruleset "R"\naction go:\n  roll r = 400d6, explode 6\n'
    assert not compiled(source).test(games=5).findings


@pytest.mark.parametrize(
    "reader",
    [
        'example "E":\n  given t: tank with position = (0", 0")\n  expect worth(t) is 3 and bonus(5) is 2',
        "always worthy:\n  no tank where worth(tank) < bonus(5)",
    ],
)
def test_rules_that_only_a_condition_reads_count_as_used(reader):
    rules = dedent("""
        table bonus by fuel
          | ..4 | 1 |
          | 5.. | 2 |
        value worth (tank: tank) = 2
        rule full:
          worth += 1 if tank's fuel is 5
        rule overfull:
          worth += 1 if tank's fuel > 5
        """)
    assert compiled(TANKS + rules + reader).test(games=5).never_fired == ("overfull",)
