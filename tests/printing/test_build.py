"""What `ruledsl build` writes, and when it writes nothing."""

import subprocess
import sys
from pathlib import Path

import pytest

from ruledsl.cli.build import Build
from ruledsl.cli.output import Output
from ruledsl.cli.rendering import BuildOptions
from tests.printing.support import Pdf, png
from tests.support import BUNKER

THIN = """variant "Thin Walls" of "bunker.rules"
replace bunker: reserve 2 hits; hit 3 -> light cover, occupants killed
"""


@pytest.fixture(autouse=True)
def sources(run):
    Path("bunker.rules").write_text(BUNKER)
    Path("thin.rules").write_text(THIN)


def written(folder="generated"):
    return {each.relative_to(folder).as_posix(): each.read_bytes() for each in Path(folder).glob("*/*.*")}


def test_the_names_of_the_files(run):
    assert run("build", ".", "--format", "html,py", "--document", "all")[0] == 0
    assert run("build", "thin.rules", "--format", "pdf", "--document", "book,changes", "--booklet")[0] == 0
    assert set(written()) == {
        *(f"bunker/bunker.{ending}" for ending in ("py", "html", "reference.html")),
        *(f"thin/thin.{ending}" for ending in ("py", "html", "reference.html", "marked.html", "changes.html")),
        *("thin/thin.booklet.pdf", "thin/thin.changes.pdf"),
    }


def test_errata_come_with_since(run):
    Path("second.rules").write_text(BUNKER.replace("5", "7").replace("6", "8"))
    assert run("build", "second.rules", "--since", "bunker.rules", "--format", "md")[0] == 0
    files = written()
    assert set(files) == {"second/second.md", "second/second.marked.md", "second/second.changes.md"}
    assert b"<ins>7" in files["second/second.changes.md"] and b"<ins>" not in files["second/second.md"]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("bunker.rules --booklet", "Add `--format pdf`"),
        ("bunker.rules --paper a5 --format html", "Add `--format pdf`"),
        ("bunker.rules --format pdf --paper b5", "'a4', 'letter', 'a5'"),
        ("bunker.rules --document index", "use `book`, `reference`"),
        ("bunker.rules --document changes", "is not a variant"),
        ("bunker.rules --document reference --format py", "needs a format"),
        ("thin.rules --since bunker.rules --document book", "`marked` and `changes`"),
        (". --since bunker.rules", "Name one file"),
    ],
)
def test_a_wrong_call_says_what_to_do(run, arguments, advice):
    status, said = run("build", *arguments.split())
    assert status == 2 and advice in said and not Path("generated").exists()


def test_another_run_gives_the_same_bytes_and_check_sees_any_change(run):
    options = ["bunker.rules", "--format", "all"]
    subprocess.run([sys.executable, "-m", "ruledsl", "build", *options], check=True, capture_output=True)
    before = written()
    assert run("build", *options, "--check")[0] == 0
    Path("bunker.rules").write_text(BUNKER.replace("5", "7").replace("6", "8"))
    status, said = run("build", *options, "--check")
    assert status == 1 and said.count("is stale") == 5 and written() == before
    Path("bunker.rules").write_text(BUNKER + 'picture "gone.png"')
    assert run("build", *options)[0] == 1 and written() == before


def test_a_character_that_no_font_has_gets_a_warning(run):
    Path("bunker.rules").write_text(f"> Roll ≥ 4 \U00016a40.\n{BUNKER}", "utf-8")
    status, said = run("build", "bunker.rules", "--format", "pdf")
    assert status == 0 and "No font has `\U00016a40`, so" in said and "bunker.rules:1:12" in said
    assert Pdf(written()["bunker/bunker.pdf"]).pages_with("Roll ≥ 4") == [3]


def test_a_plain_build_loads_no_library_of_another_writer():
    script = "import sys; from ruledsl.cli.main import main\ntry: main()\nfinally: print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, "build", "bunker.rules"], capture_output=True, text=True)
    loaded = set(done.stdout.split())
    assert "ruledsl.book.markdown" in loaded
    assert not loaded & {"typst", "babel", "ruledsl.book.pdf.typeset"}


def test_a_build_can_run_again_and_knows_what_it_looked_for():
    Path("thin.rules").write_text(THIN + 'picture "map.png"')
    build = Build((Path("thin.rules"),), Path("out"), BuildOptions(formats=("md",)))
    build.run(first := Output(as_json=True))
    assert first.failed and first.read == {Path("thin.rules"), Path("bunker.rules"), Path("map.png")}
    Path("map.png").write_bytes(png())
    build.run(second := Output(as_json=True))
    assert not second.failed and set(written("out")) == {"thin/thin.md"}
