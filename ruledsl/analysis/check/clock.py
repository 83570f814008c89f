"""Encodes where a game is in its schedule: the phase, and which go of each stage round it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property

import z3
from attrs import Factory, evolve, frozen

from ruledsl.analysis.check.terms import FALSE, TRUE, One, Term, Terms, either, every, negated, some, unpack
from ruledsl.analysis.check.world import World
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.clock import Stage
from ruledsl.model.ruleset import Ruleset
from ruledsl.model.walk import find
from ruledsl.runtime.schedule import _Stage

Path = tuple[_Stage, ...]
ZERO, NO_PHASE = z3.IntVal(0), z3.IntVal(-1)
_NO_ENDING = z3.IntVal(10**6)  # deeper than any stage


class Stages:
    """The resolver's schedule, with its turns as the goes of one more stage. `leaves` has the path to each phase, and
    `decisions` the expression for each `lead` and `until` that rules decide."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset, self.decisions = ruleset, dict[str, ex.Expression]()
        *set_up, turn = ruleset.clock.schedule_with(self._note_decision).whole.parts
        self.turns = _Stage((), turn, goes=2)
        self.whole = _Stage((), *set_up, self.turns)
        self.leaves = list(self.whole.paths())
        self.path_to = {stage: path[: at + 1] for path in self.leaves for at, stage in enumerate(path)}

    def _note_decision(self, stage: Stage, part: str) -> str:
        decision = stage.side if part == "lead" else stage.condition
        assert decision
        name = str(len(self.decisions))
        self.decisions[name] = ex.negation(decision) if part == "until" and stage.manner == "if" else decision
        return name

    @cached_property
    def endable(self) -> list[_Stage]:
        """Those that some rule ends."""
        held = [*self.ruleset.events.values(), *self.ruleset.tracks.values()]
        periods = {each.period for each in find(held, st.End)}
        return [stage for stage in self.path_to if periods.intersection(stage.periods)]

    def is_endless(self, stage: _Stage) -> bool:
        return stage is self.turns or (stage.goes > 1 and bool(stage.until))

    def leaves_in(self, stage: _Stage) -> list[int]:
        return [at for at, path in enumerate(self.leaves) if stage in path]


def phase_of(path: Path) -> str | None:
    return path[-1].periods[0] if path[-1].periods[1:] else None


def acting_in(path: Path) -> _Stage | None:
    """The stage whose side acts there, unless all do."""
    stage = next((each for each in reversed(path) if each.who), None)
    return stage if stage and stage.who == "side" else None


@frozen(eq=False)
class Time:
    """`leaf` is an index of the phases. `goes` and `leads` are 0 unless given. `ending` is the depth of the outermost
    stage that a rule has ended, if one may have. During a walk, it is `at` the stage that starts or ends, and
    until another starts it has the phase that it has `left`. With `any_side`, it may or may not be in such a walk."""

    stages: Stages
    world: World
    leaf: Term
    goes: Mapping[_Stage, Term] = Factory(dict)
    leads: Mapping[_Stage, Term] = Factory(dict)
    ending: Term | None = None
    at: _Stage | None = None
    left: Term = NO_PHASE
    any_side: One | None = None

    @property
    def terms(self) -> Terms:
        return self.leaf, *self.goes.values(), *self.leads.values()

    def go(self, stage: _Stage) -> Term:
        return self.goes.get(stage, ZERO)

    def among(self, leaves: list[int]) -> Term:
        if z3.is_int_value(self.leaf):
            return TRUE if self.leaf.as_long() in leaves else FALSE
        return TRUE if len(leaves) == len(self.stages.leaves) else some(*(self.leaf == each for each in leaves))

    def is_in(self, stage: _Stage) -> Term:
        return self.among(self.stages.leaves_in(stage))

    def is_during(self, phases: tuple[str | None, ...]) -> Term:
        return self.among([at for at, path in enumerate(self.stages.leaves) if phase_of(path) in phases])

    def is_last_go(self, stage: _Stage) -> Term:
        if self.stages.is_endless(stage):
            return FALSE
        if stage.goes == 1:
            return TRUE
        test = self.go(stage) == self.world.side_count - 1
        is_decided = z3.is_int_value(self.go(stage)) and z3.is_int_value(self.world.side_count)
        return (TRUE if z3.is_true(z3.simplify(test)) else FALSE) if is_decided else test

    def is_last_phase(self) -> Term:
        """Of a turn, as far as the schedule says."""
        path = self.stages.leaves[-1]
        return every(self.is_in(path[-1]), *map(self.is_last_go, path[2:]))

    @property
    def turn(self) -> Term:
        return self.go(self.stages.turns) + 1

    @cached_property
    def phase(self) -> Term:
        phases, found = self.stages.ruleset.clock.phases, ZERO
        for index, phase in enumerate(phases[1:], 1):
            (found,) = either(self.is_during((phase,)), (z3.IntVal(index),), (found,))
        return found if self.left.eq(NO_PHASE) else z3.If(self.left >= 0, self.left, found)

    def side_of(self, stage: _Stage) -> Term:
        """Whose go it is, counting from the first side, or from the next that takes part."""
        first, sides = self.leads.get(stage, z3.IntVal(stage.first)), self.stages.ruleset.clock.sides
        if stage.alone:
            return first
        found = (first + self.go(stage)) % len(sides)
        for scenario in (each for each in self.stages.ruleset.scenarios if each.sides):
            playing = [sides.index(each) for each in scenario.sides]
            place = (z3.Sum([z3.If(first > each, 1, 0) for each in playing]) + self.go(stage)) % len(playing)
            own = z3.Sum([z3.If(place == at, each, 0) for at, each in enumerate(playing)])
            found = z3.If(self.world.is_in(scenario.title), own, found)
        return found

    @cached_property
    def side(self) -> One:
        if self.any_side:
            return self.any_side
        leaves: dict[_Stage, list[int]] = {}
        for index, path in enumerate(self.stages.leaves):
            if stage := self._deciding(path):
                leaves.setdefault(stage, []).append(index)
        found = ZERO
        for at, (stage, own) in enumerate(leaves.items()):
            (found,) = either(self.among(own) if at else TRUE, (self.side_of(stage),), (found,))
        return One((found,), self.among([index for own in leaves.values() for index in own]))

    def _deciding(self, path: Path) -> _Stage | None:
        """In the walk of a sequence, only the stages round the one that starts or ends have a say."""
        return acting_in(path[: path.index(self.at)] if self.at in path and self.stages.ruleset.clock.turn else path)

    def moved_to(self, stage: _Stage) -> Time:
        """The start of that stage."""
        above = self.stages.path_to[stage][:-1]
        goes, leads = ({each: own[each] for each in above if each in own} for own in (self.goes, self.leads))
        return Time(self.stages, self.world, z3.IntVal(self.stages.leaves_in(stage)[0]), goes, leads, left=self.left)

    def ended(self, stage: _Stage, test: Term) -> Time:
        """Once a rule has ended the stage, if it is under way and `test` holds."""
        if (is_under_way := self.is_in(stage)) is FALSE or (self.at and stage not in self.stages.path_to[self.at]):
            return self
        depth, was = len(self.stages.path_to[stage]), _NO_ENDING if self.ending is None else self.ending
        return evolve(self, ending=z3.If(every(test, is_under_way, depth < was), depth, was))

    def is_any_ending(self) -> Term:
        return FALSE if self.ending is None else self.ending != _NO_ENDING

    def is_ending(self, stage: _Stage) -> Term:
        """Whether a rule has ended it, or one round it."""
        path = self.stages.path_to[stage]
        if self.ending is None or not any(each in self.stages.endable for each in path):
            return FALSE
        return self.ending <= len(path)

    def unless(self, test: Term, other: Time) -> Time:
        """`other` if the test holds, and otherwise this."""

        def merged(ours: Term, theirs: Term) -> Term:
            return ours if ours.eq(theirs) else z3.If(test, theirs, ours)

        goes, leads = (
            {each: merged(ours.get(each, ZERO), theirs.get(each, ZERO)) for each in {**ours, **theirs}}
            for ours, theirs in ((self.goes, other.goes), (self.leads, other.leads))
        )
        endings = [_NO_ENDING if each.ending is None else each.ending for each in (self, other)]
        ending = None if self.ending is None and other.ending is None else merged(*endings)
        return Time(
            self.stages,
            self.world,
            merged(self.leaf, other.leaf),
            goes,
            leads,
            ending,
            left=merged(self.left, other.left),
        )


