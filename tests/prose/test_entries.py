"""Each form of declaration and of rule."""

import re
from textwrap import dedent

import pytest

from ruledsl.book.markdown import excerpt
from ruledsl.prose.draft import Line
from tests.prose.reading import WORLD, article, entry, printed, rule, visible
from tests.support import BUNKER, compiled

GRENADES = """
ruleset "Grenades"
chapter "Forces"
kind squad:
  position: point
  traits: any of veteran, spotter
fact line of sight (viewer: squad, aim: point): yes or no
  says "{viewer} has line of sight to {aim}"
chapter "Bunkers"
value throwing range = 4"
chapter "Grenades"
action throw grenade (thrower: squad, aim: point):
  says "{thrower} throws a grenade at {aim}"
rule out of reach:
  forbid throw grenade if distance(thrower's position, aim) > throwing range
rule blind throw:
  forbid throw grenade unless line of sight(thrower, aim)
rule lobbing overrides blind throw:
  allow throw grenade if thrower is veteran
"""


def test_the_bunker():
    assert excerpt(article(compiled(BUNKER).ruleset, "bunker")).splitlines() == [
        "**2.1 Bunker.** A bunker withstands 5 hits. "
        "On the sixth hit it becomes light cover and its occupants are killed.",
        "",
        "| Hits | Effect |",
        "| --- | --- |",
        "| 1–5 | No effect |",
        "| 6 | The bunker becomes light cover and its occupants are killed |",
    ]


def test_a_ban_and_its_exception_are_parts_of_their_action():
    book = printed(GRENADES, "")
    assert {number: text for number, text in book.items() if number.startswith("3.")} == {
        "3.1": "Throw grenade. A squad may throw a grenade at an aim point within 4″.",
        "3.1a": "It must have line of sight to the point, unless it has the veteran trait.",
    }
    assert excerpt(article(compiled(GRENADES).ruleset, "lobbing")).endswith(
        "A squad that has the veteran trait may throw a grenade even if it does not have line of sight to the aim "
        "point. *This overrides 3.1a.*"
    )


def test_a_ban_and_its_exception_in_another_chapter_point_to_each_other():
    book = printed(GRENADES.replace("rule lobbing", 'chapter "Veterans"\nrule lobbing'), "")
    assert book["3.1a"].endswith("Exception: Lobbing (4.1).") and book["4.1"].endswith("This overrides 3.1a.")


@pytest.mark.parametrize(
    ("reserve", "words"),
    [
        (0, "no hits. On the first"),
        (1, "1 hit. On the second"),
        (11, "11 hits. On the twelfth"),
        (20, "20 hits. On the 21st"),
    ],
)
def test_a_track_counts_in_english(reserve, words):
    text = (
        compiled(f"outpost: reserve {reserve} hits; hit {reserve + 1} -> destroyed").phrases.citations["outpost"].text
    )
    assert text == f"An outpost withstands {words} hit it is destroyed."


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("during fire phase", "During the fire phase, a squad may wait."),
        ("twice per turn for unit", "Twice per turn, a squad may wait."),
        ("once every 2 turns for unit", "Once in any 2 consecutive turns, a squad may wait."),
        ("3 times per game", "A squad may wait. This may be done only 3 times per game in all."),
        ("costs 2 orders from unit's purse", "A squad may wait. It pays 2 orders from its purse."),
    ],
)
def test_the_terms_of_an_action(line, words):
    assert entry(f"action wait (unit: squad):\n  {line}", "wait") == words


def test_a_name_that_is_no_verb_is_not_used_as_one():
    assert entry("action night march (unit: squad, goal: fort)", "night march") == (
        "A squad may take the *night march* action. The player also chooses a fort as the goal."
    )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("forbid fire, rally if turn number is 1", "A squad may not fire or rally if the turn number is 1."),
        ("forbid any action by squad if squad is killed", "A killed squad may not take any action."),
        (
            "forbid end turn, rally if some tank",
            "The turn may not end if there is a tank. A squad may not rally if there is a tank.",
        ),
        ("forbid end turn if some tank", "The turn may not end if there is a tank."),
        (
            "must rally if unit is pinned",
            "A squad must rally if it is pinned. The phase cannot end while this is still possible.",
        ),
        ("when fire phase starts -> (every tank) wounded", "At the start of the fire phase, every tank is wounded."),
        (
            "when fire if target is a tank -> firer pinned",
            "When a squad fires at a tank, the squad is now pinned.",
        ),
    ],
)
def test_a_line_of_a_rule(line, words):
    assert rule(line) == words


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("cover = 2 if unit is pinned", "2 if it is pinned"),
        ("cover += 1 unless unit is line", "increased by 1 unless it is in line"),
        ("cover -= highest(unit's shots, 1)", "reduced by the higher of its shots and 1"),
        ("cover *= lowest(2, unit's shots)", "multiplied by the lower of its shots and 2"),
        ("cover *= 2", "doubled"),
        ("cover at most 3", "never more than 3"),
        ("cover rounded down", "rounded down"),
    ],
)
def test_an_adjustment(line, words):
    text = entry(f"value cover (unit: squad) = 0\nrule test:\n  {line}")
    assert text == f"A squad's cover is {words}."


