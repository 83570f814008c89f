"""The short forms that an editor would use, each with the nearby rules for which it would say something untrue."""

import re

import pytest

from tests.prose.reading import WORLD, entry, printed, rule, visible
from tests.prose.test_boards import SEA
from tests.support import compiled

BARE = 'ruleset "A"\n'
WAIT = 'action wait (unit: squad):\n  says "{unit} waits"\n'
CHARGE = 'action charge (unit: squad, target: unit)\n  says "{unit} charges {target}"\n'
SHOVE = 'action shove (unit: squad, shield: tank, target: squad)\n  says "{unit} shoves {shield} at {target}"\n'


def block(lines):
    return "".join(f"  {line}\n" for line in lines)


def book(text, world=WORLD):
    """All that it prints, on one line and without numbers."""
    return re.sub(r" \(\d+\.\d+[a-z]?\)", "", " ".join(printed(text, world).values()))


def waiting(*lines):
    return entry(WAIT + block(lines), "wait").removeprefix("A squad may wait. ")


def blasted(*lines):
    return rule("when blast:", *(f"  {each}" for each in lines)).removeprefix("When a squad is caught in a blast, ")


# Where a test ends


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (
            ["if unit is pinned -> unit's shots += 1", "unit wounded"],
            "If it is pinned, it gains 1 shot. In any case, it is wounded.",
        ),
        (
            ["roll luck = d6", "if luck >= 4 -> unit killed", "if unit is column -> unit wounded"],
            "Roll a d6. On 4+, the squad is killed. In any case, if it is in column, it is wounded.",
        ),
        (
            ["if unit is pinned -> unit killed", "if unit is column -> unit wounded"],
            "If it is pinned, it is killed. If it is in column, it is wounded.",
        ),
    ],
)
def test_a_step_that_follows_a_test_applies_in_any_case(lines, words):
    assert waiting(*lines) == words


@pytest.mark.parametrize(
    ("before", "words"),
    [
        (f"{WAIT}  if unit is pinned -> unit killed\n", "If it is pinned, it is killed."),
        (
            'event wait (unit: squad):\n  says "{unit} waits"\n  unit column\n  if unit is pinned -> unit killed\n'
            'passage "Waiting": wait, harm\n',
            "If it is pinned, it is killed.",
        ),
        (
            f"{WAIT}  unit column\nrule cost:\n  when wait -> unit's shots -= 1\n"
            "rule dear overrides cost:\n  when wait if unit is pinned -> unit's shots -= 2\n"
            'passage "Waiting": wait, cost, dear, harm\n',
            "If it is pinned, it loses 2 shots instead.",
        ),
    ],
)
def test_a_consequence_that_follows_a_test_applies_in_any_case(before, words):
    assert f"{words} In any case, it is wounded." in book(f"{before}rule harm:\n  when wait -> unit wounded")


def test_tests_of_one_roll_that_exclude_each_other_need_no_otherwise():
    tests = ["if luck >= 5 -> unit killed", "otherwise if luck <= 2 -> unit wounded"]
    assert waiting("roll luck = d6", *tests) == "Roll a d6. On 5+, the squad is killed. On 2 or less, it is wounded."


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["if luck >= 5 -> unit killed", "otherwise if luck >= 3 -> unit wounded"], "Otherwise, on 3+,"),
        (
            [
                "if unit is pinned -> unit column",
                "otherwise if luck >= 5 -> unit killed",
                "otherwise if luck <= 2 -> unit wounded",
            ],
            "Otherwise, on 2 or less,",
        ),
    ],
)
def test_otherwise_stays_if_an_earlier_test_may_also_hold(lines, words):
    assert words in waiting("roll luck = d6", *lines)


def test_tests_of_a_result_that_they_change_are_not_alternatives():
    def text(*lines):
        return entry("event test (unit: squad):\n" + block(["gives harm: 0..9", "harm = unit's shots", *lines]))

    assert "Otherwise, if the harm is 1 or less" in text(
        "if harm >= 2 -> harm = 0", "otherwise if harm <= 1 -> harm = 5"
    )
    assert not re.search("Otherwise|first row", text(*(f"if harm is {n} -> harm = {n + 1}" for n in range(4))))


