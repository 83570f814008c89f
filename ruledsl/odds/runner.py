"""A game set up for a count or for sampling. It gives the stated answers, and evaluates expressions in any position."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from types import ModuleType
from typing import Any, NamedTuple

from ruledsl.diagnostics import Problem, Span
from ruledsl.model import examples as ck
from ruledsl.model.expressions import Datum
from ruledsl.model.ruleset import GAME_OVER
from ruledsl.odds.changes import changes_between
from ruledsl.odds.positions import Piece, Position, Positions, Relevance
from ruledsl.odds.situations import Move, Situation, Unstated
from ruledsl.testing.harness import Game, datum
from ruledsl.testing.runs import Plain


class Stop(NamedTuple):
    """Play ends early in `position`, because these rules refuse an action. `text` is their wording."""

    position: Position
    rules: tuple[str, ...]
    text: str


class Call(NamedTuple):
    """A move, with its checked arguments."""

    move: Move
    arguments: tuple[object, ...]
    has_route: bool


class _Hooks:
    """A mixin that overrides methods of the generated class."""

    runner__: Runner
    _speculating: bool

    def _ask(self, *question: object) -> object:
        """A stated fact is known from the start, so it decides a test before one that is not stated is asked."""
        speculating, self._speculating = self._speculating, False
        try:
            return super()._ask(*question)  # type: ignore[misc]
        except Unstated:
            if not speculating:
                raise
        finally:
            self._speculating = speculating
        return super()._ask(*question)  # type: ignore[misc]

    def _create(self, piece: Piece, rule: str) -> None:
        super()._create(piece, rule)  # type: ignore[misc]
        self.runner__.positions.add_created(piece)

    def _site(self, label: str) -> Piece:
        site = super()._site(label)  # type: ignore[misc]
        if hasattr(self.runner__, "positions"):  # those of the saved game come before it
            self.runner__.positions.add_site(site)
        return site

    def _before(self, evaluate: Callable[[], object]) -> object:
        positions = self.runner__.positions
        now = positions.current
        positions.load(0)
        try:
            return evaluate()
        finally:
            positions.load(now)


class Runner:
    """`probes` names the method that evaluates each expression."""

    def __init__(
        self, module: ModuleType, probes: Mapping[ck.Asked, str], situation: Situation, relevant: Relevance, seed: int
    ) -> None:
        self.module, self._probes, self._situation = module, probes, situation
        hooked: Game = type("Hooked", (_Hooks, module._TestGame), {"runner__": self})
        self.game: Game = hooked.from_dict(situation.game, seed, history=False)
        self._route_class = getattr(module, "_Route", None)
        self._pieces = dict(self.game.pieces)
        self.positions = Positions(self.game, relevant)
        self.calls = list(map(self._call, situation.moves))
        self._answers: tuple[object, ...] = ()
        self.span = situation.moves[0].span

    def _call(self, move: Move) -> Call:
        try:
            arguments = self.game.arguments_for(move.request)
        except self.module.InputError as error:
            hint = "Name pieces that are in play when the count starts."
            raise Problem("no-odds", f"The resolver cannot take this: {error}.", move.span, hint) from None
        return Call(move, arguments, any(map(self.is_route, arguments)))

    def is_route(self, value: object) -> bool:
        return type(value) is self._route_class

    def arguments(self, call: Call) -> tuple[object, ...]:
        """For one taking of the action, which fills in a route as it lies in that position."""
        return tuple(self.game.arguments_for(call.move.request)) if call.has_route else call.arguments

    def answer(self, question: object) -> object:
        return self._situation.answer(self.game._plain_question(question), self._answers, self.span)

    def enter(self, position: Position, span: Span, answers: tuple[object, ...] = ()) -> None:
        """Loads `position`, and resets the state of the action under way."""
        self.positions.load(position)
        self.span, self._answers = span, answers
        game = self.game
        game._log, game._trail, game._scratch, game._answers, game._steps = [], [], {}, self.answer, 0

    def early_stop(self, call: Call, position: Position) -> Stop | None:
        """What stops `call` before its rules are consulted."""
        self.positions.load(position)
        if self.game.over:
            return self.refusal(position, [(GAME_OVER, "", ())])
        for piece in self.positions.removed():
            if any(each is piece or (type(each) is tuple and piece in each) for each in call.arguments):
                return Stop(position, (f"{piece.id} is not in play",), f"`{piece.id}` is not in play.")
        return None

    def refusal(self, position: Position, refusals: Any) -> Stop:
        reasons = self.game._result([], status="refused", _refusals=tuple(refusals)).reasons
        return Stop(position, tuple(dict.fromkeys(each.rule for each in reasons)), reasons[0].text)

    def value(self, asked: ck.Asked, position: Position) -> Datum:
        self.enter(position, asked.span)
        try:
            pieces = [self._pieces[each.name] for each in asked.pieces]
        except KeyError as missing:
            message = f"`{missing.args[0]}` is not in play when the count starts."
            raise Problem("no-odds", message, asked.span, "Ask about another piece.") from None
        return datum(getattr(self.game, self._probes[asked])(*pieces))

    def outcome(self, group: tuple[ck.Asked, ...], position: Position) -> tuple[Datum, ...]:
        """With nothing asked, it is how `position` differs from the start."""
        if group:
            return tuple([self.value(each, position) for each in group])
        self.positions.load(position)
        return tuple(changes_between(self._situation.game, self.game.to_dict(), self._printed))

    @cached_property
    def _printed(self) -> dict[str, Plain]:
        """The attributes that the map gives each space and edge."""
        map = self.game.resolve({"call": "map"})["value"] if self._situation.game.get("places") else {}
        spaces = {label: each["attributes"] for label, each in map.get("spaces", {}).items()}
        return {**spaces, **map.get("edges", {})}
