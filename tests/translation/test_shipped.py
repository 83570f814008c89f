"""The shipped translations are complete, and follow the rules."""

import ast
import json
import re
import shutil
from pathlib import Path

import pytest
from babel import Locale

from ruledsl.diagnostics import Report
from ruledsl.translation import stock, validation
from tests.support import ROOT
from tests.translation.desk import parsed, run, visible

UNTRANSLATED = {"river_line", "spring_flood", "warband", "nightfall", "marches", "winter", "bunker_assault"}
TERMS = {
    "skirmish/skirmish.ru": "ДОТ, дом, лёгкое укрытие, гаубица, орудие, пикирующего бомбардировщика, огнемёт, миномёт, "
    "пистолет-пулемёт, техника, ходовая часть, корректировщик, прямая наводка, визуальный контакт, координатная точка, "
    "ранен, ход, боец, огонь по корректировке",
    "hex_entry/hex_entry.es": "hexágono, localización, Fase de Movimiento, Fase de Retiradas, apilamiento señuelo, "
    "ocultamiento, Oleada Humana, arrollamiento, desbaratada, desmoralizado, desarmada, pelotón, precipitarse",
    "napoleonic/napoleonic.fr": "marche forcée, attelée, en batterie, interpénétration, ordre dispersé, tirailleur, "
    "fourrageur, désordre, point de force, point d’activation, recul, fuite, socle, bâtiment",
}


def test_nothing_is_left_to_translate():
    done = run("translate", ROOT / "rulebooks", "--check", "--json")
    rulesets = json.loads(done.stdout)["rulesets"]
    assert [each["diagnostics"] for each in rulesets] == [[]] * len(rulesets)
    catalogs = [each for ruleset in rulesets for each in ruleset["catalogs"]]
    assert [each for each in catalogs if each["fuzzy"] or each["empty"]] == [], "run `ruledsl translate rulebooks`"
    lacking = {Path(each["file"]).stem for each in rulesets if not each["catalogs"]}
    assert lacking == UNTRANSLATED and len(catalogs) >= 10


@pytest.mark.parametrize("code", ["ru", "es", "fr"])
def test_every_phrase_of_the_compiler_is_translated(code):
    (catalog,) = stock.shipped(locale := Locale.parse(code))
    assert {(each.context, each.english) for each in catalog.entries if each.is_done} == set(stock.phrases())
    validation.check(catalog, locale, report := Report())
    assert report.diagnostics == ()


def strings(source):
    return [str(node.value) for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant)]


def test_a_key_has_one_phrase():
    assert len(dict(stock.phrases())) == len(set(stock.phrases()))


def test_every_file_says_that_it_is_model_translated():
    for path in (*ROOT.glob("rulebooks/*/*.po"), *ROOT.glob("ruledsl/translation/phrases/*.po")):
        catalog = parsed(path.read_text(encoding="utf-8"))
        assert catalog.field("X-Model-Translated") == "yes" and "Model-translated" in catalog.header.comments[0]


@pytest.mark.parametrize(
    ("name", "file", "old", "new", "printed"),
    [
        ("skirmish/skirmish.ru", "structures", "5 hits; hit 6", "21 hits; hit 22", "ДОТ выдерживает 21 попадание."),
        ("hex_entry/hex_entry.es", "exceptions", "3 hexes", "1 hex", "a menos de 1 hexágono de ella"),
        (
            "napoleonic/napoleonic.fr",
            "napoleonic",
            "costs 1 activation point",
            "costs 2 activation points",
            "2 points d’activation de la réserve",
        ),
    ],
)
def test_a_changed_number_reaches_the_book_and_the_resolver(tmp_path, name, file, old, new, printed):
    game, code = name.split("/")[1].split(".")
    folder = shutil.copytree(ROOT / "rulebooks" / game, tmp_path / "rules")
    path = folder / f"{file}.rules"
    path.write_text(path.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")
    options = ["--lang", code, "--format", "py,md,html", "-o", tmp_path]
    assert run("build", folder / f"{game}.rules", *options).exit_code == 0
    built = {each.name: each.read_text(encoding="utf-8") for each in (tmp_path / game).glob("*.*")}
    book = visible(built[f"{game}.{code}.md"])
    assert printed in book and any(printed in each for each in strings(built[f"{game}_{code}.py"]))
    assert printed in re.sub("<.*?>", "", built[f"{game}.{code}.html"])
    assert "model-translated" in book
    assert [term for term in TERMS[name].split(", ") if term.lower() not in book.lower()] == []
