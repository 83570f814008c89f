"""The words that go round a kit's components: its list of contents, how to print it, and how to read a counter."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal

from attrs import frozen

from ruledsl.book.kit.components import ALTERED, Face, Kit
from ruledsl.book.kit.sizes import Sizes
from ruledsl.model import types as ty
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Numeral, whole
from ruledsl.prose.voice import Voice

Part = Literal["tracks", "counters", "playing cards", "unit cards", "cut-outs", "map", "scenario", "roster"]

SCALE_CHECK = 50  # millimetres
_MOST_SAMPLES = 6


@frozen
class Sample:
    """A counter, and a line for each thing on it that needs explaining."""

    front: Face
    back: Face
    lines: tuple[str, ...]


@frozen
class Words:
    """`contents` has each part with its title and what it holds. `two_sides` is a template with `{pages}`."""

    contents: tuple[tuple[str, str, str], ...]
    head: tuple[str, str, str]
    printing: str
    actual_size: str
    two_sides: str
    notes: tuple[str, ...]
    reading: str
    assembly: str
    scale_check: str
    scale_length: int
    blank: str
    see: str
    actions: str


def title(voice: Voice, part: Part) -> str:
    return {
        "tracks": voice.label("kit tracks", "Turn track"),
        "counters": voice.label("kit counters", "Counters"),
        "playing cards": voice.label("kit playing cards", "Playing cards"),
        "unit cards": voice.label("kit unit cards", "Unit cards"),
        "cut-outs": voice.label("kit cut-outs", "Bases and scenery"),
        "map": voice.label("kit map", "Map"),
        "scenario": voice.label("kit scenarios", "Scenario sheets"),
        "roster": voice.label("kit rosters", "Army rosters"),
    }[part]


def _millimetres(voice: Voice, length: float) -> Numeral:
    figures = f"{round(length, 2):g}"
    return voice.amount(Numeral(f"{figures}\xa0mm", figures, "mm"))


def words(kit: Kit, scope: Scope, sizes: Sizes, spaces: Sequence[float], left_out: Sequence[str]) -> Words:
    voice = scope.voice
    notes = list(kit.notes)
    if left_out:
        things = voice.listed([(each,) for each in dict.fromkeys(left_out)])
        notes.append(
            voice.label("kit too large", "Too large for this paper, and so left out: {things}.", things=things)
        )
    return Words(
        tuple((part, title(voice, part), what) for part, what in _contents(kit, scope, sizes, spaces)),
        (voice.label("kit part", "Part"), voice.label("kit holds", "What it holds"), voice.label("kit pages", "Pages")),
        voice.label("kit printing", "Printing"),
        voice.label(
            "kit actual size",
            "Print at actual size (100%), and never “fit to page”. Then measure the bar at the foot of a page. "
            "Use thin card for whatever you cut out, and cut counters and cards from mark to mark.",
        ),
        voice.pattern(
            "kit two sides",
            "Print pages {pages} on both sides, turning on the long edge, or glue each pair back to back. "
            "Print all other pages on one side.",
        ),
        tuple(notes),
        voice.label("kit reading", "Reading the counters"),
        voice.label(
            "kit assembly",
            "The parts overlap by {overlap}. Cut off the top and the left edge of a part wherever it has arrows, along "
            "the line between them. Lay it over its neighbour, so that the crosses are whole again, and "
            "glue it. Start with part 1.",
            overlap=_millimetres(voice, sizes.overlap),
        ),
        voice.label("kit scale check", "This bar must be {length} long.", length=_millimetres(voice, SCALE_CHECK)),
        SCALE_CHECK,
        voice.label("kit blank", "This page is left blank, so that what is printed on both sides starts on a front."),
        voice.label("kit see", "Rules"),
        voice.label("kit actions", "Actions"),
    )


def _contents(kit: Kit, scope: Scope, sizes: Sizes, spaces: Sequence[float]) -> Iterator[tuple[Part, str]]:
    voice, (width, height) = scope.voice, (_millimetres(scope.voice, each) for each in sizes.card)
    yield "tracks", voice.label("kit tracks hold", "A box for each turn, with anything that arrives on it.")

    def counts(*lines: tuple[Sequence[object], str]) -> str:
        return " ".join(line.replace("{count}", str(len(things))) for things, line in lines if things)

    pieces = counts(
        (kit.counters, voice.pattern("kit piece count", "Pieces: {count}.")),
        (kit.markers, voice.pattern("kit marker count", "Markers: {count}.")),
    )
    size = voice.label("kit counter size", "Each is {size} square.", size=_millimetres(voice, sizes.counter))
    yield "counters", f"{pieces} {size}"
    decks: list[tuple[Part, int]] = [("playing cards", len(kit.playing_cards)), ("unit cards", len(kit.unit_cards))]
    for part, count in decks:
        numbers = {"count": whole(count), "width": width, "height": height}
        yield part, voice.label("kit card count", "Cards: {count}. Each is {width} by {height}.", **numbers)
    cut_outs = counts(
        (kit.bases, voice.pattern("kit base count", "Bases: {count}.")),
        (kit.scenery, voice.pattern("kit scenery count", "Pieces of scenery: {count}.")),
    )
    yield "cut-outs", f"{cut_outs} {voice.label('kit true size', 'All are at their true size.')}"
    across = voice.listed([(_millimetres(voice, each),) for each in dict.fromkeys(spaces)], "or")
    if scope.space == ty.HEXES:
        yield "map", voice.label("kit hex size", "A hex is {size} from side to side.", size=across)
    else:
        yield "map", voice.label("kit space size", "A space is {size} across.", size=across)
    yield "scenario", voice.label("kit scenarios hold", "How to set each game up, and how it is decided.")
    yield "roster", ", ".join(voice.name(each.title, "heading") for each in scope.ruleset.army_lists)


def samples(kit: Kit, voice: Voice) -> list[Sample]:
    """One for each way in which counters are laid out."""
    found: dict[tuple[str, ...], Sample] = {}
    for counter in kit.counters:
        front, back, lines = counter.front, counter.back, []
        if front.numbers:
            numbers = ", ".join(each.label for each in front.numbers)
            lines.append(voice.label("kit numbers", "Numbers, from the left: {numbers}.", numbers=numbers))
        if any(not each.value for each in front.numbers):
            lines.append(voice.label("kit write in", "Write a number in each empty box."))
        if front.steps:
            what = front.steps[0].label
            lines.append(
                voice.label("kit steps", "{what}: turn the counter until that number is at the top.", what=what)
            )
        if front.has_facing:
            lines.append(voice.label("kit facing", "The arrow shows the way that it faces."))
        if counter.secrecy:
            lines.append(
                voice.label(
                    "kit secret state", "Its back is what the enemy sees while it is {state}.", state=counter.secrecy
                )
            )
        elif back.is_hidden:
            lines.append(voice.label("kit secret back", "Its back shows only what the enemy may know of it."))
        elif back.state:
            lines.append(voice.label("kit state back", "Turn it over to show this state: {state}.", state=back.state))
        layout = tuple(lines)
        if back.state and back.numbers != front.numbers:
            lines.append(voice.label("kit altered", "The numbers on the back already allow for that state."))
        if any(each.value == ALTERED for each in back.numbers):
            lines.append(voice.label("kit altered mark", "Where it has {mark}, see the rules.", mark=ALTERED))
        if lines and (layout not in found or len(lines) > len(found[layout].lines)):
            found[layout] = Sample(front, back, tuple(lines))
    return list(found.values())[:_MOST_SAMPLES]
