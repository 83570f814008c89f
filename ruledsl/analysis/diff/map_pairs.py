"""Pairs the maps of two rulesets."""

from __future__ import annotations

from attrs import evolve

from ruledsl.model.boards import Map
from ruledsl.model.ruleset import Ruleset


def pair_maps(old: Ruleset, new: Ruleset) -> list[tuple[Map, Map]]:
    """By title, then by contents, and then the two that a game is played on unless it is given another. So there is
    always a pair. They come in the new order."""
    before, after = old.playable_maps, new.playable_maps
    options = [(was, now) for now in after for was in before]
    likely = (
        *((was, now) for was, now in options if was.title == now.title),
        *((was, now) for was, now in options if evolve(was, title=now.title, notes=now.notes) == now),
        options[0],
    )
    found: dict[str, Map] = {}
    for was, now in likely:
        if all(was is not each for each in found.values()):
            found.setdefault(now.title, was)
    return [(found[now.title], now) for now in after if now.title in found]
