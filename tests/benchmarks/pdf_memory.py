"""The memory that a long book takes as a PDF: `python -m tests.benchmarks.pdf_memory`."""

import re
import tempfile
from pathlib import Path
from statistics import median

import pypdf

from tests.benchmarks.compile_speed import cost
from tests.support import ROOT, rulebook

COPIES = 10
ROUNDS = 3
CHAPTERS = ("forces", "movement", "orders", "fire", "artillery", "grenades", "structures")


def repeated(copies):
    """The skirmish's printed chapters so many times. Each copy starts its names with a syllable of its own."""
    ruleset = rulebook("skirmish").ruleset
    text = "".join((ROOT / f"rulebooks/skirmish/{each}.rules").read_text(encoding="utf-8") for each in CHAPTERS)
    text = re.sub(r'part of "skirmish.rules"| *tied ".*"\n', "", text)  # each copy is tied afresh
    events = (name for name, each in ruleset.events.items() if name in ruleset.places and name != "hit")
    enumerations = (each for each in ruleset.enumerations if f"enumeration {each}:" in text)
    names = {*ruleset.kinds.by_name, *events, *enumerations, *ruleset.facts, *ruleset.tables, *ruleset.rules}
    names |= {each.name for each in ruleset.values.values() if not each.owner}
    names.add("combat-active")  # or the copies of the rule that sets it would clash
    pattern = re.compile(rf"\b({'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})\b")
    shared = ("measure attack\n", 'event hit\n  says "{target} takes a hit"\n')
    for line in shared:
        text = text.replace(line, "")
    own = (
        re.sub(r'^(example|chapter) "', rf'\1 "{copy + 1}: ', pattern.sub(rf"{syllable}\1", text), flags=re.MULTILINE)
        for copy, syllable in enumerate(f"{letter}o" for letter in "bcdfghjklm"[:copies])
    )
    return f'ruleset "Long"\n{"".join(shared)}{"".join(own)}'


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for copies in (1, COPIES):
            source = Path(scratch, f"times_{copies}.rules")
            source.write_text(repeated(copies), encoding="utf-8")
            cost("-m", "ruledsl", "tie", source)
            rounds = [cost("-m", "ruledsl", "build", source, "--format", "pdf", "-o", scratch) for _ in range(ROUNDS)]
            pages = len(pypdf.PdfReader(Path(scratch, source.stem, f"{source.stem}.pdf")).pages)
            megabytes, seconds = (median(getattr(each, part) for each in rounds) for part in ("megabytes", "cpu"))
            print(f"{copies} times the skirmish: {pages} pages, {megabytes:.0f} MB, {seconds:.1f} s")
