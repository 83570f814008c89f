"""Searches for situations in which one action plays differently.

Positions are generated from either ruleset, at the boundary values of both. They are then mutated as in `ruledsl test`,
and half of the mutations start from positions whose play came near a changed declaration. Where the map has
changed, most positions are laid out round one of those places.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import takewhile
from random import Random

from attrs import Factory, define, field

from ruledsl.analysis.diff.listing import other_moves
from ruledsl.analysis.diff.planning import SearchPlan
from ruledsl.analysis.diff.runner import names_in
from ruledsl.analysis.diff.shrinking import size
from ruledsl.analysis.diff.sides import QUANTILES, Side, Situation, Unrepresentable
from ruledsl.analysis.diff.situations import SituationBuilder
from ruledsl.analysis.diff.thresholds import bisect, bisect_point
from ruledsl.analysis.diff.trials import Symptom, Trial, run_trial
from ruledsl.book.outcomes import changed_key
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import END_PHASE, END_TURN
from ruledsl.testing.corpus import Corpus
from ruledsl.testing.harness import Game, kinds_in
from ruledsl.testing.moves import Arguments, Mover, Tally
from ruledsl.testing.positions import Position, draw_position
from ruledsl.testing.referee import Referee
from ruledsl.testing.runs import Plain
from ruledsl.testing.strategies import Drawer, NoSuchPiece

_FRESH_EVERY = 4  # one situation in this many is generated from scratch
_EXAMPLE_EVERY = 4  # and one in this many of those starts from an example's position
_EXAMPLE_RERUNS = 4  # runs of each position from an example, with fresh dice and answers
_BISECT_EVERY = 8  # one situation in this many has a number bisected, in search of a threshold
_PATIENCE = 6  # for each change, the search spends budget / this without a new symptom before it stops
_LIST_EVERY = 16  # one opening in this many has its moves listed, unless they are routes, which one search gives
_FAR_POINTS = 4  # to try for one that takes another path
_DICE = 8


@define
class _Corpus(Corpus):
    """A corpus of openings whose mutations are played by the search."""

    play: Callable[[Position, Arguments, bool], None] = field(kw_only=True)

    def try_opening(self, position: Position, arguments: Arguments, *, legalise: bool = False) -> None:
        self.play(position, arguments, legalise)


@define
class ActionSearch:
    """`tried` has the situations that both rulesets could play, and `found` the smallest trial with each symptom."""

    both: tuple[Side, Side]
    action: str
    plan: SearchPlan
    random: Random
    tried: set[Situation] = Factory(set)
    found: dict[Symptom, Trial] = Factory(dict)
    _anywhere: _Corpus = field(init=False)
    _at_changes: _Corpus = field(init=False)

    def __attrs_post_init__(self) -> None:
        self._anywhere, self._at_changes = (_Corpus(Tally(), self.random, play=self._try_opening) for _ in range(2))

    def run(self, budget: int, progress: Callable[[int], None]) -> None:
        """If little has changed, it stops early once it has found a difference and new symptoms stop appearing."""
        self._try_examples()
        known = latest = 0
        for count in range(budget):
            if len(self.found) > known:
                known, latest = len(self.found), count
            if known and count - latest > budget * max(self.plan.change_count, 1) // _PATIENCE:
                return
            if count % 50 == 0:
                progress(len(self.tried))
            if count % _FRESH_EVERY == 0 or count < budget // 10 or not self.tried:
                self._try_fresh(self.random.randrange(2))
            else:
                self.random.choice((self._anywhere, self._at_changes)).vary()

    def _drawer(self, at: int) -> Drawer:
        return self.both[at].drawer(self.random, self.plan.foci[at])

    def _try_fresh(self, at: int) -> None:
        """Tries a new position. Sometimes that is taken from an example, whichever actions the example takes."""
        drawer, side = self._drawer(at), self.both[at]
        snapshots = drawer.one_of(side.examples).snapshots if side.examples and drawer.one_in(_EXAMPLE_EVERY) else ()
        if not snapshots:
            self.plan.hotspots.gather(side, drawer)
        with suppress(NoSuchPiece):
            position = drawer.one_of(snapshots).position(drawer) if snapshots else draw_position(side.harness, drawer)
            if position:
                if (
                    isinstance(turn := position.clock.get("turn"), int)
                    and _has_next_turn(position)
                    and drawer.one_in(2)
                ):
                    position.clock["turn"] = turn + 1  # `draw_position` only picks turn numbers that the rules name
                arguments = tuple(
                    each.default.value if each.default and not drawer.one_in(3) else drawer.value(each.type)
                    for each in drawer.focus.action.parameters
                )
                self._try_opening(position, _with_distinct_pieces(drawer, arguments), drawer.one_in(2))

    def _try_examples(self) -> None:
        """Plays each example as written. That stops at the first difference, so each action is also tried alone, from
        the position that the example has reached: once with its own dice and answers, and then with others."""
        for at, side in enumerate(self.both):
            name = side.actions[self.action].name
            for example in side.examples:
                actions = [(index, step) for index, step in enumerate(example.steps) if isinstance(step, ck.Do)]
                if any(step.action == name for _, step in actions):
                    self._try_steps(at, example.steps)
                for (index, step), snapshot in zip(actions, example.snapshots, strict=False):
                    if step.action != name:
                        continue
                    position = snapshot.position(self._drawer(at))
                    facts = (each for each in example.steps[:index] if isinstance(each, ck.Suppose))
                    self._try_steps(at, (*position.steps(), *facts, step))
                    for _ in range(_EXAMPLE_RERUNS):
                        self._try_opening(position, tuple(each.value for each in step.arguments), False)

    def _builder(self, at: int) -> SituationBuilder:
        return SituationBuilder(self.both[at], self.both[1 - at], self._drawer(1 - at))

    def _try_steps(self, at: int, steps: Situation) -> None:
        """Plays one side's steps, up to the first action that the other ruleset lacks."""
        side, other = self.both[at], self.both[1 - at]
        shared = takewhile(lambda step: not isinstance(step, ck.Do) or side.name(step.action) in other.actions, steps)
        with suppress(NoSuchPiece, Unrepresentable):
            self._try(self._builder(at).situation(list(shared)))

    def _try_opening(self, position: Position, arguments: Arguments, legalise: bool) -> None:
        at = int(position.harness.module is self.both[1].harness.module)
        with suppress(NoSuchPiece, Unrepresentable):
            if legalise:
                mover = Mover(Referee(position.harness, position.game(position.settings)), position.drawer, Tally())
                arguments = mover.towards_legal(position.drawer.focus.action, arguments)
            if not (trial := self._try(self._situation(at, position, arguments))):
                return
            for outcome in trial.outcomes[0]:
                if not outcome.failure:
                    self._anywhere.record_opening(position, arguments, outcome.result)
                    if near := self._near_changes(outcome.result):
                        self._at_changes.record_opening(position, arguments, near)
            if any(each.bad_arg for each in trial.outcomes[0]):
                return
            self._try_listed(trial.situation, position.drawer)
            if not trial.symptoms and self.random.randrange(_BISECT_EVERY) == 0:
                bisect(trial, position.drawer.focus.attributes, self.random, self._try)
                if (side := self.both[at]).ruleset.tabletop:
                    others = (
                        side.shared(ty.Point(), position.drawer.value(ty.Point())).value for _ in range(_FAR_POINTS)
                    )
                    bisect_point(trial, position.drawer.focus.attributes, self.random, others, self._try)
            if self.plan.horizon and not trial.symptoms and trial.outcomes[0][0].status == "done":
                self._try((*trial.situation, *self._follow_up(at, position, trial.situation)))

    def _try_listed(self, opening: Situation, drawer: Drawer) -> None:
        slot, random = self.plan.listed, self.random
        if slot is None:
            return
        if self.both[1].actions[self.action].parameters[slot].among or random.randrange(_LIST_EVERY) == 0:
            for situation in other_moves(self.both, opening, slot, self.plan.hotspots.site(drawer), random):
                self._try(situation)

    def _near_changes(self, result: Plain) -> Plain | None:
        """The result with only the steps that can lead to a change, if it has any."""
        leads = self.plan.leading_to_changes
        if result["status"] == "refused":
            return result if any(reason["rule"] in leads for reason in result["reasons"]) else None
        steps = [step for step in result["steps"] if leads.intersection(names_in(step))]
        return {**result, "steps": steps} if steps else None

    def _try(self, situation: Situation) -> Trial | None:
        trial = run_trial(self.both, situation, self._generate_answer)
        if trial:
            self.tried.add(_as_played(trial))
            for symptom in trial.symptoms if is_about(self.action, trial) else ():
                if symptom not in self.found or size(self.both, trial) < size(self.both, self.found[symptom]):
                    self.found[symptom] = trial
        return trial

    def _generate_answer(self, side: Side, game: Game, type: ty.Type) -> ex.Datum:
        drawer = self._drawer(side is self.both[1])
        drawer.pieces = kinds_in(game)
        return not drawer.one_in(3) if type == ty.YES_NO else drawer.value(type)

    def _situation(self, at: int, position: Position, arguments: Arguments) -> Situation:
        """Half of the arguments that equal their default are omitted."""
        action = self.both[at].actions[self.action]
        given = tuple(
            each.default
            if each.default and each.default.value == value and self.random.randrange(2)
            else ex.Constant(each.type, value)
            for each, value in zip(action.parameters, arguments, strict=True)
        )
        return self._builder(at).situation([*position.steps(), self._with_dice(action.name, given)])

    def _with_dice(self, action: str, arguments: tuple[ex.Constant, ...] = ()) -> ck.Do:
        """Sometimes the dice are all high or all low, which is rare by chance when there are many."""
        low, high = self.random.choice([(0, QUANTILES)] * 6 + [(0, QUANTILES // 4), (QUANTILES * 3 // 4, QUANTILES)])
        return ck.Do(action, arguments, 1, tuple(self.random.randrange(low, high) for _ in range(_DICE)))

    def _follow_up(self, at: int, position: Position, opening: Situation) -> Iterator[ck.Do]:
        """Repeats the action, at once or after a wait, since only that reveals a limit or a duration."""
        first, clock, random = opening[-1], self.both[at].ruleset.clock, self.random
        assert isinstance(first, ck.Do)
        has_phases = all(END_PHASE in side.actions for side in self.both)
        into_turn, ticks = 0, (len(clock.phases) or 1) * (len(clock.sides) or 1)  # with a sequence, about so many
        for part, names in (("side", clock.sides), ("phase", clock.phases)):
            if names and has_phases:
                into_turn = into_turn * len(names) + names.index(str(position.clock.get(part, names[0])))
        wait = random.choice(
            (
                [],
                [END_PHASE if has_phases else END_TURN] * random.randint(1, ticks),
                [END_TURN] * random.randint(1, self.plan.horizon) + [END_PHASE] * into_turn,
            )
        )
        for _ in range(1 if len(wait) > ticks else random.choice((1, self.plan.horizon))):
            yield from map(self._with_dice, wait)
            given = list(first.arguments)
            if given and random.randrange(3) == 0:  # a limit may be counted for a different argument
                index = random.randrange(len(given))
                if isinstance(type := given[index].type, ty.Piece) and (others := position.drawer.ids(type)):
                    given[index] = ex.Constant(type, random.choice(others))
            yield self._with_dice(self.action, tuple(given))


def _has_next_turn(position: Position) -> bool:
    """A set-up does not come again, and a scenario may be in its last turn."""
    set_up = (path[-1].name for stage in position.harness.ruleset.clock.set_up for path in stage.paths())
    return not position.start and str(position.clock.get("phase")) not in set_up


def _with_distinct_pieces(drawer: Drawer, arguments: Arguments) -> Arguments:
    """Usually replaces a piece that is passed twice with another one."""
    given = list(arguments)
    for at, each in enumerate(drawer.focus.action.parameters):
        if isinstance(each.type, ty.Piece) and given[at] in given[:at] and not drawer.one_in(8):
            given[at] = drawer.one_of([id for id in drawer.ids(each.type) if id not in given] or [given[at]])
    return tuple(given)


def is_about(action: str, trial: Trial) -> bool:
    """Whether the difference is due to `action`. One that appears at a later action counts only if it is an expiry."""
    actions = [step.action for step in trial.situation if isinstance(step, ck.Do)]
    if not actions or actions[-1] == action:
        return bool(actions)
    steps = (step for outcome in trial.outcomes[-1] for step in outcome.result["steps"])
    expired = (changed_key(step) for step in steps if step.get("cause") == "expiry")
    return any(each in trial.differing for each in expired) and action in actions


def _as_played(trial: Trial) -> Situation:
    """What was actually played, so that situations which differ only in unrolled dice count once."""
    start = takewhile(lambda step: not isinstance(step, ck.Do), trial.situation)
    setup = [step for step in trial.situation if isinstance(step, ck.Begin | ck.Place | ck.SetClock)]
    edits = (step for step in start if isinstance(step, ck.Edit | ck.EditTerrain))  # outcomes have the rest
    return (*setup, *edits, *(step for pair in trial.outcomes for outcome in pair for step in outcome.steps))
