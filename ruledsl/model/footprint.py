"""Effect analysis: what a part of a ruleset may read, write, ask and raise, through all the names that it uses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import assert_never

from attrs import Factory, define

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model.builtins import BUILT_INS, State
from ruledsl.model.constants import fold, number_of
from ruledsl.model.nodes import is_node
from ruledsl.model.ruleset import Event, Fact, Ruleset, Table, Track, Value
from ruledsl.model.types import Number, Piece, Pool, present
from ruledsl.model.walk import walk

_PIECES = "which pieces are in play"
_WINNERS = "who has won"
_ROUTE = "whether a route goes on"
ENDING = "which stages end"


@define
class Footprint:
    """Attributes go by name. A write is noted with its manner: two writes of one manner commute, and one
    with the manner None commutes with none.
    """

    reads: set[str] = Factory(set)
    writes: set[tuple[str, object]] = Factory(set)
    raises: set[str] = Factory(set)
    asks: bool = False
    rolls: bool = False

    def merge(self, other: Footprint) -> None:
        self.reads |= other.reads
        self.writes |= other.writes
        self.raises |= other.raises
        self.asks |= other.asks
        self.rolls |= other.rolls

    def conflicts_with(self, other: Footprint) -> bool:
        return any(name in self.reads for name, _ in other.writes) or any(
            name in other.reads
            or any(
                name == theirs and (manner is None or manner != their_manner) for theirs, their_manner in other.writes
            )
            for name, manner in self.writes
        )


def _location(state: State) -> str | None:
    """The name of `state` among reads and writes, or None if no statement can write it."""
    match state:
        case "pieces":
            return _PIECES
        case "winners":
            return _WINNERS
        case "clock" | "turn" | "past":
            return None
    assert_never(state)


@define
class Footprints:
    values: Mapping[str, Value]
    tables: Mapping[str, Table]
    events: Mapping[str, Event]
    tracks: Mapping[str, Track]
    facts: Mapping[str, Fact]
    _declared: dict[str, Footprint] = Factory(dict)

    @classmethod
    def within(cls, ruleset: Ruleset) -> Footprints:
        return cls(ruleset.values, ruleset.tables, ruleset.events, ruleset.tracks, ruleset.facts)

    def of(self, root: object) -> Footprint:
        """Events may loop, so they are followed with a work list. Values cannot."""
        total = self._direct(root)
        pending, seen = list(total.raises), set(total.raises)
        while pending:
            total.merge(own := self._named(pending.pop()))
            pending += own.raises - seen
            seen |= own.raises
        return total

    def forget(self) -> None:
        """Clears the cache, since declarations have changed."""
        self._declared.clear()

    def _named(self, name: str) -> Footprint:
        if name not in self._declared:
            event = self.events.get(name)
            consulted = self.values.get(name) or self.tables.get(name) or self.facts.get(name)
            held = (event.body, event.reactions) if event else consulted
            self._declared[name] = self._direct(held)
        return self._declared[name]

    def _of_way(self, name: str) -> Footprint:
        """What a search for routes reads. It raises no event."""
        if (key := f"{name} (way)") not in self._declared:
            self._declared[key] = self._direct(self.events[name].step_rules(self.values))
        return self._declared[key]

    def _of_terms(self, action: Event) -> Footprint:
        """What it takes to weigh an action and to pay for it."""
        found = self._direct((action.bans, action.limits, action.costs))
        paid = [*(cost.purse.name for cost in action.costs), *[f"the uses of {action.name}"] * bool(action.limits)]
        found.reads.update(paid)
        found.writes.update((name, None) for name in paid)
        return found

    def _direct(self, root: object) -> Footprint:
        found = Footprint()
        named: dict[ex.Expression, bool] = {}
        for node in filter(is_node, walk(root)):
            match node:
                case ex.Read():
                    found.reads.add(node.attribute.name)
                case ex.Consult(source="fact"):
                    found.merge(self._named(node.name))
                    found.asks = True
                case ex.Consult():
                    found.merge(self._named(node.name))
                case ex.Routes():
                    found.merge(self._of_way(node.way))
                case ex.Query(variable=ex.Variable(type=Piece())):
                    found.reads.add(_PIECES)
                case ex.Apply():
                    found.reads.update(filter(None, map(_location, BUILT_INS[node.function].reads)))
                case st.Win():
                    found.writes.add((_WINNERS, "add"))
                case st.Let():
                    named[node.variable] = self._never_negative(node.value, named)
                case ex.Roll() | ex.Handle():
                    found.rolls = True
                case st.Raise():
                    found.raises.add(node.event)
                case st.Offer():
                    found.raises.add(node.action)
                    if action := self.events.get(node.action):
                        found.merge(self._of_terms(action))
                case st.End():
                    found.writes.add((ENDING, "add"))
                case st.Follow():
                    found.raises.add(node.way)
                    found.reads.update((_PIECES, _ROUTE))
                case st.Halt():
                    found.writes.add((_ROUTE, "stop"))
                case st.Change():
                    found.writes.add((node.attribute.name, self._manner(node, named)))
                case st.Create():
                    found.writes.add((_PIECES, None))
                case st.Remove():
                    found.writes.add((_PIECES, "remove"))
                    found.writes.update((name, "remove") for name in self._references())
                case cs.Case():
                    self._add_outcome(node, found)
                case ex.Constant() | ex.Variable() | ex.Narrow() | ex.Require() | ex.Fit() | ex.ByKind() | ex.Round():
                    pass
                case ex.Arithmetic() | ex.Compare() | ex.Present() | ex.Contains() | ex.Not() | ex.Logic():
                    pass
                case ex.Query() | ex.Quantified() | ex.Collect() | ex.CountDice() | ex.Landmark():
                    pass
                case st.If() | st.ForEach() | st.Repeat() | st.Simultaneously() | st.Choose() | st.Pick():
                    pass
                case st.Tally() | st.Shuffle():
                    pass
                case _:
                    assert_never(node)
        return found

    def _add_outcome(self, case: cs.Case, found: Footprint) -> None:
        match case.outcome:
            case cs.Advance():
                if track := self.tracks.get(case.rule):
                    found.writes.add((track.counter.name, "advance"))
                    found.merge(self._direct(track.steps))
            case cs.Forbid() | cs.Allow() | cs.Stop() | cs.Must() | cs.Hide() | cs.Cancel() | cs.Adjust() | cs.React():
                pass
            case _:
                assert_never(case.outcome)

    def _references(self) -> Iterator[str]:
        """Removing a piece clears the references to it, so it counts as writing each that is read anywhere."""
        for node in walk([*self.values.values(), *self.events.values(), *self.tracks.values()]):
            if isinstance(node, ex.Read) and isinstance(getattr(node.attribute.type, "inner", None), Piece):
                yield node.attribute.name

    def _manner(self, change: st.Change, named: Mapping[ex.Expression, bool]) -> object:
        """Changes to a number that is clamped commute only if they all go the same way."""
        type, fixed = change.attribute.type, fold(change.value, self.values)
        if change.operation in ("set", "worsen"):
            return (change.operation, fixed, change.duration) if fixed else None
        if isinstance(type, Number) and type.low is None and type.high is None:
            return "add"
        if (number := number_of(fixed)) is not None and number < 0:
            return "subtract" if change.operation == "add" else "add"
        return change.operation if not isinstance(type, Number) or self._never_negative(change.value, named) else None

    def _never_negative(self, amount: ex.Expression, named: Mapping[ex.Expression, bool]) -> bool:
        """`named` has the answer for each result that a `let` or `roll` has named."""
        if (number := number_of(fold(amount, self.values))) is not None:
            return number >= 0
        match amount:
            case ex.CountDice():
                return True
            case ex.Apply() if when := BUILT_INS[amount.function].non_negative:
                arguments = (self._never_negative(each, named) for each in amount.arguments)
                return when == "always" or (any if when == "if any argument is" else all)(arguments)
            case ex.Arithmetic(operator="+" | "*" | "/"):
                return self._never_negative(amount.left, named) and self._never_negative(amount.right, named)
            case ex.Round() | ex.Require():
                return self._never_negative(amount.subject, named)
            case ex.Variable() if amount in named:
                return named[amount]
        type = amount.type.die.face if isinstance(amount.type, Pool) else present(amount.type)
        return isinstance(type, Number) and type.low is not None and type.low >= 0
