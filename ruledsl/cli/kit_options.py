"""The options of `ruledsl build` that give a kit its sizes."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, TypeVar

import click

from ruledsl.book.kit.sizes import SPARES, Sizes
from ruledsl.cli.options import CliError
from ruledsl.syntax.units import LENGTH_UNITS, MILLIMETRES_IN

Command = TypeVar("Command", bound=Callable[..., None])

_FLAGS = {"counter": "--counter-size", "space": "--hex-size", "card": "--card-size"}
_LENGTH = re.compile(r"\s*([0-9]{1,6}(?:\.[0-9]{1,6}|/[1-9][0-9]{0,5})?)\s*([^\s0-9]*)\s*")
_UNITS = LENGTH_UNITS | {'"': "in"}


def _millimetres(text: str, least: int, most: int, unit: str = "mm") -> float:
    if not (found := _LENGTH.fullmatch(text)) or (found[2].lower() or unit) not in _UNITS:
        raise click.BadParameter(f"`{text}` is not a length; write one such as `16`, `1.6cm` or `5/8in`.")
    length = float(Fraction(found[1]) * MILLIMETRES_IN[_UNITS[found[2].lower() or unit]])
    if not least <= length <= most:
        raise click.BadParameter(f"it must be from {least} to {most} mm, and `{text}` is {length:g} mm.")
    return length


def _length(least: int, most: int) -> Callable[[click.Context, click.Parameter, str | None], float | None]:
    return lambda context, parameter, text: None if text is None else _millimetres(text, least, most)


def _card(context: click.Context, parameter: click.Parameter, text: str | None) -> tuple[float, float] | None:
    """A unit after the height goes for the width too."""
    if text is None:
        return None
    if len(parts := re.split("[x×]", text.lower())) != 2:
        raise click.BadParameter(f"`{text}` is not a width and a height; write them as `63x88` or `2.5x3.5in`.")
    height, unit = _millimetres(parts[1], 40, 200), parts[1].strip().lstrip("0123456789./ ")
    return _millimetres(parts[0], 40, 200, unit or "mm"), height


def options(command: Command) -> Command:
    def length(*names: str, between: tuple[int, int], help: str) -> Callable[[Command], Command]:
        return click.option(*names, callback=_length(*between), metavar="MM", help=help)

    for option in (
        click.option(
            "--spares",
            type=click.IntRange(1, 200),
            metavar="N",
            help=f"How many a kit has of what the rules give no number for.  [default: {SPARES}]",
        ),
        length("--overlap", between=(5, 40), help="How far the pages of a kit's map overlap.  [default: 10]"),
        click.option("--card-size", "card", callback=_card, metavar="WxH", help="Of a kit's cards.  [default: 63x88]"),
        length(
            "--hex-size",
            "space",
            between=(10, 150),
            help="Across a hex, square or area of a kit's map, from side to side.  [default: to suit the counters]",
        ),
        length("--counter-size", "counter", between=(10, 50), help="Of a kit's counters.  [default: 16]"),
    ):
        command = option(command)
    return command


def chosen(values: Mapping[str, Any], has_kit: bool) -> Sizes:
    given = {name: value for name, value in values.items() if value is not None}
    if given and not has_kit:
        name = next(iter(given))
        raise CliError(f"`{_FLAGS.get(name, f'--{name}')}` is for the kit. Add `--document kit --format pdf`.")
    return Sizes(**given)
