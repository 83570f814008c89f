"""Hunts for situations in which one action plays out differently.

Positions are drawn from each ruleset in turn, at the boundaries that either draws. They are then varied as the
corners of a test are, and half of the variations start from those that were on the way to something that has changed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import takewhile
from random import Random

from attrs import Factory, define, field

from ruledsl.analysis.diff.aims import Aim
from ruledsl.analysis.diff.boards import names_in
from ruledsl.analysis.diff.shrinking import size
from ruledsl.analysis.diff.sides import LUCK, Foreign, Side, Situation
from ruledsl.analysis.diff.situations import Lender
from ruledsl.analysis.diff.thresholds import bisect
from ruledsl.analysis.diff.trials import Symptom, Trial, attempt
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import END_PHASE, END_TURN
from ruledsl.testing.corners import Corners
from ruledsl.testing.harness import Game, kinds_in
from ruledsl.testing.moves import Arguments, Mover, Tally
from ruledsl.testing.positions import Position, draw_position
from ruledsl.testing.referee import Referee
from ruledsl.testing.runs import Plain
from ruledsl.testing.strategies import Drawer, NoSuchPiece

_FRESH = 4  # one situation in so many starts from nothing
_BORROWED = 4  # and one in so many of those from the position of an example
_RETELLINGS = 4  # of each position from an example, since its dice and answers are drawn afresh
_BISECTED = 8  # and in one of so many a number is moved, in search of a threshold
_PATIENCE = 6  # a search gives up on further symptoms after this fraction of its budget, for each change
_DICE = 8


@define
class _Openings(Corners):
    """Corners whose variations are played by the search."""

    play: Callable[[Position, Arguments, bool], None] = field(kw_only=True)

    def try_opening(self, position: Position, arguments: Arguments, *, ease: bool = False) -> None:
        self.play(position, arguments, ease)


@define
class Search:
    """`tried` has the situations that both rulesets could play, and `found` the smallest with each symptom."""

    both: tuple[Side, Side]
    action: str
    aim: Aim
    random: Random
    tried: set[Situation] = Factory(set)
    found: dict[Symptom, Trial] = Factory(dict)
    _anywhere: _Openings = field(init=False)
    _at_changes: _Openings = field(init=False)

    def __attrs_post_init__(self) -> None:
        self._anywhere, self._at_changes = (_Openings(Tally(), self.random, play=self._open) for _ in range(2))

    def run(self, budget: int, progress: Callable[[int], None]) -> None:
        """If little has changed, it stops once it has found a difference and has long found no other sort."""
        self._from_examples()
        known = latest = 0
        for count in range(budget):
            if len(self.found) > known:
                known, latest = len(self.found), count
            if known and count - latest > budget * max(self.aim.changes, 1) // _PATIENCE:
                return
            if count % 50 == 0:
                progress(len(self.tried))
            if count % _FRESH == 0 or count < budget // 10 or not self.tried:
                self._fresh(self.random.randrange(2))
            else:
                self.random.choice((self._anywhere, self._at_changes)).vary()

    def _drawer(self, at: int) -> Drawer:
        return Drawer(self.random.randrange, self.both[at].ruleset, self.aim.foci[at])

    def _fresh(self, at: int) -> None:
        """Now and then it borrows the position from an example, whichever actions that takes."""
        drawer, side = self._drawer(at), self.both[at]
        moments = drawer.one_of(side.examples).moments if side.examples and drawer.one_in(_BORROWED) else ()
        with suppress(NoSuchPiece):
            if position := drawer.one_of(moments).position(drawer) if moments else draw_position(side.harness, drawer):
                if isinstance(turn := position.clock.get("turn"), int) and drawer.one_in(2):
                    position.clock["turn"] = turn + 1  # a turn is drawn at a number of the rules, and never past it
                arguments = tuple(
                    each.default.value if each.default and not drawer.one_in(3) else drawer.value(each.type)
                    for each in drawer.focus.action.parameters
                )
                self._open(position, _apart(drawer, arguments), drawer.one_in(2))

    def _from_examples(self) -> None:
        """Each is played as it is written. A difference ends that, so each action is also taken by itself, from the
        position that the example has come to: once with its own dice and answers, and then with others."""
        for at, side in enumerate(self.both):
            name = side.actions[self.action].name
            for example in side.examples:
                deeds = [(place, step) for place, step in enumerate(example.steps) if isinstance(step, ck.Do)]
                if any(step.action == name for _, step in deeds):
                    self._lend(at, example.steps)
                for (place, step), moment in zip(deeds, example.moments, strict=False):
                    if step.action != name:
                        continue
                    position = moment.position(self._drawer(at))
                    facts = (each for each in example.steps[:place] if isinstance(each, ck.Suppose))
                    self._lend(at, (*position.steps(), *facts, step))
                    for _ in range(_RETELLINGS):
                        self._open(position, tuple(each.value for each in step.arguments), False)

    def _lender(self, at: int) -> Lender:
        return Lender(self.both[at], self.both[1 - at], self._drawer(1 - at))

    def _lend(self, at: int, steps: Situation) -> None:
        """Plays them up to the first action that the other ruleset lacks."""
        side, other = self.both[at], self.both[1 - at]
        shared = takewhile(lambda step: not isinstance(step, ck.Do) or side.name(step.action) in other.actions, steps)
        with suppress(NoSuchPiece, Foreign):
            self._try(self._lender(at).situation(list(shared)))

    def _open(self, position: Position, arguments: Arguments, ease: bool) -> None:
        at = int(position.harness is self.both[1].harness)
        with suppress(NoSuchPiece, Foreign):
            if ease:
                mover = Mover(Referee(position.harness, position.game(position.settings)), position.drawer, Tally())
                arguments = mover.eased(position.drawer.focus.action, arguments)
            if not (trial := self._try(self._situation(at, position, arguments))):
                return
            for outcome in trial.outcomes[0]:
                if not outcome.failure:
                    self._anywhere.note(position, arguments, outcome.result)
                    if near := self._near_changes(outcome.result):
                        self._at_changes.note(position, arguments, near)
            if any(each.misfit for each in trial.outcomes[0]):
                return
            if not trial.symptoms and self.random.randrange(_BISECTED) == 0:
                bisect(trial, position.drawer.focus.attributes, self.random, self._try)
            if self.aim.horizon and not trial.symptoms and trial.outcomes[0][0].status == "done":
                self._try((*trial.situation, *self._sequel(at, position, trial.situation)))

    def _near_changes(self, result: Plain) -> Plain | None:
        """The result with only the steps that can lead to a change, if it has any."""
        leads = self.aim.leads
        if result["status"] == "refused":
            return result if any(reason["rule"] in leads for reason in result["reasons"]) else None
        steps = [step for step in result["steps"] if leads.intersection(names_in(step))]
        return {**result, "steps": steps} if steps else None

    def _try(self, situation: Situation) -> Trial | None:
        trial = attempt(self.both, situation, self._invent)
        if trial:
            self.tried.add(_without_idle_luck(trial))
            for symptom in trial.symptoms if is_about(self.action, trial) else ():
                if symptom not in self.found or size(self.both, trial) < size(self.both, self.found[symptom]):
                    self.found[symptom] = trial
        return trial

    def _invent(self, side: Side, game: Game, type: ty.Type) -> ex.Datum:
        drawer = self._drawer(side is self.both[1])
        drawer.pieces = kinds_in(game)
        return not drawer.one_in(3) if type == ty.YES_NO else drawer.value(type)

    def _situation(self, at: int, position: Position, arguments: Arguments) -> Situation:
        """Half of the arguments that have their default are left to it."""
        action = self.both[at].actions[self.action]
        given = tuple(
            each.default
            if each.default and each.default.value == value and self.random.randrange(2)
            else ex.Constant(each.type, value)
            for each, value in zip(action.parameters, arguments, strict=True)
        )
        return self._lender(at).situation([*position.steps(), self._deed(action.name, given)])

    def _deed(self, action: str, arguments: tuple[ex.Constant, ...] = ()) -> ck.Do:
        """Now and then the dice are all high or all low, which many dice would seldom be by chance."""
        low, high = self.random.choice([(0, LUCK)] * 6 + [(0, LUCK // 4), (LUCK * 3 // 4, LUCK)])
        return ck.Do(action, arguments, 1, tuple(self.random.randrange(low, high) for _ in range(_DICE)))

    def _sequel(self, at: int, position: Position, opening: Situation) -> Iterator[ck.Do]:
        """Takes the action again, at once or later, since a limit or a duration only shows then."""
        first, clock, random = opening[-1], self.both[at].ruleset.clock, self.random
        assert isinstance(first, ck.Do)
        has_phases = all(END_PHASE in side.actions for side in self.both)
        into_turn = 0
        for part, names in (("side", clock.sides), ("phase", clock.phases)):
            if names and has_phases:
                into_turn = into_turn * len(names) + names.index(str(position.clock.get(part, names[0])))
        wait = random.choice(
            (
                [],
                [END_PHASE if has_phases else END_TURN] * random.randint(1, clock.ticks("turn")),
                [END_TURN] * random.randint(1, self.aim.horizon) + [END_PHASE] * into_turn,
            )
        )
        for _ in range(1 if len(wait) > clock.ticks("turn") else random.choice((1, self.aim.horizon))):
            yield from map(self._deed, wait)
            given = list(first.arguments)
            if given and random.randrange(3) == 0:  # a limit may be kept for another of the arguments
                place = random.randrange(len(given))
                if isinstance(type := given[place].type, ty.Piece) and (others := position.drawer.ids(type)):
                    given[place] = ex.Constant(type, random.choice(others))
            yield self._deed(self.action, tuple(given))


def _apart(drawer: Drawer, arguments: Arguments) -> Arguments:
    """Mostly with another piece in place of one that is named twice."""
    given = list(arguments)
    for at, each in enumerate(drawer.focus.action.parameters):
        if isinstance(each.type, ty.Piece) and given[at] in given[:at] and not drawer.one_in(8):
            given[at] = drawer.one_of([id for id in drawer.ids(each.type) if id not in given] or [given[at]])
    return tuple(given)


def is_about(action: str, trial: Trial) -> bool:
    """A difference that shows as time passes is the action's only if it is in something that has run out."""
    deeds = [step.action for step in trial.situation if isinstance(step, ck.Do)]
    if not deeds or deeds[-1] == action:
        return bool(deeds)
    steps = (step for outcome in trial.outcomes[-1] for step in outcome.result["steps"])
    expired = any(step.get("cause") == "expiry" and (step["piece"], step["attribute"]) in trial.apart for step in steps)
    return expired and action in deeds


def _without_idle_luck(trial: Trial) -> Situation:
    """What was really played, so that a situation is not counted again for dice that nobody rolled."""
    setup = (step for step in trial.situation if isinstance(step, ck.Place | ck.SetClock))
    return (*setup, *(step for pair in trial.outcomes for outcome in pair for step in outcome.steps))
