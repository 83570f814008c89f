"""Arithmetic on colours, which are `#rrggbb`."""

from __future__ import annotations

from ruledsl.book.pictures.canvas import INK, PAPER


def mixed(colour: str, other: str, share: float) -> str:
    parts = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(own + (added - own) * share) for own, added in parts).hex()


def lightness(colour: str) -> float:
    """The grey that it prints as, from 0 for black to 1 for white."""
    red, green, blue = bytes.fromhex(colour[1:])
    return (299 * red + 587 * green + 114 * blue) / 255_000


def pale(colour: str, least: float = 0.8) -> str:
    """Light enough to carry lines and print."""
    own = lightness(colour)
    return colour if own >= least else mixed(colour, PAPER, (least - own) / (1 - own))


def dark(colour: str, most: float = 0.42) -> str:
    """Dark enough for a line on a pale ground."""
    own = lightness(colour)
    return colour if own <= most else mixed(colour, INK, (own - most) / (own - lightness(INK)))


def difference(colour: str, other: str) -> int:
    return sum((a - b) ** 2 for a, b in zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True))
