"""Asks for odds, and finds the same by putting every way that the dice can fall through the shipped resolver."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

from ruledsl.model.ruleset import Glossary
from ruledsl.model.types import Die
from ruledsl.odds.counting import Method
from tests.support import compiled


def distributions(text, **method):
    """Those of the last `odds` block in some rules."""
    made = compiled(text)
    return made.counter.answer(made.ruleset.odds[-1], Method(**method)).distributions


def chances(text, **method):
    """Of the one thing that the block shows."""
    (found,) = distributions(text, **method)
    return {outcome[0] if len(outcome) == 1 else outcome: chance for outcome, chance in found.chances.items()}


def _faces(ruleset, name):
    words = (entry.subject for chapter in ruleset.chapters for entry in chapter.entries if isinstance(entry, Glossary))
    declared = next((word.faces for word in words if isinstance(word, Die) and word.name == name), None)
    return Counter(declared or range(1, int(name[1:]) + 1))


def brute_force(ruleset, game, takes, look, most_paths=20_000):
    """The chance of each `look` at the game after the actions, and the chance of the paths that were not followed.

    Each of `takes` takes an action with a list of dice, and gives its result. A refusal ends play.
    """
    found, left = Counter(), [most_paths]

    def follow(takes, chance):
        if not takes:
            found[look(game)] += chance
            return
        pending = [((), chance)]
        for dice, chance in pending:  # shortest first
            left[0] -= 1
            result = takes[0](list(dice))
            if result.status == "needs":
                faces, count = _faces(ruleset, result.question.name), result.question.dice
                if len(faces) ** count + len(pending) < left[0]:
                    pending += [
                        (dice + more, chance * Fraction(prod(map(faces.get, more)), faces.total() ** count))
                        for more in product(faces, repeat=count)
                    ]
            elif result.status == "done":
                follow(takes[1:], chance)
                game.undo()
            else:
                follow((), chance)

    follow(takes, Fraction(1))
    return found, 1 - sum(found.values())
