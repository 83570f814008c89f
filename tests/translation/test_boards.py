"""Boards, maps, ways and the table in a translated book and resolver."""

import pytest
from babel import Locale

from ruledsl.python.loading import load
from ruledsl.translation import stock
from ruledsl.translation.translator import Translator
from tests.prose.test_boards import SEA, TABLE, sample
from tests.support import compiled
from tests.translation.desk import parsed, visible

RUSSIAN = Locale.parse("ru")
HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'


def in_russian(made, **terms):
    own = parsed(HEADER + "".join(f'\nmsgctxt "term"\nmsgid "{a}"\nmsgstr "{b}"\n' for a, b in terms.items()))
    return made.speaking(Translator(RUSSIAN, [own, *stock.shipped(RUSSIAN)]))


def digests(text):
    made = in_russian(compiled(text))
    made.everything()
    return {each.context.key: each.context.digest for each in made.voice.requests if each.sort == "generated"}


@pytest.mark.parametrize("name", ["checkers", "realm", "valley", "well"])
def test_the_compiler_has_every_phrase_that_a_sample_needs(name):
    made = in_russian(sample(name))
    made.everything()
    assert [
        each.english for each, found in made.voice.requests.items() if each.sort == "stock" and not found.entry
    ] == []


def test_a_map_needs_only_its_names():
    book = visible(in_russian(compiled(SEA), water="вода", reef="риф").markdown)
    assert "| Вода: риф | 0202–0303, 0505 |" in book
    assert "круг радиусом 2,5″ с центром (20″; 10″)" in visible(in_russian(compiled(TABLE)).markdown)


@pytest.mark.parametrize(
    ("old", "new", "stale"),
    [
        ("0505", "0504", set()),
        ("costs 1 knot", "costs 2 knots", set()),
        ("costs 1 knot", "costs ship's speed", {"way sail"}),
        ("within ship's speed", "within 2 knots", {"action cruise"}),
        ("stop sail if", "forbid sail if", {"rule reefs"}),
        ("next is reef", "here is reef", {"rule reefs"}),
    ],
)
def test_only_what_has_changed_goes_stale(old, new, stale):
    text = f"{SEA}rule reefs:\n  stop sail if next is reef\n"
    before, after = digests(text), digests(text.replace(old, new))
    assert {key for key in before if before[key] != after[key]} == stale


def test_a_resolver_names_areas_and_routes_in_its_language():
    module = load(in_russian(sample("realm"), Aldmark="Альдмарк", Brenn="Бренн").resolver)
    game = module.Game.from_dict({"pieces": {"first": {"kind": "host", "side": "north", "location": "Aldmark"}}})
    text = game.advance(game.piece("first"), "Brenn").explain()
    assert "маршрут до Бренн" in text and "Маршрут из Альдмарк: Бренн" in text


def test_a_resolver_shows_shapes_and_bases_in_its_language():
    change = """action grow (ship: ship, island: island):
  ship's base = (1.5", 2")
  island's outline = circle((1.5", 2"), 0.25")
"""
    module = load(in_russian(compiled(TABLE + change)).resolver)
    game = module.Game()
    text = game.grow(game.add(module.Ship("sloop", position=(1, 1))), game.piece("rock")).explain()
    assert "1,5″ × 2″" in text and "(1,5″; 2″) ⌀ 0,5″" in text
