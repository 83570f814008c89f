"""Several kinds have an attribute of one name, each in its own way."""

import pytest

from ruledsl.diagnostics import Source
from ruledsl.pipeline import compile_source
from ruledsl.prose.plan.numbering import plan
from ruledsl.python.loading import load
from tests.support import compiled

LISTS = """\
ruleset "Lists"
kind army:
  price = total((every unit whose army is this)'s price)
abstract kind unit:
  army: army
kind squad is a unit:
  price = total((every model whose squad is this)'s price)
  ready = some model whose squad is this
kind tank is a unit:
  guns: 0..3 = 2
  price = 50 + 10 * guns
  ready = guns > 0
kind truck is a unit:
  price: 0..20 = 15
  ready: yes or no
kind model:
  squad: squad
  price: 0..100

action field (unit: unit):
  nothing
rule too dear:
  forbid field if unit's price > 60
rule unready:
  forbid field unless unit is ready
rule bulk:
  > It lowers {squad's price} alone.
  squad's price -= 1

example "A list":
  given red: army
  given rifles: squad with army = red
  given sergeant: model with squad = rifles, price = 12
  given private: model with squad = rifles, price = 8
  given tiger: tank with army = red
  given opel: truck with army = red
  do field(rifles)
  expect rifles' price is 19 and red's price is 104
"""


@pytest.fixture(scope="module")
def lists():
    return compiled(LISTS)


def mustered(made):
    rules = load(made.resolver)
    game = rules.Game()
    red = game.add(rules.Army("red"))
    rifles = game.add(rules.Squad("rifles", army=red))
    game.add(rules.Model("sergeant", squad=rifles, price=12))
    return game, red, rifles, game.add(rules.Tank("tiger", army=red)), game.add(rules.Truck("opel", army=red))


def test_each_kind_gives_its_own(lists):
    game, red, rifles, tiger, opel = mustered(lists)
    assert [game.price(each) for each in (rifles, tiger, red)] == [11, 70, 11 + 70 + 15]
    assert game.read("price", red).value == game.read("army's price", red).value == 96
    assert game.resolve({"call": "read", "name": "price", "args": {"this": "tiger"}})["value"] == 70
    reasons = [[reason.rule for reason in game.field(each).reasons] for each in (rifles, tiger, opel)]
    assert reasons == [[], ["too dear"], ["unready"]]


def test_the_example_holds_and_the_checker_follows_each_kind(lists):
    assert lists.test(games=3).findings == ()
    never = compiled(LISTS.replace("price > 60", "price > 80 and unit is not a squad"))
    assert [each.diagnostic.span.text for each in lists.contradictions()] == []
    assert [each.diagnostic.message for each in never.contradictions()] == ["`too dear` can never apply."]


def test_the_book_names_the_kind_only_in_titles(lists):
    assert "**1.2 Price (army).** An army's price is the total price of all the units" in lists.markdown
    assert "**1.4 Ready (squad).** A squad is ready if there is a model" in lists.markdown
    assert "up to 3 guns (normally 2). Its *price* is 50 plus 10 times its guns." in lists.markdown
    assert "A tank is ready if it has at least one gun." in lists.markdown
    assert "its price must be 60 or less." in lists.markdown


def test_a_stored_and_a_derived_one_are_both_counted():
    made = compiled(LISTS.replace("  price = total((every model whose squad is this)'s price)\n", "")
        .replace("  price = total((every unit", "  outlay = total((every unit").partition("rule bulk")[0])  # fmt: skip
    game, red, *_ = mustered(made)
    assert game.outlay(red) == 70 + 15


def test_a_formula_may_use_what_the_other_kinds_store():
    rules = load(
        compiled("""\
        ruleset "Platoons"
        abstract kind unit
        value outlay = total((every unit)'s price)
        kind platoon is a unit:
          price = outlay + 1
        kind squad is a unit:
          price: 0..9 = 4
        """).resolver
    )
    game = rules.Game()
    game.add(rules.Squad("rifles"))
    assert game.price(game.add(rules.Platoon("first"))) == 5


def test_a_variant_that_shares_a_name_leaves_its_base_alone():
    files = {
        "base.rules": 'ruleset "Base"\nkind army\nkind tank:\n  price = 50\nrule tax:\n  price += 1\n',
        "more.rules": 'variant "More" of "base.rules"\nextend kind army:\n  price = total((every tank)\'s price)\n'
        "replace attribute tank's price = 60\nrule levy:\n  army's price *= 2\n",
    }
    base, more = (compile_source(Source(name, files[name]), lambda p: Source(p, files[p]))[0] for name in files)
    assert plan(more.ruleset).numbers["price"] == plan(base.ruleset).numbers["price"]
    rules = load(more.resolver)
    game = rules.Game()
    assert game.price(game.add(rules.Tank("tiger"))) == 61
    assert game.read("army's price", game.add(rules.Army("red"))).value == 122
