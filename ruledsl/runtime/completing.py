"""The search for a way to complete an action, in a game that has only what its player may know.

An action's finite arguments are settled together. Each of the others is a *stage*, which further decisions settle in
turn. A step *leads on* if the search finds values for the stages that are left, or gives up first.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations as _combinations
from typing import Any, NamedTuple

from ruledsl.runtime.domains import _Field
from ruledsl.runtime.errors import RuleError
from ruledsl.runtime.options import _holds_pieces, _innermost, _Sampling, _Values
from ruledsl.runtime.players import _Players
from ruledsl.runtime.results import _Needs
from ruledsl.runtime.samples import _every_value

_MAX_TRIALS = 300  # in the search for one way to complete one step


class _Later(NamedTuple):
    """The argument at this `place` is one of the `routes` that a method gives, or has a `sampler`, or is a set.
    `hints` are the numbers that the bans against the action name."""

    place: int
    routes: str = ""
    sampler: Callable[[_Sampling], Iterator[Any]] | None = None
    hints: tuple[Any, ...] = ()


class _Plan(NamedTuple):
    """How an action is offered. The method `openings` yields its finite arguments, each time with one possible member
    of each set of pieces, and the method `refusals` says whether all the arguments are refused, if they may be."""

    openings: str
    refusals: str = ""
    stages: tuple[_Later, ...] = ()
    is_for_side: bool = False  # whether its first argument is a side


_Joiners = dict[str, dict[Any, None]]  # those that each set of pieces may have


class _Completing:
    def __init__(self, game: _Players, plans: Mapping[str, _Plan]) -> None:
        self.game, self.plans, self.trials = game, plans, 0

    def _field(self, action: str, stage: _Later) -> _Field:
        return self.game._SIGNATURES[action].fields[stage.place]

    def _is_allowed(self, action: str, values: _Values) -> bool:
        """What depends on a fact or a secret is offered, and so is what fails: taking it shows what the matter is."""
        if not (method := self.plans[action].refusals):
            return True
        game = self.game
        game._log, game._steps = [], 0
        try:
            return not getattr(game, method)(*[values[field.name] for field in game._SIGNATURES[action].fields])
        except (_Needs, RuleError):
            return True

    def _leads_on(self, action: str, values: _Values, members: _Joiners, stages: Sequence[_Later]) -> bool:
        """Starts a search. If the first stage is a set, `values` may have the members that it has so far."""
        self.trials = _MAX_TRIALS
        try:
            return self._completes(action, values, members, stages)
        except (_Needs, RuleError):
            return True

    def _completes(self, action: str, values: _Values, members: _Joiners, stages: Sequence[_Later]) -> bool:
        self.trials -= 1
        if self.trials < 0 or not stages:
            return self.trials < 0 or self._is_allowed(action, values)
        name = self._field(action, stages[0]).name

        def accepts(value: object) -> bool:
            if stages[0].sampler and not stages[1:]:  # it has few enough values for all to be tried
                self.trials -= 1
                return self._is_allowed(action, values | {name: value})
            return self._completes(action, values | {name: value}, members, stages[1:])

        sampling = _Sampling(self.game, self._field(action, stages[0]), values, accepts, {}, wants_one=True)
        return any(True for _ in self._values(action, stages[0], members, sampling))

    def _values(self, action: str, stage: _Later, members: _Joiners, sampling: _Sampling) -> Iterator[Any]:
        field, values, accepts = sampling.field, sampling.values, sampling.accepts
        if stage.sampler:
            return stage.sampler(sampling._replace(hints=stage.hints))
        if stage.routes:
            earlier = self.game._SIGNATURES[action].fields[: stage.place]
            return filter(accepts, getattr(self.game, stage.routes)(*[values[each.name] for each in earlier]))
        return filter(accepts, self._sets(field, values.get(field.name, ()), members))

    def _joiners(self, field: _Field, chosen: Sequence[object], members: _Joiners) -> list[Any]:
        if _holds_pieces(field):
            return [each for each in members[field.name] if each not in chosen]
        among = _every_value(self.game, _innermost(field.domain))  # some lists may hold many of each
        return [each for each in among if len(field.domain.fit([*chosen, each])) > len(chosen)]

    def _set_of(self, field: _Field, items: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(sorted(items, key=lambda each: each._order) if _holds_pieces(field) else field.domain.fit(items))

    def _sets(self, field: _Field, chosen: Sequence[object], members: _Joiners) -> Iterator[tuple[Any, ...]]:
        """Those that have the `chosen`. Most rules ask for few enough or many enough, so the extremes come first."""
        rest = self._joiners(field, chosen, members)
        for size in dict.fromkeys((0, len(rest), *range(1, len(rest)))):
            if chosen or size or not _holds_pieces(field):
                yield from (self._set_of(field, (*chosen, *more)) for more in _combinations(rest, size))
