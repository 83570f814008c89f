"""Terrain as a host meets it: reading and changing it, keeping it, hiding it, and giving it wrongly."""

import pickle
import tracemalloc

import pytest
from jsonschema import Draft202012Validator

from tests.boards.hosts import TWINS, built, sample, through_json, validator

MARSH = """
ruleset "Marsh"
sides: red, blue
turn: day phase, night phase

hexes: 0101 to 0403, even columns lower
  ground: one of clear, woods, town = clear
  height: 0..3 = 0
  holder: optional side
  mined: yes or no
  smoke: yes or no
  forage: 0..4 = 1, reset each turn
  sentry: optional unit
  garrison = every unit whose location is this
hexsides:
  features: any of river, bridge
  wired: yes or no
  crossings: 0..9 = 0, reset each phase

map "Marsh":
  woods, forage = 3: 0102, 0202
  town, height = 2, holder = blue: 0302 named "Corvel"
  mined, holder = blue: 0403
  river along 0201/0302, 0202/0302
  bridge along 0202/0302
  crossings = 2 along 0101/0102

map "Islet":
  covers 0101 to 0202
  town: 0101

kind unit:
  side: side
  location: hex

action burn (place: hex):
  place's ground = clear
  place smoke for this turn
action heap (place: hex):
  place's height += 2 for 2 turns
action dig (place: hex):
  place's height -= 1
action graze (place: hex):
  place's forage -= 1
action stock (place: hex):
  place's forage += 1 for 2 turns
action cross (span: hexside):
  span's crossings += 1
action blow (span: hexside):
  span not bridge
action lay pontoon (span: hexside):
  span bridge for this phase
action mine (unit: unit, place: hex):
  place mined
action wire (unit: unit, span: hexside):
  span wired
action sap (place: hex):
  place's height = 0
  roll luck = d6
  if luck >= 4 -> place mined

rule minefields:
  hide mined of hex from side that is not hex's holder
rule wire by night:
  hide wired of hexside from side that is red if current phase is night phase

value wooded = count(every hex that is woods)
value held (owner: side) = count(every hex whose holder is owner)
value bridges = count(every hexside that is bridge)
"""


@pytest.fixture
def rules():
    return built(MARSH)


@pytest.fixture
def game(rules):
    game = rules.Game(seed=1)
    game.add(rules.Unit("guards", side="blue", location="0302"))
    return game


def places(game):
    return game.to_dict().get("places", {})


def changes(data):
    return [(each["place"], each["attribute"], each["from"], each["to"]) for each in data["effects"]]


def test_terrain_is_read_by_label_or_name(game, rules):
    town, span = game.space("Corvel"), game.edge("0302", "0202")
    assert (type(town), town.id, town.ground, town.height, town.holder) == (rules.Hex, "0302", "town", 2, "blue")
    assert (type(span), span.id, span.features) == (rules.Hexside, "0202/0302", ("river", "bridge"))
    assert town is game.space("0302") and span is game.edge("0202", "Corvel")
    assert game.garrison("Corvel") == [game.piece("guards")] and list(game.pieces) == ["guards"]
    with pytest.raises(AttributeError):
        town.height = 3
    assert places(game) == {}


def test_a_change_is_undone_and_done_again(game):
    woods = game.space("0102")
    for _ in range(2):
        assert game.wooded() == 2
        assert changes(game.burn("0102").to_dict()) == [
            ("0102", "ground", "woods", "clear"),
            ("0102", "smoke", False, True),
        ]
        assert (woods.ground, game.wooded()) == ("clear", 1)
        assert game.space("0202").ground == "woods"  # printed alike, and so kept as one record
        game.undo()
        assert (woods.ground, woods.smoke, places(game), game.to_dict().get("timers", [])) == ("woods", False, {}, [])


def test_an_edit_is_undone(game):
    game.edit(game.space("0101"), holder="blue")
    game.resolve({"call": "edit", "place": "0302/0202", "attributes": {"features": ["river"]}})
    assert (game.held("blue"), game.bridges()) == (3, 0)
    game.undo()
    assert (game.held("blue"), game.bridges()) == (3, 1)
    game.undo()
    assert game.held("blue") == 2


def test_an_action_that_waits_leaves_the_terrain_alone(game):
    assert game.sap("Corvel", dice=[]).status == "needs"
    assert game.space("Corvel").height == 2 and places(game) == {}


