import pytest

from ruledsl.book.collation import by_initial, ordered
from ruledsl.book.document import Glossary, Index
from ruledsl.prose.text import plain
from tests.printing.support import with_lookups
from tests.sheets.games import shipped
from tests.support import compiled

GAME = """
ruleset "Boats"
kind ship:
  sails: one of furled, set
  crew: 0..9 = 3
value reach = 4"
fact windy: yes or no
action row (ship: ship):
  ship's crew -= 1
rule calm:
  forbid row if ship's sails is set and windy
"""


def found(sort):
    return next(part for part in with_lookups(compiled(GAME)).parts() if isinstance(part, sort))


def test_the_index_tells_where_a_term_is_defined_from_where_it_is_used():
    assert {each.term: (*each.defined, "|", *each.used) for each in found(Index).lookups} == {
        "Ship": ("1.1", "|"),
        "Sails": ("1.1", "|", "1.3"),
        "Furled": ("1.1", "|"),
        "Set": ("1.1", "|", "1.3"),
        "Crew": ("1.1", "|", "1.3"),
        "Reach": ("1.2", "|"),
        "Windy": ("1.3", "|"),
        "Row": ("1.3", "|"),
    }


def test_the_glossary_has_no_sentence_that_leads_to_a_missing_table():
    definitions = {each.term: plain(each.text) for each in found(Glossary).definitions}
    assert definitions.keys() == {"Reach", "Windy"} and definitions["Reach"] == "The reach is 4″."


def looked_up(name):
    made = shipped(name)
    parts = list(made.with_lookups(made.book).parts())
    glossary, index = (next(each for each in parts if isinstance(each, sort)) for sort in (Glossary, Index))
    return {each.term: plain(each.text) for each in glossary.definitions}, {each.term for each in index.lookups}


@pytest.mark.parametrize(
    ("name", "printed", "unprinted"),
    [
        ("warband", {"Nerve tests", "Keep watch", "Glory and victory"}, {"Watchmen", "Keeping clear", "Impetus"}),
        ("hex_entry", {"No entry", "Fired on"}, {"Balked", "Starting and stopping"}),
        ("river_line", {"Zones of control", "Unsafe"}, {"Threatened", "Work for sappers"}),
    ],
)
def test_the_index_has_the_words_of_the_book_and_not_of_the_source(name, printed, unprinted):
    assert looked_up(name)[1] & (printed | unprinted) == printed


def test_the_glossary_has_the_words_that_the_author_gave_a_part():
    definitions, _ = looked_up("river_line")
    assert definitions["Zones of control"].startswith("A unit that is not shaken has a zone of control:")
    assert definitions["Unsafe"].startswith("An empty hex in an enemy zone of control is unsafe.")
    assert "Threatened" not in definitions


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "2 tons, 10 tons, Aide-de-camp, aim, Class 2 gun, Class 10 gun, “Dug in”, Zone"),
        ("ru", "Еда, Ёж, Ель, Жар, Иней, Итог, Йод, Кров, Мои, Мойка, Я"),
        ("es", "Ámbito, Ataque, Cana, Canto, Caña, Nube, Ñu, Ocho"),
        ("fr_CA", "Eau, Écart, Effet, Élan, Odeur, Œil, Offre"),
    ],
)
def test_alphabetical_order_is_that_of_the_language(language, words):
    assert ordered(sorted(words.split(", "), reverse=True), str, language) == words.split(", ")


def test_an_accent_makes_a_new_initial_only_where_it_makes_a_new_letter():
    def initials(words, language):
        return [letter for letter, _ in by_initial(words, str, language)]

    assert initials(["Écart", "eau", "4 guns"], "fr") == ["", "E"]
    assert initials(["Ёж", "Еда", "Йод", "Иней"], "ru") == ["Е", "И", "Й"]
