"""Renames the old ruleset's kinds, attributes and members to the new one's, in case only their names have changed.

Each name is replaced everywhere, by one that the ruleset does not use, so the result plays as before.
"""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from ruledsl.model.rewriting import replacing
from ruledsl.model.ruleset import Ruleset

_VOCABULARIES: tuple[Callable[[Ruleset], list[str]], ...] = (
    lambda ruleset: [kind.name for kind in ruleset.kinds],
    lambda ruleset: [each.name for each in ruleset.attributes],
    lambda ruleset: [member for each in ruleset.enumerations.values() for member in each.members],
)


def rename_vocabulary(old: Ruleset, new: Ruleset) -> tuple[Ruleset, dict[str, str]] | None:
    """The renamed ruleset, and the new name for each old one. Names are paired in order of declaration."""
    words: dict[str, str] = {}
    for vocabulary in _VOCABULARIES:
        before, after = (dict.fromkeys(vocabulary(each)) for each in (old, new))
        removed, added = [each for each in before if each not in after], [each for each in after if each not in before]
        if len(removed) != len(added):
            return None
        words |= zip(removed, added, strict=True)
    if not words:
        return None
    used: set[str] = set()

    def rename(word: str) -> str:
        used.add(word)
        return words.get(word, word)

    result = evolve(replacing(old, str, rename), board=old.board)  # a member may be called `flat`, as a layout is
    fresh = set(words.values()) - used
    return (result, words) if len(fresh) == len(words) else None
