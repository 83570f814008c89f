"""Numbers the positions that a game passes through, and puts the game back into any of them.

Positions that no rule and no question can tell apart get the same number. So an attribute that nothing reads is left
out, and so are whole turns if nothing reads the turn number. Otherwise no round would ever return to a position.
A space or an edge that rules change counts as a piece does. Every change goes through the game's own `_store`, which
drops the routes and other results that it has kept.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from operator import itemgetter
from typing import Any, NamedTuple

from attrs import frozen

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.builtins import BUILT_INS
from ruledsl.model.ruleset import Cost, Ruleset, Track
from ruledsl.model.walk import walk
from ruledsl.testing.harness import Game

Position = int
Piece = Any
_TABLES = ("_state", "_timers", "_uses", "_created")


@frozen
class Relevance:
    """`attributes` is None if all of them count. Unless it `counts_turns`, they are all alike."""

    attributes: frozenset[str] | None
    counts_turns: bool


def relevance(ruleset: Ruleset, asked: Iterable[ex.Expression], *, everything: bool) -> Relevance:
    """With `everything`, each change is an outcome in itself."""
    read: set[str] = set()
    counts_turns = any(each.length for each in ruleset.scenarios)
    declared = (ruleset.values, ruleset.tables, ruleset.facts, ruleset.events, ruleset.tracks)
    for node in walk([*asked, ruleset.clock, *(each for some in declared for each in some.values())]):
        match node:
            case ex.Read(attribute=attribute) | Cost(purse=attribute) | Track(counter=attribute):
                read.add(attribute.name)
            case st.Change() if node.duration or isinstance(ty.present(node.attribute.type), ty.Piece):
                read.add(node.attribute.name)  # a timer reads it, or a removal
            case ex.Apply():
                counts_turns |= "turn" in BUILT_INS[node.function].reads
    read.update(each.name for each in ruleset.attributes if isinstance(ty.present(each.type), ty.Piece | ty.Space))
    return Relevance(None if everything else frozenset(read), counts_turns)


class _Original(NamedTuple):
    """A piece or a site as it was at the start, or when created. `values` are those of the `slots` that count."""

    whole: dict[str, object]
    slots: tuple[str, ...]
    read: Callable[[dict[str, object]], tuple[object, ...]]
    values: tuple[object, ...]


class _Difference(NamedTuple):
    changed: tuple[tuple[Piece, tuple[object, ...]], ...]
    created: tuple[Piece, ...]
    removed: tuple[Piece, ...]
    tables: tuple[frozenset[tuple[object, object]], ...]


class Positions:
    """The start is position 0. After anything changes the game, `capture` must be called before `load`."""

    def __init__(self, game: Game, relevant: Relevance) -> None:
        self._game, self._relevant = game, relevant
        self._first = list(game.pieces.values())
        self._originals: dict[Piece, _Original] = {}
        self._created: tuple[Piece, ...] = ()
        self._tables = [getattr(game, name) for name in _TABLES if hasattr(game, name)]
        self._first_tick: int = max(game._state["tick"], game._SCHEDULE.set_up_ticks)
        self._known: list[_Difference] = []
        self._numbers: dict[_Difference, Position] = {}
        self._sites: list[Piece] = game._sites()
        for piece in (*self._first, *self._sites):
            self._snapshot(piece)
        self.size = len(self._first)
        self.current = self.capture()

    def _snapshot(self, piece: Piece) -> None:
        counted: Collection[str] | None = self._relevant.attributes
        own = (slot for slot, field in piece._fields.items() if counted is None or field.name in counted)
        slots = ("id", "id", *own)
        read = itemgetter(*slots)  # the id is there twice so that this always gives a tuple
        self._originals[piece] = _Original(dict(vars(piece)), slots, read, read(vars(piece)))

    def add_site(self, site: Piece) -> None:
        """Registers a space or an edge that a rule is about to change."""
        if site not in self._originals:
            self._sites.append(site)
            self._snapshot(site)

    def add_created(self, piece: Piece) -> None:
        """Registers a piece that a rule has just created."""
        self._created += (piece,)
        if piece not in self._originals:
            self._snapshot(piece)

    def drop_created(self) -> None:
        """Forgets the pieces created by an action that the resolver has rolled back."""
        self._created = self._known[self.current].created

    def capture(self) -> Position:
        changed, removed = [], []
        for piece in (*self._first, *self._created, *self._sites):
            now, original = vars(piece), self._originals[piece]
            if now != original.whole:
                if now["_game"] is None:
                    removed.append(piece)
                if (values := original.read(now)) != original.values:
                    changed.append((piece, values))
        tables = tuple([frozenset(table.items()) for table in self._tables])
        found = _Difference(tuple(changed), self._created, tuple(removed), tables)
        self.current = self._numbers.setdefault(found, len(self._known))
        if self.current == len(self._known):
            self._known.append(found)
        return self.current

    def load(self, position: Position) -> None:
        if position == self.current:
            return
        game, old, new = self._game, self._known[self.current], self._known[position]
        for piece in old.removed:
            game._enter(piece)
        for piece, _ in old.changed:
            self._fill(piece, self._originals[piece].values)
        for piece in old.created:
            game._leave(piece)
            piece.__dict__["_order"] = 0
        for piece in new.created:
            game._enter(piece)
        for piece, values in new.changed:
            self._fill(piece, values)
        for piece in new.removed:
            game._leave(piece)
        if old.tables != new.tables:
            for table, items in zip(self._tables, new.tables, strict=True):
                table.clear()
                table.update(items)
        self.current, self._created = position, new.created

    def _fill(self, piece: Piece, values: tuple[object, ...]) -> None:
        now = vars(piece)
        for slot, value in zip(self._originals[piece].slots, values, strict=True):
            if now[slot] is not value:
                self._game._store(piece, slot, value)

    def removed(self) -> tuple[Piece, ...]:
        return self._known[self.current].removed

    def normalise_time(self) -> None:
        """Between actions, drops the uses that no longer count, and sets the clock back by whole turns."""
        game, cycle = self._game, self._game._SCHEDULE.turn_ticks
        now = game._state["tick"]
        back = 0 if self._relevant.counts_turns else max(now - self._first_tick, 0) // cycle * cycle
        for key, ends in list(getattr(game, "_uses", {}).items()):
            if running := tuple(end and end - back for end in ends if end > now or not end):
                game._uses[key] = running
            else:
                del game._uses[key]
        if back:
            game._state["tick"] -= back
            if "acted" in game._state:
                game._state["acted"] = max(game._state["acted"] - back, -1)
            for key, (start, batches) in list(getattr(game, "_timers", {}).items()):
                game._timers[key] = start, tuple(_earlier(batch, back) for batch in batches)


def _earlier(changes: Iterable[Any], ticks: int) -> tuple[Any, ...]:
    return tuple(change._replace(until=change.until and change.until - ticks) for change in changes)