def test_a_test_within_the_last_branch_runs_on():
    assert waiting("if unit is pinned:", "  unit wounded", "  if unit is column -> unit's shots = 0") == (
        "If it is pinned, it is wounded and then, if it is in column, it loses all shots."
    )


@pytest.mark.parametrize(("otherwise", "test"), [("unit pinned", "already pinned"), ("unit wounded", "pinned")])
def test_already_is_for_a_state_that_the_other_branch_brings_about(otherwise, test):
    text = waiting("if unit is pinned -> unit's shots = 0", f"otherwise -> {otherwise}")
    assert text.startswith(f"If it is {test}, it loses all shots. Otherwise,")


def test_a_result_that_is_looked_up_is_applied_in_the_same_sentence():
    rows = block(["| ..2 | miss  |", "| 3   | graze |", "| 4.. | kill  |"])
    lines = [
        "let effect = damage(unit's shots)",
        "if effect is graze -> unit wounded",
        "if effect is kill -> unit killed",
    ]
    text = entry(f"table damage by score: one of miss, graze, kill\n{rows}{WAIT}{block(lines)}", "wait")
    assert text.endswith(", and apply the result:\n\n- *Graze*: the squad is wounded.\n- *Kill*: the squad is killed.")


# Rolls


def test_a_roll_and_its_test_share_a_sentence():
    roll = ["roll luck = d6", "if luck >= 4 -> victim killed"]
    assert blasted(*roll) == "roll a d6: on 4+, the squad is killed."
    assert blasted(*roll, "otherwise -> victim wounded").endswith(" killed; on any other roll, it is wounded.")
    assert waiting("for each tank:", "  roll luck = d6", "  if luck >= 4 -> tank killed") == (
        "Roll a d6 for each tank: on 4+, it is killed."
    )


def test_an_otherwise_is_not_taken_for_a_failed_roll():
    text = waiting(
        "if unit is column:", "  roll luck = d6", "  if luck >= 4 -> unit wounded", "otherwise -> unit killed"
    )
    assert text == (
        "If it is in column, do both:\n\n1. Roll a d6.\n2. On 4+, the squad is wounded.\n\n"
        "Otherwise, the squad is killed."
    )


def test_an_exception_is_not_taken_for_one_to_the_last_outcome_of_a_roll():
    lines = ["when blast:", "  roll luck = d6", "  if luck >= 4 -> victim killed", "  otherwise -> victim wounded"]
    text = book(f"rule harm:\n{block(lines)}rule cover overrides harm:\n  cancel if victim is column")
    assert "it is wounded. This does not apply if the squad is in column." in text


def test_the_only_roll_is_the_roll_even_if_its_name_is_a_letter():
    assert "If the roll is not 3," in waiting("roll r = d6", "if r is not 3 -> unit killed")


def test_a_modified_roll_is_the_total():
    assert waiting("roll score = 2d6 + unit's shots", "if score >= 9 -> unit killed") == (
        "Roll 2d6 and add its shots. On a total of 9 or more, the squad is killed."
    )


def test_a_total_that_is_not_rolled_is_not_taken_for_one():
    total = "let total = unit's shots + unit's strength"
    text = waiting(total, "roll score = d6 + 1", "if score > total -> unit killed", "if total >= 4 -> unit wounded")
    assert "If the score is more than the total," in text and "If the total is 4 or more," in text


# When a consequence is weighed


@pytest.mark.parametrize(
    ("step", "is_after"),
    [("unit's shots -= 1", True), ("costs 1 from unit's shots", True), ("drain(unit)", True), ("unit column", False)],
)
def test_a_reaction_that_reads_what_the_action_changed_says_after(step, is_after):
    drain = "event drain (unit: squad):\n  unit's shots -= 1\n"
    text = entry(f"{drain}{WAIT}  {step}\nrule test:\n  when wait if unit's shots is 0 -> unit killed")
    after, when = "After a squad waits, if it has no shots,", "When a squad that has no shots waits,"
    assert text == f"{after if is_after else when} it is killed."


