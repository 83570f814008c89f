"""The recipes of the cookbook, and the text that each prints.

`python -m tests.games.recipes` records that text afresh in docs/cookbook.md.
"""

import re
from functools import cache

from ruledsl.book.compose import compose
from ruledsl.book.document import Article
from ruledsl.book.markdown import excerpt
from ruledsl.python.loading import load
from tests.support import ROOT, compiled

PAGE = ROOT / "docs/cookbook.md"
_RECIPE = re.compile(
    r'(?P<fence>```rules\n(?P<source>ruleset "(?P<title>[^"]*)".*?)```\n)(?P<quote>\n(?:>[^\n]*\n)+)?', re.DOTALL
)
RECIPES = {match["title"]: match for match in _RECIPE.finditer(PAGE.read_text(encoding="utf-8"))}


@cache
def built(title):
    return compiled(RECIPES[title]["source"])


@cache
def recipe(title):
    """The recipe's resolver."""
    return load(built(title).resolver)


def quotation(title):
    """The numbered entries of the recipe's book, but for its kinds: their attributes are plain from the source."""
    ruleset = built(title).ruleset
    kinds = {name.capitalize() for name in ruleset.kinds.by_name if name not in ruleset.tracks}
    parts = [part for section in compose(ruleset, {}).sections for part in section.parts]
    text = "\n\n".join(excerpt(part) for part in parts if isinstance(part, Article) and part.title not in kinds)
    return "\n" + "".join(f"> {line}".rstrip() + "\n" for line in text.split("\n"))


if __name__ == "__main__":
    page = _RECIPE.sub(lambda match: match["fence"] + quotation(match["title"]), PAGE.read_text(encoding="utf-8"))
    PAGE.write_text(page, encoding="utf-8")