def test_a_save_has_only_what_differs_from_the_map(game):
    game.dig("Corvel"), game.blow("0302/0202"), game.dig("0101")
    assert places(game) == {"0302": {"height": 1}, "0202/0302": {"features": ["river"]}}
    game.edit(game.space("0302"), height=2, holder=None)
    assert places(game)["0302"] == {"holder": None}


def test_the_printed_map_never_changes(game, rules):
    printed = through_json(game.map())
    assert printed["spaces"]["0101"]["neighbours"] == ["0102", "0201"]
    assert (len(printed["spaces"]), len(printed["edges"])) == (12, 4 * 2 + 3 * 5)
    game.burn("0102"), game.blow("0202/0302")
    spoiled = game.map()
    spoiled["spaces"]["0101"]["neighbours"].clear(), spoiled["edges"]["0202/0302"]["features"].clear()
    assert game.map() == rules.Game().map() == game.resolve({"call": "map"})["value"] == printed


def test_a_space_lets_go_of_a_piece_that_leaves_play(game):
    game.edit(game.space("0101"), sentry="guards")
    game.remove("guards")
    assert game.space("0101").sentry is None
    game.undo()
    assert game.space("0101").sentry is game.piece("guards")


# Copies and saved games


@pytest.mark.parametrize("twin", TWINS.values(), ids=TWINS)
def test_a_twin_has_the_terrain_and_then_goes_its_own_way(game, twin):
    game.burn("0102"), game.heap("0101"), game.blow("0202/0302"), game.edit(game.space("0401"), sentry="guards")
    game.space("0202"), game.wooded()  # one that has been read, but not changed
    before, other = game.to_dict(), twin(game)
    assert other.to_dict() == before and other.space("0401").sentry is other.piece("guards")

    other.burn("0202"), other.dig("0101"), other.lay_pontoon("0202/0302")
    assert (other.wooded(), other.bridges(), other.space("0101").height) == (0, 1, 1)
    assert (game.wooded(), game.bridges(), game.space("0101").height) == (1, 0, 2) and game.to_dict() == before

    game.edit(game.space("0303"), ground="woods"), game.end_turn()
    assert (game.space("0102").smoke, other.space("0102").smoke, other.space("0303").ground) == (False, True, "clear")
    other.end_turn()
    assert not other.space("0102").smoke


@pytest.mark.parametrize("twin", TWINS.values(), ids=TWINS)
def test_a_twin_is_on_the_same_map(rules, twin):
    other = twin(rules.Game(map="Islet"))
    assert (other.map()["title"], other.space("0101").ground, other.wooded()) == ("Islet", "town", 0)
    for absent in ("0301", "Corvel"):
        with pytest.raises(rules.InputError, match=absent):
            other.space(absent)


def test_a_pickled_game_can_undo(game):
    game.burn("0102")
    other, burnt = pickle.loads(pickle.dumps((game, game.space("0102"))))
    other.undo()
    assert (burnt.ground, game.space("0102").ground) == ("woods", "clear")


def test_a_space_that_is_as_printed_can_be_pickled_with_its_game(game):
    other, woods = pickle.loads(pickle.dumps((game, game.space("0202"))))
    assert woods.ground == "woods"
    other.burn("0202")
    assert woods.ground == "clear"


def test_a_copy_a_save_and_a_pickle_do_not_grow_with_the_map():
    def sizes(corner):
        rules = built(f"""
            ruleset "Plain"
            hexes: 0101 to {corner}, even columns lower
              ground: one of clear, woods = clear
            map "Plain":
              woods: 0102 to {corner}
            value wooded = count(every hex that is woods)
            way march (here: hex, next: hex)
            rule trees:
              cost of march += 1 hex if next is woods
            value is open = some route by march from 0101 to {corner}
        """)
        game = rules.Game(seed=1)
        game.edit(game.space("0202"), ground="clear")
        assert game.wooded() and game.is_open()  # so it has looked at every hex
        game.copy()
        tracemalloc.start()
        try:
            game.copy()
            peak = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
        return peak, len(str(game.to_dict())), len(pickle.dumps(game))

    for small, large in zip(sizes("0303"), sizes("4040"), strict=True):
        assert large < 1.5 * small


# Timers and resets


