"""Runs an action symbolically. A change is kept with the path that leads to it, so branches need no merging."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import assert_never

import z3
from attrs import Factory, define, evolve

from ruledsl.analysis.check import changes
from ruledsl.analysis.check.expressions import evaluate, select, substituting
from ruledsl.analysis.check.invariants import any_round, pass_over
from ruledsl.analysis.check.refusals import refused
from ruledsl.analysis.check.run import Hazard, Place, Run, Write, looping, one
from ruledsl.analysis.check.values import Weighing
from ruledsl.analysis.check.world import (
    TRUE,
    One,
    Term,
    Terms,
    Value,
    every,
    some,
    unpack,
)
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.cases import Advance, Case, React
from ruledsl.model.footprint import Footprint
from ruledsl.model.ruleset import END_PHASE, END_TURN, Event, Track
from ruledsl.model.walk import walk


def anything(run: Run, type: ty.Type) -> Value:
    """A value that a player could put in."""
    terms = run.world.fresh(type)
    run.world.assume(terms, (), run.world.fits(type, terms, in_play=True))
    return unpack(type, terms)


def with_ranges(run: Run, place: Place, cases: Sequence[Case]) -> Place:
    """`place` with some one thing for the variable of each ranging ban."""
    for variable in dict.fromkeys(case.each for case in cases if case.each):
        place = place.bind(variable, One(run.world.symbols(variable.type)()))
    return place


@define
class Taker:
    """`summary` gives the hazards that are left of an event, or None if it is to be followed. `chain` is the events
    under way, and `passed_over` those that were not followed."""

    run: Run
    summary: Callable[[str], Sequence[Hazard] | None]
    chain: list[str] = Factory(list)
    passed_over: list[str] = Factory(list)

    def take(self, action: Event, arguments: Sequence[Value]) -> Term:
        """Gives the condition for the action not to be refused."""
        place = Place(action.name).enter(action.name, (each.variable for each in action.parameters), arguments)
        place = place.given(z3.Not(refused(self.run, place, action)))
        if action.name in (END_PHASE, END_TURN):
            self._end_phase(place)
            return place.path
        for cost, amount in [(cost, evaluate(self.run, place, cost.amount)) for cost in action.costs]:
            payer = evaluate(self.run, place, cost.payer)
            changes.change(self.run, place, payer, cost.purse, "add" if cost.remaining else "subtract", amount)
        self.happen(place, action, arguments)
        return place.path

    def _end_phase(self, place: Place) -> None:
        run, ruleset = self.run, self.run.world.ruleset
        refused(run, place, ruleset.events[END_TURN])
        for action in ruleset.actions:
            if action.duties:
                tried = place.enter(
                    action.name,
                    (each.variable for each in action.parameters),
                    (anything(run, each.type) for each in action.parameters),
                )
                for index in range(len(action.duties)):
                    Weighing(run, tried, action.duties).holds(index)

        def moments(edge: str) -> list[tuple[str, Term]]:
            phases, following = ruleset.clock.phases, run.tick + (edge == "ends")
            named = [(phase, run.tick % len(phases) == index) for index, phase in enumerate(phases)]
            periods = [
                (period, following % ruleset.clock.ticks(period) == 0) for period in ("phase", "side's turn", "turn")
            ]
            found = [(f"{stage} {edge}", is_now) for stage, is_now in (*named, *periods)]
            return found if edge == "ends" else found[::-1]

        for edge in ("ends", "starts"):
            if edge == "starts":
                changes.tick(run, place)
            for name, is_now in moments(edge):
                if name in ruleset.events:
                    self.happen(place.given(is_now), ruleset.events[name], ())

    def _raise(self, place: Place, event: Event, arguments: Sequence[Value]) -> None:
        run = self.run
        if event.name in self.chain:
            run.risk(looping(event.name), _if_raised(place, event, arguments), TRUE)
            run.forget_changes(place, run.footprints.of((event.body, event.reactions)))
        elif (left := self.summary(event.name)) is None:
            self.happen(place, event, arguments)
        else:
            self.passed_over.append(event.name)
            place = _if_raised(place, event, arguments)
            for hazard in left:
                if hazard.kind != "property" and not run.world.is_exact:
                    run.risk(hazard, place, TRUE)
            pass_over(run, place, run.footprints.of((event.body, event.reactions)), left)

    def happen(self, place: Place, event: Event, arguments: Sequence[Value]) -> None:
        run, place = self.run, _if_raised(place, event, arguments)
        variables = [each.variable for each in event.parameters]
        footprint = run.footprints.of((event.body, event.reactions))
        loops = not run.world.is_exact and event.name in footprint.raises
        if loops:  # one pass must stand for every later one
            run.forget_changes(place, footprint)
            arguments = [unpack(each.type, run.world.fresh(each.type)) for each in variables]
        self.chain.append(event.name)
        place = place.enter(event.name, variables, arguments)
        self._block(place, event.body)
        weighing = Weighing(run, place, event.reactions)
        holds = {
            at: weighing.holds(at)
            for at, case in enumerate(event.reactions)
            if isinstance(case.outcome, React | Advance)
        }
        for pair in event.clashes:
            rules = tuple(event.reactions[at].rule for at in pair)
            run.risk(
                Hazard("conflict", rules, f"both react to `{event.name}`, in no stated order"),
                place,
                every(*map(holds.get, pair)),
            )
        for at, is_active in holds.items():
            case = event.reactions[at]
            inner = evolve(place, rule=case.rule).given(is_active)
            if isinstance(case.outcome, React):
                self._block(inner, case.outcome.body)
            else:
                self._advance(inner, run.world.ruleset.tracks[case.rule], *map(one, arguments))
        self.chain.pop()
        if loops:  # that pass may not have been the first, which is the one that ends last
            run.forget_changes(place, footprint)

    def _advance(self, place: Place, track: Track, piece: One, count: One) -> None:
        run, footprint = self.run, self.run.footprints.of(track.steps)
        is_plain = run.frozen is None and all(name != track.counter.name for name, _ in footprint.writes)
        if is_plain or run.world.is_exact:
            (old,) = run.read(track.counter, piece.term)
            for at, body in track.steps:
                inner = place.given(old < at, old + count.term >= at, run.is_still_there()(piece.term))
                changes.change(run, inner, piece, track.counter, "set", One((z3.IntVal(at),)))
                self._block(inner, body)
            changes.change(run, place, piece, track.counter, "set", One((old + count.term,)))
            return
        # The steps move the counter themselves, or wait until simultaneous changes have landed. Any may then run.
        frozen, writes, run.frozen = run.frozen, dict(run.writes), None
        if frozen is not None:
            run.forget_everything(place)
        footprint.writes.add((track.counter.name, None))
        for _, body in track.steps:
            run.forget_changes(place, footprint)
            self._block(place, body)
        run.forget_changes(place, footprint)
        if frozen is not None:
            run.frozen, run.writes = frozen, writes

    def _block(self, place: Place, body: st.Body) -> None:
        for node in body:
            place = self._step(place, node) or place

    def _step(self, place: Place, node: st.Statement) -> Place | None:
        """The place for the next step, if this one names something."""
        run = self.run
        run.world.spend()
        match node:
            case st.Change():
                subject, value = evaluate(run, place, node.subject), evaluate(run, place, node.value)
                # One that is for no time at all does nothing.
                inner = place.given(run.test(place, node.duration.count) > 0) if node.duration else place
                changes.change(run, inner, subject, node.attribute, node.operation, value)
            case st.Raise():
                arguments = [evaluate(run, place, each) for each in node.arguments]
                self._raise(place, run.world.ruleset.events[node.event], arguments)
            case st.Let():
                return place.bind(node.variable, evaluate(run, place, node.value))
            case st.If():
                is_so = run.test(place, node.condition)
                self._block(place.given(is_so), node.then)
                self._block(place.given(z3.Not(is_so)), node.otherwise)
            case st.ForEach() if _has_separate_rounds(run, node):
                self._with_all(place, node)
            case st.ForEach() | st.Pick():
                self._with_one(place, node)
            case st.Repeat():
                place = place.given(run.test(place, node.times) > 0)
                with any_round(run, place, node.body):
                    self._block(place.given(z3.Not(run.test(place, node.until)) if node.until else TRUE), node.body)
            case st.Simultaneously():
                outer, run.frozen = run.frozen, dict(run.writes) if run.frozen is None else run.frozen
                self._block(place, node.body)
                run.frozen = outer
                run.forget_changes(place, _landing_otherwise(run.footprints.of(node.body)))
            case st.Choose():
                self._choose(place, node)
            case st.Create():
                return changes.create(run, place, node)
            case st.Remove():
                changes.remove(run, place, evaluate(run, place, node.subject))
            case st.Win():
                pass
            case _:
                assert_never(node)
        return None

    def _with_all(self, place: Place, node: st.ForEach) -> None:
        """Runs the body for one unnamed piece, and then lets what it writes hold for any piece in that one's stead."""
        run, earlier = self.run, dict(self.run.writes)
        group, item = select(run, place, node.query), run.world.symbols(node.query.variable.type)()
        inner = evolve(place, bound=(*place.bound, *item)).given(group.has(item))
        self._block(inner.bind(node.query.variable, One(item)), node.body)

        def for_any(write: Write, piece: Term, old: Terms) -> tuple[Term, Terms]:
            test, new = write(piece, old)
            test, *parts = (substituting(run, item, term)((piece,)) for term in (test, *new))
            return test, tuple(parts)

        for key, writes in run.writes.items():
            kept = earlier.get(key, ())
            run.writes[key] = (*kept, *(partial(for_any, write) for write in writes[len(kept) :]))

    def _with_one(self, place: Place, node: st.ForEach | st.Pick) -> None:
        """A loop runs once, for any one of its things, from any state that earlier rounds could leave."""
        run, type = self.run, node.query.variable.type
        group, item = select(run, place, node.query), run.world.symbols(type)()
        other, _ = run.variable(place, type)
        has_any = z3.Exists(list(other), group.has(other))
        run.world.assume(item, (), z3.Implies(has_any, group.has(item)))
        inner = place.given(group.has(item)).bind(node.query.variable, One(item))
        if isinstance(node, st.Pick):
            run.choices += [(inner.path, type, item)] if node.chooser else []
            self._block(inner, node.body)
            self._block(place.given(z3.Not(has_any)), node.otherwise)
        else:
            with any_round(run, inner, node.body):
                has_turn = run.is_still_there()(item[0]) if isinstance(type, ty.Piece) else TRUE
                self._block(inner.given(has_turn), node.body)

    def _choose(self, place: Place, node: st.Choose) -> None:
        options = ty.Enumeration("answer", tuple(option.name for option in node.options))
        (choice,) = self.run.world.fresh(options)
        is_open = [self.run.test(place, option.condition) for option in node.options]
        taken = [every(choice == index, test) for index, test in enumerate(is_open)]
        self.run.world.assume((choice,), (), z3.Implies(some(*is_open), some(*taken)))
        self.run.choices.append((place.path, options, (choice,)))
        for option, is_taken in zip(node.options, taken, strict=True):
            self._block(place.given(is_taken), option.body)


def _landing_otherwise(footprint: Footprint) -> Footprint:
    """The changes that may come out differently when they land together than one after another. Fixed settings come
    out the same, or else they conflict. A number is only stopped at its ends after the sum, and other steps wait."""
    is_settings = all(isinstance(manner, tuple) for _, manner in footprint.writes)
    return Footprint() if is_settings else footprint


def _has_separate_rounds(run: Run, loop: st.ForEach) -> bool:
    """Whether each round only changes its own piece, and reads nothing that any round changes."""
    piece, footprint = loop.query.variable, run.footprints.of(loop.body)
    steps = (each for each in walk(loop.body) if isinstance(each, st.Statement) and not isinstance(each, st.If))
    return (
        isinstance(piece.type, ty.Piece)
        and all(isinstance(each, st.Change) and each.subject == piece for each in steps)
        and footprint.reads.isdisjoint(name for name, _ in footprint.writes)
    )


def _if_raised(place: Place, event: Event, arguments: Sequence[Value]) -> Place:
    return place.given(one(arguments[1]).term >= 1) if event.advances else place
