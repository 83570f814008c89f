"""What a piece of a ruleset may read, write, ask and raise, followed through the names that it uses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from attrs import Factory, define

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model.cases import Advance, Case
from ruledsl.model.ruleset import Event, Ruleset, Table, Track, Value
from ruledsl.model.types import Number, Piece
from ruledsl.model.walk import walk

_PIECES = "which pieces are in play"


@define
class Footprint:
    """Attributes go by name. A write is noted with its manner: two writes of one manner commute."""

    reads: set[str] = Factory(set)
    writes: set[tuple[str, object]] = Factory(set)
    raises: set[str] = Factory(set)
    asks: bool = False
    rolls: bool = False

    def absorb(self, other: Footprint) -> None:
        self.reads |= other.reads
        self.writes |= other.writes
        self.raises |= other.raises
        self.asks |= other.asks
        self.rolls |= other.rolls

    def disturbs(self, other: Footprint) -> bool:
        return any(
            name in other.reads or any(name == theirs and manner != way for theirs, way in other.writes)
            for name, manner in self.writes
        )


@define
class Footprints:
    values: Mapping[str, Value]
    tables: Mapping[str, Table]
    events: Mapping[str, Event]
    tracks: Mapping[str, Track]
    _declared: dict[str, Footprint] = Factory(dict)

    @classmethod
    def within(cls, ruleset: Ruleset) -> Footprints:
        return cls(ruleset.values, ruleset.tables, ruleset.events, ruleset.tracks)

    def of(self, root: object) -> Footprint:
        """Events may loop, so they are followed with a work list. Values cannot."""
        total = self._direct(root)
        pending, seen = list(total.raises), set(total.raises)
        while pending:
            total.absorb(own := self._named(pending.pop()))
            pending += own.raises - seen
            seen |= own.raises
        return total

    def forget(self) -> None:
        """Drops what was worked out, since declarations have changed."""
        self._declared.clear()

    def _named(self, name: str) -> Footprint:
        if name not in self._declared:
            event = self.events.get(name)
            held = (event.body, event.reactions) if event else self.values.get(name) or self.tables.get(name)
            self._declared[name] = self._direct(held)
        return self._declared[name]

    def _direct(self, root: object) -> Footprint:
        found = Footprint()
        for node in walk(root):
            match node:
                case ex.Read():
                    found.reads.add(node.attribute.name)
                case ex.Consult(source="fact"):
                    found.asks = True
                case ex.Consult():
                    found.absorb(self._named(node.name))
                case ex.Query(variable=ex.Variable(type=Piece())) | ex.Apply(function="in play"):
                    found.reads.add(_PIECES)
                case ex.Roll() | ex.Handle():
                    found.rolls = True
                case st.Raise():
                    found.raises.add(node.event)
                case st.Change():
                    found.writes.add((node.attribute.name, _manner(node)))
                case st.Create():
                    found.writes.add((_PIECES, object()))
                case st.Remove():
                    found.writes.add((_PIECES, "remove"))
                    found.writes.update((name, "remove") for name in self._references())
                case Case(outcome=Advance()) if track := self.tracks.get(node.rule):
                    found.writes.add((track.counter.name, "advance"))
                    found.absorb(self._direct(track.steps))
        return found

    def _references(self) -> Iterator[str]:
        """Removing a piece clears the references to it, so it counts as writing each that is read anywhere."""
        for node in walk([*self.values.values(), *self.events.values(), *self.tracks.values()]):
            if isinstance(node, ex.Read) and isinstance(getattr(node.attribute.type, "inner", None), Piece):
                yield node.attribute.name


def _manner(change: st.Change) -> object:
    constant = change.value if isinstance(change.value, ex.Constant) else None
    if change.operation in ("set", "worsen"):
        return (change.operation, constant, change.duration) if constant else object()
    if constant and isinstance(constant.type, Number) and not isinstance(constant.value, str | tuple | None):
        return "add" if (constant.value >= 0) == (change.operation == "add") else "subtract"
    return change.operation
