"""`check` on sequences, scenarios, forces and the statements that whole games use."""

import json
from textwrap import dedent

import pytest
from click.testing import CliRunner

from ruledsl.analysis.check.secret_bans import secret_bans
from ruledsl.cli.main import ruledsl
from tests.support import compiled

WORLD = dedent("""
    ruleset "Convoys"
    sides: red, blue
    enumeration gun: carronade, mortar
    kind ship:
      side: side
      hull: 0..6 = 6
      guns: several guns
    action hail (ship: ship)
    action divide:
      share(1)
    event share (parts: whole number):
      let each part = 12 / parts
    """)
ROUNDS = "sequence:\n  for each side: sailing\n  all sides at once: signals\n"
DAWN = 'scenario "Dawn":\n  lasts 3 turns\n  red has ship called Tern\n'
DECK = "ordered kind chart:\n  spent: yes or no\n"

# Each has a fault with the first of its two wordings, and is proved sound with the second.
PAIRS = {
    "a side where all act": (
        "rule-gap",
        ROUNDS + "action board (ship: ship):\n  during {}\n  ship's side = active side",
        ("signals", "sailing"),
    ),
    "a side between goes": (
        "rule-gap",
        ROUNDS + "rule prize:\n  when {} ends -> (every ship)'s side = active side",
        ("turn", "sailing"),
    ),
    "a moment after an action ends the stage": (
        "broken-property",
        ROUNDS + "action anchor (ship: ship):\n  during sailing\n  end sailing\n"
        "rule wear:\n  when signals starts -> (every ship)'s hull {} 1\nalways afloat:\n  no ship whose hull is 0",
        ("-=", "+="),
    ),
    "the test of a stage": (
        "rule-gap",
        "value pace (day: whole number): whole number\nrule wind:\n  pace = 1 if day {} 1\n"
        "sequence:\n  sailing\n  if pace(turn number) > 0: signals",
        (">", ">="),
    ),
    "a scenario's rule": (
        "rule-gap",
        DAWN + "  rule spoils:\n    when turn ends -> share(turn number - {})",
        ("3", "4"),
    ),
    "the end of a scenario": (
        "rule-gap",
        DAWN + "  rule spoils:\n    when game ends -> share(turn number - {})",
        ("3", "2"),
    ),
    "the start of a scenario": (
        "rule-gap",
        DAWN + "  rule spoils:\n    when game starts:\n      roll luck = d6\n      share(luck - {})",
        ("6", "7"),
    ),
    "an arrival": (
        "broken-property",
        DAWN + "  on turn 2 blue gains ship with hull = {}\nalways afloat:\n  no ship whose hull is 0",
        ("0", "1"),
    ),
    "a fact's formula": (
        "rule-gap",
        DAWN + "  replace fact depth = 6 / (ship's hull + {})\nfact depth (ship: ship): number\n"
        "rule shoals:\n  forbid hail if depth(ship) < 1",
        ("0", "1"),
    ),
    "a reaction": (
        "rule-gap",
        ROUNDS + "action loot (ship: ship):\n  during signals\n  share(ship's hull)\n"
        "rule wrecks:\n  forbid loot if ship's hull is 0{}\n"
        "rule greed:\n  when hail -> ship may react with loot(ship)",
        (" and current phase is signals", ""),
    ),
    "a result": (
        "rule-gap",
        "event muster (ship: ship):\n  gives hands: 0..9 = 1\n  if ship's hull > 2 -> hands {} 1\n"
        "rule pay:\n  when hail:\n    let crew = muster(ship)\n    share(crew)",
        ("-=", "+="),
    ),
    "a set of pieces": (
        "rule-gap",
        "action raid (group: several ships):\n  share(count(group) - {})",
        ("2", "0"),
    ),
    "repeats": (
        "rule-gap",
        "rule refit:\n  when hail:\n    ship's guns = (2 mortars, carronade)\n    ship's guns -= mortar\n"
        "    share(count(ship's guns) - {})",
        ("2", "3"),
    ),
    "a modifier on each die": (
        "rule-gap",
        "rule luck:\n  when hail:\n    roll throw = 2d6, each - {}\n    share(total(throw))",
        ("1", "7"),
    ),
    "the top of a pile": (
        "broken-property",
        DECK + "always thrift:\n  count(every chart that is spent) <= 1\n"
        "rule plot:\n  when hail if no chart that is spent:\n    for each chart in top({}, every chart) -> chart spent",
        ("2", "1"),
    ),
    "a count of one": (
        "broken-property",
        "always one wreck:\n  count(every ship whose hull is 0) <= 1\n"
        "rule scuttle:\n  when hail if count(every ship whose hull is 0) {} 1 -> ship's hull = 0",
        ("<=", "<"),
    ),
    "a ban on lists": (
        "rule-gap",
        "rule purse:\n  forbid army list if 6 / (count(every ship whose side is side) + {}) < 4",
        ("0", "1"),
    ),
}


def findings(rules):
    return compiled(f"{WORLD}{rules}\n").contradictions()


