"""A `.po` file means here what it means to GNU gettext, and `translate` keeps all that was typed in it."""

import gettext
import io
import shutil
import subprocess
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ruledsl.translation import catalog
from ruledsl.translation.catalog import Catalog, Entry
from tests.translation.desk import RUSSIAN, parsed

HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
SIEGE = 'msgctxt "heading"\nmsgid "Siege"\nmsgstr "Осада"\n'
# Each with what it translates `a` to, or None if that is not to be printed.
FORMS = [
    (r'msgid "a" msgstr "\320\236\101\x42 \a\\n"', "ОAB \a\\n"),
    ('msgid "a"\nmsgstr "\\320"\n"\\236\\10" "1"', "О\b1"),
    ('msgid\n"a"\nmsgstr\n"b" "c" # a remark', "bc"),
    ('#, no-c-format, fuzzy\nmsgid "a"\nmsgstr "b"', None),
    ('#, fuzzy no-wrap\nmsgid "a"\nmsgstr "b"', None),
    ('#! fuzzy\nmsgid "a"\nmsgstr "b"', None),
    ('#, not-fuzzy\n# fuzzy\n#=====\nmsgid "a"\nmsgstr "b"', "b"),
    ('#~ msgid "a"\n#~ msgstr "b"', None),
    ('#, fuzzy\n#~| msgid "y"\n#~ msgid "z"\n#~ msgstr "z"\nmsgid "a"\nmsgstr "b"', "b"),
]

needs_gettext = pytest.mark.skipif(not shutil.which("msgfmt"), reason="GNU gettext is not installed")


def ours(text):
    return next((each.text for each in parsed(text).entries if each.is_done and not each.obsolete), None)


def theirs(text):
    compiled = subprocess.run(["msgfmt", "-o", "-", "-"], input=text.encode(), capture_output=True, check=True).stdout
    found = gettext.GNUTranslations(io.BytesIO(compiled)).gettext("a")
    return None if found == "a" else found


@pytest.mark.parametrize("reader", [ours, pytest.param(theirs, marks=needs_gettext)])
@pytest.mark.parametrize(("entry", "text"), FORMS)
def test_an_entry_means_the_same_before_and_after_it_is_written(reader, entry, text):
    assert reader(HEADER + entry + "\n") == reader(catalog.write(parsed(HEADER + entry))) == text


def test_the_newer_line_of_flags():
    written = catalog.write(parsed(HEADER + '#, no-wrap\n#= fuzzy\nmsgid "a"\nmsgstr "b"'))
    assert '#, fuzzy, no-wrap\nmsgid "a"' in written and ours(written) is None


def test_escaped_bytes_are_in_the_charset_of_the_header(desk):
    entry = 'msgid "a"\nmsgstr "caf\\351"\n'
    assert ours(HEADER.replace("UTF-8", "ISO-8859-1") + entry) == "café"
    desk.po.write_text(HEADER + entry)
    assert desk.book() is None and [(each["code"], each["line"]) for each in desk.diagnostics] == [("bad-po", 5)]


def test_a_backslash_that_escapes_nothing_is_text():
    assert ours(HEADER + r'msgid "a" msgstr "\{1} \*"') == r"\{1} \*"


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from([*' \t\n\r\a"\\#|я1n', "\u2028", "well-known", "x" * 60])).map("".join), st.booleans())
def test_any_text_comes_back(text, obsolete):
    entries = (Entry(text, f"a{text}", text, previous=text, obsolete=obsolete),)
    assert parsed(catalog.write(Catalog(Entry("", ""), entries))).entries == entries


@pytest.mark.parametrize("change", ["", "Storm"], ids=["kept", "set aside"])
@pytest.mark.parametrize(
    "line",
    [
        "# | a |",
        "#- note",
        "#tight",
        "#===== part 2 =====",
        "#: book.pdf:12",
        "#. ask Olga",
        "#, no-c-format",
        "#| a |",
    ],
)
def test_translate_keeps_a_line_with_its_entry(desk, line, change):
    desk.po.write_text(RUSSIAN.replace(SIEGE, f"{line}\n{SIEGE}"), encoding="utf-8")
    desk.edit('"Siege"', f'"{change or "Siege"}"')
    assert desk.translate()[0] == 0 and desk.translate()[1]["catalogs"][0]["written"] is False
    assert f'\n{line}\n{"#~ " * bool(change)}msgctxt "heading"' in desk.po.read_text(encoding="utf-8")


def test_translate_keeps_closing_comments_line_ends_and_accents(desk):
    apart = unicodedata.normalize("NFD", "Осадный бой")
    text = RUSSIAN.replace('"Осада"', f'"{apart}"') + f"\n# To do: {apart}\n#, fuzzy\n"
    desk.po.write_bytes(text.replace("\n", "\r\n").encode())
    desk.drop_example()
    desk.translate()
    written = desk.po.read_bytes().decode()
    assert f'msgstr "{apart}"\r\n' in written and written.endswith(f"\r\n# To do: {apart}\r\n#, fuzzy\r\n")
    assert "#~ msgid" in written and "Осадный бой" in desk.book()


@needs_gettext
def test_a_file_goes_through_gettexts_tools_and_back(desk):
    desk.edit("wall and sees", "wall or sees")
    desk.drop_example()
    desk.translate()
    before = desk.entries()
    assert any(each.previous for each in before) and any(each.obsolete for each in before)
    for style in ("--width=40", "--indent", "--escape"):
        rewritten = subprocess.run(["msgcat", style, desk.po], capture_output=True, check=True).stdout
        assert parsed(rewritten.decode()).entries == before


@pytest.mark.parametrize(
    ("spelling", "code"),
    [
        ("zh_CN", "zh_Hans_CN"),
        ("zh_TW", "zh_Hant_TW"),
        ("sr_RS", "sr_Cyrl_RS"),
        ("sr_RS@latin", "sr_Latn_RS"),
        ("sr@latin", "sr@latin"),
        ("tl", "fil_PH"),
        ("PT-br", "pt_BR"),
    ],
)
def test_a_file_is_found_however_its_language_is_spelled(desk, spelling, code):
    desk.po.rename(desk.folder / f"siege.{spelling}.po")
    for asked in ("all", spelling, code):
        shutil.rmtree(desk.folder / "siege", ignore_errors=True)
        assert desk.report("build", desk.rules, "--lang", asked, "-o", desk.folder)[0] == 0
        assert "# Осада" in (desk.folder / f"siege/siege.{code}.md").read_text(encoding="utf-8")
        assert all(each.stem.isidentifier() for each in desk.folder.glob("siege/*.py"))
    desk.translate()
    assert [each.name for each in desk.folder.glob("siege.*.po")] == [f"siege.{spelling}.po"]


def test_a_file_that_names_no_language_is_not_skipped_in_silence(desk):
    shutil.copy(desk.po, desk.folder / "siege.russian.po")
    assert desk.report("build", desk.rules, "--lang", "all", "-o", desk.folder)[0] == 0
    assert desk.codes == ["bad-po"] and "`russian` is no known language" in desk.diagnostics[0]["message"]


def test_rules_with_the_compilers_name_share_one_file_with_its_phrases(desk):
    desk.rules.rename(desk.folder / "ruledsl.rules")
    desk.po.rename(desk.folder / "ruledsl.ru.po")
    assert desk.translate(name="ruledsl")[0] == 0
    obsolete = [each.context.partition(" @")[0] for each in desk.entries("ruledsl.ru.po") if each.obsolete]
    assert obsolete == ["table damage"]  # the sentence on how to read it, which the book does without
