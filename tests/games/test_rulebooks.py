"""Traces each fact of the games' sources to the rules that carry it out, and to the examples that show it."""

import pytest

from ruledsl.testing.examples import run_example
from tests.support import rulebook

GAMES = {"S": "skirmish", "H": "hex_entry", "N": "napoleonic"}

# Each fact has its rules, actions and events, and then its examples. Names are divided by semicolons.
FACTS = {
    "S1": (
        "driver needed; drivers under cover",
        "No driver; One driver is enough; A killed driver; A vehicle shelters its driver; A wreck shelters nobody",
    ),
    "S2": ("indirect fire; spotter needed; howitzers only", "No sight and no spotter; Only howitzers fire indirectly"),
    "S3": ("shell burst; fragment wounds; close burst", "The reach of fragments"),
    "S4": ("fragments on a structure; behind walls", "Fragments on a house; Light cover stops no fragments"),
    "S5": ("no indirect fire at vehicles; gun class; hit on a machine", "Howitzers against a tank"),
    "S6": ("throw grenade; grenadiers", "Who may throw; A throw or a shot"),
    "S7": ("out of reach; blind throw", "The reach of a throw"),
    "S8": ("grenade wounds; grenade underfoot", "The reach of a blast"),
    "S9": ("grenade against armour; broken running gear", "Grenades against vehicles"),
    "S10": ("move; direct fire; out of action", "One move and one shot a turn; The dead do nothing"),
    "S11": ("blind fire", "A blocked shot is not used up"),
    "S12": ("agreed points; from point to point", "Every sighting point"),
    "S13": ("exchange information; earshot", "Talking distance"),
    "S14": ("give order; chain of command; reach of an order", "Command distance"),
    "S15": (
        "observe; limited observation; blind fire; blind throw",
        "Ordered to watch 10 inches; No throw beyond the observation limit; Vehicles and guns have no limits",
    ),
    "S16": ("limited fire", "Ordered to fire to 10 inches; Vehicles and guns have no limits"),
    "S17": ("walls; within the walls", "Through an opening, not a wall; Inside only where it stands"),
    "S18": (
        "detection test; lying low; combat activity",
        "Detection; A throw gives a man away; No test from inside the house",
    ),
    "S19": ("weapons against structures; hit on a structure", "Every weapon against a house"),
    "S20": ("house", "A house falls"),
    "S21": ("beside a house", "A house falls; A shell at a man in a house; A shell at a man beside a house"),
    "S22": ("change floor; stairs", "One floor at a time; Upstairs and on"),
    "S23": ("bunker immunity", "Safe in a bunker"),
    "S24": ("weapons against structures; hit on a structure", "Every weapon against a bunker"),
    "S25": ("bunker", "Five hits, the sixth and the seventh"),
    "S26": ("direct fire", "Unseen occupants"),
    "S27": ("buy spotter trait; who may buy", "Buying the spotter trait"),
    "H0": (
        "no entry; arrival; one hex at a time; own phase",
        "A known squad bars the way; A broken squad bars the way; One exception is not enough; "
        "Friends do not bar the way; A move is to an adjacent hex, and is paid for; Only in its own movement phase",
    ),
    "H1": ("detection; dummies; repulse", "A dummy stack; One concealed squad; Random selection"),
    "H2": (
        "berserk entry; berserk speed; berserk charge; no turning aside; fire on the berserk; marking fire",
        "A step away or aside; It must charge; A nearer concealed unit is ignored; Either of two equally near enemies; "
        "Entry at exactly 8 MF; No entry at 9 MF; The defender's fire is demanded; "
        "Another unit's shot does not meet the duty; A shot during the charge meets the duty; "
        "Two berserk squads draw two shots",
    ),
    "H3": ("human wave; Soviets and Chinese", "A Soviet wave; A Chinese wave; No German wave"),
    "H4": (
        "overrun; infantry overrun; overrun target; overrun reach; no second try; fight or retreat",
        "A leader gives way; A 7 passes the task check; An 8 fails the task check; Nowhere to retreat; "
        "The defender is asked, then the attacker; Too dear to overrun; He is not alone; A squad cannot be overrun; "
        "No second try in that phase; A second overrun after a first that passed",
    ),
    "H5": (
        "passing the disrupted; surrender; surrender before rout",
        "Surrender on entry; Surrender when adjacent; No surrender two hexes off; Surrender in any phase",
    ),
    "H6": (
        "passing the unarmed; recapture; close combat; melee",
        "Unarmed and eliminated; Unarmed and recaptured; Unarmed and in melee",
    ),
    "H7": (
        "cavalry charge; charge distance; charge target; charging home; triple point-blank fire; momentum; dismount",
        "No charge from two hexes; A charge from three hexes; No charge without sight; No charge at an unknown unit; "
        "Firepower 4 attacks as 12; Stopped by fire",
    ),
    "H8": (
        "unloading among enemies; hot landing; unloading at a halt; unload; bail out",
        "Unloading with 17 MP; Unloading with 16 MP; Unloading in an empty hex; No unloading on the move",
    ),
    "H9": ("start; drive; stop; unload; delay", "A tank drops its riders; An 18th MP"),
    "N1": (
        "forced march; marching order; longer stride",
        "Every other turn; Half as far again; No forced march in line; No forced march without a point; "
        "No extra distance in line; Deploying at the end of a forced march",
    ),
    "N2": (
        "passing artillery; solid ranks; friends only",
        "Through guns facing the same or the opposite way; Not through guns at an angle; No column through guns; "
        "Not through limbered guns; Not through enemies",
    ),
    "N3": (
        "passing infantry; solid ranks",
        "Line through line; No column through a line; Not through a cavalry line, nor across a line",
    ),
    "N4": ("slow passage; nimble passage", "What a passage costs"),
    "N5": ("complete passage; passing disorder", "Line through line"),
    "N6": (
        "overlap; lasting disorder",
        "An overlap; A D1 does not shorten a D2; A D2 outlasts an earlier D1; Caught in the ranks",
    ),
    "N7": (
        "loose files",
        "Skirmishers through a line; Foragers caught in a line; Light infantry in line; Open order without being light",
    ),
    "N8": ("line of retreat; recoil; flee", "45° to either side; 46° to either side; A retreat across north"),
    "N9": ("ride", "A general's ride; An aide's ride"),
    "N10": (
        "change of terrain; move",
        "Into the woods; The rest of the move in the woods; Out of the woods; Exactly half across",
    ),
    "N11": ("contiguity; claim contiguity", "Three in a row; Enemies touching"),
    "N12": (
        "defend; time to take post; filing out",
        "A building at half a move; A building just too far; A building not reached; Guns leave limbered; "
        "Driven from a building; A retreat in the open changes no formation",
    ),
}