def any_time(world: World, stages: Stages, *, is_midway: bool) -> Time:
    """One within the length of its scenario. In an exact world, it is one that an example can give."""
    ruleset, every_stage = stages.ruleset, stages.path_to

    def below(count: int | None) -> Term:
        return ZERO if count == 1 else world.fresh(ty.Number(low=0, high=count and count - 1))[0]

    goes = {each: below(None if stages.is_endless(each) else each.goes) for each in every_stage if each.goes > 1}
    leads = {each: below(len(ruleset.clock.sides)) for each in every_stage if each.lead}
    time = Time(stages, world, below(len(stages.leaves)), goes, leads)
    tests = [z3.Implies(time.turn > 1, time.is_in(stages.turns))] if stages.whole.parts[1:] else []
    for scenario in ruleset.scenarios:
        tests += [z3.Implies(world.is_in(scenario.title), time.turn <= scenario.length)] if scenario.length else []
    if any(each.sides for each in ruleset.scenarios):
        tests += [go < world.side_count for each, go in goes.items() if not stages.is_endless(each)]
    if is_midway and ruleset.clock.turn and ruleset.clock.sides:
        type = ty.Maybe(ruleset.enumerations["side"])
        side = unpack(type, world.fresh(type))
        assert isinstance(side, One)
        time = evolve(time, any_side=side)
    elif not is_midway and any(each.sides for each in ruleset.scenarios):
        tests.append(z3.Implies(time.side.present, world.takes_part(time.side.term)))
    if world.is_exact and ruleset.clock.turn:
        tests += _can_be_given(time)
    world.assume(tuple(each for each in (*time.terms, world.scenario) if not z3.is_int_value(each)), (), every(*tests))
    return time


def _can_be_given(time: Time) -> Iterator[Term]:
    """An example names a turn, a phase and a side, and gets the first moment that fits."""
    stages, sides = time.stages, time.world.side_count

    def fits(path: Path, side: Term | None) -> Term:
        acting, in_turn = acting_in(path), TRUE if stages.turns in path else time.turn == 1
        if side is None or not acting:
            return in_turn if side is None else FALSE
        return every(in_turn, TRUE if acting.lead or acting.goes > 1 else side == acting.first)

    for at, path in enumerate(stages.leaves):
        acting = acting_in(path)
        others = (each for each in path if each not in (acting, stages.turns))
        tests = [own[each] == 0 for each in others for own in (time.goes, time.leads) if each in own]
        tests += [time.go(acting) < (1 if acting.lead else sides)] if acting else []
        earlier = (each for each in stages.leaves[:at] if phase_of(each) == phase_of(path))
        tests += [negated(fits(each, time.side_of(acting) if acting else None)) for each in earlier]
        yield z3.Implies(time.among([at]), every(*tests))
