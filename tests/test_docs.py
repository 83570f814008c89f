"""The examples in the docs run, and their links lead somewhere."""

import re
import subprocess
import sys

import pytest

from tests.support import BUNKER, ROOT, compiled

PAGES = {path.name: path for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}


def fences(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", PAGES[page].read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def cases(language, *pages):
    return [pytest.param(text, id=f"{page}-{n}") for page in pages for n, text in enumerate(fences(page, language), 1)]


@pytest.mark.parametrize("source", cases("rules", "README.md", "language.md", "forces.md", "editing.md"))
def test_rules_in_the_docs_build_and_pass(source):
    made = compiled(source)
    assert made.markdown.startswith("# ")
    assert not made.test(games=5).findings


@pytest.mark.parametrize("program", cases("python", "README.md", "resolver.md", "python.md"))
def test_programs_in_the_docs_run(program, tmp_path):
    (tmp_path / "bunker.py").write_text(compiled(BUNKER).resolver, encoding="utf-8")
    run = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


def test_the_readme_quotes_the_book():
    (quotation,) = re.findall(r"^> (.*)$", PAGES["README.md"].read_text(encoding="utf-8"), re.MULTILINE)
    assert quotation in compiled(BUNKER).markdown


def test_the_failure_in_the_testing_page_is_the_one_printed():
    (source,), (printed,) = fences("testing.md", "rules fails"), fences("testing.md", "text")
    assert [finding.example for finding in compiled(source).test().findings] == [printed.rstrip()]


def test_the_finding_in_the_checking_page_is_the_one_printed():
    (source,), (printed,) = fences("checking.md", "rules fails"), fences("checking.md", "text")
    assert [finding.example for finding in compiled(source).contradictions()] == [printed.rstrip()]


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files(page):
    text = re.sub(r"```.*?```|`[^`]*`", "", PAGES[page].read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", text)
    assert [target for target in targets if not (PAGES[page].parent / target).exists()] == []