def test_every_fact_is_traced():
    ids = {"S": range(1, 28), "H": range(10), "N": range(1, 13)}
    assert list(FACTS) == [f"{game}{number}" for game, numbers in ids.items() for number in numbers]


@pytest.mark.parametrize("fact", FACTS)
def test_the_rules_of_a_fact_print_and_fire_in_its_examples(fact):
    book = rulebook(GAMES[fact[0]])
    names, titles = (each.split("; ") for each in FACTS[fact])
    examples = {example.title: example for example in book.ruleset.examples}
    fired = set()
    assert [run_example(book.harness, examples[title], fired).failure for title in titles] == [None] * len(titles)
    assert set(names) <= fired
    unprinted = {name for name, rule in book.ruleset.rules.items() if rule.notes.bookkeeping}
    for name in set(names) - unprinted:
        assert f'<a id="rule-{book.phrases.citations[name].number.replace(".", "-")}"></a>**' in book.markdown


@pytest.mark.parametrize("game", GAMES.values())
def test_the_examples_alone_fire_every_rule(game):
    verdict = rulebook(game).test(games=0)
    assert (verdict.findings, verdict.never_fired) == ((), ())


@pytest.mark.parametrize("game", GAMES.values())
def test_generated_games_find_no_fault(game):
    verdict = rulebook(game).test(games=8)
    assert verdict.findings == () and verdict.done > 500


@pytest.mark.parametrize("game", GAMES.values())
def test_the_generator_words_four_rules_in_five(game):
    rules = rulebook(game).ruleset.rules.values()
    assert 5 * sum(rule.notes.says is not None for rule in rules) <= len(rules)


def test_a_passage_must_be_complete():
    assert "A passage must be complete when the move ends." in rulebook("napoleonic").markdown


def test_the_tank_example_prints_every_running_total():
    """A run of drives shares a row: three hexes and later two, at 1 MP each."""
    told = rulebook("hex_entry").markdown.partition("A tank drops its riders")[2].partition("\n\n")[0]
    heading, _, *totals = (row.split("|")[-2].strip() for row in told.splitlines() if row.endswith(" |"))
    assert (heading, totals) == ("MP spent", [str(total) for total in (1, 4, 5, 10, 11, 13, 14, 17)])
