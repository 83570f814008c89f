"""Gives the old ruleset the new one's words for kinds, attributes and members, where only those may have changed.

Each word is replaced wherever it stands, by one that the ruleset nowhere uses, so the result plays as before.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import attrs

from ruledsl.diagnostics import Span
from ruledsl.model.ruleset import Origin, Ruleset

_VOCABULARIES: tuple[Callable[[Ruleset], list[str]], ...] = (
    lambda ruleset: [kind.name for kind in ruleset.kinds],
    lambda ruleset: [each.name for kind in ruleset.kinds for each in kind.attributes],
    lambda ruleset: [member for each in ruleset.enumerations.values() for member in each.members],
)


def respelled(old: Ruleset, new: Ruleset) -> tuple[Ruleset, dict[str, str]] | None:
    """With the new word for each old one, which is guessed from the order in which they are declared."""
    words: dict[str, str] = {}
    for vocabulary in _VOCABULARIES:
        before, after = (dict.fromkeys(vocabulary(each)) for each in (old, new))
        gone, come = [each for each in before if each not in after], [each for each in after if each not in before]
        if len(gone) != len(come):
            return None
        words |= zip(gone, come, strict=True)
    if not words:
        return None
    used: set[str] = set()
    result: Ruleset = _replaced(old, words, used)
    fresh = set(words.values()) - used
    return (result, words) if len(fresh) == len(words) else None


def _replaced(node: Any, words: Mapping[str, str], used: set[str]) -> Any:
    """Adds to `used` every word that it meets."""
    if isinstance(node, str):
        used.add(node)
        return words.get(node, node)
    if isinstance(node, tuple):
        return tuple(_replaced(each, words, used) for each in node)
    if isinstance(node, Mapping):
        return dict(_replaced(each, words, used) for each in node.items())
    node_class: type = type(node)
    if isinstance(node, Span | Origin) or not attrs.has(node_class):
        return node
    fields = (each for each in attrs.fields(node_class) if each.init)
    return node_class(**{each.alias: _replaced(getattr(node, each.name), words, used) for each in fields})
