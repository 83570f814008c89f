"""For bans of many forms: a secret never takes a legal move away, and a ban that is sure does take options away."""

from random import Random

from tests.seats.support import listed, rules

ENEMY = "ship called other whose side is not ship's side"
FRIEND = "ship called other whose side is ship's side"
# Each with whether it can be trusted when it holds in what the player sees.
BANS = [
    (f"if some {ENEMY} and whose berth is goal", True),
    (f"if no {ENEMY} and whose berth is goal", False),
    (f"if no {FRIEND} and whose guns is 2", True),
    (f"if no {ENEMY} and that is not submerged and whose berth is goal", True),
    (f"if (every {ENEMY} is in goal)", False),
    (f"unless (every {ENEMY} is in goal)", True),
    (f"if count(every {ENEMY}) >= 2", True),
    (f"if count(every {ENEMY}) < 2", False),
    (f"if 2 - count(every {ENEMY}) > 0", False),
    (f"if total((every {ENEMY})'s guns) < 2", False),
    ("if no raider whose berth is goal", False),
    ("if some ship called other whose berth is goal and that is not a raider", False),
    ("if ship's quarry is none", False),
    ("if ship's quarry's berth is goal", True),
    ("if ship's guns is 0", True),
    ("unless goal is mined", False),
    ("if some ship called other with highest guns where other's berth is goal", False),
]
SEA = """
ruleset "Sea"
sides: red, blue
hexes: A1 to B1, even columns lower
  mined: yes or no
kind ship:
  side: side
  berth: hex
  guns: 0..2
  submerged: yes or no
  masked: yes or no
  quarry: optional ship
kind raider is a ship
rule fog:
  hide ship from side that is not ship's side if ship is submerged
  hide all but side, berth, submerged of ship from side that is not ship's side if ship is masked
  hide mined of hex from side
""" + "".join(
    f"action sail {letter} (ship: ship, goal: hex)\nrule ban {letter}:\n  forbid sail {letter} {ban}\n"
    for letter, (ban, _) in zip("bcdefghjklmnopqrs", BANS, strict=True)
)


def position(random):
    ids = ["r1", "r2", "b1", "b2"]
    pieces = {
        id: {
            "kind": random.choice(("ship", "raider")),
            "side": "red" if id[0] == "r" else "blue",
            "berth": random.choice(("A1", "B1")),
            "guns": random.randrange(3),
            "submerged": random.random() < 0.3,
            "masked": random.random() < 0.3,
            "quarry": random.choice([None, *ids]),
        }
        for id in ids
    }
    return {"pieces": pieces, "places": {"A1": {"mined": random.random() < 0.5}}}


def test_only_the_sure_bans_take_options_away_and_none_takes_a_legal_move():
    random, module, narrowing = Random(1), rules(SEA), set()
    actions = list(module.Game._PLANS)
    for _ in range(60):
        game = module.Game.from_dict(position(random))
        for action in actions:
            moves = ((move.arguments["ship"].id, move.arguments["goal"]) for move in game.legal(action=action))
            own = listed(game.seat("red"), action)
            assert {move for move in moves if move[0][0] == "r"} <= set(own), action
            narrowing.update([action] if len(own) < 4 else [])
    assert [action in narrowing for action in actions] == [is_sure for _, is_sure in BANS]
