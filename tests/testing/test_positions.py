"""Generated positions and moves under sequences, in scenarios and with forces are what their examples say they are."""

import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ruledsl import api, strategies
from ruledsl.testing.example_source import example_source
from ruledsl.testing.examples import positions_in
from ruledsl.testing.findings import finding_of
from ruledsl.testing.focus import focus_on
from ruledsl.testing.games import play_games
from ruledsl.testing.moves import Mover, Tally
from ruledsl.testing.positions import draw_position
from ruledsl.testing.referee import Referee
from ruledsl.testing.strategies import Drawer
from tests.support import compiled

SEA = """ruleset "Sea"
sides: red, blue, green
profile gun:
  weight: 1..3
profiles of gun:
  |        | weight |
  | swivel | 1      |
  | Mk. II | 3      |
kind ship:
  side: side
  guns: several guns
  traits: any of swift, stout (1..3)
  hull: 0..6 = 3
ordered kind card:
  holder: optional side
value leader = first(every ship whose hull > 3)'s side
fact clear (ship: ship): yes or no
sequence:
  once, for red: muster
  each turn:
    all sides at once: orders
    for each side from leader: sailing
    for blue: orders
event volley (ship: ship):
  gives hits: 0..9
  roll shots = (count(ship's guns)) d6
  hits = count(shots > ship's stout)
action engage (ships: several ships, target: ship):
  during sailing
  for each ship in ships:
    let hits = volley(ship)
    target's hull -= hits
  target's side may react with refit(target)
action refit (ship: ship):
  during orders, muster
  ship's guns += swivel
  ship's side chooses card whose holder is none -> put card at the bottom
rule fog:
  forbid engage unless clear(target)
scenario "Dawn":
  sides: red, blue
  lasts 3 turns
  red has ship called tern, ship
  blue has ship called gull
  place 3 cards
  replace fact clear = ship's hull > 1
  rule the deal:
    when game starts -> shuffle (every card)
  rule shallows:
    forbid refit if ship's hull is 5 and turn number is 3
"""


def without_names(state):
    """An example gives its pieces other ids."""
    text = repr({part: state.get(part) for part in ("pieces", "clock", "scenario", "sequence")})
    ids = {repr(id): str(at) for at, id in enumerate(state["order"])}
    return re.sub("|".join(map(re.escape, ids)) or "^$", lambda found: ids[found[0]], text)


def test_each_game_can_be_pasted_as_an_example_that_ends_in_the_same_position():
    made, random, games, sources = compiled(SEA), Random(0), [], []
    for number, name in enumerate(("engage", "refit", "end phase") * 12):
        drawer = Drawer(random.randrange, made.ruleset, focus_on(made.ruleset, action := made.ruleset.events[name]))
        drawer.choose_setting()
        position = draw_position(made.harness, drawer)
        mover = Mover(Referee(made.harness, position.game(position.settings)), drawer, Tally())
        mover.move(action, mover.drawn(action))
        games.append(mover.referee.game.to_dict())
        sources.append(example_source(made.ruleset, f"Game {number}", [*position.steps(), *mover.steps]))
    written = "\n".join(sources)
    again = compiled(f"{SEA}{written}\n")
    for example, game, source in zip(again.ruleset.examples, games, sources, strict=True):
        states, run = positions_in(again.harness, example)
        assert not run.failure, source
        assert without_names(states[-1]) == without_names(game), source
    for form in (
        "given scenario",
        "given muster",
        "do engage((",
        "swivel, swivel",
        "stout = ",
        "pass",
    ):
        assert form in written
    assert not any("green" in each for each in sources if "given scenario" in each)


def test_the_rules_of_a_scenario_are_reached_and_its_faults_shrunk():
    source = (
        SEA
        + "  rule the reef:\n    when refit if ship's hull is 6 -> ship's hull = 1 / (ship's hull - 6) rounded down\n"
    )
    made, tally = compiled(source), Tally()
    play_games(made.harness, made.ruleset.events["refit"], tally, 20, 0)
    assert "shallows" in tally.fired
    (finding,) = (finding_of(made.harness, each, made.first_line) for each in tally.faults.values())
    assert finding.example.splitlines()[1] == '  given scenario "Dawn"'
    assert [e.diagnostic.code for e in compiled(f"{source}{finding.example}\n").test(games=0).findings] == ["rule-gap"]


@pytest.fixture(scope="module")
def rules():
    return api.Rules(compiled(SEA), ())


@settings(max_examples=20, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_a_hosts_strategies_give_positions_and_requests_that_the_resolver_takes(rules, data):
    state = data.draw(strategies.positions(rules, action="engage"))
    request = data.draw(strategies.requests(rules, state))
    assert rules.load().Game.from_dict(state).resolve(request)["status"] in ("done", "refused")
