"""A small ruleset with one of everything that a game has to keep: references, timers, limits, new pieces and a win."""

from functools import cache

from tests.support import resolver

RULES = """
ruleset "Depot"
turn: day, night
measure crate

kind depot:
  stock: 0..10 crates = 4 crates
  guards = every guard whose post is this

kind guard:
  post: optional depot
  position: point
  facing: direction = 0°
  alert: yes or no
  kit: any of lamp, whistle

kind dog:
  handler: guard

fact noise (guard: guard): yes or no

value gap (guard: guard, goal: point) = distance(guard, goal)
value unease (guard: guard) = 1
value luck = 2d6
table reach by kit: length
  | lamp    | 2"  |
  | whistle | 12" |

rule jumpy:
  unease += 2 if noise(guard)

action patrol (guard: guard, goal: point):
  once per turn for guard
  guard's position = goal
  guard alert for 2 turns

rule short legs:
  forbid patrol if distance(guard, goal) > 4"

action search (guard: guard, depot: depot):
  costs 1 crate from depot's stock
  roll found = 2d6
  if found >= 7 and noise(guard):
    guard chooses:
      stay -> guard's post = depot
      leave -> guard's post = none

action whistle up (guard: guard, dogs: 1..2 = 1):
  during night
  repeat dogs times -> create dog with handler = guard

rule quiet night:
  forbid whistle up unless noise(guard)

action close (depot: depot):
  depot wins
"""
PIECES = {"d": {"kind": "depot"}, "g": {"kind": "guard", "position": ["0 in", "0 in"]}}


@cache
def rules():
    return resolver(RULES)


def new_game(**options):
    return rules().Game.from_dict({"pieces": PIECES}, seed=1, **options)


def played():
    """A game that has something under every key of its save."""
    game = new_game()
    guard = game.piece("g")
    game.patrol(guard, (1, "2.54 cm"))
    game.search(guard, game.piece("d"), dice=[6, 1], answers=[True, "stay"])
    game.end_phase()
    game.whistle_up(guard, answers=lambda question: True)
    game.search(guard, game.piece("d"), answers=lambda question: question.options[-1])
    return game