def test_a_table_of_such_reactions_says_after():
    lines = block(f"when wait if unit's shots is {n} -> unit's strength = {n + 1}" for n in range(3))
    assert entry(f"{WAIT}  unit's shots -= 1\nrule test:\n{lines}").startswith("After a squad waits, apply every row")


@pytest.mark.parametrize(
    ("moment", "words"),
    [
        ("turn ends", "At the end of each turn"),
        ("move phase starts", "At the start of the move phase"),
        ("game ends", "At the end of the game"),
    ],
)
def test_a_moment_of_the_clock(moment, words):
    assert rule(f"when {moment} -> red wins") == f"{words}, red wins."


def test_the_only_test_of_an_event_qualifies_its_piece():
    lines = ['says "{unit} is shelled"', "if unit is pinned:", "  unit wounded", "  unit's shots = 0"]
    text = entry(f"event test (unit: squad):\n{block(lines)}")
    assert text == "When a pinned squad is shelled, it is wounded and loses all shots."


SHOTS = """
    kind ship:
      hurt: yes or no
      score: 0..9
    event hit (victim: ship):
      says "{victim} is hit"
      victim's score += 1
      victim hurt
    event shot (firer: ship, target: ship)
      says "{firer} lands a shot on {target}"
    action fire (ship: ship, other: ship):
      says "{ship} fires at {other}"
      shot(ship, other)
    action bomb (ship: ship):
      hit(ship)
    rule plain:
      when shot -> hit(target)
    rule recoil:
      when fire -> ship's score -= 1
    chapter "Cover"
    rule cover overrides plain:
      when shot if target is hurt -> firer's score += 1
"""


def test_an_exception_in_another_passage_is_told_where_it_replaces_a_step():
    words = "The other ship is hit. But if it is hurt, apply the cover rule instead. In any case, the ship's score"
    assert words in book(SHOTS, BARE)
    assert "But if" not in book(f"{SHOTS}    rule flare overrides cover:\n      cancel if firer is hurt\n", BARE)


# Modifiers

POWER = "value power (unit: squad) = 4\n"


def modifiers(*lines):
    return "".join(f"rule law {name}x:\n  {line}\n" for name, line in zip("abc", lines, strict=False))


def test_a_modifier_that_repeats_says_again():
    text = book(POWER + modifiers("power *= 0.5 if unit is pinned", "power *= 0.5 if unit is column"))
    assert "Halve it if the squad is pinned, and again if it is in column." in text


def test_an_exception_to_one_modifier_is_not_taken_for_one_to_its_repeat():
    test = (
        "(unit is fit and unit is veteran) or (unit is scout and unit's shots > 1) or (unit is killed and unit is line)"
    )
    text = book(
        POWER
        + modifiers("power += 1 if unit is pinned", "power += 1 if unit is column")
        + f'rule rare overrides law bx:\n  cancel if {test}\npassage "Power": power, law ax, law bx, rare'
    )
    assert "Add 1 if the squad is pinned. Add 1 if the squad is in column. This does not apply" in text


@pytest.mark.parametrize(
    ("between", "words"),
    [("", "Add up these modifiers to find a squad's power."), ('chapter "More"\n', "A squad's power is normally 0.")],
)
def test_these_modifiers_are_those_of_the_same_passage(between, words):
    assert words in book(POWER.replace("4", "0") + between + modifiers("power += 1 if unit is pinned"))


# What an action requires

BAN = "rule ban:\n  forbid charge if target is killed\n"


@pytest.mark.parametrize("test", ["unit is veteran", "bold(unit)"])
def test_an_exception_is_the_unless_of_its_ban(test):
    bold = "value bold (unit: squad) = unit is veteran\n" * ("bold" in test)
    found = printed(f"{CHARGE}{bold}{BAN}rule zeal overrides ban:\n  allow charge if {test}")
    assert found["2.1a"] == "The target must not be killed, unless the squad has the veteran trait."


