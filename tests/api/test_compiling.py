"""What docs/python.md promises."""

import multiprocessing
import pickle
import traceback
from concurrent.futures import ProcessPoolExecutor

import pytest

import ruledsl
from tests.support import BUNKER, ROOT
from tests.test_docs import PAGES

THIN = 'variant "Thin" of "lib/bunker.rules"\nreplace bunker: reserve 2 hits; hit 3 -> light cover, occupants killed'


def test_every_public_name_is_in_the_docs_and_no_other_is_offered():
    page = PAGES["python.md"].read_text(encoding="utf-8")
    assert [name for name in ruledsl.__all__ if f"`{name}" not in page or not getattr(ruledsl, name)] == []
    assert not hasattr(ruledsl, "compile_source")


def test_a_file_gives_what_build_writes():
    rules = ruledsl.compile_file(ROOT / "rulebooks/napoleonic/napoleonic.rules")
    assert rules.python == (ROOT / "generated/napoleonic/napoleonic.py").read_text(encoding="utf-8")
    assert rules.markdown == (ROOT / "generated/napoleonic/napoleonic.md").read_text(encoding="utf-8")


def test_text_reads_like_a_file_however_it_was_saved():
    assert ruledsl.compile_text("\ufeff" + BUNKER.replace("\n", "\r\n")).python == ruledsl.compile_text(BUNKER).python


def test_text_finds_its_base_among_the_given_files():
    rules = ruledsl.compile_text(THIN, files={"./lib/bunker.rules": BUNKER})
    assert rules.title == "Thin" and "withstands 2 hits" in rules.markdown


def test_text_finds_a_shipped_base_with_its_chapters():
    assert "Grenades" in ruledsl.compile_text('variant "Ours" of "shipped:skirmish/armour.rules"').markdown


@pytest.mark.parametrize(
    ("name", "path", "said"),
    [
        ("game.rules", "bunker.rules", "among the files that were given"),
        ("{folder}/game.rules", "bunker.rules", "among the files that were given"),
        (f"{ROOT}/rulebooks/game.rules", "../x.rules", "among the files that were given"),
        ("game.rules", "{folder}/bunker.rules", "is a whole path"),
    ],
    ids=["beside it", "beside its name", "above the shipped ones", "anywhere"],
)
def test_text_reads_nothing_from_disk(name, path, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bunker.rules").write_text(BUNKER)
    with pytest.raises(ruledsl.CompileError, match=said):
        ruledsl.compile_text(f'variant "Thin" of "{path.format(folder=tmp_path)}"', name=name.format(folder=tmp_path))


def test_errors_come_together_as_data_and_survive_pickling():
    with pytest.raises(ruledsl.CompileError) as raised:
        ruledsl.compile_text('ruleset "R"\nvalue a = 1\nvalue a = 2\nvalue b = c', name="r.rules")
    twice, unknown = pickle.loads(pickle.dumps(raised.value)).diagnostics
    assert (twice.code, twice.file, twice.line, twice.column, twice.text) == ("duplicate-name", "r.rules", 3, 7, "a")
    assert [(each.line, each.text) for each in twice.related] == [(2, "a")]
    assert (unknown.severity, unknown.line) == ("error", 4)
    assert "--> r.rules:4:11" in str(raised.value)


def test_a_missing_file_is_a_diagnostic(tmp_path):
    with pytest.raises(ruledsl.CompileError, match="There is no file") as raised:
        ruledsl.compile_file(tmp_path / "none.rules")
    assert [each.code for each in raised.value.diagnostics] == ["bad-file"]


def test_warnings_and_findings_are_data():
    same = ruledsl.compile_text(f'variant "Same" of "b.rules"\nreplace {BUNKER}', files={"b.rules": BUNKER})
    assert [(each.severity, each.code) for each in same.warnings] == [("warning", "no-change")]
    dead = ruledsl.compile_text(f"{BUNKER}rule never:\n  forbid hit if target's hits > 9")
    assert [(each.code, each.text) for each in dead.check()] == [("dead-rule", "never")]


def test_a_traceback_shows_the_generated_source():
    rules = ruledsl.compile_text(BUNKER)
    with pytest.raises(rules.load().InputError) as raised:
        rules.load().Game().piece("nobody")
    last = traceback.extract_tb(raised.tb)[-1]
    assert "raise" in last.line and last.line == rules.python.splitlines()[last.lineno - 1].strip()


def _load():
    return ruledsl.compile_text(BUNKER).load()


def _hit(game):
    game.hit(game.piece("b"))
    return game


def test_a_game_goes_to_a_fresh_process_and_back():
    game = _load().Game.from_dict({"pieces": {"b": {"kind": "bunker", "hits": 5}}})
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _load) as pool:
        assert pool.submit(_hit, game).result().piece("b").state == "light cover"


def test_the_book_looks_for_its_pictures_where_build_puts_them():
    assert "](figures/my_rules/track-" in ruledsl.compile_text(BUNKER, name="my rules.rules").markdown
