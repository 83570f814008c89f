"""The rulesets that these tests print, and ways to read what is printed."""

import re
from functools import cache
from xml.etree import ElementTree

from ruledsl.book.document import Article, Aside, Figure, Inserted, Struck, WorkedExample, walk_parts
from ruledsl.disk.files import read
from ruledsl.prose.text import Chart, Emphasis, Items, Paragraph, Strong, plain
from tests.support import ROOT, compiled

SIEGE = (ROOT / "tests/sheets/data/siege.rules").read_text(encoding="utf-8")


@cache
def siege(*edits):
    text = SIEGE
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return compiled(text)


@cache
def shipped(name):
    (path,) = ROOT.glob(f"rulebooks/*/{name}.rules")
    return compiled(read(str(path)).text, path)


@cache
def tutorial():
    page = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    return compiled("\n".join(re.findall(r"```rules\n(.*?)```", page, re.DOTALL)))


def number(made, name):
    return made.phrases.citations[name].number


def figures(document):
    return {part.name: part for part in document.parts() if isinstance(part, Figure)}


def shapes(figure, tag):
    return list(ElementTree.fromstring(figure.data).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def labels(figure):
    return [each.text.replace("\xa0", " ") for each in shapes(figure, "text")]


def points(text):
    return [(float(x), float(y)) for x, y in re.findall(r"(-?[\d.]+),(-?[\d.]+)", text)]


def mean(corners):
    return tuple(sum(axis) / len(corners) for axis in zip(*corners, strict=True))


def shown(phrase):
    """As plain text, with `[+new+]` and `[-old-]`."""

    def one(node):
        if isinstance(node, Inserted | Struck):
            return ("[+{}+]" if isinstance(node, Inserted) else "[-{}-]").format(plain(node.content))
        return shown(node.content) if isinstance(node, Emphasis | Strong) else plain([node])

    return "".join(map(one, phrase)).replace("\xa0", " ")


def lines(parts):
    """A line for each title, paragraph and row."""
    found = []
    for part in walk_parts(parts):
        match part:
            case Article():
                found.append(f"{part.number} {part.title}".strip())
            case WorkedExample():
                found.append(part.title)
            case Paragraph():
                found.append(" ".join(map(shown, part.sentences)))
            case Aside():
                found.append(f"{part.label}: {shown(part.text)}")
            case Items():
                found += [line for item in part.items for line in lines(item)]
            case Chart():
                found += [" | ".join(map(shown, row)) for row in (part.head, *part.rows)]
    return found