def test_many_adjustments_are_a_table():
    source = """
        value cover (unit: squad) = 0
        rule test:
          cover += 1 if unit is pinned
          cover -= 2 if unit is column
          cover at least 0
        """
    assert entry(source, "cover") == "Before modifiers, a squad's cover is 0."
    assert printed(source)["2.1a"].startswith("Test. Add 1 if the squad is pinned.")
    assert entry(source).splitlines()[2:] == [
        "| When | Modifier |",
        "| --- | --- |",
        "| The squad is pinned | +1 |",
        "| The squad is in column | −2 |",
        "| Always | Never less than 0 |",
    ]


def test_a_ranging_ban_is_lifted_piece_by_piece():
    source = """
        rule threat:
          forbid rally for each tank within 3" of unit
        rule wrecks overrides threat:
          allow rally if tank is killed
        rule burning overrides wrecks:
          cancel if tank is a scout
        """
    assert [
        re.split(r" \*(Exception|This overrides)", entry(source, name))[0] for name in ("threat", "wrecks", "burning")
    ] == [
        "A squad may not rally if there is a tank within 3″ of the squad. An exception has to cover every such tank.",
        "A squad may still rally despite a killed tank.",
        "The *wrecks* rule (2.1a) does not apply to a tank that has the scout trait.",
    ]


@pytest.mark.parametrize("condition", ["", " if unit is pinned"])
def test_an_exception_says_what_it_excuses_and_says_it_once(condition):
    source = f"rule ban:\n  forbid rally if unit is pinned\nrule test overrides ban:\n  allow rally{condition}"
    assert entry(source) == "A squad may rally even if it is pinned. *This overrides Ban (2.1).*"


def test_a_chain_of_exceptions_is_told_together_or_named_at_both_ends():
    source = """
        rule harm:
          when blast -> victim wounded
        rule worse overrides harm:
          when blast if victim is column -> victim killed
        rule test overrides worse:
          when blast if victim is pinned -> nothing
        """
    assert printed(source)["2.1"] == (
        "Harm. A squad caught in a blast is wounded. If it is in column, it is killed instead. "
        "Neither applies if it is pinned."
    )
    apart = printed(
        re.sub(r"( +)rule (worse|test)", r'\1chapter "\2"\n\g<0>', source).replace("nothing", "victim line")
    )
    assert apart["2.1"].endswith("Exceptions: Worse (3.1) and Test (4.1).")
    assert apart["4.1"].endswith("This overrides Harm (2.1) and Worse (3.1).")


def test_nothing_happens_only_if_no_other_rule_acts():
    source = """
        rule harm:
          when blast -> victim wounded
        rule test overrides harm:
          when blast if victim is line -> nothing
        """
    opening = "When a squad in line is caught in a blast, "
    assert entry(source).startswith(opening + "nothing happens.")
    noisy = source + "rule noise:\n          when blast -> victim pinned"
    assert entry(noisy).startswith(opening + "the *harm* rule (2.1a) has no effect.")


def test_a_table():
    source = """
        table test by range, weapon: whole number
          |         | rifle, pistol | otherwise |
          | ..6"    | 1             | 2         |
          | 6"..12" | 0             | -1        |
          | 12"..   | -1            | -2        |
        """
    assert entry(source).splitlines() == [
        "Cross-reference the range with the weapon.",
        "",
        "| Range | Weapon: rifle or pistol | Weapon: any other |",
        "| --- | --- | --- |",
        "| 6″ or less | 1 | 2 |",
        "| Over 6″, up to 12″ | 0 | −1 |",
        "| Over 12″ | −1 | −2 |",
    ]


def test_a_fact():
    assert entry("fact test (unit: squad): 1..3") == "The players decide a squad's test: from 1 to 3."


