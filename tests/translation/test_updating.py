"""`ruledsl translate` starts a catalog and keeps it up to date, and loses nothing."""

import gettext
import io
import re

import pytest
from attrs import evolve
from babel.messages import mofile, pofile

from tests.support import ROOT
from tests.translation.desk import MARK, RUSSIAN, parsed, rewritten, run


def texts(entries):
    return {each.text for each in entries if each.text}


def test_a_new_language_from_start_to_finish(desk):
    status, entry = desk.translate("--lang", "DE")
    assert status == 0 and [each["translated"] for each in entry["catalogs"]] == [0, 0]
    assert desk.translate("--lang", "de", "--check")[0] == 1
    for name in ("siege.de.po", "ruledsl.de.po"):
        path = desk.folder / name
        done = rewritten(
            path.read_text(encoding="utf-8"), lambda e: evolve(e, text=e.english.replace("Contents", "Inhalt"))
        )
        path.write_text(done, encoding="utf-8")
    assert desk.translate("--lang", "de", "--check")[0] == 0
    book = desk.book(code="de")
    assert desk.codes == []
    assert "## Inhalt" in book and "at a wall within 12,5″." in book and "model-translated" not in book


def test_a_translated_sentence_has_no_english_ordinal_while_the_phrases_wait(desk):
    desk.translate("--lang", "de")
    path = desk.folder / "siege.de.po"
    done = rewritten(path.read_text(encoding="utf-8"), lambda e: evolve(e, text=e.english.replace("On the", "Beim")))
    path.write_text(done, encoding="utf-8")
    assert re.search(r"Beim \d\. hit", desk.book(code="de")) and "`ruledsl.de.po`" in desk.diagnostics[0]["hint"]


def test_shipped_phrases_are_not_asked_for_again(desk):
    desk.translate("--lang", "es_MX")
    assert sorted(path.name for path in desk.folder.glob("*.po")) == ["siege.es_MX.po", "siege.ru.po"]
    assert not any(each.context.startswith("stock") for each in desk.entries("siege.es_MX.po"))
    assert "## Contenido" in desk.book(code="es_MX")


def test_a_changed_rule_is_offered_for_revision_and_comes_back_when_undone(desk, clean):
    desk.edit("wall and sees", "wall or sees")
    desk.translate()
    (fuzzy,) = (each for each in desk.entries() if "fuzzy" in each.flags and each.context.startswith("rule"))
    assert "or can see" in fuzzy.english and "and can see" in fuzzy.previous and "только если" in fuzzy.text
    assert MARK in desk.book() and "`fuzzy`" in desk.diagnostics[0]["message"]
    desk.edit("wall or sees", "wall and sees")
    desk.translate()
    assert desk.book() == clean


def test_a_renamed_rule_is_offered_its_old_translation(desk):
    desk.edit("rule short hands", "rule few hands")
    desk.translate()
    (offered,) = (each for each in desk.entries() if each.context.startswith("rule few hands"))
    assert offered.text.startswith("Для выстрела нужно") and "fuzzy" in offered.flags


def test_no_series_of_updates_loses_a_text_or_a_comment(desk):
    noted = rewritten(RUSSIAN, lambda e: evolve(e, comments=(f"# On   {e.text[:9]}.",)))
    desk.po.write_text(noted.replace('"Language:', '"X-Poedit-Basepath: ..\\n"\n"Language:'), encoding="utf-8")
    before, original = desk.entries(), desk.rules.read_text(encoding="utf-8")
    for rules in (
        original.replace("< 2", "> 2"),
        original.replace("< 2", "is 2"),
        "hut: reserve 1 hit; hit 2 -> destroyed\n",
        original,
    ):
        desk.rules.write_text(rules, encoding="utf-8")
        assert desk.translate()[0] == 0
        assert texts(before) <= texts(desk.entries())
        assert {e.comments[0] for e in before} <= {line for e in desk.entries() for line in e.comments}
    undone = [e for e in desk.entries() if not e.obsolete and not e.is_done]
    assert [e for e in undone if e.text or not e.context.startswith("passage ")] == []
    assert parsed(desk.po.read_text(encoding="utf-8")).field("X-Poedit-Basepath") == ".."
    assert desk.translate()[1]["catalogs"][0]["written"] is False


def test_the_file_is_one_that_gettext_reads(desk):
    desk.edit("wall and sees", "wall or sees")
    desk.translate()
    compiled = io.BytesIO()
    with desk.po.open("rb") as file:
        mofile.write_mo(compiled, pofile.read_po(file, abort_invalid=True))
    compiled.seek(0)
    assert gettext.GNUTranslations(compiled).pgettext("heading", "Siege") == "Осада"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--lang", "qq"], "no language `qq`"),
        (["--lang", "../x"], "no language"),
        (["--lang", "en"], "English already"),
        ([], "`--lang de`"),
    ],
)
def test_a_wrong_call(desk, options, said):
    desk.po.unlink()
    done = run("translate", desk.rules, *options)
    assert done.exit_code == 2 and said in done.stderr
    assert [path.name for path in desk.folder.iterdir()] == ["siege.rules"]


def test_the_example_in_the_manual(desk):
    page = (ROOT / "docs/translating.md").read_text(encoding="utf-8")
    rules, entry = (re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1] for language in ("rules", "po"))
    desk.rules.write_text(rules, encoding="utf-8")
    desk.po.write_text(entry, encoding="utf-8")
    assert re.search(r"\n> (.*)", page)[1] in desk.book()
    desk.translate()
    assert entry.partition("msgstr")[0] in desk.po.read_text(encoding="utf-8")


def test_a_catalog_that_is_a_link_is_updated_where_it_lies(desk):
    real = desk.po.rename(desk.folder / "kept.po")
    desk.po.symlink_to(real)
    desk.drop_example()
    assert run("translate", desk.rules).exit_code == 0
    assert desk.po.is_symlink() and "#~ msgid" in real.read_text(encoding="utf-8") and "#~" not in RUSSIAN
