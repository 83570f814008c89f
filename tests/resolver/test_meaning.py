"""Rules whose meaning is easily lost between the checker and the generated code. Results follow docs/language.md."""

import pytest

from tests.support import compiled, resolver


def game(rules, **pieces):
    """A piece is given as its kind, or as its kind and attributes."""
    records = {
        id: {"kind": each} if isinstance(each, str) else {"kind": each[0], **each[1]} for id, each in pieces.items()
    }
    return resolver(f'ruleset "Meaning"\n{rules}').Game.from_dict({"pieces": records})


def changes(played, action, dice=None, answers=(), **arguments):
    request = {"action": action, "args": arguments, "answers": list(answers)} | ({"dice": dice} if dice else {})
    result = played.resolve(request)
    assert result["status"] == "done", result
    return {(effect["piece"], effect["attribute"]): effect["to"] for effect in result["effects"]}


def refusals(played, action, **arguments):
    return [reason["rule"] for reason in played.resolve({"action": action, "args": arguments}).get("reasons", ())]


UNITS = """
abstract kind unit:
  strength: 0..6 = 4
  foe: optional unit
kind truck is a unit:
  passengers = every squad whose ride is this
  loaded: yes or no
kind squad is a unit:
  ride: optional truck
value cover (place: optional truck) = 0
"""


@pytest.mark.parametrize(
    "test",
    [
        "count(target's passengers) is 0",
        "total(target's passengers' strength) < 1",
        "cover(target) < 3",
        "target's loaded is (target's strength > 5)",
    ],
)
def test_a_test_that_holds_without_a_kind_does_not_show_that_kind(test):
    rules = f"{UNITS}action shoot (target: unit):\n  if {test} -> target's strength -= 1"
    assert changes(game(rules, s="squad"), "shoot", target="s") == {("s", "strength"): 3}


def test_a_kind_that_was_tested_does_not_bind_the_next_piece_in_that_place():
    rules = f"""{UNITS}
action switch (firer: unit, other: unit):
  if firer's foe is a truck:
    firer's foe = other
    firer's foe's strength -= 1
"""
    played = game(rules, a=("squad", {"foe": "t"}), t="truck", s="squad")
    assert changes(played, "switch", firer="a", other="s") == {("a", "foe"): "s", ("s", "strength"): 3}


def test_a_name_for_what_has_gone_since_it_was_tested_is_absent():
    rules = f"""{UNITS}
action snipe (firer: unit):
  if firer's foe is not none:
    remove firer's foe
    let successor = firer's foe
    successor's strength = 0
    firer's strength = 1
"""
    found = changes(game(rules, a=("squad", {"foe": "b"}), b="squad"), "snipe", firer="a")
    assert found == {("a", "foe"): None, ("b", "in play"): False, ("a", "strength"): 1}


def test_a_name_for_what_was_tested_can_be_passed_on():
    rules = f"""{UNITS}
event wound (victim: unit):
  victim's strength -= 1
action snipe (firer: unit):
  if firer's foe is not none:
    let victim = firer's foe
    wound(victim)
"""
    assert changes(game(rules, a=("squad", {"foe": "b"}), b="squad"), "snipe", firer="a") == {("b", "strength"): 3}


def test_otherwise_leaves_the_other_kinds():
    rules = f"""{UNITS}
event wound (victim: squad):
  victim's strength -= 1
action shoot (target: unit):
  if target is a truck -> target loaded
  otherwise -> wound(target)
"""
    assert changes(game(rules, s="squad"), "shoot", target="s") == {("s", "strength"): 3}


@pytest.mark.parametrize(("face", "expected"), [(1, {}), (6, {("s", "wound"): "maim"})])
def test_an_empty_cell_is_none(face, expected):
    rules = """
enumeration harm: graze, maim
kind squad:
  wound: optional harm
table injury by score: optional harm
  | 1..3 |      |
  | 4..6 | maim |
action shoot (target: squad):
  roll score = d6
  let result = injury(score)
  if result is not none -> target's wound = result
"""
    assert changes(game(rules, s="squad"), "shoot", [face], target="s") == expected


