"""A `.po` file as people save it reads like a clean one, or gives an error with its line."""

import re
import unicodedata

import pytest

from ruledsl.decoding import Unreadable
from ruledsl.python.loading import load
from ruledsl.translation import catalog
from tests.support import ROOT
from tests.translation.desk import MARK, RUSSIAN, parsed, run, saying

LEGACY = RUSSIAN.replace("″", "in").replace("UTF-8", "windows-1251")
SAVED = {
    "a byte order mark": RUSSIAN.encode("utf-8-sig"),
    "UTF-16": RUSSIAN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": RUSSIAN.encode("utf-16-be"),
    "old Mac line ends": RUSSIAN.replace("\n", "\r").encode(),
    "a legacy charset": LEGACY.encode("cp1251"),
    "UTF-8 under a legacy header": LEGACY.encode(),
    "the header of a template": RUSSIAN.replace("UTF-8", "CHARSET").encode(),
    "decomposed letters": unicodedata.normalize("NFD", RUSSIAN).encode(),
    "loose spacing": re.sub(r"(?m)^(msg\w+) (.*)", r"  \1\t\2  ", RUSSIAN).encode(),
    "no blank lines": RUSSIAN.replace("\n\n", "\n").rstrip().encode(),
    "no comments": re.sub(r"(?m)^#.*\n", "", RUSSIAN).encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_alike_however_it_is_saved(way):
    def gist(found):
        return [(each.context, each.english, each.text, each.is_done) for each in found.entries]

    assert gist(parsed(catalog.decode("a.po", SAVED[way]).text)) == gist(parsed(RUSSIAN))


def test_a_legacy_file_builds_and_is_updated_to_utf8(desk, clean):
    desk.po.write_bytes(SAVED["a legacy charset"])
    assert desk.book() == clean
    desk.translate()
    assert "charset=UTF-8" in desk.po.read_text(encoding="utf-8") and desk.book() == clean


def test_a_file_of_four_megabytes_is_read_and_one_byte_more_is_refused(desk, clean):
    full = (RUSSIAN + "\n# ").encode().ljust(4_000_000, b"x")
    desk.po.write_bytes(full)
    assert desk.book() == clean
    desk.po.write_bytes(full + b"x")
    for command in (["build", "--lang", "ru", "-o", desk.folder], ["translate"]):
        with pytest.raises(Unreadable, match=r"siege\.ru\.po` is larger than 4 MB"):
            run(*command, desk.rules)
    assert desk.po.stat().st_size == 4_000_001


@pytest.mark.parametrize("charset", ["UTF-8", "no-such-thing", "hex"])
def test_a_file_that_belies_its_header(charset):
    line = RUSSIAN[: re.search("[а-я]", RUSSIAN).start()].count("\n") + 1
    with pytest.raises(Unreadable, match=f"a.po:{line}: .*`{charset}`"):
        catalog.decode("a.po", LEGACY.replace("windows-1251", charset).encode("cp1251"))


FAULTS = [
    ('msgstr "Осада"', 'msgstr "Осада', "bad-po", "not a line"),
    ('msgstr "Осада"', 'msgstr "Осада "крепости""', "bad-po", "not a line"),
    ('msgstr "Осада"', "msgstr «Осада»", "bad-po", "not a line"),
    ('msgstr "Осада"', "<<<<<<< HEAD", "bad-po", "not a line"),
    ('msgstr "Осада"', 'msgid "Осада"', "bad-po", "`msgstr` is missing"),
    ('msgstr "Осада"', 'msgid_plural "Sieges"', "bad-po", "several numbers"),
    ('"Осада"', r'"Оса\bда"', "bad-translation", "U+0008"),
    ("потратить {1}.", "потратить камень.", "bad-translation", "leaves out `{1}`"),
    ("потратить {1}.", "потратить {1} и {7}.", "bad-translation", "`{7}` is no placeholder"),
    ("потратить {1}.", "потратить {1, plural, one {#}}.", "bad-translation", "no form `other`"),
    ("потратить {1}.", "потратить {1, plural, other {#}.", "bad-translation", "closing brace"),
    ("потратить {1}.", "потратить {1, plural, один {#} other {#}}.", "bad-translation", "must each be like"),
    ("потратить {1}.", "потратить {1, plural, once {#} other {#}}.", "bad-translation", "no plural form"),
    ("потратить {1}.", "потратить {1, plurals, other {#}}.", "bad-translation", "nor the start"),
    ("Машину {engine}", "Машину {машина}", "bad-translation", "no placeholder"),
    ("Машину {engine}", "Машину {engine, number}", "bad-translation", "is not a number"),
    ("потратить {1}.", "потратить {1, plural, one {#} other {#}}.", "missing-plural", "`few` and `many`"),
]


@pytest.mark.parametrize(("old", "new", "code", "said"), FAULTS, ids=[each[1] for each in FAULTS])
def test_a_fault_is_reported_on_its_line(desk, old, new, code, said):
    faulty = RUSSIAN.replace(old, new)
    desk.po.write_text(faulty, encoding="utf-8")
    book = desk.book()
    (found,) = desk.diagnostics
    line = RUSSIAN[: RUSSIAN.index(old)].count("\n") + 1
    assert (found["code"], found["file"], found["line"]) == (code, str(desk.po), line) and said in found["message"]
    if code != "missing-plural":
        assert book is None and not (desk.folder / "siege").exists()
        assert desk.translate()[0] == 1 and desk.po.read_text(encoding="utf-8") == faulty


def test_every_code_has_a_case():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "ruledsl/translation").glob("*.py"))
    codes = set(re.findall(r'(?:Diagnostic|Problem|report\.error|report\.warn)\(\s*"([\w-]+)"', source))
    assert codes == {code for _, _, code, _ in FAULTS} | {"stale-translation", "untranslated"}


def test_two_translations_of_one_message(desk):
    desk.po.write_text(RUSSIAN + '\nmsgctxt "heading"\nmsgid "Siege"\nmsgstr "Блокада"\n', encoding="utf-8")
    assert desk.book() is None and "twice" in desk.diagnostics[0]["message"]


def test_a_fuzzy_entry_is_neither_printed_nor_checked(desk):
    text = saying("rule short hands", "Черновик {9}.").replace('msgctxt "rule short', '#, fuzzy\nmsgctxt "rule short')
    desk.po.write_text(text, encoding="utf-8")
    book = desk.book()
    assert "Черновик" not in book and MARK in book and desk.codes == ["stale-translation"]


def test_a_translation_is_only_ever_text(desk):
    hostile = '{0.__class__} {engine.__class__} {engine!r} {engine:>9} {{x}} %s $x #y <script>` """ C:\\new'
    text = saying("action mend, told", "{engine}: " + hostile).replace(
        "Промах тратит камень.", "{0.__class__} <b> \\\\{1}"
    )
    desk.po.write_text(text, encoding="utf-8")
    assert "{0.__class__} <b> {1}" in desk.book()
    assert run("build", desk.rules, "--lang", "ru", "--format", "py", "-o", desk.folder).exit_code == 0
    rules = load((desk.folder / "siege/siege_ru.py").read_text(encoding="utf-8"))
    game = rules.Game()
    assert game.mend(game.add(rules.Engine("onager", position=(0, 0)))).explain().split("\n")[0] == "onager: " + hostile
