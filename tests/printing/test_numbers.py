"""One changed number reaches every format, document and language."""

import html
import re
import shutil
from pathlib import Path

from tests.printing.support import Pdf, squeezed
from tests.support import ROOT


def words(path):
    if path.suffix == ".pdf":
        return squeezed("".join(page.extract_text() for page in Pdf(path.read_bytes()).reader.pages))
    return squeezed(html.unescape(re.sub(r"<[^>]*>", "", path.read_text(encoding="utf-8"))))


def test_a_changed_number_changes_every_format_and_language(run):
    shutil.copytree(ROOT / "rulebooks/napoleonic", "game")
    source = Path("game/napoleonic.rules")
    text = source.read_text(encoding="utf-8")
    assert re.findall(r"\b(?:50|73) cm", text) == ["50 cm"]
    source.write_text(text.replace("50 cm", "73 cm"), encoding="utf-8")
    status, said = run("build", str(source), "--format", "all", "--document", "book,reference", "--lang", "all")
    assert status == 0 and "warning[untranslated]" not in said and "warning[stale" not in said
    folder = Path("generated/napoleonic")
    printed = {path.name: words(path) for path in folder.glob("napoleonic.*") if path.suffix != ".py"}
    assert len(printed) == 2 * 2 * 3
    assert [name for name, text in printed.items() if "73cm" not in text or "50cm" in text] == []
    assert all("Glossaire" in printed[f"napoleonic.fr.{each}"] for each in ("pdf", "html"))
    for module in ("napoleonic.py", "napoleonic_fr.py"):
        assert set(re.findall(r"(50|73)\scm", (folder / module).read_text(encoding="utf-8"))) == {"73"}