def test_a_property():
    source = """
        always test:
          no squad that is pinned is killed
          after fire:
            firer's strength <= before(firer's strength)
        """
    assert entry(source) == (
        "At all times, no pinned squad is killed. After a squad fires, its strength is at most its previous strength."
    )


def test_a_rule_in_the_authors_words_keeps_its_numbers():
    text = rule('says "No rallying beyond {1} of a tank, *ever*"', 'forbid rally if no tank within 3" of unit')
    assert text == "No rallying beyond 3″ of a tank, *ever*."


def test_remarks_and_citations():
    text = rule("> Obviously.", 'ruling "So we say."', 'note "Rare."', 'cite "A4.14"', "forbid rally")
    assert text == "A squad may not rally. Obviously. *Source: A4.14.*\n\n> **Ruling.** So we say.\n\n> **Note.** Rare."


def test_kinds_rosters_and_the_frame():
    source = """
        ruleset "Frame"
        hexes: A1 to D4, odd columns lower
        die luck die: star, star, blank
        abstract kind ship:
          hull: 0..8 = 8
        profiles of ship:
          |        | hull |
          | sloop  | 3    |
          | argosy |      |
        """
    assert visible(compiled(source).markdown)[5:15] == [
        "1.1 Ship. A ship's profile gives its hull.",
        "a. Ship profiles. Each of these is a kind of ship, and starts as shown:",
        *("Ship", "Hull", "Sloop", "3", "Argosy", "8"),
        "b. Luck die. A luck die has 3 faces: star, star and blank.",
        "1.2 The map. The map is a grid of hexes, from A1 at the top left to D4 at the bottom right. "
        "A hex is named by its column and then its row. Columns A and C sit half a hex lower than the others. "
        "The distance between two hexes is the fewest steps from one to the other.",
    ]


@pytest.mark.parametrize(
    ("says", "words"),
    [
        ("is ready", "it is not"),
        ("can charge", "it cannot"),
        ("has rested", "it has not"),
        ("holds firm", "it does not"),
    ],
)
def test_a_rule_that_sets_a_yes_or_no_to_a_test_sets_it_both_ways(says, words):
    source = f'value ready (unit: squad) = yes\n  says "{{unit}} {says}"\nrule test:\n  ready = unit is fit'
    assert entry(source) == f"A squad {says} if it is fit, and otherwise {words}."


def test_a_setting_with_a_long_test_has_its_otherwise_apart():
    source = (
        "value ready (unit: squad) = yes\nrule test:\n  ready = unit is fit and (unit is pinned or turn number > 2)"
    )
    assert entry(source) == (
        "A squad is ready if it is fit, and either it is pinned or the turn number is more than 2. "
        "Otherwise, the squad is not."
    )


def test_a_line_cannot_be_quoted_without_its_list():
    with pytest.raises(AssertionError):
        _ = Line(("these",), ((Line(("one",)),),)).words


HARM = "rule harm:\n  when blast -> victim wounded\n"


def test_an_empty_reaction_does_not_stop_its_own_rule():
    source = (
        f"{HARM}rule test overrides harm:\n  when blast if victim is column -> victim killed\n"
        "  when blast if victim is pinned -> nothing"
    )
    assert entry(source).startswith(
        "When a squad in column is caught in a blast, it is killed instead. "
        "When a pinned squad is caught in a blast, the *harm* rule (2.1) has no effect."
    )
    assert "| The *harm* rule (2.1) has no effect |" in entry(source + "\n  when blast if victim is fit -> victim line")


def test_an_empty_reaction_that_beats_nothing_stops_nothing():
    assert entry(f"{HARM}rule test:\n  when blast -> nothing") == (
        "When a squad is caught in a blast, this has no effect of its own."
    )


@pytest.mark.parametrize("loser", ["forbid rally if unit is pinned", "when rally -> nothing"])
def test_a_reaction_that_replaces_none_is_not_instead(loser):
    lifted = "allow rally" if loser.startswith("forbid") else ""
    source = f"rule loser:\n  {loser}\nrule test overrides loser:\n  when rally -> unit wounded\n  {lifted}"
    assert entry(source).startswith("When a squad rallies, it is wounded. ")


@pytest.mark.parametrize("body", ['  note "Rare."', "  victim wounded"])
@pytest.mark.parametrize(
    ("argument", "words"),
    [
        ("power: 0..6 = 3", "This involves a power. Unless stated otherwise, the power is 3."),
        ("tank: optional tank = none", "This involves a tank. Unless stated otherwise, there is no tank."),
    ],
)
def test_an_event_gives_its_defaults(argument, words, body):
    assert words in entry(f'event test (victim: squad, {argument}):\n  says "{{victim}} is shelled"\n{body}')


