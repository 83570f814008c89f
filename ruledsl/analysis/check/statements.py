"""Runs an action symbolically. Each write is guarded by its path condition, so branches need no merging."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import assert_never

import z3
from attrs import Factory, define, evolve

from ruledsl.analysis.check import changes, routes
from ruledsl.analysis.check.expressions import evaluate, select
from ruledsl.analysis.check.invariants import any_iteration, apply_summary
from ruledsl.analysis.check.refusals import clock_refused, refused
from ruledsl.analysis.check.run import Frame, Hazard, Result, Run, Write, looping, many, one, substituting
from ruledsl.analysis.check.terms import PIECE, TRUE, Course, One, Term, Terms, Value, either, every, pack, some, unpack
from ruledsl.analysis.check.values import CaseEvaluator
from ruledsl.analysis.check.walks import Walk
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.cases import Advance, Case, React
from ruledsl.model.clock import GAME_STARTS
from ruledsl.model.footprint import Footprint
from ruledsl.model.ruleset import END_PHASE, END_TURN, Event, Track
from ruledsl.model.walk import find, walk


def fresh_input(run: Run, type: ty.Type) -> Value:
    """An arbitrary value that a player could give as an argument."""
    terms = run.world.fresh(type)
    run.world.assume(terms, (), run.world.fits(type, terms, in_play=True))
    return unpack(type, terms)


def with_ranges(run: Run, frame: Frame, cases: Sequence[Case]) -> Frame:
    """`frame` with an arbitrary value for the variable of each ban that has a `for each`."""
    for variable in dict.fromkeys(case.each for case in cases if case.each):
        frame = frame.bind(variable, One(run.world.symbols(variable.type)()))
    return frame


@define
class Executor:
    """`summary` gives the hazards of an event that are not ruled out, or None if it is to be inlined. `chain` is
    the stack of running events, and `summarised` those for which a summary was used."""

    run: Run
    summary: Callable[[str], Sequence[Hazard] | None]
    chain: list[str] = Factory(list)
    summarised: list[str] = Factory(list)

    def run_action(self, action: Event, arguments: Sequence[Value]) -> tuple[Term, Term]:
        """Gives the condition for the action not to be refused, and for the run to have followed it to its end."""
        run, frame = self.run, Frame(action.name).enter(action.name, action.parameters, arguments)
        walk = Walk(run, partial(self.run_event, arguments=()))
        if action.is_moment and action.name == GAME_STARTS:
            return TRUE, walk.start_game()
        if action.name in (END_PHASE, END_TURN):
            frame = frame.given(z3.Not(clock_refused(run, frame)))
            self._weigh_duties(frame)
            return frame.path, walk.end_phase(frame)
        frame = frame.given(z3.Not(refused(run, frame, action)))
        self._pay(frame, action)
        self.run_event(frame, action, arguments)
        if run.time.ending is None:
            return frame.path, frame.path
        return frame.path, walk.end_phase(frame, every(run.time.is_any_ending(), z3.Not(run.is_over)))

    def _pay(self, frame: Frame, action: Event) -> None:
        for cost, amount in [(cost, evaluate(self.run, frame, cost.amount)) for cost in action.costs]:
            payer = evaluate(self.run, frame, cost.payer)
            changes.change(self.run, frame, payer, cost.purse, "add" if cost.remaining else "subtract", amount)

    def _weigh_duties(self, frame: Frame) -> None:
        for action in self.run.world.ruleset.actions:
            if action.duties:
                arguments = [fresh_input(self.run, each.type) for each in action.parameters]
                tried = frame.enter(action.name, action.parameters, arguments)
                for index in range(len(action.duties)):
                    CaseEvaluator(self.run, tried, action.duties).holds(index)

    def _offer(self, frame: Frame, node: st.Offer) -> None:
        run, action = self.run, self.run.world.ruleset.events[node.action]
        arguments, is_there = [evaluate(run, frame, each) for each in node.arguments], run.still_in_play()
        given = zip(action.parameters, arguments, strict=True)
        frame = frame.given(*(is_there(one(value).term) for each, value in given if isinstance(each.type, ty.Piece)))
        inner = frame.enter(action.name, action.parameters, arguments)
        is_allowed = z3.Not(refused(run, inner, action, is_reaction=True))
        evaluate(run, frame.given(is_allowed), node.chooser)
        options = ty.Enumeration("answer", (action.name, st.PASS))
        (choice,) = run.world.fresh(options)
        run.choices.append((every(frame.path, is_allowed), options, (choice,)))
        inner = inner.given(is_allowed, choice == 0)
        self._pay(inner, action)
        self._raise(inner, action, arguments)

    def _raise(self, frame: Frame, event: Event, arguments: Sequence[Value]) -> Result | None:
        """Gives its result, if it has one and is inlined."""
        run = self.run
        if event.name in self.chain:
            run.add_hazard(looping(event.name), _when_raised(frame, event, arguments), TRUE)
            run.havoc_writes(frame, run.footprints.of((event.body, event.reactions)))
        elif (left := self.summary(event.name)) is None:
            return self.run_event(frame, event, arguments)
        else:
            self.summarised.append(event.name)
            frame = _when_raised(frame, event, arguments)
            for hazard in left:
                if hazard.kind != "property" and not run.world.is_exact:
                    run.add_hazard(hazard, frame, TRUE)
            apply_summary(run, frame, run.footprints.of((event.body, event.reactions)), left)
        return None

    def run_event(self, frame: Frame, event: Event, arguments: Sequence[Value]) -> Result | None:
        run, frame = self.run, _when_raised(frame, event, arguments)
        footprint = run.footprints.of((event.body, event.reactions))
        loops = not run.world.is_exact and event.name in footprint.raises
        if loops:  # one pass must also model every recursive one
            run.havoc_writes(frame, footprint)
            arguments = [unpack(each.type, run.world.fresh(each.type)) for each in event.parameters]
        if event.is_way:
            frame = frame.given(routes.is_step(run, *(one(each).parts for each in arguments[-2:])))
        self.chain.append(event.name)
        frame = frame.enter(event.name, event.parameters, arguments)
        result = Result(event.result.variable, run.test(frame, event.result.default)) if event.result else None
        self._block(evolve(frame, result=result), event.body)
        acting = [at for at, case in enumerate(event.reactions) if isinstance(case.outcome, React | Advance)]
        for at, case in enumerate(event.reactions):  # a scenario's forces arrive before other conditions are read
            if run.world.ruleset.scenario(case.rule) and isinstance(case.outcome, React):
                arrives = CaseEvaluator(run, frame, event.reactions).holds(at)
                self._block(evolve(frame, rule=case.rule).given(arrives), case.outcome.body)
                acting.remove(at)
        evaluator = CaseEvaluator(run, frame, event.reactions)
        holds = {at: evaluator.holds(at) for at in acting}
        for pair in event.clashes:
            rules = tuple(event.reactions[at].rule for at in pair)
            run.add_hazard(
                Hazard("conflict", rules, f"both react to `{event.name}`, in no stated order"),
                frame,
                every(*map(holds.get, pair)),
            )
        for at, is_active in holds.items():
            case = event.reactions[at]
            inner = evolve(frame, rule=case.rule).given(is_active)
            if isinstance(case.outcome, React):
                self._block(inner, case.outcome.body)
            else:
                self._advance(inner, run.world.ruleset.tracks[case.rule], *map(one, arguments))
        self.chain.pop()
        if loops:  # that pass may not have been the first, which is the one that ends last
            run.havoc_writes(frame, footprint)
        return None if loops else result

    def _advance(self, frame: Frame, track: Track, piece: One, count: One) -> None:
        run, footprint = self.run, self.run.footprints.of(track.steps)
        is_plain = run.frozen is None and all(name != track.counter.name for name, _ in footprint.writes)
        if is_plain or run.world.is_exact:
            (old,) = run.read(track.counter, piece.term)
            for at, body in track.steps:
                inner = frame.given(old < at, old + count.term >= at, run.still_in_play()(piece.term))
                changes.change(run, inner, piece, track.counter, "set", One((z3.IntVal(at),)))
                self._block(inner, body)
            changes.change(run, frame, piece, track.counter, "set", One((old + count.term,)))
            return
        # The steps move the counter themselves, or wait until simultaneous changes are applied. Any may then run.
        frozen, writes, run.frozen = run.frozen, dict(run.writes), None
        if frozen is not None:
            run.havoc_all(frame)
        footprint.writes.add((track.counter.name, None))
        for _, body in track.steps:
            run.havoc_writes(frame, footprint)
            self._block(frame, body)
        run.havoc_writes(frame, footprint)
        if frozen is not None:
            run.frozen, run.writes = frozen, writes

    def _block(self, frame: Frame, body: st.Body) -> None:
        for node in body:
            frame = self._step(frame, node) or frame

    def _step(self, frame: Frame, node: st.Statement) -> Frame | None:
        """The frame for the next statement, if this one binds a variable."""
        run = self.run
        run.world.count_steps()
        match node:
            case st.Change():
                subject, value = evaluate(run, frame, node.subject), evaluate(run, frame, node.value)
                # A change with a duration of 0 does nothing.
                inner = frame.given(run.test(frame, node.duration.count) > 0) if node.duration else frame
                changes.change(run, inner, subject, node.attribute, node.operation, value)
            case st.Raise():
                arguments = [evaluate(run, frame, each) for each in node.arguments]
                given = self._raise(frame, run.world.ruleset.events[node.event], arguments)
                if node.result:
                    return frame.bind(
                        node.result, One((given.term,) if given else run.unknown(frame, node.result.type))
                    )
            case st.Tally():
                assert frame.result
                type, old = node.variable.type, frame.result.term
                new = changes.operated(type, node.operation, old, *pack(type, evaluate(run, frame, node.value)))
                (frame.result.term,) = either(frame.path, (new,), (old,))
            case st.Offer():
                self._offer(frame, node)
            case st.End():
                for stage in (each for each in run.time.stages.endable if node.period in each.periods):
                    run.time = run.time.ended(stage, frame.path)
            case st.Shuffle():
                (order,) = {each.attribute for each in find(node.steps, st.Change)}
                run.overwrite(frame, order, many(evaluate(run, frame, node.pile)).has)
            case st.Let():
                return frame.bind(node.variable, evaluate(run, frame, node.value))
            case st.If():
                is_so = run.test(frame, node.condition)
                self._block(frame.given(is_so), node.then)
                self._block(frame.given(z3.Not(is_so)), node.otherwise)
            case st.ForEach() if _has_independent_iterations(run, node):
                self._with_all(frame, node)
            case st.ForEach() | st.Pick():
                self._with_one(frame, node)
            case st.Repeat():
                frame = frame.given(run.test(frame, node.times) > 0)
                with any_iteration(run, frame, node.body):
                    self._block(frame.given(z3.Not(run.test(frame, node.until)) if node.until else TRUE), node.body)
            case st.Simultaneously():
                outer, run.frozen = run.frozen, dict(run.writes) if run.frozen is None else run.frozen
                self._block(frame, node.body)
                run.frozen = outer
                run.havoc_writes(frame, _order_dependent(run.footprints.of(node.body)))
            case st.Choose():
                self._choose(frame, node)
            case st.Create():
                return changes.create(run, frame, node)
            case st.Remove():
                changes.remove(run, frame, evaluate(run, frame, node.subject))
            case st.Follow():
                self._follow(frame, node)
            case st.Win():
                if node.winner:
                    evaluate(run, frame, node.winner)
                run.is_over = some(run.is_over, frame.path)
            case st.Halt():  # a route may be taken to end after any step
                pass
            case _:
                assert_never(node)
        return None

    def _follow(self, frame: Frame, node: st.Follow) -> None:
        """Takes one arbitrary step of the route, from any state that earlier ones could leave."""
        run, way = self.run, self.run.world.ruleset.events[node.way]
        given = one(evaluate(run, frame, node.route))
        route, step = Course._make(given.parts), run.world.symbols(ty.Edge())()
        here, next = (route.start, route.end) if run.world.is_exact else (step[:2], step[2:])
        frame, movers = frame.given(given.present, route.steps > 0), routes.movers_of(run, way, route)
        with any_iteration(run, frame, node):
            is_there = run.still_in_play()
            pieces = (is_there(each.term) for each in movers if each.term.sort() == PIECE)
            inner = frame.given(routes.can_take(run, way.name, route, here, next), *pieces)
            self._raise(inner, way, [*movers, One(here), One(next)])

    def _with_all(self, frame: Frame, node: st.ForEach) -> None:
        """Runs the body for one symbolic piece, and then generalises its writes to every selected piece."""
        run, earlier = self.run, dict(self.run.writes)
        group, item = select(run, frame, node.query), run.world.symbols(node.query.variable.type)()
        inner = evolve(frame, bound=(*frame.bound, *item)).given(group.has(item))
        self._block(inner.bind(node.query.variable, One(item)), node.body)

        def for_any(write: Write, holder: Terms, old: Terms) -> tuple[Term, Terms]:
            test, new = write(holder, old)
            test, *parts = (substituting(run, item, term)(holder) for term in (test, *new))
            return test, tuple(parts)

        for key, writes in run.writes.items():
            kept = earlier.get(key, ())
            run.writes[key] = (*kept, *(partial(for_any, write) for write in writes[len(kept) :]))

    def _with_one(self, frame: Frame, node: st.ForEach | st.Pick) -> None:
        """Runs the body once, for an arbitrary item, from any state that earlier iterations could leave."""
        run, type = self.run, node.query.variable.type
        group, item = select(run, frame, node.query), run.world.symbols(type)()
        other, _ = run.variable(frame, type)
        has_any = z3.Exists(list(other), group.has(other))
        run.world.assume(item, (), z3.Implies(has_any, group.has(item)))
        inner = frame.given(group.has(item)).bind(node.query.variable, One(item))
        if isinstance(node, st.Pick):
            if node.chooser:
                evaluate(run, frame.given(has_any), node.chooser)
                run.choices.append((inner.path, type, item))
            self._block(inner, node.body)
            self._block(frame.given(z3.Not(has_any)), node.otherwise)
        else:
            with any_iteration(run, inner, node.body):
                has_turn = run.still_in_play()(item[0]) if isinstance(type, ty.Piece) else TRUE
                self._block(inner.given(has_turn), node.body)

    def _choose(self, frame: Frame, node: st.Choose) -> None:
        options = ty.Enumeration("answer", tuple(option.name for option in node.options))
        (choice,) = self.run.world.fresh(options)
        is_open = [self.run.test(frame, option.condition) for option in node.options]
        taken = [every(choice == index, test) for index, test in enumerate(is_open)]
        self.run.world.assume((choice,), (), z3.Implies(some(*is_open), some(*taken)))
        evaluate(self.run, frame.given(some(*is_open)), node.chooser)
        self.run.choices.append((frame.path, options, (choice,)))
        for option, is_taken in zip(node.options, taken, strict=True):
            self._block(frame.given(is_taken), option.body)


def _order_dependent(footprint: Footprint) -> Footprint:
    """The changes whose result may differ between simultaneous and sequential execution. Assignments of constants
    agree, or else they conflict. But a number is only clamped after the sum, and other statements are deferred."""
    is_settings = all(isinstance(manner, tuple) for _, manner in footprint.writes)
    return Footprint() if is_settings else footprint


def _has_independent_iterations(run: Run, loop: st.ForEach) -> bool:
    """Whether each iteration only changes its own piece or site, and reads nothing that any iteration changes.
    A source may have a site twice."""
    piece, footprint = loop.query.variable, run.footprints.of(loop.body)
    steps = (each for each in walk(loop.body) if isinstance(each, st.Statement) and not isinstance(each, st.If))
    return (
        (isinstance(piece.type, ty.Piece) or (isinstance(piece.type, ty.Site) and not loop.query.source))
        and all(isinstance(each, st.Change) and each.subject == piece for each in steps)
        and footprint.reads.isdisjoint(name for name, _ in footprint.writes)
    )


def _when_raised(frame: Frame, event: Event, arguments: Sequence[Value]) -> Frame:
    return frame.given(one(arguments[1]).term >= 1) if event.advances else frame
