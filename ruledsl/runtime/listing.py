"""Lists one player's options, in a game that has only what that player may know. A step towards an action is offered
only if it leads on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from ruledsl.runtime.completing import _Completing, _Joiners, _Later, _Plan
from ruledsl.runtime.domains import _Field
from ruledsl.runtime.inputs import _Plain
from ruledsl.runtime.options import _are_there, _Decision, _holds_pieces, _Item, _Menu, _Sampling, _typed, _Values
from ruledsl.runtime.pieces import Piece
from ruledsl.runtime.players import _Players


class _Listing(_Completing):
    def __init__(
        self, game: _Players, player: str, plans: Mapping[str, _Plan], real: Mapping[Piece, Piece] | None = None
    ) -> None:
        super().__init__(game, plans)
        self.real, self.identities = real, game._identities(player)

    @contextmanager
    def _working(self) -> Iterator[None]:
        with self.game._querying(None, None):
            self.game._acting_as = self.identities
            try:
                yield
            finally:
                self.game._acting_as = ()

    def actions(self) -> _Menu:
        """The options of a player who has not begun an action, but for the clock's."""
        menu = _Menu(self.game, self.real)
        with self._working():
            for action, plan in self.plans.items():
                if plan.stages:
                    found = (each for each in self._openings(action) if self._leads_on(action, *each, plan.stages))
                    menu.items += [self._opening(action, *each) for each in found]
                elif plan.refusals:
                    menu.items += [("action", action, e) for e in self._rows(plan) if self._is_allowed(action, e)]
                else:
                    menu.items += [("action", action, each) for each in self._rows(plan)]
        return menu

    def _opening(self, action: str, values: _Values, members: _Joiners) -> _Item:
        """A set that can have only one member is no decision."""
        stages = self.plans[action].stages
        only = tuple(members.get(self._field(action, stages[0]).name, ()))
        return (len(only) == 1 and self._offer(action, values, members, stages, only)) or ("part", action, values)

    def _rows(self, plan: _Plan, actor: Piece | None = None) -> Iterator[_Values]:
        rows: Iterator[_Values] = getattr(self.game, plan.openings)(actor)
        own = (*self.identities, None)
        return (each for each in rows if next(iter(each.values())) in own) if plan.is_for_side else rows

    def _openings(self, action: str, actor: Piece | None = None) -> list[tuple[_Values, _Joiners]]:
        """Each setting of the finite arguments, with the members that go with it."""
        plan, found = self.plans[action], dict[tuple[object, ...], tuple[_Values, _Joiners]]()
        staged = [self._field(action, stage).name for stage in plan.stages]
        for row in self._rows(plan, actor):
            members = [(name, row.pop(name)) for name in staged if name in row]
            known = found.setdefault(tuple(row.values()), (row, {}))[1]
            for name, member in members:
                known.setdefault(name, {})[member] = None
        return list(found.values())

    # The options within an action

    def continuations(self, draft: _Decision) -> _Menu:
        """`draft` is the last step so far. Its pieces may have gone since, by another player's action."""
        game, action = self.game, draft.action
        pieces = game._pieces if self.real is None else {real.id: seen for seen, real in self.real.items()}
        if not _are_there(game, action, draft.args, pieces):
            return _Menu(game, self.real)
        values, stages = _typed(game, action, draft.args, pieces), self.plans[action].stages
        settled = sum(self._field(action, each).name in values for each in stages) - (draft.step == "member")
        stage, field = stages[settled], self._field(action, stages[settled])
        menu = _Menu(game, self.real, field.name)
        with self._working():
            first = values.get(game._SIGNATURES[action].fields[0].name)
            openings = self._openings(action, first if isinstance(first, Piece) else None)
            members = next((found for row, found in openings if row.items() <= values.items()), None)
            if members is None:
                return menu
            offer = partial(self._offer, action, values, members, stages[settled:])
            if stage.sampler or stage.routes:
                found = self._values(
                    action, stage, members, _Sampling(game, field, values, lambda e: bool(offer(e)), menu.aims)
                )
                menu.items = [self._settling(action, values, stages[settled:], each) for each in found]
                menu.given = partial(self._given, field, menu.items, offer)
                return menu
            chosen = values.get(field.name, ())
            if (chosen or not _holds_pieces(field)) and (done := offer(chosen)):
                menu.items.append(done)
            grown = partial(self._grown, action, values, members, stages[settled:])
            for own in grown(chosen):  # the last member that can join completes the set
                is_last = not any(grown(own))
                menu.items.append((is_last and offer(own)) or ("member", action, values | {field.name: own}))
        return menu

    def _grown(
        self, action: str, values: _Values, members: _Joiners, stages: Sequence[_Later], chosen: Sequence[object]
    ) -> Iterator[tuple[Any, ...]]:
        """The sets of one more member that lead on."""
        field = self._field(action, stages[0])
        sets = (self._set_of(field, (*chosen, each)) for each in self._joiners(field, chosen, members))
        return (each for each in sets if self._leads_on(action, values | {field.name: each}, members, stages))

    def _settling(self, action: str, values: _Values, stages: Sequence[_Later], value: object) -> _Item:
        return "part" if stages[1:] else "action", action, values | {self._field(action, stages[0]).name: value}

    def _offer(
        self, action: str, values: _Values, members: _Joiners, stages: Sequence[_Later], value: object
    ) -> _Item | None:
        item = self._settling(action, values, stages, value)
        return item if self._leads_on(action, item[2], members, stages[1:]) else None

    def _given(self, field: _Field, listed: Sequence[_Item], offer: Any, given: object) -> _Item | None:
        """A route that is only an end is the one that is listed, since the real game would look for its own."""
        value = field.domain.take(given, "value", self.game)
        if getattr(value, "spaces", None) == []:
            return next((item for item in listed if item[2][field.name].end == value.end), None)
        with self._working():
            item: _Item | None = offer(value)
        return item

    def whole(self, action: str, args: _Plain) -> _Menu:
        """The option that takes an action with all these arguments at once, if it is allowed."""
        game, menu, stages = self.game, _Menu(self.game, self.real), self.plans[action].stages
        fields = game._SIGNATURES[action].fields
        args = {each.name: each.default for each in fields if not each.needed} | args
        if args.keys() != {each.name for each in fields} or not _are_there(game, action, args, game._pieces):
            return menu
        values: _Values | None = _typed(game, action, args, game._pieces)
        with self._working():
            for row, members in self._openings(action):
                if values and row.items() <= values.items():
                    for stage in stages:
                        values = values and self._with_stage(action, stage, values, members)
                    menu.items = [("action", action, values)] if values and self._is_allowed(action, values) else []
                    break
        return menu

    def _with_stage(self, action: str, stage: _Later, values: _Values, members: _Joiners) -> _Values | None:
        """With one argument as its options would have it. None if they could not."""
        field = self._field(action, stage)
        value = values[field.name]
        if field.name in members:
            fits = isinstance(value, tuple) and 0 < len(value) == len(members[field.name].keys() & value)
            return values | {field.name: self._set_of(field, value)} if fits else None
        if stage.routes and not value.spaces:
            sampling = _Sampling(self.game, field, values, lambda route: route.end == value.end, {})
            return next((values | {field.name: e} for e in self._values(action, stage, members, sampling)), None)
        return values
