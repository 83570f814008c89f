"""Coverage-guided search for the corner cases of one action, by mutating openings (a position with a first move).

A deep case needs many things at once: the right piece, allowed to act, at just the right distance from another that
is one step from falling. A fresh position seldom has them all. So each opening is indexed by every feature of its
result, and a mutation starts from the openings of *one feature*, picked uniformly. Rare features then get as much
attention as common ones, and each new feature is a starting point for reaching the next.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from random import Random

from attrs import Factory, define, frozen

from ruledsl.model import types as ty
from ruledsl.testing.dice import extremes, load_dice
from ruledsl.testing.moves import Arguments, Mover, Tally
from ruledsl.testing.positions import Position
from ruledsl.testing.referee import Referee
from ruledsl.testing.runs import Plain
from ruledsl.testing.strategies import NoSuchPiece

_KEPT_PER_FEATURE = 6  # how many of the latest openings are kept for each feature
_MAX_PIECES = 9
_INVOLVED_WEIGHT = 2  # extra weight of the pieces involved, when choosing one to change or to measure from


@frozen
class _Opening:
    """`involved` are the pieces that appear in the action's arguments or in its result. `spaces` are those that its
    routes enter."""

    position: Position
    arguments: Arguments
    involved: tuple[str, ...]
    spaces: tuple[str, ...]


@define
class Corpus:
    """`_openings` is indexed by rule, value or event, and then by what that did. While `is_loaded`, dice show their
    extreme faces."""

    tally: Tally
    random: Random
    has_rolled: bool = False
    is_loaded: bool = False
    _openings: dict[str, dict[object, deque[_Opening]]] = Factory(dict)

    def record_opening(self, position: Position, arguments: Arguments, result: Plain) -> None:
        named = (*arguments, *(each for step in result["steps"] for each in (step.get("piece"), *_arguments(step))))
        involved = dict.fromkeys(each for each in _flat(named) if isinstance(each, str) and each in position.settings)
        spaces = tuple(space for step in result["steps"] if step["step"] == "route" for space in step["spaces"])
        opening = _Opening(position, arguments, tuple(involved), spaces)
        self.has_rolled |= any(step["step"] == "roll" for step in result["steps"])
        for name, detail in dict.fromkeys(_features(position, result)):
            self._openings.setdefault(name, {}).setdefault(detail, deque(maxlen=_KEPT_PER_FEATURE)).append(opening)

    def try_opening(self, position: Position, arguments: Arguments, *, legalise: bool = False) -> None:
        action = position.drawer.focus.action
        game = position.game(position.settings, self.random.getrandbits(32))
        mover = Mover(Referee(position.harness, game, self.tally.fired), position.drawer, self.tally)
        # Loaded dice can drive a correct loop past the resolver's limits.
        with suppress(NoSuchPiece), mover.recording_faults(position.steps, "rule-cascade" if self.is_loaded else None):
            arguments = mover.towards_legal(action, arguments) if legalise else arguments
            if self.is_loaded:
                load_dice(game, extremes(self.random))
            self.record_opening(position, arguments, mover.move(action, arguments))

    def vary(self) -> None:
        if not self._openings:
            return
        choice = self.random.choice
        opening = choice(choice(list(choice(list(self._openings.values())).values())))
        position, arguments = opening.position.copy(self.random.randrange), opening.arguments
        drawer = position.drawer
        for _ in range(_INVOLVED_WEIGHT):
            for id in opening.involved:
                for attribute, value in position.settings[id].items():
                    drawer.remember(attribute.type, value)
            for parameter, value in zip(drawer.focus.action.parameters, arguments, strict=True):
                drawer.remember(parameter.type, value)
            drawer.spaces += opening.spaces
        with suppress(NoSuchPiece):
            for _ in range(choice((1, 1, 2, 3))):
                arguments = _mutate(position, arguments, opening.involved)
        has_route = any(each.among for each in drawer.focus.action.parameters)  # most changes leave it impossible
        self.try_opening(position, arguments, legalise=drawer.one_in(2 if has_route else 6))


def _mutate(position: Position, arguments: Arguments, involved: tuple[str, ...]) -> Arguments:
    """Makes one mutation, either to the position in place or to the arguments. Returns the arguments."""
    drawer, kinds = position.drawer, position.harness.ruleset.kinds
    if position.changeable and drawer.one_in(4):
        position.alter_terrain()
        return arguments
    if position.start and drawer.one_in(5):
        position.alter_clock()
        return arguments
    focus, choice = drawer.focus, drawer.below(10)
    has_room = position.size < _MAX_PIECES
    if choice < 2 and arguments:
        at = drawer.below(len(arguments))
        type = focus.action.parameters[at].type
        options = kinds.concrete(type.kinds) if isinstance(type, ty.Piece) and has_room and drawer.one_in(3) else []
        value = (position.add(drawer.one_of(options)) if options else None) or drawer.value(type)
        return (*arguments[:at], value, *arguments[at + 1 :])
    if choice == 2 and focus.groups and has_room:
        position.add(drawer.one_of(kinds.concrete(drawer.one_of(focus.groups))))
    elif choice == 4 and involved and has_room:
        _add_linked_piece(position, drawer.one_of(involved))
    elif choice in (2, 3, 4) and (
        uninvolved := [id for id in position.settings if id not in (*involved, *_flat(arguments))]
    ):
        position.drop(drawer.one_of(uninvolved))
    elif slots := [
        (id, attribute)
        for id in (*position.settings, *involved * _INVOLVED_WEIGHT)
        if position.can_alter(id)
        for attribute in kinds[position.kinds[id]].attributes
        if attribute.name in focus.attributes
        for _ in range(_mutation_weight(attribute.type))
    ]:
        id, attribute = drawer.one_of(slots)
        position.alter(id, attribute, drawer.value(attribute.type))
    return arguments


def _add_linked_piece(position: Position, id: str) -> None:
    """Adds a piece that refers to `id`, or that `id` refers to. Rules reach most pieces through such links."""
    drawer, kinds = position.drawer, position.harness.ruleset.kinds
    links = [
        (kind, attribute, target.kinds)
        for kind in kinds
        for attribute in kind.attributes
        if not kind.abstract and attribute.name in drawer.focus.attributes
        if isinstance(target := ty.present(attribute.type), ty.Piece) and kinds.concrete(target.kinds)
        if kind.name == position.kinds[id] or kinds.is_a(position.kinds[id], target.kinds)
    ]
    if not links:
        return
    kind, attribute, targets = drawer.one_of(links)
    if kinds.is_a(position.kinds[id], targets):
        if holder := position.add(kind):
            position.alter(holder, attribute, id)
    elif referent := position.add(drawer.one_of(kinds.concrete(targets))):
        position.alter(id, attribute, referent)


def _mutation_weight(type: ty.Type) -> int:
    """How often to mutate an attribute of this type: roughly its number of significantly different values."""
    type = ty.present(type)
    if isinstance(type, ty.Enumeration):
        return min(1 + len(type.members) // 3, 5)
    return 5 if isinstance(type, ty.Point | ty.Space | ty.Shape) else 2 if isinstance(type, ty.Piece) else 1


def _flat(values: Iterable[object]) -> list[object]:
    """With each set replaced by its members."""
    return [each for own in values for each in (own if isinstance(own, tuple | list) else [own])]


def _arguments(step: Plain) -> Iterable[object]:
    given: Plain = step.get("args", {})
    return given.values()


def _features(position: Position, result: Plain) -> Iterator[tuple[str, object]]:
    """A result's coverage features, without the ids, places and large numbers that would make each opening unique."""

    def bucket(value: object) -> object:
        if isinstance(value, str):
            return position.kinds.get(value) or (None if any(letter.isdigit() for letter in value) else value)
        return min(value, 12) if isinstance(value, int) else None

    if position.start:
        yield position.start.step.scenario, result["status"]
    if result["status"] != "done":
        rules = {reason["rule"] for reason in result["reasons"]}
        yield "", min(rules) if len(rules) == 1 else None
        return
    for step in result["steps"]:
        match step["step"]:
            case "event":
                for name, each in step["args"].items():
                    yield step["event"], (name, position.kinds.get(str(each)))
                yield step["event"], None
            case "rule" | "create" | "remove" | "win" | "halt":
                yield step["rule"], step["step"]
            case "route":
                yield step["way"], (min(len(step["spaces"]), 4), *step["rules"])
            case "override":
                yield step["by"], step["rule"]
            case "change":
                yield step["rule"], (step["attribute"], bucket(step["to"]))
            case "value":
                yield step["value"], (bucket(step["result"]), *step["rules"], *map(bucket, _arguments(step)))