def test_the_default_of_an_event_with_no_entry_is_given_where_it_is_raised():
    source = """
        event shell (victim: squad, power: 0..6 = 3)
          says "{victim} is shelled"
        rule test:
          when rally -> shell(unit)
        """
    assert entry(source) == "When a squad rallies, it is shelled, with 3 as the power."


@pytest.mark.parametrize(
    ("name", "opening"), [("lead", "A squad, the lead, may scout."), ("scouter", "A squad may scout.")]
)
def test_a_name_is_introduced_unless_the_verb_explains_it(name, opening):
    source = f"action scout ({name}: squad):\n  for each squad that is pinned -> {name}'s shots += squad's shots"
    assert entry(source, "scout") == (
        f"{opening} For each pinned squad, the {name} gains shots equal to that squad's shots."
    )


def test_an_argument_is_not_called_by_the_kind_of_the_first():
    source = """
        action carry (bearer: squad, squad: squad)
          says "{bearer} carries {squad}"
        rule test:
          forbid carry if squad's strength > 2
        """
    assert entry(source) == "A squad may not carry another squad that has more than 2 strength."


@pytest.mark.parametrize(
    ("says", "line", "words"),
    [
        ("fires with {aide}", "forbid volley unless aide is fit", "A squad may not fire unless the aide is fit."),
        (
            "confers with {aide}",
            "forbid volley unless aide is fit",
            "A squad may not confer with an aide, if any, unless the aide is fit.",
        ),
        ("confers with {aide}", "forbid volley", "A squad may not confer with an aide, if any."),
        (
            "fires with {aide}",
            "when volley -> aide wounded, firer killed",
            "When a squad fires, the aide is wounded and the squad is killed.",
        ),
    ],
)
def test_an_optional_argument_is_no_condition_of_a_rule(says, line, words):
    action = f'action volley (firer: squad, aide: optional tank = none)\n  says "{{firer}} {says}"'
    assert entry(f"{action}\nrule test:\n  {line}") == words


def test_an_action_may_be_taken_without_its_optional_argument():
    source = 'action test (firer: squad, aide: optional tank = none)\n  says "{firer} fires with {aide}"'
    assert entry(source) == "A squad may fire with or without an aide. Any aide must be a tank."


@pytest.mark.parametrize(
    ("name", "type", "words"),
    [
        ("to", "point", "to a destination point"),
        ("at", "point", "at a chosen point"),
        ("to", "fort", "to a destination fort"),
    ],
)
def test_an_argument_named_by_a_preposition(name, type, words):
    action = f'action march (unit: squad, {name}: {type})\n  says "{{unit}} marches {name} {{{name}}}"\n'
    assert entry(action, "march") == f"A squad may march {words}."
    assert entry(f"{action}rule test:\n  forbid march") == "A squad may not march."


def test_a_banned_member_is_part_of_the_deed():
    source = """
        action rearm (unit: squad, new weapon: weapon)
          says "{unit} changes to {new weapon}"
        rule test:
          forbid rearm if new weapon is axe unless unit is fit
        """
    assert entry(source) == "A squad may not change to an axe unless it is fit."


def test_none_is_the_first_of_an_optional_status():
    source = """
        enumeration harm: grazed < maimed
        kind scout car:
          injury: optional harm
        action rest (car: scout car):
          restore car's injury = none
        """
    text = visible(compiled(WORLD + dedent(source)).markdown)
    assert "2.1 Scout car. A scout car may have an injury (grazed or maimed, in that order)." in text
    assert entry(source, "rest") == "A scout car may rest. Its injury is restored to none."


def test_a_track_of_its_own_gives_a_kind_no_new_default():
    source = "kind keep is a fort\nfort: reserve 2 hits; hit 3 -> ruined\nkeep: reserve 5 hits; hit 6 -> ruined"
    assert "has no hits" not in compiled(WORLD + source).markdown


def test_a_table_by_kind_that_is_named_by_its_purpose():
    source = """
        table to hit by target
          | tank      | 4 |
          | otherwise | 2 |
        action test (target: squad or fort):
          roll die = d6
          if die >= to hit(target) -> remove target
        """
    assert entry(source, "to hit").endswith("| Target | To hit |\n| --- | --- |\n| Tank | 4 |\n| Any other | 2 |")
    assert entry(source) == (
        "A squad or fort, the target, may take the *test* action. Roll a d6. "
        "If the roll is at least the target's to-hit number (2.1a), the target is removed from play."
    )
