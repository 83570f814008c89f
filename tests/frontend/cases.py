"""Reads the `.cases` files, and runs the front end on files that are held in memory.

    === A misspelt attribute
    action heal (man: figure):
      man's ⟦unknown-attribute|stauts⟧ = wounded
    #! Did you mean `status`?

A case lists every diagnostic that it gives, as `⟦code|the text underlined⟧`; one with no mark must compile. A `#!` line
has words that a message or hint must hold. `--- name.rules` starts a further file. A case with no `ruleset` line has
the starter vocabulary.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ruledsl.checker.assemble import assemble
from ruledsl.checker.ruleset import check
from ruledsl.decoding import Unreadable
from ruledsl.diagnostics import Report, Source
from ruledsl.syntax.grammar import parser, spellings

MAIN = "main.rules"
_MARK = re.compile(r"⟦([a-z-]+)\|(.*?)⟧", re.DOTALL)


class Mark(NamedTuple):
    path: str
    start: int
    code: str
    text: str


class Case(NamedTuple):
    title: str
    files: dict[str, str]
    marks: list[Mark]
    phrases: list[str]


def front_end(files):
    """The checked ruleset or None, and the diagnostics. `files` is one text, or texts by path."""
    files = {MAIN: files} if isinstance(files, str) else files

    def load(path):
        if path not in files:
            raise Unreadable(f"There is no file `{path}`.")
        return Source(path, files[path])

    report = Report()
    assembly = assemble(load(MAIN), load, report)
    return assembly and check(assembly, report), report.diagnostics


@cache
def _grammar_names():
    names = {*spellings(), "NEW", "REF", "NAME", "UNIT", "NUMBER", "DICE", "STRING", "$END", "Token", "Tree"}
    return names | {str(rule.origin.name) for rule in parser().rules if "_" in rule.origin.name}


def parser_words(diagnostic):
    """The names of terminals and grammar rules in a diagnostic, other than those that its source holds."""
    words = set(re.findall(r"[\w$]+", f"{diagnostic.message} {diagnostic.hint}"))
    return {word for word in words & _grammar_names() if len(word) > 1 and word not in diagnostic.span.source.text}


def checked(files):
    ruleset, diagnostics = front_end(files)
    assert not diagnostics, [(each.message, each.span.text) for each in diagnostics]
    return ruleset


def _case(title, text):
    parts = [MAIN, *re.split(r"^--- (.*)\n", text, flags=re.MULTILINE)]
    files, marks = {}, []
    for path, marked in zip(parts[::2], parts[1::2], strict=True):
        files[path] = _MARK.sub(r"\2", marked)
        for mark in _MARK.finditer(marked):
            marks.append(Mark(path, len(_MARK.sub(r"\2", marked[: mark.start()])), mark[1], mark[2]))
    return Case(title, files, sorted(marks), re.findall(r"^#! (.*)", text, re.MULTILINE))


def _cases(pattern):
    for file in sorted(Path(__file__).with_name("cases").glob(pattern)):
        _, *parts = re.split(r"^=== (.*)\n", file.read_text(encoding="utf-8"), flags=re.MULTILINE)
        yield from (_case(f"{file.stem}: {title}", text) for title, text in zip(parts[::2], parts[1::2], strict=True))


def _slips():
    opening, *groups = (Path(__file__).with_name("cases") / "beginners.slips").read_text(encoding="utf-8").split("=== ")
    for group in groups:
        top, *slips = group.rstrip().split("\n\n")
        above = "".join(f"{line}\n" for line in top.split("\n")[1:]).replace("GAME", opening.split("\n\n")[1])
        for slip in slips:
            yield _case(" ".join(_MARK.sub(r"\2", slip).partition("#!")[0].split()), above + slip)


SLIPS = list(_slips())
CASES = list(_cases("*.cases"))
PLAYED_CASES = list(_cases("played/*.cases"))  # these compile, and fail `ruledsl test`
