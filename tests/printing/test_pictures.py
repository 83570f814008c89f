"""An author's pictures are printed in every format, and nothing else can pass for one."""

import base64
import io
import re
from pathlib import Path

import pytest
from PIL import Image

from tests.printing.support import MILLIMETRE, Pdf, png, svg


@pytest.fixture
def game(run, tmp_path):
    """Builds a ruleset in a folder of its own, with one picture."""
    (tmp_path / "game/art").mkdir(parents=True)

    def game(data, line='picture "art/map.pic"', formats="md"):
        if data is not None:
            Path("game/art/map.pic").write_bytes(data)
        Path("game/game.rules").write_text(f'ruleset "Game"\nvalue reach = 4"\n  {line}\n', encoding="utf-8")
        return run("build", "game", "--format", formats)

    return game


def jpeg():
    Image.new("RGB", (30, 20), "grey").save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


@pytest.mark.parametrize("ending", ["png", "jpg", "svg"])
def test_a_picture_is_in_every_format(game, ending):
    data = {"png": png, "jpg": jpeg, "svg": svg}[ending]()
    assert game(data, 'picture "art\\map.pic" "A reach of {reach}" 5 cm', "md,html,pdf")[0] == 0
    out = Path("generated/game")
    assert f"![A reach of 4″](figures/game/map.{ending})" in (out / "game.md").read_text(encoding="utf-8")
    assert (out / f"figures/game/map.{ending}").read_bytes() == data
    assert base64.b64encode(data) in (out / "game.html").read_bytes()
    pdf = Pdf((out / "game.pdf").read_bytes())
    assert pdf.pages_with("A reach of 4″") == [3]
    widths = [round(each["width"] / MILLIMETRE) for each in pdf.pages[2].images]
    assert widths == [50] or (ending == "svg" and pdf.pages[2].curves)


def test_a_picture_with_no_caption_still_has_alternative_text(run):
    Path("front.png").write_bytes(png())
    Path("old_quay.png").write_bytes(png(5))
    rules = 'ruleset "Harbour"\n  picture "front.png"\nvalue reach = 4"\n  picture "old_quay.png"\n'
    Path("game.rules").write_text(rules, encoding="utf-8")
    assert run("build", "game.rules", "--format", "md,html,pdf")[0] == 0
    out, wanted = Path("generated/game"), ["Harbour", "old quay"]
    assert re.findall(r"!\[(.*?)\]", (out / "game.md").read_text(encoding="utf-8")) == wanted
    assert re.findall(r' alt="(.*?)"', (out / "game.html").read_text(encoding="utf-8")) == wanted
    assert set(re.findall(r"/Alt ?\((.*?)\)", (out / "game.pdf").read_text(encoding="latin-1"))) >= set(wanted)


def test_a_tall_picture_is_made_to_fit_the_page(game):
    assert game(png(600, 9000), formats="pdf")[0] == 0
    (picture,) = (each for page in Pdf(Path("generated/game/game.pdf").read_bytes()).pages for each in page.images)
    assert 20 < picture["top"] / MILLIMETRE < picture["bottom"] / MILLIMETRE < 277


XLINK = 'xmlns:xlink="http://www.w3.org/1999/xlink"'
UNFIT = {
    "a script": (svg("<script>1</script>"), "`<script>`"),
    "a handler": (svg(attributes='onload="1"'), "`onload`"),
    "a page": (svg("<foreignObject/>"), "`<foreignObject>`"),
    "an animated link": (svg('<a><set attributeName="href" to="x"/></a>'), "`<set>`"),
    "another file": (svg('<image href="../other.png"/>'), "a link to `../other.png`"),
    "another file, the old way": (svg('<use xlink:href="other.svg#a"/>', XLINK), "a link to `other.svg#a`"),
    "a drawing within": (svg('<image href="data:image/svg+xml,x"/>'), "a link to"),
    "an import": (svg("<style>@imp<![CDATA[ort 'other.css';]]></style>"), "@import"),
    "a fill": (svg('<rect fill="URL( other.svg#a)"/>'), "other.svg"),
    "a disguised fill": (svg('<rect style="fill: u\\72l(other.svg)"/>'), "the style"),
    "a style sheet": (b'<?xml-stylesheet href="other.css"?>' + svg(), "a style sheet"),
    "an entity": (b'<!DOCTYPE svg [<!ENTITY a SYSTEM "other.txt">]>' + svg("<text>&a;</text>"), "the entity `a`"),
    "broken XML": (svg("<g>"), "not well-formed"),
    "no namespace": (b"<svg/>", "does not open with"),
    "text": (b"a private letter", "not a PNG, JPEG or SVG"),
    "nothing": (b"", "not a PNG, JPEG or SVG"),
    "half a PNG": (png()[:40], "cut short"),
    "a spoilt PNG": (png().replace(b"IDAT", b"IDAX"), "damaged"),
    "half a JPEG": (jpeg()[:-20], "cut short"),
    "a vast PNG": (png(50_000, 50_000, b"x"), "the limit is"),
    "no file": (None, "there is no such file"),
}


@pytest.mark.parametrize("case", UNFIT)
def test_what_is_not_only_a_picture_is_refused_at_its_line(game, case):
    data, reason = UNFIT[case]
    status, said = game(data)
    assert status == 1 and reason in said and "game.rules:3:11" in said and not Path("generated").exists()


def test_what_drawing_programs_write_is_taken(game):
    inline = f'<image xlink:href="data:image/png;base64,{base64.b64encode(png()).decode()}" width="4" height="3"/>'
    body = f'<style>a {{ fill: url("#g") }}</style><linearGradient id="g"/><use href="#g"/>{inline}'
    opening = (
        b'\xef\xbb\xbf<?xml version="1.0"?>\r\n<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" '
        b'[<!ENTITY ns "urn:editor">]>'
    )
    assert game(opening + svg(body, f'{XLINK} xmlns:e="&ns;" e:export="C:\\art\\map.png"'), formats="pdf")[0] == 0


def test_a_fault_that_shows_only_in_drawing_is_reported_at_its_line(game):
    status, said = game(png(pixels=b"not compressed"), formats="py,pdf")
    assert status == 1 and "cannot be drawn" in said and "game.rules:3:11" in said and not Path("generated").exists()


@pytest.mark.parametrize(("link", "target"), [("game/art/map.pic", "outside/map.pic"), ("game/art", "outside")])
def test_a_link_may_not_lead_out_of_the_folder(game, tmp_path, link, target):
    Path("outside").mkdir()
    Path("outside/map.pic").write_bytes(png())
    if link == "game/art":
        Path(link).rmdir()
    Path(link).symlink_to(tmp_path / target)
    status, said = game(None)
    assert status == 1 and "a link leads out of the ruleset's folder" in said


def test_each_ruleset_finds_its_pictures_from_its_own_main_file(run):
    files = {
        "base/base.rules": b'ruleset "Base"\n  credits "By us."\n  picture "a.png"\ninclude "parts/one.rules"',
        "base/parts/one.rules": b'part of "../base.rules"\nvalue reach = 4\n  picture "a.png"',
        "base/a.png": png(1),
        "ours/ours.rules": b'variant "Ours" of "../base/base.rules"\n  credits "And them."\npicture "a.png"',
        "ours/a.png": png(2),
    }
    for name, data in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data)
    assert run("build", "ours", "--format", "md")[0] == 0
    assert {each.read_bytes() for each in Path("generated/ours/figures/ours").iterdir()} == {png(1), png(2)}
    assert "And them.\n\nBy us." in Path("generated/ours/ours.md").read_text(encoding="utf-8")
