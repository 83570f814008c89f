"""Sets as arguments, totals, results of events, reactions, piles, and what can be done to dice."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

import ruledsl
from tests.support import compiled, resolver

RULES = """
ruleset "Forms"
sides: red, blue
measure ton, with fractions
sequence:
  for each side: sailing, gunnery

kind ship:
  side: side
  guns: 0..9 = 2
  hull: 0..99 = 20
  holed: yes or no
  crack crew: yes or no
  shot: 0..1 = 1
  room: 0..3 tons = 3 tons
  speed = 4
ordered kind chart:
  seen by: any of side

value weight = total(ship's guns * 2 + 1 for each ship whose side is red)
value armed = every ship whose side is red is such that ship's guns * 2 > 3 or ship is holed
rule lamed:
  ship's speed -= 1 if ship is holed
value marked = count(every ship that is one of (holed, crack crew))
value pile = every chart

action broadside (ships: several ships, target: ship):
  once per turn for each of ships
  target's hull -= total(ships' guns)
rule holed ships:
  forbid any action by ship if ship is holed
rule crack crews overrides holed ships:
  allow any action by ship if ship is crack crew

event volley (ship: ship):
  gives hits: 0..3
  repeat ship's guns times:
    roll score = d6
    if score >= 4 -> hits += 1
    if score is 1 -> hits = 0
action fire (ship: ship, target: ship):
  during gunnery
  costs 1 from ship's shot
  let hits = volley(ship)
  target's hull -= hits
action salvo (ship: ship, target: ship):
  target's hull -= volley(ship)
  target's hull -= volley(ship)
action sail (ship: ship):
  for each ship called watcher whose side is not ship's side -> watcher may react with fire(watcher, ship)

action aim (target: ship):
  roll shots = 2d6, each + 2
  target's hull -= count(shots <= 3) * 10 + lowest(shots)
action correct (target: ship):
  roll shots = 3d6, reroll 1 die < 4, each - 1, keep > 1
  target's hull -= total(shots)
action duel (target: ship):
  roll own = 2d4, each + 1, sort
  roll other = 2d4, sort
  target's hull -= count(own > other)
action load (ship: ship):
  costs 2.5 tons from ship's room

action mix:
  shuffle pile
action peek (side: side):
  for each chart in top(3, pile) -> chart's seen by += side
action cut:
  put top(pile) at the bottom
action raise (chart: chart):
  put chart on top
value order = top(9, pile)
rule face down:
  hide chart from side unless chart's seen by is side
