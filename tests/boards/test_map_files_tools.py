"""Every way to compile a ruleset finds its maps' files, and only under its folder."""

import os
import re
from fractions import Fraction

import pytest
from click.testing import CliRunner

from ruledsl import CompileError, compile_file, compile_text, limits
from ruledsl.cli.main import ruledsl
from ruledsl.disk import files as disk
from tests.boards.map_files import map_of, rules, xlsx
from tests.cli.test_terminal import start
from tests.support import ROOT, compiled

GRID = ",1,2\n1,woods,height 2\n"
GAME = rules("""\
map "Coast" from "maps/coast.csv"
value bonus = 0
kind scout:
  seen: yes or no
action look (scout: scout):
  roll score = d6
  if score <= 0201's height + bonus -> scout seen
example "A look":
  given Ann: scout
""")


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "base/maps").mkdir(parents=True)
    (tmp_path / "base/maps/coast.csv").write_text(GRID)
    (tmp_path / "base/game.rules").write_text(GAME)
    return tmp_path / "base/game.rules"


def chances(made, **more):
    return [each.chances[True] for each in made.odds("look(Ann)", example="A look", show="Ann's seen", **more)]


def test_a_sweep_of_odds_sees_the_file_as_it_was_compiled(game):
    made = compile_file(game)
    (game.parent / "maps/coast.csv").unlink()
    assert chances(made, vary="bonus over 0..1") == [Fraction(2, 6), Fraction(3, 6)]


def test_a_variant_and_its_base_each_have_their_own_folder(game, tmp_path):
    (tmp_path / "club/maps").mkdir(parents=True)
    (tmp_path / "club/maps/coast.csv").write_text(",1,2\n1,,height 5\n")
    text = 'variant "Club" of "../base/game.rules"\nextend map "Coast" from "maps/coast.csv"\n'
    (map,) = compiled(text, tmp_path / "club/club.rules").ruleset.maps
    assert map.terrain == {"0101": {"ground": "woods"}, "0201": {"height": 5}}


def test_text_has_its_files_in_memory_and_never_on_disk(game):
    assert chances(compile_text(GAME, files={"maps/coast.csv": GRID})) == [Fraction(2, 6)]
    book = xlsx(A=[["", 1, 2], [1, "", "height 3"]])
    assert chances(compile_text(GAME.replace(".csv", ".xlsx"), files={"maps/coast.xlsx": book})) == [Fraction(3, 6)]
    with pytest.raises(CompileError, match="not among the files that were given"):
        compile_text(GAME, name=str(game))


def test_a_shipped_rulebook_brings_its_files(game, tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "_rulebook_folder", lambda: tmp_path)
    assert chances(compile_text('variant "Club" of "shipped:base/game.rules"\n')) == [Fraction(2, 6)]


def test_a_link_out_of_the_folder_and_a_large_file_are_refused(game, tmp_path):
    file = game.parent / "maps/coast.csv"
    os.truncate(file, limits.MAP_BYTES + 1)
    with pytest.raises(CompileError, match="larger than 4 MB"):
        compile_file(game)
    file.unlink()
    (tmp_path / "other.csv").write_text(GRID)
    file.symlink_to(tmp_path / "other.csv")
    with pytest.raises(CompileError, match="a link leads out"):
        compile_file(game)


def test_a_changed_file_makes_a_build_stale_and_shows_in_errata(game, tmp_path):
    def build(*more):
        return CliRunner().invoke(ruledsl, ["build", str(game), *more], catch_exceptions=False).exit_code

    assert (build("--format", "py"), build("--format", "py", "--check")) == (0, 0)
    (game.parent / "maps/coast.csv").write_text(GRID.replace("woods", "town"))
    assert build("--format", "py", "--check") == 1
    assert build("--format", "md", "--since", str(game)) == 0


def test_the_file_is_watched(game):
    (game.parent / "maps/coast.csv").rename(file := game.parent / "maps/Coast.CSV")
    watcher = start(game.parent, "build", "game.rules", "--format", "py", "--watch")
    watcher.expect("Watching for changes")
    file.write_text(GRID.replace("woods", "wods"))
    watcher.expect("cell B2")
    watcher.sendintr()
    assert watcher.wait() == 0


def test_a_line_can_mark_an_edge_of_what_a_file_left():
    map = map_of({"m.csv": ",1,2,3,4\n1,off map,off map,off map,off map\n"}, "town: north edge")
    assert list(map.terrain) == ["0102", "0202", "0302", "0402"]


def test_the_sample_in_the_manual(tmp_path):
    page = (ROOT / "docs/map-files.md").read_text(encoding="utf-8")
    table = re.search(r"^\| row .*?\n\n", page, re.DOTALL | re.MULTILINE)[0].splitlines()
    (tmp_path / "coast.csv").write_text("\n".join(line.replace("|", ";") for line in table if "---" not in line))
    (map,) = compiled(re.search(r"```rules\n(.*?)```", page, re.DOTALL)[1], tmp_path / "game.rules").ruleset.maps
    assert map.terrain["B2"] == {"ground": "town", "height": 2} and map.landmark("Corvel").value == "B2"
    assert len(map.spaces) == 10
