"""Lets `ruledsl test` set up positions and evaluate conditions. It is never linked into a resolver that is shipped."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress as _suppress
from functools import partial
from typing import Any, cast

from ruledsl.runtime.clock import _MOMENT
from ruledsl.runtime.engine import Answers, _Items
from ruledsl.runtime.errors import _T, RuleError
from ruledsl.runtime.pieces import Piece
from ruledsl.runtime.plain_interface import _PlainInterface
from ruledsl.runtime.results import Question, Result, _Entry, _Needs, _Refused

_MAX_COMMON = 24  # the least recently used goes first


class _Probes(_PlainInterface):
    on_steps: Callable[[int], None] | None = None  # called with the steps of each loop, and may raise to stop it
    surveyed: Mapping[str, int | None] = {}  # by way, at how many spaces of each search to note the rules that hold
    common: dict[object, Any] | None = None  # what games on one map have worked out from their terrain alone
    journal: list[list[_Entry]] | None = None  # gets the log of each action that is done, or in which the rules fail
    most_repetitions: Mapping[str, int] = {}  # by rule, where a test gives up sooner than a game would
    _is_counting = False
    _plans: list[tuple[Any, ...]] | None = None
    _last_scratch: Mapping[Any, Any] = {}
    _consulted: frozenset[str] = frozenset()

    def __init__(self, seed: int | None = None, *, history: bool = True, **settings: Any) -> None:
        """A test must be repeatable, so the seed is never random."""
        super().__init__(seed or 0, history=history, **settings)

    def _change(
        self, piece: Piece, slot: str, operation: str, operand: Any, rule: str, why: int | str = 0, joins: bool = False
    ) -> None:
        """Notes a change that does not take effect at once. A reset need not, nor one that is held back."""
        domain = piece._fields[slot].domain
        is_due = why not in ("reset", -1) and piece._game is self and getattr(self, "_held", None) is None
        old = vars(piece)[slot]
        super()._change(piece, slot, operation, operand, rule, why, joins)
        if is_due and vars(piece)[slot] != domain.fit(domain.apply(old, operation, operand)):
            self._scratch.setdefault("missed change", (rule, piece._fields[slot].name))

    def missed_change(self) -> tuple[str, str] | None:
        """The rule and attribute of a change that the last action should have made at once, and did not."""
        missed: tuple[str, str] | None = self._last_scratch.get("missed change")
        return missed

    def has_timers(self) -> bool:
        return bool(getattr(self, "_timers", ()))  # a resolver with no temporary changes keeps none

    def _commit(self) -> Result:
        self._last_scratch = self._scratch
        is_journaled = self.journal is not None and self._last_step()[0][0] == "event"
        result = super()._commit()
        if self.journal is not None and is_journaled:
            self.journal.append(self._log)
        return result

    def _roll_back(self, stop: BaseException) -> Result:
        if self.journal is not None and isinstance(stop, RuleError):
            self.journal.append(self._log)
        return super()._roll_back(stop)

    def _counted(self, items: _Items, rule: str, weight: int = 1) -> _Items:
        if self.on_steps:
            self.on_steps(len(items) * weight)
        return super()._counted(items, rule, weight)

    def _count_repetition(self, rule: str) -> None:
        super()._count_repetition(rule)
        if rule in self.most_repetitions and self._scratch["repetitions"] > self.most_repetitions[rule]:
            raise RuleError("cascade", (rule,), f"{rule!r} is still going")

    def arguments_for(self, request: Mapping[str, Any]) -> tuple[object, ...]:
        """The checked arguments of a request's action."""
        return tuple(self._arguments(request["action"], request.get("args", {})))

    def run_steps(self, action: str, answers: Answers, *arguments: object) -> Result:
        return self._method(action)(*arguments, answers=answers)

    def _method(self, action: str) -> Callable[..., Result]:
        """This class comes before `Game`, and so hides any action that has the name of one of its methods."""
        method: Callable[..., Result] = getattr(super(), self._ACTIONS[action].method)
        return method

    def probe(self, method: str, answers: Callable[[Question], object], *arguments: object, recall: bool) -> bool:
        """Evaluates a condition. With `recall`, it reuses the answers that the last action was given."""
        log, known = self._log, self._scratch
        self._log, self._answers, self._scratch = [], answers, dict(self._last_scratch) if recall else {}
        try:
            return bool(getattr(self, method)(*arguments))
        finally:
            self._note(self._log)
            self._log, self._answers, self._scratch, self._steps = log, None, known, 0

    def _note(self, log: Sequence[_Entry]) -> None:
        winners = {entry[2] for entry in log if entry[0] == "override"}
        self._consulted |= winners.union(*{tuple(entry[2]) or (entry[1],) for entry in log if entry[0] == "value"})

    def consulted_rules(self) -> frozenset[str]:
        """The rules, tables and ways that have taken part in a condition or a search, which no result tells of."""
        return self._consulted

    # Only a game with ways calls or has the methods that these extend.

    def _recall(self, reads: tuple[str, ...], key: object, work_out: Callable[[], _T]) -> _T:
        """Most games are short, and would spend most of their time pricing the steps of a large map."""
        game = cast(Any, self)
        if self.common is not None and reads not in game._kept and "<pieces>" not in reads:
            values = ((site, slot, vars(site).get(slot)) for site in self._sites() for slot in reads)
            changes = tuple((site.id, slot, now) for site, slot, now in values if now != self._printed(site).get(slot))
            game._kept[reads] = self.common[reads, changes] = self.common.pop((reads, changes), {})
            if len(self.common) > _MAX_COMMON:
                del self.common[next(iter(self.common))]
        found: _T = cast(Any, super())._recall(reads, key, work_out)
        return found

    def _quietly(self, work_out: Callable[[], _T]) -> tuple[_T, list[_Entry]]:
        found, log = cast(Any, super())._quietly(work_out)
        self._note(log)
        return found, log

    def _search(self, way: str, start: str, budget: object, arguments: Sequence[object]) -> Any:
        search = cast(Any, super())._search(way, start, budget, arguments)
        self._survey(way, arguments, search.through if search.costs else (), start)
        return search

    def _origins(self, way: str, goals: Collection[str], budget: object, *arguments: object) -> Collection[str]:
        origins: Collection[str] = cast(Any, super())._origins(way, goals, budget, *arguments)
        self._survey(way, arguments, origins, None)
        return origins

    def _survey(self, way: str, arguments: Sequence[object], reached: Collection[str], start: str | None) -> None:
        """A search works with sets of spaces, and cannot tell which rule closed one. So the steps out of the spaces
        that it reached, or with no `start` into them, are weighed one by one, first those beside pieces."""
        self._consulted |= {way}
        if way not in self.surveyed:
            return
        game = cast(Any, self)
        own, steps = game._WAYS[way], game._steps_by(way, arguments)
        held = [value for _, value in self._holders if value in steps.graph.spaces]
        near = [each for space in held for each in (space, *steps.graph.neighbours(space)) if each in reached]
        turn = self._seed % (len(near) or 1)  # other games begin elsewhere
        ordered = dict.fromkeys([*near[turn:], *near[:turn], *sorted(reached)])
        spaces = [each for each in ordered if start in (None, each) or each not in steps.dead_ends]

        def weigh(here: str, next: str) -> None:
            bans = getattr(self, own.refusals)(*arguments, here, next) if own.refusals else ()
            stops = getattr(self, own.stops)(*arguments, here, next) if own.stops and not bans else ()
            self._consulted |= {*(rule for rule, _, _ in bans), *stops}

        counting, self.on_steps = (self.on_steps, self._steps), None
        for space in spaces[: self.surveyed[way]]:
            for other in steps.graph.neighbours(space):
                with _suppress(RuleError):
                    self._quietly(partial(weigh, *((space, other) if start else (other, space))))
        self.on_steps, self._steps = counting

    def _towards(self, end: str, way: str, start: str, budget: object, arguments: Sequence[object]) -> Any:
        """To count refusals, there is no need to search the whole map for the reason of one."""
        if self._is_counting and end not in self._search(way, start, budget, arguments).costs:
            return []
        return cast(Any, super())._towards(end, way, start, budget, arguments)

    def _plan(self, action: str, route: object, way: str, start: str, budget: object, *arguments: object) -> Any:
        if self._plans is None:
            return cast(Any, super())._plan(action, route, way, start, budget, *arguments)
        self._plans.append((route, way, start, budget, arguments))
        return [(action, "", ())]

    def search_for(self, action: str, given: dict[str, object], at: int) -> Any:
        """Where the route that is the argument `at` may lead, given the others. None if the rules fail on the way."""
        arguments, self._plans = self._arguments(action, given), []
        try:
            with _suppress(RuleError, _Refused, _Needs), self._querying(None, None):
                self._check_allowed(action, arguments)
            with _suppress(RuleError), self._querying(None, None):
                return next((self._search(*plan[1:]) for plan in self._plans if plan[0] is arguments[at]), None)
            return None
        finally:
            self._plans = None

    def plain_arguments(self, request: Mapping[str, Any]) -> object:
        """As the resolver writes them."""
        return self._request_for(request["action"], self.arguments_for(request))["args"]

    def last_arguments(self) -> tuple[object, ...]:
        return self._last_step()[0][2:]

    def last_faces(self) -> tuple[object, ...]:
        """The dice of the last action, also if it failed."""
        return tuple(face for entry in self._log if entry[0] == "roll" for face in entry[3])

    def count_refusals(self, action: str, arguments: dict[str, object]) -> int:
        """How many refusals against an action are known without asking. The game is left as it was."""
        self._is_counting = True
        try:
            result = self._take(action, arguments, None, None)
        except RuleError:
            return 0
        finally:
            self._is_counting = False
        if result.status == "done":
            self.undo()
        return len(result._refusals)

    def set_up(self, scenario: str) -> None:
        """Becomes that scenario's game, which the next `end phase` starts."""
        other = self.from_dict(cast(Any, self)._set_up(scenario), self._seed)
        self._replace_with(other)

    def place(self, records: dict[str, Any]) -> None:
        for piece in self._read_pieces({"pieces": records}):
            self._enter(piece)

    def suppose(self, id: str, attribute: str, value: object, sort: str = "piece") -> None:
        """Sets an attribute of a piece, or of a `place`, as a rule would."""
        piece = self._holder({sort: id}, "")
        (field,) = (field for field in piece._fields.values() if field.name == attribute)
        self._transact({}, self._change, [(piece, field.slot, "set", field.domain.take(value, attribute, self), "")])

    def set_clock(self, part: str, value: object) -> None:
        """The other parts stay as they are, as far as the sequence of play has such a moment."""
        now, _ = self._time_at(self._state["tick"])
        kept = (
            {key: now[key] for key in keys if key in now} for keys in (now, _MOMENT[:3], ("turn", "phase"), _MOMENT[:2])
        )
        moments = [each | {part: value} for each in (*kept, {"turn": now["turn"]})]
        moment = next((each for each in moments if self._tick_at(each, "clock") is not None), moments[-1])
        self._transact({}, self._tick, [(self._read_clock(moment, "clock"),)])
        if "side" in moment:
            self._set_side(str(moment["side"]))

    def _before(self, evaluate: Callable[[], _T]) -> _T:
        """The result of `evaluate` with the last action undone."""
        if self._scratch.get("looking back"):
            return evaluate()
        self._scratch["looking back"] = True
        try:
            with self._rewound(self._last_step()):
                return evaluate()
        finally:
            self._scratch["looking back"] = False