def test_temporary_changes_to_terrain_end_in_their_turn(game):
    town, span = game.space("Corvel"), game.edge("0201", "0302")
    game.heap("Corvel"), game.dig("Corvel"), game.lay_pontoon("0201/0302")
    assert (town.height, span.features, game.bridges()) == (2, ("river", "bridge"), 2)  # 2 + 2 stops at 3
    assert changes(game.end_phase().to_dict()) == [("0201/0302", "features", ["river", "bridge"], ["river"])]
    game.end_turn()
    assert (town.height, game.bridges()) == (2, 1)
    for _ in range(2):
        game.end_turn()
        assert town.height == 1
        game.undo()
        assert town.height == 2


def test_an_edit_ends_a_temporary_change(game):
    game.burn("0101")
    game.edit(game.space("0101"), smoke=True)
    game.end_turn()
    assert game.space("0101").smoke


@pytest.mark.parametrize("twin", [lambda game: game, *TWINS.values()], ids=["same", *TWINS])
def test_a_reset_goes_back_to_what_the_map_says(game, twin):
    game.graze("0101"), game.graze("0102"), game.cross("0101/0102"), game.cross("0101/0201")
    game = twin(game)
    assert changes(game.end_phase().to_dict()) == [("0101/0102", "crossings", 3, 2), ("0101/0201", "crossings", 1, 0)]
    assert changes(game.end_turn().to_dict()) == [("0101", "forage", 0, 1), ("0102", "forage", 2, 3)]
    assert places(game) == {}
    game.undo()
    assert places(game) == {"0101": {"forage": 0}, "0102": {"forage": 2}}


def test_a_reset_goes_underneath_a_temporary_change(game):
    woods = game.space("0102")
    game.graze("0102"), game.graze("0102"), game.stock("0102")
    seen = [woods.forage]
    for _ in range(2):
        game.end_turn()
        seen.append(woods.forage)
    assert seen == [2, 4, 3]


# Views


def test_hidden_terrain_shows_as_it_is_printed(game):
    game.mine("guards", "Corvel"), game.dig("Corvel"), game.edit(game.space("0403"), mined=False)
    assert game.view("blue")["places"] == {"0302": {"height": 1, "mined": True}, "0403": {"mined": False}}
    assert (game.view("red")["map"], game.view("red")["places"]) == ("Marsh", {"0302": {"height": 1}})
    game.edit(game.space("0302"), holder="red")
    assert game.view("red")["places"]["0302"] == {"height": 1, "holder": "red", "mined": True}
    assert game.view("blue")["places"]["0302"] == {"height": 1, "holder": "red"}


def test_a_hidden_edge(game):
    game.wire("guards", "0201/0101")
    assert game.view("red")["places"] == {"0101/0201": {"wired": True}}
    game.end_phase()
    assert game.view("red")["places"] == {} and game.view("blue")["places"] == {"0101/0201": {"wired": True}}


def test_a_result_does_not_tell_where_a_mine_was_laid(game):
    game.edit(game.space("0101"), holder="blue")
    first, second = game.copy().mine("guards", "0302"), game.copy().mine("guards", "0101")
    assert changes(first.view("blue")) == [("0302", "mined", False, True)]
    assert first.view("red") == second.view("red") and first.view("red")["effects"] == []


def test_changing_a_view_does_not_change_the_game(game):
    game.blow("0202/0302")
    game.view("red")["places"]["0202/0302"]["features"].clear()
    assert game.view("red")["places"] == {"0202/0302": {"features": ["river"]}}


# The schema


def test_the_schema_takes_what_a_game_writes(game, rules):
    Draft202012Validator.check_schema(rules.Game.schema())
    results = [game.burn("0102"), game.lay_pontoon("0201/0302"), game.edit(game.space("0101"), sentry="guards")]
    saved, mining = game.to_dict(), game.mine("guards", "0302")
    assert [timer["place"] for timer in saved["timers"]] == ["0102", "0201/0302"]
    written = {
        "view": [game.view("red"), game.view("blue")],
        "result": [mining.view("red"), mining.view("blue"), *(each.to_dict() for each in [*results, game.end_turn()])],
        "game": [saved, rules.Game(map="Islet").to_dict()],
        "log": [game.log()],
        "request": [{"call": "map"}, *(each["request"] for each in game.resolve({"call": "legal"})["value"])],
    }
    for part, all in written.items():
        valid = validator(rules, part)
        for data in all:
            valid.validate(through_json(data))


