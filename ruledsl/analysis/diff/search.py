"""Hunts for situations in which one action plays out differently.

Positions are drawn from each ruleset in turn, at the boundaries that either draws. They are then varied as the
corners of a test are, and half of the variations start from those that came to a declaration which has changed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random

from attrs import Factory, define, evolve, field

from ruledsl.analysis.diff.forms import CLOCK_ACTIONS, moments, reach
from ruledsl.analysis.diff.shrinking import size
from ruledsl.analysis.diff.sides import LUCK, Foreign, Side, Situation, scaled
from ruledsl.analysis.diff.trials import Symptom, Trial, attempt
from ruledsl.model import checks as ck
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.ruleset import END_PHASE, END_TURN
from ruledsl.proving.corners import Corners
from ruledsl.proving.examples import Player
from ruledsl.proving.focus import Focus, focus_on
from ruledsl.proving.harness import Game
from ruledsl.proving.moves import Arguments, Mover, Tally
from ruledsl.proving.positions import Position, draw_position, position_of
from ruledsl.proving.referee import Referee
from ruledsl.proving.strategies import Drawer, NoSuchPiece

_FRESH = 4  # one situation in so many starts from nothing
_LONGEST = 40  # the most turns that a situation waits, and the most times that it repeats its action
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
    changed: frozenset[str]
    random: Random
    tried: set[Situation] = Factory(set)
    found: dict[Symptom, Trial] = Factory(dict)
    _foci: list[Focus] = field(init=False)
    _horizon: int = field(init=False)
    _anywhere: _Openings = field(init=False)
    _at_changes: _Openings = field(init=False)

    def __attrs_post_init__(self) -> None:
        own = [focus_on(side.ruleset, side.actions[self.action]) for side in self.both]
        self._foci = [_widened(self.both[at], own[at], self.both[1 - at], own[1 - at]) for at in (0, 1)]
        self._horizon = min(max(map(_horizon, self.both, own)), _LONGEST)
        self._anywhere, self._at_changes = (_Openings(Tally(), self.random, play=self._open) for _ in range(2))

    def run(self, budget: int, progress: Callable[[int], None]) -> None:
        self._from_examples()
        for count in range(budget):
            if count % 50 == 0:
                progress(len(self.tried))
            if count % _FRESH == 0 or count < budget // 10 or not self.tried:
                self._fresh(self.random.randrange(2))
            else:
                self.random.choice((self._anywhere, self._at_changes)).vary()

    def _drawer(self, at: int) -> Drawer:
        return Drawer(self.random.randrange, self.both[at].ruleset, self._foci[at])

    def _fresh(self, at: int) -> None:
        drawer = self._drawer(at)
        with suppress(NoSuchPiece):
            if position := draw_position(self.both[at].harness, drawer):
                arguments = tuple(
                    each.default.value if each.default and not drawer.one_in(3) else drawer.value(each.type)
                    for each in drawer.focus.action.parameters
                )
                self._open(position, arguments, drawer.one_in(2))

    def _from_examples(self) -> None:
        for at, side in enumerate(self.both):
            name, harness = side.actions[self.action].name, side.harness

            def from_example(game: Game, step: ck.Do, at: int = at, name: str = name) -> None:
                if step.action == name:
                    position = position_of(self.both[at].harness, self._drawer(at), game)
                    self._open(position, tuple(each.value for each in step.arguments), False)

            for example in side.ruleset.examples:
                if any(isinstance(step, ck.Do) and step.action == name for step in example.steps):
                    Player(Referee(harness, harness.module.Proving()), from_example).play(example.steps)

    def _open(self, position: Position, arguments: Arguments, ease: bool) -> None:
        at = int(position.harness is self.both[1].harness)
        with suppress(NoSuchPiece, Foreign):
            if ease:
                mover = Mover(Referee(position.harness, position.game(position.settings)), position.drawer, Tally())
                arguments = mover.eased(position.drawer.focus.action, arguments)
            if not (trial := self._try(self._situation(at, position, arguments))):
                return
            for outcome in trial.outcomes[0]:
                if outcome.status != "failed":
                    self._anywhere.note(position, arguments, outcome.result)
                    if trial.symptoms or self.changed & outcome.rules() - {self.action}:
                        self._at_changes.note(position, arguments, outcome.result)
            if self._horizon and not trial.symptoms and trial.outcomes[0][0].status == "done":
                self._try((*trial.situation, *self._sequel(at, position, arguments, trial.situation)))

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
        drawer.pieces = {id: piece.kind for id, piece in game.pieces.items()}
        return not drawer.one_in(3) if type == ty.YES_NO else drawer.value(type)

    def _situation(self, at: int, position: Position, arguments: Arguments) -> Situation:
        """One ruleset's opening, with whatever else the other needs."""
        side, other, drawer = self.both[at], self.both[1 - at], self._drawer(1 - at)
        pending = [step for step in position.steps() if isinstance(step, ck.Place)]
        pending = [
            evolve(step, settings=tuple((each, side.shared(each.type, value.value)) for each, value in step.settings))
            for step in pending
        ]
        drawer.pieces = {step.piece: kind.name for step in pending if (kind := other.kind(step.kind))}

        def drawn(type: ty.Type) -> ex.Constant:
            if isinstance(type, ty.Piece) and not drawer.ids(type):
                kinds = other.ruleset.kinds.concrete(type.kinds)
                if not (kind := next((each for each in kinds if each.name not in side.ruleset.kinds.by_name), None)):
                    raise NoSuchPiece
                pending.append(ck.Place(f"{kind.name} #0", kind.name, ()))
                drawer.pieces[pending[-1].piece] = kind.name
            return other.shared(type, drawer.value(type))

        given = {
            place: side.shared(each.type, value)
            for place, each, value in zip(
                side.slots[self.action], side.actions[self.action].parameters, arguments, strict=True
            )
        }
        for place, each in zip(other.slots[self.action], other.actions[self.action].parameters, strict=True):
            if place not in given:
                given[place] = other.shared(each.type, each.default.value) if each.default else drawn(each.type)
        places = [  # `drawn` may add to `pending` on the way
            evolve(step, settings=(*step.settings, *((each, drawn(each.type)) for each in other.lacks(step))))
            for step in pending
        ]
        clock = (ck.SetClock(part, value) for part, value in position.clock.items())
        return (*places, *clock, self._deed(self.action, tuple(given[place] for place in sorted(given))))

    def _deed(self, action: str, arguments: tuple[ex.Constant, ...] = ()) -> ck.Do:
        """Now and then the dice are all high or all low, which many dice would seldom be by chance."""
        low, high = self.random.choice([(0, LUCK)] * 6 + [(0, LUCK // 4), (LUCK * 3 // 4, LUCK)])
        return ck.Do(action, arguments, 1, tuple(self.random.randrange(low, high) for _ in range(_DICE)))

    def _sequel(self, at: int, position: Position, arguments: Arguments, opening: Situation) -> Iterator[ck.Do]:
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
                [END_TURN] * random.randint(1, self._horizon) + [END_PHASE] * into_turn,
            )
        )
        for _ in range(1 if len(wait) > clock.ticks("turn") else random.choice((1, self._horizon))):
            yield from map(self._deed, wait)
            given = list(first.arguments)
            if given and random.randrange(3) == 0:  # a limit may be kept for another of the arguments
                place = random.randrange(len(given))
                if isinstance(type := given[place].type, ty.Piece) and (others := position.drawer.ids(type)):
                    given[place] = ex.Constant(type, random.choice(others))
            yield self._deed(self.action, tuple(given))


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


def _widened(side: Side, own: Focus, other: Side, theirs: Focus) -> Focus:
    """One ruleset's focus, with the other's added. The numbers that only one of them has come up most."""
    numbers = {}
    for unit in dict.fromkeys([*own.numbers, *theirs.numbers]):
        converted = (scaled(ty.Number(unit), each, other.scale / side.scale) for each in theirs.numbers.get(unit, ()))
        ours, others = set(own.numbers.get(unit, ())), {each for each in converted if not isinstance(each, str | tuple)}
        numbers[unit] = tuple(sorted(each for each in [*ours | others, *[*ours ^ others] * 3] if each is not None))
    known = side.ruleset.kinds
    groups = [group for group in theirs.groups if set(group) <= set(known.by_name) and known.concrete(group)]
    stored = {
        each.name for kind in known for each in kind.attributes if each.reset and own.action.name in CLOCK_ACTIONS
    }
    groups += [(kind.name,) for kind in known if not kind.abstract and any(kind.attribute(name) for name in stored)]
    return evolve(
        own,
        groups=tuple(dict.fromkeys([*own.groups, *groups])),
        attributes=own.attributes | theirs.attributes | stored,
        members=own.members | theirs.members,
        numbers=numbers,
        boundaries={},
    )


def _horizon(side: Side, focus: Focus) -> int:
    """How many turns or repeats it may take for the action's limits and durations to show. 0 if it has none."""
    action = focus.action
    lengths = [max(limit.times, limit.span) for limit in action.limits]
    for node in reach(side.ruleset, moments(side.ruleset) if action.name in CLOCK_ACTIONS else action):
        if isinstance(node, st.Duration):
            fixed = node.count.value if isinstance(node.count, ex.Constant) else None
            lengths.append(fixed if isinstance(fixed, int) else int(max([6, *focus.numbers.get(None, ())])))
    return max(lengths) + 1 if lengths else 0