@pytest.mark.parametrize(
    "rules",
    [
        f"{BAN}rule doubt overrides zeal:\n  cancel if unit is pinned\n",
        f'{BAN}chapter "More"\nrule scouts overrides ban:\n  allow charge if unit is scout\n',
        "rule fear:\n  forbid charge if unit is pinned\nrule drill overrides fear:\n  allow charge if unit is column\n"
        + BAN.replace("ban:", "ban overrides drill:"),
    ],
    ids=["it has an exception", "it is not the only one", "it lifts another ban too"],
)
def test_an_exception_that_is_more_than_that_has_its_own_sentence(rules):
    zeal = "rule zeal overrides ban:\n  allow charge if unit is veteran\n"
    text = book(CHARGE + zeal + rules)
    assert ", unless the squad has" not in text and "A squad that has the veteran trait may" in text


def test_the_actor_is_left_unsaid_only_beside_one_other_piece():
    sight, tank = "sees(unit, target)", "target's carried by is unit's carried by"
    join = 'action join (unit: squad, target: squad)\n  says "{unit} joins {target}"\n'

    def text(action, test):
        return printed(f"{action}rule ban:\n  forbid {action.split()[1]} unless {test}")["2.1"]

    assert text(CHARGE, sight).endswith("may charge a target that it sees.")
    assert text(SHOVE, sight).endswith("The squad must see the target.")
    assert text(join, tank).endswith("carried by the same tank.")
    assert text(SHOVE, tank).endswith("carried by the same tank as the squad.")


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("once per turn", "Only one such action is allowed per turn."),
        ("once per side's turn", "Only one such action is allowed in each side's turn."),
        ("twice per game", "This may be done only twice per game in all."),
    ],
)
def test_a_limit_that_all_pieces_share(limit, words):
    assert waiting(limit) == words


@pytest.mark.parametrize(
    ("says", "payer", "words"),
    [
        ("fires at", "ship", "A ship may spend 2 rockets to fire at another ship."),
        ("aims a rocket at", "ship", "This uses up 2 of the ship's rockets."),
        ("robs", "other", "The other ship must give up 2 rockets."),
    ],
)
def test_a_cost_in_things_that_are_counted(says, payer, words):
    action = f'action go (ship: ship, other: ship):\n  says "{{ship}} {says} {{other}}"\n'
    assert words in book(f"kind ship:\n  rockets: 0..9\n{action}  costs 2 from {payer}'s rockets", BARE)


def test_a_side_has_pieces():
    assert rule("forbid rally if no tank whose side is red") == "A squad may not rally if red has no tanks."


# Changes


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["victim pinned", "victim wounded"], "it is now pinned and wounded."),
        (["victim line", "victim column"], "it is now in line and is now in column."),
        (["victim's strength = 0"], "it loses all strength."),
        (["victim's shots += victim's strength"], "it gains shots equal to its strength."),
        (["victim's purse = victim's shots * 2 orders"], "its purse becomes 2 orders for each of its shots."),
        (["(every squad) not pinned"], "every squad ceases to be pinned."),
        (["end turn"], "this ends the turn."),
    ],
)
def test_a_change(lines, words):
    assert blasted(*lines) == words


def test_new_states_are_not_joined_if_the_first_changes_who_gets_the_second():
    steps = block(f"(every ship that is not ablaze) {each}" for each in ("ablaze", "adrift"))
    text = book(f"kind ship:\n  ablaze: yes or no\n  adrift: yes or no\nevent storm:\n{steps}", BARE)
    assert "is now ablaze, and then every ship that is not ablaze is now adrift." in text


def test_a_piece_turns_and_adds_to_a_store():
    kind = "kind ship:\n  facing: direction\n  treasury: 0..9\n"
    steps = block(["ship's facing = wind + 180°", "ship's treasury += 2"])
    text = book(f"{kind}action run (ship: ship, wind: direction):\n{steps}", BARE)
    assert "turns to face directly away from the wind and adds 2 to its treasury." in text