@pytest.mark.parametrize(
    ("saved", "named"),
    [
        ({"map": "Moor"}, "map takes one of .*'Marsh', 'Islet'.*'Moor'"),
        ({"places": "0101"}, "places"),
        ({"places": {"0101": "woods"}}, "'0101'"),
        ({"places": {"0101": {"depth": 1}}}, "'0101'.*'depth'"),
        ({"places": {"0101": {"garrison": []}}}, "'0101'.*'garrison'"),
        ({"places": {"0101": {"height": 4}}}, "'height' of '0101'.*4"),
        ({"places": {"0101": {"ground": "lake"}}}, "'ground' of '0101'.*'lake'"),
        ({"places": {"0101/0102": {"features": ["ford"]}}}, "'features' of '0101/0102'.*'ford'"),
        ({"cleared": [1]}, "cleared"),
    ],
)
def test_the_schema_and_the_resolver_both_refuse(rules, saved, named):
    assert not validator(rules, "game").is_valid(saved)
    with pytest.raises(rules.InputError, match=named):
        rules.Game.from_dict(saved)


# Bad input


def edit_of(place, **attributes):
    return {"call": "edit", "place": place, "attributes": attributes}


def load_of(**saved):
    return {"call": "load", "game": saved}


@pytest.mark.parametrize(
    ("request_", "named"),
    [
        (edit_of("0501", height=1), "place takes a hex from 0101 to 0403, not '0501'"),
        (edit_of(101, height=1), "place .*101"),
        (edit_of(None, height=1), "needs .*'place'"),
        (edit_of("0101/0303", wired=True), "neighbours.*'0101/0303'"),
        (edit_of("0101/0102/0103", wired=True), "0102/0103"),
        (edit_of("0101", wired=True), "'wired'"),
        (edit_of("0101", ground="woods", height=9), "'height'.*9"),
        (edit_of("0101", sentry="nobody"), "'nobody'"),
        (edit_of("0101", height=1) | {"piece": "guards"}, "'piece'.*'place'"),
        ({"call": "remove", "piece": "0101"}, "'0101'"),
        ({"action": "blow", "args": {"span": "0101"}}, "'span'.*'0101'"),
        ({"action": "burn", "args": {"place": "0101/0102"}}, "'place'.*'0101/0102'"),
        (load_of(places={"0101": {"height": 1}, "0909": {}}), "'0909'"),
        (load_of(places={"0101": {"ground": "woods"}, "0101/0102": {}, "0102/0101": {}}), "'0101/0102' twice"),
        (load_of(places={"0302": {}, "Corvel": {}}), "'0302' twice"),
        (load_of(places={"0101": {"height": 1}, "0101/0102": {"height": 1}}), "'height'"),
        (load_of(map="Islet", places={"0303": {}}), "'0303'"),
        (load_of(map="Islet", pieces={"u": {"kind": "unit", "side": "red", "location": "0303"}}), "'location'.*'0303'"),
    ],
)
def test_a_bad_request_is_named_and_changes_nothing(game, rules, request_, named):
    game.burn("0102")
    before = game.log()
    with pytest.raises(rules.InputError, match=named):
        game.resolve(request_)
    assert game.log() == before and (game.wooded(), game.map()["title"]) == (1, "Marsh")


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda game: type(game)(map="Moor"), "'Marsh', 'Islet'.*'Moor'"),
        (lambda game: game.space(["0101"]), r"a hex .*\['0101'\]"),
        (lambda game: game.edge("0101", "0101"), "neighbours"),
        (lambda game: game.remove(game.space("0101")), "takes a piece.*0101"),
        (lambda game: game.add(game.space("0101")), "takes a piece.*0101"),
        (lambda game: game.edit(game.copy().space("0101"), height=1), "in this game"),
        (lambda game: game.edit(game.space("0101"), sentry=game.space("0102")), "'sentry'.*0102"),
    ],
)
def test_a_bad_call_is_named_and_changes_nothing(game, rules, call, named):
    with pytest.raises(rules.InputError, match=named):
        call(game)
    assert places(game) == {}


