"""`ruledsl build --document kit`."""

import shutil
from pathlib import Path

import pytest

from ruledsl import limits
from tests.kit.support import SMUGGLERS, KitPdf, sized
from tests.support import ROOT

KIT = Path("generated/sound/sound.kit.pdf")


@pytest.fixture(autouse=True)
def source(run):
    shutil.copy(SMUGGLERS, "sound.rules")


def written():
    return sorted(each.name for each in Path("generated").glob("*/*.*"))


@pytest.mark.parametrize(
    ("options", "endings"),
    [
        ("--document kit", "kit.pdf py"),
        ("--document kit --paper letter", "kit.pdf py"),
        ("--document kit --format all", "kit.pdf py"),
        ("--document kit --format pdf", "kit.pdf"),
        ("--document all", "kit.pdf md py reference.md"),
        ("--document all --format md", "md reference.md"),
        ("--document all --format all", "html kit.pdf md pdf py reference.html reference.md reference.pdf"),
    ],
)
def test_which_files_are_written(run, options, endings):
    assert run("build", "sound.rules", *options.split())[0] == 0
    assert written() == [f"sound.{each}" for each in endings.split()]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--format md,html", "only printed as PDF"),
        ("--counter-size 5", "from 10 to 50 mm"),
        ("--counter-size 16in", "is 406.4 mm"),
        ("--counter-size big", "is not a length"),
        ("--counter-size nan", "is not a length"),
        ("--counter-size 1/0in", "is not a length"),
        ("--hex-size 15", "A counter of 16 mm does not fit a space of 15 mm"),
        ("--card-size 63", "is not a width and a height"),
        ("--card-size 150x180 --paper a5", "does not fit this paper"),
        ("--overlap 0", "from 5 to 40 mm"),
        ("--spares 0", "--spares"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(run, options, message):
    status, said = run("build", "sound.rules", "--document", "kit", *options.split())
    assert status == 2 and message in " ".join(said.split()) and not written()


def test_a_size_needs_a_kit(run):
    status, said = run("build", "sound.rules", "--hex-size", "30")
    assert status == 2 and "`--hex-size` is for the kit" in said


def test_limits(run):
    Path("wide.rules").write_text("hexes: 0101 to 9999, even columns lower\n")
    status, said = run("build", "wide.rules", "--document", "kit", "--hex-size", "100")
    assert status == 2 and "`wide.rules`" in said and f"the limit is {limits.KIT_TILES}" in said
    scenarios = "".join(f'scenario "{n}":\n  place 4000 cards with rank = {n}\n' for n in (1, 2))
    Path("deep.rules").write_text(f"sides: red, blue\nordered kind card:\n  rank: 1..2\n{scenarios}")
    status, said = run("build", "deep.rules", "--document", "kit")
    assert status == 2 and "8,000 counters and cards" in said and not written()


def test_sizes_take_units(run):
    assert (
        run("build", "sound.rules", "--document", "kit", "--counter-size", "5/8in", "--card-size", "2.5x3.5in")[0] == 0
    )
    pdf = KitPdf(KIT.read_bytes())
    assert pdf.counters(size=15.875) and not pdf.counters()
    marks = sorted({each.left for each in sized(pdf.titled("Unit cards")[0].lines, 0, 2.4)})
    assert marks[1] - marks[0] == pytest.approx(63.5, abs=0.01)


def test_the_same_source_gives_the_same_bytes_and_a_change_is_noticed(run):
    options = "build", "sound.rules", "--document", "kit", "--spares", "4"
    assert run(*options)[0] == 0
    first = KIT.read_bytes()
    assert run(*options, "-o", "again")[0] == 0 and Path("again/sound/sound.kit.pdf").read_bytes() == first
    assert run(*options, "--check")[0] == run("build", "sound.rules", "--format", "py", "--check")[0] == 0
    assert run(*options, "--check", "--counter-size", "18")[0] == 1
    for old, new in (("5 luggers", "6 luggers"), ("C2, C3", "C2, C4"), ("| squall    | 5", "| squall    | 4")):
        Path("sound.rules").write_text(SMUGGLERS.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
        assert "sound.kit.pdf: is stale; build it with `--format pdf --document kit`" in run("build", "sound.rules")[1]
    assert KIT.read_bytes() == first


@pytest.mark.parametrize(
    "text",
    [
        "value speed = 3",
        'areas: North, South\nmap "Both":\n  North borders South',
        'table: 24" by 24"',
        'sides: red, blue\nscenario "Bare"',
    ],
)
def test_a_ruleset_with_next_to_nothing_has_a_kit(run, text):
    Path("bare.rules").write_text(f"{text}\n")
    assert run("build", "bare.rules", "--document", "kit")[0] == 0
    assert KitPdf(Path("generated/bare/bare.kit.pdf").read_bytes()).pages_with("Print-and-play kit") == [1]


def test_a_translated_kit_has_the_translated_names(run):
    assert run("build", str(ROOT / "rulebooks/skirmish/skirmish.rules"), "--document", "kit", "--lang", "ru")[0] == 0
    pdf = KitPdf(Path("generated/skirmish/skirmish.kit.ru.pdf").read_bytes())
    assert pdf.pages_with("Танк") and not pdf.pages_with("Tank") and not pdf.pages_with("[en]")