def test_otherwise_covers_a_kind_of_another_family():
    rules = """
kind squad
kind bunker:
  cracked: yes or no
table to hit by target
  | squad     | 4 |
  | otherwise | 2 |
action shoot (target: squad or bunker):
  roll die = d6
  if die >= to hit(target) -> target cracked
"""
    assert changes(game(rules, b="bunker"), "shoot", [2], target="b") == {("b", "cracked"): True}


def test_a_ban_on_any_action_does_not_see_its_other_arguments():
    rules = """
kind unit:
  morale: 0..6 = 1
value threshold = 3
action bid (who: unit, threshold: 0..6)
rule shaken:
  forbid any action by unit if unit's morale < threshold
"""
    assert refusals(game(rules, u="unit"), "bid", who="u", threshold=0) == ["shaken"]


@pytest.mark.parametrize("signature", ["(enemy: unit, goal: unit)", "(goal: unit, enemy: unit)"])
@pytest.mark.parametrize(
    "lines",
    [
        "forbid any action by unit if some unit called enemy that is not unit is armed",
        "forbid any action by unit for each unit called enemy that is not unit\n"
        "rule unarmed overrides engaged:\n  allow any action by unit unless enemy is armed",
    ],
)
def test_a_ban_on_any_action_may_use_the_name_of_an_argument(signature, lines):
    rules = f"kind unit:\n  armed: yes or no\naction charge {signature}\nrule engaged:\n  {lines}"
    played = game(rules, a="unit", b=("unit", {"armed": True}))
    assert refusals(played, "charge", enemy="a", goal="a") == ["engaged"]
    assert refusals(played, "charge", enemy="b", goal="b") == []
    assert "(own)" not in compiled(f'ruleset "Meaning"\n{rules}').markdown


def test_an_exception_names_the_arguments_of_its_own_action():
    rules = """
kind unit:
  wounded: yes or no
action carry (bearer: unit, load: unit)
rule heads down:
  forbid any action by unit
rule stretcher overrides heads down:
  allow carry if load is wounded and unit is not wounded
"""
    played = game(rules, a="unit", b=("unit", {"wounded": True}))
    assert refusals(played, "carry", bearer="a", load="b") == []
    assert refusals(played, "carry", bearer="b", load="a") == ["heads down"]


def test_a_range_is_passed_along_a_chain_of_exceptions():
    rules = """
kind unit:
  lit: yes or no
action move (mover: unit)
rule zone:
  forbid move for each unit called enemy that is not mover
rule scouts overrides zone:
  allow move
rule night overrides scouts:
  cancel
rule flares overrides night:
  cancel if enemy is lit
"""
    played = game(rules, a="unit", b=("unit", {"lit": True}))
    assert (refusals(played, "move", mover="a"), refusals(played, "move", mover="b")) == ([], ["zone"])


@pytest.mark.parametrize("parent", ["building", "house"])
@pytest.mark.parametrize(("amount", "expected"), [(1, {("b", "hits"): 7}), (-2, {})])
def test_a_counter_is_lowered_within_its_own_track_and_never_raised(parent, amount, expected):
    rules = f"""
abstract kind building
kind house is a building
kind bunker is a {parent}
house: reserve 2 hits; hit 3 -> nothing
bunker: reserve 9 hits; hit 10 -> nothing
action repair (target: building, amount: -3..3):
  target's hits -= amount
"""
    assert changes(game(rules, b=("bunker", {"hits": 8})), "repair", target="b", amount=amount) == expected


@pytest.mark.parametrize(("declared", "type", "expected"), [("0..6 = 5 + 4", "0..10", 6), ("2..6 = 5 - 4", "0..10", 2)])
def test_a_fixed_value_keeps_to_its_range_wherever_it_is_used(declared, type, expected):
    played = game(f"value full: {declared}\nkind squad:\n  strength: {type} = full", s="squad")
    assert (played.piece("s").strength, played.full()) == (expected, expected)