"""


@cache
def forms():
    return resolver(RULES)


def game_of(seed=1, **ships):
    pieces = {id: {"kind": "ship", "side": "blue" if id == "foe" else "red"} | own for id, own in ships.items()}
    game = forms().Game.from_dict({"pieces": pieces | {id: {"kind": "chart"} for id in "wxyz"}}, seed)
    return game, *map(game.piece, ships)


def test_a_total_ranges_over_any_formula():
    assert game_of(a={}, b={"guns": 5}, foe={})[0].weight() == 5 + 11


@pytest.mark.parametrize(("other", "armed", "marked"), [({}, False, 1), ({"holed": True}, True, 2)])
def test_any_test_can_be_put_to_every_piece(other, armed, marked):
    game, *_ = game_of(a={"crack crew": True}, b={"guns": 1} | other, foe={"guns": 0})
    assert (game.armed(), game.marked()) == (armed, marked)


def test_a_rule_about_a_derived_attribute_can_call_the_piece_by_its_kind():
    game, a, b = game_of(a={}, b={"holed": True})
    assert (game.speed(a), game.speed(b)) == (4, 3)


def test_a_limit_counts_for_each_of_a_set():
    game, a, b, c, foe = game_of(a={}, b={"guns": 3}, c={}, foe={})
    assert game.broadside([a, b], foe).status == "done" and foe.hull == 15
    assert game.broadside([c, b], foe).status == "refused"
    assert game.resolve({"action": "broadside", "args": {"ships": ["c"], "target": "foe"}})["status"] == "done"
    assert forms().Game.replay(game.log()).to_dict() == game.to_dict()


def test_bans_on_who_acts_are_weighed_for_each_of_a_set():
    game, a, b, c, foe = game_of(a={}, b={"holed": True}, c={"holed": True, "crack crew": True}, foe={})
    reasons = game.broadside([a, b, c, foe], foe).reasons
    assert {each.rule: each.about for each in reasons} == {"holed ships": (b,), "sequence of play": (foe,)}
    assert game.broadside([a, c], foe).status == "done"


@pytest.mark.parametrize("ships", [[], ["a", "a"]])
def test_a_set_has_one_piece_or_more_each_once(ships):
    game, *_ = game_of(a={}, foe={})
    with pytest.raises(forms().InputError, match="'ships' takes one piece or more, each once"):
        game.resolve({"action": "broadside", "args": {"ships": ships, "target": "foe"}})


@pytest.mark.parametrize(("dice", "hull"), [([4, 5, 6, 6, 2], 17), ([4, 5, 1, 2, 6], 19)])
def test_an_event_gives_its_result_within_its_range(dice, hull):
    game, a, foe = game_of(a={"guns": 5}, foe={})
    game.end_phase()
    game.fire(a, foe, dice=dice)
    assert foe.hull == hull


def test_a_change_can_take_the_result_of_an_event():
    game, a, foe = game_of(a={}, foe={})
    game.salvo(a, foe, dice=[4, 5, 2, 6])
    assert foe.hull == 20 - 2 - 1


@pytest.mark.parametrize(("step", "codes"), [("nothing", []), ("ship's berth = 1", ["broken-property"])])
def test_what_was_and_is_absent_is_unchanged(step, codes):
    text = f"""
        ruleset "Berths"
        kind ship:
          berth: optional 1..3
        action wait (ship: ship):
          {step}
        always stays:
          after wait:
            ship's berth is before(ship's berth)
        example "At sea":
          given tern: ship
          do wait(tern)
    """
    assert [each.diagnostic.code for each in compiled(text).test(games=0).findings] == codes


def test_a_reaction_is_out_of_turn_but_pays_and_is_offered_only_if_allowed():
    game, a, foe = game_of(a={}, foe={})
    question = game.sail(a).question
    assert (question.chooser, question.options) == (foe, ("fire", "pass"))
    assert game.sail(a, answers=["pass"]).effects == []
    game.sail(a, answers=["fire"], dice=[4, 4])
    assert (a.hull, foe.shot) == (18, 0)
    assert game.sail(a).status == "done"


@pytest.mark.parametrize("dice", [[1, 5], [5, 1]])
def test_a_modifier_goes_on_each_die(dice):
    game, a = game_of(a={})
    game.aim(a, dice=dice)
    assert a.hull == 20 - 10 - 3


@pytest.mark.parametrize(("dice", "harm"), [([4, 5, 6], 3 + 4 + 5), ([3, 1, 6, 5], 2 + 4 + 5)])
def test_one_failed_die_is_rolled_again_and_none_if_none_fails(dice, harm):
    game, a = game_of(a={})
    assert game.correct(a, dice=dice).status == "done" and a.hull == 20 - harm


def test_a_bay_of_three_tons_takes_one_load_of_two_and_a_half():
    game, a = game_of(a={})
    assert (game.load(a).status, a.room, game.load(a).status) == ("done", Fraction(1, 2), "refused")


def order(game):
    return "".join(each.id for each in game.order())


def test_a_pile_keeps_its_order():
    (game,) = game_of()
    game.cut()
    game.raise_(game.piece("y"))
    assert order(game) == "yxzw" == order(forms().Game.from_dict(game.to_dict()))


def test_every_order_comes_from_just_one_roll_of_a_shuffle():
    (game,) = game_of()
    orders = set()
    for dice in product(range(1, 5), range(1, 4), range(1, 3)):
        game.mix(dice=dice)
        orders.add(order(game))
        game.undo()
    assert len(orders) == 24


def test_looking_at_the_top_three_shows_them_to_one_player_and_leaves_the_order():
    (game,) = game_of(seed=5)
    assert game.mix().view("red")["rolls"] == []
    before = order(game)
    game.peek("red")
    assert order(game) == before and game.view("blue")["pieces"] == {}
    assert game.view("red")["pieces"] == {id: {"kind": "chart", "seen by": ["red"]} for id in before[:3]}


def harm_of_fire(dice):
    hits = 0
    for face in dice:
        hits = 0 if face == 1 else min(hits + (face >= 4), 3)
    return hits


def harm_of_correct(dice):
    pool = sorted(dice[:3])
    pool = [dice[3], *pool[1:]] if pool[0] < 4 else pool
    return sum(face - 1 for face in pool if face > 2)


def harm_of_duel(dice):
    return sum(own + 1 > other for own, other in zip(sorted(dice[:2]), sorted(dice[2:]), strict=True))


@pytest.mark.parametrize(
    ("action", "sides", "count", "harm"),
    [
        ("fire(a, foe)", 6, 4, harm_of_fire),
        ("aim(foe)", 6, 2, lambda dice: dice.count(1) * 10 + min(dice) + 2),
        ("correct(foe)", 6, 4, harm_of_correct),
        ("duel(foe)", 4, 4, harm_of_duel),
    ],
)
def test_the_odds_are_those_of_listing_every_roll(action, sides, count, harm):
    given = ["a: ship with side = red, guns = 4", "foe: ship with side = red, hull = 50", "gunnery"]
    (odds,) = ruledsl.compile_text(RULES).odds(action, given=given, show="50 - foe's hull")
    rolls = Counter(map(harm, product(range(1, sides + 1), repeat=count)))
    assert dict(odds.chances) == {harm: Fraction(ways, sides**count) for harm, ways in rolls.items()}
