"""`ruledsl test` plays each scenario to its end, and says why a game cannot go on."""

import json
from pathlib import Path

import pytest

from ruledsl.testing.findings import finding_of
from ruledsl.testing.locks import search_locks
from ruledsl.testing.moves import Tally
from ruledsl.testing.scenarios import play_scenario
from tests.support import compiled

DATA = Path(__file__).with_name("data")
FLEETS = """ruleset "Fleets"
sides: red, blue
kind ship:
  side: side
  knots: 0..9 = 0
sequence:
  for each side: sailing
action sail (ship: ship):
  once per turn for ship
  ship's knots += 1
"""
FORCES = "  red has ship called tern, ship\n  blue has ship called gull\n"


def scenario(*lines):
    return 'scenario "Dawn":\n' + FORCES + "".join(f"  {line}\n" for line in lines)


def played(source, games=3):
    """How the games of the first scenario ended, and what was found in them."""
    made, tally = compiled(source), Tally()
    outcomes = play_scenario(made.harness, made.ruleset.scenarios[0], tally, games, 0, lambda _: None, patience=400)
    return outcomes, [finding_of(made.harness, each, made.first_line) for each in tally.faults.values()]


def locks(source):
    made, tally = compiled(source), Tally()
    search_locks(made.harness, tally, 20, 0)
    return [finding_of(made.harness, each, made.first_line) for each in tally.faults.values()]


def steps(finding):
    return [line.strip() for line in finding.example.splitlines()[1:]]


def pasted(source, finding):
    return [each.diagnostic for each in compiled(f"{source}\n{finding.example}\n").test(games=0).findings]


def test_an_example_starts_a_scenario_with_its_dice_and_answers():
    source = FLEETS + scenario(
        "rule squall:",
        "  when game starts:",
        "    roll wind = d6",
        "    red chooses ship whose side is red -> ship's knots += wind",
    )
    examples = """
example "Chosen":
  given scenario "Dawn" rolling 4 answering tern
  expect tern's knots is 4 and active side is red
  given blue
  given turn 3
  do sail(gull)
  expect gull's knots is 1 and turn number is 3
example "Unanswered":
  given scenario "Dawn"
"""
    (finding,) = compiled(source + examples).test(games=0).findings
    assert finding.diagnostic.message.startswith('In "Unanswered": The action stops to ask')


def test_the_summary_says_how_the_games_ended(command):
    source = FLEETS + scenario("lasts 2 turns", "rule the tide:", "  when game ends -> blue wins")
    Path("game.rules").write_text(source + 'scenario "Calm":\n  lasts 1 turn\n', encoding="utf-8")
    status, said = command("test", "game.rules", "--games", "2")
    assert status == 0
    assert '"Dawn": 2 whole games, 2 won by blue.\n  "Calm": 2 whole games, 2 drawn.\n  Every rule fired.' in said


def test_a_property_that_fails_late_in_a_game_is_shrunk_to_the_moves_that_matter():
    source = FLEETS + "always slow:\n  no ship whose side is blue and whose knots > 5\n" + scenario("lasts 12 turns")
    outcomes, (finding,) = played(source, 1)
    assert (outcomes.games, outcomes.failed) == (1, 1)
    assert [line for line in steps(finding) if "end phase" not in line] == [
        'given scenario "Dawn"',
        *["do sail(gull)"] * 6,
    ]
    assert [each.code for each in pasted(source, finding)] == ["broken-property"]


def test_a_rule_error_keeps_the_dice_and_answers_that_lead_to_it():
    rules = """
action fire (ship: ship, target: ship):
  once per phase for ship
  roll shot = d6
  ship's knots = 6 / (6 - shot) rounded down
rule watch:
  forbid fire if target's side is ship's side or ship's side is active side
  when sail:
    for each ship called foe whose side is not ship's side -> foe's side may react with fire(foe, ship)
"""
    source = FLEETS + rules + scenario("lasts 9 turns")
    _, (finding,) = played(source)
    assert steps(finding)[-1].endswith(("rolling 6 answering fire", "rolling 6 answering pass, fire"))
    assert len(steps(finding)) <= 3
    assert [each.code for each in pasted(source, finding)] == ["rule-gap"]


def test_a_position_with_no_option_is_reported():
    rules = "rule all sail:\n  forbid end phase if some ship whose side is active side and whose knots < turn number\n"
    source = FLEETS + rules + "rule fast enough:\n  forbid sail if ship's knots >= 2\n" + scenario("lasts 5 turns")
    _, (finding,) = played(source, 1)
    assert finding.diagnostic.code == "no-option"
    assert finding.diagnostic.span.text == "all sail"
    assert steps(finding).count("do sail(gull)") == 2
    assert [each.message.partition(": ")[2] for each in pasted(source, finding)] == [
        "The action is refused by `all sail`."
    ]


