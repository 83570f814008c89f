"""The position that a command starts from: a saved game, or a named example."""

from __future__ import annotations

from typing import Any

from ruledsl import limits
from ruledsl.checker.links import Unreadable
from ruledsl.cli import options
from ruledsl.diagnostics import suggestion
from ruledsl.disk import files
from ruledsl.model.examples import Example
from ruledsl.model.ruleset import Ruleset
from ruledsl.play import wire
from ruledsl.syntax.terms import name_key


def saved_game(path: str) -> dict[str, Any]:
    try:
        return wire.parse(files.read(path, limits.SAVED_GAME_BYTES).text)
    except wire.BadJson as error:
        place = f"{path}:{error.line}:{error.column}" if error.line else path
        raise Unreadable(f"{place}: {error}.") from None


def example(ruleset: Ruleset, title: str) -> Example:
    examples = {name_key(each.title): each for each in ruleset.examples}
    if name_key(title) not in examples:
        titles = [each.title for each in ruleset.examples]
        advice = "The examples are:\n  " + "\n  ".join(titles) if titles else "These rules have no examples."
        raise options.CliError(f'There is no example "{title}". {suggestion(title, titles, advice)}')
    return examples[name_key(title)]
