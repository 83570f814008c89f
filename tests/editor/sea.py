"""A small ruleset in three files."""

SEA = """\
ruleset "Sea"

chapter "Ships"

turn: sailing phase, gunnery phase
measure action point

kind fleet:
  orders left: action points = 3 action points
  flag: one of red flag, blue flag

kind ship:
  fleet: fleet
  hull points: 0..6 = 6
  hove to: yes or no
  spare hull = hull points - 1

kind ship of the line is a ship:
  gun decks: 2..3 = 2

kind fort:
  hull points: 0..9 = 9
  state: whole < ruined

fort: reserve 1 hit; hit 2 -> ruined

chapter "Guns"

value long range = 12"
fact line of sight (viewer: ship, aim: ship): yes or no
  says "{viewer} can see {aim}"

action open fire (firer: ship, target: ship):
  roll lucky shot = d6
  if lucky shot >= 4 -> target's hull points -= 1

action cut and run (runner: ship)
  says "{runner} cuts away"

rule blind fire:
  forbid open fire unless line of sight(firer, target)

example "A broadside":
  given home fleet: fleet with flag = red flag
  given old victory: ship with fleet = home fleet
  given raider: ship with fleet = home fleet
  given line of sight = yes
  do open fire(old victory, raider) rolling 5
  expect raider's hull points is 5

include "wind.rules"
"""
WIND = """\
part of "sea.rules"

chapter "Wind"

rule calm:
  forbid cut and run if runner is hove to
"""
STORM = """\
variant "Storm" of "sea.rules"

replace value long range = 6"

rule sweeps overrides calm:
  allow cut and run if runner's hull points > 3
"""
FILES = {"sea.rules": SEA, "wind.rules": WIND, "storm.rules": STORM}