# Ways


def sea(line, way=""):
    return book(f'chapter "Rules"\n{way}rule test:\n  {line}\n', SEA)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("forbid sail if some buoy whose location is next", "sail into a hex that holds a buoy."),
        ("forbid sail if no buoy whose location is next", "sail into a hex that holds no buoy."),
        ("forbid sail if some buoy whose location is not next", "if there is a buoy that is not in the hex."),
        ("forbid cruise if ship's location is reef", "in a reef hex"),
        ("stop sail if next is reef", "A ship that sails into a hex must stop there if the hex is reef."),
        ("stop signal line if next is reef", "the route must end there if the hex is reef."),
    ],
)
def test_what_a_hex_holds_and_where_a_route_ends(line, words):
    assert words in sea(line)


def test_a_piece_that_does_not_move_along_a_way_does_not_stop():
    way = 'way sight (ship: ship, here: hex, next: hex)\n  says "{ship} sees into {next}"\n'
    assert "When a ship sees into a hex, the route must end there" in sea("stop sight if next is reef", way)


@pytest.mark.parametrize(
    ("verb", "words"),
    [
        ("drifts to", "A ship drifts from hex to adjacent hex, along a drift route."),
        ("drifts next to", "Along a drift route, a ship drifts next to a hex from an adjacent one at each step."),
    ],
)
def test_a_way_goes_from_hex_to_hex(verb, words):
    way = f'way drift (ship: ship, here: hex, next: hex)\n  says "{{ship}} {verb} {{next}}"\n'
    assert words in sea("forbid drift if next is mined", way)


# Pieces, terrain and profiles


@pytest.mark.parametrize(
    ("lines", "step", "words"),
    [
        (["hull: sound < holed < sunk"], "ship holed", "A ship starts sound, and may become holed or sunk."),
        (["hull: sound < holed < sunk"], "ship's guns += 1", "Its hull goes from sound to holed to sunk."),
        (["hull: sound < holed < sunk = holed, reset each turn"], "ship sunk", "to sunk. It starts each turn holed."),
        (
            ["fuel: 0..5 = 5", "ready: yes or no = yes"],
            "ship's fuel -= 1, ship not ready",
            "ready and with all 5 fuel.",
        ),
        (["ablaze: yes or no, reset each turn"], "ship ablaze", "may be ablaze, but only until the turn ends."),
        (["side: side"], "ship's guns += 1", "A ship belongs to a side and has up to 9 guns."),
    ],
)
def test_how_a_piece_starts_and_what_it_may_become(lines, step, words):
    kind = "kind ship:\n" + block([*lines, *["guns: 0..9"] * ("guns" in step)])
    assert words in book(f"sides: red, blue\n{kind}action go (ship: ship):\n" + block(step.split(", ")), BARE)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("water: one of open, reef = reef", "A hex's water is open or reef: reef unless the map shows otherwise."),
        ("wind: one of calm, gale = gale, reset each turn", "calm or gale: gale unless the map shows otherwise."),
        ("cover: 0..3 = 0", "A hex has a cover from 0 to 3."),
    ],
)
def test_terrain(line, words):
    ships = "abstract kind ship:\n  cover: 0..8\nprofiles of ship:\n  |       | cover |\n  | sloop | 3     |\n"
    text = book(f"turn: move phase\nhexes: A1 to C3, even columns lower\n  {line}\n{ships}", BARE)
    assert words in text and "A ship's profile gives its cover." in text


@pytest.mark.parametrize(
    ("other", "cell", "is_short"),
    [("weight: 0..3 = 0", "| 2 |", True), ("weight: 0..3 = 0", "|", False), ("heavy: yes or no", "| yes |", False)],
)
def test_a_profile_gives_only_the_nouns_that_its_table_shows(other, cell, is_short):
    head = "|" if cell == "|" else f"| {other.partition(':')[0]} |"
    text = f"profile gun:\n  reach: 0..9\n  {other}\nprofiles of gun:\n  | | reach {head}\n  | carronade | 1 {cell}\n"
    assert ("A gun's profile gives its reach and" in book(text, BARE)) is is_short


