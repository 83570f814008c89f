"""Patterns for the terms and steps of a game on a board.

A place in a ruleset gives the names that it has: `place`, `unit`, `link` for an edge, and in a way `step`. No term can
fail, since which steps a search tries is left open.
"""

from tests.oracle.writer.patterns import listed

_TERRAIN = """
{place} is {state}
{place} is {state}
{place} is not {state}
{place}'s height {order} {small}
{place}'s toll {order} {small}
{place}'s height > {place}'s height
{place}'s holder is {team}
{place}'s holder is not {team}
{place}'s keeper is {unit}
{place}'s keeper is pinned
{place}'s keeper is not none
{place} is in {region}
{place} is not in {region}
{place} is {somewhere}
{link} is {feature}
{link} is {feature}
{link} is not {feature}
{link}'s wear {order} {small}
{link}'s sentry's side is {team}
going({place}'s ground) > 1 MP
distance({place}, {somewhere}) {order} {reach}
distance({place}, {somewhere}) > distance({place}, {somewhere})
(some {space} called spot in neighbours({place}) where {terrain place=spot})
(some {space} called spot within {reach} of {place} and that is {state})
"""
_PIECES = """
(some unit called foe within 1 {space} of {place} and {filter})
(some unit called foe within 1 {space} of {place} and whose side is not {unit}'s side)
({quantifier} unit called foe within {reach} of {place} and {filter})
(some {sort} called foe within {reach} of {place} and {filter} where {about other=foe})
({quantifier} {sort} called foe whose location is {place} and {filter})
(some unit called foe in {place}'s garrison {filter})
(some unit called foe where distance(foe, {place}) {order} {reach} and {about other=foe})
(some unit called foe where foe's location is one of neighbours({place}) and {about other=foe})
(some unit called foe where foe is within 1 {space} of {place} and foe is within 1 {space} of {place})
(some unit called foe where foe's location is {place} or {about other=foe})
(some unit called foe within (1 {space} * {unit}'s strength) of {place} and {filter})
(some unit called foe where foe is within (1 {space} * foe's strength) of {place} and {about other=foe})
(some unit called foe whose aim is {place})
(every unit called foe within {reach} of {place} is pinned)
(some unit called foe within {reach} of {place} with highest strength is pinned)
(some depot called store within {reach} of {place} and whose side is {team})
(some depot called store whose site is {place})
count({place}'s garrison) {order} {small}
count(every unit called foe within 1 {space} of {place} and {filter}) {order} {small}
total({place}'s garrison's strength) > {whole}
{place} is crowded
{place} is within {reach} of {unit}
{place} is {unit}'s aim
{place} is {unit}'s rival's location
"""
_STEPS = """
{place} {mark}{lasting}
{place} {mark}{lasting}
{place}'s {level} {operator} {small}{lasting}
{place}'s {level} {operator} {whole}{lasting}
{place}'s holder = {team}{lasting}
{place}'s keeper = {unit}
{place}'s keeper = {unit}
{link}'s sentry = {unit}
{link} {paving}{lasting}
{link} {paving}{lasting}
{link}'s wear {operator} {small}{lasting}
(neighbours({place})) {mark}{lasting}
(every {space} called spot where {terrain place=spot})'s {level} {operator} 1{lasting}
(every {edge} called span that is {feature})'s wear += 1{lasting}
Corvel {mark}
uplands {mark}{lasting}
{unit} pinned{lasting}
{unit} not pinned
{unit}'s side = {team}{lasting}
{unit}'s strength {operator} {small}{lasting}
{unit}'s allowance {operator} 1 MP{lasting}
{unit}'s location = {place}{lasting}
{unit}'s aim = {place}
{unit}'s rival = {unit}
(every depot)'s site = {place}
create scout with side = {team}, location = {place}
remove {unit}
remove (every unit called foe whose location is {place} and {filter})
"""
_COMPOUNDS = """
simultaneously:
  {change}
  {change}
  {change}
if {test}:
  {change}
for each {space} called spot within 1 {space} of {place}:
  {change place=spot}
{team} chooses {edge} called span that is {feature}:
  {change link=span}
draw {space} called spot in {region}:
  {change place=spot}
"""

