"""Ways to read what the book prints."""

import re
from textwrap import dedent

from markdown_it import MarkdownIt

from ruledsl.book.articles import remarks
from ruledsl.book.document import Article
from ruledsl.book.markdown import excerpt
from ruledsl.prose.passages import writer
from ruledsl.prose.text import Block, Paragraph, plain, run_in, with_closing
from tests.support import compiled

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])

# A small game for the sentences under test to be about.
WORLD = """
ruleset "World"
chapter "Pieces"
turn: move phase, fire phase
sides: red, blue
lengths: inches, rounded to 0.1"
measure order
enumeration weapon: rifle, pistol, axe
  plural "weapons"
kind fort:
  state: intact < ruined
  walls: 0..9 = 3
abstract kind unit:
  side: side = red
  position: point = (0", 0")
  status: fit < wounded < killed
  traits: any of veteran, scout
kind squad is a unit:
  shelter: optional fort
  formation: one of line, column = line
    says "{it} is in {formation}"
  strength: 0..6 = 4
  shots: 0..3 = 3
  purse: orders = 2 orders
  weapon: weapon = rifle
  pinned: yes or no
  carried by: optional tank
  limit: optional length
kind tank is a unit
fact sees (viewer: unit, target: unit): yes or no
fact blocked (viewer: unit, target: unit): yes or no
  says "an obstacle lies between {viewer} and {target}"
action fire (firer: squad, target: unit)
  says "{firer} fires at {target}"
action rally (unit: squad)
event blast (victim: squad)
  says "{victim} is caught in a blast"
chapter "Rules"
"""


def article(ruleset, name):
    """Whatever is cited as `name`, worded to stand alone, as the resolver and a sheet of changes quote it."""
    author = writer(ruleset)
    number = author.plan.numbers[name]
    own = [entry for at, entry in author.plan.entries if at == number]
    quoted = author.standalone(number, next((each for each in own if getattr(each, "name", None) == name), own[0]))
    extras = remarks(author, quoted.remarks)
    prose = [sentence for each in extras if isinstance(each, Paragraph) for sentence in each.sentences]
    body = with_closing(quoted.body, prose, quoted.references)
    return Article(number, quoted.title, (*body, *quoted.charts, *(e for e in extras if not isinstance(e, Paragraph))))


def ruleset(text):
    return compiled(WORLD + dedent(text)).ruleset


def entry(text, name="test"):
    """The Markdown of one entry, without its number and title."""
    return re.sub(r"^\*\*.*?\*\* ", "", excerpt(article(ruleset(text), name)))


def rule(*lines):
    return entry("rule test:\n" + "".join(f"  {line}\n" for line in lines))


def printed(text, world=WORLD):
    """Each passage and lettered part of the book by its number, on one line, without its parts or its number."""
    found = (each for each in compiled(world + dedent(text)).book.parts() if isinstance(each, Article))
    own = {each.number: (each.title, [e for e in each.body if isinstance(e, Block)]) for each in found}
    return {at: f"{title}. " * bool(title) + plain(run_in(blocks)) for at, (title, blocks) in own.items()}


def visible(markdown):
    """The text of each paragraph, heading and cell, as a reader sees it."""
    inlines = (token for token in PARSER.parse(markdown) if token.type == "inline")
    return ["".join(child.content for child in token.children if child.type == "text") for token in inlines]