@pytest.mark.parametrize(
    ("last", "words"),
    [("otherwise -> blue wins", "The game lasts 3 turns."), ("", "after 3 turns, and is a draw if nobody wins.")],
)
def test_a_draw_is_mentioned_only_if_there_can_be_one(last, words):
    lines = ["when game ends:", "  if some tank is fit -> red wins", f"  {last}"]
    assert words in book(f'rule victory:\n{block(lines)}scenario "Short":\n  lasts 3 turns\n')


# Pronouns and names


def test_it_is_not_used_of_the_actor_within_a_loop():
    text = waiting("for each squad called mate that is pinned -> unit's shots += mate's shots")
    assert "For each pinned mate squad, the squad gains shots equal to" in text


def test_the_piece_of_a_loop_keeps_its_name_if_its_kind_names_another():
    text = blasted("for each squad called mate that is pinned:", "  victim wounded", "  victim's shots += 1")
    assert text == "for each pinned mate squad, the squad is wounded and gains 1 shot."


def test_he_is_the_only_man_that_a_test_has_named():
    kind = 'kind man:\n  pronoun "he"\n  hurt: yes or no\n  ammo: 0..9\n'
    action = 'action aid (medic: man, patient: man)\n  says "{medic} aids {patient}"\n'
    text = book(f"{kind}{action}rule ban:\n  forbid aid if medic is hurt and medic's ammo > 2", BARE)
    assert "If the man is hurt, he must have at most 2 ammo." in text


@pytest.mark.parametrize(
    ("pronoun", "name", "words"),
    [
        ('pronoun "he"', "Sims", "Once. Sims heaves."),
        ("", "Guards", "Once. The Guards heave."),
    ],
)
def test_a_name_that_ends_in_s_is_one_man_if_his_kind_is(pronoun, name, words):
    kind = "kind rower:\n" + block([pronoun, "tired: yes or no"])
    action = 'action heave (rower: rower):\n  says "{rower} heaves"\n  rower tired\n'
    example = 'example "Once":\n' + block([f"given {name}: rower", f"do heave({name})", f"expect {name} is tired"])
    assert words in " ".join(visible(compiled(BARE + kind + action + example).markdown))


@pytest.mark.parametrize(
    ("rules", "sentence"),
    [
        (
            'action bribe (unit: squad, sum: 1.. orders):\n  says "{unit} spends {sum} on bribes"\n'
            "  costs sum from unit's purse\n",
            "A squad may spend 1 order or more on bribes.",
        ),
        (
            "action wheel (unit: squad, heading: direction):\n"
            '  says "{unit} wheels towards {heading}"\n  unit\'s facing = heading\n'
            "rule arc:\n  forbid wheel if angle between(heading, unit's facing) > 45°\n",
            "A squad may wheel towards a heading within 45° of its facing. It turns to face the heading.",
        ),
        (
            'value dark = turn number > 3\n  says "it is night"\nrule blind:\n  forbid rally if dark\n',
            "It is night if the turn number is more than 3.",
        ),
    ],
)
def test_a_chosen_price_an_arc_and_a_state_of_the_game(rules, sentence):
    world = WORLD.replace("  pinned: yes or no\n", "  pinned: yes or no\n  facing: direction\n")
    assert sentence in " ".join(printed(rules, world).values())


@pytest.mark.parametrize(
    ("rules", "sentence"),
    [
        (
            "rule hurt:\n  when blast -> victim wounded\n"
            "rule again overrides hurt:\n  when blast if victim is wounded -> victim killed\n",
            "If it is already wounded, it is killed instead.",
        ),
        (
            "rule escort:\n  forbid order unless some tank that is not unit\n"
            'action order (unit: unit):\n  says "{unit} gives an order"\n',
            "a tank that is not the unit",
        ),
    ],
)
def test_an_exception_says_already_and_another_is_of_the_same_kind(rules, sentence):
    assert sentence in " ".join(printed(rules).values())
