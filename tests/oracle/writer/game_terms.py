"""Patterns for the terms and steps of a whole game. A place in a ruleset gives its names: `unit`, `band`."""

from tests.oracle.writer.patterns import listed

_STATES = """
turn number {order} 2
beat is (beat rounded down to 2)
beat is not (beat rounded down to 3)
strain {order} 4
(some unit called one that is {flag})
(no unit called one where one's effort > 1 and one's army's side is {side})
(some army called one that is ahead)
top(deck)'s rank > 2
"""
_TESTS = """
{unit} is {flag}
{unit} is not {flag}
{unit}'s weapons is {arm}
{unit}'s army's side is {lead}
{whole} {order} {small}
{side} is in play
active side is {side}
active side is not {side}
current phase is {phase}
first({units}) is ready
sees({unit})
"""
_WHOLES = """
{unit}'s {level}
{unit}'s {level}
{unit}'s tough
count({unit}'s weapons)
total({unit}'s weapons' attacks)
highest(({units})'s weapons' reach)
count(every weapon called held in {unit}'s weapons that is {quality})
total(held's piercing + held's attacks for each weapon called held in {unit}'s weapons)
total(term's {level} * 2 + 1 for each unit called term that is {flag})
lowest(term's strength - term's effort for each unit called term in {units})
count(every side called party)
count(top({small}, {pile}))
{arm}'s reach
"""
_CHANGES = """
{subject}'s {level} {operator} {small}{lasting}
{subject}'s {level} {operator} {whole}{lasting}
{subject}'s morale += {weight}{temporary}
{subject}'s morale += {weight}{temporary}
{subject}'s effort += 1{lasting}
{subject} ready{lasting}
{subject} not ready{lasting}
{subject} not ready
{subject}'s tough {operator} {small}{lasting}
{subject} not tough
{subject}'s weapons {operator} {arms}
{subject}'s weapons {operator} {arms}
(every army)'s supply {operator} {load}{lasting}
note({whole})
"""
_RARE = """
remove {unit}
remove top(deck)
create card with rank = {small}
draw army called raiser -> create archer with army = raiser
if {test} and {state} and {state} -> {side} wins
simultaneously:
  {offer}
  {change}
simultaneously:
  end {period}
  {change}
simultaneously:
  let gathered = {giver}
  (every unit)'s morale += gathered
{chooser} may react with rush({units})
"""
_CARDS = """
shuffle {pile}
shuffle {pile}
put top({pile}) at the bottom
put first({pile}) on top
for each card called dealt in top({small}, {pile}) -> dealt's holder = {side}
for each card called moved in top(2, {pile}) -> put moved {end}
for each card called shown in top(3, {pile}) -> note(shown's rank)
(every card)'s holder = none
"""
_DICE = """
roll throw = {small}d6, {reroll}, {modifier}
roll throw = 4d6, {reroll}
roll throw = 4d6, {reroll}, {reroll}, keep highest 2
roll throw = 3d6, {modifier}, keep > 3
roll throw = (lowest(4, {whole})) d4, {modifier}, sort
"""
_COMPOUNDS = """
if {test}:
  {step}
if {test} -> end {period}
(every army) not ahead
draw army called winner -> winner ahead
for each side called party -> note(code(party))
for each unit called member in {units}:
  {step unit=member}
for each weapon called wielded in {unit}'s weapons -> note(wielded's reach)
draw weapon called lost in {unit}'s weapons -> {unit}'s weapons -= lost
{chooser} chooses unit called chosen that is {flag}:
  {change unit=chosen}
otherwise -> note(5)
{chooser} chooses side called picked -> note(code(picked))
{chooser} chooses weapon called picked in {unit}'s weapons -> note(picked's attacks)
simultaneously:
  {change}
  {change}
if {state}:
  {dice}
  note(total(throw) + 9 * count(throw > 3) + highest(throw))
if {state}:
  roll sum = total(d4 + rolled's {level} for each unit called rolled in {units})
  note(sum)
if {state}:
  roll harm = total(swung's damage for each weapon called swung in {unit}'s weapons)
  note(harm)
if {state}:
  roll omens = 3 omen dice, reroll {small} dice showing blank
  note(count(omens is skull))
if {test}:
  let outcome = {giver}
  note(outcome)
if {test}:
  let verdict = trial({unit})
  if verdict -> {change}
if {test}:
  let feeling = nerve({unit})
  if feeling > steady -> {change}
"""

GAME = {
    "state": listed(_STATES),
    "over": [
        "beat - (beat rounded down to 7) > 3",
        "beat - (beat rounded down to 7) > 4 or {state}",
        "beat - (beat rounded down to 7) is one of (2, 4, 6)",
        "beat - (beat rounded down to 7) > 3 or active side is {side}",
    ],
    "test": [*listed(_TESTS), "{state}", "{state}", "{state}"],
    "whole": listed(_WHOLES),
    "change": listed(_CHANGES),
    "rare": listed(_RARE),
    "cards": listed(_CARDS),
    "dice": listed(_DICE),
    "compound": listed(_COMPOUNDS),
    "step": [*["{change}"] * 4, *["{compound}"] * 4, "{cards}", "{offer}", "{rare}"],
    "subject": ["{unit}", "{unit}", "{unit}", "({units})"],
    "units": ["{band}", "{band}", "(every unit)", "(every unit called some one that is {flag})"],
    "pile": ["deck", "deck", "(every card)", "(every card whose rank > 1)"],
    "chooser": ["{side}", "{unit}", "{unit}'s army"],
    "lead": ["leader", "leader", "{side}", "active side"],
    "lasting": ["", "{temporary}"],
    "temporary": [" for this {period}", " for this {period}", " for 2 {periods}"],
    "reroll": ["reroll 1 die {sign} 4", "reroll 2 dice {sign} 3", "reroll 1 die showing 2"],
    "modifier": ["each + 1", "each - 2", "each + ({whole})", "each - ({whole})"],
    "arms": ["{arm}", "{arm}", "2 axes", "(2 bows, lance)"],
    "arm": ["bow", "axe", "lance"],
    "quality": ["heavy", "slow", "piercing"],
    "load": ["0.5 tons", "1 ton", "1 ton / 3"],
    "flag": ["ready", "ready", "tough", "brave"],
    "level": ["strength", "effort", "effort"],
    "end": ["on top", "at the bottom"],
    "order": ["<", "<=", ">", ">=", "is", "is not"],
    "sign": ["<", "<=", ">", ">="],
    "operator": ["=", "+=", "+=", "-="],
    "small": ["1", "1", "2", "3"],
    "weight": ["1", "3", "7", "20"],
}