def pasted(rules, finding):
    source = f"{WORLD}{rules}\n{finding.example}\n"
    return [each.diagnostic.code for each in compiled(source).test(games=0).findings]


@pytest.mark.parametrize("name", PAIRS)
def test_a_fault_is_shown_and_its_mending_is_proved(name):
    code, rules, (faulty, sound) = PAIRS[name]
    (found,) = findings(rules.format(faulty))
    assert found.diagnostic.code == code
    assert "# now work out" in found.example or pasted(rules.format(faulty), found) == [code]
    assert [each.diagnostic.message for each in findings(rules.format(sound))] == []


@pytest.mark.parametrize(
    ("rules", "codes"),
    [
        (DAWN + "  rule late:\n    forbid hail if turn number is 3", []),
        (DAWN + "  rule late:\n    forbid hail if turn number is 4", ["dead-rule"]),
        (DAWN + "  sides: red\n  rule alone:\n    forbid hail if blue is in play", ["dead-rule"]),
        (ROUNDS + "rule truce overrides sequence of play:\n  allow hail if ship's hull is 0", []),
        ("value calm = no\nrule lull:\n  calm = yes if turn number is 2\nsequence:\n  sailing\n  if calm: signals", []),
    ],
)
def test_a_rule_is_dead_only_if_no_scenario_or_stage_has_a_use_for_it(rules, codes):
    assert [each.diagnostic.code for each in findings(rules)] == codes


@pytest.mark.parametrize(
    ("rules", "codes"),
    [
        ("rule no skipping:\n  forbid end turn", ["locked-clock"]),
        (ROUNDS + DAWN + "  rule vigil:\n    forbid end phase if current phase is signals", ["locked-clock"]),
        (ROUNDS + "rule vigil:\n  forbid end phase\n  when hail -> end phase", []),
        ("rule vigil:\n  forbid end turn if some ship whose hull is 0\n  when hail -> ship's hull += 1", []),
    ],
)
def test_a_ban_that_locks_the_clock(rules, codes):
    found = findings(rules)
    assert [each.diagnostic.code for each in found] == codes
    assert all(pasted(rules, each) == ["failed-example"] for each in found)


def test_an_action_that_leaves_nothing_to_do():
    rules = """
        ruleset "Watches"
        kind ship:
          hailed: yes or no = no, reset each turn
          listening: yes or no = yes
        action hail (ship: ship):
          ship hailed
          (every ship) not listening
        rule silence:
          forbid hail if ship is hailed{}
          forbid end turn if some ship that is not hailed
        """
    (found,) = compiled(dedent(rules).format(" or ship is not listening")).contradictions()
    assert found.diagnostic.code == "no-option"
    assert found.example.count("given") == 2
    assert compiled(dedent(rules).format("")).contradictions() == ()


def test_a_ban_that_a_secret_decides_gets_a_note_and_does_not_fail(tmp_path):
    rules = """
        action ram (ship: ship, target: ship)
        rule fog:
          hide hull of ship from side that is not ship's side
        rule prudence:
          forbid ram if target's hull > 3
        rule leaks:
          forbid ram if ship's hull is 0
        """
    (path := tmp_path / "game.rules").write_text(WORLD + dedent(rules))
    result = CliRunner().invoke(ruledsl, ["check", str(path)])
    assert (result.exit_code, result.stdout) == (0, f"{path}: no findings, 1 note\n")
    (entry,) = json.loads(CliRunner().invoke(ruledsl, ["check", str(path), "--json"]).stdout)["rulesets"]
    (note,) = entry["diagnostics"]
    assert (note["code"], note["severity"]) == ("secret-ban", "warning")
    assert "`prudence` forbids `ram`" in note["message"]


@pytest.mark.parametrize(
    ("lines", "codes"),
    [
        ("must ram", ["secret-duty"]),
        ("must ram if target's hull > 0", ["secret-duty"]),
        ("must ram unless target is dived", []),
        ("must ram\n  forbid ram if target is dived or target's hull is 0", []),
        ("must ram if target is in consorts(ship)", []),
    ],
)
def test_a_duty_that_a_hidden_piece_can_meet_gets_a_note(lines, codes):
    made = compiled(f"""
ruleset "Dives"
sides: red, blue
kind ship:
  side: side
  hull: 0..3 = 3
  dived: yes or no
value consorts (ship: ship) = every ship called other whose side is ship's side
action ram (ship: ship, target: ship)
rule fog:
  hide ship from side that is not ship's side if ship is dived
rule boldness:
  {lines}
""")
    assert [each.code for each in secret_bans(made.program, made.ruleset.places["fog"])] == codes


@pytest.mark.parametrize(("limit", "count"), [("once per turn", 1), ("once per turn for ship", 0)])
def test_a_limit_that_another_player_can_spend_unseen_gets_a_note(limit, count):
    rules = f"action mend (ship: ship):\n  {limit}\n  ship's hull += 1\n"
    made = compiled(WORLD + rules + "rule fog:\n  hide hull of ship from side that is not ship's side\n")
    notes = [each.message for each in secret_bans(made.program, made.first_line)]
    assert notes == ["Another player can use up a limit of `mend` unseen."] * count