def test_a_host_may_spell_terrain_in_any_case(rules):
    game = rules.Game.from_dict({"map": "marsh", "places": {"corvel": {"Ground": "WOODS"}}})
    assert places(game) == {"0302": {"ground": "woods"}}


def test_areas_and_their_borders():
    rules = sample("realm")
    game = rules.Game()
    border = game.edge("High Dun", "Brenn")
    assert (type(border), border.id, border.limit) == (rules.Border, "Brenn/High Dun", 1)
    game.edit(game.space("Esk"), castle=True), game.edit(border, limit=2)
    assert places(TWINS["save"](game)) == {"Esk": {"castle": True}, "Brenn/High Dun": {"limit": 2}}
    with pytest.raises(rules.InputError, match="Aldmark/Esk"):
        game.edge("Aldmark", "Esk")


# Hexes as the headings of a table, and names that a map also uses


def test_hexes_head_a_table():
    game = built("""
        ruleset "T"
        hexes: 0101 to 0303, even columns lower
        enumeration terrain: clear, forest
        table ground by hex: terrain
          | 0101, 0102 | forest |
          | otherwise | clear |
        value wooded (place: hex): yes or no = ground(place) is forest
    """).Game()
    labels = [f"0{column}0{row}" for column in "123" for row in "123"]
    assert [label for label in labels if game.wooded(label)] == ["0101", "0102"]
    assert game.resolve({"call": "read", "name": "ground", "args": {"hex": "0201"}})["value"] == "clear"


NAMED = """
ruleset "Names"
hexes: 0101 to 0103, even columns lower
  deep: yes or no
hexsides:
  boom: yes or no
map "Sound":
  deep: 0103
kind ship:
  location: hex
way sailing (ship: ship, here: hex, next: hex):
  ship's location = next
action sail (ship: ship, course: route by sailing):
  follow course
"""


def sails(rules, game, ship):
    """The game's own methods are there, by one name or the other, and so is the plain interface."""
    assert game.sail(ship, "0103").status == "done" and ship.location == "0103"
    assert game.resolve({"call": "map"})["value"]["spaces"]["0103"]["attributes"]["deep"]
    game.resolve(edit_of("0101", deep=True))
    assert places(rules.Game.from_dict(game.copy().to_dict())) == {"0101": {"deep": True}}


@pytest.mark.parametrize("name", ["map", "space", "edge", "route"])
def test_an_action_keeps_its_name_and_the_map_s_method_gains_the_underscore(name):
    rules = built(f"{NAMED}action {name} (ship: ship):\n  ship's location = 0102\n")
    game = rules.Game(map="Sound")
    ship = game.add(rules.Ship("s", location="0101"))
    assert getattr(game, name)(ship).status == "done" and ship.location == "0102"
    space, edge, map = (getattr(game, own + "_" * (own == name)) for own in ("space", "edge", "map"))
    assert (space("0103").deep, edge("0102", "0101").id, map()["title"]) == (True, "0101/0102", "Sound")
    sails(rules, game, ship)


@pytest.mark.parametrize("name", ["map", "space", "edge", "route"])
def test_a_kind_an_attribute_and_an_argument_keep_their_names(name):
    rules = built(f"{NAMED}kind {name}:\n  {name}: 0..3 = 0\naction mark ({name}: {name}):\n  {name}'s {name} += 1\n")
    game = rules.Game()
    piece = game.add(getattr(rules, name.title())("p", **{name: 1}))
    game.mark(**{name: piece})
    assert getattr(piece, name) == 2
    sails(rules, game, game.add(rules.Ship("s", location="0101")))
    assert isinstance(game.legal("s")[0].arguments["course"], rules.Route_ if name == "route" else rules.Route)


def test_values_of_those_names_where_there_is_a_map():
    rules = built(f"{NAMED}value map = 1\nvalue space = map + 1\nvalue edge = space + 1\nvalue route = edge + 1\n")
    game = rules.Game()
    assert (game.map(), game.space(), game.edge(), game.route(), game.space_("0103").deep) == (1, 2, 3, 4, True)
    sails(rules, game, game.add(rules.Ship("s", location="0101")))


def test_a_space_that_was_handed_out_does_not_outlast_a_load(game, rules):
    space = game.space("0202")
    game.resolve({"call": "load", "game": game.to_dict()})
    with pytest.raises(rules.InputError, match="in this game"):
        game.edit(space)