BOARD = {
    "terrain": listed(_TERRAIN),
    "pieces": listed(_PIECES),
    "simple": [*["{terrain}", "{pieces}"] * 3, "{mover}", "{clock}", "{lookup}", "{lookup}"],
    "test": [
        *["{simple}"] * 4,
        *["{simple} and {simple}"] * 3,
        *("({simple} or {simple})", "not ({simple})", "({simple} or {simple} and {simple})"),
    ],
    "mover": [
        "{unit} is pinned",
        "{unit}'s strength {order} {small}",
        "{unit}'s side is {team}",
        "{unit} is in uplands",
    ],
    "clock": ["turn number {order} 2", "active side is {team}", "current phase is battle phase"],
    "filter": [
        *["whose side is not {team}"] * 3,
        *("whose side is {team}", "that is pinned", "that is not pinned", "that is not {unit}"),
        *("whose strength > {whole}", "whose rival is {unit}", "whose side is not {team} and that is not pinned"),
    ],
    "about": [
        *("{other}'s side is not {team}", "{other} is not {unit}", "{other}'s location is not {state}"),
        *("{other}'s location's height >= {place}'s height", "{edge}({other}, {place}) is not river"),
        *("{other}'s strength > {whole}", "{other}'s location is not {place}", "{other}'s rival is not pinned"),
    ],
    "whole": ["{small}", "{place}'s {level}", "{unit}'s strength", "count({place}'s garrison)"],
    "price": [
        *("1 MP", "1 MP", "0 MP", "2 MP", "1 MP / 2", "1 MP / 3", "1 MP / 7", "going({place}'s ground)"),
        *("going({place}'s ground)", "1 MP * {whole}", "1 MP * {whole} / 3", "1 MP * ({whole} - {whole})"),
        "1 MP / (1 + {whole})",
    ],
    "change": listed(_STEPS),
    "deed": [*["{change}"] * 5, *listed(_COMPOUNDS)],
    "somewhere": ["{label}", "Corvel", "{unit}'s location", "{place}"],
    "region": ["uplands"],
    "team": ["red", "blue", "active side", "{unit}'s side", "{unit}'s side", "{unit}'s side"],
    "state": ["woods", "marsh", "town", "mined", "smoke", "wire"],
    "mark": ["woods", "marsh", "clear", "town", "mined", "not mined", "smoke", "not smoke", "wire", "not wire"],
    "feature": ["river", "road", "sound"],
    "paving": ["river", "road", "not river", "not road"],
    "level": ["height", "toll"],
    "sort": ["unit", "unit", "scout", "tank"],
    "quantifier": ["some", "some", "no"],
    "reach": ["0 {spaces}", "1 {space}", "1 {space}", "2 {spaces}"],
    "order": ["<", "<=", ">", ">=", "is", "is not"],
    "operator": ["=", "+=", "-="],
    "small": ["0", "1", "1", "2"],
    "period": ["turn", "phase", "side's turn"],
    "lasting": ["", "", " for this {period}", " for 2 {period}s"],
}

# What a grid adds.
GRID = {
    "region": ["north edge", "east edge", "south edge", "west edge"],
    "terrain": [
        "{place}'s row {order} {place}'s row",
        "{place}'s column {order} 2",
        "neighbour({place}, {heading}) is {state}",
        "(some {space} called spot in {spaces} {line}({place}, {somewhere}) that is {state})",
        "(some {edge} called span in {edge}s {crossing}({place}, {somewhere}) that is {feature})",
        "angle between({heading}, bearing({place}, {somewhere})) {order} 60°",
    ],
    "about": ["angle between({other}'s facing, bearing({other}, {place})) <= 60°"],
    "change": [
        "{unit}'s facing += {heading}{lasting}",
        "{unit}'s facing = {unit}'s facing - {heading}{lasting}",
        "({spaces} {line}({place}, {somewhere})) {mark}",
    ],
    "heading": ["{unit}'s facing", "{unit}'s facing", "0°", "30°", "45°", "90°", "240°", "345°"],
    "line": ["between", "between", "alongside", "at corners", "left of", "right of"],
    "crossing": ["crossed", "along"],
}