RANGED = """
kind squad:
  position: point
table to hit by range
  | ..6"    | 3 |
  | 6"..12" | 7 |
action fire (firer: squad, target: squad)
rule hopeless:
  forbid fire if to hit(distance(firer, target)) > 6
"""
OUT_OF_RANGE = 'rule out of range:\n  forbid fire if distance(firer, target) > 12"'
APART = {"a": ("squad", {"position": [0, 0]}), "b": ("squad", {"position": [20, 0]})}


@pytest.mark.parametrize("reach", ['12"', '24" / count(every squad)'])
def test_a_refusal_outweighs_a_gap_in_another_ban(reach):
    rules = RANGED + OUT_OF_RANGE.replace('12"', reach)
    assert refusals(game(rules, **APART), "fire", firer="a", target="b") == ["out of range"]


def test_a_gap_that_is_always_outweighed_is_no_finding():
    assert compiled(f'ruleset "Meaning"\n{RANGED}{OUT_OF_RANGE}').contradictions() == ()


@pytest.mark.parametrize(
    "ban",
    [
        "for each squad called it with highest to hit(distance(firer, it)) if it is firer",
        "for each squad called it in (every squad called other where to hit(distance(firer, other)) > 6)",
    ],
)
def test_a_refusal_outweighs_a_gap_in_the_range_of_a_ban(ban):
    rules = RANGED.replace("if to hit(distance(firer, target)) > 6", ban)
    assert refusals(game(rules + OUT_OF_RANGE, **APART), "fire", firer="a", target="b") == ["out of range"]
    with pytest.raises(Exception, match="gives no result"):
        refusals(game(rules, **APART), "fire", firer="a", target="b")


def test_a_ban_keeps_its_rank_if_its_range_could_fail():
    ban = """for each squad called it that is not firer with lowest distance(firer, it)
    where to hit(distance(firer, it)) > 0 if it is not target"""
    pieces = {id: ("squad", {"position": [x, 0]}) for id, x in (("a", 0), ("near", 2), ("far", 9))}
    played = game(RANGED.replace("if to hit(distance(firer, target)) > 6", ban), **pieces)
    assert refusals(played, "fire", firer="a", target="near") == []
    assert [(each.rule, each.about) for each in played.fire("a", "far").reasons] == [
        ("hopeless", (played.piece("near"),))
    ]


@pytest.mark.parametrize("action", ["end phase", "end turn"])
def test_a_ban_on_the_clock_holds_if_it_could_fail(action):
    rules = f"""
turn: only phase
kind army:
  units: 1..9 = 4
rule slow:
  forbid {action} if some army where 1 / army's units < 50%
"""
    assert refusals(game(rules, a="army"), action) == ["slow"]


def test_a_gap_that_nothing_outweighs_names_the_key():
    with pytest.raises(Exception, match="To hit gives no result for range 20") as caught:
        refusals(game(RANGED, **APART), "fire", firer="a", target="b")
    assert caught.value.kind == "gap"
    (finding,) = compiled(f'ruleset "Meaning"\n{RANGED}').contradictions()
    assert finding.diagnostic.code == "rule-gap"


@pytest.mark.parametrize(
    ("before", "step", "after"),
    [
        ("killed", "s grazed", "killed"),
        (None, "s grazed", "grazed"),
        ("grazed", "s killed", "killed"),
        ("killed", "s's injury = other's injury", "killed"),
        ("killed", "restore s's injury = none", None),
    ],
)
def test_an_optional_status_moves_left_only_when_restored(before, step, after):
    rules = f"""
enumeration harm: grazed < killed
kind squad:
  injury: optional harm
action go (s: squad, other: squad):
  {step}
"""
    played = game(rules, s=("squad", {"injury": before}), o="squad")
    changes(played, "go", s="s", other="o")
    assert played.piece("s").injury == after


def test_some_of_a_set_that_had_to_be_asked_for_can_be_changed():
    rules = """
kind building:
  occupants = every unit whose shelter is this
kind unit:
  shelter: optional building
kind squad is a unit:
  pinned: yes or no
kind crew is a unit:
  pinned: yes or no
fact landing: optional building
action throw:
  landing's occupants pinned
"""
    played = game(rules, b="building", s=("squad", {"shelter": "b"}), u=("unit", {"shelter": "b"}))
    assert changes(played, "throw", answers=["b"]) == {("s", "pinned"): True}