def test_a_ban_that_locks_the_clock_is_reported_although_players_can_go_on():
    rules = "action drift (ship: ship, by: 0..):\n  ship's knots += by\n"
    rules += "rule doldrums:\n  forbid end phase if turn number is 2\n"
    _, (finding,) = played(FLEETS + rules + scenario("lasts 5 turns"), 1)
    assert finding.diagnostic.code == "locked-clock"
    assert steps(finding) == ['given scenario "Dawn"', *["do end phase"] * 3]


@pytest.mark.parametrize(
    ("rules", "why"),
    [
        ("", "no rule says who wins"),
        ("rule race:\n  when sail if ship's knots > 2 -> ship's side wins\n", "never gets past"),
    ],
)
def test_a_game_that_cannot_end_is_reported(rules, why):
    _, (finding,) = played(FLEETS.replace("0..9", "0..2") + rules + scenario(), 1)
    assert finding.diagnostic.code == "endless-game"
    assert why in finding.diagnostic.message


def test_a_stage_that_repeats_for_ever_is_reported():
    source = FLEETS.replace("for each side:", "sides alternate until some ship whose knots > 3:")
    _, (finding,) = played(source + scenario("lasts 2 turns"), 1)
    assert finding.diagnostic.code == "endless-game"


@pytest.mark.parametrize(
    "rules",
    [
        "when turn ends if turn number is 5000 -> red wins",
        "when turn ends if turn number * 2 > 9999 -> red wins",
        "when turn ends:\n    roll luck = 2d200\n    if luck is 400 -> red wins",
    ],
)
def test_a_long_game_is_not_called_endless(rules):
    outcomes, found = played(f"{FLEETS}rule at last:\n  {rules}\n{scenario()}", 1)
    assert (outcomes.unfinished, found) == (1, [])


def test_a_fact_that_is_left_to_be_asked_is_a_warning(command):
    source = FLEETS + "fact fair wind (ship: ship): yes or no\nrule becalmed:\n  forbid sail unless fair wind(ship)\n"
    Path("asked.rules").write_text(source + scenario("lasts 2 turns"), encoding="utf-8")
    status, said = command("test", "asked.rules", "--games", "2", "--json")
    (warning,) = json.loads(said[said.index("{") :])["rulesets"][0]["diagnostics"]
    assert (status, warning["code"], warning["severity"]) == (0, "asked-fact", "warning")
    assert "given fair wind = yes\n  do sail(" in warning["example"]
    assert played(source + scenario("lasts 2 turns", "replace fact fair wind = yes"))[1] == []


def test_a_deadlock_is_found_with_no_scenario():
    source = (DATA / "deadlock.rules").read_text(encoding="utf-8")
    (finding,) = compiled(source).test(games=10).findings
    assert finding.diagnostic.code == "no-option"
    assert [line.partition("(")[0] for line in steps(finding) if line.startswith("do")] == [
        "do activate",
        "do end turn",
    ]
    assert "is refused by `everyone acts`" in pasted(source, finding)[0].message


def test_a_ban_on_skipping_is_found_to_lock_the_clock():
    (finding,) = locks((DATA / "no_skipping.rules").read_text(encoding="utf-8"))
    assert finding.diagnostic.code == "locked-clock"
    assert "seats already" in finding.diagnostic.hint


@pytest.mark.parametrize(
    "rules",
    [
        "action rest (unit: unit):\n  unit rested\nrule r:\n  forbid end turn if some unit is not rested",
        "action rest (unit: unit, spot: point):\n  unit rested\nrule r:\n  forbid end turn if some unit is not rested",
        "action rest (unit: unit):\n  roll nap = d20\n  if nap is 20 -> unit rested\n"
        "rule r:\n  must rest if unit is not rested",
        "action wait\nrule r:\n  forbid end turn if some unit whose price > 1",
        "fact agreed: yes or no\nrule r:\n  forbid end turn unless agreed",
        "action resign:\n  nobody wins\nrule r:\n  forbid end turn",
    ],
)
def test_a_ban_that_can_be_got_past_or_is_about_the_set_up_is_no_lock(rules):
    assert locks(f'ruleset "Camp"\nkind unit:\n  rested: yes or no\n  price: 0..3\n{rules}\n') == []


def test_turns_with_no_phase_are_a_fault_only_if_no_scenario_ends_them():
    source = FLEETS.replace("for each side:", "sides alternate until no ship whose knots < 1:")
    source += "rule all sail:\n  must sail if ship's knots < 1\n"
    assert compiled(source + scenario("lasts 2 turns")).test(games=3).findings == ()
    assert [each.diagnostic.code for each in played(source + scenario(), 1)[1]] == ["rule-cascade"]
