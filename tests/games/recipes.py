"""The recipes of the cookbook, and the text that each prints.

`python -m tests.games.recipes` records that text afresh in the cookbook's pages.
"""

import re
from functools import cache

from ruledsl.book.compose import compose
from ruledsl.book.document import Article
from ruledsl.book.markdown import excerpt
from ruledsl.model.ruleset import Roster, Rule, Value
from ruledsl.prose.plan.numbering import plan
from ruledsl.prose.printed import passage_number
from ruledsl.python.loading import load
from tests.support import ROOT, compiled

PAGES = (ROOT / "docs/cookbook.md", ROOT / "docs/cookbook-boards.md")
_RECIPE = re.compile(
    r'(?P<fence>```rules\n(?P<source>ruleset "(?P<title>[^"]*)".*?)```\n)(?P<quote>\n(?:>[^\n]*\n)+)?', re.DOTALL
)
RECIPES = {match["title"]: match for page in PAGES for match in _RECIPE.finditer(page.read_text(encoding="utf-8"))}


@cache
def built(title):
    return compiled(RECIPES[title]["source"])


@cache
def recipe(title):
    """The recipe's resolver."""
    return load(built(title).resolver)


def quotation(title):
    """The numbered entries of the recipe's book, but for its kinds and its ground, which are plain from the source."""
    ruleset = built(title).ruleset
    plain = {"The pieces", *(name.capitalize() for name in ruleset.kinds.by_name if name not in ruleset.tracks)}
    if ruleset.board or ruleset.tabletop:
        plain |= {"The turn", "Measuring", "The table", "The map", "Hexes", "Hexsides", "Borders"}
        plain |= {f"Map: {name}" for name in re.findall(r'^map "(.*)":', RECIPES[title]["source"], re.MULTILINE)}
    # A passage that holds more than those, such as a derived attribute or a profile, is quoted.
    more = {passage_number(at) for at, entry in plan(ruleset).entries if isinstance(entry, Value | Rule | Roster)}
    parts = [part for section in compose(ruleset, {}).sections for part in section.parts if isinstance(part, Article)]
    text = "\n\n".join(excerpt(part) for part in parts if part.title not in plain or part.number in more)
    return "\n" + "".join(f"> {line}".rstrip() + "\n" for line in text.split("\n"))


if __name__ == "__main__":
    for page in PAGES:
        text = _RECIPE.sub(lambda match: match["fence"] + quotation(match["title"]), page.read_text(encoding="utf-8"))
        page.write_text(text, encoding="utf-8")
