"""What the tests of forces share."""

from textwrap import dedent

from ruledsl.diagnostics import Source
from ruledsl.disk.files import attachment, read
from ruledsl.pipeline import compile_source

ARMOURY = """
ruleset "Armoury"
measure pt

profile weapon:
  range: length = 0"
  attacks: 1.. = 1
  heavy: yes or no
  traits: any of slow, piercing (1..4)
  long range = range * 2

profiles of weapon:
  |          | range | attacks | heavy | traits             |
  | bow      | 24"   |         |       |                    |
  | crossbow | 18"   |         | yes   | piercing (2), slow |
  | axe      |       | d3      | -     | piercing (1)       |

abstract kind model:
  skill: 2..6 = 4
  weapons: several weapons
  traits: any of fearless, tough (2..6)
  shield: yes or no
  cost: pts

profiles of model:
  |        | skill | weapons     | traits              | cost   |
  | archer | 4+    | bow         |                     | 10 pts |
  | chief  | 3+    | 2 axes, bow | tough (3), fearless | 45 pts |
"""


def diagnostics(text, path="game.rules"):
    return compile_source(Source(str(path), dedent(text)), read, attachment)[1]


def only_error(text, path="game.rules"):
    (found,) = diagnostics(text, path)
    return found
