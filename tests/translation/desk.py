"""A folder with a small game and its Russian, and the commands that a translator runs there."""

import json
import re
from pathlib import Path

from attrs import evolve
from click.testing import CliRunner

from ruledsl.cli.main import ruledsl
from ruledsl.diagnostics import Report
from ruledsl.translation import catalog

DATA = Path(__file__).parent / "data"
# The catalog is as the first release wrote it. It must never be recorded again.
RULES, RUSSIAN = ((DATA / name).read_text(encoding="utf-8") for name in ("siege.rules", "siege.ru.po"))
MARK = "нет перевода"


def run(*arguments):
    return CliRunner().invoke(ruledsl, list(map(str, arguments)), catch_exceptions=False)


def parsed(text):
    return catalog.parse(catalog.decode("a.po", text.encode()), Report())


def rewritten(text, change):
    """`change` gives each entry's new version."""
    old = parsed(text)
    return catalog.write(evolve(old, entries=tuple(map(change, old.entries))))


def saying(key, text):
    """The Russian, with another translation of the message whose context or English starts with `key`."""
    return rewritten(RUSSIAN, lambda e: evolve(e, text=text) if key in (e.context.split(" @")[0], e.english) else e)


def visible(markdown):
    return re.sub(r"\\(.)|<a id=.*?</a>|\[([^\]\\]*)\]\(#.*?\)", lambda found: found[1] or found[2] or "", markdown)


class Desk:
    def __init__(self, folder):
        self.folder, self.rules, self.po = folder, folder / "siege.rules", folder / "siege.ru.po"
        self.rules.write_text(RULES, encoding="utf-8")
        self.po.write_text(RUSSIAN, encoding="utf-8")
        self.diagnostics = []

    def edit(self, old, new):
        text = self.rules.read_text(encoding="utf-8")
        assert old in text
        self.rules.write_text(text.replace(old, new, 1), encoding="utf-8")

    def drop_example(self):
        self.edit(RULES[RULES.index("example ") :], "")

    def report(self, *arguments):
        done = run(*arguments, "--json")
        (entry,) = json.loads(done.stdout)["rulesets"]
        self.diagnostics = entry["diagnostics"]
        return done.exit_code, entry

    def book(self, name="siege", code="ru"):
        """The Markdown as a reader sees it, or None if the build fails."""
        status, _ = self.report(
            "build", self.folder / f"{name}.rules", "--lang", code, "--format", "md", "-o", self.folder
        )
        return None if status else visible((self.folder / name / f"{name}.{code}.md").read_text(encoding="utf-8"))

    def translate(self, *options, name="siege"):
        return self.report("translate", self.folder / f"{name}.rules", *options)

    @property
    def codes(self):
        return [each["code"] for each in self.diagnostics]

    def entries(self, name="siege.ru.po"):
        return parsed((self.folder / name).read_text(encoding="utf-8")).entries