def test_an_unused_loop_variable_hides_no_helper():
    rules = """
kind count:
  gold: 0..9 = 0
action tax (ruler: count):
  roll dice rolled = 2d6
  ruler's gold += count(dice rolled >= 4)
  for each count -> ruler's gold += 1
"""
    assert changes(game(rules, k="count"), "tax", [1, 6], ruler="k") == {("k", "gold"): 2}


@pytest.mark.parametrize(
    ("test", "chosen"), [("veteran", "ab"), ("(veteran)", "a"), ("(veteran, sapper)", "b"), ("none", "c")]
)
def test_a_set_is_a_member_that_it_holds(test, chosen):
    rules = f"""
kind squad:
  traits: any of veteran, sapper
  picked: yes or no
action pick:
  for each squad whose traits is {test} -> squad picked
"""
    played = game(
        rules, a=("squad", {"traits": ["veteran"]}), b=("squad", {"traits": ["veteran", "sapper"]}), c="squad"
    )
    assert changes(played, "pick") == {(id, "picked"): True for id in chosen}


def test_rules_agree_on_a_set_however_they_write_it():
    rules = """
enumeration trait: veteran, sapper
value skills: any of trait
rule one:
  skills = (veteran, sapper)
rule two:
  skills = every trait
"""
    assert list(game(rules).skills()) == ["veteran", "sapper"]


def test_distances_can_be_gathered():
    rules = """
lengths: inches, rounded to 0.1"
kind squad:
  position: point
  gap = distance(this, (0", 0"))
value nearest = lowest((every squad)'s gap)
"""
    assert game(rules, a=("squad", {"position": [3, 4]}), b=("squad", {"position": [6, 8]})).nearest() == 5


def test_a_move_is_listed_once_for_a_piece_of_two_named_kinds():
    played = game("abstract kind unit\nkind scout is a unit\naction move (mover: unit or scout)", a="scout")
    assert len(played.legal(action="move")) == 1


@pytest.mark.parametrize("condition", ["yes", "it is a scout", "it's mate is not none"])
def test_a_hex_can_be_drawn_on_a_condition_that_is_known_to_hold(condition):
    rules = f"""
hexes: 0101 to 0303, even columns lower
kind scout:
  mate: optional scout
  location: optional hex
action land (it: scout):
  if it's mate is not none:
    draw hex called spot where {condition} -> it's location = spot
"""
    played = game(rules, a=("scout", {"mate": "a"}))
    assert changes(played, "land", dice=[7], it="a") == {("a", "location"): "0301"}


def test_changes_to_a_piece_that_has_left_play_do_not_conflict():
    rules = resolver("""
        ruleset "Wreck"
        kind ship:
          hull: 0..5 = 3
        action scuttle (ship: ship):
          remove ship
          simultaneously:
            ship's hull = 1
            ship's hull = 2
    """)
    game = rules.Game.from_dict({"pieces": {"s": {"kind": "ship"}}})
    assert game.scuttle("s").status == "done" and not game.pieces


def test_a_ranging_ban_that_overrides_another_asks_nothing_about_pieces_outside_its_range():
    rules = resolver("""
        ruleset "Convoy"
        kind ship:
          hostile: yes or no
          leader: optional ship
          escorts = every ship whose leader is this
        fact sighted (other: ship): yes or no
        action sail (ship: ship)
        rule blockade:
          forbid sail for each ship called other if other is hostile
        rule mutiny overrides blockade:
          forbid sail for each ship called other in ship's escorts where sighted(other) if other is hostile
    """)
    pieces = {"flag": {"kind": "ship"}, "escort": {"kind": "ship", "leader": "flag"}}
    game = rules.Game.from_dict({"pieces": pieces | {"raider": {"kind": "ship", "hostile": True}}})
    result = game.sail("flag")
    assert result.status == "refused"
    assert [(each.rule, [piece.id for piece in each.about]) for each in result.reasons] == [("blockade", ["raider"])]
