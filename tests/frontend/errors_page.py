"""The examples of docs/errors.md."""

import re

from tests.support import ROOT

PAGE = (ROOT / "docs/errors.md").read_text(encoding="utf-8")
BUGS = re.findall(r"^\| `([a-z-]+)` \|", PAGE, re.MULTILINE)


def examples():
    """A section's command is the first that it names, or else that of the section before."""
    for section in PAGE.split("\n## ")[1:]:
        opening, *entries = section.split("\n### ")
        if named := re.search(r"`ruledsl ([^`]+)`", opening):
            command = named[1].split()
        for entry in entries:
            (diff,) = re.findall(r"```diff\n(.*?)```", entry, re.DOTALL)
            yield entry.partition("\n")[0], command, diff


EXAMPLES = list(examples())


def files_of(diff, sign):
    """The files with the slip (`-`) or with its fix (`+`)."""
    text = "".join(line[1:] for line in diff.splitlines(keepends=True) if line[0] in (" ", sign))
    parts = ["game.rules", *re.split(r"^# File: (.*)\n", text, flags=re.MULTILINE)]
    return dict(zip(parts[::2], parts[1::2], strict=True))
